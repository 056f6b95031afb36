//! Turns a plan into a host function: its paths, its exits, and the count of its cycles.
//!
//! One host register, the *fuel*, holds the cycles left in the budget in its high half, and counts
//! the instructions that have run in its low half. It is brought up to date only where paths meet,
//! and is tested only where a loop closes. In between, what has yet to be subtracted from the fuel
//! is a constant that is known when compiling, and is called `unpaid`.
//!
//! The *guest* is the emulated processor, and a *region* is a host function that has been compiled
//! from its hot code. A *plan* is the graph of the guest's instructions that one region is to have.
//! The *budget* is the cycles for which the region may run. An instruction *gives up* by leaving
//! the region before it has changed anything, so that the interpreter can run it.

use cranelift_codegen::ir::{Block, Function, InstBuilder};
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::emitter::{Arguments, Branch, Emitter, MemoryQueries};
use crate::guest::{Guest, GuestAddress};
use crate::memory::Memory;
use crate::plan::{Edge, Plan};
use crate::value::Val;
use crate::value::Width::I64;

/// The position of the cycles within the fuel.
pub(crate) const CYCLE_SHIFT: u32 = 32;

/// A region returns the guest address at which it stopped. This bit is also set if the interpreter
/// is to run the instruction there.
pub(crate) const INTERPRET: u64 = 1 << 63;

/// Emits the guest's instruction at an address, as [`Guest::translate`] does.
type Translate<'e> = &'e dyn Fn(&'e Emitter<'e>, GuestAddress) -> Option<Val<'e>>;

/// Writes the body of a [`crate::host::Entry`].
///
/// It gives the most cycles that the function runs without testing its fuel, which is 0 if the
/// function can run no instruction.
pub(crate) fn build<M: Memory, G: Guest<M>>(
    function: &mut Function,
    target: TargetFrontendConfig,
    guest: &G,
    plan: &Plan,
    memory: &dyn MemoryQueries,
) -> u64 {
    let mut scratch = FunctionBuilderContext::new();
    let mut builder = FunctionBuilder::new(function, &mut scratch);
    let entry = builder.create_block();
    let body = builder.create_block();
    let exit = builder.create_block();
    builder.append_block_params_for_function_params(entry);
    builder.func.layout.append_block(entry);
    builder.seal_block(entry);
    let &[state, tables, contents, read_map, write_map, fuel_pointer] = builder.block_params(entry)
    else {
        unreachable!("these are the parameters of an `Entry`")
    };
    let arguments = Arguments {
        state,
        tables,
        contents,
        read_map,
        write_map,
    };
    let fuel = builder.declare_var(I64.host_type());
    let result = builder.declare_var(I64.host_type());
    let emitter = &Emitter::new(builder, arguments, G::REGISTERS, M::LAYOUT, memory);
    let fuel_pointer = emitter.computed(I64, fuel_pointer);

    emitter.builder().switch_to_block(body);
    let mut paths = PathBuilder {
        emitter,
        translate: &|emitter, address| guest.translate(emitter, address),
        plan,
        fuel,
        result,
        exit,
        join_blocks: FxHashMap::default(),
        emitted: FxHashSet::default(),
        most_cycles: FxHashMap::default(),
    };
    let first_edge = Edge {
        target: plan.root,
        closes_loop: false,
    };
    paths.take_edge(first_edge, 0);

    // Only now is it known which registers have to be loaded and stored.
    emitter.builder().switch_to_block(entry);
    for index in 0..G::REGISTERS.len() {
        let register = emitter.register(index);
        if register.is_read || register.is_written {
            emitter.assign(register.variable, G::load_register(emitter, index));
        }
    }
    emitter.assign(fuel, emitter.load(I64, fuel_pointer, 0));
    emitter.builder().ins().jump(body, &[]);

    emitter.builder().switch_to_block(exit);
    emitter.builder().seal_all_blocks();
    emitter.forget_path();
    for index in 0..G::REGISTERS.len() {
        if emitter.register(index).is_written {
            G::store_register(emitter, index, emitter.get(index));
        }
    }
    emitter.store(fuel_pointer, 0, paths.read_variable(fuel));
    let result = paths.read_variable(result).value();
    emitter.builder().ins().return_(&[result]);
    emitter.finalize(target);
    plan.longest_path(&paths.most_cycles)
}

/// Emits the paths of a plan, depth first.
///
/// Each method that takes `unpaid` ends the block that it is called in.
struct PathBuilder<'e> {
    emitter: &'e Emitter<'e>,
    translate: Translate<'e>,
    plan: &'e Plan,
    fuel: Variable,
    /// What the function is to return.
    result: Variable,
    /// The block that stores the registers and returns.
    exit: Block,
    /// The block of each instruction to which several edges lead.
    join_blocks: FxHashMap<GuestAddress, Block>,
    emitted: FxHashSet<GuestAddress>,
    /// The most cycles that each translated instruction takes.
    most_cycles: FxHashMap<GuestAddress, u64>,
}

