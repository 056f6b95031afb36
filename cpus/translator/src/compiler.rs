//! Decides what to compile and when, and has it compiled, in the background if a core is free.
//!
//! A *region* is a host function that is compiled from the hot code of the *guest*, the emulated
//! processor. There are two reasons to compile one:
//!
//! - The profile shows hot code that no region covers. The region is then paid for with the
//!   *credits* that this code has earned by being interpreted. See [`crate::thresholds`].
//! - A region has *wasted* as much time as compiling it again would take. It does so by *chaining*
//!   (jumping) to other regions, with which it is then merged, and by leaving accesses to devices
//!   to the interpreter.
//!
//! Either has to wait until the [`Budget`] allows it.
//!
//! Regions are merged for no other reason, because a busy loop runs fastest in a small region.
//!
//! A new region is checked against memory before it is used, like any other. So it does not matter
//! what the guest has done in the meantime, or when a compilation ends.

use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use cranelift_codegen::ir::Function;
use rustc_hash::FxHashSet;

use crate::assumptions::AssumptionRecorder;
use crate::background::ThreadPermit;
use crate::budget::Budget;
use crate::cache::{Cache, Region, RegionId, Role, Waste};
use crate::call::RegionPath;
use crate::compile;
use crate::guest::{Guest, GuestAddress};
use crate::host::{self, Code, Effort, SharedCode, Trampoline};
use crate::memory::Memory;
use crate::plan::Plan;
use crate::profile::{Frontier, Position, Profile};
use crate::thresholds::Thresholds;

/// The waste at which a region is compiled again doubles with each time, up to so many times.
const MAX_DOUBLINGS: u32 = 24;

/// How a translator has its code compiled. None of it changes a result.
#[derive(Clone, Default)]
pub struct CompileOptions {
    /// The translator looks here before it compiles a region, and adds what it does compile.
    pub shared_code: Option<SharedCode>,
    /// A region is compiled on a thread of its own, unless so many such threads are running in the
    /// whole process already. With 0, the translator starts no thread.
    pub spare_threads: usize,
}

/// What was compiled during one [`crate::Translator::run`].
#[derive(Debug, Default)]
pub struct CompileReport {
    /// The number of new regions.
    pub regions: u64,
    /// The host time that the calling thread spent on compiling.
    pub time: Duration,
    /// Why the host cannot run generated code. From then on the translator only interprets.
    pub failure: Option<String>,
}

/// A region that is yet to be added to the cache, and the regions that it is to replace.
struct NewRegion {
    region: Region,
    replaced: Vec<RegionId>,
}

struct CompiledFunction {
    code: Arc<Code>,
    trampoline: Trampoline,
}

/// A region whose function another thread is compiling.
struct Job {
    new: NewRegion,
    thread: JoinHandle<Result<CompiledFunction, String>>,
}

/// What a compilation needs of the run that it is part of.
pub(crate) struct Circumstances<'a, M, G> {
    pub guest: &'a G,
    pub memory: &'a mut M,
    pub thresholds: &'a Thresholds,
}

#[derive(Default)]
pub(crate) struct Compiler {
    pub cache: Cache,
    pub profile: Profile,
    pub options: CompileOptions,
    /// This is `None` until the first region has been compiled.
    pub trampoline: Option<Trampoline>,
    pub budget: Budget,
    /// The hot code cannot have earned its price before so many credits have been earned in all.
    next_choice: u64,
    /// Where the last choice of hot code ended, if it was lukewarm and has been compiled.
    frontier: Option<Frontier>,
    job: Option<Box<Job>>,
    /// What has been compiled since this was last taken.
    pub report: Option<Box<CompileReport>>,
    /// Whether the host has turned out to be unable to run generated code.
    pub has_failed: bool,
}

impl Compiler {
    #[inline]
    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    /// Whether the hot code is worth choosing now.
    #[inline]
    pub fn is_choice_due(&self, thresholds: &Thresholds) -> bool {
        self.budget.interpreted >= thresholds.warm_up.max(self.next_choice)
            && self.budget.balance(thresholds) > 0
    }

