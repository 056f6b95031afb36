//! The call that says for how much of the last second each processor was idle.
//!
//! A *call* is a request from the web console's page. *History* is the record from which the
//! craft's past can be run again.

use std::cell::RefCell;
use std::time::Instant;

use flatsat_base::Result;
use flatsat_base::time::{Nanos, SECOND};
use flatsat_executive::Simulation;
use flatsat_kernel::{Entry, Handle, Machine, Value};
use serde_json::{Value as Json, json};

use super::{Arguments, Context};
use crate::{MAX_REPLAY_SECONDS, replayable};

/// A window that has proved quick to replay is made this many times longer.
const WINDOW_GROWTH: Nanos = 4;

/// Adds up the time for which a processor's flag `idle` is set.
#[derive(Clone, Default)]
struct IdleTime {
    /// The instant since which the processor has been idle, if it is.
    since: Option<Nanos>,
    earlier_total: Nanos,
}

impl IdleTime {
    fn note(&mut self, time: Nanos, flag: &Value) {
        self.earlier_total = self.total_at(time);
        self.since = if flag.integer() != 0 {
            Some(time)
        } else {
            None
        };
    }

    fn total_at(&self, time: Nanos) -> Nanos {
        self.earlier_total + self.since.map_or(0, |since| time - since)
    }
}

/// Gives the share of the last second for which each processor was idle, by replaying that second.
/// If history is shorter, or the craft too slow to replay so much, it is the share of a shorter
/// `window`.
pub fn idle(context: &mut Context, _: &Arguments) -> Result<Json> {
    let simulation = &mut *context.simulation;
    let machine = &simulation.craft.machine;
    let mut names = Vec::new();
    let mut flags = Vec::new();
    for element in machine.elements() {
        if element.is_processor()
            && let Ok(flag) = machine.handle(&format!("{}.idle", element.name))
        {
            names.push(element.name.clone());
            flags.push(flag);
        }
    }

    // The measured speed is only a first guess. A craft that has hardly run has no good measure.
    let longest_window = SECOND.min(simulation.now() - simulation.past()?.start());
    let mut window = replayable(context.pace, SECOND).max(1).min(longest_window);
    let began = Instant::now();
    let mut idle_times = replay(simulation, &flags, window)?;
    let time_to_grow = MAX_REPLAY_SECONDS / WINDOW_GROWTH as f64;
    while window < longest_window && began.elapsed().as_secs_f64() < time_to_grow {
        window = longest_window.min(window * WINDOW_GROWTH);
        idle_times = replay(simulation, &flags, window)?;
    }

    let mut shares = Vec::new();
    for (name, idle_time) in names.into_iter().zip(idle_times) {
        let share = (window > 0).then(|| idle_time as f64 / window as f64);
        shares.push(json!({ "name": name, "idle": share, "window": window }));
    }
    Ok(shares.into())
}

/// The time for which each of the `flags` was set, within the last `window`.
fn replay(simulation: &mut Simulation, flags: &[Handle], window: Nanos) -> Result<Vec<Nanos>> {
    let now = simulation.now();
    // Both closures of the replay add to these.
    let idle_times = RefCell::new(vec![IdleTime::default(); flags.len()]);
    let watch_flags = |machine: &mut Machine| {
        for (idle_time, &flag) in idle_times.borrow_mut().iter_mut().zip(flags) {
            idle_time.note(machine.now(), &machine.peek(flag));
        }
        flags.iter().map(|&flag| machine.watch(flag)).collect()
    };
    let mut past = simulation.past()?;
    past.recall(now - window, watch_flags, |position, record| {
        if let Entry::Change { value, .. } = &record.entry {
            idle_times.borrow_mut()[position].note(record.time, value);
        }
    })?;
    let idle_times = idle_times.into_inner();
    Ok(idle_times.iter().map(|time| time.total_at(now)).collect())
}
