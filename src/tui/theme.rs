//! Colours and marks. Text and background are always the terminal's own.

use ratatui::style::{Color, Style};

/// Indexed colours near Okabe and Ito's, of a middle lightness that shows on dark and light alike.
const CLUSTER_COLORS: [u8; 10] = [32, 172, 36, 169, 74, 166, 98, 142, 244, 131];
/// Thirteen against ten colours, so that a pair first repeats at 130 clusters.
const SHAPES: [&str; 13] = [
    "●", "■", "▲", "◆", "○", "□", "+", "▼", "%", "△", "&", "◇", "$",
];
const ASCII_SHAPES: [&str; 13] = [
    "o", "#", "^", "*", "s", "=", "+", "v", "%", "A", "&", "d", "$",
];
const ACCENT: u8 = 32;
const WARNING: u8 = 166;
const FAINT: u8 = 244;

#[derive(Clone, Copy)]
pub struct Theme {
    pub color: bool,
    pub ascii: bool,
}

impl Theme {
    pub fn from_environment(ascii: bool) -> Self {
        Self {
            color: std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
            ascii,
        }
    }

    fn paint(self, index: u8) -> Style {
        if self.color {
            Style::new().fg(Color::Indexed(index))
        } else {
            Style::new()
        }
    }

    pub fn cluster(self, color: usize) -> Style {
        self.paint(CLUSTER_COLORS[color % CLUSTER_COLORS.len()])
    }

    pub fn shape(self, color: usize) -> &'static str {
        (if self.ascii { ASCII_SHAPES } else { SHAPES })[color % SHAPES.len()]
    }

    pub fn accent(self) -> Style {
        self.paint(ACCENT)
    }

    pub fn warning(self) -> Style {
        self.paint(WARNING)
    }

    pub fn faint(self) -> Style {
        self.paint(FAINT)
    }
}
