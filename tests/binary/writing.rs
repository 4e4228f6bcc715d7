//! Where a report can go, and what it must never replace.

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::process::Signal;

use crate::pty::Pty;
use crate::{BINARY, folder_with_rows, printed, shell};

const REPORT: &str = "silhouette data.csv -k 3 --format csv";

#[test]
fn an_open_stream_is_written_and_not_replaced() {
    let folder = folder_with_rows(30);
    let report = printed(folder.path(), REPORT);
    for line in [
        format!("echo a > log; {REPORT} -o /dev/stdout >> log; echo b >> log"),
        format!("echo a > log; {REPORT} -o /dev/fd/7 7>> log; echo b >> log"),
        format!("(echo a; {REPORT} -o /dev/stdout; echo b) > log"),
        format!("(echo a >&2; {REPORT} -o /dev/stderr; echo b >&2) 2> log"),
    ] {
        let log = printed(folder.path(), &format!("{line}; cat log"));
        assert_eq!(log, format!("a\n{report}b\n"), "{line}");
    }
}

#[test]
fn a_dangling_link_is_followed() {
    let folder = folder_with_rows(30);
    let line =
        format!("mkdir in; ln -s new in/link; {REPORT} -o in/link; test -L in/link && cat in/new");
    assert_eq!(
        printed(folder.path(), &line),
        printed(folder.path(), REPORT)
    );
}

#[test]
fn a_list_of_rows_and_a_file_in_an_input_folder_are_inputs() {
    let folder = folder_with_rows(30);
    printed(folder.path(), "mkdir -p parts/a; echo 2 > parts/a/kept.txt");
    for input in ["data.csv --exclude @parts/a/kept.txt", "parts"] {
        let output = shell(
            folder.path(),
            &format!("silhouette {input} -o parts/a/kept.txt"),
        );
        assert!(String::from_utf8_lossy(&output.stderr).contains("it is the input file"));
        assert_eq!(printed(folder.path(), "cat parts/a/kept.txt"), "2\n");
    }
}

#[test]
fn what_the_user_may_not_write_is_refused_before_the_table_is_read() {
    const NOBODY: u32 = 65534;
    let folder = tempfile::tempdir().unwrap();
    // A copy, since another user may not reach the build's folder.
    let setup = format!(
        "cp '{BINARY}' copy; chmod 755 copy; chmod 777 .; mkdir -m 555 shut; touch theirs.csv; chmod 464 theirs.csv"
    );
    printed(folder.path(), &setup);
    for name in ["theirs.csv", "shut/new.csv"] {
        let mut command = Command::new(folder.path().join("copy"));
        command
            .current_dir(&folder)
            .args(["absent.csv", "-o", name]);
        if rustix::process::geteuid().is_root() {
            command.uid(NOBODY).gid(NOBODY);
        }
        let complaint = String::from_utf8(command.output().unwrap().stderr).unwrap();
        assert!(
            complaint.contains(&format!("cannot write {name}: Permission denied")),
            "{complaint}"
        );
    }
}

#[test]
fn a_signal_ends_a_report_to_a_pipe_that_is_not_read() {
    let folder = folder_with_rows(3000);
    // The byte shows that the write has begun, and the rest is more than a pipe holds.
    let line =
        format!("mkfifo pipe; exec 3<> pipe; (head -c 1 <&3; echo begun) & exec {REPORT} -o pipe");
    for signal in [Signal::TERM, Signal::HUP, Signal::INT] {
        let mut pty = Pty::run(folder.path(), &line);
        pty.wait_for("begun").signal(signal);
        assert_ne!(pty.wait_for_exit(), 0);
        fs::remove_file(folder.path().join("pipe")).unwrap();
    }
}

#[test]
fn an_export_to_a_pipe_with_no_reader_can_be_stopped_or_left() {
    let folder = folder_with_rows(90);
    printed(folder.path(), "mkfifo pipe.csv");
    let waiting = || {
        let mut pty = Pty::run(folder.path(), "exec silhouette data.csv -k 3");
        pty.wait_for("k = 3 · mean")
            .send("epipe.csv\ry")
            .wait_for("Writing pipe.csv");
        pty
    };
    waiting().send("\x1b").wait_for("The export was stopped");
    assert_eq!(waiting().send("q").wait_for_exit(), 0);
    for signal in [Signal::TERM, Signal::HUP, Signal::INT] {
        let mut pty = waiting();
        pty.signal(signal);
        assert_eq!(pty.wait_for_exit(), 128 + signal.as_raw().cast_unsigned());
        pty.assert_restored();
    }
    let mut pty = waiting();
    assert_eq!(
        printed(folder.path(), "cat pipe.csv"),
        printed(folder.path(), REPORT)
    );
    pty.wait_for("Saved pipe.csv");
}
