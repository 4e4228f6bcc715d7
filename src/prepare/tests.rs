use ndarray::{Array2, array};

use super::*;
use crate::settings::{Metric, Missing, Noise, Scale, Settings};
use crate::testing::{PENGUINS, assert_close, assert_refused, table};

fn roles(text: &str, settings: &Settings) -> Vec<&'static str> {
    assign_roles(&table(text).unwrap(), settings)
        .unwrap()
        .iter()
        .map(|assignment| assignment.role.name())
        .collect()
}

/// The role of a first column beside one plain feature.
fn role_of(name: &str, rows: usize, cell: impl Fn(usize) -> String) -> &'static str {
    let rows: String = (0..rows)
        .map(|row| format!("{},{}.5\n", cell(row), row * row % 7))
        .collect();
    roles(&format!("{name},x\n{rows}"), &Settings::default())[0]
}

#[test]
fn penguins() {
    assert_eq!(
        roles(PENGUINS, &Settings::default()).join(" "),
        "category category feature feature feature feature category date"
    );
}

#[test]
fn whole_numbers_go_by_their_name() {
    for (role, names) in [
        (
            "id",
            &[
                "id",
                "customerID",
                "S.No",
                "order_number",
                "Zip Code",
                "userid",
                "id_client",
                "Kundennummer",
                "rownames",
                "index",
                "",
                "Unnamed: 0",
            ][..],
        ),
        (
            "category",
            &["Class", "true_label", "kmeans_3", "cluster_k4"],
        ),
        (
            "feature",
            &[
                "acid",
                "lines of code",
                "paid",
                "number_of_rooms",
                "class_size",
                "n_clusters",
                "years",
                "body mass index",
            ],
        ),
    ] {
        for name in names {
            assert_eq!(
                role_of(name, 8, |row| (row * row * 13 % 101).to_string()),
                role,
                "{name}"
            );
        }
    }
    assert_eq!(role_of("id", 8, |row| format!("{row}.25")), "feature");
}

#[test]
fn a_first_column_that_counts_is_an_id_from_thirty_rows() {
    assert_eq!(
        [29, 30].map(|rows| role_of("n", rows, |row| (row + 1).to_string())),
        ["feature", "id"]
    );
    assert_eq!(role_of("n", 40, |row| (row * 7 % 40 + 1).to_string()), "id");
    assert_eq!(role_of("n", 40, |row| (row + row / 8).to_string()), "id");
    assert_eq!(role_of("n", 40, |row| (row * row).to_string()), "feature");
}

#[test]
fn dates_words_constants_and_gaps() {
    assert_eq!(
        role_of("year_built", 8, |row| (1990 + row).to_string()),
        "date"
    );
    assert_eq!(
        role_of("joined", 8, |row| (43_843 + 17 * row).to_string()),
        "date"
    );
    assert_eq!(
        role_of("created_at", 8, |row| (1_700_000_000 + 977 * row)
            .to_string()),
        "date"
    );
    assert_eq!(
        role_of("when", 8, |row| format!("2020-01-1{row} 10:00")),
        "date"
    );
    assert_eq!(
        role_of("time", 8, |row| (90 + 3 * row).to_string()),
        "feature"
    );
    assert_eq!(role_of("who", 20, |row| format!("person {row}")), "text");
    assert_eq!(role_of("one", 8, |_| "7".to_owned()), "constant");
    assert_eq!(
        role_of("rare", 8, |row| if row < 3 {
            row.to_string()
        } else {
            String::new()
        }),
        "empty"
    );
}

#[test]
fn words_that_the_file_calls_a_category_are_one_unless_they_name_the_rows() {
    let role = |name: &str, cell: fn(usize) -> String| {
        let mut text = format!("@relation r\n@attribute {name} {{a}}\n@attribute x real\n@data\n");
        for row in 0..300 {
            text += &format!("{},{row}.5\n", cell(row));
        }
        roles(&text, &Settings::default())[0]
    };
    assert_eq!(role("town", |row| format!("t{}", row % 200)), "category");
    assert_eq!(
        role("wave", |row| format!("2024-0{}", row % 3 + 1)),
        "category"
    );
    assert_eq!(
        role("rooms", |row| ["1", "2", "3+"][row % 3].to_owned()),
        "category"
    );
    assert_eq!(role("animal", |row| format!("a{}", row % 299)), "text");
    assert_eq!(role("user_id", |row| format!("u{}", row % 200)), "id");
}

