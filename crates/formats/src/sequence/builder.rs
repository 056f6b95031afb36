//! Collects the steps and the errors of a sequence while its file is being read.
//!
//! The readers of all three formats (SeqN, SeqJSON and F Prime) share it, so that the same limits
//! hold for each.
//!
//! A *step* is one item of a sequence, usually a command, whose name is its *stem*. A *request* is
//! a named group of steps.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use flatsat_base::{Error, MAX_PROBLEMS, Result, SourceLocation, refuse};

use super::parameter::{Parameter, Scope};
use super::{Format, Sequence, Step};

const MAX_STEPS: usize = 2_000_000;

/// The most values in all the arguments of a file.
const MAX_VALUES: usize = 10_000_000;

/// The most levels of F Prime arrays and structs, and of SeqJSON metadata.
pub const MAX_NESTING: usize = 32;

pub struct SequenceBuilder {
    pub sequence: Sequence,
    /// The line number and the error, for each error that has been reported.
    errors: Vec<(usize, Error)>,
    interned_texts: HashSet<Arc<str>>,
    /// The number of steps that have been pushed, including those since moved into a request.
    step_count: usize,
    value_count: usize,
}

impl SequenceBuilder {
    pub fn new(file: &Path, format: Format) -> Self {
        let sequence = Sequence {
            id: super::name_of(file),
            file: file.to_owned(),
            format,
            steps: Vec::new(),
            variable_names: HashSet::new(),
            parameters: Vec::new(),
            starts_when_loaded: false,
        };
        Self {
            sequence,
            errors: Vec::new(),
            interned_texts: HashSet::new(),
            step_count: 0,
            value_count: 0,
        }
    }

    /// Gives a shared copy of `text`, as a long sequence repeats a few stems and enum values.
    pub fn intern(&mut self, text: &str) -> Arc<str> {
        if let Some(shared) = self.interned_texts.get(text) {
            return shared.clone();
        }
        let shared = Arc::<str>::from(text);
        self.interned_texts.insert(shared.clone());
        shared
    }

    pub fn push_step(&mut self, step: Step) {
        if self.step_count == MAX_STEPS {
            let message = format!("a sequence may have at most {MAX_STEPS} steps");
            self.report(step.line, Error::new(message));
        }
        self.step_count += 1;
        self.sequence.steps.push(step);
    }

    /// Removes the steps from `first_index` on, for a request to hold them.
    pub fn take_steps_from(&mut self, first_index: usize) -> Box<[Step]> {
        self.sequence.steps.drain(first_index..).collect()
    }

    /// Adds a parameter or a local variable. Local variables are not simulated, so only their names
    /// are kept, for the advice in errors.
    pub fn declare(&mut self, variable: Parameter, scope: Scope) {
        self.sequence.variable_names.insert(variable.name.clone());
        if scope == Scope::Parameter {
            self.sequence.parameters.push(variable);
        }
    }

    /// Counts one more value of an argument, and fails if that passes the limit.
    pub fn count_value(&mut self) -> Result<()> {
        self.value_count += 1;
        if self.value_count > MAX_VALUES {
            refuse!("a sequence may have at most {MAX_VALUES} argument values");
        }
        Ok(())
    }

    /// Keeps an error for [`SequenceBuilder::finish`], so that reading can go on.
    pub fn report(&mut self, line: usize, error: Error) {
        if self.has_room_for_errors() {
            self.errors.push((line, error));
        }
    }

    pub fn has_room_for_errors(&self) -> bool {
        // One error past the limit is kept, so that `finish` can say that the list was cut short.
        self.errors.len() <= MAX_PROBLEMS
    }

    /// Whether a limit has been passed, so that reading should stop.
    pub fn is_full(&self) -> bool {
        !self.has_room_for_errors() || self.step_count > MAX_STEPS || self.value_count > MAX_VALUES
    }

    /// Gives the sequence, or all the errors that were reported, in the order of their lines.
    pub fn finish(mut self) -> Result<Sequence> {
        let file = &self.sequence.file;
        self.errors.sort_by_key(|&(line, _)| line);
        let errors = self.errors.into_iter().map(|(line, error)| {
            let location = SourceLocation {
                file: file.clone(),
                line,
            };
            error.or_at(&location)
        });
        Error::gather(errors)?;
        self.sequence.steps.shrink_to_fit();
        Ok(self.sequence)
    }
}
