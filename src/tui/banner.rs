//! The verdict above the panes, cut only between sentences. The layout makes room for it, and the header draws it.

use unicode_width::UnicodeWidthStr;

use super::text::wrap;
use crate::analysis::Outcome;
use crate::report::facts;

/// Follows the last line when something is left out.
pub const MORE: &str = "v more";
/// A space on either side.
const MARGINS: usize = 2;

#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Headline,
    Caveat,
    Aside,
}

pub struct Banner {
    headline: String,
    /// The gravest first.
    caveats: Vec<String>,
}

#[derive(Default)]
pub struct BannerText {
    pub lines: Vec<(String, Tone)>,
    pub is_cut: bool,
}

impl Banner {
    pub fn new(outcome: &Outcome, is_partial: bool) -> Self {
        let opening = if is_partial { "So far: " } else { "" };
        Self {
            headline: format!("{opening}{}", facts::headline(outcome)),
            caveats: facts::caveats(outcome),
        }
    }

    /// The lines that the headline and the first caveat need. Without a caveat, one is kept for the aside.
    pub fn least_height(&self, screen_width: u16) -> usize {
        let width = text_width(screen_width);
        let first_caveat = self.caveats.first();
        wrap(&self.headline, width).len() + first_caveat.map_or(1, |it| height_with_more(it, width))
    }

    /// As many sentences as fit of the headline, the caveats and then `aside`.
    pub fn set(&self, aside: &str, screen_width: u16, height: usize) -> BannerText {
        let width = text_width(screen_width);
        let caveats = self.caveats.join(" ");
        let paragraphs = [
            (self.headline.as_str(), Tone::Headline),
            (caveats.as_str(), Tone::Caveat),
            (aside, Tone::Aside),
        ];
        let mut text = BannerText::default();
        for (paragraph, tone) in paragraphs {
            let room = height.saturating_sub(text.lines.len());
            let kept = fitting_part(paragraph, tone, width, room);
            if !kept.is_empty() {
                text.lines
                    .extend(wrap(kept, width).into_iter().map(|line| (line, tone)));
            }
            if kept.len() < paragraph.len() {
                text.is_cut = true;
                break;
            }
        }
        if text.lines.is_empty() {
            // Not one sentence fits, and the start of it says more than nothing would.
            text.lines.push((self.headline.clone(), Tone::Headline));
        }
        text
    }
}

fn text_width(screen_width: u16) -> usize {
    usize::from(screen_width).saturating_sub(MARGINS)
}

fn height_with_more(text: &str, width: usize) -> usize {
    let lines = wrap(text, width);
    let last_width = lines.last().map_or(0, |line| line.width());
    lines.len() + usize::from(last_width + 1 + MORE.len() > width)
}

/// The longest run of whole sentences from the start that fits in `room` lines.
fn fitting_part(paragraph: &str, tone: Tone, width: usize, room: usize) -> &str {
    let inner_ends = paragraph.match_indices(". ").map(|(at, _)| at + 1);
    let mut kept = "";
    for end in inner_ends.chain([paragraph.len()]) {
        let part = &paragraph[..end];
        // The headline never gives way to the pointer, and the end of the aside needs none.
        let needs_no_pointer =
            tone == Tone::Headline || (tone == Tone::Aside && end == paragraph.len());
        let height = if needs_no_pointer {
            wrap(part, width).len()
        } else {
            height_with_more(part, width)
        };
        if height > room {
            break;
        }
        kept = part;
    }
    kept
}
