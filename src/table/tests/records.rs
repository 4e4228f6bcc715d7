//! JSON, ARFF, vectors in a cell, archives, and formats that are only named.

use std::io::{Cursor, Write};

use proptest::prelude::*;

use crate::progress::Progress;
use crate::settings::ReadOptions;
use crate::table::Table;
use crate::testing::{assert_refused, cases, table};

fn names(table: &Table) -> Vec<&str> {
    table
        .columns
        .iter()
        .map(|column| column.name.as_str())
        .collect()
}

fn cells(table: &Table, row: usize) -> Vec<String> {
    (0..table.columns.len())
        .map(|column| table.cell(row, column))
        .collect()
}

fn zipped(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        writer
            .start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn npy(array: &ndarray::Array2<f64>) -> Vec<u8> {
    let mut bytes = Vec::new();
    ndarray_npy::WriteNpyExt::write_npy(array, &mut bytes).unwrap();
    bytes
}

#[test]
fn json_records_read_alike_as_lines_as_an_array_and_wrapped() {
    let records = [
        r#"{"x": 1.250, "at": {"y": 2}, "who": "a\"NaN"}"#,
        r#"{"who": null, "x": NaN, "late": true}"#,
    ];
    let forms = [
        records.join("\r\n\n"),
        format!("[\n{}\n]", records.join(",\n")),
        format!(r#"{{"n": 2, "rows": [{}]}}"#, records.join(",")),
    ];
    for text in forms {
        let table = table(&text).unwrap();
        assert_eq!(names(&table), ["x", "at.y", "who", "late"], "{text}");
        assert_eq!(cells(&table, 0), ["1.250", "2", "a\"NaN", ""]);
        assert_eq!(cells(&table, 1), ["", "", "", "true"]);
        assert_eq!(table.numbers[[0, 0]], 1.25);
    }
    assert_eq!(
        table("[1, 2]\n[3, 4]\n").unwrap().numbers,
        ndarray::array![[1.0, 2.0], [3.0, 4.0]]
    );
    assert_eq!(
        names(&table("[mm],[kg]\n1,2\n3,4\n").unwrap()),
        ["[mm]", "[kg]"]
    );
}

#[test]
fn faulty_json_is_refused_with_its_place() {
    assert_refused(
        table("{\"a\": 1}\n{\"a\": 2}\n{\"a\": \n"),
        "line 3 is not a JSON record",
    );
    assert_refused(table("{\"a\": 1}\n{\"a\": 2, \"a\": 3}\n"), "comes twice");
    assert_refused(
        table("// note\r{\"v\": [1, 2, 3]}\r{\"v\": [4, 5, 6]}"),
        "line 1 is not a JSON record",
    );
    assert_refused(table("[{\"a\": 1},\n{\"a\": 2"), "line 2");
    assert_refused(table(r#"{"a": {"0": 1, "1": 2}}"#), "orient=\"records\"");
}

proptest! {
    #![proptest_config(cases(32))]

    #[test]
    fn json_and_arff_cells_come_back_unchanged(rows in prop::collection::vec(("[ -~é\n]{0,12}", "-?[1-9][0-9]{0,20}(\\.[0-9]{1,4})?"), 2..9)) {
        let mut json = String::new();
        let mut arff = "@relation r\n@attribute t string\n@attribute x real\n@data\n".to_owned();
        for (text, number) in &rows {
            let quoted = serde_json::to_string(text).unwrap();
            json += &format!("{{\"t\": {quoted}, \"x\": {number}}}\n");
            arff += &format!("{quoted},{number}\n");
        }
        for content in [json, arff] {
            let table = table(content).unwrap();
            prop_assert_eq!(table.rows(), rows.len());
            for (row, (text, number)) in rows.iter().enumerate() {
                prop_assert_eq!(&cells(&table, row)[..2], [text.clone(), number.clone()]);
            }
        }
    }
}

#[test]
fn arff_has_declared_attributes_and_dense_or_sparse_rows() {
    let header = "% note\n@RELATION r\n@attribute 'a b' REAL\n@attribute kind{2,3}\n@attribute s string\n@DATA\n";
    let read = table(format!("{header}1.5, 3, 'x, y'\n?,2,z\n{{0 7, 2 'q}}'}}\n")).unwrap();
    assert_eq!(names(&read), ["a b", "kind", "s"]);
    assert_eq!(
        [0, 1, 2].map(|row| cells(&read, row).join("|")),
        ["1.5|3|x, y", "?|2|z", "7|2|q}"]
    );
    assert_eq!(
        read.columns[1].declared,
        Some(crate::table::Declared::Category)
    );
    assert_refused(
        table(format!("{header}1,2\n")),
        "line 7 has 2 values for 3 attributes",
    );
    assert_refused(table(format!("{header}{{9 1}}\n")), "line 7 has `9`");
}

#[test]
fn a_vector_in_a_cell_becomes_columns_and_keeps_its_cell() {
    let read =
        table("t,v\na,\"[0.5, -2e-1]\"\nb,\"[ 1.\n  3. ]\"\nc,\nd,\"[np.float32(4.0), nan]\"\n")
            .unwrap();
    assert_eq!(names(&read), ["t", "v", "v[1]", "v[2]"]);
    assert_eq!(
        [0, 1, 2, 3].map(|row| cells(&read, row)[2..].join("|")),
        ["0.5|-0.2", "1|3", "|", "4|"]
    );
    assert_eq!(read.cell(0, 1), "[0.5, -2e-1]");
    for (second, row) in [("[3]", 2), ("[1 ... 2]", 2)] {
        let read = table(format!("x;v\n1;[1 2]\n2;{second}\n")).unwrap();
        assert_eq!(read.columns.len(), 2);
        assert!(
            read.notes[0].is_doubtful()
                && read.notes[0]
                    .to_string()
                    .contains(&format!("row {row} is not 2 numbers"))
        );
    }
}

#[test]
fn an_archive_gives_its_one_table_or_its_largest_array() {
    let csv: &[u8] = b"x,y\n1,2\n3,4\n";
    let one = table(zipped(&[
        ("README.txt", b"hi"),
        ("__MACOSX/._t.csv", b"x"),
        ("t.csv", csv),
    ]))
    .unwrap();
    assert_eq!(
        (one.rows(), one.format.as_str()),
        (2, "comma-separated text, zipped as `t.csv`")
    );
    assert_refused(
        table(zipped(&[("a.csv", csv), ("b.csv", csv)])),
        "holds `a.csv` and `b.csv`; --sheet",
    );
    assert_refused(
        table(zipped(&[("a.zip", &zipped(&[("a.csv", csv)]))])),
        "holds another",
    );

    let npz = zipped(&[
        ("y.npy", &npy(&ndarray::Array2::ones((4, 1)))),
        ("X.npy", &npy(&ndarray::Array2::ones((4, 3)))),
    ]);
    let largest = table(&npz).unwrap();
    assert_eq!(largest.numbers.dim(), (4, 3));
    assert!(largest.notes[0].to_string().contains("`y.npy`"));
    let options = ReadOptions {
        sheet: Some("y".to_owned()),
        ..ReadOptions::default()
    };
    assert_eq!(
        Table::parse(npz, &options, &Progress::default())
            .unwrap()
            .numbers
            .dim(),
        (4, 1)
    );
}

#[test]
fn other_formats_are_named_with_a_way_out() {
    let starts: [(&[u8], &str); 7] = [
        (b"ARROW1\0\0", "read_feather"),
        (b"\x89HDF\r\n\x1a\n", "read_h5ad"),
        (b"X\n\0\0\0\x03", "readRDS"),
        (b"$FL2@(#)", "SPSS"),
        (b"<stata_dta><header>", "Stata"),
        (b"\xfd7zXZ\0", "xz -dc"),
        (b"BZh91AY&SY", "bzip2 -dc"),
    ];
    for (start, words) in starts {
        assert_refused(table(start), words);
    }
    assert_eq!(table("X\n1\n2\n").unwrap().rows(), 2);
}

#[test]
fn a_legacy_code_page_is_named() {
    let read = table(b"caf\xe9 cr\xe8me,x\n1,2\n3,4\n").unwrap();
    assert_eq!(
        read.notes[0].to_string(),
        "the text is not UTF-8, and was decoded as windows-1252"
    );
    assert!(table("café,x\n1,2\n3,4\n").unwrap().notes.is_empty());
}
