//! What one cell says, given the decimal mark.

use crate::settings::Decimal;

/// Spellings that mean "no value" in any column.
const ABSENT: [&str; 12] = [
    "", "na", "n/a", "n.a.", "nan", "null", "#n/a", "<na>", "nat", "\\n", "?", "#null!",
];
/// Spellings that mean it only among numbers, since they can be names of classes.
const NO_NUMBER: [&str; 19] = [
    "-",
    "--",
    "–",
    "—",
    ".",
    "..",
    "...",
    "none",
    "nil",
    "missing",
    "inf",
    "infinity",
    "∞",
    "#div/0!",
    "#value!",
    "#num!",
    "#ref!",
    "#name?",
    "undefined",
];
const CURRENCIES: [&str; 17] = [
    "US$", "R$", "C$", "A$", "$", "€", "£", "¥", "₹", "₩", "₽", "₺", "₪", "¢", "USD", "EUR", "CHF",
];
/// Units that people write with no space before them. After a space, any short word may be one.
const TIGHT_UNITS: [&str; 17] = [
    "kg", "g", "mg", "mm", "cm", "m", "km", "ml", "ms", "s", "h", "lb", "lbs", "oz", "°", "°C",
    "°F",
];
const MINUSES: [char; 4] = ['-', '−', '–', '－'];
/// What sets thousands apart under either decimal mark: spaces of several widths, and apostrophes.
const GROUPERS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

/// No spelling of a missing value is as long, so most words need not be compared with them.
const MISSING_BYTES: usize = 12;
/// A longer cell is prose, and not worth taking apart.
const MOST_NUMBER_BYTES: usize = 64;
/// A longer word after a number is not a unit.
const MOST_UNIT_BYTES: usize = 8;
/// Signs, brackets and currencies nest in either order: -$5, $-5, ($5), $(5), 5- €.
const AFFIX_LAYERS: usize = 2;
const DIGITS_IN_A_GROUP: usize = 3;

/// Past this, whole numbers that differ can be the same f64.
pub const EXACT_WHOLE: f64 = (1u64 << 53) as f64;

pub fn is_absent(cell: &str) -> bool {
    is_among(cell.trim(), &ABSENT)
}

pub fn is_missing(cell: &str) -> bool {
    let cell = cell.trim();
    // No spelling ends in a digit.
    if cell.len() >= MISSING_BYTES || cell.ends_with(|last: char| last.is_ascii_digit()) {
        return false;
    }
    let is_signed_gap = |unsigned| is_among(unsigned, &NO_NUMBER) || is_among(unsigned, &["nan"]);
    is_among(cell, &ABSENT)
        || is_among(cell, &NO_NUMBER)
        || cell.strip_prefix(['-', '+']).is_some_and(is_signed_gap)
}

#[inline(always)]
fn is_among(cell: &str, spellings: &[&str]) -> bool {
    spellings
        .iter()
        .any(|spelling| cell.eq_ignore_ascii_case(spelling))
}

/// A number as programs write it, or NaN for a missing value. With no `mark`, only whole numbers pass.
#[inline(always)]
pub fn plain(cell: &str, mark: Option<Decimal>) -> Option<f64> {
    let mark_byte = match mark {
        Some(Decimal::Point) => b'.',
        Some(Decimal::Comma) => b',',
        // A digit is never taken for the mark.
        None => b'0',
    };
    short_decimal(cell.as_bytes(), mark_byte).or_else(|| any_plain(cell, mark))
}

/// Up to 15 characters after the sign, which is most cells of most files. Both the digits and the power
/// of ten are exact in an f64, so their quotient is correctly rounded.
#[inline(always)]
fn short_decimal(cell: &[u8], mark: u8) -> Option<f64> {
    const TENS: [f64; 16] = [
        1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
    ];
    // No branch on the sign, which in centred data is a coin toss.
    let is_negative = *cell.first()? == b'-';
    let digits = &cell[usize::from(is_negative)..];
    if digits.len() >= TENS.len() || !digits.last()?.is_ascii_digit() {
        return None;
    }
    let mut whole = 0;
    let mut decimals = 0;
    for (at, &byte) in digits.iter().enumerate() {
        match byte {
            b'0'..=b'9' => whole = whole * 10 + i64::from(byte - b'0'),
            _ if byte == mark && decimals == 0 => decimals = digits.len() - 1 - at,
            _ => return None,
        }
    }
    let size = whole as f64 / TENS[decimals];
    let sign_bit = u64::from(is_negative) << 63;
    Some(f64::from_bits(size.to_bits() | sign_bit))
}

fn any_plain(cell: &str, mark: Option<Decimal>) -> Option<f64> {
    let digits = cell.trim_ascii();
    let value: Option<f64> = match mark {
        Some(Decimal::Point) => fast_float2::parse(digits).ok(),
        _ if digits.contains('.') || digits.ends_with(',') => None,
        Some(Decimal::Comma) if digits.contains(',') => {
            fast_float2::parse(digits.replace(',', ".")).ok()
        }
        _ => fast_float2::parse(digits).ok(),
    };
    match value {
        Some(value) if value.is_finite() => Some(value),
        _ => (value.is_some() || is_missing(cell)).then_some(f64::NAN),
    }
}

/// A number as people write it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reading<'a> {
    pub value: f64,
    /// The word after it, if any. Currency and percent signs are not units.
    pub unit: &'a str,
}

