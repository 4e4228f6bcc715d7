//! Reports under every metric and method.

use clap::ValueEnum;
use serde_json::{Value, json};

use super::*;
use crate::analysis::{EXACT_UP_TO, Sweep};
use crate::settings::{Method, Metric};

const ROWS: usize = 36;
const FORMATS: [Format; 4] = [Format::Text, Format::Json, Format::Csv, Format::Svg];

/// Three groups, row after row in turn, that every metric can tell apart. The first lies across the date line.
fn table_for(metric: Metric) -> String {
    let mut rng = rng(5);
    let mut points = Vec::new();
    for row in 0..ROWS {
        let raised = |dim| if dim == row % 3 { 30.0 } else { 10.0 };
        points.push([0, 1, 2].map(|dim| raised(dim) + normal(&mut rng)));
    }
    let mut text = match metric {
        Metric::Precomputed => (0..ROWS).map(|row| format!("p{row},")).collect(),
        Metric::Haversine => "lat,lon,".to_owned(),
        Metric::Gower => "x,y,z,plan,".to_owned(),
        _ => "x,y,z,".to_owned(),
    };
    text += "label\n";
    for (row, [x, y, z]) in points.iter().enumerate() {
        let distance = |[a, b, c]: &[f64; 3]| (x - a).abs() + (y - b).abs() + (z - c).abs();
        let cells = match metric {
            Metric::Precomputed => points
                .iter()
                .map(|it| format!("{},", distance(it)))
                .collect(),
            Metric::Haversine => format!("{y},{},", (x + 330.0) % 360.0 - 180.0),
            Metric::Gower => format!("{x},{y},{z},{},", ["free", "paid", "paid"][row % 3]),
            _ => format!("{x},{y},{z},"),
        };
        text += &format!("{cells}{}\n", ["a", "b", "c"][row % 3]);
    }
    text
}

fn run(metric: Metric, settings: Settings) -> Outcome {
    let settings = Settings {
        metric: Some(metric),
        ..settings
    };
    let progress = Progress::default();
    let study = study(&table_for(metric), settings).unwrap();
    let mut sweep = Sweep::new(study, EXACT_UP_TO, &progress);
    sweep.run().unwrap();
    sweep.add_evidence(sweep.outcome().answer().choice).unwrap();
    sweep.outcome()
}

fn json_of(outcome: &Outcome) -> Value {
    serde_json::from_str(&render(outcome, Format::Json)).unwrap()
}

fn assert_exports(outcome: &Outcome) {
    for format in FORMATS {
        let text = render(outcome, format);
        assert!(!text.contains("NaN"), "{text}");
        match format {
            Format::Csv => assert_eq!(text.lines().count(), ROWS + 1),
            _ => assert!(text.contains("mean s"), "{text}"),
        }
    }
}

#[test]
fn every_metric_scores_given_labels() {
    for &metric in Metric::value_variants() {
        let outcome = run(metric, with_labels("label"));
        assert!(outcome.answer().scores.mean > 0.7, "{metric:?}");
        assert_exports(&outcome);
    }
}

#[test]
fn every_metric_finds_the_groups_with_evidence() {
    for &metric in Metric::value_variants() {
        let outcome = run(metric, Settings::default());
        let answer = outcome.answer();
        assert_eq!(answer.partition().sizes(), [12; 3], "{metric:?}");
        assert!(
            answer.stability().unwrap().iter().all(|&it| it > 0.85),
            "{metric:?}"
        );
        match answer.baseline() {
            Some(baseline) => assert!(baseline < answer.scores.mean, "{metric:?}"),
            None => assert_eq!(metric, Metric::Precomputed),
        }
        assert_exports(&outcome);
    }
}

#[test]
fn methods_stand_side_by_side() {
    let settings = Settings {
        methods: vec![Method::Medoids, Method::Ward, Method::Average],
        ..with_ks([3])
    };
    let outcome = run(Metric::Euclidean, settings);
    let report = json_of(&outcome);
    for (at, name) in ["medoids k=3", "ward k=3", "average k=3"]
        .iter()
        .enumerate()
    {
        let found = &report["clusterings"][at];
        assert_eq!(found["name"], *name);
        assert!(found["baseline"].is_number());
        assert_eq!(found["clusters"][0]["medoid"].is_object(), at == 0);
    }
    assert_exports(&outcome);
}

#[test]
fn a_category_has_a_level_in_place_of_a_mean() {
    let outcome = run(Metric::Gower, with_ks([3]));
    let found = &json_of(&outcome)["clusterings"][0];
    let first = &found["clusters"][0];
    assert!(found["inertia"].is_null() && first["center"][3].is_null());
    assert_close(first["center"][0].as_f64().unwrap(), 30.0, 1.0);
    assert_eq!(
        first["commonest"],
        json!([{"column": "plan", "level": "free", "share": 1.0}])
    );
    let text = render(&outcome, Format::Text);
    let medoid = format!("row {}", first["medoid"]["row"]);
    assert!(
        text.contains("plan 100% free") && text.contains(&medoid),
        "{text}"
    );
    assert!(!text.contains("inertia"));
}

#[test]
fn a_centre_on_the_date_line_stays_there() {
    let report = json_of(&run(Metric::Haversine, with_ks([3])));
    let center = &report["clusterings"][0]["clusters"][0]["center"];
    assert_close(center[0].as_f64().unwrap(), 10.0, 1.0);
    assert_close(center[1].as_f64().unwrap().abs(), 180.0, 1.0);
}

#[test]
fn a_method_tried_beside_the_sweep_leaves_the_headline() {
    let progress = Progress::default();
    let study = study(&to_csv(&blobs(50, 2, 1, 0.0, 3)), Settings::default()).unwrap();
    let mut sweep = Sweep::new(study, EXACT_UP_TO, &progress);
    sweep.run().unwrap();
    let before = facts::headline(&sweep.outcome());
    for method in [Method::Average, Method::Medoids] {
        sweep.add_for(method, &[2, 3, 4]).unwrap();
    }
    let with_method = before.replace("k = ", "k-means k = ");
    assert_eq!(facts::headline(&sweep.outcome()), with_method);
}

#[test]
fn coverage_names_the_noise_label() {
    let settings = Settings {
        noise_label: Some("c".to_owned()),
        ..with_labels("label")
    };
    let text = render(&run(Metric::Euclidean, settings), Format::Text);
    assert!(text.contains("12 labelled c"), "{text}");
}
