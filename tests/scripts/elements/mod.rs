//! The built-in kinds of element at work, other than those of the dynamics and the 1553 bus.

mod cdp1802;
mod cdp1802_control;
mod devices;
mod peripherals;
mod serial_pins;
mod transfers;
