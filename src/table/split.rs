//! One record into its cells. A line with no quote is cut at its delimiters; any other goes to the CSV parser.

use std::cell::RefCell;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};
use memchr::{memchr_iter, memchr2, memchr3};

use super::fault::BadCell;
use super::limits::MAX_CELL_BYTES;
use crate::settings::Delimiter;

/// Stands for the delimiter of a single column, since no UTF-8 text has this byte.
const NO_DELIMITER: u8 = 0xff;
/// Room for most cells. It grows for a longer one.
const BUFFER_BYTES: usize = 256;

#[derive(Clone, Copy)]
pub struct Splitter {
    delimiter: Delimiter,
}

struct Parser {
    delimiter: u8,
    reader: Reader,
    buffer: Vec<u8>,
}

impl Parser {
    fn new(delimiter: u8) -> Self {
        Self {
            delimiter,
            reader: ReaderBuilder::new().delimiter(delimiter).build(),
            buffer: vec![0; BUFFER_BYTES],
        }
    }
}

thread_local! {
    /// Building a parser takes far longer than splitting a row, so the last one is kept, with its output buffer.
    static PARSER: RefCell<Option<Parser>> = const { RefCell::new(None) };
}

impl Splitter {
    pub fn new(delimiter: Delimiter) -> Self {
        Self { delimiter }
    }

    /// Calls `each` with the cells of the record at `start`, and returns where the next one begins.
    #[inline]
    pub fn split(
        self,
        text: &str,
        start: usize,
        mut each: impl FnMut(&str),
    ) -> Result<usize, BadCell> {
        let rest = &text[start..];
        // Between gaps a quote is only text, so there the search is for line ends alone.
        let quote = if self.delimiter == Delimiter::Gaps {
            b'\n'
        } else {
            b'"'
        };
        let end = memchr3(b'\n', b'\r', quote, rest.as_bytes()).unwrap_or(rest.len());
        if rest.as_bytes().get(end) == Some(&b'"') {
            return self.split_quoted(text, start, &mut each);
        }
        let line = &rest[..end];
        if end > MAX_CELL_BYTES
            && line
                .split([',', ';', '|', '\t'])
                .any(|cell| cell.len() > MAX_CELL_BYTES)
        {
            return Err(BadCell::Huge);
        }
        match self.delimiter {
            Delimiter::Byte(delimiter) => {
                let mut from = 0;
                for at in memchr_iter(delimiter, line.as_bytes()) {
                    each(&line[from..at]);
                    from = at + 1;
                }
                each(&line[from..]);
            }
            Delimiter::Tabs => {
                for cell in line.split('\t').filter(|cell| !cell.is_empty()) {
                    each(cell);
                }
            }
            Delimiter::Spaces => {
                for cell in line.split_ascii_whitespace() {
                    each(cell);
                }
            }
            Delimiter::Gaps => {
                let cells = line.split("  ").map(str::trim);
                for cell in cells.filter(|cell| !cell.is_empty()) {
                    each(cell);
                }
            }
            Delimiter::Lines => each(line),
        }
        Ok(past_line_end(text, start + end))
    }

    fn split_quoted(
        self,
        text: &str,
        start: usize,
        each: &mut dyn FnMut(&str),
    ) -> Result<usize, BadCell> {
        let (byte, padding): (u8, &[char]) = match self.delimiter {
            Delimiter::Byte(byte) => (byte, &[]),
            Delimiter::Tabs => (b'\t', &['\t']),
            Delimiter::Spaces | Delimiter::Gaps => (b' ', &[' ', '\t']),
            Delimiter::Lines => (NO_DELIMITER, &[]),
        };
        let tab_ends_cell = matches!(self.delimiter, Delimiter::Spaces | Delimiter::Gaps);
        let kept = PARSER.take().filter(|kept| kept.delimiter == byte);
        let mut parser = kept.unwrap_or_else(|| Parser::new(byte));
        let mut at = start;
        let next = loop {
            let rest = text[at..].trim_start_matches(padding);
            let unspaced = if byte == b' ' {
                rest
            } else {
                rest.trim_start_matches(' ')
            };
            let (end, cell) = if unspaced.starts_with('"') {
                let (end, cell) = parse_quoted(unspaced, &mut parser, tab_ends_cell)?;
                (text.len() - unspaced.len() + end, cell)
            } else {
                let length = unquoted_length(rest, byte, padding);
                (text.len() - rest.len() + length, &rest[..length])
            };
            // Padding at the end of a line is not one more cell.
            let is_empty = end == text.len() - rest.len();
            if padding.is_empty() || !is_empty {
                each(cell);
            }
            match text.as_bytes().get(end) {
                None | Some(b'\n' | b'\r') => break past_line_end(text, end),
                Some(_) => at = end + 1,
            }
        };
        PARSER.set(Some(parser));
        Ok(next)
    }
}

