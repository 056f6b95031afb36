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
use flatsat_cpu_common::calls::{Depth, Execution};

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

/// The calls that have been seen to return. The code alone may show neither that an instruction is
/// a call, as with the 1802's `SEP`, nor how many arguments its return skips.
#[derive(Default)]
pub struct SeenCalls {
    /// The addresses to which each call has returned, by the call's own address.
    returns: BTreeMap<u32, BTreeSet<u32>>,
    /// The address and the depth of each call under way, the innermost last.
    open_calls: Vec<(u32, Depth)>,
    /// The address and the depth of the last instruction, unless an interrupt has come since.
    previous: Option<(u32, Depth)>,
}

impl SeenCalls {
    /// Takes in that the processor has come to `address`, where it is at `depth`. `runs` says
    /// whether it runs the instruction there, and does not take an interrupt first.
    pub fn arrive(&mut self, address: u32, depth: Depth, runs: bool) {
        if let Some((call, call_depth)) = self.previous
            && depth > call_depth
            && self.open_calls.len() < MAX_OPEN_CALLS
        {
            self.open_calls.push((call, call_depth));
        }
        while let Some((call, call_depth)) = self.open_calls.pop_if(|(_, open)| depth <= *open) {
            if depth == call_depth {
                self.returns.entry(call).or_default().insert(address);
            }
        }
        self.previous = runs.then_some((address, depth));
    }

    /// Whether the code from `start` on is sure never to leave its routine.
    pub fn never_returns(&self, processor: Processor, start: CodePoint) -> bool {
        let mut followed = BTreeSet::new();
        let mut to_follow = vec![start.address];
        while let Some(address) = to_follow.pop() {
            if !followed.insert(address) {
                continue;
            }
            let point = CodePoint { address, ..start };
            match (self.returns.get(&address), successors(processor, point)) {
                (None, None) => return false,
                (Some(returns), _) => to_follow.extend(returns),
                (None, Some(successors)) => to_follow.extend(successors),
            }
            if followed.len() > MAX_INSTRUCTIONS {
                return false;
            }
        }
        true
    }
}

fn successors(processor: Processor, point: CodePoint) -> Option<Vec<u32>> {
    let architecture = processor.architecture();
    let addresses = processor.addresses_from(point.address, architecture.longest_instruction());
    let units: Vec<u16> = addresses
        .map(|address| processor.read(address, Reference::Instruction))
        .collect::<Option<_>>()?;
    architecture.successors(&Execution {
        address: point.address,
        units: &units,
        transfer: architecture.transfer(&units),
        register: point.register,
    })
}
