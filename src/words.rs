//! Numbers and users' text, put into words that are safe to show.

use std::borrow::Cow;
use std::fmt::{Display, Write};
use std::ops::Range;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// A letter seldom carries more combining marks than this allows for.
const MOST_CHARACTERS_PER_CELL: usize = 4;
/// Leaves most of a line to the sentence around the quote.
const LONGEST_QUOTE: usize = 60;
/// Outside these sizes, plain digits would be mostly zeros or too wide for a column.
const PLAIN_SIZES: Range<f64> = 1e-3..1e7;
const SIGNIFICANT_DIGITS: f64 = 4.0;
const MOST_DECIMALS: f64 = 5.0;
/// Shares that add up to the whole can fall this short of 100% by rounding alone.
const WHOLE_PERCENT: f64 = 99.999_999;

/// Whether a terminal would act on the character rather than draw it.
pub fn is_control(character: char) -> bool {
    let breaks_or_reorders = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let is_barred_from_xml = matches!(character, '\u{fffe}' | '\u{ffff}');
    character.is_control() || breaks_or_reorders || is_barred_from_xml
}

/// The text with each control character spelled out, as `\n` or `\x1b`.
pub fn visible(text: &str) -> Cow<'_, str> {
    if !text.contains(is_control) {
        return text.into();
    }
    let mut shown = String::new();
    for character in text.chars() {
        match character {
            _ if !is_control(character) => shown.push(character),
            '\n' | '\r' | '\t' => shown.extend(character.escape_default()),
            ..='\u{ff}' => _ = write!(shown, "\\x{:02x}", u32::from(character)),
            _ => shown.extend(character.escape_unicode()),
        }
    }
    shown.into()
}

