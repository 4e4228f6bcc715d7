//! What is sent to the terminal: that it draws the frame, and how much it is.

use ratatui::style::{Color, Modifier};

use super::*;
use crate::testing::{PENGUINS, blobs, to_csv, with_ks};
use crate::tui::painter::Painter;

/// What the manual promises for a step of k at 120 × 36.
const MOST_BYTES_A_STEP: usize = 8000;

/// A terminal that is checked against every frame.
struct Link {
    painter: Painter,
    terminal: vt100::Parser,
}

impl Link {
    fn new(size: Size) -> Self {
        let [rows, columns] = [size.height, size.width].map(|side| side.try_into().unwrap());
        Self {
            painter: Painter::default(),
            terminal: vt100::Parser::new(rows, columns, 0),
        }
    }

    /// Returns how many bytes it took.
    fn send(&mut self, rig: &Rig) -> usize {
        let frame = rig.buffer();
        let mut bytes = Vec::new();
        self.painter.paint(frame.clone(), &mut bytes).unwrap();
        self.terminal.process(&bytes);
        for place in frame.area.positions() {
            let shown = self.terminal.screen().cell(place.y, place.x).unwrap();
            if !shown.is_wide_continuation() {
                assert_alike(shown, &frame[place]);
            }
        }
        bytes.len()
    }

    /// With a frame before the replies have come and one after, as on a large table.
    fn press(&mut self, rig: &mut Rig, key: char) -> usize {
        rig.tap(key);
        let jobs = rig.take_jobs();
        let at_once = self.send(rig);
        for event in jobs.into_iter().flat_map(results) {
            rig.app.update(event);
        }
        rig.settle();
        at_once + self.send(rig)
    }
}

fn assert_alike(shown: &vt100::Cell, wanted: &ratatui::buffer::Cell) {
    assert_eq!(shown.contents().trim(), wanted.symbol().trim());
    assert_eq!(
        shown.inverse(),
        wanted.modifier.contains(Modifier::REVERSED)
    );
    if wanted.symbol() != " " || shown.inverse() {
        let color = match wanted.fg {
            Color::Indexed(index) => vt100::Color::Idx(index),
            _ => vt100::Color::Default,
        };
        assert_eq!(shown.fgcolor(), color);
        assert_eq!(shown.bold(), wanted.modifier.contains(Modifier::BOLD));
    }
}

#[test]
fn the_terminal_shows_each_frame_wide_characters_included() {
    let wide = "名前,x,g\n東京都庁,1.5,甲\na東b京,2.5,乙乙\nplain,8.5,a甲\n🙂 é,9.5,甲\n京,9.7,b\n";
    for text in [PENGUINS, wide] {
        let mut rig = Rig::new(text, with_ks(2..=4), (80, 24));
        let mut link = Link::new(rig.app.size);
        for key in "→\t\tjsssl2j←3→45jl6?vo1".chars() {
            link.press(&mut rig, key);
        }
    }
}

#[test]
fn a_step_of_k_among_overlapping_clusters_sends_at_most_8_kb_in_every_view() {
    let cloud = to_csv(&blobs(5000, 6, 1, 1.0, 1));
    let mut rig = Rig::new(&cloud, with_ks([10, 11, 30, 31, 99, 100]), (120, 36));
    let mut link = Link::new(rig.app.size);
    rig.press("ss");
    for view in "123456".chars() {
        while rig.app.clustering().unwrap().k() > 10 {
            rig.press("←");
        }
        link.press(&mut rig, view);
        for _ in 0..5 {
            let bytes = link.press(&mut rig, '→');
            let k = rig.app.clustering().unwrap().k();
            assert!(
                bytes <= MOST_BYTES_A_STEP,
                "{bytes} bytes to k = {k} in view {view}"
            );
        }
    }
}
