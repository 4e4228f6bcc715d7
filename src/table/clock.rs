//! A duration or a time of day as text.

use jiff::SignedDuration;

/// How many digits the fraction of a second gets.
#[derive(Clone, Copy)]
pub enum Fraction {
    Shortest,
    /// Three, six or nine, as a spreadsheet shows them.
    InThrees,
}

/// Hours, minutes and seconds; the hours go on past a day.
pub fn clock(time: SignedDuration, fraction: Fraction) -> String {
    let sign = if time.is_negative() { "-" } else { "" };
    let hours = time.as_hours().abs();
    let minutes = (time.as_mins() % 60).abs();
    let seconds = (time.as_secs() % 60).abs();
    let padding = match fraction {
        Fraction::Shortest => "0",
        Fraction::InThrees => "000",
    };
    let nanos = format!(".{:09}", time.subsec_nanos().abs());
    let rest = nanos.trim_end_matches(padding).trim_end_matches('.');
    format!("{sign}{hours:02}:{minutes:02}:{seconds:02}{rest}")
}
