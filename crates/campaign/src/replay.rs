//! Flying a run again, and checking it against its stored result.

use std::path::Path;

use super::store::Store;
use super::{Campaign, Record, Verdict};
use flatsat_base::Result;
use flatsat_base::refuse;
use flatsat_base::time::{Nanos, SECOND};
use flatsat_validate::report::Report;

impl Campaign {
    /// `folder` has the campaign's results, if there are any.
    pub fn replay(&mut self, run: u64, folder: Option<&Path>) -> Result<(Record, Option<Report>)> {
        let store = folder
            .map(|folder| Store::open_to_replay(folder, self))
            .transpose()?;
        let stored = store
            .and_then(|store| store.records([run]).next())
            .transpose()?;
        let Some((stored, folder)) = stored.zip(folder) else {
            if run >= self.runs {
                refuse!(
                    "the campaign's runs are numbered from 0 to {}",
                    self.runs - 1
                );
            }
            return self.fly(run, self.inputs(run));
        };
        let (record, report) = self.fly(run, stored.inputs.clone())?;
        if stored.verdict == Verdict::Timeout || record.verdict == Verdict::Timeout {
            return Ok((record, report));
        }
        let is_same_campaign = stored.campaign == self.identity();
        let is_repeated = if is_same_campaign {
            stored == record
        } else {
            self.repeats_flight(&stored, &record)?
        };
        let (folder, console) = (folder.display(), &self.options.environment.console);
        if !is_repeated {
            refuse!("run {run} has not come out as it did in {folder}");
        }
        if is_same_campaign {
            console.print(&format!("run {run} has come out as it did in {folder}"));
        } else {
            console.print(&format!(
                "run {run} has flown as it did in {folder}, where another release or another text of the campaign gave \
                 it the verdict `{}`; it is judged anew",
                stored.verdict.name()
            ));
        }
        Ok((record, report))
    }

    /// Whether the craft has the stored digest at the stored end. Another release may have ended the flight elsewhere.
    fn repeats_flight(&mut self, stored: &Record, flown: &Record) -> Result<bool> {
        let Some(seconds) = stored
            .simulated_seconds
            .filter(|_| stored.digest != flown.digest)
        else {
            return Ok(stored.digest == flown.digest);
        };
        let duration = self
            .definition
            .base
            .duration
            .replace((seconds * SECOND as f64).round() as Nanos);
        // The shared beginnings are of flights that end where the campaign says.
        let shares = std::mem::replace(&mut self.options.shares, false);
        let again = self.fly(stored.run, stored.inputs.clone());
        self.definition.base.duration = duration;
        self.options.shares = shares;
        Ok(again?.0.digest == stored.digest)
    }
}
