//! What kind of file a table came from.

use std::fmt::{self, Display, Formatter};

use crate::settings::Delimiter;
use crate::words::quoted;

pub enum FileFormat {
    Delimited {
        delimiter: Delimiter,
        has_decimal_commas: bool,
        has_header: bool,
    },
    /// `element` is NumPy's code for the type, such as `f8`.
    Npy {
        element: String,
    },
    Parquet,
    Excel {
        sheet: String,
    },
    OpenDocument {
        sheet: String,
    },
    JsonLines,
    Json,
    Arff,
    Gzipped(Box<FileFormat>),
    Zipped {
        member: String,
        format: Box<FileFormat>,
    },
}

impl Display for FileFormat {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Delimited {
                delimiter,
                has_decimal_commas,
                has_header,
            } => {
                match delimiter {
                    Delimiter::Byte(_) => write!(out, "{delimiter}-separated text")?,
                    Delimiter::Tabs => write!(out, "text aligned with tabs")?,
                    Delimiter::Spaces | Delimiter::Gaps => write!(out, "text aligned with spaces")?,
                    Delimiter::Lines => write!(out, "one column of text")?,
                }
                if *has_decimal_commas {
                    write!(out, ", decimal commas")?;
                }
                if !has_header {
                    write!(out, ", no header")?;
                }
                Ok(())
            }
            Self::Npy { element } => write!(out, "NumPy array of {element}"),
            Self::Parquet => write!(out, "Parquet"),
            Self::OpenDocument { sheet } => write!(out, "OpenDocument sheet {}", quoted(sheet)),
            Self::Excel { sheet } => write!(out, "Excel sheet {}", quoted(sheet)),
            Self::JsonLines => write!(out, "JSON Lines"),
            Self::Json => write!(out, "JSON records"),
            Self::Arff => write!(out, "ARFF"),
            Self::Zipped { member, format } => {
                write!(out, "{format}, zipped as {}", quoted(member))
            }
            Self::Gzipped(format) => write!(out, "{format}, gzipped"),
        }
    }
}
