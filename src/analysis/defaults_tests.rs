//! The defaults for flags, scaling and missing values.

use std::sync::Arc;

use ndarray::{Array2, array};

use super::{ScaleReason, Study};
use crate::prepare::{LeftOut, Role};
use crate::progress::Progress;
use crate::settings::{Missing, ReadOptions, Scale, Settings};
use crate::table::Table;
use crate::testing::{assert_refused, normal, rng, study, with_labels};

/// `cell` gets the row, the column and a standard normal number. NaN is written as a gap.
fn text(header: &str, rows: usize, cell: impl Fn(usize, usize, f64) -> f64) -> String {
    let mut rng = rng(7);
    let mut text = format!("{header}\n");
    for row in 0..rows {
        let columns = 0..header.split(',').count();
        let cells: Vec<String> = columns
            .map(|at| cell(row, at, normal(&mut rng)).to_string())
            .collect();
        text += &(cells.join(",") + "\n");
    }
    text
}

fn by_default(text: &str) -> Arc<Study> {
    study(text, Settings::default()).unwrap()
}

fn with_na(text: &str, na: &str, settings: Settings) -> Study {
    let options = ReadOptions {
        na: vec![na.to_owned()],
        ..ReadOptions::default()
    };
    let progress = Progress::default();
    let table = Table::parse(text.into(), &options, &progress).unwrap();
    Study::new(Arc::new(table), settings, None, &progress).unwrap()
}

/// Some rows, put through the study's fitted steps.
fn prepared(study: &Study, rows: Array2<f64>) -> Array2<f64> {
    let mut rows = rows.into_shared();
    for step in &study.features.preparation.steps {
        step.apply(&mut rows);
    }
    rows.into_owned()
}

#[test]
fn one_wide_measurement_does_not_drown_the_rest() {
    let widths = [1.0, 1.0, 1.0, 6.0];
    let survey = text("a,b,c,age", 200, |_, at, noise| 40.0 + widths[at] * noise);
    assert_eq!(by_default(&survey).scaling.applied, Scale::Zscore);
    let centred = text("a,b,c,d", 200, |_, at, noise| widths[at] * noise);
    assert_eq!(by_default(&centred).scaling.applied, Scale::Zscore);
}

#[test]
fn clusters_excuse_a_width_only_if_they_explain_it() {
    let applied = |unit: f64| {
        let table = text("a,b,c", 150, |row, at, noise| match at {
            2 => unit * (12.0 * (row % 2) as f64 + noise),
            _ => 40.0 + noise,
        });
        by_default(&table).scaling.applied
    };
    assert_eq!([applied(1.0), applied(8.0)], [Scale::None, Scale::Zscore]);
}

#[test]
fn drawings_and_components_keep_their_proportions() {
    let drawing = text("x,y", 200, |_, at, noise| 40.0 + [1.0, 6.0][at] * noise);
    assert_eq!(by_default(&drawing).scaling.applied, Scale::None);
    let components = text("a,b,c", 200, |_, at, noise| [20.0, 3.0, 1.0][at] * noise);
    assert_eq!(by_default(&components).scaling.reason, ScaleReason::Centred);
}

#[test]
fn signed_measurements_that_come_widest_first_are_not_components() {
    let reason = |shift: f64| {
        let table = text("profit,growth,drift", 200, |row, at, _| {
            let centred = ((row * [1, 7, 13][at]) % 200) as f64 - 99.5;
            [900.0, 2.0, 1.0][at] * (centred + shift)
        });
        by_default(&table).scaling.reason.clone()
    };
    assert_eq!(reason(0.0), ScaleReason::Centred);
    assert!(matches!(reason(10.0), ScaleReason::UnitsDiffer { .. }));
}

#[test]
fn long_tails_are_logged_one_by_one() {
    let counts = text("likes,age,shares", 300, |_, at, noise| match at {
        1 => 400.0 + 30.0 * noise,
        _ => (3.0 + 1.3 * noise).exp().floor(),
    });
    let logged = |scale, log: &[&str]| {
        let log = log.iter().map(ToString::to_string).collect();
        study(
            &counts,
            Settings {
                scale,
                log,
                ..Settings::default()
            },
        )
        .map(|study| study.logged())
    };
    assert_eq!(logged(Scale::Auto, &[]).unwrap(), [0, 2]);
    assert!(logged(Scale::Auto, &["none"]).unwrap().is_empty());
    assert!(logged(Scale::Zscore, &[]).unwrap().is_empty());
    assert_eq!(logged(Scale::None, &["shares,age"]).unwrap(), [1, 2]);
    assert_refused(logged(Scale::Auto, &["nothing"]), "--log");

    let spelled_out = Settings {
        scale: Scale::Zscore,
        log: vec!["likes,shares".to_owned()],
        ..Settings::default()
    };
    assert_eq!(
        study(&counts, spelled_out).unwrap().features.preparation,
        by_default(&counts).features.preparation
    );
}

