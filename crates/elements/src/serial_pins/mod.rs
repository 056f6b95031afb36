//! The `serial_pins` kind: the far end of a serial line whose bits a processor's software shifts by
//! itself, as an 1802's does on Q and an EF flag. It turns levels into bytes, and bytes into levels.
//!
//! *Mark* is a line's level at rest, and is 1 unless the line is inverted.

mod frame;
mod receiver;
mod screen;
mod transmitter;

use flatsat_base::Result;
use flatsat_kernel::{
    Blueprint, Context, Element, Kind, Message, Options, Port, PortId, PortType, Value, ValueType,
    Variable, serde_state,
};
use serde::{Deserialize, Serialize};

use self::frame::{Character, Format};
use self::receiver::Receiver;
use self::screen::{Screen, TEXT_CAPACITY};
use self::transmitter::{Gaps, Transmitter};
use crate::declare::counter;

const RX: PortId = 0;
const TX: PortId = 1;
const OUTPUT: PortId = 3;
const ERROR: PortId = 4;

pub fn kind() -> Kind {
    let help = "A terminal on two pins: it turns the levels of a serial line into bytes, and back";
    Kind::new("serial_pins", help, make)
        .required_option("baud", "The rate of the line, in bits a second")
        .option("data_bits", 8, "The number of data bits, from 5 to 8")
        .option("parity", "none", "`none`, `even`, `odd`, `mark` or `space`")
        .option("stop_bits", 1, "The stop bits that are sent: 1, 1.5 or 2")
        .option("invert_rx", false, "`rx` is at 0 when at rest, and for a 1")
        .option("invert_tx", false, "`tx` is at 0 when at rest, and for a 1")
        .option("gap", "0 s", "A rest after each character that is sent")
        .option(
            "line_gap",
            "0 s",
            "A further rest after each carriage return or line feed that is sent",
        )
        .option(
            "print_lines",
            false,
            "Print each line of text that is received",
        )
}

fn make(options: &Options) -> Result<Blueprint> {
    let inverts_rx = options.get("invert_rx")?;
    let element = SerialPins {
        format: Format::read(options)?,
        gaps: Gaps {
            after_character: options.duration("gap")?,
            after_line: options.duration("line_gap")?,
        },
        inverts_rx,
        inverts_tx: options.get("invert_tx")?,
        prints_lines: options.get("print_lines")?,
        // Every line starts at 0, which is mark only if the line is inverted.
        receiver: Receiver::new(inverts_rx),
        transmitter: Transmitter::default(),
        received: Received::default(),
    };
    let ports = [
        Port::input("rx", PortType::Line, "The line from the far end, such as Q"),
        Port::output("tx", PortType::Line, "The line to the far end's input"),
        Port::input("input", PortType::Bytes, "Text or bytes to send on `tx`"),
        Port::output(
            "output",
            PortType::Bytes,
            "Each byte from `rx`, even a faulty one, in the middle of its first stop bit",
        ),
        Port::output(
            "error",
            PortType::Pulse,
            "A pulse just before a byte that has a framing or parity error",
        ),
    ];
    Ok(Blueprint::new(element)
        .ports(ports)
        .variables(receiver_variables())
        .variables(transmitter_variables())
        .timer())
}

fn receiver_variables() -> [Variable; 5] {
    [
        Variable::new(
            "text",
            ValueType::Text,
            format!("The last {TEXT_CAPACITY} bytes of text received. Poke \"\" to clear it"),
            |pins: &SerialPins, _| Value::Text(pins.received.screen.text().into()),
        )
        .writable(|pins: &mut SerialPins, _, text| {
            pins.received.screen.set_text(&text.to_string());
        }),
        counter(
            "received",
            "The number of bytes received",
            |pins: &SerialPins| pins.received.count,
        ),
        Variable::new(
            "last_received",
            ValueType::Unsigned { bits: 8 },
            "The last byte received",
            |pins: &SerialPins, _| pins.received.last_byte,
        ),
        counter(
            "framing_errors",
            "The number of bytes received with no stop bit",
            |pins: &SerialPins| pins.received.framing_errors,
        ),
        counter(
            "parity_errors",
            "The number of bytes received with the wrong parity",
            |pins: &SerialPins| pins.received.parity_errors,
        ),
    ]
}

