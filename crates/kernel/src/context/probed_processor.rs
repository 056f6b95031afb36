//! The part of the [`Context`] with which a processor keeps running in batches while it is watched
//! or counted.
//!
//! A *batch* is a run of instructions of which the kernel is not told one by one. Any other
//! instruction is *stepped*. A *watch* logs each change of a variable, once the call of its element
//! is over. So a processor that has changed a watched variable must run no further in that call.

use super::Context;
use crate::element::Element;
use crate::probes::{Counting, ProcessorProbes};

impl Context<'_> {
    /// For a processor: whether any of its variables is watched, or its instructions are counted.
    #[inline]
    pub fn is_probed(&mut self) -> bool {
        self.cell.probes.of_processor(self.local).is_some()
    }

    /// For a processor, once after each step: whether a loop with that step in it may be skipped,
    /// with [`Context::count_skipped_iterations`].
    #[inline]
    pub fn can_count_step_as_skipped(&mut self) -> bool {
        self.counting()
            .is_none_or(Counting::take_is_step_repeatable)
    }

    /// For a processor: says that its last steps, so many `instructions`, were one iteration of a
    /// loop, and that it has skipped so many more `iterations`. An iteration may have up to 64
    /// instructions.
    pub fn count_skipped_iterations(&mut self, instructions: u64, iterations: u64) {
        if let Some(counting) = self.counting() {
            counting.repeat_steps(instructions as usize, iterations);
        }
    }

    /// The counting of this processor's instructions, if they are being counted at present.
    #[inline]
    pub(super) fn counting(&mut self) -> Option<&mut Counting> {
        let now = self.cell.now;
        self.cell.probes.of_processor(self.local)?.counting_at(now)
    }

    /// For a processor: takes out its probes for the length of one batch, if the batch must use
    /// their instruments. They must be given back with [`Context::end_probed_batch`].
    #[inline]
    pub fn begin_probed_batch(&mut self) -> Option<Box<ProcessorProbes>> {
        let now = self.cell.now;
        let entry = self.cell.probes.processors.get_mut(self.local)?;
        entry.take_if(|probes| probes.has_instruments(now))
    }

    /// For a processor: gives back what [`Context::begin_probed_batch`] has taken out.
    #[inline]
    pub fn end_probed_batch(&mut self, probes: Box<ProcessorProbes>) {
        self.cell.probes.processors[self.local] = Some(probes);
    }

    /// For a processor: whether a watch has a change to log. `processor` is the caller itself, and
    /// `register` gives its registers by their numbers.
    #[inline]
    pub fn has_watched_change(
        &mut self,
        processor: &dyn Element,
        register: impl Fn(usize) -> u32,
    ) -> bool {
        let now = self.cell.now;
        let Some(probes) = self.cell.probes.of_processor(self.local) else {
            return false;
        };
        if !probes.instruments(now).admit(register) {
            return true;
        }
        probes.watches_stepped_variable
            && self
                .cell
                .has_stepped_variable_changed(self.local, processor)
    }

    /// For a processor: lowers [`Context::limit`], so that no instruction starts after the present
    /// instant in this call.
    #[inline]
    pub fn end_call_after_instant(&mut self) {
        self.cell.instruction_limit = self.cell.instruction_limit.min(self.cell.now + 1);
    }
}
