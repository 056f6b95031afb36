//! Runs a guest, choosing at each address between translated code, the interpreter and a trace.
//!
//! The *guest* is the emulated processor, and a *region* is a host function that has been compiled
//! from its hot code. A region can be started only at its *entries*. Code that no region covers is
//! *cold*. It is interpreted, and now and then it is *traced*: run one instruction at a time, to
//! record where each leads. Each cold instruction earns one *credit*, which is the unit in which
//! the time for compiling is reckoned. An access to a device or a watched address *traps*: the
//! interpreter stops before it, which ends the run.

use std::ops::ControlFlow::{self, Break, Continue};

use crate::cache::Found;
use crate::call::{self, CYCLE_SHIFT, Exit};
use crate::compiler::{Circumstances, CompileOptions, CompileReport, Compiler};
use crate::guest::{Guest, GuestAddress};
use crate::instrumented::InstrumentedCode;
use crate::jump_table::Slot;
use crate::memory::Memory;
use crate::profile::{Position, Sample};
use crate::thresholds::Thresholds;

/// The bounds on the instructions that are interpreted before a region is looked for again. The
/// number doubles for as long as none is found.
const SHORTEST_STRETCH: u64 = 8;
const LONGEST_STRETCH: u64 = 512;

/// A call of translated code that runs fewer instructions saves nothing. In cold code it is likely
/// to be a shared routine, which the interpreter had better run along with its callers.
const SHORTEST_USEFUL_CALL: u64 = 32;

// The time that these things take, in credits.
/// One region jumps to another.
const CHAIN_COST: u64 = 3;
/// The interpreter is started on cold code.
const STRETCH_COST: u64 = 4;
/// Translated code is left for cold code, and is entered again.
const EXIT_COST: u64 = 12;
/// A run ends at a trap, and the caller makes the access and starts the next run.
const TRAP_COST: u64 = 16;

/// A few jumps between regions waste nothing that matters. A call of translated code may make so
/// many, as an interrupt does, and one more for every so many instructions.
const HARMLESS_CHAINS: u64 = 4;
const INSTRUCTIONS_PER_HARMLESS_CHAIN: u64 = 256;

/// What one [`Translator::run`] did.
#[derive(Debug, Default)]
pub struct RunReport {
    /// The number of instructions that ran as host code.
    pub translated: u64,
    /// What was compiled, in the rare run that compiles anything.
    pub compiled: Option<Box<CompileReport>>,
}

/// The translations of one processor's code. Nothing that it holds changes a result.
#[derive(Default)]
pub struct Translator {
    compiler: Compiler,
    /// The guest's count of cycles at the end of the last run.
    end_of_last_run: u64,
    /// The credits that cold code will have earned when the next trace is due.
    next_trace: u64,
    /// The number of intervals that the present trace stands for.
    trace_weight: u32,
    /// The instructions that the present trace has yet to record.
    trace_steps_left: u32,
    /// The credits that have been wasted in each way, and that no region has been blamed for yet.
    chain_waste: u64,
    trap_waste: u64,
    /// The code for a guest that is being watched or counted, once it has been.
    pub(crate) instrumented: Option<Box<InstrumentedCode>>,
}

impl Translator {
    /// A translator with no code yet. The default one shares no code, and starts no thread.
    pub fn new(options: CompileOptions) -> Self {
        let mut translator = Self::default();
        translator.compiler.options = options;
        translator
    }

    pub(crate) fn options(&self) -> &CompileOptions {
        &self.compiler.options
    }

    /// Waits for any region that is being compiled in the background.
    pub fn finish_compiling(&mut self) {
        self.compiler.finish_job();
    }

    /// Has the same effect as [`Guest::interpret`], but runs hot code as host code. That code may
    /// also make accesses that trap, as [`crate::PortAccess`]es, and those may make `until`
    /// earlier. The run may also stop before an instruction that has always trapped so far.
    ///
    /// The type of the guest and of its memory must be the same each time.
    #[inline]
    pub fn run<M: Memory>(
        &mut self,
        guest: &mut impl Guest<M>,
        memory: &mut M,
        until: u64,
        thresholds: &Thresholds,
    ) -> RunReport {
        let mut run = Run {
            translator: self,
            guest,
            memory,
            until,
            thresholds,
            translated: 0,
        };
        // The guest's counts show the caller whether the run ended at a trap.
        let _ = run.run_to_end();
        let translated = run.translated;
        self.compiler.budget.translated += translated;
        self.end_of_last_run = guest.cycles();
        RunReport {
            translated,
            compiled: self.compiler.report.take(),
        }
    }
}

