//! Bytes to named columns.
//!
//! `bytes` loads and inflates; a file for each format makes a [`Draft`]; `draft` then turns
//! the remaining text into numbers, column by column, and counts what each column holds.

mod attach;
mod bytes;
mod column;
mod delimited;
mod draft;
mod limits;
mod npy;
pub mod number;
mod parquet;
mod totals;
mod xlsx;

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use ndarray::ArcArray2;

pub use self::bytes::stdin_metadata;
use crate::error::{Error, Result, refuse};
use crate::progress::Progress;
use crate::settings::{Input, ReadOptions, Source, name_of};
use crate::words::quoted;
pub use column::{Column, Declared};
use draft::Draft;
pub use limits::MAX_ROWS;

pub struct Table {
    pub name: String,
    /// What kind of file it was, in a few words.
    pub format: String,
    /// Every line that was skipped and every choice that was made in reading.
    pub notes: Vec<Note>,
    pub columns: Vec<Column>,
    /// Each cell of the columns that are not attached, as a number or NaN.
    pub numbers: ArcArray2<f64>,
    /// The file's own text, which holds the cells of plainly numeric columns as they were typed.
    typed: Option<delimited::Typed>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    pub text: String,
    /// Whether the reading could be wrong, so that the user should see it unasked.
    pub doubtful: bool,
}

impl std::fmt::Display for Note {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.text)
    }
}

impl Note {
    pub fn is_doubtful(&self) -> bool {
        self.doubtful
    }

    pub fn fact(text: String) -> Self {
        Self {
            text,
            doubtful: false,
        }
    }

    pub fn doubt(text: String) -> Self {
        Self {
            text,
            doubtful: true,
        }
    }
}

impl Source {
    pub fn name(&self) -> String {
        match self {
            Self::File(path) => path
                .file_name()
                .unwrap_or(path.as_os_str())
                .to_string_lossy()
                .into_owned(),
            Self::Stdin => "standard input".to_owned(),
            Self::Example(example) => format!("{}.csv", name_of(example)),
        }
    }
}

impl Table {
    pub fn open(input: &Input, progress: &Progress) -> Result<Self> {
        let bytes = bytes::load(&input.source, progress);
        let mut table = naming(
            &input.source,
            bytes.and_then(|bytes| Self::parse(bytes, &input.options, progress)),
        )?;
        table.name = input.source.name();
        if let Some(path) = &input.attach {
            let source = Source::File(path.clone());
            naming(&source, attach::attach(&mut table, &source, progress))?;
        }
        Ok(table)
    }

    /// Tells the format from the content, since names mislead and a pipe has none.
    pub fn parse(bytes: Vec<u8>, options: &ReadOptions, progress: &Progress) -> Result<Self> {
        let gzipped = bytes.starts_with(b"\x1f\x8b");
        let bytes = if gzipped {
            bytes::inflate(&bytes, progress)?
        } else {
            bytes
        };
        let draft = match bytes.as_slice() {
            [b'P', b'K', 3, 4, ..] => guarded(|| xlsx::read(&bytes, options, progress)),
            _ if options.sheet.is_some() => Err(Error::Usage(
                "--sheet is for .xlsx files, and this is not one".to_owned(),
            )),
            [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => guarded(|| npy::read(&bytes)),
            [b'P', b'A', b'R', b'1', ..0x20, ..] => guarded(|| parquet::read(bytes, progress)),
            _ => delimited::read(bytes::decode(bytes)?, options, progress),
        };
        let mut table = draft?.finish(progress)?;
        if gzipped {
            table.format += ", gzipped";
        }
        Ok(table)
    }

    /// Whether it is text whose first line was taken as data.
    pub fn could_have_header(&self) -> bool {
        self.typed.is_some() && self.columns[0].heading.is_none()
    }

    pub fn rows(&self) -> usize {
        self.numbers.nrows()
    }

    /// Calls `each` with the cells of some columns of a row, as they were typed.
    pub fn for_each_cell(&self, row: usize, columns: Range<usize>, mut each: impl FnMut(&str)) {
        let mut next = columns.start;
        if let Some(typed) = &self.typed {
            let end = columns.end.min(self.numbers.ncols());
            let mut at = 0;
            typed.split(row, |cell| {
                if (columns.start..end).contains(&at) {
                    each(cell);
                    next += 1;
                }
                at += 1;
            });
        }
        let mut digits = zmij::Buffer::new();
        for at in next..columns.end {
            let column = &self.columns[at];
            each(match &column.texts {
                Some(texts) => texts.get(row),
                None if self.numbers[[row, at]].is_nan() => "",
                None => number::write(
                    &mut digits,
                    self.numbers[[row, at]],
                    column.single_precision,
                ),
            });
        }
    }

    pub fn cell(&self, row: usize, column: usize) -> String {
        if let Some(texts) = &self.columns[column].texts {
            return texts.get(row).to_owned();
        }
        let mut text = String::new();
        self.for_each_cell(row, column..column + 1, |cell| text.push_str(cell));
        text
    }

    /// The columns that some `option` names. An exact name wins over splitting at commas.
    pub fn find_columns(&self, option: &str, names: &[String]) -> Result<Vec<usize>> {
        let places: std::collections::HashMap<&str, usize> = match names {
            [] => return Ok(Vec::new()),
            _ => self
                .columns
                .iter()
                .map(|column| column.name.as_str())
                .zip(0..)
                .collect(),
        };
        let mut found = Vec::new();
        for name in names {
            let parts = if places.contains_key(name.trim()) {
                vec![name.as_str()]
            } else {
                name.split(',').collect()
            };
            for part in parts {
                let known = || {
                    crate::words::list(self.columns.iter().map(|column| quoted(&column.name)), 12)
                };
                let unknown = || {
                    Error::Usage(format!(
                        "{option}: no column is named {}; there are {}",
                        quoted(part),
                        known()
                    ))
                };
                found.push(*places.get(part.trim()).ok_or_else(unknown)?);
            }
        }
        let mut seen = std::collections::HashSet::new();
        found.retain(|&column| seen.insert(column));
        Ok(found)
    }
}

/// Puts the file's name in front of a complaint about its content.
fn naming<T>(source: &Source, result: Result<T>) -> Result<T> {
    let name = if let Source::File(path) = source {
        path.display().to_string()
    } else {
        source.name()
    };
    match result {
        Err(Error::Data(message)) => refuse!("{name}: {message}"),
        other => other,
    }
}

/// Some decoding libraries panic on damaged files.
fn guarded(read: impl FnOnce() -> Result<Draft>) -> Result<Draft> {
    catch_unwind(AssertUnwindSafe(read))
        .unwrap_or_else(|_| refuse!("the file is damaged, or uses a feature that cannot be read"))
}

#[cfg(test)]
mod tests;
