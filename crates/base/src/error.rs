//! The one error type of Flatsat, which says what is wrong, and on which line of a user's file.
//!
//! An [`Error`] holds one or more [`Problem`]s, so that the parser of a file can report all the
//! mistakes in it at once. Most problems are mistakes in a user's input. A *finding* is the other
//! kind: the input was sound, and the run found something wrong with the spacecraft.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// The result of anything that reads or acts on a user's input.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The most problems that are reported at once. Input with more is probably not of the right kind
/// at all, so a parser may stop there.
pub const MAX_PROBLEMS: usize = 1000;

/// A line of a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceLocation {
    /// The file's path, as the user or a script gave it.
    pub file: PathBuf,
    /// The line's number, counted from 1.
    pub line: usize,
}

/// One thing that is wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// The line that is at fault, if there is one.
    pub location: Option<SourceLocation>,
    /// What is wrong, in words for the user. It has no capital at its start and no full stop.
    pub message: String,
    /// Whether the input was sound, and the run found something wrong with the spacecraft.
    pub finding: bool,
    /// A tag for the few problems that calling code must recognize, so that it need not match the
    /// text of the message.
    pub cause: Option<ErrorCause>,
}

/// The kinds of problem that calling code must recognize, in order to handle them specially.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorCause {
    /// A script has passed its limit of memory.
    OutOfMemory,
    /// Whoever was reading an output has closed its pipe.
    ReaderGone,
}

/// One or more problems. It displays as one line for each.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    problems: Vec<Problem>,
}

impl Error {
    /// A problem that has no location yet. [`Error::or_at`] can give it one.
    pub fn new(message: impl Into<String>) -> Self {
        let problem = Problem {
            location: None,
            message: message.into(),
            finding: false,
            cause: None,
        };
        Self {
            problems: vec![problem],
        }
    }

    /// A problem on a line of a file.
    pub fn at(file: &Path, line: usize, message: impl Into<String>) -> Self {
        Self::new(message).or_at(&SourceLocation {
            file: file.to_owned(),
            line,
        })
    }

    /// Something wrong with the spacecraft that ends a run, such as a failed assertion.
    pub fn finding(message: impl Into<String>) -> Self {
        let mut error = Self::new(message);
        error.problems[0].finding = true;
        error
    }

    /// The error for a `name` that is none of the `known` ones, as in "unknown unit `hr`; did you
    /// mean `h`?". `noun` says what was being named.
    pub fn unknown<S: AsRef<str>>(
        noun: &str,
        name: &str,
        known: impl IntoIterator<Item = S>,
    ) -> Self {
        /// Names are short, and comparing the whole of a pasted page would take seconds.
        const MAX_CHARACTERS: usize = 80;
        let name: String = name.chars().take(MAX_CHARACTERS).collect();
        let known: Vec<S> = known.into_iter().collect();
        let known: Vec<&str> = known.iter().map(S::as_ref).collect();
        Self::new(format!(
            "unknown {noun} `{name}`{}",
            suggestion(&name, &known)
        ))
    }

    /// Fails with all of `errors` at once, if there are any. If they hold more than
    /// [`MAX_PROBLEMS`] problems, the rest of the iterator is not read, and a last problem says
    /// that the list was cut short.
    pub fn gather(errors: impl IntoIterator<Item = Self>) -> Result<()> {
        let all_problems = errors.into_iter().flat_map(|error| error.problems);
        let mut problems: Vec<Problem> = all_problems.take(MAX_PROBLEMS + 1).collect();
        if problems.is_empty() {
            return Ok(());
        }
        if let Some(one_too_many) = problems.get_mut(MAX_PROBLEMS) {
            one_too_many.location = None;
            one_too_many.message = format!("stopped after {MAX_PROBLEMS} errors");
        }
        Err(Self { problems })
    }

    /// The problems, in the order in which they were found.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// Whether every problem is a finding about the spacecraft, and none a mistake in the input.
    pub fn is_finding(&self) -> bool {
        self.problems.iter().all(|problem| problem.finding)
    }

    /// Whether any of the problems has `cause`.
    pub fn has_cause(&self, cause: ErrorCause) -> bool {
        self.problems
            .iter()
            .any(|problem| problem.cause == Some(cause))
    }

    /// Marks each problem as having `cause`.
    #[must_use]
    pub fn with_cause(mut self, cause: ErrorCause) -> Self {
        for problem in &mut self.problems {
            problem.cause = Some(cause);
        }
        self
    }

    /// Gives `location` to each problem that has none.
    #[must_use]
    pub fn or_at(mut self, location: &SourceLocation) -> Self {
        for problem in &mut self.problems {
            problem.location.get_or_insert_with(|| location.clone());
        }
        self
    }

    /// Puts `subject` and a colon before each message, to say what the problem is about.
    #[must_use]
    pub fn about(mut self, subject: impl fmt::Display) -> Self {
        for problem in &mut self.problems {
            problem.message = format!("{subject}: {}", problem.message);
        }
        self
    }

    /// A copy in which each problem's location has moved to the end of its message.
    ///
    /// Use it when an error involves two files. For example, a sequence uses a command whose
    /// definition in the dictionary is faulty. The dictionary's line moves into the message, and
    /// [`Error::or_at`] can then locate the error at the sequence's line.
    #[must_use]
    pub fn with_locations_in_messages(&self) -> Self {
        let mut error = self.clone();
        for problem in &mut error.problems {
            if let Some(location) = problem.location.take() {
                problem.message = format!("{} ({location})", problem.message);
            }
        }
        error
    }

    /// Drops each problem's location, as for text that is in no file.
    #[must_use]
    pub fn without_locations(mut self) -> Self {
        for problem in &mut self.problems {
            problem.location = None;
        }
        self
    }

    /// Replaces `old` by `new` in each message.
    #[must_use]
    pub fn replacing(mut self, old: &str, new: &str) -> Self {
        for problem in &mut self.problems {
            problem.message = problem.message.replace(old, new);
        }
        self
    }
}

/// Advice to append to the error for an unknown name: the most similar of the `known` names, or all
/// of them if they are few and none is similar.
fn suggestion(name: &str, known: &[&str]) -> String {
    /// On a scale from 0 for nothing in common to 1 for the same name.
    const MIN_SIMILARITY: f64 = 0.5;
    const MAX_LISTED_NAMES: usize = 12;
    let name = name.to_lowercase();
    let mut nearest = None;
    let mut best_similarity = f64::NEG_INFINITY;
    for candidate in known {
        let similarity = strsim::normalized_damerau_levenshtein(&name, &candidate.to_lowercase());
        if similarity > best_similarity {
            nearest = Some(candidate);
            best_similarity = similarity;
        }
    }
    let Some(nearest) = nearest else {
        return String::new();
    };
    if best_similarity >= MIN_SIMILARITY || known.len() > MAX_LISTED_NAMES {
        format!("; did you mean `{nearest}`?")
    } else {
        format!("; choose from {}", known.join(", "))
    }
}

impl fmt::Display for SourceLocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file.display(), self.line)
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.location {
            Some(location) => write!(f, "{location}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<String> = self.problems.iter().map(Problem::to_string).collect();
        f.write_str(&lines.join("\n"))
    }
}

impl std::error::Error for Error {}

/// Returns from the function with an [`Error`], whose message is formatted as by `format!`.
#[macro_export]
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::Error::new(format!($($message)*)).into())
    };
}
