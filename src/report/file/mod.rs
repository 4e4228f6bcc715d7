//! Writing a file whole or not at all, and a stream as it comes.

mod inputs;
mod outlet;

use std::fmt::Display;
use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::{FileTypeExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use rustix::fs::{Access, access};
use rustix::io::Errno;
use tempfile::NamedTempFile;

use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::settings::Input;
use inputs::{is_input, is_same};
use outlet::Outlet;

/// Enough that a large report is not slowed by its system calls.
pub const WRITE_BUFFER_BYTES: usize = 1 << 16;
/// What any new file gets, less the user's umask.
const NEW_FILE_MODE: u32 = 0o666;
/// As many as Linux follows before it takes them for a loop.
const MOST_LINKS: usize = 40;

/// Files are written one at a time, so no other draft can be left.
static LATEST_DRAFT: Mutex<Option<PathBuf>> = Mutex::new(None);

/// A path that can be written, and is known not to be one of the inputs.
#[derive(Clone, Debug, PartialEq)]
pub struct Destination {
    path: PathBuf,
    kind: Kind,
}

#[derive(Clone, Debug, PartialEq)]
enum Kind {
    /// To be made or replaced at this path, where any links end, so that they stay links.
    File(PathBuf),
    StandardOutput,
    StandardError,
    Pipe,
    /// A device, or a file that is named by a descriptor that has it open.
    OtherStream,
}

impl Destination {
    pub fn new(path: &Path, input: &Input) -> Result<Self> {
        let existing = fs::metadata(path).ok();
        if let Some(existing) = &existing {
            if is_input(existing, input) {
                return Err(failure(path, "it is the input file"));
            }
            if existing.is_dir() {
                return Err(failure(path, "it is a folder"));
            }
        }
        let kind = Kind::of(path, existing.as_ref()).map_err(|error| failure(path, error))?;
        let destination = Self {
            path: path.to_owned(),
            kind,
        };
        destination
            .check_permission(existing.as_ref())
            .map_err(|error| failure(path, error))?;
        Ok(destination)
    }

    fn check_permission(&self, existing: Option<&Metadata>) -> io::Result<()> {
        // These are open already, whoever owns them.
        if matches!(self.kind, Kind::StandardOutput | Kind::StandardError) {
            return Ok(());
        }
        if let Some(existing) = existing {
            if existing.permissions().readonly() {
                return Err(io::Error::other("it is read-only"));
            }
            // Replacing a file asks only its folder's permission, so its own is asked here.
            access(&self.path, Access::WRITE_OK)?;
        }
        if let Kind::File(path) = &self.kind {
            access(folder_of(path), Access::WRITE_OK | Access::EXEC_OK)?;
        }
        Ok(())
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether it is written by way of a draft, as against a stream.
    pub fn is_file(&self) -> bool {
        matches!(self.kind, Kind::File(_))
    }

    /// Whether writing both would put one in the other's place, however their paths are spelled.
    pub fn is_same_as(&self, other: &Self) -> bool {
        let place = |path: &Path| {
            Some(
                fs::canonicalize(folder_of(path))
                    .ok()?
                    .join(path.file_name()?),
            )
        };
        match (&self.kind, &other.kind) {
            (Kind::File(own), Kind::File(other)) => place(own) == place(other),
            _ => self.is_standard_output() && other.is_standard_output(),
        }
    }

    pub fn is_pipe(&self) -> bool {
        self.kind == Kind::Pipe
    }

    pub fn is_standard_output(&self) -> bool {
        self.kind == Kind::StandardOutput
    }

    /// `content` is called once there is somewhere to write. Cancelling `progress` ends any wait for a reader.
    pub fn write(
        &self,
        progress: &Progress,
        content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        self.try_write(progress, content)
            .map_err(|error| failure(&self.path, error))
    }

    fn try_write(
        &self,
        progress: &Progress,
        content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        let stream = match &self.kind {
            Kind::File(path) => return replace(path, content),
            Kind::StandardOutput => Outlet::new(duplicate(io::stdout())?, progress),
            Kind::StandardError => Outlet::new(duplicate(io::stderr())?, progress),
            Kind::Pipe | Kind::OtherStream => Outlet::open(&self.path, progress)?,
        };
        fill(stream, content)
    }
}

impl Kind {
    fn of(path: &Path, existing: Option<&Metadata>) -> io::Result<Self> {
        match existing {
            Some(found) if is_open_as(found, io::stdout()) => Ok(Self::StandardOutput),
            Some(found) if is_open_as(found, io::stderr()) => Ok(Self::StandardError),
            Some(found) if found.file_type().is_fifo() => Ok(Self::Pipe),
            Some(found) if !found.is_file() => Ok(Self::OtherStream),
            _ => Self::at_end_of_links(path),
        }
    }

    /// Link by link, since the last may dangle and any may be a descriptor.
    fn at_end_of_links(path: &Path) -> io::Result<Self> {
        let mut path = path.to_owned();
        for _ in 0..MOST_LINKS {
            let folder = fs::canonicalize(folder_of(&path))?;
            if lists_descriptors(&folder) {
                // It must be open now, or its number could come to mean a file of our own.
                fs::metadata(&path)?;
                return Ok(Self::OtherStream);
            }
            match fs::read_link(&path) {
                Ok(target) => path = folder.join(target),
                Err(_) => return Ok(Self::File(path)),
            }
        }
        Err(Errno::LOOP.into())
    }
}

fn lists_descriptors(folder: &Path) -> bool {
    folder == Path::new("/dev/fd") || (folder.starts_with("/proc") && folder.ends_with("fd"))
}

/// The copy shares the stream's position, so that what others write next comes after.
fn duplicate(stream: impl AsFd) -> io::Result<File> {
    Ok(stream.as_fd().try_clone_to_owned()?.into())
}

fn is_open_as(file: &Metadata, stream: impl AsFd) -> bool {
    duplicate(stream)
        .and_then(|stream| stream.metadata())
        .is_ok_and(|open| is_same(&open, file))
}

fn failure(path: &Path, cause: impl Display) -> Error {
    Error::Write {
        path: path.to_owned(),
        cause: cause.to_string(),
    }
}

fn replace(path: &Path, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    let draft = create_draft(folder_of(path), existing.as_ref())?;
    fill(draft.as_file(), content)?;
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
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
    if let Ok(mut latest) = LATEST_DRAFT.lock() {
        *latest = Some(draft.path().to_owned());
    }
    if let Some(replaced) = replaced {
        // The umask may have taken some away.
        draft.as_file().set_permissions(replaced.permissions())?;
    }
    Ok(draft)
}

/// For a process that must end before its writer has noticed, as on a busy machine or a slow disk.
pub fn abandon_draft() {
    if let Ok(latest) = LATEST_DRAFT.lock()
        && let Some(path) = latest.as_ref()
    {
        _ = fs::remove_file(path);
    }
}

fn fill(out: impl Write, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut buffered = BufWriter::with_capacity(WRITE_BUFFER_BYTES, out);
    content(&mut buffered)?;
    buffered.flush()
}

fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}
