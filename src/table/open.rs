//! The ways to get a table. Here a `Fault` becomes the crate's error.

use super::attach::attach;
use super::contents::Table;
use super::fault::Fault;
use super::finish::finish;
use super::parse::{arrange, parse};
use super::{bytes, parquet, transpose};
use crate::error::Result;
use crate::progress::Progress;
use crate::settings::{Input, ReadOptions, Source};

impl Table {
    pub fn open(input: &Input, progress: &Progress) -> Result<Self> {
        let mut table = read(input, progress).map_err(|fault| blame(&input.source, fault))?;
        table.name = input.source.name();
        if !input.options.transpose {
            table.notes.extend(transpose::suggestion(&table));
        }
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

fn read(input: &Input, progress: &Progress) -> std::result::Result<Table, Fault> {
    match &input.source {
        Source::File(path) if path.is_dir() => {
            if input.options.sheet.is_some() {
                return Err(Fault::SheetWithoutWorkbook);
            }
            let table = finish(parquet::read_folder(path, progress)?, progress)?;
            arrange(table, &input.options)
        }
        source => parse(bytes::load(source, progress)?, &input.options, progress),
    }
}

fn blame(source: &Source, fault: Fault) -> Fault {
    let file = match source {
        Source::File(path) => path.display().to_string(),
        Source::Stdin | Source::Example(_) => source.name(),
    };
    fault.in_file(file)
}
