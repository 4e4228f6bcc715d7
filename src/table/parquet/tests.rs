use std::path::Path;
use std::sync::Arc;

use parquet::basic::Compression;
use parquet::data_type::{
    ByteArrayType, DataType, DoubleType, FixedLenByteArrayType, FloatType, Int32Type, Int64Type,
};
use parquet::file::metadata::KeyValue;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedFileWriter, SerializedRowGroupWriter};
use parquet::schema::parser::parse_message_type;
use proptest::prelude::*;

use crate::error::Result;
use crate::progress::Progress;
use crate::settings::{Input, ReadOptions, Source};
use crate::table::{Declared, Table};
use crate::testing::{assert_refused, cases, table};

type RowGroup<'a, 'b> = SerializedRowGroupWriter<'a, &'b mut Vec<u8>>;

fn put<T: DataType>(
    group: &mut RowGroup<'_, '_>,
    values: &[T::T],
    depths: &[i16],
    repeats: &[i16],
) {
    let mut column = group.next_column().unwrap().unwrap();
    let [depths, repeats] = [depths, repeats].map(|levels| (!levels.is_empty()).then_some(levels));
    column
        .typed::<T>()
        .write_batch(values, depths, repeats)
        .unwrap();
    column.close().unwrap();
}

fn write_with(
    fields: &str,
    codec: Compression,
    groups: usize,
    notes: &[(&str, &str)],
    fill: impl Fn(&mut RowGroup<'_, '_>),
) -> Vec<u8> {
    let schema = parse_message_type(&format!("message table {{ {fields} }}")).unwrap();
    let properties = WriterProperties::builder().set_compression(codec).build();
    let mut bytes = Vec::new();
    let mut file =
        SerializedFileWriter::new(&mut bytes, Arc::new(schema), Arc::new(properties)).unwrap();
    for _ in 0..groups {
        let mut group = file.next_row_group().unwrap();
        fill(&mut group);
        group.close().unwrap();
    }
    for &(key, value) in notes {
        file.append_key_value_metadata(KeyValue::new(key.to_owned(), value.to_owned()));
    }
    file.close().unwrap();
    bytes
}

fn write(fields: &str, fill: impl Fn(&mut RowGroup<'_, '_>)) -> Vec<u8> {
    write_with(fields, Compression::UNCOMPRESSED, 1, &[], fill)
}

fn list(name: &str, element: &str) -> String {
    format!(
        "optional group {name} (LIST) {{ repeated group list {{ optional {element} element; }} }}"
    )
}

fn cells(table: &Table, row: usize) -> Vec<String> {
    let mut cells = Vec::new();
    table.for_each_cell(row, 0..table.columns.len(), |cell| {
        cells.push(cell.to_owned())
    });
    cells
}

/// The names and then each row, with bars between cells.
fn lines(table: &Table) -> Vec<String> {
    let names: Vec<&str> = table.columns.iter().map(|column| &*column.name).collect();
    let mut lines = vec![names.join("|")];
    lines.extend((0..table.rows()).map(|row| cells(table, row).join("|")));
    lines
}

fn declared(table: &Table) -> Vec<Option<Declared>> {
    table.columns.iter().map(|column| column.declared).collect()
}

fn mixed(codec: Compression) -> Vec<u8> {
    let fields = format!(
        "optional double x; required int64 key; required binary name (STRING); required binary note (STRING); {}",
        list("v", "float")
    );
    let pandas = r#"{"index_columns": ["key"], "columns": [{"field_name": "name", "pandas_type": "categorical"}]}"#;
    write_with(&fields, codec, 2, &[("pandas", pandas)], |group| {
        put::<DoubleType>(group, &[1.5], &[0, 1], &[]);
        put::<Int64Type>(group, &[9_007_199_254_740_993, 2], &[], &[]);
        put::<ByteArrayType>(group, &["ann".into(), "bo".into()], &[], &[]);
        put::<ByteArrayType>(group, &["NA".into(), "01".into()], &[], &[]);
        put::<FloatType>(group, &[0.1, 0.25], &[3, 3, 0], &[0, 1, 0]);
    })
}

#[test]
fn each_codec_is_read() {
    use Compression::*;
    use Declared::*;
    let levelled = [
        GZIP(Default::default()),
        ZSTD(Default::default()),
        BROTLI(Default::default()),
    ];
    for codec in [UNCOMPRESSED, SNAPPY, LZ4_RAW].into_iter().chain(levelled) {
        let read = table(mixed(codec)).unwrap();
        let [first, second] = ["|9007199254740993|ann|NA|0.1|0.25", "1.5|2|bo|01||"];
        assert_eq!(
            lines(&read),
            ["x|key|name|note|v[1]|v[2]", first, second, first, second]
        );
        assert_eq!(
            declared(&read),
            [None, Some(Index), Some(Category), Some(Strings), None, None]
        );
    }
    assert_refused(table(&mixed(SNAPPY)[..200]), "cut short");
}

