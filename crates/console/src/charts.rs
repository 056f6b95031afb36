//! Strip charts of variables.
//!
//! A chart begins with what a replay of history gives. From then on a monitor feeds it, for as long
//! as a page keeps reading it.
//!
//! *History* is the record from which the craft's past can be run again. A *monitor* is a function
//! that is called when a variable changes, or at a set period. A chart's *window* is the length of
//! time that it shows. The craft's *instant* is the simulated time at which it stands, which may be
//! in its past if the user has gone back.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use flatsat_base::time::{Nanos, Period};
use flatsat_base::{Result, refuse};
use flatsat_executive::subscriptions::{Action, Monitor, MonitorInput, SubscriptionId, Trigger};
use flatsat_executive::{Craft, Simulation};
use flatsat_ground::pace::Pace;
use flatsat_kernel::{Entry, Handle, Machine};
use flatsat_validate::plot::Plot;
use parking_lot::Mutex;

use crate::replayable;

pub const MAX_CHARTS: usize = 32;

/// The most points that one chart keeps.
pub const MAX_POINTS: usize = 1 << 16;

/// How many samples fill a window, for a variable whose changes cannot be watched.
const SAMPLES_PER_WINDOW: u64 = 600;

/// A chart that no page has read for this much host time is dropped.
const UNREAD_TIMEOUT: Duration = Duration::from_secs(15);

/// How a chart learns its variable's values.
#[derive(Clone, Copy)]
struct Source {
    handle: Handle,
    /// The period at which the variable is sampled. `None` if each of its changes is watched.
    sample_period: Option<Period>,
    /// The machine's instant at time zero, from which a plot counts its times.
    zero: Nanos,
}

impl Source {
    fn new(simulation: &Simulation, path: &str, window: Nanos) -> Result<Self> {
        let machine = &simulation.craft.machine;
        let handle = machine.handle(path)?;
        let variable = machine.variable(handle);
        // A watch sees changes only at an element's events. A variable that `drifts`, such as a
        // timer's count, and a processor's registers also change between events, so they are
        // sampled.
        let is_register =
            machine.elements()[handle.element()].is_processor() && variable.name != "idle";
        let mut sample_period = None;
        if variable.drifts || is_register {
            let window = window.max(SAMPLES_PER_WINDOW);
            sample_period = Some(Period::new(window, SAMPLES_PER_WINDOW)?);
        }
        Ok(Self {
            handle,
            sample_period,
            zero: simulation.zero(),
        })
    }

    fn plot_time(self, instant: Nanos) -> i64 {
        instant as i64 - self.zero as i64
    }

    /// Adds the value that the variable has now.
    fn add_current_value(self, plot: &mut Plot, machine: &Machine) {
        let time = self.plot_time(machine.now());
        let value = machine.peek(self.handle);
        if self.sample_period.is_some() {
            plot.push_sample(time, &value);
        } else {
            plot.push(time, &value, machine.rate(self.handle));
        }
    }
}

struct Chart {
    /// It is shared with the monitor that feeds it.
    plot: Arc<Mutex<Plot>>,
    /// How far back from the craft's instant the chart reaches.
    window: Nanos,
    /// The longest window so far. So much is kept, in case the user goes back to that window.
    longest_window: Nanos,
    /// `None` while the chart is suspended.
    monitor: Option<SubscriptionId>,
    /// The plot lacks nothing from this instant on.
    complete_from: Nanos,
    /// While the chart is suspended, the plot lacks what came after this instant.
    complete_until: Nanos,
    last_read: Instant,
}

impl Chart {
    fn suspend(&mut self, craft: &mut Craft) {
        if let Some(monitor) = self.monitor.take() {
            craft.unsubscribe(monitor);
            self.complete_until = craft.machine.now();
        }
    }

    /// The period of the samples depends on the window, so this leaves the chart suspended.
    fn change_window(&mut self, window: Nanos, simulation: &mut Simulation, pace: &Pace) {
        self.suspend(&mut simulation.craft);
        if window < self.window {
            // A shorter window shows more detail than the plot may have, so it is replayed.
            let earliest = simulation.now().saturating_sub(replayable(pace, window));
            self.complete_until = self.complete_until.min(earliest.max(self.complete_from));
        }
        self.window = window;
        self.longest_window = self.longest_window.max(window);
    }

    /// Brings a suspended chart up to the craft's instant, and starts its monitor.
    fn resume(&mut self, path: &str, simulation: &mut Simulation, pace: &Pace) -> Result<()> {
        if self.monitor.is_some() {
            return Ok(());
        }
        let source = Source::new(simulation, path, self.window)?;
        // At the measured speed, there may be time to replay only a part of the window.
        let replay_length = replayable(pace, self.window);
        let earliest = simulation.now().saturating_sub(replay_length);
        if !(self.complete_from..=self.complete_until).contains(&earliest) {
            // What the plot has cannot be joined to what can be replayed, so it starts again.
            self.complete_from = earliest;
            self.complete_until = earliest;
            self.plot.lock().truncate(i64::MIN);
        }
        self.replay_what_is_missing(source, simulation)?;
        source.add_current_value(&mut self.plot.lock(), &simulation.craft.machine);
        self.monitor = Some(self.subscribe(source, path, &mut simulation.craft)?);
        Ok(())
    }

