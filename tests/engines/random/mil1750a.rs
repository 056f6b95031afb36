//! Random programs for the MIL-STD-1750A, with and without expanded memory and block protection.
//!
//! A `MachinePair` is two copies of a computer, of which one is interpreted and one uses the
//! translator, which compiles code to host code. It asserts after each run that they agree. The
//! parent module builds the pair, and then disturbs it at random by the methods of [`RandomBoard`].

use flatsat::kernel::{Engine, Message};
use flatsat_mil1750a::{Timing, interrupt};
use serde_json::json;

use super::RandomBoard;
use super::generator::{CODE_START, DATA_END, Generator, array_value};
use crate::machine_pair::{MachinePair, Processor};

// The first words of some instructions, with their other fields zero.
const XIO: u16 = 0x4800;
const LST: u16 = 0x7D00;
const JUMP_ALWAYS: u16 = 0x70F0;

/// The XIO command that enables interrupts.
const ENBL: u16 = 0x2002;

/// The XIO commands that change how later instructions run.
const XIO_COMMANDS: [u16; 12] = [
    0x2000, // SMK: set the interrupt mask.
    ENBL,   // ENBL: enable interrupts.
    0x2001, // CLIR: clear the pending interrupts.
    0x400A, // OTA: load timer A.
    0xC00A, // ITA: read timer A.
    0x4003, // MPEN: enable the memory protect RAM.
    0x5000, // LMP: load the first word of the memory protect RAM.
    0x5201, // WOPR: write operand page register 1.
    0x5101, // WIPR: write instruction page register 1.
    0x5210, // WOPR: write operand page register 0 of address state 1.
    0xA00E, // RSW: read the status word.
    0x200E, // WSW: write the status word.
];

/// The XIO commands that go to the devices of [`add_devices`], and two that nothing answers.
const DEVICE_COMMANDS: [u16; 8] = [0, 1, 2, 0x8000, 0x8001, 0x8002, 0x1FFF, 0x9FFF];

pub struct Board;

/// Adds a latch at I/O address 0, which can raise an interrupt, and a timer at 1, which does too.
fn add_devices(pair: &mut MachinePair, random: &mut Generator) {
    pair.create("latch", "latch", json!({ "width": 16 }));
    pair.splice_at("cpu.io", "latch.registers", 0);
    pair.splice("latch.out0", "cpu.level8");
    let options = json!({ "clock": "1 MHz", "reload": 5 + random.below(100), "width": 16 });
    pair.create("timer", "timer", options);
    pair.splice_at("cpu.io", "timer.registers", 1);
    pair.splice("timer.tick", "cpu.interrupt10");
}

/// Sends every interrupt to a routine that enables interrupts again, and returns.
fn install_interrupt_routine(memory: &mut [u16]) {
    const VECTORS: std::ops::Range<usize> = 0x20..0x40;
    // An interrupt saves the mask, the status word and the instruction counter at one address, and
    // loads them from another.
    const OLD_STATE: u16 = 0x40;
    const NEW_STATE: u16 = 0x44;
    const ROUTINE: u16 = NEW_STATE + 3;
    memory[VECTORS].copy_from_slice(&[OLD_STATE, NEW_STATE].repeat(16));
    // The routine runs with a mask and a status word of zero.
    store(memory, NEW_STATE.into(), &[0, 0, ROUTINE]);
    store(memory, ROUTINE.into(), &[XIO, ENBL, LST, OLD_STATE]);
}

fn store(memory: &mut [u16], address: usize, words: &[u16]) {
    memory[address..][..words.len()].copy_from_slice(words);
}

