//! Why a workbook could not be used.

use std::fmt::{self, Display, Formatter};

use super::stray_value;
use crate::words::quoted;

#[derive(Debug)]
pub enum WorkbookFault {
    Damaged(String),
    /// Word files and encrypted .xlsx workbooks come in the same container as .xls.
    NotXls(String),
    Encrypted,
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
            Self::Damaged(cause) => write!(out, "this is not a readable workbook: {cause}"),
            Self::NotXls(cause) => write!(
                out,
                "this Office file is not a readable .xls workbook ({cause}); if it has a password, save a copy without one"
            ),
            Self::Encrypted => write!(out, "the workbook has a password; save a copy without one"),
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
