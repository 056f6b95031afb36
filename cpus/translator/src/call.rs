//! Calls translated code, and answers the calls that it makes back for accesses to devices.
//!
//! The *guest* is the emulated processor, and a *region* is a host function that has been compiled
//! from its hot code. A region may *chain* to another by jumping straight to it, so one call can
//! run many regions. They all find what they need in one [`Frame`].
//!
//! Time is kept in one host register, the *fuel*. Its high bits hold the cycles that are left, and
//! its low bits count the instructions that have run. One subtraction thus updates both.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};

use crate::cache::RegionId;
use crate::guest::{Guest, GuestAddress};
use crate::host::Trampoline;
use crate::instrumented::InstrumentPointers;
use crate::jump_table::{JumpTable, Slot};
use crate::memory::Memory;
use crate::memory::sealed::MemoryPointers;
use crate::port::{LineLevel, PortAccess};

/// The position of the cycles within the fuel. It is so low that most amounts of fuel fit in the
/// 32-bit constant of a host instruction.
pub(crate) const CYCLE_SHIFT: u32 = 20;

/// The most instructions in one call, so that their count stays below the cycles in the fuel.
const MAX_INSTRUCTIONS: u64 = (1 << CYCLE_SHIFT) - 1;

// A region returns the guest address at which it stopped. Its top two bits may give the reason.
const REASON_BITS: u64 = 3 << 62;
pub(crate) const OUT_OF_FUEL: u64 = 1 << 62;
pub(crate) const GAVE_UP: u64 = 2 << 62;
pub(crate) const BEFORE_TRAP: u64 = 3 << 62;

/// The fuel that stands for a number of cycles.
#[inline]
pub(crate) fn fuel_for(cycles: u64) -> i64 {
    (cycles << CYCLE_SHIFT).cast_signed()
}

/// The function that makes an access through a port, and gives any value that was read. `request`
/// is a packed [`crate::port::PortRequest`].
type PortFunction =
    unsafe extern "C" fn(frame: *mut Frame, request: u64, address: u64, value: u64) -> u64;

/// What the regions of one call have in common.
#[repr(C)]
pub(crate) struct Frame {
    /// The guest's own data. See [`crate::GuestPointers`].
    pub state: *mut u8,
    pub tables: *const u8,
    pub memory: MemoryPointers,
    pub instruments: InstrumentPointers,
    /// The slots of the jump table, and their number less one.
    pub slots: *const Slot,
    pub slot_mask: u64,
    /// A region stores its fuel here before it returns or calls `access_port`.
    pub fuel: i64,
    pub access_port: PortFunction,
    /// Whether `access_port` has refused the access, so that the instruction must be interpreted.
    pub is_refused: bool,
    pub path: RegionPath,
}

/// The regions that a call has gone through.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct RegionPath {
    /// The region that is running, or that ran last.
    pub last: RegionId,
    /// The region that chained to `last`, if `chains` is not zero.
    pub previous: RegionId,
    /// How often one region has chained to another.
    pub chains: u32,
}

/// A frame, and what only Rust needs during the call. A pointer to one is a pointer to its frame.
#[repr(C)]
struct Call<'a, M> {
    frame: Frame,
    memory: &'a mut M,
    /// See [`Guest::INPUT_LINES`].
    input_lines: &'static [usize],
    /// The memory's stamp at the start of the call, and the number of addresses that it must have.
    stamp: u64,
    span: usize,
    /// The cycle before which the run's instructions must start.
    until: u64,
    /// The cycle at which the fuel runs out. It is never after `until`, unless that has passed.
    fuel_end: u64,
    /// A panic cannot unwind through generated code, so it is held here until that has returned.
    panic: Option<Box<dyn Any + Send>>,
}

/// The reason for which translated code has returned.
#[derive(Clone, Copy)]
pub(crate) enum Exit {
    /// The guest may go on in whatever way suits its address.
    Left,
    /// The instruction at this address is one for the interpreter.
    GaveUp(GuestAddress),
    /// The next instruction cannot be translated, and has always trapped in the interpreter too.
    BeforeTrap,
    /// The run ends too soon for the instructions that the region would run next.
    NearEndOfRun,
}

/// What one call of translated code did.
pub(crate) struct Outcome {
    pub exit: Exit,
    pub instructions: u64,
    /// The cycle before which the run's instructions must start. A device may have made it earlier.
    pub until: u64,
    pub path: RegionPath,
}

