//! How far some work has come.

use crate::progress::Status;

const BAR_WIDTH: usize = 10;
/// A longer wait is given in minutes.
const MOST_SECONDS: u64 = 90;

/// `Scoring ███░░░░░░░ 30%, 12 s left`
pub fn progress_bar(status: &Status) -> String {
    let filled = (status.fraction * BAR_WIDTH as f64) as usize;
    let bar = "█".repeat(filled) + &"░".repeat(BAR_WIDTH - filled);
    let left = match status.time_left.map(|left| left.as_secs()) {
        None => String::new(),
        Some(seconds @ ..MOST_SECONDS) => format!(", {} s left", seconds + 1),
        Some(seconds) => format!(", {} min left", seconds.div_ceil(60)),
    };
    format!(
        "{} {bar} {:.0}%{left}",
        status.stage,
        100.0 * status.fraction
    )
}
