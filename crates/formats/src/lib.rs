//! Readers and writers of the files that Flatsat's users bring and take away.
//!
//! | For | Modules |
//! |---|---|
//! | flight code | [`image`] |
//! | commanding | [`sequence`], [`dictionary`], [`xtce`] |
//! | telemetry and bus traffic | [`packets`], [`xtce`], [`ch10`] |
//! | time | [`date`], [`sclk`] |
//! | dynamics | [`urdf`], [`oem`], and `fmu` with the feature `fmi` |
//! | reports | [`html`], [`junit`], [`text`] |
//!
//! The crate knows nothing of the simulation. No input may make a reader panic or hang, so each has
//! limits on what it accepts, and reports bad input with its file and line.

#![warn(missing_docs)]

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
#[cfg(test)]
mod test_support;
pub mod text;
pub mod urdf;
mod xml;
pub mod xtce;
