//! The files that users bring: load modules, sequences and dictionaries.

pub mod date;
pub mod dictionary;
pub mod image;
pub mod sequence;
pub mod text;
