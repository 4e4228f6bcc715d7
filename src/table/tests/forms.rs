//! One small case for each form that delimited text comes in.

use super::{gzip, names, notes, values};
use crate::progress::Progress;
use crate::settings::{Decimal, Delimiter, ReadOptions};
use crate::table::{Table, number};
use crate::testing::{assert_refused, table};

const X: [f64; 4] = [0.0, 1.0, 4.0, 5.0];
const Y: [f64; 4] = [1.5, 1.25, 7.5, 7.25];

#[track_caller]
fn assert_reads(content: impl AsRef<[u8]>, [x, y]: [&str; 2]) -> Table {
    let table = table(&content)
        .unwrap_or_else(|error| panic!("{error}: {:?}", String::from_utf8_lossy(content.as_ref())));
    assert_eq!(
        (values(&table, x), values(&table, y)),
        (X.map(Some).to_vec(), Y.map(Some).to_vec()),
        "{:?}",
        String::from_utf8_lossy(content.as_ref())
    );
    table
}

fn with(options: ReadOptions, text: &str) -> Table {
    Table::parse(text.into(), &options, &Progress::default()).unwrap()
}

#[test]
fn delimiters_and_line_ends() {
    for text in [
        "x,y\n0,1.5\n1,1.25\n4,7.5\n5,7.25",
        "x;y\r\n0;1.5\r\n1;1.25\r\n4;7.5\r\n5;7.25\r\n",
        "x\ty\r0\t1.5\r1\t1.25\r4\t7.5\r5\t7.25\r",
        "| x | y |\n|---|---|\n| 0 | 1.5 |\n| 1 | 1.25 |\n| 4 | 7.5 |\n| 5 | 7.25 |\n",
        "  x      y\n  0    1.5\n  1   1.25 \n  4\t7.5\n  5   7.25\n",
        "x\ty\n0\t\t1.5\n1\t1.25\n4\t7.5\n5\t\t\t7.25\n",
        "x,y,\n0,1.5,\n1,1.25,\n4,7.5,\n5,7.25,\n",
        "x,y\n0,1.5,\n1,1.25,\n4,7.5,\n5,7.25,\n",
        "\"x\", \"y\", \"a, b\"\n\"0\", \"1.5\", \"c, d\"\n1, 1.25, e\n4, 7.5, 5\" wide\n5, 7.25, \"f\ng\"\n",
        "x y name\n0 1.5\t\"a b\"\n1 1.25 \"c\"\n4 7.5 d\n5 7.25  \"e f g\" \n",
        "sep=;\nx;y\n0;1,5\n1;1,25\n4;7,5\n5;7,25\n",
        "x,y\n0,\"1,5\"\n1,\"1,25\"\n4,\"7,5\"\n5,\"7,25\"\n",
    ] {
        assert_reads(text, ["x", "y"]);
    }
}

#[test]
fn empty_cells_between_tabs_are_cells() {
    let read = table("a\tb\tc\n1\t\t3\n4\t5\t\n7\t8\t\n").unwrap();
    assert_eq!(values(&read, "b"), [None, Some(5.0), Some(8.0)]);
    assert_eq!(
        values(&table("a\tb\tc\n1\t2\t\n4\t5\t\n7\t8\t\n").unwrap(), "c"),
        [None; 3]
    );
}

#[test]
fn tabs_that_line_things_up_may_first_show_far_down() {
    let text = "1.5\t2.5\n".repeat(500) + "3.5\t\t4.5\n";
    assert_eq!(values(&table(text).unwrap(), "col2")[500], Some(4.5));
}

#[test]
fn encodings_and_gzip() {
    let text = "größe,café\n0,1.5\n1,1.25\n4,7.5\n5,7.25\n";
    let wide = |bytes: fn(u16) -> [u8; 2]| {
        "\u{feff}"
            .encode_utf16()
            .chain(text.encode_utf16())
            .flat_map(bytes)
            .collect::<Vec<u8>>()
    };
    let windows = encoding_rs::WINDOWS_1252.encode(text).0.into_owned();
    for bytes in [
        format!("\u{feff}{text}").into_bytes(),
        wide(u16::to_le_bytes),
        wide(u16::to_be_bytes),
        gzip(&windows),
        windows,
    ] {
        assert_reads(bytes, ["größe", "café"]);
    }
}

