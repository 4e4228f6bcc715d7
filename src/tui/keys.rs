//! The one table of keys. Dispatch, the help page and the footer all come from it.

use std::fmt;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::layout::View;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    StepK(isize),
    /// An arrow up (−1) or down (1), whose meaning depends on the focus.
    Vertical(isize),
    Answer,
    Move(isize),
    /// By so many half pages.
    Page(isize),
    Pan(isize),
    Sort,
    Search,
    FindNext {
        backward: bool,
    },
    Focus(isize),
    Show(View),
    Zoom,
    ChartTable,
    Open,
    OpenRow,
    Name,
    Verdict,
    Method,
    Metric,
    Scale,
    Components,
    Log,
    Missing,
    ToggleFeature,
    ToggleMethod,
    Exclude,
    ExcludeCluster,
    Undo,
    Export,
    CopyCommand,
    Help,
    Back,
    Repaint,
    Suspend,
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Key {
    Plain(KeyCode),
    Control(char),
}

/// Keys that share a line of help.
pub struct Binding {
    pub label: &'static str,
    /// `{method}` stands for the method's name.
    pub help: &'static str,
    pub keys: &'static [(Key, Action)],
}

const fn letter(letter: char) -> Key {
    Key::Plain(KeyCode::Char(letter))
}

const fn bind(label: &'static str, help: &'static str, keys: &'static [(Key, Action)]) -> Binding {
    Binding { label, help, keys }
}

// The keys of prompts, where letters are text.
pub const CONFIRM: Key = Key::Plain(KeyCode::Enter);
pub const CANCEL: Key = Key::Plain(KeyCode::Esc);
pub const NEXT_FORMAT: Key = Key::Plain(KeyCode::Tab);
pub const EDIT_SUGGESTION: Key = Key::Plain(KeyCode::Tab);
pub const YES: Key = letter('y');
pub const NO: Key = letter('n');

#[rustfmt::skip]
pub const SECTIONS: [(&str, &[Binding]); 5] = {
    use Action::*;
    use Key::{Control, Plain};
    use KeyCode::{BackTab, Down, End, Enter, Esc, Home, Left, PageDown, PageUp, Right, Tab, Up};
    [
        ("Choose k", &[
            bind("← →", "step k; past the end computes more", &[(Plain(Left), StepK(-1)), (Plain(Right), StepK(1))]),
            bind("↑ ↓", "in a chart step k, else the cursor", &[(Plain(Up), Vertical(-1)), (Plain(Down), Vertical(1))]),
            bind("b", "back to the answer", &[(letter('b'), Answer)]),
            bind("M", "next method; t compares them", &[(letter('M'), Method)]),
            bind("t", "the k chart as a table", &[(letter('t'), ChartTable)]),
            bind("v", "the verdict in full", &[(letter('v'), Verdict)]),
        ]),
        ("Look", &[
            bind("1 2 3 4", "rows, clusters, map, columns", &[
                (letter('1'), Show(View::Rows)), (letter('2'), Show(View::Clusters)),
                (letter('3'), Show(View::Map)), (letter('4'), Show(View::Columns)),
            ]),
            bind("5", "profile: columns against clusters", &[(letter('5'), Show(View::Profile))]),
            bind("6", "tree: how clusters split as k grows", &[(letter('6'), Show(View::Tree))]),
            bind("Tab", "next pane", &[(Plain(Tab), Focus(1)), (Plain(BackTab), Focus(-1))]),
            bind("z", "zoom the pane", &[(letter('z'), Zoom)]),
            bind("Enter", "a cluster's rows; score a column", &[(Plain(Enter), Open)]),
            bind("o", "open the row, to read all of it", &[(letter('o'), OpenRow)]),
            bind("Esc", "back; stop an export", &[(Plain(Esc), Back)]),
        ]),
        ("Move", &[
            bind("j k", "down, up", &[(letter('j'), Move(1)), (letter('k'), Move(-1))]),
            bind("g G", "first, last", &[
                (letter('g'), Move(isize::MIN)), (Plain(Home), Move(isize::MIN)),
                (letter('G'), Move(isize::MAX)), (Plain(End), Move(isize::MAX)),
            ]),
            bind("PgDn PgUp", "a page; Ctrl-d, Ctrl-u half", &[
                (Plain(PageDown), Page(2)), (Plain(PageUp), Page(-2)), (Control('d'), Page(1)), (Control('u'), Page(-1)),
            ]),
            bind("h l", "sideways: columns or clusters", &[(letter('h'), Pan(-1)), (letter('l'), Pan(1))]),
            bind("s", "sort: input, cluster, worst first", &[(letter('s'), Sort)]),
            bind("/ n N", "search, next, previous", &[
                (letter('/'), Search), (letter('n'), FindNext { backward: false }), (letter('N'), FindNext { backward: true }),
            ]),
        ]),
        ("Change", &[
            bind("m", "next metric", &[(letter('m'), Metric)]),
            bind("c", "next scaling", &[(letter('c'), Scale)]),
            bind("p", "principal components: 2, 3, 5… off", &[(letter('p'), Components)]),
            bind("L", "log scale; in columns, this one's", &[(letter('L'), Log)]),
            bind("i", "missing values: drop or fill", &[(letter('i'), Missing)]),
            bind("Space", "in columns: feature on or off", &[(letter(' '), ToggleFeature)]),
            bind("K", "{method} beside given labels", &[(letter('K'), ToggleMethod)]),
            bind("x X", "leave out the row, its cluster", &[(letter('x'), Exclude), (letter('X'), ExcludeCluster)]),
            bind("u", "undo a change", &[(letter('u'), Undo)]),
        ]),
        ("Finish", &[
            bind("r", "name the cluster at the cursor", &[(letter('r'), Name)]),
            bind("e", "export rows, page, profile, model…", &[(letter('e'), Export)]),
            bind("y", "copy the command for this screen", &[(letter('y'), CopyCommand)]),
            bind("?", "this help", &[(letter('?'), Help)]),
            bind("Ctrl-z", "suspend; Ctrl-l repaints", &[(Control('z'), Suspend), (Control('l'), Repaint)]),
            bind("q Ctrl-c", "quit", &[(letter('q'), Quit), (Control('c'), Quit)]),
        ]),
    ]
};

