//! Where a search starts, on costs whose candidates are their clients.

use rand::RngExt;

use super::costs::Costs;
use super::swap::Lineup;
use crate::partition::Partition;
use crate::random::Generator;

/// Adds medoids up to k, each drawn by what it pays as a client. Stops short if nobody pays.
pub fn seed(lineup: &mut Lineup<'_>, k: usize, rng: &mut Generator) {
    while lineup.k() < k {
        let mut left = rng.random::<f64>() * lineup.payments().sum::<f64>();
        let mut drawn = None;
        for (client, payment) in lineup.payments().enumerate() {
            if payment > 0.0 && left >= 0.0 {
                drawn = Some(client);
            }
            left -= payment;
        }
        let Some(drawn) = drawn else {
            return;
        };
        lineup.add(drawn);
    }
}

/// The medoid of each known cluster that has any of these rows, which are the clients.
pub fn resume<'a>(costs: &'a Costs, rows: &[usize], known: &Partition) -> Lineup<'a> {
    let sampled = Partition::from_codes(rows.iter().map(|&row| known.cluster_of(row)), known.k());
    let mut lineup = Lineup::new(costs, []);
    for members in sampled.members() {
        let total = |candidate: u32| -> f64 {
            let costs = members
                .iter()
                .map(|&client| costs.get(candidate as usize, client as usize));
            costs.map(f64::from).sum()
        };
        let totals = members
            .iter()
            .map(|&member| (member as usize, total(member)));
        if let Some((medoid, _)) = totals.min_by(|one, other| one.1.total_cmp(&other.1)) {
            lineup.add(medoid);
        }
    }
    lineup
}