#[test]
fn headers() {
    assert_reads("0;1,5\n1;1,25\n4;7,5\n5;7,25\n", ["col1", "col2"]);
    assert_reads(
        "   x  y\na  0  1.5\nb  1  1.25\nc  4  7.5\nd  5  7.25\n",
        ["x", "y"],
    );
    assert_reads(",x,y\n0,0,1.5\n1,1,1.25\n2,4,7.5\n3,5,7.25\n", ["x", "y"]);
    assert_reads(
        "land,2019,2020\na,0,1.5\nb,1,1.25\nc,4,7.5\nd,5,7.25\n",
        ["2019", "2020"],
    );
    assert_reads(",0,1\n0,0,1.5\n1,1,1.25\n2,4,7.5\n3,5,7.25\n", ["0", "1"]);
    assert_reads("0,1\n0.0,1.5\n1.0,1.25\n4.0,7.5\n5.0,7.25\n", ["0", "1"]);
    assert_reads(" x ,x\n0,1.5\n1,1.25\n4,7.5\n5,7.25\n", ["x", "x_2"]);
    assert_reads("# x y\n0 1.5\n1 1.25\n4 7.5\n5 7.25\n", ["x", "y"]);
    assert_reads(
        "\"x\n(cm)\",y\n0,1.5\n1,1.25\n4,7.5\n5,7.25\n",
        ["x (cm)", "y"],
    );
}

#[test]
fn a_first_row_of_data_is_not_taken_for_a_header() {
    for text in [
        "0,1\n1,1\n4,7\n5,7\n",
        "NA,NA\n1,1\n4,7\n5,7\n",
        "100,200\n1,1\n4,7\n5,7\n",
        "1,2,3\n4,5,6\n7,8,9\n10,11,12\n",
        "0,1,2,3,4\n5,6,7,8,9\n10,11,12,13,14\n15,16,17,18,19\n",
        "1,2,3\n2,1,1\n3,3,2\n1,1,2\n",
        "ann,1\nbo,2\ncy,3\ndi,9\n",
    ] {
        assert_eq!(table(text).unwrap().rows(), 4, "{text}");
    }
}

#[test]
fn whatever_surrounds_the_table_is_skipped_and_shown() {
    let rows = "0,1.5\n1,1.25\n4,7.5\n5,7.25\n";
    for (above, below, shown) in [
        (
            "Survey of 2020\n\nx,y\n",
            "",
            "1 line above the table skipped, from line 1: `Survey of 2020`",
        ),
        ("# made by hand\n# twice\nx,y\n", "", "2 lines above"),
        ("Title,Survey\nRows,4\n\nx,y\n", "", "2 lines above"),
        ("size,\nx,y\n", "", "1 line above"),
        ("x,y\n-,-\n", "", "1 line under the header"),
        (
            "x,y\nmm,kg\n",
            "",
            "1 line under the header skipped, from line 2",
        ),
        (
            "x,y\n",
            "\nSource: the survey, 2020\n",
            "1 line below the table skipped, from line 7",
        ),
        ("x,y\n", "(4 rows)\n", "1 line below"),
        ("x,y\n", "10,17.5\n", "line 6 looks like a total"),
        (
            "x,y\n",
            "Total,17.5\n",
            "line 6 (`Total`) looks like a total",
        ),
        ("x,y\n,\n", "", "1 blank row skipped, from line 2"),
    ] {
        let table = assert_reads(format!("{above}{rows}{below}"), ["x", "y"]);
        assert!(notes(&table).contains(shown), "{}", notes(&table));
    }
    let table = assert_reads(
        "x,y\n0,1.5\n# checked\n1,1.25\nx,y\n4,7.5\n5,7.25\n",
        ["x", "y"],
    );
    assert_eq!(
        notes(&table),
        "1 comment skipped, from line 3\n1 repeated header skipped, from line 5"
    );
}

#[test]
fn two_exports_joined_by_a_blank_line_are_one_table() {
    assert_reads(
        "n,x,y\na,0,1.5\nb,1,1.25\n\nn,x,y\nc,4,7.5\nd,5,7.25\n",
        ["x", "y"],
    );
}

#[test]
fn a_size_line_is_not_a_row() {
    let rows: String = (0..12)
        .map(|row| format!("{row}.5 {}\n", row * row))
        .collect();
    assert_eq!(table(format!("12 2\n{rows}")).unwrap().rows(), 12);
    assert_eq!(table(format!("13 2\n{rows}")).unwrap().rows(), 13);
}

