//! Every column against every cluster, as CSV.

use std::io::{self, Write};

use crate::analysis::{Clustering, Study};

pub fn write(_: &Study, _: &Clustering, _: &mut dyn Write) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
