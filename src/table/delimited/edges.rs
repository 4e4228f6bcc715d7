//! Where the table begins and ends: titles and the header above it, notes below it.

use std::collections::HashSet;
use std::ops::Range;

use super::sample::{Kind, Record, Sample, most_common};
use super::split::{self, line_at, line_number};
use crate::settings::{Delimiter, ReadOptions};
use crate::words::{count, quoted};

/// How many lines of titles or of notes are looked for.
const MARGIN: usize = 40;

pub struct Edges {
    pub header: Option<Header>,
    pub width: usize,
    pub body: Range<usize>,
    pub notes: Vec<String>,
}

pub struct Header {
    pub names: Vec<String>,
    pub line: String,
}

impl Edges {
    pub fn find(text: &str, start: usize, sample: &Sample, options: &ReadOptions) -> Self {
        let (shape, records) = (Shape::of(sample), &sample.records);
        let start_of = |at: usize| records.get(at).map_or(text.len(), |record| record.start);
        let (header, first_row) = match (options.skip, options.header) {
            (Some(_), None) => shape.find_header(text, 0).0.filter(|&at| at == 0).map_or((None, 0), |_| (Some(0), 1)),
            (Some(_), Some(has)) => (has.then_some(0), usize::from(has)),
            (None, given) => match (shape.find_header(text, shape.last_restart()), given) {
                ((None, first_row), Some(true)) => (Some(first_row), first_row + 1),
                ((Some(header), _), Some(false)) => (None, header),
                (found, _) => found,
            },
        };
        let header = header.filter(|&at| at < records.len());
        let top = match header {
            Some(at) if at + 1 == first_row => records[at].end,
            _ => start_of(first_row),
        };
        let end = shape.find_end(text, top);

        let mut notes = Vec::new();
        let mut note = |range: Range<usize>, place: &str| {
            let mut lines = text[range.clone()].split(['\n', '\r']).filter(|line| line.contains(char::is_alphanumeric));
            if let Some(first) = lines.next() {
                let line = line_number(text, range.start + text[range].find(first).unwrap_or(0));
                notes.push(format!(
                    "{} {place} skipped, from line {line}: {}",
                    count(1 + lines.count(), "line"),
                    quoted(first.trim())
                ));
            }
        };
        note(split::after_bom(text)..start_of(header.unwrap_or(first_row)).max(start), "above the table");
        note(header.map_or(top, |at| records[at].end)..top, "under the header");
        note(end..text.len(), "below the table");

        let rows = || records.iter().skip(first_row).filter(|record| !record.is_comment && record.start < end);
        let reach = most_common(rows().map(Record::reach)).unwrap_or(0);
        let header = header.map(|at| Header {
            names: names(&records[at], reach, rows()),
            line: line_at(text, records[at].start).to_owned(),
        });
        let regular = rows().filter(|row| row.cells.len() <= sample.width);
        let width =
            header.as_ref().map_or_else(|| regular.map(Record::reach).max().unwrap_or(0), |header| header.names.len());
        Self { header, width: width.max(1), body: top..end, notes }
    }
}

/// The header's names, for rows that mostly have `reach` cells.
fn names<'a>(header: &Record, reach: usize, mut rows: impl Iterator<Item = &'a Record>) -> Vec<String> {
    let mut names = header.cells[..header.reach().max(reach).min(header.cells.len())].to_vec();
    let mut seen = HashSet::new();
    let has_row_name = |row: &'a Record| {
        !matches!(row.kinds[0], Kind::Number(value) if value.fract() != 0.0) && seen.insert(&row.cells[0])
    };
    // R writes no name above its row names.
    if header.reach() + 1 == reach && names.len() < reach && rows.all(has_row_name) {
        names.insert(0, String::new());
    }
    names
}

/// What the table's ordinary rows look like.
struct Shape<'a> {
    sample: &'a Sample,
    numeric: Vec<bool>,
    with_units: Vec<bool>,
    /// How many cells an ordinary row fills.
    filled: usize,
}

impl<'a> Shape<'a> {
    fn of(sample: &'a Sample) -> Self {
        let regular: Vec<&Record> = sample.uncommented().filter(|record| record.cells.len() == sample.width).collect();
        let inner = &regular[regular.len().div_ceil(4).min(regular.len().saturating_sub(1))..];
        let tally = |column: usize, wanted: fn(Kind) -> bool| {
            inner.iter().filter(|record| wanted(record.kinds[column])).count()
        };
        let (mut numeric, mut with_units) = (Vec::new(), Vec::new());
        for column in 0..sample.width {
            let (numbers, measures) =
                (tally(column, |kind| matches!(kind, Kind::Number(_))), tally(column, |kind| kind == Kind::Measure));
            numeric.push(numbers + measures > tally(column, |kind| kind == Kind::Text));
            with_units.push(measures > numbers);
        }
        let mut filled: Vec<usize> = inner.iter().map(|record| record.filled()).collect();
        filled.sort_unstable();
        Self { sample, numeric, with_units, filled: filled.get(filled.len() / 2).copied().unwrap_or(1) }
    }

