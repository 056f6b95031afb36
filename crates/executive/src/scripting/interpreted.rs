//! Keeps count of the functions of scripted elements that are not compiled, so that `--stats` can
//! tell a user which of them are worth rewriting.
//!
//! A *scripted element* is a part of the craft whose behaviour a Rhai script defines. Most of its
//! functions are compiled. Rhai interprets the others, which is many times slower.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use flatsat_base::SourceLocation;
use parking_lot::Mutex;

/// What keeps a function from being compiled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Obstacle {
    /// A phrase such as "recursion".
    pub construct: String,
    /// Where that is in a script.
    pub location: Option<SourceLocation>,
}

impl Obstacle {
    pub(crate) fn new(construct: impl Into<String>, location: Option<SourceLocation>) -> Self {
        let construct = construct.into();
        Self {
            construct,
            location,
        }
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.location {
            Some(location) => write!(f, "{} at {location}", self.construct),
            None => f.write_str(&self.construct),
        }
    }
}

/// A function that Rhai interprets for a scripted element.
#[derive(Debug)]
pub struct InterpretedFunction {
    /// Its name, or its place in the definition of a kind, such as `valve.timers.second`.
    pub name: String,
    /// Why it is not compiled.
    pub obstacle: Obstacle,
    calls: AtomicU64,
    nanoseconds: AtomicU64,
}

impl InterpretedFunction {
    /// How often Rhai has been asked to run it.
    pub fn calls(&self) -> u64 {
        self.calls.load(Ordering::Relaxed)
    }

    /// The host time of those calls, with all that they have called in turn.
    pub fn host_time(&self) -> Duration {
        Duration::from_nanos(self.nanoseconds.load(Ordering::Relaxed))
    }

    /// Runs `call`, and counts it as a call of this function.
    pub(crate) fn time<T>(&self, call: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = call();
        let elapsed = start.elapsed().as_nanos() as u64;
        self.nanoseconds.fetch_add(elapsed, Ordering::Relaxed);
        self.calls.fetch_add(1, Ordering::Relaxed);
        result
    }
}

/// The interpreted functions of any number of simulations. Its clones share one list.
#[derive(Clone, Default)]
pub struct InterpretedFunctions(Arc<Mutex<Vec<Arc<InterpretedFunction>>>>);

impl InterpretedFunctions {
    /// The functions that have been called, with the one that has taken the most time first.
    pub fn called(&self) -> Vec<Arc<InterpretedFunction>> {
        let mut functions = self.0.lock().clone();
        functions.retain(|function| function.calls() > 0);
        functions.sort_by_cached_key(|function| std::cmp::Reverse(function.host_time()));
        functions
    }

    /// The record of a function. A kind that is defined again, as at each restore, gets the same.
    pub(crate) fn record(&self, name: &str, obstacle: Obstacle) -> Arc<InterpretedFunction> {
        let mut functions = self.0.lock();
        for known in functions.iter() {
            if known.name == name && known.obstacle == obstacle {
                return known.clone();
            }
        }
        let function = Arc::new(InterpretedFunction {
            name: name.into(),
            obstacle,
            calls: AtomicU64::new(0),
            nanoseconds: AtomicU64::new(0),
        });
        functions.push(function.clone());
        function
    }
}
