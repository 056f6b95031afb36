//! The `serial` kind: one end of an asynchronous serial line, as a UART is.
//!
//! It has a queue in each direction. Bytes leave one after another, each when its last bit has
//! gone. A *run* is a series of bytes that go with no gap between them.

use std::collections::VecDeque;

use flatsat_base::Result;
use flatsat_base::time::{NEVER, Nanos, Period, SECOND};
use flatsat_kernel::{
    Access, Blueprint, Context, Element, Kind, Message, Options, Port, PortId, PortType, ValueType,
    Variable, serde_state,
};
use serde::{Deserialize, Serialize};

use crate::declare::{WIDTH_HELP, counter};

const REGISTERS: PortId = 0;
const TX: PortId = 1;
const RX: PortId = 2;
const SEND: PortId = 3;
const INTERRUPT: PortId = 4;

/// The register through which bytes pass. The other register is the status.
const DATA_REGISTER: u32 = 0;

// The bits of the status register.
const BYTE_WAITING: u64 = 1;
const ROOM_TO_SEND: u64 = 2;

pub fn kind() -> Kind {
    let help = "One end of a serial line, with a queue each way";
    Kind::new("serial", help, make)
        .required_option("baud", "The rate of the line, in bits a second")
        .option(
            "bits",
            10,
            "The number of bits on the line for each byte, counting start, stop and parity bits",
        )
        .option(
            "queue",
            256,
            "The number of bytes that each of the two queues can hold",
        )
        .option("width", 8, WIDTH_HELP)
}

fn make(options: &Options) -> Result<Blueprint> {
    let bits_per_byte = options.integer("bits", 8..=16u64)?;
    let baud = options.integer("baud", 1..=1_000_000_000)?;
    let byte_period = Period::new(bits_per_byte * SECOND, baud)?;
    let serial = Serial {
        byte_period,
        queue_capacity: options.integer("queue", 1..=1 << 24)?,
        line: Line::default(),
    };
    let register_help = "Register 0: a read takes a received byte, and a write sends one. Register \
                         1: the status (1 if a byte is waiting, 2 if there is room to send)";
    // The kernel is promised that an input takes at least one byte's time to make `tx` send.
    let least_reply_delay = byte_period.time_of(1);
    let ports = [
        Port::target("registers", options.width("width")?, 2, register_help),
        Port::output(
            "tx",
            PortType::Bytes,
            "Each byte that is sent, at the instant when its last bit has gone",
        )
        .sends_in_reply(&[REGISTERS, SEND], least_reply_delay),
        Port::input("rx", PortType::Bytes, "Bytes from the far end"),
        Port::input(
            "send",
            PortType::Bytes,
            "Bytes to queue for sending, as from a DMA channel",
        ),
        Port::output(
            "interrupt",
            PortType::Line,
            "High while a received byte is waiting to be read",
        ),
    ];
    Ok(Blueprint::new(serial)
        .ports(ports)
        .variables(variables())
        .timer())
}

fn variables() -> [Variable; 5] {
    let last_sent = |serial: &Serial, _| serial.line.last_sent;
    [
        counter("sent", "The number of bytes sent", |serial: &Serial| {
            serial.line.sent_count
        }),
        Variable::new(
            "last_sent",
            ValueType::Unsigned { bits: 8 },
            "The last byte sent",
            last_sent,
        ),
        counter(
            "unsent",
            "The number of bytes that are queued for sending",
            |serial: &Serial| serial.line.outgoing.len() as u64,
        ),
        counter(
            "unread",
            "The number of received bytes that are waiting to be read",
            |serial: &Serial| serial.line.incoming.len() as u64,
        ),
        counter(
            "lost",
            "The number of bytes that were dropped because a queue was full",
            |serial: &Serial| serial.line.lost_count,
        ),
    ]
}

#[derive(Clone, Serialize, Deserialize)]
struct Serial {
    /// The time that a byte takes on the line.
    #[serde(rename = "character")]
    byte_period: Period,
    #[serde(rename = "depth")]
    queue_capacity: usize,
    line: Line,
}

/// The state that a reset clears.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Line {
    /// The bytes to send, of which the first is on the line.
    outgoing: VecDeque<u8>,
    /// The bytes that software is yet to read.
    incoming: VecDeque<u8>,
    run: Run,
    #[serde(rename = "sent")]
    sent_count: u64,
    #[serde(rename = "last")]
    last_sent: u8,
    #[serde(rename = "lost")]
    lost_count: u64,
}

/// The present run of bytes. Each byte is timed from the run's start, so that a period which is no
/// whole number of nanoseconds does not drift. It is stored as a pair.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(from = "(Nanos, u64)", into = "(Nanos, u64)")]
struct Run {
    start: Nanos,
    sent_count: u64,
}

