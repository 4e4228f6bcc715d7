//! Excel workbooks. A sheet is written out as CSV and read as such, since it has the same
//! titles, notes and totals around its table.

use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};

use crate::progress::Progress;
use crate::settings::{Delimiter, ReadOptions};
use crate::table::bytes::GULP;
use crate::table::draft::Draft;
use crate::table::fault::{Fault, Result, WorkbookFault};
use crate::table::format::FileFormat;
use crate::table::note::Note;
use crate::table::{delimited, limits, number};

/// A cover sheet has fewer numbers than this.
const NUMBERS_IN_A_TABLE: usize = 30;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

pub fn read(bytes: &[u8], options: &ReadOptions, progress: &Progress) -> Result<Draft> {
    progress.begin("Reading", 0);
    check_inflation(bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut names = Vec::new();
    let mut visible = Vec::new();
    for sheet in workbook.sheets_metadata() {
        if sheet.typ != SheetType::WorkSheet {
            continue;
        }
        names.push(sheet.name.clone());
        if sheet.visible == SheetVisible::Visible {
            visible.push(sheet.name.clone());
        }
    }
    let candidates = match &options.sheet {
        Some(wanted) => vec![find_sheet(&names, wanted)?],
        None => visible,
    };
    let (name, sheet) = best_sheet(&mut workbook, candidates, progress)?;

    let options = ReadOptions {
        delimiter: Some(Delimiter::Byte(b',')),
        ..options.clone()
    };
    let mut draft = delimited::read(sheet.into_csv()?, &options, progress)
        .map_err(|fault| in_sheet(&name, fault))?;
    if names.len() > 1 && options.sheet.is_none() {
        names.retain(|other| *other != name);
        draft.notes.push(Note::OtherSheets(names));
    }
    draft.format = FileFormat::Workbook { sheet: name };
    Ok(draft)
}

/// By its name, or else by its number, counting from 1.
fn find_sheet(names: &[String], wanted: &str) -> Result<String> {
    let named = names.iter().find(|name| *name == wanted);
    let number = wanted.parse::<usize>().ok();
    let numbered = number.and_then(|number| names.get(number.checked_sub(1)?));
    named
        .or(numbered)
        .cloned()
        .ok_or_else(|| Fault::UnknownSheet {
            wanted: wanted.to_owned(),
            known: names.to_vec(),
        })
}

/// The first with a table's worth of numbers, or else the one with most.
fn best_sheet(
    workbook: &mut Workbook<'_>,
    candidates: Vec<String>,
    progress: &Progress,
) -> Result<(String, Sheet)> {
    let mut best: Option<(String, Sheet)> = None;
    for name in candidates {
        let sheet = Sheet::read(workbook, &name, progress)?;
        if sheet.numbers >= NUMBERS_IN_A_TABLE {
            return Ok((name, sheet));
        }
        let is_better = best
            .as_ref()
            .is_none_or(|(_, best)| sheet.numbers > best.numbers || best.rows.is_empty());
        if is_better {
            best = Some((name, sheet));
        }
    }
    best.ok_or(Fault::Workbook(WorkbookFault::NoVisibleSheet))
}

/// Advice about quotes and delimiters makes no sense for a sheet.
fn in_sheet(sheet: &str, fault: Fault) -> Fault {
    match fault {
        Fault::ValuePastTable {
            line, value, width, ..
        } => Fault::Workbook(WorkbookFault::ValueBesideTable {
            sheet: sheet.to_owned(),
            row: line,
            value,
            width,
        }),
        other => other,
    }
}

/// The sizes that an archive declares can lie, so its strings, which are loaded whole, are inflated to see.
fn check_inflation(bytes: &[u8]) -> Result<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut inflated = 0;
    for at in 0..archive.len() {
        let mut entry = archive.by_index(at).map_err(damaged)?;
        while let step @ 1.. =
            io::copy(&mut entry.by_ref().take(GULP), &mut io::sink()).map_err(damaged)?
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
        let mut sheet = Self::default();
        let mut bytes = 0;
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
                limits::check_shape(sheet.rows.len().max(row + 1), sheet.width)?;
                limits::check_bytes(bytes)?;
                progress.check()?;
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

fn damaged(error: impl std::fmt::Display) -> Fault {
    Fault::Workbook(WorkbookFault::WorkbookDamaged(error.to_string()))
}
