//! Notes below the table.

use super::sample::{Kind, Record};
use super::shape::{MARGIN, Shape};
use super::split;

impl Shape<'_> {
    /// Where the rows end and any notes begin.
    pub fn find_end(&self, text: &str, top: usize) -> usize {
        let mut end = text.len();
        for _ in 0..MARGIN {
            let last = text[top..end].trim_end();
            let start = top + last.rfind(['\n', '\r']).map_or(0, |at| at + 1);
            let line = split::line_at(text, start);
            // An odd quote marks the tail of a cell that spans lines.
            if start == top || line.matches('"').count() % 2 == 1 || !self.numeric.contains(&true) {
                break;
            }
            let record = Record::at(text, start, self.sample.delimiter);
            let follows_blank = split::follows_blank(&text[top..start]);
            if record.is_broken
                || !(record.is_comment
                    || record.is_blank()
                    || self.is_note(&record, line, follows_blank))
            {
                break;
            }
            end = start;
        }
        end
    }

    fn is_note(&self, record: &Record, line: &str, follows_blank: bool) -> bool {
        let (numbers, words) = self.numbers_and_words(record);
        let ragged = record.cells.len() != self.sample.width;
        let odd = ragged || 2 * record.filled() <= self.filled;
        let lead = record.cells[0].trim().to_lowercase();
        let prose = lead.contains(": ")
            || lead.ends_with(':')
            || lead.starts_with(['*', '©', '('])
            || line.split(' ').count() > 3;
        let cites =
            ["source", "note"].iter().any(|word| lead.starts_with(word)) && lead.contains(':');
        (record.has_text() || record.kinds[0] == Kind::Measure)
            && ((cites && (odd || words > 0))
                || (odd && (words > numbers || follows_blank && numbers <= 1))
                || (numbers == 0
                    && (prose && (odd || words > 0) || ragged && record.filled() == 1)))
    }
}
