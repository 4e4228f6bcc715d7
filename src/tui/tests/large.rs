//! Tables so large that estimates come first.

use super::*;
use crate::analysis::EXACT_UP_TO;
use crate::score::RowEstimates;
use crate::testing::{blobs, to_csv, with_ks};
use crate::tui::event::News;
use crate::tui::job::Lane;

/// Runs jobs until there are none, but stops each analysis before it makes estimates exact.
fn settle_roughly(rig: &mut Rig) {
    while let Some(jobs) = Some(rig.take_jobs()).filter(|jobs| !jobs.is_empty()) {
        for job in jobs {
            let progress = Progress::default();
            let app = RefCell::new(&mut rig.app);
            job.run(&progress, &|event| {
                if matches!(event, Event::Analysis(_, News::Refining)) {
                    progress.cancel();
                }
                app.borrow_mut().update(event);
            });
        }
    }
}

/// Just past the limit for exact reports, at k = 2 and worst first.
fn sampled(dims: usize) -> Rig {
    let text = to_csv(&blobs(EXACT_UP_TO + 1, dims, 3, 2.0, 1));
    let mut rig = Rig::unstarted(&text, with_ks([2, 3]), (120, 36));
    for key in "→←ss".chars() {
        rig.tap(key);
    }
    settle_roughly(&mut rig);
    rig
}

/// The exact s(i) of the rows in view.
fn exact_in_view(rig: &Rig) -> Vec<f64> {
    let (study, clustering) = rig.app.shown().unwrap();
    let places = rig.app.cursors.rows.visible();
    let points: Vec<u32> = places.map(|at| rig.app.sorting.row_at(at) as u32).collect();
    let progress = Progress::default();
    let scores = study
        .scorer(&progress)
        .rows(clustering.partition(), &points);
    scores.unwrap().iter().map(|score| score.s()).collect()
}

#[test]
fn every_row_gets_an_estimate_that_the_table_the_order_the_plot_and_the_csv_share() {
    let mut rig = sampled(4);
    let screen = rig.screen();
    assert_shows(&screen, "≈ estimates, s(i) within 0.005");
    assert_shows(&screen, "Data, ≈worst first");
    assert_shows(&screen, "max(a, b) ≈ (");

    let clustering = rig.app.clustering().unwrap();
    let s_at = |place| clustering.rank_key(rig.app.sorting.row_at(place));
    assert!(
        (0..=EXACT_UP_TO)
            .map(s_at)
            .is_sorted_by(|a, b| *a <= b + 1e-8)
    );
    assert_shows(&screen, &format!("≈{:.3}", s_at(0)).replace("0.", "."));
    for (place, exact) in exact_in_view(&rig).into_iter().enumerate() {
        assert!((s_at(place) - exact as f32).abs() <= RowEstimates::WIDEST_MARGIN);
    }
    let lowest_plotted = [0, 1].map(|cluster| clustering.curve(cluster).quantile(1.0));
    assert_eq!(lowest_plotted[0].min(lowest_plotted[1]), f64::from(s_at(0)));

    let out = rig.folder.path().join("rows.csv");
    let screen = rig.press(&format!("e{}\n", out.display()));
    assert_shows(&screen, "with estimates of s(i)");
    assert!(
        !rig.effects
            .iter()
            .any(|it| matches!(it, Effect::Stop(Lane::Analysis)))
    );
}

#[test]
fn rows_are_scored_only_where_the_user_stops_and_the_exact_pass_then_goes_on() {
    let mut rig = sampled(4);
    rig.tap('→');
    assert!(matches!(rig.take_jobs()[0], Job::ScoreRows(_)));
    rig.tap('←');
    assert!(matches!(rig.take_jobs()[0], Job::Analyse(_)));
    let clusterings = &rig.app.outcome().unwrap().clusterings;
    assert!(clusterings[0].has_every_row() && !clusterings[1].has_every_row());
}

#[test]
fn in_two_columns_every_row_is_exact_ahead_of_the_means() {
    let rig = sampled(2);
    let screen = rig.screen();
    assert_shows(&screen, "· mean ≈");
    assert_shows(&screen, "Data, worst first");
    assert!(!screen.contains("estimates, s(i)"), "{screen}");
    assert!(exact_in_view(&rig).is_sorted_by(|a, b| *a <= b + 1e-5));
}

#[test]
fn an_estimate_is_marked_and_the_rows_in_view_are_exact_ahead_of_it() {
    let mut rig = Rig::unstarted(
        &to_csv(&blobs(30_001, 2, 2, 5.0, 1)),
        with_ks([2]),
        (120, 36),
    );
    rig.take_jobs()
        .into_iter()
        .flat_map(results)
        .for_each(|event| rig.app.update(event));
    let mut events = rig.take_jobs().into_iter().flat_map(results);
    while rig.app.outcome().is_none() {
        rig.app.update(events.next().unwrap());
    }
    rig.settle();
    let scores = |screen: &str| {
        screen
            .lines()
            .skip_while(|line| !line.contains("Scores"))
            .take(13)
            .collect::<String>()
    };
    let early = rig.screen();
    assert_shows(&early, "· mean ≈");
    events.for_each(|event| rig.app.update(event));
    rig.settle();
    assert_eq!(scores(&early), scores(&rig.screen()));
    assert!(!rig.screen().contains('≈'));
}
