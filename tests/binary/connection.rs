//! Slow links, signals, and terminals that go away.

use std::time::{Duration, Instant};

use rustix::process::Signal;

use crate::pty::{LEFT, Pty, RIGHT};
use crate::{files_in, folder_with_rows};

/// Enough rows for the exact pass, on one thread, to outlast any test.
const BUSY: usize = 400_000;

#[test]
fn a_hang_up_ends_the_process_busy_or_idle_with_or_without_sighup() {
    for (rows, sign) in [(90, "mean s"), (BUSY, "%")] {
        let folder = folder_with_rows(rows);
        for controlling in [true, false] {
            let mut pty = Pty::start(
                folder.path(),
                "exec silhouette data.csv --threads 1",
                controlling,
            );
            pty.wait_for(sign).hang_up();
            let began = Instant::now();
            assert_eq!(pty.wait_for_exit(), 129);
            assert!(began.elapsed() < Duration::from_secs(2));
        }
    }
}

#[test]
fn a_hang_up_during_an_export_leaves_no_file() {
    let folder = folder_with_rows(BUSY);
    let mut pty = Pty::run(
        folder.path(),
        "exec silhouette data.csv -k 2 --metric sqeuclidean",
    );
    pty.wait_for("k = 2 · mean").send("erows.csv\r");
    pty.wait_until("the draft", |_| files_in(folder.path()).len() > 1)
        .hang_up();
    pty.wait_for_exit();
    // On a fast machine the export may have won the race, and then it must be whole.
    let whole =
        std::fs::read_to_string(folder.path().join("rows.csv")).map(|text| text.lines().count());
    assert!(whole.as_ref().is_ok_and(|&lines| lines == BUSY + 1) || whole.is_err());
    assert_eq!(
        files_in(folder.path()).len(),
        1 + usize::from(whole.is_ok())
    );
}

#[test]
fn ctrl_c_sigterm_and_errors_restore_the_terminal() {
    let folder = folder_with_rows(BUSY);
    let busy = || {
        let mut pty = Pty::run(folder.path(), "exec silhouette data.csv --threads 1");
        pty.wait_for("%");
        pty
    };
    let mut interrupted = busy();
    let mut terminated = busy();
    interrupted.send("/half a sea\x03");
    terminated.signal(Signal::TERM);
    let mut failed = Pty::run(folder.path(), "exec silhouette data.csv --columns nothing");
    assert_eq!(
        [&mut interrupted, &mut terminated, &mut failed].map(Pty::wait_for_exit),
        [0, 143, 2]
    );
    for pty in [&interrupted, &terminated, &failed] {
        pty.assert_restored();
    }
    assert!(
        failed
            .text()
            .starts_with("silhouette: --columns: no column is named `nothing`"),
        "{}",
        failed.text()
    );
}

#[test]
fn ctrl_z_suspends_and_fg_repaints() {
    let folder = tempfile::tempdir().unwrap();
    let mut pty = Pty::run(
        folder.path(),
        "set -m; silhouette -k 2..10; echo in the shell; read; fg",
    );
    pty.wait_for("k = 2 · mean")
        .send("\x1a")
        .wait_for("in the shell")
        .assert_restored();
    pty.send("\n")
        .wait_for("k = 2 · mean")
        .send(RIGHT)
        .wait_for("k = 3 · mean");
    assert_eq!(pty.send("q").wait_for_exit(), 0);
    pty.assert_restored();
}

#[test]
#[cfg(target_os = "linux")]
fn idle_means_no_output_and_no_wake_ups() {
    let folder = tempfile::tempdir().unwrap();
    let mut pty = Pty::run(folder.path(), "exec silhouette -k 2..10");
    pty.wait_for("k = 2 · mean").wait_for_quiet();
    let threads = format!("/proc/{}/task", pty.pid());
    let switches = || {
        let status = |thread: std::io::Result<std::fs::DirEntry>| {
            std::fs::read_to_string(thread.unwrap().path().join("status")).unwrap()
        };
        let statuses: String = std::fs::read_dir(&threads).unwrap().map(status).collect();
        statuses
            .lines()
            .filter(|line| line.contains("ctxt_switches"))
            .collect::<String>()
    };
    pty.wait_until("a second in which no thread runs", |pty| {
        let before = switches();
        assert!(!pty.listen(Duration::from_secs(1)));
        switches() == before
    });
}

#[test]
fn a_step_of_k_sends_at_most_8_kb_in_any_view() {
    let folder = folder_with_rows(20_000);
    let mut pty = Pty::run(folder.path(), "exec silhouette data.csv -k 2..5");
    pty.wait_for("k = 3 · mean").send("ss");
    for view in ["1", "2", "3"] {
        pty.send(view).wait_for_quiet();
        for (key, k) in [(LEFT, 2), (RIGHT, 3), (RIGHT, 4), (LEFT, 3)] {
            let before = pty.received.len();
            pty.send(key)
                .wait_for(&format!(", k = {k} ·"))
                .wait_for_quiet();
            assert!(
                pty.received.len() - before <= 8000,
                "{} bytes to k = {k} in view {view}",
                pty.received.len() - before
            );
        }
    }
}

#[test]
fn keys_that_pile_up_are_drawn_once_rather_than_one_by_one() {
    let folder = tempfile::tempdir().unwrap();
    let mut pty = Pty::run(folder.path(), "exec silhouette -k 2..10");
    pty.wait_for("k = 2 · mean")
        .wait_for_quiet()
        .received
        .clear();
    pty.send(&[RIGHT, LEFT].concat().repeat(300))
        .send("?")
        .wait_for("How to read the plot");
    // One frame for each of the 600 keys would be over a megabyte.
    assert!(pty.received.len() < 200_000, "{} bytes", pty.received.len());
}

#[test]
fn progress_is_redrawn_a_few_times_a_second_at_most() {
    let folder = folder_with_rows(BUSY);
    let mut pty = Pty::run(folder.path(), "exec silhouette data.csv -k 2 --threads 1");
    pty.wait_for("k = 2 · mean ≈")
        .wait_for("≈ estimates, s(i) within 0.005")
        .wait_for("left")
        .received
        .clear();
    let began = Instant::now();
    pty.wait_until("two seconds", |_| began.elapsed() > Duration::from_secs(2));
    // Every frame ends by hiding the cursor.
    let frames = pty
        .received
        .windows(6)
        .filter(|bytes| bytes == b"\x1b[?25l")
        .count();
    assert!(
        frames as f64 <= 5.0 * began.elapsed().as_secs_f64(),
        "{frames} frames"
    );
}