pub fn read(cell: &str, mark: Decimal) -> Option<Reading<'_>> {
    if starts_as_word(cell) {
        return None;
    }
    if let Some(value) = plain(cell, Some(mark)) {
        return (!value.is_nan()).then_some(Reading { value, unit: "" });
    }
    if cell.len() > MOST_NUMBER_BYTES {
        return None;
    }
    let (bare, minuses) = strip_affixes(cell);
    // Accounting formats write zero as a currency and a dash.
    if bare.is_empty() && minuses == 1 && cell.contains(['$', '€', '£', '¥']) {
        return Some(Reading {
            value: 0.0,
            unit: "",
        });
    }
    let (digits, unit) = split_unit(bare)?;
    let size = ungrouped(digits, mark)?;
    let value = match minuses {
        0 => size,
        1 => -size,
        _ => return None,
    };
    Some(Reading { value, unit })
}

/// The only letters that can begin a number are a currency's.
fn starts_as_word(cell: &str) -> bool {
    cell.starts_with(|first: char| first.is_ascii_alphabetic())
        && !CURRENCIES.iter().any(|sign| cell.starts_with(sign))
}

/// The cell without its signs, currency or percent sign, and how many minuses it had.
fn strip_affixes(cell: &str) -> (&str, usize) {
    let mut rest = cell.trim();
    let mut minuses = 0;
    for _ in 0..AFFIX_LAYERS {
        if let Some(unsigned) = strip_minus(rest) {
            minuses += 1;
            rest = unsigned.trim();
        } else if let Some(unsigned) = rest.strip_prefix('+') {
            rest = unsigned.trim();
        }
        if let Some(bare) = strip_symbol(rest) {
            rest = bare.trim();
        }
    }
    (rest, minuses)
}

/// Brackets are a minus too.
fn strip_minus(text: &str) -> Option<&str> {
    let bracketed = text
        .strip_prefix('(')
        .and_then(|inner| inner.strip_suffix(')'));
    bracketed
        .or(text.strip_prefix(MINUSES))
        .or(text.strip_suffix(MINUSES))
}

fn strip_symbol(text: &str) -> Option<&str> {
    // Most cells have none, and are spared the search.
    if text.starts_with(char::is_numeric) && text.ends_with(char::is_numeric) {
        return None;
    }
    let without_currency = CURRENCIES
        .iter()
        .find_map(|sign| text.strip_prefix(sign).or(text.strip_suffix(sign)));
    without_currency.or(text.strip_suffix(['%', '％']))
}

/// The digits and the unit, which may be empty; `None` if the text ends in some other word.
fn split_unit(text: &str) -> Option<(&str, &str)> {
    let is_in_unit = |character: char| character.is_alphabetic() || "°/²³".contains(character);
    let digits = text.trim_end_matches(is_in_unit);
    let unit = &text[digits.len()..];
    let is_spaced_unit = digits.ends_with(char::is_whitespace) && unit.len() <= MOST_UNIT_BYTES;
    let is_unit = unit.is_empty() || TIGHT_UNITS.contains(&unit) || is_spaced_unit;
    is_unit.then(|| (digits.trim_end(), unit))
}

/// An unsigned number whose thousands may be set apart.
fn ungrouped(text: &str, mark: Decimal) -> Option<f64> {
    let (point, grouper) = match mark {
        Decimal::Point => ('.', ','),
        Decimal::Comma => (',', '.'),
    };
    let starts_well = text.starts_with(|first: char| first.is_numeric() || first == point);
    if !starts_well || text.ends_with(',') {
        return None;
    }
    let mut digits = String::with_capacity(text.len());
    let mut closed_groups = 0;
    let mut group_length = 0;
    let mut in_fraction = false;
    for character in text.chars() {
        match character {
            '0'..='9' | '０'..='９' => {
                // Narrow or wide, a digit's code ends in its value.
                let digit = (u32::from(character) & 0xf) as u8;
                digits.push(char::from(b'0' + digit));
                group_length += usize::from(!in_fraction);
            }
            _ if character == point || character == '．' => {
                digits.push('.');
                in_fraction = true;
            }
            'e' | 'E' | '+' | '-' if closed_groups == 0 => {
                digits.push(character);
                in_fraction = true;
            }
            _ if !in_fraction && (character == grouper || GROUPERS.contains(&character)) => {
                if digits.starts_with('0') || !is_group(group_length, closed_groups == 0, character)
                {
                    return None;
                }
                closed_groups += 1;
                group_length = 0;
            }
            _ => return None,
        }
    }
    if closed_groups > 0 && group_length != DIGITS_IN_A_GROUP {
        return None;
    }
    fast_float2::parse(digits)
        .ok()
        .filter(|value: &f64| value.is_finite())
}

/// Whether so many digits can stand before `grouper`.
fn is_group(length: usize, is_first: bool, grouper: char) -> bool {
    let shortest = match grouper {
        _ if is_first => 1,
        // Indian numbers have groups of two before the last.
        ',' => 2,
        _ => DIGITS_IN_A_GROUP,
    };
    (shortest..=DIGITS_IN_A_GROUP).contains(&length)
}

/// The cell as a number under either decimal mark.
pub fn read_any(cell: &str) -> Option<Reading<'_>> {
    read(cell, Decimal::Point).or_else(|| read(cell, Decimal::Comma))
}

/// The shortest text that reads back as the value.
pub fn write(buffer: &mut zmij::Buffer, value: f64, single_precision: bool) -> &str {
    let text = if single_precision {
        buffer.format(value as f32)
    } else {
        buffer.format(value)
    };
    text.strip_suffix(".0").unwrap_or(text)
}
