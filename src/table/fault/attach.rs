//! Why an attached file could not be used.

use std::fmt::{self, Display, Formatter};

use crate::words::count;

#[derive(Debug)]
pub enum AttachFault {
    AttachedRowsDiffer {
        rows: usize,
        header_explains_it: bool,
        table: String,
        table_rows: usize,
    },
}

impl Display for AttachFault {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::AttachedRowsDiffer {
                rows,
                header_explains_it,
                table,
                table_rows,
            } => {
                write!(out, "it has {}", count(*rows, "row"))?;
                if *header_explains_it {
                    write!(out, " (its first line was taken as a header)")?;
                }
                write!(out, ", but {table} has {}", count(*table_rows, "row"))
            }
        }
    }
}
