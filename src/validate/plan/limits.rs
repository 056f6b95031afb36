//! Bounds on planning. Sequences that start others multiply their steps, and their errors too.

use std::collections::HashSet;
use std::path::PathBuf;

use crate::error::{MAX_PROBLEMS, refuse};
use crate::formats::sequence::{Argument, Sequence};
use crate::{Error, Result};

/// Levels of sequences that start others.
const MAX_DEPTH: usize = 32;

/// Sequences that one flight may start, the steps in them, and the bytes of those.
const MAX_STARTS: usize = 100_000;
const MAX_STEPS: usize = 2_000_000;
const MAX_BYTES: usize = 256 << 20;

/// Problems after which planning stops. Most may be repeats, from a sequence that is started often.
const MAX_FOUND: usize = 100 * MAX_PROBLEMS;

/// The sequences that steps have started.
#[derive(Default)]
pub struct Started {
    pub count: usize,
    steps: usize,
    bytes: usize,
}

impl Started {
    /// Counts one more, before its commands are made.
    pub fn admit(&mut self, sequence: &Sequence, values: &[Argument], depth: usize) -> Result<()> {
        let (steps, bytes) = sequence.size_with(values);
        *self = Self { count: self.count + 1, steps: self.steps + steps, bytes: self.bytes + bytes };
        if depth > MAX_DEPTH || self.count > MAX_STARTS || self.steps > MAX_STEPS || self.bytes > MAX_BYTES {
            refuse!(
                "sequences may start others {MAX_DEPTH} deep, {MAX_STARTS} times, and to {MAX_STEPS} steps and {} MiB in all",
                MAX_BYTES >> 20
            );
        }
        Ok(())
    }
}

/// What has been found wrong.
pub struct Complaints {
    errors: Vec<Error>,
    problems: usize,
}

impl Complaints {
    pub fn new(errors: Vec<Error>) -> Self {
        Self { errors, problems: 0 }
    }

    pub fn push(&mut self, error: Error) {
        self.problems += error.problems().len();
        self.errors.push(error);
    }

    pub fn extend(&mut self, errors: impl IntoIterator<Item = Error>) {
        errors.into_iter().for_each(|error| self.push(error));
    }

    pub fn give_up(&mut self) {
        self.problems += MAX_FOUND;
    }

    pub fn are_enough(&self) -> bool {
        self.problems >= MAX_FOUND
    }

    /// Fails with each error once, by file and line.
    pub fn in_order_of(mut self, files: &[PathBuf]) -> Result<()> {
        let place = |error: &Error| {
            error.problems()[0].place.as_ref().map(|it| (files.iter().position(|file| *file == it.file), it.line))
        };
        self.errors.sort_by_cached_key(place);
        let mut seen = HashSet::new();
        Error::gather(self.errors.into_iter().filter(|error| seen.insert(error.to_string())))
    }
}
