//! Hunting: the first instant at which an expression is true, and the instruction that made it so.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::fmt;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::Serialize;

use super::cause::{Account, Source, follow};
use super::listed::{Executed, recent};
use flatsat_base::time::{MAX_TIME, Nanos, Period, exact_seconds};
use flatsat_base::{Error, Result};
use flatsat_executive::checkpoint;
use flatsat_executive::subscriptions::Monitor;
use flatsat_executive::subscriptions::{Action, MonitorInput, Reading, SubscriptionId, Trigger};
use flatsat_executive::{
    Callback, DEFAULT_BUDGET, DEFAULT_PERIOD, Leg, Simulation, Supervisor, halt_quietly,
    run_in_legs, with_values,
};
use flatsat_kernel::{Addresses, Cause, Entry, Handle, Interest, Value};

pub struct Request<'a> {
    /// A Rhai expression.
    pub when: &'a str,
    /// How often to sample what cannot be watched.
    pub every: Period,
    /// How long to hunt in a craft that has no flight. A flight is hunted to its end.
    pub duration: Option<Nanos>,
    /// How many instructions to list before the one that is found.
    pub earlier: usize,
    /// Where to leave a checkpoint just before the cause.
    pub checkpoint: Option<&'a Path>,
}

#[derive(Default, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Report {
    pub found: bool,
    /// Something else has halted the craft first.
    pub halted: bool,
    /// From time zero, how far it ran.
    #[serde(rename = "end_nanoseconds")]
    end: i64,
    #[serde(flatten)]
    pub account: Option<Account>,
    /// The processor's count, once the instruction has run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instructions: Option<u64>,
    /// The instructions up to that one.
    pub recent: Vec<Executed>,
    /// Each variable that the expression read, as it was left.
    pub values: BTreeMap<String, Value>,
    /// Those that could not be watched.
    pub sampled: Vec<String>,
}

struct Hunter<'a> {
    simulation: &'a mut Simulation,
    when: Callback,
    /// What the expression has been seen to read, by the paths that it used.
    read: BTreeMap<String, Handle>,
    /// Those of them that cannot be watched, and `now()`.
    sampled: Vec<String>,
    /// The monitor on the others, and how many it has.
    monitor: Option<(SubscriptionId, usize)>,
    /// That monitor has stopped the run.
    has_stopped: Arc<AtomicBool>,
    is_halted: bool,
}

/// The part of a hunt that runs the craft forwards until the expression is true.
struct Search<'a, 'b> {
    hunter: &'a mut Hunter<'b>,
    sampling_period: Period,
    start: Nanos,
    leg_start: Nanos,
    last_false: Option<Nanos>,
}

impl Search<'_, '_> {
    /// The first instant after the start of the leg at which a sample is due.
    fn next_sample(&self) -> Nanos {
        let samples_taken = self
            .sampling_period
            .ticks_before(self.leg_start + 1 - self.start);
        self.start
            .saturating_add(self.sampling_period.time_of(samples_taken))
    }
}

impl Supervisor for Search<'_, '_> {
    fn simulations(&mut self) -> impl Iterator<Item = &mut Simulation> {
        std::iter::once(&mut *self.hunter.simulation)
    }

    fn plan_leg(&mut self, limit: Option<i64>) -> Result<Option<i64>> {
        if self.hunter.holds()? || self.hunter.is_halted {
            return Ok(None);
        }
        let Some(limit) = limit else {
            return Ok(None);
        };
        self.hunter.watch()?;
        self.leg_start = self.hunter.simulation.now();
        if self.hunter.sampled.is_empty() {
            return Ok(Some(limit));
        }
        let next_sample = self.next_sample().min(MAX_TIME);
        Ok(Some(
            limit.min(self.hunter.simulation.since_zero(next_sample)),
        ))
    }

    fn review_leg(&mut self, leg: Result<Leg>) -> Result<ControlFlow<()>> {
        let leg = leg?;
        let hunter = &mut *self.hunter;
        hunter.simulation.check_interrupt()?;
        let is_halted_by_other =
            leg.is_halted && !hunter.has_stopped.swap(false, Ordering::Relaxed);
        hunter.is_halted = is_halted_by_other || hunter.simulation.is_flight_stopped()?;

        // If all that the expression reads is watched, it was false until the leg's last instant.
        let mut last_false = self.leg_start;
        if hunter.sampled.is_empty() {
            last_false = last_false.max(hunter.simulation.now().saturating_sub(1));
        }
        self.last_false = Some(last_false);
        Ok(ControlFlow::Continue(()))
    }
}

const TIME: &str = "now()";

