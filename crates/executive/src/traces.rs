//! Traces: files that are written from a span of time in a run, called their *window*, such as a
//! list of instructions, a coverage report or a profile.
//!
//! This file keeps track of when each trace begins and ends. What a trace holds is up to its
//! [`Tracer`]. A checkpoint does not save traces. They end early when a checkpoint is restored, or
//! when the craft is changed after going back in time. A *command* here is one invocation of the
//! program.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flatsat_base::files::{cannot_write, guard};
use flatsat_base::time::{NEVER, Nanos};
use flatsat_base::{Error, Result, refuse};
use flatsat_kernel::{Machine, Registry};

use crate::craft::Craft;
use crate::events::{TraceEdge, TraceEvent};
use crate::recording::{CommandEnd, Recordings};
use crate::simulation::Console;
use crate::subscriptions::SubscriptionId;

/// The file name that stands for standard output.
pub const STANDARD_OUTPUT: &str = "-";

/// The number by which a script can end a trace.
pub type TraceId = usize;

/// The part of a run that a trace covers, in nanoseconds from time zero, which is the start of the
/// sequence if one is flown.
#[derive(Clone, Copy, Default)]
pub struct Window {
    /// `None` begins the trace as soon as the craft runs.
    pub begin: Option<i64>,
    /// `None` goes on until the command ends.
    pub end: Option<i64>,
}

/// Writes one trace.
pub trait Tracer: Send {
    /// Starts to watch the craft, and gives the subscriptions that are to end with the trace.
    fn begin(&mut self, craft: &mut Craft) -> Result<Vec<SubscriptionId>>;

    /// Looks at the paused craft, and gives the instant at which the craft must next pause for that.
    /// It is also called at other pauses.
    #[expect(unused_variables, reason = "by default a tracer takes no samples")]
    fn sample(&mut self, craft: &Craft, console: &dyn Console) -> Result<Nanos> {
        Ok(NEVER)
    }

    /// Completes the file. A tracer that is dropped without this leaves no file.
    fn finish(self: Box<Self>, craft: &mut Craft) -> io::Result<()>;
}

struct Trace {
    path: PathBuf,
    tracer: Box<dyn Tracer>,
    /// `None` until the trace has begun.
    subscriptions: Option<Vec<SubscriptionId>>,
}

impl Trace {
    fn finish(self, craft: &mut Craft) -> Result<()> {
        match self.tracer.finish(craft) {
            // A reader that has closed its pipe has seen all that it wants.
            Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
                Err(cannot_write(&self.path, &cause))
            }
            _ => Ok(()),
        }
    }
}

/// The traces of a simulation that have not yet ended.
pub struct Traces {
    open: BTreeMap<TraceId, Trace>,
    last_id: TraceId,
    console: Arc<dyn Console>,
    /// Completes the open files when the command ends. No trace can be added if this is `None`.
    recordings: Option<Arc<Recordings>>,
}

impl Traces {
    pub(crate) fn new(console: Arc<dyn Console>, recordings: Option<Arc<Recordings>>) -> Self {
        Self {
            open: BTreeMap::new(),
            last_id: 0,
            console,
            recordings,
        }
    }

    /// Whether every trace has ended.
    pub fn is_empty(&self) -> bool {
        self.open.is_empty()
    }

    /// Has `tracer` write the file at `path` for a window of the craft's run.
    pub fn add(
        &mut self,
        craft: &mut Craft,
        path: &Path,
        window: Window,
        tracer: Box<dyn Tracer>,
    ) -> Result<TraceId> {
        let begin = window.begin.unwrap_or(i64::MIN);
        let end = window.end.unwrap_or(i64::MAX);
        if begin >= end {
            refuse!("a window must begin before it ends");
        }
        Recordings::needed(&self.recordings)?;
        if path != STANDARD_OUTPUT {
            guard::claim_all([path])?;
        }
        self.last_id += 1;
        let id = self.last_id;
        let trace = Trace {
            path: path.into(),
            tracer,
            subscriptions: None,
        };
        self.open.insert(id, trace);
        for (time, edge) in [(begin, TraceEdge::Begin), (end, TraceEdge::End)] {
            craft.events.add_trace_event(TraceEvent {
                time,
                trace: id,
                edge,
            });
        }
        Ok(id)
    }

    /// Ends a trace at once, unless it has ended already.
    pub fn end(&mut self, craft: &mut Craft, id: TraceId) -> Result<()> {
        while let Some(event) = craft.events.take_trace_event(|event| event.trace == id) {
            self.apply(craft, event)?;
        }
        Ok(())
    }

    /// Ends all traces with a warning, as time is about to jump. `cause` says what makes it jump.
    pub(crate) fn end_all(&mut self, craft: &mut Craft, cause: &str) -> Result<()> {
        if !self.is_empty() {
            self.console.warn(&format!("{cause} has ended the traces"));
        }
        while let Some(event) = craft.events.take_trace_event(|_| true) {
            self.apply(craft, event)?;
        }
        Ok(())
    }

    /// Lets the traces that have begun take their samples, and gives the instant of the next.
    pub(crate) fn sample(&mut self, craft: &Craft) -> Result<Nanos> {
        let mut next_sample = NEVER;
        for trace in self.open.values_mut() {
            if trace.subscriptions.is_some() {
                next_sample = next_sample.min(trace.tracer.sample(craft, &*self.console)?);
            }
        }
        Ok(next_sample)
    }

    /// Begins or ends a trace.
    pub(crate) fn apply(&mut self, craft: &mut Craft, event: TraceEvent) -> Result<()> {
        match event.edge {
            TraceEdge::Begin => {
                if let Some(trace) = self.open.get_mut(&event.trace) {
                    trace.subscriptions = Some(trace.tracer.begin(craft)?);
                }
            }
            TraceEdge::End => {
                if let Some(trace) = self.open.remove(&event.trace) {
                    for &subscription in trace.subscriptions.iter().flatten() {
                        craft.unsubscribe(subscription);
                    }
                    trace.finish(craft)?;
                }
            }
        }
        Ok(())
    }

    /// Leaves the open traces, with the craft that they describe, to be finished when the command
    /// ends. An empty craft takes the place of `craft`.
    pub(crate) fn hand_over_to_recordings(&mut self, craft: &mut Craft) {
        let Some(recordings) = &self.recordings else {
            return;
        };
        if self.is_empty() {
            return;
        }
        let empty_machine = Machine::new(Registry::default(), craft.machine.settings());
        let mut craft = std::mem::replace(craft, Craft::new(empty_machine));
        let traces = std::mem::take(&mut self.open);
        let console = self.console.clone();
        recordings.finish_later(move |command_end| {
            // A command that could not use its input leaves no trace files.
            if command_end == CommandEnd::Refused {
                return Ok(());
            }
            let mut errors = Vec::new();
            for trace in traces.into_values() {
                if trace.subscriptions.is_none() {
                    console.warn(&format!(
                        "{} shows nothing, as the craft never ran in its window",
                        trace.path.display()
                    ));
                }
                errors.extend(trace.finish(&mut craft).err());
            }
            Error::gather(errors)
        });
    }
}
