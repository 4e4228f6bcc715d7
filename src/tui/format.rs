//! What an export can be, as the end of its file's name tells.

use crate::report::Format;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Product {
    Report(Format),
    Model,
}

pub struct Ending {
    pub suffix: &'static str,
    pub product: Product,
    /// What Enter then does, for the footer.
    pub deed: &'static str,
}

const fn ending(suffix: &'static str, product: Product, deed: &'static str) -> Ending {
    Ending {
        suffix,
        product,
        deed,
    }
}

/// In the order that Tab offers them.
#[rustfmt::skip]
static ENDINGS: [Ending; 7] = [
    ending(".csv", Product::Report(Format::Csv), "save the rows"),
    ending(".json", Product::Report(Format::Json), "save the full report"),
    ending(".svg", Product::Report(Format::Svg), "save the figure"),
    ending(".html", Product::Report(Format::Html), "save the page"),
    ending(".profile.csv", Product::Report(Format::Profile), "save the profile"),
    ending(".model.json", Product::Model, "save the model"),
    ending(".txt", Product::Report(Format::Text), "save the summary"),
];

/// The longest that matches, since `.profile.csv` ends in `.csv` too.
fn place_of(name: &str) -> Option<usize> {
    let name = name.to_ascii_lowercase();
    (0..ENDINGS.len())
        .filter(|&at| name.ends_with(ENDINGS[at].suffix))
        .max_by_key(|&at| ENDINGS[at].suffix.len())
}

pub fn ending_of(name: &str) -> Option<&'static Ending> {
    place_of(name).map(|at| &ENDINGS[at])
}

pub fn with_next_ending(name: &str) -> String {
    let Some(at) = place_of(name) else {
        return format!("{name}{}", ENDINGS[0].suffix);
    };
    let stem = &name[..name.len() - ENDINGS[at].suffix.len()];
    format!("{stem}{}", ENDINGS[(at + 1) % ENDINGS.len()].suffix)
}
