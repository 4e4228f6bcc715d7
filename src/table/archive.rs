//! Zip archives: a workbook, NumPy's .npz, or a table that was packed for sending.

use std::io::Cursor;

use zip::ZipArchive;

use super::bytes;
use super::fault::{ArchiveFault, Fault, Result};
use crate::progress::Progress;

pub const ZIP_MAGIC: &[u8] = b"PK\x03\x04";

/// The member that each kind of zipped workbook has.
const WORKBOOK_PARTS: [&str; 3] = ["xl/workbook.xml", "xl/workbook.bin", "content.xml"];
/// Papers that come with a table.
const PAPER_STARTS: [&str; 4] = [".", "readme", "license", "licence"];
const PAPER_ENDS: [&str; 4] = [".md", ".pdf", ".names", ".html"];

pub enum Unpacked {
    Workbook,
    Member(Member),
}

pub struct Member {
    pub name: String,
    pub bytes: Vec<u8>,
    /// The other tables that could have been meant.
    pub others: Vec<String>,
}

struct Entry {
    index: usize,
    name: String,
    size: u64,
}

/// `wanted` picks a member by its name.
pub fn unpack(packed: &[u8], wanted: Option<&str>, progress: &Progress) -> Result<Unpacked> {
    let mut archive = ZipArchive::new(Cursor::new(packed)).map_err(damaged)?;
    let mut entries = Vec::new();
    for index in 0..archive.len() {
        let file = archive.by_index_raw(index).map_err(damaged)?;
        let name = String::from_utf8_lossy(file.name_raw()).into_owned();
        if WORKBOOK_PARTS
            .iter()
            .any(|part| name.eq_ignore_ascii_case(part))
        {
            return Ok(Unpacked::Workbook);
        }
        if file.is_file() && !is_paper(&name) {
            entries.push(Entry {
                index,
                name,
                size: file.size(),
            });
        }
    }
    let entry = entries.remove(choose(&entries, wanted)?);
    let file = archive.by_index(entry.index).map_err(damaged)?;
    Ok(Unpacked::Member(Member {
        name: entry.name,
        bytes: bytes::unzip(file, packed.len(), progress)?,
        others: if wanted.is_some() {
            Vec::new()
        } else {
            names(&entries)
        },
    }))
}

fn is_paper(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path).to_lowercase();
    PAPER_STARTS.iter().any(|start| name.starts_with(start))
        || PAPER_ENDS.iter().any(|end| name.ends_with(end))
}

fn choose(entries: &[Entry], wanted: Option<&str>) -> Result<usize> {
    if let Some(wanted) = wanted {
        let is_wanted =
            |entry: &Entry| entry.name == wanted || entry.name.strip_suffix(".npy") == Some(wanted);
        return entries
            .iter()
            .position(is_wanted)
            .ok_or_else(|| Fault::UnknownSheet {
                wanted: wanted.to_owned(),
                known: names(entries),
            });
    }
    let is_npz = entries.iter().all(|entry| entry.name.ends_with(".npy"));
    // SciPy saves a sparse matrix as several arrays, none of which is the table.
    if is_npz
        && entries.iter().any(|entry| entry.name == "format.npy")
        && entries.iter().any(|entry| entry.name == "shape.npy")
    {
        return Err(Fault::Archive(ArchiveFault::SparseMatrix));
    }
    if entries.len() > 1 && !is_npz {
        return Err(Fault::Archive(ArchiveFault::SeveralFiles(names(entries))));
    }
    // Beside a matrix, the other arrays are its labels or its names.
    let largest = (0..entries.len()).rev().max_by_key(|&at| entries[at].size);
    largest.ok_or(Fault::Archive(ArchiveFault::Empty))
}

fn names(entries: &[Entry]) -> Vec<String> {
    entries.iter().map(|entry| entry.name.clone()).collect()
}

fn damaged(cause: zip::result::ZipError) -> Fault {
    Fault::Archive(ArchiveFault::Damaged(cause.to_string()))
}
