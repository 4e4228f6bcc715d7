//! Finding a text among the rows.

use super::{ByAddress, Order};
use crate::error::Result;
use crate::progress::Progress;
use crate::table::Table;

#[derive(Clone, PartialEq)]
pub struct Search {
    pub table: ByAddress<Table>,
    pub order: Option<ByAddress<Order>>,
    pub text: String,
    /// The place to start after.
    pub from: usize,
    pub backward: bool,
}

/// Every place in a list, from the one after `from` round to `from` itself.
pub fn places_after(from: usize, length: usize, backward: bool) -> impl Iterator<Item = usize> {
    (1..=length).map(move |step| (from + if backward { length - step } else { step }) % length)
}

impl Search {
    /// The next row with the text in some cell, in either case, going round the end.
    pub(super) fn run(&self, progress: &Progress) -> Result<Option<usize>> {
        let wanted = self.text.to_lowercase();
        let mut cells = String::new();
        for place in places_after(self.from, self.table.rows(), self.backward) {
            progress.check()?;
            let row = self
                .order
                .as_ref()
                .map_or(place, |order| order.rows[place] as usize);
            cells.clear();
            self.table
                .for_each_cell(row, 0..self.table.columns.len(), |cell| {
                    cells.extend([cell, "\n"])
                });
            if cells.to_lowercase().contains(&wanted) {
                return Ok(Some(row));
            }
        }
        Ok(None)
    }
}
