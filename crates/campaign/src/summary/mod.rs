//! What a campaign's results come to. Its JSON form is its serde form.

mod pages;
mod statistics;
mod suspects;
mod table;

use std::collections::{BTreeMap, BTreeSet};

use parking_lot::Mutex;
use serde::Serialize;

use self::statistics::{Distribution, Rate};
use self::suspects::{Factors, Suspect};
use super::inputs::parts;
use super::pool::work_through;
use super::shrink::Shrunk;
use super::store::{SUMMARY_JSON, SUMMARY_PAGE, Store};
use super::{Campaign, Record, Verdict};
use flatsat_base::time::seconds;
use flatsat_base::{Error, Result, files};

/// Rules for which a run is shrunk, and causes of errors and warnings that are told apart.
const MAX_SHRUNK: usize = 10;
const MAX_CAUSES: usize = 20;

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Summary {
    /// The campaign's file, as it was named.
    file: String,
    campaign: String,
    runs: u64,
    passed: u64,
    failed: u64,
    /// The runs that ended too soon to pass, and are judged.
    incomplete: u64,
    /// The runs that are incomplete only because a fault was drawn for a time after their end. No rate counts them.
    not_judged: u64,
    errors: u64,
    timeouts: u64,
    /// The runs that have no result.
    missing: u64,
    /// The runs that ended before one of their faults was due.
    ended_before_a_fault: u64,
    /// Of the runs that are judged, those that did not pass.
    failure_rate: Rate,
    /// The most often broken first.
    rules: Vec<Broken>,
    causes: Vec<Cause>,
    warnings: Vec<Cause>,
    unchecked: Vec<Cause>,
    margins: BTreeMap<String, Distribution>,
    measures: BTreeMap<String, Distribution>,
    suspects: Vec<Suspect>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct Broken {
    rule: String,
    rate: Rate,
    /// One of its runs with the fewest faults.
    example: u64,
    message: Option<String>,
    shrunk: Option<Shrunk>,
}

/// Why runs have no report, what they warn of, or what they could not check.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct Cause {
    message: String,
    runs: u64,
    example: u64,
}

#[derive(Default)]
struct Tally {
    /// How many of the judged runs have each verdict.
    verdicts: BTreeMap<Verdict, u64>,
    not_judged: u64,
    ended_before_a_fault: u64,
    /// With how many broke it, and the example.
    rules: BTreeMap<String, (u64, Record)>,
    causes: Vec<Cause>,
    warnings: Vec<Cause>,
    unchecked: Vec<Cause>,
    margins: BTreeMap<String, Vec<(f64, u64)>>,
    measures: BTreeMap<String, Vec<(f64, u64)>>,
    factors: Factors,
}

/// Counts a run once for each of its messages. Those past the first few kinds are counted together, as `others`.
fn count_messages(
    causes: &mut Vec<Cause>,
    messages: impl IntoIterator<Item = String>,
    others: &str,
    run: u64,
) {
    let mut counted = BTreeSet::new();
    for message in messages {
        let position_of = |wanted: &str| causes.iter().position(|cause| cause.message == wanted);
        let message = if position_of(&message).is_some() || causes.len() < MAX_CAUSES {
            message
        } else {
            others.into()
        };
        let position = position_of(&message).unwrap_or(causes.len());
        if position == causes.len() {
            causes.push(Cause {
                message,
                runs: 0,
                example: run,
            });
        }
        if counted.insert(position) {
            causes[position].runs += 1;
        }
    }
}

