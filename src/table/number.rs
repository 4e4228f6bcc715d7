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

/// Past this, whole numbers that differ can be the same f64.
pub const EXACT_WHOLE: f64 = (1u64 << 53) as f64;

pub fn is_absent(cell: &str) -> bool {
    ABSENT
        .iter()
        .any(|spelling| cell.trim().eq_ignore_ascii_case(spelling))
}

pub fn is_missing(cell: &str) -> bool {
    let cell = cell.trim();
    let unsigned = cell.strip_prefix(['-', '+']).unwrap_or(cell);
    let spelled = |spelling: &&str| {
        cell.eq_ignore_ascii_case(spelling) || unsigned.eq_ignore_ascii_case(spelling)
    };
    cell.len() < 12
        && (is_absent(cell)
            || NO_NUMBER.iter().any(spelled)
            || unsigned.eq_ignore_ascii_case("nan"))
}

/// A number as programs write it, or NaN for a missing value. With no `mark`, only whole numbers pass.
#[inline(always)]
pub fn plain(cell: &str, mark: Option<Decimal>) -> Option<f64> {
    let mark_byte = mark.map_or(
        b'0',
        |mark| if mark == Decimal::Point { b'.' } else { b',' },
    );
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
    let (mut whole, mut decimals) = (0, 0);
    for (at, &byte) in digits.iter().enumerate() {
        match byte {
            b'0'..=b'9' => whole = whole * 10 + i64::from(byte - b'0'),
            _ if byte == mark && decimals == 0 => decimals = digits.len() - 1 - at,
            _ => return None,
        }
    }
    Some(f64::from_bits(
        (whole as f64 / TENS[decimals]).to_bits() | u64::from(is_negative) << 63,
    ))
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
    if let Some(value) = plain(cell, Some(mark)) {
        return (!value.is_nan()).then_some(Reading { value, unit: "" });
    }
    if cell.len() > 64 {
        return None;
    }
    let (mut rest, mut minuses) = (cell.trim(), 0);
    // Signs, brackets and currencies nest in any order: -$5, $-5, ($5), $(5), 5- €.
    for _ in 0..2 {
        let bracketed = rest
            .strip_prefix('(')
            .and_then(|inner| inner.strip_suffix(')'));
        let signed = bracketed
            .or(rest.strip_prefix(MINUSES))
            .or(rest.strip_suffix(MINUSES));
        minuses += usize::from(signed.is_some());
        rest = signed.or(rest.strip_prefix('+')).unwrap_or(rest).trim();
        if !rest.starts_with(char::is_numeric) || !rest.ends_with(char::is_numeric) {
            let bare = CURRENCIES
                .iter()
                .find_map(|sign| rest.strip_prefix(sign).or(rest.strip_suffix(sign)));
            rest = bare
                .or(rest.strip_suffix(['%', '％']))
                .unwrap_or(rest)
                .trim();
        }
    }
    if rest.is_empty() && minuses == 1 && cell.contains(['$', '€', '£', '¥']) {
        // How accounting formats write zero.
        return Some(Reading {
            value: 0.0,
            unit: "",
        });
    }
    let digits = rest.trim_end_matches(|character: char| {
        character.is_alphabetic() || "°/²³".contains(character)
    });
    let unit = &rest[digits.len()..];
    let is_unit = unit.is_empty()
        || TIGHT_UNITS.contains(&unit)
        || (digits.ends_with(char::is_whitespace) && unit.len() <= 8);
    if minuses > 1 || !is_unit {
        return None;
    }
    let value = ungrouped(digits.trim_end(), mark)?;
    Some(Reading {
        value: if minuses == 1 { -value } else { value },
        unit,
    })
}

/// An unsigned number whose thousands may be set apart.
fn ungrouped(text: &str, mark: Decimal) -> Option<f64> {
    let (point, grouper) = if mark == Decimal::Point {
        ('.', ',')
    } else {
        (',', '.')
    };
    if !text.starts_with(|first: char| first.is_numeric() || first == point) || text.ends_with(',')
    {
        return None;
    }
    let mut digits = String::with_capacity(text.len());
    let (mut groups, mut run, mut in_fraction) = (0, 0, false);
    for character in text.chars() {
        match character {
            '0'..='9' | '０'..='９' => {
                digits.push(char::from(b'0' + (u32::from(character) & 0xf) as u8));
                run += usize::from(!in_fraction);
            }
            _ if character == point || character == '．' => {
                digits.push('.');
                in_fraction = true;
            }
            'e' | 'E' | '+' | '-' if groups == 0 => {
                digits.push(character);
                in_fraction = true;
            }
            _ if !in_fraction
                && (character == grouper || " '’\u{a0}\u{202f}\u{2009}".contains(character)) =>
            {
                // Indian numbers have groups of two before the last.
                let shortest = if groups == 0 {
                    1
                } else if character == ',' {
                    2
                } else {
                    3
                };
                if !(shortest..=3).contains(&run) || digits.starts_with('0') {
                    return None;
                }
                (groups, run) = (groups + 1, 0);
            }
            _ => return None,
        }
    }
    fast_float2::parse(digits)
        .ok()
        .filter(|value: &f64| value.is_finite() && (groups == 0 || run == 3))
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
