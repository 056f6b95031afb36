//! Finds the short shared routines that a region should have its own copies of.
//!
//! A *region* is a host function that is compiled from the emulated program. A jump from one region
//! to another takes longer than a short routine does, and a call makes two. So such a routine is
//! compiled again with each region that calls it. It may be a leaf function, an 1802's routine for
//! calls and returns, or the inner interpreter of threaded code. The profile shows each of these as
//! a few instructions that end in a jump with many targets.

use rustc_hash::FxHashSet;

use super::Profile;
use crate::guest::GuestAddress;

const MAX_ROUTINE_INSTRUCTIONS: usize = 48;

/// The copies add at most one instruction for every so many that a region has of its own.
const INSTRUCTIONS_PER_COPY: usize = 5;

impl Profile {
    /// Adds the short shared routines that the chosen instructions lead to, the commonest first.
    pub fn add_shared_routines(&self, chosen: &mut FxHashSet<GuestAddress>) {
        let mut calls = Vec::new();
        for &address in chosen.iter() {
            let samples = self.samples(address);
            for successor in &samples.successors {
                if !samples.has_many_successors() && !chosen.contains(&successor.address) {
                    calls.push((successor.count, successor.address));
                }
            }
        }
        calls.sort_unstable();

        let size =
            chosen.len() + (chosen.len() / INSTRUCTIONS_PER_COPY).max(MAX_ROUTINE_INSTRUCTIONS);
        for &(_, start) in calls.iter().rev() {
            let mut routine = Vec::new();
            if self.collect_routine(start, chosen, &mut Vec::new(), &mut routine)
                && chosen.len() + routine.len() <= size
            {
                chosen.extend(routine);
            }
        }
    }

    /// Adds to `routine` all that follows from `address`, which was reached by way of `path`. It
    /// tells whether that is short, has been compiled, and has no loop. A loop runs faster in a
    /// region of its own.
    fn collect_routine(
        &self,
        address: GuestAddress,
        chosen: &FxHashSet<GuestAddress>,
        path: &mut Vec<GuestAddress>,
        routine: &mut Vec<GuestAddress>,
    ) -> bool {
        if path.contains(&address) {
            return false;
        }
        if chosen.contains(&address) || routine.contains(&address) {
            return true;
        }
        let samples = self.samples(address);
        if samples.heat > 0 || samples.count == 0 || routine.len() == MAX_ROUTINE_INSTRUCTIONS {
            return false;
        }
        routine.push(address);
        if samples.has_many_successors() {
            return true;
        }
        path.push(address);
        for successor in &samples.successors {
            if !self.collect_routine(successor.address, chosen, path, routine) {
                return false;
            }
        }
        path.pop();
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::profile::Position;

    /// What is added to the first of ten callers of a compiled routine, which runs the instructions
    /// at these addresses.
    fn copies_of(routine: &[GuestAddress]) -> Vec<GuestAddress> {
        let mut trace = Vec::new();
        for caller in 0..=10 {
            trace.push(caller);
            trace.extend(routine);
        }
        let mut profile = Profile::of_trace(&trace);
        for &address in routine {
            profile.cool(Position::plain(address));
        }
        let first_caller = 0;
        let mut chosen = FxHashSet::from_iter([first_caller]);
        profile.add_shared_routines(&mut chosen);
        chosen.remove(&first_caller);
        let mut copies = Vec::from_iter(chosen);
        copies.sort_unstable();
        copies
    }

    #[test]
    fn a_short_routine_is_copied_as_far_as_its_return() {
        assert_eq!(copies_of(&[100, 101, 102]), [100, 101, 102]);
    }

    #[test]
    fn a_routine_that_is_long_or_has_a_loop_is_not_copied() {
        assert!(copies_of(&Vec::from_iter(100..200)).is_empty());
        assert!(copies_of(&[100, 101, 100, 101, 102]).is_empty());
    }
}
