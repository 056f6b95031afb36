//! The MIL-STD-1750A as loaders, debuggers and traces see it. Paragraph numbers are the standard's.

use flatsat_cpu_common::assembler::Target;
use flatsat_cpu_common::calls::{Execution, PlainConvention, Transfer};
use flatsat_cpu_common::disassembler::Instruction;
use flatsat_cpu_common::flow::{FoundCode, ProgramReader};
use flatsat_cpu_common::{Architecture, Board, ByteOrder, Reference, Registers, Segment, StopFlag};

use crate::{EXPANDED_SPACE, assembler, disassembler, map};

// The opcodes that jump, from table X.
const JC: u16 = 0x70;
const JCI: u16 = 0x71;
const JS: u16 = 0x72;
const SOJ: u16 = 0x73;
const BR: u16 = 0x74;
const BEZ: u16 = 0x75;
const BLT: u16 = 0x76;
const BLE: u16 = 0x78;
const BGT: u16 = 0x79;
const BNZ: u16 = 0x7A;
const BGE: u16 = 0x7B;
const LSTI: u16 = 0x7C;
const LST: u16 = 0x7D;
const SJS: u16 = 0x7E;
const URS: u16 = 0x7F;

/// The [`Architecture`] of a MIL-STD-1750A processor.
#[derive(Clone, Copy, Debug)]
pub struct Mil1750a;

impl Architecture for Mil1750a {
    fn name(&self) -> &'static str {
        "mil1750a"
    }

    fn unit_bits(&self) -> u32 {
        16
    }

    fn address_bits(&self) -> u32 {
        16
    }

    fn byte_order(&self) -> ByteOrder {
        ByteOrder::Big
    }

    fn program_counter(&self) -> &'static str {
        "ic"
    }

    /// A processor without expanded memory has no page registers, and maps nothing.
    fn physical_address(
        &self,
        address: u32,
        reference: Reference,
        registers: &dyn Registers,
    ) -> u32 {
        let table = match reference {
            Reference::Instruction => "instruction_pages",
            Reference::Operand => "operand_pages",
        };
        let status_word = registers.register("sw").unwrap_or(0) as u16;
        let index = map::page_register_index(status_word, address as u16);
        match registers.register(&format!("{table}[{index}]")) {
            Some(page_register) => map::paged_address(page_register as u16, address as u16),
            None => address,
        }
    }

    /// An idle processor is in a branch to itself, whose iterations are counted but not run.
    fn is_in_unreported_loop(&self, registers: &dyn Registers) -> bool {
        registers.register("idle") == Some(1)
    }

    fn is_asleep(&self, registers: &dyn Registers) -> bool {
        registers.register("asleep") == Some(1) || registers.register("breakpoint") == Some(1)
    }

    /// Only an interrupt ends an idle loop, and nothing ends the stop at a `BPT`. Interrupts 0 and
    /// 5 cannot be masked, and they and interrupt 1 cannot be disabled (4.6.1.3).
    fn can_be_woken_by(&self, port: &str, registers: &dyn Registers) -> bool {
        if registers.register("breakpoint") == Some(1) {
            return false;
        }
        let digits = port
            .strip_prefix("interrupt")
            .or(port.strip_prefix("level"));
        let number = match digits.map(str::parse::<u8>) {
            Some(Ok(number @ 0..16)) => number,
            // A fault raises the machine error interrupt.
            _ if port == "faults" => 1,
            _ => return false,
        };
        let is_unmasked = registers.register("mk").unwrap_or(0) & (0x8000 >> number) != 0;
        let is_enabled = number == 1 || registers.register("interrupts_enabled") == Some(1);
        matches!(number, 0 | 5) || is_unmasked && is_enabled
    }

    fn longest_instruction(&self) -> u32 {
        2
    }

    fn decode(&self, address: u32, units: &[u16]) -> Option<Instruction> {
        disassembler::instruction(address as u16, units)
    }

    fn is_conditional_branch(&self, units: &[u16]) -> bool {
        let Some(&word) = units.first() else {
            return false;
        };
        // The opcode is the high byte, and a jump's condition is in the four bits below it.
        let condition = word >> 4 & 15;
        match word >> 8 {
            // The condition 0 never holds, and 7 and 15 always do (5.24).
            JC | JCI => !matches!(condition, 0 | 7 | 15),
            SOJ | BEZ | BLT | BLE | BGT | BNZ | BGE => true,
            _ => false,
        }
    }

    fn transfer(&self, units: &[u16]) -> Option<Transfer> {
        let &[word, displacement, ..] = units else {
            return None;
        };
        let is_indexed = word & 15 != 0;
        match word >> 8 {
            JS | SJS => Some(Transfer::Call { return_offset: 2 }),
            URS => Some(Transfer::Return),
            LST | LSTI => Some(Transfer::Resume),
            // `JS` leaves its return address in a register, for a `JC` to jump through. A small
            // displacement is taken to skip arguments that follow the call.
            JC if is_indexed => Some(Transfer::ComputedJump {
                is_likely_return: u32::from(displacement) <= PlainConvention::MAX_INLINE_ARGUMENTS,
            }),
            JCI => Some(Transfer::ComputedJump {
                is_likely_return: false,
            }),
            _ => None,
        }
    }

    fn find_code(&self, entries: &[u32], read: ProgramReader) -> Option<FoundCode> {
        Some(crate::flow::find_code(entries, read))
    }

    fn has_loader(&self) -> bool {
        true
    }

    fn successors(&self, execution: &Execution) -> Option<Vec<u32>> {
        let instruction = self.decode(execution.address, execution.units)?;
        let next = (execution.address + instruction.length as u32) & 0xFFFF;
        match execution.transfer {
            Some(Transfer::Call { .. }) => return Some(vec![next]),
            Some(_) => return None,
            None => {}
        }
        let word = *execution.units.first()?;
        let is_indexed = word & 15 != 0;
        let condition = word >> 4 & 15;
        match word >> 8 {
            SOJ if is_indexed => None,
            _ if self.is_conditional_branch(execution.units) => {
                Some(vec![next, instruction.target?])
            }
            // The condition 0 never holds (5.24).
            JC if condition == 0 => Some(vec![next]),
            JC | BR => Some(vec![instruction.target?]),
            _ => Some(vec![next]),
        }
    }

    fn assembler(&self) -> Option<&dyn Target> {
        Some(&assembler::AssemblerTarget)
    }

    fn default_module_format(&self) -> &'static str {
        "tektronix"
    }

    fn raw_images_start_at_zero(&self) -> bool {
        true
    }

    /// The board always has expanded memory, as a program may set up page registers by itself.
    /// Until one is changed, the first 64K words are all that can be reached.
    fn board(&self) -> Board {
        Board {
            enabled_options: &["expanded", "print_console"],
            ram_address: 0,
            ram_size: EXPANDED_SPACE as u32,
            resident_monitor: resident_monitor(),
            start_register: "ic",
            stop_flags: &[
                StopFlag {
                    flag: "breakpoint",
                    reason: "breakpoint",
                },
                StopFlag {
                    flag: "asleep",
                    reason: "idle",
                },
            ],
            reported_registers: Some(&[
                "r",
                "ic",
                "sw",
                "pi",
                "mk",
                "ft",
                "cycles",
                "instructions",
            ]),
            console_line: Some("console_line"),
        }
    }
}

