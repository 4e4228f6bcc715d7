use insta::assert_snapshot;
use ratatui::style::Color;

use super::*;
use crate::testing::{FIVE_POINTS, PENGUINS, blobs, to_csv, with_ks, with_labels};

fn penguins(size: (u16, u16)) -> Rig {
    Rig::new(PENGUINS, Settings::default(), size)
}

#[test]
fn each_view_at_80_by_24() {
    let mut rig = penguins((80, 24));
    for (name, keys) in [
        ("rows", ""),
        ("worst_first", "→→→ss"),
        ("clusters", "2↓"),
        ("map", "3"),
        ("columns", "4"),
        ("table_of_k", "1t"),
        ("help", "?"),
        ("verdict", "v"),
    ] {
        assert_snapshot!(name, rig.press(keys));
    }
}

#[test]
fn larger_and_smaller_screens() {
    assert_snapshot!("large", penguins((140, 40)).press("→"));
    assert_snapshot!("small", penguins((50, 14)).screen());
    assert_snapshot!("labels_against_kmeans", penguins((120, 36)).press("4\n"));
    assert_snapshot!(
        "five_points",
        Rig::new(FIVE_POINTS, with_labels("k2,k3,k4,k5"), (100, 28)).press("←jjj")
    );
    assert_snapshot!(
        "before_reading",
        Rig::unstarted(PENGUINS, Settings::default(), (80, 24)).screen()
    );
}

#[test]
fn ascii_and_no_colour_lose_nothing_but_looks() {
    let mut rig = penguins((80, 24));
    rig.app.theme = Theme {
        color: false,
        ascii: true,
    };
    assert_snapshot!("ascii", rig.press("→→"));
    for keys in ["2", "3", "4", "5", "?", "v"] {
        let screen = rig.press(keys);
        assert!(
            screen.is_ascii() && screen.matches('?').count() <= 2,
            "{screen}"
        );
        assert!(
            rig.buffer()
                .content
                .iter()
                .all(|cell| (cell.fg, cell.bg) == (Color::Reset, Color::Reset))
        );
    }
}

#[test]
fn wide_and_control_characters_line_up_as_text() {
    let text = "名前,x,g\x1b[1m\n東京都庁,1.5,甲\nbell\x07,2.5,甲\n\"two\nlines\",8.5,\x1b]0;\n🙂,9.5,\x1b]0;\n";
    let mut rig = Rig::new(text, with_labels("g\x1b[1m"), (90, 24));
    assert_snapshot!("hostile_text", rig.screen());
    for keys in ["", "o", "2", "3", "4", "5", "v", "1t"] {
        assert!(!rig.press(keys).replace('\n', "").contains(char::is_control));
    }
}

#[test]
fn thirty_clusters_all_get_a_band_and_a_mark_of_their_own() {
    let rig = Rig::new(
        &to_csv(&blobs(600, 2, 30, 40.0, 1)),
        with_ks([30]),
        (120, 36),
    );
    assert!(!rig.screen().contains("clusters fit here"));
    let marks = rig
        .app
        .clustering()
        .unwrap()
        .appearance
        .colors
        .iter()
        .map(|&color| (COLOR.cluster(color), COLOR.shape(color)));
    assert_eq!(marks.collect::<std::collections::HashSet<_>>().len(), 30);
}

#[test]
fn one_negative_row_in_thousands_and_a_tiny_cluster_show_in_the_plot() {
    let rows: String = (0..3000)
        .map(|row| {
            format!(
                "{}.{row},{}\n",
                row % 2 * 10,
                if row == 1 { 0 } else { row % 2 }
            )
        })
        .collect();
    let screen = Rig::new(
        &format!("x,g\n{rows}99,tiny\n99.5,tiny\n"),
        with_labels("g"),
        (80, 24),
    )
    .press("\tz");
    let lines: Vec<&str> = screen.lines().collect();
    let zero = lines
        .iter()
        .position(|line| line.contains("0 ▲") || line.contains("0 ─"))
        .unwrap();
    assert_eq!(lines[zero + 1].matches('█').count(), 1, "{screen}");
    assert!(lines[zero - 1].ends_with(" █│"), "{screen}");
}
