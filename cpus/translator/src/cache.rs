//! The translated regions, and what each takes for granted about memory.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

use crate::compile;
use crate::emitter::Assumptions;
use crate::guest::{Guest, Place, Unit, Window};
use crate::host::{Code, Entry};
use crate::plan::Plan;

/// Bytes of host code for one processor. Past them all its regions are dropped, and the hot ones made again.
const CODE_LIMIT: usize = 4 << 20;

/// Regions that the rewriting of one unit may drop, before that unit is taken for data.
const MAX_REWRITES: u8 = 3;

/// What a region holds true of memory.
#[derive(Default)]
struct Premises {
    /// Units that can be read without the board, each with its value if that matters.
    units: RefCell<Vec<(u32, Option<u16>)>>,
    all_readable: Cell<bool>,
}

/// What a look-up needs is kept apart from the rest, so that the table stays in the host's cache.
pub(crate) struct Region {
    pub entry: Entry,
    /// The cycles that must be left for it to be entered.
    pub need: u64,
    body: Box<Body>,
}

struct Body {
    code: std::sync::Arc<Code>,
    places: Vec<Place>,
    premises: Premises,
}

#[derive(Default)]
pub(crate) struct Cache {
    pub regions: FxHashMap<Place, Region>,
    /// Of the memory for which the regions are known to be right.
    stamp: Option<u64>,
    rewrites: FxHashMap<u32, u8>,
}

impl Cache {
    /// Drops the regions that memory no longer bears out.
    #[inline]
    pub fn check<U: Unit>(&mut self, window: &mut Window<U>) {
        if self.stamp.replace(window.stamp) != Some(window.stamp) {
            self.check_all(window);
        }
    }

    #[cold]
    fn check_all<U: Unit>(&mut self, window: &mut Window<U>) {
        let (mut all_readable, rewrites) = (None, &mut self.rewrites);
        self.regions.retain(|_, region| {
            let premises = &mut region.body.premises;
            let mut holds = !premises.all_readable.get()
                || *all_readable.get_or_insert_with(|| window.is_all_readable());
            for &(address, assumed) in premises.units.get_mut().iter() {
                match (window.readable(address), assumed) {
                    (Some(value), Some(assumed)) if value != assumed => {
                        rewrites
                            .entry(address)
                            .and_modify(|count| *count = count.saturating_add(1))
                            .or_insert(1);
                        holds = false;
                    }
                    (value, _) => holds &= value.is_some(),
                }
            }
            holds
        });
        // The memory may be a copy, made before some of them were.
        self.regions
            .values()
            .for_each(|region| region.body.premises.flag(window));
    }

    /// The most instructions that a plan shares with one region.
    pub fn overlap(&self, plan: &Plan) -> usize {
        let shared = |region: &Region| {
            region
                .body
                .places
                .iter()
                .filter(|place| plan.nodes.contains_key(place))
                .count()
        };
        self.regions.values().map(shared).max().unwrap_or(0)
    }

    /// Compiles a region. Says whether its first instruction could be translated.
    pub fn add<G: Guest>(
        &mut self,
        guest: &G,
        window: &mut Window<G::Unit>,
        plan: &Plan,
    ) -> Result<bool, String> {
        let all_readable = window.is_all_readable();
        let reader = Reader {
            window,
            rewrites: &self.rewrites,
            all_readable,
            premises: Premises::default(),
        };
        let mut need = 0;
        let code = Code::new(|function, target| {
            need = compile::build(function, target, guest, plan, &reader)
        })?;
        if need == 0 {
            return Ok(false);
        }
        let premises = reader.premises;
        premises.units.borrow_mut().sort_unstable();
        premises.units.borrow_mut().dedup();
        premises.flag(window);
        if self
            .regions
            .values()
            .map(|region| region.body.code.bytes)
            .sum::<usize>()
            + code.bytes
            > CODE_LIMIT
        {
            self.regions.clear();
        }
        let body = Box::new(Body {
            code,
            places: plan.order.clone(),
            premises,
        });
        self.regions.insert(
            plan.root,
            Region {
                entry: body.code.entry,
                need,
                body,
            },
        );
        Ok(true)
    }
}

impl Premises {
    fn flag<U: Unit>(&self, window: &mut Window<U>) {
        for &(address, _) in self
            .units
            .borrow()
            .iter()
            .filter(|(_, value)| value.is_some())
        {
            window.traps[address as usize] =
                window.traps[address as usize] | Window::<U>::CODE.into();
        }
    }
}

/// Answers a translation's questions about memory, and keeps the answers.
struct Reader<'a, 'w, U> {
    window: &'a Window<'w, U>,
    rewrites: &'a FxHashMap<u32, u8>,
    all_readable: bool,
    premises: Premises,
}

impl<U: Unit> Assumptions for Reader<'_, '_, U> {
    fn code(&self, address: u32) -> Option<u16> {
        let is_steady = self
            .rewrites
            .get(&address)
            .is_none_or(|&count| count < MAX_REWRITES);
        let value = self.window.readable(address).filter(|_| is_steady)?;
        self.premises
            .units
            .borrow_mut()
            .push((address, Some(value)));
        Some(value)
    }

    fn is_readable(&self, address: Option<u32>) -> bool {
        match address {
            Some(address) if self.window.readable(address).is_none() => return false,
            Some(address) => self.premises.units.borrow_mut().push((address, None)),
            None if self.all_readable => self.premises.all_readable.set(true),
            None => return false,
        }
        true
    }
}
