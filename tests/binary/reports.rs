//! The command line, as scripts use it.

use std::fs;

use serde_json::Value;

use crate::{files_in, folder_with_rows, printed, shell};

#[test]
fn input_comes_from_a_file_a_pipe_or_the_penguins() {
    let folder = folder_with_rows(60);
    for line in [
        "silhouette data.csv",
        "silhouette < data.csv",
        "gzip < data.csv | silhouette -",
    ] {
        assert!(
            printed(folder.path(), line).contains(" · 60 rows · 4 features · "),
            "{line}"
        );
    }
    assert!(printed(folder.path(), "silhouette").starts_with("penguins.csv · 342 of 344 rows"));
    assert!(printed(folder.path(), "silhouette --example five-points").contains("Best is `k3`"));
}

#[test]
fn faults_get_one_line_and_a_status() {
    let folder = folder_with_rows(60);
    for (arguments, status, words) in [
        (
            "nowhere.csv",
            1,
            "nowhere.csv: cannot be read: No such file",
        ),
        (".", 1, "Parquet"),
        ("data.csv --labels z", 2, "no column is named `z`"),
        ("data.csv -o out.png", 2, "must end in"),
        ("data.csv -o data.csv", 1, "it is the input file"),
        ("-o data.csv < data.csv", 1, "it is the input file"),
        ("data.csv -o none/out.csv", 1, "cannot write none/out.csv"),
        ("data.csv --format csv > /dev/full", 1, "No space left"),
    ] {
        let output = shell(folder.path(), &format!("silhouette {arguments}"));
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(
            output.status.code() == Some(status)
                && message.contains(words)
                && message.lines().count() == 1,
            "{arguments}: {message}"
        );
    }
    assert_eq!(
        shell(folder.path(), "silhouette -k 1").status.code(),
        Some(2)
    );
}

#[test]
fn a_closed_pipe_is_a_quiet_success() {
    let output = shell(
        folder_with_rows(9000).path(),
        "set -o pipefail; silhouette data.csv -k 2 --format csv | head -1",
    );
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn the_extension_implies_the_format_and_a_failed_write_keeps_the_old_file() {
    let folder = folder_with_rows(900);
    for (name, start) in [
        ("out.csv", "a,b,c,d,cluster,"),
        ("out.json", "{"),
        ("out.svg", "<svg"),
        ("out.txt", "data.csv · "),
    ] {
        printed(folder.path(), &format!("silhouette data.csv -o {name}"));
        assert!(
            fs::read_to_string(folder.path().join(name))
                .unwrap()
                .starts_with(start)
        );
    }
    let before = (
        files_in(folder.path()),
        fs::read(folder.path().join("out.csv")).unwrap(),
    );
    assert_eq!(
        shell(
            folder.path(),
            "ulimit -f 8; silhouette data.csv -k 5 -o out.csv"
        )
        .status
        .code(),
        Some(1)
    );
    assert_eq!(
        (
            files_in(folder.path()),
            fs::read(folder.path().join("out.csv")).unwrap()
        ),
        before
    );
}

#[test]
fn past_100_000_rows_a_report_is_an_estimate_that_threads_do_not_change() {
    let folder = folder_with_rows(100_001);
    let report = |options: &str| {
        serde_json::from_str::<Value>(&printed(
            folder.path(),
            &format!("silhouette data.csv --format json {options}"),
        ))
        .unwrap()
    };
    let (alone, among) = (
        &report("-k 3 --threads 1")["clusterings"][0],
        &report("-k 2,3 --threads 3")["clusterings"][1],
    );
    assert_eq!(alone, among);
    assert!(alone["exact"] == false && (1e-9..=0.002).contains(&alone["margin"].as_f64().unwrap()));
    assert_eq!(
        report("-k 3 --metric cosine")["clusterings"][0]["margin"],
        0.0
    );
}

#[test]
fn help_the_man_page_and_completions_come_from_the_flags() {
    let folder = tempfile::tempdir().unwrap();
    for (option, sign) in [
        ("--help", "Examples:"),
        ("--man", ".TH silhouette"),
        ("--completions bash", "complete -F"),
    ] {
        let text = printed(folder.path(), &format!("silhouette {option}"));
        assert!(text.contains(sign) && text.contains("attach"), "{option}");
    }
}

#[test]
fn exclude_reads_its_rows_from_a_file() {
    let folder = folder_with_rows(60);
    fs::write(folder.path().join("rows.txt"), "3\r\n7-9, 60\n\n8\n").unwrap();
    let export = |rows: &str| {
        printed(
            folder.path(),
            &format!("silhouette data.csv -k 3 --format csv --exclude {rows}"),
        )
    };
    let csv = export("@rows.txt");
    // The header is line 0, so a row's line is its number.
    let unscored: Vec<usize> = csv
        .lines()
        .enumerate()
        .filter(|(_, line)| line.ends_with(",,,,,"))
        .map(|(row, _)| row)
        .collect();
    assert_eq!(unscored, [3, 7, 8, 9, 60]);
    assert_eq!(csv, export("3,7-9,60"));
}

#[test]
fn a_bad_file_of_rows_is_refused_with_its_cause() {
    let folder = folder_with_rows(60);
    fs::write(folder.path().join("words.txt"), "3\nfour\n").unwrap();
    fs::write(folder.path().join("zero.txt"), "0\n").unwrap();
    for (file, cause) in [
        ("nowhere.txt", "No such file"),
        ("words.txt", "`four` is not a whole number"),
        ("zero.txt", "rows are counted from 1"),
    ] {
        let output = shell(
            folder.path(),
            &format!("silhouette data.csv --exclude @{file}"),
        );
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(2), "{message}");
        assert!(
            message.contains(file) && message.contains(cause),
            "{message}"
        );
    }
}

