//! The built-in kinds of element at work, other than those of the dynamics and the 1553 bus.

mod cdp1802;
mod devices;
mod peripherals;
mod transfers;
