//! Why JSON or ARFF could not be used. Lines count from 1.

use std::fmt::{self, Display, Formatter};

use crate::words::{count, quoted};

#[derive(Debug)]
pub enum RecordFault {
    /// `cause` is the parser's own account, which has the place within the line.
    JsonLine {
        line: usize,
        cause: String,
    },
    Json(String),
    JsonWithoutRecords,
    ArffHeader {
        line: usize,
        text: String,
    },
    ArffWithoutData,
    ArffRow {
        line: usize,
        values: usize,
        width: usize,
    },
    ArffSparseValue {
        line: usize,
        text: String,
    },
}

impl Display for RecordFault {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::JsonLine { line, cause } => write!(
                out,
                "line {line} is not a JSON record; read alone, it gives: {cause}"
            ),
            Self::Json(cause) => write!(out, "this is not a JSON array of records: {cause}"),
            Self::JsonWithoutRecords => write!(
                out,
                "this JSON is one object, not a list of records; from pandas, save it with orient=\"records\""
            ),
            Self::ArffHeader { line, text } => write!(
                out,
                "line {line} is not an ARFF attribute that can be read: {}",
                quoted(text)
            ),
            Self::ArffWithoutData => write!(out, "the ARFF file has no @data line"),
            Self::ArffRow {
                line,
                values,
                width,
            } => write!(
                out,
                "line {line} has {} for {}",
                count(*values, "value"),
                count(*width, "attribute")
            ),
            Self::ArffSparseValue { line, text } => write!(
                out,
                "line {line} has {}, which is not an attribute's number and a value",
                quoted(text)
            ),
        }
    }
}
