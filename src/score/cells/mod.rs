//! Every row's score within a margin, in linear time.
