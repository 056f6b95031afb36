//! The violations of rules and the notices of monitors, as one list.

use serde_json::{Value as Json, json};

use super::Desk;
use super::calls::Arguments;
use flatsat_base::Result;
use flatsat_executive::Simulation;
use flatsat_ground::pace::Pace;
use flatsat_kernel::Policy;
use flatsat_validate::progress;

pub fn count(desk: &Desk, simulation: &Simulation) -> Result<usize> {
    let notices = desk
        .transcript
        .notices_up_to(simulation.since_zero(simulation.now()));
    Ok(notices.len() + progress::violations(simulation, &desk.flight, 0)?.total)
}

pub fn alarms(
    desk: &mut Desk,
    simulation: &mut Simulation,
    _: &mut Pace,
    given: &Arguments,
) -> Result<Json> {
    let count = given.count("count", 200, 10_000)?;
    let notices = desk
        .transcript
        .notices_up_to(simulation.since_zero(simulation.now()));
    let progress::LatestViolations {
        total: broken,
        violations,
    } = progress::violations(simulation, &desk.flight, count)?;
    let of_rules = violations.iter().map(|it| {
        json!({
            "kind": "rule", "name": it.rule, "start": it.start.nanoseconds, "end": (!it.open).then_some(it.end.nanoseconds),
            "message": it.message, "file": it.file, "line": it.line,
        })
    });
    let of_monitors = notices.iter().map(|it| {
        json!({
            "kind": if it.policy == Policy::Warn { "warning" } else { "halt" }, "name": it.element, "start": it.time,
            "end": it.time, "message": it.message, "file": null, "line": null,
        })
    });
    let mut all = Vec::from_iter(of_rules.chain(of_monitors));
    all.sort_by_key(|alarm| std::cmp::Reverse(alarm["start"].as_i64()));
    all.truncate(count);
    Ok(json!({ "total": broken + notices.len(), "alarms": all }))
}
