//! The command input and the status output that the commanded devices have in common.
//!
//! A command *frame* is three big-endian 16-bit words: a tag, which identifies the command, and two
//! arguments. The status word has, from its lowest bit: the count of frames taken, modulo 128; a
//! busy bit; and the device's own state.

use flatsat_kernel::{Context, Element, Message, Port, PortId, PortType, ValueType, Variable};
use serde::{Deserialize, Serialize};

pub const COMMAND: PortId = 0;
const STATUS: PortId = 1;

/// The number of the first port that a device adds.
pub const FIRST_DEVICE_PORT: PortId = 2;

const FRAME_COUNT_MASK: u64 = 0x7F;
const BUSY_BIT: u32 = 7;
const STATE_SHIFT: u32 = 8;

/// The part of a device that takes command frames.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct CommandDecoder {
    #[serde(rename = "commands")]
    frame_count: u64,
    #[serde(rename = "tag")]
    last_tag: u16,
}

/// A device's own part of its status word.
pub struct Status {
    pub is_busy: bool,
    /// Up to 24 bits, whose meaning the device defines.
    pub state: u32,
}

impl CommandDecoder {
    /// The ports `command` and `status`, which must be the device's first. `arguments_help` says
    /// what the two arguments of a frame mean, and `state_help` what the device's state means.
    pub fn ports(arguments_help: &str, state_help: &str) -> [Port; 2] {
        let command_help =
            format!("Command frames of three big-endian words: a tag, {arguments_help}");
        let status_help = format!(
            "Bits 0-6: the number of frames received. Bit 7: busy. From bit 8: {state_help}"
        );
        [
            Port::input("command", PortType::Bytes, command_help),
            Port::output("status", PortType::Word { width: 32 }, status_help),
        ]
    }

    /// The variables `commands` and `tag` of the decoder that `decoder_of` finds in a device.
    pub fn variables<E: Element>(decoder_of: fn(&E) -> &Self) -> [Variable; 2] {
        let frame_count = move |device: &E, _| decoder_of(device).frame_count;
        let last_tag = move |device: &E, _| decoder_of(device).last_tag;
        [
            Variable::new(
                "commands",
                ValueType::Integer,
                "The number of command frames received",
                frame_count,
            )
            .range(0.0, f64::INFINITY),
            Variable::new(
                "tag",
                ValueType::Unsigned { bits: 16 },
                "The last frame's tag",
                last_tag,
            ),
        ]
    }

    /// Counts a frame, and returns its two arguments. A message that is not six bytes long is
    /// ignored.
    pub fn decode(&mut self, frame: &Message) -> Option<[u16; 2]> {
        let ([tag, first_argument, second_argument], []) = frame.bytes().as_chunks() else {
            return None;
        };
        self.frame_count += 1;
        self.last_tag = u16::from_be_bytes(*tag);
        Some([*first_argument, *second_argument].map(u16::from_be_bytes))
    }

    pub fn drive_status(&self, status: Status, cx: &mut Context) {
        let word = (self.frame_count & FRAME_COUNT_MASK)
            | (u64::from(status.is_busy) << BUSY_BIT)
            | (u64::from(status.state) << STATE_SHIFT);
        cx.drive(STATUS, Message::Word(word));
    }
}
