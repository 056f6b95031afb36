//! The whole crate, on a bench that joins its parts as a craft does.

mod bench;
mod checklist;
mod faults;
mod formats;
mod mode_codes;
mod random;
mod summit_controller;
mod summit_terminal;
mod timing;
mod words;
