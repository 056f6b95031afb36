//! Counts a processor's instructions by address, for coverage and profiles. Nothing is logged.
//!
//! Most instructions run in *batches*, which add to the processor's [`Counters`] by themselves. The
//! others are *stepped*, and are counted here. So is whatever comes between two instructions: an
//! instruction's time lasts until the next one begins, through any wait, DMA or interrupt.
//!
//! Each caller of [`Machine::start_counting`](crate::Machine::start_counting) has a *tally*. The
//! tallies of one processor share its counters, which are emptied into them whenever a tally is
//! added or removed. All of this is copied with a cell's other probes, so a replay to a halt leaves
//! the counts as they were at the halt.

use std::collections::VecDeque;
use std::sync::Arc;

use flatsat_base::time::Nanos;
use flatsat_cpu_common::instruments::{Count, Counters, CountingPlan, Counts};

/// The most instructions in a loop whose iterations can be skipped.
const LONGEST_LOOP: usize = 64;

/// Where a processor stands between two instructions.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// The address of the next instruction.
    pub address: u32,
    /// The number of instructions that have run.
    pub instructions: u64,
    /// The instant. It matters only if time is being counted.
    pub time: Nanos,
}

#[derive(Clone)]
struct Tally {
    /// The plan that the tally was started with, by whose address it is found again.
    plan: Arc<CountingPlan>,
    /// What was counted before the present counters were made.
    counts: Counts,
}

/// The last instruction that has begun. Its count is completed when the next one begins.
#[derive(Clone, Copy)]
struct CurrentInstruction {
    address: u32,
    /// The instant up to which its time has been counted.
    counted_until: Nanos,
    /// The number of instructions that had run before it.
    earlier_instructions: u64,
    /// If a batch has counted it: the address to which it led there.
    batch_destination: Option<u32>,
    /// Whether the address to which it led has been noted. An interrupt can show that address
    /// before the next instruction begins, and the interrupt routine must not then count as a jump.
    is_destination_known: bool,
    /// If tallies have been added since it began: the number of those that were there before, which
    /// are the only ones to count it.
    earlier_tallies: Option<usize>,
}

/// All the counting of one processor.
#[derive(Clone)]
pub(crate) struct Counting {
    pub counters: Counters,
    tallies: Vec<Tally>,
    current: Option<CurrentInstruction>,
    /// The addresses of the last instructions that were stepped, the latest first.
    recent_steps: VecDeque<u32>,
    /// Whether the last step can be part of a loop whose iterations are skipped.
    is_step_repeatable: bool,
    /// What came before this instant has been counted, and is not counted again when the craft goes
    /// back and runs through it.
    pub awake_from: Nanos,
}

impl Counting {
    pub fn new() -> Self {
        Self {
            counters: Counters::new(CountingPlan::default()),
            tallies: Vec::new(),
            current: None,
            recent_steps: VecDeque::new(),
            is_step_repeatable: false,
            awake_from: 0,
        }
    }

    pub fn has_tallies(&self) -> bool {
        !self.tallies.is_empty()
    }

    pub fn add_tally(&mut self, plan: Arc<CountingPlan>) {
        self.empty_counters();
        if let Some(current) = &mut self.current {
            current.earlier_tallies.get_or_insert(self.tallies.len());
        }
        let counts = Counts::new();
        self.tallies.push(Tally { plan, counts });
        self.renew_counters();
    }

    /// Removes the tally that has this very `plan`, and gives its counts up to `end`.
    pub fn remove_tally(&mut self, plan: &Arc<CountingPlan>, end: Progress) -> Option<Counts> {
        let is_wanted = |tally: &Tally| Arc::ptr_eq(&tally.plan, plan);
        let position = self.tallies.iter().position(is_wanted)?;
        // The current instruction ends here only for this tally, so it is ended in a copy.
        let mut ended = self.clone();
        ended.end_instruction(end);
        ended.empty_counters();
        let mut counts = ended.tallies.swap_remove(position).counts;
        counts.retain(|_, count| count.runs > 0);

        self.empty_counters();
        self.tallies.remove(position);
        self.renew_counters();
        if let Some(current) = &mut self.current
            && let Some(earlier_tallies) = &mut current.earlier_tallies
            && position < *earlier_tallies
        {
            *earlier_tallies -= 1;
        }
        Some(counts)
    }

    /// Adds the counters to each tally. They must then be renewed.
    fn empty_counters(&mut self) {
        for tally in &mut self.tallies {
            self.counters.add_to(&mut tally.counts);
        }
    }

    fn renew_counters(&mut self) {
        let mut plan = CountingPlan::default();
        for tally in &self.tallies {
            plan.include(&tally.plan);
        }
        self.counters = Counters::new(plan);
    }

