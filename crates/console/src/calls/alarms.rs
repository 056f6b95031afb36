//! The call that lists the violations of rules and the notices of monitors together, as alarms.
//!
//! A *call* is a request from the web console's page. A *notice* is a warning or a halt that a
//! script's monitor has raised. The craft's *instant* is the simulated time at which it stands,
//! which may be in its past if the user has gone back.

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
        let broken = progress::begun_violations(self.simulation, &self.console.flight)?;
        let forgotten = self.console.transcript.forgotten_notices();
        Ok(broken.len() + self.notices_so_far().len() + forgotten)
    }

    /// The notices up to the craft's instant. If it has gone back in time, later ones are left out.
    fn notices_so_far(&self) -> Vec<Notice> {
        let now = self.simulation.since_zero(self.simulation.now());
        self.console.transcript.notices_up_to(now)
    }
}

/// An alarm that has yet to be put into words.
enum Source<'a> {
    /// The violation at this position among those that have begun.
    Violation(usize),
    Notice(&'a Notice),
}

/// A page of `count` alarms, the latest first.
///
/// Alarms are numbered from the earliest, so that a page stays as it is while more are raised. The
/// page ends just `before` a number, or else with the latest alarm. With `standing`, only the
/// violations that still last are numbered and listed.
pub fn alarms(context: &mut Context, arguments: &Arguments) -> Result<Json> {
    let count = arguments.count("count", DEFAULT_ALARMS, MAX_ALARMS)?;
    let only_standing = arguments.flag("standing")?;
    let flight = &context.console.flight;
    let notices = context.notices_so_far();
    let broken = progress::begun_violations(context.simulation, flight)?;

    let mut matched = Vec::new();
    for (position, violation) in broken.iter().enumerate() {
        if violation.is_standing || !only_standing {
            matched.push((violation.start, Source::Violation(position)));
        }
    }
    if !only_standing {
        matched.extend(
            notices
                .iter()
                .map(|notice| (notice.time, Source::Notice(notice))),
        );
    }
    matched.sort_by_key(|&(start, _)| start);
    let before = arguments.get::<Option<usize>>("before")?;
    let before = before.unwrap_or(usize::MAX).min(matched.len());
    let page = &matched[before.saturating_sub(count)..before];

    let mut positions = Vec::new();
    for (_, source) in page {
        if let Source::Violation(position) = source {
            positions.push(*position);
        }
    }
    let mut violations = progress::violations(context.simulation, flight, &positions)?;
    let mut alarms = Vec::new();
    for (_, source) in page.iter().rev() {
        match source {
            Source::Violation(_) => alarms.extend(violations.pop().as_ref().map(violation_alarm)),
            Source::Notice(notice) => alarms.push(notice_alarm(notice)),
        }
    }
    let forgotten = context.console.transcript.forgotten_notices();
    Ok(json!({
        "total": broken.len() + notices.len() + forgotten,
        "standing": broken.iter().filter(|violation| violation.is_standing).count(),
        "forgotten": forgotten,
        "matched": matched.len(),
        "before": before,
        "alarms": alarms,
    }))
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
