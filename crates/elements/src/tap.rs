//! The kind `tap`. It can be put into any splice (a connection between two ports), where it counts,
//! logs or corrupts what passes.
//!
//! What comes from the splice's source enters at the **inlet** and leaves at the **outlet**. On a
//! bus or a DMA splice, the answers pass the other way.
//!
//! A *burst* is a message that carries bytes.

use flatsat_base::time::seconds;
use flatsat_base::{Error, Result, refuse};
use flatsat_kernel::{
    Access, Blueprint, Context, Element, ElementId, End, FULL_SPAN, Kind, Machine, Message,
    Options, Port, PortId, PortType, Role, ValueType, Variable, serde_state,
};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

/// The name of the kind.
pub const KIND: &str = "tap";

const INLET: PortId = 0;
const OUTLET: PortId = 1;

/// The width of the mask `flip`. A script's integers are signed, so a positive one has 63 bits.
const FLIP_BITS: u8 = 63;

const FLIP_HELP: &str =
    "A mask of the bits to invert in each word, and in the last byte of each burst";
const DROP_HELP: &str = "The tap lets nothing pass, and a read through it gives zero";

pub(crate) fn kind() -> Kind {
    let help = "Counts, logs or corrupts what passes through a splice. The script function `tap` \
                makes one";
    Kind::new(KIND, help, make_tap)
        .required_option(
            "carries",
            "The type of the splice, which the function `tap` fills in",
        )
        .option("log", false, "Prints a line for each message or access")
        .option("flip", 0, FLIP_HELP)
        .option("drop", false, DROP_HELP)
}

/// Makes a tap called `name`, and puts it into the splice between two ports.
pub fn insert(
    machine: &mut Machine,
    name: &str,
    first_port: &str,
    second_port: &str,
    mut options: Map<String, Json>,
) -> Result<()> {
    let splice = machine.find_splice(first_port, second_port)?;
    if options.contains_key("carries") {
        refuse!("a tap takes the option `carries` from its splice");
    }
    let source = machine.splices()[splice].source;
    let carries = &machine.elements()[source.element].ports()[source.port].carries;
    let carries = serde_json::to_value(carries).map_err(|cause| Error::new(cause.to_string()))?;
    options.insert("carries".into(), carries);
    machine.create(KIND, name, options)?;
    machine.interpose(splice, &format!("{name}.inlet"), &format!("{name}.outlet"))
}

/// The port whose messages or accesses `port` passes on. That is `port` itself, unless it is the
/// outlet of a tap that has one source.
pub fn source_behind(machine: &Machine, mut port: End) -> End {
    // Taps can be spliced in a ring, so the search is bounded.
    for _ in machine.elements() {
        if machine.elements()[port.element].kind != KIND {
            break;
        }
        let splices = machine.splices().iter();
        let mut sources = splices
            .filter(|splice| splice.sink.element == port.element)
            .map(|splice| splice.source);
        match sources.next() {
            Some(source) if sources.all(|other| other == source) => port = source,
            _ => break,
        }
    }
    port
}

/// The element that has made an access which `element` passes on. That is `element` itself, unless
/// it is a tap.
pub fn master_behind(machine: &Machine, element: ElementId) -> ElementId {
    let outlet = End {
        element,
        port: OUTLET,
    };
    source_behind(machine, outlet).element
}

fn make_tap(options: &Options) -> Result<Blueprint> {
    let tap = Tap {
        carries: options.get("carries")?,
        flip: options.integer("flip", 0..=i64::MAX)? as u64,
        drop: options.get("drop")?,
        log: options.get("log")?,
        count: 0,
        last: 0,
        held: None,
    };
    let port = |name, role, help| {
        let mut port = Port::new(name, role, tap.carries.clone(), help);
        if tap.carries.address_width().is_some() {
            port.span = FULL_SPAN;
        }
        port
    };
    // What arrives at one port may make the other send at once.
    let delay = 0;
    let inlet = port("inlet", Role::Sink, "From the source of the tapped splice")
        .sends_in_reply(&[OUTLET], delay);
    let outlet = port("outlet", Role::Source, "To the sink of the tapped splice")
        .sends_in_reply(&[INLET], delay);
    Ok(Blueprint::new(tap)
        .ports([inlet, outlet])
        .variables(variables()))
}

fn variables() -> [Variable; 4] {
    let count_help = "The number of messages and accesses so far";
    let last_help = "The last word that arrived, or the last byte of a burst, before any bit was \
                     inverted";
    let flip_type = ValueType::Unsigned { bits: FLIP_BITS };
    [
        Variable::new("count", ValueType::Integer, count_help, |tap: &Tap, _| {
            tap.count
        }),
        Variable::new("last", ValueType::Integer, last_help, |tap: &Tap, _| {
            tap.last
        }),
        Variable::new("flip", flip_type, FLIP_HELP, |tap: &Tap, _| tap.flip)
            .writable(|tap: &mut Tap, _, value| tap.flip = value.integer() as u64),
        Variable::new("drop", ValueType::FLAG, DROP_HELP, |tap: &Tap, _| tap.drop)
            .fault_switch()
            .writable(|tap: &mut Tap, _, value| tap.drop = value.integer() != 0),
    ]
}

