//! Naming clusters, saving them as a model, and placing other rows.

use std::fmt::Write as _;
use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::pty::Pty;
use crate::{files_in, folder_with_rows, printed, shell};

/// Written by the first release with models. Never write it again: every later one must open it as it is.
const VERSION_1: &str = include_str!("../models/penguins-v1.json");

fn column(csv: &str, name: &str) -> Vec<String> {
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    let at = reader.headers().unwrap().iter().position(|it| it == name);
    let cell = |record: csv::Result<csv::StringRecord>| record.unwrap()[at.unwrap()].to_owned();
    reader.records().map(cell).collect()
}

#[track_caller]
fn assert_refused(folder: &Path, line: &str, status: i32, cause: &str) {
    let output = shell(folder, line);
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(status), "{line}: {message}");
    assert!(message.contains(cause), "{line}: {message}");
}

/// `data.csv` has an id, a category, a long tail with a code for missing, gaps, and places.
/// `turned.csv` has the same columns in another order.
fn mixed_folder() -> tempfile::TempDir {
    let mut data = "id,plan,spend,age,lon,lat\n".to_owned();
    let mut turned = "age,lat,id,lon,plan,spend\n".to_owned();
    for row in 0..90_u32 {
        let id = format!("secret-{row}");
        let plan = ["basic", "plus", "pro"][(row * 7 % 11 % 3) as usize];
        let spend = match row % 29 {
            0 => -999.0,
            _ => 1.08_f64.powi((row * 37 % 89) as i32),
        };
        let age = match row % 6 {
            1 => String::new(),
            _ => (20 + row * 13 % 47).to_string(),
        };
        let lon = f64::from(100 + row * 17 % 71) + 0.25;
        let lat = f64::from(row * 23 % 59) + 0.5;
        writeln!(data, "{id},{plan},{spend:.3},{age},{lon},{lat}").unwrap();
        writeln!(turned, "{age},{lat},{id},{lon},{plan},{spend:.3}").unwrap();
    }
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("data.csv"), data).unwrap();
    fs::write(folder.path().join("turned.csv"), turned).unwrap();
    folder
}

#[test]
fn a_model_gives_its_own_rows_their_clusters_in_any_order_of_columns() {
    let folder = mixed_folder();
    let folder = folder.path();
    for options in [
        "",
        "--names x,y,z,w --missing median --scale minmax",
        "--na=-999 --log spend --scale zscore --pca 2",
        "--scale log --metric manhattan --method medoids",
        "--metric cosine",
        "--metric correlation --method ward",
        "--metric gower",
        "--metric braycurtis --scale minmax --method average",
        "--metric haversine",
        "--method mixture",
    ] {
        let save = format!("silhouette data.csv -k 4 {options} --save-model m.json --format csv");
        let fitted = printed(folder, &save);
        let model = fs::read_to_string(folder.join("m.json")).unwrap();
        assert!(!model.contains("secret"), "{options}");
        for file in ["data.csv", "turned.csv"] {
            let placed = printed(
                folder,
                &format!("silhouette {file} --model m.json --format csv"),
            );
            assert_eq!(
                column(&placed, "cluster"),
                column(&fitted, "cluster"),
                "{file} {options}"
            );
            let [now, then] = [&placed, &fitted].map(|csv| column(csv, "silhouette_s"));
            for (now, then) in now.iter().zip(then).filter(|(now, _)| !now.is_empty()) {
                let change = now.parse::<f64>().unwrap() - then.parse::<f64>().unwrap();
                assert!(change.abs() < 1e-5, "{file} {options}");
            }
        }
    }
}

#[test]
fn a_version_1_model_places_one_row_without_scores() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("m.json"), VERSION_1).unwrap();
    let header = "body_mass_g,bill_length_mm,bill_depth_mm,flipper_length_mm";
    for (row, results) in [
        ("3700,38,18,188", "A,,,,,false"),
        ("3900,49,19,197", "B,,,,,false"),
        ("5100,,15,217", "C,,,,,false"),
        ("51000,47,15,217", "C,,,,,true"),
    ] {
        fs::write(folder.join("one.csv"), format!("{header}\n{row}\n")).unwrap();
        let csv = printed(folder, "silhouette one.csv --model m.json --format csv");
        assert_eq!(
            csv.lines().nth(1),
            Some(format!("{row},{results}").as_str())
        );
    }
    for format in ["text", "json", "svg", "html", "profile"] {
        let line = format!("silhouette one.csv --model m.json --format {format}");
        assert!(!printed(folder, &line).contains("NaN"), "{format}");
    }
    let text = printed(folder, "silhouette one.csv --model m.json");
    assert!(
        text.contains("A: 39% to 0%, B: 25% to 0% and C: 36% to 100%"),
        "{text}"
    );

    let mut pty = Pty::run(folder, "exec silhouette one.csv --model m.json");
    pty.wait_for("1 row placed in the model's cluster C");
    assert_eq!(pty.send("q").wait_for_exit(), 0);
    assert!(pty.text().contains("silhouette one.csv --model m.json"));
}