    /// Notes that the instruction at `start` is about to be stepped.
    #[inline(never)]
    pub fn begin_step(&mut self, start: Progress) {
        // The time of skipped iterations goes to the loop's last instruction. That is exact only if
        // the whole loop lies in one section.
        let section_of = |address| self.counters.plan().start_of_section(address);
        let is_in_same_section = |&previous| section_of(previous) == section_of(start.address);
        self.is_step_repeatable = !self.counters.counts_time()
            || self.recent_steps.front().is_some_and(is_in_same_section);
        self.recent_steps.truncate(LONGEST_LOOP - 1);
        self.recent_steps.push_front(start.address);

        self.end_instruction(start);
        self.current = Some(CurrentInstruction {
            address: start.address,
            counted_until: start.time,
            earlier_instructions: start.instructions,
            batch_destination: None,
            is_destination_known: false,
            earlier_tallies: None,
        });
    }

    /// Whether the step that has just ended can be part of a loop whose iterations are skipped. It
    /// cannot if it began no instruction, as when it took an interrupt.
    #[inline]
    pub fn take_is_step_repeatable(&mut self) -> bool {
        std::mem::take(&mut self.is_step_repeatable)
    }

    /// Counts so many more `iterations` of the loop that the last `length` steps have been round
    /// once.
    pub fn repeat_steps(&mut self, length: usize, iterations: u64) {
        let Some(&first_address) = self.recent_steps.get(length.wrapping_sub(1)) else {
            return;
        };
        let Some(current) = &mut self.current else {
            return;
        };
        // The steps are listed from the last, which leads back to the first.
        let mut destination = first_address;
        current.earlier_instructions += iterations * length as u64;
        for &address in self.recent_steps.iter().take(length) {
            let has_jumped = self.counters.is_jump(address, destination);
            let count = Count {
                runs: iterations,
                jumps: if has_jumped { iterations } else { 0 },
                time: 0,
            };
            self.counters.add(address, count);
            destination = address;
        }
    }

    /// Notes that a batch has run from `start` to `end`.
    #[inline]
    pub fn end_batch(&mut self, start: Progress, end: Progress) {
        let Some(last_address) = self.counters.take_last_address() else {
            return;
        };
        self.end_instruction(start);
        self.current = Some(CurrentInstruction {
            address: last_address,
            counted_until: end.time,
            earlier_instructions: end.instructions - 1,
            batch_destination: Some(end.address),
            is_destination_known: false,
            earlier_tallies: None,
        });
    }

    /// Notes that the current instruction has led to `destination`, which is a jump if it is a
    /// branch and does not go straight on to there.
    #[inline]
    pub fn note_destination(&mut self, destination: u32) {
        let Some(current) = &mut self.current else {
            return;
        };
        let was_destination_known = std::mem::replace(&mut current.is_destination_known, true);
        if was_destination_known || current.batch_destination == Some(destination) {
            return;
        }
        let current = *current;
        let mut jumps = u64::from(self.counters.is_jump(current.address, destination));
        // The program counter has been changed since the batch, as by a reset. So any jump that the
        // batch has counted is taken back.
        if let Some(batch_destination) = current.batch_destination {
            let was_counted = self.counters.is_jump(current.address, batch_destination);
            jumps = jumps.wrapping_sub(was_counted.into());
        }
        let count = Count {
            jumps,
            ..Count::default()
        };
        self.add(current, count);
    }

    /// Completes the count of the current instruction, which has lasted until `end`.
    #[inline]
    fn end_instruction(&mut self, end: Progress) {
        self.note_destination(end.address);
        let Some(current) = self.current.take() else {
            return;
        };
        // An idle loop is one instruction that jumps to itself, and a processor may run only its
        // first pass. Its count of instructions still has the others, so each of those is added
        // here as a run and a jump.
        let instructions_with_current = current.earlier_instructions + 1;
        let unreported_iterations = end.instructions.saturating_sub(instructions_with_current);
        let mut count = Count {
            runs: unreported_iterations,
            jumps: unreported_iterations,
            time: 0,
        };
        if current.batch_destination.is_none() {
            count.runs += 1;
        }
        // A tally can end in the middle of an instruction whose whole time a batch has counted. The
        // difference is then negative.
        if self.counters.counts_time() && end.time >= self.awake_from {
            count.time = end.time.wrapping_sub(current.counted_until);
        }
        self.add(current, count);
    }

    #[inline]
    fn add(&mut self, instruction: CurrentInstruction, count: Count) {
        if count == Count::default() {
            return;
        }
        let Some(earlier_tallies) = instruction.earlier_tallies else {
            return self.counters.add(instruction.address, count);
        };
        for tally in &mut self.tallies[..earlier_tallies] {
            *tally.counts.entry(instruction.address).or_default() += count;
        }
    }
}
