//! What MIL-STD-1750A leaves to each computer: its options and its speed.
//!
//! Numbers such as 4.5.4 are the standard's paragraphs. The *trigger-go discrete* is a watchdog
//! output, which falls unless software gives the command `GO` in time.

use crate::status_word::ADDRESS_STATE;
use crate::timing::Timing;

/// The design of one computer. The default has no memory options, and has a maintenance console.
#[derive(Clone, Debug)]
pub struct Model {
    /// How many cycles each instruction takes.
    pub timing: Timing,
    /// How many groups of page registers there are, up to 16 (4.5.2.3). A computer without expanded
    /// memory has 0.
    pub address_states: u16,
    /// The computer has the memory protect RAM (4.5.4).
    pub block_protect: bool,
    /// How many words of start-up ROM there are, which may be 0 (4.5.6).
    pub startup_rom: u32,
    /// How long `GO` keeps the trigger-go discrete high, in nanoseconds. `None` is for ever.
    pub go_timeout: Option<u64>,
    /// With a maintenance console, `BPT` stops the processor. Without, it does nothing (5.97).
    pub maintenance_console: bool,
}

impl Default for Model {
    fn default() -> Self {
        Self {
            timing: Timing::default(),
            address_states: 0,
            block_protect: false,
            startup_rom: 0,
            go_timeout: None,
            maintenance_console: true,
        }
    }
}

impl Model {
    /// Returns whether the computer has expanded memory, which is reached through page registers.
    pub fn is_expanded(&self) -> bool {
        self.address_states != 0
    }

    /// Returns whether the address state that the status word `sw` names exists (4.4.2.2). State 0
    /// always does.
    pub(crate) fn has_address_state_of(&self, sw: u16) -> bool {
        (sw & ADDRESS_STATE) < self.address_states.max(1)
    }

    /// Returns when the trigger-go discrete falls, if it is restarted at `now`.
    pub(crate) fn go_deadline(&self, now: u64) -> Option<u64> {
        self.go_timeout.map(|timeout| now.saturating_add(timeout))
    }
}
