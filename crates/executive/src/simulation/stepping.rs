//! Running the craft for a step of one processor, and refusing a step that cannot end.
//!
//! A step is run in *legs*, which are stretches of time that double in length. Before each leg the
//! craft is examined for an *obstacle*: a reason why the step can never end. A step that fails
//! takes the craft back to where it began, if it has run at all and history is kept.
//!
//! An *event* is a scheduled call of a script's function. A *flight* is a run of the craft in which
//! a sequence of commands is delivered. A *node* is an element that stands for another program.

use flatsat_base::time::{MAX_TIME, MILLISECOND, NEVER, Nanos, SECOND, seconds};
use flatsat_base::{Error, Result};
use flatsat_cpu_common::Registers;
use flatsat_elements::node::nodes_of;
use flatsat_kernel::{ElementId, Goal, Machine, SWITCHED_ON, Value};

use super::Simulation;
use crate::history::History;

/// How long `step` waits for its instructions, unless it is told otherwise.
pub const STEP_LIMIT: Nanos = 3_600 * SECOND;

/// The length of a step's first leg, within which most steps end.
const FIRST_LEG: Nanos = MILLISECOND;

/// The obstacle to any step of a processor that is off.
const IS_OFF: &str = "is switched off, and cannot be stepped";

/// What ends a step.
#[derive(Clone, Copy)]
pub enum StepGoal<'a> {
    /// The processor has run so many more instructions.
    Instructions(u64),
    /// A subscription of the caller's halts the craft.
    Halt {
        /// Says why that halt can never come, if it cannot, in words that follow the processor's
        /// name.
        find_obstacle: &'a dyn Fn(&Simulation) -> Result<Option<String>>,
    },
}

impl Simulation {
    /// Runs the craft for `count` of a processor's instructions, and says whether it ran them all
    /// before a halt. It fails if the processor cannot run them, or once the time `limit` has passed.
    pub fn step(&mut self, processor: ElementId, count: u64, limit: Nanos) -> Result<bool> {
        let wanted = self.craft.instructions(processor)?.saturating_add(count);
        if count > 0 {
            self.run_step(processor, StepGoal::Instructions(count), limit)?;
        }
        let has_run_all = self.craft.instructions(processor)? >= wanted;
        if has_run_all {
            // The next run passes a breakpoint on the instruction at which the step has ended.
            self.craft.note_step(processor)?;
        }
        Ok(has_run_all)
    }

    /// Runs the craft until a step of a processor has reached its goal, or anything else halts the
    /// craft. It fails if the step cannot end, or has not ended when the time `limit` has passed.
    pub fn run_step(&mut self, processor: ElementId, goal: StepGoal, limit: Nanos) -> Result<()> {
        self.check_can_run()?;
        self.craft.prepare()?;
        let start = self.step_start(processor)?;
        let start_instant = self.now();
        let start_count = self.craft.instructions(processor)?;
        let start_hit = self.craft.breakpoint_hit.clone();
        // This lets the processor pass any breakpoint on the instruction at which it stands.
        self.craft.note_step(processor)?;

        let outcome = self.run_legs(processor, goal, limit);
        if let Ok(Some(failure)) = outcome {
            if let Some(start) = start
                && self.now() > start_instant
                && self.return_to(start)?
            {
                self.craft.breakpoint_hit = start_hit;
            }
            let name = &self.craft.machine.elements()[processor].name;
            return Err(Error::finding(format!("`{name}` {failure}")));
        }

        // A step that an error or the user has interrupted can be undone too.
        if let Some(start) = start {
            let is_one_step = match goal {
                StepGoal::Instructions(_) => self.craft.instructions(processor)? <= start_count + 1,
                StepGoal::Halt { .. } => true,
            };
            self.log_step(start, is_one_step);
        }
        outcome.map(drop)
    }

