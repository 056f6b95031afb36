//! A free-running clock, such as a real-time interrupt.

use serde::{Deserialize, Serialize};

use flatsat_base::time::{Nanos, Period};
use flatsat_kernel::{
    Blueprint, Context, Element, Kind, Message, Port, PortId, PortType, ValueType, Variable,
    serde_state,
};

const TICK: PortId = 0;

pub fn kind() -> Kind {
    Kind::new(
        "clock",
        "A pulse at each period, the first one period after it starts",
        |options| {
            let clock = Clock {
                period: options.period("period")?,
                phase: options.duration("phase")?,
                origin: 0,
                ticks: 0,
            };
            Ok(Blueprint::new(clock)
                .ports([Port::output("tick", PortType::Pulse, "The pulses").sends_on_timer()])
                .variables([Variable::new(
                    "ticks",
                    ValueType::Integer,
                    "Pulses so far",
                    |clock: &Clock, _| clock.ticks,
                )])
                .timer())
        },
    )
    .required_option("period", "A period or a frequency")
    .option("phase", "0 s", "How much later every pulse comes")
}

#[derive(Clone, Serialize, Deserialize)]
struct Clock {
    period: Period,
    phase: Nanos,
    origin: Nanos,
    ticks: u64,
}

impl Clock {
    fn arm(&self, cx: &mut Context) {
        cx.wake_at(
            self.origin
                .saturating_add(self.period.time_of(self.ticks + 1)),
        );
    }
}

impl Element for Clock {
    fn start(&mut self, cx: &mut Context) {
        (self.origin, self.ticks) = (cx.now() + self.phase, 0);
        self.arm(cx);
    }

    fn reset(&mut self, cx: &mut Context) {
        self.start(cx);
    }

    fn wake(&mut self, cx: &mut Context) {
        self.ticks += 1;
        cx.send(TICK, Message::Pulse);
        self.arm(cx);
    }

    serde_state!();
}
