//! The `mil1553_controller` kind: a bus controller that needs no processor.
//!
//! Scripts and other elements give it *requests*, each of which describes one message. It sends
//! them in turn, retries those that fail, and passes on what the terminals have answered.
//!
//! The bus is MIL-STD-1553B. A *channel* is one of the bus's two redundant cables, A and B. A
//! *transmission* is the words that one sender puts on a cable without a gap. The bus merges all
//! transmissions, and passes on the result as an *update* of what is on the cable.

use std::collections::VecDeque;

use flatsat_base::{Error, Result, refuse};
use flatsat_kernel::{
    Blueprint, Context, Element, Kind, Message, Options, Port, PortId, PortType, Variable,
    serde_state,
};
use flatsat_mil1553::{self as mil1553, Channel, Command, Controller, RecipientFilter, Request};
use serde::{Deserialize, Serialize};

use super::script::REQUEST_ENCODER;
use super::{
    LONGEST_GAP, Outgoing, SHORTEST_GAP, decode_transmission, last_message, sender_id, stub_port,
    words_as_burst,
};
use crate::declare::counter;

// Port 1 is `request`.
const BUS: PortId = 0;
const RESPONSE: PortId = 2;

// The flags in the first word of a request.
const ON_CHANNEL_B: u16 = 1;
const BETWEEN_TERMINALS: u16 = 2;

const MAX_WAITING: usize = 1 << 16;

/// A request may have more data words than a command can ask for, so as to test a terminal.
const MAX_DATA_WORDS: usize = 64;

pub(super) fn kind() -> Kind {
    let help = "A bus controller that sends what `bus_send` or another element asks for";
    Kind::new("mil1553_controller", help, make)
        .with_interface(REQUEST_ENCODER)
        .option(
            "timeout",
            "14 us",
            "How long the controller waits for a response",
        )
        .option("gap", "4 us", "The gap between messages")
        .option(
            "retries",
            0,
            "How many times a message is sent again after an error",
        )
        .option(
            "alternate",
            true,
            "Whether each retry goes on the other channel than the try before",
        )
}

fn make(options: &Options) -> Result<Blueprint> {
    let timeout = options.duration("timeout")?;
    let gap = options.duration("gap")?;
    let is_timeout_in_range = (mil1553::NO_RESPONSE..=LONGEST_GAP).contains(&timeout);
    let is_gap_in_range = (SHORTEST_GAP..=LONGEST_GAP).contains(&gap);
    if !is_timeout_in_range || !is_gap_in_range {
        refuse!("`timeout` must be at least 14 us and `gap` at least 4 us, and neither over 1 ms");
    }
    let element = ControllerElement {
        controller: Controller::new(timeout, gap),
        max_retries: options.integer("retries", 0..=100)?,
        alternates_channels: options.get("alternate")?,
        queue: RequestQueue::default(),
    };
    let request_help = "A request, as big-endian words: the flags (1 for channel B, 2 for a \
                        transfer between terminals), one or two command words, and any data";
    let response_help = "For each request, the words that the terminals sent back. There are none \
                         if the request failed";
    let ports = [
        // The port to the bus. Its station number spares it what is meant only for terminals.
        stub_port()
            .required()
            .at_station(RecipientFilter::CONTROLLERS),
        Port::input("request", PortType::Bytes, request_help),
        Port::output("response", PortType::Bytes, response_help),
    ];
    Ok(Blueprint::new(element)
        .ports(ports)
        .variables(counters())
        .variables(last_message::variables(|element: &ControllerElement| {
            &element.queue.last_message
        }))
        .timer())
}

fn counters() -> [Variable; 4] {
    [
        counter(
            "waiting",
            "The number of requests that are waiting or under way",
            |element: &ControllerElement| element.queue.waiting.len() as u64,
        ),
        counter(
            "messages",
            "The number of requests that are finished, whether or not they failed",
            |element: &ControllerElement| element.queue.completed,
        ),
        counter(
            "retries",
            "The number of times that a message has been sent again",
            |element: &ControllerElement| element.queue.total_retries,
        ),
        counter(
            "failures",
            "The number of requests for which every try failed",
            |element: &ControllerElement| element.queue.failures,
        ),
    ]
}

/// A request as the port `request` takes it: the flags, one or two command words, and the data.
pub(super) fn encode_request(request: &Request) -> Message {
    let mut flags = 0;
    if request.channel == Channel::B {
        flags |= ON_CHANNEL_B;
    }
    if request.second.is_some() {
        flags |= BETWEEN_TERMINALS;
    }
    let mut words = vec![flags, request.command.0];
    if let Some(second_command) = request.second {
        words.push(second_command.0);
    }
    words.extend_from_slice(&request.data);
    words_as_burst(&words)
}

