//! Which reader gets the bytes.

use super::archive::{self, Member, Unpacked, ZIP_MAGIC};
use super::contents::Table;
use super::draft::Draft;
use super::fault::{ArchiveFault, Fault, Result, guarded};
use super::finish::finish;
use super::format::FileFormat;
use super::note::Note;
use super::{arff, bytes, delimited, foreign, json, npy, parquet, transpose, triangle, workbook};
use crate::progress::Progress;
use crate::settings::ReadOptions;

const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
/// The container of `.xls`.
const OLE_MAGIC: &[u8] = b"\xd0\xcf\x11\xe0";

/// Tells the format from the content, since names mislead and a pipe has none.
pub fn parse(bytes: Vec<u8>, options: &ReadOptions, progress: &Progress) -> Result<Table> {
    let draft = if bytes.starts_with(GZIP_MAGIC) {
        let mut draft = read_any(bytes::inflate(&bytes, progress)?, options, progress)?;
        draft.format = FileFormat::Gzipped(Box::new(draft.format));
        draft
    } else {
        read_any(bytes, options, progress)?
    };
    arrange(finish(draft, progress)?, options)
}

/// The table with the things to cluster as its rows, and the user's spellings of missing applied.
pub fn arrange(table: Table, options: &ReadOptions) -> Result<Table> {
    let table = if options.transpose {
        transpose::transpose(table)?
    } else {
        triangle::complete(table)
    };
    Ok(table.with_missing(&options.na))
}

fn read_any(bytes: Vec<u8>, options: &ReadOptions, progress: &Progress) -> Result<Draft> {
    if !bytes.starts_with(ZIP_MAGIC) {
        return read_table(bytes, options, progress);
    }
    match archive::unpack(&bytes, options.sheet.as_deref(), progress)? {
        Unpacked::Workbook => read_table(bytes, options, progress),
        Unpacked::Member(member) => read_member(member, options, progress),
    }
}

fn read_member(member: Member, options: &ReadOptions, progress: &Progress) -> Result<Draft> {
    let is_zip = member.bytes.starts_with(ZIP_MAGIC);
    if is_zip
        && !matches!(
            archive::unpack(&member.bytes, None, progress),
            Ok(Unpacked::Workbook)
        )
    {
        return Err(Fault::Archive(ArchiveFault::Nested));
    }
    let options = ReadOptions {
        sheet: None,
        ..options.clone()
    };
    let mut draft = read_table(member.bytes, &options, progress)?;
    draft.format = FileFormat::Zipped {
        member: member.name,
        format: Box::new(draft.format),
    };
    if !member.others.is_empty() {
        draft.notes.push(Note::OtherArrays(member.others));
    }
    Ok(draft)
}

/// A zip archive that gets here is a workbook.
fn read_table(bytes: Vec<u8>, options: &ReadOptions, progress: &Progress) -> Result<Draft> {
    if bytes.starts_with(ZIP_MAGIC) || bytes.starts_with(OLE_MAGIC) {
        return guarded(|| workbook::read(&bytes, options, progress));
    }
    if let Some(format) = foreign::recognise(&bytes) {
        return Err(Fault::Foreign(format));
    }
    match bytes.as_slice() {
        _ if options.sheet.is_some() => Err(Fault::SheetWithoutWorkbook),
        [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => guarded(|| npy::read(&bytes)),
        // The control byte tells it from text whose first column is named PAR1.
        [b'P', b'A', b'R', b'1', ..0x20, ..] => guarded(|| parquet::read(bytes, progress)),
        _ => read_text(bytes, options, progress),
    }
}

fn read_text(bytes: Vec<u8>, options: &ReadOptions, progress: &Progress) -> Result<Draft> {
    let (text, code_page) = bytes::decode_naming(bytes)?;
    let is_delimited = options.delimiter.is_some() || options.skip.is_some();
    let content = text.trim_start_matches('\u{feff}');
    let mut draft = if !is_delimited && json::is_json(content) {
        json::read(content, progress)?
    } else if !is_delimited && arff::is_arff(content) {
        arff::read(content, progress)?
    } else {
        delimited::read(text, options, progress)?
    };
    draft.notes.extend(code_page.map(Note::CodePage));
    Ok(draft)
}
