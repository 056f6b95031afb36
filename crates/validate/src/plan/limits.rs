//! The limits that keep planning short. Sequences that start other sequences multiply their steps,
//! and their errors too, so a few small files could otherwise take all the time and memory there
//! is.
//!
//! *Planning* checks, times and encodes the commands of a flight's sequences before it begins. A
//! *step* is one line of a sequence.

use std::collections::HashSet;
use std::path::PathBuf;

use flatsat_base::{Error, MAX_PROBLEMS, Result, refuse};
use flatsat_formats::sequence::{Argument, Sequence};

/// How deep sequences may start other sequences.
const MAX_DEPTH: usize = 32;

/// How many times the sequences of one flight may start others.
const MAX_STARTS: usize = 100_000;

/// How many steps the started sequences may have together, and how large those may be.
const MAX_STEPS: usize = 1_000_000;
const MAX_MEBIBYTES: usize = 256;

/// Planning stops after this many problems even if most are repeats, such as those of a broken
/// file that many steps name.
const MAX_PROBLEMS_WITH_REPEATS: usize = 100 * MAX_PROBLEMS;

/// The total size of the sequences that steps have started.
#[derive(Default)]
pub struct StartedSequences {
    pub count: usize,
    steps: usize,
    bytes: usize,
}

impl StartedSequences {
    /// Counts one more start, before its steps are made. Returns the bytes that they will take.
    pub fn add(
        &mut self,
        sequence: &Sequence,
        arguments: &[Argument],
        depth: usize,
    ) -> Result<usize> {
        let (steps, bytes) = sequence.size_with(arguments);
        self.count += 1;
        self.steps += steps;
        self.bytes += bytes;
        if depth > MAX_DEPTH
            || self.count > MAX_STARTS
            || self.steps > MAX_STEPS
            || self.bytes > MAX_MEBIBYTES << 20
        {
            refuse!(
                "sequences may start others {MAX_DEPTH} deep, {MAX_STARTS} times, and to \
                 {MAX_STEPS} steps and {MAX_MEBIBYTES} MiB in all"
            );
        }
        Ok(bytes)
    }
}

/// The errors that planning has found, each kept once. One error can hold several problems.
#[derive(Default)]
pub struct PlanErrors {
    errors: Vec<Error>,
    /// The text of each error that is kept, by which a repeat is known.
    texts: HashSet<String>,
    problems_with_repeats: usize,
    distinct_problems: usize,
    has_given_up: bool,
}

impl PlanErrors {
    pub fn new(errors: Vec<Error>) -> Self {
        let mut plan_errors = Self::default();
        plan_errors.extend(errors);
        plan_errors
    }

    pub fn push(&mut self, error: Error) {
        self.problems_with_repeats += error.problems().len();
        if self.texts.insert(error.to_string()) {
            self.distinct_problems += error.problems().len();
            self.errors.push(error);
        }
    }

    pub fn extend(&mut self, errors: impl IntoIterator<Item = Error>) {
        for error in errors {
            self.push(error);
        }
    }

    /// How many problems have been found, counting repeats.
    pub fn problems_found(&self) -> usize {
        self.problems_with_repeats
    }

    /// Makes planning stop. The caller must also add an error that says why.
    pub fn give_up(&mut self) {
        self.has_given_up = true;
    }

    pub fn should_stop(&self) -> bool {
        self.has_given_up || self.distinct_problems > MAX_PROBLEMS || self.has_too_many_repeats()
    }

    fn has_too_many_repeats(&self) -> bool {
        self.problems_with_repeats > MAX_PROBLEMS_WITH_REPEATS
    }

    /// Fails with the errors, if there are any, in the order of `files` and of their lines.
    pub fn into_result(mut self, files: &[PathBuf]) -> Result<()> {
        self.errors.sort_by_cached_key(|error| {
            let location = error.problems()[0].location.as_ref()?;
            let file_index = files.iter().position(|file| *file == location.file);
            Some((file_index, location.line))
        });
        if self.has_too_many_repeats() {
            self.errors
                .push(Error::new("stopped, as these errors keep coming back"));
        }
        Error::gather(self.errors)
    }
}