    /// Compiles hot code, if there is some and it can be paid for, and tells whether it has. The
    /// guest stands at `present`.
    #[cold]
    pub fn compile_hot_code<M: Memory, G: Guest<M>>(
        &mut self,
        present: GuestAddress,
        run: Circumstances<M, G>,
    ) -> bool {
        let thresholds = run.thresholds;
        let present = Position::of::<M, G>(present);
        let permit = ThreadPermit::take(self.options.spare_threads);
        let limit = self.budget.limit_for_region(thresholds);
        let size = thresholds.affordable_size(limit, permit.is_some());
        let frontier = self.frontier.take();
        let choice = self.profile.choose(present, frontier, size, thresholds);
        let mut chosen = choice.addresses;
        let effort = choice.effort;
        let earned = self.profile.earnings(&chosen, thresholds);
        let price = thresholds.price(chosen.len(), effort, permit.is_some());
        if chosen.is_empty() || earned < price {
            // Choosing takes time too, so it is not tried again for a small shortfall.
            let shortfall = price.saturating_sub(earned).max(price / 8);
            let least_wait = thresholds.wait_after_choice(self.profile.hot_count());
            self.next_choice = self.budget.interpreted + shortfall.max(least_wait);
            return false;
        }
        self.frontier = choice.frontier;
        // A small program's regions are merged instead, and copies would only take their entries.
        if !choice.is_compact {
            self.profile.add_shared_routines(&mut chosen);
        }
        let replaced = Vec::new();
        self.compile(chosen, replaced, effort, permit, run);
        true
    }

    /// Blames the last region of `path` for credits that were wasted by chaining.
    #[cold]
    pub fn blame_for_chaining<M: Memory, G: Guest<M>>(
        &mut self,
        path: RegionPath,
        credits: u64,
        run: Circumstances<M, G>,
    ) {
        let merged_size = self.size_of(path.last) + self.size_of(path.previous);
        if merged_size <= run.thresholds.region_size
            && let Some(region) = self.cache.region(path.last)
        {
            if !region.waste.neighbours.contains(&path.previous) {
                region.waste.neighbours.push(path.previous);
            }
            region.waste.credits += credits;
            self.recompile_if_due(path.last, run);
        }
    }

    /// Blames a region for credits that were wasted by leaving an access to the interpreter, in the
    /// instruction at `address`.
    #[cold]
    pub fn blame_for_trap<M: Memory, G: Guest<M>>(
        &mut self,
        id: RegionId,
        address: GuestAddress,
        credits: u64,
        run: Circumstances<M, G>,
    ) {
        if let Some(region) = self.cache.region(id)
            && let Some(instruction) = region.instruction(address)
            && instruction.could_use_port
        {
            self.profile.record_trap(address);
            region.waste.credits += credits;
            self.recompile_if_due(id, run);
        }
    }

    /// Compiles a region again, together with its neighbours, if it has wasted what that costs.
    fn recompile_if_due<M: Memory, G: Guest<M>>(&mut self, id: RegionId, run: Circumstances<M, G>) {
        let thresholds = run.thresholds;
        let Some(Region { waste, .. }) = self.cache.region(id) else {
            return;
        };
        let wasted_credits = waste.credits;
        let doublings = waste.recompilations.min(MAX_DOUBLINGS);
        let neighbours = waste.neighbours.clone();

        let mut merged = vec![id];
        let mut merged_size = self.size_of(id);
        for neighbour in neighbours {
            let size = self.size_of(neighbour);
            if neighbour != id && merged_size + size <= thresholds.region_size {
                merged.push(neighbour);
                merged_size += size;
            }
        }
        let is_in_background = self.options.spare_threads > 0;
        let price = thresholds.price(merged_size, Effort::Full, is_in_background);
        let is_due = wasted_credits >= price.max(thresholds.waste_interval) << doublings;
        if !is_due || self.budget.balance(thresholds) == 0 || self.is_busy() || self.has_failed {
            return;
        }

        let mut chosen = FxHashSet::default();
        for &id in &merged {
            if let Some(region) = self.cache.region(id) {
                chosen.extend(region.instructions.iter().map(|known| known.address));
                region.waste.recompilations += 1;
            }
        }
        let permit = ThreadPermit::take(self.options.spare_threads);
        self.compile(chosen, merged, Effort::Full, permit, run);
    }

    /// The number of instructions in a region, which is 0 if it has been dropped.
    fn size_of(&mut self, id: RegionId) -> usize {
        let region = self.cache.region(id);
        region.map_or(0, |region| region.instructions.len())
    }

