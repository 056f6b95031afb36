//! A 16-bit down-counter that software programs.

use serde::{Deserialize, Serialize};

use super::WIDTH_HELP;
use flatsat_base::time::{NEVER, Nanos, Period};
use flatsat_kernel::{
    Access, Blueprint, Context, Element, Kind, Message, Port, PortId, PortType, ValueType,
    Variable, serde_state,
};

const EXPIRED: PortId = 1;
const TICK: PortId = 2;

const CONTROL: u32 = 0;
const COUNT: u32 = 1;

const RUN: u16 = 1;
const REPEAT: u16 = 2;
const HAS_EXPIRED: u16 = 4;

pub fn kind() -> Kind {
    Kind::new("timer", "A 16-bit down-counter that software starts, once or repeating", |options| {
        let width = options.width("width")?;
        let (clock, reload) = (options.period("clock")?, options.integer("reload", 0..=u16::MAX)?);
        let registers = "0: control (1 run, 2 repeat; reads 4 when expired, and any access clears that). \
                         1: writes the reload value and reads the count. 2: their high byte, at width 8";
        Ok(Blueprint::new(Timer { clock, width, reload, repeat: false, expired: false, expiry: None })
            .ports([
                Port::target("registers", width, if width == 8 { 3 } else { 2 }, registers),
                Port::output("expired", PortType::Line, "Raised at zero, until the control register is used"),
                Port::output("tick", PortType::Pulse, "A pulse at zero"),
            ])
            .variables([
                Variable::new("count", ValueType::Integer, "Clocks left", |timer: &Timer, at| timer.count(at.now))
                    .drifting(),
                Variable::new("running", ValueType::FLAG, "It is counting", |timer: &Timer, _| timer.expiry.is_some()),
                Variable::new("expired", ValueType::FLAG, "The `expired` line", |timer: &Timer, _| timer.expired),
                Variable::new("reload", ValueType::Unsigned { bits: 16 }, "Clocks in a period", |t: &Timer, _| {
                    t.reload
                })
                .writable(|timer: &mut Timer, _, value| timer.reload = value.integer() as u16),
            ])
            .timer())
    })
    .required_option("clock", "The frequency at which it counts")
    .option("reload", 0, "The first reload value; 0 stands for 65,536")
    .option("width", 8, WIDTH_HELP)
}

#[derive(Clone, Serialize, Deserialize)]
struct Timer {
    clock: Period,
    width: u8,
    reload: u16,
    repeat: bool,
    expired: bool,
    /// The tick of the clock on which it gets to zero.
    expiry: Option<u64>,
}

impl Timer {
    fn last_tick(&self, now: Nanos) -> u64 {
        self.clock.ticks_before(now + 1) - 1
    }

    fn count(&self, now: Nanos) -> u64 {
        self.expiry
            .map_or(0, |expiry| expiry.saturating_sub(self.last_tick(now)))
    }

    fn restart(&mut self, run: bool, cx: &mut Context) {
        self.expiry =
            run.then(|| self.last_tick(cx.now()) + u64::from(self.reload.wrapping_sub(1)) + 1);
        cx.wake_at(self.expiry.map_or(NEVER, |tick| self.clock.time_of(tick)));
    }

    fn set_expired(&mut self, expired: bool, cx: &mut Context) {
        self.expired = expired;
        cx.drive(EXPIRED, Message::level(expired));
    }
}

impl Element for Timer {
    fn reset(&mut self, cx: &mut Context) {
        self.write(
            0,
            Access::little_endian(CONTROL, flatsat_kernel::AccessSize::One),
            0,
            cx,
        );
    }

    fn wake(&mut self, cx: &mut Context) {
        self.set_expired(true, cx);
        cx.send(TICK, Message::Pulse);
        self.restart(self.repeat, cx);
    }

    fn read(&mut self, _: PortId, access: Access, cx: &mut Context) -> u64 {
        let address = access.address;
        let count = self.count(cx.now()) as u16;
        let value: u16 = match address {
            CONTROL => {
                let flags = [
                    (self.expiry.is_some(), RUN),
                    (self.repeat, REPEAT),
                    (self.expired, HAS_EXPIRED),
                ];
                self.set_expired(false, cx);
                flags
                    .iter()
                    .filter(|(set, _)| *set)
                    .map(|(_, bit)| bit)
                    .sum()
            }
            COUNT if self.width == 16 => count,
            COUNT => count & 0xFF,
            _ => count >> 8,
        };
        value.into()
    }

    fn is_steady(&self, _: PortId, address: u32) -> bool {
        address == CONTROL && !self.expired
    }

    fn write(&mut self, _: PortId, access: Access, value: u64, cx: &mut Context) {
        let address = access.address;
        let value = value as u16;
        match address {
            CONTROL => {
                self.repeat = value & REPEAT != 0;
                self.set_expired(false, cx);
                self.restart(value & RUN != 0, cx);
            }
            COUNT if self.width == 16 => self.reload = value,
            COUNT => self.reload = self.reload & 0xFF00 | value,
            _ => self.reload = self.reload & 0x00FF | value << 8,
        }
    }

    serde_state!();
}