fn transmitter_variables() -> [Variable; 3] {
    [
        counter("sent", "The number of bytes sent", |pins: &SerialPins| {
            pins.transmitter.sent_count
        }),
        counter(
            "unsent",
            "The number of bytes that are queued for sending",
            |pins: &SerialPins| pins.transmitter.unsent_count(),
        ),
        counter(
            "lost",
            "The number of bytes that were dropped because the queue was full",
            |pins: &SerialPins| pins.transmitter.lost_count,
        ),
    ]
}

#[derive(Clone, Serialize, Deserialize)]
struct SerialPins {
    format: Format,
    gaps: Gaps,
    inverts_rx: bool,
    inverts_tx: bool,
    prints_lines: bool,
    receiver: Receiver,
    transmitter: Transmitter,
    received: Received,
}

/// What has been received since the last reset.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Received {
    screen: Screen,
    count: u64,
    last_byte: u8,
    framing_errors: u64,
    parity_errors: u64,
}

impl SerialPins {
    fn drive_tx(&self, is_at_mark: bool, cx: &mut Context) {
        cx.drive(TX, Message::level(is_at_mark != self.inverts_tx));
    }

    fn send_due_bit(&mut self, cx: &mut Context) {
        if self.transmitter.next_bit_time(&self.format) <= cx.now() {
            let is_at_mark = self.transmitter.begin_next_bit(&self.format, self.gaps);
            self.drive_tx(is_at_mark, cx);
        }
    }

    fn take_character(&mut self, character: &Character, cx: &mut Context) {
        let received = &mut self.received;
        received.count += 1;
        received.last_byte = character.byte;
        received.framing_errors += u64::from(character.has_framing_error);
        received.parity_errors += u64::from(character.has_parity_error);
        if character.has_framing_error || character.has_parity_error {
            cx.send(ERROR, Message::Pulse);
        }
        cx.send(OUTPUT, Message::burst(&[character.byte]));
        if let Some(line) = received.screen.show(character.byte)
            && self.prints_lines
        {
            cx.print(line);
        }
    }

    /// The receiver and the transmitter share the element's one timer.
    fn set_timer(&self, cx: &mut Context) {
        let next_sample = self.receiver.next_sample(&self.format);
        cx.keep_timer(next_sample.min(self.transmitter.next_bit_time(&self.format)));
    }
}

impl Element for SerialPins {
    fn start(&mut self, cx: &mut Context) {
        // Another element may have given this one bytes to send before it started.
        if self.transmitter.unsent_count() == 0 {
            self.drive_tx(true, cx);
        }
    }

    fn reset(&mut self, cx: &mut Context) {
        self.receiver.reset();
        self.transmitter = Transmitter::default();
        self.received = Received::default();
        self.drive_tx(true, cx);
        self.set_timer(cx);
    }

    fn receive(&mut self, port: PortId, message: Message, cx: &mut Context) {
        if port == RX {
            let is_at_mark = (message.word() != 0) != self.inverts_rx;
            self.receiver.set_level(is_at_mark, cx.now());
        } else {
            self.transmitter.queue(message.bytes(), cx.now());
            self.send_due_bit(cx);
        }
        self.set_timer(cx);
    }

    fn wake(&mut self, cx: &mut Context) {
        if self.receiver.next_sample(&self.format) <= cx.now()
            && let Some(character) = self.receiver.sample(&self.format)
        {
            self.take_character(&character, cx);
        }
        self.send_due_bit(cx);
        self.set_timer(cx);
    }

    serde_state!();
}
