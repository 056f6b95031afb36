//! The `summit_bypass` kind: a fast stand-in for a SuMMIT bus controller chip together with its
//! bus.
//!
//! Flight code programs it as it does the chip, with a list of *command blocks* in shared memory.
//! The bypass runs the whole list in no time, and copies each message's words straight to or from
//! the registers of a sensor or an actuator. No message fails, so no conditional branch is taken.
//!
//! The bus is MIL-STD-1553B. A *unit* is a sensor or an actuator. Software reads its *readings*
//! (measurements) and writes its *orders* (commands).

use flatsat_base::Result;
use flatsat_kernel::{
    Access, Blueprint, Context, Element, Kind, Options, Port, PortId, serde_state,
};
use flatsat_mil1553::Command;
use serde::{Deserialize, Serialize};

use crate::declare::counter;

// Port 1 is `registers`.
const MEMORY: PortId = 0;
const UNITS: PortId = 2;

const CONTROL_REGISTER: u32 = 0;
const POINTER_REGISTER: u32 = 8;

/// The bit of the control register that starts the list.
const RUN: u16 = 0x8000;

// The length of a command block, and the offsets of the words in it that the bypass uses.
const BLOCK_WORDS: u16 = 8;
const CONTROL_WORD: u16 = 0;
const COMMAND_WORD: u16 = 1;
const DATA_POINTER: u16 = 3;
const BRANCH_POINTER: u16 = 6;

// The opcodes in the top four bits of a block's control word. The bypass skips any other block.
const OPCODE_SHIFT: u32 = 12;
const END: u16 = 0;
const GO_TO: u16 = 2;
const FIRST_SENDING_OPCODE: u16 = 4;
const SEND_AND_BRANCH: u16 = 5;
const LAST_SENDING_OPCODE: u16 = 9;

/// The addresses that each terminal has on the port `units`. Its readings start at 0, and its
/// orders (the commands that software writes) at [`FIRST_ORDER`].
const ADDRESSES_PER_TERMINAL: u32 = 32;
const FIRST_ORDER: u32 = 16;
const TERMINAL_COUNT: u32 = 32;

/// A list that never ends is abandoned after this many blocks.
const MAX_BLOCKS: usize = 1_024;

pub(super) fn kind() -> Kind {
    let help = "Stands in for a SuMMIT controller and its bus. It runs a list of command blocks in \
                no time, and no message fails";
    Kind::new("summit_bypass", help, make)
}

fn make(_: &Options) -> Result<Blueprint> {
    let unit_addresses = TERMINAL_COUNT * ADDRESSES_PER_TERMINAL;
    let ports = [
        Port::master(
            "memory",
            16,
            1 << 16,
            "Direct access to the processor's memory",
        )
        .required(),
        Port::target(
            "registers",
            16,
            32,
            "Register 0: a write of 0x8000 runs the list. Register 8: the list's address. Every \
             other register reads as zero",
        ),
        Port::master(
            "units",
            16,
            unit_addresses.into(),
            "To the registers of each sensor or actuator, spliced at 32 times its terminal address",
        ),
    ];
    let messages = counter(
        "messages",
        "The number of messages that have been carried out",
        |bypass: &Bypass| bypass.messages,
    );
    Ok(Blueprint::new(Bypass::default())
        .ports(ports)
        .variables([messages]))
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Bypass {
    /// The address of the present command block.
    pointer: u16,
    /// The number of messages that have been carried out.
    messages: u64,
}

impl Bypass {
    fn run_list(&mut self, cx: &mut Context) {
        for _ in 0..MAX_BLOCKS {
            let opcode = self.block_word(CONTROL_WORD, cx) >> OPCODE_SHIFT;
            let command = Command(self.block_word(COMMAND_WORD, cx));
            let data_address = self.block_word(DATA_POINTER, cx);
            let branch_address = self.block_word(BRANCH_POINTER, cx);
            if opcode == END {
                return;
            }
            if (FIRST_SENDING_OPCODE..=LAST_SENDING_OPCODE).contains(&opcode) {
                self.messages += 1;
                copy_data_words(command, data_address, cx);
            }
            self.pointer = match opcode {
                GO_TO | SEND_AND_BRANCH => branch_address,
                _ => self.pointer.wrapping_add(BLOCK_WORDS),
            };
        }
    }

    fn block_word(&self, offset: u16, cx: &mut Context) -> u16 {
        cx.read(MEMORY, self.pointer.wrapping_add(offset).into())
    }
}

/// Moves the data words of one message between the memory at `data_address` and a unit's registers.
fn copy_data_words(command: Command, data_address: u16, cx: &mut Context) {
    // A mode command is for the terminal itself, and reaches no register.
    if command.mode_code().is_some() {
        return;
    }
    let first_register = u32::from(command.terminal()) * ADDRESSES_PER_TERMINAL;
    for index in 0..command.data_words() as u16 {
        let in_memory = u32::from(data_address.wrapping_add(index));
        let register = first_register + u32::from(index);
        if command.is_transmit() {
            let reading = cx.read(UNITS, register);
            cx.write(MEMORY, in_memory, reading);
        } else {
            let order = cx.read(MEMORY, in_memory);
            cx.write(UNITS, FIRST_ORDER + register, order);
        }
    }
}

impl Element for Bypass {
    fn read(&mut self, _: PortId, access: Access, _: &mut Context) -> u64 {
        if access.address == POINTER_REGISTER {
            self.pointer.into()
        } else {
            0
        }
    }

    /// A read changes nothing, so a processor that polls a register may skip ahead in time.
    fn is_steady(&self, _: PortId, _: u32) -> bool {
        true
    }

    fn write(&mut self, _: PortId, access: Access, value: u64, cx: &mut Context) {
        let value = value as u16;
        match access.address {
            POINTER_REGISTER => self.pointer = value,
            CONTROL_REGISTER if value & RUN != 0 => self.run_list(cx),
            _ => {}
        }
    }

    serde_state!();
}
