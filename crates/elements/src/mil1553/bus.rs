//! The `mil1553_bus` kind: the two cables, or *channels*, of a dual-redundant bus.
//!
//! It passes each transmission on to the controllers and terminals that need it, after any injected
//! faults have corrupted it. It also has a bus monitor, which assembles the words into messages for
//! the element's variables to count and show.
//!
//! The bus is MIL-STD-1553B. A *transmission* is the words that one sender puts on a cable without
//! a gap. The bus merges all transmissions, and passes on the result as an *update* of what is on
//! the cable. A *fault* here is an error that a script injects on purpose, such as bad parity.

use flatsat_base::time::{Nanos, seconds};
use flatsat_base::{Error, Result, refuse};
use flatsat_kernel::{
    At, Blueprint, Burst, Bytes, Context, Element, Handle, Kind, Machine, Message, Options, Port,
    PortId, PortType, ValueType, Variable, serde_state,
};
use flatsat_mil1553::{
    self as mil1553, Channel, Command, Fault, Monitor, Origin, RecipientFilter, Transmission,
    Update, Wire,
};
use serde::{Deserialize, Serialize};

use super::last_message::ERROR_NAMES;
use super::messages::PackedBurst;
use super::protocol::Mil1553Protocol;
use super::script::FAULT_INJECTOR;
use super::scripted_terminal::SCRIPTED_TERMINAL;
use super::{LONGEST_GAP, encode_transmission, last_message, port_type};
use crate::bus_protocol::shared_protocol;
use crate::declare::counter;

const STUBS: PortId = 0;
const FAULTS: PortId = 1;

/// For channels A and B, the name of the variable that cuts the channel.
const CUT_VARIABLES: [&str; 2] = ["dead_a", "dead_b"];

/// The most faults that can be waiting on one bus.
const MAX_FAULTS: usize = 1_000;

/// The number of values that a terminal address can have.
const ADDRESS_COUNT: usize = 32;

pub(super) fn kind() -> Kind {
    let help = "A dual-redundant MIL-STD-1553B bus, with a monitor and faults to inject";
    Kind::new("mil1553_bus", help, make)
        .with_interface(shared_protocol(Mil1553Protocol))
        .with_interface(FAULT_INJECTOR)
        .with_interface(SCRIPTED_TERMINAL)
        .option(
            "timeout",
            "14 us",
            "How long the monitor waits for a response",
        )
        .option("log", false, "Prints a line for each message")
}

fn make(options: &Options) -> Result<Blueprint> {
    let timeout = options.duration("timeout")?;
    if !(mil1553::NO_RESPONSE..=LONGEST_GAP).contains(&timeout) {
        refuse!("option `timeout` must be from 14 us to 1 ms");
    }
    let bus = Bus {
        wire: Wire::default(),
        recipient_filter: RecipientFilter::default(),
        faults: Vec::new(),
        monitor: Monitor::new(timeout),
        prints_messages: options.get("log")?,
        traffic: Traffic::default(),
    };
    let least_reply_delay = 0;
    let ports = [
        Port::output(
            "stubs",
            port_type(),
            "To the `bus` of each controller and terminal",
        )
        .sends_only_in_reply(&[STUBS], least_reply_delay),
        Port::input(
            "faults",
            PortType::Bytes,
            "The faults to inject, which the function `bus_fault` sends",
        ),
    ];
    Ok(Blueprint::new(bus)
        .ports(ports)
        .variables(Channel::BOTH.map(cut_variable))
        .variables(traffic_variables())
        .variables(last_message::variables(|bus: &Bus| {
            &bus.traffic.last_message
        }))
        .timer())
}

fn cut_variable(channel: Channel) -> Variable {
    let index = channel as usize;
    let is_cut = move |bus: &Bus, _| bus.wire.dead[index];
    let help = "The channel is cut, and carries nothing";
    Variable::new(CUT_VARIABLES[index], ValueType::FLAG, help, is_cut)
        .fault_switch()
        .writable(move |bus: &mut Bus, _, value| bus.wire.dead[index] = value.integer() != 0)
}