#[inline]
fn unquoted_length(rest: &str, delimiter: u8, padding: &[char]) -> usize {
    let ends_cell = |byte: u8| {
        byte == delimiter || matches!(byte, b'\n' | b'\r') || padding.contains(&char::from(byte))
    };
    rest.bytes().position(ends_cell).unwrap_or(rest.len())
}

/// The length as typed, and the content, of the quoted cell that `rest` begins with.
fn parse_quoted<'a>(
    rest: &'a str,
    parser: &'a mut Parser,
    tab_ends_it: bool,
) -> Result<(usize, &'a str), BadCell> {
    let Parser { reader, buffer, .. } = parser;
    reader.reset();
    let stop = if tab_ends_it {
        rest.lines()
            .next()
            .and_then(|line| line.find("\"\t"))
            .map(|at| at + 1)
    } else {
        None
    };
    let input = &rest.as_bytes()[..stop.unwrap_or(rest.len())];
    let mut read = 0;
    let mut written = 0;
    let length = loop {
        let (result, more_read, more_written) =
            reader.read_field(&input[read..], &mut buffer[written..]);
        read += more_read;
        written += more_written;
        match result {
            ReadFieldResult::OutputFull if written > MAX_CELL_BYTES => {
                return Err(BadCell::UnclosedQuote);
            }
            ReadFieldResult::OutputFull => buffer.resize(2 * written + 1, 0),
            ReadFieldResult::InputEmpty | ReadFieldResult::End => break read,
            ReadFieldResult::Field { .. } => break read - 1,
        }
    };
    // The parser always finds a reading, so whether the quote really closed is checked here.
    let typed = rest[..length].trim_end_matches(' ');
    let content = &buffer[..written.saturating_sub(length - typed.len())];
    let inner = typed[1..]
        .strip_suffix('"')
        .filter(|inner| inner.len() == content.len() + memchr_iter(b'"', content).count());
    match (inner, str::from_utf8(content)) {
        (Some(_), Ok(content)) => Ok((length, content)),
        _ if typed.contains(['\n', '\r']) || !typed[1..].contains('"') => {
            Err(BadCell::UnclosedQuote)
        }
        // Such as `"Hello" she said`: the quotes are part of the text.
        _ => Ok((length, &rest[..length])),
    }
}

/// The cells of the first record, unless it is broken.
pub fn cells(text: &str, delimiter: Delimiter) -> Option<Vec<String>> {
    let mut cells = Vec::new();
    let split = Splitter::new(delimiter).split(text, 0, |cell| cells.push(cell.to_owned()));
    split.is_ok().then_some(cells)
}

pub fn after_bom(text: &str) -> usize {
    text.len() - text.trim_start_matches('\u{feff}').len()
}

fn past_line_end(text: &str, end: usize) -> usize {
    let is_crlf = text.as_bytes()[end..].starts_with(b"\r\n");
    text.len().min(end + 1 + usize::from(is_crlf))
}

/// The line at `start`, without its end.
pub fn line_at(text: &str, start: usize) -> &str {
    let rest = &text[start..];
    &rest[..memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len())]
}

/// Where the line after the one that holds byte `at` begins.
pub fn next_line(text: &str, at: usize) -> usize {
    memchr2(b'\n', b'\r', &text.as_bytes()[at..])
        .map_or(text.len(), |end| past_line_end(text, at + end))
}

/// Whether the last line of this text, which ends where a line does, has nothing to say.
pub fn follows_blank(above: &str) -> bool {
    let ended = above
        .strip_suffix("\r\n")
        .or(above.strip_suffix(['\n', '\r']));
    ended.is_some_and(|above| {
        !above
            .chars()
            .rev()
            .take_while(|end| !matches!(end, '\n' | '\r'))
            .any(char::is_alphanumeric)
    })
}

pub fn count_line_ends(text: &str) -> usize {
    let bytes = text.as_bytes();
    memchr_iter(b'\n', bytes).count()
        + memchr_iter(b'\r', bytes)
            .filter(|&at| bytes.get(at + 1) != Some(&b'\n'))
            .count()
}

pub fn line_number(text: &str, at: usize) -> usize {
    1 + count_line_ends(&text[..at])
}

/// `# remark`, but not the cells `#N/A` or `#1`.
pub fn is_comment(line: &str) -> bool {
    line == "#" || line.starts_with("# ") || line.starts_with("##")
}
