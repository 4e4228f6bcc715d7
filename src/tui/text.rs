//! Fitting text to a width.

use textwrap::{Options, WordSeparator, WordSplitter, WrapAlgorithm};
use unicode_width::UnicodeWidthStr;

use crate::words::visible;

/// Breaks text at spaces into lines of at most `width` cells; a longer word is cut where it is drawn.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let options = Options::new(width)
        .wrap_algorithm(WrapAlgorithm::FirstFit)
        .word_separator(WordSeparator::AsciiSpace)
        .word_splitter(WordSplitter::NoHyphenation)
        .break_words(false);
    let text = visible(text);
    textwrap::wrap(&text, options)
        .into_iter()
        .map(String::from)
        .collect()
}

/// As much of the text's end as fits in `width` cells.
pub fn tail(text: &str, width: usize) -> String {
    let text = visible(text);
    let mut rest = text.chars();
    while rest.as_str().width() > width {
        rest.next();
    }
    rest.as_str().to_owned()
}

/// `0.45` as `.45` and `-0.2` as `-.2`, where a cell counts.
pub fn without_leading_zero(number: &str) -> String {
    number.replacen("0.", ".", 1)
}
