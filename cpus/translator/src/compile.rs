//! From a plan to a function: paths, exits and the budget.
//!
//! One host register, the **fuel**, holds the cycles left in its high half and counts instructions in its low. It is
//! brought up to date only where paths meet, and tested only where a loop closes.

use std::cell::RefCell;

use cranelift_codegen::ir::{Block, Function, InstBuilder};
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::emitter::{Assumptions, Emitter, Pointers, Register};
use crate::guest::{Guest, Place, Unit};
use crate::plan::Plan;
use crate::value::Val;
use crate::value::Width::I64;

/// Where the cycles lie in the fuel.
pub(crate) const CYCLE_SHIFT: u32 = 32;

/// Set in a region's result, above the place, where the interpreter is to run the instruction there.
pub(crate) const INTERPRET: u64 = 1 << 32;

/// Writes the body of a [`crate::host::Entry`]. Gives the most cycles that it runs without testing its fuel, which is 0
/// where it can run nothing.
pub(crate) fn build<G: Guest>(
    function: &mut Function,
    target: TargetFrontendConfig,
    guest: &G,
    plan: &Plan,
    assumptions: &dyn Assumptions,
) -> u64 {
    let mut scratch = FunctionBuilderContext::new();
    let mut builder = FunctionBuilder::new(function, &mut scratch);
    let [entry, body, exit] = [(); 3].map(|()| builder.create_block());
    builder.append_block_params_for_function_params(entry);
    builder.func.layout.append_block(entry);
    builder.seal_block(entry);
    let &[state, tables, units, traps, tank] = builder.block_params(entry) else {
        unreachable!("see `Entry`")
    };
    let [fuel, result] = [(); 2].map(|()| builder.declare_var(I64.host_type()));
    let registers = G::REGISTERS.iter().map(|&width| {
        let variable = builder.declare_var(width.host_type());
        Register {
            variable,
            width,
            is_used: false,
            is_changed: false,
        }
    });
    let e = &Emitter {
        registers: RefCell::new(registers.collect()),
        builder: RefCell::new(Some(builder)),
        pointers: Pointers {
            state,
            tables,
            units,
            traps,
        },
        effects: RefCell::default(),
        latest: RefCell::new(vec![None; G::REGISTERS.len()]),
        parts: RefCell::default(),
        expected: RefCell::default(),
        assumptions,
        unit: G::Unit::WIDTH,
    };
    let (joins, begun, cycles) = Default::default();
    let mut region = Region {
        e,
        plan,
        fuel,
        result,
        exit,
        joins,
        begun,
        cycles,
    };
    e.builder().switch_to_block(body);
    region.go_to(guest, plan.root, 0, false);

    // Only now is it known which registers have to be loaded and stored.
    e.builder().switch_to_block(entry);
    for index in 0..G::REGISTERS.len() {
        let Register {
            variable,
            is_used,
            is_changed,
            ..
        } = e.registers.borrow()[index];
        if is_used || is_changed {
            region.define(variable, G::load(e, index));
        }
    }
    let first = e.builder().ins().load(
        I64.host_type(),
        cranelift_codegen::ir::MemFlagsData::trusted(),
        tank,
        0,
    );
    e.builder().def_var(fuel, first);
    e.builder().ins().jump(body, &[]);

    e.builder().switch_to_block(exit);
    e.builder().seal_all_blocks();
    region.forget();
    for index in 0..G::REGISTERS.len() {
        if e.registers.borrow()[index].is_changed {
            G::store(e, index, e.get(index));
        }
    }
    e.store(e.computed(I64, tank), 0, region.value_of(fuel));
    let result = region.value_of(result).value();
    e.builder().ins().return_(&[result]);
    e.builder
        .take()
        .expect("the function is unfinished")
        .finalize(target);
    plan.longest_path(&region.cycles)
}

struct Region<'e> {
    e: &'e Emitter<'e>,
    plan: &'e Plan,
    fuel: Variable,
    result: Variable,
    exit: Block,
    joins: FxHashMap<Place, Block>,
    begun: FxHashSet<Place>,
    /// The most that each translated instruction takes.
    cycles: FxHashMap<Place, u64>,
}