    fn replay_what_is_missing(&self, source: Source, simulation: &mut Simulation) -> Result<()> {
        let add_probe = |machine: &mut Machine| {
            let mut plot = self.plot.lock();
            plot.truncate(source.plot_time(machine.now()));
            source.add_current_value(&mut plot, machine);
            let first_instant = 0;
            let probe = match source.sample_period {
                Some(period) => machine.sample(source.handle, first_instant, period),
                None => machine.watch(source.handle),
            };
            vec![probe]
        };
        let mut past = simulation.past()?;
        past.recall(self.complete_until, add_probe, |_probe, record| {
            let time = source.plot_time(record.time);
            match &record.entry {
                Entry::Change { value, rate, .. } => self.plot.lock().push(time, value, *rate),
                Entry::Sample { value, .. } => self.plot.lock().push_sample(time, value),
                _ => {}
            }
        })?;
        Ok(())
    }

    fn subscribe(&self, source: Source, path: &str, craft: &mut Craft) -> Result<SubscriptionId> {
        let plot = self.plot.clone();
        let action = Action::Native(Box::new(move |instant, readings| {
            let time = source.plot_time(instant);
            let reading = &readings[0];
            if source.sample_period.is_some() {
                plot.lock().push_sample(time, &reading.value);
            } else {
                plot.lock().push(time, &reading.value, reading.rate);
            }
            Ok(())
        }));
        let trigger = match source.sample_period {
            Some(period) => Trigger::Period(period),
            None => Trigger::Change,
        };
        // The slash makes the path absolute, whatever group of elements a script may be building.
        let input = MonitorInput::new(craft, &format!("/{path}"))?;
        craft.subscribe(Monitor::new(vec![input], trigger, action))
    }

    /// The plot of the window that ends now.
    fn read(&mut self, path: &str, simulation: &Simulation) -> Result<Plot> {
        self.last_read = Instant::now();
        let now = simulation.now();
        let window_end = simulation.since_zero(now);
        let window_start = window_end - self.window as i64;

        // The points that have left even the longest window are dropped. A plot is thinned when it
        // is full, so keeping them would cost detail in the rest.
        let mut plot = self.plot.lock();
        *plot = plot.part(window_end - self.longest_window as i64, i64::MAX);
        self.complete_from = self
            .complete_from
            .max(now.saturating_sub(self.longest_window));

        // If the craft has gone back, the plot reaches beyond its instant.
        let mut shown = plot.part(window_start, window_end + 1);
        let source = Source::new(simulation, path, self.window)?;
        source.add_current_value(&mut shown, &simulation.craft.machine);
        Ok(shown)
    }
}

/// All the charts that pages are reading.
#[derive(Default)]
pub struct Charts {
    /// By the variable's full path.
    by_path: BTreeMap<String, Chart>,
}

impl Charts {
    /// The plot of a variable over the last `window`. Its chart is started if there is none.
    pub fn read(
        &mut self,
        path: &str,
        window: Nanos,
        simulation: &mut Simulation,
        pace: &Pace,
    ) -> Result<Plot> {
        let machine = &simulation.craft.machine;
        let handle = simulation.craft.handle(path)?;
        let variable = machine.variable(handle);
        if variable.length.is_some() && handle.index().is_none() {
            refuse!("`{path}` is an array: give an index");
        }
        let full_path = machine.path_of(handle);
        if !self.by_path.contains_key(&full_path) {
            Self::check_count(self.by_path.len() + 1)?;
        }
        let entry = self.by_path.entry(full_path.clone());
        let chart = entry.or_insert_with(|| Chart {
            plot: Arc::new(Mutex::new(Plot::new(&full_path, variable, MAX_POINTS))),
            window,
            longest_window: window,
            monitor: None,
            complete_from: machine.now(),
            complete_until: machine.now(),
            last_read: Instant::now(),
        });
        if chart.window != window {
            chart.change_window(window, simulation, pace);
        }
        chart.resume(&full_path, simulation, pace)?;
        chart.read(&full_path, simulation)
    }

    pub fn check_count(count: usize) -> Result<()> {
        if count > MAX_CHARTS {
            refuse!("there can be {MAX_CHARTS} charts at once");
        }
        Ok(())
    }

    /// Stops feeding the charts. It is called before a call from the page moves or changes the
    /// craft. Ordinary flight does not need it.
    pub fn suspend(&mut self, craft: &mut Craft) {
        for chart in self.by_path.values_mut() {
            chart.suspend(craft);
        }
    }

    /// The craft has gone back to `instant`, and what came after may now be different.
    pub fn forget_after(&mut self, instant: Nanos) {
        for chart in self.by_path.values_mut() {
            chart.complete_until = chart.complete_until.min(instant);
        }
    }

    /// Feeds the charts again. One whose variable has gone, as it can with a `restore`, is dropped.
    pub fn resume(&mut self, simulation: &mut Simulation, pace: &Pace) {
        self.by_path
            .retain(|path, chart| chart.resume(path, simulation, pace).is_ok());
    }

    pub fn drop_unread(&mut self, craft: &mut Craft) {
        let is_unread = |_: &String, chart: &mut Chart| chart.last_read.elapsed() > UNREAD_TIMEOUT;
        for (_, mut chart) in self.by_path.extract_if(.., is_unread) {
            chart.suspend(craft);
        }
    }
}
