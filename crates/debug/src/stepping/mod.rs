//! Steps a processor by source lines and calls, and makes backtraces.
//!
//! A step watches each instruction and keeps count of calls, and halts the craft before the first
//! instruction that lies beyond the step. The calls that were under way when it began are found by
//! replaying recent history.
//!
//! *History* is the record of snapshots and inputs from which the craft's past can be run again. A
//! *hit* is the record of one watched event, such as an instruction, a write or a message. A
//! *tracepoint* is a subscription to such events. The *depth* measures how deeply the calls and
//! interrupts that are under way are nested.

mod calls;
mod flow;

use std::sync::Arc;

use flatsat_base::time::Nanos;
use flatsat_base::{Result, refuse};
use flatsat_cpu_common::calls::Depth;
use flatsat_executive::subscriptions::{Hit, Reaction, Tracepoint};
use flatsat_executive::{STEP_LIMIT, Simulation, StepGoal, duration, from_json, with_simulation};
use flatsat_kernel::{Addresses, ElementId, Interest, Occurrence, Value};
use parking_lot::Mutex;
use rhai::{Array, Dynamic, Engine, Map};

use self::calls::{Calls, instructions_and_interrupts};
use self::flow::{CodePoint, SeenCalls, WayOut};
use crate::listed::{ListedInstruction, recent};
use crate::processor::{Processor, inspect};

/// How many instructions are replayed to find all the calls under way. It is enough to look back
/// over a delay loop that counts a 16-bit register down to zero.
const LONG_REPLAY: u64 = 300_000;

/// How many instructions are replayed if only the innermost calls matter. So few are quick to
/// replay. They help to tell a call from a return on a processor that uses one instruction for
/// both, as the 1802 does with `SEP`.
const SHORT_REPLAY: u64 = 2_000;

/// The most instructions of one source line that a step back goes over.
const LONGEST_LINE: usize = 256;

/// How far a step goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StepKind {
    /// One instruction, with all that it calls.
    Over,
    /// One source line, with all that it calls.
    Line,
    /// To the next source line, even if that is in a call.
    Into,
    /// Until the call or the interrupt under way has returned.
    Out,
}

/// One line of a backtrace.
pub struct BacktraceEntry {
    /// The next instruction, a call, or an instruction that was interrupted.
    pub listed: ListedInstruction,
    /// Which of those it is: `next`, `call` or `interrupt`. A call that may in truth have been a
    /// return is a `guess`.
    pub kind: &'static str,
}

/// A step that is under way.
struct Step {
    calls: Calls,
    kind: StepKind,
    start_depth: Depth,
    start_address: u32,
    /// Whether an instruction has run at the depth of calls where the step began. Until then the
    /// step must not end, though an interrupt may run before that instruction.
    has_begun: bool,
    is_done: bool,
    seen_calls: SeenCalls,
    /// The last instruction of the routine in which the step began.
    last_in_routine: CodePoint,
}

impl Step {
    /// Takes in an instruction that is about to run, or an interrupt.
    fn record(&mut self, hit: &Hit) {
        let (address, is_instruction) = match hit.occurrence {
            Occurrence::Instruction { address, .. } => (address, true),
            Occurrence::Interrupt { address, .. } => (address, false),
            _ => return,
        };
        self.calls.tracker.arrive(address);
        let depth = self.calls.tracker.depth();
        self.seen_calls
            .arrive(address, &*self.calls.tracker, is_instruction);
        if is_instruction && depth <= self.start_depth {
            self.has_begun = true;
            let register = hit.values.first().and_then(Option::as_ref);
            self.last_in_routine = CodePoint {
                address,
                register: register.map(Value::integer),
            };
        }
        self.calls.record(hit);
    }

