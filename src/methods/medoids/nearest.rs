//! Every row's nearest medoid, from the geometry's own distances.

use rayon::prelude::*;

use crate::error::Result;
use crate::geometry::Geometry;
use crate::partition::Partition;
use crate::progress::Progress;

/// Rows that stay in the cache while each medoid is measured against them.
const ROWS_PER_TASK: usize = 1024;

pub struct Nearest {
    pub medoids: Vec<usize>,
    /// For each row, the first of its nearest medoids' places in that list.
    pub places: Vec<u32>,
    pub distances: Vec<f64>,
    /// Other medoids that are just as near, in the order of the rows.
    ties: Vec<Tie>,
}

struct Tie {
    row: usize,
    place: usize,
    distance: f64,
}

impl Nearest {
    pub fn new(geometry: &dyn Geometry, medoids: Vec<usize>, progress: &Progress) -> Result<Self> {
        let mut nearest = Self {
            medoids: Vec::new(),
            places: vec![0; geometry.len()],
            distances: vec![f64::INFINITY; geometry.len()],
            ties: Vec::new(),
        };
        nearest.add(geometry, &medoids, progress)?;
        Ok(nearest)
    }

    /// Adds the farthest row until there are k medoids, for when a sample had too few distinct rows.
    pub fn complete(
        &mut self,
        geometry: &dyn Geometry,
        k: usize,
        progress: &Progress,
    ) -> Result<()> {
        while self.medoids.len() < k {
            let Some(farthest) = self.farthest() else {
                break;
            };
            self.add(geometry, &[farthest], progress)?;
        }
        Ok(())
    }

    fn farthest(&self) -> Option<usize> {
        let mut distances = self.distances.clone();
        for &medoid in &self.medoids {
            distances[medoid] = f64::NEG_INFINITY;
        }
        (0..distances.len()).max_by(|&one, &other| distances[one].total_cmp(&distances[other]))
    }

    fn add(
        &mut self,
        geometry: &dyn Geometry,
        medoids: &[usize],
        progress: &Progress,
    ) -> Result<()> {
        let known = self.medoids.len();
        self.medoids.extend(medoids);
        let places = self.places.par_chunks_mut(ROWS_PER_TASK);
        let tasks = places.zip(self.distances.par_chunks_mut(ROWS_PER_TASK));
        let ties: Vec<Vec<Tie>> = tasks
            .enumerate()
            .map(|(task, (places, least))| {
                progress.check()?;
                Ok(offer(
                    geometry,
                    (known..).zip(medoids),
                    task * ROWS_PER_TASK,
                    places,
                    least,
                ))
            })
            .collect::<Result<_>>()?;
        self.ties
            .retain(|tie| tie.distance == self.distances[tie.row]);
        self.ties.extend(ties.into_iter().flatten());
        self.ties.sort_by_key(|tie| tie.row);
        Ok(())
    }

    /// The clusters and their medoids. A tie goes to the lowest cluster number, so the medoids alone decide it.
    pub fn into_clusters(self) -> (Partition, Vec<usize>) {
        const UNSEEN: usize = usize::MAX;
        let mut numbers = vec![UNSEEN; self.medoids.len()];
        let mut medoids = Vec::new();
        let mut own_places: Vec<(usize, usize)> = self.medoids.iter().copied().zip(0..).collect();
        own_places.sort_unstable();
        let mut own_places = own_places.into_iter().peekable();
        let mut ties = self.ties.iter().peekable();
        let mut codes = self.places;
        for (row, code) in codes.iter_mut().enumerate() {
            let mut place = *code as usize;
            while let Some(tie) = ties.next_if(|tie| tie.row == row) {
                if numbers[tie.place] < numbers[place] {
                    place = tie.place;
                }
            }
            // Distinct rows can be at no distance from each other, and no cluster may be empty.
            if let Some((_, own)) = own_places.next_if(|&(medoid, _)| medoid == row) {
                place = own;
            }
            if numbers[place] == UNSEEN {
                numbers[place] = medoids.len();
                medoids.push(self.medoids[place]);
            }
            *code = place as u32;
        }
        let codes = codes.into_iter().map(|code| Some(code as usize));
        (Partition::from_codes(codes, numbers.len()), medoids)
    }
}

/// Moves the rows from `first` on to any of these medoids that is nearer, and lists the ties.
fn offer<'a>(
    geometry: &dyn Geometry,
    medoids: impl Iterator<Item = (usize, &'a usize)>,
    first: usize,
    places: &mut [u32],
    least: &mut [f64],
) -> Vec<Tie> {
    let mut ties = Vec::new();
    let mut distances = vec![0.0; places.len()];
    for (place, &medoid) in medoids {
        geometry.distances(medoid, first, &mut distances);
        for (at, &distance) in distances.iter().enumerate() {
            if distance == least[at] {
                let row = first + at;
                ties.push(Tie {
                    row,
                    place,
                    distance,
                });
            }
            places[at] =
                std::hint::select_unpredictable(distance < least[at], place as u32, places[at]);
            least[at] = least[at].min(distance);
        }
    }
    ties.retain(|tie| tie.distance == least[tie.row - first]);
    ties.sort_by_key(|tie| tie.row);
    ties
}
