//! Writing to a pipe, a device or an open descriptor, any of which can keep a writer waiting for ever.

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::fs::{FileTypeExt, OpenOptionsExt};
use std::path::Path;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::OFlags;
use rustix::io::Errno;

use crate::progress::Progress;

/// A wait looks this often for a request to stop, which is too short for the user to feel.
const PAUSE: Duration = Duration::from_millis(20);

/// A stream whose every wait ends when `progress` is cancelled.
pub struct Outlet<'a> {
    file: File,
    progress: &'a Progress,
}

impl<'a> Outlet<'a> {
    pub fn new(file: File, progress: &'a Progress) -> Self {
        Self { file, progress }
    }

    /// Waits for a pipe to get a reader. Whatever the stream holds already is kept.
    pub fn open(path: &Path, progress: &'a Progress) -> io::Result<Self> {
        let kind = path.metadata()?.file_type();
        let mut options = File::options();
        options
            .write(true)
            .append(kind.is_file())
            .custom_flags(OFlags::NONBLOCK.bits().cast_signed());
        loop {
            match options.open(path) {
                Err(error)
                    if kind.is_fifo() && Errno::from_io_error(&error) == Some(Errno::NXIO) =>
                {
                    progress.check().map_err(io::Error::other)?;
                    std::thread::sleep(PAUSE);
                }
                opened => return Ok(Self::new(opened?, progress)),
            }
        }
    }

    fn wait_for_room(&self) -> io::Result<()> {
        self.progress.check().map_err(io::Error::other)?;
        let pause = Timespec::try_from(PAUSE).map_err(io::Error::other)?;
        // However the wait ends, the next write tells what happened.
        _ = poll(&mut [PollFd::new(&self.file, PollFlags::OUT)], Some(&pause));
        Ok(())
    }
}

impl Write for Outlet<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        loop {
            match self.file.write(bytes) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => self.wait_for_room()?,
                written => return written,
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
