//! Turning one frame into the next in few bytes.
//!
//! A map of overlapping clusters changes colour at nearly every cell, and a colour costs far more
//! than a step of the cursor. So the changed cells go out style by style, and not line by line.

use std::io::{self, Write};

use crossterm::cursor::{Hide, MoveRight, MoveTo, MoveToColumn};
use crossterm::queue;
use crossterm::terminal::{Clear, ClearType};
use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::{Position, Rect};
use ratatui::style::{Color, Modifier};
use unicode_width::UnicodeWidthStr;

/// All the style that the theme ever gives a cell.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Pen {
    is_reversed: bool,
    is_bold: bool,
    color: Option<u8>,
}

impl Pen {
    fn of(cell: &Cell) -> Self {
        Self {
            is_reversed: cell.modifier.contains(Modifier::REVERSED),
            is_bold: cell.modifier.contains(Modifier::BOLD),
            color: match cell.fg {
                Color::Indexed(index) => Some(index),
                _ => None,
            },
        }
    }

    /// One command that starts from the plain style, so that it does not depend on the pen before.
    fn take_up(self, out: &mut impl Write) -> io::Result<()> {
        write!(out, "\x1b[0")?;
        if self.is_bold {
            write!(out, ";1")?;
        }
        if self.is_reversed {
            write!(out, ";7")?;
        }
        if let Some(index) = self.color {
            write!(out, ";38;5;{index}")?;
        }
        write!(out, "m")
    }
}

/// Knows what the terminal shows.
#[derive(Default)]
pub struct Painter {
    /// `None` if that could be anything.
    shown: Option<Buffer>,
}

impl Painter {
    /// The next frame clears the screen and is sent whole.
    pub fn forget(&mut self) {
        self.shown = None;
    }

    /// Leaves the terminal in the plain style, with its cursor hidden.
    pub fn paint(&mut self, mut frame: Buffer, out: &mut impl Write) -> io::Result<()> {
        for cell in &mut frame.content {
            if is_blank(cell) {
                // Its colour does not show, so a change of that is not worth sending.
                cell.reset();
            }
        }
        let shown = match self.shown.take() {
            Some(shown) if shown.area == frame.area => shown,
            _ => cleared(frame.area, out)?,
        };
        let mut changes = shown.diff(&frame);
        // Wide characters come last, since writing to either of their cells would erase them.
        changes.sort_by_cached_key(|&(_, _, cell)| (is_wide(cell), Pen::of(cell)));

        let mut pen = Pen::default();
        let mut cursor = None;
        let mut erased = Rect::ZERO;
        for (x, y, cell) in changes {
            if erased.contains(Position { x, y }) {
                continue;
            }
            if Pen::of(cell) != pen {
                pen = Pen::of(cell);
                pen.take_up(out)?;
            }
            move_cursor(cursor, Position { x, y }, pen, &frame, out)?;
            if let Some(stretch) = stretch_to_erase(&shown, &frame, Position { x, y }) {
                write!(out, "\x1b[{}X", stretch.width)?;
                erased = stretch;
                cursor = Some(Position { x, y });
                continue;
            }
            out.write_all(cell.symbol().as_bytes())?;
            // Terminals disagree on how far a wide character takes the cursor.
            cursor = (!is_wide(cell)).then_some(Position { x: x + 1, y });
        }
        if pen != Pen::default() {
            Pen::default().take_up(out)?;
        }
        queue!(out, Hide)?;
        self.shown = Some(frame);
        Ok(())
    }
}

fn cleared(area: Rect, out: &mut impl Write) -> io::Result<Buffer> {
    Pen::default().take_up(out)?;
    queue!(out, Clear(ClearType::All))?;
    Ok(Buffer::empty(area))
}

/// The blank cells from one on, if enough of them have something to be wiped that erasing is the shorter way.
fn stretch_to_erase(shown: &Buffer, frame: &Buffer, from: Position) -> Option<Rect> {
    /// What erasing takes, with the step past the stretch.
    const ERASE_BYTES: usize = 10;
    let blanks = (from.x..frame.area.right()).take_while(|&x| is_blank(&frame[(x, from.y)]));
    let stale = blanks.clone().filter(|&x| !is_blank(&shown[(x, from.y)]));
    (stale.count() > ERASE_BYTES).then(|| Rect::new(from.x, from.y, blanks.count() as u16, 1))
}

fn is_blank(cell: &Cell) -> bool {
    cell.symbol() == " " && !Pen::of(cell).is_reversed
}

fn is_wide(cell: &Cell) -> bool {
    cell.symbol().width() > 1
}

/// By the shortest of: writing the cells on the way again, a step to the right or down, and a jump.
fn move_cursor(
    from: Option<Position>,
    to: Position,
    pen: Pen,
    frame: &Buffer,
    out: &mut impl Write,
) -> io::Result<()> {
    /// What a short step to the right takes.
    const STEP_BYTES: u16 = 4;
    if from.is_some_and(|from| from.y + 1 == to.y) {
        // A line feed is shorter than the line's number.
        out.write_all(b"\n")?;
        return queue!(out, MoveToColumn(to.x));
    }
    let Some(from) = from.filter(|from| from.y == to.y && from.x <= to.x) else {
        return queue!(out, MoveTo(to.x, to.y));
    };
    let distance = to.x - from.x;
    let mut passed = (from.x..to.x).map(|x| &frame[(x, to.y)]);
    let comes_out_alike = |cell: &Cell| {
        let suits_pen = Pen::of(cell) == pen || (is_blank(cell) && !pen.is_reversed);
        cell.symbol().len() == 1 && suits_pen
    };
    if distance < STEP_BYTES && passed.clone().all(comes_out_alike) {
        return passed.try_for_each(|cell| out.write_all(cell.symbol().as_bytes()));
    }
    if distance == 1 {
        // The commonest move on a map, for which the count can be left out.
        return write!(out, "\x1b[C");
    }
    queue!(out, MoveRight(distance))
}