/// Runs translated code from `slot`, and brings the guest to where that stops.
///
/// # Safety
/// `slot` and all the slots of `jump_table` must be those of live regions, which were compiled for
/// this type of guest and memory. The cycles before `until` must be enough for `slot`.
#[inline]
#[expect(unsafe_code, reason = "it calls generated code")]
pub(crate) unsafe fn run_regions<M: Memory, G: Guest<M>>(
    trampoline: Trampoline,
    slot: Slot,
    jump_table: &JumpTable,
    guest: &mut G,
    memory: &mut M,
    until: u64,
) -> Outcome {
    let start = guest.cycles();
    let budget = (until - start).min(MAX_INSTRUCTIONS * guest.shortest_instruction());
    let fuel = fuel_for(budget);
    let span = guest.span();
    let pointers = guest.pointers();
    let mut call = Call {
        frame: Frame {
            state: pointers.state,
            tables: pointers.tables,
            memory: memory.pointers(span),
            instruments: guest.instrument_pointers(),
            slots: jump_table.slots().as_ptr(),
            slot_mask: jump_table.slots().len() as u64 - 1,
            fuel,
            access_port: access_port::<M>,
            is_refused: false,
            path: RegionPath {
                last: slot.region,
                previous: slot.region,
                chains: 0,
            },
        },
        input_lines: G::INPUT_LINES,
        stamp: memory.stamp(),
        memory,
        span,
        until,
        fuel_end: start + budget,
        panic: None,
    };
    let frame = std::ptr::from_mut(&mut call).cast();
    // SAFETY: the caller answers for the regions, the memory covers the guest's span (all the
    // addresses that it can reach), and the guest answers for the rest.
    let result = unsafe { trampoline(frame, fuel, slot.entry.into(), slot.function) };
    if let Some(panic) = call.panic.take() {
        panic::resume_unwind(panic);
    }

    let address = result & !REASON_BITS;
    let instructions = call.frame.fuel as u64 & MAX_INSTRUCTIONS;
    guest.finish_region(address, call.cycle() - start, instructions);
    let exit = match result & REASON_BITS {
        GAVE_UP => Exit::GaveUp(address),
        BEFORE_TRAP => Exit::BeforeTrap,
        OUT_OF_FUEL if call.fuel_end >= call.until => Exit::NearEndOfRun,
        _ => Exit::Left,
    };
    Outcome {
        exit,
        instructions,
        until: call.until,
        path: call.frame.path,
    }
}

impl<M: Memory> Call<'_, M> {
    /// The cycle that the guest had reached when a region last stored its fuel.
    #[inline]
    fn cycle(&self) -> u64 {
        self.fuel_end
            .wrapping_sub((self.frame.fuel >> CYCLE_SHIFT).cast_unsigned())
    }

    /// Takes away the fuel for the cycles from `end` on. A region tests its fuel after each
    /// instruction that uses a port.
    #[inline]
    fn end_fuel_at(&mut self, end: u64) {
        if end < self.fuel_end {
            let end = end.max(self.cycle());
            self.frame.fuel -= fuel_for(self.fuel_end - end);
            self.fuel_end = end;
        }
    }

    #[inline]
    #[expect(unsafe_code, reason = "generated code has the guest's state")]
    fn set_line(&mut self, level: LineLevel) {
        let offset = self.input_lines[level.line];
        // SAFETY: the guest answers for there being a `bool` at that offset of its state.
        unsafe {
            let line = self.frame.state.add(offset).cast::<bool>();
            line.write(level.is_asserted);
        }
    }

    /// Makes an access, and gives its value unless the memory's owner refuses it.
    #[inline(always)]
    fn access(&mut self, access: &PortAccess) -> Option<u64> {
        let reply = self.memory.access_port(access)?;
        if reply.until < self.until {
            self.until = reply.until;
            self.end_fuel_at(self.until);
        }
        if let Some(level) = reply.changed_line {
            self.set_line(level);
        }
        let has_memory_changed = self.memory.stamp() != self.stamp
            || self.memory.has_moved(&self.frame.memory, self.span);
        if has_memory_changed {
            // The regions may be out of date, so this instruction must be their last.
            self.end_fuel_at(access.cycle);
        }
        Some(reply.value)
    }
}

/// The [`PortFunction`] for memories of type `M`.
///
/// # Safety
/// `frame` must be the one that [`run_regions`] has given to the region.
#[expect(unsafe_code, reason = "generated code calls it")]
unsafe extern "C" fn access_port<M: Memory>(
    frame: *mut Frame,
    request: u64,
    address: u64,
    value: u64,
) -> u64 {
    // SAFETY: the frame is the first field of a `Call`, which nothing else uses during this call.
    let call = unsafe { &mut *frame.cast::<Call<M>>() };
    let access = PortAccess::unpack(request, call.cycle(), address as u32, value);
    let value = match panic::catch_unwind(AssertUnwindSafe(|| call.access(&access))) {
        Ok(value) => value,
        Err(panic) => {
            call.panic = Some(panic);
            call.end_fuel_at(access.cycle);
            None
        }
    };
    call.frame.is_refused = value.is_none();
    value.unwrap_or(0)
}
