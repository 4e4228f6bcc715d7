use std::io::{Cursor, Write};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rust_xlsxwriter::{Format, Workbook, Worksheet};

use crate::progress::Progress;
use crate::settings::{Decimal, ReadOptions};
use crate::table::finish::finish;
use crate::table::{Declared, Table};

fn read_with(sheet: Worksheet, options: &ReadOptions) -> Table {
    let mut book = Workbook::new();
    book.push_worksheet(sheet);
    let progress = Progress::default();
    let draft = super::read(&book.save_to_buffer().unwrap(), options, &progress).unwrap();
    finish(draft, &progress).unwrap()
}

fn read(sheet: Worksheet) -> Table {
    read_with(sheet, &ReadOptions::default())
}

fn cells(table: &Table, column: usize) -> Vec<String> {
    let mut cells = Vec::new();
    for row in 0..table.rows() {
        table.for_each_cell(row, column..column + 1, |cell| cells.push(cell.to_owned()));
    }
    cells
}

#[test]
fn the_decimal_mark_is_for_text_cells_alone() {
    for decimal in [None, Some(Decimal::Comma)] {
        let mut sheet = Worksheet::new();
        sheet.write_row(0, 1, ["stored", "typed", "mixed"]).unwrap();
        sheet
            .write_column(1, 1, [1.125, 2.375, 7.625, 4.875])
            .unwrap();
        sheet
            .write_column(1, 2, ["1,5", "2,25", "1.250", "3,5"])
            .unwrap();
        sheet.write_column(1, 3, ["9,5", "2,75"]).unwrap();
        sheet.write_column(3, 3, [1.125, 0.5]).unwrap();
        let options = ReadOptions {
            decimal,
            ..ReadOptions::default()
        };
        let table = read_with(sheet, &options);
        assert_eq!(
            table.numbers.column(0).to_vec(),
            [1.125, 2.375, 7.625, 4.875]
        );
        assert_eq!(table.numbers.column(1).to_vec(), [1.5, 2.25, 1250.0, 3.5]);
        assert_eq!(table.numbers.column(2).to_vec(), [9.5, 2.75, 1.125, 0.5]);
        assert_eq!(cells(&table, 2), ["9,5", "2,75", "1.125", "0.5"]);
    }
}

#[test]
fn merged_cells_fill_their_rows_and_leave_titles_and_headers_sound() {
    let plain = Format::new();
    let mut sheet = Worksheet::new();
    sheet.merge_range(0, 0, 1, 2, "Survey", &plain).unwrap();
    sheet.merge_range(2, 0, 3, 0, "group", &plain).unwrap();
    sheet.merge_range(2, 1, 2, 2, "size", &plain).unwrap();
    sheet.write_row(3, 1, ["x", "y"]).unwrap();
    sheet.merge_range(4, 0, 5, 0, "a", &plain).unwrap();
    sheet.merge_range(6, 0, 7, 0, "b", &plain).unwrap();
    sheet.merge_range(5, 2, 6, 2, "", &plain).unwrap();
    sheet.write_column(4, 1, [1, 5, 2, 9]).unwrap();
    sheet.write_column(4, 2, [3.0, 1.125]).unwrap();
    sheet.write(7, 2, 4).unwrap();
    let table = read(sheet);
    let names: Vec<_> = table.columns.iter().map(|column| &column.name).collect();
    assert_eq!(names, ["group", "x", "y"]);
    assert_eq!(cells(&table, 0), ["a", "a", "b", "b"]);
    assert_eq!(table.numbers.column(2).to_vec(), [3.0, 1.125, 1.125, 4.0]);
}

