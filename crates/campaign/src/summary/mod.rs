//! The summary of a campaign's results: how often each rule was broken, how margins and measures
//! were spread, and which inputs go with failing.
//!
//! The summary's serde form is what `flatsat campaign --json` prints.
//!
//! A *margin* is how far a variable stayed inside a rule's limits, and a *measure* is a value that
//! the campaign records for each run. A run is *judged* unless it is incomplete only because a
//! random fault was drawn for a time after its end. Failure rates count only the judged runs. To
//! *shrink* a run is to find the least of its injected faults and varied values that still break
//! the same rule. A campaign's *identity* is a hash of everything that decides its results, by
//! which stored results are matched to it.

mod html;
mod sections;
mod statistics;
mod suspects;
mod table;
mod tally;
mod text;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use flatsat_base::{Error, Result, files};
use parking_lot::Mutex;
use serde::Serialize;

pub(crate) use self::statistics::with_unit;
use self::statistics::{Distribution, Rate, Sample};
use self::suspects::Suspect;
use self::tally::{RuleTally, Tally};
use crate::pool::for_each_in_parallel;
use crate::store::{SUMMARY_JSON, SUMMARY_PAGE};
use crate::{Campaign, Shrunk, Store, Verdict};

/// The most rules for which an example run is shrunk.
const MAX_SHRUNK_RULES: usize = 10;

/// What the results of a campaign come to.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Summary {
    /// The campaign's file and the options that define the campaign, as the user gave them.
    file: String,
    /// The identity of the campaign.
    campaign: String,
    /// The craft that was flown. Results of an earlier release do not say.
    craft: Option<String>,
    /// The files of the sequences that any run has flown.
    sequences: Vec<String>,
    /// The number of runs that the campaign has.
    runs: u64,
    /// The number of runs that passed.
    passed: u64,
    /// The number of runs that broke a rule, or were stopped.
    failed: u64,
    /// The number of runs that ended too soon to pass, and are judged.
    incomplete: u64,
    /// The number of runs that are incomplete only because a fault was drawn for a time after
    /// their end. No rate counts them.
    not_judged: u64,
    /// The number of runs that could not be flown.
    errors: u64,
    /// The number of runs that took too much host time.
    timeouts: u64,
    /// The number of runs that have no result.
    missing: u64,
    /// The number of runs that ended before one of their faults was due.
    ended_before_a_fault: u64,
    /// How many of the judged runs did not pass.
    failure_rate: Rate,
    /// The rules that were broken, the most often broken first.
    rules: Vec<BrokenRule>,
    /// Why runs have no report.
    causes: Vec<MessageCount>,
    /// The warnings of the runs.
    warnings: Vec<MessageCount>,
    /// What the runs could not check.
    unchecked: Vec<MessageCount>,
    /// How each rule's smallest margin was spread over the runs.
    margins: BTreeMap<String, Distribution>,
    /// How each measure was spread over the runs.
    measures: BTreeMap<String, Distribution>,
    /// The inputs with which runs fail more often than chance would explain.
    suspects: Vec<Suspect>,
}

/// A rule that some runs broke.
#[derive(Serialize)]
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(rename = "Broken")
)]
struct BrokenRule {
    rule: String,
    /// How many of the judged runs broke the rule.
    rate: Rate,
    /// The number of a run that broke the rule with as few faults as any.
    example: u64,
    /// The message of that run's violation.
    message: Option<String>,
    /// By how much that violation broke a timing rule.
    timing: Option<String>,
    /// That run, reduced to the faults and the values that it needs.
    shrunk: Option<Shrunk>,
}

/// A message that runs have in common: an error, a warning, or something that was not checked.
#[derive(Serialize)]
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(rename = "Cause")
)]
struct MessageCount {
    message: String,
    /// How many runs have the message.
    runs: u64,
    /// The number of the first of those runs.
    example: u64,
}

