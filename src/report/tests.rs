mod body;
mod kinds;
mod profile;

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;

use super::*;
use crate::settings::{Input, ReadOptions, Settings, Source};
use crate::testing::*;

const HOSTILE: &str = "=name,x,<g>\n=1+1,+13%,<b>&\n@cmd,-2%,<b>&\n-,5%,\x1b[2J\n-a,-,\x1b[2J\n\"a,\"\"b\",7%,\x1b[2J\n";

fn render(outcome: &Outcome, format: Format) -> String {
    let mut bytes = Vec::new();
    Report {
        input: &input("table.csv"),
        outcome,
        chosen: outcome.answer(),
        ascii: false,
    }
    .write(format, None, &mut bytes, &Progress::default())
    .unwrap();
    String::from_utf8(bytes).unwrap()
}

fn input(path: impl Into<std::path::PathBuf>) -> Input {
    Input {
        source: Source::File(path.into()),
        exclude: Default::default(),
        attach: None,
        model: None,
        options: ReadOptions::default(),
    }
}

#[test]
fn text() {
    insta::assert_snapshot!(
        "penguins",
        render(
            &analyse(
                PENGUINS,
                Settings {
                    ks: vec![2, 3],
                    ..with_labels("species")
                }
            )
            .unwrap(),
            Format::Text
        )
    );
    insta::assert_snapshot!(
        "five_points",
        render(
            &analyse(FIVE_POINTS, with_labels("k2,k3,k4,k5")).unwrap(),
            Format::Text
        )
    );
}

#[test]
fn json_has_the_promised_fields() {
    let report: serde_json::Value = serde_json::from_str(&render(
        &analyse(PENGUINS, with_ks(2..=3)).unwrap(),
        Format::Json,
    ))
    .unwrap();
    let at = |path: &str| report.pointer(path).unwrap_or_else(|| panic!("no {path}"));
    let facts = [
        "/input/rows",
        "/input/rows_used",
        "/input/scale",
        "/input/columns/7/role",
        "/verdict/best",
        "/verdict/structure",
        "/clusterings/0/clusters/0/size",
        "/clusterings/0/margin",
    ];
    assert_eq!(
        facts.map(|path| at(path).to_string()).join(" "),
        r#"344 342 "zscore" "date" "k=2" true 219 0.0"#
    );
    for (path, wanted) in [
        ("silhouette", 0.53154),
        ("inertia", 565.7076),
        ("clusters/1/center/0", 47.50488),
    ] {
        assert_close(
            at(&format!("/clusterings/0/{path}")).as_f64().unwrap(),
            wanted,
            1e-4,
        );
    }
}

#[test]
fn csv_keeps_cells_as_typed_but_for_formulas() {
    let csv = render(&analyse(HOSTILE, with_labels("<g>")).unwrap(), Format::Csv);
    let lines: Vec<&str> = csv.lines().collect();
    assert_eq!(
        lines[0],
        "'=name,x,<g>,cluster,neighbor,silhouette_a,silhouette_b,silhouette_s"
    );
    assert_eq!(
        lines[1],
        format!("'=1+1,+13%,<b>&,<b>&,\x1b[2J,15.0,7.0,{}", -8.0 / 15.0)
    );
    assert!(
        lines[2].starts_with("'@cmd,-2%,")
            && lines[3].starts_with("-,5%,")
            && lines[5].starts_with("\"a,\"\"b\",7%,")
    );
    assert_eq!(lines[4], "'-a,-,\x1b[2J,,,,,");
}

#[test]
fn an_export_opens_again_with_the_same_features() {
    let first = analyse(PENGUINS, with_ks([3])).unwrap();
    let second = analyse(&render(&first, Format::Csv), with_ks([3])).unwrap();
    let twice = render(&second, Format::Csv);
    assert!(twice.lines().next().unwrap().ends_with(
        "silhouette_s,cluster_2,neighbor_2,silhouette_a_2,silhouette_b_2,silhouette_s_2"
    ));
    assert_eq!(
        analyse(&twice, with_ks([3])).unwrap().best().scores.mean,
        first.best().scores.mean
    );
}

