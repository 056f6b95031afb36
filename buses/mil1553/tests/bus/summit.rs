//! The registers and bits of the SuMMIT-style bus chip, as `docs/mil1553.md` gives them. They are
//! stated here again, so that the tests do not rest on the constants of the code that they test.

/// The numbers of the registers.
pub mod register {
    pub const CONTROL: usize = 0;
    pub const OPERATION: usize = 1;
    pub const COMMAND: usize = 2;
    pub const MASK: usize = 3;
    pub const PENDING: usize = 4;
    pub const LOG: usize = 5;
    pub const BUILT_IN_TEST: usize = 6;
    pub const TIME_TAG: usize = 7;
    pub const POINTER: usize = 8;
    pub const STATUS: usize = 9;
    pub const ILLEGAL_MAPS: usize = 16;
}

/// The bits of the control register.
pub mod control {
    pub const RUN: u16 = 0x8000;
    pub const RESET: u16 = 0x2000;
    pub const ENABLE_A: u16 = 0x1000;
    pub const ENABLE_B: u16 = 0x800;
    pub const LONG_TIMEOUT: u16 = 0x200;
    pub const CIRCULAR: u16 = 0x100;
    pub const BROADCASTS: u16 = 0x10;
    pub const ACCEPT_CONTROL: u16 = 8;
    pub const PING_PONG: u16 = 4;
    pub const LOG: u16 = 2;
}

/// The bits of the operation register, below a terminal's address.
pub mod operation {
    pub const ADDRESS_PARITY: u16 = 0x400;
    pub const CONTROLLER: u16 = 0;
    pub const TERMINAL: u16 = 0x100;
    pub const MONITOR_MODES: [u16; 2] = [0x200, 0x300];
}

/// The causes of an interrupt.
pub mod interrupt {
    pub const ALL: u16 = 0xFFFF;
    pub const ADDRESS_PARITY: u16 = 0x2000;
    pub const MESSAGE_ERROR: u16 = 0x800;
    pub const SUBADDRESS_ACCESSED: u16 = 0x400;
    pub const BROADCAST_RECEIVED: u16 = 0x200;
    pub const BUFFER_WRAPPED: u16 = 0x100;
    pub const ILLEGAL_COMMAND: u16 = 0x80;
    pub const END_OF_LIST: u16 = 0x20;
    pub const ILLOGICAL_COMMAND: u16 = 0x10;
    pub const BAD_OPCODE: u16 = 8;
    pub const RETRIES_FAILED: u16 = 4;
    pub const BLOCK_ACCESSED: u16 = 2;
}

/// One count of the time tag and of a command block's timer, in nanoseconds.
pub const TICK: u64 = 64_000;

/// Where the tests put the interrupt log in RAM.
pub const LOG_RING: u16 = 0x40;
