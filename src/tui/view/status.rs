//! The line under the panes: a prompt, a message, or a word on what the cursor is on.

use unicode_width::UnicodeWidthStr;

use super::canvas::{BOLD, CURSOR, Canvas, PLAIN};
use super::commentary::{WIDEST_CLUSTER_NAME, about_cursor};
use crate::error::Error;
use crate::tui::app::{App, Message, Prompt};
use crate::tui::text::tail;
use crate::words::clip;

pub fn draw(app: &App, canvas: &mut Canvas<'_>) {
    let width = canvas.width().saturating_sub(2);
    if let Some(prompt) = &app.dialog.prompt {
        draw_prompt(prompt, canvas);
    } else if let Some(message) = &app.dialog.message {
        canvas.put(
            1,
            0,
            &message_text(message, width),
            canvas.theme.accent().bold(),
        );
    } else if let Some(text) = about_cursor(app, width) {
        canvas.put(1, 0, &text, PLAIN);
    }
}

fn draw_prompt(prompt: &Prompt, canvas: &mut Canvas<'_>) {
    /// Leaves room for the question at 80 columns.
    const WIDEST_NAME: usize = 40;
    match prompt {
        Prompt::Search(text) => draw_field("Search: ", text, "", canvas),
        Prompt::Export { typed, suggestion } => draw_field("Save as: ", typed, suggestion, canvas),
        Prompt::Name(prompt) => {
            let present = clip(&prompt.present, WIDEST_CLUSTER_NAME);
            let suggestion = prompt.suggestion.as_deref().unwrap_or("…");
            let label = format!("Name cluster {present}: ");
            draw_field(&label, &prompt.typed, suggestion, canvas);
        }
        Prompt::Replace(target) => {
            let name = target.destination.path().file_name().unwrap_or_default();
            let name = clip(&name.to_string_lossy(), WIDEST_NAME);
            draw_field(
                &format!("{name} exists. Replace it? (y/n) "),
                "",
                "",
                canvas,
            );
        }
    }
}

fn draw_field(label: &str, typed: &str, suggestion: &str, canvas: &mut Canvas<'_>) {
    let start = canvas.put(1, 0, label, BOLD);
    // The end of a long entry is the part being typed.
    let shown = tail(typed, canvas.width().saturating_sub(start + 1));
    let end = canvas.put(start, 0, &shown, PLAIN);
    let end = canvas.put(end, 0, " ", CURSOR);
    if typed.is_empty() {
        canvas.put(end, 0, suggestion, canvas.theme.faint());
    }
}

fn message_text(message: &Message, width: usize) -> String {
    match message {
        Message::Notice(text) => text.clone(),
        // A path can be of any length, so it gives way to the cause.
        Message::ExportFailed(Error::Write { path, cause }) => {
            let path = path.display().to_string();
            let room = width.saturating_sub(format!("cannot write : {cause}").width());
            let end = tail(&path, room.saturating_sub(1));
            let shown = if path.width() <= room {
                path
            } else {
                format!("…{end}")
            };
            format!("cannot write {shown}: {cause}")
        }
        Message::ExportFailed(error) => error.to_string(),
    }
}
