use super::*;
use crate::analysis::Choice;
use crate::settings::Method;
use crate::testing::{FIVE_POINTS, PENGUINS, with_ks, with_labels};

fn penguins() -> Rig {
    Rig::new(PENGUINS, Settings::default(), (120, 36))
}

const THREE_GROUPS: &str = "x\n0\n1\n2\n10\n11\n12\n20\n21\n22\n";

#[test]
fn it_lands_on_the_best_k_unless_the_user_has_moved() {
    assert_eq!(
        Rig::new(THREE_GROUPS, Settings::default(), (80, 24))
            .app
            .selection
            .choice,
        Choice::Found(Method::KMeans, 3)
    );
    let mut rig = Rig::unstarted(THREE_GROUPS, Settings::default(), (80, 24));
    "→→→".chars().for_each(|key| rig.tap(key));
    rig.settle();
    assert_eq!(rig.app.selection.choice, Choice::Found(Method::KMeans, 5));
    assert_shows(&rig.press("b"), "Silhouette plot, k = 3");
}

#[test]
fn arrows_step_k_past_the_range_but_not_past_the_distinct_rows() {
    let mut rig = Rig::new(THREE_GROUPS, with_ks([4, 7]), (80, 24));
    let steps = ["↑", "→", "→", "→", "↓←←←←←"]
        .map(|keys| (rig.press(keys), rig.app.clustering().unwrap().k()));
    assert_eq!(steps.each_ref().map(|step| step.1), [7, 8, 9, 9, 2]);
    assert_shows(&steps[3].0, "only 9 distinct rows");
    rig.press("\t\t↓");
    assert_eq!(
        (rig.app.selection.choice, rig.app.cursor_row()),
        (Choice::Found(Method::KMeans, 2), 1)
    );
}

#[test]
fn stepping_to_a_computed_k_starts_no_analysis() {
    let mut rig = penguins();
    rig.tap('→');
    assert!(rig.take_jobs().iter().all(|job| matches!(job, Job::Ask(_))));
    assert_shows(&rig.screen(), "Silhouette plot, k = 2 · mean 0.532");
}

#[test]
fn sorting_searching_and_scrolling() {
    let mut rig = penguins();
    assert_shows(
        &rig.press("→→→ss"),
        "Row 224: s = (b − a) / max(a, b) = (1.075 − 1.143) / 1.143 = -0.059",
    );
    assert_shows(&rig.press("G"), "is left out: missing values");
    assert_shows(&rig.press("s/CHINSTRAP\n"), "Row 277:");
    assert_shows(&rig.press("N"), "Row 344:");
    assert_shows(&rig.press("/walrus\n"), "No row has `walrus`");
    assert_shows(&rig.press("llllll"), "year");
    rig.press("2↓↓\n");
    assert_eq!(
        rig.app
            .clustering()
            .unwrap()
            .locate(&rig.app.study().unwrap().features, rig.app.cursor_row())
            .unwrap()
            .1,
        2
    );
}

#[test]
fn scaling_changes_only_on_request_or_with_the_features() {
    let mut rig = penguins();
    assert_shows(&rig.press("mmm"), "z-scored · cosine");
    assert_shows(
        &rig.press("mmmmi"),
        "344 rows · 4 features · z-scored · euclidean",
    );
    assert_shows(&rig.press("4jjjjj "), "3 features · unscaled");
    assert_shows(&rig.press("c"), "3 features · z-scored");
    assert_shows(&rig.press("uu"), "4 features · z-scored");
}

#[test]
fn leaving_out_recomputes_and_undo_restores() {
    let mut rig = Rig::new(
        &format!("{THREE_GROUPS}1000\n"),
        Settings::default(),
        (100, 30),
    );
    let before = rig.screen();
    assert_shows(&before, "wins by splitting off row 10");
    assert_shows(&rig.press("Gx"), "Best k is 3");
    assert_shows(&rig.press("gX"), "6 of 10 rows");
    assert_eq!(rig.press("uug"), before);
}