#[test]
fn blocks_of_classes_beside_a_headerless_table_are_no_feature() {
    let text: String = (0..60)
        .map(|row| format!("{}.5 {}.25 {}\n", row % 7, row % 5, row / 20 + 1))
        .collect();
    assert_eq!(
        roles(&text, &Settings::default()),
        ["feature", "feature", "category"]
    );
}

#[test]
fn guesses_give_way() {
    let text = "id,one,x\n1,7,0.5\n2,7,1.5\n9,7,2.5\n";
    assert_eq!(
        roles(
            text,
            &Settings {
                metric: Some(Metric::Cosine),
                ..Settings::default()
            }
        ),
        ["id", "feature", "feature"]
    );
    assert_eq!(
        roles(
            text,
            &Settings {
                columns: vec!["id".to_owned()],
                ..Settings::default()
            }
        ),
        ["feature", "constant", "ignored"]
    );
    assert_eq!(
        roles("id,year\n1,2001\n2,2005\n9,2003\n", &Settings::default()),
        ["id", "feature"]
    );
    assert_refused(
        assign_roles(&table("a,b\nx,y\nz,w\n").unwrap(), &Settings::default()),
        "no numeric column",
    );
}

#[test]
fn an_exact_name_wins_over_splitting_at_commas() {
    let table = table("a,b,\"a,b\"\n1,2,3\n4,5,6\n").unwrap();
    assert_eq!(
        table.find_columns("--columns", &["a,b".to_owned()]),
        Ok(vec![2])
    );
    assert_eq!(
        table.find_columns("--columns", &["b,a".to_owned()]),
        Ok(vec![1, 0])
    );
    assert_refused(
        table.find_columns("--ignore", &["c".to_owned()]),
        "--ignore: no column is named `c`",
    );
}

#[test]
fn missing_values_drop_their_rows_or_take_the_median() {
    let table = table("x,y\n1,5\nNA,6\n2,7\n10,8\n4,\n").unwrap();
    let (dropped, matrix) = Features::select(
        &table,
        &Settings {
            exclude: vec![0],
            missing: Missing::Drop,
            ..Settings::default()
        },
    )
    .unwrap();
    assert_eq!(matrix, array![[2.0, 7.0], [10.0, 8.0]]);
    assert_eq!(
        dropped
            .losses
            .iter()
            .map(Loss::to_string)
            .collect::<Vec<_>>(),
        [
            "2 rows left out for missing values, 1 for `x` and 1 for `y`",
            "1 row excluded"
        ]
    );
    assert_eq!(
        [0, 1, 3].map(|row| dropped.point_of(row)),
        [Err(LeftOut::Excluded), Err(LeftOut::Missing), Ok(1)]
    );
    let (_, filled) = Features::select(
        &table,
        &Settings {
            missing: Missing::Median,
            ..Settings::default()
        },
    )
    .unwrap();
    assert_eq!((filled[[1, 0]], filled[[4, 1]]), (3.0, 6.5));
    assert_refused(
        Features::select(
            &table,
            &Settings {
                exclude: vec![5],
                ..Settings::default()
            },
        ),
        "no row 6",
    );
}

#[test]
fn scalings() {
    let e = std::f64::consts::E;
    for (scale, column, wanted) in [
        (
            Scale::Zscore,
            [1e150, 3e150, 2e150],
            [-1.224_744_871, 1.224_744_871, 0.0],
        ),
        (Scale::Minmax, [2.0, 10.0, 4.0], [0.0, 1.0, 0.25]),
        (
            Scale::Log,
            [1.0 - e, e - 1.0, 0.0],
            [-1.224_744_871, 1.224_744_871, 0.0],
        ),
        (Scale::Zscore, [0.1, 0.1, 0.1], [0.0; 3]),
    ] {
        let mut matrix = Array2::from_shape_fn((3, 1), |(row, _)| column[row]).into_shared();
        let spreads = Spread::of_columns(matrix.view());
        Preparation::default().scale(scale, &spreads, &mut matrix);
        matrix
            .iter()
            .zip(wanted)
            .for_each(|(&got, wanted)| assert_close(got, wanted, 1e-9));
    }
}

