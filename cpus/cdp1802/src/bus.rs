//! What a board supplies to the processor.

/// Bytes that the processor can address.
pub const ADDRESS_SPACE: usize = 1 << 16;

/// The processor's pins, as the board sees them.
pub trait Bus {
    fn read(&mut self, address: u16) -> u8;
    fn write(&mut self, address: u16, value: u8);
    /// `INP`, with `n` from 1 to 7 on the N lines.
    fn input(&mut self, n: u8) -> u8;
    /// `OUT`, with `n` from 1 to 7 on the N lines.
    fn output(&mut self, n: u8, value: u8);
}

/// Memory that can be used without asking the board.
///
/// A read needs the board where the address's trap byte has [`FlatMemory::TRAP_READ`] set, and a write where
/// it has any bit set.
pub struct FlatMemory<'a> {
    pub bytes: &'a mut [u8; ADDRESS_SPACE],
    pub traps: &'a [u8; ADDRESS_SPACE],
}

impl FlatMemory<'_> {
    pub const TRAP_READ: u8 = 1;
}

/// How an instruction reaches the outside. `None` declines the instruction, which then has no effect.
pub(crate) trait Access {
    fn read(&mut self, address: u16) -> Option<u8>;
    fn write(&mut self, address: u16, value: u8) -> Option<()>;
    /// For instructions that the board must know of.
    fn board(&mut self) -> Option<&mut dyn Bus>;
}

impl Access for FlatMemory<'_> {
    #[inline(always)]
    fn read(&mut self, address: u16) -> Option<u8> {
        let address = usize::from(address);
        (self.traps[address] & Self::TRAP_READ == 0).then_some(self.bytes[address])
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8) -> Option<()> {
        let address = usize::from(address);
        (self.traps[address] == 0).then(|| self.bytes[address] = value)
    }

    #[inline(always)]
    fn board(&mut self) -> Option<&mut dyn Bus> {
        None
    }
}

pub(crate) struct Board<'a, B>(pub &'a mut B);

impl<B: Bus> Access for Board<'_, B> {
    #[inline(always)]
    fn read(&mut self, address: u16) -> Option<u8> {
        Some(self.0.read(address))
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8) -> Option<()> {
        self.0.write(address, value);
        Some(())
    }

    #[inline(always)]
    fn board(&mut self) -> Option<&mut dyn Bus> {
        Some(self.0)
    }
}
