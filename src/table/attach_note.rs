//! What was done in attaching a file.

use std::fmt::{self, Display, Formatter};

use crate::words::{count, quoted};

#[derive(Clone, Debug, PartialEq)]
pub enum AttachNote {
    ByKey {
        columns: usize,
        file: String,
        key: String,
        /// The table's rows that the file has nothing for.
        unmatched_rows: usize,
        /// The file's rows that match none of the table's.
        extra_keys: usize,
    },
    ByPosition {
        columns: usize,
        file: String,
        /// A column that both have, which looks like a key and disagrees.
        differing: Option<String>,
    },
    /// The row count overruled the look of the first line.
    FirstLineAsData(String),
    FirstLineAsHeader(String),
}

impl AttachNote {
    pub fn is_doubtful(&self) -> bool {
        match self {
            Self::ByKey {
                unmatched_rows,
                extra_keys,
                ..
            } => unmatched_rows + extra_keys > 0,
            Self::ByPosition { differing, .. } => differing.is_some(),
            Self::FirstLineAsData(_) | Self::FirstLineAsHeader(_) => true,
        }
    }
}

impl Display for AttachNote {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::ByKey {
                columns,
                file,
                key,
                unmatched_rows,
                extra_keys,
            } => {
                let columns = count(*columns, "column");
                write!(
                    out,
                    "{columns} attached from {file}, matched by {}",
                    quoted(key)
                )?;
                if *unmatched_rows > 0 {
                    write!(
                        out,
                        "; it has nothing for {}",
                        count(*unmatched_rows, "row")
                    )?;
                }
                if *extra_keys > 0 {
                    write!(out, "; {} in it matched no row", count(*extra_keys, "key"))?;
                }
                Ok(())
            }
            Self::ByPosition {
                columns,
                file,
                differing,
            } => {
                let columns = count(*columns, "column");
                write!(out, "{columns} attached from {file} by position")?;
                match differing {
                    Some(key) => write!(
                        out,
                        ", though {} differs between the files, so the rows may not line up",
                        quoted(key)
                    ),
                    None => Ok(()),
                }
            }
            Self::FirstLineAsData(line) => write!(
                out,
                "{} looks like a header, but was taken as data to fit the row count",
                quoted(line)
            ),
            Self::FirstLineAsHeader(line) => write!(
                out,
                "{} looks like data, but was taken as a header to fit the row count",
                quoted(line)
            ),
        }
    }
}
