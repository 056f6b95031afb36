//! The interfaces through which debugging tools and scripts work with a bus of any type.
//!
//! A bus's element declares a [`BusProtocol`], which turns its traffic into messages with named
//! fields. Traces, breakpoints, logs, `diff`, recordings and the console work from that alone.
//!
//! Most buses have an element of their own, which *announces* each message: it shows the message in
//! some of its variables, and then calls [`flatsat_kernel::Context::announce`]. A bus that has no
//! such element, like the Galileo-like craft's block bus, is watched on a port of its controller.

use std::sync::Arc;

use flatsat_base::Result;
use flatsat_base::time::Nanos;
use flatsat_formats::ch10;
use flatsat_kernel::{Declaration, Interest, Machine, Message, Occurrence, Value, ValueType};

/// One event on a bus.
#[derive(Clone, Debug)]
pub struct Traffic<'a> {
    /// The announcement, or what was sent or has arrived on the controller's port.
    pub occurrence: &'a Occurrence,
    /// The values of [`BusProtocol::variables`] at that instant, in their order. Those of any
    /// [`BusProtocol::detail_variables`] follow.
    pub values: Vec<&'a Value>,
}

/// A message as a row of the console's list.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    /// The instant at which the message began. `None` means the instant of the event that reported
    /// it.
    pub start: Option<Nanos>,
    /// The sender, the receiver and the length, such as `BC > RT3 at 2000 x16`.
    pub transfer: String,
    /// The contents, as text.
    pub data: String,
    /// The names of the message's errors.
    pub errors: Vec<&'static str>,
    /// The addresses of the terminals that take part, by which the list can be filtered.
    pub terminals: Vec<u8>,
    /// The name that the protocol has for the message's command, such as a 1553 mode code's.
    pub command: Option<&'static str>,
    /// The tag of the ground command that the message carries out, if the protocol has a field for
    /// one.
    pub tag: Option<u32>,
    /// The time for which the message occupied the bus. A protocol that has a
    /// [`BusProtocol::busy_time_variable`] leaves this at zero.
    pub duration: Nanos,
    /// Whether the event is a whole message, or only its request or its reply.
    pub part: MessagePart,
}

/// The part of a message that one event on a bus is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MessagePart {
    /// The event is a whole message.
    #[default]
    Whole,
    /// A request whose reply comes as a separate event. The request's errors are shown until then.
    Request,
    /// The reply to the last request. Its data and errors replace those of the request.
    Reply,
}

/// Makes the record of a message for an IRIG 106 Chapter 10 file (the format of flight-test
/// recorders), given the number of the recorder's channel.
pub type Recorder = fn(&Traffic, u16) -> Option<ch10::Message>;

/// Turns the traffic of one type of bus into messages with named fields.
///
/// A kind declares its protocol with `.with_interface(shared_protocol(...))`. If the protocol
/// depends on an element's options, the element's blueprint declares it in the same way.
#[expect(unused_variables, reason = "the defaults ignore their arguments")]
pub trait BusProtocol: Send + Sync {
    /// The protocol's name, as the console shows it.
    fn name(&self) -> &str;

    /// What to watch on the element: its announcements, or the messages of one of its ports.
    fn interest(&self) -> Interest {
        Interest::Announcements
    }

    /// The variables of the element that show the latest message.
    fn variables(&self) -> &'static [&'static str] {
        &[]
    }

    /// Further variables, whose values only [`BusProtocol::summary`] and the recorder are given. A
    /// recording notices a message by a change of its variables, so a bus that can be recorded must
    /// have one that changes with every message, such as a count.
    fn detail_variables(&self) -> &'static [&'static str] {
        &[]
    }

    /// The names of a message's fields, which a script reads as `hit.NAME` from the record that a
    /// breakpoint or a monitor is given.
    fn field_names(&self) -> &'static [&'static str] {
        &[]
    }

    /// The value of a field, or `None` if this message has no such field.
    fn field(&self, traffic: &Traffic, name: &str) -> Option<Value> {
        None
    }

    /// The name of the channel that carried a message, on a bus that has several.
    fn channel(&self, traffic: &Traffic) -> Option<String> {
        None
    }

    /// All that a message holds, as text for traces and logs. `diff` compares messages by it.
    fn contents(&self, traffic: &Traffic) -> Option<String>;

    /// A message as the console lists it.
    fn summary(&self, traffic: &Traffic) -> Option<Summary> {
        Some(Summary {
            data: self.contents(traffic)?,
            ..Summary::default()
        })
    }

    /// The variable that counts the nanoseconds for which the bus has been busy, if there is one.
    fn busy_time_variable(&self) -> Option<&'static str> {
        None
    }

    /// The way to record the bus, if Chapter 10 has a format for it.
    fn recorder(&self) -> Option<Recorder> {
        None
    }
}

