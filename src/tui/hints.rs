//! What the footer offers on each screen. A hint names actions, and the key table gives their keys.

use super::app::Prompt;
use super::format::ending_of;
use super::keys::{self, Action, Key};
use super::layout::View;

pub struct Hint {
    pub keys: String,
    pub meaning: &'static str,
    /// Whether it names the view on screen.
    pub is_current: bool,
}

#[derive(Default)]
pub struct Footer {
    pub first: Vec<Hint>,
    /// Those that do not fit are passed over.
    pub optional: Vec<Hint>,
    pub last: Vec<Hint>,
}

impl Hint {
    fn of_key(key: Key, meaning: &'static str) -> Self {
        Self {
            keys: key.to_string(),
            meaning,
            is_current: false,
        }
    }

    fn of_actions(actions: &[Action], meaning: &'static str) -> Self {
        let bound = actions.iter().filter_map(|&action| keys::key_for(action));
        Self {
            keys: bound.map(|key| key.to_string()).collect(),
            meaning,
            is_current: false,
        }
    }
}

const UP_AND_DOWN: [Action; 2] = [Action::Vertical(-1), Action::Vertical(1)];

fn hint(action: Action, meaning: &'static str) -> Hint {
    Hint::of_actions(&[action], meaning)
}

impl Footer {
    pub fn of_prompt(prompt: &Prompt) -> Self {
        let cancel = Hint::of_key(keys::CANCEL, "cancel");
        let first = match prompt {
            Prompt::Export { typed, suggestion } => {
                let name = if typed.is_empty() { suggestion } else { typed };
                let deed = ending_of(name.trim()).map_or("save", |ending| ending.deed);
                vec![
                    Hint::of_key(keys::CONFIRM, deed),
                    Hint::of_key(keys::NEXT_FORMAT, "report, page, profile, model…"),
                    cancel,
                ]
            }
            Prompt::Name(_) => vec![
                Hint::of_key(keys::CONFIRM, "name it"),
                Hint::of_key(keys::EDIT_SUGGESTION, "edit the suggestion"),
                cancel,
            ],
            Prompt::Search(_) => vec![Hint::of_key(keys::CONFIRM, "find"), cancel],
            Prompt::Replace(_) => vec![
                Hint::of_key(keys::YES, "replace"),
                Hint::of_key(keys::NO, "keep"),
            ],
        };
        Self {
            first,
            ..Self::default()
        }
    }

    pub fn of_page() -> Self {
        let first = vec![
            Hint::of_actions(&UP_AND_DOWN, "scroll"),
            hint(Action::Back, "close"),
            hint(Action::Quit, "quit"),
        ];
        Self {
            first,
            ..Self::default()
        }
    }

    pub fn of_view(current: View) -> Self {
        let mut footer = Self::default();
        if current != View::Columns {
            footer.first.push(Hint::of_actions(
                &[Action::StepK(-1), Action::StepK(1)],
                "k",
            ));
        }
        if current == View::Profile {
            let sideways = [Action::Pan(-1), Action::Pan(1)];
            footer.first.push(Hint::of_actions(&sideways, "pan"));
        }
        for &(_, action) in keys::all() {
            // The profile and the tree are not for a first look, so they come late, where there is room.
            if let Action::Show(view) = action
                && (!matches!(view, View::Profile | View::Tree) || view == current)
            {
                footer.optional.push(Hint {
                    is_current: view == current,
                    ..hint(action, view.name())
                });
            }
        }
        footer.optional.extend(most_useful(current));
        footer.last = vec![hint(Action::Help, "help"), hint(Action::Quit, "quit")];
        footer
    }
}

fn most_useful(view: View) -> Vec<Hint> {
    let sort = hint(Action::Sort, "sort");
    let export = hint(Action::Export, "export");
    let scale = hint(Action::Scale, "scale");
    let exclude = hint(Action::Exclude, "leave out");
    let undo = hint(Action::Undo, "undo");
    let name = hint(Action::Name, "name");
    let profile = hint(Action::Show(View::Profile), View::Profile.name());
    match view {
        View::Rows => vec![
            sort,
            export,
            hint(Action::Focus(1), "pane"),
            hint(Action::Search, "search"),
            hint(Action::Method, "method"),
            hint(Action::Metric, "metric"),
            profile,
            hint(Action::Show(View::Tree), View::Tree.name()),
            scale,
            exclude,
            hint(Action::Zoom, "zoom"),
        ],
        View::Clusters => vec![
            profile,
            name,
            hint(Action::Open, "rows"),
            exclude,
            undo,
            export,
        ],
        View::Profile => vec![name, hint(Action::Search, "search"), export],
        View::Tree => vec![
            hint(Action::Method, "method"),
            Hint::of_actions(&UP_AND_DOWN, "branch"),
            export,
        ],
        View::Map => vec![
            Hint::of_actions(&UP_AND_DOWN, "row"),
            sort,
            exclude,
            undo,
            export,
        ],
        View::Columns => vec![
            hint(Action::ToggleFeature, "on/off"),
            hint(Action::Open, "score"),
            hint(Action::Missing, "missing"),
            scale,
            undo,
            hint(Action::Log, "log"),
            hint(Action::Components, "PCA"),
        ],
    }
}