impl Summary {
    /// Sums up the first `runs` runs of a store.
    ///
    /// `file` is how the user names the campaign, for the commands that the summary suggests. If
    /// there is a `campaign_to_shrink`, an example of each broken rule is shrunk, which flies it
    /// again many times.
    pub fn new(
        store: &Store,
        runs: u64,
        file: String,
        campaign_to_shrink: Option<&Campaign>,
    ) -> Result<Self> {
        let mut tally = Tally::default();
        for record in store.records(runs) {
            tally.add(&record?);
        }
        let count = |verdict| tally.verdicts.get(&verdict).copied().unwrap_or(0);
        let judged: u64 = tally.verdicts.values().sum();
        Ok(Self {
            file,
            campaign: store.campaign_identity().into(),
            craft: store.craft().map(String::from),
            sequences: tally.sequences.into_iter().collect(),
            runs,
            passed: count(Verdict::Pass),
            failed: count(Verdict::Fail),
            incomplete: count(Verdict::Incomplete),
            not_judged: tally.not_judged,
            errors: count(Verdict::Error),
            timeouts: count(Verdict::Timeout),
            missing: runs - judged - tally.not_judged,
            ended_before_a_fault: tally.ended_before_a_fault,
            failure_rate: Rate::new(judged - count(Verdict::Pass), judged),
            rules: broken_rules(tally.rules, judged, campaign_to_shrink)?,
            causes: tally.causes,
            warnings: tally.warnings,
            unchecked: tally.unchecked,
            margins: distributions(tally.margins, &tally.units.margins),
            measures: distributions(tally.measures, &tally.units.measures),
            suspects: tally.inputs.suspects(&tally.units.poke),
        })
    }

    /// Whether every run was flown, some runs were judged, and all of those passed.
    pub fn has_passed(&self) -> bool {
        self.passed > 0 && self.passed + self.not_judged == self.runs
    }

    /// Writes the summary into the store's folder, as JSON and as a page, with a table of the runs.
    pub fn save(&self, campaign: &Campaign, store: &Store) -> Result<()> {
        let json =
            serde_json::to_string_pretty(self).map_err(|cause| Error::new(cause.to_string()))?;
        files::write(
            &store.folder().join(SUMMARY_JSON),
            format!("{json}\n").as_bytes(),
        )?;
        files::write(&store.folder().join(SUMMARY_PAGE), self.html().as_bytes())?;
        table::write(campaign, store, self.margins.keys().collect())
    }
}

fn broken_rules(
    tallies: BTreeMap<String, RuleTally>,
    judged_runs: u64,
    campaign_to_shrink: Option<&Campaign>,
) -> Result<Vec<BrokenRule>> {
    let mut tallies: Vec<(String, RuleTally)> = tallies.into_iter().collect();
    tallies.sort_by_key(|(_, tally)| Reverse(tally.runs));
    let mut shrunk_by_rule = match campaign_to_shrink {
        Some(campaign) => shrink_examples(campaign, &tallies)?,
        None => BTreeMap::new(),
    };
    let mut rules = Vec::new();
    for (rule, tally) in tallies {
        let violation = tally.example.violation_of(&rule);
        rules.push(BrokenRule {
            timing: violation.and_then(|violation| violation.timing.clone()),
            rate: Rate::new(tally.runs, judged_runs),
            example: tally.example.run,
            message: tally.example.message_for(&rule).cloned(),
            shrunk: shrunk_by_rule.remove(&rule),
            rule,
        });
    }
    Ok(rules)
}

/// Shrinks the examples of the first rules whose examples have faults or varied values.
fn shrink_examples(
    campaign: &Campaign,
    tallies: &[(String, RuleTally)],
) -> Result<BTreeMap<String, Shrunk>> {
    let shrinkable = tallies
        .iter()
        .filter(|(_, tally)| campaign.can_shrink(&tally.example))
        .take(MAX_SHRUNK_RULES);
    let shrunk_by_rule = Mutex::new(BTreeMap::new());
    for_each_in_parallel(campaign.options.threads, shrinkable, |(rule, tally)| {
        let shrunk = campaign.shrink(&tally.example, rule)?;
        shrunk_by_rule.lock().insert(rule.clone(), shrunk);
        Ok(())
    })?;
    Ok(shrunk_by_rule.into_inner())
}

/// A name for which no run had a number is left out.
fn distributions(
    samples_by_name: BTreeMap<String, Vec<Sample>>,
    units: &BTreeMap<String, String>,
) -> BTreeMap<String, Distribution> {
    let mut distributions = BTreeMap::new();
    for (name, samples) in samples_by_name {
        let unit = units.get(&name).cloned().unwrap_or_default();
        if let Some(distribution) = Distribution::new(samples, unit) {
            distributions.insert(name, distribution);
        }
    }
    distributions
}
