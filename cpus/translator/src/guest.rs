//! What a processor supplies to the translator.

use crate::emitter::Emitter;
use crate::value::{Val, Width};

/// An instruction's address in the low 16 bits, and above them the state that its translation is specialised on.
pub type Place = u32;

/// What one address holds.
pub trait Unit: Copy + Into<u16> + From<u8> + std::ops::BitOr<Output = Self> {
    const WIDTH: Width;
}

impl Unit for u8 {
    const WIDTH: Width = Width::I8;
}

impl Unit for u16 {
    const WIDTH: Width = Width::I16;
}

/// Physical memory, and trap flags beside each unit. A write needs the board where any flag is set.
pub struct Window<'a, U> {
    pub units: &'a mut [U],
    pub traps: &'a mut [U],
    /// The board gives a stamp never used before when it changes a flag, or a unit flagged [`Window::CODE`].
    pub stamp: u64,
}

impl<U: Unit> Window<'_, U> {
    /// A read needs the board.
    pub const TRAP_READ: u8 = 1;
    /// A translation depends on the unit. The translator sets it, and the board clears it when it changes the unit.
    pub const CODE: u8 = 32;

    pub(crate) fn readable(&self, address: u32) -> Option<u16> {
        let flags: u16 = (*self.traps.get(address as usize)?).into();
        (flags & u16::from(Self::TRAP_READ) == 0).then(|| self.units[address as usize].into())
    }

    pub(crate) fn is_all_readable(&self) -> bool {
        self.traps
            .iter()
            .fold(U::from(0), |all, &flags| all | flags)
            .into()
            & u16::from(Self::TRAP_READ)
            == 0
    }
}

/// A processor, for the length of one run.
///
/// # Safety
/// Generated code is not checked. It may touch [`Guest::pointers`] only within what they point at, with values that
/// are valid there, and memory only below [`Guest::span`].
#[expect(unsafe_code, reason = "generated code relies on it")]
pub unsafe trait Guest {
    type Unit: Unit;

    /// The registers that a region keeps in the host's.
    const REGISTERS: &'static [Width];

    /// The fewest cycles that an instruction takes.
    fn shortest(&self) -> u64;

    /// Physical addresses that it can reach.
    fn span(&self) -> usize;

    /// Cycles and instructions.
    fn counts(&self) -> (u64, u64);

    /// Where it stands, unless its state is one that only the interpreter can go on from.
    fn place(&self) -> Option<Place>;

    /// Runs the instructions that start before cycle `until`, or stops short at one that needs the board.
    fn interpret(&mut self, window: &mut Window<Self::Unit>, until: u64);

    /// Its state and its tables, for [`Emitter::state`] and [`Emitter::table`].
    fn pointers(&mut self) -> (*mut u8, *const u8);

    /// A region has run so many cycles and instructions, and has stored its registers.
    fn arrive(&mut self, place: Place, cycles: u64, instructions: u64);

    fn load<'e>(e: &'e Emitter<'e>, register: usize) -> Val<'e>;

    fn store<'e>(e: &'e Emitter<'e>, register: usize, value: Val<'e>);

    /// Emits one instruction, and gives the next place where it takes no [`Emitter::branch`]. `None` leaves the
    /// instruction to the interpreter.
    fn translate<'e>(&self, e: &'e Emitter<'e>, place: Place) -> Option<Val<'e>>;
}
