//! The samples of variables that controllers ask for.

use std::collections::BTreeMap;

use super::protocol::{Column, StartLog};
use flatsat_base::refuse;
use flatsat_base::time::{NEVER, Nanos, Period};
use flatsat_base::{Error, Result};
use flatsat_executive::{Craft, Simulation};
use flatsat_kernel::{Value, ValueType};

/// In all logs together. It leaves scripts most of their heap.
const MAX_BYTES: usize = 64 << 20;
const MAX_LOGS: usize = 1_024;
const ITEM_BYTES: usize = 8;

struct Log {
    period: Period,
    /// The instant of its first sample.
    origin: Nanos,
    instants: Vec<Nanos>,
    /// They go by path, as a restored craft may number its variables otherwise.
    columns: Vec<Column>,
}

#[derive(Default)]
pub struct Logs {
    by_number: BTreeMap<u64, Log>,
    last_number: u64,
}

/// An empty column for a variable.
fn column(craft: &Craft, path: &str) -> Result<Column> {
    let handle = craft.handle(path)?;
    let variable = craft.machine.variable(handle);
    if matches!(variable.value_type, ValueType::Text | ValueType::Choice(_)) {
        refuse!("`{path}` is text, and only numbers can be logged");
    }
    let length = variable
        .length
        .filter(|_| handle.index().is_none())
        .unwrap_or(0);
    let (unit, real) = (
        variable.unit.clone(),
        variable.value_type == ValueType::Real,
    );
    Ok(Column {
        path: path.into(),
        unit,
        real,
        length,
        data: Vec::new(),
    })
}

fn sample_bytes(column: &Column) -> usize {
    ITEM_BYTES * column.length.max(1) as usize
}

impl Log {
    fn row_bytes(&self) -> usize {
        ITEM_BYTES + self.columns.iter().map(sample_bytes).sum::<usize>()
    }

    /// The first instant from `now` on that it lacks.
    fn next(&self, now: Nanos) -> Nanos {
        let from = self.instants.last().map_or(0, |last| last + 1).max(now);
        self.origin.saturating_add(
            self.period
                .time_of(self.period.ticks_before(from.saturating_sub(self.origin))),
        )
    }

    /// Forgets a future that the craft has given up.
    fn cut_after(&mut self, now: Nanos) {
        let kept = self.instants.partition_point(|&instant| instant <= now);
        self.instants.truncate(kept);
        self.columns
            .iter_mut()
            .for_each(|column| column.data.truncate(kept * sample_bytes(column)));
    }

    fn add(&mut self, craft: &Craft) -> Result<()> {
        let mut row = Vec::new();
        for column in &self.columns {
            let items = match craft.machine.peek(craft.handle(&column.path)?) {
                Value::List(items) => items,
                single => vec![single],
            };
            if ITEM_BYTES * items.len() != sample_bytes(column) {
                refuse!(
                    "`{}` has another length than when its log began",
                    column.path
                );
            }
            row.push(items);
        }
        for (column, items) in self.columns.iter_mut().zip(row) {
            let real = column.real;
            let bytes = |item: &Value| {
                if real {
                    item.real().to_le_bytes()
                } else {
                    item.integer().to_le_bytes()
                }
            };
            column.data.extend(items.iter().flat_map(bytes));
        }
        self.instants.push(craft.machine.now());
        Ok(())
    }
}

impl Logs {
    pub fn start(
        &mut self,
        simulation: &Simulation,
        StartLog { paths, period }: &StartLog,
    ) -> Result<u64> {
        if self.by_number.len() == MAX_LOGS {
            refuse!("there can be {MAX_LOGS} logs at once");
        }
        let craft = &simulation.craft;
        let columns = paths
            .iter()
            .map(|path| column(craft, path))
            .collect::<Result<_>>()?;
        let log = Log {
            period: Period::parse(period)?,
            origin: craft.machine.now(),
            instants: Vec::new(),
            columns,
        };
        self.last_number += 1;
        self.by_number.insert(self.last_number, log);
        Ok(self.last_number)
    }

    /// Takes the samples that are due, and gives the instant of the next.
    pub fn sample(&mut self, simulation: &mut Simulation) -> Result<Nanos> {
        if self.by_number.is_empty() || simulation.is_in_the_past() {
            return Ok(NEVER);
        }
        let craft = &mut simulation.craft;
        craft.prepare()?;
        let (now, mut next) = (craft.machine.now(), NEVER);
        self.by_number
            .values_mut()
            .for_each(|log| log.cut_after(now));
        let mut bytes: usize = self
            .by_number
            .values()
            .map(|log| log.instants.len() * log.row_bytes())
            .sum();
        for log in self.by_number.values_mut() {
            if log.next(now) == now {
                bytes += log.row_bytes();
                if bytes > MAX_BYTES {
                    refuse!(
                        "the logs have reached their limit of {} MiB: end one",
                        MAX_BYTES >> 20
                    );
                }
                log.add(craft)?;
            }
            next = next.min(log.next(now));
        }
        Ok(next)
    }

    pub fn read(&mut self, simulation: &mut Simulation, number: u64) -> Result<Vec<Column>> {
        // A log that is full can still be read; the next run says so.
        self.sample(simulation).ok();
        let log = self
            .by_number
            .get(&number)
            .ok_or_else(|| Error::new(format!("there is no log {number}")))?;
        let data = log
            .instants
            .iter()
            .flat_map(|&instant| simulation.since_zero(instant).to_le_bytes())
            .collect();
        let times = Column {
            path: "time".into(),
            unit: "ns".into(),
            real: false,
            length: 0,
            data,
        };
        Ok([times]
            .into_iter()
            .chain(log.columns.iter().cloned())
            .collect())
    }

    pub fn end(&mut self, number: u64) {
        self.by_number.remove(&number);
    }
}
