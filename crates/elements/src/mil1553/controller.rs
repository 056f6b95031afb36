//! A bus controller with no processor: it sends the messages that scripts and other elements ask for, in turn.

use std::collections::VecDeque;

use flatsat_mil1553::{self as mil1553, Channel, Command, Controller, RecipientFilter, Request};
use serde::{Deserialize, Serialize};

use super::bus::message_variables;
use super::{announce, news, sender, stub, to_bytes};
use flatsat_base::refuse;
use flatsat_base::time::MILLISECOND;
use flatsat_base::{Error, Result};
use flatsat_kernel::{
    Blueprint, Context, Element, Kind, Machine, Message, Port, PortId, PortType, ValueType,
    Variable, serde_state,
};

const BUS: PortId = 0;
const RESPONSE: PortId = 2;

// The bits of a request's first word.
const ON_B: u16 = 1;
const BETWEEN_TERMINALS: u16 = 2;

const MAX_WAITING: usize = 1 << 16;
const MAX_DATA_WORDS: usize = 64;

pub fn kind() -> Kind {
    Kind::new(
        "mil1553_controller",
        "A bus controller that sends what `bus_send` or another element asks for",
        |options| {
            let (timeout, gap) = (options.duration("timeout")?, options.duration("gap")?);
            if !(mil1553::NO_RESPONSE..=MILLISECOND).contains(&timeout) || !(4_000..=MILLISECOND).contains(&gap) {
                refuse!("`timeout` must be at least 14 us and `gap` at least 4 us, and neither over 1 ms");
            }
            let (retries, alternate) = (options.integer("retries", 0..=100)?, options.get("alternate")?);
            let master =
                Master { controller: Controller::new(timeout, gap), retries, alternate, work: Work::default() };
            let requests =
                "Big-endian words: flags (1 on channel B, 2 between terminals), the command or two, and any data";
            let count = |name, help, get: fn(&Work) -> u64| {
                Variable::new(name, ValueType::Integer, help, move |m: &Master, _| get(&m.work))
            };
            Ok(Blueprint::new(master)
                .ports([
                    stub().required().at_station(RecipientFilter::CONTROLLERS),
                    Port::input("request", PortType::Bytes, requests),
                    Port::output(
                        "response",
                        PortType::Bytes,
                        "For each request, the words that came back; none if it failed",
                    ),
                ])
                .variables([
                    count("waiting", "Requests that are not done", |work| work.waiting.len() as u64),
                    count("messages", "Requests done", |work| work.messages),
                    count("retries", "Messages sent again", |work| work.retries),
                    count("failures", "Requests of which every try failed", |work| work.failures),
                ])
                .variables(message_variables(|master: &Master| &master.work.last))
                .timer())
        },
    )
    .option("timeout", "14 us", "How long it waits for a response")
    .option("gap", "4 us", "The gap between messages")
    .option("retries", 0, "How often it sends a message again after an error")
    .option("alternate", true, "Each retry is on the other channel")
}

/// Has a controller send a message after those that are waiting.
pub fn ask(machine: &mut Machine, controller: &str, request: &Request) -> Result<()> {
    let flags = u16::from(request.channel == Channel::B) * ON_B
        + u16::from(request.second.is_some()) * BETWEEN_TERMINALS;
    let commands = [Some(request.command), request.second]
        .into_iter()
        .flatten()
        .map(|command| command.0);
    let words: Vec<_> = std::iter::once(flags)
        .chain(commands)
        .chain(request.data.iter().copied())
        .collect();
    machine.inject(
        machine.port(&format!("{controller}.request"))?,
        to_bytes(&words),
    );
    Ok(())
}

fn read_request(bytes: &[u8]) -> Option<Request> {
    let (words, []) = bytes.as_chunks() else {
        return None;
    };
    let mut words = words.iter().map(|pair| u16::from_be_bytes(*pair));
    let (flags, command) = (words.next()?, Command(words.next()?));
    let second = if flags & BETWEEN_TERMINALS != 0 {
        Some(Command(words.next()?))
    } else {
        None
    };
    let channel = if flags & ON_B != 0 {
        Channel::B
    } else {
        Channel::A
    };
    (words.len() <= MAX_DATA_WORDS).then(|| Request {
        channel,
        command,
        second,
        data: words.collect(),
    })
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Work {
    /// The first is under way.
    waiting: VecDeque<Request>,
    tries: u8,
    messages: u64,
    retries: u64,
    failures: u64,
    last: mil1553::Message,
}

#[derive(Clone, Serialize, Deserialize)]
struct Master {
    controller: Controller,
    retries: u8,
    alternate: bool,
    work: Work,
}

impl Master {
    fn finish(&mut self, message: mil1553::Message, cx: &mut Context) {
        let (work, failed) = (&mut self.work, message.errors.any());
        if let Some(request) = work
            .waiting
            .front_mut()
            .filter(|_| failed && work.tries < self.retries)
        {
            request.channel = if self.alternate {
                request.channel.other()
            } else {
                request.channel
            };
            (work.tries, work.retries) = (work.tries + 1, work.retries + 1);
        } else {
            work.waiting.pop_front();
            (work.tries, work.messages, work.failures) =
                (0, work.messages + 1, work.failures + u64::from(failed));
            let first = message
                .responses
                .first()
                .filter(|_| !failed)
                .map_or(message.words.len(), |&(position, _)| position);
            cx.send(RESPONSE, to_bytes(&message.words[first..]));
        }
        work.last = message;
    }
}

impl Element for Master {
    fn start(&mut self, cx: &mut Context) {
        self.controller.sender = sender(cx);
    }

    fn reset(&mut self, _: &mut Context) {
        self.controller.abandon();
        self.work = Work::default();
    }

    fn receive(&mut self, port: PortId, message: Message, cx: &mut Context) {
        if port == BUS {
            news(&message).inspect(|news| self.controller.hear(news));
        } else if let Some(request) =
            read_request(message.bytes()).filter(|_| self.work.waiting.len() < MAX_WAITING)
        {
            self.work.waiting.push_back(request);
        } else {
            cx.fail(Error::new(format!(
                "a request is flags, commands and up to {MAX_DATA_WORDS} data words, and {MAX_WAITING} can wait"
            )));
        }
        self.wake(cx);
    }

    fn wake(&mut self, cx: &mut Context) {
        if let Some(message) = self.controller.advance(cx.now()) {
            self.finish(message, cx);
        }
        if let Some(request) = self
            .work
            .waiting
            .front()
            .filter(|_| !self.controller.is_busy())
        {
            announce(BUS, &self.controller.send(request, cx.now()), cx);
        }
        cx.wake_at(self.controller.next_event());
    }

    serde_state!();
}