pub fn hunt(simulation: &mut Simulation, request: &Request) -> Result<Report> {
    let when = simulation
        .scripts
        .compile_function("--when", "", request.when)?;
    simulation.keep_history(DEFAULT_PERIOD, DEFAULT_BUDGET)?;
    simulation.past()?;
    simulation.go_to(simulation.now().max(simulation.zero()))?;
    let start = simulation.now();
    let mut hunter = Hunter {
        simulation,
        when,
        read: BTreeMap::new(),
        sampled: Vec::new(),
        monitor: None,
        has_stopped: Arc::default(),
        is_halted: false,
    };

    let last_false = hunter.search(request)?;
    if let Some((monitor, _)) = hunter.monitor {
        let craft = &mut hunter.simulation.craft;
        craft.unsubscribe(monitor);
    }
    let mut report = Report {
        end: hunter.simulation.since_zero(hunter.simulation.now()),
        sampled: hunter.sampled.clone(),
        ..Report::default()
    };
    if !hunter.holds()? {
        return Ok(Report {
            halted: hunter.is_halted,
            ..report
        });
    }
    let instant = last_false
        .map(|last_false| hunter.narrow(last_false))
        .transpose()?;
    let machine_value = |(path, &handle): (&String, &Handle)| {
        Ok((path.clone(), hunter.simulation.craft.machine.peek(handle)))
    };
    (report.found, report.values) = (
        true,
        hunter
            .read
            .iter()
            .map(machine_value)
            .collect::<Result<_>>()?,
    );
    let source = instant
        .map(|instant| hunter.source(instant))
        .transpose()?
        .flatten();
    let (time, nanoseconds) = (
        instant.unwrap_or(start),
        hunter.simulation.since_zero(instant.unwrap_or(start)),
    );
    let cause = if instant.is_some() { "time" } else { "start" };
    let bare = Account {
        nanoseconds,
        cause,
        cause_nanoseconds: nanoseconds,
        ..Account::default()
    };
    report.account = Some(
        source
            .as_ref()
            .map_or(Ok(bare), |source| source.account(hunter.simulation, time))?,
    );
    if let Some(Source {
        time,
        cause: Cause::Instruction { processor, .. },
        ..
    }) = source
    {
        hunter.simulation.go_to(time + 1)?;
        report.recent = recent(hunter.simulation, processor, request.earlier + 1)?;
        report.instructions = report.recent.last().map(|last| last.count);
    }
    if let Some(file) = request.checkpoint {
        hunter
            .simulation
            .go_to(source.map_or(time, |source| source.time))?;
        checkpoint::save(hunter.simulation, file)?;
    }
    Ok(report)
}

