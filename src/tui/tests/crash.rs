//! The program has no way to panic on request, so this test binary runs the explorer's loop in a terminal itself.

use std::io::Read;
use std::sync::mpsc;

use portable_pty::{CommandBuilder, PtySize, native_pty_system};

use super::*;
use crate::tui::terminal::Screen;
use crate::tui::workers::{self, Workers};

const IS_CHILD: &str = "SILHOUETTE_TEST_CRASH";

fn crash_in_another_thread() {
    let (sender, events) = mpsc::channel();
    let mut screen = Screen::open(&sender).unwrap();
    workers::spawn(&sender, |_| panic!("on purpose"));
    let mut rig = Rig::unstarted(crate::testing::PENGUINS, Settings::default(), (80, 24));
    _ = crate::tui::run(
        &mut rig.app,
        &mut screen,
        &mut Workers::new(sender, 1),
        &events,
    );
}

#[test]
fn a_panic_in_any_thread_restores_the_terminal() {
    if std::env::var_os(IS_CHILD).is_some() {
        return crash_in_another_thread();
    }
    let pair = native_pty_system().openpty(PtySize::default()).unwrap();
    let mut command = CommandBuilder::new(std::env::current_exe().unwrap());
    command.arg("a_panic_in_any_thread_restores_the_terminal");
    command.env(IS_CHILD, "1");
    let before = pair.master.get_termios();
    let mut child = pair.slave.spawn_command(command).unwrap();
    drop(pair.slave);
    let mut output = Vec::new();
    _ = pair
        .master
        .try_clone_reader()
        .unwrap()
        .read_to_end(&mut output);

    assert!(!child.wait().unwrap().success());
    let output = String::from_utf8_lossy(&output);
    let (_, after_taking) = output.split_once("\x1b[?1049h").unwrap();
    assert!(after_taking.contains("\x1b[?1049l\x1b[?25h"), "{output}");
    assert_eq!(pair.master.get_termios(), before);
}
