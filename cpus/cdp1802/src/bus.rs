//! How the processor reaches memory and devices.
//!
//! There are two ways. The *board*, which is everything around the processor, can answer any access
//! through [`Bus`]. For speed, the processor can also work straight on a [`FlatMemory`], and then
//! *declines* any instruction that needs the board, so that its caller can run that one again
//! through the [`Bus`].

/// How many bytes the processor can address.
pub const ADDRESS_SPACE: usize = 1 << 16;

/// The board, as the processor's pins see it.
pub trait Bus {
    /// Reads a byte of memory.
    fn read(&mut self, address: u16) -> u8;

    /// Writes a byte of memory.
    fn write(&mut self, address: u16, value: u8);

    /// Answers `INP`. `port` is the number on the N lines, from 1 to 7.
    fn input(&mut self, port: u8) -> u8;

    /// Takes the byte of `OUT`. `port` is the number on the N lines, from 1 to 7.
    fn output(&mut self, port: u8, value: u8);
}

/// Memory that the processor can use without asking the board.
pub struct FlatMemory<'a> {
    /// The contents of each address.
    pub bytes: &'a mut [u8; ADDRESS_SPACE],
    /// The *trap flags* of each address, which mark where the board must see the access, as for a
    /// device or a watched address. A read needs the board if [`FlatMemory::TRAP_READ`] is set, and
    /// a write needs it if any flag but [`FlatMemory::TRAP_FETCH`] is set.
    pub traps: &'a [u8; ADDRESS_SPACE],
}

impl FlatMemory<'_> {
    /// The trap flag that leaves reads of an address to the board.
    pub const TRAP_READ: u8 = 1;

    /// The trap flag that leaves the instruction at an address to the board, and no access to data.
    pub const TRAP_FETCH: u8 = 128;
}

/// One of the two ways to reach memory. A method returns `None` to decline the instruction, which
/// then has no effect.
pub(crate) trait Access {
    /// The type of the board, if there is one at hand.
    type Board: Bus + ?Sized;

    fn read(&mut self, address: u16) -> Option<u8>;

    /// Reads a byte of an instruction.
    #[inline(always)]
    fn fetch(&mut self, address: u16) -> Option<u8> {
        self.read(address)
    }

    fn write(&mut self, address: u16, value: u8) -> Option<()>;

    /// Returns the board, for an instruction that the board must take part in or know of.
    fn require_board(&mut self) -> Option<&mut Self::Board>;
}

impl Access for FlatMemory<'_> {
    type Board = dyn Bus;

    #[inline(always)]
    fn read(&mut self, address: u16) -> Option<u8> {
        let address = usize::from(address);
        if self.traps[address] & Self::TRAP_READ != 0 {
            return None;
        }
        Some(self.bytes[address])
    }

    #[inline(always)]
    fn fetch(&mut self, address: u16) -> Option<u8> {
        let address = usize::from(address);
        if self.traps[address] & (Self::TRAP_READ | Self::TRAP_FETCH) != 0 {
            return None;
        }
        Some(self.bytes[address])
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8) -> Option<()> {
        let address = usize::from(address);
        if self.traps[address] & !Self::TRAP_FETCH != 0 {
            return None;
        }
        self.bytes[address] = value;
        Some(())
    }

    #[inline(always)]
    fn require_board(&mut self) -> Option<&mut Self::Board> {
        None
    }
}

/// Access through the board, which never declines.
pub(crate) struct BoardAccess<'a, B> {
    pub bus: &'a mut B,
}

impl<B: Bus> Access for BoardAccess<'_, B> {
    type Board = B;

    #[inline(always)]
    fn read(&mut self, address: u16) -> Option<u8> {
        Some(self.bus.read(address))
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8) -> Option<()> {
        self.bus.write(address, value);
        Some(())
    }

    #[inline(always)]
    fn require_board(&mut self) -> Option<&mut B> {
        Some(self.bus)
    }
}
