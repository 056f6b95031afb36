//! `flatsat hunt`: finds the first instant at which a Rhai expression is true, and the instruction
//! or the input that made it so.
//!
//! A hunt has three steps. It runs the craft forwards until the expression is true (`search`). It
//! bisects back to the exact instant, and replays that instant to see which event changed the
//! expression (`pinpoint`). It then follows that event's cause back to an instruction.
//!
//! *History* is the record of snapshots and inputs from which the craft's past can be run again.
//! *Time zero* is the instant at which the sequence starts, after the craft's boot. A *checkpoint*
//! is a file that holds the whole craft at one instant.

mod expression;
mod pinpoint;
mod report;
mod search;

use std::path::Path;

use flatsat_base::Result;
use flatsat_base::time::{Nanos, Period};
use flatsat_executive::{DEFAULT_BUDGET, DEFAULT_PERIOD, Simulation, checkpoint};
use flatsat_kernel::Cause;

use self::expression::Expression;
pub use self::report::Report;
use crate::cause::{CauseKind, Explanation, Origin};
use crate::listed::recent;

/// What to hunt for, and how.
pub struct Request<'a> {
    /// The Rhai expression.
    pub when: &'a str,
    /// How often to sample the values that cannot be watched.
    pub every: Period,
    /// How long to hunt in a craft that flies no sequence. If it flies one, the hunt goes on to the
    /// end of that flight.
    pub duration: Option<Nanos>,
    /// How many instructions to list before the one that is found.
    pub earlier: usize,
    /// Where to leave a checkpoint of the craft just before the cause.
    pub checkpoint: Option<&'a Path>,
}

/// Hunts from time zero, or from the craft's present if that is later.
pub fn hunt(simulation: &mut Simulation, request: &Request) -> Result<Report> {
    let mut expression = Expression::compile(simulation, request.when)?;
    simulation.keep_history(DEFAULT_PERIOD, DEFAULT_BUDGET)?;
    // This takes history's first snapshot, before the boot is run.
    simulation.past()?;
    simulation.go_to(simulation.now().max(simulation.zero()))?;
    let start = simulation.now();

    let outcome = search::run_until_true(simulation, &mut expression, request)?;
    let mut report = Report {
        end_nanoseconds: simulation.since_zero(simulation.now()),
        sampled: expression.sampled().to_vec(),
        ..Report::default()
    };
    if !expression.holds(simulation)? {
        report.halted = outcome.is_halted;
        return Ok(report);
    }

    report.found = true;
    let cause_time = match outcome.last_false {
        Some(_) if outcome.is_rewired => {
            report.values = expression.values(simulation);
            let mut explanation = Explanation::new(CauseKind::Input, report.end_nanoseconds);
            explanation.input = Some("an event that changed the craft's wiring".into());
            report.explanation = Some(explanation);
            simulation.now()
        }
        Some(last_false) => {
            let instant = pinpoint::bisect(simulation, &mut expression, last_false)?;
            report.values = expression.values(simulation);
            explain_instant(simulation, &expression, instant, request, &mut report)?
        }
        None => {
            report.values = expression.values(simulation);
            let nanoseconds = simulation.since_zero(start);
            report.explanation = Some(Explanation::new(CauseKind::Start, nanoseconds));
            start
        }
    };
    if let Some(file) = request.checkpoint {
        simulation.go_to(cause_time)?;
        checkpoint::save(simulation, file)?;
    }
    Ok(report)
}

/// Puts into `report` why the expression became true at `instant`. It returns the instant of the
/// first cause, which is earlier if messages led from that cause to the change.
fn explain_instant(
    simulation: &mut Simulation,
    expression: &Expression,
    instant: Nanos,
    request: &Request,
    report: &mut Report,
) -> Result<Nanos> {
    if let Some(input) = pinpoint::input_at(simulation, expression, instant)? {
        let origin = Origin::of_input(instant, Some(input));
        report.explanation = Some(origin.explain(simulation, instant));
        return Ok(instant);
    }
    let Some(cause) = pinpoint::cause_at(simulation, expression, instant)? else {
        let nanoseconds = simulation.since_zero(instant);
        report.explanation = Some(Explanation::new(CauseKind::Time, nanoseconds));
        return Ok(instant);
    };
    let origin = Origin::find(simulation, instant, cause)?;
    report.explanation = Some(origin.explain(simulation, instant));
    if let Cause::Instruction { processor, .. } = origin.cause {
        // A nanosecond later the instruction has run, and so is the last of the recent ones.
        simulation.go_to(origin.time + 1)?;
        report.recent = recent(simulation, processor, request.earlier + 1)?;
        report.instructions = report.recent.last().map(|instruction| instruction.count);
    }
    Ok(origin.time)
}
