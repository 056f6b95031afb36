//! The files that users bring: load modules, sequences and dictionaries.

pub mod ch10;
pub mod date;
pub mod dictionary;
#[cfg(feature = "fmi")]
pub mod fmu;
pub mod html;
pub mod image;
pub mod junit;
pub mod oem;
pub mod packets;
pub mod sclk;
pub mod sequence;
pub mod text;
pub mod urdf;
pub mod xml;
pub mod xtce;
