//! Tests of the whole crate, on a bench that joins its parts as a craft does.

mod bench;
mod checklist;
mod device;
mod faults;
mod formats;
mod messages;
mod mode_codes;
mod random;
mod summit;
mod summit_controller;
mod summit_terminal;
mod timing;
mod words;
