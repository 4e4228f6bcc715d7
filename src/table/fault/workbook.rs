//! Why a workbook could not be used.

use std::fmt::{self, Display, Formatter};

use super::stray_value;
use crate::words::quoted;

#[derive(Debug)]
pub enum WorkbookFault {
    WorkbookDamaged(String),
    NoVisibleSheet,
    ValueBesideTable {
        sheet: String,
        row: usize,
        value: String,
        width: usize,
    },
}

impl Display for WorkbookFault {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::WorkbookDamaged(cause) => write!(
                out,
                "this is a zip archive but not a readable .xlsx workbook: {cause}"
            ),
            Self::NoVisibleSheet => write!(out, "the workbook is empty: it has no visible sheet"),
            Self::ValueBesideTable {
                sheet,
                row,
                value,
                width,
            } => write!(
                out,
                "in sheet {}, row {row} has {}; clear the cells beside the table",
                quoted(sheet),
                stray_value(value, *width)
            ),
        }
    }
}