#[test]
fn gaps_and_new_levels_are_counted_and_held_rows_are_announced() {
    let folder = mixed_folder();
    let folder = folder.path();
    let warning = |options: &str| {
        let line = format!("silhouette data.csv -k 3 {options} --save-model m.json");
        String::from_utf8(shell(folder, &line).stderr).unwrap()
    };
    assert_eq!(warning("--missing median"), "");
    assert!(warning("--missing nearest").contains("values of some rows"));
    assert!(warning("--missing drop --metric gower").contains("values of some rows"));

    let rows = "plan,spend,age,lon,lat\ngold,5,30,120,10\nplus,-999,40,130,20\npro,9,50,140,30\n";
    fs::write(folder.join("new.csv"), rows).unwrap();
    let output = shell(folder, "silhouette new.csv --model m.json --format csv");
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(said.contains("does not know the level in 1 cell"), "{said}");
    assert!(said.contains("filled in 1 row"), "{said}");
    let clusters = column(&String::from_utf8(output.stdout).unwrap(), "cluster");
    assert_eq!(clusters.iter().filter(|it| !it.is_empty()).count(), 3);
}

#[test]
fn an_export_reopens_without_far_among_its_features() {
    let folder = folder_with_rows(60);
    let json = printed(
        folder.path(),
        "silhouette data.csv -k 3 --save-model m.json >/dev/null && echo 90,0,0,0 >> data.csv \
         && silhouette data.csv --model m.json -o placed.csv \
         && silhouette placed.csv -k 3 --metric gower --format json",
    );
    let report: Value = serde_json::from_str(&json).unwrap();
    assert_eq!(
        report["input"]["features"],
        serde_json::json!(["a", "b", "c", "d"])
    );
}

#[test]
fn faults_name_their_cause() {
    let folder = folder_with_rows(40);
    let folder = folder.path();
    printed(
        folder,
        "silhouette data.csv -k 3 --scale zscore --save-model m.json",
    );
    let model = fs::read_to_string(folder.join("m.json")).unwrap();
    for (text, cause) in [
        (model[..200].to_owned(), "is damaged"),
        (
            model.replace("\"version\":1", "\"version\":2"),
            "version 2 model",
        ),
        (
            model.replace("\"rescale\":[", "\"rescale\":[{\"origin\":0,\"width\":1},"),
            "its scaling",
        ),
        (
            model.replace("\"name\":\"2\"", "\"name\":\"1\""),
            "two clusters",
        ),
        ("{}".to_owned(), "is not a model"),
    ] {
        fs::write(folder.join("bad.json"), text).unwrap();
        assert_refused(folder, "silhouette data.csv --model bad.json", 1, cause);
    }
    let before = files_in(folder);
    for (line, status, cause) in [
        (
            "cut -d, -f1-3 data.csv | silhouette --model m.json",
            1,
            "lacks the model's column `d`",
        ),
        (
            "silhouette data.csv --model none.json",
            1,
            "cannot read none.json",
        ),
        (
            "silhouette data.csv --model m.json -k 3",
            2,
            "--k cannot be used with --model",
        ),
        (
            "silhouette data.csv --model m.json --scale none",
            2,
            "its own scaling",
        ),
        (
            "silhouette data.csv --model m.json -o m.json",
            1,
            "it is the input",
        ),
        (
            "silhouette data.csv --save-model data.csv",
            1,
            "it is the input",
        ),
        (
            "silhouette data.csv --save-model x.json -o ./x.json",
            2,
            "a file of its own",
        ),
        (
            "printf '0,1,4\\n1,0,3\\n4,3,0\\n' | silhouette --save-model x.json",
            2,
            "given matrix",
        ),
        (
            "silhouette data.csv -k 3 --names a,b",
            2,
            "2 names for the 3 clusters",
        ),
        (
            "silhouette data.csv -k 3 --names a,b,a",
            2,
            "`a` is the name of two clusters",
        ),
    ] {
        assert_refused(folder, line, status, cause);
    }
    assert_eq!(files_in(folder), before);

    let line = "silhouette data.csv -k 2 --metric gower --columns id,age --save-model m.json";
    assert_refused(mixed_folder().path(), line, 1, "no ids or text");
}

#[test]
fn names_replace_the_numbers_and_come_back_in_the_printed_command() {
    let folder = folder_with_rows(60);
    let folder = folder.path();
    let names = "--names 'old, rich' --names young";
    let numbered = printed(folder, "silhouette data.csv -k 2 --format csv");
    let named = printed(
        folder,
        &format!("silhouette data.csv -k 2 {names} --format csv"),
    );
    let name = |number: &String| if number == "1" { "old, rich" } else { "young" };
    let expected: Vec<&str> = column(&numbered, "cluster").iter().map(name).collect();
    assert_eq!(column(&named, "cluster"), expected);

    let mut pty = Pty::run(folder, &format!("exec silhouette data.csv -k 2 {names}"));
    pty.wait_for("old, ri");
    assert_eq!(pty.send("q").wait_for_exit(), 0);
    assert!(pty.text().contains(names), "{}", pty.text());
}
