//! The run loop's part in keeping a processor fast while it is watched or counted.
//!
//! Most instructions run in a *batch*, of which the kernel is not told one by one. The others are
//! *stepped*. A *watch* logs each change of a variable, but only once the processor has returned to
//! the kernel. So the run must end at any instruction that changes a watched variable. A batch
//! finds that instruction by its [`Instruments`], which also count instructions for coverage and
//! profiles.

use flatsat_base::time::Nanos;
use flatsat_cpu_common::instruments::{CycleTime, Instruments};
use flatsat_kernel::{Context, Element, ProcessorProbes, Progress};

use super::{Core, Processor, StepReport};

/// A processor whose batches can have [`Instruments`]. Its variables say which of them are
/// registers, with [`Variable::register`](flatsat_kernel::Variable::register).
pub trait Instrumented: Element {
    /// The value of the register that has this number.
    fn register(&self, number: usize) -> u32;

    /// The address of the next instruction.
    fn program_counter(&self) -> u32;

    /// The instant at which a cycle starts. See [`super::CycleClock::start_of`].
    fn start_of(&self, cycle: u64) -> Nanos;

    /// See [`super::CycleClock::cycle_time`].
    fn cycle_time(&self, cycle: u64) -> (CycleTime, u64);

    /// Like [`Processor::interpret`], and shows each instruction to the `instruments`.
    fn interpret_instrumented(
        &mut self,
        until: u64,
        instruments: &mut Instruments,
        cx: &mut Context,
    );

    /// Has the same effect as [`Instrumented::interpret_instrumented`], in the way of
    /// [`Processor::run_translated`].
    fn run_translated_instrumented(
        &mut self,
        until: u64,
        instruments: &mut Instruments,
        cx: &mut Context,
    ) {
        self.interpret_instrumented(until, instruments, cx);
    }
}

/// Ends the run with the present instant if a watch has a change to log.
#[inline(never)]
pub(super) fn end_run_at_change(processor: &mut impl Processor, cx: &mut Context) {
    let has_change = match processor.instrumented() {
        Some(processor) => cx.has_watched_change(processor, |number| processor.register(number)),
        // Such a processor has declared no register.
        None => cx.has_watched_change(processor, |_| 0),
    };
    if has_change {
        cx.end_call_after_instant();
    }
}

/// To be called after each step of a processor that is watched or counted.
#[inline]
pub(super) fn after_step(processor: &mut impl Processor, step: &mut StepReport, cx: &mut Context) {
    end_run_at_change(processor, cx);
    // A polling loop must not be jumped over if its iterations could not then be counted. Saying
    // that the step has read the time prevents that.
    step.has_read_time |= !cx.can_count_step_as_skipped();
}

/// Runs a batch up to cycle `until` with the instruments of `probes`. It runs nothing if the
/// processor cannot have instruments, so that each of its instructions is stepped.
#[inline(never)]
pub(super) fn run_batch(
    processor: &mut impl Processor,
    probes: &mut ProcessorProbes,
    until: u64,
    uses_translator: bool,
    cx: &mut Context,
) {
    let first_cycle = processor.core().counts().cycles;
    let mut instruments = probes.instruments(cx.now());
    let mut counts_time = false;
    // Where the batch starts, if its instructions are being counted.
    let mut start = None;
    if let Some(counters) = &instruments.counters {
        counts_time = counters.counts_time();
        start = progress(processor, counts_time);
    }
    let Some(instrumented) = processor.instrumented() else {
        return;
    };
    if let Some(counters) = &mut instruments.counters
        && counters.counts_time()
    {
        let (cycle_time, remainder) = instrumented.cycle_time(first_cycle);
        counters.set_clock(cycle_time, remainder);
    }
    if uses_translator {
        instrumented.run_translated_instrumented(until, &mut instruments, cx);
    } else {
        instrumented.interpret_instrumented(until, &mut instruments, cx);
    }

    // The batch's last instruction may have changed a watched register.
    if let Some(cycles_taken) = instruments.breach {
        let last_start = processor.core().counts().cycles - cycles_taken;
        end_run_in_cycle(processor, last_start, cx);
    }
    if let Some(start) = start
        && let Some(end) = progress(processor, counts_time)
    {
        probes.end_counted_batch(start, end);
    }
}

/// Ends the run, so that what it has changed is logged at the instant at which `cycle` starts.
#[inline]
fn end_run_in_cycle(processor: &mut impl Processor, cycle: u64, cx: &mut Context) {
    if let Some(processor) = processor.instrumented() {
        cx.begin_cycle(processor.start_of(cycle), None);
        cx.end_call_after_instant();
    }
}

/// Where a processor stands. Finding the instant takes a division, so it is left as 0 unless it is
/// needed.
#[inline]
fn progress(processor: &mut impl Processor, needs_time: bool) -> Option<Progress> {
    let counts = processor.core().counts();
    let processor = processor.instrumented()?;
    Some(Progress {
        address: processor.program_counter(),
        instructions: counts.instructions,
        time: if needs_time {
            processor.start_of(counts.cycles)
        } else {
            0
        },
    })
}
