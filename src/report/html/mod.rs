//! One page for a reader.

use std::io::{self, Write};

use super::Report;
use crate::progress::Progress;

pub fn write(_: &Report<'_>, _: &mut dyn Write, _: &Progress) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
