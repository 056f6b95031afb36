//! The call that lists the violations of rules and the notices of monitors together, as alarms.
//!
//! A *call* is a request from the web console's page. A *notice* is a warning or a halt that a
//! script's monitor has raised. The craft's *instant* is the simulated time at which it stands,
//! which may be in its past if the user has gone back.

use std::cmp::Reverse;

use flatsat_base::Result;
use flatsat_executive::Notice;
use flatsat_validate::progress;
use flatsat_validate::report::Violation;
use serde_json::{Value as Json, json};

use super::{Arguments, Context};
use crate::transcript::LineKind;

const DEFAULT_ALARMS: usize = 200;
const MAX_ALARMS: usize = 10_000;

impl Context<'_> {
    /// How many alarms have been raised up to the craft's instant.
    pub(crate) fn alarm_count(&self) -> Result<usize> {
        let broken = progress::violation_count(self.simulation, &self.console.flight)?;
        Ok(broken + self.notices_so_far().len())
    }

    /// The notices up to the craft's instant. If it has gone back in time, later ones are left out.
    fn notices_so_far(&self) -> Vec<Notice> {
        let now = self.simulation.since_zero(self.simulation.now());
        self.console.transcript.notices_up_to(now)
    }
}

/// The last `count` alarms, the latest first.
pub fn alarms(context: &mut Context, arguments: &Arguments) -> Result<Json> {
    let count = arguments.count("count", DEFAULT_ALARMS, MAX_ALARMS)?;
    let notices = context.notices_so_far();
    let broken = progress::violations(context.simulation, &context.console.flight, count)?;

    let mut alarms: Vec<Json> = broken.violations.iter().map(violation_alarm).collect();
    alarms.extend(notices.iter().map(notice_alarm));
    alarms.sort_by_key(|alarm| Reverse(alarm["start"].as_i64()));
    alarms.truncate(count);
    Ok(json!({ "total": broken.total + notices.len(), "alarms": alarms }))
}

fn violation_alarm(violation: &Violation) -> Json {
    let end = if violation.open {
        None
    } else {
        Some(violation.end.nanoseconds)
    };
    json!({
        "kind": "rule",
        "name": violation.rule,
        "start": violation.start.nanoseconds,
        "end": end,
        "message": violation.message,
        "file": violation.file,
        "line": violation.line,
    })
}

fn notice_alarm(notice: &Notice) -> Json {
    json!({
        "kind": LineKind::of_notice(notice),
        "name": notice.element,
        "start": notice.time,
        "end": notice.time,
        "message": notice.message,
        "file": null,
        "line": null,
    })
}