    /// Makes a region of the chosen instructions, in the background if there is a permit.
    fn compile<M: Memory, G: Guest<M>>(
        &mut self,
        chosen: FxHashSet<GuestAddress>,
        replaced: Vec<RegionId>,
        effort: Effort,
        permit: Option<ThreadPermit>,
        run: Circumstances<M, G>,
    ) {
        let start = Instant::now();
        self.budget.spent += run.thresholds.price(chosen.len(), effort, permit.is_some());
        let mut addresses: Vec<GuestAddress> = chosen.into_iter().collect();
        addresses.sort_unstable();
        for &address in &addresses {
            self.profile.cool(Position::of::<M, G>(address));
        }
        match self.build(&addresses, effort, run) {
            Ok((region, function)) => {
                self.submit(NewRegion { region, replaced }, function, effort, permit)
            }
            Err(cause) => self.fail(cause),
        }
        self.report.get_or_insert_default().time += start.elapsed();
    }

    /// Plans a region, and writes its function unless no instruction can be translated.
    fn build<M: Memory, G: Guest<M>>(
        &mut self,
        addresses: &[GuestAddress],
        effort: Effort,
        run: Circumstances<M, G>,
    ) -> Result<(Region, Option<Function>), String> {
        let target = host::instruction_set()?.frontend_config();
        // Other regions may jump to the entries that there are now, so those stay entries.
        let mut old_entries = FxHashSet::default();
        for &address in addresses {
            let role = self.cache.coverage(address).map(|coverage| coverage.role);
            if let Some(Role::Entry { .. }) = role {
                old_entries.insert(address);
            }
        }
        self.cache.note_stamp(run.memory);
        let recorder = AssumptionRecorder::new(run.memory, &mut self.cache.memory_facts);
        let mut nodes =
            compile::survey_instructions(run.guest, addresses, &self.profile, &recorder);
        for node in &mut nodes {
            node.is_entry = old_entries.contains(&node.address);
        }
        let plan = Plan::new(nodes, &self.profile, G::REGISTERS.len(), effort);
        let has_entry = plan.entries().next().is_some();
        let function = has_entry.then(|| compile::build(target, run.guest, &plan, &recorder));
        let region = Region {
            code: None,
            instructions: plan.instructions(),
            assumptions: recorder.finish(),
            checked_at: None,
            waste: Waste::default(),
        };
        Ok((region, function))
    }

    fn submit(
        &mut self,
        new: NewRegion,
        function: Option<Function>,
        effort: Effort,
        permit: Option<ThreadPermit>,
    ) {
        let Some(function) = function else {
            return self.add_to_cache(new);
        };
        let shared_code = self.options.shared_code.clone();
        let compile = move || {
            Ok(CompiledFunction {
                code: Code::new(shared_code.as_ref(), function, effort)?,
                trampoline: host::trampoline()?,
            })
        };
        let Some(permit) = permit else {
            return self.finish(new, compile());
        };
        match permit.spawn(compile) {
            Some(thread) => self.job = Some(Box::new(Job { new, thread })),
            // The code will grow hot again, and is then compiled on this thread.
            None => self.options.spare_threads = 0,
        }
    }

    /// Takes in the region that is being compiled in the background, if that is ready.
    #[inline]
    pub fn poll(&mut self) {
        if self
            .job
            .as_ref()
            .is_some_and(|job| job.thread.is_finished())
        {
            self.finish_job();
        }
    }

    /// Takes in the region that is being compiled in the background, and waits for it if need be.
    #[cold]
    pub fn finish_job(&mut self) {
        if let Some(job) = self.job.take() {
            match job.thread.join() {
                Ok(compiled) => self.finish(job.new, compiled),
                Err(panic) => std::panic::resume_unwind(panic),
            }
        }
    }

    fn finish(&mut self, mut new: NewRegion, compiled: Result<CompiledFunction, String>) {
        match compiled {
            Ok(compiled) => {
                self.trampoline = Some(compiled.trampoline);
                new.region.code = Some(compiled.code);
                self.report.get_or_insert_default().regions += 1;
                self.add_to_cache(new);
            }
            Err(cause) => self.fail(cause),
        }
    }

    fn add_to_cache(&mut self, mut new: NewRegion) {
        for id in new.replaced {
            if let Some(old) = self.cache.region(id) {
                let recompilations = &mut new.region.waste.recompilations;
                *recompilations = old.waste.recompilations.max(*recompilations);
            }
            self.cache.remove(id);
        }
        self.cache.add(new.region);
    }

    fn fail(&mut self, cause: String) {
        self.has_failed = true;
        self.report.get_or_insert_default().failure = Some(cause);
    }
}
