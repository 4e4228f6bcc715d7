//! The mean silhouette by k, as bars or as a table.

use ratatui::style::Style;

use super::canvas::{BOLD, Canvas, PLAIN, eighths, window};
use crate::analysis::{Choice, Outcome};
use crate::report::facts;
use crate::tui::app::App;
use crate::tui::layout::{AXIS_WIDTH, GIVEN_SLOT};
use crate::tui::text::without_leading_zero;
use crate::tui::theme::Theme;

/// Wider bars look like blocks, and narrower ones have no room for a label.
const WIDEST_FOUND_SLOT: usize = 8;
const NARROWEST_FOUND_SLOT: usize = 3;
const WIDEST_GIVEN_SLOT: usize = 14;
const NARROWEST_GIVEN_SLOT: usize = 5;
/// When the chart scrolls, so many bars show past the chosen one.
const BARS_AHEAD: usize = 2;
/// A value above a bar is this wide, as in `.45`.
const VALUE_WIDTH: usize = 3;
/// Shorter bars cannot spare a line for their values.
const SHORTEST_WITH_VALUES: usize = 8;
/// Keeps the axis from ending at 0 when no mean is positive.
const LOWEST_PEAK: f64 = 0.05;
/// From here two decimals would read 1.00, which is too wide.
const ROUNDS_TO_ONE: f64 = 0.995;
use crate::words::{Align, clip, pad};

pub fn draw(app: &App, focused: bool, canvas: &mut Canvas<'_>) {
    let is_estimate = app
        .outcome()
        .is_some_and(|outcome| outcome.clusterings.iter().any(|it| !it.scores.is_exact()));
    let title = if is_estimate {
        "Mean s by k ≈"
    } else {
        "Mean s by k"
    };
    let mut canvas = canvas.pane(title, "", focused);
    match app.outcome() {
        Some(outcome) if app.arrangement.chart_is_table => {
            table(app, outcome, focused, &mut canvas)
        }
        _ => bars(app, &mut canvas),
    }
}

fn table(app: &App, outcome: &Outcome, focused: bool, canvas: &mut Canvas<'_>) {
    let lines = facts::by_k(outcome).lines();
    let at = outcome
        .clusterings
        .partition_point(|it| it.choice < app.selection.choice);
    let room = canvas.height().saturating_sub(1);
    let first = window(at, lines.len() - 1, room);
    canvas.put(2, 0, &lines[0], BOLD);
    for (y, line) in (1..=room).zip(&lines[1 + first..]) {
        canvas.put(2, y, line, PLAIN);
    }
    if app.clustering().is_some() {
        canvas.mark_cursor(at - first + 1, focused);
    }
}

/// The columns that each kind of bar has, with the gap after it.
struct Slots {
    found: usize,
    given: usize,
}

impl Slots {
    fn new(choices: &[Choice], room: usize) -> Self {
        let mut found = 0;
        let mut narrowest = NARROWEST_FOUND_SLOT;
        for choice in choices {
            if let Choice::Found(_, k) = choice {
                found += 1;
                narrowest = narrowest.max(k.to_string().len() + 1);
            }
        }
        let given = choices.len() - found;
        let each_found = room.saturating_sub(GIVEN_SLOT * given) / found.max(1);
        let each_found = each_found.clamp(narrowest, WIDEST_FOUND_SLOT);
        // The last bar needs no gap.
        let each_given = (room + 1).saturating_sub(each_found * found) / given.max(1);
        Self {
            found: each_found,
            given: each_given.clamp(NARROWEST_GIVEN_SLOT, WIDEST_GIVEN_SLOT),
        }
    }

    fn of(&self, choice: Choice) -> usize {
        match choice {
            Choice::Found(..) => self.found,
            Choice::Given(_) => self.given,
        }
    }

    /// The first bar to draw, going back from a little past the chosen one for as far as fits.
    fn first_shown(&self, choices: &[Choice], chosen: Choice, room: usize) -> usize {
        let at = choices.partition_point(|&choice| choice < chosen);
        let mut first = choices.len().min(at + 1 + BARS_AHEAD);
        let mut used = 0;
        while first > 0 && used + self.of(choices[first - 1]) <= room + 1 {
            first -= 1;
            used += self.of(choices[first]);
        }
        first.min(at)
    }
}

/// The lines that the bars stand in. Their labels and their marks take the two below.
struct MeanAxis {
    top: f64,
    height: usize,
    /// The lines kept above the tallest bar for its value.
    headroom: usize,
}