/// What programs expect a resident monitor program to have put in the reserved locations (4.5.7):
/// breakpoints to return to, and an interrupt handler that ignores the timers, which run from
/// reset.
fn resident_monitor() -> Vec<Segment> {
    const FIRST_BREAKPOINT: u16 = 2;
    // An interrupt saves three words at its linkage pointer, and loads three from its service
    // pointer: the interrupt mask, the status word and the instruction counter.
    const LINKAGE: u16 = 0x16;
    const SERVICE: u16 = LINKAGE + 3;
    const HANDLER: u16 = SERVICE + 3;
    const TIMER_A_POINTERS: u16 = 0x2E;
    const TIMER_B_POINTERS: u16 = 0x32;

    const BPT: u16 = 0xFFFF;
    const XIO_R0: u16 = 0x4800;
    const ENBL: u16 = 0x2002;

    let segment = |address: u16, words: &[u16]| Segment {
        address: address.into(),
        units: words.to_vec(),
    };
    vec![
        segment(
            FIRST_BREAKPOINT,
            &[BPT; (LINKAGE - FIRST_BREAKPOINT) as usize],
        ),
        segment(SERVICE, &[0, 0, HANDLER]),
        segment(HANDLER, &[XIO_R0, ENBL, LST << 8, LINKAGE]),
        segment(TIMER_A_POINTERS, &[LINKAGE, SERVICE]),
        segment(TIMER_B_POINTERS, &[LINKAGE, SERVICE]),
    ]
}
