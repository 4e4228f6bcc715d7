//! The delimiter and the decimal mark that give the most consistent table.

use super::preview::{Kind, Preview, Record};
use crate::settings::{Decimal, Delimiter};
use crate::table::mark::{Ground, Mark};
use crate::table::number;

/// What a reading with even rows and no numbers at all is worth.
const WORTH_OF_EVEN_ROWS: f64 = 0.25;
/// Not splitting at all is worth as much as splitting evenly, into words, three lines in five.
const WORTH_OF_ONE_COLUMN: f64 = 0.6 * WORTH_OF_EVEN_ROWS;
/// Spaces also occur inside cells, so they must do clearly better than a real delimiter.
const TRUST_IN_SPACES: f64 = 0.75;
/// Rounding alone must not unseat a delimiter that comes earlier in the list.
const LEAST_GAIN: f64 = 1e-9;
/// When single spaces leave the rows less even than this, one of their columns may be half of a name.
const RAGGED_AT_SPACES: f64 = 0.8;
/// A column of numbers may have a few strays.
const NUMBERS_IN_ONE_COLUMN: f64 = 0.9;
/// Decimal commas skip the whole numbers, so they split fewer of the lines than a delimiter does.
const RAGGED_AT_COMMAS: f64 = 0.9;
/// What splits no more than this share of the lines alike is no delimiter.
const TOO_RAGGED: f64 = 0.5;
/// Enough cells to show the decimal mark, without reading the whole preview of a wide table twice.
const CELLS_THAT_VOTE: usize = 4000;

pub fn delimiter(text: &str, start: usize) -> Delimiter {
    let lines = Preview::new(text, start, Delimiter::Lines);
    let end = lines.records.last().map_or(start, |last| last.end);
    let mut best = Trial::ONE_COLUMN;
    for (_, delimiter) in Delimiter::NAMED {
        if !occurs(delimiter, &text.as_bytes()[start..end]) {
            continue;
        }
        let trial = Trial::of(&Preview::new(text, start, delimiter));
        if trial.beats(&best) {
            best = trial;
        }
    }
    if is_one_column(&lines, &best) {
        Delimiter::Lines
    } else {
        best.delimiter
    }
}

fn occurs(delimiter: Delimiter, text: &[u8]) -> bool {
    match delimiter {
        Delimiter::Byte(byte) => text.contains(&byte),
        Delimiter::Tabs => text.contains(&b'\t'),
        Delimiter::Spaces | Delimiter::Gaps => text.contains(&b' '),
        Delimiter::Lines => false,
    }
}

/// How well one delimiter splits the first lines.
struct Trial {
    delimiter: Delimiter,
    width: usize,
    /// The share of the rows that have that width.
    evenness: f64,
    worth: f64,
}

impl Trial {
    const ONE_COLUMN: Self = Self {
        delimiter: Delimiter::Lines,
        width: 1,
        evenness: 0.0,
        worth: WORTH_OF_ONE_COLUMN,
    };

    fn of(preview: &Preview) -> Self {
        let evenness = match preview.width {
            1 => 0.0,
            _ => share(preview.regular().count(), preview.uncommented().count()),
        };
        let trust = match preview.delimiter {
            Delimiter::Spaces | Delimiter::Gaps => TRUST_IN_SPACES,
            _ => 1.0,
        };
        Self {
            delimiter: preview.delimiter,
            width: preview.width,
            evenness,
            worth: trust * evenness * (WORTH_OF_EVEN_ROWS + numeric_share(preview)),
        }
    }

    fn beats(&self, best: &Self) -> bool {
        let is_more_even = self.evenness > best.evenness;
        match self.delimiter {
            // An empty cell between two tabs is a cell, unless that leaves the rows ragged.
            Delimiter::Tabs => is_more_even && self.worth > best.worth,
            Delimiter::Gaps if best.delimiter == Delimiter::Spaces => {
                let spare_columns = usize::from(best.evenness < RAGGED_AT_SPACES);
                is_more_even && self.width + spare_columns >= best.width
            }
            _ => self.worth > best.worth + LEAST_GAIN,
        }
    }
}

fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}

/// How much of the text ends up outside cells of words.
fn numeric_share(preview: &Preview) -> f64 {
    let mut wordy = 0;
    let mut all = 0;
    for record in preview.regular() {
        for (cell, &kind) in record.cells.iter().zip(&record.kinds) {
            let length_with_delimiter = cell.trim().len() + 1;
            all += length_with_delimiter;
            if kind == Kind::Text {
                wordy += length_with_delimiter;
            }
        }
    }
    // The extra byte spares an empty preview a division by zero.
    1.0 - share(wordy, all + 1)
}

/// Whether the lines are single numbers, with what looked like a delimiter inside them or in a title.
fn is_one_column(lines: &Preview, best: &Trial) -> bool {
    let lines: Vec<&Record> = lines.uncommented().collect();
    let Some(first_number) = lines.iter().position(|line| !line.has_text()) else {
        return false;
    };
    let (above, below) = lines.split_at(first_number);
    let numbers = below.iter().filter(|line| !line.has_text()).count();
    if share(numbers, below.len()) < NUMBERS_IN_ONE_COLUMN {
        return false;
    }
    if best.evenness <= TOO_RAGGED {
        return true;
    }
    match (best.delimiter, above.last()) {
        (Delimiter::Byte(b','), Some(header)) => !has_inside(header, &[',']),
        (Delimiter::Byte(b','), None) => best.evenness < RAGGED_AT_COMMAS,
        (Delimiter::Spaces, Some(header)) => !has_inside(header, &[' ', '\t']),
        _ => false,
    }
}

fn has_inside(line: &Record, wanted: &[char]) -> bool {
    line.cells.iter().any(|cell| cell.trim().contains(wanted))
}

/// The mark that the cells from `body` on show, where they read only one way.
pub fn mark(preview: &Preview, body: usize, given: Option<Decimal>) -> Mark {
    if let Some(mark) = given {
        return Mark::new(mark, Ground::Given);
    }
    let cells = preview
        .uncommented()
        .filter(|record| record.start >= body)
        .flat_map(|record| &record.cells);
    let reads = |cell: &str, mark| isize::from(number::read(cell, mark).is_some());
    let lead_of_points: isize = cells
        .take(CELLS_THAT_VOTE)
        .map(|cell| reads(cell, Decimal::Point) - reads(cell, Decimal::Comma))
        .sum();
    match lead_of_points {
        1.. => Mark::new(Decimal::Point, Ground::Seen),
        ..0 => Mark::new(Decimal::Comma, Ground::Seen),
        0 if preview.delimiter == Delimiter::Byte(b';') => Mark::new(Decimal::Comma, Ground::Usual),
        0 => Mark::new(Decimal::Point, Ground::Usual),
    }
}