fn decode_request(bytes: &[u8]) -> Option<Request> {
    let (pairs, []) = bytes.as_chunks() else {
        return None;
    };
    let mut words = pairs.iter().map(|pair| u16::from_be_bytes(*pair));
    let flags = words.next()?;
    let channel = if flags & ON_CHANNEL_B != 0 {
        Channel::B
    } else {
        Channel::A
    };
    let command = Command(words.next()?);
    let second = if flags & BETWEEN_TERMINALS != 0 {
        Some(Command(words.next()?))
    } else {
        None
    };
    if words.len() > MAX_DATA_WORDS {
        return None;
    }
    Some(Request {
        channel,
        command,
        second,
        data: words.collect(),
    })
}

/// The words that terminals have sent in a message, from the first status word on. A message that
/// has failed has none.
fn returned_words(message: &mil1553::Message) -> &[u16] {
    match message.responses.first() {
        Some(&(status_index, _)) if !message.errors.any() => &message.words[status_index..],
        _ => &[],
    }
}

/// The requests and their counts, all of which a reset clears.
#[derive(Clone, Default, Serialize, Deserialize)]
struct RequestQueue {
    /// The requests that are not finished. The first is under way.
    waiting: VecDeque<Request>,
    /// How often the request that is under way has been sent again.
    #[serde(rename = "tries")]
    present_retries: u8,
    #[serde(rename = "messages")]
    completed: u64,
    #[serde(rename = "retries")]
    total_retries: u64,
    /// The completed requests of which every try has failed.
    failures: u64,
    #[serde(rename = "last")]
    last_message: mil1553::Message,
}

#[derive(Clone, Serialize, Deserialize)]
struct ControllerElement {
    controller: Controller,
    #[serde(rename = "retries")]
    max_retries: u8,
    #[serde(rename = "alternate")]
    alternates_channels: bool,
    #[serde(rename = "work")]
    queue: RequestQueue,
}

impl ControllerElement {
    fn receive_request(&mut self, bytes: &[u8], cx: &mut Context) {
        match decode_request(bytes) {
            Some(request) if self.queue.waiting.len() < MAX_WAITING => {
                self.queue.waiting.push_back(request)
            }
            _ => cx.fail(Error::new(format!(
                "a request is flags, commands and up to {MAX_DATA_WORDS} data words, and \
                 {MAX_WAITING} can wait"
            ))),
        }
    }

    /// Completes the request whose message has ended, or leaves it in the queue to be sent again.
    fn finish_message(&mut self, message: mil1553::Message, cx: &mut Context) {
        let queue = &mut self.queue;
        let has_failed = message.errors.any();
        if has_failed
            && queue.present_retries < self.max_retries
            && let Some(request) = queue.waiting.front_mut()
        {
            if self.alternates_channels {
                request.channel = request.channel.other();
            }
            queue.present_retries += 1;
            queue.total_retries += 1;
        } else {
            queue.waiting.pop_front();
            queue.present_retries = 0;
            queue.completed += 1;
            queue.failures += u64::from(has_failed);
            cx.send(RESPONSE, words_as_burst(returned_words(&message)));
        }
        queue.last_message = message;
    }

    /// Does what is due by now, and starts the next message if the bus is free.
    fn advance(&mut self, cx: &mut Context) {
        if let Some(message) = self.controller.advance(cx.now()) {
            self.finish_message(message, cx);
        }
        if !self.controller.is_busy()
            && let Some(request) = self.queue.waiting.front()
        {
            let mut outgoing = Outgoing::default();
            self.controller.send(request, cx.now(), &mut outgoing);
            outgoing.send(BUS, cx);
        }
        cx.wake_at(self.controller.next_event());
    }
}

impl Element for ControllerElement {
    fn start(&mut self, cx: &mut Context) {
        self.controller.sender = sender_id(cx);
    }

    fn reset(&mut self, _: &mut Context) {
        self.controller.abandon();
        self.queue = RequestQueue::default();
    }

    fn receive(&mut self, port: PortId, message: Message, cx: &mut Context) {
        if port != BUS {
            self.receive_request(message.bytes(), cx);
        } else if let Some(update) = decode_transmission(&message) {
            self.controller.hear(&update);
        }
        self.advance(cx);
    }

    fn wake(&mut self, cx: &mut Context) {
        self.advance(cx);
    }

    serde_state!();
}
