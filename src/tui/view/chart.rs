//! The mean silhouette by k, as bars or as a table.

use ratatui::style::Style;

use super::canvas::{BOLD, Canvas, PLAIN, eighths};
use super::k_table;
use crate::analysis::{Choice, Outcome};
use crate::report::facts;
use crate::settings::Method;
use crate::tui::app::App;
use crate::tui::layout::{AXIS_WIDTH, GIVEN_SLOT};
use crate::tui::text::without_leading_zero;
use crate::tui::theme::Theme;
use crate::words::{Align, clip, pad};

/// Wider bars look like blocks, and narrower ones have no room for a label.
const WIDEST_FOUND_SLOT: usize = 8;
const NARROWEST_FOUND_SLOT: usize = 3;
const WIDEST_GIVEN_SLOT: usize = 14;
const NARROWEST_GIVEN_SLOT: usize = 5;
/// Its name and a gap.
const GROUPS_SLOT: usize = 7;
const BASELINE_MARK: &str = "┄";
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

pub fn draw(app: &App, focused: bool, canvas: &mut Canvas<'_>) {
    let is_estimate = app
        .outcome()
        .is_some_and(|outcome| outcome.clusterings.iter().any(|it| !it.scores.is_exact()));
    let mut title = "Mean s by k".to_owned();
    let is_side_by_side = app.outcome().is_some_and(k_table::has_several_methods);
    if is_side_by_side && app.arrangement.chart_is_table {
        title += " and method";
    } else if app.settings().finds_clusters() && (is_side_by_side || app.method() != Method::KMeans)
    {
        title += &format!(", {}", app.method().title());
    }
    if is_estimate {
        title += " ≈";
    }
    let mut canvas = canvas.pane(&title, &legend(app), focused);
    match app.outcome() {
        Some(outcome) if app.arrangement.chart_is_table => {
            k_table::draw(app, outcome, focused, &mut canvas)
        }
        _ => bars(app, &mut canvas),
    }
}

fn legend(app: &App) -> String {
    let Some(outcome) = app.outcome() else {
        return String::new();
    };
    let mut phrases = facts::legend(outcome);
    if facts::has_baseline(outcome) && !app.arrangement.chart_is_table {
        phrases.push(format!("{BASELINE_MARK} baseline"));
    }
    phrases.join("  ")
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
        let mut given = 0;
        let mut room = room;
        for choice in choices {
            match choice {
                Choice::Given(_) => given += 1,
                Choice::Found(Method::Groups, _) => room = room.saturating_sub(GROUPS_SLOT),
                Choice::Found(_, k) => {
                    found += 1;
                    narrowest = narrowest.max(k.to_string().len() + 1);
                }
            }
        }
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
            Choice::Found(Method::Groups, _) => GROUPS_SLOT,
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
            .map(|it| it.scores.mean.max(it.baseline().unwrap_or(0.0)))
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
    let choices = app.steps();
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
        let mark = mark_among(app, &choices[..first]);
        canvas.put(AXIS_WIDTH - 2, axis.height, mark, canvas.theme.warning());
    }
    let mut left = AXIS_WIDTH;
    for (at, &choice) in choices.iter().enumerate().skip(first) {
        let bar = Bar {
            choice,
            left,
            width: slots.of(choice) - 1,
            is_chosen: choice == app.selection.choice,
        };
        if left + bar.width > canvas.width() {
            canvas.put_right(axis.height + 1, "›", faint);
            // The last bar may reach the edge, and its name comes first.
            if left <= canvas.width() {
                canvas.put_right(
                    axis.height,
                    mark_among(app, &choices[at..]),
                    canvas.theme.warning(),
                );
            }
            break;
        }
        bar.draw(app.outcome(), &axis, canvas);
        bar.draw_labels(app, axis.height, canvas);
        left += slots.of(choice);
    }
}

/// The mark of the answer, or else of the best, if it is among these bars.
fn mark_among(app: &App, choices: &[Choice]) -> &'static str {
    let Some(outcome) = app.outcome() else {
        return "";
    };
    let marked = [outcome.answer().choice, outcome.best().choice];
    let found = marked.into_iter().find(|choice| choices.contains(choice));
    found.map_or("", |choice| facts::mark(outcome, choice))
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
        if let Some(baseline) = clustering.baseline() {
            self.draw_baseline(baseline, axis, canvas);
        }
        let mean = clustering.scores.mean;
        if !clustering.scores.is_defined() {
            canvas.put(self.left, bottom, "–", style);
            return;
        }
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

    /// On the line where a bar of that height would end. It passes behind the bar, and shows in the gap after it.
    fn draw_baseline(&self, baseline: f64, axis: &MeanAxis, canvas: &mut Canvas<'_>) {
        let tallest = axis.height - axis.headroom;
        let lines = eighths(baseline / axis.top, tallest).div_ceil(8).max(1);
        if let Some(y) = axis.height.checked_sub(lines) {
            canvas.put(self.left, y, &BASELINE_MARK.repeat(self.width + 1), PLAIN);
        }
    }

    /// Its name on line `y`, and under that whether it is the answer or the best, and the chosen one.
    fn draw_labels(&self, app: &App, y: usize, canvas: &mut Canvas<'_>) {
        let style = self.style(canvas.theme);
        let name = match self.choice {
            Choice::Found(Method::Groups, _) => Method::Groups.title().to_owned(),
            Choice::Found(_, k) => k.to_string(),
            Choice::Given(at) => app.settings().labels.get(at).cloned().unwrap_or_default(),
        };
        let name_style = if self.is_chosen { style.bold() } else { PLAIN };
        canvas.put(self.left, y, &centred(&name, self.width), name_style);

        let rank = app.outcome().map_or("", |it| facts::mark(it, self.choice));
        let mut marks = rank.to_owned();
        if self.is_chosen {
            marks.push('▲');
        }
        let marks_style = if rank.is_empty() {
            style
        } else {
            canvas.theme.warning()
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
