//! The fields of the status word, SW (MIL-STD-1750A, 4.4.2.2).
//!
//! From the most significant bit, it holds the condition status, four reserved bits, the processor
//! state and the address state.

/// The condition status is the top four bits.
pub const CONDITION_SHIFT: u32 = 12;

/// The bits below the condition status.
pub const BELOW_CONDITION: u16 = 0x0FFF;

/// The processor state. It is the key to the pages' locks, and only state 0 may use privileged
/// instructions.
pub const PROCESSOR_STATE: u16 = 0x00F0;

/// The address state, which selects a group of page registers.
pub const ADDRESS_STATE: u16 = 0x000F;

/// The bits of the condition status, once it is shifted down. An operation sets one of the last
/// three, by the sign of its result.
pub mod condition {
    pub const CARRY: u32 = 8;
    pub const POSITIVE: u32 = 4;
    pub const ZERO: u32 = 2;
    pub const NEGATIVE: u32 = 1;
    /// A jump's condition field with these three bits set means "always".
    pub const ANY_SIGN: u32 = POSITIVE | ZERO | NEGATIVE;
}

/// Returns the processor state of `sw`, as a key from 0 to 15.
#[inline(always)]
pub fn access_key(sw: u16) -> u16 {
    (sw & PROCESSOR_STATE) >> PROCESSOR_STATE.trailing_zeros()
}