impl Hunter<'_> {
    /// Evaluates the expression on the craft as it stands, and notes what it reads.
    fn holds(&mut self) -> Result<bool> {
        let (craft, read, reads_time) = (
            &self.simulation.craft,
            RefCell::new(Vec::new()),
            Cell::new(false),
        );
        let peek = |path: &str| {
            let handle = self
                .read
                .get(path)
                .map_or_else(|| craft.handle(path), |handle| Ok(*handle))?;
            read.borrow_mut().push((path.to_owned(), handle));
            Ok(craft.machine.peek(handle))
        };
        let now = || (reads_time.set(true), craft.machine.now()).1;
        let holds = with_values(&*self.simulation.console, &now, &peek, || {
            self.when.test([])
        });
        for (path, handle) in read.take() {
            let variable = craft.machine.variable(handle);
            // A watch on a register would have its processor run one instruction at a time.
            let is_sampled = variable.drifts
                || variable.can_move()
                || craft.machine.elements()[handle.element()].is_processor();
            if self.read.insert(path.clone(), handle).is_none() && is_sampled {
                self.sampled.push(path);
            }
        }
        if reads_time.get() && self.sampled.iter().all(|path| path != TIME) {
            self.sampled.push(TIME.into());
        }
        holds
    }

    /// Has the run stop wherever a change of the watched variables makes the expression true, or makes it need others.
    fn watch(&mut self) -> Result<()> {
        let paths: Vec<_> = self
            .read
            .keys()
            .filter(|path| !self.sampled.contains(path))
            .cloned()
            .collect();
        if paths.len() == self.monitor.map_or(0, |(_, watched)| watched) {
            return Ok(());
        }
        let (craft, count) = (&mut self.simulation.craft, paths.len());
        self.monitor
            .into_iter()
            .for_each(|(monitor, _)| craft.unsubscribe(monitor));
        let inputs = paths
            .iter()
            .map(|path| MonitorInput::new(craft, path))
            .collect::<Result<_>>()?;
        let (console, when, has_stopped) = (
            self.simulation.console.clone(),
            self.when.clone(),
            self.has_stopped.clone(),
        );
        let action = move |instant: Nanos, readings: &[Reading]| {
            let needs_more = Cell::new(false);
            let peek = |path: &str| {
                let position = paths.binary_search_by(|own| own.as_str().cmp(path));
                position
                    .map(|position| readings[position].value.clone())
                    .map_err(|_| (needs_more.set(true), Error::new("")).1)
            };
            let holds = with_values(
                &*console,
                &|| (needs_more.set(true), instant).1,
                &peek,
                || when.test([]),
            );
            if needs_more.get() || holds != Ok(false) {
                has_stopped.store(true, Ordering::Relaxed);
                halt_quietly()?;
            }
            Ok(())
        };
        let monitor = craft.subscribe(Monitor::new(
            inputs,
            Trigger::Change,
            Action::Native(Box::new(action)),
        ))?;
        self.monitor = Some((monitor, count));
        Ok(())
    }

    /// Runs until the expression is true or the hunt is over. Returns the last instant at which it
    /// was seen to be false.
    fn search(&mut self, request: &Request) -> Result<Option<Nanos>> {
        let start = self.simulation.now();
        let end = request
            .duration
            .map(|duration| self.simulation.since_zero(start + duration));
        let mut search = Search {
            hunter: self,
            sampling_period: request.every,
            start,
            leg_start: start,
            last_false: None,
        };
        run_in_legs(&mut search, end)?;
        Ok(search.last_false)
    }

    /// Finds an instant from `low` on after which the expression is true, and leaves the craft just after it.
    fn narrow(&mut self, mut low: Nanos) -> Result<Nanos> {
        let mut high = self.simulation.now();
        while high - low > 1 {
            self.simulation.go_to(low)?;
            self.simulation.snapshot_here()?;
            let middle = low.midpoint(high);
            self.simulation.go_to(middle)?;
            *(if self.holds()? { &mut high } else { &mut low }) = middle;
        }
        self.simulation.go_to(high).map(|()| low)
    }

    /// What made the expression true at `instant`, just after which the craft stands. `None` where only time did.
    fn source(&mut self, instant: Nanos) -> Result<Option<Source>> {
        let craft = &self.simulation.craft;
        let steady: Vec<_> = self
            .read
            .values()
            .copied()
            .filter(|&it| !craft.machine.variable(it).drifts)
            .collect();
        let processors = craft
            .directory()
            .listings
            .keys()
            .copied()
            .collect::<Vec<_>>();
        let everything: Vec<_> = processors
            .iter()
            .map(|&it| (it, Interest::Instructions(Addresses::all())))
            .collect();
        let flatsat_executive::InstantReplay {
            first_values: mut values,
            watches: probes,
            records,
        } = self
            .simulation
            .past()?
            .replay_instant(instant, &steady, &everything)?;
        let craft = &self.simulation.craft;
        let holds = |values: &[Value]| {
            let peek = |path: &str| {
                let handle = craft.handle(path)?;
                Ok(steady
                    .iter()
                    .position(|&it| it == handle)
                    .map_or_else(|| craft.machine.peek(handle), |it| values[it].clone()))
            };
            with_values(&*self.simulation.console, &|| instant + 1, &peek, || {
                self.when.test([])
            }) == Ok(true)
        };
        let (mut held, mut cause) = (holds(&values), None);
        for record in &records {
            if let Entry::Change { probe, value, .. } = &record.entry
                && let Some(position) = probes.iter().position(|own| own == probe)
            {
                values[position] = value.clone();
                if !std::mem::replace(&mut held, holds(&values)) {
                    cause = Some(record.cause);
                }
            }
        }
        // A count of cycles or instructions moves with its processor's instruction.
        let is_counted = |element| self.read.values().any(|handle| handle.element() == element);
        let counted = records
            .iter()
            .find(|it| matches!(it.entry, Entry::Occurrence { .. }) && is_counted(it.element));
        cause
            .or(counted.map(|record| record.cause))
            .map(|cause| follow(self.simulation, instant, cause))
            .transpose()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.account {
            None if self.halted => {
                writeln!(f, "A halt ended the hunt at {} s.", exact_seconds(self.end))?
            }
            None => writeln!(f, "Not found up to {} s.", exact_seconds(self.end))?,
            Some(Account {
                cause: "start",
                nanoseconds,
                ..
            }) => {
                writeln!(
                    f,
                    "It is true already at {} s, where the hunt starts.",
                    exact_seconds(*nanoseconds)
                )?;
            }
            Some(account) => writeln!(
                f,
                "Found at {} s. It came of {account}",
                exact_seconds(account.nanoseconds)
            )?,
        }
        self.values
            .iter()
            .try_for_each(|(path, value)| writeln!(f, "  {path} = {value}"))?;
        if let Some(count) = self.instructions {
            writeln!(
                f,
                "\nThat is its instruction number {count}. The last ones were:"
            )?;
        }
        for (position, Executed { listed, .. }) in (1..).zip(&self.recent) {
            writeln!(
                f,
                "{} {listed}",
                if position == self.recent.len() {
                    '>'
                } else {
                    ' '
                }
            )?;
        }
        if !self.sampled.is_empty() {
            writeln!(
                f,
                "\nThese were sampled, so a shorter state could be missed: {}",
                self.sampled.join(", ")
            )?;
        }
        Ok(())
    }
}
