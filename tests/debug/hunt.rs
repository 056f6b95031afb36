//! Hunt.
