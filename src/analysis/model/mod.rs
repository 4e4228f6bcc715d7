//! A clustering kept for other rows.
