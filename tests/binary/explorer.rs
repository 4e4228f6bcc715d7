//! Using the explorer.

use std::fs;

use crate::pty::{DOWN, LEFT, Pty, RIGHT, UP};
use crate::{files_in, folder_with_rows, printed};

#[test]
fn arrows_step_k_and_quitting_leaves_the_verdict() {
    let folder = tempfile::tempdir().unwrap();
    let mut pty = Pty::run(folder.path(), "exec silhouette");
    pty.wait_for("groups · mean 0.456");
    pty.send(RIGHT)
        .wait_for("k = 2 · mean 0.532")
        .send(RIGHT)
        .wait_for("k = 3 · mean 0.447")
        .send(UP)
        .wait_for("k = 4 · mean 0.400")
        .send(DOWN)
        .wait_for("k = 3 · mean");
    pty.send(&RIGHT.repeat(9))
        .wait_for("k = 12 · mean")
        .send(LEFT)
        .wait_for("k = 11 · mean");
    assert_eq!(pty.send("q").wait_for_exit(), 0);
    pty.assert_restored();
    assert!(
        pty.text().contains("3 groups with clear gaps")
            && pty
                .text()
                .contains("silhouette --example penguins --k 11 --scale zscore"),
        "{}",
        pty.text()
    );
}

#[test]
fn the_printed_command_gives_the_partition_and_scores_of_the_screen() {
    let folder = folder_with_rows(2500);
    fs::rename(
        folder.path().join("data.csv"),
        folder.path().join("it's $mine.csv"),
    )
    .unwrap();
    let mut pty = Pty::run(folder.path(), "exec silhouette it*.csv");
    pty.wait_for("k = 3 · mean")
        .send(&RIGHT.repeat(2))
        .wait_for("k = 5 · mean");
    pty.send("x")
        .wait_for("2,499 of")
        .wait_for("k = 5 · mean")
        .send("jX")
        .wait_for("Left out cluster")
        .wait_for("k = 5 · mean");
    pty.send("c4jjj 1")
        .wait_for("3 features · z-scored")
        .wait_for("k = 5 · mean");
    pty.send("escreen.csv\r").wait_for("Saved screen.csv");
    pty.send("y").wait_for("Copied: silhouette");
    assert!(
        pty.has_received("\x1b]52;c;c2lsaG91ZXR0ZS"),
        "OSC 52, then `silhouette ` in base 64"
    );
    assert_eq!(pty.send("q").wait_for_exit(), 0);

    let output = String::from_utf8_lossy(&pty.received);
    let command = output.lines().last().unwrap().trim();
    assert_eq!(
        printed(folder.path(), &format!("{command} --format csv")),
        fs::read_to_string(folder.path().join("screen.csv")).unwrap()
    );
}

#[test]
fn keys_work_when_the_data_came_by_pipe() {
    let folder = folder_with_rows(90);
    let mut pty = Pty::run(folder.path(), "cat data.csv | silhouette -k 2..4");
    pty.wait_for("standard input · 90 rows")
        .wait_for("k = 3 · mean")
        .send(RIGHT)
        .wait_for("k = 4 · mean");
    assert_eq!(pty.send("q").wait_for_exit(), 0);
    pty.assert_restored();
}

#[test]
fn a_failed_export_leaves_the_explorer_open_and_the_folder_as_it_was() {
    let folder = folder_with_rows(900);
    // A limit on file size stands in for a full disk, and /proc for a folder that not even root can write to.
    let mut pty = Pty::run(folder.path(), "ulimit -f 8; exec silhouette data.csv");
    pty.wait_for("k = 3 · mean")
        .send("erows.csv\r")
        .wait_for("cannot write rows.csv: File too large");
    pty.send("e/proc/rows.csv\r")
        .wait_for("cannot write /proc/rows.csv");
    pty.send(RIGHT).wait_for("k = 4 · mean");
    assert_eq!(
        files_in(folder.path()),
        ["data.csv"].map(std::path::PathBuf::from)
    );
}

#[test]
fn resizing_during_work_keeps_the_keys_live() {
    let folder = folder_with_rows(150_000);
    let mut pty = Pty::run(folder.path(), "exec silhouette -k 2..10 data.csv");
    pty.wait_for("data.csv");
    for (cols, rows) in [(0, 0), (1, 1), (300, 2), (7, 60), (40, 9), (100, 30)] {
        pty.resize(cols, rows);
        pty.send("2341")
            .listen(std::time::Duration::from_millis(50));
    }
    pty.send("?").wait_for("How to read the plot");
    assert_eq!(pty.send("q").wait_for_exit(), 0);
}

#[test]
fn no_color_sends_none_and_a_narrow_locale_gets_ascii() {
    let folder = tempfile::tempdir().unwrap();
    let mut plain = Pty::run(folder.path(), "NO_COLOR=1 exec silhouette -k 2..10");
    plain
        .wait_for("k = 2 · mean")
        .send("\t\tj")
        .wait_for(">  2 Adelie")
        .wait_for_quiet();
    let line = plain
        .screen()
        .rows(0, 120)
        .position(|line| line.contains(">  2 Adelie"))
        .unwrap();
    assert!(plain.screen().cell(line as u16, 8).unwrap().inverse() && !plain.has_received("38;5;"));

    for line in [
        "LC_ALL=C exec silhouette -k 2..10",
        "LC_ALL=de_DE.ISO-8859-1 exec silhouette -k 2..10",
        "exec silhouette -k 2..10 --ascii",
    ] {
        let mut ascii = Pty::run(folder.path(), line);
        ascii
            .wait_for("k = 2 - mean")
            .send("3")
            .wait_for("PC1")
            .send("q")
            .wait_for_exit();
        assert!(ascii.received.is_ascii(), "{line}");
    }
}

#[test]
fn control_characters_are_shown_and_never_sent() {
    let folder = tempfile::tempdir().unwrap();
    let attack = "\x1b]0;owned\x07";
    fs::write(
        folder.path().join(format!("{attack}.csv")),
        format!("x,n{attack}\n1,{attack}\n2,b\n9,c\n"),
    )
    .unwrap();
    for (line, keys) in [
        ("*.csv", "24vq"),
        ("*.csv --format text", ""),
        ("*.csv --format csv", ""),
        ("*.csv --columns y", ""),
        ("--metric *.csv", ""),
    ] {
        let mut pty = Pty::run(folder.path(), &format!("exec silhouette {line}"));
        if !keys.is_empty() {
            pty.wait_for("\\x1b]0;owned\\x07")
                .wait_for("mean s")
                .send(keys);
        }
        pty.wait_for_exit();
        assert!(
            !pty.has_received("\x1b]0;") && !pty.has_received("\x07") && !pty.received.is_empty(),
            "{line}"
        );
    }
}