#[test]
fn a_flag_is_a_category_only_where_scaling_is_automatic() {
    let members = text("a,b,member", 60, |row, at, noise| match at {
        2 => f64::from(row % 10 == 0),
        _ => noise,
    });
    let role = |settings| study(&members, settings).unwrap().features.roles[2].role;
    assert_eq!(role(Settings::default()), Role::Category);
    assert_eq!(
        role(Settings {
            scale: Scale::Zscore,
            ..Settings::default()
        }),
        Role::Feature
    );
    assert_eq!(
        role(Settings {
            columns: vec!["a,member".to_owned()],
            ..Settings::default()
        }),
        Role::Feature
    );
    let ticks = text("a,b,c", 60, |_, _, noise| f64::from(noise > 0.0));
    assert_eq!(by_default(&ticks).features.columns, [0, 1, 2]);
}

#[test]
fn rows_are_dropped_up_to_a_tenth_and_then_filled() {
    let with_gaps = |gaps: usize| {
        text("a,b,c,g", 100, |row, at, noise| match at {
            0 if row < gaps => f64::NAN,
            1 | 2 if row == 0 => f64::NAN,
            3 => (row % 3) as f64,
            _ => noise,
        })
    };
    let outcome = |study: &Study| {
        (
            study.applied_missing(),
            study.features.rows.len(),
            study.rows_filled(),
        )
    };
    assert_eq!(outcome(&by_default(&with_gaps(10))), (Missing::Drop, 90, 0));
    let filled = by_default(&with_gaps(11));
    assert_eq!(outcome(&filled), (Missing::Nearest, 99, 10));
    assert_eq!(filled.features.point_of(0), Err(LeftOut::Missing));
    let scored = study(&with_gaps(11), with_labels("g")).unwrap();
    assert_eq!(outcome(&scored), (Missing::Drop, 89, 0));
}

#[test]
fn a_gap_is_filled_from_its_own_group_though_no_row_is_whole() {
    let gappy = text("a,b,c,d", 120, |row, at, noise| {
        if row % 4 == at {
            f64::NAN
        } else {
            50.0 * (row % 3) as f64 + noise
        }
    });
    let study = by_default(&gappy);
    let filled = prepared(&study, study.table.numbers.to_owned());
    for ((row, _), value) in filled.indexed_iter() {
        assert!(
            (value - 50.0 * (row % 3) as f64).abs() < 5.0,
            "row {row} has {value}"
        );
    }
    let new = prepared(&study, array![[f64::NAN, 100.0, 101.0, f64::NAN]]);
    assert!(new.iter().all(|value| (value - 100.0).abs() < 5.0));
}

#[test]
fn filling_keeps_a_column_s_spread() {
    let gappy = text("a,b,c", 600, |row, at, noise| {
        if at == 0 && row % 2 == 0 {
            f64::NAN
        } else {
            noise
        }
    });
    let sd = by_default(&gappy).features.spreads[0].sd;
    assert!((0.88..1.12).contains(&sd), "{sd}");
}

#[test]
fn a_repeated_far_code_is_missing() {
    let with_code = |code: f64, cells: usize| {
        text("a,b,g", 60, move |row, at, noise| match at {
            0 if row < cells => code,
            2 => (row % 3) as f64,
            _ => 80.0 + 5.0 * noise,
        })
    };
    let used = |code, cells| by_default(&with_code(code, cells)).features.rows.len();
    assert_eq!([used(-999.0, 3), used(99999.0, 3), used(999.9, 3)], [57; 3]);
    assert_eq!([used(-999.0, 1), used(99.0, 3), used(899.0, 3)], [60; 3]);

    let coded = with_code(-999.0, 3);
    assert_eq!(
        with_na(&coded, "none", Settings::default())
            .features
            .rows
            .len(),
        60
    );
    assert_eq!(
        study(&coded, with_labels("g")).unwrap().features.rows.len(),
        60
    );
    assert_eq!(
        with_na(&coded, "-999.0", with_labels("g"))
            .features
            .rows
            .len(),
        57
    );
}

#[test]
fn more_spellings_of_missing_keep_their_text() {
    let answers = "x,y\n1,refused\n2,refused\n3,-1\n4,5\n5,7\n6,9\n7,8\n";
    let study = with_na(answers, "refused,-1", Settings::default());
    assert_eq!((study.features.columns.len(), study.rows_filled()), (2, 3));
    assert_eq!(
        [study.table.cell(0, 1), study.table.cell(2, 1)],
        ["refused", "-1"]
    );
}

#[test]
fn ids_that_repeat_are_counted() {
    let visits = |header| {
        text(
            header,
            40,
            |row, at, noise| if at == 1 { (row / 2) as f64 } else { noise },
        )
    };
    assert_eq!(
        by_default(&visits("x,patient_id")).repeated_ids(),
        Some((1, 40))
    );
    assert_eq!(by_default(&visits("x,zip")).repeated_ids(), None);
}
