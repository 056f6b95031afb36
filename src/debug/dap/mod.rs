//! Dap.
