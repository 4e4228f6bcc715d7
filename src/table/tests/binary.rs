//! NumPy, Parquet and Excel files, and files attached to them.

use std::sync::Arc;

use ndarray::{Array2, Array3, array};
use ndarray_npy::WriteNpyExt;
use parquet::basic::Compression;
use parquet::data_type::{ByteArrayType, DataType, DoubleType, FloatType, Int32Type, Int64Type};
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedFileWriter, SerializedRowGroupWriter};
use parquet::schema::parser::parse_message_type;

use super::{names, notes, values};
use crate::error::Result;
use crate::progress::Progress;
use crate::settings::{Input, ReadOptions, Source};
use crate::table::{Declared, Table};
use crate::testing::{assert_refused, table};

pub fn npy(array: &impl WriteNpyExt) -> Vec<u8> {
    let mut bytes = Vec::new();
    array.write_npy(&mut bytes).unwrap();
    bytes
}

#[test]
fn npy_in_any_type_and_order() {
    let whole = array![[1i16, 2, 3], [4, 5, 6]];
    let fortran = whole
        .t()
        .as_standard_layout()
        .mapv(f64::from)
        .reversed_axes();
    let mut halves = npy(&whole.mapv(|value| half::f16::from_f32(value.into()).to_bits()));
    let descriptor = halves.windows(3).position(|bytes| bytes == b"<u2").unwrap();
    halves[descriptor + 1] = b'f';
    for bytes in [
        npy(&whole),
        npy(&whole.mapv(f32::from)),
        npy(&whole.mapv(|value| value as u8)),
        npy(&fortran),
        halves,
    ] {
        assert_eq!(table(bytes).unwrap().numbers, whole.mapv(f64::from));
    }
    let single = table(npy(&array![0.1f32, f32::INFINITY])).unwrap();
    assert_eq!(
        (single.cell(0, 0), values(&single, "col1")[1]),
        ("0.1".to_owned(), None)
    );
    assert_refused(table(npy(&Array3::<f64>::zeros((2, 2, 2)))), "3 dimensions");
    assert_refused(table(&npy(&whole)[..130]), "cut short");
}

type RowGroup<'a, 'b> = SerializedRowGroupWriter<'a, &'b mut Vec<u8>>;

fn column<T: DataType>(
    group: &mut RowGroup<'_, '_>,
    values: &[T::T],
    depths: Option<&[i16]>,
    repeats: Option<&[i16]>,
) {
    let mut column = group.next_column().unwrap().unwrap();
    column
        .typed::<T>()
        .write_batch(values, depths, repeats)
        .unwrap();
    column.close().unwrap();
}

fn write_parquet(
    fields: &str,
    codec: Compression,
    groups: usize,
    fill: impl Fn(&mut RowGroup<'_, '_>),
) -> Vec<u8> {
    let schema = Arc::new(parse_message_type(&format!("message table {{ {fields} }}")).unwrap());
    let mut bytes = Vec::new();
    let mut file = SerializedFileWriter::new(
        &mut bytes,
        schema,
        Arc::new(WriterProperties::builder().set_compression(codec).build()),
    )
    .unwrap();
    for _ in 0..groups {
        let mut group = file.next_row_group().unwrap();
        fill(&mut group);
        group.close().unwrap();
    }
    let pandas = r#"{"index_columns": ["key"], "columns": [{"field_name": "name", "pandas_type": "categorical"}]}"#;
    file.append_key_value_metadata(parquet::file::metadata::KeyValue::new(
        "pandas".to_owned(),
        pandas.to_owned(),
    ));
    file.close().unwrap();
    bytes
}

const VECTOR: &str = "optional group v (LIST) { repeated group list { optional float element; } }";

pub fn mixed_parquet(codec: Compression) -> Vec<u8> {
    let fields = format!(
        "optional double x; required int64 key; required binary name (STRING); required int32 day (DATE); {VECTOR}"
    );
    write_parquet(&fields, codec, 2, |group| {
        column::<DoubleType>(group, &[1.5], Some(&[0, 1]), None);
        column::<Int64Type>(group, &[9_007_199_254_740_993, 2], None, None);
        column::<ByteArrayType>(group, &["ann".into(), "bo".into()], None, None);
        column::<Int32Type>(group, &[0, 365], None, None);
        column::<FloatType>(group, &[0.5, 0.25], Some(&[3, 3, 0]), Some(&[0, 1, 0]));
    })
}

#[test]
fn parquet_with_each_codec_and_a_vector_column() {
    use Compression::*;
    for codec in [
        UNCOMPRESSED,
        SNAPPY,
        GZIP(Default::default()),
        ZSTD(Default::default()),
        BROTLI(Default::default()),
        LZ4_RAW,
    ] {
        let read = table(mixed_parquet(codec)).unwrap();
        assert_eq!(names(&read), ["x", "key", "name", "day", "v[1]", "v[2]"]);
        assert_eq!(values(&read, "x"), [None, Some(1.5), None, Some(1.5)]);
        assert_eq!(
            [0, 1, 2].map(|at| read.columns[at].declared),
            [None, Some(Declared::Index), Some(Declared::Category)]
        );
        assert_eq!(values(&read, "v[2]"), [Some(0.25), None, Some(0.25), None]);
        assert_eq!(
            [read.cell(2, 1), read.cell(3, 2), read.cell(3, 3)],
            ["9007199254740993", "bo", "1971-01-01"]
        );
    }
}

