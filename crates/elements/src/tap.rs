//! A tap: put into any splice, it counts, logs or corrupts what passes.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

use flatsat_base::refuse;
use flatsat_base::time::seconds;
use flatsat_base::{Error, Result};
use flatsat_kernel::{
    Access, Blueprint, Context, Element, Kind, Machine, Message, Port, PortId, PortType, Role,
    Value, ValueType, Variable, serde_state,
};

const INLET: PortId = 0;
const OUTLET: PortId = 1;

/// Addresses that a tap can pass on: as many as any target has.
const SPAN: u64 = 1 << 24;

pub(crate) fn kind() -> Kind {
    Kind::new(
        "tap",
        "Counts, logs or corrupts what passes a splice. The function `tap` makes one",
        |options| {
            let carries: PortType = options.get("carries")?;
            let (flip, drop, log) = (
                options.integer("flip", 0..=i64::MAX)? as u64,
                options.get("drop")?,
                options.get("log")?,
            );
            let port = |name, role, help| match carries {
                PortType::Address { width } if role == Role::Sink => {
                    Port::target(name, width, SPAN, help)
                }
                PortType::Address { width } => Port::master(name, width, SPAN, help),
                _ => Port::new(name, role, carries.clone(), help),
            };
            Ok(Blueprint::new(Tap {
                carries: carries.clone(),
                flip,
                drop,
                log,
                count: 0,
                last: 0,
                held: None,
            })
            .ports([
                port("inlet", Role::Sink, "From the source").sends_in_reply(&[OUTLET], 0),
                port("outlet", Role::Source, "To the sink").sends_in_reply(&[INLET], 0),
            ])
            .variables([
                Variable::new(
                    "count",
                    ValueType::Integer,
                    "Messages and accesses so far",
                    |tap: &Tap, _| tap.count,
                ),
                Variable::new(
                    "last",
                    ValueType::Integer,
                    "The last word, or last byte",
                    |tap: &Tap, _| tap.last,
                ),
                Variable::new(
                    "flip",
                    ValueType::Unsigned { bits: 63 },
                    FLIP_HELP,
                    |tap: &Tap, _| tap.flip,
                )
                .writable(|tap: &mut Tap, _, value| tap.flip = value.integer() as u64),
                Variable::new("drop", ValueType::FLAG, DROP_HELP, |tap: &Tap, _| tap.drop)
                    .fault_switch()
                    .writable(|tap: &mut Tap, _, value: Value| tap.drop = value.integer() != 0),
            ]))
        },
    )
    .required_option("carries", "The type of the splice, which `tap` fills in")
    .option("log", false, "Prints a line for all that passes")
    .option("flip", 0, FLIP_HELP)
    .option("drop", false, DROP_HELP)
}

const FLIP_HELP: &str = "Bits to invert in each word, and in the last byte of each burst";
const DROP_HELP: &str = "Lets nothing pass; reads give zero";

/// Makes a tap called `name` in the splice between two ports.
pub fn insert(
    machine: &mut Machine,
    name: &str,
    a: &str,
    b: &str,
    mut options: Map<String, Json>,
) -> Result<()> {
    let splice = machine.find_splice(a, b)?;
    let source = machine.splices()[splice].source;
    let carries = &machine.elements()[source.element].ports()[source.port].carries;
    if options
        .insert(
            "carries".into(),
            serde_json::to_value(carries).map_err(|cause| Error::new(cause.to_string()))?,
        )
        .is_some()
    {
        refuse!("a tap takes the option `carries` from its splice");
    }
    machine.create("tap", name, options)?;
    machine.interpose(splice, &format!("{name}.inlet"), &format!("{name}.outlet"))
}

#[derive(Clone, Serialize, Deserialize)]
struct Tap {
    carries: PortType,
    flip: u64,
    drop: bool,
    log: bool,
    count: u64,
    last: u64,
    /// What the source last put on a line, word or signal.
    held: Option<Message>,
}

impl Tap {
    fn flipped(&self, word: u64) -> u64 {
        let bits = match self.carries {
            PortType::Address { width } | PortType::Word { width } => width,
            PortType::Line => 1,
            _ => 8,
        };
        word ^ self.flip & !u64::MAX.unbounded_shl(bits.into())
    }

    /// Bits of its IEEE 754 form, unless that would leave no number.
    fn flipped_real(&self, real: f64) -> f64 {
        Some(f64::from_bits(real.to_bits() ^ self.flip))
            .filter(|flipped| flipped.is_finite())
            .unwrap_or(real)
    }

    /// A value that holds follows `flip` and `drop` at once, without waiting for the source to change it.
    fn show_held(&self, cx: &mut Context) {
        match (&self.held, &self.carries) {
            _ if self.drop => {}
            (Some(Message::Real(real)), _) => {
                cx.drive(OUTLET, Message::Real(self.flipped_real(*real)))
            }
            (Some(Message::Vector(items)), _) => {
                let mut items = items.clone();
                items
                    .last_mut()
                    .into_iter()
                    .for_each(|last| *last = self.flipped_real(*last));
                cx.drive(OUTLET, Message::Vector(items));
            }
            (held, PortType::Line | PortType::Word { .. }) => {
                cx.drive(
                    OUTLET,
                    Message::Word(self.flipped(held.as_ref().map_or(0, Message::word))),
                );
            }
            _ => {}
        }
    }

    fn note(&mut self, word: u64, cx: &mut Context, what: impl FnOnce() -> String) {
        (self.count, self.last) = (self.count + 1, word);
        if self.log {
            cx.print(format!("{:.9} {} {}", seconds(cx.now()), cx.name(), what()));
        }
    }
}

impl Element for Tap {
    fn start(&mut self, cx: &mut Context) {
        self.show_held(cx);
    }

    fn poked(&mut self, cx: &mut Context) {
        self.show_held(cx);
    }

    fn receive(&mut self, port: PortId, mut message: Message, cx: &mut Context) {
        let last = message
            .bytes()
            .last()
            .map_or(message.word(), |&byte| byte.into());
        self.note(last, cx, || {
            let arrow = if port == INLET { '>' } else { '<' };
            match &message {
                Message::Pulse => format!("{arrow} pulse"),
                _ => format!("{arrow} {message}").trim_end().into(),
            }
        });
        if self.carries.holds() {
            self.held = Some(message);
            return self.show_held(cx);
        }
        match &mut message {
            _ if self.drop => return,
            Message::Word(word) => *word = self.flipped(*word),
            Message::Burst(burst) => burst
                .bytes
                .last_mut()
                .into_iter()
                .for_each(|byte| *byte = self.flipped(last) as u8),
            Message::Pulse | Message::Real(_) | Message::Vector(_) => {}
        }
        cx.send(if port == INLET { OUTLET } else { INLET }, message);
    }

    fn read(&mut self, _: PortId, access: Access, cx: &mut Context) -> u64 {
        let address = access.address;
        let value = if self.drop {
            0
        } else {
            cx.read_sized(OUTLET, access)
        };
        self.note(value, cx, || {
            format!("read 0x{address:04X} = 0x{value:02X}")
        });
        if self.drop { 0 } else { self.flipped(value) }
    }

    fn write(&mut self, _: PortId, access: Access, value: u64, cx: &mut Context) {
        let address = access.address;
        self.note(value, cx, || {
            format!("write 0x{address:04X} = 0x{value:02X}")
        });
        if !self.drop {
            cx.write_sized(OUTLET, access, self.flipped(value));
        }
    }

    serde_state!();
}
