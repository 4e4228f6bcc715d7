//! The mean silhouette by k, as bars or as a table.

use super::canvas::{BOLD, Canvas, PLAIN, window};
use crate::analysis::{Choice, Outcome};
use crate::report::facts;
use crate::tui::app::App;
use crate::tui::layout::{AXIS_WIDTH, GIVEN_SLOT};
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
        outcome => bars(app, outcome, &mut canvas),
    }
}

fn table(app: &App, outcome: &Outcome, focused: bool, canvas: &mut Canvas<'_>) {
    let lines = facts::by_k(outcome).lines();
    let (at, room) = (
        outcome
            .clusterings
            .partition_point(|it| it.choice < app.selection.choice),
        canvas.height().saturating_sub(1),
    );
    let first = window(at, lines.len() - 1, room);
    canvas.put(2, 0, &lines[0], BOLD);
    lines[1..]
        .iter()
        .skip(first)
        .take(room)
        .enumerate()
        .for_each(|(y, line)| _ = canvas.put(2, y + 1, line, PLAIN));
    if app.clustering().is_some() {
        canvas.mark_cursor(at - first + 1, focused);
    }
}

fn bars(app: &App, outcome: Option<&Outcome>, canvas: &mut Canvas<'_>) {
    let (theme, choices) = (canvas.theme, app.computation.choices());
    let label = |choice: Choice| match choice {
        Choice::Found(_, k) => k.to_string(),
        Choice::Given(at) => app
            .computation
            .recipe
            .settings
            .labels
            .get(at)
            .cloned()
            .unwrap_or_default(),
    };
    let room = canvas.width().saturating_sub(AXIS_WIDTH);
    let digits = choices
        .iter()
        .filter(|choice| matches!(choice, Choice::Found(_, _)))
        .map(|&choice| label(choice).len())
        .max()
        .unwrap_or(0);
    let given = choices
        .iter()
        .filter(|choice| matches!(choice, Choice::Given(_)))
        .count();
    let spare = room.saturating_sub(GIVEN_SLOT * given) / (choices.len() - given).max(1);
    let slot = spare.clamp(digits.max(2) + 1, 8);
    let given_slot =
        ((room + 1).saturating_sub(slot * (choices.len() - given)) / given.max(1)).clamp(5, 14);
    let slot_of = |choice: &Choice| {
        if matches!(choice, Choice::Given(_)) {
            given_slot
        } else {
            slot
        }
    };

    // Back from two past the chosen bar, as far as fits.
    let at = choices.partition_point(|&choice| choice < app.selection.choice);
    let ends = choices.iter().take(at + 3).rev().scan(0, |used, choice| {
        *used += slot_of(choice);
        Some(*used)
    });
    let first =
        (choices.len().min(at + 3) - ends.take_while(|&used| used <= room + 1).count()).min(at);

    let height = canvas.height().saturating_sub(2);
    let means = outcome
        .iter()
        .flat_map(|outcome| &outcome.clusterings)
        .map(|it| it.scores.mean);
    let top = (means.fold(0.05, f64::max) * 10.0).ceil() / 10.0;
    // Values go above the bars where there is room for them.
    let headroom = usize::from((slot >= 4 || given == choices.len()) && height >= 8);
    if outcome.is_some() && height > 1 {
        canvas.put(0, headroom, &format!("{top:.1}"), theme.faint());
        canvas.put(2, height - 1, "0", theme.faint());
    }
    let mut x = AXIS_WIDTH;
    canvas.put(
        AXIS_WIDTH - 2,
        height + 1,
        if first > 0 { "‹" } else { "" },
        theme.faint(),
    );
    for &choice in &choices[first..] {
        let width = slot_of(&choice) - 1;
        if x + width > canvas.width() {
            canvas.put_right(height + 1, "›", theme.faint());
            break;
        }
        let (is_chosen, is_best) = (
            choice == app.selection.choice,
            outcome.is_some_and(|outcome| outcome.best().choice == choice),
        );
        let style = if is_chosen {
            theme.accent()
        } else {
            theme.faint()
        };
        match outcome
            .and_then(|outcome| outcome.find(choice))
            .map(|clustering| clustering.scores.mean)
        {
            Some(mean) if mean >= 0.0 && height > 0 => {
                let (tall, share) = (height - headroom, mean / top);
                (x..x + width).for_each(|x| canvas.bar(x, height - 1, tall, share, style));
                if headroom > 0 {
                    let value = if mean < 0.995 {
                        format!("{mean:.2}").replacen("0.", ".", 1)
                    } else {
                        "1".to_owned()
                    };
                    let above = (height - 1).saturating_sub(
                        ((share * 8.0 * tall as f64).round() as usize)
                            .div_ceil(8)
                            .max(1),
                    );
                    canvas.put(
                        x + width.saturating_sub(3) / 2,
                        above,
                        &value,
                        if is_chosen { BOLD } else { theme.faint() },
                    );
                }
            }
            other => {
                _ = canvas.put(
                    x,
                    height.saturating_sub(1),
                    if other.is_some() { "<0" } else { "…" },
                    style,
                )
            }
        }
        let name = clip(&label(choice), width);
        let centre = |text: &str| {
            pad(
                &format!(
                    "{text}{}",
                    " ".repeat(width.saturating_sub(text.chars().count()) / 2)
                ),
                width,
                Align::Right,
            )
        };
        canvas.put(
            x,
            height,
            &centre(&name),
            if is_chosen { style.bold() } else { PLAIN },
        );
        canvas.put(
            x,
            height + 1,
            &centre(
                &[
                    if is_best { "★" } else { "" },
                    if is_chosen { "▲" } else { "" },
                ]
                .concat(),
            ),
            if is_best { theme.warning() } else { style },
        );
        x += width + 1;
    }
}
