//! A part of the screen to write on. All text goes through here, so none can spill out or reach
//! the terminal as a control character.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};
use ratatui::widgets::{Block, BorderType, Widget};
use unicode_width::UnicodeWidthStr;

use crate::analysis::Clustering;
use crate::report::facts::Grid;
use crate::tui::layout::{inside_border, text_width};
use crate::tui::theme::Theme;
use crate::words::{clip, visible};

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const CURSOR: Style = Style::new().reversed();
/// A bar from nothing to a full cell, in eighths.
pub const RISING: [&str; 9] = [" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"];

pub struct Canvas<'a> {
    buffer: &'a mut Buffer,
    pub area: Rect,
    pub theme: Theme,
}

impl<'a> Canvas<'a> {
    pub fn new(buffer: &'a mut Buffer, theme: Theme) -> Self {
        Self {
            area: buffer.area,
            buffer,
            theme,
        }
    }

    pub fn part(&mut self, area: Rect) -> Canvas<'_> {
        Canvas {
            area: area.intersection(self.area),
            buffer: self.buffer,
            theme: self.theme,
        }
    }

    pub fn width(&self) -> usize {
        self.area.width.into()
    }

    pub fn height(&self) -> usize {
        self.area.height.into()
    }

    /// Writes from a column and line of this canvas, and returns the column after the text.
    pub fn put(&mut self, x: usize, y: usize, text: &str, style: Style) -> usize {
        if x >= self.width() || y >= self.height() {
            return x;
        }
        let room = self.width() - x;
        let left = self.area.x + x as u16;
        let top = self.area.y + y as u16;
        let end = self
            .buffer
            .set_stringn(
                left,
                top,
                clip(text, room),
                room,
                Style::reset().patch(style),
            )
            .0;
        usize::from(end - self.area.x)
    }

    pub fn put_right(&mut self, y: usize, text: &str, style: Style) {
        let x = self.width().saturating_sub(visible(text).width());
        self.put(x, y, text, style);
    }

    /// Writes a grid from the top line and column `x`, with its headings in bold.
    pub fn put_grid(&mut self, x: usize, grid: &Grid) {
        for (y, line) in grid.lines().iter().enumerate() {
            self.put(x, y, line, if y == 0 { BOLD } else { PLAIN });
        }
    }

    /// Marks a line as the cursor's, by more than colour.
    pub fn mark_cursor(&mut self, y: usize, focused: bool) {
        if y < self.height() {
            self.put(0, y, ">", BOLD);
            let line = Rect {
                y: self.area.y + y as u16,
                height: 1,
                ..self.area
            };
            let style = if focused {
                CURSOR.fg(Color::Reset)
            } else {
                BOLD
            };
            self.buffer.set_style(line, style);
        }
    }

    /// A bar of `share` of the `height` lines that end at line `bottom`. Any share above 0 shows.
    pub fn bar(&mut self, x: usize, bottom: usize, height: usize, share: f64, style: Style) {
        let eighths = eighths(share, height).max(usize::from(share > 0.0));
        for step in 0..eighths.div_ceil(8).min(height).min(bottom + 1) {
            self.put(x, bottom - step, RISING[(eighths - 8 * step).min(8)], style);
        }
    }

    /// Draws a border with a title and a remark along the bottom, and returns the inside.
    pub fn pane(&mut self, title: &str, remark: &str, focused: bool) -> Canvas<'_> {
        let edge = if focused {
            self.theme.accent()
        } else {
            self.theme.faint()
        };
        Block::bordered()
            .border_type(BorderType::Rounded)
            .border_style(edge)
            .render(self.area, self.buffer);
        let room = text_width(self.area);
        if !remark.is_empty() {
            let bottom = self.height().saturating_sub(1);
            self.put(1, bottom, &format!(" {} ", clip(remark, room)), PLAIN);
        }
        let style = if focused {
            edge.bold().reversed()
        } else {
            BOLD
        };
        self.put(1, 0, &format!(" {} ", clip(title, room)), style);
        self.part(inside_border(self.area))
    }

    /// A few words where the content will be.
    pub fn placeholder(&mut self, text: &str) {
        let x = self.width().saturating_sub(text.width()) / 2;
        let y = self.height().saturating_sub(1) / 2;
        self.put(x, y, text, self.theme.faint());
    }

    /// The shapes of these clusters, down the side of a grid that lists them.
    pub fn put_shapes(&mut self, clustering: &Clustering, clusters: &[usize]) {
        for (y, &cluster) in (1..).zip(clusters) {
            let color = clustering.appearance.colors[cluster];
            self.put(1, y, self.theme.shape(color), self.theme.cluster(color));
        }
    }
}

/// The length of a bar that is `share` of `height` lines, in eighths of a line.
pub fn eighths(share: f64, height: usize) -> usize {
    (share * 8.0 * height as f64).round() as usize
}

/// Where a window of `room` entries starts so that `at` is in it. It turns by pages, so most steps move nothing.
pub fn window(at: usize, length: usize, room: usize) -> usize {
    (at / room.max(1) * room).min(length.saturating_sub(room))
}
