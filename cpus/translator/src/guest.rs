//! What a processor supplies to the translator.
//!
//! The translator compiles an emulated processor's hot code to host code. That processor is the
//! *guest*, and each compiled function is a *region*. An access to a device or a watched address
//! *traps*: the interpreter stops before it, and leaves it to its caller.

use crate::emitter::Emitter;
use crate::instrumented::InstrumentPointers;
use crate::memory::Memory;
use crate::value::{Val, Width};

/// Where a guest stands in its code.
///
/// The low [`Guest::ADDRESS_BITS`] hold the address of an instruction. The bits above them may hold
/// any state that the instruction's translation is specialised on, such as which register is the
/// program counter. Bits 62 and 63 must be clear.
pub type GuestAddress = u64;

/// Where generated code finds a guest's own data.
#[derive(Clone, Copy, Debug)]
pub struct GuestPointers {
    /// The base of [`Emitter::state`] and [`Emitter::set_state`].
    pub state: *mut u8,
    /// The base of [`Emitter::table`]. It may be null if no table is read.
    pub tables: *const u8,
}

/// A processor that runs on a memory of type `M`.
///
/// # Safety
/// Generated code is not checked. What the guest emits may touch its [`Guest::pointers`] only
/// within what they point at, and only with values that are valid there. It may touch memory only
/// below [`Guest::span`]. Each of [`Guest::INPUT_LINES`] must be the offset of a `bool`.
#[expect(unsafe_code, reason = "generated code relies on it")]
pub unsafe trait Guest<M: Memory> {
    /// The bits in the address of an instruction, up to 32.
    const ADDRESS_BITS: u32;

    /// The bits of a [`GuestAddress`] from this position up give a mode that translated code never
    /// changes, such as a mapping of memory. [`Guest::translate`] is asked only for addresses in
    /// the mode that the guest is in.
    const MODE_SHIFT: u32 = 62;

    /// Whether translated code may make accesses that trap. If not, a final access such as
    /// [`Emitter::read_final`] is like any other, and the instruction can still give up after it.
    const USES_PORTS: bool = true;

    /// The widths of the registers that a region may keep in host registers.
    /// [`Emitter::get`] and [`Emitter::set`] name a register by its position here.
    const REGISTERS: &'static [Width];

    /// For each input line that a [`crate::PortReply`] may change: the offset of its `bool` in the
    /// guest's state. Generated code must read those with [`Emitter::state`].
    const INPUT_LINES: &'static [usize] = &[];

    /// The fewest cycles that an instruction takes.
    fn shortest_instruction(&self) -> u64;

    /// The number of physical addresses that the guest can reach.
    fn span(&self) -> usize;

    /// The cycles run so far.
    fn cycles(&self) -> u64;

    /// The instructions run so far.
    fn instructions(&self) -> u64;

    /// Where the guest stands, or `None` in a state that only the interpreter can go on from.
    fn guest_address(&self) -> Option<GuestAddress>;

    /// Runs the instructions that start before cycle `until`, but stops before one that traps.
    fn interpret(&mut self, memory: &mut M, until: u64);

    /// Where generated code is to find the guest's state and tables.
    fn pointers(&mut self) -> GuestPointers;

    /// Where generated code is to find the instruments. Only the translator's own wrapper for a
    /// [`crate::Watchable`] guest has any.
    #[doc(hidden)]
    #[inline]
    fn instrument_pointers(&mut self) -> InstrumentPointers {
        InstrumentPointers::NONE
    }

    /// Moves the guest to `next` and adds to its counts, after a region has run and has stored its
    /// registers.
    fn finish_region(&mut self, next: GuestAddress, cycles: u64, instructions: u64);

    /// Emits the load of a register from the guest's state.
    fn load_register<'e>(emitter: &'e Emitter<'e>, register: usize) -> Val<'e>;

    /// Emits the store of a register to the guest's state.
    fn store_register<'e>(emitter: &'e Emitter<'e>, register: usize, value: Val<'e>);

    /// Emits the instruction at `address`, and gives the [`GuestAddress`] that follows unless an
    /// [`Emitter::branch`] is taken. `None` leaves the instruction to the interpreter.
    fn translate<'e>(&self, emitter: &'e Emitter<'e>, address: GuestAddress) -> Option<Val<'e>>;
}
