//! Writing a file whole or not at all.

use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result, refuse};
use crate::settings::{Input, Source};

/// A path that is known not to be one of the inputs.
#[derive(Clone, Debug, PartialEq)]
pub struct Destination {
    path: PathBuf,
}

impl Destination {
    pub fn new(path: &Path, input: &Input) -> Result<Self> {
        let source = match &input.source {
            Source::File(path) => fs::metadata(path).ok(),
            Source::Stdin => crate::table::stdin_metadata(),
            Source::Example(_) => None,
        };
        let attached = input
            .attach
            .as_ref()
            .and_then(|path| fs::metadata(path).ok());
        let destination = Self {
            path: path.to_owned(),
        };
        if let Ok(existing) = fs::metadata(path) {
            let is_same = |other: &Metadata| {
                existing.is_file() && (other.dev(), other.ino()) == (existing.dev(), existing.ino())
            };
            if source.iter().chain(&attached).any(is_same) {
                refuse!("cannot write {}: it is the input file", path.display());
            } else if existing.is_dir() || existing.permissions().readonly() {
                refuse!(
                    "cannot write {}: it is {}",
                    path.display(),
                    if existing.is_dir() {
                        "a folder"
                    } else {
                        "read-only"
                    }
                );
            }
        }
        fs::metadata(folder_of(path)).map_err(|error| destination.failure(&error))?;
        Ok(destination)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn write(&self, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.try_write(content)
            .map_err(|error| self.failure(&error))
    }

    fn try_write(&self, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        let fill = |file: &File| {
            let mut buffered = BufWriter::with_capacity(1 << 16, file);
            content(&mut buffered).and_then(|()| buffered.flush())
        };
        let existing = fs::metadata(&self.path).ok();
        if existing
            .as_ref()
            .is_some_and(|existing| !existing.is_file())
        {
            // A pipe or a device must not be replaced by a file.
            return fill(&File::options().write(true).open(&self.path)?);
        }
        // Through any link, so that the link stays one.
        let path = fs::canonicalize(&self.path).unwrap_or_else(|_| self.path.clone());
        let mode = existing
            .as_ref()
            .map_or(Permissions::from_mode(0o666), Metadata::permissions);
        let draft = tempfile::Builder::new()
            .prefix(".silhouette-")
            .permissions(mode.clone())
            .tempfile_in(folder_of(&path))?;
        if existing.is_some() {
            draft.as_file().set_permissions(mode)?;
        }
        fill(draft.as_file())?;
        draft.as_file().sync_all()?;
        draft.persist(&path).map(drop).map_err(|error| error.error)
    }

    fn failure(&self, error: &io::Error) -> Error {
        // The draft's name would only confuse.
        let cause = error.to_string();
        Error::Data(format!(
            "cannot write {}: {}",
            self.path.display(),
            cause.split(" at path ").next().unwrap_or_default()
        ))
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}
