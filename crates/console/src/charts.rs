//! Strip charts. One begins with what history gives, and is fed by a monitor for as long as somebody reads it.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde_json::{Value as Json, json};

use super::calls::Arguments;
use super::{Desk, reach};
use flatsat_base::Result;
use flatsat_base::refuse;
use flatsat_base::time::{DAY, Nanos, Period, SECOND};
use flatsat_executive::subscriptions::Monitor;
use flatsat_executive::subscriptions::{Action, MonitorInput, SubscriptionId, Trigger};
use flatsat_executive::{Craft, Simulation};
use flatsat_ground::pace::Pace;
use flatsat_kernel::{Entry, Handle, Machine, Value};
use flatsat_validate::plot::Plot;

const MAX_CHARTS: usize = 32;
const CAPACITY: usize = 1 << 16;

/// Samples in a window, of a variable whose changes cannot be watched.
const SAMPLES: u64 = 600;

/// Host time for which an unread chart goes on.
const LEASE: Duration = Duration::from_secs(15);

struct Chart {
    plot: Arc<Mutex<Plot>>,
    window: Nanos,
    monitor: Option<SubscriptionId>,
    /// The instants between which the plot is whole. While it has a monitor, it reaches the craft's.
    covered: (Nanos, Nanos),
    read: Instant,
}

/// By the variables' paths in full.
#[derive(Default)]
pub struct Charts(BTreeMap<String, Chart>);

/// A counter drifts between its element's events, and a processor's registers are seen only at those.
fn is_sampled(machine: &Machine, handle: Handle) -> bool {
    let element = &machine.elements()[handle.element()];
    machine.variable(handle).drifts
        || element.is_processor() && machine.variable(handle).name != "idle"
}

fn push(plot: &Mutex<Plot>, time: i64, value: &Value, rate: Option<f64>) {
    match rate {
        Some(rate) => plot.lock().push(time, value, rate),
        None => plot.lock().push_sample(time, value),
    }
}

impl Chart {
    fn suspend(&mut self, craft: &mut Craft) {
        if let Some(monitor) = self.monitor.take() {
            craft.unsubscribe(monitor);
            self.covered.1 = craft.machine.now();
        }
    }

    /// Brings it up to the craft's instant from history, and starts its monitor.
    fn resume(&mut self, path: &str, simulation: &mut Simulation, pace: &Pace) -> Result<()> {
        let craft = &simulation.craft;
        let (handle, now, zero) = (
            craft.machine.handle(path)?,
            craft.machine.now(),
            simulation.zero() as i64,
        );
        let period = is_sampled(&craft.machine, handle)
            .then(|| Period::new(self.window.max(SAMPLES), SAMPLES))
            .transpose()?;
        let earliest = now.saturating_sub(reach(pace, self.window));
        if self.covered.1 < earliest || self.covered.0 > earliest {
            self.covered = (earliest, earliest);
            self.plot.lock().truncate(i64::MIN);
        }
        let plot = self.plot.clone();
        let post = |machine: &mut Machine| {
            let time = machine.now() as i64 - zero;
            plot.lock().truncate(time);
            push(
                &plot,
                time,
                &machine.peek(handle),
                period.is_none().then(|| machine.rate(handle)),
            );
            vec![match period {
                Some(period) => machine.sample(handle, 0, period),
                None => machine.watch(handle),
            }]
        };
        simulation
            .past()?
            .recall(self.covered.1, post, |_, record| match &record.entry {
                Entry::Change { value, rate, .. } => {
                    push(&plot, record.time as i64 - zero, value, Some(*rate))
                }
                Entry::Sample { value, .. } => push(&plot, record.time as i64 - zero, value, None),
                _ => {}
            })?;
        let craft = &mut simulation.craft;
        let rate = period.is_none().then(|| craft.machine.rate(handle));
        push(&plot, now as i64 - zero, &craft.machine.peek(handle), rate);
        let action = Action::Native(Box::new(move |time, readings| {
            push(
                &plot,
                time as i64 - zero,
                &readings[0].value,
                rate.map(|_| readings[0].rate),
            );
            Ok(())
        }));
        let (inputs, trigger) = (
            vec![MonitorInput::new(craft, &format!("/{path}"))?],
            period.map_or(Trigger::Change, Trigger::Period),
        );
        self.monitor = Some(craft.subscribe(Monitor::new(inputs, trigger, action))?);
        Ok(())
    }
}

