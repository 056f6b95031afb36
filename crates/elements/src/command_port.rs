//! A shift register through which software sends command frames to devices.

use serde::{Deserialize, Serialize};

use super::WIDTH_HELP;
use flatsat_kernel::{
    Access, Blueprint, Context, Element, Kind, Message, Port, PortId, PortType, ValueType,
    Variable, serde_state,
};

const ENABLE: PortId = 1;
const FIRST_OUTPUT: PortId = 2;

const DATA: u32 = 0;

pub fn kind() -> Kind {
    Kind::new(
        "command_port",
        "Gathers a frame of bytes, and sends it to the devices that software selects",
        |options| {
            let width = options.width("width")?;
            let outputs = 0..options.integer("outputs", 1..=width)?;
            let frame = vec![0; options.integer("frame", 2..=256)?];
            let registers =
                "0: shifts in a byte, or a word high byte first. 1: sends the frame to the outputs in a mask";
            Ok(Blueprint::new(CommandPort { width, outputs: outputs.end, frame, enabled: options.get("enabled")? })
                .ports([
                    Port::target("registers", width, 2, registers),
                    Port::input("enable", PortType::Line, "While this is low nothing is sent"),
                ])
                .ports(outputs.map(|n| Port::output(format!("out{n}"), PortType::Bytes, "Frames for one device")))
                .variables([Variable::new("enabled", ValueType::FLAG, "It can send", |port: &CommandPort, _| {
                    port.enabled
                })
                .copy_of("enable")
                .fault_switch()
                .writable(|port: &mut CommandPort, _, value| port.enabled = value.integer() != 0)]))
        },
    )
    .option("outputs", 8, "How many devices it serves")
    .option("frame", 6, "Bytes in a frame")
    .option("enabled", true, "Whether it can send until `enable` first changes")
    .option("width", 8, WIDTH_HELP)
}

#[derive(Clone, Serialize, Deserialize)]
struct CommandPort {
    width: u8,
    outputs: u8,
    frame: Vec<u8>,
    enabled: bool,
}

impl Element for CommandPort {
    fn reset(&mut self, _: &mut Context) {
        self.frame.fill(0);
    }

    fn receive(&mut self, port: PortId, message: Message, _: &mut Context) {
        if port == ENABLE {
            self.enabled = message.word() != 0;
        }
    }

    fn write(&mut self, _: PortId, access: Access, value: u64, cx: &mut Context) {
        let address = access.address;
        let value = value as u16;
        if address == DATA {
            let bytes = usize::from(self.width / 8);
            self.frame.drain(..bytes);
            self.frame.extend(&value.to_be_bytes()[2 - bytes..]);
        } else if self.enabled {
            for output in (0..usize::from(self.outputs)).filter(|output| value >> output & 1 != 0) {
                cx.send(FIRST_OUTPUT + output, Message::burst(&self.frame));
            }
        }
    }

    serde_state!();
}
