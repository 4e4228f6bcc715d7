//! The rows of a map, gathered into the cells of the screen.

use ratatui::layout::Size;

use crate::analysis::{Clustering, Projection};

/// In a crowded cell there is always some negative row, so it takes one in this many to mark it.
const NEGATIVE_ONE_IN: u32 = 5;

/// What a cell shows.
#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    Empty,
    Unlabelled,
    Negative,
    /// The colour of the cluster that has most of its rows.
    Cluster(usize),
}

pub struct Raster {
    pub size: Size,
    /// Line by line.
    pub marks: Vec<Mark>,
}

/// The rows in one cell.
#[derive(Clone, Copy, Default)]
struct Patch {
    rows: u32,
    clustered: u32,
    negative: u32,
    /// The rows of the cluster that is being counted.
    running: u32,
    /// The rows and the colour of the cluster that has most so far.
    most: u32,
    color: usize,
}

impl Patch {
    fn mark(&self) -> Mark {
        if self.rows == 0 {
            Mark::Empty
        } else if self.clustered == 0 {
            Mark::Unlabelled
        } else if NEGATIVE_ONE_IN * self.negative >= self.clustered {
            Mark::Negative
        } else {
            Mark::Cluster(self.color)
        }
    }

    /// A tie goes to the lower colour, since colours outlast a step of k and numbers do not.
    fn count(&mut self, color: usize) {
        self.running += 1;
        if self.running > self.most || (self.running == self.most && color < self.color) {
            self.most = self.running;
            self.color = color;
        }
    }
}

impl Raster {
    pub fn new(projection: &Projection, clustering: &Clustering, size: Size) -> Self {
        let width = usize::from(size.width);
        let mut patches = vec![Patch::default(); width * usize::from(size.height)];
        let mut cells_by_cluster = vec![Vec::new(); clustering.k()];
        for (point, &place) in projection.places.iter().enumerate() {
            let (x, y) = map_cell(place, size);
            let cell = usize::from(y) * width + usize::from(x);
            let Some(patch) = patches.get_mut(cell) else {
                break;
            };
            patch.rows += 1;
            if let Some(cluster) = clustering.partition().cluster_of(point) {
                patch.clustered += 1;
                patch.negative += u32::from(clustering.rank_key(point) < 0.0);
                cells_by_cluster[cluster].push(cell as u32);
            }
        }
        for (cells, &color) in cells_by_cluster.iter().zip(&clustering.appearance.colors) {
            for &cell in cells {
                patches[cell as usize].count(color);
            }
            for &cell in cells {
                patches[cell as usize].running = 0;
            }
        }
        Self {
            size,
            marks: patches.iter().map(Patch::mark).collect(),
        }
    }
}

/// The cell of a map of this size that a place falls in.
pub fn map_cell([across, up]: [f32; 2], size: Size) -> (u16, u16) {
    let step = |share: f32, cells: u16| (share * f32::from(cells.saturating_sub(1))).round() as u16;
    (step(across, size.width), step(1.0 - up, size.height))
}
