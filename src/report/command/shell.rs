//! A command that is safe to show on a terminal and to paste into a shell.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use crate::words::is_control;

pub struct CommandLine {
    words: Vec<String>,
    /// Whether characters past ASCII are written as escapes.
    ascii: bool,
    /// The content of a file that the command brings with it.
    supplied: Option<String>,
}

impl CommandLine {
    pub fn new(program: &str, ascii: bool) -> Self {
        Self {
            words: vec![program.to_owned()],
            ascii,
            supplied: None,
        }
    }

    pub fn argument(&mut self, value: impl AsRef<OsStr>) {
        self.words.push(quote(value.as_ref(), self.ascii));
    }

    pub fn option(&mut self, name: &str, value: impl AsRef<OsStr>) {
        let value = value.as_ref();
        let looks_like_option = value.as_bytes().starts_with(b"-");
        let joint = if looks_like_option { '=' } else { ' ' };
        let value = quote(value, self.ascii);
        self.words.push(format!("--{name}{joint}{value}"));
    }

    /// Gives the path at which the program finds this line of text. Standard input stays free for the table.
    pub fn supply(&mut self, text: String) -> &'static str {
        self.supplied = Some(text);
        "/dev/fd/3"
    }

    pub fn finish(self) -> String {
        let line = self.words.join(" ");
        match self.supplied {
            Some(text) => format!("{line} 3<<'END'\n{text}\nEND"),
            None => line,
        }
    }
}

fn quote(word: &OsStr, ascii: bool) -> String {
    let Some(text) = word.to_str() else {
        return escape(word);
    };
    // Plain quotes would send control characters to the terminal.
    if text.contains(is_control) || (ascii && !text.is_ascii()) {
        escape(word)
    } else if !text.is_empty() && text.chars().all(is_plain) {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}

/// Whether a shell gives the character no meaning.
fn is_plain(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_-.,/@".contains(character)
}

/// `$'…'`, with each doubtful byte in octal.
fn escape(word: &OsStr) -> String {
    let mut escaped = String::new();
    for &byte in word.as_bytes() {
        if byte.is_ascii_alphanumeric() || b" ._-/".contains(&byte) {
            escaped.push(char::from(byte));
        } else {
            escaped += &format!("\\{byte:03o}");
        }
    }
    format!("$'{escaped}'")
}
