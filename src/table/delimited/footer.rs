//! Remarks below the table.

use super::preview::{Kind, Record};
use super::shape::{MARGIN, Shape};
use crate::table::split;

/// A line of this many words is a sentence, not a name.
const WORDS_IN_A_SENTENCE: usize = 4;

enum Verdict {
    Row,
    Remark,
    /// A long name with no numbers looks like a sentence. It is a remark only below another, or below a gap.
    Either,
}

/// Where the rows that begin at `top` end, and any remarks begin.
pub fn find_end(shape: &Shape<'_>, text: &str, top: usize) -> usize {
    let mut end = text.len();
    // Among rows of words alone, a remark cannot be told from a row.
    if !shape.has_numbers() {
        return end;
    }
    let mut line = end;
    for _ in 0..MARGIN {
        let above = text[top..line].trim_end();
        line = top + above.rfind(['\n', '\r']).map_or(0, |at| at + 1);
        if line == top {
            break;
        }
        match judge(shape, text, top, line) {
            Verdict::Row => break,
            Verdict::Remark => end = line,
            Verdict::Either => {}
        }
    }
    end
}

fn judge(shape: &Shape<'_>, text: &str, top: usize, start: usize) -> Verdict {
    let line = split::line_at(text, start);
    let mut record = Record::at(text, start, shape.preview.delimiter);
    record.follows_blank = split::follows_blank(&text[top..start]);
    // An odd quote marks the tail of a cell that spans lines.
    if line.matches('"').count() % 2 == 1 || record.is_broken {
        Verdict::Row
    } else if record.is_comment || record.is_blank() {
        Verdict::Remark
    } else {
        judge_words(shape, &record, line)
    }
}

/// A remark has words, and two signs that it is no row, since a row with gaps can show any one of them.
fn judge_words(shape: &Shape<'_>, record: &Record, line: &str) -> Verdict {
    // `4 rows` reads as a number with a unit.
    let has_words = record.has_text() || record.kinds[0] == Kind::Measure;
    if !has_words {
        return Verdict::Row;
    }
    let numbers = shape.numbers_in(record);
    let words = shape.words_in(record);
    let lead = record.cells[0].trim().to_lowercase();

    let is_ragged = record.cells.len() != shape.preview.width;
    let is_half_empty = 2 * record.filled() <= shape.filled;
    let is_misshapen = is_ragged || is_half_empty;
    let is_unlike_a_row = is_misshapen || words > 0;

    let is_citation = is_unlike_a_row && cites_a_source(&lead);
    let is_footnote = is_unlike_a_row && numbers == 0 && lead.starts_with(['*', '©', '(']);
    let reads_as_prose = is_unlike_a_row && numbers == 0 && is_prose(&lead, line);
    let is_sentence = reads_as_prose && (is_ragged || words > 0);
    let is_mostly_words = is_misshapen && words > numbers;
    // Its one number may be a year or a count.
    let is_set_apart = is_misshapen && record.follows_blank && numbers <= 1;
    let is_lone_cell = is_ragged && numbers == 0 && record.filled() == 1;
    if is_citation || is_footnote || is_sentence || is_mostly_words || is_set_apart || is_lone_cell
    {
        Verdict::Remark
    } else if reads_as_prose {
        Verdict::Either
    } else {
        Verdict::Row
    }
}

fn cites_a_source(lead: &str) -> bool {
    (lead.starts_with("source") || lead.starts_with("note")) && lead.contains(':')
}

fn is_prose(lead: &str, line: &str) -> bool {
    let has_label = lead.contains(": ") || lead.ends_with(':');
    has_label || line.split(' ').count() >= WORDS_IN_A_SENTENCE
}