#[test]
fn times_come_back_as_stored() {
    const SECOND: f64 = 1.0 / 86_400.0;
    let cases = [
        (
            "[h]:mm:ss",
            [0.0, 1.25, -0.5],
            ["00:00:00", "30:00:00", "-12:00:00"],
        ),
        (
            "hh:mm:ss",
            [0.0, 0.75, 1.5 * SECOND],
            ["00:00:00", "18:00:00", "00:00:01.500"],
        ),
        (
            "yyyy-mm-dd",
            [45292.0, 45351.0, 61.0],
            ["2024-01-01", "2024-02-29", "1900-03-01"],
        ),
        (
            "yyyy-mm-dd hh:mm:ss",
            [45292.0, 45292.0 + 0.25 * SECOND, 45_292.999_999_999_99],
            [
                "2024-01-01 00:00:00",
                "2024-01-01 00:00:00.250",
                "2024-01-02 00:00:00",
            ],
        ),
    ];
    for (pattern, days, expected) in cases {
        let format = Format::new().set_num_format(pattern);
        let mut sheet = Worksheet::new();
        sheet.write_row(0, 0, ["x", "when"]).unwrap();
        sheet.write_column(1, 0, [4, 9, 2]).unwrap();
        sheet.write_column_with_format(1, 1, days, &format).unwrap();
        let table = read(sheet);
        assert_eq!(cells(&table, 1), expected);
        assert_eq!(table.columns[1].declared, Some(Declared::Time));
        assert_eq!(table.columns[1].tally.numbers, 0);
    }
}

#[test]
fn a_broken_office_file_is_named_as_one() {
    let bytes = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1";
    let read = super::read(bytes, &ReadOptions::default(), &Progress::default());
    let error = crate::error::Error::from(read.err().unwrap());
    assert!(error.to_string().contains("not a readable .xls workbook"));
}

#[test]
fn an_open_document_duration_reads_as_a_clock() {
    let span = super::time::parse_iso_span("-PT30H05M01.25S").unwrap();
    assert_eq!(super::time::spell(&span, false), "-30:05:01.250");
}

fn open_document(tables: &str) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in [
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest:manifest/>"),
        ("content.xml", tables),
    ] {
        archive
            .start_file(name, zip::write::SimpleFileOptions::default())
            .unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn an_open_document_sheet_has_its_merged_cells_filled() {
    let number = |value: f64, rows: u32| {
        format!(
            r#"<table:table-cell table:number-rows-spanned="{rows}" office:value-type="float" office:value="{value}"/>"#
        )
    };
    let margin = r#"<table:table-cell table:number-columns-repeated="2"/>"#;
    let row = |x: f64, y: &str| {
        format!(
            "<table:table-row>{margin}{}{y}</table:table-row>",
            number(x, 1)
        )
    };
    let tables = [
        r#"<table:table table:name="Cover"></table:table><table:table table:name="Data">"#,
        r#"<table:table-row table:number-rows-repeated="2"><table:table-cell/></table:table-row>"#,
        &row(3.5, &number(1.125, 2)),
        &row(8.5, "<table:covered-table-cell/>"),
        &row(2.5, &number(4.0, 1)),
        "</table:table>",
    ];
    let progress = Progress::default();
    let draft = super::read(
        &open_document(&tables.concat()),
        &ReadOptions::default(),
        &progress,
    );
    let table = finish(draft.unwrap(), &progress).unwrap();
    assert_eq!(cells(&table, 1), ["1.125", "1.125", "4"]);
    assert!(table.format.starts_with("OpenDocument sheet"));
}

#[test]
fn a_blank_row_is_a_row_of_empty_cells() {
    let mut sheet = super::Sheet::default();
    for place in [(0, 1), (2, 2)] {
        sheet
            .put(place, calamine::Data::Int(7), &Progress::default())
            .unwrap();
    }
    assert_eq!(sheet.to_csv().unwrap(), "7,\n,\n,7\n");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn cells_come_back_unchanged(
        rows in prop::collection::vec((-1e9..1e9f64, 0..99_999u32, "[q-z0-9é日 ,;.\"\n]{0,9}"), 4..20),
    ) {
        let mut sheet = Worksheet::new();
        sheet.write_row(0, 0, ["x", "y", "text"]).unwrap();
        for (row, (float, thousandths, text)) in (1..).zip(&rows) {
            sheet.write_row(row, 0, [*float, f64::from(*thousandths) / 1000.0]).unwrap();
            sheet.write(row, 2, text).unwrap();
        }
        let table = read(sheet);
        prop_assert_eq!(table.rows(), rows.len());
        for (row, (float, thousandths, text)) in rows.iter().enumerate() {
            let fraction = f64::from(*thousandths) / 1000.0;
            prop_assert_eq!(cells(&table, 0)[row].parse(), Ok(*float));
            prop_assert_eq!(&cells(&table, 1)[row], &fraction.to_string());
            prop_assert_eq!(&cells(&table, 2)[row], text);
            prop_assert_eq!(table.numbers[[row, 1]], fraction);
        }
    }
}
