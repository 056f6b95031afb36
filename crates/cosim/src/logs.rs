//! Logs: periodic samples of variables, which controllers ask for and read back as arrays.
//!
//! A *controller* is another program that runs the craft by requests, through the server that is
//! called the *hub*.

use std::collections::BTreeMap;

use flatsat_base::time::{NEVER, Nanos, Period};
use flatsat_base::{Result, refuse};
use flatsat_executive::{Craft, Simulation};
use flatsat_kernel::{Value, ValueType};

use crate::protocol::{Column, StartLog};

/// The most memory that all logs together may take. It counts against the scripts' limit on the
/// heap, and is well below that.
const MAX_BYTES: usize = 64 << 20;

const MAX_LOGS: usize = 1_024;

/// Every number is kept as a little-endian `i64` or `f64`.
const ITEM_BYTES: usize = 8;

struct Log {
    period: Period,
    first_instant: Nanos,
    /// The instant of each row of samples.
    instants: Vec<Nanos>,
    /// A column names its variable by path, as a restored craft may have other handles.
    columns: Vec<Column>,
}

fn empty_column(craft: &Craft, path: &str) -> Result<Column> {
    let handle = craft.handle(path)?;
    let variable = craft.machine.variable(handle);
    if matches!(variable.value_type, ValueType::Text | ValueType::Choice(_)) {
        refuse!("`{path}` is text, and only numbers can be logged");
    }
    // In the protocol, a length of 0 means a single number, and any other length an array.
    let length = match handle.index() {
        Some(_) => 0,
        None => variable.length.unwrap_or(0),
    };
    Ok(Column {
        path: path.into(),
        unit: variable.unit.clone(),
        real: variable.value_type == ValueType::Real,
        length,
        data: Vec::new(),
    })
}

fn sample_bytes(column: &Column) -> usize {
    ITEM_BYTES * column.length.max(1) as usize
}

/// The present value of a column's variable, as a list of one item or more.
fn read_items(craft: &Craft, column: &Column) -> Result<Vec<Value>> {
    let path = &column.path;
    let items = match craft.machine.peek(craft.handle(path)?) {
        Value::List(items) => items,
        single => vec![single],
    };
    if ITEM_BYTES * items.len() != sample_bytes(column) {
        refuse!("`{path}` has another length than when its log began");
    }
    Ok(items)
}

impl Log {
    /// The memory of one row: its instant, and a sample of each variable.
    fn row_bytes(&self) -> usize {
        ITEM_BYTES + self.columns.iter().map(sample_bytes).sum::<usize>()
    }

    /// The first instant, from `now` on, at which a sample is due and has not been taken.
    fn next_sample(&self, now: Nanos) -> Nanos {
        let earliest = match self.instants.last() {
            Some(last) => now.max(last + 1),
            None => now,
        };
        let since_first = earliest.saturating_sub(self.first_instant);
        let periods = self.period.ticks_before(since_first);
        self.first_instant
            .saturating_add(self.period.time_of(periods))
    }

    /// Forgets the samples after `now`, which are of a future that the craft has gone back from.
    fn forget_after(&mut self, now: Nanos) {
        let kept_rows = self.instants.partition_point(|&instant| instant <= now);
        self.instants.truncate(kept_rows);
        for column in &mut self.columns {
            column.data.truncate(kept_rows * sample_bytes(column));
        }
    }

    fn add_row(&mut self, craft: &Craft) -> Result<()> {
        // All are read before any is kept, so that a failure leaves the columns of equal length.
        let row = self
            .columns
            .iter()
            .map(|column| read_items(craft, column))
            .collect::<Result<Vec<_>>>()?;
        for (column, items) in self.columns.iter_mut().zip(row) {
            for item in items {
                let bytes = if column.real {
                    item.real().to_le_bytes()
                } else {
                    item.integer().to_le_bytes()
                };
                column.data.extend(bytes);
            }
        }
        self.instants.push(craft.machine.now());
        Ok(())
    }
}

/// All the logs of a hub. A controller names one by the number that it was given.
#[derive(Default)]
pub struct Logs {
    by_number: BTreeMap<u64, Log>,
    last_number: u64,
}

impl Logs {
    /// Starts a log whose first sample is due now, and returns its number.
    pub fn start(&mut self, simulation: &Simulation, request: &StartLog) -> Result<u64> {
        if self.by_number.len() == MAX_LOGS {
            refuse!("there can be {MAX_LOGS} logs at once");
        }
        let columns = request
            .paths
            .iter()
            .map(|path| empty_column(&simulation.craft, path))
            .collect::<Result<_>>()?;
        let log = Log {
            period: Period::parse(&request.period)?,
            first_instant: simulation.now(),
            instants: Vec::new(),
            columns,
        };
        self.last_number += 1;
        self.by_number.insert(self.last_number, log);
        Ok(self.last_number)
    }

    /// Takes the samples that are due, and returns the instant of the next.
    pub fn sample(&mut self, simulation: &mut Simulation) -> Result<Nanos> {
        if self.by_number.is_empty() || simulation.is_in_the_past() {
            return Ok(NEVER);
        }
        simulation.craft.prepare()?;
        let now = simulation.now();
        let mut total_bytes = 0;
        for log in self.by_number.values_mut() {
            log.forget_after(now);
            total_bytes += log.instants.len() * log.row_bytes();
        }

        let mut next_sample = NEVER;
        for log in self.by_number.values_mut() {
            if log.next_sample(now) == now {
                total_bytes += log.row_bytes();
                if total_bytes > MAX_BYTES {
                    refuse!(
                        "the logs have reached their limit of {} MiB: end one",
                        MAX_BYTES >> 20
                    );
                }
                log.add_row(&simulation.craft)?;
            }
            next_sample = next_sample.min(log.next_sample(now));
        }
        Ok(next_sample)
    }

    /// All of a log's samples so far. The first column has their times from time zero.
    pub fn read(&mut self, simulation: &mut Simulation, number: u64) -> Result<Vec<Column>> {
        // A log that is full can still be read. The next run says that it is full.
        let _ = self.sample(simulation);
        let Some(log) = self.by_number.get(&number) else {
            refuse!("there is no log {number}");
        };
        let times = log
            .instants
            .iter()
            .flat_map(|&instant| simulation.since_zero(instant).to_le_bytes());
        let mut columns = vec![Column {
            path: "time".into(),
            unit: "ns".into(),
            real: false,
            length: 0,
            data: times.collect(),
        }];
        columns.extend(log.columns.iter().cloned());
        Ok(columns)
    }

    pub fn end(&mut self, number: u64) {
        self.by_number.remove(&number);
    }
}
