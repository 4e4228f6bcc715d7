//! The real binary: as a script would run it, and in a pseudo-terminal.

#![expect(
    clippy::unwrap_used,
    reason = "in a test's helper, a panic is the way to fail"
)]

mod answer;
mod connection;
mod exact;
mod explorer;
mod model;
mod pty;
mod reports;
mod terminals;
mod writing;

use std::fmt::Write as _;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

const BINARY: &str = env!("CARGO_BIN_EXE_silhouette");

/// Runs a command line in `folder`, where `silhouette` is the binary under test.
fn shell(folder: &Path, line: &str) -> Output {
    let mut command = Command::new("bash");
    command
        .args(["-c", line])
        .current_dir(folder)
        .env("PATH", path())
        .env("LC_ALL", "C.UTF-8");
    command.stdin(Stdio::null()).output().unwrap()
}

fn path() -> String {
    format!(
        "{}:{}",
        Path::new(BINARY).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    )
}

#[track_caller]
fn printed(folder: &Path, line: &str) -> String {
    let output = shell(folder, line);
    assert!(
        output.status.success(),
        "{line}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

/// A folder with `data.csv`: three overlapping groups in four columns.
fn folder_with_rows(rows: usize) -> tempfile::TempDir {
    use rand::{RngExt, SeedableRng};
    let mut rng = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(1);
    let mut text = "a,b,c,d\n".to_owned();
    for row in 0..rows {
        let [a, b, c, d] = [0, 1, 2, 3]
            .map(|dim| rng.random::<f64>() + rng.random::<f64>() + f64::from(row % 3 == dim));
        writeln!(text, "{a:.4},{b:.4},{c:.4},{d:.4}").unwrap();
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("data.csv"), text).unwrap();
    folder
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut names: Vec<PathBuf> = std::fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into())
        .collect();
    names.sort();
    names
}
