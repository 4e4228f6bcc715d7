//! What was done in attaching a file.

use std::fmt::{self, Display, Formatter};

use crate::words::count;

#[derive(Clone, Debug, PartialEq)]
pub enum AttachNote {
    Attached { columns: usize, file: String },
}

impl AttachNote {
    pub fn is_doubtful(&self) -> bool {
        match self {
            Self::Attached { .. } => false,
        }
    }
}

impl Display for AttachNote {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Attached { columns, file } => {
                write!(out, "{} attached from {file}", count(*columns, "column"))
            }
        }
    }
}
