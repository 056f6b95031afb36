//! Runs a guest, choosing at each address between a region, the interpreter, and compiling a
//! region.
//!
//! An address at which a region may come to start is a *candidate*. It gains *heat* for the
//! instructions that are interpreted from it. Once it is hot it is traced, and then it is compiled
//! as soon as the translator has earned the credits that [`crate::thresholds`] describes.
//!
//! The *guest* is the emulated processor, and a *region* is a host function that has been compiled
//! from its hot code. To *trace* is to run instructions one at a time and record where each leads.
//! Each interpreted instruction earns one *credit*, and compiling a region spends them. An access
//! to a device or a watched address *traps*: the translator stops before it, and leaves it to its
//! caller.

use std::ops::ControlFlow::{self, Break, Continue};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use crate::cache::{Cache, Compilation};
use crate::compile::{CYCLE_SHIFT, INTERPRET};
use crate::guest::{Guest, GuestAddress};
use crate::host::{Entry, SharedCode};
use crate::memory::Memory;
use crate::plan::Profile;
use crate::thresholds::Thresholds;

/// The most instructions that the interpreter runs before a region is looked for again.
const LONGEST_STRETCH: u64 = 512;

/// The most instructions that are run singly in search of a region, or of the head of a loop.
const SEARCH_STEPS: u32 = 24;

/// A budget of fewer instructions than this is not worth that search.
const SHORT_BUDGET: u64 = 48;

/// The most addresses that are remembered. Past this the candidates and the profile start afresh.
const MAX_ADDRESSES: usize = 1 << 16;

/// The most cycles that a region is given at once, so that they fit in its *fuel*: the high half of
/// that number is the cycles left, and the low half counts instructions.
const MAX_REGION_BUDGET: u64 = 1 << 30;

/// A candidate's `refusals` stop being counted here, so that the heat which they make it wait for
/// cannot overflow.
const MAX_REFUSALS: u8 = 16;

/// What one [`Translator::run`] did.
#[derive(Debug, Default)]
pub struct RunReport {
    /// The number of instructions that ran as host code.
    pub translated: u64,
    /// What was compiled, in the rare run that compiles anything.
    pub compiled: Option<Box<CompileReport>>,
}

/// What was compiled during one [`Translator::run`].
#[derive(Debug, Default)]
pub struct CompileReport {
    /// The number of new regions.
    pub regions: u64,
    /// The host time that compiling took.
    pub time: Duration,
    /// Why the host cannot run generated code. From then on the translator only interprets.
    pub failure: Option<String>,
}

#[derive(Default)]
struct Candidate {
    /// The instructions that have been interpreted from here.
    heat: u64,
    /// The instructions that have been traced from here.
    traced: u64,
    /// The credits that the region was last found to cost.
    price: u64,
    /// If another region already has some of the instructions, compiling them again gains less.
    /// This is how much heat the candidate needs for that to be worthwhile all the same.
    heat_for_overlap: u64,
    /// How often the first instruction has turned out not to be translatable.
    refusals: u8,
}

impl Candidate {
    /// Each refusal makes the wait before the next attempt four times as long, which is a shift by
    /// two bits. The count is also added, so that the wait grows even from a threshold of zero.
    #[inline]
    fn is_hot(&self, thresholds: &Thresholds) -> bool {
        let base_heat = thresholds.heat + u64::from(self.refusals);
        self.heat >= base_heat << (2 * self.refusals)
    }

    #[inline]
    fn is_worth_compiling(&self, credits: u64) -> bool {
        credits >= self.price && self.heat >= self.heat_for_overlap
    }
}

/// The translations of one processor's code. Nothing that it holds changes a result.
#[derive(Default)]
pub struct Translator {
    cache: Cache,
    /// Where each traced instruction has led.
    profile: Profile,
    candidates: FxHashMap<GuestAddress, Candidate>,
    /// The instructions that have been interpreted, each of which has earned a credit.
    interpreted: u64,
    credits_spent: u64,
    /// Whether the host has turned out to be unable to run generated code.
    has_failed: bool,
}

impl Translator {
    /// A translator that looks in `shared_code` before it compiles a region, and adds to it what it
    /// does compile. The default translator shares nothing.
    pub fn sharing(shared_code: SharedCode) -> Self {
        let mut translator = Self::default();
        translator.cache.shared_code = Some(shared_code);
        translator
    }

    /// Has the same effect as [`Guest::interpret`], but runs hot code as host code.
    #[inline]
    pub fn run<M: Memory>(
        &mut self,
        guest: &mut impl Guest<M>,
        memory: &mut M,
        until: u64,
        thresholds: &Thresholds,
    ) -> RunReport {
        let mut run = Run {
            translator: self,
            guest,
            memory,
            until,
            thresholds,
            report: RunReport::default(),
        };
        if run.warm_up().is_continue() && run.cycles_left() > 0 {
            run.translator.cache.drop_stale_regions(run.memory);
            // The guest's counts show the caller whether the run ended at a trap.
            let _ = run.run_to_end();
        }
        run.report
    }
}

