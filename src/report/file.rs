//! Writing a file whole or not at all.

use std::fmt::Display;
use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::error::{Error, Result};
use crate::settings::{Input, Source};

/// Enough that a large report is not slowed by its system calls.
pub const WRITE_BUFFER_BYTES: usize = 1 << 16;
/// What any new file gets, less the user's umask.
const NEW_FILE_MODE: u32 = 0o666;

/// A path that is known not to be one of the inputs.
#[derive(Clone, Debug, PartialEq)]
pub struct Destination {
    path: PathBuf,
}

impl Destination {
    pub fn new(path: &Path, input: &Input) -> Result<Self> {
        if let Ok(existing) = fs::metadata(path) {
            if is_input(&existing, input) {
                return Err(failure(path, "it is the input file"));
            }
            if existing.is_dir() {
                return Err(failure(path, "it is a folder"));
            }
            if existing.permissions().readonly() {
                return Err(failure(path, "it is read-only"));
            }
        }
        fs::metadata(folder_of(path)).map_err(|error| failure(path, error))?;
        Ok(Self {
            path: path.to_owned(),
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn write(&self, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.try_write(content)
            .map_err(|error| failure(&self.path, error))
    }

    fn try_write(&self, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        let existing = fs::metadata(&self.path).ok();
        if existing.as_ref().is_some_and(|found| !found.is_file()) {
            // A pipe or a device must not be replaced by a file.
            let stream = File::options().write(true).open(&self.path)?;
            return fill(&stream, content);
        }
        // Through any link, so that the link stays one.
        let path = fs::canonicalize(&self.path).unwrap_or_else(|_| self.path.clone());
        let draft = create_draft(folder_of(&path), existing.as_ref())?;
        fill(draft.as_file(), content)?;
        draft.as_file().sync_all()?;
        draft.persist(&path)?;
        Ok(())
    }
}

fn failure(path: &Path, cause: impl Display) -> Error {
    Error::Data(format!("cannot write {}: {cause}", path.display()))
}

/// By device and inode, so that no link or other spelling gets past.
fn is_input(file: &Metadata, input: &Input) -> bool {
    let source = match &input.source {
        Source::File(path) => fs::metadata(path).ok(),
        Source::Stdin => crate::table::stdin_metadata(),
        Source::Example(_) => None,
    };
    let attached = input
        .attach
        .as_ref()
        .and_then(|path| fs::metadata(path).ok());
    let is_same = |other: &Metadata| other.dev() == file.dev() && other.ino() == file.ino();
    file.is_file() && source.iter().chain(&attached).any(is_same)
}

/// A hidden file with the permissions of the one that it will replace. It is removed when dropped.
fn create_draft(folder: &Path, replaced: Option<&Metadata>) -> io::Result<NamedTempFile> {
    let mode = replaced.map_or(NEW_FILE_MODE, Metadata::mode);
    let mut options = File::options();
    options.write(true).create_new(true).mode(mode);
    // Opened here because tempfile's own errors name the draft, which would only confuse.
    let draft = tempfile::Builder::new()
        .prefix(".silhouette-")
        .make_in(folder, |path| options.open(path))?;
    if let Some(replaced) = replaced {
        // The umask may have taken some away.
        draft.as_file().set_permissions(replaced.permissions())?;
    }
    Ok(draft)
}

fn fill(file: &File, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut buffered = BufWriter::with_capacity(WRITE_BUFFER_BYTES, file);
    content(&mut buffered)?;
    buffered.flush()
}

fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}
