//! Getting the bytes, and from them the text.

use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::os::fd::AsFd;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use flate2::bufread::MultiGzDecoder;

use super::limits;
use crate::error::{Error, Result, refuse};
use crate::progress::Progress;
use crate::settings::{Example, Source};

const GULP: u64 = 16 << 20;

pub fn load(source: &Source, progress: &Progress) -> Result<Vec<u8>> {
    match source {
        Source::Example(Example::Penguins) => {
            Ok(include_bytes!("../../data/penguins.csv").to_vec())
        }
        Source::Example(Example::FivePoints) => {
            Ok(include_bytes!("../../data/five-points.csv").to_vec())
        }
        Source::Stdin => drain(
            io::stdin().lock(),
            0,
            |_, size| limits::check_bytes(size),
            progress,
        ),
        Source::File(path) => {
            let file = File::open(path).map_err(unreadable)?;
            let size = file.metadata().map_err(unreadable)?.len() as usize;
            limits::check_bytes(size)?;
            drain(file, size, |_, size| limits::check_bytes(size), progress)
        }
    }
}

pub fn stdin_metadata() -> Option<Metadata> {
    File::from(io::stdin().as_fd().try_clone_to_owned().ok()?)
        .metadata()
        .ok()
}

pub fn inflate(packed: &[u8], progress: &Progress) -> Result<Vec<u8>> {
    drain(
        MultiGzDecoder::new(packed),
        0,
        |rest, size| limits::check_inflation(packed.len() - rest.get_ref().len(), size),
        progress,
    )
}

fn drain<R: Read>(
    mut reader: R,
    size: usize,
    check: impl Fn(&R, usize) -> Result<()>,
    progress: &Progress,
) -> Result<Vec<u8>> {
    progress.begin("Loading", size);
    let mut bytes = Vec::with_capacity(size + 1);
    loop {
        match reader
            .by_ref()
            .take(GULP)
            .read_to_end(&mut bytes)
            .map_err(unreadable)?
        {
            0 => return Ok(bytes),
            read => check(&reader, bytes.len()).and(progress.advance(read))?,
        }
    }
}

fn unreadable(error: io::Error) -> Error {
    Error::Data(format!("cannot be read: {error}"))
}

pub fn decode(bytes: Vec<u8>) -> Result<String> {
    let text = String::from_utf8(bytes).unwrap_or_else(|error| {
        let telling = &error.as_bytes()[error.utf8_error().valid_up_to().saturating_sub(1 << 16)..];
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&telling[..telling.len().min(1 << 18)], false);
        detector
            .guess(None, Utf8Detection::Deny)
            .decode(error.as_bytes())
            .0
            .into_owned()
    });
    let start = || text.chars().take(4096);
    if start()
        .filter(|character| matches!(character, '\0'..='\x08'))
        .count()
        > 2 + start().count() / 50
    {
        refuse!(
            "this is not a table that can be read: delimited text (UTF-16 needs a BOM), gzip, Parquet, .npy or .xlsx"
        );
    }
    Ok(text)
}
