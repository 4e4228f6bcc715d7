//! From a table to a matrix: which columns and rows are used, and on what scale.

mod labels;
mod names;
mod roles;
mod scaling;

use ndarray::{ArcArray2, Array2, Axis};
use rayon::prelude::*;

use crate::error::{Result, refuse};
use crate::partition::Partition;
use crate::settings::{Missing, Settings};
use crate::table::{Table, number};
use crate::words::{count, list, quoted, thousands};
pub use labels::Labelling;
pub use names::RESULT_COLUMNS;
pub use roles::{Assignment, Role, assign_roles};
pub use scaling::{Spread, check_range, rescale, to_unit_length};

/// Why a row has no score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LeftOut {
    Missing,
    Excluded,
    Zero,
    Unlabelled,
}

impl LeftOut {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Missing => "missing values",
            Self::Excluded => "excluded",
            Self::Zero => "all zero",
            Self::Unlabelled => "blank or noise label",
        }
    }
}

/// The used rows are called points, to tell their numbering from the table's.
pub struct Features {
    /// One for each of the table's columns.
    pub roles: Vec<Assignment>,
    /// The column that best names or describes a row.
    pub caption: Option<usize>,
    /// The table column of each feature.
    pub columns: Vec<usize>,
    /// The table row of each point.
    pub rows: Vec<u32>,
    /// Each feature in the file's own units.
    pub spreads: Vec<Spread>,
    /// What missing values and exclusions cost, a phrase for each cause.
    pub losses: Vec<String>,
    fates: Vec<Option<LeftOut>>,
    /// What stands in for each feature's missing values, under `--missing median`.
    fills: Option<Vec<f64>>,
    /// How many rows that were not excluded lack each feature.
    gaps: Vec<usize>,
}

impl Features {
    /// The features, and their unscaled matrix.
    pub fn select(table: &Table, settings: &Settings) -> Result<(Self, ArcArray2<f64>)> {
        let roles = assign_roles(table, settings)?;
        let columns: Vec<usize> = (0..roles.len())
            .filter(|&column| roles[column].role == Role::Feature)
            .collect();
        let mut fates = vec![None; table.rows()];
        for &row in &settings.exclude {
            let Some(fate) = fates.get_mut(row) else {
                refuse!(
                    "--exclude: there is no row {}; the table has {}",
                    row + 1,
                    count(table.rows(), "row")
                );
            };
            *fate = Some(LeftOut::Excluded);
        }
        let mut gaps = vec![0; columns.len()];
        let gappy: Vec<usize> = (0..columns.len())
            .filter(|&at| table.columns[columns[at]].tally.numbers < table.rows())
            .collect();
        for (fate, values) in fates
            .iter_mut()
            .zip(table.numbers.rows())
            .filter(|(fate, _)| fate.is_none())
        {
            for &at in gappy.iter().filter(|&&at| values[columns[at]].is_nan()) {
                gaps[at] += 1;
                *fate = (settings.missing == Missing::Drop).then_some(LeftOut::Missing);
            }
        }
        let rows: Vec<u32> = (0..table.rows() as u32)
            .filter(|&row| fates[row as usize].is_none())
            .collect();
        let median = |(&column, &gaps): (&usize, &usize)| {
            if gaps == 0 {
                0.0
            } else {
                median(table, column, &rows)
            }
        };
        let fills = (settings.missing == Missing::Median)
            .then(|| columns.par_iter().zip(&gaps).map(median).collect());

        let caption = caption_column(table, &roles);
        let mut features = Self {
            roles,
            caption,
            columns,
            rows,
            spreads: Vec::new(),
            losses: Vec::new(),
            fates,
            fills,
            gaps,
        };
        features.count_losses(table)?;
        let matrix = if (features.rows.len(), features.columns.len()) == table.numbers.dim()
            && gappy.is_empty()
        {
            table.numbers.clone()
        } else {
            let dims = features.columns.len();
            let mut matrix = Array2::zeros((features.rows.len(), dims));
            let points = matrix
                .as_slice_mut()
                .unwrap_or_default()
                .par_chunks_mut(dims)
                .enumerate();
            points.for_each(|(point, slots)| {
                slots
                    .iter_mut()
                    .zip(features.values(table, point))
                    .for_each(|(slot, value)| *slot = value)
            });
            matrix.into_shared()
        };
        features.spreads = Spread::of_columns(matrix.view());
        Ok((features, matrix))
    }

    /// Leaves out the rows that have no direction.
    pub fn drop_zero_rows(&mut self, table: &Table, matrix: &mut ArcArray2<f64>) -> Result<()> {
        let (kept, zero): (Vec<usize>, Vec<usize>) = (0..matrix.nrows())
            .partition(|&point| matrix.row(point).iter().any(|&value| value != 0.0));
        if !zero.is_empty() {
            zero.iter()
                .for_each(|&point| self.fates[self.rows[point] as usize] = Some(LeftOut::Zero));
            self.rows = kept.iter().map(|&point| self.rows[point]).collect();
            *matrix = matrix
                .select(Axis(0), &kept)
                .as_standard_layout()
                .to_shared();
        }
        self.count_losses(table)
    }

