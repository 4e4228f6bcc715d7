//! The answer and its evidence on screen.

use super::*;
use crate::analysis::{Choice, Clustering, Finding};
use crate::report::facts;
use crate::settings::Method;
use crate::testing::{PENGUINS, blobs, to_csv, with_ks};

/// Two circles about one centre, which no k of k-means tells apart.
fn rings(size: (u16, u16)) -> Rig {
    let mut text = "x,y\n".to_owned();
    for row in 0..300 {
        let angle = f64::from(row) * 2.399_963;
        let radius = if row % 3 == 0 { 1.0 } else { 4.0 } + 0.1 * (f64::from(row) * 7.7).sin();
        text += &format!("{:.3},{:.3}\n", radius * angle.cos(), radius * angle.sin());
    }
    Rig::new(&text, Settings::default(), size)
}

/// The lines between the title and the panes, as one.
fn banner(rig: &Rig) -> String {
    let screen = rig.screen();
    let height = rig.app.layout().verdict.height.into();
    let lines: Vec<&str> = screen.lines().skip(1).take(height).map(str::trim).collect();
    lines.join(" ").trim().to_owned()
}

#[test]
fn it_opens_on_groups_that_no_k_matches_and_b_returns_to_them() {
    let mut rig = rings((120, 36));
    let groups = Choice::Found(Method::Groups, 2);
    assert_eq!(rig.app.selection.choice, groups);
    assert_shows(&rig.screen(), "Silhouette plot, k = 2 · groups");
    assert_shows(&rig.screen(), "★ answer  + best  ┄ baseline");
    assert_shows(&rig.press("←"), "they take no other k");
    rig.press("→");
    assert_eq!(rig.app.selection.choice, Choice::Found(Method::KMeans, 2));
    rig.press("→→b");
    assert_eq!(rig.app.selection.choice, groups);
    // A change finds the groups afresh, and does not ask for them at their old k.
    rig.press("→←x");
    assert_eq!(rig.app.selection.choice, groups);
    assert!(!rig.press("2").contains("weak"));
}

#[test]
fn each_listed_method_has_its_own_k_and_goes_on() {
    let settings = Settings {
        methods: vec![Method::KMeans, Method::Mixture],
        ..with_ks([2, 3])
    };
    let mut rig = Rig::new(PENGUINS, settings, (120, 36));
    assert_shows(&rig.press("M→"), "Mean s by k, mixture");
    assert_eq!(rig.app.selection.choice, Choice::Found(Method::Mixture, 3));
    assert_shows(&rig.press("→"), "Silhouette plot, k = 4 · mixture");
    assert!(!rig.screen().contains("So far"));
}

#[test]
fn the_headline_and_the_first_caveat_are_whole_at_80_by_24() {
    let cloud = to_csv(&blobs(200, 3, 1, 1.0, 1));
    let mut with_caveats = 0;
    for rig in [
        rings((80, 24)),
        Rig::new(PENGUINS, Settings::default(), (80, 24)),
        Rig::new(&cloud, Settings::default(), (80, 24)),
        Rig::new(&cloud, with_ks(5..=8), (80, 24)),
    ] {
        let outcome = rig.app.outcome().unwrap();
        let mut wanted = facts::headline(outcome);
        if let Some(caveat) = facts::caveats(outcome).first() {
            wanted += &format!(" {caveat}");
            with_caveats += 1;
        }
        let banner = banner(&rig);
        assert!(banner.starts_with(&wanted), "{banner}");
        assert!(
            banner.trim_end_matches(" v more").ends_with('.'),
            "{banner}"
        );
    }
    assert!(with_caveats > 0);
}

#[test]
fn the_first_plot_comes_before_any_evidence() {
    let mut rig = Rig::unstarted(PENGUINS, Settings::default(), (80, 24));
    for event in rig.take_jobs().into_iter().flat_map(results) {
        rig.app.update(event);
    }
    let mut events = rig.take_jobs().into_iter().flat_map(results);
    while rig.app.clustering().is_none() {
        rig.app.update(events.next().unwrap());
    }
    assert_shows(&rig.screen(), "So far:");
    assert!(!rig.screen().contains("baseline"));
    for event in events {
        rig.app.update(event);
    }
    assert!(!rig.screen().contains("So far:"));
    assert_shows(&rig.screen(), "┄ baseline");
}

#[test]
fn stability_follows_the_clustering_on_screen() {
    let mut rig = Rig::new(PENGUINS, Settings::default(), (120, 36));
    assert_shows(&rig.press("2"), "1.00 solid");
    for key in "→→→→→→→→".chars() {
        rig.tap(key);
    }
    rig.take_jobs();
    assert!(rig.app.stability().is_none());
    assert_shows(&rig.screen(), "Resampling the rows");

    rig.press("←");
    let stability = rig.app.stability().unwrap();
    assert_eq!(stability.len(), rig.app.clustering().unwrap().k());
    assert!(stability.iter().any(|&overlap| overlap < facts::SOLID));
}

#[test]
fn an_export_has_the_evidence_for_the_clustering_on_screen() {
    let mut rig = Rig::new(PENGUINS, with_ks(2..=4), (120, 36));
    let out = rig.folder.path().join("out.txt");
    rig.press(&format!("→→e{}\n", out.display()));
    let text = std::fs::read_to_string(out).unwrap();
    for words in ["Clusters of k = 4", "baseline", "stability"] {
        assert_shows(&text, words);
    }
}

#[test]
fn a_cluster_that_scores_well_is_not_marked_weak() {
    let text = "x\n0\n1\n2\n3\n100\n100.1\n100.2\n100.3\n";
    let mut rig = Rig::new(text, with_ks([2]), (120, 36));
    let looser = &rig.app.clustering().unwrap().scores.clusters[0];
    assert!(looser.weak && looser.mean > 0.95);
    let screen = rig.press("2");
    assert!(
        !screen.contains("weak") && !screen.contains('!'),
        "{screen}"
    );
}

#[test]
fn the_headline_says_which_method_a_k_is_of_once_there_are_several() {
    let cloud = to_csv(&blobs(200, 3, 1, 1.0, 1));
    let mut rig = Rig::new(&cloud, Settings::default(), (120, 36));
    assert_shows(&banner(&rig), "If you need slices, k = ");
    rig.press("MM");
    assert_shows(&banner(&rig), "If you need slices, k-means k = ");
}

#[test]
fn a_best_k_that_equals_the_number_of_groups_is_told_from_them() {
    let mut outcome = rings((80, 24)).app.outcome().unwrap().clone();
    let same_k = |it: &Clustering| it.choice == Choice::Found(Method::KMeans, 2);
    outcome.verdict.best = outcome.clusterings.iter().position(same_k).unwrap();
    assert_shows(
        &facts::headline(&outcome),
        "even at k = 2, k-means cuts through them",
    );
}

#[test]
fn a_long_list_of_k_or_rows_does_not_end_in_a_bare_number() {
    let mut outcome = Rig::new(PENGUINS, with_ks(2..=10), (80, 24))
        .app
        .outcome()
        .unwrap()
        .clone();
    outcome.verdict.answer = 0;
    let flat = Finding::Flat {
        rivals: (1..9).collect(),
    };
    assert_shows(
        &facts::finding(&outcome, &flat),
        "9 values of k, from 2 to 10, score alike",
    );
    let far = Finding::Far {
        points: (4..11).collect(),
    };
    assert_shows(&facts::finding(&outcome, &far), "and 2 other rows.");
}
