//! Tests of dictionaries: of commands that scripts define, and of commands that come as packets.

mod received;
mod scripted;
