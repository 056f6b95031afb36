//! The ground system's side of a flight: comparing files of packets, and flying a craft in step
//! with the wall clock while live links carry its telemetry and commands.

#![warn(missing_docs)]

pub mod comparison;
pub mod links;
pub mod live;
pub mod pace;
mod rate_meter;
pub mod relay;

pub use rate_meter::RateMeter;
