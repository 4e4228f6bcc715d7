//! Bytes to named columns.
//!
//! `open` loads a file, and `parse` hands it to the reader of its format, which makes a `Draft`.
//! `finish` turns the remaining text into numbers, column by column, and makes the [`Table`].
//! What was skipped or guessed on the way is a `Note`, and what stops the reading is a `Fault`.

mod archive;
mod arff;
mod attach;
mod attach_note;
mod bytes;
mod clock;
mod column;
mod contents;
mod delimited;
mod draft;
mod fault;
mod finish;
mod foreign;
mod format;
mod json;
mod limits;
mod mark;
mod names;
mod note;
mod npy;
pub mod number;
mod open;
mod parquet;
mod parse;
mod spellings;
mod split;
mod totals;
mod transpose;
mod triangle;
mod typed;

mod vectors;
mod workbook;

pub use self::bytes::stdin_metadata;
pub use column::{Column, Declared};
pub use contents::Table;
pub use limits::{MAX_ROWS, check_results};
pub use note::Note;

#[cfg(test)]
mod tests;
