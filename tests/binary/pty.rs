//! A terminal to type into and read from. Every wait is for a condition.

use std::os::fd::BorrowedFd;
use std::path::Path;
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process};

pub const LEFT: &str = "\x1b[D";
pub const RIGHT: &str = "\x1b[C";
pub const UP: &str = "\x1b[A";
pub const DOWN: &str = "\x1b[B";
/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// The parser cannot be as small as the terminal can.
fn side(cells: u16) -> std::num::NonZero<u16> {
    cells.max(2).try_into().unwrap()
}

pub struct Pty {
    master: Option<Box<dyn MasterPty + Send>>,
    child: Box<dyn Child + Send + Sync>,
    parser: vt100::Parser,
    /// Every byte so far.
    pub received: Vec<u8>,
}

impl Pty {
    /// Runs a shell command line at 120 × 36.
    pub fn run(folder: &Path, line: &str) -> Self {
        Self::start(folder, line, true)
    }

    /// Without a controlling terminal, the process gets no SIGHUP.
    pub fn start(folder: &Path, line: &str, controlling: bool) -> Self {
        let pair = native_pty_system()
            .openpty(PtySize {
                rows: 36,
                cols: 120,
                ..PtySize::default()
            })
            .unwrap();
        let mut command = CommandBuilder::new("bash");
        command.args(["-c", line]);
        command.cwd(folder);
        command.env_remove("NO_COLOR");
        command.env("PATH", crate::path());
        command.env("LC_ALL", "C.UTF-8");
        command.env("TERM", "xterm-256color");
        command.set_controlling_tty(controlling);
        let child = pair.slave.spawn_command(command).unwrap();
        Self {
            master: Some(pair.master),
            child,
            parser: vt100::Parser::new(side(36), side(120), 0),
            received: Vec::new(),
        }
    }

    #[expect(
        unsafe_code,
        reason = "portable-pty's own reader would keep the terminal open after a hang-up"
    )]
    fn descriptor(&self) -> Option<BorrowedFd<'_>> {
        // SAFETY: the master keeps it open for as long as `self` is borrowed.
        Some(unsafe { BorrowedFd::borrow_raw(self.master.as_ref()?.as_raw_fd()?) })
    }

    pub fn send(&mut self, keys: &str) -> &mut Self {
        assert_eq!(
            rustix::io::write(self.descriptor().unwrap(), keys.as_bytes()),
            Ok(keys.len())
        );
        self
    }

    /// Takes in whatever comes within the time, and tells whether anything did.
    pub fn listen(&mut self, time: Duration) -> bool {
        let mut buffer = vec![0; 1 << 16];
        let length = self.read(&mut buffer, time).unwrap_or(0);
        let bytes = &buffer[..length];
        self.parser.process(bytes);
        self.received.extend(bytes);
        !bytes.is_empty()
    }

    fn read(&self, buffer: &mut [u8], time: Duration) -> Option<usize> {
        let master = self.descriptor()?;
        let timeout = Timespec::try_from(time).unwrap();
        let ready = poll(&mut [PollFd::new(&master, PollFlags::IN)], Some(&timeout));
        if ready != Ok(1) {
            return None;
        }
        rustix::io::read(master, buffer).ok()
    }

    #[track_caller]
    pub fn wait_until(
        &mut self,
        what: &str,
        mut holds: impl FnMut(&mut Self) -> bool,
    ) -> &mut Self {
        let began = Instant::now();
        while !holds(self) {
            assert!(
                began.elapsed() < PATIENCE,
                "waited in vain for {what:?}:\n{}",
                self.text()
            );
            if self.listen(Duration::from_millis(5)) {
                self.finish_frame();
            } else {
                std::thread::yield_now();
            }
        }
        self
    }

    /// A long frame comes in pieces, and half of one may show the new header over the old plot.
    fn finish_frame(&mut self) {
        const FRAME_END: &[u8] = b"\x1b[?25l";
        while self.screen().alternate_screen() && !self.received.ends_with(FRAME_END) {
            if !self.listen(Duration::from_millis(250)) {
                break;
            }
        }
    }

    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> &mut Self {
        self.wait_until(text, |pty| pty.text().contains(text))
    }

    /// Until the frames have stopped coming.
    pub fn wait_for_quiet(&mut self) -> &mut Self {
        self.wait_until("quiet", |pty| !pty.listen(Duration::from_millis(400)))
    }

    #[track_caller]
    pub fn wait_for_exit(&mut self) -> u32 {
        self.wait_until("the exit", |pty| pty.child.try_wait().unwrap().is_some());
        while self.listen(Duration::ZERO) {}
        self.child.wait().unwrap().exit_code()
    }

    pub fn screen(&self) -> &vt100::Screen {
        self.parser.screen()
    }

    pub fn text(&self) -> String {
        self.screen().contents()
    }

    pub fn has_received(&self, bytes: &str) -> bool {
        self.received
            .windows(bytes.len())
            .any(|window| window == bytes.as_bytes())
    }

    pub fn resize(&mut self, cols: u16, rows: u16) {
        self.parser.screen_mut().set_size(side(rows), side(cols));
        self.master
            .as_ref()
            .unwrap()
            .resize(PtySize {
                rows,
                cols,
                ..PtySize::default()
            })
            .unwrap();
    }

    pub fn hang_up(&mut self) {
        self.master = None;
    }

    pub fn pid(&self) -> u32 {
        self.child.process_id().unwrap()
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_raw(self.pid() as i32).unwrap(), signal).unwrap();
    }

    #[track_caller]
    pub fn assert_restored(&self) {
        let modes = rustix::termios::tcgetattr(self.descriptor().unwrap())
            .unwrap()
            .local_modes;
        assert!(
            modes.contains(rustix::termios::LocalModes::ECHO | rustix::termios::LocalModes::ICANON)
        );
        assert!(!self.screen().alternate_screen() && !self.screen().hide_cursor());
        assert!(!self.screen().bracketed_paste());
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            _ = self.child.kill();
        }
    }
}
