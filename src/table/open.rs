//! The ways to get a table. Here a `Fault` becomes the crate's error.

use super::attach::attach;
use super::bytes;
use super::contents::Table;
use super::fault::Fault;
use super::parse::parse;
use crate::error::Result;
use crate::progress::Progress;
use crate::settings::{Input, ReadOptions, Source};

impl Table {
    pub fn open(input: &Input, progress: &Progress) -> Result<Self> {
        let mut table = bytes::load(&input.source, progress)
            .and_then(|bytes| parse(bytes, &input.options, progress))
            .map_err(|fault| blame(&input.source, fault))?;
        table.name = input.source.name();
        if let Some(path) = &input.attach {
            let source = Source::File(path.clone());
            attach(&mut table, &source, progress).map_err(|fault| blame(&source, fault))?;
        }
        Ok(table)
    }

    pub fn parse(bytes: Vec<u8>, options: &ReadOptions, progress: &Progress) -> Result<Self> {
        Ok(parse(bytes, options, progress)?)
    }
}

/// Adds the file's name to a complaint about its content.
fn blame(source: &Source, fault: Fault) -> Fault {
    if !fault.is_in_data() {
        return fault;
    }
    let file = match source {
        Source::File(path) => path.display().to_string(),
        Source::Stdin | Source::Example(_) => source.name(),
    };
    Fault::InFile {
        file,
        fault: Box::new(fault),
    }
}
