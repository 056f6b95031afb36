//! Finds out what instructions do, by translating each alone and throwing the code away.
//!
//! The *guest* is the emulated processor. An access *traps* if it needs more than a plain load or
//! store, as for a device. An instruction that *uses a port* then calls the memory's owner to make
//! the access. Any other instruction is left to the interpreter when it traps.

use cranelift_codegen::ir::Function;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};

use crate::emitter::{CurrentInstruction, Effects, Emitter, MemoryQueries, RegisterFile};
use crate::guest::{Guest, GuestAddress};
use crate::memory::Memory;
use crate::plan::Node;
use crate::profile::Profile;
use crate::value::Val;
use crate::value::Width::I64;

/// What an instruction can do, whatever the values of the registers.
#[derive(Clone)]
pub(crate) struct Survey {
    pub most_cycles: u64,
    /// The addresses to which it can lead, of those that are known when compiling.
    pub known_targets: Vec<GuestAddress>,
    pub has_computed_target: bool,
    /// Whether it always takes the same time, and leads to the same address.
    pub goes_straight_on: bool,
    /// The position of a register for each time that one is read or written.
    pub registers: Vec<usize>,
    pub uses_port: bool,
    has_final_access: bool,
}

impl Survey {
    fn new<'e>(next: Val<'e>, effects: Effects<'e>) -> Self {
        let mut targets = vec![next];
        if let Some(branch) = effects.branch {
            match branch.condition.known() {
                Some(0) => {}
                Some(_) => targets = vec![branch.target],
                None => targets.push(branch.target),
            }
        }
        let known_targets: Vec<_> = targets.iter().filter_map(|target| target.known()).collect();
        let has_computed_target = known_targets.len() < targets.len();
        let has_fixed_time = effects.most_cycles() == effects.cycles;
        let most_cycles = effects.most_cycles();
        let mut registers = effects.register_reads;
        for (register, _) in effects.register_writes {
            registers.push(register);
        }
        Self {
            most_cycles,
            known_targets,
            has_computed_target,
            goes_straight_on: targets.len() == 1 && !has_computed_target && has_fixed_time,
            registers,
            uses_port: effects.uses_port,
            has_final_access: effects.has_made_final_access,
        }
    }

    /// An instruction that takes one cycle, and leads to any of `targets`.
    #[cfg(test)]
    pub fn leading_to(targets: &[GuestAddress]) -> Self {
        Self {
            most_cycles: 1,
            known_targets: targets.to_vec(),
            has_computed_target: false,
            goes_straight_on: targets.len() == 1,
            registers: Vec::new(),
            uses_port: false,
            has_final_access: false,
        }
    }

    /// Whether the instruction does not use a port, but would once it had been seen to trap.
    pub fn could_use_port(&self) -> bool {
        self.has_final_access && !self.uses_port
    }
}

/// Surveys the instruction at each of `addresses`, and gives a node of a plan for each.
pub(crate) fn survey_instructions<M: Memory, G: Guest<M>>(
    guest: &G,
    addresses: &[GuestAddress],
    profile: &Profile,
    memory: &dyn MemoryQueries,
) -> Vec<Node> {
    let mut function = Function::new();
    let mut scratch = FunctionBuilderContext::new();
    let mut builder = FunctionBuilder::new(&mut function, &mut scratch);
    let block = builder.create_block();
    let frame = builder.append_block_param(block, I64.host_type());
    builder.seal_block(block);
    builder.switch_to_block(block);
    let no_pinned_registers = [];
    let registers = RegisterFile::new::<M, G>(&mut builder, &no_pinned_registers);
    let emitter = &Emitter::new(builder, frame, registers, M::LAYOUT, G::USES_PORTS, memory);

    let mut nodes = Vec::with_capacity(addresses.len());
    for &address in addresses {
        let samples = profile.samples(address);
        let successors = samples.successors.iter();
        let instruction = CurrentInstruction {
            address: (address & ((1 << G::ADDRESS_BITS) - 1)) as u32,
            successors: successors.map(|successor| successor.address).collect(),
            has_trapped: samples.traps > 0,
            always_traps: samples.traps > 0 && samples.traps == samples.count,
        };
        emitter.current.replace(instruction);
        emitter.forget_path();
        emitter.assign(emitter.fuel, emitter.constant(I64, 0));
        let next = guest.translate(emitter, address);
        let effects = emitter.effects.take();
        let survey = next.map(|next| Survey::new(next, effects));
        nodes.push(Node::new(address, emitter.current.take(), survey));
    }
    nodes
}
