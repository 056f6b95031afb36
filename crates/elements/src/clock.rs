//! The `clock` kind: a free-running source of pulses, such as a craft's real-time interrupt.

use flatsat_base::Result;
use flatsat_base::time::{Nanos, Period};
use flatsat_kernel::{
    Blueprint, Context, Element, Kind, Message, Options, Port, PortId, PortType, serde_state,
};
use serde::{Deserialize, Serialize};

use crate::declare::counter;

const TICK: PortId = 0;

pub fn kind() -> Kind {
    let help = "Sends a pulse once in each period. The first comes one period after the clock \
                starts";
    Kind::new("clock", help, make)
        .required_option("period", "The time between pulses, or their frequency")
        .option("phase", "0 s", "A delay that is added to every pulse")
}

fn make(options: &Options) -> Result<Blueprint> {
    let clock = Clock {
        period: options.period("period")?,
        phase: options.duration("phase")?,
        origin: 0,
        ticks: 0,
    };
    Ok(Blueprint::new(clock)
        .ports([Port::output("tick", PortType::Pulse, "The pulses").sends_on_timer()])
        .variables([counter(
            "ticks",
            "The number of pulses so far",
            |clock: &Clock| clock.ticks,
        )])
        .timer())
}

#[derive(Clone, Serialize, Deserialize)]
struct Clock {
    period: Period,
    /// The delay of every pulse.
    phase: Nanos,
    /// The instant from which pulses are counted: the last start or reset, plus the phase.
    origin: Nanos,
    /// The number of pulses since the origin.
    ticks: u64,
}

impl Clock {
    /// Each pulse is timed from the origin, so a period that is no whole number of nanoseconds does
    /// not drift.
    fn schedule_next_tick(&self, cx: &mut Context) {
        let since_origin = self.period.time_of(self.ticks + 1);
        cx.wake_at(self.origin.saturating_add(since_origin));
    }
}

impl Element for Clock {
    fn start(&mut self, cx: &mut Context) {
        self.origin = cx.now() + self.phase;
        self.ticks = 0;
        self.schedule_next_tick(cx);
    }

    fn reset(&mut self, cx: &mut Context) {
        self.start(cx);
    }

    fn wake(&mut self, cx: &mut Context) {
        self.ticks += 1;
        cx.send(TICK, Message::Pulse);
        self.schedule_next_tick(cx);
    }

    serde_state!();
}
