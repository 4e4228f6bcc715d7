//! Results to take away: text, JSON, CSV, SVG and HTML, the command that repeats them, and safe writing.

pub mod command;
mod csv;
pub mod facts;
mod file;
mod html;
mod json;
mod omissions;
mod profile;
mod svg;
mod text;

use std::io::{self, Write};
use std::path::Path;

use clap::ValueEnum;

use crate::analysis::{Clustering, Outcome};
use crate::progress::Progress;
use crate::score::RowEstimates;
use crate::settings::Input;
use crate::words;
pub use file::{Destination, WRITE_BUFFER_BYTES, abandon_draft};
pub use omissions::{csv_omissions, estimates_notice};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// A summary to read
    Text,
    /// The whole report, for programs
    Json,
    /// Every row with its cluster and scores
    Csv,
    /// A figure: the silhouette plot beside the score by k
    Svg,
    /// One page for a reader, with nothing to fetch
    Html,
    /// Every column against every cluster, as CSV
    Profile,
}

impl Format {
    pub fn of_path(path: &Path) -> Option<Self> {
        let extension = path.extension()?.to_str()?;
        if extension.eq_ignore_ascii_case("txt") {
            Some(Self::Text)
        } else {
            Self::from_str(extension, true).ok()
        }
    }
}

/// An outcome, and the clustering in it that rows, clusters and plot are given for.
pub struct Report<'a> {
    /// Where the table came from, for the command that repeats the result.
    pub input: &'a Input,
    pub outcome: &'a Outcome,
    /// Must be exact for CSV, unless that is written with estimates.
    pub chosen: &'a Clustering,
    pub ascii: bool,
}

impl Report<'_> {
    /// A CSV takes its rows' scores from any `estimates`.
    pub fn write(
        &self,
        format: Format,
        estimates: Option<&RowEstimates>,
        out: &mut dyn Write,
        progress: &Progress,
    ) -> io::Result<()> {
        match format {
            Format::Text => {
                let text = text::render(self.outcome, self.chosen);
                out.write_all(words::ascii_if(self.ascii, text).as_bytes())
            }
            Format::Json => json::write(self.outcome, out),
            Format::Csv => {
                let results = csv::Results {
                    study: &self.outcome.study,
                    clustering: self.chosen,
                    estimates,
                };
                csv::write(results, out, progress)
            }
            Format::Html => html::write(self, out, progress),
            Format::Profile => profile::write(&self.outcome.study, self.chosen, out),
            Format::Svg => writeln!(out, "{}", svg::render(self.outcome, self.chosen)),
        }
    }
}

#[cfg(test)]
mod tests;
