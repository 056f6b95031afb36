//! Joins a processor's translator to the kernel: to its memory, its statistics and its choice of
//! engine.
//!
//! The *translator* compiles the emulated processor's code to the host's. It works on a *window*, a
//! direct view of that processor's memory: one *flat* array of bytes or words for a small
//! processor, or *paged* tables for a 32-bit one. The window's *stamp* changes when translated code
//! may be out of date. The engine `Eager` translates code at once, and not only when it is hot.

use std::sync::Arc;

use bytemuck::Pod;
use flatsat_kernel::{Context, Engine, PagedWindow};
use flatsat_translator::{
    PageTables, PagedMemory, RunReport, SharedCode, Thresholds, Translator, Window,
};
use parking_lot::Mutex;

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
    #[inline(never)]
    pub fn run_on_window<U: Pod>(
        &self,
        cx: &mut Context,
        run: impl FnOnce(&mut T, &mut Window<U>, &Thresholds) -> RunReport,
    ) {
        let mut guard = self.translator.lock();
        let translator = guard.get_or_insert_with(|| new_translator(cx));
        let thresholds = thresholds(cx);
        let memory = cx.code_window();
        let mut window = Window {
            units: memory.units,
            traps: memory.traps,
            stamp: memory.stamp,
        };
        let report = run(translator, &mut window, thresholds);
        account_for(report, cx);
    }

    /// Calls `run` with the translator and the paged window of a 32-bit processor.
    #[inline(never)]
    pub fn run_on_pages(
        &self,
        cx: &mut Context,
        run: impl FnOnce(&mut T, &mut Pages, &Thresholds) -> RunReport,
    ) {
        let mut guard = self.translator.lock();
        let translator = guard.get_or_insert_with(|| new_translator(cx));
        let thresholds = thresholds(cx);
        let mut pages = Pages {
            window: cx.paged_window(),
        };
        let report = run(translator, &mut pages, thresholds);
        account_for(report, cx);
    }
}

/// The kernel's paged window, as the translator's [`PagedMemory`].
pub struct Pages<'a> {
    /// The window, on which the emulated processor's interpreter runs.
    pub window: PagedWindow<'a>,
}

// SAFETY: the trait requires that each entry of the page tables is 0 or the position of a whole
// page in `frames`, and the kernel's `PageTables` promises just that.
#[expect(unsafe_code, reason = "generated code relies on it")]
unsafe impl PagedMemory for Pages<'_> {
    #[inline]
    fn read<const N: usize>(&mut self, address: u32) -> Option<[u8; N]> {
        self.window.read(address)
    }

    #[inline]
    fn write<const N: usize>(&mut self, address: u32, bytes: [u8; N]) -> bool {
        self.window.write(address, bytes)
    }

    fn mark_code(&mut self, address: u32) {
        let byte_count = 1;
        self.window.mark_code(address, byte_count);
    }

    #[inline]
    fn stamp(&self) -> u64 {
        self.window.stamp()
    }

    #[inline]
    fn tables(&mut self) -> PageTables<'_> {
        const { assert!(flatsat_kernel::PAGE_BITS == flatsat_translator::PAGE_BITS) };
        let tables = self.window.tables();
        let whole = "a page table has an entry for every page";
        PageTables {
            frames: tables.frames,
            read: tables.read.try_into().expect(whole),
            write: tables.write.try_into().expect(whole),
        }
    }
}

/// A translator that uses the machine's cache of shared code, if the machine has been given one.
#[cold]
fn new_translator<T: From<Translator>>(cx: &Context) -> T {
    match cx.resources().cache::<SharedCode>() {
        Some(shared_code) => Translator::sharing(shared_code.clone()).into(),
        None => Translator::default().into(),
    }
}

#[inline]
fn thresholds(cx: &Context) -> &'static Thresholds {
    if cx.engine() == Engine::Eager {
        &Thresholds::EAGER
    } else {
        &Thresholds::DEFAULT
    }
}

#[inline]
fn account_for(report: RunReport, cx: &mut Context) {
    cx.stats().translated += report.translated;
    let Some(compiled) = report.compiled else {
        return;
    };
    cx.stats().regions += compiled.regions;
    cx.stats().compiling += compiled.time;
    // The kernel compares the host time of runs with and without threads. It is told what the
    // compilation cost, so that this does not make either way of running seem slow.
    cx.charge(compiled.time.as_nanos() as u64);
    if let Some(cause) = compiled.failure {
        let warning =
            format!("flight code is interpreted, as translated code cannot run here: {cause}");
        cx.resources().warn_once("translation", &warning);
    }
}