impl From<(Nanos, u64)> for Run {
    fn from((start, sent_count): (Nanos, u64)) -> Self {
        Self { start, sent_count }
    }
}

impl From<Run> for (Nanos, u64) {
    fn from(run: Run) -> Self {
        (run.start, run.sent_count)
    }
}

impl Line {
    fn count_sent(&mut self, count: u64, last_byte: u8) {
        self.sent_count += count;
        self.run.sent_count += count;
        self.last_sent = last_byte;
    }
}

impl Serial {
    fn queue_outgoing(&mut self, byte: u8, cx: &mut Context) {
        if self.line.outgoing.len() == self.queue_capacity {
            self.line.lost_count += 1;
            return;
        }
        let was_idle = self.line.outgoing.is_empty();
        self.line.outgoing.push_back(byte);
        if was_idle {
            self.line.run = Run {
                start: cx.now(),
                sent_count: 0,
            };
            self.schedule_next_byte(cx);
        }
    }

    fn queue_incoming(&mut self, byte: u8) {
        if self.line.incoming.len() == self.queue_capacity {
            self.line.lost_count += 1;
        } else {
            self.line.incoming.push_back(byte);
        }
    }

    /// The instant at which the present run has sent `count` bytes.
    fn time_after_bytes(&self, count: u64) -> Nanos {
        self.line.run.start + self.byte_period.time_of(count)
    }

    fn schedule_next_byte(&self, cx: &mut Context) {
        if self.line.outgoing.is_empty() {
            cx.wake_at(NEVER);
        } else {
            cx.wake_at(self.time_after_bytes(self.line.run.sent_count + 1));
        }
    }

    /// While nothing is connected to `tx`, sending a byte changes nothing but this element's own
    /// state. So this sends at once every byte that would go before anything can look at that
    /// state, and saves an event for each.
    fn send_unobserved_bytes(&mut self, cx: &mut Context) {
        let run = self.line.run;
        let unobserved_time = cx.undisturbed_until().saturating_sub(run.start);
        // The period's tick 0 is the start of the run, at which no byte ends.
        let ends_in_time = self
            .byte_period
            .ticks_before(unobserved_time)
            .saturating_sub(1);
        let count = ends_in_time
            .saturating_sub(run.sent_count)
            .min(self.line.outgoing.len() as u64);
        let last_byte = self.line.outgoing.drain(..count as usize).next_back();
        if let Some(last_byte) = last_byte {
            self.line.count_sent(count, last_byte);
            cx.ran_ahead_to(self.time_after_bytes(self.line.run.sent_count));
        }
    }

    fn update_interrupt(&self, cx: &mut Context) {
        cx.drive(INTERRUPT, Message::level(!self.line.incoming.is_empty()));
    }

    fn status(&self) -> u64 {
        let mut status = 0;
        if !self.line.incoming.is_empty() {
            status |= BYTE_WAITING;
        }
        if self.line.outgoing.len() < self.queue_capacity {
            status |= ROOM_TO_SEND;
        }
        status
    }
}

impl Element for Serial {
    fn reset(&mut self, cx: &mut Context) {
        self.line = Line::default();
        self.schedule_next_byte(cx);
        self.update_interrupt(cx);
    }

    fn receive(&mut self, port: PortId, message: Message, cx: &mut Context) {
        for &byte in message.bytes() {
            if port == RX {
                self.queue_incoming(byte);
            } else {
                self.queue_outgoing(byte, cx);
            }
        }
        self.update_interrupt(cx);
    }

    fn wake(&mut self, cx: &mut Context) {
        if let Some(byte) = self.line.outgoing.pop_front() {
            self.line.count_sent(1, byte);
            cx.send(TX, Message::burst(&[byte]));
            if !cx.is_spliced(TX) {
                self.send_unobserved_bytes(cx);
            }
        }
        self.schedule_next_byte(cx);
    }

    fn read(&mut self, _: PortId, access: Access, cx: &mut Context) -> u64 {
        if access.address != DATA_REGISTER {
            return self.status();
        }
        let byte = self.line.incoming.pop_front().unwrap_or(0);
        self.update_interrupt(cx);
        byte.into()
    }

    /// Whether a read would change nothing and keep giving one value, so polling can be skipped.
    fn is_steady(&self, _: PortId, address: u32) -> bool {
        address != DATA_REGISTER || self.line.incoming.is_empty()
    }

    fn write(&mut self, _: PortId, access: Access, value: u64, cx: &mut Context) {
        if access.address == DATA_REGISTER {
            self.queue_outgoing(value as u8, cx);
        }
    }

    serde_state!();
}
