//! A text file's body as it was typed.

use super::split::{self, Splitter};
use crate::settings::Delimiter;

/// The file's text and where each line of its body begins, from which any can be split again.
pub struct Typed {
    text: String,
    starts: Vec<usize>,
    /// In the order of the text.
    asides: Vec<Aside>,
    delimiter: Delimiter,
    width: usize,
}

/// A line of the body that is no row.
#[derive(Clone, Copy)]
pub struct Aside {
    pub start: usize,
    pub kind: AsideKind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum AsideKind {
    Blank,
    Comment,
    Header,
    Total,
}

/// Where the lines of a body begin, and how many columns they have.
pub struct Layout {
    pub starts: Vec<usize>,
    pub asides: Vec<Aside>,
    pub width: usize,
}

impl Typed {
    pub fn new(mut text: String, layout: Layout, delimiter: Delimiter) -> Self {
        text.shrink_to_fit();
        let Layout {
            starts,
            mut asides,
            width,
        } = layout;
        // The body ends with its last row, whatever blank lines follow.
        let last = starts.last().copied().unwrap_or(0);
        asides.retain(|aside| aside.start < last);
        Self {
            text,
            starts,
            asides,
            delimiter,
            width,
        }
    }

    pub fn split(&self, row: usize, each: impl FnMut(&str)) {
        // The row was split once before, so it cannot fail now.
        _ = Splitter::new(self.delimiter).split(&self.text, self.starts[row], each);
    }

    /// How many columns the text has. Derived and attached ones come after them.
    pub fn width(&self) -> usize {
        self.width
    }

    pub fn line_of(&self, row: usize) -> usize {
        split::line_number(&self.text, self.starts[row])
    }

    /// Makes these rows, which are ascending, lines of the body that are no rows.
    pub fn set_totals_aside(&mut self, rows: &[usize]) {
        let totals: Vec<usize> = rows.iter().map(|&row| self.starts[row]).collect();
        self.starts
            .retain(|start| totals.binary_search(start).is_err());
        self.asides.extend(totals.into_iter().map(|start| Aside {
            start,
            kind: AsideKind::Total,
        }));
        self.asides.sort_by_key(|aside| aside.start);
    }

    /// Those between `row` and the row before. One past the last row gives those at the end.
    pub fn asides_before(&self, row: usize) -> &[Aside] {
        let from = row.checked_sub(1).map_or(0, |above| self.starts[above]);
        let to = self.starts.get(row).copied().unwrap_or(usize::MAX);
        let place = |start: usize| self.asides.partition_point(|aside| aside.start < start);
        &self.asides[place(from)..place(to)]
    }

    /// No more cells than the table has columns. A line that does not fit them is one cell.
    pub fn cells_of(&self, aside: Aside) -> Vec<String> {
        let line = split::line_at(&self.text, aside.start);
        // Only a total was read as a record, whose cells may span lines.
        let record = match aside.kind {
            AsideKind::Total => &self.text[aside.start..],
            _ => line,
        };
        let Some(mut cells) = split::cells(record, self.delimiter) else {
            return vec![line.to_owned()];
        };
        while cells.len() > self.width && cells.last().is_some_and(|cell| cell.trim().is_empty()) {
            cells.pop();
        }
        let fits = match aside.kind {
            // The commas and spaces in a sentence do not divide cells.
            AsideKind::Comment if cells.len() > 1 => {
                matches!(self.delimiter, Delimiter::Byte(_)) && cells.len() == self.width
            }
            _ => cells.len() <= self.width,
        };
        if fits { cells } else { vec![line.to_owned()] }
    }
}
