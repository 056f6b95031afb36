//! Call stacks that a script supplies, for programs whose calls the processor does not make itself.
//! A Forth keeps its own return stack, for example, and to the processor it is all one loop.

use flatsat_base::{Error, Result};
use flatsat_executive::{Callback, Console, Craft, Simulation, with_simulation, with_values};
use flatsat_kernel::ElementId;
use rhai::{Array, Dynamic, Engine, FnPtr, NativeCallContext};

use crate::listed::ListedInstruction;
use crate::processor::inspect;
use crate::stepping::BacktraceEntry;

/// The most addresses that a script may give for one call stack.
const MAX_DEPTH: usize = 4_096;

pub(super) fn register(engine: &mut Engine) {
    let call_stack = |context: NativeCallContext, processor: &str, function: FnPtr| {
        with_simulation(|simulation| {
            let processor = simulation.craft.processor(processor)?;
            let argument_count = 0;
            let function = Callback::new(simulation, &context, function, argument_count)?;
            simulation.craft.call_stacks.insert(processor, function);
            Ok(())
        })
    };
    engine.register_fn("call_stack", call_stack);
}

/// The addresses of the calls that a processor has under way, the innermost first. It is `None` if
/// no script supplies them, or if the script cannot tell them at present. The script can only look.
pub fn supplied_calls(
    craft: &Craft,
    processor: ElementId,
    console: &dyn Console,
) -> Result<Option<Vec<u32>>> {
    let Some(function) = craft.call_stacks.get(&processor) else {
        return Ok(None);
    };
    let now = || craft.machine.now();
    let peek = |path: &str| {
        let handle = craft.handle(path)?;
        craft.machine.check_readable(handle)?;
        Ok(craft.machine.peek(handle))
    };
    let stack = with_values(console, &now, &peek, || function.call(None, []))?;
    if stack.is_unit() {
        return Ok(None);
    }
    let Some(addresses) = to_addresses(stack) else {
        let message = format!("a call stack is (), or a list of at most {MAX_DEPTH} addresses");
        return Err(function.blame(Error::new(message)));
    };
    Ok(Some(addresses))
}

/// The processor's next instruction and then the calls that a script supplies, if it does.
pub fn supplied_backtrace(
    simulation: &Simulation,
    id: ElementId,
) -> Result<Option<Vec<BacktraceEntry>>> {
    let Some(calls) = supplied_calls(&simulation.craft, id, &*simulation.console)? else {
        return Ok(None);
    };
    inspect(simulation, id, |processor| {
        let mut entries = vec![BacktraceEntry {
            listed: ListedInstruction::at(processor, processor.pc()),
            kind: "next",
        }];
        for address in calls {
            // What lies at the address need not be machine code, so it is not disassembled.
            let instruction = None;
            entries.push(BacktraceEntry {
                listed: ListedInstruction::new(processor.listing, address, instruction),
                kind: "call",
            });
        }
        Ok(Some(entries))
    })
}

fn to_addresses(stack: Dynamic) -> Option<Vec<u32>> {
    let items = stack.try_cast::<Array>()?;
    if items.len() > MAX_DEPTH {
        return None;
    }
    let to_address = |item: &Dynamic| u32::try_from(item.as_int().ok()?).ok();
    items.iter().map(to_address).collect()
}
