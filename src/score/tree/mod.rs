//! Exact scores in two or three columns, without visiting every pair.
