//! The four kinds of workbook, behind one way to list sheets and get their cells.

use std::io::{Cursor, Read};

use calamine::{Data, Dimensions, Ods, Range, Reader, Sheets, Xls, XlsError, Xlsb, Xlsx};
use memchr::memmem;
use zip::ZipArchive;

use super::sheet::Sheet;
use super::{damaged, ods};
use crate::progress::Progress;
use crate::table::archive::ZIP_MAGIC;
use crate::table::bytes::GULP;
use crate::table::fault::{Fault, Result, WorkbookFault};
use crate::table::format::FileFormat;
use crate::table::limits;

/// An .xlsx without this word has no merged cells, and is spared a second parse to list them.
const MERGE_TAG: &[u8] = b"mergeCell";
/// Small enough to be searched while it is still in the cache.
const CHUNK_BYTES: u64 = 64 << 10;

pub struct Book<'a> {
    bytes: &'a [u8],
    sheets: Sheets<Cursor<&'a [u8]>>,
    has_merge_tag: bool,
}

impl<'a> Book<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let file = Cursor::new(bytes);
        if !bytes.starts_with(ZIP_MAGIC) {
            return Ok(Self {
                bytes,
                sheets: Sheets::Xls(Xls::new(file).map_err(unreadable_xls)?),
                has_merge_tag: false,
            });
        }
        let mut archive = ZipArchive::new(file.clone()).map_err(damaged)?;
        let has_merge_tag = scan(&mut archive, bytes.len())?;
        let sheets = if archive.index_for_name(ods::CONTENT).is_some() {
            Sheets::Ods(Ods::new(file).map_err(damaged)?)
        } else if archive.index_for_name("xl/workbook.bin").is_some() {
            Sheets::Xlsb(Xlsb::new(file).map_err(damaged)?)
        } else {
            Sheets::Xlsx(Xlsx::new(file).map_err(damaged)?)
        };
        Ok(Self {
            bytes,
            sheets,
            has_merge_tag,
        })
    }

    pub fn format(&self, sheet: String) -> FileFormat {
        match self.sheets {
            Sheets::Ods(_) => FileFormat::OpenDocument { sheet },
            _ => FileFormat::Excel { sheet },
        }
    }

    pub fn contents(&self) -> &[calamine::Sheet] {
        self.sheets.sheets_metadata()
    }

    /// Cell by cell where the format allows, so that the limits apply before memory is taken.
    pub fn sheet(&mut self, name: &str, progress: &Progress) -> Result<Sheet> {
        let mut sheet = Sheet::default();
        match &mut self.sheets {
            Sheets::Xlsx(book) => {
                let mut cells = book.worksheet_cells_reader(name).map_err(damaged)?;
                while let Some(cell) = cells.next_cell().map_err(damaged)? {
                    let value = cell.get_value().clone().into();
                    sheet.put(cell.get_position(), value, progress)?;
                }
            }
            Sheets::Xlsb(book) => {
                let mut cells = book.worksheet_cells_reader(name).map_err(damaged)?;
                while let Some(cell) = cells.next_cell().map_err(damaged)? {
                    let value = cell.get_value().clone().into();
                    sheet.put(cell.get_position(), value, progress)?;
                }
            }
            loaded => {
                let range = loaded.worksheet_range(name).map_err(damaged)?;
                put_range(&mut sheet, &range, progress)?;
            }
        }
        Ok(sheet)
    }

    pub fn merged_areas(&mut self, name: &str) -> Result<Vec<Dimensions>> {
        match &mut self.sheets {
            Sheets::Xlsx(_) if !self.has_merge_tag => Ok(Vec::new()),
            Sheets::Xlsx(book) => book.merge_cells_by_sheet_name(name).map_err(damaged),
            Sheets::Xlsb(book) => book.merge_cells_by_sheet_name(name).map_err(damaged),
            Sheets::Xls(book) => book.merge_cells_by_sheet_name(name).map_err(damaged),
            Sheets::Ods(book) => {
                let names = book.sheet_names();
                let before = names.iter().take_while(|other| *other != name).count();
                ods::merged_areas(self.bytes, before)
            }
        }
    }
}

fn put_range(sheet: &mut Sheet, range: &Range<Data>, progress: &Progress) -> Result<()> {
    let (top, left) = range.start().unwrap_or_default();
    for (row, column, value) in range.used_cells() {
        let place = (top + row as u32, left + column as u32);
        sheet.put(place, value.clone(), progress)?;
    }
    Ok(())
}

fn unreadable_xls(error: XlsError) -> Fault {
    Fault::Workbook(match error {
        XlsError::Password => WorkbookFault::Encrypted,
        other => WorkbookFault::NotXls(other.to_string()),
    })
}

/// Inflates every part, since the sizes that an archive declares can lie. Tells whether any has [`MERGE_TAG`].
fn scan(archive: &mut ZipArchive<Cursor<&[u8]>>, packed: usize) -> Result<bool> {
    let finder = memmem::Finder::new(MERGE_TAG);
    let mut has_tag = false;
    let mut inflated = 0;
    let mut checked = 0;
    let mut chunk = Vec::new();
    for at in 0..archive.len() {
        let mut part = archive.by_index(at).map_err(damaged)?;
        loop {
            // The tag may lie across two chunks.
            chunk.drain(..chunk.len().saturating_sub(MERGE_TAG.len()));
            let mut next = part.by_ref().take(CHUNK_BYTES);
            let step = next.read_to_end(&mut chunk).map_err(damaged)?;
            if step == 0 {
                break;
            }
            has_tag |= finder.find(&chunk).is_some();
            inflated += step;
            if inflated - checked >= GULP as usize {
                limits::check_inflation(packed, inflated)?;
                checked = inflated;
            }
        }
    }
    limits::check_inflation(packed, inflated)?;
    Ok(has_tag)
}