/// The visible text, cut with an ellipsis to at most `width` terminal cells.
pub fn clip(text: &str, width: usize) -> String {
    // A cell may be megabytes long, and only its start can show.
    let end = text
        .char_indices()
        .nth(MOST_CHARACTERS_PER_CELL * (width + 1))
        .map_or(text.len(), |(at, _)| at);
    let shown = visible(&text[..end]);
    if end == text.len() && shown.width() <= width {
        return shown.into_owned();
    }
    let mut clipped = String::new();
    let mut used = 0;
    for character in shown.chars() {
        used += character.width().unwrap_or(0);
        if used >= width {
            break;
        }
        clipped.push(character);
    }
    // Emoji sequences can be wider than their characters add up to.
    while !clipped.is_empty() && clipped.width() >= width {
        clipped.pop();
    }
    if width > 0 {
        clipped.push('…');
    }
    clipped
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Align {
    Left,
    Right,
}

/// The visible text in exactly `width` terminal cells.
pub fn pad(text: &str, width: usize, align: Align) -> String {
    let shown = clip(text, width);
    let blank = " ".repeat(width.saturating_sub(shown.width()));
    if align == Align::Left {
        shown + &blank
    } else {
        blank + &shown
    }
}

/// A user's name or cell, set off inside a sentence.
pub fn quoted(text: &str) -> String {
    format!("`{}`", clip(text, LONGEST_QUOTE))
}

/// Names set off inside a sentence, at most `most` of them.
pub fn quoted_list(names: &[String], most: usize) -> String {
    list(names.iter().map(|name| quoted(name)), most)
}

/// `12,345`
pub fn thousands(number: usize) -> String {
    let digits = number.to_string();
    let mut grouped = String::new();
    for (at, digit) in digits.chars().enumerate() {
        if at > 0 && (digits.len() - at).is_multiple_of(3) {
            grouped.push(',');
        }
        grouped.push(digit);
    }
    grouped
}

/// `1 row`, `1,200 rows`
pub fn count(number: usize, noun: &str) -> String {
    let plural = if number == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", thousands(number))
}

/// `a`, `a and b`, or `a, b and 3 more` when there are over `most`.
pub fn list<T: Display>(items: impl IntoIterator<Item = T>, most: usize) -> String {
    list_by(items, most, |item| item.to_string())
}

/// The same, for items that are dear to name: only those shown are named.
pub fn list_by<T>(
    items: impl IntoIterator<Item = T>,
    most: usize,
    name: impl FnMut(T) -> String,
) -> String {
    let mut items = items.into_iter();
    let mut words: Vec<String> = items.by_ref().take(most).map(name).collect();
    let more = items.count();
    if more > 0 {
        words.push(format!("{} more", thousands(more)));
    }
    let last = words.pop().unwrap_or_default();
    if words.is_empty() {
        last
    } else {
        format!("{} and {last}", words.join(", "))
    }
}

/// A measurement to about four digits, in at most nine characters.
pub fn measure(value: f64) -> String {
    let size = value.abs();
    if size.is_nan() {
        "–".to_owned()
    } else if size == 0.0 {
        "0".to_owned()
    } else if PLAIN_SIZES.contains(&size) {
        let whole_digits = size.log10().floor() + 1.0;
        let decimals = (SIGNIFICANT_DIGITS - whole_digits).clamp(0.0, MOST_DECIMALS) as usize;
        format!("{value:.decimals$}")
    } else {
        format!("{value:.2e}")
    }
}

/// A share as a percentage that never rounds a few to none, or most to all.
pub fn percent(share: f64) -> String {
    match share * 100.0 {
        few if few > 0.0 && few <= 0.5 => "<1%".to_owned(),
        most if (99.5..WHOLE_PERCENT).contains(&most) => ">99%".to_owned(),
        other => format!("{other:.0}%"),
    }
}

/// Text for a terminal that knows only ASCII: one stand-in for each cell.
pub fn ascii(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for character in text.chars() {
        match stand_in(character) {
            Some(stand_in) => plain.push(stand_in),
            None => plain.extend(std::iter::repeat_n('?', character.width().unwrap_or(0))),
        }
    }
    plain
}

/// The text as it is, or in ASCII where that is `wanted`.
pub fn ascii_if(wanted: bool, text: String) -> String {
    if wanted { ascii(&text) } else { text }
}

fn stand_in(character: char) -> Option<char> {
    Some(match character {
        _ if character.is_ascii() => character,
        '─' | '–' | '−' | '·' | '┄' | '╌' => '-',
        '│' | '┊' => '|',
        '┌' | '┐' | '└' | '┘' | '╭' | '╮' | '╰' | '╯' | '±' => '+',
        '▁' | '▂' => '_',
        '▃' | '▄' | '▅' => 'o',
        '▆' | '▇' | '█' => '#',
        '▀' | '▔' => '"',
        '░' | '…' => '.',
        '★' => '*',
        '▲' | '↑' => '^',
        '▼' | '↓' => 'v',
        '←' | '‹' => '<',
        '→' | '›' => '>',
        '≈' => '~',
        '×' => 'x',
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_spelled_out() {
        assert_eq!(
            visible("a\x1b[2J\n\u{9b}\u{202e}é"),
            "a\\x1b[2J\\n\\x9b\\u{202e}é"
        );
    }

    #[test]
    fn padding_counts_terminal_cells() {
        for text in [
            "東京都庁",
            "e\u{301}e\u{301}",
            "❤️❤️❤️❤️",
            "plain text",
            "\t",
        ] {
            for width in 0..10 {
                assert_eq!(
                    pad(text, width, Align::Left).width(),
                    width,
                    "{text} in {width}"
                );
            }
        }
    }

    #[test]
    fn numbers_read_naturally() {
        assert_eq!(count(1_234_567, "row"), "1,234,567 rows");
        assert_eq!(
            [1.51753, 4207.06, 0.01234, 1.4e30].map(measure),
            ["1.518", "4207", "0.01234", "1.40e30"]
        );
        assert_eq!(
            [0.0, 0.001, 0.005, 0.995, 0.999, 1.0].map(percent),
            ["0%", "<1%", "<1%", ">99%", ">99%", "100%"]
        );
        assert_eq!(list(1..=5, 2), "1, 2 and 3 more");
    }
}
