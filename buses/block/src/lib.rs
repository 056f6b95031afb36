//! A Galileo-like block-copy bus: transactions, frames and timing.