impl Key {
    pub fn lowercase(self) -> Self {
        match self {
            Self::Plain(KeyCode::Char(character)) => letter(character.to_ascii_lowercase()),
            other => other,
        }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plain(KeyCode::Left) => out.write_str("←"),
            Self::Plain(KeyCode::Right) => out.write_str("→"),
            Self::Plain(KeyCode::Up) => out.write_str("↑"),
            Self::Plain(KeyCode::Down) => out.write_str("↓"),
            // crossterm calls it Return on a Mac.
            Self::Plain(KeyCode::Enter) => out.write_str("Enter"),
            Self::Plain(code) => write!(out, "{code}"),
            Self::Control(letter) => write!(out, "Ctrl-{letter}"),
        }
    }
}

impl From<KeyEvent> for Key {
    fn from(event: KeyEvent) -> Self {
        match event.code {
            // A line feed arrives as Ctrl-j, and on some terminals Backspace as Ctrl-h.
            KeyCode::Char('j') if event.modifiers == KeyModifiers::CONTROL => {
                Self::Plain(KeyCode::Enter)
            }
            KeyCode::Char('h') if event.modifiers == KeyModifiers::CONTROL => {
                Self::Plain(KeyCode::Backspace)
            }
            KeyCode::Char(letter) if event.modifiers.contains(KeyModifiers::CONTROL) => {
                Self::Control(letter)
            }
            code => Self::Plain(code),
        }
    }
}

pub fn all() -> impl Iterator<Item = &'static (Key, Action)> {
    SECTIONS
        .iter()
        .flat_map(|section| section.1)
        .flat_map(|binding| binding.keys)
}

pub fn action_for(key: Key) -> Option<Action> {
    all().find(|bound| bound.0 == key).map(|bound| bound.1)
}

/// The first key that is bound to the action.
pub fn key_for(action: Action) -> Option<Key> {
    all().find(|bound| bound.1 == action).map(|bound| bound.0)
}