impl MeanAxis {
    fn new(outcome: Option<&Outcome>, height: usize, values_fit: bool) -> Self {
        let clusterings = outcome.iter().flat_map(|outcome| &outcome.clusterings);
        let peak = clusterings
            .map(|it| it.scores.mean)
            .fold(LOWEST_PEAK, f64::max);
        Self {
            top: (peak * 10.0).ceil() / 10.0,
            height,
            headroom: usize::from(values_fit && height >= SHORTEST_WITH_VALUES),
        }
    }
}

fn bars(app: &App, canvas: &mut Canvas<'_>) {
    let faint = canvas.theme.faint();
    let choices = app.computation.choices();
    let room = canvas.width().saturating_sub(AXIS_WIDTH);
    let slots = Slots::new(&choices, room);
    let values_fit = choices.iter().all(|&it| slots.of(it) > VALUE_WIDTH);
    let axis = MeanAxis::new(app.outcome(), canvas.height().saturating_sub(2), values_fit);
    if app.outcome().is_some() && axis.height > 1 {
        canvas.put(0, axis.headroom, &format!("{:.1}", axis.top), faint);
        canvas.put(AXIS_WIDTH - 2, axis.height - 1, "0", faint);
    }

    let first = slots.first_shown(&choices, app.selection.choice, room);
    if first > 0 {
        canvas.put(AXIS_WIDTH - 2, axis.height + 1, "‹", faint);
    }
    let mut left = AXIS_WIDTH;
    for &choice in &choices[first..] {
        let bar = Bar {
            choice,
            left,
            width: slots.of(choice) - 1,
            is_chosen: choice == app.selection.choice,
        };
        if left + bar.width > canvas.width() {
            canvas.put_right(axis.height + 1, "›", faint);
            break;
        }
        bar.draw(app.outcome(), &axis, canvas);
        bar.draw_labels(app, axis.height, canvas);
        left += slots.of(choice);
    }
}

struct Bar {
    choice: Choice,
    left: usize,
    width: usize,
    is_chosen: bool,
}

impl Bar {
    fn style(&self, theme: Theme) -> Style {
        if self.is_chosen {
            theme.accent()
        } else {
            theme.faint()
        }
    }

    fn draw(&self, outcome: Option<&Outcome>, axis: &MeanAxis, canvas: &mut Canvas<'_>) {
        let style = self.style(canvas.theme);
        let bottom = axis.height.saturating_sub(1);
        let Some(clustering) = outcome.and_then(|it| it.find(self.choice)) else {
            canvas.put(self.left, bottom, "…", style);
            return;
        };
        let mean = clustering.scores.mean;
        if mean < 0.0 || axis.height == 0 {
            canvas.put(self.left, bottom, "<0", style);
            return;
        }
        let tallest = axis.height - axis.headroom;
        let share = mean / axis.top;
        for x in self.left..self.left + self.width {
            canvas.bar(x, bottom, tallest, share, style);
        }
        if axis.headroom > 0 {
            let lines = eighths(share, tallest).div_ceil(8).max(1);
            let x = self.left + self.width.saturating_sub(VALUE_WIDTH) / 2;
            let style = if self.is_chosen { BOLD } else { style };
            canvas.put(x, bottom.saturating_sub(lines), &short_mean(mean), style);
        }
    }

    /// Its name on line `y`, and under that whether it is the best and the chosen one.
    fn draw_labels(&self, app: &App, y: usize, canvas: &mut Canvas<'_>) {
        let style = self.style(canvas.theme);
        let name = match self.choice {
            Choice::Found(_, k) => k.to_string(),
            Choice::Given(at) => app.settings().labels.get(at).cloned().unwrap_or_default(),
        };
        let name_style = if self.is_chosen { style.bold() } else { PLAIN };
        canvas.put(self.left, y, &centred(&name, self.width), name_style);

        let is_best = app
            .outcome()
            .is_some_and(|it| it.best().choice == self.choice);
        let mut marks = String::new();
        if is_best {
            marks.push('★');
        }
        if self.is_chosen {
            marks.push('▲');
        }
        let marks_style = if is_best {
            canvas.theme.warning()
        } else {
            style
        };
        canvas.put(self.left, y + 1, &centred(&marks, self.width), marks_style);
    }
}

fn short_mean(mean: f64) -> String {
    if mean < ROUNDS_TO_ONE {
        without_leading_zero(&format!("{mean:.2}"))
    } else {
        "1".to_owned()
    }
}

fn centred(text: &str, width: usize) -> String {
    let text = clip(text, width);
    let after = " ".repeat(width.saturating_sub(text.chars().count()) / 2);
    pad(&(text + &after), width, Align::Right)
}
