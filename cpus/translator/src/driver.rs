//! The choice, place by place, between a region, the interpreter, and the work of making a region.
//!
//! Translation is paid for beforehand: each interpreted instruction earns a **credit**, and a region costs about as
//! many as the interpreter would run in the time that it takes to compile. So short runs compile nothing, and no
//! program, however it rewrites itself, spends much longer being translated than being interpreted.

use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use crate::cache::{Cache, Region};
use crate::compile::{CYCLE_SHIFT, INTERPRET};
use crate::guest::{Guest, Place, Window};
use crate::plan::Profile;

/// Instructions that the interpreter runs, at most, before a region is looked for again.
const STRETCH: u64 = 512;

/// Instructions of a budget too short to be worth a search for a region.
const SHORT_BUDGET: u64 = 48;

/// Instructions that are run singly in that search.
const SEARCH: u32 = 24;

/// Places that are remembered. Past them the heat and the profile start afresh.
const MAX_PLACES: usize = 1 << 16;

/// Cycles that fit the fuel.
const MAX_BUDGET: u64 = 1 << 30;

/// How much evidence translation waits for. The figures count instructions.
#[derive(Clone, Copy, Debug)]
pub struct Patience {
    /// Interpreted before anything is looked at.
    warm_up: u64,
    /// Interpreted from a place before it is traced.
    heat: u64,
    /// Traced from a place before it is compiled. Each visit counts as at least `least_visit`.
    trace: u64,
    least_visit: u64,
    /// The credit that a region costs, and what each of its instructions adds.
    region_cost: u64,
    instruction_cost: u64,
}

impl Patience {
    pub const USUAL: Self = Self {
        warm_up: 500_000,
        heat: 30_000,
        trace: 8_192,
        least_visit: 64,
        region_cost: 100_000,
        instruction_cost: 10_000,
    };

    /// Translates whatever it has seen once, to test the translator.
    pub const NONE: Self = Self {
        warm_up: 0,
        heat: 0,
        trace: 40,
        least_visit: 40,
        region_cost: 0,
        instruction_cost: 0,
    };
}

/// What one [`Translator::run`] did.
#[derive(Debug, Default)]
pub struct Tally {
    /// Instructions run as host code.
    pub translated: u64,
    pub compiled: Option<Box<Compiled>>,
}

#[derive(Debug, Default)]
pub struct Compiled {
    pub regions: u64,
    pub time: Duration,
    /// Why the translator has just given up for good.
    pub failure: Option<String>,
}

/// A place at which a region may come to start.
#[derive(Default)]
struct Candidate {
    heat: u64,
    traced: u64,
    /// The credit that its region was last found to cost.
    price: u64,
    /// The heat that it needs besides, for the part of its region that others have too.
    overlap: u64,
    /// How often it has turned out not to be translatable.
    refusals: u8,
}

/// The translations of one processor's code. It holds nothing that changes an answer.
#[derive(Default)]
pub struct Translator {
    cache: Cache,
    profile: Profile,
    candidates: FxHashMap<Place, Candidate>,
    interpreted: u64,
    spent: u64,
    has_failed: bool,
}

impl Translator {
    /// Does what [`Guest::interpret`] does.
    #[inline]
    pub fn run<G: Guest>(
        &mut self,
        guest: &mut G,
        window: &mut Window<G::Unit>,
        until: u64,
        patience: &Patience,
    ) -> Tally {
        let mut run = Run {
            own: self,
            guest,
            window,
            until,
            patience,
            tally: Tally::default(),
        };
        if run.warm_up().is_some() {
            run.own.cache.check(run.window);
            run.go();
        }
        run.tally
    }
}

struct Run<'a, 'w, G: Guest> {
    own: &'a mut Translator,
    guest: &'a mut G,
    window: &'a mut Window<'w, G::Unit>,
    until: u64,
    patience: &'a Patience,
    tally: Tally,
}

/// A method gives `None` where an instruction needs the board.
impl<G: Guest> Run<'_, '_, G> {
    #[inline]
    fn left(&self) -> u64 {
        self.until.saturating_sub(self.guest.counts().0)
    }

    /// Interprets for up to so many cycles.
    #[inline]
    fn interpret(&mut self, cycles: u64) -> Option<()> {
        let (start, instructions) = self.guest.counts();
        let until = start + cycles.min(self.left());
        self.guest.interpret(self.window, until);
        self.own.interpreted += self.guest.counts().1 - instructions;
        (self.guest.counts().0 >= until).then_some(())
    }

    #[inline]
    fn warm_up(&mut self) -> Option<()> {
        let cold = if self.own.has_failed {
            u64::MAX
        } else {
            self.patience.warm_up.saturating_sub(self.own.interpreted)
        };
        if cold > 0 {
            self.interpret(cold.saturating_mul(self.guest.shortest()).saturating_mul(2))?;
        }
        (self.left() > 0).then_some(())
    }