/// One call of [`Translator::run`]. Its methods give `Break` when the guest stands before an
/// instruction that traps, which ends the run.
struct Run<'a, M, G> {
    translator: &'a mut Translator,
    guest: &'a mut G,
    memory: &'a mut M,
    /// The cycle before which the run's instructions must start.
    until: u64,
    thresholds: &'a Thresholds,
    /// The number of instructions that have run as host code.
    translated: u64,
}

impl<M: Memory, G: Guest<M>> Run<'_, M, G> {
    #[inline]
    fn cycles_left(&self) -> u64 {
        self.until.saturating_sub(self.guest.cycles())
    }

    /// Interprets the instructions that start within the next `cycles`.
    #[inline(never)]
    fn interpret(&mut self, cycles: u64) -> ControlFlow<()> {
        let until = self.guest.cycles() + cycles.min(self.cycles_left());
        self.guest.interpret(self.memory, until);
        if self.guest.cycles() >= until {
            Continue(())
        } else {
            Break(())
        }
    }

    #[inline]
    fn interpret_one_instruction(&mut self) -> ControlFlow<()> {
        self.interpret(1)
    }

    #[inline]
    fn interpret_to_end(&mut self) -> ControlFlow<()> {
        if self.cycles_left() == 0 {
            return Continue(());
        }
        self.interpret(u64::MAX)
    }

    #[inline]
    fn run_to_end(&mut self) -> ControlFlow<()> {
        // Whether the program has led to this address, so that it is likely to come here again. In
        // that case the address may deserve an entry. It does not if the last run merely ended
        // here, or a stretch of interpreted code did.
        let mut is_arrival = self.guest.cycles() != self.translator.end_of_last_run;
        let mut stretch = SHORTEST_STRETCH;
        while self.cycles_left() > 0 {
            let compiler = &mut self.translator.compiler;
            compiler.poll();
            let Some(address) = self.guest.guest_address() else {
                // The guest is in a state that cannot be translated. That may last for one
                // instruction or for thousands.
                self.interpret(stretch / SHORTEST_STRETCH)?;
                stretch = (2 * stretch).min(SHORTEST_STRETCH * self.cycles_for(LONGEST_STRETCH));
                continue;
            };
            match compiler.cache.find(address, self.memory) {
                Found::Entry(slot) => {
                    if self.cycles_left() < (slot.fuel_needed >> CYCLE_SHIFT).cast_unsigned() {
                        return self.interpret_to_end();
                    }
                    let translated_before = self.translated;
                    self.call_region(slot)?;
                    is_arrival = true;
                    if self.translated - translated_before >= SHORTEST_USEFUL_CALL {
                        stretch = SHORTEST_STRETCH;
                    }
                }
                Found::Inside {
                    cycles_to_interpret,
                } => {
                    if is_arrival {
                        self.run_cold_code(address, cycles_to_interpret)?;
                    } else {
                        self.interpret(cycles_to_interpret)?;
                    }
                }
                Found::Untranslatable => self.interpret_one_instruction()?,
                Found::Nothing => {
                    stretch = stretch.min(LONGEST_STRETCH);
                    is_arrival = self.translator.trace_steps_left > 0;
                    self.run_cold_code(address, self.cycles_for(stretch))?;
                    stretch *= 2;
                }
            }
        }
        Continue(())
    }

    /// The fewest cycles that so many instructions take.
    #[inline]
    fn cycles_for(&self, instructions: u64) -> u64 {
        instructions * self.guest.shortest_instruction()
    }

    /// Runs translated code from an entry that the cache has just found.
    #[inline]
    fn call_region(&mut self, slot: Slot) -> ControlFlow<()> {
        let compiler = &self.translator.compiler;
        let trampoline = compiler.trampoline.expect("a region has been compiled");
        let jump_table = compiler.cache.jump_table();
        #[expect(unsafe_code, reason = "it calls generated code")]
        // SAFETY: the cache keeps the regions of its jump table alive, and has checked them.
        let outcome = unsafe {
            call::run_regions(
                trampoline,
                slot,
                jump_table,
                self.guest,
                self.memory,
                self.until,
            )
        };
        self.until = outcome.until;
        self.translated += outcome.instructions;

        let path = outcome.path;
        let harmless_chains =
            HARMLESS_CHAINS + outcome.instructions / INSTRUCTIONS_PER_HARMLESS_CHAIN;
        self.translator.chain_waste +=
            CHAIN_COST * u64::from(path.chains).saturating_sub(harmless_chains);
        if self.translator.chain_waste >= self.thresholds.waste_interval {
            let credits = std::mem::take(&mut self.translator.chain_waste);
            let (compiler, run) = self.compiler();
            compiler.blame_for_chaining(path, credits, run);
        }
        match outcome.exit {
            Exit::Left => {
                self.earn(EXIT_COST);
                Continue(())
            }
            Exit::BeforeTrap => Break(()),
            Exit::NearEndOfRun => self.interpret_to_end(),
            Exit::GaveUp(address) => {
                let flow = self.interpret_one_instruction();
                if flow.is_break() {
                    self.translator.trap_waste += TRAP_COST;
                    if self.translator.trap_waste >= self.thresholds.waste_interval {
                        let credits = std::mem::take(&mut self.translator.trap_waste);
                        let (compiler, run) = self.compiler();
                        compiler.blame_for_trap(path.last, address, credits, run);
                    }
                }
                flow
            }
        }
    }

    /// The compiler, and what it needs of this run.
    #[inline]
    fn compiler(&mut self) -> (&mut Compiler, Circumstances<'_, M, G>) {
        let circumstances = Circumstances {
            guest: self.guest,
            memory: self.memory,
            thresholds: self.thresholds,
        };
        (&mut self.translator.compiler, circumstances)
    }

    /// Goes on from an address that has no entry: by compiling, by tracing, or by interpreting
    /// for `cycles`.
    #[inline(never)]
    fn run_cold_code(&mut self, address: GuestAddress, cycles: u64) -> ControlFlow<()> {
        let thresholds = self.thresholds;
        let translator = &mut *self.translator;
        let compiler = &mut translator.compiler;
        if compiler.has_failed {
            return self.interpret_to_end();
        }
        let is_busy = compiler.is_busy();
        let earned = compiler.budget.interpreted;
        if !is_busy && translator.trace_steps_left == 0 && earned >= translator.next_trace {
            translator.trace_weight = thresholds.trace_weight(earned);
            translator.next_trace = thresholds.next_trace(earned);
            translator.trace_steps_left = thresholds.trace_length;
            compiler.profile.begin_trace();
            let has_hot_code = if thresholds.is_eager() {
                compiler.profile.is_hot(address, thresholds)
            } else {
                compiler.profile.hot_count() > 0
            };
            if has_hot_code && compiler.is_choice_due(thresholds) {
                let (compiler, run) = self.compiler();
                if compiler.compile_hot_code(address, run) {
                    self.translator.trace_steps_left = 0;
                    return Continue(());
                }
            }
        }
        if !is_busy && self.translator.trace_steps_left > 0 {
            return self.trace(address);
        }

        let instructions_before = self.guest.instructions();
        let flow = self.interpret(cycles);
        self.earn(self.guest.instructions() - instructions_before + STRETCH_COST);
        if flow.is_break() {
            self.earn(TRAP_COST);
        }
        flow
    }

    /// Counts time that has been spent on cold code.
    #[inline]
    fn earn(&mut self, credits: u64) {
        self.translator.compiler.budget.interpreted += credits;
    }

    /// Goes on with the present trace, up to the next instruction that a region covers.
    fn trace(&mut self, mut address: GuestAddress) -> ControlFlow<()> {
        loop {
            let flow = self.interpret_one_instruction();
            let next = self.guest.guest_address();
            let sample = match flow {
                Continue(()) => Sample::LedTo(next),
                Break(()) => Sample::Trapped,
            };
            let translator = &mut *self.translator;
            let position = Position::of::<M, G>(address);
            let profile = &mut translator.compiler.profile;
            profile.record(position, sample, translator.trace_weight, self.thresholds);
            translator.trace_steps_left -= 1;
            flow?;

            let is_over = translator.trace_steps_left == 0 || self.cycles_left() == 0;
            let cache = &self.translator.compiler.cache;
            match next {
                Some(next) if !is_over && cache.coverage(next).is_none() => address = next,
                _ => return Continue(()),
            }
        }
    }
}
