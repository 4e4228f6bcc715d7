//! Random numbers. Each use of the seed has a stream of its own, so no result depends on which
//! other work was done, or in what order.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

pub type Generator = Xoshiro256PlusPlus;

/// 2⁶⁴ over the golden ratio: multiplying by it spreads neighbouring numbers over all the bits.
pub const SPREADER: u64 = 0x9e37_79b9_7f4a_7c15;

/// The families of streams below this are k-means', one for each k.
const PAST_KS: usize = 1 << 20;

/// What some random numbers are for.
#[derive(Clone, Copy)]
pub enum Stream {
    /// Drawing a summary of this many means.
    Summary {
        size: usize,
    },
    /// One start, or one run of breathing, of k-means at this k.
    KMeans {
        k: usize,
        attempt: usize,
    },
    /// The order in which rows join an estimate's sample.
    Estimate,
    GapSample,
    /// The row of each cell that its shortfall is measured on.
    Witnesses,

    /// The first guess at a principal component.
    Projection,
    /// The blur of one column, in the search for groups.
    Groups {
        draw: usize,
    },
    /// One start of a mixture at this k.
    Mixture {
        k: usize,
        attempt: usize,
    },
    /// One unclustered twin of the rows.
    Baseline {
        twin: usize,
    },
    /// One resample of the rows, for stability.
    Resample {
        round: usize,
    },
    /// The rows that gaps are filled from.
    Donors,
    /// One start of medoids at this k; k = 0 draws the sample.
    Medoids {
        k: usize,
        attempt: usize,
    },
    /// The rows that an embedding is fitted on.
    Landmarks,
    /// The texts of a large cluster that its keywords are drawn from.
    Keywords,
}

impl Stream {
    pub fn generator(self, seed: u64) -> Generator {
        // Changing a number here changes the results of every seed. k is at least 2.
        let (family, member) = match self {
            Self::Summary { size } => (0, size),
            Self::Estimate => (1, 0),
            Self::GapSample => (1, 1),
            Self::Witnesses => (1, 2),

            Self::Projection => (1, 3),
            Self::Donors => (1, 4),
            Self::Landmarks => (1, 5),
            Self::Keywords => (1, 6),
            Self::Medoids { k, attempt } => (3 * PAST_KS + k, attempt),
            Self::KMeans { k, attempt } => (k, attempt),
            Self::Groups { draw } => (PAST_KS, draw),
            Self::Baseline { twin } => (PAST_KS + 1, twin),
            Self::Resample { round } => (PAST_KS + 2, round),
            Self::Mixture { k, attempt } => (2 * PAST_KS + k, attempt),
        };
        let number = (family as u64) << 32 | member as u64;
        Generator::seed_from_u64(seed ^ number.wrapping_mul(SPREADER))
    }
}
