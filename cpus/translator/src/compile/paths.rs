//! Emits the instructions of a region's plan, the jumps between them, and the count of their
//! cycles.
//!
//! One host register, the *fuel*, holds the cycles left and counts instructions, as [`crate::call`]
//! explains. It is brought up to date only where paths meet or leave. In between, what has yet to
//! be subtracted from the fuel is a constant that is known when compiling, and is called `unpaid`.
//!
//! The *guest* is the emulated processor, and a *region* is a host function that has been compiled
//! from its hot code. Its *plan* is a graph whose nodes are instructions, and its *entries* are the
//! nodes at which it can be started. An instruction *gives up* by leaving the region before it has
//! changed anything, so that the interpreter can run it.

use cranelift_codegen::ir::Block;

use super::exits::Exits;
use crate::call::{BEFORE_TRAP, CYCLE_SHIFT, GAVE_UP, OUT_OF_FUEL, fuel_for};
use crate::emitter::{Branch, Emitter};
use crate::guest::GuestAddress;
use crate::instrumented::CountedPath;
use crate::plan::{Node, NodeId, Plan};
use crate::value::Val;
use crate::value::Width::I64;

/// Emits the guest's instruction at an address, as [`crate::Guest::translate`] does.
type Translate<'e> = &'e dyn Fn(&'e Emitter<'e>, GuestAddress) -> Option<Val<'e>>;

/// Emits the paths of a plan. Each method that takes `unpaid` ends the block that it is called in,
/// unless it says otherwise.
pub(super) struct PathBuilder<'e> {
    emitter: &'e Emitter<'e>,
    translate: Translate<'e>,
    plan: &'e Plan,
    exits: Exits<'e>,
    /// For each node, its own block if it is an entry or if several edges lead to it. Any other
    /// node is emitted straight after the one that leads to it.
    blocks: Vec<Option<Block>>,
    is_emitted: Vec<bool>,
    give_ups: Vec<GiveUp>,
}

/// The way out for an instruction that gives up. It is emitted after all paths, because a block
/// cannot be broken off, and each further block takes time to compile.
struct GiveUp {
    block: Block,
    address: GuestAddress,
    unpaid: i64,
    counted: CountedPath,
}

impl<'e> PathBuilder<'e> {
    pub fn new(
        emitter: &'e Emitter<'e>,
        translate: Translate<'e>,
        plan: &'e Plan,
        exits: Exits<'e>,
    ) -> Self {
        let mut blocks = Vec::new();
        for node in &plan.nodes {
            let is_join = node.incoming_edges > 1 && node.survey.is_some();
            blocks.push((node.is_entry || is_join).then(|| emitter.new_block()));
        }
        Self {
            emitter,
            translate,
            plan,
            exits,
            blocks,
            is_emitted: vec![false; plan.nodes.len()],
            give_ups: Vec::new(),
        }
    }

    /// Emits every instruction, and gives the blocks of the entries in the order of their numbers.
    pub fn emit_all_paths(mut self) -> Vec<Block> {
        for id in 0..self.plan.nodes.len() {
            if let Some(block) = self.blocks[id] {
                self.emitter.builder().switch_to_block(block);
                self.emitter.forget_path();
                self.emit_instruction(id, 0);
            }
        }
        for give_up in &self.give_ups {
            self.emitter.enter(give_up.block);
            self.emitter.forget_path();
            self.emitter.path.borrow_mut().counted = give_up.counted;
            self.return_with(GAVE_UP | give_up.address, give_up.unpaid);
        }
        self.emitter.forget_path();
        let entries = self.plan.entries();
        entries.filter_map(|id| self.blocks[id]).collect()
    }

