//! Translated code for a processor that is being watched or counted.
//!
//! The *guest* is the emulated processor, and a *region* is a host function that has been compiled
//! from its hot code. [`Instruments`] put *bounds* on some of the guest's registers, and may count
//! its instructions. The guest is then wrapped in another, [`InstrumentedGuest`], whose regions test
//! the bounds and add to the counters. Those regions are kept apart from the plain ones, which so
//! lose no speed.
//!
//! An instruction that would take a register out of its bounds *gives up*: it leaves the region
//! before it has changed anything. The interpreter then runs it, and ends the run there.

mod counting;
mod guest;

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use flatsat_cpu_common::instruments::{Bound, CountingPlan, Instruments};

pub(crate) use self::counting::{CountedPath, PathCounter};
use self::guest::InstrumentedGuest;
use crate::emitter::Emitter;
use crate::guest::{Guest, GuestAddress};
use crate::memory::Memory;
use crate::run::{RunReport, Translator};
use crate::thresholds::Thresholds;
use crate::value::Val;

/// A guest that can be run with [`Instruments`]. Registers have the numbers that bounds give them,
/// which need not be their positions in [`Guest::REGISTERS`].
pub trait Watchable<M: Memory>: Guest<M> {
    /// The present value of a register.
    fn register(&self, number: usize) -> u32;

    /// Like [`Guest::interpret`], and also stops after an instruction at which the `instruments` say
    /// so.
    fn interpret_instrumented(&mut self, memory: &mut M, until: u64, instruments: &mut Instruments);

    /// Emits the value that a register will have after the instruction at `address`, which has just
    /// been translated and leads to `destination`. It is `None` if the instruction cannot change it.
    fn register_after<'e>(
        emitter: &'e Emitter<'e>,
        number: usize,
        address: GuestAddress,
        destination: Val<'e>,
    ) -> Option<Val<'e>>;
}

/// Where generated code finds the instruments.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct InstrumentPointers {
    pub(crate) bounds: *const Bound,
    pub(crate) counter_slots: *mut u64,
}

impl InstrumentPointers {
    pub(crate) const NONE: Self = Self {
        bounds: std::ptr::null(),
        counter_slots: std::ptr::null_mut(),
    };
}

/// The regions for one choice of watched registers and counters. The bounds themselves may change,
/// as the regions read them as they run.
pub(crate) struct InstrumentedCode {
    translator: Translator,
    /// The register of each bound.
    registers: Vec<usize>,
    plan: Option<Arc<CountingPlan>>,
    /// The length that the counters' array of slots must have for these regions.
    slot_count: Arc<AtomicUsize>,
}

impl InstrumentedCode {
    #[inline]
    fn fits(&self, instruments: &Instruments) -> bool {
        let registers = instruments.bounds.iter().map(|bound| &bound.register);
        let plan = instruments
            .counters
            .as_ref()
            .map(|counters| counters.plan());
        registers.eq(&self.registers)
            && plan.map(Arc::as_ptr) == self.plan.as_ref().map(Arc::as_ptr)
    }
}

impl Translator {
    /// Has the same effect as [`Watchable::interpret_instrumented`], in the way of
    /// [`Translator::run`].
    #[inline]
    pub fn run_instrumented<M: Memory>(
        &mut self,
        guest: &mut impl Watchable<M>,
        memory: &mut M,
        until: u64,
        thresholds: &Thresholds,
        instruments: &mut Instruments,
    ) -> RunReport {
        let code = match &mut self.instrumented {
            Some(code) if code.fits(instruments) => code,
            _ => self.renew_instrumented_code(instruments),
        };
        let mut guest = InstrumentedGuest {
            guest,
            instruments,
            slot_count: &code.slot_count,
        };
        let report = code.translator.run(&mut guest, memory, until, thresholds);
        guest.update_bounds();
        report
    }

    #[cold]
    fn renew_instrumented_code(&mut self, instruments: &Instruments) -> &mut InstrumentedCode {
        let bounds = &*instruments.bounds;
        let counters = instruments.counters.as_ref();
        let options = self.options().clone();
        self.instrumented.insert(Box::new(InstrumentedCode {
            translator: Self::new(options),
            registers: bounds.iter().map(|bound| bound.register).collect(),
            plan: counters.map(|counters| counters.plan().clone()),
            slot_count: Arc::default(),
        }))
    }
}
