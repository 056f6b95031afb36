//! What the function of a monitor or a tracepoint can reach while it is called.
//!
//! A *monitor* watches variables, and a *reading* is what it last saw of one. A *tracepoint*
//! watches instructions, accesses or messages, and each one that it sees is a *hit*. Neither can
//! reach the machine, which is in the middle of a run.

use flatsat_base::Result;
use flatsat_base::time::Nanos;
use flatsat_kernel::{Policy, Value};
use rhai::Dynamic;

use crate::caller::{self, CallContext, Caller};
use crate::history::Journal;
use crate::scripting::Callback;
use crate::simulation::{Notice, Notices};
use crate::subscriptions::monitor::reading_of;
use crate::subscriptions::tracepoint::shown_value;
use crate::subscriptions::{Hit, MonitorInput, Reading, SubscriptionId};

/// What the function has asked for. It is granted once the function has returned.
#[derive(Default)]
pub(super) struct Requests {
    /// The run is to end.
    pub halt: bool,
    /// The run is to pause after this instant, for example so that a command can be delivered.
    pub pause: bool,
    pub removals: Vec<SubscriptionId>,
    /// The function has called `now()`.
    pub has_read_clock: bool,
}

/// The variables that the function can `peek`.
pub(super) enum Visible<'a> {
    /// A monitor's variables.
    Readings(&'a [MonitorInput], &'a [Reading]),
    /// The variables that a tracepoint shows, and the hit that brought their values. Each variable
    /// is given by its path as the script wrote it, and by its full path.
    Hit(&'a [(String, String)], &'a Hit),
}

pub(super) struct MonitorCall<'a> {
    pub now: Nanos,
    /// The machine's time at time zero, which is the start of the sequence if one is flown.
    pub zero: Nanos,
    pub visible: Visible<'a>,
    pub notices: &'a mut Notices,
    pub requests: &'a mut Requests,
}

impl MonitorCall<'_> {
    /// Calls `function`. If there is a `journal`, it keeps the old values of the captured variables
    /// that the call changes, so that going back in time can restore them.
    pub fn call(
        &mut self,
        function: &Callback,
        arguments: &mut [Dynamic],
        journal: Option<&mut Journal>,
    ) -> Result<()> {
        let before = match &journal {
            Some(journal) => journal.values_before_call(function, self.now),
            None => Vec::new(),
        };
        let result = caller::within(self, || function.call(None, arguments));
        if let Some(journal) = journal {
            journal.keep_changed(before);
        }
        result.map(drop)
    }
}

impl CallContext for MonitorCall<'_> {
    fn caller(&self) -> Caller {
        Caller::Monitor
    }

    fn now(&self) -> Nanos {
        self.now
    }

    fn print(&mut self, line: &str) {
        self.notices.console.print(line);
    }

    fn report(&mut self, message: &str, policy: Policy) -> Result<()> {
        self.requests.halt |= policy != Policy::Warn;
        let time = self.now as i64 - self.zero as i64;
        self.notices
            .raise(Notice::from_script(time, message, policy));
        Ok(())
    }

    fn peek(&self, path: &str) -> Result<Value> {
        match self.visible {
            Visible::Readings(inputs, readings) => {
                Ok(reading_of(inputs, readings, path)?.at(self.now))
            }
            Visible::Hit(shown, hit) => shown_value(shown, hit, path),
        }
    }

    fn previous(&self, path: &str) -> Result<Value> {
        match self.visible {
            Visible::Readings(inputs, readings) => {
                Ok(reading_of(inputs, readings, path)?.before(self.now))
            }
            Visible::Hit(shown, hit) => shown_value(shown, hit, path),
        }
    }

    fn note_clock_read(&mut self) {
        self.requests.has_read_clock = true;
    }

    fn pause(&mut self) {
        self.requests.pause = true;
    }

    fn halt_quietly(&mut self) {
        self.requests.halt = true;
    }

    fn remove_subscription(&mut self, id: SubscriptionId) -> Result<()> {
        self.requests.removals.push(id);
        Ok(())
    }
}