impl Tally {
    fn add(&mut self, record: &Record) {
        if record.not_judged {
            self.not_judged += 1;
        } else {
            *self.verdicts.entry(record.verdict).or_default() += 1;
            self.factors
                .add(&record.inputs, record.verdict != Verdict::Pass);
        }
        let end = record
            .simulated_seconds
            .filter(|_| record.stopped.is_none())
            .unwrap_or(f64::INFINITY);
        self.ended_before_a_fault += u64::from(
            record
                .inputs
                .faults
                .iter()
                .any(|it| seconds(parts(it).1) > end),
        );
        for rule in record.findings() {
            let (count, example) = self
                .rules
                .entry(rule.into())
                .or_insert_with(|| (0, record.clone()));
            *count += 1;
            // One that broke this rule first shows its cause, and not an after-effect.
            let demerit =
                |run: &Record| (run.findings().next() != Some(rule), run.inputs.faults.len());
            if demerit(record) < demerit(example) {
                example.clone_from(record);
            }
        }
        if matches!(record.verdict, Verdict::Error | Verdict::Timeout) {
            count_messages(
                &mut self.causes,
                record.stopped.clone(),
                "other causes",
                record.run,
            );
        }
        let warnings = record.warnings.iter().map(ToString::to_string);
        count_messages(&mut self.warnings, warnings, "other warnings", record.run);
        count_messages(
            &mut self.unchecked,
            record.unchecked.clone(),
            "other things",
            record.run,
        );
        for (name, margin) in &record.margins {
            self.margins
                .entry(name.clone())
                .or_default()
                .extend(margin.map(|margin| (margin, record.run)));
        }
        for (name, value) in &record.measures {
            self.measures
                .entry(name.clone())
                .or_default()
                .extend(value.as_f64().map(|value| (value, record.run)));
        }
    }
}

impl Summary {
    /// `file` is the campaign's, as the user would name it. Runs are shrunk only where there is a `campaign` to fly them.
    pub fn new(
        store: &Store,
        runs: u64,
        file: String,
        campaign: Option<&Campaign>,
    ) -> Result<Self> {
        let mut tally = Tally::default();
        store
            .records(0..runs)
            .try_for_each(|record| record.map(|record| tally.add(&record)))?;
        let count = |verdict| tally.verdicts.get(&verdict).copied().unwrap_or(0);
        let judged = tally.verdicts.values().sum();
        let (mut rules, shrunk) = (Vec::from_iter(tally.rules), Mutex::new(BTreeMap::new()));
        rules.sort_by_key(|(_, (count, _))| std::cmp::Reverse(*count));
        if let Some(campaign) = campaign {
            let faulty = rules
                .iter()
                .filter(|(_, (_, example))| !example.inputs.faults.is_empty());
            work_through(
                campaign.options.threads,
                faulty.take(MAX_SHRUNK),
                |(rule, (_, example))| {
                    campaign
                        .shrink(example, rule)
                        .map(|it| _ = shrunk.lock().insert(rule.clone(), it))
                },
            )?;
        }
        let broken = |(rule, (count, example)): (String, (u64, Record))| {
            let message = example.message(&rule).cloned();
            let shrunk = shrunk.lock().remove(&rule);
            Broken {
                rule,
                rate: Rate::new(count, judged),
                example: example.run,
                message,
                shrunk,
            }
        };
        let spread = |all: BTreeMap<String, _>| {
            all.into_iter()
                .filter_map(|(name, it)| Some((name, Distribution::new(it)?)))
                .collect()
        };
        Ok(Self {
            file,
            campaign: store.identity.clone(),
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
            rules: rules.into_iter().map(broken).collect(),
            causes: tally.causes,
            warnings: tally.warnings,
            unchecked: tally.unchecked,
            margins: spread(tally.margins),
            measures: spread(tally.measures),
            suspects: tally.factors.suspects(),
        })
    }

    /// Whether every run was flown, some were judged, and all of those passed.
    pub fn has_passed(&self) -> bool {
        self.passed > 0 && self.passed + self.not_judged == self.runs
    }

    /// Writes it beside the results, with a table of them.
    pub fn save(&self, campaign: &Campaign, store: &Store) -> Result<()> {
        let json = serde_json::to_string_pretty(self)
            .map_err(|cause| Error::new(cause.to_string()))?
            + "\n";
        files::write(&store.folder.join(SUMMARY_JSON), json.as_bytes())?;
        files::write(&store.folder.join(SUMMARY_PAGE), self.html().as_bytes())?;
        table::write(campaign, store, &Vec::from_iter(self.margins.keys()))
    }
}