#[test]
fn times_are_times_with_the_zone_that_they_have() {
    let fields = "required int64 clock (TIME(NANOS,false)); required int64 local (TIMESTAMP(NANOS,false));
        required int64 utc (TIMESTAMP(MILLIS,true)); required int64 month; required int32 day (DATE);
        required fixed_len_byte_array(12) wait (INTERVAL);";
    let pandas = r#"{"columns": [{"field_name": "month", "numpy_type": "period[M]"}]}"#;
    let bytes = write_with(
        fields,
        Compression::SNAPPY,
        1,
        &[("pandas", pandas)],
        |group| {
            for count in [3_600_000_000_001, -1, 1500, 649] {
                put::<Int64Type>(group, &[count], &[], &[]);
            }
            put::<Int32Type>(group, &[365], &[], &[]);
            let interval = [2u32, 3, 4500].map(u32::to_le_bytes).concat();
            put::<FixedLenByteArrayType>(group, &[interval.into()], &[], &[]);
        },
    );
    let read = table(bytes).unwrap();
    let wanted = [
        "01:00:00.000000001",
        "1969-12-31 23:59:59.999999999",
        "1970-01-01 00:00:01.5+00:00",
        "2024-02",
        "1971-01-01",
        "2 months 3 days 00:00:04.5",
    ];
    assert_eq!(cells(&read, 0), wanted);
    assert_eq!(declared(&read), [Some(Declared::Time); 6]);
}

#[test]
fn a_duration_is_known_by_the_arrow_schema() {
    // As pyarrow writes the schema of an integer `n` and a duration in microseconds `wait`.
    let schema = "/////7AAAAAQAAAAAAAKAAwABgAFAAgACgAAAAABBAAMAAAACAAIAAAABAAIAAAABAAAAAIAAABIAAAA\
        BAAAAND///8AAAESEAAAABwAAAAEAAAAAAAAAAQAAAB3YWl0AAAGAAgABgAGAAAAAAACABAAFAAIAAYA\
        BwAMAAAAEAAQAAAAAAABAhAAAAAcAAAABAAAAAAAAAABAAAAbgAAAAgADAAIAAcACAAAAAAAAAFAAAAA\
        AAAAAA==";
    let notes = [("ARROW:schema", schema)];
    let fields = "required int64 n; required int64 wait;";
    let bytes = write_with(fields, Compression::SNAPPY, 1, &notes, |group| {
        put::<Int64Type>(group, &[7], &[], &[]);
        put::<Int64Type>(group, &[-90_000_500_000], &[], &[]);
    });
    let read = table(bytes).unwrap();
    assert_eq!(cells(&read, 0), ["7", "-25:00:00.5"]);
    assert_eq!(declared(&read), [None, Some(Declared::Time)]);
}

#[test]
fn lists_of_integers_and_decimals_in_a_struct_are_named_vectors() {
    let fields = format!(
        "required group a {{ {} repeated int32 price (DECIMAL(5,2)); }}",
        list("emb", "int32")
    );
    let bytes = write(&fields, |group| {
        put::<Int32Type>(group, &[1, -2], &[3, 3], &[0, 1]);
        put::<Int32Type>(group, &[150, -5], &[1, 1], &[0, 1]);
    });
    let read = table(bytes).unwrap();
    assert_eq!(
        lines(&read),
        ["a.emb[1]|a.emb[2]|a.price[1]|a.price[2]", "1|-2|1.50|-0.05"]
    );
    assert_eq!(read.numbers.row(0).to_vec(), [1.0, -2.0, 1.5, -0.05]);
}

#[test]
fn ragged_lists_and_maps_are_text() {
    let fields = list("v", "int32")
        + "optional group m (MAP) { repeated group key_value {
            required binary key (STRING); optional double value; } }";
    let bytes = write(&fields, |group| {
        put::<Int32Type>(group, &[1, 3], &[3, 2, 3, 1, 0], &[0, 1, 0, 0, 0]);
        let keys = ["a", "b", "b"].map(Into::into);
        put::<ByteArrayType>(group, &keys, &[2, 2, 2, 1, 0], &[0, 1, 0, 0, 0]);
        put::<DoubleType>(group, &[0.5, 1.5], &[3, 2, 3, 1, 0], &[0, 1, 0, 0, 0]);
    });
    let read = table(bytes).unwrap();
    let wanted = [
        "v|m",
        r#"[1, null]|{"a": 0.5, "b": null}"#,
        r#"[3]|{"b": 1.5}"#,
        "[]|{}",
        "|",
    ];
    assert_eq!(lines(&read), wanted);
    assert_eq!(declared(&read), [Some(Declared::Opaque); 2]);
}

