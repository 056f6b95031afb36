//! Joins a processor's translator to the kernel: to its memory, its ports, its statistics and its
//! choice of engine.
//!
//! The *translator* compiles the emulated processor's code to the host's. It works on a *window*, a
//! direct view of that processor's memory: one *flat* array of bytes or words for a small
//! processor, or *paged* tables for a 32-bit one. The window's *stamp* changes when translated code
//! may be out of date. The engine `Eager` translates code at once, and not only when it is hot.

use std::marker::PhantomData;
use std::sync::Arc;

use bytemuck::Pod;
use flatsat_base::time::Nanos;
use flatsat_kernel::{Context, Engine, PortId};
use flatsat_translator::{
    CompileOptions, CompileReport, LineLevel, PageTables, PagedMemory, PortAccess, PortReply,
    RunReport, SharedCode, Thresholds, Translator, Unit, Window, WindowedMemory,
};
use parking_lot::Mutex;

use super::CycleClock;

/// How a processor's translated code reaches devices, and addresses that are watched or protected.
pub trait Ports {
    /// Makes an access through one of the processor's ports, and gives any value that was read.
    ///
    /// It may instead change nothing and give `None`, as for an access that is to be a fault of the
    /// processor. The instruction is then left to [`super::Processor::step`].
    fn access(access: &PortAccess, cx: &mut Context) -> Option<u64>;

    /// Called when an access has made `word` arrive at the processor's own input `port`. Gives the
    /// new level of that line, if translated code can take the change and go on. If it gives
    /// `None`, the run ends after the access.
    fn line_level(_port: PortId, _word: u64) -> Option<LineLevel> {
        None
    }
}

/// Makes an access of one byte or word through `port`, unless it would be a fault.
#[inline(always)]
pub fn try_unit_access(access: &PortAccess, port: PortId, cx: &mut Context) -> Option<u64> {
    match access.written {
        Some(value) => {
            cx.try_write(port, access.address, value as u16)?;
            Some(value)
        }
        None => cx.try_read(port, access.address).map(u64::from),
    }
}

/// A translator of type `T`, as an element holds it. `T` is a [`Translator`], or is made from one.
///
/// An element's clones share the translator, so that restoring a snapshot does not lose its code.
#[derive(Default)]
pub struct SharedTranslator<T> {
    /// It is made at the first run, when the machine's resources are at hand.
    translator: Arc<Mutex<Option<T>>>,
}

impl<T> Clone for SharedTranslator<T> {
    fn clone(&self) -> Self {
        Self {
            translator: self.translator.clone(),
        }
    }
}

impl<T: From<Translator>> SharedTranslator<T> {
    /// Calls `run` with the translator and the processor's flat window, whose units are of type
    /// `U`.
    #[inline]
    pub fn run_on_window<U, P: Ports, const TICKS: u64>(
        &self,
        ports: P,
        clock: &CycleClock<TICKS>,
        cx: &mut Context,
        run: impl FnOnce(&mut T, &mut FlatWindow<U, P, TICKS>, &Thresholds) -> RunReport,
    ) {
        self.run_with(cx, |translator, thresholds, cx| {
            let mut window = FlatWindow {
                kernel: KernelLink::new(ports, clock, cx),
                unit: PhantomData,
            };
            run(translator, &mut window, thresholds)
        });
    }

    /// Calls `run` with the translator and the paged window of a 32-bit processor.
    #[inline]
    pub fn run_on_pages<P: Ports, const TICKS: u64>(
        &self,
        ports: P,
        clock: &CycleClock<TICKS>,
        cx: &mut Context,
        run: impl FnOnce(&mut T, &mut Pages<P, TICKS>, &Thresholds) -> RunReport,
    ) {
        self.run_with(cx, |translator, thresholds, cx| {
            let kernel = KernelLink::new(ports, clock, cx);
            run(translator, &mut Pages { kernel }, thresholds)
        });
    }

    #[inline(never)]
    fn run_with(
        &self,
        cx: &mut Context,
        run: impl FnOnce(&mut T, &Thresholds, &mut Context) -> RunReport,
    ) {
        let mut guard = self.translator.lock();
        let translator = guard.get_or_insert_with(|| new_translator(cx));
        let thresholds = if cx.engine() == Engine::Eager {
            &Thresholds::EAGER
        } else {
            &Thresholds::DEFAULT
        };
        let report = run(translator, thresholds, cx);
        cx.stats().translated += report.translated;
        if let Some(compiled) = report.compiled {
            account_for(*compiled, cx);
        }
    }
}

/// The kernel, as translated code reaches it for the length of one run of its translator.
struct KernelLink<'a, 'b, P, const TICKS: u64> {
    cx: &'a mut Context<'b>,
    clock: &'a CycleClock<TICKS>,
    /// [`Context::limit`], as the translator last heard of it.
    limit: Nanos,
    ports: PhantomData<P>,
}

impl<'a, 'b, P: Ports, const TICKS: u64> KernelLink<'a, 'b, P, TICKS> {
    #[inline]
    fn new(_ports: P, clock: &'a CycleClock<TICKS>, cx: &'a mut Context<'b>) -> Self {
        Self {
            limit: cx.limit(),
            cx,
            clock,
            ports: PhantomData,
        }
    }