/// A protocol in the form in which kinds and blueprints declare it.
pub type SharedProtocol = Arc<dyn BusProtocol>;

/// Puts a protocol in the form for `with_interface`.
pub fn shared_protocol(protocol: impl BusProtocol + 'static) -> SharedProtocol {
    Arc::new(protocol)
}

/// The protocol that an element declares, if it is a bus, or the controller of a bus that has no
/// element.
pub fn protocol_of(element: &Declaration) -> Option<&SharedProtocol> {
    element.interface()
}

/// The protocol that an element declares, if the element is itself a bus and announces its
/// messages.
pub fn announcing_protocol_of(element: &Declaration) -> Option<&SharedProtocol> {
    protocol_of(element).filter(|protocol| matches!(protocol.interest(), Interest::Announcements))
}

/// The options that a script has given to `bus_fault` or `bus_send`.
///
/// Each method gives `None` for an option that is absent, and refuses a value of the wrong type.
pub trait ScriptOptions {
    /// Refuses any option that is not among `known`.
    fn allow_only(&mut self, known: &[&str]) -> Result<()>;

    /// An option that is text.
    fn text(&mut self, name: &str) -> Result<Option<String>>;

    /// An option that is true or false.
    fn flag(&mut self, name: &str) -> Result<Option<bool>>;

    /// An option that is a whole number.
    fn integer(&mut self, name: &str) -> Result<Option<i64>>;

    /// An option that is a length of time.
    fn duration(&mut self, name: &str) -> Result<Option<Nanos>>;

    /// An option that is one 16-bit word, or a list of them.
    fn words(&mut self, name: &str) -> Result<Option<Vec<u16>>>;
}

/// What the kind of a bus declares, with `with_interface`, if scripts can inject faults into it.
#[derive(Clone, Copy)]
pub struct FaultInjector {
    /// Carries out `bus_fault(bus, fault, options)`.
    pub inject: fn(&mut Machine, &str, &str, &mut dyn ScriptOptions) -> Result<()>,
    /// Carries out `clear_bus_faults(bus)`.
    pub clear: fn(&mut Machine, &str) -> Result<()>,
}

/// What the kind of a bus controller declares, with `with_interface`, if scripts can send messages
/// through it with `bus_send`.
#[derive(Clone, Copy)]
pub struct RequestEncoder {
    /// Turns the options of `bus_send` into a message for the controller's port `request`.
    pub encode: fn(&mut dyn ScriptOptions) -> Result<Message>,
}

/// Reads a script's value as a list of 16-bit words. A single number counts as a list of one.
pub fn to_words(value: Value) -> Result<Vec<u16>> {
    const WORD: ValueType = ValueType::Unsigned { bits: 16 };
    let items = match value {
        Value::List(items) => items,
        single => vec![single],
    };
    let mut words = Vec::new();
    for item in items {
        words.push(WORD.admit(item)?.integer() as u16);
    }
    Ok(words)
}

/// The most bytes of a message that [`hexadecimal`] shows.
const MAX_SHOWN_BYTES: usize = 256;

/// Bytes as text for a [`Summary`]. A long message is cut short with an ellipsis.
pub fn hexadecimal(bytes: &[u8]) -> String {
    let shown = bytes.iter().take(MAX_SHOWN_BYTES);
    let mut parts: Vec<String> = shown.map(|byte| format!("{byte:02X}")).collect();
    if bytes.len() > MAX_SHOWN_BYTES {
        parts.push("…".into());
    }
    parts.join(" ")
}
