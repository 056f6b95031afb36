//! The console of a flight that is one of many, in a campaign or a suite.
//!
//! A *console* is where a simulation sends its scripts' output and its warnings. The simulation
//! also asks it whether to stop, and how much memory is in use.

use std::sync::Arc;
use std::time::{Duration, Instant};

use flatsat_executive::{Console, Notice};
use flatsat_kernel::Policy;
use parking_lot::Mutex;

/// The most warnings of each kind that are kept for one flight.
const MAX_WARNINGS: usize = 100;

/// A console that shows nothing, keeps the warnings, and interrupts the flight at a time limit.
pub struct QuietConsole {
    /// The user's console, which tells of Ctrl-C and of the size of the heap.
    user_console: Arc<dyn Console>,
    deadline: Option<Instant>,
    /// The bytes that the process had allocated when the flight began.
    heap_at_start: usize,
    /// How many flights are flown at once. Each is charged an equal part of the heap's growth.
    concurrent_flights: usize,
    /// The warnings about input files that could be used all the same.
    pub input_warnings: Mutex<Vec<String>>,
    /// The warnings of monitors and elements. A flight's report has these too.
    pub run_warnings: Mutex<Vec<Notice>>,
    /// The first reason for which the craft has halted, apart from breakpoints.
    pub first_halt: Mutex<Option<Notice>>,
}

impl QuietConsole {
    /// `time_limit` is in host time, and counts from now.
    pub fn new(
        user_console: &Arc<dyn Console>,
        time_limit: Option<Duration>,
        concurrent_flights: usize,
    ) -> Arc<Self> {
        Arc::new(Self {
            user_console: user_console.clone(),
            deadline: time_limit.map(|limit| Instant::now() + limit),
            heap_at_start: user_console.heap_size(),
            concurrent_flights,
            input_warnings: Mutex::default(),
            run_warnings: Mutex::default(),
            first_halt: Mutex::default(),
        })
    }

    pub fn has_timed_out(&self) -> bool {
        self.deadline
            .is_some_and(|deadline| Instant::now() > deadline)
    }
}

/// What is reported of a flight that has timed out.
pub fn time_out_message(time_limit: Duration) -> String {
    format!("it passed its limit of {} s", time_limit.as_secs_f64())
}

fn keep_warning<T>(warnings: &Mutex<Vec<T>>, warning: T) {
    let mut warnings = warnings.lock();
    if warnings.len() < MAX_WARNINGS {
        warnings.push(warning);
    }
}

impl Console for QuietConsole {
    fn print(&self, _: &str) {}

    fn notice(&self, notice: Notice) {
        if notice.policy == Policy::Warn {
            keep_warning(&self.run_warnings, notice);
        } else {
            self.first_halt.lock().get_or_insert(notice);
        }
    }

    /// A stop at a breakpoint is ignored.
    fn stopped(&self, _: Notice) {}

    fn warn(&self, warning: &str) {
        keep_warning(&self.input_warnings, warning.into());
    }

    fn is_interrupted(&self) -> bool {
        self.user_console.is_interrupted() || self.has_timed_out()
    }

    fn heap_size(&self) -> usize {
        let growth = self
            .user_console
            .heap_size()
            .saturating_sub(self.heap_at_start);
        growth / self.concurrent_flights
    }
}
