//! Finds out whether a routine has any way out, so that a step which waits for its return can be
//! refused.
//!
//! A backtrace cannot say that, since the start of the program may lie too far back in history. So
//! the code is followed from an instruction along every branch. If it only leads round in loops, as
//! an idle loop or a main loop does, the routine never returns.
//!
//! A *hit* is the record of one watched instruction or interrupt. The *depth* measures how deeply
//! the calls and interrupts that are under way are nested.

use std::collections::{BTreeMap, BTreeSet};

use flatsat_cpu_common::Reference;
use flatsat_cpu_common::calls::{CallTracker, Depth, Execution};

use crate::processor::Processor;

/// The most instructions that are followed. A longer routine is taken to have a way out.
const MAX_INSTRUCTIONS: usize = 10_000;

/// The most calls under way that are remembered. Code that uses calls as jumps has any number.
const MAX_OPEN_CALLS: usize = 1_000;

/// An instruction that is about to run.
#[derive(Clone, Copy)]
pub struct CodePoint {
    pub address: u32,
    /// The value of the register that the processor's call tracker needs, if it needs one.
    pub register: Option<i64>,
}

/// Whether a routine can return.
pub enum WayOut {
    /// It may, and a step would see that.
    Possible,
    /// Its code only leads round in loops.
    None,
    /// It can return only by instructions that were guessed to be calls, such as the one at this
    /// address. A step would not see that return.
    Hidden(u32),
}

/// The calls that have been seen to return. The code alone may show neither that an instruction is
/// a call, as with the 1802's `SEP`, nor how many arguments its return skips.
#[derive(Default)]
pub struct SeenCalls {
    /// The addresses to which each call has returned, by the call's own address.
    returns: BTreeMap<u32, BTreeSet<u32>>,
    /// The addresses of those calls that may in truth be returns.
    guesses: BTreeSet<u32>,
    /// The address and the depth of each call under way, the innermost last.
    open_calls: Vec<(u32, Depth)>,
    /// The address and the depth of the last instruction, unless an interrupt has come since.
    previous: Option<(u32, Depth)>,
}

impl SeenCalls {
    /// Takes in that the processor has come to `address`, as `tracker` has been told. `runs` says
    /// whether it runs the instruction there, and does not take an interrupt first.
    pub fn arrive(&mut self, address: u32, tracker: &dyn CallTracker, runs: bool) {
        let depth = tracker.depth();
        if let Some((call, call_depth)) = self.previous
            && depth > call_depth
            && self.open_calls.len() < MAX_OPEN_CALLS
        {
            self.open_calls.push((call, call_depth));
            if tracker.is_in_guessed_call() {
                self.guesses.insert(call);
            } else {
                self.guesses.remove(&call);
            }
        }
        while let Some((call, call_depth)) = self.open_calls.pop_if(|(_, open)| depth <= *open) {
            if depth == call_depth {
                self.returns.entry(call).or_default().insert(address);
            }
        }
        self.previous = runs.then_some((address, depth));
    }

    /// Follows the code from `start` on, to see whether it can leave its routine.
    pub fn find_way_out(
        &self,
        processor: Processor,
        tracker: &dyn CallTracker,
        start: CodePoint,
    ) -> WayOut {
        let mut followed = BTreeSet::new();
        let mut to_follow = vec![start.address];
        while let Some(address) = to_follow.pop() {
            if !followed.insert(address) {
                continue;
            }
            let point = CodePoint { address, ..start };
            let Some(successors) = self.successors(processor, tracker, point) else {
                return WayOut::Possible;
            };
            to_follow.extend(successors);
            if followed.len() > MAX_INSTRUCTIONS {
                return WayOut::Possible;
            }
        }
        match followed.intersection(&self.guesses).next() {
            Some(&address) => WayOut::Hidden(address),
            None => WayOut::None,
        }
    }

    /// Every address at which the routine may go on after `point`. It is `None` if the routine may
    /// end there.
    fn successors(
        &self,
        processor: Processor,
        tracker: &dyn CallTracker,
        point: CodePoint,
    ) -> Option<Vec<u32>> {
        let architecture = processor.architecture();
        let units = units_at(processor, point.address)?;
        let execution = Execution {
            address: point.address,
            units: &units,
            transfer: architecture.transfer(&units),
            register: point.register,
        };
        let mut successors = match self.returns.get(&point.address) {
            Some(returns) => returns.iter().copied().collect(),
            None if tracker.is_in_doubt(&execution) => return None,
            None => architecture.successors(&execution)?,
        };
        // A subroutine may report its outcome by skipping the instruction after its call, which is
        // often the branch that closes a loop.
        if tracker.is_relevant(&execution) {
            for address in successors.clone() {
                let skipped = architecture.decode(address, &units_at(processor, address)?)?;
                successors.push(
                    address.wrapping_add(skipped.length as u32) & architecture.last_address(),
                );
            }
        }
        Some(successors)
    }
}

/// As many units from `address` on as the longest instruction has.
fn units_at(processor: Processor, address: u32) -> Option<Vec<u16>> {
    let count = processor.architecture().longest_instruction();
    let addresses = processor.addresses_from(address, count);
    addresses
        .map(|address| processor.read(address, Reference::Instruction))
        .collect()
}
