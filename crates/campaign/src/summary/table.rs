//! Writes a campaign's results as a CSV table, with one row for each run.
//!
//! The columns `set.*` are the craft's parameters, and `poke.*` are the values that variables were
//! given at the start. A *margin* is how far a variable stayed inside a rule's limits, and a
//! *measure* is a value that the campaign records for each run.

use std::collections::BTreeMap;
use std::io::{self, BufWriter};

use flatsat_base::Result;
use flatsat_base::files::{Destination, cannot_write};
use flatsat_formats::text::as_cell;
use serde_json::Value as Json;

use crate::inputs::as_text;
use crate::store::RUNS_TABLE;
use crate::{Campaign, Record, Store};

/// `digest` is the hash of the craft's last state, `stopped` is why the run ended early, `broken`
/// lists the broken rules, and `jitter` is the range of the commands' random delays.
const FIRST_HEADINGS: [&str; 9] = [
    "run",
    "verdict",
    "digest",
    "stopped",
    "broken",
    "sequences",
    "faults",
    "seed",
    "jitter",
];
/// `not_judged` is whether the run is incomplete only because a random fault fell after its end.
const LAST_HEADINGS: [&str; 3] = ["incomplete", "not_judged", "warnings"];

/// What stands between the items of a list in one cell.
const SEPARATOR: &str = "; ";

type TableWriter = csv::Writer<BufWriter<Destination>>;

/// The names of the columns that depend on the campaign. They stand between the first and the last
/// headings.
struct NamedColumns<'a> {
    set: Vec<&'a String>,
    poke: Vec<&'a String>,
    margins: Vec<&'a String>,
    measures: Vec<&'a String>,
}

impl NamedColumns<'_> {
    fn headings(&self) -> Vec<String> {
        let mut headings: Vec<String> = FIRST_HEADINGS.map(String::from).into();
        let groups = [
            ("set", &self.set),
            ("poke", &self.poke),
            ("margins", &self.margins),
            ("measures", &self.measures),
        ];
        for (group, names) in groups {
            headings.extend(names.iter().map(|name| format!("{group}.{name}")));
        }
        headings.extend(LAST_HEADINGS.map(String::from));
        headings
    }

    fn row(&self, record: Record) -> Vec<String> {
        let inputs = record.inputs;
        let mut row = vec![
            record.run.to_string(),
            record.verdict.name().into(),
            record.digest.unwrap_or_default(),
            record.stopped.unwrap_or_default(),
            record.broken.join(SEPARATOR),
            inputs.sequences.join(SEPARATOR),
            inputs.faults.join(SEPARATOR),
            inputs.seed.to_string(),
            inputs.jitter.unwrap_or_default(),
        ];

        let margins = record
            .margins
            .into_iter()
            .map(|(rule, margin)| (rule, Json::from(margin)));
        row.extend(cells(&self.set, &inputs.set));
        row.extend(cells(&self.poke, &inputs.poke));
        row.extend(cells(&self.margins, &margins.collect()));
        row.extend(cells(&self.measures, &record.measures));

        let shortfalls: Vec<String> = record
            .incomplete
            .into_iter()
            .map(|shortfall| shortfall.message)
            .collect();
        let warnings: Vec<String> = record.warnings.iter().map(ToString::to_string).collect();
        row.push(shortfalls.join(SEPARATOR));
        row.push(record.not_judged.to_string());
        row.push(warnings.join(SEPARATOR));
        row
    }
}

/// A cell for each name. It is empty where the run has no value.
fn cells(names: &[&String], values: &BTreeMap<String, Json>) -> Vec<String> {
    let cell = |name: &&String| match values.get(*name) {
        None | Some(Json::Null) => String::new(),
        Some(value) => as_text(value),
    };
    names.iter().map(cell).collect()
}

/// Writes the table into the store's folder.
pub fn write(campaign: &Campaign, store: &Store, rules_with_margins: Vec<&String>) -> Result<()> {
    let definition = &campaign.definition;
    let columns = NamedColumns {
        set: definition.set.keys().collect(),
        poke: definition.poke.keys().collect(),
        margins: rules_with_margins,
        measures: definition.measures.keys().collect(),
    };
    let path = store.folder().join(RUNS_TABLE);
    let write_error = |cause: io::Error| cannot_write(&path, &cause);
    let mut writer = csv::Writer::from_writer(BufWriter::new(Destination::open(&path)?));
    write_row(&mut writer, &columns.headings()).map_err(write_error)?;
    for record in store.records(campaign.runs) {
        write_row(&mut writer, &columns.row(record?)).map_err(write_error)?;
    }
    commit(writer).map_err(write_error)
}

fn write_row(writer: &mut TableWriter, cells: &[String]) -> io::Result<()> {
    Ok(writer.write_record(cells.iter().map(|cell| as_cell(cell)))?)
}

/// Flushes the table, and gives the file its final name.
fn commit(writer: TableWriter) -> io::Result<()> {
    let buffered = writer.into_inner().map_err(|cause| cause.into_error())?;
    buffered.into_inner()?.commit()
}
