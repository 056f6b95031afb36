//! Spacecraft devices. Each takes six-byte command frames, and shows a status word.
//!
//! A frame is a tag and two arguments, all big-endian 16-bit words. The status has, from its lowest bit: the
//! count of frames taken, modulo 128; a busy bit; and the device's own state.

pub mod camera;
pub mod platform;
pub mod power;
pub mod readout;
pub mod recorder;

use serde::{Deserialize, Serialize};

use flatsat_kernel::{Context, Element, Message, Port, PortId, PortType, ValueType, Variable};

const COMMAND: PortId = 0;
const STATUS: PortId = 1;

/// The part of a device that takes commands.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Decoder {
    commands: u64,
    tag: u16,
}

impl Decoder {
    fn ports(arguments: &str, state: &str) -> [Port; 2] {
        [
            Port::input(
                "command",
                PortType::Bytes,
                format!("Frames of three big-endian words: a tag, {arguments}"),
            ),
            Port::output(
                "status",
                PortType::Word { width: 32 },
                format!("Bits 0-6: frames taken. 7: busy. From 8: {state}"),
            ),
        ]
    }

    fn variables<E: Element>(decoder: fn(&E) -> &Self) -> [Variable; 2] {
        [
            Variable::new(
                "commands",
                ValueType::Integer,
                "Frames taken",
                move |device: &E, _| decoder(device).commands,
            )
            .range(0.0, f64::INFINITY),
            Variable::new(
                "tag",
                ValueType::Unsigned { bits: 16 },
                "The last frame's tag",
                move |device: &E, _| decoder(device).tag,
            ),
        ]
    }

    /// A frame's arguments. A burst of another length is no frame.
    fn take(&mut self, frame: &Message) -> Option<[u16; 2]> {
        let ([tag, first, second], []) = frame.bytes().as_chunks() else {
            return None;
        };
        (self.commands, self.tag) = (self.commands + 1, u16::from_be_bytes(*tag));
        Some([*first, *second].map(u16::from_be_bytes))
    }

    fn show(&self, busy: bool, state: u32, cx: &mut Context) {
        cx.drive(
            STATUS,
            Message::Word(self.commands & 0x7F | u64::from(busy) << 7 | u64::from(state) << 8),
        );
    }
}
