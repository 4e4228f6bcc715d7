//! Which columns describe clusters, and how each is read.

use ndarray::ArrayView1;

use crate::analysis::Study;
use crate::prepare::{Reason, Role};
use crate::settings::{Decimal, Metric};
use crate::table::{Column, Table, number};

/// With more features than this, no few of them describe a cluster.
const MANY_FEATURES: usize = 50;
/// Enough rows to tell sentences from codes.
const ROWS_GLANCED_AT: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// It has a mean.
    Amount,
    /// Its levels have shares.
    Category,
}

/// `None` for ids, dates, free text, given distances and an earlier export's scores.
pub fn kind(study: &Study, column: usize) -> Option<Kind> {
    let features = &study.features;
    let assignment = &features.roles[column];
    let is_numeric = study.table.columns[column].tally.is_numeric();
    match assignment.role {
        Role::Feature if study.metric == Metric::Precomputed => None,
        Role::Feature => match features.columns.binary_search(&column) {
            Ok(feature) if features.is_category(feature) => Some(Kind::Category),
            _ => Some(Kind::Amount),
        },
        Role::Category => Some(Kind::Category),
        Role::Constant if !is_numeric => Some(Kind::Category),
        Role::Ignored if assignment.reason == Reason::EarlierResult => None,
        Role::Constant | Role::Empty | Role::Ignored => is_numeric.then_some(Kind::Amount),
        Role::Id | Role::Date | Role::Text => None,
    }
}

pub fn of_kind(study: &Study, wanted: Kind) -> Vec<usize> {
    (0..study.table.columns.len())
        .filter(|&column| kind(study, column) == Some(wanted))
        .collect()
}

pub fn is_feature(study: &Study, column: usize) -> bool {
    study.features.roles[column].role == Role::Feature
}

/// Whether a table column holds just 0 and 1, so that its mean is a share.
pub fn is_flag(study: &Study, column: usize) -> bool {
    let tally = study.table.columns[column].tally;
    tally.is_numeric() && tally.whole && tally.min == 0.0 && tally.max == 1.0
}

/// The column of free text with most to say.
pub fn text_column(study: &Study) -> Option<usize> {
    let features = &study.features;
    features
        .caption
        .filter(|&column| features.roles[column].role == Role::Text)
}

/// Whether the rows' text says more than any few of their many features could, as with embeddings.
pub fn has_telling_text(study: &Study) -> bool {
    study.features.columns.len() > MANY_FEATURES
        && study.metric != Metric::Precomputed
        && text_column(study).is_some_and(|column| has_sentences(study, column))
}

/// Barcodes and sample names are one ASCII word, and say less than the genes beside them.
fn has_sentences(study: &Study, column: usize) -> bool {
    let Some(texts) = &study.table.columns[column].texts else {
        return false;
    };
    let stride = texts.len().div_ceil(ROWS_GLANCED_AT).max(1);
    (0..texts.len())
        .step_by(stride)
        .map(|row| texts.get(row).trim())
        .any(|text| text.contains(' ') || !text.is_ascii())
}

/// A table column's numbers.
pub struct Numbers<'a> {
    cells: Cells<'a>,
    /// The numbers that were taken as missing.
    codes: Vec<f64>,
}

enum Cells<'a> {
    Read(ArrayView1<'a, f64>),
    /// An attached column has only its text.
    Attached {
        table: &'a Table,
        column: &'a Column,
        mark: Decimal,
    },
}

impl<'a> Numbers<'a> {
    pub fn new(study: &'a Study, at: usize) -> Self {
        let table = &*study.table;
        let column = &table.columns[at];
        let cells = if column.attached {
            let mark = decimal_mark(table, column);
            Cells::Attached {
                table,
                column,
                mark,
            }
        } else {
            Cells::Read(table.numbers.column(at))
        };
        Self {
            cells,
            codes: study.features.codes_in(at),
        }
    }

    /// `None` for a gap.
    #[inline]
    pub fn get(&self, row: usize) -> Option<f64> {
        let value = match self.cells {
            Cells::Read(values) => values[row],
            Cells::Attached {
                table,
                column,
                mark,
            } => attached_number(table, column, row, mark)?,
        };
        (value.is_finite() && !self.codes.contains(&value)).then_some(value)
    }
}

fn attached_number(table: &Table, column: &Column, row: usize, mark: Decimal) -> Option<f64> {
    let cell = column.texts.as_ref()?.get(row).trim();
    if table.na.include(cell) {
        return None;
    }
    Some(number::read(cell, mark)?.value)
}

/// The mark that an attached column was read with: the one that puts its cells in the range that was tallied.
fn decimal_mark(table: &Table, column: &Column) -> Decimal {
    let range = column.tally.min..=column.tally.max;
    let fitting = |mark| {
        (0..table.rows())
            .filter_map(|row| attached_number(table, column, row, mark))
            .filter(|value| range.contains(value))
            .count()
    };
    let with_point = fitting(Decimal::Point);
    if with_point < column.tally.numbers && fitting(Decimal::Comma) > with_point {
        Decimal::Comma
    } else {
        Decimal::Point
    }
}
