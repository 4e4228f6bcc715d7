//! A column read as a clustering.

use super::Features;
use crate::error::{Result, refuse};
use crate::partition::Partition;
use crate::settings::{Decimal, Noise};
use crate::table::{Table, number};
use crate::words::{count, quoted};

pub struct Labelling {
    pub partition: Partition,
    /// Each cluster's label, as its first row has it.
    pub names: Vec<String>,
    /// How many rows were left out for the label -1.
    pub noise: usize,
}

/// `1` and `1.0` are one label.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Label<'a> {
    Number(u64),
    Word(&'a str),
}

impl<'a> Label<'a> {
    const NOISE: Self = Self::Number((-1.0f64).to_bits());

    fn number(value: f64) -> Option<Self> {
        (!value.is_nan()).then_some(Self::Number((value + 0.0).to_bits()))
    }

    fn at(table: &'a Table, row: usize, column: usize) -> Option<Self> {
        let Some(texts) = &table.columns[column].texts else {
            return Self::number(table.numbers[[row, column]]);
        };
        let cell = Some(texts.get(row).trim()).filter(super::is_present)?;
        let value = number::plain(cell, Some(Decimal::Point))
            .filter(|value| value.abs() < number::EXACT_WHOLE);
        value.and_then(Self::number).or(Some(Self::Word(cell)))
    }
}

impl Labelling {
    /// The points grouped by a column's values, however few those are.
    pub fn group(table: &Table, features: &Features, column: usize, noise: Noise) -> Self {
        let labels = || {
            features
                .rows
                .iter()
                .map(|&row| Label::at(table, row as usize, column))
        };
        let mut partition = Partition::from_keys(labels());
        let noisy = labels()
            .filter(|&label| label == Some(Label::NOISE))
            .count();
        // With one other label, -1 is a class of its own, as in -1 and 1.
        let drops_noise = noise == Noise::Drop && noisy > 0 && partition.k() > 2;
        if drops_noise {
            partition = Partition::from_keys(
                labels().map(|label| label.filter(|&label| label != Label::NOISE)),
            );
        }
        let name = |&point: &usize| {
            table
                .cell(features.rows[point] as usize, column)
                .trim()
                .to_owned()
        };
        Self {
            names: partition.first_rows().iter().map(name).collect(),
            partition,
            noise: if drops_noise { noisy } else { 0 },
        }
    }

    pub fn read(table: &Table, features: &Features, column: usize, noise: Noise) -> Result<Self> {
        let labelling = Self::group(table, features, column, noise);
        if labelling.partition.k() < 2 {
            let (name, clusters) = (
                quoted(&table.columns[column].name),
                count(labelling.partition.k(), "cluster"),
            );
            refuse!("{name} has {clusters} among the rows used, and a silhouette needs at least 2");
        }
        Ok(labelling)
    }
}
