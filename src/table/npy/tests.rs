use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::progress::Progress;
use crate::table::finish::finish;
use crate::table::{Declared, Table};
use crate::testing::{assert_refused, table};

/// An array of two columns.
fn file(descriptor: &str, rows: usize, is_fortran: bool, data: &[u8]) -> Vec<u8> {
    let order = if is_fortran { "True" } else { "False" };
    let header =
        format!("{{'descr': {descriptor}, 'fortran_order': {order}, 'shape': ({rows}, 2)}}\n");
    let length = (header.len() as u16).to_le_bytes();
    [b"\x93NUMPY\x01\x00", &length[..], header.as_bytes(), data].concat()
}

fn read(bytes: &[u8]) -> Table {
    finish(super::read(bytes).unwrap(), &Progress::default()).unwrap()
}

/// The cells of an array, in the order in which it stores them.
fn round_trip(
    descriptor: &str,
    rows: usize,
    is_fortran: bool,
    data: impl Iterator<Item = u8>,
) -> Vec<String> {
    let table = read(&file(
        descriptor,
        rows,
        is_fortran,
        &data.collect::<Vec<_>>(),
    ));
    let mut cells = Vec::new();
    for at in 0..2 * rows {
        let (row, column) = if is_fortran {
            (at % rows, at / rows)
        } else {
            (at / 2, at % 2)
        };
        table.for_each_cell(row, column..column + 1, |cell| cells.push(cell.to_owned()));
    }
    cells
}

fn padded<T: Default>(units: impl Iterator<Item = T>, width: usize) -> impl Iterator<Item = T> {
    units.chain(std::iter::repeat_with(T::default)).take(width)
}

#[test]
fn strings_are_declared_as_such() {
    let table = read(&file("'|S2'", 1, false, b"NAb\0"));
    assert_eq!(table.columns[0].declared, Some(Declared::Strings));
    assert_eq!([table.cell(0, 0), table.cell(0, 1)], ["NA", "b"]);
}

#[test]
fn what_cannot_be_read_is_named() {
    for (descriptor, data, message) in [
        ("'|O'", &b"\x80\x04"[..], "pickled Python objects"),
        ("[('a', '<f8')]", &[0; 16], "named fields"),
        ("'<c8'", &[0; 16], "holds '<c8'"),
        ("'|S1'", b"a\xe9", "not UTF-8"),
        ("'<U3'", &[0; 8], "cut short"),
    ] {
        assert_refused(table(file(descriptor, 1, false, data)), message);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 60,
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn integers_keep_every_digit(bits: [u64; 6], shift in 0..20u32, is_fortran: bool) {
        let unsigned = bits.map(|value| value >> shift);
        let data = unsigned.into_iter().flat_map(u64::to_be_bytes);
        prop_assert_eq!(round_trip("'>u8'", 3, is_fortran, data), unsigned.map(|value| value.to_string()));
        let signed = bits.map(|value| value as i64 >> shift);
        let data = signed.into_iter().flat_map(i64::to_le_bytes);
        prop_assert_eq!(round_trip("'<i8'", 3, is_fortran, data), signed.map(|value| value.to_string()));
    }

    #[test]
    fn floats_come_back_unchanged(
        values in prop::array::uniform6(prop_oneof![4 => any::<f64>(), 1 => Just(f64::NEG_INFINITY)]),
        is_fortran: bool,
    ) {
        let cells = round_trip("'<f8'", 3, is_fortran, values.into_iter().flat_map(f64::to_le_bytes));
        let read: Vec<f64> = cells.iter().map(|cell| cell.parse().unwrap()).collect();
        prop_assert_eq!(read, values);
    }

    #[test]
    fn strings_come_back_unchanged(texts in prop::array::uniform6("[a-c0-9é日😀 ,\"\n]{0,5}"), is_fortran: bool) {
        let codes = || texts.iter().flat_map(|text| padded(text.chars().map(u32::from), 5));
        prop_assert_eq!(&round_trip("'<U5'", 3, is_fortran, codes().flat_map(u32::to_le_bytes)), &texts);
        prop_assert_eq!(&round_trip("'>U5'", 3, is_fortran, codes().flat_map(u32::to_be_bytes)), &texts);
        let bytes = texts.iter().flat_map(|text| padded(text.bytes(), 20));
        prop_assert_eq!(&round_trip("'|S20'", 3, is_fortran, bytes), &texts);
    }
}
