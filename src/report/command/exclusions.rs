//! The rows that a command leaves out.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use super::Audience;
use super::shell::CommandLine;

/// A longer list of rows is kept out of the arguments: it would bury them, and could pass the system's limit.
const LONGEST_LIST: usize = 2000;

pub fn add(line: &mut CommandLine, rows: &[usize], audience: Audience) {
    if rows.is_empty() {
        return;
    }
    let list = list_rows(rows);
    let value = match audience {
        _ if list.len() <= LONGEST_LIST => list,
        Audience::Page => format!("@{}", line.supply(list)),
        // The screen has one line for the command, so without a file the list stays in it.
        Audience::Screen => save(&list).map_or(list, |path| format!("@{}", path.display())),
    };
    line.option("exclude", value);
}

/// `3,7-9`, counted from 1.
fn list_rows(rows: &[usize]) -> String {
    let mut numbers: Vec<usize> = rows.iter().map(|row| row + 1).collect();
    numbers.sort_unstable();
    numbers.dedup();
    let mut runs = Vec::new();
    for run in numbers.chunk_by(|number, next| number + 1 == *next) {
        runs.push(match run {
            [first, .., last] => format!("{first}-{last}"),
            _ => run[0].to_string(),
        });
    }
    runs.join(",")
}

/// Each list has one file, which is never rewritten, since a command that was copied earlier may name it.
fn save(list: &str) -> io::Result<PathBuf> {
    static SAVED: Mutex<BTreeMap<String, PathBuf>> = Mutex::new(BTreeMap::new());
    let mut saved = SAVED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(path) = saved.get(list)
        && path.exists()
    {
        return Ok(path.clone());
    }
    let mut file = tempfile::Builder::new()
        .prefix("silhouette-excluded-")
        .suffix(".txt")
        .tempfile()?;
    writeln!(file, "{list}")?;
    let (_, path) = file.keep()?;
    saved.insert(list.to_owned(), path.clone());
    Ok(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_saved_once() {
        let first = save("1,3").unwrap();
        let other = save("1,4").unwrap();
        assert_eq!(save("1,3").unwrap(), first);
        assert_eq!(std::fs::read_to_string(&first).unwrap(), "1,3\n");
        assert_ne!(first, other);
        for path in [first, other] {
            std::fs::remove_file(path).unwrap();
        }
    }
}
