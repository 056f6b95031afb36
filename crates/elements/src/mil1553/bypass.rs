//! A stand-in for a controller chip and its bus, which walks the same list and reaches the units' registers at once.

use flatsat_mil1553::Command;
use serde::{Deserialize, Serialize};

use flatsat_kernel::{
    Access, Blueprint, Context, Element, Kind, Port, PortId, ValueType, Variable, serde_state,
};

const MEMORY: PortId = 0;
const UNITS: PortId = 2;

const CONTROL: u32 = 0;
const POINTER: u32 = 8;
const RUN: u16 = 0x8000;

/// Each terminal has so many addresses of `units`, and its orders begin half way.
const STRIDE: u32 = 32;

/// A list that never ends is left after so many blocks.
const MAX_BLOCKS: usize = 1_024;

pub fn kind() -> Kind {
    Kind::new(
        "summit_bypass",
        "Runs a SuMMIT controller's list in no time, with no bus and no errors",
        |_| {
            Ok(Blueprint::new(Bypass::default())
                .ports([
                    Port::master(
                        "memory",
                        16,
                        1 << 16,
                        "Its direct access to its processor's memory",
                    )
                    .required(),
                    Port::target(
                        "registers",
                        16,
                        32,
                        "0: run. 8: the list's address. The rest read as zero",
                    ),
                    Port::master(
                        "units",
                        16,
                        (32 * STRIDE).into(),
                        "To each unit's registers, at 32 times its address",
                    ),
                ])
                .variables([Variable::new(
                    "messages",
                    ValueType::Integer,
                    "Carried out",
                    |it: &Bypass, _| it.messages,
                )]))
        },
    )
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Bypass {
    pointer: u16,
    messages: u64,
}

impl Bypass {
    fn transfer(&mut self, command: Command, data: u16, cx: &mut Context) {
        let first = u32::from(command.terminal()) * STRIDE;
        self.messages += 1;
        // A mode command reaches no register.
        for word in 0..if command.mode_code().is_some() {
            0
        } else {
            command.data_words() as u16
        } {
            let (place, register) = (data.wrapping_add(word).into(), first + u32::from(word));
            let (from, to) = if command.is_transmit() {
                ((UNITS, register), (MEMORY, place))
            } else {
                ((MEMORY, place), (UNITS, register + STRIDE / 2))
            };
            let value = cx.read(from.0, from.1);
            cx.write(to.0, to.1, value);
        }
    }
}

impl Element for Bypass {
    fn read(&mut self, _: PortId, access: Access, _: &mut Context) -> u64 {
        let address = access.address;
        if address == POINTER {
            self.pointer.into()
        } else {
            0
        }
    }

    fn is_steady(&self, _: PortId, _: u32) -> bool {
        true
    }

    fn write(&mut self, _: PortId, access: Access, value: u64, cx: &mut Context) {
        let address = access.address;
        let value = value as u16;
        self.pointer = if address == POINTER {
            value
        } else {
            self.pointer
        };
        for _ in (0..MAX_BLOCKS).take_while(|_| address == CONTROL && value & RUN != 0) {
            let [control, command, data, branch] =
                [0, 1, 3, 6].map(|word| cx.read(MEMORY, self.pointer.wrapping_add(word).into()));
            match control >> 12 {
                0 => return,
                4..=9 => self.transfer(Command(command), data, cx),
                _ => {}
            }
            self.pointer = if matches!(control >> 12, 2 | 5) {
                branch
            } else {
                self.pointer.wrapping_add(8)
            };
        }
    }

    serde_state!();
}
