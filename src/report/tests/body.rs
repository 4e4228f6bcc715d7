//! An export has every line of the body, in its place and with its cells unchanged.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::sample::select;

use super::render;
use crate::analysis::{EXACT_UP_TO, Study, Sweep};
use crate::prepare::RESULT_COLUMNS;
use crate::progress::Progress;
use crate::report::{Format, csv_omissions};
use crate::testing::{analyse, blobs, cases, table, with_ks};

const HEADER: [&str; 3] = ["name", "x", "y"];
const NAMES: [&str; 5] = ["Oslo", "a, b", "say \"hi\"", "Café; bar", "Average"];

#[derive(Clone, Copy, Debug)]
enum Extra {
    Nothing,
    Empty,
    Comment,
    Header,
    Subtotal,
}

struct Line {
    cells: [String; 3],
    is_row: bool,
}

impl Line {
    fn aside(cells: [&str; 3]) -> Self {
        Self {
            cells: cells.map(str::to_owned),
            is_row: false,
        }
    }

    fn numbers(name: &str, [x, y]: [f64; 2], is_row: bool) -> Self {
        Self {
            cells: [name.to_owned(), x.to_string(), y.to_string()],
            is_row,
        }
    }
}

/// Three rows before each extra line and after the last, then a total.
fn body(extras: &[Extra], seed: u64) -> Vec<Line> {
    let matrix = blobs(3 * extras.len() + 3, 2, 2, 3.0, seed)
        .mapv(|value| (value * 40.0).round() / 4.0 + 200.0);
    let mut lines = Vec::new();
    let mut subtotal = [0.0; 2];
    for (at, row) in matrix.rows().into_iter().enumerate() {
        lines.push(Line::numbers(
            NAMES[at % NAMES.len()],
            [row[0], row[1]],
            true,
        ));
        subtotal = [subtotal[0] + row[0], subtotal[1] + row[1]];
        match extras.get(at / 3).filter(|_| at % 3 == 2) {
            None | Some(Extra::Nothing) => {}
            Some(Extra::Empty) => lines.push(Line::aside(["", "", ""])),
            Some(Extra::Comment) => lines.push(Line::aside(["# checked, twice", "", ""])),
            Some(Extra::Header) => lines.push(Line::aside(HEADER)),
            Some(Extra::Subtotal) => {
                lines.push(Line::numbers("Subtotal", subtotal, false));
                subtotal = [0.0; 2];
            }
        }
    }
    let sums = [0, 1].map(|at| matrix.column(at).sum());
    lines.push(Line::numbers("Total", sums, false));
    lines
}

fn as_text(lines: &[Line], delimiter: u8, has_crlf: bool, quotes_all: bool) -> Vec<u8> {
    let mut builder = csv::WriterBuilder::new();
    builder.delimiter(delimiter);
    if has_crlf {
        builder.terminator(csv::Terminator::CRLF);
    }
    if quotes_all {
        builder.quote_style(csv::QuoteStyle::Always);
    }
    let mut out = builder.from_writer(Vec::new());
    out.write_record(HEADER).unwrap();
    for line in lines {
        out.write_record(&line.cells).unwrap();
    }
    out.into_inner().unwrap()
}

fn as_workbook(lines: &[Line]) -> Vec<u8> {
    let mut book = rust_xlsxwriter::Workbook::new();
    let sheet = book.add_worksheet();
    sheet.write_row(0, 0, HEADER).unwrap();
    for (row, line) in (1..).zip(lines) {
        for (column, cell) in (0..).zip(&line.cells) {
            match cell.parse::<f64>() {
                Ok(number) => sheet.write(row, column, number).unwrap(),
                Err(_) => sheet.write(row, column, cell).unwrap(),
            };
        }
    }
    book.save_to_buffer().unwrap()
}

fn export(file: &[u8]) -> String {
    let progress = Progress::default();
    let study = Study::new(
        Arc::new(table(file).unwrap()),
        with_ks([2]),
        None,
        &progress,
    )
    .unwrap();
    let mut sweep = Sweep::new(Arc::new(study), EXACT_UP_TO, &progress);
    sweep.run().unwrap();
    render(&sweep.outcome(), Format::Csv)
}

fn assert_comes_back(file: &[u8], lines: &[Line]) {
    let exported = export(file);
    let mut reader = csv::Reader::from_reader(exported.as_bytes());
    let records: Vec<_> = reader.records().map(Result::unwrap).collect();
    assert_eq!(records.len(), lines.len(), "{exported}");
    for (record, line) in records.iter().zip(lines) {
        let cells: Vec<&str> = record.iter().collect();
        let (own, results) = cells.split_at(HEADER.len());
        assert_eq!(own, line.cells, "{exported}");
        assert_eq!(
            results != [""; RESULT_COLUMNS.len()],
            line.is_row,
            "{exported}"
        );
    }
    let rows = lines.iter().filter(|line| line.is_row).count();
    assert_eq!(table(&exported).unwrap().rows(), rows, "{exported}");
}

fn extras() -> impl Strategy<Value = Vec<Extra>> {
    let all = [
        Extra::Nothing,
        Extra::Empty,
        Extra::Comment,
        Extra::Header,
        Extra::Subtotal,
    ];
    prop::collection::vec(select(all.to_vec()), 1..6)
}

proptest! {
    #![proptest_config(cases(60))]

    #[test]
    fn every_line_of_a_text_comes_back(
        extras in extras(),
        delimiter in select(&b",;\t|"[..]),
        has_crlf: bool,
        quotes_all: bool,
        seed: u64,
    ) {
        let lines = body(&extras, seed);
        assert_comes_back(&as_text(&lines, delimiter, has_crlf, quotes_all), &lines);
    }

    #[test]
    fn every_line_of_a_workbook_comes_back(extras in extras(), seed: u64) {
        let lines = body(&extras, seed);
        assert_comes_back(&as_workbook(&lines), &lines);
    }
}

#[test]
fn lines_without_the_tables_cells_keep_their_places() {
    let exported = export(b"x y\n=== ===\n0 1\n\n1 0\n# seen, by me\n9 8\n#redo\n8 9\n\n\n");
    let lines: Vec<&str> = exported.lines().collect();
    assert_eq!(lines.len(), 9, "{exported}");
    assert_eq!(
        [1, 3, 5, 7].map(|at| lines[at]),
        [
            "'===,'===,,,,,",
            ",,,,,,",
            "\"# seen, by me\",,,,,,",
            "#redo,,,,,,"
        ]
    );
    assert_eq!(table(&exported).unwrap().rows(), 4);
}

#[test]
fn what_is_left_out_is_said() {
    let text = "Survey\n\nn,x,y\na,0,1\nb,1,0\nc,,\nd,9,8\ne,8,9\nTotal,18,18\n";
    let outcome = analyse(text, with_ks([2])).unwrap();
    let said = csv_omissions(&outcome.study, outcome.best()).join("\n");
    for words in [
        "1 line above the table skipped",
        "line 9 (`Total`)",
        "no results for 1 row (missing values): row 3",
        "not used as features: `n`",
    ] {
        assert!(said.contains(words), "{said}");
    }
}