#[test]
fn totals_go_and_lookalikes_stay() {
    let rows = "a,0,1.5\nb,1,1.25\nc,4,7.5\nd,5,7.25\n";
    for text in [
        format!("{rows}Razem,10,17.5\n"),
        format!("Total,10,17.5\n{rows}"),
        format!("Total,10,17.5\n{rows}Mean,2.5,4.375\n"),
        format!("{rows}Average,2.5,4.4\n"),
        format!("{rows}Total,10,4.1\n"),
        format!("{rows}Count,4,4\nMean,2.5,4.38\nSD,2.38,3.47\nMedian,2.5,4.375\n"),
        format!("{rows},,\nAll shops were asked twice,,\nand some of them replied,,\n"),
        format!("{rows}Sum,10,17.5\nMean,2.5,4.375\nMax,5,7.5\n"),
    ] {
        assert_reads(format!("n,x,y\n{text}"), ["x", "y"]);
    }
    for last in [
        "Max,3,2",
        "Max,5,7.5",
        "Total Recall,3,2",
        "Total,2,2",
        "Total,10,90",
        "Total,,",
        "Average,3,2",
        "e,10,3",
        "Zimbabwe,,",
        "United States of America,,",
        "Alien: Covenant,,",
    ] {
        assert_eq!(
            table(format!("n,x,y\n{rows}{last}\n")).unwrap().rows(),
            5,
            "{last}"
        );
    }
}

#[test]
fn a_total_is_judged_row_by_row_allowing_for_rounding() {
    for (rows, kept) in [
        ("a,33,10\nb,33,20\nc,33,30\nSum,100,61\n", 3),
        ("a,-5,1\nb,7,-9\nc,1,2\nSum,3,-6\n", 3),
        ("BP,1,2\nEni,2,1\nTotal,2,2\nShell,8,9\n", 4),
        ("BP,1,2\nEni,9,7\nTotal,2,2\nSum,12,11\n", 3),
        ("Poor,1,1\nAverage,5,5\nGood,9,9\nAverage,5,5\n", 4),
    ] {
        assert_eq!(
            table(format!("n,x,y\n{rows}")).unwrap().rows(),
            kept,
            "{rows}"
        );
    }
}

#[test]
fn subtotals_go_too() {
    let text = "n,x,y\na,0,1.5\nb,1,1.25\nNorth Total,1,2.75\nc,4,7.5\nd,5,7.25\nSubtotal,9,14.75\nGrand Total,10,17.5\n";
    assert!(
        notes(&assert_reads(text, ["x", "y"]))
            .starts_with("line 4 (`North Total`) and line 7 (`Subtotal`) look like totals")
    );
}

#[test]
fn what_programs_print() {
    assert_reads(
        " n | x | y \n---+---+-----\n a | 0 | 1.5\n b | 1 | 1.25\n c | 4 | 7.5\n d | 5 | 7.25\n(4 rows)\n\n",
        ["x", "y"],
    );
    assert_reads(
        ",x,y\n,mean,sum\nname,,\na,0,1.5\nb,1,1.25\nc,4,7.5\nd,5,7.25\n",
        ["x", "y"],
    );
    assert_reads(
        "city       x  mean y\nNew York   0     1.5\nOhio       1    1.25\nUtah       4     7.5\nIowa       5    7.25\n",
        ["x", "mean y"],
    );
    assert_eq!(
        values(
            &table("x,n\n\" $1,200.00 \",1\n $-   ,2\n $-   ,3\n").unwrap(),
            "x"
        ),
        [1200.0, 0.0, 0.0].map(Some)
    );
}

#[test]
fn numbers_that_do_not_belong_in_their_columns_are_names() {
    for text in [
        "0,1,2\n30,1200,3\n31,1250,4\n50,4200,13\n52,4100,14\n",
        "gene,0.5,2,24\nA,101,120,130\nB,102,125,134\nC,500,420,613\nD,520,410,614\n",
        "400.5,402.1,403.8\n.1,.2,.3\n.2,.2,.3\n.8,.9,.7\n.9,.8,.7\n",
    ] {
        let read = table(text).unwrap();
        assert!(
            read.rows() == 4 && notes(&read).contains("--header no"),
            "{text}"
        );
    }
}

#[test]
fn a_second_table_is_not_merged_into_the_first() {
    let text = "name,x,y\na,1,2\nb,2,3\nc,9,9\nd,8,9\n\nregion,n,total\nN,100,200\nS,1000,2000\n";
    assert_refused(
        table(text),
        "line 7 begins a second table; remove it, or pass --skip 6",
    );
    assert_eq!(
        names(&with(
            ReadOptions {
                skip: Some(6),
                ..ReadOptions::default()
            },
            text
        )),
        ["region", "n", "total"]
    );
}

