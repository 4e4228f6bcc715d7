//! Which reader gets the bytes.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::contents::Table;
use super::draft::Draft;
use super::fault::{Fault, Result};
use super::finish::finish;
use super::format::FileFormat;
use super::{bytes, delimited, npy, parquet, workbook};
use crate::progress::Progress;
use crate::settings::ReadOptions;

const GZIP_MAGIC: &[u8] = b"\x1f\x8b";

/// Tells the format from the content, since names mislead and a pipe has none.
pub fn parse(mut bytes: Vec<u8>, options: &ReadOptions, progress: &Progress) -> Result<Table> {
    let is_gzipped = bytes.starts_with(GZIP_MAGIC);
    if is_gzipped {
        bytes = bytes::inflate(&bytes, progress)?;
    }
    let mut draft = read(bytes, options, progress)?;
    if is_gzipped {
        draft.format = FileFormat::Gzipped(Box::new(draft.format));
    }
    finish(draft, progress)
}

fn read(bytes: Vec<u8>, options: &ReadOptions, progress: &Progress) -> Result<Draft> {
    match bytes.as_slice() {
        [b'P', b'K', 3, 4, ..] => guarded(|| workbook::read(&bytes, options, progress)),
        _ if options.sheet.is_some() => Err(Fault::SheetWithoutWorkbook),
        [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => guarded(|| npy::read(&bytes)),
        // The control byte tells it from text whose first column is named PAR1.
        [b'P', b'A', b'R', b'1', ..0x20, ..] => guarded(|| parquet::read(bytes, progress)),
        _ => delimited::read(bytes::decode(bytes)?, options, progress),
    }
}

/// Some decoding libraries panic on damaged files.
fn guarded(read: impl FnOnce() -> Result<Draft>) -> Result<Draft> {
    catch_unwind(AssertUnwindSafe(read)).unwrap_or(Err(Fault::DecoderPanicked))
}
