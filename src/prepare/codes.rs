//! Numbers such as -999 that stand for a missing value.

use crate::table::Table;

/// -9 and 9 are too often real.
const SMALLEST_CODE: f64 = 99.0;
/// A code lies more than this many times the range of the other values away from them.
const FAR: f64 = 3.0;

/// One code in one table column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Code {
    pub column: usize,
    pub value: f64,
    pub cells: usize,
}

impl Code {
    /// Those of one column, from codes in the order of their columns.
    pub fn in_column(codes: &[Self], column: usize) -> &[Self] {
        let first = codes.partition_point(|code| code.column < column);
        let end = codes.partition_point(|code| code.column <= column);
        &codes[first..end]
    }

    /// A code that is known already, if the column has it.
    pub fn count(table: &Table, column: usize, value: f64) -> Option<Self> {
        let values = table.numbers.column(column);
        let cells = values.iter().filter(|&&cell| cell == value).count();
        (cells > 0).then_some(Self {
            column,
            value,
            cells,
        })
    }
}

/// Goes by all the table's rows, so that leaving some out does not change what a number means.
pub fn find(table: &Table, column: usize) -> Vec<Code> {
    let tally = table.columns[column].tally;
    if !is_all_nines(tally.min) && !is_all_nines(tally.max) {
        return Vec::new();
    }
    let mut codes: Vec<Code> = Vec::new();
    let mut low = f64::INFINITY;
    let mut high = f64::NEG_INFINITY;
    for &value in table.numbers.column(column) {
        if let Some(code) = codes.iter_mut().find(|code| code.value == value) {
            code.cells += 1;
        } else if is_all_nines(value) {
            codes.push(Code {
                column,
                value,
                cells: 1,
            });
        } else {
            low = low.min(value);
            high = high.max(value);
        }
    }
    codes.retain(|code| code.cells > 1 && is_far_outside(code.value, low, high));
    codes
}

/// 99, -999 or 999.9.
fn is_all_nines(value: f64) -> bool {
    let size = value.abs();
    if size < SMALLEST_CODE || !size.is_finite() {
        return false;
    }
    let next = size.floor() + 1.0;
    // The first test spares nearly every value the second.
    next % (SMALLEST_CODE + 1.0) == 0.0 && size.to_string().chars().all(|it| "9.".contains(it))
}

fn is_far_outside(value: f64, low: f64, high: f64) -> bool {
    if low >= high {
        return false;
    }
    let margin = FAR * (high - low);
    // Among amounts that are never negative, -999 is out of place however large they get.
    let has_wrong_sign = value < 0.0 && low >= 0.0;
    has_wrong_sign || value < low - margin || value > high + margin
}
