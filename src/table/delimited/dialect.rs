//! The delimiter and the decimal mark that give the most consistent table.

use super::preview::{Kind, Preview, Record};
use crate::settings::{Decimal, Delimiter};
use crate::table::mark::Mark;
use crate::table::number;

/// What a reading with even rows and no numbers at all is worth.
const WORTH_OF_EVEN_ROWS: f64 = 0.25;

pub fn delimiter(text: &str, start: usize) -> Delimiter {
    let lines = Preview::new(text, start, Delimiter::Lines);
    let seen = &text.as_bytes()[start..lines.records.last().map_or(start, |last| last.end)];
    let occurs = |delimiter: &Delimiter| match *delimiter {
        Delimiter::Byte(byte) => seen.contains(&byte),
        Delimiter::Tabs => seen.contains(&b'\t'),
        Delimiter::Spaces | Delimiter::Gaps => seen.contains(&b' '),
        Delimiter::Lines => false,
    };
    let mut best = Reading {
        delimiter: Delimiter::Lines,
        width: 1,
        evenness: 0.0,
        worth: 0.6 * WORTH_OF_EVEN_ROWS,
    };
    for delimiter in Delimiter::NAMED
        .into_iter()
        .map(|named| named.1)
        .filter(occurs)
    {
        let preview = Preview::new(text, start, delimiter);
        let evenness = share(preview.uncommented(), |record| {
            preview.width > 1 && record.cells.len() == preview.width
        });
        // Spaces also occur inside cells, so they must do clearly better than a real delimiter.
        let trust = if matches!(delimiter, Delimiter::Spaces | Delimiter::Gaps) {
            0.75
        } else {
            1.0
        };
        let worth = trust * evenness * (WORTH_OF_EVEN_ROWS + numeric_share(&preview));
        let is_better = match delimiter {
            // An empty cell between two tabs is a cell, unless that leaves the rows ragged.
            Delimiter::Tabs => worth > best.worth && evenness > best.evenness,
            Delimiter::Gaps if best.delimiter == Delimiter::Spaces => {
                evenness > best.evenness
                    && preview.width >= best.width - usize::from(best.evenness < 0.8)
            }
            _ => worth > best.worth + 1e-9,
        };
        if is_better {
            best = Reading {
                delimiter,
                width: preview.width,
                evenness,
                worth,
            };
        }
    }
    if is_one_column(&lines, best.delimiter, best.evenness) {
        Delimiter::Lines
    } else {
        best.delimiter
    }
}

struct Reading {
    delimiter: Delimiter,
    width: usize,
    /// The share of the rows that have that width.
    evenness: f64,
    worth: f64,
}

fn share<'a>(
    records: impl Iterator<Item = &'a Record> + Clone,
    holds: impl Fn(&Record) -> bool,
) -> f64 {
    records.clone().filter(|record| holds(record)).count() as f64 / records.count().max(1) as f64
}

/// How much of the text ends up outside cells that are not numbers.
fn numeric_share(preview: &Preview) -> f64 {
    let (mut wordy, mut all) = (0, 1);
    for record in preview
        .uncommented()
        .filter(|record| record.cells.len() == preview.width)
    {
        all += record
            .cells
            .iter()
            .map(|cell| cell.trim().len() + 1)
            .sum::<usize>();
        let texts = record
            .cells
            .iter()
            .zip(&record.kinds)
            .filter(|(_, kind)| **kind == Kind::Text);
        wordy += texts.map(|(cell, _)| cell.trim().len() + 1).sum::<usize>();
    }
    1.0 - wordy as f64 / all as f64
}

/// Whether the lines are single numbers, with what looked like a delimiter inside them or in a title.
fn is_one_column(lines: &Preview, delimiter: Delimiter, evenness: f64) -> bool {
    let above = || lines.uncommented().take_while(|line| line.has_text());
    let below = lines.uncommented().skip(above().count());
    if below.clone().next().is_none() || share(below, |line| !line.has_text()) < 0.9 {
        return false;
    }
    let header_has = |wanted: &[char]| {
        above()
            .last()
            .map(|header| header.cells.iter().any(|cell| cell.trim().contains(wanted)))
    };
    match delimiter {
        Delimiter::Byte(b',') => {
            header_has(&[',']).map_or(evenness < 0.9, |has| !has) || evenness <= 0.5
        }
        Delimiter::Spaces => header_has(&[' ', '\t']) == Some(false) || evenness <= 0.5,
        _ => evenness <= 0.5,
    }
}

/// The mark that the cells from `body` on show, where they read only one way.
pub fn mark(preview: &Preview, body: usize, given: Option<Decimal>) -> Mark {
    if let Some(mark) = given {
        return Mark::Given(mark);
    }
    let cells = preview
        .uncommented()
        .filter(|record| record.start >= body)
        .flat_map(|record| &record.cells);
    let reads = |cell: &str, mark| isize::from(number::read(cell, mark).is_some());
    let lead: isize = cells
        .take(4000)
        .map(|cell| reads(cell, Decimal::Point) - reads(cell, Decimal::Comma))
        .sum();
    match lead {
        1.. => Mark::Seen(Decimal::Point),
        ..0 => Mark::Seen(Decimal::Comma),
        0 if preview.delimiter == Delimiter::Byte(b';') => Mark::Usual(Decimal::Comma),
        0 => Mark::Usual(Decimal::Point),
    }
}
