//! Getting the bytes, and from them the text.

use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::os::fd::AsFd;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use flate2::bufread::MultiGzDecoder;

use super::fault::{Fault, Result};
use super::limits;
use crate::progress::Progress;
use crate::settings::{Example, Source, name_of};

/// How much is read between two looks at the limits.
pub const GULP: u64 = 16 << 20;
/// The encoding is guessed from a stretch around the first byte that is not UTF-8, since ASCII tells nothing.
const GUESS_LEAD_BYTES: usize = 64 << 10;
const GUESS_BYTES: usize = 256 << 10;
/// A binary file shows itself within this many characters.
const SNIFFED_CHARACTERS: usize = 4096;
/// Text may have a few stray control characters, and beyond those one in so many.
const STRAY_CONTROLS: usize = 2;
const CHARACTERS_PER_CONTROL: usize = 50;

impl Source {
    pub fn name(&self) -> String {
        match self {
            Self::File(path) => path
                .file_name()
                .unwrap_or(path.as_os_str())
                .to_string_lossy()
                .into_owned(),
            Self::Stdin => "standard input".to_owned(),
            Self::Example(example) => format!("{}.csv", name_of(example)),
        }
    }
}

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
            let file = File::open(path).map_err(Fault::Unreadable)?;
            let size = file.metadata().map_err(Fault::Unreadable)?.len() as usize;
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

/// A member of a zip archive of `packed` bytes.
pub fn unzip(member: impl Read, packed: usize, progress: &Progress) -> Result<Vec<u8>> {
    drain(
        member,
        0,
        |_, size| limits::check_inflation(packed, size),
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
        let read = reader
            .by_ref()
            .take(GULP)
            .read_to_end(&mut bytes)
            .map_err(Fault::Unreadable)?;
        if read == 0 {
            return Ok(bytes);
        }
        check(&reader, bytes.len())?;
        progress.advance(read)?;
    }
}

pub fn decode(bytes: Vec<u8>) -> Result<String> {
    decode_naming(bytes).map(|(text, _)| text)
}

/// With the text, the legacy code page that it was taken to be in, if any.
pub fn decode_naming(bytes: Vec<u8>) -> Result<(String, Option<&'static str>)> {
    let (text, code_page) = match String::from_utf8(bytes) {
        Ok(text) => (text, None),
        Err(error) => decode_legacy(error.as_bytes(), error.utf8_error().valid_up_to()),
    };
    if looks_binary(&text) {
        return Err(Fault::UnknownFormat);
    }
    Ok((text, code_page))
}

fn decode_legacy(bytes: &[u8], first_invalid: usize) -> (String, Option<&'static str>) {
    let start = first_invalid.saturating_sub(GUESS_LEAD_BYTES);
    let end = bytes.len().min(start + GUESS_BYTES);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[start..end], false);
    let guess = detector.guess(None, Utf8Detection::Deny);
    let (text, used, _) = guess.decode(bytes);
    // A byte-order mark overrules the guess.
    (text.into_owned(), (used == guess).then(|| used.name()))
}

fn looks_binary(text: &str) -> bool {
    let start = text.chars().take(SNIFFED_CHARACTERS);
    let controls = start
        .clone()
        .filter(|character| matches!(character, '\0'..='\x08'))
        .count();
    controls > STRAY_CONTROLS + start.count() / CHARACTERS_PER_CONTROL
}
