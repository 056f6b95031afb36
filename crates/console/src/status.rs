//! The craft's status, which is the answer to the call `status` and is also sent to each WebSocket
//! unasked.
//!
//! The craft's *instant* is the simulated time at which it stands, which may be in its past if the
//! user has gone back. The *present* is the latest time that it has reached. A *rate* is in
//! simulated seconds for each second of real time.

use std::time::{Duration, Instant};

use flatsat_base::Result;
use flatsat_base::time::{Nanos, seconds};
use flatsat_validate::progress;
use serde_json::{Value as Json, json};

use crate::calls::Context;

/// The host time between two statuses of a running craft.
const INTERVAL: Duration = Duration::from_millis(250);

/// The host time between two statuses when the host has no time to spare. It is longer because a
/// browser that redraws on the same host slows the craft.
const INTERVAL_WHEN_SATURATED: Duration = Duration::from_millis(500);

/// The parts of the status, other than the craft's instant, whose change makes it worth sending.
#[derive(Clone, Copy, PartialEq)]
struct Summary {
    is_paused: bool,
    rate: f64,
    printed_lines: usize,
}

/// A status that has been sent.
#[derive(Clone, Copy)]
struct SentStatus {
    host_instant: Instant,
    craft_instant: Nanos,
    summary: Summary,
}

/// Decides when the status is sent.
#[derive(Default)]
pub struct StatusSchedule {
    last_sent: Option<SentStatus>,
    /// The craft's rate between the last two statuses, if it was running.
    achieved_rate: Option<f64>,
}

impl StatusSchedule {
    /// Makes the next status due at once, whether or not anything has changed.
    pub fn send_soon(&mut self) {
        self.last_sent = None;
    }

    /// A pause or a resumption is sent at once, and any other change after `interval`.
    fn is_due(&self, now: Nanos, summary: Summary, interval: Duration) -> bool {
        let Some(last) = self.last_sent else {
            return true;
        };
        let has_changed = now != last.craft_instant || summary != last.summary;
        summary.is_paused != last.summary.is_paused
            || (has_changed && last.host_instant.elapsed() >= interval)
    }

    fn note_sent(&mut self, now: Nanos, summary: Summary) {
        self.achieved_rate = match self.last_sent {
            Some(last) if !last.summary.is_paused => {
                let flown = seconds(now.saturating_sub(last.craft_instant));
                Some(flown / last.host_instant.elapsed().as_secs_f64())
            }
            _ => None,
        };
        self.last_sent = Some(SentStatus {
            host_instant: Instant::now(),
            craft_instant: now,
            summary,
        });
    }
}

impl Context<'_> {
    pub(crate) fn send_status_if_due(&mut self) -> Result<()> {
        let now = self.simulation.now();
        let summary = Summary {
            is_paused: self.pace.is_paused,
            rate: self.pace.rate,
            printed_lines: self.console.transcript.line_count(),
        };
        let interval = if self.pace.is_saturated {
            INTERVAL_WHEN_SATURATED
        } else {
            INTERVAL
        };
        if !self.console.status_schedule.is_due(now, summary, interval) {
            return Ok(());
        }
        self.console.status_schedule.note_sent(now, summary);
        if self.console.server.has_sockets() {
            let status = self.status()?;
            self.console.server.send_status(status);
        }
        Ok(())
    }

    pub(crate) fn status(&mut self) -> Result<Json> {
        let (history_start, present) = self.simulation.history_span()?;

        let simulation = &*self.simulation;
        let craft = &simulation.craft;
        let date = progress::date(simulation, &self.console.flight)?;
        let mut state = "running";
        let mut achieved_rate = self.console.status_schedule.achieved_rate;
        let mut stopped_processor = None;
        if self.pace.is_paused {
            state = "paused";
            achieved_rate = None;
            stopped_processor = craft
                .breakpoint_hit
                .as_ref()
                .and_then(|hit| hit.processor());
        }
        let rate = if self.pace.rate.is_finite() {
            json!(self.pace.rate)
        } else {
            json!("max")
        };
        Ok(json!({
            "state": state,
            // The server's thread sets this in the statuses that it sends during a long call.
            "working": false,
            "reason": self.pace.pause_reason,
            "processor": stopped_processor.map(|id| &craft.machine.elements()[id].name),
            "nanoseconds": simulation.since_zero(simulation.now()),
            "start": simulation.since_zero(history_start),
            "present": simulation.since_zero(present),
            "date": date.map(|date| date.to_string()),
            "rate": rate,
            "achieved": achieved_rate,
            // A page fetches the craft anew when its wiring changes or a program is loaded.
            "revision": craft.machine.revision() + craft.programs.len() as u64,
            "alarms": self.alarm_count()?,
            "lines": self.console.transcript.line_count(),
        }))
    }
}
