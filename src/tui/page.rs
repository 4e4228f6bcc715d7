//! Running text, set in lines. The app scrolls by them, and the views draw them.

use ratatui::layout::Rect;
use unicode_width::UnicodeWidthStr;

use super::keys::SECTIONS;
use super::layout::{inside_border, text_width};
use super::text::{wrap, wrap_whole};
use crate::analysis::{Outcome, Study};
use crate::prepare::Role;
use crate::report::facts;
use crate::settings::Method;
use crate::table::Table;
use crate::words::{Align, clip, pad};

/// The longest line of the keys' help, and a gap.
pub const KEYS_WIDTH: usize = 47;
const KEY_LABEL_WIDTH: usize = 10;
/// Prose is hard to read in a column outside these widths.
const NARROWEST_PROSE: usize = 28;
const WIDEST_PROSE: usize = 80;
const READING: [&str; 7] = [
    "a(i) is a row's mean distance to the rest of its cluster. b(i) is its mean distance to the nearest other cluster, its neighbor. s(i) = (b − a) / max(a, b).",
    "Near 1 a row is well placed, near 0 it is on a border, and below 0 it would fit its neighbor better.",
    "The plot has a bar for each row, or for each slice of rows, sorted within its cluster. Broad, level shapes are good. Many low or negative rows mean too many clusters, or too few.",
    "┄ is the mean, and ▲ the cursor's row. ! marks a weak cluster: most of its rows are under the mean, and it scores at most 0.25 or under half the mean.",
    "In the k chart ★ is the answer, and + the best mean if that is another. ┄ is the baseline: what unclustered data would score. A bar named groups holds natural groups that no k matches.",
    "Stability, in the clusters view, is how well a cluster returns when the rows are resampled. Under 0.6 it dissolves, and over 0.85 it is solid.",
    "≈ marks an estimate and ± its 95% margin. Both go once the exact scores are there.",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Page {
    Help,
    Verdict,
    /// All the cells of this row of the table.
    Row(usize),
}

/// A line of a page. Its lead, a key or a heading, stands out.
#[derive(Default)]
pub struct PageLine {
    pub lead: String,
    pub rest: String,
}

#[derive(Default)]
pub struct PageText {
    pub columns: Vec<Vec<PageLine>>,
    /// How many lines show at once.
    pub height: usize,
}

impl PageText {
    fn new(columns: Vec<Vec<PageLine>>, area: Rect) -> Self {
        Self {
            columns,
            height: inside_border(area).height.into(),
        }
    }

    pub fn verdict(study: Option<&Study>, outcome: Option<&Outcome>, area: Rect) -> Self {
        let verdict = outcome.map_or(vec!["Not there yet.".to_owned()], facts::verdict);
        let reading = study.map(facts::reading).unwrap_or_default();
        let mut lines = section("The verdict", &verdict, text_width(area));
        lines.extend(section("How the file was read", &reading, text_width(area)));
        Self::new(vec![lines], area)
    }

    pub fn row(table: &Table, study: Option<&Study>, row: usize, area: Rect) -> Self {
        let width = text_width(area);
        let names = table.columns.iter().map(|it| clip(&it.name, width / 3));
        let name_width = names.map(|name| name.width()).max().unwrap_or(0);
        let mut cells = Vec::new();
        table.for_each_cell(row, 0..table.columns.len(), |cell| {
            cells.push((cells.len(), cell.to_owned()));
        });
        if let Some(study) = study.filter(|study| facts::has_telling_text(study)) {
            // Or the text would come after hundreds of numbers.
            cells.sort_by_key(|&(column, _)| study.features.roles[column].role == Role::Feature);
        }
        let mut lines = Vec::new();
        for (column, cell) in cells {
            let mut name = table.columns[column].name.as_str();
            for paragraph in cell.split('\n') {
                let paragraph = paragraph.trim_end_matches('\r');
                for rest in wrap_whole(paragraph, width.saturating_sub(name_width + 2)) {
                    let lead = format!("{}  ", pad(name, name_width, Align::Left));
                    lines.push(PageLine { lead, rest });
                    name = "";
                }
            }
        }
        Self::new(vec![lines], area)
    }

    pub fn help(method: Method, area: Rect) -> Self {
        let mut keys = key_lines(method);
        let beside = text_width(area).saturating_sub(KEYS_WIDTH);
        if beside >= NARROWEST_PROSE {
            return Self::new(vec![keys, plot_guide(beside.min(WIDEST_PROSE))], area);
        }
        keys.push(PageLine::default());
        keys.extend(plot_guide(text_width(area)));
        Self::new(vec![keys], area)
    }

    /// How many lines do not fit.
    pub fn overflow(&self) -> usize {
        let longest = self.columns.iter().map(Vec::len).max().unwrap_or(0);
        longest.saturating_sub(self.height)
    }
}

/// How the file was read, as one paragraph for a pane of this area.
pub fn reading_lines(study: &Study, area: Rect) -> Vec<String> {
    wrap(&facts::reading(study).join(" "), text_width(area))
}

fn heading(title: &str) -> PageLine {
    PageLine {
        lead: title.to_owned(),
        rest: String::new(),
    }
}

fn section(title: &str, paragraphs: &[impl AsRef<str>], width: usize) -> Vec<PageLine> {
    let mut lines = vec![heading(title)];
    for paragraph in paragraphs {
        for rest in wrap(paragraph.as_ref(), width) {
            lines.push(PageLine {
                lead: String::new(),
                rest,
            });
        }
    }
    lines.push(PageLine::default());
    lines
}

fn key_lines(method: Method) -> Vec<PageLine> {
    let mut lines = Vec::new();
    for (title, bindings) in SECTIONS {
        lines.push(heading(title));
        for binding in bindings {
            lines.push(PageLine {
                lead: format!(" {}", pad(binding.label, KEY_LABEL_WIDTH, Align::Left)),
                rest: binding.help.replace("{method}", method.title()),
            });
        }
    }
    lines
}

fn plot_guide(width: usize) -> Vec<PageLine> {
    let spaced: Vec<&str> = READING
        .iter()
        .flat_map(|paragraph| ["", paragraph])
        .collect();
    section("How to read the plot", &spaced, width)
}
