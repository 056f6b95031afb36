//! Reads the sequences that a flight is given, and works out the date at which each starts.
//!
//! A *sequence* is a file of timed commands, and a *step* is one of its lines. *Time zero* is the
//! instant from which the flight counts its times. A step with an `E` tag is timed from the
//! *epoch*, a date that the user gives.

use std::path::Path;

use flatsat_base::time::DAY;
use flatsat_base::{Error, Result, refuse};
use flatsat_executive::Simulation;
use flatsat_formats::date::Date;
use flatsat_formats::sequence::{self, Command, Role, Timing};

use super::{HEAP_PER_COMMAND, MAX_FLIGHT};
use crate::FlightSpec;
use crate::mission::Mission;

/// One sequence as it was read.
pub struct DatedSequence {
    pub steps: Vec<Command>,
    pub start: Date,
}

/// The sequences of a flight, before they are planned.
pub struct Sequences {
    /// In the order in which they were given.
    pub(super) sequences: Vec<DatedSequence>,
    /// The date of time zero, which is the earliest start of any sequence.
    pub start: Date,
    /// The errors in the files. They are reported together with those that planning finds.
    pub(super) errors: Vec<Error>,
}

/// Reads every sequence. `default_start` applies if neither `spec` nor any sequence gives a date.
pub fn read_sequences(
    spec: &FlightSpec,
    mission: &Mission,
    default_start: Date,
    simulation: &Simulation,
) -> Result<Sequences> {
    if spec.sequences.len() > mission.engines {
        refuse!(
            "the craft runs at most {} sequence(s) at once, not {}",
            mission.engines,
            spec.sequences.len()
        );
    }
    if let Some(duration) = spec.duration
        && !(1..=MAX_FLIGHT).contains(&duration)
    {
        refuse!(
            "--for must be above zero, and at most {} d",
            MAX_FLIGHT / DAY
        );
    }

    let heap_before = simulation.console.heap_size();
    let mut errors = Vec::new();
    let mut steps_of_files = Vec::new();
    for file in &spec.sequences {
        steps_of_files.push(read_steps(file, spec, &mut errors));
    }
    let step_count: usize = steps_of_files.iter().map(Vec::len).sum();
    let heap_used = simulation.console.heap_size().saturating_sub(heap_before);
    // The memory of the commands must not count against the limit on what scripts allocate.
    simulation.excuse_heap(heap_used + step_count * HEAP_PER_COMMAND);

    // A first step with an `E` tag sets the start only if no start is given.
    let epoch = if spec.start.is_none() {
        spec.epoch
    } else {
        None
    };
    let earliest_date = steps_of_files
        .iter()
        .filter_map(|steps| first_date(steps, epoch))
        .min();
    let common_start = spec.start.or(earliest_date).unwrap_or(default_start);
    let mut sequences = Vec::new();
    for steps in steps_of_files {
        let start = first_date(&steps, epoch).unwrap_or(common_start);
        sequences.push(DatedSequence { steps, start });
    }
    let earliest_start = sequences.iter().map(|sequence| sequence.start).min();
    Ok(Sequences {
        start: earliest_start.unwrap_or(common_start),
        sequences,
        errors,
    })
}

/// Returns the steps that can be flown, and adds an error for each of the others.
fn read_steps(file: &Path, spec: &FlightSpec, errors: &mut Vec<Error>) -> Vec<Command> {
    let (steps, refusals) = match sequence::read(file) {
        Ok(sequence) => sequence.commands_to_fly(),
        Err(error) => (Vec::new(), vec![error]),
    };
    let has_only_notes = steps.iter().all(|step| step.role == Role::Note);
    if has_only_notes && refusals.is_empty() && spec.duration.is_none() {
        let message = "the sequence has no commands; to fly the craft without any, give --for";
        errors.push(Error::at(file, 1, message));
    }
    errors.extend(refusals);
    steps
}

/// The date of the first step that is not immediate, if that step has a date.
fn first_date(steps: &[Command], epoch: Option<Date>) -> Option<Date> {
    let first_timed = steps.iter().find(|step| step.time != Timing::Immediate)?;
    match first_timed.time {
        Timing::Absolute(date) => Some(date),
        Timing::Epoch(offset) => Some(epoch?.after(offset.into())),
        _ => None,
    }
}
