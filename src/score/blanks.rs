//! Scoring again the rows that a quick pass could not vouch for.

use super::RowScore;
use crate::error::Result;
use crate::partition::Partition;

/// `scores` has those of `rows` for each partition. `rescore` gives the same for some of both, with more care.
pub fn fill(
    partitions: &[&Partition],
    rows: &[u32],
    scores: &mut [Vec<RowScore>],
    rescore: impl Fn(&[&Partition], &[u32]) -> Result<Vec<Vec<RowScore>>>,
) -> Result<()> {
    let places: Vec<usize> = (0..rows.len())
        .filter(|&at| scores.iter().any(|scores| scores[at].is_blank()))
        .collect();
    if places.is_empty() {
        return Ok(());
    }
    let doubted: Vec<usize> = (0..partitions.len())
        .filter(|&which| scores[which].iter().any(RowScore::is_blank))
        .collect();
    let partitions: Vec<&Partition> = doubted.iter().map(|&which| partitions[which]).collect();
    let targets: Vec<u32> = places.iter().map(|&at| rows[at]).collect();
    let redone = rescore(&partitions, &targets)?;
    for (which, redone) in doubted.into_iter().zip(redone) {
        for (&at, score) in places.iter().zip(redone) {
            // Only the blanks, so that a score never depends on which other clusterings were in the pass.
            if scores[which][at].is_blank() {
                scores[which][at] = score;
            }
        }
    }
    Ok(())
}
