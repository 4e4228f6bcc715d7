//! Telling whether a file is one that the run reads.

use std::fs::{self, Metadata};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use crate::settings::{Input, Source};

/// By device and inode, so that no link or other spelling gets past.
pub fn is_same(one: &Metadata, other: &Metadata) -> bool {
    one.dev() == other.dev() && one.ino() == other.ino()
}

pub fn is_input(file: &Metadata, input: &Input) -> bool {
    if !file.is_file() {
        return false;
    }
    let is_source = match &input.source {
        Source::File(path) => is_or_holds(path, file),
        Source::Stdin => crate::table::stdin_metadata().is_some_and(|it| is_same(&it, file)),
        Source::Example(_) => false,
    };
    let mut others = input
        .attach
        .iter()
        .chain(&input.model)
        .chain(&input.exclude.files);
    is_source || others.any(|path| is_or_holds(path, file))
}

/// Whether the path is the file, or a folder with the file somewhere inside.
fn is_or_holds(path: &Path, file: &Metadata) -> bool {
    let mut pending = vec![path.to_owned()];
    // Links can lead back to a folder that was searched already.
    let mut searched = std::collections::HashSet::new();
    while let Some(path) = pending.pop() {
        let Ok(found) = fs::metadata(&path) else {
            continue;
        };
        if is_same(&found, file) {
            return true;
        }
        if !found.is_dir() {
            continue;
        }
        let is_new = searched.insert((found.dev(), found.ino()));
        if is_new && let Ok(entries) = fs::read_dir(&path) {
            pending.extend(entries.flatten().map(|entry| entry.path()));
        }
    }
    false
}
