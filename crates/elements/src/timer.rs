//! The `timer` kind: a 16-bit down-counter that software starts, for one period or to repeat.
//!
//! The element does not count tick by tick. It keeps the tick at which it will reach zero, and
//! works out the count when that is read.

use flatsat_base::Result;
use flatsat_base::time::{NEVER, Nanos, Period};
use flatsat_kernel::{
    Access, At, Blueprint, Context, Element, Kind, Message, Options, Port, PortId, PortType,
    ValueType, Variable, serde_state,
};
use serde::{Deserialize, Serialize};

use crate::declare::{WIDTH_HELP, flag};

// Port 0 is `registers`.
const EXPIRED: PortId = 1;
const TICK: PortId = 2;

// With 8-bit registers, the count register has the low byte and a third register the high byte.
const CONTROL_REGISTER: u32 = 0;
const COUNT_REGISTER: u32 = 1;

// The bits of the control register.
const RUN: u16 = 1;
const REPEAT: u16 = 2;
const HAS_EXPIRED: u16 = 4;

/// The ticks in a period when the reload value is 0.
const LONGEST_PERIOD: u64 = 1 << 16;

pub fn kind() -> Kind {
    let help = "A 16-bit down-counter that software starts, for one period or to repeat";
    Kind::new("timer", help, make)
        .required_option("clock", "The frequency at which the timer counts")
        .option(
            "reload",
            0,
            "The reload value at the start. A value of 0 stands for 65,536",
        )
        .option("width", 8, WIDTH_HELP)
}

fn make(options: &Options) -> Result<Blueprint> {
    let width = options.width("width")?;
    let timer = Timer {
        clock: options.period("clock")?,
        width,
        reload: options.integer("reload", 0..=u16::MAX)?,
        repeats: false,
        has_expired: false,
        expiry_tick: None,
    };
    let register_count = if width == 8 { 3 } else { 2 };
    let register_help = "Register 0: control, in which 1 runs the timer and 2 makes it repeat. A \
                         read also gives 4 if the timer has expired, and any access clears that \
                         bit. Register 1: a write sets the reload value, and a read gives the \
                         count. Register 2, at width 8 only: the high byte of register 1";
    let ports = [
        Port::target("registers", width, register_count, register_help),
        Port::output(
            "expired",
            PortType::Line,
            "High from when the count reaches zero until the control register is read or written",
        ),
        Port::output(
            "tick",
            PortType::Pulse,
            "A pulse when the count reaches zero",
        ),
    ];
    Ok(Blueprint::new(timer)
        .ports(ports)
        .variables(variables())
        .timer())
}

fn variables() -> [Variable; 4] {
    // The count is *drifting*: it changes between the element's events.
    let count = |timer: &Timer, at: At| timer.count(at.now);
    let reload = |timer: &Timer, _| timer.reload;
    [
        Variable::new(
            "count",
            ValueType::Integer,
            "The number of clock ticks until the count reaches zero",
            count,
        )
        .drifting(),
        flag("running", "The timer is counting", Timer::is_running),
        flag(
            "expired",
            "The level of the line `expired`",
            |timer: &Timer| timer.has_expired,
        ),
        Variable::new(
            "reload",
            ValueType::Unsigned { bits: 16 },
            "The number of clock ticks in a period",
            reload,
        )
        .writable(|timer: &mut Timer, _, value| timer.reload = value.integer() as u16),
    ]
}

#[derive(Clone, Serialize, Deserialize)]
struct Timer {
    /// The clock that is counted. It runs freely from the craft's creation.
    clock: Period,
    /// The bits in a register.
    width: u8,
    /// The count with which a period starts.
    reload: u16,
    #[serde(rename = "repeat")]
    repeats: bool,
    #[serde(rename = "expired")]
    has_expired: bool,
    /// The clock's tick at which the count reaches zero, while the timer is running.
    #[serde(rename = "expiry")]
    expiry_tick: Option<u64>,
}

impl Timer {
    fn is_running(&self) -> bool {
        self.expiry_tick.is_some()
    }

    /// The number of the clock's last tick at or before `now`.
    fn last_tick(&self, now: Nanos) -> u64 {
        self.clock.ticks_before(now + 1) - 1
    }

    fn count(&self, now: Nanos) -> u64 {
        match self.expiry_tick {
            Some(expiry_tick) => expiry_tick.saturating_sub(self.last_tick(now)),
            None => 0,
        }
    }

    fn start_period(&mut self, cx: &mut Context) {
        let period_ticks = if self.reload == 0 {
            LONGEST_PERIOD
        } else {
            self.reload.into()
        };
        let expiry_tick = self.last_tick(cx.now()) + period_ticks;
        self.expiry_tick = Some(expiry_tick);
        cx.wake_at(self.clock.time_of(expiry_tick));
    }

    fn stop(&mut self, cx: &mut Context) {
        self.expiry_tick = None;
        cx.wake_at(NEVER);
    }

    fn clear_expired(&mut self, cx: &mut Context) {
        self.has_expired = false;
        cx.drive(EXPIRED, Message::level(self.has_expired));
    }

    fn read_control(&mut self, cx: &mut Context) -> u16 {
        let mut control = 0;
        if self.is_running() {
            control |= RUN;
        }
        if self.repeats {
            control |= REPEAT;
        }
        if self.has_expired {
            control |= HAS_EXPIRED;
        }
        self.clear_expired(cx);
        control
    }

    fn write_control(&mut self, control: u16, cx: &mut Context) {
        self.repeats = control & REPEAT != 0;
        self.clear_expired(cx);
        if control & RUN != 0 {
            self.start_period(cx);
        } else {
            self.stop(cx);
        }
    }
}

impl Element for Timer {
    fn reset(&mut self, cx: &mut Context) {
        self.write_control(0, cx);
    }

    /// The count has reached zero.
    fn wake(&mut self, cx: &mut Context) {
        self.has_expired = true;
        cx.drive(EXPIRED, Message::level(self.has_expired));
        cx.send(TICK, Message::Pulse);
        if self.repeats {
            self.start_period(cx);
        } else {
            self.stop(cx);
        }
    }

    fn read(&mut self, _: PortId, access: Access, cx: &mut Context) -> u64 {
        let count = self.count(cx.now()) as u16;
        let value = match access.address {
            CONTROL_REGISTER => self.read_control(cx),
            COUNT_REGISTER if self.width == 16 => count,
            COUNT_REGISTER => count & 0xFF,
            _ => count >> 8,
        };
        value.into()
    }

    /// Whether a read would change nothing and keep giving one value, so polling can be skipped.
    fn is_steady(&self, _: PortId, address: u32) -> bool {
        address == CONTROL_REGISTER && !self.has_expired
    }

    fn write(&mut self, _: PortId, access: Access, value: u64, cx: &mut Context) {
        let value = value as u16;
        match access.address {
            CONTROL_REGISTER => self.write_control(value, cx),
            COUNT_REGISTER if self.width == 16 => self.reload = value,
            COUNT_REGISTER => self.reload = (self.reload & 0xFF00) | value,
            _ => self.reload = (self.reload & 0x00FF) | (value << 8),
        }
    }

    serde_state!();
}
