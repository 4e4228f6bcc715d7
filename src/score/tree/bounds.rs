//! Boxes, and how far apart they are.

use std::array::from_fn;

/// A table of two columns lies flat in the third.
pub const AXES: usize = 3;

pub type Vector = [f64; AXES];

pub fn squared_length(vector: Vector) -> f64 {
    vector.iter().map(|value| value * value).sum()
}

pub fn length(vector: Vector) -> f64 {
    squared_length(vector).sqrt()
}

/// A place given as a short step from a corner. The sum is never taken, since far from the origin
/// it would lose the step's digits.
#[derive(Clone, Copy)]
pub struct Place {
    pub corner: Vector,
    pub step: Vector,
}

impl Place {
    /// The way from here to a position.
    pub fn to(&self, position: Vector) -> Vector {
        from_fn(|axis| (position[axis] - self.corner[axis]) - self.step[axis])
    }
}

#[derive(Clone, Copy)]
pub struct Bounds {
    pub low: Vector,
    pub high: Vector,
}

impl Bounds {
    pub fn around(positions: impl Iterator<Item = Vector>) -> Self {
        let mut low = [f64::INFINITY; AXES];
        let mut high = [f64::NEG_INFINITY; AXES];
        for position in positions {
            low = from_fn(|axis| low[axis].min(position[axis]));
            high = from_fn(|axis| high[axis].max(position[axis]));
        }
        Self { low, high }
    }

    pub fn sides(&self) -> Vector {
        from_fn(|axis| self.high[axis] - self.low[axis])
    }

    pub fn longest_side(&self) -> f64 {
        self.sides().into_iter().fold(0.0, f64::max)
    }

    /// The least distance between a point of this box and one of the other.
    pub fn gap(&self, other: &Self) -> f64 {
        length(from_fn(|axis| {
            let below = other.low[axis] - self.high[axis];
            let above = self.low[axis] - other.high[axis];
            below.max(above).max(0.0)
        }))
    }

    /// The least distance from a point of this box to a place.
    pub fn nearest(&self, place: &Place) -> f64 {
        let low = place.to(self.low);
        let high = place.to(self.high);
        length(from_fn(|axis| low[axis].max(-high[axis]).max(0.0)))
    }

    /// The greatest.
    pub fn farthest(&self, place: &Place) -> f64 {
        let low = place.to(self.low);
        let high = place.to(self.high);
        length(from_fn(|axis| high[axis].max(-low[axis])))
    }
}
