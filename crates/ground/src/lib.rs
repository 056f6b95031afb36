//! The ground system's side: files of packets, and live links to a control centre.

pub mod comparison;
pub mod links;
pub mod live;
pub mod pace;
pub mod relay;
