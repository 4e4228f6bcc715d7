//! Fills a gap with the value of a similar row.
//!
//! A median or a mean would pile the filled rows up in one place, where they pass for a cluster.
//! A real value, from one of the nearest few rows, keeps the column's spread.

use ndarray::ArrayView2;
use rand::seq::index;
use serde::{Deserialize, Serialize};

use crate::random::{SPREADER, Stream};

/// Enough to have a few in any cluster of some size.
const FEWEST_DONORS: usize = 256;
/// More would swell a saved model, and hardly bring the nearest any nearer.
const MOST_DONORS: usize = 2048;
/// Between those limits, as many donors as keep the work to so many differences: about a second.
const DIFFERENCES: usize = 2_000_000_000;
/// Taking turns among this many keeps similar rows from all getting one value.
const MOST_CANDIDATES: usize = 5;
/// In a small table the fifth nearest row may well be in another cluster.
const DONORS_PER_CANDIDATE: usize = 20;
/// What another level adds to a squared distance: as much as the two sides of an even flag do.
const MISMATCH: f32 = 4.0;

/// A sample of the rows, which may have gaps of their own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "Vec<SavedOffer>", try_from = "Vec<SavedOffer>")]
pub struct Donors {
    features: Vec<Offer>,
    /// Where each donor's distance starts: one for each gap, since what is unknown may differ.
    handicaps: Vec<f32>,
}

/// What the donors have of one feature.
#[derive(Clone, Debug, PartialEq)]
struct Offer {
    values: Vec<f64>,
    is_category: bool,
    mean: f64,
    /// The mean absolute deviation, which a long tail stretches less than it does the SD.
    width: f64,
    /// The values in widths from the mean, and 0 for a gap.
    standard: Vec<f32>,
}

#[derive(Clone, Copy)]
struct Candidate {
    distance: f32,
    value: f64,
}

impl Donors {
    /// `gappy_rows` is how many rows are to be filled.
    pub fn draw(
        matrix: ArrayView2<'_, f64>,
        categories: &[usize],
        gappy_rows: usize,
        seed: u64,
    ) -> Self {
        let affordable = DIFFERENCES / (gappy_rows * matrix.ncols()).max(1);
        let wanted = affordable.clamp(FEWEST_DONORS, MOST_DONORS);
        let mut generator = Stream::Donors.generator(seed);
        let rows = index::sample(&mut generator, matrix.nrows(), wanted.min(matrix.nrows()));

        let mut features = Vec::new();
        for (at, column) in matrix.columns().into_iter().enumerate() {
            let values = rows.iter().map(|row| column[row]).collect();
            features.push(Offer::of(values, categories.contains(&at)));
        }
        Self::of(features, rows.len())
    }

    fn of(features: Vec<Offer>, count: usize) -> Self {
        let gaps_in = |row: usize| features.iter().filter(|it| it.values[row].is_nan()).count();
        Self {
            handicaps: (0..count).map(|row| gaps_in(row) as f32).collect(),
            features,
        }
    }

    /// How many features they have.
    pub fn width(&self) -> usize {
        self.features.len()
    }

    /// Those that a gap in one feature may get.
    pub fn values_of(&self, feature: usize) -> impl Iterator<Item = f64> {
        let values = self
            .features
            .get(feature)
            .into_iter()
            .flat_map(|it| &it.values);
        values.copied().filter(|value| !value.is_nan())
    }

    /// A gap stays if no donor has its feature.
    pub fn fill(&self, row: &mut [f64]) {
        if !row.iter().any(|value| value.is_nan()) {
            return;
        }
        let distances = self.distances(row);
        let candidates = (distances.len() / DONORS_PER_CANDIDATE).clamp(1, MOST_CANDIDATES);
        let rank = fingerprint(row) % candidates;
        for (value, offer) in row.iter_mut().zip(&self.features) {
            if value.is_nan() {
                *value = offer.nearest(&distances, rank);
            }
        }
    }

    /// Squared, over the features that the row has.
    fn distances(&self, row: &[f64]) -> Vec<f32> {
        let mut distances = self.handicaps.clone();
        for (&value, offer) in row.iter().zip(&self.features) {
            if value.is_nan() {
                continue;
            }
            if offer.is_category {
                for (distance, &other) in distances.iter_mut().zip(&offer.values) {
                    *distance += if other == value { 0.0 } else { MISMATCH };
                }
                continue;
            }
            let own = offer.standardise(value);
            for (distance, other) in distances.iter_mut().zip(&offer.standard) {
                *distance += (own - other) * (own - other);
            }
        }
        distances
    }
}

impl Offer {
    fn of(values: Vec<f64>, is_category: bool) -> Self {
        let present = || values.iter().filter(|value| !value.is_nan());
        let count = present().count().max(1) as f64;
        let mean = present().sum::<f64>() / count;
        let width = present().map(|value| (value - mean).abs()).sum::<f64>() / count;
        let mut offer = Self {
            values,
            is_category,
            mean,
            width,
            standard: Vec::new(),
        };
        let values = offer.values.iter();
        offer.standard = values.map(|&value| offer.standardise(value)).collect();
        offer
    }

    fn standardise(&self, value: f64) -> f32 {
        if value.is_nan() || self.width == 0.0 {
            return 0.0;
        }
        ((value - self.mean) / self.width) as f32
    }

    /// The value of the donor that has one and is `rank` places behind the nearest.
    fn nearest(&self, distances: &[f32], rank: usize) -> f64 {
        let mut best: Vec<Candidate> = Vec::with_capacity(MOST_CANDIDATES + 1);
        let mut bar = f32::INFINITY;
        for (&distance, &value) in distances.iter().zip(&self.values) {
            if distance >= bar || value.is_nan() {
                continue;
            }
            let place = best.partition_point(|other| other.distance <= distance);
            best.insert(place, Candidate { distance, value });
            if best.len() > rank {
                best.truncate(rank + 1);
                bar = best[rank].distance;
            }
        }
        best.last().map_or(f64::NAN, |candidate| candidate.value)
    }
}

/// An [`Offer`] without what follows from its values.
#[derive(Serialize, Deserialize)]
struct SavedOffer {
    is_category: bool,
    values: Vec<Option<f64>>,
}

impl From<Donors> for Vec<SavedOffer> {
    fn from(donors: Donors) -> Self {
        let present = |&value: &f64| (!value.is_nan()).then_some(value);
        let save = |offer: &Offer| SavedOffer {
            is_category: offer.is_category,
            values: offer.values.iter().map(present).collect(),
        };
        donors.features.iter().map(save).collect()
    }
}

impl TryFrom<Vec<SavedOffer>> for Donors {
    type Error = &'static str;

    fn try_from(saved: Vec<SavedOffer>) -> Result<Self, Self::Error> {
        let count = saved.first().map_or(0, |offer| offer.values.len());
        let mut features = Vec::new();
        for offer in saved {
            if offer.values.len() != count {
                return Err("the donors' columns differ in length");
            }
            let values = offer.values.iter().map(|it| it.unwrap_or(f64::NAN));
            features.push(Offer::of(values.collect(), offer.is_category));
        }
        Ok(Self::of(features, count))
    }
}

/// As good as random, but the same for a row wherever and whenever it comes.
fn fingerprint(row: &[f64]) -> usize {
    let mut hash = 0_u64;
    for value in row.iter().filter(|value| !value.is_nan()) {
        hash = (hash ^ value.to_bits())
            .rotate_left(32)
            .wrapping_mul(SPREADER);
    }
    (hash >> 32) as usize
}
