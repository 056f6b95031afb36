//! `flatsat diff`: runs two crafts side by side, and finds where they differ.
//!
//! Every change is compared, and not only the final states, so a difference that heals is found too.
//! `paths` chooses what to compare, `memories` compares the memories before the run, `feed` collects
//! each craft's changes, `lockstep` runs the crafts, `matching` pairs their changes, and `reporting`
//! puts the mismatches into the report. A *side* is 0 for the first craft and 1 for the second.

mod change;
mod feed;
mod lockstep;
mod matching;
mod memories;
mod paths;
mod report;
mod reporting;

use flatsat_base::Result;
use flatsat_base::time::Nanos;
use flatsat_executive::{DEFAULT_BUDGET, DEFAULT_PERIOD, Simulation};
use flatsat_kernel::{Machine, Value};

use self::change::{Change, Key, items};
use self::matching::Mismatch;
use self::memories::UnequalAddresses;
use self::paths::{Compared, Kind};
pub use self::report::{Difference, Observation, Report};

/// What to compare, and how closely.
pub struct Request {
    /// Patterns of the paths to compare. With none, all paths are compared.
    pub only: Vec<String>,
    /// Patterns of the paths to leave out.
    pub ignore: Vec<String>,
    /// Whether to list every difference, and not only the first. Processors and memories are then
    /// left out, unless `only` names them.
    pub all: bool,
    /// How much earlier or later a change may come in the other craft.
    pub tolerance: Nanos,
    /// How long to compare crafts that fly no sequence.
    pub duration: Option<Nanos>,
}

/// A comparison that is under way.
struct Comparison<'a> {
    simulations: [&'a mut Simulation; 2],
    compared: Vec<Compared>,
    report: Report,
}

/// How the two crafts differ before they have run.
#[derive(Default)]
struct InitialDifferences {
    /// The addresses at which their memories differ, as when one craft has a patch. These do not
    /// count as mismatches.
    addresses: UnequalAddresses,
    /// The other variables that differ.
    mismatches: Vec<Mismatch>,
}

/// Compares two crafts. If one has already run further than the other, the comparison starts at
/// that later time.
pub fn diff(mut simulations: [&mut Simulation; 2], request: &Request) -> Result<Report> {
    let start = bring_to_same_time(&mut simulations)?;
    let crafts = [&simulations[0].craft, &simulations[1].craft];
    let (compared, not_compared) = paths::choose(crafts, request)?;
    let report = Report {
        compared: compared.len(),
        not_compared,
        lists_all: request.all,
        ..Report::default()
    };
    let mut comparison = Comparison {
        simulations,
        compared,
        report,
    };

    let initial = comparison.compare_states(start)?;
    let first_mismatches = if request.all || initial.mismatches.is_empty() {
        comparison.run(request, start, &initial.addresses, initial.mismatches)?
    } else {
        initial.mismatches
    };
    if !first_mismatches.is_empty() {
        comparison.explain_first(first_mismatches, start)?;
    }
    let mut report = comparison.report;
    report.same = report.differences.is_empty() && !report.halted;
    Ok(report)
}

/// Starts both crafts' histories, and runs the one that is behind. It gives their common time,
/// counted from time zero.
fn bring_to_same_time(simulations: &mut [&mut Simulation; 2]) -> Result<i64> {
    let mut latest = i64::MIN;
    for simulation in simulations.iter_mut() {
        simulation.keep_history(DEFAULT_PERIOD, DEFAULT_BUDGET)?;
        let present = simulation.past()?.present();
        latest = latest.max(simulation.since_zero(present));
    }
    for simulation in simulations {
        simulation.go_to(simulation.zero().saturating_add_signed(latest))?;
    }
    Ok(latest)
}

impl Comparison<'_> {
    /// Compares the crafts as they stand, at `time`.
    fn compare_states(&mut self, time: i64) -> Result<InitialDifferences> {
        let mut differences = InitialDifferences::default();
        let machines = [0, 1].map(|side| &self.simulations[side].craft.machine);
        for (path_index, compared) in self.compared.iter().enumerate() {
            match compared.kind {
                Kind::Variable => {
                    let mismatches = unequal_items(machines, path_index, compared, time)?;
                    differences.mismatches.extend(mismatches);
                }
                Kind::Memory => {
                    let unequal = &mut differences.addresses;
                    let address_count = unequal.add_memory(machines, path_index, compared)?;
                    if address_count > 0 {
                        let memory = (compared.path.clone(), address_count);
                        self.report.unequal_memories.push(memory);
                    }
                }
                Kind::Messages => {}
            }
        }
        Ok(differences)
    }
}

/// A mismatch at `time` for each compared item of a variable that differs between the machines.
fn unequal_items(
    machines: [&Machine; 2],
    path_index: usize,
    compared: &Compared,
    time: i64,
) -> Result<Vec<Mismatch>> {
    let first_value = peek(machines[0], &compared.path)?;
    let second_value = peek(machines[1], &compared.path)?;
    let pairs = items(&first_value).iter().zip(items(&second_value));
    let mut mismatches = Vec::new();
    for (item, (first, second)) in (0..).zip(pairs) {
        if first != second && compared.items.contains(item) {
            let key = Key { path_index, item };
            let cause = None;
            let change = |value: &Value| Some(Change::new(time, key, value.clone(), cause));
            mismatches.push([change(first), change(second)]);
        }
    }
    Ok(mismatches)
}

fn peek(machine: &Machine, path: &str) -> Result<Value> {
    let handle = machine.handle(path)?;
    machine.check_readable(handle)?;
    Ok(machine.peek(handle))
}
