//! Searching the list that the cursor is in.

use super::App;
use crate::analysis::profile::ProfileLine;
use crate::table::Table;
use crate::tui::layout::View;
use crate::tui::query::{ByAddress, Query, Search, places_after};
use crate::words::quoted;

impl App {
    fn find_in_profile(&mut self, table: &Table, text: &str, backward: bool) {
        let Some(profile) = self.replies.profile_table() else {
            self.dialog.search_awaits_profile = true;
            return;
        };
        let wanted = text.to_lowercase();
        let has_text = |line: &ProfileLine| {
            let name = &table.columns[line.column].name;
            let mut words = line.level.iter().chain([name]);
            words.any(|word| word.to_lowercase().contains(&wanted))
        };
        let mut places = places_after(self.cursors.profile.at, profile.lines.len(), backward);
        match places.find(|&at| has_text(&profile.lines[at])) {
            Some(at) => self.cursors.profile.at = at,
            None => self.say(format!("No column or level has {}.", quoted(text))),
        }
    }

    pub(super) fn find_next(&mut self, backward: bool) {
        let Some(table) = self.table.clone() else {
            return;
        };
        let text = self.dialog.search.clone();
        if text.is_empty() {
            return;
        }
        if self.arrangement.view == View::Columns {
            let wanted = text.to_lowercase();
            let mut places = places_after(self.cursors.columns.at, table.columns.len(), backward);
            match places.find(|&at| table.columns[at].name.to_lowercase().contains(&wanted)) {
                Some(at) => self.cursors.columns.at = at,
                None => self.say(format!("No column's name has {}.", quoted(&text))),
            }
        } else if self.arrangement.view == View::Profile {
            self.find_in_profile(&table, &text, backward);
        } else {
            self.ask(Query::Search(Search {
                table: ByAddress(table),
                order: self.sorting.order.clone().map(ByAddress),
                text,
                from: self.cursors.rows.at,
                backward,
            }));
        }
    }
}
