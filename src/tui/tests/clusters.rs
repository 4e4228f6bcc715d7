//! The Clusters view, and reading one row.

use std::collections::HashSet;

use insta::assert_snapshot;

use super::*;
use crate::testing::{PENGUINS, with_ks};

#[test]
fn the_detail_takes_the_focus_scrolls_and_zooms() {
    let mut rig = Rig::new(PENGUINS, with_ks([5]), (80, 24));
    assert_shows(&rig.press("2"), "more · Tab to scroll");
    assert_shows(&rig.press("\tjj"), "↑ 2 more · ↓");
    assert_eq!(rig.app.cursor_cluster(), Some(0));
    assert!(!rig.press("G").contains(" · ↓"));
    assert_snapshot!("detail_zoomed", rig.press("lz"));
    assert_eq!(rig.app.cursor_cluster(), Some(1));
}

#[test]
fn twelve_clusters_are_listed_in_order_with_a_shape_each() {
    let lines: Vec<&str> = PENGUINS.lines().step_by(4).collect();
    let mut rig = Rig::new(&lines.join("\n"), with_ks(2..=12), (80, 24));
    rig.press(&"→".repeat(10));
    for ascii in [false, true] {
        rig.app.theme = Theme {
            color: false,
            ascii,
        };
        let screen = rig.press("2z");
        let listed = screen.lines().skip_while(|it| !it.contains("mean s  "));
        let mut shapes = HashSet::new();
        for (number, line) in (1..=12).zip(listed.skip(1)) {
            let line: String = line.chars().skip(2).collect();
            let words: Vec<&str> = line.split_whitespace().collect();
            assert_eq!(words[1], number.to_string(), "{screen}");
            shapes.insert(words[0].to_owned());
        }
        assert_eq!(shapes.len(), 12, "{screen}");
    }
}

#[test]
fn keywords_come_first() {
    let mut text = "x,note\n".to_owned();
    for row in 0..40 {
        let (x, topic) = [(0, "ripe plums"), (100, "rusty engines")][row % 2];
        text += &format!(
            "{}.5,we wrote letter {row} about the {topic} today\n",
            x + row
        );
    }
    let mut rig = Rig::new(&text, with_ks([2]), (100, 24));
    assert_shows(
        &rig.press("v"),
        "Keywords come from `note`: in a large cluster, from a random sample",
    );
    let screen = rig.press("2j");
    let mut detail = screen.lines().skip_while(|it| !it.contains("Cluster 2 ·"));
    let first = detail.nth(1).unwrap();
    assert_shows(first, "keywords");
    assert_shows(first, "engines");
}

#[test]
fn an_open_row_shows_all_of_its_text() {
    let long = format!("{}\nthen {} the end", "word ".repeat(60), "ж".repeat(2000));
    let text = format!("x,note\n1.5,short one\n2.5,\"{long}\"\n9.5,third one\n");
    let mut rig = Rig::new(&text, with_ks([2]), (80, 24));
    assert_snapshot!("open_row", rig.press("jo"));
    assert_shows(&rig.press("G"), "the end");
    assert_shows(&rig.press("\x1b\t\tk\n"), "note  short one");
    rig.app.update(Event::Resized(Size::new(80, 60)));
    assert_eq!(rig.press("\njo").matches('ж').count(), 2000);
}
