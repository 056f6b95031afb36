//! Counts what a campaign's summary needs. The records are taken one at a time, as a campaign can
//! have too many to hold in memory.
//!
//! A *record* is the result of one run. A *fault* is a failure that is injected on purpose. A run
//! is *judged* unless it is incomplete only because a random fault was drawn for a time after its
//! end. A *margin* is how far a variable stayed inside a rule's limits, and a *measure* is a value
//! that the campaign records for each run.

use std::collections::{BTreeMap, BTreeSet};

use flatsat_base::time::seconds;

use super::MessageCount;
use super::statistics::Sample;
use super::suspects::InputTally;
use crate::inputs::fault_time;
use crate::{Record, Units, Verdict};

/// The most messages of one kind that are counted separately.
const MAX_DISTINCT_MESSAGES: usize = 20;

/// The runs that broke one rule.
pub struct RuleTally {
    pub runs: u64,
    /// The run that shows the violation best.
    pub example: Record,
}

/// The counts over the records so far.
#[derive(Default)]
pub struct Tally {
    /// How many of the judged runs have each verdict.
    pub verdicts: BTreeMap<Verdict, u64>,
    pub not_judged: u64,
    pub ended_before_a_fault: u64,
    /// By the name of the rule.
    pub rules: BTreeMap<String, RuleTally>,
    /// Why runs have no report.
    pub causes: Vec<MessageCount>,
    pub warnings: Vec<MessageCount>,
    /// What runs could not check.
    pub unchecked: Vec<MessageCount>,
    /// By the name of the rule.
    pub margins: BTreeMap<String, Vec<Sample>>,
    /// By the name of the measure.
    pub measures: BTreeMap<String, Vec<Sample>>,
    pub units: Units,
    /// The files of all the sequences that runs have flown.
    pub sequences: BTreeSet<String>,
    /// The values that were chosen for the judged runs, with how those runs came out.
    pub inputs: InputTally,
}

impl Tally {
    pub fn add(&mut self, record: &Record) {
        if record.not_judged {
            self.not_judged += 1;
        } else {
            *self.verdicts.entry(record.verdict).or_default() += 1;
            let has_failed = record.verdict != Verdict::Pass;
            self.inputs.add(&record.inputs, has_failed);
        }
        if has_ended_before_a_fault(record) {
            self.ended_before_a_fault += 1;
        }
        self.sequences
            .extend(record.inputs.sequences.iter().cloned());
        if let Some(units) = &record.units {
            self.units.margins.extend(units.margins.clone());
            self.units.measures.extend(units.measures.clone());
            self.units.poke.extend(units.poke.clone());
        }
        self.add_findings(record);
        self.add_messages(record);
        for (rule, margin) in &record.margins {
            add_sample(&mut self.margins, rule, *margin, record.run);
        }
        for (name, value) in &record.measures {
            add_sample(&mut self.measures, name, value.as_f64(), record.run);
        }
    }

    fn add_findings(&mut self, record: &Record) {
        for rule in record.findings() {
            let tally = self.rules.entry(rule.into()).or_insert_with(|| RuleTally {
                runs: 0,
                example: record.clone(),
            });
            tally.runs += 1;
            if rank_as_example(record, rule) < rank_as_example(&tally.example, rule) {
                tally.example.clone_from(record);
            }
        }
    }

    fn add_messages(&mut self, record: &Record) {
        let run = record.run;
        if matches!(record.verdict, Verdict::Error | Verdict::Timeout) {
            count_messages(
                &mut self.causes,
                record.stopped.clone(),
                "other causes",
                run,
            );
        }
        let warnings = record.warnings.iter().map(ToString::to_string);
        count_messages(&mut self.warnings, warnings, "other warnings", run);
        count_messages(
            &mut self.unchecked,
            record.unchecked.clone(),
            "other things",
            run,
        );
    }
}

/// Whether a run that was flown to its end has a fault that was due after that.
fn has_ended_before_a_fault(record: &Record) -> bool {
    let Some(end) = record.simulated_seconds else {
        return false;
    };
    let is_late = |fault: &String| seconds(fault_time(fault)) > end;
    record.stopped.is_none() && record.inputs.faults.iter().any(is_late)
}

/// A lower rank makes a better example. A run that broke the rule before any other shows a cause
/// and not an after-effect. Among such runs, the one with the fewest faults is best.
fn rank_as_example(record: &Record, rule: &str) -> (bool, usize) {
    let broke_another_rule_first = record.findings().next() != Some(rule);
    (broke_another_rule_first, record.inputs.faults.len())
}

fn add_sample(
    samples: &mut BTreeMap<String, Vec<Sample>>,
    name: &str,
    value: Option<f64>,
    run: u64,
) {
    if let Some(value) = value {
        samples
            .entry(name.into())
            .or_default()
            .push(Sample { value, run });
    }
}

/// Counts a run once for each distinct message that it has. Once there are too many distinct
/// messages, new ones are counted together under `overflow_label`.
fn count_messages(
    counts: &mut Vec<MessageCount>,
    messages: impl IntoIterator<Item = String>,
    overflow_label: &str,
    run: u64,
) {
    let mut positions = BTreeSet::new();
    for mut message in messages {
        let is_new = !counts.iter().any(|count| count.message == message);
        if is_new && counts.len() >= MAX_DISTINCT_MESSAGES {
            message = overflow_label.into();
        }
        let known = counts.iter().position(|count| count.message == message);
        positions.insert(known.unwrap_or(counts.len()));
        if known.is_none() {
            counts.push(MessageCount {
                message,
                runs: 0,
                example: run,
            });
        }
    }
    for position in positions {
        counts[position].runs += 1;
    }
}
