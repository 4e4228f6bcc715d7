//! How much a clustering's clusters overlap, which decides how many a tree must sum for each row.

use crate::geometry::{Space, squared_distance};
use crate::partition::Moments;

/// Enough evenly spaced rows for a rough mean.
const PROBED_ROWS: usize = 101;
/// Clusters that tile the space leave a row with fewer contenders; shuffled labels leave it all.
const FEW_CONTENDERS: usize = 12;

/// Whether a typical row has few clusters that could be its nearest.
pub fn lie_apart(space: &Space, moments: &Moments) -> bool {
    let centers = moments.centers();
    let centers = centers.as_slice().unwrap_or_default();
    let rows = (0..space.len()).step_by(space.len().div_ceil(PROBED_ROWS));
    let most = FEW_CONTENDERS * rows.len();
    let mut contenders = 0;
    for row in rows {
        let squares: Vec<f64> = centers
            .chunks(space.dims())
            .map(|center| squared_distance(space.row(row), center))
            .collect();
        let ceiling = squares
            .iter()
            .enumerate()
            .map(|(cluster, square)| square + moments.variances[cluster])
            .fold(f64::INFINITY, f64::min);
        contenders += squares.iter().filter(|&&square| square <= ceiling).count();
    }
    contenders <= most
}
