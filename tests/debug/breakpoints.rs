//! Breakpoints.
