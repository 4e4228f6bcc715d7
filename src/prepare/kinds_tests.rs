//! Categories, matrices, places and components.

use ndarray::{ArcArray2, array};

use super::*;
use crate::error::Result;
use crate::progress::Progress;
use crate::settings::{Method, Metric, Missing, Noise, ReadOptions, Scale, Settings};
use crate::table::Table;
use crate::testing::{assert_close, assert_refused, study, table};

const SQUARE: &str = ",a,b,c,d\na,0,1,2,4\nb,1,0,3,5\nc,2,3,0,6\nd,4,5,6,0\n";

fn select(text: &str, settings: &Settings) -> Result<(Features, ArcArray2<f64>)> {
    Features::select(&table(text)?, settings)
}

fn under(metric: Metric) -> Settings {
    Settings {
        metric: Some(metric),
        ..Settings::default()
    }
}

#[test]
fn every_form_of_a_matrix_gives_the_same_distances() {
    let expected = array![
        [0., 1., 2., 4.],
        [1., 0., 3., 5.],
        [2., 3., 0., 6.],
        [4., 5., 6., 0.]
    ];
    for text in [
        SQUARE,
        "0,1,2,4\n1,0,3,5\n2,3,0,6\n4,5,6,0\n",
        ",b,a,c,d\na,1,0,2,4\nb,0,1,3,5\nc,3,2,0,6\nd,5,4,6,0\n",
        ",0,1,2,3\n0,0,1,2,4\n1,1,0,3,5\n2,2,3,0,6\n3,4,5,6,0\n",
        ",a,b,c,d\na,0,,,\nb,1,0,,\nc,2,3,0,\nd,4,5,6,0\n",
        ",a,b,c,d\na,,,,\nb,1,,,\nc,2,3,,\nd,4,5,6,\n",
        ",a,b,c,d\na,0,1,2,4\nb,,0,3,5\nc,,,0,6\nd,,,,0\n",
        ",a,b,c,d\na,,1,2,4\nb,,,3,5\nc,,,,6\nd,,,,\n",
        ",a,b,c,d\na,0\nb,1,0\nc,2,3,0\nd,4,5,6,0\n",
        ",a,b,c\nb,1,,\nc,2,3,\nd,4,5,6\n",
        ",b,c,d\na,1,2,4\nb,,3,5\nc,,,6\n",
        "  a b c\nb 1\nc 2 3\nd 4 5 6\n",
        "0\n1,0\n2,3,0\n4,5,6,0\n",
        "1\n2 3\n4 5 6\n",
        "4\na\nb 1\nc 2 3\nd 4 5 6\n",
        "0,0,0,0\n1,0,0,0\n2,3,0,0\n4,5,6,0\n",
    ] {
        let (features, matrix) = select(text, &Settings::default()).unwrap();
        assert_eq!(features.metric, Metric::Precomputed, "{text}");
        assert_eq!(matrix, expected, "{text}");
    }
}

#[test]
fn a_bad_distance_is_named_unless_its_row_is_excluded() {
    for (cell, fault) in [
        ("9", "row 3, column \"d\" is 9"),
        ("-6", "negative, but row 3, column \"d\""),
        ("", "row 3, column \"d\" is missing"),
    ] {
        let text = SQUARE.replace("0,6", &format!("0,{cell}"));
        let fault = fault.replace("\"d\"", &crate::words::quoted("d"));
        assert_refused(select(&text, &Settings::default()), &fault);
        let settings = Settings {
            exclude: vec![2],
            ..Settings::default()
        };
        let matrix = select(&text, &settings).unwrap().1;
        assert_eq!(matrix, array![[0., 1., 4.], [1., 0., 5.], [4., 5., 0.]]);
    }
}

#[test]
fn categories_are_coded_filled_and_never_scaled() {
    let text = "plan,age\nb,10\na,20\nb,30\n,40\nc,50\nb,60\n";
    let settings = Settings {
        missing: Missing::Median,
        ..under(Metric::Gower)
    };
    let (mut features, mut matrix) = select(text, &settings).unwrap();
    features
        .preparation
        .scale(Scale::Log, &features.spreads, &mut matrix);
    assert_eq!(matrix.column(0).to_vec(), [1., 0., 1., 1., 2., 1.]);
    let others = table("plan,age\nc,1\nnew,2\n").unwrap();
    assert_eq!(features.levels[0].encode(&others, 0), [2., 3.]);
}

#[test]
fn auto_goes_by_the_kinds_of_columns() {
    let metric_of = |header: &str, rows: usize, settings: &Settings| {
        let mut text = format!("{header}\n");
        for row in 0..rows {
            text += &format!("p{},q{},{}.5\n", row % 3, row % 4, row * row % 17);
        }
        select(&text, settings).unwrap().0.metric
    };
    let auto = Settings::default();
    assert_eq!(metric_of("plan,device,age", 30, &auto), Metric::Gower);
    assert_eq!(metric_of("plan,device,age", 29, &auto), Metric::Euclidean);
    assert_eq!(metric_of("plan,label,age", 30, &auto), Metric::Euclidean);
    let named = Settings {
        columns: vec!["plan,age".to_owned()],
        ..Settings::default()
    };
    assert_eq!(metric_of("plan,device,age", 20, &named), Metric::Gower);
}

