//! Dictionaries, packets, live links and operators' files, from the command line.

mod commands;
mod dictionaries;
mod downlink;
mod inheritance;
mod library;
mod live;
mod operators;
mod quitting;
mod telemetry;

#[path = "../common/folder.rs"]
mod folder;

use folder::{Folder, Output};

fn from_hex(text: &str) -> Vec<u8> {
    let digits = text.replace(char::is_whitespace, "");
    (0..digits.len())
        .step_by(2)
        .map(|at| u8::from_str_radix(&digits[at..at + 2], 16).unwrap())
        .collect()
}