#[test]
fn names_stay_text_in_svg_and_in_the_text_report() {
    let outcome = analyse(HOSTILE, with_labels("<g>")).unwrap();
    let svg = render(&outcome, Format::Svg);
    let text = render(&outcome, Format::Text);
    assert!(svg.contains("&lt;b&gt;&amp;") && !svg.contains("<b>") && !svg.contains('\x1b'));
    assert!(text.contains("\\x1b[2J") && !text.contains('\x1b'));
}

#[test]
fn the_figure_does_not_grow_with_the_rows() {
    let size = |rows| {
        render(
            &analyse(&to_csv(&blobs(rows, 1, 3, 9.0, 1)), with_ks(2..=4)).unwrap(),
            Format::Svg,
        )
        .len()
    };
    assert!(size(20_000) < size(2000) + 500 && size(2000) < 30_000);
}

#[test]
fn the_command_spells_out_what_was_applied_and_quotes_it() {
    let text =
        "a b,it's,-c,d\x1b,g\n1,5,2,1,x\n2,3,9,7,x\n8,1,4,3,y\n9,2,1,4,y\n7,7,7,8,y\n1,1,2,2,x\n";
    let command = |file: &str, settings| {
        let outcome = analyse(text, settings).unwrap();
        command::reproduce(&input(file), &outcome.study, outcome.best(), false)
    };
    let names = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect();
    assert_eq!(
        command(
            "my $file.csv",
            Settings {
                ignore: names(&["it's", "-c"]),
                exclude: vec![5, 0, 1],
                ..with_ks([2])
            }
        ),
        r"silhouette 'my $file.csv' --k 2 --ignore 'it'\''s' --ignore=-c --scale none --exclude 1-2,6"
    );
    assert_eq!(
        command(
            "-f.csv",
            Settings {
                columns: names(&["d\x1b"]),
                seed: 4,
                ..with_labels("g")
            }
        ),
        r"silhouette ./-f.csv --labels g --columns $'d\033' --scale none --seed 4"
    );
}

#[test]
fn a_write_is_whole_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.csv");
    fs::write(&path, "old").unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
    let destination = Destination::new(&path, &input("elsewhere.csv")).unwrap();

    let failing = destination.write(&Progress::default(), |out| {
        out.write_all(&[b'x'; 100_000])
            .and(Err(io::ErrorKind::StorageFull.into()))
    });
    assert_refused(failing, "no storage space");
    assert_eq!(
        (
            fs::read_to_string(&path).unwrap(),
            fs::read_dir(&folder).unwrap().count()
        ),
        ("old".to_owned(), 1)
    );

    destination
        .write(&Progress::default(), |out| out.write_all(b"new"))
        .unwrap();
    assert_eq!(
        (
            fs::read_to_string(&path).unwrap(),
            fs::metadata(&path).unwrap().permissions().mode() & 0o777
        ),
        ("new".to_owned(), 0o640)
    );
}

#[test]
fn a_failure_gives_its_whole_cause_and_never_the_drafts_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.csv");
    let destination = Destination::new(&path, &input("elsewhere.csv")).unwrap();
    let failing = destination.write(&Progress::default(), |_| {
        Err(io::Error::other("a fault at path 3"))
    });
    assert_refused(failing, "a fault at path 3");

    folder.close().unwrap();
    let error = destination
        .write(&Progress::default(), |_| Ok(()))
        .unwrap_err();
    let cause = File::open(&path).unwrap_err();
    assert_eq!(
        error.to_string(),
        format!("cannot write {}: {cause}", path.display())
    );
}

#[test]
fn no_name_of_an_input_is_a_destination() {
    let folder = tempfile::tempdir().unwrap();
    let [data, soft, hard] =
        ["data.csv", "soft.csv", "hard.csv"].map(|name| folder.path().join(name));
    fs::write(&data, "x")
        .and(std::os::unix::fs::symlink(&data, &soft))
        .and(fs::hard_link(&data, &hard))
        .unwrap();
    for path in [&data, &soft, &hard] {
        assert_refused(
            Destination::new(path, &input(&data)),
            "it is the input file",
        );
        assert_refused(
            Destination::new(
                path,
                &Input {
                    attach: Some(data.clone()),
                    ..input("other")
                },
            ),
            "it is the input file",
        );
    }
}