/// `owed` is what the path so far has yet to take from the fuel. Each method ends the block that it is called in.
impl<'e> Region<'e> {
    fn value_of(&self, variable: Variable) -> Val<'e> {
        self.e.computed(I64, self.e.builder().use_var(variable))
    }

    fn define(&self, variable: Variable, value: Val<'e>) {
        let value = value.value();
        self.e.builder().def_var(variable, value);
    }

    fn pay(&self, owed: Val<'e>) -> Val<'e> {
        let fuel = self.value_of(self.fuel) - owed;
        self.define(self.fuel, fuel);
        fuel
    }

    /// Where paths meet, what one of them knew no longer holds.
    fn forget(&self) {
        self.e.latest.borrow_mut().fill(None);
        self.e.parts.borrow_mut().clear();
    }

    fn open(&self, block: Block) {
        self.e.builder().seal_block(block);
        self.e.builder().switch_to_block(block);
    }

    fn leave(&self, result: Val<'e>, owed: i64) {
        let block = self.e.builder().current_block();
        block
            .into_iter()
            .for_each(|block| self.e.builder().set_cold_block(block));
        self.pay(self.e.constant(I64, owed));
        self.define(self.result, result.to(I64));
        self.e.builder().ins().jump(self.exit, &[]);
    }

    /// Runs `yes` and `no` on the two paths from `condition`.
    fn fork(
        &mut self,
        condition: Val<'e>,
        yes: impl FnOnce(&mut Self),
        no: impl FnOnce(&mut Self),
    ) {
        let (condition, [taken, other]) = (
            condition.value(),
            [(); 2].map(|()| self.e.builder().create_block()),
        );
        self.e
            .builder()
            .ins()
            .brif(condition, taken, &[], other, &[]);
        let known = (
            self.e.latest.borrow().clone(),
            self.e.parts.borrow().clone(),
        );
        self.open(taken);
        yes(self);
        (*self.e.latest.borrow_mut(), *self.e.parts.borrow_mut()) = known;
        self.open(other);
        no(self);
    }

    /// Goes on at `to`, within the region if it is one of the edges of `from`, from number `first` on.
    fn follow(&mut self, guest: &impl Guest, from: Place, first: usize, to: Val<'e>, owed: i64) {
        let edges = &self.plan.nodes[&from].edges;
        match (to.known(), edges.get(first)) {
            (Some(place), _)
                if let Some(edge) = edges.iter().find(|edge| u64::from(edge.to) == place) =>
            {
                self.go_to(guest, edge.to, owed, edge.is_back)
            }
            (None, Some(edge)) => self.fork(
                to.eq(i64::from(edge.to)),
                |own| own.go_to(guest, edge.to, owed, edge.is_back),
                |own| own.follow(guest, from, first + 1, to, owed),
            ),
            _ => {
                let block = self.e.builder().create_block();
                self.e.builder().ins().jump(block, &[]);
                self.open(block);
                self.leave(to, owed)
            }
        }
    }

    fn go_to(&mut self, guest: &impl Guest, place: Place, owed: i64, is_back: bool) {
        let (e, is_new) = (self.e, self.begun.insert(place));
        if !self.plan.nodes[&place].is_join {
            // Both ways of a branch can lead to one place, which the plan has as one edge.
            return if is_new {
                self.instruction(guest, place, owed)
            } else {
                self.leave(e.constant(I64, place), owed)
            };
        }
        let (join, fuel) = (
            *self
                .joins
                .entry(place)
                .or_insert_with(|| e.builder().create_block()),
            self.pay(e.constant(I64, owed)),
        );
        if is_back {
            let (is_left, spent) = (fuel.ge(0).value(), e.builder().create_block());
            e.builder().ins().brif(is_left, join, &[], spent, &[]);
            self.open(spent);
            self.leave(e.constant(I64, place), 0);
        } else {
            e.builder().ins().jump(join, &[]);
        }
        if is_new {
            e.builder().switch_to_block(join);
            self.forget();
            self.instruction(guest, place, 0);
        }
    }

    fn instruction(&mut self, guest: &impl Guest, place: Place, owed: i64) {
        let (e, given_up) = (
            self.e,
            self.e.constant(I64, INTERPRET as i64 | i64::from(place)),
        );
        e.expected.replace(
            self.plan.nodes[&place]
                .edges
                .iter()
                .map(|edge| edge.to)
                .collect(),
        );
        let (next, effects) = (guest.translate(e, place), e.effects.take());
        let rest = e.builder().create_block();
        e.builder().ins().jump(rest, &[]);
        if let Some(bail) = effects.bail {
            self.open(bail);
            self.leave(given_up, owed);
        }
        self.open(rest);
        let Some(next) = next else {
            return self.leave(given_up, owed);
        };

        effects
            .writes
            .into_iter()
            .for_each(|(pointer, value)| e.store(pointer, 0, value));
        for (index, value) in effects.registers {
            let variable = e.registers.borrow()[index].variable;
            self.define(variable, value);
            (
                e.registers.borrow_mut()[index].is_changed,
                e.latest.borrow_mut()[index],
            ) = (true, Some(value));
        }
        if let Some((cycles, _)) = effects.varying {
            self.pay(cycles.to(I64) << i64::from(CYCLE_SHIFT));
        }
        let most = effects.varying.map_or(0, |(_, most)| most)
            + effects.branch.map_or(0, |(.., cycles)| cycles);
        self.cycles.insert(place, effects.cycles + most);
        let owed = owed + ((effects.cycles as i64) << CYCLE_SHIFT) - 1;
        let Some((condition, target, cycles)) = effects.branch else {
            return self.follow(guest, place, 0, next, owed);
        };
        let taken = |own: &mut Self| {
            own.follow(
                guest,
                place,
                0,
                target,
                owed + ((cycles as i64) << CYCLE_SHIFT),
            )
        };
        let passed = |own: &mut Self| own.follow(guest, place, 0, next, owed);
        match condition.known() {
            Some(0) => passed(self),
            Some(_) => taken(self),
            None => self.fork(condition, taken, passed),
        }
    }
}
