//! One cluster at length, set in lines. The app scrolls by them, and the Clusters view draws them.

use std::collections::HashSet;

use ratatui::layout::Rect;
use unicode_width::UnicodeWidthStr;

use super::labels::{Labels, OUTSIDER_MARK};
use super::layout::{inside_border, text_width};
use super::text::{cells_of, figure, wrap};
use crate::analysis::profile::ProfileLine;
use crate::analysis::{Clustering, Profile, Study};
use crate::report::facts::{self, Grid};
use crate::settings::Metric;
use crate::words::{Align, clip, pad, thousands};

/// Past so many the differences are slight, and the profile has them all.
const MOST_DIFFERENCES: usize = 40;
/// The differences take a little over half of the pane, and the rows the rest if that can be read.
const DIFFERENCES_PERCENT: usize = 58;
const WIDEST_DIFFERENCES: usize = 62;
const SIDE_BY_SIDE_WIDTH: usize = 64;
const GAP: usize = 2;
/// The least that a difference's figures leave for its name.
const NARROWEST_NAME: usize = 8;
/// Cut to this, a name leaves room for its shares.
const WIDEST_CATEGORY_NAME: usize = 14;
/// A row without a caption shows its first cells, and no more than these would fit.
const EXAMPLE_CELLS: usize = 12;

#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Plain,
    Heading,
    Faint,
    Warning,
}

pub type Line = Vec<(String, Tone)>;

/// Lines that start at a column and a line of the pane.
pub struct Block {
    pub left: usize,
    pub top: usize,
    pub width: usize,
    pub lines: Vec<Line>,
}

pub struct DetailText {
    pub blocks: Vec<Block>,
    /// How many lines show at once.
    pub height: usize,
}

pub struct Portrait<'a> {
    pub study: &'a Study,
    pub clustering: &'a Clustering,
    pub cluster: usize,
    pub profile: &'a Profile,
    pub labels: Labels<'a>,
}

impl DetailText {
    fn length(&self) -> usize {
        let ends = self.blocks.iter().map(|it| it.top + it.lines.len());
        ends.max().unwrap_or(0)
    }

    /// How many lines do not fit.
    pub fn overflow(&self) -> usize {
        self.length().saturating_sub(self.height)
    }

    fn append(&mut self, width: usize, lines: Vec<Line>) {
        self.blocks.push(Block {
            left: 0,
            top: self.length(),
            width,
            lines,
        });
    }
}

fn line(text: impl Into<String>, tone: Tone) -> Line {
    vec![(text.into(), tone)]
}

fn labelled(label: &str, text: String) -> Line {
    vec![(format!("{label} "), Tone::Heading), (text, Tone::Plain)]
}

