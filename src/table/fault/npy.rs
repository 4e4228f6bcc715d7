//! Why a NumPy array could not be used.

use std::fmt::{self, Display, Formatter};

use crate::words::clip;

/// These quote an array's header, which can be of any length.
const DESCRIPTOR_WIDTH: usize = 60;
const NPY_CAUSE_WIDTH: usize = 120;

#[derive(Debug)]
pub enum NpyFault {
    NpyDamaged(String),
    NpyCutShort,
    NpyDimensions(usize),
    NpyNotNumeric { descriptor: String },
}

impl Display for NpyFault {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::NpyDamaged(cause) => write!(
                out,
                "the .npy file is damaged: {}",
                clip(cause, NPY_CAUSE_WIDTH)
            ),
            Self::NpyCutShort => write!(
                out,
                "the array is cut short or damaged: its size does not match its shape"
            ),
            Self::NpyDimensions(dimensions) => write!(
                out,
                "the array has {dimensions} dimensions, and a table needs 1 or 2"
            ),
            Self::NpyNotNumeric { descriptor } => write!(
                out,
                "the array holds {}, and only numeric arrays can be read",
                clip(descriptor, DESCRIPTOR_WIDTH)
            ),
        }
    }
}