/// Returns the words of a random instruction for `address`. It jumps into the program, if it jumps,
/// and its operand lies in the program's data.
fn whole_instruction(address: usize, random: &mut Generator) -> Vec<u16> {
    let first_word = Board::random_instruction(random);
    let target = random.code_address() as u16;
    if random.one_in(30) {
        let register_field = first_word & 0xF0;
        return vec![XIO | register_field, random.pick(&XIO_COMMANDS)];
    }
    if random.one_in(15) {
        return vec![XIO | first_word & 0xFF, random.pick(&DEVICE_COMMANDS)];
    }
    match first_word >> 8 {
        // JC, JS, SOJ and SJS, without an index register.
        0x70 | 0x72 | 0x73 | 0x7E => vec![first_word & 0xFFF0, target],
        // The relative branches.
        0x74..=0x7B => {
            let displacement = target.wrapping_sub(address as u16) & 0xFF;
            vec![first_word & 0xFF00 | displacement]
        }
        // The base relative instructions.
        0x00..=0x43 => vec![first_word],
        // After an instruction of one word, the address of data is itself a harmless load.
        _ => vec![first_word, random.data_address() as u16],
    }
}

/// Returns memory with random data, and a loop of random instructions.
fn random_memory(random: &mut Generator) -> Vec<u16> {
    let mut memory: Vec<u16> = (0..DATA_END).map(|_| random.word()).collect();
    install_interrupt_routine(&mut memory);
    let mut address = CODE_START as usize;
    while address < random.code_end() {
        let words = whole_instruction(address, random);
        store(&mut memory, address, &words);
        address += words.len();
    }
    store(&mut memory, address, &[JUMP_ALWAYS, CODE_START as u16]);
    memory
}

impl RandomBoard for Board {
    /// Roughly how many nanoseconds an instruction takes.
    const INSTRUCTION_TIME: u32 = 1_500;

    fn build(engine: Engine, random: &mut Generator) -> MachinePair {
        let timings: Vec<&str> = Timing::names().collect();
        let options = json!({
            "expanded": random.one_in(3),
            "timing": random.pick(&timings),
            "block_protect": random.one_in(4),
            "address_states": 2,
            "maintenance_console": false,
        });
        let ram_size = random.pick(&[0x2000, 0x10000, 0x10000]);
        let mut pair = MachinePair::new(engine, Processor::Mil1750a, options, ram_size);
        add_devices(&mut pair, random);
        pair.poke("ram.data", array_value(&random_memory(random)));
        pair
    }

    fn random_instruction(random: &mut Generator) -> u16 {
        // The opcodes below 0x4B stand for only a few operations, so they are drawn less often.
        let opcode = if random.one_in(8) {
            random.below(0x4B)
        } else {
            // The opcodes from 0x50 to 0xFB.
            0x50 + random.below(0xAC)
        };
        let ra = random.below(16);
        // In the second field, zero means that there is no index register.
        let rb = if random.one_in(2) {
            0
        } else {
            random.below(16)
        };
        (opcode << 8 | ra << 4 | rb) as u16
    }

    fn restart(pair: &mut MachinePair, random: &mut Generator) {
        use interrupt::{FIXED_OVERFLOW, FLOAT_OVERFLOW, FLOAT_UNDERFLOW, TIMER_A};
        const EXTERNAL: u16 = interrupt::bit(8);
        const SEVERAL: u16 = FLOAT_OVERFLOW | FIXED_OVERFLOW | FLOAT_UNDERFLOW | TIMER_A | EXTERNAL;

        let registers: Vec<u16> = (0..16).map(|_| random.word()).collect();
        pair.poke("cpu.r", array_value(&registers));
        pair.poke("cpu.ic", CODE_START as u16);
        let condition_status = random.below(16) as u16;
        pair.poke("cpu.sw", condition_status << 12);
        // These are the interrupt mask, and the pending interrupts.
        pair.poke("cpu.mk", random.pick(&[0, 0, EXTERNAL, SEVERAL, u16::MAX]));
        pair.poke("cpu.pi", random.pick(&[0, FIXED_OVERFLOW]));
    }

    fn send_input(pair: &mut MachinePair, random: &mut Generator) {
        let port = format!("cpu.interrupt{}", random.pick(&[0, 2, 8, 8]));
        pair.inject(&port, Message::Pulse);
    }
}
