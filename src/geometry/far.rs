//! The few rows that lie so far out that a grid wide enough for them would be too coarse for the rest.

/// No more than one row in so many is set apart, since each costs as much as dozens of the others.
const ROWS_PER_FAR_ROW: usize = 256;
/// A row is far past this many times the distance that covers all but those.
const FAR: f64 = 256.0;
/// On the grid for a smaller radius, the squares that f32 loses would show.
const LEAST_RADIUS: f64 = 1.0 / (1 << 26) as f64;

pub struct FarRows {
    /// Ascending.
    pub rows: Vec<u32>,
    /// A power of two that the other rows lie within, as a share of the unit.
    pub radius: f32,
}

impl FarRows {
    /// From each row's squared distance to the origin, none of which lies beyond `unit`.
    pub fn find(squares: &[f64], unit: f64) -> Self {
        let beyond = |radius: f64| {
            let limit = (radius * unit).powi(2);
            (0..squares.len() as u32).filter(move |&row| squares[row as usize] > limit)
        };
        let most = squares.len() / ROWS_PER_FAR_ROW;
        if beyond(1.0 / FAR).nth(most).is_some() {
            return Self {
                rows: Vec::new(),
                radius: 1.0,
            };
        }
        let mut squares = squares.to_vec();
        let (_, usual, _) = squares.select_nth_unstable_by(most, |a, b| b.total_cmp(a));
        let reach = (FAR * usual.sqrt() / unit).max(LEAST_RADIUS);
        let radius = reach.log2().ceil().exp2();
        Self {
            rows: beyond(radius).collect(),
            radius: radius as f32,
        }
    }

    pub fn contains(&self, row: usize) -> bool {
        self.rows.binary_search(&(row as u32)).is_ok()
    }
}
