//! What a board supplies to the processor.

/// Words that a program can address.
pub const LOGICAL_SPACE: usize = 1 << 16;

/// Words that expanded memory can address (4.5.2).
pub const EXPANDED_SPACE: usize = 1 << 20;

/// A machine error, as its bit in the fault register (4.4.2.3).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u16)]
pub enum Fault {
    MemoryProtection = 0x8000,
    IllegalIo = 0x0400,
    IllegalAddress = 0x0080,
    IllegalInstruction = 0x0040,
    PrivilegedInstruction = 0x0020,
    AddressState = 0x0010,
}

/// The processor's pins, as the board sees them. Addresses are physical.
pub trait Bus {
    /// When the instruction in hand started, in nanoseconds.
    fn now(&self) -> u64;
    fn read(&mut self, address: u32) -> Result<u16, Fault>;
    fn write(&mut self, address: u32, value: u16) -> Result<(), Fault>;
    fn read_startup_rom(&mut self, address: u32) -> Result<u16, Fault>;
    /// An input command that the processor does not know.
    fn input(&mut self, command: u16) -> Result<u16, Fault>;
    /// An output command that the processor does not know.
    fn output(&mut self, command: u16, value: u16) -> Result<(), Fault>;
    fn console_output(&mut self, bytes: [u8; 2]);
    /// Tells of a fault that the processor found by itself, at a logical address. `word` is the instruction, or the
    /// status word if that is at fault or has the wrong key.
    fn report(&mut self, fault: Fault, address: u16, word: u16);
}

/// Physical memory that can be used without asking the board.
///
/// A read needs the board where the address's trap word has [`FlatMemory::TRAP_READ`] set, and a write where
/// it has any bit set.
pub struct FlatMemory<'a> {
    pub words: &'a mut [u16],
    pub traps: &'a [u16],
}

impl FlatMemory<'_> {
    pub const TRAP_READ: u16 = 1;
}