    /// Says why the step can never end, if it waits for the return of a routine that has none.
    fn find_obstacle(&self, processor: Processor) -> Option<String> {
        let why_endless = |start| {
            let tracker = &*self.calls.tracker;
            match self.seen_calls.find_way_out(processor, tracker, start) {
                WayOut::Possible => None,
                WayOut::None => Some(", which never returns".to_owned()),
                WayOut::Hidden(address) => Some(format!(
                    ": history does not show whether the instruction at {} calls or returns",
                    processor.listing.describe(address)
                )),
            }
        };
        if self.kind == StepKind::Out
            && let Some(reason) = why_endless(self.last_in_routine)
        {
            let place = processor.listing.describe(self.start_address);
            return Some(format!("cannot step out of the code at {place}{reason}"));
        }

        let next = next_code_point(processor, &self.calls);
        let mut tracker = self.calls.tracker.clone();
        tracker.arrive(next.address);
        let waits_for_return = match self.kind {
            StepKind::Into => tracker.is_interrupted_from(self.start_depth),
            _ => tracker.depth() > self.start_depth,
        };
        if waits_for_return && let Some(reason) = why_endless(next) {
            let place = processor.listing.describe(next.address);
            return Some(format!("cannot end the step: it leads to {place}{reason}"));
        }
        None
    }

    /// Decides whether the step ends before the instruction of a hit.
    fn ends_at(&mut self, hit: &Hit) -> bool {
        let Some((listing, address)) = hit.instruction() else {
            return false;
        };
        let tracker = &mut self.calls.tracker;
        tracker.arrive(address);
        let depth = tracker.depth();
        // A loop back to the start counts as a new line, and so does any code that has no source.
        let is_new_line = || {
            let line = listing.line(address);
            address == self.start_address
                || line.is_none()
                || line != listing.line(self.start_address)
        };
        let has_returned = depth < self.start_depth;
        let has_gone_far_enough = match self.kind {
            StepKind::Out => false,
            StepKind::Over => depth == self.start_depth,
            StepKind::Line => depth == self.start_depth && is_new_line(),
            StepKind::Into => !tracker.is_interrupted_from(self.start_depth) && is_new_line(),
        };
        self.is_done = has_returned || self.has_begun && has_gone_far_enough;
        self.is_done
    }
}

/// Runs the craft until a processor has made a step, and says whether it did so before any other
/// halt. An interrupt that comes meanwhile is run whole. The step fails if it cannot end, or once
/// `limit` has passed.
pub fn step(
    simulation: &mut Simulation,
    id: ElementId,
    kind: StepKind,
    limit: Nanos,
) -> Result<bool> {
    let step = begin_step(simulation, id, kind)?;
    let needed_variables = step.calls.needed_variables.clone();
    let step = Arc::new(Mutex::new(step));

    let recording_step = step.clone();
    let record = Reaction::Native(Box::new(move |hit: &Hit| {
        recording_step.lock().record(hit);
        Ok(())
    }));
    let stopping_step = step.clone();
    let stop = Reaction::StopIf(Box::new(move |hit| stopping_step.lock().ends_at(hit)));
    let instructions = vec![(id, Interest::Instructions(Addresses::all()))];

    let craft = &mut simulation.craft;
    let mut subscriptions = Vec::new();
    for (targets, reaction) in [
        (instructions_and_interrupts(id), record),
        (instructions, stop),
    ] {
        let tracepoint =
            Tracepoint::new("a step", targets, reaction).showing(craft, &needed_variables)?;
        subscriptions.push(craft.subscribe(tracepoint)?);
    }
    let find_obstacle = &|simulation: &Simulation| {
        inspect(simulation, id, |processor| {
            Ok(step.lock().find_obstacle(processor))
        })
    };
    let outcome = simulation.run_step(id, StepGoal::Halt { find_obstacle }, limit);
    let craft = &mut simulation.craft;
    for subscription in subscriptions {
        craft.unsubscribe(subscription);
    }
    outcome?;

    let is_done = step.lock().is_done;
    if is_done {
        // The next run passes a breakpoint on the instruction at which the step has ended.
        craft.note_step(id)?;
    }
    Ok(is_done)
}

fn begin_step(simulation: &mut Simulation, id: ElementId, kind: StepKind) -> Result<Step> {
    let calls = if !simulation.has_history() {
        inspect(simulation, id, |processor| Ok(Calls::new(processor)))?
    } else if kind == StepKind::Out {
        Calls::from_history(simulation, id, LONG_REPLAY)?
    } else {
        Calls::from_history(simulation, id, SHORT_REPLAY)?
    };
    inspect(simulation, id, |processor| {
        let tracker = &calls.tracker;
        // A tracker is complete if it knows of every call under way.
        if kind == StepKind::Out && tracker.is_complete() && tracker.callers().is_empty() {
            refuse!(
                "`{}` is in no call or interrupt to step out of",
                processor.name
            );
        }
        Ok(Step {
            kind,
            start_depth: tracker.depth(),
            start_address: processor.pc(),
            // A processor in an idle loop may give no hit for that loop's instruction, so the step
            // does not wait for one.
            has_begun: processor.architecture().is_in_unreported_loop(&processor),
            is_done: false,
            seen_calls: SeenCalls::default(),
            last_in_routine: next_code_point(processor, &calls),
            calls,
        })
    })
}

