//! Workbooks: .xlsx, .xlsb, .xls and .ods. A sheet is written out as CSV and read as such, since it has
//! the same titles, notes and totals around its table. What the sheet knew of its cells is then put back.

mod book;
mod ods;
mod sheet;
#[cfg(test)]
mod tests;
mod time;

use calamine::{SheetType, SheetVisible};

use crate::progress::Progress;
use crate::settings::{Delimiter, ReadOptions};
use crate::table::column::Declared;
use crate::table::delimited;
use crate::table::draft::Draft;
use crate::table::fault::{Fault, Result, WorkbookFault};
use crate::table::note::Note;
use book::Book;
use sheet::Sheet;

/// A cover sheet has fewer numbers than this.
const NUMBERS_IN_A_TABLE: usize = 30;

pub fn read(bytes: &[u8], options: &ReadOptions, progress: &Progress) -> Result<Draft> {
    progress.begin("Reading", 0);
    let mut workbook = Book::open(bytes)?;
    let mut names = Vec::new();
    let mut visible = Vec::new();
    for sheet in workbook.contents() {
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
    let (name, mut sheet) = best_sheet(&mut workbook, candidates, progress)?;
    for area in workbook.merged_areas(&name)? {
        sheet.fill_down(&area)?;
    }
    let format = workbook.format(name.clone());
    drop(workbook);

    let options = ReadOptions {
        delimiter: Some(Delimiter::Byte(b',')),
        ..options.clone()
    };
    let mut draft = delimited::read(sheet.to_csv()?, &options, progress)
        .map_err(|fault| in_sheet(&name, fault))?;
    restore_types(&mut draft, &sheet);
    if names.len() > 1 && options.sheet.is_none() {
        names.retain(|other| *other != name);
        draft.notes.push(Note::OtherSheets(names));
    }
    draft.format = format;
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
    workbook: &mut Book<'_>,
    candidates: Vec<String>,
    progress: &Progress,
) -> Result<(String, Sheet)> {
    let mut best: Option<(String, Sheet)> = None;
    for name in candidates {
        let sheet = workbook.sheet(&name, progress)?;
        let numbers = sheet.count_numbers(NUMBERS_IN_A_TABLE);
        if numbers == NUMBERS_IN_A_TABLE {
            return Ok((name, sheet));
        }
        let is_better = best.as_ref().is_none_or(|(_, best)| {
            numbers > best.count_numbers(NUMBERS_IN_A_TABLE) || best.is_empty()
        });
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

/// Keeps stored numbers from the guess at a decimal mark, and marks the columns of dates and times.
/// A column without `texts` needs neither: it was read as plain numbers, which no mark changes.
fn restore_types(draft: &mut Draft, sheet: &Sheet) {
    draft.mark.is_beside_stored = true;
    for (at, column) in draft.columns.iter_mut().enumerate() {
        let Some(texts) = &column.texts else { continue };
        let stored = sheet.stored_numbers(at);
        for (number, cell) in draft.numbers.column_mut(at).iter_mut().zip(texts.iter()) {
            *number = stored.get(cell).copied().unwrap_or(f64::NAN);
        }
        let filled = texts.iter().filter(|cell| !cell.is_empty()).count();
        if 2 * sheet.count_times(at) > filled {
            column.declared = Some(Declared::Time);
        }
    }
}

fn damaged(error: impl std::fmt::Display) -> Fault {
    Fault::Workbook(WorkbookFault::Damaged(error.to_string()))
}
