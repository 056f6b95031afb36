//! IRIG 106 Chapter 10 recordings of MIL-STD-1553 buses, read and written as streams.
//!
//! A recording is a series of packets. Each belongs to a numbered *channel*, and is stamped with
//! the *relative time counter* (RTC), which is the recorder's free-running 10 MHz clock. A *setup
//! record* says what the channels are, *time packets* tie the RTC to the time of year, and the
//! packets of a bus's channel hold its [`Message`]s. All fields are little-endian.

mod listing;
mod lookahead;
mod message;
mod packet;
mod reader;
#[cfg(test)]
mod tests;
mod writer;

// This `Channel` is cable A or B of a bus, and not a numbered channel of a recording.
pub use flatsat_mil1553::Channel;
pub use listing::{HEADING, JsonLine};
pub use message::{Message, Response};
pub use packet::SYNC;
pub use reader::{Item, Loss, Reader};
pub use writer::Writer;

/// The nanoseconds in one count of the RTC, and in one unit of a terminal's response time.
pub const TICK: u64 = 100;

/// The RTC has 48 bits, so it wraps after 325 days.
const RTC_MASK: u64 = (1 << 48) - 1;