    fn count_losses(&mut self, table: &Table) -> Result<()> {
        self.losses = self.describe_losses(table);
        if self.rows.len() < 2 {
            let mut causes: String = self.losses.iter().map(|loss| format!("; {loss}")).collect();
            if self.fates.contains(&Some(LeftOut::Missing)) {
                causes += "; try --missing median or --ignore";
            }
            refuse!(
                "clustering needs at least 2 rows, and {} can be used{causes}",
                self.rows.len()
            );
        }
        Ok(())
    }

    pub fn point_of(&self, row: usize) -> std::result::Result<usize, LeftOut> {
        self.fates[row].map_or_else(
            || Ok(self.rows.partition_point(|&other| (other as usize) < row)),
            Err,
        )
    }

    /// A point's features in the file's own units.
    #[inline]
    fn values(&self, table: &Table, point: usize) -> impl Iterator<Item = f64> {
        let row = table
            .numbers
            .row(self.rows[point] as usize)
            .to_slice()
            .unwrap_or_default();
        let filled = move |(at, &column): (usize, &usize)| match &self.fills {
            Some(fills) if row[column].is_nan() => fills[at],
            _ => row[column],
        };
        self.columns.iter().enumerate().map(filled)
    }

    /// Each cluster's mean in the file's own units.
    pub fn centers(&self, table: &Table, partition: &Partition) -> Vec<Vec<f64>> {
        let mut sums = vec![vec![0.0; self.columns.len()]; partition.k()];
        for (point, cluster) in partition.assigned() {
            sums[cluster]
                .iter_mut()
                .zip(self.values(table, point))
                .for_each(|(sum, value)| *sum += value);
        }
        for (sums, &size) in sums.iter_mut().zip(partition.sizes()) {
            sums.iter_mut().for_each(|sum| *sum /= size as f64);
        }
        sums
    }

    pub fn names<'a>(&self, table: &'a Table) -> impl Iterator<Item = &'a str> {
        self.columns
            .iter()
            .map(|&column| table.columns[column].name.as_str())
    }

    fn describe_losses(&self, table: &Table) -> Vec<String> {
        let rows = |fate| {
            self.fates
                .iter()
                .filter(|&&other| other == Some(fate))
                .count()
        };
        let mut gappy: Vec<(usize, &str)> = self
            .gaps
            .iter()
            .copied()
            .zip(self.names(table))
            .filter(|gaps| gaps.0 > 0)
            .collect();
        gappy.sort_by_key(|gaps| std::cmp::Reverse(gaps.0));
        let causes = list(
            gappy
                .iter()
                .map(|(gaps, name)| format!("{} for {}", thousands(*gaps), quoted(name))),
            3,
        );
        let filled = if self.fills.is_some() {
            self.gaps.iter().sum()
        } else {
            0
        };
        let losses = [
            (
                rows(LeftOut::Missing),
                "row",
                format!("left out for missing values, {causes}"),
            ),
            (
                filled,
                "missing value",
                format!("filled with medians, {causes}"),
            ),
            (rows(LeftOut::Excluded), "row", "excluded".to_owned()),
            (
                rows(LeftOut::Zero),
                "row",
                "left out for being all zero, which has no angle".to_owned(),
            ),
        ];
        losses
            .into_iter()
            .filter(|loss| loss.0 > 0)
            .map(|(number, noun, fate)| format!("{} {fate}", count(number, noun)))
            .collect()
    }
}

/// The text with most to say, or else an id.
fn caption_column(table: &Table, roles: &[Assignment]) -> Option<usize> {
    let with = |role| (0..roles.len()).filter(move |&column| roles[column].role == role);
    let length = |&column: &usize| {
        table.columns[column]
            .texts
            .as_ref()
            .map_or(0, |texts| texts.bytes())
    };
    let named_id = || with(Role::Id).find(|&column| !roles::counts_rows(table, column));
    with(Role::Text).rev().max_by_key(length).or_else(named_id)
}

fn median(table: &Table, column: usize, rows: &[u32]) -> f64 {
    let values = rows
        .iter()
        .map(|&row| table.numbers[[row as usize, column]]);
    let mut values: Vec<f64> = values.filter(|value| !value.is_nan()).collect();
    let (middle, is_even) = (values.len() / 2, values.len().is_multiple_of(2));
    if values.is_empty() {
        return 0.0;
    }
    let (below, &mut upper, _) = values.select_nth_unstable_by(middle, f64::total_cmp);
    if is_even {
        upper.midpoint(below.iter().copied().fold(f64::NEG_INFINITY, f64::max))
    } else {
        upper
    }
}

/// Whether a cell is there to be read as a word or a label.
fn is_present(cell: &&str) -> bool {
    !number::is_absent(cell)
}

#[cfg(test)]
mod tests;
