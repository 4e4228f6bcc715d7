//! The merged cells of an OpenDocument sheet, which calamine does not list.

use std::io::{BufReader, Cursor};

use calamine::Dimensions;
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::damaged;
use crate::table::fault::Result;

/// The part of the archive that holds every sheet.
pub const CONTENT: &str = "content.xml";

/// The first column of each area that spans rows. Sheets are counted from 0.
pub fn merged_areas(bytes: &[u8], sheet: usize) -> Result<Vec<Dimensions>> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let content = archive.by_name(CONTENT).map_err(damaged)?;
    let mut xml = quick_xml::Reader::from_reader(BufReader::new(content));
    let mut areas = Vec::new();
    let mut sheets_begun = 0;
    let mut row = 0u32;
    let mut next_row = 0u32;
    let mut column = 0u32;
    let mut buffer = Vec::new();
    while sheets_begun <= sheet + 1 {
        buffer.clear();
        let tag = match xml.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Start(tag) | Event::Empty(tag) => tag,
            Event::Eof => break,
            _ => continue,
        };
        match tag.name().as_ref() {
            "table:table" => sheets_begun += 1,
            _ if sheets_begun <= sheet => {}
            "table:table-row" => {
                row = next_row;
                next_row = row.saturating_add(count(&tag, "table:number-rows-repeated")?);
                column = 0;
            }
            "table:table-cell" | "table:covered-table-cell" => {
                let rows = count(&tag, "table:number-rows-spanned")?;
                if rows > 1 {
                    areas.push(Dimensions {
                        start: (row, column),
                        end: (row.saturating_add(rows - 1), column),
                    });
                }
                column = column.saturating_add(count(&tag, "table:number-columns-repeated")?);
            }
            _ => {}
        }
    }
    Ok(areas)
}

/// A count that is not given is 1.
fn count(tag: &BytesStart<'_>, name: &str) -> Result<u32> {
    match tag.try_get_attribute(name).map_err(damaged)? {
        Some(attribute) => attribute.value.parse().map_err(damaged),
        None => Ok(1),
    }
}
