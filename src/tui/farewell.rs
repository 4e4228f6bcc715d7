//! What stays in the terminal after quitting: the verdict, and the command that repeats it.

use std::io::{self, Write};

use super::app::App;
use crate::report::{command, facts};
use crate::settings::Source;
use crate::words;

pub fn print(app: &App) {
    for line in lines(app) {
        let mut line = words::visible(&line);
        if app.theme.ascii {
            line = words::ascii(&line).into();
        }
        _ = writeln!(io::stdout(), "{line}");
    }
}

/// Making the command can write a temporary file.
fn lines(app: &App) -> Vec<String> {
    let Some(outcome) = app.outcome() else {
        return Vec::new();
    };
    let chosen = app.clustering().unwrap_or(outcome.answer());
    let condition = match app.input.source {
        Source::Stdin => ", given the same input",
        _ => "",
    };
    let mut lines = facts::verdict(outcome);
    lines.push(format!(
        "To get {} (mean s {}) again{condition}:",
        chosen.title(),
        chosen.scores.describe()
    ));
    lines.push(command::reproduce(
        &app.input,
        &outcome.study,
        chosen,
        app.theme.ascii,
    ));
    lines
}
