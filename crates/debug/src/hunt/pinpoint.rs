//! The second step of a hunt: finding the very instant at which the expression became true, and the
//! event within that instant which made it so.
//!
//! A *hunt* runs a craft to find the first instant at which a user's Rhai expression is true. This
//! step goes back and forth in the craft's *history*, from whose snapshots any past instant can be
//! run again. `with_values` evaluates the expression with given functions in place of its `now` and
//! `peek`.

use flatsat_base::Result;
use flatsat_base::time::Nanos;
use flatsat_executive::{GivenInput, Simulation, with_values};
use flatsat_kernel::{Addresses, Cause, Entry, Handle, Interest, Machine, Record, Value};

use super::expression::Expression;

/// Finds an instant whose events turn the expression from false to true, and leaves the craft just
/// after that instant. The expression must be false at `last_false`, and true now.
pub fn bisect(
    simulation: &mut Simulation,
    expression: &mut Expression,
    mut last_false: Nanos,
) -> Result<Nanos> {
    let mut first_true = simulation.now();
    while first_true - last_false > 1 {
        // A snapshot at the lower bound makes each later replay half as long as the last.
        simulation.go_to(last_false)?;
        simulation.snapshot_here()?;
        let middle = last_false.midpoint(first_true);
        simulation.go_to(middle)?;
        if expression.holds(simulation)? {
            first_true = middle;
        } else {
            last_false = middle;
        }
    }
    simulation.go_to(first_true)?;
    Ok(last_false)
}

/// The input from outside the craft, such as a fault, that made the expression true at `instant`, if
/// one did. The craft must stand just after that instant.
pub fn input_at(
    simulation: &mut Simulation,
    expression: &Expression,
    instant: Nanos,
) -> Result<Option<GivenInput>> {
    let console = simulation.console.clone();
    let holds = |machine: &Machine| {
        let peek = |path: &str| match expression.variables.get(path) {
            Some(&known) => Ok(machine.peek(known)),
            None => Ok(machine.peek(machine.handle(path)?)),
        };
        let test = || expression.function.test([]);
        let just_after = instant + 1;
        with_values(&*console, &|| just_after, &peek, test) == Ok(true)
    };
    simulation.past()?.input_behind(instant, holds)
}

/// The cause of the event at `instant` that made the expression true, or `None` if only the passing
/// of time did. The craft must stand just after that instant.
pub fn cause_at(
    simulation: &mut Simulation,
    expression: &Expression,
    instant: Nanos,
) -> Result<Option<Cause>> {
    let craft = &simulation.craft;
    // A counter that runs by itself has no changes that could be replayed.
    let mut replayed: Vec<Handle> = expression.variables.values().copied().collect();
    replayed.retain(|&handle| !craft.machine.variable(handle).drifts);
    let mut all_instructions = Vec::new();
    for &processor in craft.directory().listings.keys() {
        all_instructions.push((processor, Interest::Instructions(Addresses::all())));
    }
    let replay = simulation
        .past()?
        .replay_instant(instant, &replayed, &all_instructions)?;

    let holds_with = |values: &[Value]| {
        let craft = &simulation.craft;
        let peek = |path: &str| {
            let handle = craft.handle(path)?;
            match replayed.iter().position(|&known| known == handle) {
                Some(index) => Ok(values[index].clone()),
                None => Ok(craft.machine.peek(handle)),
            }
        };
        let test = || expression.function.test([]);
        let just_after = instant + 1;
        with_values(&*simulation.console, &|| just_after, &peek, test) == Ok(true)
    };

    // Apply the instant's changes one at a time. The last change that is made while the expression
    // is still false is the one that made it true.
    let mut values = replay.first_values;
    let mut holds = holds_with(&values);
    let mut cause = None;
    // A change names its variable by a probe, and `watches` has the probe of each replayed one.
    for record in &replay.records {
        if let Entry::Change { probe, value, .. } = &record.entry
            && let Some(index) = replay.watches.iter().position(|watch| watch == probe)
        {
            if !holds {
                cause = Some(record.cause);
            }
            values[index] = value.clone();
            holds = holds_with(&values);
        }
    }
    Ok(cause.or_else(|| counted_instruction(expression, &replay.records)))
}

/// Finds among `records` an instruction of a processor whose variables the expression reads. This
/// explains an expression on a count of cycles or instructions: such a count records no changes of
/// its own, but each instruction advances it.
fn counted_instruction(expression: &Expression, records: &[Record]) -> Option<Cause> {
    // The only occurrences that the replay has recorded are instructions.
    let instruction = records.iter().find(|record| {
        let mut variables = expression.variables.values();
        matches!(record.entry, Entry::Occurrence { .. })
            && variables.any(|handle| handle.element() == record.element)
    });
    instruction.map(|record| record.cause)
}
