//! IRIG 106 Chapter 10 recordings of MIL-STD-1553 buses, read and written as streams. All fields are little-endian.

mod listing;
mod message;
mod packet;
mod reader;
mod scanner;
mod writer;

#[cfg(test)]
mod tests;

pub use listing::{HEADING, JsonLine};
pub use message::{Message, Response};
pub use packet::SYNC;
pub use reader::{Item, Reader};
pub use writer::Writer;

/// Nanoseconds in a count of the recorder's 10 MHz clock, and in a unit of response time.
pub const TICK: u64 = 100;

/// The recorder's clock has 48 bits, and wraps after 325 days.
const CLOCK_MASK: u64 = (1 << 48) - 1;
