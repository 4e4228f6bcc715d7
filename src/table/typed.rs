//! A text file's rows as they were typed.

use super::split::{self, Splitter};
use crate::settings::Delimiter;

/// The file's text and where each row begins, from which any row can be split again.
pub struct Typed {
    text: String,
    starts: Vec<usize>,
    delimiter: Delimiter,
}

impl Typed {
    pub fn new(mut text: String, starts: Vec<usize>, delimiter: Delimiter) -> Self {
        text.shrink_to_fit();
        Self {
            text,
            starts,
            delimiter,
        }
    }

    pub fn split(&self, row: usize, each: impl FnMut(&str)) {
        // The row was split once before, so it cannot fail now.
        _ = Splitter::new(self.delimiter).split(&self.text, self.starts[row], each);
    }

    pub fn line_of(&self, row: usize) -> usize {
        split::line_number(&self.text, self.starts[row])
    }

    pub fn keep(&mut self, rows: &[usize]) {
        self.starts = rows.iter().map(|&row| self.starts[row]).collect();
    }
}