#[test]
fn sparks_vectors_are_read_by_their_indices() {
    let fields = format!(
        "optional group f {{ required int32 type; optional int32 size; {} {} }}",
        list("indices", "int32"),
        list("values", "double")
    );
    let with_index = |index| {
        let bytes = write(&fields, |group| {
            put::<Int32Type>(group, &[0, 1, 0], &[1, 1, 0, 1], &[]);
            put::<Int32Type>(group, &[2, 2], &[2, 1, 0, 2], &[]);
            put::<Int32Type>(group, &[index], &[4, 1, 0, 2], &[0; 4]);
            put::<DoubleType>(group, &[0.5, 1.5, 2.5], &[4, 4, 4, 0, 2], &[0, 0, 1, 0, 0]);
        });
        table(bytes).unwrap()
    };
    assert_eq!(
        lines(&with_index(1)),
        ["f[1]|f[2]", "0|0.5", "1.5|2.5", "|", "0|0"]
    );
    assert_eq!(declared(&with_index(2)), [Some(Declared::Opaque); 4]);
}

fn save_part(folder: &Path, path: &str, field: &str, value: i32) {
    let bytes = write(field, |group| put::<Int32Type>(group, &[value], &[1], &[]));
    let path = folder.join(path);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, bytes).unwrap();
}

fn open(folder: &Path) -> Result<Table> {
    let input = Input {
        source: Source::File(folder.to_owned()),
        attach: None,
        model: None,
        exclude: Default::default(),
        options: ReadOptions::default(),
    };
    Table::open(&input, &Progress::default())
}

#[test]
fn a_folder_of_parts_is_one_table() {
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path();
    for marker in ["_SUCCESS", ".hidden", "part.crc"] {
        std::fs::write(folder.join(marker), "").unwrap();
    }
    assert_refused(open(folder), "no Parquet part files");
    save_part(folder, "city=a%20b/part-10", "optional int32 x;", 10);
    save_part(folder, "city=a%20b/part-2", "required int32 x;", 2);
    save_part(
        folder,
        "city=__HIVE_DEFAULT_PARTITION__/part-0",
        "optional int32 x;",
        0,
    );
    assert_eq!(
        lines(&open(folder).unwrap()),
        ["x|city", "0|", "2|a b", "10|a b"]
    );

    save_part(folder, "city=c/part-0", "optional int32 y;", 0);
    assert_refused(open(folder), "type or place of a column, `y`");
    std::fs::write(folder.join("notes.txt"), "a,b").unwrap();
    assert_refused(open(folder), "`notes.txt` is not a Parquet file");
}

proptest! {
    #![proptest_config(cases(64))]

    #[test]
    fn cells_come_back_unchanged(
        signed: i64,
        unsigned: u64,
        id: u128,
        whole in -10i128.pow(37)..10i128.pow(37),
        double in prop::num::f64::NORMAL | prop::num::f64::INFINITE,
        text: String,
    ) {
        let fields = "required int64 s; required int64 u (INTEGER(64,false));
            required fixed_len_byte_array(16) id (UUID); required fixed_len_byte_array(16) w (DECIMAL(38,0));
            required binary t (STRING); required double d;";
        let bytes = write(fields, |group| {
            put::<Int64Type>(group, &[signed], &[], &[]);
            put::<Int64Type>(group, &[unsigned.cast_signed()], &[], &[]);
            put::<FixedLenByteArrayType>(group, &[id.to_be_bytes().to_vec().into()], &[], &[]);
            put::<FixedLenByteArrayType>(group, &[whole.to_be_bytes().to_vec().into()], &[], &[]);
            put::<ByteArrayType>(group, &[text.as_str().into()], &[], &[]);
            put::<DoubleType>(group, &[double], &[], &[]);
        });
        let mut uuid = format!("{id:032x}");
        for dash in [8, 13, 18, 23] {
            uuid.insert(dash, '-');
        }
        let read = cells(&table(bytes).unwrap(), 0);
        prop_assert_eq!(&read[..5], [signed.to_string(), unsigned.to_string(), uuid, whole.to_string(), text]);
        prop_assert_eq!(read[5].parse(), Ok(double));
    }
}