fn traffic_variables() -> [Variable; 6] {
    let words_sent = |bus: &Bus, at: At| bus.traffic.words_sent[at.index];
    [
        counter(
            "messages",
            "The number of messages that the monitor has seen",
            |bus: &Bus| bus.traffic.messages,
        ),
        counter(
            "bad_messages",
            "The number of messages that had an error",
            |bus: &Bus| bus.traffic.bad_messages,
        ),
        counter(
            "stray_words",
            "The number of words that belonged to no message",
            |bus: &Bus| bus.monitor.stray_words,
        ),
        counter(
            "faults_struck",
            "The number of times that an injected fault has corrupted a transmission",
            |bus: &Bus| bus.traffic.faults_applied,
        ),
        counter(
            "busy_time",
            "The time that all the messages have taken on the bus, in ns",
            |bus: &Bus| bus.traffic.busy_time,
        ),
        Variable::new(
            "words_sent",
            ValueType::Integer,
            "The number of data words that each terminal has sent, by its address",
            words_sent,
        )
        .array(ADDRESS_COUNT as u32),
    ]
}

/// Adds a fault to the bus called `bus`. `None` clears all of its faults.
///
/// The fault goes to the port `faults` as JSON, so that it is logged and replayed like any input.
pub(super) fn send_fault(machine: &mut Machine, bus: &str, fault: Option<&Fault>) -> Result<()> {
    let json = serde_json::to_vec(&fault).map_err(|cause| Error::new(cause.to_string()))?;
    let port = machine.port(&format!("{bus}.faults"))?;
    machine.inject(port, Message::burst(&json));
    Ok(())
}

/// The variable that cuts a channel of the bus called `bus`.
pub(super) fn dead_flag(machine: &Machine, bus: &str, channel: Channel) -> Result<Handle> {
    machine.handle(&format!("{bus}.{}", CUT_VARIABLES[channel as usize]))
}

/// What has passed over the bus.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Traffic {
    messages: u64,
    /// The messages that had an error.
    bad_messages: u64,
    /// The times that a fault has corrupted a transmission.
    #[serde(rename = "faults_struck")]
    faults_applied: u64,
    /// The time that all the messages have taken.
    busy_time: Nanos,
    /// The data words that each terminal has sent.
    words_sent: [u64; ADDRESS_COUNT],
    #[serde(rename = "last")]
    last_message: mil1553::Message,
}

