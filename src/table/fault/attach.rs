//! Why an attached file could not be used.

use std::fmt::{self, Display, Formatter};

use crate::words::{count, quoted};

#[derive(Debug)]
pub enum AttachFault {
    AttachedRowsDiffer {
        rows: usize,
        header_explains_it: bool,
        table: String,
        table_rows: usize,
        /// A column that both have, but that cannot match their rows.
        unfit_key: Option<String>,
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
                unfit_key,
            } => {
                write!(out, "it has {}", count(*rows, "row"))?;
                if *header_explains_it {
                    write!(out, " (its first line was taken as a header)")?;
                }
                write!(out, ", but {table} has {}", count(*table_rows, "row"))?;
                match unfit_key {
                    Some(key) => write!(
                        out,
                        ", and {} cannot match them: its values repeat, differ or only number the rows",
                        quoted(key)
                    ),
                    None => write!(out, ", and they share no column of unique keys"),
                }
            }
        }
    }
}
