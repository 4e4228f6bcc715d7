//! Keys that come while work is under way, and what a change must not leave behind.

use super::*;
use crate::report::facts;
use crate::testing::PENGUINS;

#[test]
fn an_export_is_of_the_clustering_that_was_on_screen_at_the_key() {
    // Fourteen tight groups, so that the sweep goes on past its first ten.
    let mut text = "x\n".to_owned();
    for row in 0..140 {
        text += &format!("{}\n", row % 14 * 1000 + row / 14);
    }
    let mut rig = Rig::unstarted(&text, Settings::default(), (120, 36));
    for event in rig.take_jobs().into_iter().flat_map(results) {
        rig.app.update(event);
    }
    let mut events = rig.take_jobs().into_iter().flat_map(results);
    while rig.app.clustering().is_none() {
        rig.app.update(events.next().unwrap());
    }
    let k_at_key = rig.app.clustering().unwrap().k();
    rig.tap('e');
    for event in events {
        rig.app.update(event);
    }
    assert_ne!(rig.app.clustering().unwrap().k(), k_at_key);

    let out = rig.folder.path().join("rows.csv");
    rig.press(&format!("{}\n", out.display()));
    let mut reader = csv::Reader::from_path(out).unwrap();
    let headers = reader.headers().unwrap();
    let at = headers.iter().position(|name| name == "cluster").unwrap();
    let clusters: std::collections::HashSet<String> = reader
        .records()
        .map(|row| row.unwrap()[at].to_owned())
        .collect();
    assert_eq!(clusters.len(), k_at_key);
}

#[test]
fn space_straight_after_an_undo_keeps_the_undo() {
    let mut rig = Rig::new(
        "a,b,c\n1.5,2.5,9.5\n2.5,1.5,4.5\n8.5,7.5,1.5\n9.5,9.5,3.5\n",
        Settings::default(),
        (120, 36),
    );
    rig.press("4 ");
    for key in "uj ".chars() {
        rig.tap(key);
    }
    rig.settle();
    assert_eq!(rig.app.study().unwrap().features.columns, [0, 2]);
}

#[test]
fn the_reason_for_the_scaling_is_about_the_rows_in_use() {
    let reason = |rig: &Rig| facts::scale_reason(rig.app.study().unwrap());
    let mut rig = Rig::new(PENGUINS, Settings::default(), (120, 36));
    let before = reason(&rig);
    rig.press("X");
    let fresh = Rig::new(PENGUINS, rig.app.settings().clone(), (120, 36));
    assert_ne!(reason(&rig), before);
    assert_eq!(reason(&rig), reason(&fresh));

    let one_outlier = "a,b\n11.5,12.5\n12.5,11.5\n18.5,17.5\n19.5,19.5\n90000.5,13.5\n";
    let mut rig = Rig::new(one_outlier, Settings::default(), (120, 36));
    let before = reason(&rig);
    assert_shows(&rig.press("Gx"), "z-scored");
    assert_eq!(reason(&rig), "it is kept from before your changes");
    rig.press("u");
    assert_eq!(reason(&rig), before);
}

#[test]
fn a_held_arrow_computes_only_where_it_stops() {
    let ks = |rig: &Rig| -> Vec<usize> {
        let clusterings = &rig.app.outcome().unwrap().clusterings;
        clusterings.iter().map(|it| it.k()).collect()
    };
    let mut rig = Rig::new(PENGUINS, crate::testing::with_ks(2..=2), (120, 36));
    let mut latest = Vec::new();
    for _ in 0..20 {
        rig.tap('→');
        // Each job stops the one before it.
        latest = rig.take_jobs();
    }
    for event in latest.into_iter().flat_map(results) {
        rig.app.update(event);
    }
    assert_eq!(ks(&rig), [2, 22]);
    assert!(!rig.screen().contains("So far"));
    rig.press("←");
    assert_eq!(ks(&rig), [2, 21, 22]);
}
