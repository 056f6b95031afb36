//! The whole crate, on a bench that joins its parts as a craft does.

mod bench;
mod checklist;
mod formats;
mod summit_controller;
mod summit_terminal;
