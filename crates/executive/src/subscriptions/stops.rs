//! Deciding whether a breakpoint's hit stops the craft.
//!
//! A breakpoint's test is tried first during the run, on the variables that came with the hit. If
//! it reads any other, the craft is stopped so that the test can be tried on the machine itself.
//! Later hits then bring those variables along.
//!
//! A *hit* is the record of one instruction, interrupt, access or message that a breakpoint or
//! another tracepoint has seen. The *test* is an optional script function that says whether to
//! stop. The variables whose values come with each hit are the breakpoint's `shown` ones.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::sync::Arc;

use flatsat_base::time::{Nanos, exact_seconds};
use flatsat_base::{Error, Result};
use flatsat_kernel::{Entry, Policy, Record};
use rhai::Dynamic;

use super::tracepoint::shown_value;
use super::{Hit, Reaction, Subscription, SubscriptionId, Subscriptions, Tracepoint};
use crate::caller::with_values;
use crate::craft::Craft;
use crate::simulation::{Console, Notice};
use crate::symbols::Directory;

/// Past this many variables, it is not worth bringing more along with each hit.
const MAX_SHOWN_VARIABLES: usize = 32;

/// A hit that has paused the machine, and that may stop the craft.
pub(crate) struct PendingStop {
    pub hit: Hit,
    pub(super) test: TestOutcome,
}

/// What has come of trying a breakpoint's test during the run, unless it was false.
pub(crate) enum TestOutcome {
    Holds,
    /// The test read a variable that did not come with the hit.
    NeedsRetest,
    /// A test that fails stops the craft too, so that the user sees where, and can go on from there.
    Failed(Error),
}

impl Tracepoint {
    /// The stop that a breakpoint's hit makes, unless its test is known to be false.
    pub(super) fn stop_for(&self, hit: Hit, console: &dyn Console) -> Option<PendingStop> {
        let Reaction::Stop(Some(test)) = &self.reaction else {
            let test = TestOutcome::Holds;
            return Some(PendingStop { hit, test });
        };
        let lacks_variable = Cell::new(false);
        let peek = |path: &str| {
            shown_value(&self.shown, &hit, path).inspect_err(|_| lacks_variable.set(true))
        };
        let holds = with_values(console, &|| hit.time, &peek, || {
            test.test([Dynamic::from(hit.clone())])
        });
        let test = match holds {
            _ if lacks_variable.get() => TestOutcome::NeedsRetest,
            Ok(true) => TestOutcome::Holds,
            Ok(false) => return None,
            Err(error) => TestOutcome::Failed(error),
        };
        Some(PendingStop { hit, test })
    }
}

impl Subscriptions {
    /// The stop that a record of a replay makes, if it is the hit of a breakpoint. `zero` is the
    /// instant from which scripts count time.
    pub(crate) fn stop_for_record(
        &self,
        record: &Record,
        directory: &Arc<Directory>,
        zero: Nanos,
        console: &dyn Console,
    ) -> Option<PendingStop> {
        // `feeds` says which subscription each of the machine's probes logs for.
        if let Entry::Occurrence {
            probe,
            record: occurrence,
        } = &record.entry
            && let Some(feed) = self.feeds.get(probe)
            && let Some(tracepoint) = self.tracepoint(feed.id)
            && tracepoint.is_breakpoint()
        {
            let hit = Hit::new(Some(feed.id), record, occurrence, directory, zero);
            return tracepoint.stop_for(hit, console);
        }
        None
    }
}

/// Decides which of the pending stops are real, by evaluating on the paused craft any test that
/// could not be evaluated during the run. It shows each real stop to the user, and returns whether
/// there were any. If a test has failed, the craft stands at that breakpoint, and the result is the
/// error.
pub(crate) fn confirm_stops(
    craft: &mut Craft,
    console: &dyn Console,
    stops: Vec<PendingStop>,
) -> Result<bool> {
    let mut has_stopped = false;
    let mut failure = None;
    for PendingStop { hit, test } in stops {
        // The craft stands just before an instruction. `passed` keeps the same breakpoint from
        // stopping it again when it runs on.
        if hit.stop_instant() == hit.time {
            craft.subscriptions.passed = Some(hit.time);
        }
        let Some(id) = hit.subscription else {
            continue;
        };
        // A monitor may have removed the tracepoint at the instant of its hit.
        let Some(tracepoint) = craft.subscriptions.tracepoint(id) else {
            continue;
        };
        let is_breakpoint = tracepoint.is_breakpoint();
        let holds = match test {
            TestOutcome::Holds => Ok(true),
            TestOutcome::NeedsRetest => retest(craft, console, id, &hit),
            TestOutcome::Failed(error) => Err(error),
        };
        match holds {
            Ok(true) => {}
            Ok(false) => continue,
            Err(error) => {
                let time = exact_seconds(hit.nanoseconds);
                let subject = format!("at {time} s, {hit}, and breakpoint {id} cannot be tested");
                failure.get_or_insert(error.about(subject));
                craft.breakpoint_hit.get_or_insert(hit);
                continue;
            }
        }
        has_stopped = true;
        if is_breakpoint {
            let message = format!("breakpoint {id}: {hit}");
            console.stopped(Notice::from_script(hit.nanoseconds, &message, Policy::Halt));
            craft.breakpoint_hit.get_or_insert(hit);
        }
    }
    failure.map_or(Ok(has_stopped), Err)
}

/// Tries a breakpoint's test on the machine, and has later hits bring along what the test reads.
fn retest(craft: &mut Craft, console: &dyn Console, id: SubscriptionId, hit: &Hit) -> Result<bool> {
    let Some(breakpoint) = craft.subscriptions.tracepoint(id) else {
        return Ok(true);
    };
    let Reaction::Stop(Some(test)) = &breakpoint.reaction else {
        return Ok(true);
    };
    let shown = &breakpoint.shown;
    let newly_read = RefCell::new(BTreeMap::new());
    let peek = |path: &str| {
        let handle = craft.handle(path)?;
        let is_shown = shown.iter().any(|(written_path, _)| written_path == path);
        if !is_shown && shown.len() < MAX_SHOWN_VARIABLES {
            let full_path = craft.machine.path_of(handle);
            newly_read.borrow_mut().insert(path.to_owned(), full_path);
        }
        Ok(craft.machine.peek(handle))
    };
    let holds = with_values(console, &|| hit.time, &peek, || {
        test.test([Dynamic::from(hit.clone())])
    })?;

    // The breakpoint is attached anew, so that the machine logs the added variables too.
    let newly_read = newly_read.into_inner();
    let subscriptions = &mut craft.subscriptions;
    if !newly_read.is_empty()
        && let Some(Subscription::Tracepoint(mut breakpoint)) = subscriptions.remove(id)
    {
        subscriptions.remove_spent_probes(&mut craft.machine);
        breakpoint.shown.extend(newly_read);
        subscriptions.attach(&mut craft.machine, id, breakpoint.into())?;
    }
    Ok(holds)
}
