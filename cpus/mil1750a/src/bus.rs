//! What the *board*, which is everything around the processor, supplies to it. Paragraph numbers
//! are those of MIL-STD-1750A.

/// How many words a program can address.
pub const LOGICAL_SPACE: usize = 1 << 16;

/// How many words expanded memory can address (4.5.2).
pub const EXPANDED_SPACE: usize = 1 << 20;

/// A machine error. Its value is its bit in the fault register (4.4.2.3).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u16)]
pub enum Fault {
    /// A reference broke a page's lock, or went to protected memory.
    MemoryProtection = 0x8000,
    /// Nothing answered an input or output command.
    IllegalIo = 0x0400,
    /// There is no memory at the address.
    IllegalAddress = 0x0080,
    /// The opcode is not defined.
    IllegalInstruction = 0x0040,
    /// A privileged instruction was tried in a processor state other than 0.
    PrivilegedInstruction = 0x0020,
    /// A status word named an address state that the computer does not have.
    AddressState = 0x0010,
}

/// The board, as the processor's pins see it. Addresses are physical, and count 16-bit words.
pub trait Bus {
    /// Returns when the current instruction started, in nanoseconds.
    fn now(&self) -> u64;

    /// Returns a word of main memory, if the board can give it at once and need not know of the
    /// read. This is only for speed: otherwise [`Bus::read`] is called.
    fn peek(&mut self, _address: u32) -> Option<u16> {
        None
    }

    /// Reads a word of main memory.
    fn read(&mut self, address: u32) -> Result<u16, Fault>;

    /// Writes a word of main memory.
    fn write(&mut self, address: u32, value: u16) -> Result<(), Fault>;

    /// Reads a word of the start-up ROM, which overlays main memory while it is enabled (4.5.6).
    fn read_startup_rom(&mut self, address: u32) -> Result<u16, Fault>;

    /// Answers an input command that the processor does not carry out itself.
    fn input(&mut self, command: u16) -> Result<u16, Fault>;

    /// Takes an output command that the processor does not carry out itself.
    fn output(&mut self, command: u16, value: u16) -> Result<(), Fault>;

    /// Takes the two characters of a console output command, the high byte first.
    fn console_output(&mut self, bytes: [u8; 2]);

    /// Is told of a fault that the processor found by itself, at a logical `address`. `word` is the
    /// status word for a protection or address state fault, and otherwise the instruction.
    fn report(&mut self, fault: Fault, address: u16, word: u16);
}

/// Physical memory that the processor can use without asking the board.
pub struct FlatMemory<'a> {
    /// The contents of each address.
    pub words: &'a mut [u16],
    /// The *trap flags* of each address, which mark where the board must see the access, as for a
    /// device or a watched address. A read needs the board if [`FlatMemory::TRAP_READ`] is set, and
    /// a write needs it if any flag but [`FlatMemory::TRAP_FETCH`] is set.
    pub traps: &'a [u16],
}

impl FlatMemory<'_> {
    /// The trap flag that leaves reads of an address to the board.
    pub const TRAP_READ: u16 = 1;

    /// The trap flag that leaves the instruction at an address to the board, and no access to data.
    pub const TRAP_FETCH: u16 = 128;
}