    /// Makes an access, and tells the translator what that has done to the run's end and to the
    /// processor's input lines.
    #[inline(always)]
    fn access_port(&mut self, access: &PortAccess) -> Option<PortReply> {
        let time = self.clock.start_of(access.cycle);
        self.cx.begin_cycle(time, Some(access.instruction));
        let mut reply = PortReply {
            value: P::access(access, self.cx)?,
            until: u64::MAX,
            changed_line: None,
        };
        // A message that is waiting to be delivered moves the limit too.
        if self.cx.limit() != self.limit {
            reply.changed_line = self.cx.take_own_message(P::line_level);
            // Turning time into cycles takes a division, so it is done only if it must be.
            if self.cx.limit() != self.limit {
                self.limit = self.cx.limit();
                reply.until = self.clock.cycles_before(self.limit);
            }
        }
        Some(reply)
    }
}

/// The kernel's flat window, as the translator's [`WindowedMemory`].
pub struct FlatWindow<'a, 'b, U, P, const TICKS: u64> {
    kernel: KernelLink<'a, 'b, P, TICKS>,
    unit: PhantomData<U>,
}

// SAFETY: the trait requires that the window stays where it is during an access through a port. The
// kernel allocates windows only when it arranges a craft's cells, which it never does during a run.
#[expect(unsafe_code, reason = "generated code relies on it")]
unsafe impl<U: Pod + Unit, P: Ports, const TICKS: u64> WindowedMemory
    for FlatWindow<'_, '_, U, P, TICKS>
{
    type Unit = U;

    #[inline]
    fn window(&mut self) -> Window<'_, U> {
        let memory = self.kernel.cx.code_window();
        Window {
            units: memory.units,
            traps: memory.traps,
            stamp: memory.stamp,
        }
    }

    #[inline]
    fn stamp(&mut self) -> u64 {
        self.kernel.cx.code_stamp()
    }

    #[inline(always)]
    fn access_port(&mut self, access: &PortAccess) -> Option<PortReply> {
        self.kernel.access_port(access)
    }
}

/// The kernel's paged window, as the translator's [`PagedMemory`].
pub struct Pages<'a, 'b, P, const TICKS: u64> {
    kernel: KernelLink<'a, 'b, P, TICKS>,
}

// SAFETY: the trait requires that each entry of the page tables is 0 or the position of a whole
// page in `frames`, and the kernel's `PageTables` promises just that.
#[expect(unsafe_code, reason = "generated code relies on it")]
unsafe impl<P: Ports, const TICKS: u64> PagedMemory for Pages<'_, '_, P, TICKS> {
    #[inline]
    fn read<const N: usize>(&mut self, address: u32) -> Option<[u8; N]> {
        self.kernel.cx.paged_window().read(address)
    }

    #[inline]
    fn write<const N: usize>(&mut self, address: u32, bytes: [u8; N]) -> bool {
        self.kernel.cx.paged_window().write(address, bytes)
    }

    fn mark_code(&mut self, address: u32) {
        let byte_count = 1;
        self.kernel.cx.paged_window().mark_code(address, byte_count);
    }

    #[inline]
    fn stamp(&mut self) -> u64 {
        self.kernel.cx.code_stamp()
    }

    #[inline]
    fn tables(&mut self) -> PageTables<'_> {
        const { assert!(flatsat_kernel::PAGE_BITS == flatsat_translator::PAGE_BITS) };
        let tables = self.kernel.cx.paged_window().into_tables();
        let reason = "a page table has an entry for every page";
        PageTables {
            frames: tables.frames,
            read: tables.read.try_into().expect(reason),
            write: tables.write.try_into().expect(reason),
        }
    }

    #[inline]
    fn access_port(&mut self, access: &PortAccess) -> Option<PortReply> {
        self.kernel.access_port(access)
    }
}

/// A translator that uses the machine's cache of shared code, if the machine has been given one.
#[cold]
fn new_translator<T: From<Translator>>(cx: &Context) -> T {
    let spare_threads = match cx.engine() {
        // This engine is for tests, and must have translated a piece of code before it goes on.
        Engine::Eager => 0,
        _ => cx.resources().spare_threads(),
    };
    let options = CompileOptions {
        shared_code: cx.resources().cache::<SharedCode>().cloned(),
        spare_threads,
    };
    Translator::new(options).into()
}

/// Adds a compilation to the statistics and the cost of the run, and warns if it has failed.
#[cold]
fn account_for(compiled: CompileReport, cx: &mut Context) {
    cx.stats().regions += compiled.regions;
    cx.stats().compiling += compiled.time;
    // The kernel compares the host time of runs with and without threads. It is told what the
    // compilation cost, so that this does not make either way of running seem slow.
    cx.charge_once(compiled.time.as_nanos() as u64);
    if let Some(cause) = compiled.failure {
        let warning =
            format!("flight code is interpreted, as translated code cannot run here: {cause}");
        cx.resources().warn_once("translation", &warning);
    }
}
