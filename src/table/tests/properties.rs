//! One table in any form gives the same numbers, and no bytes cause a panic.

use ndarray::Array2;
use proptest::prelude::*;
use proptest::sample::select;

use super::binary::{mixed_parquet, npy, workbook};
use super::gzip;
use crate::read_features;
use crate::settings::Decimal;
use crate::table::number;
use crate::testing::{blobs, cases};

#[derive(Clone, Debug)]
struct Form {
    delimiter: &'static str,
    line_end: &'static str,
    above: &'static str,
    below: &'static str,
    affixes: (&'static str, &'static str),
    switches: [bool; 9],
}

fn form() -> impl Strategy<Value = Form> {
    let parts = (
        select(&[",", ";", "\t", "|", "   "][..]),
        select(&["\n", "\r\n", "\r"][..]),
        select(&["", "Results of the survey\n\n", "# exported\n# twice\n"][..]),
        select(&["", "\n\n", "\nSource: a survey\n"][..]),
        select(&[("", ""), ("$", ""), ("", "%"), ("", "€")][..]),
        any::<[bool; 9]>(),
    );
    parts.prop_map(
        |(delimiter, line_end, above, below, affixes, switches)| Form {
            delimiter,
            line_end,
            above,
            below,
            affixes,
            switches,
        },
    )
}

fn save(matrix: &Array2<f64>, form: &Form) -> Vec<u8> {
    let [
        has_header,
        has_names,
        decimal_comma,
        grouped,
        quote_all,
        trailing,
        has_total,
        is_wide,
        is_packed,
    ] = form.switches;
    let spell = |value: f64| {
        let (whole, cents) = (
            (value.abs() * 100.0).round() as usize / 100,
            (value.abs() * 100.0).round() as usize % 100,
        );
        let digits = format!(
            "{}.{cents:02}",
            if grouped {
                crate::words::thousands(whole)
            } else {
                whole.to_string()
            }
        );
        let swap = |mark| match mark {
            '.' if decimal_comma => ',',
            ',' if decimal_comma => '.',
            other => other,
        };
        format!(
            "{}{}{}{}",
            if value < 0.0 { "-" } else { "" },
            form.affixes.0,
            digits.chars().map(swap).collect::<String>(),
            form.affixes.1
        )
    };
    let line = |name: String, cells: Vec<String>| {
        let cells = has_names.then_some(name).into_iter().chain(cells);
        let quote = |cell: String| {
            if quote_all || cell.contains(&form.delimiter[..1]) {
                format!("\"{cell}\"")
            } else {
                cell
            }
        };
        cells.map(quote).collect::<Vec<_>>().join(form.delimiter)
            + if trailing { form.delimiter } else { "" }
            + "\n"
    };
    let mut text = form.above.to_owned();
    if has_header {
        text += &line(
            "place".to_owned(),
            ["größe", "mean weight", "c", "d"][..matrix.ncols()]
                .iter()
                .map(|&name| name.to_owned())
                .collect(),
        );
    }
    for (at, row) in matrix.rows().into_iter().enumerate() {
        text += &line(
            format!("Café {}", char::from(b'a' + at as u8)),
            row.iter().copied().map(spell).collect(),
        );
    }
    if has_total && has_names {
        text += &line(
            "Total".to_owned(),
            matrix
                .columns()
                .into_iter()
                .map(|column| spell(column.sum()))
                .collect(),
        );
    }
    let text = (text + form.below).replace('\n', form.line_end);
    let bytes = if is_wide {
        format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect()
    } else {
        text.into_bytes()
    };
    if is_packed { gzip(&bytes) } else { bytes }
}

proptest! {
    #![proptest_config(cases(600))]

    #[test]
    fn one_table_reads_the_same_in_any_form(rows in 6..26usize, dims in 2..5usize, form in form(), seed: u64) {
        let matrix = blobs(rows, dims, 2, 2.0, seed).mapv(|value| (value * 90_000.0).round() / 100.0);
        let bytes = save(&matrix, &form);
        let read = read_features(bytes.clone()).map(|(_, values)| values.to_owned());
        prop_assert_eq!(read, Ok(matrix), "{}", String::from_utf8_lossy(&bytes));
    }

    #[test]
    fn text_made_of_awkward_pieces_is_read_or_refused(pieces in prop::collection::vec(select(&AWKWARD[..]), 0..60)) {
        assert_read_or_refused(pieces.concat().into_bytes());
    }

    #[test]
    fn plain_numbers_parse_as_the_standard_library_has_them(cell in "[-+]?[0-9]{0,12}[.]?[0-9]{1,12}(e-?[0-9])?") {
        let wanted = cell.parse().ok().map(f64::to_bits);
        prop_assert_eq!(number::plain(&cell, Some(Decimal::Point)).map(f64::to_bits), wanted);
        prop_assert_eq!(number::plain(&cell.replace('.', ","), Some(Decimal::Comma)).map(f64::to_bits), wanted);
    }

    #[test]
    fn any_bytes_are_read_or_refused(bytes: Vec<u8>) {
        assert_read_or_refused(bytes);
    }
}

proptest! {
    #![proptest_config(cases(60))]

    #[test]
    fn damaged_binary_files_are_read_or_refused(kind in 0..3usize, damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4)) {
        let mut bytes = [|| npy(&blobs(4, 3, 1, 1.0, 0)), || mixed_parquet(parquet::basic::Compression::UNCOMPRESSED), workbook][kind]();
        damage.into_iter().for_each(|(at, byte)| *at.get_mut(&mut bytes) = byte);
        assert_read_or_refused(bytes);
    }
}

const AWKWARD: [&str; 24] = [
    "1", "2.5", "0", "1,000", "-", "x", "é", "NA", "Total", ",", ",", ";", "\t", " ", "|", "\"",
    "\"\"", "\n", "\n", "\n", "\r", "# ", "\u{feff}", "1e999",
];

pub fn assert_read_or_refused(bytes: Vec<u8>) {
    match read_features(bytes) {
        Ok((names, values)) => {
            assert!(names.len() == values.ncols() && values.iter().all(|value| value.is_finite()))
        }
        Err(error) => assert!(!error.to_string().is_empty()),
    }
}
