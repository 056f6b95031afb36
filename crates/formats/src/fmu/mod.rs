//! Functional Mock-up Units of FMI 2 and 3: the archive, and its description of the model.

mod archive;
mod description;

pub use archive::Unpacked;
pub use description::{Causality, Description, ModelVariable, Scalar, Version};
