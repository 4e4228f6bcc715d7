//! The k chart as a table: one method in full, or several side by side.

use super::canvas::{BOLD, Canvas, PLAIN, window};
use crate::analysis::{Choice, Outcome};
use crate::report::facts::{self, Grid};
use crate::settings::{Method, name_of};
use crate::tui::app::App;
use crate::tui::layout::curve_of;

pub fn draw(app: &App, outcome: &Outcome, focused: bool, canvas: &mut Canvas<'_>) {
    let (grid, listed) = if has_several_methods(outcome) {
        side_by_side(app, outcome)
    } else {
        let listed = outcome.clusterings.iter().map(|it| it.choice).collect();
        (facts::by_k(outcome), listed)
    };
    let lines = grid.lines();
    let at = listed.partition_point(|&choice| choice < app.selection.choice);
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

pub fn has_several_methods(outcome: &Outcome) -> bool {
    methods(outcome).len() > 1
}

fn methods(outcome: &Outcome) -> Vec<Method> {
    let clusterings = outcome.clusterings.iter();
    let mut methods: Vec<Method> = clusterings.filter_map(|it| curve_of(it.choice)).collect();
    methods.dedup();
    methods
}

/// A column for each method, and the choice that each line stands for under the one on screen.
fn side_by_side(app: &App, outcome: &Outcome) -> (Grid, Vec<Choice>) {
    let methods = methods(outcome);
    let mut listed = Vec::new();
    for clustering in &outcome.clusterings {
        listed.push(match curve_of(clustering.choice) {
            Some(_) => Choice::Found(app.method(), clustering.k()),
            None => clustering.choice,
        });
    }
    listed.sort_unstable();
    listed.dedup();

    let mut rows = Vec::new();
    for &choice in &listed {
        let mut cells = Vec::new();
        match (choice, outcome.find(choice)) {
            (Choice::Found(method, k), _) if method != Method::Groups => {
                cells.push(k.to_string());
                for &method in &methods {
                    cells.push(score_cell(app, outcome, Choice::Found(method, k)));
                }
            }
            // Labels and the groups have no column, so their score follows their name.
            (_, named) => {
                let name = named.map(|it| it.name.as_str()).unwrap_or_default();
                cells.push(format!("{name} {}", score_cell(app, outcome, choice)));
            }
        }
        rows.push(cells);
    }
    let mut headings = vec!["<k".to_owned()];
    headings.extend(
        methods
            .iter()
            .map(|method| format!("{}  ", name_of(method))),
    );
    (Grid::new(headings, rows.into_iter()), listed)
}

/// The one on screen is in brackets, and the answer and the best have their marks.
fn score_cell(app: &App, outcome: &Outcome, choice: Choice) -> String {
    let Some(clustering) = outcome.find(choice) else {
        return String::new();
    };
    let score = format!("{}{:.3}", clustering.scores.mark(), clustering.scores.mean);
    let mark = facts::mark(outcome, choice);
    if choice == app.selection.choice {
        format!("[{score}]{mark:1}")
    } else {
        format!(" {score} {mark:1}")
    }
}
