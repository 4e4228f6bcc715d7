use std::collections::BTreeSet;

use quick_xml::Reader;
use quick_xml::events::Event;

use super::*;
use crate::settings::{Input, ReadOptions, Settings, Source};
use crate::testing::*;

fn render_of(outcome: &Outcome, chosen: &Clustering, file: &str) -> String {
    let input = Input {
        source: Source::File(file.into()),
        exclude: Default::default(),
        attach: None,
        model: None,
        options: ReadOptions::default(),
    };
    let report = Report {
        input: &input,
        outcome,
        chosen,
        ascii: false,
    };
    let mut bytes = Vec::new();
    write(&report, &mut bytes, &Progress::default()).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn render(table: &str, settings: Settings) -> String {
    let outcome = analyse(table, settings).unwrap();
    render_of(&outcome, outcome.answer(), "table.csv")
}

/// The names of all elements and attributes.
fn vocabulary(page: &str) -> BTreeSet<String> {
    let mut reader = Reader::from_str(page);
    reader.config_mut().check_end_names = false;
    let mut names = BTreeSet::new();
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) | Event::Empty(tag) => {
                names.insert(format!("{:?}", tag.name()));
                for attribute in tag.html_attributes() {
                    names.insert(format!("{:?}", attribute.unwrap().key));
                }
            }
            Event::Eof => return names,
            _ => {}
        }
    }
}

#[test]
fn the_page_has_every_section_and_the_true_figures() {
    let page = render(PENGUINS, with_labels("species"));
    assert_eq!(page.matches("<article>").count(), 3);
    assert_eq!(page.matches("<svg").count(), 3);
    for wanted in [
        "151 rows",
        "How they differ",
        // The Gentoos' mean mass, and that of all penguins.
        "▲ 5076",
        "<td>4202</td>",
        "island: Biscoe\u{a0}†",
        "Stability",
        "What was done to the data",
        "silhouette table.csv --labels species",
    ] {
        assert!(page.contains(wanted), "no {wanted}");
    }
}

#[test]
fn nothing_runs_and_nothing_is_fetched() {
    let page = render(PENGUINS, with_ks([2, 3]));
    for barred in [
        "<script", "<link", "<img", "://", "href", "src=", "url(", "@import",
    ] {
        assert!(!page.contains(barred), "{barred}");
    }
}

#[test]
fn names_and_cells_stay_text() {
    let page = |name: &str| {
        let mut table = format!("x{name},y{name},g{name},kind{name}\n");
        for row in 0..40 {
            let group = row % 2;
            let x = 100 * group + row;
            table += &format!("{x}.5,{}.5,{name}{group},{name}{group}\n", row % 7);
        }
        let outcome = analyse(&table, with_labels(&format!("g{name}"))).unwrap();
        render_of(&outcome, outcome.answer(), name)
    };
    let marked_up = page("<q a='b'>&\x1b\u{202e}");
    assert_eq!(vocabulary(&marked_up), vocabulary(&page("plain")));
    assert!(marked_up.contains("&lt;q a='b'&gt;&amp;\\x1b\\u{202e}1</h3>"));
    assert!(!marked_up.contains(['\x1b', '\u{202e}']));
}

#[test]
fn the_size_does_not_grow_with_the_rows() {
    let size = |rows| render(&to_csv(&blobs(rows, 1, 3, 9.0, 1)), with_ks([3])).len();
    let [few, many] = [5000, 50_000].map(size);
    assert!(many < few + few / 5 && many < 100_000, "{few}, {many}");
}

#[test]
fn what_is_cut_is_said() {
    let mut table = String::new();
    for (at, line) in to_csv(&blobs(140, 65, 70, 9.0, 1)).lines().enumerate() {
        let label = match at {
            0 => "label".to_owned(),
            _ => format!("g{}", at % 70),
        };
        table += &format!("{line},{label}\n");
    }
    let page = render(&table, with_labels("label"));
    assert_eq!(page.matches("<article>").count(), MOST_CLUSTERS);
    assert!(page.contains("are 60 of 70 clusters"));
    assert!(page.contains("are 40 of 66 columns"));
    assert!(page.contains(" lines; <code>--format profile"));
}

#[test]
fn a_page_of_another_clustering_says_so() {
    let outcome = analyse(PENGUINS, with_ks([2, 3])).unwrap();
    let page = render_of(&outcome, &outcome.clusterings[1], "table.csv");
    assert!(page.contains("describes k = 3, which was picked in place of k = 2"));
    assert!(page.contains("--k 3"));
}
