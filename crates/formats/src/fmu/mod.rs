//! Reads Functional Mock-up Units (FMUs), by versions 2 and 3 of the Functional Mock-up Interface
//! (FMI) standard.
//!
//! An FMU is a ZIP archive in which another tool has exported a simulation model. It holds an XML
//! description of the model's variables, and the model itself as a shared library for each
//! platform.

mod archive;
mod description;
mod variables;

pub use self::archive::UnpackedFmu;
pub use self::description::{Description, Version};
pub use self::variables::{Causality, ModelVariable, ScalarType};