impl Traffic {
    /// Adds the message that has just become the last to the counts.
    #[inline]
    fn count_last_message(&mut self) {
        let message = &self.last_message;
        self.messages += 1;
        self.bad_messages += u64::from(message.errors.any());
        self.busy_time += message.end - message.start;
        if let Some(status) = message.statuses().next() {
            // A status word has the terminal's address where a command word has it.
            let terminal = usize::from(Command(status).terminal());
            self.words_sent[terminal] += message.response_data().len() as u64;
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Bus {
    wire: Wire,
    #[serde(rename = "audience")]
    recipient_filter: RecipientFilter,
    /// The injected faults that are yet to be used up.
    faults: Vec<Fault>,
    monitor: Monitor,
    #[serde(rename = "log")]
    prints_messages: bool,
    #[serde(rename = "seen")]
    traffic: Traffic,
}

impl Bus {
    /// Adds or clears faults, as the JSON from [`send_fault`] asks.
    fn receive_fault(&mut self, json: &[u8], cx: &mut Context) {
        match serde_json::from_slice::<Option<Fault>>(json) {
            Ok(None) => self.faults.clear(),
            Ok(Some(fault)) if self.faults.len() < MAX_FAULTS && fault.is_within_limits() => {
                self.faults.push(fault)
            }
            _ => cx.fail(Error::new(format!(
                "it takes up to {MAX_FAULTS} faults, as `bus_fault` gives them"
            ))),
        }
    }

    /// Takes a sender's transmission. If it is packed, and nothing would change its words, the same
    /// burst is passed on as the update.
    #[inline]
    fn receive_transmission(&mut self, mut bytes: Bytes, cx: &mut Context) {
        if self.faults.is_empty()
            && let Some(PackedBurst(packed)) = bytes.as_packed_mut()
        {
            let origin = packed.origin();
            if self.wire.carry_packed(packed, cx.now()) {
                let stations = Some(self.follow(Update::from(&*packed), Some(origin), cx));
                return cx.send(STUBS, Message::Burst(Burst { stations, bytes }));
            }
        }
        self.carry(&bytes, cx);
    }

    /// Puts a transmission on the wire word by word, where faults and other senders may corrupt it.
    #[inline(never)]
    fn carry(&mut self, bytes: &Bytes, cx: &mut Context) {
        let decoded = match bytes.as_packed() {
            Some(PackedBurst(packed)) => Some(packed.unpack()),
            None => Transmission::decode(bytes),
        };
        let Some(mut transmission) = decoded else {
            return;
        };
        for fault in &mut self.faults {
            if fault.apply(&mut transmission) {
                self.traffic.faults_applied += 1;
            }
        }
        // A fault with no count lasts until it is cleared.
        self.faults.retain(|fault| fault.count != Some(0));
        let origin = transmission.origin();
        let update = self.wire.carry(transmission, cx.now());
        self.distribute(&update, Some(origin), cx);
    }

    /// Gives an update to the monitor, and to the controllers and terminals that need it.
    /// `origin` is the sender whose transmission led to the update, if one did.
    fn distribute(&mut self, update: &Transmission, origin: Option<Origin>, cx: &mut Context) {
        let recipients = self.follow(update.into(), origin, cx);
        cx.send(STUBS, encode_transmission(update, Some(recipients)));
    }

    /// Shows an update to the monitor and the filter. Returns a bit for each station that needs it.
    #[inline(always)]
    fn follow(&mut self, update: Update, origin: Option<Origin>, cx: &mut Context) -> u64 {
        let previous_event = self.monitor.next_event();
        self.monitor.hear(update);
        let next_event = self.monitor.next_event();
        if next_event != previous_event {
            cx.wake_at(next_event);
        }
        self.recipient_filter.recipients(update, origin)
    }

    /// Sends an update of both channels, as is needed when one has been cut or mended.
    fn distribute_both_channels(&mut self, cx: &mut Context) {
        for channel in Channel::BOTH {
            let update = self.wire.view(channel, cx.now());
            self.distribute(&update, None, cx);
        }
    }
}

/// The line that the option `log` prints for a message.
fn log_line(bus_name: &str, message: &mil1553::Message) -> String {
    let mut line = format!(
        "{:.9} {bus_name} {:?}",
        seconds(message.start),
        message.channel
    );
    for word in &message.words {
        line += &format!(" {word:04X}");
    }
    for (name, is_set) in ERROR_NAMES
        .iter()
        .zip(last_message::error_flags(message.errors))
    {
        if is_set {
            line += &format!(" {name}");
        }
    }
    line
}

impl Element for Bus {
    fn reset(&mut self, cx: &mut Context) {
        self.faults.clear();
        self.wire.dead = [false; 2];
        self.distribute_both_channels(cx);
    }

    fn receive(&mut self, port: PortId, message: Message, cx: &mut Context) {
        if port == FAULTS {
            self.receive_fault(message.bytes(), cx);
        } else if let Message::Burst(burst) = message {
            self.receive_transmission(burst.bytes, cx);
        }
    }

    /// The monitor gives at most one message in an instant, so that whoever watches the variables
    /// misses none.
    fn wake(&mut self, cx: &mut Context) {
        let message = &mut self.traffic.last_message;
        if self.monitor.advance_into(cx.now(), message) {
            if self.prints_messages {
                cx.print(log_line(cx.name(), message));
            }
            self.traffic.count_last_message();
            // This tells whoever watches the variables that they show a new message.
            cx.announce();
        }
        cx.wake_at(self.monitor.next_event());
    }

    fn poked(&mut self, cx: &mut Context) {
        self.distribute_both_channels(cx);
    }

    serde_state!();
}
