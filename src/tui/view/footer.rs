//! The line of keys at the bottom.

use unicode_width::UnicodeWidthStr;

use super::canvas::{Canvas, PLAIN};
use crate::tui::app::App;
use crate::tui::hints::{Footer, Hint};

const HINT_GAP: usize = 2;

pub fn draw(app: &App, canvas: &mut Canvas<'_>) {
    let footer = match (&app.dialog.prompt, app.dialog.page) {
        (Some(prompt), _) => Footer::of_prompt(prompt),
        (None, Some(_)) => Footer::of_page(),
        (None, None) => Footer::of_view(app.arrangement.view),
    };
    let reserved: usize = footer.last.iter().map(hint_width).sum();
    // The very last hint needs no gap after it.
    let room = (canvas.width() + HINT_GAP).saturating_sub(reserved);
    let mut x = 1;
    for hint in &footer.first {
        x = draw_hint(hint, x, canvas);
    }
    for hint in &footer.optional {
        if x + hint_width(hint) <= room {
            x = draw_hint(hint, x, canvas);
        }
    }
    for hint in &footer.last {
        x = draw_hint(hint, x, canvas);
    }
}

/// With the gap that follows it.
fn hint_width(hint: &Hint) -> usize {
    hint.keys.width() + 1 + hint.meaning.width() + HINT_GAP
}

/// Returns the column for the next hint.
fn draw_hint(hint: &Hint, x: usize, canvas: &mut Canvas<'_>) -> usize {
    let mut key_style = canvas.theme.accent().bold();
    let mut meaning_style = PLAIN;
    if hint.is_current {
        key_style = key_style.reversed();
        meaning_style = canvas.theme.accent().reversed();
    }
    let x = canvas.put(x, 0, &hint.keys, key_style);
    canvas.put(x, 0, &format!(" {}", hint.meaning), meaning_style) + HINT_GAP
}
