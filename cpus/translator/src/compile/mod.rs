//! Turns a choice of instructions into the function of a region, in Cranelift's intermediate form.
//!
//! The *guest* is the emulated processor, and a *region* is a host function that has been compiled
//! from its hot code. Each instruction is translated twice. The first time is a [`Survey`], whose
//! code is thrown away, and from which the region's [`Plan`] is made. The second time emits the
//! paths of that plan, which begin at the region's *entries* and end at its exits.

mod exits;
mod paths;
mod survey;

use cranelift_codegen::ir::{Function, InstBuilder, JumpTableData};
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};

use self::exits::Exits;
use self::paths::PathBuilder;
pub(crate) use self::survey::{Survey, survey_instructions};
use crate::emitter::{Emitter, MemoryQueries, RegisterFile};
use crate::guest::Guest;
use crate::host;
use crate::memory::Memory;
use crate::plan::Plan;
use crate::value::Width::{I32, I64};

/// Writes the function for a plan that has at least one entry.
pub(crate) fn build<M: Memory, G: Guest<M>>(
    target: TargetFrontendConfig,
    guest: &G,
    plan: &Plan,
    memory: &dyn MemoryQueries,
) -> Function {
    let mut function = Function::new();
    function.signature = host::region_signature();
    let mut scratch = FunctionBuilderContext::new();
    let mut builder = FunctionBuilder::new(&mut function, &mut scratch);
    let first_block = builder.create_block();
    builder.append_block_params_for_function_params(first_block);
    builder.seal_block(first_block);
    builder.switch_to_block(first_block);
    let &[frame, fuel, first_entry] = builder.block_params(first_block) else {
        unreachable!("these are the parameters of a region")
    };
    let registers = RegisterFile::new::<M, G>(&mut builder, &plan.pinned_registers);
    let emitter = &Emitter::new(builder, frame, registers, M::LAYOUT, G::USES_PORTS, memory);
    emitter.assign(emitter.fuel, emitter.computed(I64, fuel));
    emitter.load_pinned_registers();

    // This block jumps to the entry whose number it is given.
    let switch_block = emitter.new_block();
    let entry_number = emitter.add_parameter(switch_block, I32).value();
    emitter.jump(switch_block, &[emitter.computed(I64, first_entry).to(I32)]);

    let exits = Exits::new(emitter);
    let translate = &|emitter, address| guest.translate(emitter, address);
    let entry_blocks = PathBuilder::new(emitter, translate, plan, exits).emit_all_paths();
    {
        let mut builder = emitter.builder();
        builder.switch_to_block(switch_block);
        let mut targets = Vec::new();
        for block in entry_blocks {
            targets.push(builder.func.dfg.block_call(block, &[]));
        }
        // The last entry serves as the table's default.
        let last_target = targets.pop().expect("the plan has an entry");
        let table = builder.create_jump_table(JumpTableData::new(last_target, &targets));
        builder.ins().br_table(entry_number, table);
    }
    exits.emit(plan.has_inner_look_ups.then_some(switch_block));

    emitter.builder().seal_all_blocks();
    emitter.finalize(target);
    function
}