#[test]
fn one_column() {
    for (text, name) in [
        ("x\n1,5\n2\n2,25\n", "x"),
        ("body mass\n1.5\n2\n2.25\n", "body mass"),
        ("1.5\n2\n2.25\n", "col1"),
    ] {
        assert_eq!(
            values(&table(text).unwrap(), name),
            [1.5, 2.0, 2.25].map(Some)
        );
    }
}

#[test]
fn numbers_as_people_write_them() {
    let point = [
        ("$1,234.50 ", 1234.5),
        ("+13%", 13.0),
        ("(12)", -12.0),
        ("-$5", -5.0),
        ("−2.5", -2.5),
        ("7-", -7.0),
        ("1'000", 1e3),
        ("12,34,567", 1_234_567.0),
        ("3504.", 3504.0),
        ("－１２．５", -12.5),
        ("12 kg", 12.0),
    ];
    let comma = [
        ("1.234,5 €", 1234.5),
        ("1\u{a0}234,5", 1234.5),
        ("1,5e3", 1500.0),
        ("-0,25", -0.25),
    ];
    for (mark, cells) in [(Decimal::Point, &point[..]), (Decimal::Comma, &comma)] {
        for &(cell, value) in cells {
            assert_eq!(
                number::read(cell, mark).map(|reading| reading.value),
                Some(value),
                "{cell}"
            );
        }
    }
    for cell in [
        "1,23,4",
        "2020-01-02",
        "1.2.3",
        "12abc",
        "3 2",
        "--5",
        "1/2",
        "e5",
        "5,",
        "$",
    ] {
        assert_eq!(number::read_any(cell), None, "{cell}");
    }
}

#[test]
fn the_whole_column_decides_the_decimal_mark() {
    let read = table("a\tb\n1,234\t1,234\n2,5\t1,234,567\n").unwrap();
    assert_eq!(
        (values(&read, "a")[0], values(&read, "b")[0]),
        (Some(1.234), Some(1234.0))
    );
    assert_eq!(notes(&read), "");
    let typo = table(format!("a\tb\n{}1,5\t0.5\n", "1.234\t0.5\n".repeat(20))).unwrap();
    assert_eq!(
        (values(&typo, "a")[0], typo.columns[0].tally.words),
        (Some(1.234), 1)
    );
    let late = format!("a;b\n{}1,5;2\n", "7;8\n".repeat(300));
    assert_eq!(values(&table(late).unwrap(), "a")[300], Some(1.5));
}

#[test]
fn a_column_that_reads_two_ways_names_the_option() {
    let text = "a\tb\n1,234\t1\n2,500\t2\n";
    let read = table(text).unwrap();
    assert!(
        read.notes[0].is_doubtful()
            && notes(&read)
                .contains("`1,234` was taken as 1234; if that is wrong, pass --decimal comma")
    );
    let settled = with(
        ReadOptions {
            decimal: Some(Decimal::Comma),
            ..ReadOptions::default()
        },
        text,
    );
    assert_eq!(
        (values(&settled, "a"), notes(&settled)),
        (vec![Some(1.234), Some(2.5)], String::new())
    );
    assert_eq!(notes(&table("a,b\n1.234,1\n2.500,2\n").unwrap()), "");
}

#[test]
fn missing_values_and_strays() {
    let read =
        table("x,n\n1,1\n,1\nNA,1\nn/a,1\nNaN,1\nnull,1\n#N/A,1\n?,1\n-,1\ninf,1\n-Infinity,1\n2,1\noops,1\n").unwrap();
    let tally = read.columns[0].tally;
    assert_eq!(
        (
            read.rows(),
            tally.numbers,
            tally.words,
            tally.first_word_row,
            tally.is_numeric()
        ),
        (13, 2, 1, Some(12), true)
    );
    let column = |numbers: usize, words: usize| {
        table(format!(
            "x,n\n{}{}1,1\n",
            "1,1\n".repeat(numbers - 1),
            "z,1\n".repeat(words)
        ))
        .unwrap()
        .columns[0]
            .tally
    };
    assert!(column(18, 2).is_numeric() && !column(17, 2).is_numeric());
}

