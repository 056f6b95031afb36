//! What the standard leaves to each computer: its options and its speed.

use crate::timing::Timing;

#[derive(Clone, Debug)]
pub struct Model {
    pub timing: Timing,
    /// Groups of page registers, up to 16 (4.5.2.3); 0 for a computer without expanded memory.
    pub address_states: u16,
    /// It has the memory protect RAM (4.5.4).
    pub block_protect: bool,
    /// Words of start-up ROM (4.5.6); 0 for none.
    pub startup_rom: u32,
    /// Nanoseconds for which `GO` keeps its discrete high; `None` is for ever.
    pub go_timeout: Option<u64>,
    /// With one, `BPT` stops the processor; without, it does nothing (5.97).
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
    pub fn is_expanded(&self) -> bool {
        self.address_states != 0
    }

    /// Whether a status word names an address state that exists (4.4.2.2).
    pub(crate) fn admits(&self, sw: u16) -> bool {
        sw & 15 < self.address_states.max(1)
    }
}