#[test]
fn an_undo_returns_to_the_clustering_that_was_on_screen() {
    for (before, change) in [
        ("→→", "c←←"),
        ("→→→→→", "xb"),
        ("MM→", "mM→"),
        ("→", "4\n"),
        ("", "c→"),
    ] {
        let mut rig = Rig::new(PENGUINS, with_ks(2..=4), (120, 36));
        rig.press(before);
        let shown = rig.app.selection.choice;
        rig.press(change);
        assert_ne!(rig.app.selection.choice, shown);
        rig.press("u");
        assert_eq!(rig.app.clustering().unwrap().choice, shown);
    }
}

#[test]
fn a_change_that_cannot_work_is_undone_with_the_reason() {
    let mut rig = Rig::new("x,g\n0,a\n1,a\n5,b\n6,b\n", with_labels("g"), (100, 30));
    let screen = rig.press("X");
    assert_shows(&screen, "Undone: `g` has 1 cluster");
    assert_shows(&screen, "Silhouette plot, k = 2");
}

#[test]
fn kmeans_joins_given_labels() {
    let mut rig = Rig::new(FIVE_POINTS, with_labels("k2,k3"), (120, 36));
    assert_shows(&rig.press("→"), "last labelling");
    assert_shows(&rig.press("K"), "Silhouette plot, k = 2 · mean 0.654");
    assert_shows(&rig.press("←"), "Adjusted Rand index 1.000");
}

#[test]
fn an_export_asks_before_replacing_and_never_takes_the_input() {
    let mut rig = penguins();
    let [out, data] = ["out.json", "data.csv"].map(|name| rig.folder.path().join(name));
    std::fs::write(&out, "mine").unwrap();
    assert_shows(&rig.press(&format!("e{}\n", out.display())), "Replace it?");
    rig.press("n");
    assert_eq!(std::fs::read_to_string(&out).unwrap(), "mine");
    assert_shows(&rig.press(&format!("e{}\ny", out.display())), "Saved");
    assert!(
        std::fs::read_to_string(&out)
            .unwrap()
            .contains("\"best_k\": 2")
    );
    assert_shows(
        &rig.press(&format!("e{}\n", data.display())),
        "it is the input file",
    );
}

#[test]
fn quitting_waits_for_an_export() {
    let mut rig = penguins();
    let out = rig.folder.path().join("rows.csv");
    format!("e{}\nq", out.display())
        .chars()
        .for_each(|key| rig.tap(key));
    for event in rig.take_jobs().into_iter().flat_map(results) {
        rig.app.update(event);
    }
    let jobs = rig.take_jobs();
    assert!(matches!(jobs[..], [Job::Export(_)]));
    assert!(rig.effects.is_empty());
    jobs.into_iter()
        .flat_map(results)
        .for_each(|event| rig.app.update(event));
    rig.settle();
    assert!(out.exists() && matches!(rig.effects[..], [Effect::Exit(Ok(0))]));
}

#[test]
fn a_first_analysis_that_fails_ends_the_explorer_with_its_error() {
    let rig = Rig::new("x,y\n2,3\n2,3\n", Settings::default(), (80, 24));

    assert!(
        matches!(&rig.effects[..], [Effect::Exit(Err(error))] if error.to_string().contains("identical"))
    );
}

#[test]
fn a_reply_typed_before_the_name_is_checked_still_answers_the_question() {
    let mut rig = penguins();
    let out = rig.folder.path().join("out.json");
    std::fs::write(&out, "mine").unwrap();
    for key in format!("e{}\ny", out.display()).chars() {
        rig.tap(key);
    }
    rig.settle();
    assert_shows(&rig.screen(), "Saved");
    assert!(std::fs::read_to_string(&out).unwrap().contains("best_k"));
}

#[test]
fn a_long_path_does_not_hide_why_an_export_failed() {
    let mut rig = penguins();
    let out = rig.folder.path().join("long".repeat(40) + ".png");
    let screen = rig.press(&format!("e{}\n", out.display()));
    assert_shows(&screen, "cannot write ");
    assert_shows(
        &screen,
        "the name must end in .csv, .html, .json, .svg or .txt",
    );
}