impl Charts {
    /// To be called before anything but a leg moves or changes the craft.
    pub fn suspend(&mut self, simulation: &mut Simulation) -> Result<()> {
        let craft = &mut simulation.craft;
        self.0.values_mut().for_each(|chart| chart.suspend(craft));
        Ok(())
    }

    /// The craft has gone back to `instant`, and what came after may now be different.
    pub fn forget_after(&mut self, instant: Nanos) {
        self.0
            .values_mut()
            .for_each(|chart| chart.covered.1 = chart.covered.1.min(instant));
    }

    /// A chart is dropped if its variable has gone, as it can with a `restore`.
    pub fn resume(&mut self, simulation: &mut Simulation, pace: &Pace) {
        self.0.retain(|path, chart| {
            chart.monitor.is_some() || chart.resume(path, simulation, pace).is_ok()
        });
    }

    pub fn drop_unread(&mut self, simulation: &mut Simulation) -> Result<()> {
        let craft = &mut simulation.craft;
        self.0
            .extract_if(.., |_, chart| chart.read.elapsed() > LEASE)
            .for_each(|(_, mut chart)| chart.suspend(craft));
        Ok(())
    }
}

pub fn charts(
    desk: &mut Desk,
    simulation: &mut Simulation,
    pace: &mut Pace,
    given: &Arguments,
) -> Result<Json> {
    let (window, points) = (
        given.window(60 * SECOND, 7 * DAY)?,
        given.count("points", 1_000, CAPACITY)?,
    );
    let (simulation, charts, paths) = (
        simulation,
        &mut desk.charts,
        given.get::<Vec<String>>("paths")?,
    );
    charts.drop_unread(simulation)?;
    let one = |path: &String| {
        let craft = &mut simulation.craft;
        let (handle, now) = (craft.handle(path)?, craft.machine.now());
        let (variable, full) = (
            craft.machine.variable(handle),
            craft.machine.path_of(handle),
        );
        if variable.length.is_some() && handle.index().is_none() {
            refuse!("`{path}` is an array: give an index");
        }
        if charts.0.len().max(paths.len() - 1) >= MAX_CHARTS && !charts.0.contains_key(&full) {
            refuse!("there can be {MAX_CHARTS} charts at once");
        }
        let chart = charts.0.entry(full.clone()).or_insert_with(|| {
            let plot = Arc::new(Mutex::new(Plot::new(&full, variable, CAPACITY)));
            Chart {
                plot,
                window,
                monitor: None,
                covered: (now, now),
                read: Instant::now(),
            }
        });
        if std::mem::replace(&mut chart.window, window) != window {
            chart.suspend(craft);
        }
        let (value, rate) = (craft.machine.peek(handle), craft.machine.rate(handle));
        let rate = (!is_sampled(&craft.machine, handle)).then_some(rate);
        if chart.monitor.is_none() {
            chart.resume(&full, simulation, pace)?;
        }
        chart.read = Instant::now();
        let (from, to) = (
            simulation.since_zero(now) - window as i64,
            simulation.since_zero(now),
        );
        // What has left the window would only make the rest coarser.
        let kept = chart.plot.lock().part(from, i64::MAX);
        let shown = Mutex::new(kept.part(from, to + 1));
        (*chart.plot.lock(), chart.covered.0) =
            (kept, chart.covered.0.max(now.saturating_sub(window)));
        push(&shown, to, &value, rate);
        shown.lock().thin(points);
        Ok(json!(shown.lock().series()))
    };
    paths.iter().map(one).collect()
}