    fn constant(&self, bits: u64) -> Val<'e> {
        self.emitter.constant(I64, bits.cast_signed())
    }

    /// Subtracts from the fuel.
    fn pay(&self, amount: Val<'e>) {
        let emitter = self.emitter;
        emitter.assign(emitter.fuel, emitter.fuel_left() - amount);
    }

    /// Brings the fuel and the guest's state up to date, as they must be at the end of a path. The
    /// block goes on.
    fn settle(&self, unpaid: i64) {
        self.pay(self.emitter.constant(I64, unpaid));
        self.emitter.store_changed_registers();
        if let Some(counter) = self.emitter.path_counter.get() {
            counter.count_path(self.emitter);
        }
    }

    /// Like [`PathBuilder::settle`], where the path leaves the region.
    fn settle_for_exit(&self, unpaid: i64) {
        self.settle(unpaid);
        self.note_last_address();
    }

    /// Tells the counters, if there are any, which instruction ran last.
    fn note_last_address(&self) {
        if let Some(counter) = self.emitter.path_counter.get() {
            counter.note_last_address(self.emitter);
        }
    }

    /// Goes on at `target` after the instruction of `node`, which takes `cycles` on this way.
    fn follow(&mut self, node: &Node, target: Val<'e>, cycles: u64, edges: &[NodeId], unpaid: i64) {
        if let Some(counter) = self.emitter.path_counter.get() {
            counter.add_instruction(self.emitter, node.instruction.address, target, cycles);
        }
        // `unpaid` will be subtracted from the fuel. Taking 1 from it here thus adds 1 to the count
        // of instructions in the fuel's low bits.
        self.go_to(node, target, edges, unpaid + fuel_for(cycles) - 1);
    }

    fn return_with(&self, result: u64, unpaid: i64) {
        self.settle_for_exit(unpaid);
        self.exits.return_with(self.constant(result));
    }

    /// Leaves the region unless there is fuel for the path from a node to the next test. The block
    /// goes on.
    fn test_fuel(&self, id: NodeId, unpaid: i64) {
        let emitter = self.emitter;
        let node = &self.plan.nodes[id];
        emitter.store_changed_registers();
        // The count of instructions lies below the cycles, so the comparison leaves it out.
        let unpaid_cycles = (unpaid + (1 << CYCLE_SHIFT) - 1) >> CYCLE_SHIFT;
        let needed = fuel_for(node.cycles_needed + unpaid_cycles.cast_unsigned());
        let out_of_fuel_block = emitter.new_cold_block();
        let next_block = emitter.new_block();
        emitter.fork(
            emitter.fuel_left().ge(needed),
            next_block,
            out_of_fuel_block,
        );
        emitter.enter(out_of_fuel_block);
        self.return_with(OUT_OF_FUEL | node.address, unpaid);
        emitter.enter(next_block);
    }

    /// Emits the two paths that follow a condition. Cranelift lays `if_false` out straight after
    /// the test, so that should be the commoner.
    fn fork(
        &mut self,
        condition: Val<'e>,
        if_true: impl FnOnce(&mut Self),
        if_false: impl FnOnce(&mut Self),
    ) {
        let emitter = self.emitter;
        emitter.store_changed_registers();
        let true_block = emitter.new_block();
        let false_block = emitter.new_block();
        emitter.fork(condition, true_block, false_block);
        let known_at_fork = emitter.path.borrow().clone();
        emitter.enter(true_block);
        if_true(self);
        emitter.path.replace(known_at_fork);
        emitter.enter(false_block);
        if_false(self);
    }

    /// Goes on at `target`: directly if one of `edges` leads there, and otherwise by a look-up.
    fn go_to(&mut self, from: &Node, target: Val<'e>, edges: &[NodeId], unpaid: i64) {
        if let Some(address) = target.known() {
            let nodes = &self.plan.nodes;
            let by_edge = edges.iter().find(|&&id| nodes[id].address == address);
            // An entry has its own test of the fuel, so any instruction may jump to it.
            let entry = self.plan.node_at(address).filter(|&id| nodes[id].is_entry);
            return match by_edge.copied().or(entry) {
                Some(id) => self.take_edge(id, unpaid),
                None => self.leave_for(address, unpaid),
            };
        }
        let Some((&id, other_edges)) = edges.split_first() else {
            let has_edge = |&successor: &GuestAddress| {
                let mut targets = from.edges.iter();
                targets.any(|&id| self.plan.nodes[id].address == successor)
            };
            if !from.edges.is_empty() && from.instruction.successors.iter().all(has_edge) {
                self.emitter.mark_block_as_cold();
            }
            self.settle_for_exit(unpaid);
            return self.exits.look_up(target);
        };
        self.fork(
            target.ne(self.plan.nodes[id].address.cast_signed()),
            |paths| paths.go_to(from, target, other_edges, unpaid),
            |paths| paths.take_edge(id, unpaid),
        );
    }

    /// Goes on by a look-up, in a block that is laid out apart from the region's own paths.
    fn leave_for(&self, address: GuestAddress, unpaid: i64) {
        let block = self.emitter.new_cold_block();
        self.emitter.jump(block, &[]);
        self.emitter.enter(block);
        self.settle_for_exit(unpaid);
        self.exits.look_up(self.constant(address));
    }

    fn take_edge(&mut self, id: NodeId, unpaid: i64) {
        let node = &self.plan.nodes[id];
        if node.survey.is_none() && node.instruction.always_traps {
            self.return_with(BEFORE_TRAP | node.address, unpaid);
        } else if node.survey.is_none() {
            self.return_with(GAVE_UP | node.address, unpaid);
        } else if let Some(block) = self.blocks[id] {
            self.settle(unpaid);
            self.emitter.path.borrow_mut().counted.mark_as_counted();
            // Such a node may end the run where it is not known which way led there.
            if node.tests_fuel {
                self.note_last_address();
            }
            if node.is_entry {
                self.test_fuel(id, 0);
            }
            self.emitter.jump(block, &[]);
        } else if self.is_emitted[id] {
            // Both ways of a branch lead to one address, which the plan has as a single edge.
            self.leave_for(node.address, unpaid);
        } else {
            self.emit_instruction(id, unpaid);
        }
    }

    /// Emits one instruction, and then all that follows it up to the next nodes with blocks.
    fn emit_instruction(&mut self, id: NodeId, mut unpaid: i64) {
        let emitter = self.emitter;
        let node = &self.plan.nodes[id];
        let survey = node.survey.as_ref().expect("the node can be translated");
        self.is_emitted[id] = true;
        if node.tests_fuel {
            self.test_fuel(id, unpaid);
        }
        if survey.uses_port {
            // The time of the access is told from the fuel.
            self.pay(emitter.constant(I64, unpaid));
            unpaid = 0;
        }
        emitter.current.replace(node.instruction.clone());
        let next = (self.translate)(emitter, node.address);
        let effects = emitter.effects.take();

        if let Some(block) = effects.give_up_block {
            self.give_ups.push(GiveUp {
                block,
                address: node.address,
                unpaid,
                counted: emitter.path.borrow().counted,
            });
        }
        let Some(next) = next else {
            return self.return_with(GAVE_UP | node.address, unpaid);
        };
        assert!(
            effects.most_cycles() <= survey.most_cycles && effects.uses_port == survey.uses_port,
            "knowing a register's value must not lengthen an instruction, or change its ports"
        );

        emitter.commit(&effects);
        if let Some(varying) = effects.varying_cycles {
            self.pay(varying.cycles.to(I64) << i64::from(CYCLE_SHIFT));
        }
        match effects.branch {
            Some(branch) => self.emit_branch(branch, next, effects.cycles, node, unpaid),
            None => self.follow(node, next, effects.cycles, &node.edges, unpaid),
        }
    }

    fn emit_branch(
        &mut self,
        branch: Branch<'e>,
        next: Val<'e>,
        cycles: u64,
        node: &Node,
        unpaid: i64,
    ) {
        // A computed target is not compared with the next instruction, which has only one edge.
        let mut taken_edges = node.edges.clone();
        if branch.target.known().is_none() && branch.condition.known().is_none() {
            taken_edges.retain(|&id| Some(self.plan.nodes[id].address) != next.known());
        }
        let cycles_if_taken = cycles + branch.extra_cycles;
        let take = |paths: &mut Self| {
            paths.follow(node, branch.target, cycles_if_taken, &taken_edges, unpaid)
        };
        let fall_through = |paths: &mut Self| paths.follow(node, next, cycles, &node.edges, unpaid);
        let usual_successor = node.instruction.successors.first();
        let is_usually_taken = usual_successor.is_some_and(|&usual| Some(usual) != next.known());
        match branch.condition.known() {
            Some(0) => fall_through(self),
            Some(_) => take(self),
            None if is_usually_taken => self.fork(branch.condition.eq(0), fall_through, take),
            None => self.fork(branch.condition, take, fall_through),
        }
    }
}