/// One call of [`Translator::run`]. Its methods give `Break` when the guest stands before an
/// instruction that traps, which ends the run.
struct Run<'a, M, G> {
    translator: &'a mut Translator,
    guest: &'a mut G,
    memory: &'a mut M,
    /// The cycle before which the run's instructions must start.
    until: u64,
    thresholds: &'a Thresholds,
    report: RunReport,
}

/// The reason for which a region has returned.
enum RegionExit {
    /// The path has led out of the region.
    Left,
    /// The next instruction is one for the interpreter.
    GaveUp,
    OutOfFuel,
}

impl<M: Memory, G: Guest<M>> Run<'_, M, G> {
    #[inline]
    fn cycles_left(&self) -> u64 {
        self.until.saturating_sub(self.guest.cycles())
    }

    /// The fewest cycles that so many instructions take.
    #[inline]
    fn cycles_for(&self, instructions: u64) -> u64 {
        instructions.saturating_mul(self.guest.shortest_instruction())
    }

    /// Interprets the instructions that start within the next `cycles`.
    #[inline]
    fn interpret(&mut self, cycles: u64) -> ControlFlow<()> {
        let instructions_before = self.guest.instructions();
        let until = self.guest.cycles() + cycles.min(self.cycles_left());
        self.guest.interpret(self.memory, until);
        self.translator.interpreted += self.guest.instructions() - instructions_before;
        if self.guest.cycles() >= until {
            Continue(())
        } else {
            Break(())
        }
    }

    #[inline]
    fn interpret_one_instruction(&mut self) -> ControlFlow<()> {
        self.interpret(1)
    }

    #[inline]
    fn interpret_to_end(&mut self) -> ControlFlow<()> {
        self.interpret(u64::MAX)
    }

    /// Interprets until the warm-up of [`Thresholds`] is over. If the host cannot run generated
    /// code, it interprets the whole run.
    #[inline]
    fn warm_up(&mut self) -> ControlFlow<()> {
        if self.translator.has_failed {
            return self.interpret_to_end();
        }
        let remaining = self
            .thresholds
            .warm_up
            .saturating_sub(self.translator.interpreted);
        if remaining == 0 {
            return Continue(());
        }
        // An average instruction is taken to be twice as long as the shortest.
        self.interpret(self.cycles_for(2 * remaining))
    }

    #[inline]
    fn run_to_end(&mut self) -> ControlFlow<()> {
        let is_eager = self.thresholds.is_eager();
        // A run begins wherever the last one ended, which is no reason to start a region there. So
        // it first searches for a region, or for a branch back to where one might start. Eager
        // thresholds, which are for tests, translate whatever has run once.
        let mut search_steps = if is_eager { 0 } else { SEARCH_STEPS };
        let mut untranslatable_cycles = 1;
        while self.cycles_left() > 0 {
            let Some(address) = self.guest.guest_address() else {
                // The guest is in a state that cannot be translated. That may last for one
                // instruction or for thousands, so the stretch that is interpreted doubles each
                // time.
                self.interpret(untranslatable_cycles)?;
                untranslatable_cycles =
                    (2 * untranslatable_cycles).min(self.cycles_for(LONGEST_STRETCH));
                continue;
            };
            untranslatable_cycles = 1;

            if let Some(region) = self.translator.cache.regions.get(&address) {
                let cycles_needed = region.cycles_needed;
                let available = self.cycles_left().min(MAX_REGION_BUDGET);
                let Some(budget) = available.checked_sub(cycles_needed) else {
                    return self.interpret_to_end();
                };
                match self.call_region(region.entry, budget) {
                    RegionExit::GaveUp => self.interpret_one_instruction()?,
                    RegionExit::OutOfFuel if self.cycles_left() < cycles_needed => {
                        return self.interpret_to_end();
                    }
                    RegionExit::OutOfFuel | RegionExit::Left => {}
                }
                search_steps = 0;
            } else if search_steps == 0 {
                self.run_from_candidate(address)?;
                search_steps = SEARCH_STEPS;
            } else if self.cycles_left() < self.cycles_for(SHORT_BUDGET) && !is_eager {
                return self.interpret_to_end();
            } else {
                self.interpret_one_instruction()?;
                if self.has_branched_back_from(address) {
                    search_steps = 0;
                } else {
                    search_steps -= 1;
                }
            }
        }
        Continue(())
    }

    #[inline]
    fn has_branched_back_from(&self, origin: GuestAddress) -> bool {
        let address_mask = (1 << G::ADDRESS_BITS) - 1;
        self.guest
            .guest_address()
            .is_some_and(|destination| destination & address_mask <= origin & address_mask)
    }

    /// Runs a region of the cache, which goes round its loops until `budget` cycles have passed.
    #[inline]
    fn call_region(&mut self, entry: Entry, budget: u64) -> RegionExit {
        let memory = self.memory.pointers(self.guest.span());
        let guest = self.guest.pointers();
        let mut fuel = (budget << CYCLE_SHIFT) as i64;
        #[expect(unsafe_code, reason = "it calls generated code")]
        // SAFETY: the cache keeps the code alive, the memory covers the guest's span (all the
        // addresses that it can reach), and the guest answers for the rest.
        let result = unsafe {
            entry(
                guest.state,
                guest.tables,
                memory.contents,
                memory.read_map,
                memory.write_map,
                &mut fuel,
            )
        };
        let instructions = u64::from(fuel as u32);
        let cycles = (budget as i64 - (fuel >> CYCLE_SHIFT)) as u64;
        self.guest
            .finish_region(result & !INTERPRET, cycles, instructions);
        self.report.translated += instructions;
        if result & INTERPRET != 0 {
            RegionExit::GaveUp
        } else if fuel < 0 {
            RegionExit::OutOfFuel
        } else {
            RegionExit::Left
        }
    }

    /// Goes on from an address that has no region, and compiles one there once that is due.
    #[inline]
    fn run_from_candidate(&mut self, address: GuestAddress) -> ControlFlow<()> {
        let translator = &mut *self.translator;
        if translator.candidates.len().max(translator.profile.len()) > MAX_ADDRESSES {
            translator.candidates = FxHashMap::default();
            translator.profile = Profile::default();
        }
        let credits = translator
            .interpreted
            .saturating_sub(translator.credits_spent);
        let candidate = translator.candidates.entry(address).or_default();
        if candidate.is_hot(self.thresholds) {
            if candidate.traced < self.thresholds.trace {
                return self.trace(address);
            }
            if candidate.is_worth_compiling(credits)
                && !translator.has_failed
                && self.try_to_compile(address, credits)
            {
                return Continue(());
            }
        }

        let interpreted_before = self.translator.interpreted;
        let stretch = LONGEST_STRETCH.min(self.thresholds.trace);
        let flow = self.interpret(self.cycles_for(stretch));
        let heat = self.translator.interpreted - interpreted_before;
        self.translator.candidates.entry(address).or_default().heat += heat;
        flow
    }

    /// Runs instructions singly from `root`, and records where each leads.
    #[cold]
    fn trace(&mut self, root: GuestAddress) -> ControlFlow<()> {
        let mut address = root;
        let mut steps = 0;
        let mut flow = Continue(());
        while steps < self.thresholds.trace && self.cycles_left() > 0 {
            flow = self.interpret_one_instruction();
            steps += 1;
            let destination = match flow {
                Continue(()) => self.guest.guest_address(),
                Break(()) => None,
            };
            self.translator.profile.record(address, destination);
            match destination {
                Some(destination) => address = destination,
                None => break,
            }
        }
        let candidate = self.translator.candidates.entry(root).or_default();
        // A trace that was cut short still counts for a minimum of instructions.
        candidate.traced += steps.max(self.thresholds.shortest_trace);
        flow
    }

    /// Plans the region at `root`, and compiles it if it is worth its price. Says whether there is
    /// now a region there.
    #[cold]
    fn try_to_compile(&mut self, root: GuestAddress, credits: u64) -> bool {
        let translator = &mut *self.translator;
        let plan = translator.profile.plan(root);
        let instruction_cost = self.thresholds.instruction_cost;
        let candidate = translator.candidates.entry(root).or_default();
        candidate.price = self.thresholds.region_cost + instruction_cost * plan.nodes.len() as u64;
        candidate.heat_for_overlap = instruction_cost * translator.cache.overlap(&plan) as u64;
        if !candidate.is_worth_compiling(credits) {
            return false;
        }
        translator.credits_spent += candidate.price;

        let start = Instant::now();
        let compilation = translator.cache.compile(self.guest, self.memory, &plan);
        let report = self.report.compiled.get_or_insert_default();
        report.time += start.elapsed();

        let earlier_refusals = candidate.refusals;
        *candidate = Candidate::default();
        match compilation {
            Ok(Compilation::RegionAdded) => {
                report.regions += 1;
                return true;
            }
            Ok(Compilation::NotTranslatable) => {
                candidate.refusals = (earlier_refusals + 1).min(MAX_REFUSALS);
            }
            Err(cause) => {
                translator.has_failed = true;
                report.failure = Some(cause);
            }
        }
        false
    }
}