#[test]
fn none_is_a_level_of_a_category_however_common() {
    let mut text = "pool,rare,gappy,remark,seen,size\n".to_owned();
    for row in 0..40 {
        let pool = if row % 4 == 0 { "Yes" } else { "None" };
        let rare = if row == 7 { "Yes" } else { "-" };
        let gappy = ["a", "b", "NA", "NA", ""][row % 5];
        let [remark, seen] = match row % 3 {
            0 => [format!("remark {row}"), format!("2024-01-{}", row / 3 + 1)],
            _ => ["-".to_owned(), "-".to_owned()],
        };
        text += &format!("{pool},{rare},{gappy},{remark},{seen},{row}.5\n");
    }
    let study = study(&text, Settings::default()).unwrap();
    assert_eq!(study.metric, Metric::Gower);
    let roles = study.features.roles.iter().map(|it| it.role.name());
    assert_eq!(
        roles.collect::<Vec<_>>().join(" "),
        "feature feature category text date feature"
    );
    let missing = [0, 1, 2, 3, 4, 5].map(|column| study.missing_cells(column));
    assert_eq!(missing, [0, 0, 24, 26, 26, 0]);
}

#[test]
fn na_is_a_level_wherever_it_is_a_label() {
    let mut text = "region,size\n".to_owned();
    for row in 0..12 {
        text += &format!("{},{row}.5\n", ["EU", "NA", "NA"][row % 3]);
    }
    let options = ReadOptions {
        na: vec!["none".to_owned()],
        ..ReadOptions::default()
    };
    let table = Table::parse(text.into(), &options, &Progress::default()).unwrap();
    let (features, _) = Features::select(&table, &under(Metric::Gower)).unwrap();
    assert_eq!(features.columns, [0, 1]);
    assert_eq!(features.rows.len(), 12);
}

#[test]
fn latitude_comes_first_and_is_checked() {
    let text = "lng,lat\n170.5,10.5\n-170.5,20.5\n";
    let (mut features, mut matrix) = select(text, &Settings::default()).unwrap();
    features.admit(&table(text).unwrap(), &mut matrix).unwrap();
    assert_eq!(matrix, array![[10.5, 170.5], [20.5, -170.5]]);
    let swapped = "lat,lng\n170.5,10.5\n-170.5,20.5\n";
    assert_eq!(
        select(swapped, &Settings::default()).unwrap().0.metric,
        Metric::Euclidean
    );
    assert_refused(
        study(swapped, under(Metric::Haversine)),
        "a latitude is from -90 to 90",
    );
}

#[test]
fn what_a_metric_cannot_measure_is_left_out_or_refused() {
    let text = "x,y,z\n0.1,0.1,0.1\n0,0,0\n1,2,4\n3,1,2\n";
    let rows = |metric| study(text, under(metric)).unwrap().features.rows.clone();
    assert_eq!(rows(Metric::Correlation), [2, 3]);
    assert_eq!(rows(Metric::Braycurtis), [0, 2, 3]);
    assert_refused(
        study("x,y\n1,2\n3,-1\n", under(Metric::Braycurtis)),
        "row 2",
    );
    let ward = Settings {
        methods: vec![Method::Ward],
        ..Settings::default()
    };
    assert_refused(study(SQUARE, ward), "--method average");
}

#[test]
fn a_component_follows_the_line_that_the_rows_lie_on() {
    let mut matrix = array![[0., 0.], [3., 4.], [6., 8.]].into_shared();
    let mut preparation = Preparation::default();
    preparation
        .project(1, &mut matrix, &Progress::default())
        .unwrap();
    let mut other = array![[9., 12.]].into_shared();
    preparation.steps[0].apply(&mut other);
    assert_close(matrix[[0, 0]].abs(), 5.0, 1e-12);
    assert_close(other[[0, 0]], -2.0 * matrix[[0, 0]], 1e-12);
}

#[test]
fn another_label_can_mean_noise() {
    let table = table("x,label\n0.5,0\n1.5,-1\n2.5,1\n").unwrap();
    let settings = Settings {
        noise_label: Some("0".to_owned()),
        ..Settings::default()
    };
    let features = Features::select(&table, &settings).unwrap().0;
    assert_eq!(
        Labelling::group(&table, &features, 1, Noise::Drop).names,
        ["-1", "1"]
    );
}

#[test]
fn transposed_columns_are_rows() {
    let options = ReadOptions {
        transpose: true,
        ..ReadOptions::default()
    };
    let text = "gene,s1,s2,s3\ng1,1.5,2.5,3.5\ng2,7.5,5.5,9.5\n";
    let table = Table::parse(text.into(), &options, &Progress::default()).unwrap();
    let (features, matrix) = Features::select(&table, &Settings::default()).unwrap();
    assert_eq!(features.names(&table).collect::<Vec<_>>(), ["g1", "g2"]);
    assert_eq!(matrix, array![[1.5, 7.5], [2.5, 5.5], [3.5, 9.5]]);
    assert_eq!(table.cell(2, 0), "s3");
}

#[test]
fn a_first_sample_whose_name_only_ends_like_id_is_kept() {
    let options = ReadOptions {
        transpose: true,
        ..ReadOptions::default()
    };
    let samples = |heading: &str| {
        let text = format!("{heading},Paris,Rome\n32,20,22\n40,34,20\n");
        let table = Table::parse(text.into(), &options, &Progress::default());
        table.unwrap().rows()
    };
    for sample in ["Madrid", "MADRID", "lipid", "COVID"] {
        assert_eq!(samples(sample), 3, "{sample}");
    }
    for id in [
        "spot_id", "Spot ID", "spot.id", "spotId", "SpotID", "Geneid", "ENTREZID",
    ] {
        assert_eq!(samples(id), 2, "{id}");
    }
}
