//! The line where the user types: a search, or the name of an export.

use std::path::{Path, PathBuf};

use crossterm::event::KeyCode;

use super::{App, Effect};
use crate::error::{Error, Result};
use crate::report::{Destination, Format};
use crate::tui::job::{Export, Job};
use crate::tui::keys::Key;

const EXTENSIONS: [&str; 3] = ["csv", "json", "svg"];

#[derive(Clone, Debug, PartialEq)]
pub enum Prompt {
    Search(String),
    /// With nothing typed, Enter takes the suggestion.
    Export {
        typed: String,
        suggestion: String,
    },
    Replace(Destination, Format),
}

impl App {
    pub(super) fn begin_export(&mut self) {
        match self.shown() {
            _ if self.is_exporting => {
                self.message = Some("An export is still running. Esc stops it.".to_owned())
            }
            None => {
                self.message =
                    Some("There is nothing to export until this k is computed.".to_owned())
            }
            Some((study, clustering)) => {
                let tidy = |name: &str| {
                    name.chars()
                        .filter(|it| it.is_alphanumeric() || "-_".contains(*it))
                        .take(40)
                        .collect::<String>()
                };
                let stem = tidy(study.table.name.split('.').next().unwrap_or_default());
                self.prompt = Some(Prompt::Export {
                    typed: String::new(),
                    suggestion: format!("{stem}-{}.csv", tidy(&clustering.name)),
                });
            }
        }
    }

    pub(super) fn type_key(&mut self, prompt: Prompt, key: Key) {
        self.prompt = match (prompt, key) {
            (_, Key::Plain(KeyCode::Esc)) => None,
            (Prompt::Replace(destination, format), Key::Plain(KeyCode::Char('y' | 'Y'))) => {
                self.export(destination, format);
                None
            }
            (Prompt::Replace(destination, _), _) => {
                self.message = Some(format!(
                    "{} is left as it was.",
                    destination.path().display()
                ));
                None
            }
            (Prompt::Search(text), Key::Plain(KeyCode::Enter)) => {
                self.search = if text.is_empty() {
                    std::mem::take(&mut self.search)
                } else {
                    text
                };
                self.find_next(false);
                None
            }
            (Prompt::Search(text), _) => Some(Prompt::Search(edited(text, key))),
            (Prompt::Export { typed, suggestion }, Key::Plain(KeyCode::Enter)) => {
                let named = self.name_export(if typed.is_empty() {
                    &suggestion
                } else {
                    typed.trim()
                });
                named
                    .inspect_err(|error| self.message = Some(error.to_string()))
                    .ok()
                    .flatten()
            }
            (Prompt::Export { typed, suggestion }, Key::Plain(KeyCode::Tab)) => {
                Some(match typed.is_empty() {
                    true => Prompt::Export {
                        typed,
                        suggestion: with_next_extension(&suggestion),
                    },
                    false => Prompt::Export {
                        typed: with_next_extension(&typed),
                        suggestion,
                    },
                })
            }
            (Prompt::Export { typed, suggestion }, _) => Some(Prompt::Export {
                typed: edited(typed, key),
                suggestion,
            }),
        };
    }

    /// Starts the export, or returns the question to ask first.
    fn name_export(&mut self, name: &str) -> Result<Option<Prompt>> {
        let path = name
            .strip_prefix("~/")
            .zip(std::env::home_dir())
            .map_or(PathBuf::from(name), |(rest, home)| home.join(rest));
        let unknown = || {
            Error::Usage(format!(
                "cannot write {name}: the name must end in .csv, .json, .svg or .txt"
            ))
        };
        let (format, destination) = (
            Format::of_path(&path).ok_or_else(unknown)?,
            Destination::new(&path, &self.input)?,
        );
        if path.symlink_metadata().is_ok() {
            return Ok(Some(Prompt::Replace(destination, format)));
        }
        self.export(destination, format);
        Ok(None)
    }

    fn export(&mut self, destination: Destination, format: Format) {
        let Some((outcome, chosen)) = self.outcome().cloned().zip(self.clustering().cloned())
        else {
            return;
        };
        let export = Export {
            outcome,
            chosen,
            format,
            destination,
        };
        if export.needs_scoring() {
            // Both would want every core for the same distances.
            self.pause_analysis();
        }
        self.is_exporting = true;
        self.message = Some(format!(
            "Writing {}… Esc stops it.",
            export.destination.path().display()
        ));
        self.effects.push(Effect::Start(Job::Export(export)));
    }

    pub(super) fn exported(&mut self, result: Result<PathBuf>) {
        self.is_exporting = false;
        if std::mem::take(&mut self.quits_after_export) && result.is_ok() {
            self.effects.push(Effect::Exit(Ok(0)));
        }
        self.message = Some(match result {
            Ok(path) => format!("Saved {}.", path.display()),
            Err(Error::Cancelled) => "The export was stopped, and nothing was written.".to_owned(),
            Err(error) => error.to_string(),
        });
        if self.analysis.is_paused {
            self.resume_analysis();
        }
    }
}

fn edited(mut text: String, key: Key) -> String {
    match key {
        Key::Plain(KeyCode::Char(character)) => text.push(character),
        Key::Plain(KeyCode::Backspace) => _ = text.pop(),
        Key::Control('u') => text.clear(),
        _ => {}
    }
    text
}

fn with_next_extension(name: &str) -> String {
    let present = EXTENSIONS.iter().position(|&known| {
        Path::new(name)
            .extension()
            .is_some_and(|extension| extension == known)
    });
    match present {
        Some(at) => Path::new(name)
            .with_extension(EXTENSIONS[(at + 1) % EXTENSIONS.len()])
            .display()
            .to_string(),
        None => format!("{name}.{}", EXTENSIONS[0]),
    }
}
