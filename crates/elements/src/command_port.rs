//! The `command_port` kind: a shift register through which software sends command frames to
//! devices.
//!
//! Software shifts a frame in through the data register, and then writes a mask to the send
//! register. Each output whose bit is in the mask gets a copy of the frame.
//!
//! A *frame* is one command: a fixed number of bytes, whose meaning is up to the device.

use flatsat_base::Result;
use flatsat_kernel::{
    Access, Blueprint, Context, Element, Kind, Message, Options, Port, PortId, PortType,
    serde_state,
};
use serde::{Deserialize, Serialize};

use crate::declare::{WIDTH_HELP, flag};

// Port 0 is `registers`.
const ENABLE: PortId = 1;
const FIRST_OUTPUT: PortId = 2;

const DATA_REGISTER: u32 = 0;
const SEND_REGISTER: u32 = 1;
const REGISTER_COUNT: u64 = 2;

pub fn kind() -> Kind {
    let help = "Gathers a frame of bytes, and sends it to the devices that software selects";
    Kind::new("command_port", help, make)
        .option("outputs", 8, "The number of outputs, one for each device")
        .option("frame", 6, "The number of bytes in a frame")
        .option(
            "enabled",
            true,
            "Whether frames can be sent at the start, until the input `enable` first changes",
        )
        .option("width", 8, WIDTH_HELP)
}

fn make(options: &Options) -> Result<Blueprint> {
    let width = options.width("width")?;
    let element = CommandPort {
        width,
        output_count: options.integer("outputs", 1..=width)?,
        frame: vec![0; options.integer("frame", 2..=256)?],
        is_enabled: options.get("enabled")?,
    };
    let register_help = "Register 0: a write shifts a byte into the frame, or a word with its high \
                         byte first. Register 1: a write sends the frame to each output whose bit \
                         is set";
    let mut ports = vec![
        Port::target("registers", width, REGISTER_COUNT, register_help),
        Port::input(
            "enable",
            PortType::Line,
            "No frame is sent while this line is low",
        ),
    ];
    for output in 0..element.output_count {
        ports.push(Port::output(
            format!("out{output}"),
            PortType::Bytes,
            "Frames for one device",
        ));
    }
    // The variable repeats the input `enable`, and is set from outside only to inject a fault.
    let enabled = flag("enabled", "Frames can be sent", |port: &CommandPort| {
        port.is_enabled
    })
    .copy_of("enable")
    .fault_switch()
    .writable(|port: &mut CommandPort, _, value| port.is_enabled = value.integer() != 0);
    Ok(Blueprint::new(element).ports(ports).variables([enabled]))
}

#[derive(Clone, Serialize, Deserialize)]
struct CommandPort {
    /// The bits in a register.
    width: u8,
    #[serde(rename = "outputs")]
    output_count: u8,
    /// The bytes that were last shifted in, the oldest first.
    frame: Vec<u8>,
    #[serde(rename = "enabled")]
    is_enabled: bool,
}

impl CommandPort {
    fn shift_in(&mut self, value: u16) {
        let byte_count = usize::from(self.width / 8);
        let bytes = value.to_be_bytes();
        self.frame.drain(..byte_count);
        self.frame.extend(&bytes[bytes.len() - byte_count..]);
    }

    fn send_frame(&self, output_mask: u16, cx: &mut Context) {
        for output in 0..usize::from(self.output_count) {
            if output_mask & (1 << output) != 0 {
                cx.send(FIRST_OUTPUT + output, Message::burst(&self.frame));
            }
        }
    }
}

impl Element for CommandPort {
    fn reset(&mut self, _: &mut Context) {
        self.frame.fill(0);
    }

    fn receive(&mut self, port: PortId, message: Message, _: &mut Context) {
        if port == ENABLE {
            self.is_enabled = message.word() != 0;
        }
    }

    fn write(&mut self, _: PortId, access: Access, value: u64, cx: &mut Context) {
        match access.address {
            DATA_REGISTER => self.shift_in(value as u16),
            SEND_REGISTER if self.is_enabled => self.send_frame(value as u16, cx),
            _ => {}
        }
    }

    serde_state!();
}
