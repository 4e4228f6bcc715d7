//! Pages of text over the panes: the help, and the verdict in full.

use ratatui::layout::Rect;

use super::canvas::{BOLD, Canvas, PLAIN, wrap};
use crate::report::facts;
use crate::tui::app::{App, Page};
use crate::tui::keys::SECTIONS;
use crate::words::{Align, pad};

const KEYS_WIDTH: usize = 47;
const READING: [&str; 5] = [
    "a(i) is a row's mean distance to the rest of its cluster. b(i) is its mean distance to the nearest other cluster, its neighbor. s(i) = (b − a) / max(a, b).",
    "Near 1 a row is well placed, near 0 it is on a border, and below 0 it would fit its neighbor better.",
    "The plot has a bar for each row, or for each slice of rows, sorted within its cluster. Broad, level shapes are good. Many low or negative rows mean too many clusters, or too few.",
    "┄ is the mean, and ▲ the cursor's row. ! marks a weak cluster, most of whose rows are under the mean. ★ is the best k.",
    "≈ marks an estimate and ± its 95% margin. Both go once every row is scored.",
];

/// A line of a page. Its lead, a key or a heading, stands out.
#[derive(Clone, Default)]
struct Line {
    lead: String,
    rest: String,
}

fn section(
    heading: &str,
    paragraphs: impl IntoIterator<Item = impl AsRef<str>>,
    width: usize,
) -> Vec<Line> {
    let lines = paragraphs
        .into_iter()
        .flat_map(|paragraph| wrap(paragraph.as_ref(), width));
    let lines = lines.map(|rest| Line {
        lead: String::new(),
        rest,
    });
    [Line {
        lead: heading.to_owned(),
        rest: String::new(),
    }]
    .into_iter()
    .chain(lines)
    .chain([Line::default()])
    .collect()
}

/// The page's columns.
fn content(app: &App, page: Page, area: Rect) -> Vec<Vec<Line>> {
    let width = usize::from(area.width.saturating_sub(4));
    if page == Page::Verdict {
        let verdict = app
            .outcome()
            .map_or(vec!["Not there yet.".to_owned()], facts::verdict);
        let reading = app
            .study()
            .map(|study| facts::reading(study))
            .unwrap_or_default();
        return vec![
            [
                section("The verdict", verdict, width),
                section("How the file was read", reading, width),
            ]
            .concat(),
        ];
    }
    let mut keys = Vec::new();
    for (heading, bindings) in SECTIONS {
        keys.push(Line {
            lead: heading.to_owned(),
            rest: String::new(),
        });
        keys.extend(bindings.iter().map(|binding| Line {
            lead: format!(" {}", pad(binding.label, 10, Align::Left)),
            rest: binding.help.to_owned(),
        }));
    }
    let reading = |width| {
        section(
            "How to read the plot",
            READING.iter().flat_map(|paragraph| ["", paragraph]),
            width,
        )
    };
    match width.saturating_sub(KEYS_WIDTH) {
        beside @ 28.. => vec![keys, reading(beside.min(80))],
        _ => vec![[keys, vec![Line::default()], reading(width)].concat()],
    }
}

/// How many lines do not fit.
pub fn overflow(app: &App, page: Page, area: Rect) -> usize {
    lines_past(&content(app, page, area), area)
}

fn lines_past(columns: &[Vec<Line>], area: Rect) -> usize {
    columns
        .iter()
        .map(Vec::len)
        .max()
        .unwrap_or(0)
        .saturating_sub(area.height.saturating_sub(2).into())
}

pub fn draw(app: &App, page: Page, top: usize, canvas: &mut Canvas<'_>) {
    let columns = content(app, page, canvas.area);
    let overflow = lines_past(&columns, canvas.area);
    let mut canvas = canvas.pane(
        if page == Page::Help {
            "Help"
        } else {
            "Verdict"
        },
        if top < overflow { "↓ more" } else { "" },
        true,
    );
    for (at, lines) in columns.iter().enumerate() {
        for (y, line) in lines.iter().skip(top.min(overflow)).enumerate() {
            let x = canvas.put(
                1 + at * KEYS_WIDTH,
                y,
                &line.lead,
                if line.rest.is_empty() {
                    BOLD
                } else {
                    canvas.theme.accent()
                },
            );
            canvas.put(x, y, &line.rest, PLAIN);
        }
    }
}