impl Portrait<'_> {
    /// Without the focus it cannot scroll, so it has fewer typical rows to leave the doubtful in view.
    pub fn text(&self, area: Rect, focused: bool) -> DetailText {
        let width = text_width(area);
        let mut text = DetailText {
            blocks: Vec::new(),
            height: inside_border(area).height.into(),
        };
        text.append(width, self.keywords(width));
        text.append(width, self.medoid().into_iter().collect());
        let half = text.height.saturating_sub(text.length()) / 2;
        let most_typical = if focused {
            usize::MAX
        } else {
            half.saturating_sub(1).max(1)
        };
        let examples = self.examples(most_typical);
        if facts::has_telling_text(self.study) || self.labels.profile.lines.is_empty() {
            text.append(width, examples);
            text.append(width, self.differences(width));
        } else if width < SIDE_BY_SIDE_WIDTH {
            text.append(width, self.differences(width));
            text.append(width, examples);
        } else {
            let share = (width * DIFFERENCES_PERCENT / 100).min(WIDEST_DIFFERENCES);
            let beside = Block {
                left: share + GAP,
                top: text.length(),
                width: width - share - GAP,
                lines: examples,
            };
            text.append(share, self.differences(share));
            text.blocks.push(beside);
        }
        text
    }

    fn keywords(&self, width: usize) -> Vec<Line> {
        const LABEL: &str = "keywords";
        let words = self.profile.keywords.join(", ");
        let mut lines = Vec::new();
        if words.is_empty() {
            return lines;
        }
        for part in wrap(&words, width.saturating_sub(LABEL.len() + 1)) {
            let label = if lines.is_empty() { LABEL } else { "" };
            lines.push(labelled(&format!("{label:0$}", LABEL.len()), part));
        }
        lines
    }

    /// The row that the cluster gathers around: its number, its name and its features as they were read.
    fn medoid(&self) -> Option<Line> {
        let study = self.study;
        let point = self.clustering.grouping.medoids()?[self.cluster];
        let (number, caption) = study.caption(point);
        let mut parts = vec![format!("row {number}")];
        parts.extend(caption);
        if study.metric != Metric::Precomputed {
            let features = &study.features.columns;
            let shown = &features[..features.len().min(EXAMPLE_CELLS)];
            for (&column, cell) in shown.iter().zip(cells_of(&study.table, number - 1, shown)) {
                parts.push(format!("{} {cell}", study.table.columns[column].name));
            }
        }
        Some(labelled("medoid", parts.join(" · ")))
    }

    /// Each column's most telling line, the most telling first. A level that abounds beats one that lacks.
    fn telling_lines(&self) -> Vec<&ProfileLine> {
        let sds = |line: &ProfileLine| line.sds[self.cluster];
        let mut lines: Vec<&ProfileLine> = self.labels.profile.lines.iter().collect();
        lines.retain(|line| !line.values[self.cluster].is_nan());
        let abounding = lines.iter().filter(|line| sds(line) > 0.0);
        let abounding: HashSet<usize> = abounding.map(|line| line.column).collect();
        lines.retain(|line| sds(line) > 0.0 || !abounding.contains(&line.column));
        lines.sort_by(|a, b| sds(b).abs().total_cmp(&sds(a).abs()));
        let mut columns = HashSet::new();
        let mut telling = Vec::new();
        for line in lines {
            if columns.insert(line.column) {
                telling.push(line);
            }
        }
        telling
    }

    fn differences(&self, width: usize) -> Vec<Line> {
        let telling = self.telling_lines();
        let (listed, unlisted) = telling.split_at(telling.len().min(MOST_DIFFERENCES));
        let mut lines = Vec::new();
        if listed.is_empty() {
            return lines;
        }
        let figures = Grid::new(
            ["here", "all", "SDs"],
            listed.iter().map(|it| self.figures(it)),
        )
        .lines();
        let name_width = width
            .saturating_sub(GAP + figures[0].len())
            .max(NARROWEST_NAME);
        let mut names = vec!["column".to_owned()];
        names.extend(listed.iter().map(|it| self.labels.of(it, name_width)));
        let widest_name = names.iter().map(|name| name.width()).max().unwrap_or(0);
        for (name, figures) in names.iter().zip(figures) {
            let text = pad(name, widest_name + GAP, Align::Left) + &figures;
            let tone = if lines.is_empty() {
                Tone::Heading
            } else {
                Tone::Plain
            };
            lines.push(line(text, tone));
        }
        if !unlisted.is_empty() {
            let more = thousands(unlisted.len());
            lines.push(line(format!("{more} more in the profile"), Tone::Faint));
        }
        if listed.iter().any(|it| !it.is_feature) {
            let key = format!("{OUTSIDER_MARK} not clustered on");
            lines.push(line(key, Tone::Faint));
        }
        for make_up in &self.profile.make_up {
            let name = &self.study.table.columns[make_up.column].name;
            let label = format!("{}:", clip(name, WIDEST_CATEGORY_NAME));
            lines.push(labelled(&label, facts::make_up(&make_up.shares)));
        }
        lines
    }

    fn figures(&self, line: &ProfileLine) -> Vec<String> {
        // Adding 0 turns -0.0 into 0.0.
        let sds = (line.sds[self.cluster] * 10.0).round() / 10.0 + 0.0;
        vec![
            figure(line, line.values[self.cluster]),
            figure(line, line.overall),
            format!("{sds:+.1}"),
        ]
    }

    fn examples(&self, most_typical: usize) -> Vec<Line> {
        let mut lines = vec![line("most typical rows", Tone::Heading)];
        let typical = self.profile.typical.iter().take(most_typical);
        lines.extend(typical.map(|&point| self.example(point)));
        let doubtful = &self.profile.doubtful;
        if !doubtful.is_empty() {
            lines.push(line("most doubtful rows", Tone::Heading));
        }
        lines.extend(doubtful.iter().map(|&point| self.example(point)));
        lines
    }

    fn example(&self, point: usize) -> Line {
        let table = &self.study.table;
        let (number, caption) = self.study.caption(point);
        let digits = table.rows().to_string().len();
        let s = self.clustering.rank_key(point);
        let figure = if self.clustering.scores.is_defined() {
            format!("{}{s:5.2}  ", self.clustering.rank_mark())
        } else {
            "    –  ".to_owned()
        };
        let tone = if s < 0.0 { Tone::Warning } else { Tone::Plain };
        let text = caption.unwrap_or_else(|| {
            let columns: Vec<usize> = (0..table.columns.len().min(EXAMPLE_CELLS)).collect();
            cells_of(table, number - 1, &columns).join(" ")
        });
        vec![
            (format!("{number:>digits$} "), Tone::Faint),
            (figure, tone),
            (text, Tone::Plain),
        ]
    }
}
