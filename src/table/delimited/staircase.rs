//! A lower triangle whose lines stop where their numbers do. Its first lines would pass for titles.

use crate::settings::Delimiter;
use crate::table::{number, split};

/// Fewer lines grow by one cell each too often by chance.
const FEWEST_STEPS: usize = 3;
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
    let mut rows: Vec<Vec<String>> = Vec::new();
    for line in lines {
        let cells = split::cells(line, delimiter).filter(|cells| !cells.is_empty())?;
        // The first step has at most a name and two numbers.
        let is_step = rows
            .last()
            .map_or(cells.len() <= 3, |last| cells.len() == last.len() + 1);
        let mut values = cells.iter().skip(1);
        if !is_step || !values.all(|cell| is_value(cell)) {
            return None;
        }
        rows.push(cells);
    }
    let mut top = split::cells(top, delimiter).filter(|cells| !cells.is_empty())?;
    let is_step = top.len() + 1 == rows.first()?.len() && top.iter().skip(1).all(|it| is_value(it));
    let is_count = top.len() == 1 && top[0].trim().parse() == Ok(rows.len());
    let has_names = number::read_any(&rows[0][0]).is_none();
    if rows.len() + usize::from(is_step) < FEWEST_STEPS {
        return None;
    }
    // PHYLIP's format opens with the number of rows.
    if is_count && has_names {
        return Some(rows);
    }
    if !is_step {
        // Aligned with spaces, a header has no cell above the names. Without those it is an ordinary table's.
        let has_corner = top[0].trim().is_empty() || top.len() > rows.len();
        if top.len() < rows.len() || (!has_names && !has_corner && delimiter != Delimiter::Spaces) {
            return None;
        }
        if !has_corner && top.len() < rows[rows.len() - 1].len() + usize::from(rows[0].len() == 1) {
            top.insert(0, String::new());
        }
    }
    rows.insert(0, top);
    Some(rows)
}

fn is_value(cell: &str) -> bool {
    number::read_any(cell).is_some() || number::is_missing(cell)
}
