//! Excel workbooks. A sheet is written out as CSV and read as such, since it has the same
//! titles, notes and totals around its table.

use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};

use super::{Draft, Note, delimited, limits, number};
use crate::error::{Error, Result, refuse};
use crate::progress::Progress;
use crate::settings::{Delimiter, ReadOptions};
use crate::words::{list, quoted};

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

pub fn read(bytes: &[u8], options: &ReadOptions, progress: &Progress) -> Result<Draft> {
    progress.begin("Reading", 0);
    check_inflation(bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let sheets: Vec<_> = workbook
        .sheets_metadata()
        .iter()
        .filter(|sheet| sheet.typ == SheetType::WorkSheet)
        .cloned()
        .collect();
    let names = || sheets.iter().map(|sheet| &sheet.name);
    let candidates: Vec<&String> = match &options.sheet {
        Some(wanted) => {
            let numbered = wanted
                .parse::<usize>()
                .ok()
                .and_then(|number| names().nth(number.checked_sub(1)?));
            let unknown = || {
                Error::Usage(format!(
                    "--sheet: none is named {}; there are {}",
                    quoted(wanted),
                    list(names().map(|name| quoted(name)), 12)
                ))
            };
            vec![
                names()
                    .find(|name| *name == wanted)
                    .or(numbered)
                    .ok_or_else(unknown)?,
            ]
        }
        None => sheets
            .iter()
            .filter(|sheet| sheet.visible == SheetVisible::Visible)
            .map(|sheet| &sheet.name)
            .collect(),
    };
    // A cover sheet has few numbers, so the first with a table's worth is taken, or else the one with most.
    let mut best: Option<(&String, Sheet)> = None;
    for name in candidates {
        if best.as_ref().is_some_and(|(_, best)| best.numbers >= 30) {
            break;
        }
        let sheet = Sheet::read(&mut workbook, name, progress)?;
        if best
            .as_ref()
            .is_none_or(|(_, best)| sheet.numbers > best.numbers || best.rows.is_empty())
        {
            best = Some((name, sheet));
        }
    }
    let Some((name, sheet)) = best else {
        refuse!("the workbook is empty: it has no visible sheet")
    };

    let options = ReadOptions {
        delimiter: Some(Delimiter::Byte(b',')),
        ..options.clone()
    };
    let mut draft =
        delimited::read(sheet.into_csv()?, &options, progress).map_err(|error| match error {
            Error::Data(fault) if fault.contains("past the table") => {
                let fault = fault
                    .rsplit_once(';')
                    .map_or("", |(fault, _)| fault)
                    .replacen("line", "row", 1);
                Error::Data(format!(
                    "in sheet {}, {fault}; clear the cells beside the table",
                    quoted(name)
                ))
            }
            other => other,
        })?;
    draft.format = format!("Excel sheet {}", quoted(name));
    if sheets.len() > 1 && options.sheet.is_none() {
        let others = list(
            names()
                .filter(|other| *other != name)
                .map(|other| quoted(other)),
            5,
        );
        draft.notes.push(Note::fact(format!(
            "the workbook also has {others}; --sheet picks another"
        )));
    }
    Ok(draft)
}

/// The sizes that an archive declares can lie, so its strings, which are loaded whole, are inflated to see.
fn check_inflation(bytes: &[u8]) -> Result<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut inflated = 0;
    for at in 0..archive.len() {
        let mut entry = archive.by_index(at).map_err(damaged)?;
        while let step @ 1.. =
            io::copy(&mut entry.by_ref().take(16 << 20), &mut io::sink()).map_err(damaged)?
        {
            inflated += step as usize;
            limits::check_inflation(bytes.len(), inflated)?;
        }
    }
    Ok(())
}

#[derive(Default)]
struct Sheet {
    rows: Vec<Vec<String>>,
    width: usize,
    numbers: usize,
}

impl Sheet {
    fn read(workbook: &mut Workbook<'_>, name: &str, progress: &Progress) -> Result<Self> {
        let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
        let (mut sheet, mut bytes) = (Self::default(), 0);
        while let Some(cell) = cells.next_cell().map_err(damaged)? {
            let Some(text) = spell(cell.get_value()) else {
                continue;
            };
            let (row, column) = (
                cell.get_position().0 as usize,
                cell.get_position().1 as usize,
            );
            bytes += text.len();
            if row >= sheet.rows.len() || column >= sheet.width {
                sheet.width = sheet.width.max(column + 1);
                limits::check_shape(sheet.rows.len().max(row + 1), sheet.width)
                    .and(limits::check_bytes(bytes))
                    .and(progress.check())?;
                sheet.rows.resize(sheet.rows.len().max(row + 1), Vec::new());
            }
            sheet.numbers += usize::from(number::read_any(&text).is_some());
            sheet.rows[row].resize(sheet.width, String::new());
            sheet.rows[row][column] = text;
        }
        Ok(sheet)
    }

    fn into_csv(self) -> Result<String> {
        let margin = self
            .rows
            .iter()
            .filter_map(|row| row.iter().position(|cell| !cell.is_empty()))
            .min()
            .unwrap_or(0);
        let mut csv = csv::Writer::from_writer(Vec::new());
        for mut row in self.rows {
            row.resize(self.width, String::new());
            csv.write_record(&row[margin..]).map_err(damaged)?;
        }
        String::from_utf8(csv.into_inner().map_err(damaged)?).map_err(damaged)
    }
}

fn spell(value: &DataRef<'_>) -> Option<String> {
    Some(match value {
        DataRef::Empty => return None,
        DataRef::Int(value) => value.to_string(),
        DataRef::Float(value) => number::write(&mut zmij::Buffer::new(), *value, false).to_owned(),
        DataRef::Bool(value) => value.to_string(),
        DataRef::Error(error) => error.to_string(),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.clone()
        }
        DataRef::DateTime(moment) => match moment.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
            (.., hour, minute, second, _) if moment.as_f64() < 1.0 => {
                format!("{hour:02}:{minute:02}:{second:02}")
            }
            (year, month, day, hour, minute, second, _) => {
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
    })
}

fn damaged(error: impl std::fmt::Display) -> Error {
    Error::Data(format!(
        "this is a zip archive but not a readable .xlsx workbook: {error}"
    ))
}
