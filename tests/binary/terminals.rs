//! Pasting, and terminals that can do little.

use crate::pty::Pty;
use crate::{files_in, folder_with_rows};

fn pasted(text: &str) -> String {
    format!("\x1b[200~{text}\x1b[201~")
}

#[test]
fn a_paste_is_text_in_a_prompt_and_nothing_elsewhere() {
    let folder = folder_with_rows(90);
    let mut pty = Pty::run(folder.path(), "exec silhouette data.csv -k 3");
    pty.wait_for("k = 3 · mean");
    assert!(pty.screen().bracketed_paste());
    pty.send(&pasted("eoops.csv\rq")).send("e");
    pty.send(&pasted("ro\tws\r.csv\r"))
        .wait_for("Save as: rows.csv");
    assert_eq!(pty.send("\x03").wait_for_exit(), 0);
    pty.assert_restored();
    assert_eq!(files_in(folder.path()).len(), 1);
}

#[test]
fn a_terminal_with_no_size_gets_the_usual_one() {
    let folder = folder_with_rows(90);
    let line = "stty rows 0 cols 0; exec silhouette data.csv -k 3";
    let mut pty = Pty::run(folder.path(), line);
    pty.wait_for("k = 3 · mean").wait_for("quit");
    let lines: Vec<String> = pty.screen().rows(0, 120).collect();
    assert!(lines[23].contains("quit"));
    let widest = lines.iter().map(|line| line.chars().count()).max();
    assert_eq!(widest, Some(80));
}

#[test]
fn a_dumb_terminal_gets_the_text_report() {
    let folder = folder_with_rows(90);
    let mut pty = Pty::run(folder.path(), "TERM=dumb exec silhouette data.csv");
    assert_eq!(pty.wait_for_exit(), 0);
    assert!(pty.has_received("90 rows") && !pty.has_received("\x1b"));
}