#[test]
fn faulty_parquet_is_refused() {
    assert_refused(
        table(&mixed_parquet(Compression::SNAPPY)[..200]),
        "cut short",
    );
}

pub fn workbook() -> Vec<u8> {
    let mut book = rust_xlsxwriter::Workbook::new();
    book.add_worksheet()
        .set_name("Cover")
        .unwrap()
        .write_row(0, 0, ["Edition", "2024"])
        .unwrap();
    let sheet = book.add_worksheet().set_name("Data").unwrap();
    sheet
        .write(0, 1, "Sales by shop")
        .unwrap()
        .write_row(2, 1, ["shop", "x", "y"])
        .unwrap();
    sheet
        .write_column(3, 1, ["a", "b, c", "d", "Total"])
        .unwrap();
    sheet
        .write_column_matrix(3, 2, [[1.0, 2.0, 4.0, 7.0], [0.125, 1.375, 2.5, 4.0]])
        .unwrap();
    book.save_to_buffer().unwrap()
}

#[test]
fn a_workbook_gives_its_table_without_cover_title_or_total() {
    let read = table(workbook()).unwrap();
    assert_eq!(
        (names(&read), values(&read, "y")),
        (
            vec!["shop", "x", "y"],
            vec![Some(0.125), Some(1.375), Some(2.5)]
        )
    );
    assert!(
        notes(&read).contains("also has `Cover`") && notes(&read).contains("line 7 (`Total`)"),
        "{}",
        notes(&read)
    );

    let sheet = |name: &str| {
        Table::parse(
            workbook(),
            &ReadOptions {
                sheet: Some(name.to_owned()),
                ..ReadOptions::default()
            },
            &Progress::default(),
        )
    };
    assert_eq!(
        (
            sheet("2").unwrap().rows(),
            sheet("Cover").unwrap().cell(0, 0)
        ),
        (3, "Edition".to_owned())
    );
    assert_refused(sheet("Sums"), "there are `Cover` and `Data`");
}

#[test]
fn a_cell_beside_a_sheets_table_is_refused_by_row() {
    let mut book = rust_xlsxwriter::Workbook::new();
    let sheet = book.add_worksheet().set_name("Data").unwrap();
    sheet.write_row(0, 0, ["x", "y"]).unwrap();
    sheet
        .write_column_matrix(1, 0, [[1, 2, 4, 7], [5, 3, 8, 2]])
        .unwrap();
    sheet.write(2, 2, "see; line 9").unwrap();
    let error = table(book.save_to_buffer().unwrap()).err().unwrap();
    assert_eq!(
        error.to_string(),
        "in sheet `Data`, row 3 has a value, `see; line 9`, past the table's 2 columns; clear the cells beside the table"
    );
}

fn attached(name: &str, content: impl AsRef<[u8]>) -> Result<Table> {
    let folder = tempfile::tempdir().unwrap();
    let (matrix, other) = (folder.path().join("m.npy"), folder.path().join(name));
    std::fs::write(&matrix, npy(&Array2::<f64>::eye(3))).unwrap();
    std::fs::write(&other, content).unwrap();
    Table::open(
        &Input {
            model: None,
            source: Source::File(matrix),
            exclude: Default::default(),
            attach: Some(other),
            options: ReadOptions::default(),
        },
        &Progress::default(),
    )
}

#[test]
fn attached_columns_line_up_with_the_matrix() {
    let both = attached("t.csv", "col1,text\n7,\"a, b\"\n8,c\n9,d\n").unwrap();
    assert_eq!(
        (names(&both), both.cell(0, 4)),
        (
            vec!["col1", "col2", "col3", "col1_2", "text"],
            "a, b".to_owned()
        )
    );
    assert_eq!(
        attached("t.txt", "Well, \"yes\"\n\n\"No\n")
            .unwrap()
            .cell(2, 3),
        "\"No"
    );
    assert_eq!(
        attached("t.csv", "text\nWell, yes\nno\nmaybe so\n")
            .unwrap()
            .cell(0, 3),
        "Well, yes"
    );
    assert_eq!(
        names(&attached("l.npy", npy(&array![0i64, -1, 1])).unwrap())[3],
        "attached"
    );
}

#[test]
fn another_row_count_is_refused() {
    assert_refused(
        attached("t.csv", "text,n\na,1\nb,2\n"),
        "it has 2 rows (its first line was taken as a header), but m.npy has 3 rows",
    );
    assert_refused(attached("t.txt", "label\n1\n"), "it has 1 row");
}
