//! A small table of text.

use unicode_width::UnicodeWidthStr;

use crate::words::{Align, clip, pad};

/// One long cell must not push the other columns out of sight.
const WIDEST_CELL: usize = 32;
/// The last column has nothing to push.
const WIDEST_LAST_CELL: usize = 160;

/// Cells under headings.
pub struct Grid {
    pub columns: Vec<(String, Align)>,
    pub rows: Vec<Vec<String>>,
}

impl Grid {
    /// A heading that starts with `<` has its column aligned left.
    pub fn new<S: AsRef<str>>(
        headings: impl IntoIterator<Item = S>,
        rows: impl Iterator<Item = Vec<String>>,
    ) -> Self {
        let column = |heading: S| match heading.as_ref().strip_prefix('<') {
            Some(heading) => (heading.to_owned(), Align::Left),
            None => (heading.as_ref().to_owned(), Align::Right),
        };
        Self {
            columns: headings.into_iter().map(column).collect(),
            rows: rows.collect(),
        }
    }

    /// Takes out the column under this heading.
    pub fn remove(&mut self, heading: &str) {
        let Some(at) = self.columns.iter().position(|column| column.0 == heading) else {
            return;
        };
        self.columns.remove(at);
        for row in &mut self.rows {
            row.remove(at);
        }
    }

    /// The headings and then each row, lined up.
    pub fn lines(&self) -> Vec<String> {
        let headings: Vec<String> = self.columns.iter().map(|column| column.0.clone()).collect();
        let rows: Vec<&Vec<String>> = [&headings].into_iter().chain(&self.rows).collect();
        let mut widths = vec![0; headings.len()];
        for row in &rows {
            for (at, (width, cell)) in widths.iter_mut().zip(*row).enumerate() {
                let most = if at + 1 == headings.len() {
                    WIDEST_LAST_CELL
                } else {
                    WIDEST_CELL
                };
                *width = clip(cell, most).width().max(*width);
            }
        }
        rows.iter().map(|row| self.line(row, &widths)).collect()
    }

    pub fn width(&self) -> usize {
        self.lines()
            .iter()
            .map(|line| line.width())
            .max()
            .unwrap_or(0)
    }

    fn line(&self, row: &[String], widths: &[usize]) -> String {
        let mut cells = Vec::new();
        for ((cell, &width), (_, align)) in row.iter().zip(widths).zip(&self.columns) {
            cells.push(pad(cell, width, *align));
        }
        cells.join("  ").trim_end().to_owned()
    }
}
