//! Bounds on planning. Sequences that start others multiply their steps, and their errors too.

use std::collections::HashSet;
use std::path::PathBuf;

use flatsat_base::{Error, Result};
use flatsat_base::{MAX_PROBLEMS, refuse};
use flatsat_formats::sequence::{Argument, Sequence};

/// Levels of sequences that start others.
const MAX_DEPTH: usize = 32;

/// Sequences that one flight may start, the steps in them, and the bytes of those.
const MAX_STARTS: usize = 100_000;
const MAX_STEPS: usize = 1_000_000;
const MAX_BYTES: usize = 256 << 20;

/// Problems after which planning stops, though most are repeats, as from a broken file that many steps name.
const MAX_FOUND: usize = 100 * MAX_PROBLEMS;

/// The sequences that steps have started.
#[derive(Default)]
pub struct Started {
    pub count: usize,
    steps: usize,
    bytes: usize,
}

impl Started {
    /// Counts one more, before its commands are made. Gives its bytes.
    pub fn admit(
        &mut self,
        sequence: &Sequence,
        values: &[Argument],
        depth: usize,
    ) -> Result<usize> {
        let (steps, bytes) = sequence.size_with(values);
        *self = Self {
            count: self.count + 1,
            steps: self.steps + steps,
            bytes: self.bytes + bytes,
        };
        if depth > MAX_DEPTH
            || self.count > MAX_STARTS
            || self.steps > MAX_STEPS
            || self.bytes > MAX_BYTES
        {
            refuse!(
                "sequences may start others {MAX_DEPTH} deep, {MAX_STARTS} times, and to {MAX_STEPS} steps and {} MiB in all",
                MAX_BYTES >> 20
            );
        }
        Ok(bytes)
    }
}

/// What has been found wrong, each thing once.
#[derive(Default)]
pub struct Complaints {
    errors: Vec<Error>,
    texts: HashSet<String>,
    /// Problems with their repeats, and without.
    found: usize,
    kept: usize,
    has_given_up: bool,
}

impl Complaints {
    pub fn new(errors: Vec<Error>) -> Self {
        let mut complaints = Self::default();
        complaints.extend(errors);
        complaints
    }

    pub fn push(&mut self, error: Error) {
        self.found += error.problems().len();
        if self.texts.insert(error.to_string()) {
            self.kept += error.problems().len();
            self.errors.push(error);
        }
    }

    pub fn extend(&mut self, errors: impl IntoIterator<Item = Error>) {
        errors.into_iter().for_each(|error| self.push(error));
    }

    pub fn found(&self) -> usize {
        self.found
    }

    /// Ends planning, for an error that says why.
    pub fn give_up(&mut self) {
        self.has_given_up = true;
    }

    pub fn are_enough(&self) -> bool {
        self.has_given_up || self.kept > MAX_PROBLEMS || self.found > MAX_FOUND
    }

    /// Fails with the errors, by file and line.
    pub fn in_order_of(mut self, files: &[PathBuf]) -> Result<()> {
        let place = |error: &Error| {
            error.problems()[0]
                .place
                .as_ref()
                .map(|it| (files.iter().position(|file| *file == it.file), it.line))
        };
        self.errors.sort_by_cached_key(place);
        let cut = (self.found > MAX_FOUND)
            .then(|| Error::new("stopped, as these errors keep coming back"));
        Error::gather(self.errors.into_iter().chain(cut))
    }
}
