//! Flies a run of a campaign again, and checks it against its stored result.
//!
//! A *campaign* flies one emulated craft many times, and each of those flights is a numbered *run*.
//! A *digest* is the hash of a craft's whole state. Two flights that end on the same digest have
//! gone the same way.

use std::path::Path;

use flatsat_base::time::{Nanos, SECOND};
use flatsat_base::{Result, refuse};

use crate::{Campaign, FlownRun, Record, Store, Verdict};

impl Campaign {
    /// Flies the run that has this number. If `folder` has a result for it, the run is flown with
    /// the stored inputs, and it is an error if it does not come out the same.
    pub fn replay(&mut self, run: u64, folder: Option<&Path>) -> Result<FlownRun> {
        if let Some(folder) = folder
            && let Some(stored) = Store::open_to_replay(folder, self)?.record(run)?
        {
            let flown = self.fly(run, stored.inputs.clone())?;
            self.check_replay(&stored, &flown.record, folder)?;
            return Ok(flown);
        }
        if run >= self.runs {
            refuse!(
                "the campaign's runs are numbered from 0 to {}",
                self.runs - 1
            );
        }
        self.fly(run, self.inputs(run))
    }

    /// Tells the user that a run has been repeated, or fails if it has not.
    fn check_replay(&mut self, stored: &Record, replayed: &Record, folder: &Path) -> Result<()> {
        // A time-out depends on the host, so it says nothing of the run.
        if stored.verdict == Verdict::Timeout || replayed.verdict == Verdict::Timeout {
            return Ok(());
        }
        let is_same_campaign = stored.campaign == self.identity();
        let is_repeated = if is_same_campaign {
            stored.agrees_with(replayed)
        } else {
            self.reaches_stored_digest(stored, replayed)?
        };
        let run = stored.run;
        let folder = folder.display();
        if !is_repeated {
            refuse!("run {run} has not come out as it did in {folder}");
        }
        let message = if is_same_campaign {
            format!("run {run} has come out as it did in {folder}")
        } else {
            format!(
                "run {run} has flown as it did in {folder}, where another release or another text \
                 of the campaign gave it the verdict `{}`; it is judged anew",
                stored.verdict.name()
            )
        };
        self.options.environment.console.print(&message);
        Ok(())
    }

    /// Whether the craft has the stored digest at the stored end time. Another release may have
    /// ended the flight at another time, so the run may have to be flown once more, to that time.
    fn reaches_stored_digest(&mut self, stored: &Record, replayed: &Record) -> Result<bool> {
        if stored.digest == replayed.digest {
            return Ok(true);
        }
        let Some(stored_seconds) = stored.simulated_seconds else {
            return Ok(false);
        };
        let stored_duration = (stored_seconds * SECOND as f64).round() as Nanos;
        let duration = self.definition.flight.duration.replace(stored_duration);
        // To save time, runs may start from checkpoints that they share. Those were made for the
        // campaign's own duration, so this flight cannot use them.
        let shares_checkpoints = std::mem::replace(&mut self.options.shares_checkpoints, false);
        let flown = self.fly(stored.run, stored.inputs.clone());
        self.definition.flight.duration = duration;
        self.options.shares_checkpoints = shares_checkpoints;
        Ok(flown?.record.digest == stored.digest)
    }
}