/// The command that a page gives for repeating it.
fn command_in(page: &str) -> String {
    let (_, rest) = page.split_once("<pre><code>").unwrap();
    let (command, _) = rest.split_once("</code>").unwrap();
    command.replace("&lt;", "<")
}

#[test]
fn a_page_holds_a_long_list_of_excluded_rows_itself() {
    let folder = folder_with_rows(1200);
    let folder = folder.path();
    let options = "data.csv -k 3 --exclude @rows.txt";
    printed(folder, "seq 1 2 1200 > rows.txt; mkdir tmp");
    let page = printed(
        folder,
        &format!("TMPDIR=tmp silhouette {options} --format html"),
    );
    let report = printed(folder, &format!("silhouette {options}"));
    assert!(files_in(&folder.join("tmp")).is_empty());

    fs::remove_file(folder.join("rows.txt")).unwrap();
    let repeated = printed(folder, &command_in(&page));
    assert!(repeated.contains("600 of 1,200 rows"), "{repeated}");
    assert_eq!(repeated.lines().nth(1), report.lines().nth(1));
}

/// `data.csv`: two groups with their labels. 999 stands for a gap in `age`, and is a real value of `spend`.
fn folder_with_codes() -> tempfile::TempDir {
    let mut text = "age,spend,weight,kind\n".to_owned();
    for row in 0..60 {
        let group = row % 2;
        let age = if row % 5 == 0 {
            999
        } else {
            20 + 30 * group + row % 7
        };
        let spend = 969 + 500 * group + row;
        let weight = 50 + 40 * group + row % 9;
        text += &format!("{age},{spend},{weight},g{group}\n");
    }
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("data.csv"), text).unwrap();
    folder
}

#[test]
fn the_command_for_labels_keeps_a_code_that_na_cannot_name() {
    let folder = folder_with_codes();
    let line = "silhouette data.csv --labels kind -k 5";
    let page = printed(folder.path(), &format!("{line} --format html"));
    let export = |line: &str| printed(folder.path(), &format!("{line} --format csv"));
    assert!(command_in(&page).contains("--labels kind"));
    assert_eq!(export(&command_in(&page)), export(line));
}

#[test]
fn every_format_tells_of_a_doubtful_reading() {
    let folder = tempfile::tempdir().unwrap();
    let table = "a;b\n1,250;3\n2,500;4\n7,125;9\n8,375;8\n";
    fs::write(folder.path().join("data.csv"), table).unwrap();
    for format in ["text", "json", "csv", "svg", "html", "profile"] {
        let line = format!("silhouette data.csv --format {format} 2>&1");
        assert!(
            printed(folder.path(), &line).contains("can be read two ways"),
            "{format}"
        );
    }
}

#[test]
fn an_export_tells_of_codes_and_fills() {
    let folder = folder_with_codes();
    let said = printed(folder.path(), "silhouette data.csv -k 2 -o rows.csv 2>&1");
    assert!(said.contains("999 taken as missing in 12 cells"), "{said}");
    assert!(
        said.contains("12 missing values filled from the nearest rows"),
        "{said}"
    );
}