impl<'e> PathBuilder<'e> {
    fn read_variable(&self, variable: Variable) -> Val<'e> {
        let value = self.emitter.builder().use_var(variable);
        self.emitter.computed(I64, value)
    }

    fn constant(&self, bits: u64) -> Val<'e> {
        self.emitter.constant(I64, bits.cast_signed())
    }

    /// Subtracts from the fuel, and gives what is left.
    fn pay(&self, amount: Val<'e>) -> Val<'e> {
        let fuel = self.read_variable(self.fuel) - amount;
        self.emitter.assign(self.fuel, fuel);
        fuel
    }

    fn new_block(&self) -> Block {
        self.emitter.builder().create_block()
    }

    fn jump(&self, block: Block) {
        self.emitter.builder().ins().jump(block, &[]);
    }

    /// Goes on in a block to which no more jumps will be added.
    fn enter(&self, block: Block) {
        self.emitter.builder().seal_block(block);
        self.emitter.builder().switch_to_block(block);
    }

    /// Leaves the region, which returns `result`.
    fn leave(&self, result: Val<'e>, unpaid: i64) {
        let current_block = self.emitter.builder().current_block();
        if let Some(block) = current_block {
            self.emitter.builder().set_cold_block(block);
        }
        self.pay(self.emitter.constant(I64, unpaid));
        self.emitter.assign(self.result, result.to(I64));
        self.jump(self.exit);
    }

    /// Emits the two paths that follow a condition.
    fn fork(
        &mut self,
        condition: Val<'e>,
        if_true: impl FnOnce(&mut Self),
        if_false: impl FnOnce(&mut Self),
    ) {
        let condition = condition.value();
        let true_block = self.new_block();
        let false_block = self.new_block();
        self.emitter
            .builder()
            .ins()
            .brif(condition, true_block, &[], false_block, &[]);
        let known_at_fork = self.emitter.path.borrow().clone();
        self.enter(true_block);
        if_true(self);
        self.emitter.path.replace(known_at_fork);
        self.enter(false_block);
        if_false(self);
    }

    /// Goes on at `target`: within the region if one of `edges` leads there, and otherwise by
    /// leaving.
    fn go_to(&mut self, target: Val<'e>, edges: &[Edge], unpaid: i64) {
        if let Some(known_target) = target.known() {
            if let Some(&edge) = edges.iter().find(|edge| edge.target == known_target) {
                return self.take_edge(edge, unpaid);
            }
        } else if let Some((&edge, other_edges)) = edges.split_first() {
            return self.fork(
                target.eq(edge.target.cast_signed()),
                |paths| paths.take_edge(edge, unpaid),
                |paths| paths.go_to(target, other_edges, unpaid),
            );
        }
        // `leave` marks the current block as rarely run. That must not apply to the code that has
        // been emitted so far, so the exit gets a new block.
        let block = self.new_block();
        self.jump(block);
        self.enter(block);
        self.leave(target, unpaid);
    }

    fn take_edge(&mut self, edge: Edge, unpaid: i64) {
        let emitter = self.emitter;
        let address = edge.target;
        let is_new = self.emitted.insert(address);
        if !self.plan.nodes[&address].is_join {
            if is_new {
                self.emit_instruction(address, unpaid);
            } else {
                // Both ways of a branch lead to one address, which the plan has as a single edge.
                self.leave(self.constant(address), unpaid);
            }
            return;
        }

        let join_block = self.join_blocks.entry(address);
        let join_block = *join_block.or_insert_with(|| emitter.builder().create_block());
        let fuel = self.pay(emitter.constant(I64, unpaid));
        if edge.closes_loop {
            let has_fuel = fuel.ge(0).value();
            let out_of_fuel = self.new_block();
            emitter
                .builder()
                .ins()
                .brif(has_fuel, join_block, &[], out_of_fuel, &[]);
            self.enter(out_of_fuel);
            self.leave(self.constant(address), 0);
        } else {
            self.jump(join_block);
        }
        if is_new {
            emitter.builder().switch_to_block(join_block);
            emitter.forget_path();
            self.emit_instruction(address, 0);
        }
    }

    /// Emits one instruction, and then all that follows it.
    fn emit_instruction(&mut self, address: GuestAddress, unpaid: i64) {
        let emitter = self.emitter;
        let edges = &self.plan.nodes[&address].edges;
        // The guest's translation may ask where this instruction has been seen to lead.
        let targets = edges.iter().map(|edge| edge.target).collect();
        emitter.expected.replace(targets);
        let next = (self.translate)(emitter, address);
        let effects = emitter.effects.take();

        let interpret_here = self.constant(INTERPRET | address);
        let commit_block = self.new_block();
        self.jump(commit_block);
        if let Some(give_up_block) = effects.give_up_block {
            self.enter(give_up_block);
            self.leave(interpret_here, unpaid);
        }
        self.enter(commit_block);
        let Some(next) = next else {
            return self.leave(interpret_here, unpaid);
        };

        emitter.commit(&effects);
        if let Some(varying) = effects.varying_cycles {
            self.pay(varying.cycles.to(I64) << i64::from(CYCLE_SHIFT));
        }
        self.most_cycles.insert(address, effects.most_cycles());
        // `unpaid` will be subtracted from the fuel. Taking 1 from it here thus adds 1 to the count
        // of instructions in the fuel's low half.
        let unpaid = unpaid + fuel_for(effects.cycles) - 1;
        match effects.branch {
            Some(branch) => self.emit_branch(branch, next, edges, unpaid),
            None => self.go_to(next, edges, unpaid),
        }
    }

    fn emit_branch(&mut self, branch: Branch<'e>, next: Val<'e>, edges: &[Edge], unpaid: i64) {
        let unpaid_if_taken = unpaid + fuel_for(branch.extra_cycles);
        let take = |paths: &mut Self| paths.go_to(branch.target, edges, unpaid_if_taken);
        let fall_through = |paths: &mut Self| paths.go_to(next, edges, unpaid);
        match branch.condition.known() {
            Some(0) => fall_through(self),
            Some(_) => take(self),
            None => self.fork(branch.condition, take, fall_through),
        }
    }
}

fn fuel_for(cycles: u64) -> i64 {
    (cycles << CYCLE_SHIFT).cast_signed()
}
