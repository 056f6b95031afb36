//! Tests of Rhai scripts, which the `flatsat` program runs as it does for a user, and of the kernel
//! as another program embeds it.
//!
//! Most scripts make their own assertions, with the functions in `prelude.rhai`.

mod bad_input;
mod building;
mod bytes;
mod commands;
mod elements;
mod embedding;
#[cfg(feature = "fmi")]
mod fmu;
mod fractions;
#[cfg(target_os = "linux")]
mod lost_output;
mod manual;
mod manual_links;
mod mil1553;
mod mil1750a;
mod monitors;
mod running;
mod scripted;
mod stuck_bits;
mod support;
mod taps;
mod unsplicing;

#[path = "../common/folder.rs"]
mod folder;
