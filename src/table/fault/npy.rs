//! Why a NumPy array could not be used.

use std::fmt::{self, Display, Formatter};

use crate::words::clip;

/// These quote an array's header, which can be of any length.
const DESCRIPTOR_WIDTH: usize = 60;
const NPY_CAUSE_WIDTH: usize = 120;

#[derive(Debug)]
pub enum NpyFault {
    Damaged(String),
    CutShort,
    Dimensions(usize),
    Pickled,
    Structured,
    NotUtf8,
    OtherType { descriptor: String },
}

impl Display for NpyFault {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Damaged(cause) => write!(
                out,
                "the .npy file is damaged: {}",
                clip(cause, NPY_CAUSE_WIDTH)
            ),
            Self::CutShort => write!(
                out,
                "the array is cut short or damaged: its size does not match its shape"
            ),
            Self::Dimensions(dimensions) => write!(
                out,
                "the array has {dimensions} dimensions, and a table needs 1 or 2"
            ),
            Self::Pickled => write!(
                out,
                "the array holds pickled Python objects, which only Python can load; save it with np.save(path, np.array(array.tolist())), or array.astype(str) if its types are mixed"
            ),
            Self::Structured => write!(
                out,
                "the array has named fields, which cannot be read; save it with pandas.DataFrame(array).to_csv(path, index=False)"
            ),
            Self::NotUtf8 => write!(
                out,
                "the array's byte strings are not UTF-8; save it with np.save(path, np.char.decode(array, encoding))"
            ),
            Self::OtherType { descriptor } => write!(
                out,
                "the array holds {}, and only integers, floats of up to 64 bits, booleans and strings can be read",
                clip(descriptor, DESCRIPTOR_WIDTH)
            ),
        }
    }
}
