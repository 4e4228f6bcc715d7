//! Where values are missing, and whether their rows are left out or filled.

use std::cmp::Reverse;

use ndarray::ArrayView2;

use super::codes::Code;
use super::losses::{FeatureGaps, LeftOut};
use crate::settings::{Missing, Settings};
use crate::table::Table;

/// Dropping is the plainer choice while it costs at most one row in this many.
const ROWS_PER_DROP: usize = 10;

/// The gaps among the rows that are still in use.
pub struct Census {
    /// The feature with most comes first.
    pub gaps: Vec<FeatureGaps>,
    /// The table rows that have any.
    pub incomplete: Vec<usize>,
    /// Those of them that lack over half their features.
    pub sparse: Vec<usize>,
    rows: usize,
}

impl Census {
    /// `numbers` are the table's, with codes in the columns of categories.
    pub fn take(
        table: &Table,
        numbers: ArrayView2<'_, f64>,
        columns: &[usize],
        codes: &[Code],
        fates: &[Option<LeftOut>],
    ) -> Self {
        let mut gappy = Vec::new();
        for &column in columns {
            let codes = values_in(codes, column);
            if table.columns[column].tally.numbers < table.rows() || !codes.is_empty() {
                gappy.push((column, codes));
            }
        }
        let mut census = Self {
            gaps: Vec::new(),
            incomplete: Vec::new(),
            sparse: Vec::new(),
            rows: 0,
        };
        let mut counts = vec![0; gappy.len()];
        for (row, values) in numbers.rows().into_iter().enumerate() {
            if fates[row].is_some() {
                continue;
            }
            census.rows += 1;
            let mut lacking = 0;
            for (count, (column, codes)) in counts.iter_mut().zip(&gappy) {
                if values[*column].is_nan() || codes.contains(&values[*column]) {
                    *count += 1;
                    lacking += 1;
                }
            }
            if lacking > 0 {
                census.incomplete.push(row);
            }
            if 2 * lacking > columns.len() {
                census.sparse.push(row);
            }
        }
        let columns = gappy.iter().map(|&(column, _)| column);
        census.gaps = by_feature(table, columns.zip(counts));
        census
    }

    /// Never [`Missing::Auto`].
    pub fn remedy(&self, settings: &Settings) -> Missing {
        if settings.missing != Missing::Auto {
            return settings.missing;
        }
        let is_costly = self.incomplete.len() * ROWS_PER_DROP > self.rows;
        let can_fill = self.incomplete.len() > self.sparse.len();
        if is_costly && can_fill && settings.finds_clusters() {
            Missing::Nearest
        } else {
            Missing::Drop
        }
    }

    pub fn incomplete_share(&self) -> f64 {
        self.incomplete.len() as f64 / self.rows as f64
    }
}

pub fn values_in(codes: &[Code], column: usize) -> Vec<f64> {
    let own = Code::in_column(codes, column).iter();
    own.map(|code| code.value).collect()
}

/// From each table column's count, the largest first and without those of none.
pub fn by_feature(table: &Table, counts: impl Iterator<Item = (usize, usize)>) -> Vec<FeatureGaps> {
    let mut gaps = Vec::new();
    for (column, rows) in counts {
        if rows > 0 {
            gaps.push(FeatureGaps {
                feature: table.columns[column].name.clone(),
                rows,
            });
        }
    }
    gaps.sort_by_key(|gaps| Reverse(gaps.rows));
    gaps
}