#[test]
fn the_limits_on_values_are_those_that_the_errors_name() {
    let check = |value: f64| {
        let spreads = Spread::of_columns(array![[0.0], [value]].view());
        check_range(&spreads, |_| "x".to_owned())
    };
    assert!(check(-1e151).is_ok() && check(1e-151).is_ok());
    assert_refused(check(-1.1e151), "±1e151");
    assert_refused(check(0.9e-151), "1e-151");
}

#[test]
fn noise_and_blank_labels() {
    let read = |labels: &str, noise| {
        let rows: String = labels
            .split(' ')
            .enumerate()
            .map(|(row, label)| format!("{row}.5,{label}\n"))
            .collect();
        let table = table(format!("x,label\n{rows}")).unwrap();
        let features = Features::select(&table, &Settings::default()).unwrap().0;
        let found = Labelling::group(&table, &features, 1, noise);
        found.check("label").map(|()| {
            (
                found.names.join(" "),
                found.partition.left_out(),
                found.noise,
            )
        })
    };
    assert_eq!(
        read("7 7 -1.0 3 NA", Noise::Drop),
        Ok(("3 7".to_owned(), 2, 1))
    );
    assert_eq!(
        read("7 7 -1 3 NA", Noise::Keep),
        Ok(("-1 3 7".to_owned(), 1, 0))
    );
    assert_eq!(
        read("-1 1 1 -1", Noise::Drop),
        Ok(("-1 1".to_owned(), 0, 0))
    );
    assert_eq!(
        read("None - + None", Noise::Drop),
        Ok(("+ - None".to_owned(), 0, 0))
    );
    assert_eq!(
        read("9007199254740993 9007199254740992", Noise::Drop).map(|found| found.0.len()),
        Ok(33)
    );
    for (labels, names) in [
        ("1.10 1.2 1.1", "1.1 1.2 1.10"),
        ("A 1 01 1", "1 01 A"),
        ("c10 c9 c1", "c1 c9 c10"),
        ("0.5 -2 0.25 -10", "-10 -2 0.25 0.5"),
    ] {
        assert_eq!(read(labels, Noise::Drop), Ok((names.to_owned(), 0, 0)));
    }
    assert_refused(read("a a NA", Noise::Drop), "has 1 cluster");
}

#[test]
fn fitted_steps_treat_other_rows_as_they_treated_their_own() {
    let settings = Settings {
        missing: Missing::Median,
        ..Settings::default()
    };
    let (mut features, mut matrix) =
        Features::select(&table("x,y\n1,5\nNA,6\n2,70\n10,8\n").unwrap(), &settings).unwrap();
    features
        .preparation
        .scale(Scale::Log, &features.spreads, &mut matrix);
    features.suit(Metric::Cosine, &mut matrix).unwrap();

    let mut others = array![[10.0, 8.0], [f64::NAN, 6.0]].into_shared();
    for step in &features.preparation.steps {
        step.apply(&mut others);
    }
    assert_eq!(others, matrix.select(ndarray::Axis(0), &[3, 1]));
}

#[test]
fn na_is_a_label_among_stored_strings() {
    let mut table = table("x,region\n0.5,NA\n1.5,EU\n2.5,\n").unwrap();
    table.columns[1].declared = Some(crate::table::Declared::Strings);
    let features = Features::select(&table, &Settings::default()).unwrap().0;
    let found = Labelling::group(&table, &features, 1, Noise::Drop);
    assert_eq!(found.names, ["EU", "NA"]);
    assert_eq!(found.partition.labels(), [1, 0, 2]);
}
