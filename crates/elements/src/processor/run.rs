//! The run loop of every processor.
//!
//! This is the emulator's hottest path. It is generic, so that each processor gets a copy with its
//! own methods inlined.
//!
//! Most instructions run in a *batch*, which has direct access to plain memory. It is interpreted,
//! or run by the *translator*, which compiles it to the host's code. An instruction that meets a
//! device or a watched address *traps*: the batch stops before it, and it is *stepped*, which means
//! run alone through the element's ports. Translated code makes most accesses to devices itself,
//! and goes on. A debugger's *goal* is a count of instructions at which to halt.
//!
//! Now and then the loop steps a few instructions to search for a *polling loop*: one that changes
//! nothing while it waits, and whose iterations can be jumped over.

use flatsat_base::time::Nanos;
use flatsat_kernel::{Context, Engine, Goal};

use super::cost::CostMeter;
use super::polling::{JumpLimits, PollingDetector};
use super::{Core, Processor, probed};

/// A batch of fewer instructions than this is interpreted, as calling the translator would cost
/// more than it saved.
const SHORTEST_TRANSLATED_BATCH: u64 = 12;

/// What the run loop has learnt about a processor's program. It changes speed, and never a result.
///
/// An element resets it to the default whenever its state is replaced.
#[derive(Clone, Copy, Default)]
pub struct Heuristics {
    polling: PollingDetector,
}

/// Runs a processor until [`Context::limit`] or its own next timer, or until it waits or meets the
/// goal that a debugger has set. The caller then sets its timer for when it is to go on.
#[inline]
pub fn run<P: Processor>(processor: &mut P, cx: &mut Context) {
    if processor.is_waiting() {
        return;
    }
    let goal = cx.goal();
    // At the end, the kernel is told the host time of this run, so as to balance its threads.
    let cost_meter = CostMeter::start(processor.core().counts(), cx);
    let shortest_instruction = processor.shortest_instruction();
    let is_probed = cx.is_probed();
    if is_probed {
        // The element may have changed a variable before this call, as when a timer ran out.
        probed::end_run_at_change(processor, cx);
    }
    let mut budget = Budget::new(processor, cx);
    // An earlier state of the core, to which a polling loop would come back.
    let mut polling_mark = None;

    while cycles(processor) < budget.until {
        // The cycle at which the next search for a polling loop starts.
        let polling_due = processor.heuristics().polling.due(cx);
        if cycles(processor) < polling_due && processor.is_running() {
            let spare_cycles =
                spare_instructions(processor, goal).saturating_mul(shortest_instruction);
            let short_of_goal = cycles(processor).saturating_add(spare_cycles);
            let batch_end = budget.until.min(polling_due).min(short_of_goal);
            run_batch(processor, batch_end, cx);
            budget.update(processor, cx);
            if cycles(processor) >= budget.until {
                break;
            }
        }

        let mut step = processor.step(cx);
        if is_probed {
            probed::after_step(processor, &mut step, cx);
        }
        if goal.is_some_and(|goal| has_met(processor, goal)) {
            cx.halt();
            break;
        }
        if processor.is_waiting() {
            break;
        }
        budget.update(processor, cx);

        if cycles(processor) >= polling_due {
            let limits = JumpLimits {
                until: budget.until,
                instructions: spare_instructions(processor, goal),
                shortest_instruction,
            };
            let mut polling = processor.heuristics().polling;
            polling.after_step(processor.core(), &mut polling_mark, step, limits, cx);
            processor.heuristics().polling = polling;
        }
    }
    let counts = processor.core().counts();
    cost_meter.charge(counts, P::INSTRUCTION_COST, shortest_instruction, cx);
}

/// How far a processor may run. An access to a device may make that earlier, by sending a message
/// or setting a timer.
struct Budget {
    /// The instant before which instructions must start.
    limit: Nanos,
    /// The cycle before which instructions must start.
    until: u64,
}

impl Budget {
    #[inline]
    fn new(processor: &impl Processor, cx: &Context) -> Self {
        let limit = cx.limit().min(processor.next_timer());
        Self {
            limit,
            until: processor.cycles_before(limit),
        }
    }

    /// Turning time into cycles takes a division, so it is done only if the limit has moved.
    #[inline]
    fn update(&mut self, processor: &impl Processor, cx: &Context) {
        if cx.limit().min(processor.next_timer()) != self.limit {
            *self = Self::new(processor, cx);
        }
    }
}

#[inline]
fn cycles(processor: &mut impl Processor) -> u64 {
    processor.core().counts().cycles
}

/// The number of instructions that can be run before the one that meets a debugger's goal. That one
/// must be stepped, so that the craft can halt in it.
#[inline]
fn spare_instructions(processor: &mut impl Processor, goal: Option<Goal>) -> u64 {
    match goal {
        Some(goal) => {
            let instructions = processor.core().counts().instructions;
            goal.instructions.saturating_sub(instructions + 1)
        }
        None => u64::MAX,
    }
}

/// Whether the goal's count is reached, or the program has stopped and the goal accepts that too.
#[inline]
fn has_met(processor: &mut impl Processor, goal: Goal) -> bool {
    processor.core().counts().instructions >= goal.instructions
        || goal.or_wait && processor.has_stopped()
}

/// Runs the instructions that start before cycle `until`, but stops before one that traps.
#[inline]
fn run_batch(processor: &mut impl Processor, until: u64, cx: &mut Context) {
    let shortest_batch = SHORTEST_TRANSLATED_BATCH * processor.shortest_instruction();
    let uses_translator = match cx.engine() {
        Engine::Interpreter => false,
        Engine::Translator => until >= cycles(processor) + shortest_batch,
        // This engine is for testing the translator, and translates all code.
        Engine::Eager => true,
    };
    if let Some(mut probes) = cx.begin_probed_batch() {
        probed::run_batch(processor, &mut probes, until, uses_translator, cx);
        cx.end_probed_batch(probes);
    } else if uses_translator {
        processor.run_translated(until, cx);
    } else {
        processor.interpret(until, cx);
    }
}
