//! The files that users bring: load modules, sequences and dictionaries.

pub mod ch10;
pub mod date;
pub mod dictionary;
pub mod image;
pub mod oem;
pub mod packets;
pub mod sclk;
pub mod sequence;
pub mod text;
pub mod urdf;
pub mod xml;
pub mod xtce;
