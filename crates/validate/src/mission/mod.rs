//! How a craft takes commands, as its script states with `mission`.
//!
//! A *hook* is a function of the craft's script that the flight calls: `encode` turns a command
//! into bytes, `deliver` hands those to the craft, and `clock` and `state` read the spacecraft
//! clock and telemetry. Each command gets a *tag*: a number that travels with it through the flight
//! code, and by which the script reports what has become of it.
//!
//! *Time zero* is the instant at which the sequences start, after the craft's boot. An *engine* is
//! one of the slots in which the flight code runs a sequence, and has its own queue of commands. In
//! a *chain* of flights, each starts from the saved end of the one before. The craft is *at rest*
//! when its commands are done and nothing, such as a slew, is still under way.

mod script;

use flatsat_base::Result;
use flatsat_base::time::{Nanos, SECOND};
use flatsat_executive::Callback;
use flatsat_formats::date::Date;
use flatsat_formats::sclk::Clock;
use rhai::{INT, Map};
use serde::{Deserialize, Serialize};

pub use self::script::register;
use crate::Time;

/// The hooks and the time limits by which a craft is commanded.
#[derive(Clone, Serialize, Deserialize)]
pub struct Mission {
    /// The date of time zero, if nothing else gives one.
    pub epoch: Date,
    /// How long the craft runs before time zero.
    pub boot: Nanos,
    /// How many sequences the craft can run at once.
    #[serde(rename = "sequences")]
    pub engines: usize,
    /// The craft stores commands and times them itself. Otherwise the ground delivers each command
    /// when it is due.
    #[serde(rename = "stored")]
    pub stores_commands: bool,
    /// Tags run from 1 to this number.
    #[serde(rename = "tags")]
    pub max_tag: u32,
    /// How long after it was due a command that has not been executed is given up.
    pub give_up: Time,
    /// How long after its execution a wait for a command's completion times out.
    pub completion_limit: Time,
    /// How long the flight goes on once the craft is at rest after its last command.
    pub linger: Time,
    /// The longest that the flight waits after its last command for the craft to come to rest.
    #[serde(default = "default_rest_limit")]
    pub rest_limit: Time,
    /// The flight code can hold a stored command for both its date and the previous command's
    /// completion.
    #[serde(default)]
    pub dated_waits: bool,
    pub encode: Option<Callback>,
    pub deliver: Callback,
    /// The hook that gives the spacecraft clock's reading at a time.
    pub clock: Option<Callback>,
    /// The paths of the ports that send space packets.
    #[serde(default)]
    pub downlinks: Vec<String>,
    /// The hook that turns the latest values of telemetry into a starting state.
    #[serde(default)]
    pub state: Option<Callback>,
    #[serde(default)]
    pub correlation: Option<ClockCorrelation>,
    /// In a chain of flights: the time from the first flight's time zero to this flight's. The
    /// hooks count their time from the first.
    pub elapsed: Time,
    /// In a chain of flights: how many commands the earlier flights have put into each queue.
    pub earlier_commands: Vec<usize>,
}

fn default_rest_limit() -> Time {
    2 * 3_600 * SECOND as Time
}

/// Converts between times of the flight and the spacecraft clock, by a SPICE clock kernel.
#[derive(Clone, Serialize, Deserialize)]
pub struct ClockCorrelation {
    pub kernel: Clock,
    /// The date of time zero.
    pub zero: Date,
}

impl Mission {
    /// There is a queue for the immediate commands, and one for each engine.
    pub fn queue_count(&self) -> usize {
        self.engines + 1
    }

    /// The tag of the command at `index` in `queue`. The queues take the tags in turn, and each
    /// queue starts again when it has used its share.
    pub fn tag(&self, queue: usize, index: usize) -> u32 {
        let tags_per_queue = self.max_tag as usize / self.queue_count();
        let position_in_share = self.index_in_chain(queue, index) % tags_per_queue;
        (1 + queue + self.queue_count() * position_in_share) as u32
    }

    /// The position of a command in its queue, counting the commands of earlier flights too.
    pub fn index_in_chain(&self, queue: usize, index: usize) -> usize {
        index + self.earlier_commands.get(queue).unwrap_or(&0)
    }

    /// The fields by which the `encode` and `deliver` hooks both know a command.
    pub fn identifying_fields(&self, queue: usize, index: usize) -> Map {
        let index_in_chain = self.index_in_chain(queue, index);
        Map::from([
            ("queue".into(), (queue as INT).into()),
            ("index".into(), (index_in_chain as INT).into()),
            ("tag".into(), INT::from(self.tag(queue, index)).into()),
        ])
    }

    /// The hooks that are called during the flight.
    pub fn hooks(&self) -> impl Iterator<Item = &Callback> {
        self.encode.iter().chain([&self.deliver]).chain(&self.clock)
    }

    /// The spacecraft clock's reading at `time`, if the craft has a hook or a kernel for that.
    pub fn clock_at(&self, time: Time) -> Result<Option<String>> {
        if let Some(hook) = &self.clock {
            let reading = hook.call(None, [(time + self.elapsed).into()])?;
            return Ok(Some(reading.to_string()));
        }
        let Some(correlation) = &self.correlation else {
            return Ok(None);
        };
        let date = correlation.zero.after(time.into());
        Ok(correlation.kernel.reading_at(date).ok())
    }
}
