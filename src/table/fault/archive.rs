//! Why a zip archive could not be used.

use std::fmt::{self, Display, Formatter};

use crate::words::quoted_list;

const FILES_NAMED: usize = 8;

#[derive(Debug)]
pub enum ArchiveFault {
    Damaged(String),
    Empty,
    Nested,
    SeveralFiles(Vec<String>),
    SparseMatrix,
}

impl Display for ArchiveFault {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Damaged(cause) => write!(
                out,
                "the zip archive or workbook is cut short or damaged: {cause}"
            ),
            Self::Empty => write!(out, "the zip archive holds no table"),
            Self::Nested => write!(out, "the zip archive holds another; unpack it first"),
            Self::SeveralFiles(names) => write!(
                out,
                "the zip archive holds {}; --sheet NAME picks one",
                quoted_list(names, FILES_NAMED)
            ),
            Self::SparseMatrix => write!(
                out,
                "this is a SciPy sparse matrix; convert it with numpy.save('out.npy', scipy.sparse.load_npz('FILE').toarray())"
            ),
        }
    }
}
