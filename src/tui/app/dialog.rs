//! What is said to the user and asked of them: pages, messages, and the line where they type.

use crossterm::event::KeyCode;

use super::App;
use super::naming::NamePrompt;
use crate::error::Error;
use crate::tui::format::with_next_ending;
use crate::tui::job::Target;
use crate::tui::keys::{self, Key};
use crate::tui::page::Page;
use crate::words::is_control;

#[derive(Default)]
pub struct Dialog {
    /// A page over the panes, and how far it is scrolled.
    pub page: Option<(Page, usize)>,
    pub prompt: Option<Prompt>,
    /// Shown until the next key.
    pub message: Option<Message>,
    /// What was last searched for.
    pub(super) search: String,
    /// Whether a search came before the profile that it is to look in.
    pub(super) search_awaits_profile: bool,
}

pub enum Message {
    Notice(String),
    ExportFailed(Error),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Prompt {
    Search(String),
    /// With nothing typed, Enter takes the suggestion.
    Export {
        typed: String,
        suggestion: String,
    },
    Name(NamePrompt),
    Replace(Target),
}

impl App {
    /// The prompt has been taken out of the dialog, and stays closed unless it is put back.
    pub(super) fn type_key(&mut self, prompt: Prompt, key: Key) {
        if key == keys::CANCEL {
            return;
        }
        match prompt {
            Prompt::Search(text) => self.type_search(text, key),
            Prompt::Export { typed, suggestion } => self.type_file_name(typed, suggestion, key),
            Prompt::Name(prompt) => self.type_cluster_name(prompt, key),
            Prompt::Replace(target) if key.lowercase() == keys::YES => self.write_export(target),
            Prompt::Replace(target) => self.say(format!(
                "{} is left as it was.",
                target.destination.path().display()
            )),
        }
    }

    /// Pasted text is never taken for keys, so it cannot confirm or answer anything.
    pub(super) fn paste(&mut self, pasted: &str) {
        if let Some(
            Prompt::Search(typed)
            | Prompt::Export { typed, .. }
            | Prompt::Name(NamePrompt { typed, .. }),
        ) = &mut self.dialog.prompt
        {
            typed.extend(pasted.chars().filter(|&character| !is_control(character)));
        }
    }

    fn type_search(&mut self, mut text: String, key: Key) {
        if key != keys::CONFIRM {
            edit(&mut text, key);
            self.dialog.prompt = Some(Prompt::Search(text));
            return;
        }
        // An empty search repeats the last one.
        if !text.is_empty() {
            self.dialog.search = text;
        }
        self.find_next(false);
    }

    fn type_cluster_name(&mut self, mut prompt: NamePrompt, key: Key) {
        let name = match prompt.typed.trim() {
            "" => prompt.suggestion.clone(),
            typed => Some(typed.to_owned()),
        };
        match (key, name) {
            (keys::CONFIRM, Some(name)) => return self.give_name(&prompt, &name),
            (keys::EDIT_SUGGESTION, Some(name)) => prompt.typed = name,
            _ => edit(&mut prompt.typed, key),
        }
        self.dialog.prompt = Some(Prompt::Name(prompt));
    }

    fn type_file_name(&mut self, mut typed: String, mut suggestion: String, key: Key) {
        match key {
            keys::CONFIRM if typed.is_empty() => return self.check_target(&suggestion),
            keys::CONFIRM => return self.check_target(typed.trim()),
            keys::NEXT_FORMAT if typed.is_empty() => suggestion = with_next_ending(&suggestion),
            keys::NEXT_FORMAT => typed = with_next_ending(&typed),
            _ => edit(&mut typed, key),
        }
        self.dialog.prompt = Some(Prompt::Export { typed, suggestion });
    }
}

fn edit(text: &mut String, key: Key) {
    match key {
        Key::Plain(KeyCode::Char(character)) => text.push(character),
        Key::Plain(KeyCode::Backspace) => _ = text.pop(),
        Key::Control('u') => text.clear(),
        _ => {}
    }
}