#[derive(Clone, Serialize, Deserialize)]
struct Tap {
    /// The type of the splice.
    carries: PortType,
    /// A mask of the bits to invert.
    flip: u64,
    /// Whether nothing passes.
    drop: bool,
    /// Whether a line is printed for each message or access.
    log: bool,
    /// The messages and accesses so far.
    count: u64,
    /// The last word or byte that arrived, before any flip.
    last: u64,
    /// The source's last value, if the splice is of a type that holds one: a line, a word or a
    /// signal.
    held: Option<Message>,
}

impl Tap {
    /// Flips a line's level, a word, or a byte of a burst or of DMA.
    fn flip_word(&self, word: u64) -> u64 {
        // Anything but a word or a line carries bytes.
        let bits = match self.carries {
            PortType::Word { width } => width,
            PortType::Line => 1,
            _ => 8,
        };
        let mask = !u64::MAX.unbounded_shl(bits.into());
        word ^ (self.flip & mask)
    }

    /// Flips bits of a value's IEEE 754 form, unless that would leave no finite number.
    fn flip_real(&self, real: f64) -> f64 {
        let flipped = f64::from_bits(real.to_bits() ^ self.flip);
        if flipped.is_finite() { flipped } else { real }
    }

    fn flip_access(&self, access: Access, value: u64) -> u64 {
        value ^ (self.flip & access.size.mask())
    }

    /// Drives the outlet of a port that holds its value. The outlet follows a change of `flip` at
    /// once, without waiting for the source. While the tap drops, the outlet stays as it is.
    fn drive_outlet(&self, cx: &mut Context) {
        if self.drop {
            return;
        }
        let value = match (&self.held, &self.carries) {
            (Some(Message::Real(real)), _) => Message::Real(self.flip_real(*real)),
            (Some(Message::Vector(items)), _) => {
                let mut items = items.clone();
                if let Some(last) = items.last_mut() {
                    *last = self.flip_real(*last);
                }
                Message::Vector(items)
            }
            (held, PortType::Line | PortType::Word { .. }) => {
                let word = held.as_ref().map_or(0, Message::word);
                Message::Word(self.flip_word(word))
            }
            _ => return,
        };
        cx.drive(OUTLET, value);
    }

    /// Counts something that has arrived with `value`, and prints its `description` if asked to.
    fn record(&mut self, value: u64, cx: &mut Context, description: impl FnOnce() -> String) {
        self.count += 1;
        self.last = value;
        if self.log {
            let time = seconds(cx.now());
            cx.print(format!("{time:.9} {} {}", cx.name(), description()));
        }
    }
}

/// A message as the log shows it, with an arrow for its direction.
fn describe(port: PortId, message: &Message) -> String {
    let arrow = if port == INLET { '>' } else { '<' };
    match message {
        Message::Pulse => format!("{arrow} pulse"),
        _ => format!("{arrow} {message}").trim_end().into(),
    }
}

impl Element for Tap {
    fn start(&mut self, cx: &mut Context) {
        self.drive_outlet(cx);
    }

    fn poked(&mut self, cx: &mut Context) {
        self.drive_outlet(cx);
    }

    fn receive(&mut self, port: PortId, mut message: Message, cx: &mut Context) {
        let last = match message.bytes().last() {
            Some(&byte) => byte.into(),
            None => message.word(),
        };
        self.record(last, cx, || describe(port, &message));
        if self.carries.holds() {
            self.held = Some(message);
            return self.drive_outlet(cx);
        }
        if self.drop {
            return;
        }
        match &mut message {
            Message::Word(word) => *word = self.flip_word(*word),
            Message::Burst(burst) => {
                if let Some(byte) = burst.bytes.last_mut() {
                    *byte = self.flip_word(last) as u8;
                }
            }
            Message::Pulse | Message::Real(_) | Message::Vector(_) => {}
        }
        let exit = if port == INLET { OUTLET } else { INLET };
        cx.send(exit, message);
    }

    fn read(&mut self, _: PortId, access: Access, cx: &mut Context) -> u64 {
        let value = if self.drop {
            0
        } else {
            cx.read_sized(OUTLET, access)
        };
        let address = access.address;
        self.record(value, cx, || {
            format!("read 0x{address:04X} = 0x{value:02X}")
        });
        if self.drop {
            0
        } else {
            self.flip_access(access, value)
        }
    }

    fn write(&mut self, _: PortId, access: Access, value: u64, cx: &mut Context) {
        let address = access.address;
        self.record(value, cx, || {
            format!("write 0x{address:04X} = 0x{value:02X}")
        });
        if !self.drop {
            cx.write_sized(OUTLET, access, self.flip_access(access, value));
        }
    }

    serde_state!();
}
