//! Input that Flatsat cannot use: what is wrong, and where.

use std::fmt;
use std::path::{Path, PathBuf};

/// The result of anything that reads a user's input.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Input with more problems than this is not input with some slips in it.
pub const MAX_PROBLEMS: usize = 1000;

/// A line of a file.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct SourceLocation {
    pub file: PathBuf,
    /// Counted from 1.
    pub line: usize,
}

/// One thing that is wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    pub place: Option<SourceLocation>,
    pub message: String,
    /// The input was sound, and the run found something wrong with the spacecraft.
    pub finding: bool,
    /// What went wrong, for the few problems that a program handles in a way of their own.
    pub cause: Option<ErrorCause>,
}

/// The problems that a program has to tell from all others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorCause {
    /// A script has passed its limit of memory.
    OutOfMemory,
    /// Whoever was reading an output has closed its pipe.
    ReaderGone,
}

/// One or more problems, so that a reader can report all that it found at once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Vec<Problem>);

impl Error {
    /// A problem that has no line of its own.
    pub fn new(message: impl Into<String>) -> Self {
        Self(vec![Problem {
            place: None,
            message: message.into(),
            finding: false,
            cause: None,
        }])
    }

    /// Something wrong with the spacecraft that ends a run, such as a failed assertion.
    pub fn finding(message: impl Into<String>) -> Self {
        Self(vec![Problem {
            place: None,
            message: message.into(),
            finding: true,
            cause: None,
        }])
    }

    /// Marks each problem as having `cause`.
    #[must_use]
    pub fn with_cause(mut self, cause: ErrorCause) -> Self {
        for problem in &mut self.0 {
            problem.cause = Some(cause);
        }
        self
    }

    /// Whether any of the problems has `cause`.
    pub fn has_cause(&self, cause: ErrorCause) -> bool {
        self.0.iter().any(|problem| problem.cause == Some(cause))
    }

    pub fn is_finding(&self) -> bool {
        self.0.iter().all(|problem| problem.finding)
    }

    /// A problem on a line of a file.
    pub fn at(file: &Path, line: usize, message: impl Into<String>) -> Self {
        Self::new(message).or_at(&SourceLocation {
            file: file.to_owned(),
            line,
        })
    }

    /// Gives `place` to each problem that has none.
    #[must_use]
    pub fn or_at(mut self, place: &SourceLocation) -> Self {
        for problem in &mut self.0 {
            problem.place.get_or_insert_with(|| place.clone());
        }
        self
    }

    /// Says what each problem is about.
    #[must_use]
    pub fn about(mut self, subject: impl fmt::Display) -> Self {
        for problem in &mut self.0 {
            problem.message = format!("{subject}: {}", problem.message);
        }
        self
    }

    /// Moves each problem's place into its message, for a fault of one file that a line of another has run into.
    #[must_use]
    pub fn cited(&self) -> Self {
        let cite = |problem: &Problem| match &problem.place {
            Some(place) => Problem {
                place: None,
                message: format!("{} ({place})", problem.message),
                ..*problem
            },
            None => problem.clone(),
        };
        Self(self.0.iter().map(cite).collect())
    }

    /// Drops each problem's place, for text that is in no file.
    #[must_use]
    pub fn unplaced(mut self) -> Self {
        self.0.iter_mut().for_each(|problem| problem.place = None);
        self
    }

    /// Rewords each problem.
    #[must_use]
    pub fn replacing(mut self, old: &str, new: &str) -> Self {
        for problem in &mut self.0 {
            problem.message = problem.message.replace(old, new);
        }
        self
    }

    /// Fails with all of `errors` at once, if there are any. It looks no further than [`MAX_PROBLEMS`].
    pub fn gather(errors: impl IntoIterator<Item = Self>) -> Result<()> {
        let mut problems: Vec<_> = errors
            .into_iter()
            .flat_map(|error| error.0)
            .take(MAX_PROBLEMS + 1)
            .collect();
        if let Some(last) = problems.get_mut(MAX_PROBLEMS) {
            (last.place, last.message) = (None, format!("stopped after {MAX_PROBLEMS} errors"));
        }
        if problems.is_empty() {
            Ok(())
        } else {
            Err(Self(problems))
        }
    }

    /// "There is no `what` called `name`", with the nearest of the `known` names.
    pub fn unknown<S: AsRef<str>>(
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = S>,
    ) -> Self {
        /// Names are short; comparing the whole of a pasted page would take seconds.
        const COMPARED_CHARACTERS: usize = 80;
        const LISTED_NAMES: usize = 12;
        let name: String = name.chars().take(COMPARED_CHARACTERS).collect();
        let known: Vec<S> = known.into_iter().collect();
        let likeness = |other: &str| {
            strsim::normalized_damerau_levenshtein(&name.to_lowercase(), &other.to_lowercase())
        };
        let scored = known
            .iter()
            .rev()
            .map(|other| (likeness(other.as_ref()), other.as_ref()));
        let hint = match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
            None => String::new(),
            Some((score, nearest)) if score >= 0.5 || known.len() > LISTED_NAMES => {
                format!("; did you mean `{nearest}`?")
            }
            Some(_) => format!(
                "; choose from {}",
                known.iter().map(S::as_ref).collect::<Vec<_>>().join(", ")
            ),
        };
        Self::new(format!("unknown {what} `{name}`{hint}"))
    }

    /// The problems, in the order in which they were found.
    pub fn problems(&self) -> &[Problem] {
        &self.0
    }
}

impl fmt::Display for SourceLocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file.display(), self.line)
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.place {
            Some(place) => write!(f, "{place}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(
            &self
                .0
                .iter()
                .map(Problem::to_string)
                .collect::<Vec<_>>()
                .join("\n"),
        )
    }
}

impl std::error::Error for Error {}

/// Returns an [`Error`] with a formatted message.
#[macro_export]
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::Error::new(format!($($message)*)).into())
    };
}