    /// How many of the numeric columns hold a number in this record, and how many a word.
    fn numbers_and_words(&self, record: &Record) -> (usize, usize) {
        let (mut numbers, mut words) = (0, 0);
        for (column, kind) in
            record.kinds.iter().enumerate().filter(|(column, _)| self.numeric.get(*column) == Some(&true))
        {
            match kind {
                Kind::Number(_) => numbers += 1,
                Kind::Measure if self.with_units[column] => numbers += 1,
                Kind::Measure | Kind::Text => words += 1,
                Kind::Blank | Kind::Missing => {}
            }
        }
        (numbers, words)
    }

    fn is_full(&self, record: &Record) -> bool {
        let unnamed_index =
            record.kinds[0] == Kind::Blank || (record.cells.len() + 1 == self.sample.width && record.filled() > 1);
        2 * (record.filled() + usize::from(unnamed_index)) > self.filled
    }

    fn could_be_header(&self, record: &Record) -> bool {
        let (numbers, words) = self.numbers_and_words(record);
        let (length, width) = (record.cells.len(), self.sample.width);
        let fits = match self.sample.delimiter {
            _ if record.is_comment => length == width,
            Delimiter::Spaces => length == width || length + 1 == width,
            _ => true,
        };
        fits && self.is_full(record) && words > 0 && words >= numbers
    }

    fn is_data(&self, record: &Record) -> bool {
        let wide_enough = record.cells.len() >= self.sample.width || self.is_full(record);
        !record.is_comment && self.numbers_and_words(record).0 > 0 && wide_enough && !self.could_be_header(record)
    }

    /// A header after a blank line starts the table afresh: what came before was a block of facts about it.
    fn last_restart(&self) -> usize {
        let records = &self.sample.records;
        let restarts = |&at: &usize| {
            let record = &records[at];
            record.follows_blank
                && self.could_be_header(record)
                && self.numbers_and_words(record).0 == 0
                && records[..at].iter().filter(|above| self.is_data(above) && !above.has_text()).count() < 2
        };
        (0..MARGIN.min(records.len().saturating_sub(1))).rfind(restarts).unwrap_or(0)
    }

    /// The header, if there is one, and the first row, as places in the sample.
    fn find_header(&self, text: &str, from: usize) -> (Option<usize>, usize) {
        let records = &self.sample.records;
        if !self.numeric.contains(&true) {
            let first = records.iter().position(|record| !record.is_comment && self.is_full(record)).unwrap_or(0);
            let repeats = |row: &Record| {
                row.cells.iter().zip(&records[first].cells).any(|(cell, name)| cell == name && !name.is_empty())
            };
            return if records.iter().skip(first + 1).any(repeats) { (None, first) } else { (Some(first), first + 1) };
        }
        let mut header: Option<usize> = None;
        let mut at = from;
        while let Some(record) = records.get(at) {
            if self.could_be_header(record) {
                header =
                    Some(header.filter(|&earlier| !self.is_better_header(record, &records[earlier])).unwrap_or(at));
            } else if self.is_data(record)
                && !self.is_size_line(text, record)
                && (header.is_some() || !self.header_follows(at))
            {
                break;
            }
            at += 1;
        }
        let outdone = |header: usize| records[header].filled() < records[at].filled() && header + 1 == at;
        match header {
            _ if at < records.len() && header.is_none_or(outdone) && self.has_numbers_as_names(at) => {
                (Some(at), at + 1)
            }
            Some(header) if records[header].is_comment && header + 1 != at => (None, at),
            Some(header) => {
                // Units, or the second line of a header, have words and no numbers where the numbers go.
                let is_subheading = |record: &&Record| matches!(self.numbers_and_words(record), (0, 1..));
                (Some(header), header + 1 + records[header + 1..at].iter().take(2).take_while(is_subheading).count())
            }
            None => (
                None,
                records[..at]
                    .iter()
                    .rposition(|above| {
                        above.is_comment || above.kinds.iter().any(|kind| !matches!(kind, Kind::Blank | Kind::Missing))
                    })
                    .map_or(0, |title| title + 1),
            ),
        }
    }

    fn header_follows(&self, at: usize) -> bool {
        let mut rows = 0;
        let mut soon = self.sample.records[at..].iter().take(MARGIN).take_while(|record| {
            rows += usize::from(self.is_data(record) && self.is_full(record));
            rows < 3
        });
        self.sample.width > 1
            && soon.any(|record| {
                !record.is_comment && self.could_be_header(record) && self.numbers_and_words(record).0 == 0
            })
    }

    fn is_better_header(&self, later: &Record, earlier: &Record) -> bool {
        let worth = |record: &Record| {
            let distinct = record
                .cells
                .iter()
                .map(|cell| cell.trim())
                .filter(|cell| !cell.is_empty())
                .collect::<HashSet<_>>()
                .len();
            let fits = record.cells.len() == self.sample.width || record.reach() == self.filled;
            (
                !record.is_comment,
                fits,
                distinct.saturating_sub(self.numbers_and_words(record).0) + usize::from(record.kinds[0] == Kind::Blank),
            )
        };
        // Between equals the later is a row of units, unless the earlier could be a title that happens to fit.
        let could_be_title = earlier.is_comment
            || earlier.cells[0].ends_with(':')
            || !matches!(self.sample.delimiter, Delimiter::Byte(_));
        worth(later) > worth(earlier)
            || (worth(later) == worth(earlier) && could_be_title && !later.cells[0].starts_with(['(', '[']))
    }