#[test]
fn broken_rows_are_refused_by_line() {
    assert_refused(
        table("x,y\n0,1\n1,1\n4,7,9\n5,7\n6,8\n"),
        "line 4 has a value, `9`",
    );
    assert_refused(
        table("x,y,n\r\n0,1,a\r\n1,1,\"b\r\n5,7,e\r\n"),
        "line 3 has a quote that never closes",
    );
    assert_refused(
        table("x,y,n\n0,1,a\n1,1,\"b\n5,7,c\n6,8,\"d\"\n7,9,e\n"),
        "line 3 has a quote that never closes",
    );
    assert_refused(
        table("x y z\n0 1 2\n1 1\n4 7 3\n5 7 3\n"),
        "line 3 has 2 values for 3 columns",
    );
    assert_refused(table(" \n\n"), "empty");
    assert_refused(table("x,y\n"), "no rows");
    assert_refused(
        table(b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0"),
        "not a table",
    );
}

#[test]
fn a_short_row_is_filled_out_and_counted() {
    let read = table("x,y,z\n0,1,2\n1,1\n4,7,3\n").unwrap();
    assert_eq!(values(&read, "z"), [Some(2.0), None, Some(3.0)]);
    assert!(notes(&read).contains("1 short row"));
}

#[test]
fn pieces_of_a_long_file_join_up_around_quotes() {
    let row = |row: usize| {
        if row == 3 {
            "3,5\" tall\n".to_owned()
        } else {
            format!("{row},\"line\n{row}, \"\"quoted\"\"\"\n")
        }
    };
    for first in [0, 4] {
        let read = table(format!(
            "n,text\n{}",
            (first..40_000).map(row).collect::<String>()
        ))
        .unwrap();
        assert!(
            values(&read, "n")
                .into_iter()
                .eq((first..40_000).map(|row| Some(row as f64)))
        );
        assert_eq!(read.cell(39_999 - first, 1), "line\n39999, \"quoted\"");
    }
}

#[test]
fn options_overrule_the_guesses() {
    let plain = ReadOptions::default;
    assert_eq!(
        names(&with(
            ReadOptions {
                header: Some(true),
                ..plain()
            },
            "5,7\n1,2\n3,4\n"
        )),
        ["5", "7"]
    );
    assert_eq!(
        with(
            ReadOptions {
                header: Some(false),
                ..plain()
            },
            "a,b\n1,2\n3,4\n"
        )
        .rows(),
        3
    );
    assert_eq!(
        names(&with(
            ReadOptions {
                skip: Some(2),
                ..plain()
            },
            "a,b\n9,9\nc,d\n1,2\n"
        )),
        ["c", "d"]
    );
    assert_eq!(
        names(&with(
            ReadOptions {
                delimiter: Some(Delimiter::Byte(b':')),
                ..plain()
            },
            "a:b\n1:2\n"
        )),
        ["a", "b"]
    );
}

#[test]
fn input_past_a_limit_is_refused() {
    assert_refused(
        table("1,".repeat(200_001) + "1\n"),
        "over the limit of 200,000",
    );
    assert_refused(
        table(format!("a,b\n1,2\n3,{}\n", "x".repeat(17 << 20))),
        "line 3 has a cell over the limit",
    );
    assert_refused(
        table(gzip(&vec![b'0'; 1 << 20]).repeat(5000)),
        "inflates past the limit",
    );
}

#[test]
fn without_a_header_a_column_may_begin_past_the_first_lines() {
    let late = table(format!("{}3,4,5,\n", "1,2,,\n".repeat(300))).unwrap();
    assert_eq!(names(&late), ["col1", "col2", "col3"]);
    assert_eq!(values(&late, "col3")[300], Some(5.0));
    assert_refused(
        table(format!("{}3,4,5,6\n", "1,2,\n".repeat(300))),
        "line 301",
    );

    let line = |row: usize| format!("n{row} {}0\n", "1.25 ".repeat(row));
    let triangle = table((0..210).map(line).collect::<String>()).unwrap();
    assert_eq!(triangle.numbers.dim(), (210, 211));
}

#[test]
fn transposing_is_suggested_for_a_few_named_rows_of_many_columns() {
    let suggestion = |names: [&str; 3], columns: usize| {
        let lines = names.map(|name| format!("{name}{}\n", ",1.5".repeat(columns)));
        crate::table::transpose::suggestion(&table(lines.concat()).unwrap())
    };
    let note = suggestion(["height", "weight", "age"], 30).unwrap();
    assert!(note.to_string().starts_with("3 named rows and 30 columns"));
    assert_eq!(suggestion(["height", "weight", "age"], 29), None);
    assert_eq!(suggestion(["ill", "well", "ill"], 30), None);
    assert_eq!(suggestion(["1", "2", "3"], 30), None);
}