    #[inline]
    fn go(&mut self) -> Option<()> {
        // Instructions left in the search for a region, or for a branch back to where one might start.
        // A run begins wherever the last one ended, which is no reason to start a region there.
        let mut search = if self.patience.heat == 0 { 0 } else { SEARCH };
        let mut stride = 1;
        while self.left() > 0 {
            let Some(place) = self.guest.place() else {
                // That may last for one instruction or for thousands.
                self.interpret(stride)?;
                stride = (2 * stride).min(STRETCH * self.guest.shortest());
                continue;
            };
            stride = 1;
            if let Some(&Region { entry, need, .. }) = self.own.cache.regions.get(&place) {
                let Some(budget) = self.left().min(MAX_BUDGET).checked_sub(need) else {
                    return self.interpret(u64::MAX);
                };
                assert!(self.guest.span() <= self.window.units.len().min(self.window.traps.len()));
                let ((state, tables), mut fuel) =
                    (self.guest.pointers(), (budget << CYCLE_SHIFT) as i64);
                let (units, traps) = (
                    self.window.units.as_mut_ptr().cast(),
                    self.window.traps.as_ptr().cast(),
                );
                #[expect(unsafe_code, reason = "it calls generated code")]
                // SAFETY: the region is in the cache, the window covers the guest's span, and the guest answers for the rest.
                let result = unsafe { entry(state, tables, units, traps, &mut fuel) };
                let instructions = u64::from(fuel as u32);
                self.guest.arrive(
                    result as Place,
                    (budget as i64 - (fuel >> CYCLE_SHIFT)) as u64,
                    instructions,
                );
                self.tally.translated += instructions;
                search = 0;
                if result & INTERPRET != 0 {
                    self.interpret(1)?;
                } else if fuel < 0 && self.left() < need {
                    return self.interpret(u64::MAX);
                }
            } else if search == 0 {
                self.consider(place)?;
                search = SEARCH;
            } else if self.left() < SHORT_BUDGET * self.guest.shortest() && self.patience.heat != 0
            {
                return self.interpret(u64::MAX);
            } else {
                self.interpret(1)?;
                let went_back = self
                    .guest
                    .place()
                    .is_some_and(|next| next as u16 <= place as u16);
                search = if went_back { 0 } else { search - 1 };
            }
        }
        Some(())
    }

    /// Interprets from a place that has no region, and makes one there when it has earned it.
    #[inline]
    fn consider(&mut self, place: Place) -> Option<()> {
        let (patience, credit) = (
            self.patience,
            self.own.interpreted.saturating_sub(self.own.spent),
        );
        if self.own.candidates.len().max(self.own.profile.len()) > MAX_PLACES {
            (self.own.candidates, self.own.profile) = Default::default();
        }
        let candidate = self.own.candidates.entry(place).or_default();
        let is_hot = candidate.heat
            >= (patience.heat + u64::from(candidate.refusals)) << (2 * candidate.refusals);
        if is_hot && candidate.traced < patience.trace {
            return self.trace(place);
        }
        if is_hot
            && credit >= candidate.price
            && candidate.heat >= candidate.overlap
            && !self.own.has_failed
            && self.translate(place, credit)
        {
            return Some(());
        }
        let before = self.own.interpreted;
        let outcome = self.interpret(STRETCH.min(patience.trace) * self.guest.shortest());
        self.own.candidates.entry(place).or_default().heat += self.own.interpreted - before;
        outcome
    }

    /// Runs instructions singly, and notes where each leads.
    #[cold]
    fn trace(&mut self, root: Place) -> Option<()> {
        let (mut place, mut steps, mut outcome) = (Some(root), 0, Some(()));
        while let Some(from) = place.filter(|_| steps < self.patience.trace && self.left() > 0) {
            outcome = self.interpret(1);
            place = outcome.and(self.guest.place());
            self.own.profile.note(from, place);
            steps += 1;
        }
        self.own.candidates.entry(root).or_default().traced += steps.max(self.patience.least_visit);
        outcome
    }

    /// Says whether there is now a region at `root`.
    #[cold]
    fn translate(&mut self, root: Place, credit: u64) -> bool {
        let (plan, own) = (self.own.profile.plan(root), &mut *self.own);
        let candidate = own.candidates.entry(root).or_default();
        candidate.price =
            self.patience.region_cost + self.patience.instruction_cost * plan.order.len() as u64;
        candidate.overlap = self.patience.instruction_cost * own.cache.overlap(&plan) as u64;
        if candidate.price > credit || candidate.overlap > candidate.heat {
            return false;
        }
        own.spent += candidate.price;
        let (start, compiled) = (Instant::now(), self.tally.compiled.get_or_insert_default());
        let outcome = own.cache.add(self.guest, self.window, &plan);
        let is_made = outcome == Ok(true);
        let refusals = if is_made {
            0
        } else {
            (candidate.refusals + 1).min(16)
        };
        *candidate = Candidate {
            refusals,
            ..Candidate::default()
        };
        compiled.regions += u64::from(is_made);
        compiled.time += start.elapsed();
        (own.has_failed, compiled.failure) = (outcome.is_err(), outcome.err());
        is_made
    }
}
