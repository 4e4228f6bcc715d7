//! The profile view.

use insta::assert_snapshot;

use super::*;
use crate::testing::{PENGUINS, with_ks, with_labels};

#[test]
fn the_profile_has_every_column_against_every_cluster() {
    let mut rig = Rig::new(PENGUINS, with_ks(2..=3), (80, 24));
    assert_snapshot!("profile", rig.press("→5"));
    assert_snapshot!("cross_table", rig.press("/gentoo\nl"));
    assert_shows(&rig.press("/zebra\n"), "No column or level has");
}

#[test]
fn a_category_is_crossed_with_the_clustering_on_screen() {
    let text = "x,side\n1,west\n2,west\n3,west\n21,east\n22,east\n30,east\n";
    let mut rig = Rig::new(text, with_ks(2..=3), (80, 24));
    let screen = rig.press("←5/west\n");
    assert_shows(&screen, "side against k = 2 · adjusted Rand index 1.000");
    // Of 15 pairs, 4 are together in both, 6 by side and 4 by cluster: (4 − 1.6) / (5 − 1.6).
    let screen = rig.press("→/west\n");
    assert_shows(&screen, "side against k = 3 · adjusted Rand index 0.706");
    assert!(!rig.press("/x\n").contains("against"));
}

#[test]
fn the_profile_scrolls_both_ways_and_reads_without_colour() {
    let genes: Vec<String> = (0..300).map(|gene| format!("gene{gene}")).collect();
    let mut text = format!("kind,{}\n", genes.join(","));
    for row in 0..60 {
        let kind = row % 30;
        let level = |gene| format!("{}.{}", if gene == kind { 9 } else { 1 }, row / 30 + 1);
        let levels: Vec<String> = (0..300).map(level).collect();
        text += &format!("k{kind:02},{}\n", levels.join(","));
    }
    let mut rig = Rig::new(&text, with_labels("kind"), (80, 24));
    rig.app.theme = Theme {
        color: false,
        ascii: true,
    };
    assert!(!rig.press("5").contains("k29"));
    rig.press(&"l".repeat(40));
    let screen = rig.press("/gene29\n");
    assert_shows(&screen, "gene29 is 9.150 in cluster k29");
    assert_shows(&screen, "9.150^^");
    assert!(!screen.contains("k00"), "{screen}");
    assert!(!rig.press("G").contains("9.150"));
}

#[test]
fn a_search_waits_for_the_profile() {
    let mut rig = Rig::new(PENGUINS, with_ks([2]), (80, 24));
    for key in "5/female\n".chars() {
        rig.tap(key);
    }
    rig.settle();
    assert_shows(&rig.screen(), ">~sex: female");
}

#[test]
fn the_heat_map_takes_back_the_lines_of_a_cross_table() {
    let mut rig = Rig::new(PENGUINS, with_ks([3]), (80, 24));
    assert!(!rig.press("5j").contains("sex: male"));
    assert_shows(&rig.press("k"), "sex: male");
}

/// Thirty blends whose names differ only at their ends, with amounts that take many digits.
fn blends() -> String {
    let mut text = "amount_of_the_first_kind,amount_of_the_second_kind,blend\n".to_owned();
    for row in 0..120 {
        let blend = row % 30;
        let first = f64::from(row) * -1.37e-7;
        let second = f64::from(blend) * -3.1e9;
        text += &format!("{first:e},{second:e},House blend of the season number {blend:02}\n");
    }
    text
}

#[test]
fn the_cross_table_takes_the_focus_and_scrolls_through_levels_that_stay_apart() {
    let settings = Settings {
        columns: vec![
            "amount_of_the_first_kind".to_owned(),
            "amount_of_the_second_kind".to_owned(),
        ],
        ..with_ks([6])
    };
    let mut rig = Rig::new(&blends(), settings, (80, 24));
    let screen = rig.press("5/number 00\n");
    assert_shows(&screen, "of 30 · Tab to scroll");
    assert_shows(&screen, "…01 ");
    assert_shows(&rig.press("\t"), "levels 1 to ");
    let screen = rig.press("Gj");
    assert_shows(&screen, "to 30 of 30");
    assert_shows(&screen, "…29 ");
    assert_shows(&screen, "3% in all.");
    assert_shows(&rig.press("\x1b"), "Tab to scroll");

    let screen = rig.press("2");
    let mut detail = screen.lines().skip_while(|line| !line.contains(" here "));
    assert_shows(detail.next().unwrap(), " SDs ");
}

#[test]
fn the_cross_table_of_given_labels_scrolls_sideways() {
    let settings = Settings {
        ks: vec![2],
        ..with_labels("blend")
    };
    let mut rig = Rig::new(&blends(), settings, (80, 24));
    let headings = |screen: String| {
        let mut pane = screen.lines().skip_while(|it| !it.contains("Against"));
        pane.nth(1).unwrap().to_owned()
    };
    assert!(!headings(rig.press("←←2")).contains("30"));
    assert_shows(&headings(rig.press(&"l".repeat(28))), "29  30");
}