fn next_code_point(processor: Processor, calls: &Calls) -> CodePoint {
    let register = calls.tracker.needed_register();
    CodePoint {
        address: processor.pc(),
        register: register.and_then(|name| processor.register(name)),
    }
}

/// Undoes the step that has led to the craft's instant. If no step has, it goes back to the start of
/// the source line that a processor ran last.
pub fn step_back_line(simulation: &mut Simulation, id: ElementId) -> Result<()> {
    if simulation.undo_step(id)? {
        return Ok(());
    }
    let mut executed = recent(simulation, id, LONGEST_LINE)?;
    let Some(mut line_start) = executed.pop() else {
        return simulation.step_back(id, 1);
    };
    while let Some(earlier) = executed.pop()
        && is_earlier_in_same_line(&earlier.listed, &line_start.listed)
    {
        line_start = earlier;
    }
    // `count` is the processor's count of instructions once that one had run, so undoing that one
    // too takes one more.
    let instructions = simulation.craft.instructions(id)? + 1 - line_start.count;
    simulation.step_back(id, instructions)
}

fn is_earlier_in_same_line(earlier: &ListedInstruction, later: &ListedInstruction) -> bool {
    later.line.is_some()
        && earlier.line == later.line
        && earlier.file == later.file
        && earlier.address < later.address
}

/// Where a processor is, and then each call or interrupt that has led there, the innermost first.
pub fn backtrace(simulation: &mut Simulation, id: ElementId) -> Result<Vec<BacktraceEntry>> {
    if let Some(entries) = crate::call_stack::supplied_backtrace(simulation, id)? {
        return Ok(entries);
    }
    let calls = Calls::from_history(simulation, id, LONG_REPLAY)?;
    inspect(simulation, id, |processor| {
        let mut entries = vec![BacktraceEntry {
            listed: ListedInstruction::at(processor, processor.pc()),
            kind: "next",
        }];
        for caller in calls.tracker.callers() {
            entries.push(BacktraceEntry {
                listed: ListedInstruction::at(processor, caller.address),
                kind: if caller.is_interrupt {
                    "interrupt"
                } else if caller.is_guess {
                    "guess"
                } else {
                    "call"
                },
            });
        }
        Ok(entries)
    })
}

pub(super) fn register(engine: &mut Engine) {
    let step_functions = [
        ("step_over", StepKind::Over),
        ("step_line", StepKind::Line),
        ("step_into", StepKind::Into),
        ("step_out", StepKind::Out),
    ];
    for (function, kind) in step_functions {
        engine.register_fn(function, move |processor: &str| {
            with_simulation(|simulation| {
                let id = simulation.craft.processor(processor)?;
                step(simulation, id, kind, STEP_LIMIT)
            })
        });
        engine.register_fn(function, move |processor: &str, limit: Dynamic| {
            with_simulation(|simulation| {
                let limit = duration(&limit)?;
                let id = simulation.craft.processor(processor)?;
                step(simulation, id, kind, limit)
            })
        });
    }
    engine.register_fn("backtrace", |processor: &str| {
        with_simulation(|simulation| {
            let id = simulation.craft.processor(processor)?;
            let entries = backtrace(simulation, id)?;
            entries
                .iter()
                .map(to_script_value)
                .collect::<Result<Array>>()
        })
    });
}

fn to_script_value(BacktraceEntry { listed, kind }: &BacktraceEntry) -> Result<Dynamic> {
    let mut map: Map = from_json(listed)?.try_cast().unwrap_or_default();
    map.insert("kind".into(), (*kind).into());
    map.insert("text".into(), format!("{kind:<10}{listed}").into());
    Ok(map.into())
}
