//! A sequence while it is being read: its steps and errors so far, and the limits on both.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::{Format, Sequence, Step};
use flatsat_base::{Error, Result, SourceLocation};
use flatsat_base::{MAX_PROBLEMS, refuse};

const MAX_STEPS: usize = 2_000_000;

/// Values in all the arguments of a file.
const MAX_VALUES: usize = 10_000_000;

/// Levels of F Prime arrays and structs, and of SeqJSON metadata.
pub const MAX_NESTING: usize = 32;

pub struct Draft {
    pub sequence: Sequence,
    errors: Vec<(usize, Error)>,
    words: HashSet<Arc<str>>,
    steps_seen: usize,
    values_seen: usize,
}

impl Draft {
    pub fn new(file: &Path, format: Format) -> Self {
        let id = super::name_of(file);
        let (steps, variables, parameters) = Default::default();
        let sequence = Sequence {
            id,
            file: file.to_owned(),
            format,
            steps,
            variables,
            parameters,
            starts_when_loaded: false,
        };
        Self {
            sequence,
            errors: Vec::new(),
            words: HashSet::new(),
            steps_seen: 0,
            values_seen: 0,
        }
    }

    /// A shared copy of `text`: a long sequence repeats a few stems and enum values.
    pub fn word(&mut self, text: &str) -> Arc<str> {
        self.words.get(text).cloned().unwrap_or_else(|| {
            let word = Arc::<str>::from(text);
            self.words.insert(word.clone());
            word
        })
    }

    pub fn push(&mut self, step: Step) {
        if self.steps_seen == MAX_STEPS {
            self.complain(
                step.line,
                Error::new(format!("a sequence may have at most {MAX_STEPS} steps")),
            );
        }
        self.steps_seen += 1;
        self.sequence.steps.push(step);
    }

    pub fn count_value(&mut self) -> Result<()> {
        self.values_seen += 1;
        if self.values_seen > MAX_VALUES {
            refuse!("a sequence may have at most {MAX_VALUES} argument values");
        }
        Ok(())
    }

    pub fn complain(&mut self, line: usize, error: Error) {
        if self.takes_errors() {
            self.errors.push((line, error));
        }
    }

    pub fn takes_errors(&self) -> bool {
        self.errors.len() <= MAX_PROBLEMS
    }

    /// Whether a limit has been passed, so that reading should stop.
    pub fn is_full(&self) -> bool {
        !self.takes_errors() || self.steps_seen > MAX_STEPS || self.values_seen > MAX_VALUES
    }

    pub fn finish(mut self) -> Result<Sequence> {
        let file = &self.sequence.file;
        self.errors.sort_by_key(|&(line, _)| line);
        let placed = self.errors.into_iter().map(|(line, error)| {
            error.or_at(&SourceLocation {
                file: file.clone(),
                line,
            })
        });
        Error::gather(placed)?;
        self.sequence.steps.shrink_to_fit();
        Ok(self.sequence)
    }
}