    /// `1024 32`: the number of rows and of columns.
    fn is_size_line(&self, text: &str, record: &Record) -> bool {
        let [Kind::Number(rows), Kind::Number(columns), ..] = record.kinds[..] else { return false };
        let width = self.sample.width as f64;
        let lines = || text[record.end..].split(['\n', '\r']).filter(|line| !line.trim().is_empty()).count();
        record.cells.len() <= 3
            && (columns == width || columns + 1.0 == width)
            && rows >= 10.0
            && rows == lines() as f64
    }

    /// Whether a first row of numbers is really names, such as years, 0 1 2 or wavelengths.
    fn has_numbers_as_names(&self, at: usize) -> bool {
        let (record, below) = (&self.sample.records[at], &self.sample.records[at + 1..]);
        let number_in = |record: &Record, column: usize| match record.kinds.get(column) {
            Some(&Kind::Number(value)) => Some(value),
            _ => None,
        };
        let names: Vec<(usize, f64)> =
            (0..record.kinds.len()).filter_map(|column| Some((column, number_in(record, column)?))).collect();
        let steps: Vec<f64> = names.windows(2).map(|pair| pair[1].1 - pair[0].1).collect();
        if steps.is_empty() || !(steps.iter().all(|&step| step > 0.0) || steps.iter().all(|&step| step < 0.0)) {
            return false;
        }
        let out_of_place = |&&(column, name): &&(usize, f64)| {
            let values = || below.iter().filter_map(|row| number_in(row, column));
            let (low, high) = values()
                .fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), value| (low.min(value), high.max(value)));
            let typed_whole = |record: &Record| record.cells.get(column).is_some_and(|cell| !cell.contains(['.', ',']));
            name < 2.0 * low - high
                || name > 2.0 * high - low
                || (typed_whole(record) && !below.iter().any(typed_whole))
        };
        let strange = below.len() > 2 && 2 * names.iter().filter(out_of_place).count() > names.len();
        let even = steps.iter().all(|step| (step / steps[0] - 1.0).abs() < 0.02);
        let counts = even && steps[0] == 1.0 && (names[0].1 == 0.0 || names[0].1 == 1.0);
        let is_year = |value: f64| value.fract() == 0.0 && (1800.0..2200.0).contains(&value);
        let years = names.iter().all(|name| is_year(name.1))
            && !below.iter().all(|row| number_in(row, names[0].0).is_none_or(is_year));
        let marked = self.numbers_and_words(record).1 > 0
            || (record.kinds[0] == Kind::Blank && below.iter().all(|row| row.kinds[0] != Kind::Blank));
        let unlike_next = below.first().is_none_or(|next| next.cells != record.cells);
        (years && (strange || steps.iter().all(|step| step.abs() <= 10.0)))
            || (counts && unlike_next && (strange || marked || names.len() >= 5))
            || (strange && (marked || (even && names.len() >= 3) || names.len() >= 8))
    }

    /// Where the rows end and any notes begin.
    fn find_end(&self, text: &str, top: usize) -> usize {
        let mut end = text.len();
        for _ in 0..MARGIN {
            let last = text[top..end].trim_end();
            let start = top + last.rfind(['\n', '\r']).map_or(0, |at| at + 1);
            let line = split::line_at(text, start);
            // An odd quote marks the tail of a cell that spans lines.
            if start == top || line.matches('"').count() % 2 == 1 || !self.numeric.contains(&true) {
                break;
            }
            let record = Record::at(text, start, self.sample.delimiter);
            let before = text[top..start].strip_suffix("\r\n").unwrap_or(&text[top..start - 1]);
            let follows_blank =
                !before.rsplit(['\n', '\r']).next().is_some_and(|line| line.contains(char::is_alphanumeric));
            if record.is_broken
                || !(record.is_comment || record.is_blank() || self.is_note(&record, line, follows_blank))
            {
                break;
            }
            end = start;
        }
        end
    }

    fn is_note(&self, record: &Record, line: &str, follows_blank: bool) -> bool {
        let (numbers, words) = self.numbers_and_words(record);
        let ragged = record.cells.len() != self.sample.width;
        let odd = ragged || 2 * record.filled() <= self.filled;
        let lead = record.cells[0].trim().to_lowercase();
        let prose = lead.contains(": ")
            || lead.ends_with(':')
            || lead.starts_with(['*', '©', '('])
            || line.split(' ').count() > 3;
        let cites = ["source", "note"].iter().any(|word| lead.starts_with(word)) && lead.contains(':');
        (record.has_text() || words > 0)
            && ((cites && (odd || words > 0))
                || (odd && (words > numbers || follows_blank && numbers <= 1))
                || (numbers == 0 && (prose && (odd || words > 0) || ragged && record.filled() == 1)))
    }
}
