//! A lower triangle whose lines stop where their numbers do. Its first lines would pass for titles.

use crate::settings::Delimiter;
use crate::table::{number, split};

/// Fewer lines grow by one cell each too often by chance.
const FEWEST_STEPS: usize = 3;
/// A name and two numbers.
const MOST_CELLS_IN_FIRST_STEP: usize = 3;
const DELIMITERS: [Delimiter; 4] = [
    Delimiter::Byte(b'\t'),
    Delimiter::Byte(b';'),
    Delimiter::Byte(b','),
    Delimiter::Spaces,
];

/// The text with every line filled out to one width, and its delimiter, if it is such a triangle.
pub fn square(text: &str, given: Option<Delimiter>) -> Option<(String, Delimiter)> {
    let candidates = given.as_ref().map_or(&DELIMITERS[..], std::slice::from_ref);
    let (lines, delimiter) = candidates
        .iter()
        .find_map(|&delimiter| Some((steps(text, delimiter)?, delimiter)))?;
    let byte = match delimiter {
        Delimiter::Byte(byte) => byte,
        _ => b'\t',
    };
    let width = lines.iter().map(Vec::len).max()?;
    let mut writer = csv::WriterBuilder::new()
        .delimiter(byte)
        .from_writer(Vec::new());
    for mut cells in lines {
        cells.resize(width, String::new());
        writer.write_record(cells).ok()?;
    }
    let squared = String::from_utf8(writer.into_inner().ok()?).ok()?;
    Some((squared, Delimiter::Byte(byte)))
}

/// The cells of each line, if each has one more than the last. The first line may be a header or a count.
fn steps(text: &str, delimiter: Delimiter) -> Option<Vec<Vec<String>>> {
    let mut lines = text
        .split(['\n', '\r'])
        .filter(|line| !line.trim().is_empty());
    let top = lines.next()?;
    let mut rows = growing_rows(lines, delimiter)?;
    let top = cells_of(top, delimiter)?;
    let is_step = top.len() + 1 == rows.first()?.len() && has_values(&top);
    if rows.len() + usize::from(is_step) < FEWEST_STEPS {
        return None;
    }
    // PHYLIP's format opens with the number of rows.
    let is_count = top.len() == 1 && top[0].trim().parse() == Ok(rows.len());
    if is_count && has_names(&rows) {
        return Some(rows);
    }
    let top = if is_step {
        top
    } else {
        header_over(&rows, top, delimiter)?
    };
    rows.insert(0, top);
    Some(rows)
}

/// Gives up at the first line that is no step, which in most files is the second.
fn growing_rows<'a>(
    lines: impl Iterator<Item = &'a str>,
    delimiter: Delimiter,
) -> Option<Vec<Vec<String>>> {
    let mut rows: Vec<Vec<String>> = Vec::new();
    for line in lines {
        let cells = cells_of(line, delimiter)?;
        let is_step = match rows.last() {
            Some(last) => cells.len() == last.len() + 1,
            None => cells.len() <= MOST_CELLS_IN_FIRST_STEP,
        };
        if !is_step || !has_values(&cells) {
            return None;
        }
        rows.push(cells);
    }
    Some(rows)
}

/// The top line as the triangle's header, with a cell above the names, unless it is an ordinary table's.
fn header_over(
    rows: &[Vec<String>],
    mut top: Vec<String>,
    delimiter: Delimiter,
) -> Option<Vec<String>> {
    let has_corner = top[0].trim().is_empty() || top.len() > rows.len();
    // Aligned with spaces, a header has no cell above the names.
    let suits_triangle = has_corner || has_names(rows) || delimiter == Delimiter::Spaces;
    if top.len() < rows.len() || !suits_triangle {
        return None;
    }
    let lacks_diagonal = rows[0].len() == 1;
    let full_width = rows.last()?.len() + usize::from(lacks_diagonal);
    if !has_corner && top.len() < full_width {
        top.insert(0, String::new());
    }
    Some(top)
}

fn cells_of(line: &str, delimiter: Delimiter) -> Option<Vec<String>> {
    split::cells(line, delimiter).filter(|cells| !cells.is_empty())
}

fn has_names(rows: &[Vec<String>]) -> bool {
    number::read_any(&rows[0][0]).is_none()
}

/// Past the first cell, which may be a name.
fn has_values(cells: &[String]) -> bool {
    cells.iter().skip(1).all(|cell| is_value(cell))
}

fn is_value(cell: &str) -> bool {
    number::read_any(cell).is_some() || number::is_missing(cell)
}
