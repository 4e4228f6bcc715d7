//! What kind of file a table came from.

use crate::settings::Delimiter;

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
    Workbook {
        sheet: String,
    },
    Gzipped(Box<FileFormat>),
}
