//! How a simulation speaks to its user: printed lines, warnings and halts.
//!
//! A *halt* stops the whole craft at one instant. A *flight* is a run of the craft in which a
//! sequence of commands is delivered and rules are checked. *Time zero* is the instant from which
//! scripts count time: the start of the sequence, if one is flown.

use std::fmt;
use std::sync::Arc;

use flatsat_base::time::SECOND;
use flatsat_kernel::Policy;

/// The user's side of a simulation, which the program around it implements.
pub trait Console: Send + Sync {
    /// Shows a line that a script printed.
    fn print(&self, line: &str);

    /// Shows a warning or a halt that came up during a run.
    fn notice(&self, notice: Notice);

    /// Shows that a breakpoint has stopped the craft.
    fn stopped(&self, notice: Notice) {
        self.notice(notice);
    }

    /// Takes note that the craft has failed in a run, as by an assertion. Whoever ran the craft has
    /// been given the error, and shows it.
    fn failed(&self, _notice: Notice) {}

    /// Shows a warning about an input, such as an image, that has a flaw but could still be used.
    fn warn(&self, warning: &str) {
        self.print(&format!("warning: {warning}"));
    }

    /// Whether the user has asked for the run to stop.
    fn is_interrupted(&self) -> bool {
        false
    }

    /// The bytes that the process has allocated. A script that allocates without end is stopped by
    /// this measure, so with the default of zero only single huge values are refused.
    fn heap_size(&self) -> usize {
        0
    }
}

/// A monitor's warning, a fault of flight code, or the reason for a halt.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    /// Nanoseconds from time zero.
    pub time: i64,
    /// The element that raised the notice, unless a script did.
    pub element: Option<String>,
    /// What happened, in words.
    pub message: String,
    /// What the notice did to the run.
    pub policy: Policy,
}

impl Notice {
    /// How a report says that this notice, a halt, has stopped the flight.
    pub fn stop_reason(&self) -> String {
        format!("halted {self}")
    }

    /// A notice that a script's function raised.
    pub(crate) fn from_script(time: i64, message: &str, policy: Policy) -> Self {
        Self {
            time,
            element: None,
            message: message.into(),
            policy,
        }
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(element) = &self.element {
            write!(f, "`{element}` ")?;
        }
        let seconds = self.time as f64 / SECOND as f64;
        write!(f, "at {seconds} s: {}", self.message)
    }
}

/// A halt or a failure of the craft, either of which fails its flight.
struct Stop {
    /// Nanoseconds from time zero. It is `None` if the stop came before the start of history, so that
    /// no going back can undo it.
    time: Option<i64>,
    reason: String,
}

/// Shows notices on the console, and keeps them while there is a flight whose report lists them.
pub struct Notices {
    pub(crate) console: Arc<dyn Console>,
    /// `None` while nobody is going to take notices.
    kept: Option<Vec<Notice>>,
    /// Later stops need not be kept: whatever undoes the earliest undoes them too.
    first_stop: Option<Stop>,
}

impl Notices {
    pub(super) fn new(console: Arc<dyn Console>) -> Self {
        Self {
            console,
            kept: None,
            first_stop: None,
        }
    }

    /// Keeps each notice from now on, for [`Notices::take`].
    pub fn start_keeping(&mut self) {
        self.kept.get_or_insert_default();
    }

    /// Drops the notices that have been kept, and keeps no more.
    pub fn stop_keeping(&mut self) {
        self.kept = None;
    }

    /// Gives the notices that have been kept since this was last called.
    pub fn take(&mut self) -> Vec<Notice> {
        match &mut self.kept {
            Some(kept) => std::mem::take(kept),
            None => Vec::new(),
        }
    }

    /// The earliest halt or failure that the craft has met, in words.
    pub fn first_stop(&self) -> Option<&str> {
        self.first_stop_before(i64::MAX)
    }

    /// The earliest halt or failure, if it came before `time`, in nanoseconds from time zero.
    pub fn first_stop_before(&self, time: i64) -> Option<&str> {
        let stop = self.first_stop.as_ref()?;
        (stop.time < Some(time)).then_some(&stop.reason)
    }

    /// Notes that the craft has halted or failed at `time`, in nanoseconds from time zero.
    pub(crate) fn note_stop(&mut self, time: i64, reason: String) {
        let time = Some(time);
        if self.first_stop.as_ref().is_none_or(|stop| time < stop.time) {
            self.first_stop = Some(Stop { time, reason });
        }
    }

    /// Forgets any stop from `time` on, as the craft has a new future from there.
    pub(crate) fn forget_stops_from(&mut self, time: i64) {
        self.first_stop.take_if(|stop| stop.time >= Some(time));
    }

    /// Says what had stopped the craft before the start of its history, if anything had.
    pub(crate) fn set_stop_before_history(&mut self, reason: Option<String>) {
        self.first_stop = reason.map(|reason| Stop { time: None, reason });
    }

    pub(crate) fn are_kept(&self) -> bool {
        self.kept.is_some()
    }

    /// Shows a notice, and keeps it for any flight.
    pub(crate) fn raise(&mut self, notice: Notice) {
        if notice.policy != Policy::Warn {
            self.note_stop(notice.time, notice.stop_reason());
        }
        self.keep(notice.clone());
        self.console.notice(notice);
    }

    /// Keeps a notice for any flight, without showing it.
    pub(crate) fn keep(&mut self, notice: Notice) {
        if let Some(kept) = &mut self.kept {
            kept.push(notice);
        }
    }
}
