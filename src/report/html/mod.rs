//! One page for a reader.

use std::io::{self, Write};

use crate::analysis::{Clustering, Outcome};

pub fn write(_: &Outcome, _: &Clustering, _: &mut dyn Write) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
