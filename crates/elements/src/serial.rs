//! One end of a serial line.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::WIDTH_HELP;
use flatsat_base::time::{NEVER, Nanos, Period, SECOND};
use flatsat_kernel::{
    Access, Blueprint, Context, Element, Kind, Message, Port, PortId, PortType, ValueType,
    Variable, serde_state,
};

const REGISTERS: PortId = 0;
const TX: PortId = 1;
const RX: PortId = 2;
const SEND: PortId = 3;
const INTERRUPT: PortId = 4;

const DATA: u32 = 0;

const BYTE_WAITING: u16 = 1;
const ROOM_TO_SEND: u16 = 2;

pub fn kind() -> Kind {
    Kind::new(
        "serial",
        "One end of a serial line, with a queue each way",
        |options| {
            let bits = options.integer("bits", 8..=16u64)?;
            let character =
                Period::new(bits * SECOND, options.integer("baud", 1..=1_000_000_000)?)?;
            let depth = options.integer("queue", 1..=1 << 24)?;
            let registers = "0: data. 1: status (1 a byte is waiting, 2 there is room to send)";
            Ok(Blueprint::new(Serial {
                character,
                depth,
                line: Line::default(),
            })
            .ports([
                Port::target("registers", options.width("width")?, 2, registers),
                Port::output(
                    "tx",
                    PortType::Bytes,
                    "Each byte, when its last bit has gone",
                )
                .sends_in_reply(&[REGISTERS, SEND], character.time_of(1)),
                Port::input("rx", PortType::Bytes, "Bytes from the far end"),
                Port::input(
                    "send",
                    PortType::Bytes,
                    "Bytes to queue for sending, as from a DMA channel",
                ),
                Port::output("interrupt", PortType::Line, "High while a byte is waiting"),
            ])
            .variables([
                Variable::new("sent", ValueType::Integer, "Bytes sent", |s: &Serial, _| {
                    s.line.sent
                }),
                Variable::new(
                    "last_sent",
                    ValueType::Unsigned { bits: 8 },
                    "The last byte sent",
                    |s: &Serial, _| s.line.last,
                ),
                Variable::new(
                    "unsent",
                    ValueType::Integer,
                    "Bytes queued for sending",
                    |s: &Serial, _| s.line.outgoing.len(),
                ),
                Variable::new(
                    "unread",
                    ValueType::Integer,
                    "Bytes waiting to be read",
                    |s: &Serial, _| s.line.incoming.len(),
                ),
                Variable::new(
                    "lost",
                    ValueType::Integer,
                    "Bytes that met a full queue",
                    |s: &Serial, _| s.line.lost,
                ),
            ])
            .timer())
        },
    )
    .required_option("baud", "Bits a second")
    .option(
        "bits",
        10,
        "Bits on the line for each byte, with start, stop and parity",
    )
    .option("queue", 256, "Bytes that each queue holds")
    .option("width", 8, WIDTH_HELP)
}

#[derive(Clone, Serialize, Deserialize)]
struct Serial {
    character: Period,
    depth: usize,
    line: Line,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Line {
    outgoing: VecDeque<u8>,
    incoming: VecDeque<u8>,
    /// When the present run of back-to-back bytes began, and how many of it have gone.
    run: (Nanos, u64),
    sent: u64,
    last: u8,
    lost: u64,
}

impl Serial {
    fn queue(&mut self, byte: u8, cx: &mut Context) {
        if self.line.outgoing.len() == self.depth {
            self.line.lost += 1;
            return;
        }
        self.line.outgoing.push_back(byte);
        if self.line.outgoing.len() == 1 {
            self.line.run = (cx.now(), 0);
            self.arm(cx);
        }
    }

    /// With nothing on the line, all the bytes that go before anybody could look need only one event.
    fn send_unheard(&mut self, cx: &mut Context) {
        let Line {
            outgoing,
            run: (start, gone),
            sent,
            last,
            ..
        } = &mut self.line;
        let due = self
            .character
            .ticks_before(cx.undisturbed_until().saturating_sub(*start));
        let count = due.saturating_sub(*gone + 1).min(outgoing.len() as u64);
        if let Some(byte) = outgoing.drain(..count as usize).next_back() {
            (*sent, *last, *gone) = (*sent + count, byte, *gone + count);
            cx.ran_ahead_to(*start + self.character.time_of(*gone));
        }
    }

    fn arm(&self, cx: &mut Context) {
        let (start, gone) = self.line.run;
        cx.wake_at(if self.line.outgoing.is_empty() {
            NEVER
        } else {
            start + self.character.time_of(gone + 1)
        });
    }

    fn show_waiting(&self, cx: &mut Context) {
        cx.drive(INTERRUPT, Message::level(!self.line.incoming.is_empty()));
    }
}

impl Element for Serial {
    fn reset(&mut self, cx: &mut Context) {
        self.line = Line::default();
        self.arm(cx);
        self.show_waiting(cx);
    }

    fn receive(&mut self, port: PortId, message: Message, cx: &mut Context) {
        for &byte in message.bytes() {
            match port {
                RX if self.line.incoming.len() == self.depth => self.line.lost += 1,
                RX => self.line.incoming.push_back(byte),
                _ => self.queue(byte, cx),
            }
        }
        self.show_waiting(cx);
    }

    fn wake(&mut self, cx: &mut Context) {
        if let Some(byte) = self.line.outgoing.pop_front() {
            (self.line.sent, self.line.last, self.line.run.1) =
                (self.line.sent + 1, byte, self.line.run.1 + 1);
            cx.send(TX, Message::burst(&[byte]));
            if !cx.is_spliced(TX) {
                self.send_unheard(cx);
            }
        }
        self.arm(cx);
    }

    fn read(&mut self, _: PortId, access: Access, cx: &mut Context) -> u64 {
        let address = access.address;
        if address != DATA {
            let (waiting, room) = (
                !self.line.incoming.is_empty(),
                self.line.outgoing.len() < self.depth,
            );
            return (u16::from(waiting) * BYTE_WAITING + u16::from(room) * ROOM_TO_SEND).into();
        }
        let byte = self.line.incoming.pop_front().unwrap_or(0);
        self.show_waiting(cx);
        byte.into()
    }

    fn is_steady(&self, _: PortId, address: u32) -> bool {
        address != DATA || self.line.incoming.is_empty()
    }

    fn write(&mut self, _: PortId, access: Access, value: u64, cx: &mut Context) {
        let address = access.address;
        if address == DATA {
            self.queue(value as u8, cx);
        }
    }

    serde_state!();
}
