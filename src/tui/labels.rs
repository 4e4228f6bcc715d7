//! Labels for the profile's lines, cut so that no two look alike.

use unicode_width::UnicodeWidthStr;

use crate::analysis::profile::{ProfileLine, ProfileTable};
use crate::table::Table;
use crate::words::clip;

/// Before the name of a column that was not clustered on.
pub const OUTSIDER_MARK: &str = "~";
const SEPARATOR: &str = ": ";
/// A column's name is the same on all its lines, so it gives way to the level, down to this share of the room.
const NAME_SHARE: usize = 3;
/// A name that loses its middle keeps at least this share of the room for its start.
const START_SHARE: usize = 4;

pub struct Labels<'a> {
    pub table: &'a Table,
    pub profile: &'a ProfileTable,
}

impl Labels<'_> {
    /// `age` or `~plan: basic`.
    pub fn of(&self, line: &ProfileLine, width: usize) -> String {
        let mark = if line.is_feature { "" } else { OUTSIDER_MARK };
        let room = width.saturating_sub(mark.len());
        let Some(level) = &line.level else {
            return format!("{mark}{}", self.column_name(line.column, room));
        };
        let room = room.saturating_sub(SEPARATOR.len());
        let for_level = clip(level, room).width().min(room - room / NAME_SHARE);
        let name = self.column_name(line.column, room - for_level);
        let lines = self.profile.lines.iter();
        let levels = lines.filter(|other| other.column == line.column);
        let level = shorten(
            level,
            levels.filter_map(|it| it.level.as_deref()),
            room - name.width(),
        );
        format!("{mark}{name}{SEPARATOR}{level}")
    }

    fn column_name(&self, column: usize, width: usize) -> String {
        let names = self.table.columns.iter().map(|it| it.name.as_str());
        shorten(&self.table.columns[column].name, names, width)
    }
}

/// At most `width` cells of a name. It loses its middle if only a later part sets it apart from its peers.
pub fn shorten<'a>(name: &str, peers: impl Iterator<Item = &'a str>, width: usize) -> String {
    let cut = clip(name, width);
    let Some(kept) = cut.strip_suffix('…') else {
        return cut;
    };
    let others = peers.filter(|&peer| peer != name);
    let shared = others
        .map(|peer| shared_start(name, peer))
        .max()
        .unwrap_or(0);
    if shared < kept.len() {
        return cut;
    }
    let room = width.saturating_sub(width / START_SHARE + 1);
    // From the start of the word where they part, if the parting then still shows.
    let word = name[..shared].trim_end_matches(char::is_alphanumeric).len();
    let from = if name[word..shared].width() + 1 < room {
        word
    } else {
        shared
    };
    let end = clip(name[from..].trim_start(), room);
    format!("{}{end}", clip(name, width - end.width()))
}

/// In bytes.
fn shared_start(one: &str, other: &str) -> usize {
    let pairs = std::iter::zip(one.chars(), other.chars());
    pairs
        .take_while(|(a, b)| a == b)
        .map(|(a, _)| a.len_utf8())
        .sum()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    const DRINKS: [&str; 7] = [
        "Iced Blended Coffee",
        "Iced Blended Coffee (without cream)",
        "Iced Blended Coffee (with cream)",
        "Iced Blended Crème",
        "Iced Light Blended Coffee",
        "東京都庁第一本庁舎",
        "東京都庁第二本庁舎",
    ];

    #[test]
    fn names_that_start_alike_stay_apart_and_within_the_width() {
        for width in 0..40 {
            let short = DRINKS.map(|name| shorten(name, DRINKS.into_iter(), width));
            assert!(short.iter().all(|name| name.width() <= width), "{short:?}");
            let distinct: HashSet<&String> = short.iter().collect();
            assert!(width < 8 || distinct.len() == DRINKS.len(), "{short:?}");
        }
        assert_eq!(shorten(DRINKS[3], DRINKS.into_iter(), 12), "Iced B…Crème");
    }
}
