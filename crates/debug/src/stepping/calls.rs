//! Works out the calls that a processor has under way, from the hits of its instructions and
//! interrupts. The rules for that are its architecture's [`CallTracker`].
//!
//! A *hit* is the record of one watched event, such as an instruction, a write or a message.
//! *History* is the record of snapshots and inputs from which the craft's past can be run again. A
//! *unit* of memory is what one address holds: a byte or a 16-bit word.

use std::collections::BTreeMap;
use std::ops::Range;

use flatsat_base::Result;
use flatsat_base::time::{NEVER, Nanos};
use flatsat_cpu_common::Architecture;
use flatsat_cpu_common::calls::{CallTracker, Execution};
use flatsat_executive::Simulation;
use flatsat_executive::subscriptions::{Hit, Target};
use flatsat_kernel::{Addresses, ElementId, Interest, Occurrence, Value};

use crate::processor::{Processor, inspect};

/// Feeds hits to a processor's call tracker.
#[derive(Clone)]
pub struct Calls {
    pub tracker: Box<dyn CallTracker>,
    /// The paths of the variables whose values the tracker needs with each hit.
    pub needed_variables: Vec<String>,
    architecture: &'static dyn Architecture,
    /// The programs' code, by address. It is needed for a processor that translates its addresses
    /// through page registers, as such a processor's hits do not carry the instruction's code.
    code: BTreeMap<u32, u16>,
}

/// What must be watched to follow a processor's calls.
pub fn instructions_and_interrupts(processor: ElementId) -> Vec<Target> {
    vec![
        (processor, Interest::Instructions(Addresses::all())),
        (processor, Interest::Interrupts),
    ]
}

impl Calls {
    /// Starts with no call known.
    pub fn new(processor: Processor) -> Self {
        let architecture = processor.architecture();
        let code = processor.code();
        let tracker = architecture.call_tracker(&code);
        let mut needed_variables = Vec::new();
        if let Some(register) = tracker.needed_register() {
            // The leading `/` makes the path absolute.
            needed_variables.push(format!("/{}.{register}", processor.name));
        }
        Self {
            tracker,
            needed_variables,
            architecture,
            code,
        }
    }

    /// Replays the processor's last `instructions` instructions, and finds the calls among them
    /// that have not yet returned. A tracker that learns from the program's start is first given as
    /// many instructions from there.
    pub fn from_history(
        simulation: &mut Simulation,
        id: ElementId,
        instructions: u64,
    ) -> Result<Self> {
        let (mut calls, pc) = inspect(simulation, id, |processor| {
            Ok((Self::new(processor), processor.pc()))
        })?;

        let start = simulation.past()?.instructions_ago(id, instructions)?;
        let earlier_count = simulation
            .craft
            .instructions(id)?
            .saturating_sub(instructions);
        if earlier_count > 0 && calls.tracker.learns_from_start() {
            let since_lesson = instructions + earlier_count.saturating_sub(instructions);
            let lesson_end = simulation.past()?.instructions_ago(id, since_lesson)?;
            calls.replay(simulation, id, 0..lesson_end)?;
            if lesson_end < start {
                calls.tracker.skip_ahead();
            }
        }
        calls.replay(simulation, id, start..NEVER)?;

        // This tells the tracker where the last instruction has led. If the processor has run no
        // instruction yet, no earlier call can be missing, so the list of calls is complete.
        calls.tracker.arrive(pc);
        if simulation.craft.instructions(id)? == 0 {
            calls.tracker.mark_complete();
        }
        Ok(calls)
    }

    /// Takes in what the processor did during a part of history.
    fn replay(
        &mut self,
        simulation: &mut Simulation,
        id: ElementId,
        during: Range<Nanos>,
    ) -> Result<()> {
        // Most instructions have no bearing on calls, so their hits need not be kept. Calls,
        // returns and interrupts are kept, and so is the hit after a call or a return, which shows
        // where that led. History is searched in parts, the latest part first. At the first hit of
        // a part it is not yet known what came before, so that hit is always kept.
        let mut previous_time = NEVER;
        let mut follows_relevant = false;
        let mut is_needed = |hit: &Hit| {
            let starts_part = hit.time < previous_time;
            let is_interrupt = matches!(hit.occurrence, Occurrence::Interrupt { .. });
            let is_relevant = self.is_relevant(hit);
            let is_needed = is_relevant || follows_relevant || starts_part || is_interrupt;
            previous_time = hit.time;
            follows_relevant = is_relevant;
            is_needed
        };
        let unlimited_count = usize::MAX / 2;
        let hits = simulation.past()?.look_back(
            during,
            &instructions_and_interrupts(id),
            &self.needed_variables,
            unlimited_count,
            &mut is_needed,
        )?;

        for hit in &hits {
            self.record(hit);
        }
        Ok(())
    }

    /// Takes in the hit of an instruction or an interrupt.
    pub fn record(&mut self, hit: &Hit) {
        match hit.occurrence {
            Occurrence::Interrupt { address, .. } => self.tracker.interrupt(address),
            Occurrence::Instruction {
                address,
                count,
                code,
            } => {
                // This is the processor's first instruction, so no earlier call can be missing.
                if count == 0 {
                    self.tracker.mark_complete();
                }
                let units = code.unwrap_or_else(|| self.loaded_units(address));
                let execution = self.execution(hit, address, &units);
                self.tracker.execute(&execution);
            }
            _ => {}
        }
    }

    fn is_relevant(&self, hit: &Hit) -> bool {
        let Occurrence::Instruction { address, code, .. } = hit.occurrence else {
            return false;
        };
        let units = code.unwrap_or_else(|| self.loaded_units(address));
        self.tracker
            .is_relevant(&self.execution(hit, address, &units))
    }

    fn execution<'a>(&self, hit: &Hit, address: u32, units: &'a [u16]) -> Execution<'a> {
        let register = hit.values.first().and_then(Option::as_ref);
        Execution {
            address,
            units,
            transfer: self.architecture.transfer(units),
            register: register.map(Value::integer),
        }
    }

    /// The units of the instruction at an address, as it was loaded, and then zeros.
    fn loaded_units<const N: usize>(&self, address: u32) -> [u16; N] {
        let mut units = [0; N];
        for (offset, unit) in (0..self.architecture.longest_instruction()).zip(&mut units) {
            *unit = self
                .code
                .get(&address.wrapping_add(offset))
                .copied()
                .unwrap_or(0);
        }
        units
    }
}