    /// Runs until the craft halts. If the step fails instead, the result says why, in words that
    /// follow the processor's name.
    fn run_legs(
        &mut self,
        processor: ElementId,
        goal: StepGoal,
        limit: Nanos,
    ) -> Result<Option<String>> {
        if self.is_off(processor) {
            return Ok(Some(IS_OFF.into()));
        }
        if let Some(state) = self.held_in(processor) {
            return Ok(Some(format!("is held in {state}, and cannot be stepped")));
        }
        let start_count = self.craft.instructions(processor)?;
        let machine_goal = match goal {
            StepGoal::Instructions(count) => Some(Goal {
                instructions: start_count.saturating_add(count),
                // The step goes on through any time for which the processor waits.
                or_wait: false,
            }),
            StepGoal::Halt { .. } => None,
        };
        let deadline = (self.now() + limit).min(MAX_TIME);
        let mut leg = FIRST_LEG;
        while self.now() < deadline {
            if let Some(obstacle) = self.find_obstacle(processor, goal)? {
                let ran = self.craft.instructions(processor)? - start_count;
                return Ok(Some(match goal {
                    StepGoal::Instructions(count) if ran > 0 => {
                        format!("ran {ran} of {count} instructions, and then {obstacle}")
                    }
                    _ => obstacle,
                }));
            }
            let leg_end = deadline.min(self.now().saturating_add(leg));
            if !self.run_for_script(leg_end, machine_goal.map(|goal| (processor, goal)))? {
                return Ok(None);
            }
            leg = leg.saturating_mul(2);
        }

        let limit = seconds(limit);
        Ok(Some(match goal {
            StepGoal::Instructions(count) => {
                let ran = self.craft.instructions(processor)? - start_count;
                format!("ran {ran} of {count} instructions in {limit} s, the step's limit")
            }
            StepGoal::Halt { .. } => format!("has not ended the step in {limit} s, its limit"),
        }))
    }

    fn find_obstacle(&self, processor: ElementId, goal: StepGoal) -> Result<Option<String>> {
        if let StepGoal::Halt { find_obstacle } = goal
            && let Some(obstacle) = find_obstacle(self)?
        {
            return Ok(Some(obstacle));
        }
        // An event, or an input that is repeated in the past, can do anything to the processor.
        let has_inputs_to_come = self.craft.events.next_instant() < NEVER
            || self.history.as_ref().is_some_and(History::has_inputs_ahead);
        if has_inputs_to_come {
            return Ok(None);
        }
        if self.is_off(processor) {
            return Ok(Some(IS_OFF.into()));
        }
        if self.can_go_on(processor, goal) {
            return Ok(None);
        }
        Ok(Some("is waiting, and nothing can wake it".into()))
    }

    fn is_off(&self, processor: ElementId) -> bool {
        let machine = &self.craft.machine;
        ProcessorRegisters { machine, processor }.register(SWITCHED_ON) == Some(0)
    }

    fn held_in(&self, processor: ElementId) -> Option<&'static str> {
        let machine = &self.craft.machine;
        let architecture = self
            .craft
            .directory()
            .listings
            .get(&processor)?
            .architecture;
        architecture.held_in(&ProcessorRegisters { machine, processor })
    }

    /// Whether a processor that is on can still get nearer to the step's goal.
    fn can_go_on(&self, processor: ElementId, goal: StepGoal) -> bool {
        let machine = &self.craft.machine;
        let directory = self.craft.directory();
        let Some(listing) = directory.listings.get(&processor) else {
            return true;
        };
        let architecture = listing.architecture;
        let registers = ProcessorRegisters { machine, processor };
        if machine.timer_of(processor) < NEVER && !architecture.is_asleep(&registers) {
            return true;
        }
        // The turns of a skipped loop count as instructions, though no subscription sees them.
        if matches!(goal, StepGoal::Instructions(_))
            && architecture.is_in_unreported_loop(&registers)
        {
            return true;
        }

        let ports = machine.elements()[processor].ports();
        let mut spliced_inputs = Vec::new();
        for splice in machine.splices() {
            if splice.sink.element == processor {
                spliced_inputs.push(&ports[splice.sink.port].name);
            }
        }
        // A flight can reach such a processor only by giving it inputs directly.
        if spliced_inputs.is_empty() {
            return self.has_flight();
        }
        let can_anything_happen = self.next_activity() < MAX_TIME
            || self.has_flight()
            || nodes_of(machine).next().is_some();
        let mut inputs = spliced_inputs.iter();
        can_anything_happen && inputs.any(|port| architecture.can_be_woken_by(port, &registers))
    }
}

/// The variables of one processor.
struct ProcessorRegisters<'a> {
    machine: &'a Machine,
    processor: ElementId,
}

impl ProcessorRegisters<'_> {
    fn value(&self, name: &str) -> Option<Value> {
        let element = &self.machine.elements()[self.processor].name;
        let handle = self.machine.handle(&format!("{element}.{name}")).ok()?;
        Some(self.machine.peek(handle))
    }
}

impl Registers for ProcessorRegisters<'_> {
    fn register(&self, name: &str) -> Option<i64> {
        Some(self.value(name)?.integer())
    }

    fn choice(&self, name: &str) -> Option<String> {
        Some(self.value(name)?.to_string())
    }
}
