//! Random programs for the CDP1802, on a board with I/O devices and a DMA channel.
//!
//! A `MachinePair` is two copies of a computer, of which one is interpreted and one uses the
//! translator, which compiles code to host code. It asserts after each run that they agree. The
//! parent module builds the pair, and then disturbs it at random by the methods of [`RandomBoard`].

use flatsat::kernel::{Engine, Message};
use serde_json::json;

use super::RandomBoard;
use super::generator::{CODE_START, DATA_END, Generator, array_value};
use crate::machine_pair::{CPU, MachinePair, Processor};

const NOP: u16 = 0xC4;
const LBR: u16 = 0xC0;

/// R1 becomes the program counter in an interrupt.
const INTERRUPT_REGISTER: u16 = 1;

pub struct Board;

/// Adds a latch that drives EF1, a timer, and a DMA channel that fetches a byte now and then.
/// The latch's registers begin at I/O address 1, and the timer's at 2.
fn add_devices(pair: &mut MachinePair, random: &mut Generator) {
    pair.create("latch", "latch", json!({}));
    pair.splice_at("cpu.io", "latch.registers", 1);
    pair.splice("latch.out0", "cpu.ef1");

    let reload = 20 + random.below(400);
    pair.create(
        "timer",
        "timer",
        json!({ "clock": "100 kHz", "reload": reload }),
    );
    pair.splice_at("cpu.io", "timer.registers", 2);

    pair.create("dma_channel", "dma", json!({}));
    pair.splice("dma.dma_in", "cpu.dma_in");
    pair.splice("dma.dma_out", "cpu.dma_out");
    let period = format!("{} us", 300 + random.below(5_000));
    pair.create("clock", "clock", json!({ "period": period }));
    pair.splice("clock.tick", "dma.fetch");
}

/// Returns memory that is full of random instructions, whose branches lead into the program.
fn random_memory(random: &mut Generator) -> Vec<u16> {
    let mut memory: Vec<u16> = (0..DATA_END)
        .map(|_| Board::random_instruction(random))
        .collect();
    for address in 0..memory.len() - 2 {
        let target = random.code_address() as u16;
        match memory[address] {
            // A short branch has the low byte of its target.
            0x30..=0x3F => memory[address + 1] = target & 0xFF,
            // A long branch has both bytes.
            0xC0..=0xC3 | 0xC9..=0xCB => {
                memory[address + 1] = target >> 8;
                memory[address + 2] = target & 0xFF;
            }
            _ => {}
        }
    }
    // The last random instruction may take the two NOPs for its operands.
    let back_to_start = [NOP, NOP, LBR, 0, CODE_START as u16];
    memory[random.code_end()..][..back_to_start.len()].copy_from_slice(&back_to_start);
    memory
}

impl RandomBoard for Board {
    const INSTRUCTION_TIME: u32 = 10_000;

    fn build(engine: Engine, random: &mut Generator) -> MachinePair {
        let ram_size = random.pick(&[DATA_END, 0x10000]);
        let mut pair = MachinePair::new(engine, Processor::Cdp1802, json!({}), ram_size);
        add_devices(&mut pair, random);
        // A small memory leaves room for a memory-mapped device.
        if ram_size == DATA_END {
            pair.create("latch", "mapped", json!({}));
            pair.splice_at("cpu.memory", "mapped.registers", DATA_END);
        }
        pair.poke("ram.data", array_value(&random_memory(random)));
        pair
    }

    fn random_instruction(random: &mut Generator) -> u16 {
        let opcode = random.below(256);
        // IDL, I/O, RET, DIS, PHI and SEP mostly lead out of the program or end translated code.
        let is_disruptive = matches!(opcode, 0x00 | 0x61..=0x71 | 0xB0..=0xBF | 0xD0..=0xDF);
        if is_disruptive && !random.one_in(3) {
            // So most of them give way to arithmetic and logic.
            return 0xF0 + random.below(16) as u16;
        }
        opcode as u16
    }

    fn restart(pair: &mut MachinePair, random: &mut Generator) {
        let is_idle = pair.peek("cpu.idle").integer() != 0;
        if is_idle {
            pair.for_both(|machine| machine.reset(CPU));
        }
        let program_counter: u16 = random.pick(&[3, 3, 3, 2, 0]);
        let mut registers = Vec::new();
        for number in 0..16 {
            if number == program_counter || number == INTERRUPT_REGISTER {
                registers.push(CODE_START as u16);
            } else {
                registers.push(random.word());
            }
        }
        pair.poke("cpu.r", array_value(&registers));
        pair.poke("cpu.p", program_counter);
        pair.poke("cpu.x", random.pick(&[2_u16, 2, 2, 3]));
        pair.poke("cpu.d", random.pick(&[0_u16, 1, 0x23, 0x80, 0xFF]));
        pair.poke("cpu.ie", random.one_in(2));
    }

    fn send_input(pair: &mut MachinePair, random: &mut Generator) {
        match random.below(3) {
            0 => pair.inject("dma.input", Message::burst(&random.four_bytes())),
            1 => pair.inject("cpu.interrupt", Message::level(random.one_in(2))),
            _ => {
                let flag_line = format!("cpu.ef{}", 2 + random.below(3));
                pair.inject(&flag_line, Message::level(random.one_in(2)));
            }
        }
    }
}
