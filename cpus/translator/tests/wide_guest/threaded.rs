//! Tests the translator on random threaded code that has many hot places, uses a device, and
//! rewrites itself.
//!
//! *Threaded code* is a list of addresses, the *thread*, each of which names a short routine. Every
//! routine ends with a computed jump to the next one. A *region* is a host function of translated
//! code. An access *traps* if the memory refuses it, and must then go through the memory's *port*.

use flatsat_translator::{ByteOrder, CompileOptions, Translator};

use crate::guest::{INSTRUCTION_BYTES, Instruction};
use crate::{Computer, DATA, address_of};

pub const THREAD: u32 = 0x4000_0000;
const DEVICE: u32 = 0x9000_0000;

/// The registers that the programs use. `POINTER` is `DATA` between two routines.
const THREAD_POINTER: u8 = 0;
const POINTER: u8 = 1;
const VALUE: u8 = 2;
const SUM: u8 = 3;

/// The offset of the last byte of an instruction's constant.
const LAST_BYTE: u32 = INSTRUCTION_BYTES - 1;

/// A seeded source of random numbers, by Knuth's linear congruential generator.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005);
        self.0 = self.0.wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % end
    }
}

struct Program {
    code: Vec<Instruction>,
    /// The address of each routine that is to run, in order.
    thread: Vec<u32>,
}

pub fn add(register: u8, constant: u32) -> Instruction {
    Instruction::AddConstant { register, constant }
}

/// Adds a routine that reads or writes data or the device, or patches the routine at `patched`.
fn add_routine(code: &mut Vec<Instruction>, patched: u32, random: &mut Random) {
    let (address, bytes) = match random.below(20) {
        0 => (patched + LAST_BYTE, 1),
        1..=4 => (DEVICE, 1 << random.below(4)),
        _ => (DATA + random.below(0x2000) as u32, 1 << random.below(4)),
    };
    let pointer = POINTER;
    let access = match random.below(2) {
        0 => Instruction::Store {
            register: VALUE,
            pointer,
            bytes,
        },
        _ => Instruction::AddFromMemory {
            register: SUM,
            pointer,
            bytes,
        },
    };
    code.extend([
        add(VALUE, random.below(1_000) as u32),
        add(POINTER, address.wrapping_sub(DATA)),
        access,
        add(POINTER, DATA.wrapping_sub(address)),
        Instruction::Next {
            pointer: THREAD_POINTER,
        },
    ]);
}

/// Makes a program whose thread is an endless loop that runs each routine about twice.
fn random_program(routine_count: usize, random: &mut Random) -> Program {
    let next = Instruction::Next {
        pointer: THREAD_POINTER,
    };
    let mut code = vec![add(THREAD_POINTER, THREAD), add(POINTER, DATA), next];
    let first_routine = address_of(code.len());
    let mut routines = vec![first_routine];
    for _ in 0..routine_count {
        routines.push(address_of(code.len()));
        add_routine(&mut code, routines[random.below(routines.len())], random);
    }
    let mut thread: Vec<u32> = (0..2 * routine_count)
        .map(|_| routines[random.below(routines.len())])
        .collect();
    // The last routine goes back to the start of the thread.
    thread.push(address_of(code.len()));
    let thread_bytes = size_of_val(&*thread) as u32;
    code.extend([add(THREAD_POINTER, thread_bytes.wrapping_neg()), next]);
    Program { code, thread }
}

impl Computer {
    fn with_thread(program: &Program, translator: Option<Translator>) -> Self {
        let mut computer = Self::new(&program.code, ByteOrder::Big, translator);
        let thread = program.thread.iter().flat_map(|word| word.to_be_bytes());
        computer.memory.poke(THREAD, &thread.collect::<Vec<u8>>());
        computer.memory.map_device(DEVICE);
        computer.memory.port_log = Some(Vec::new());
        computer
    }

    /// Runs for so many cycles, or for fewer if the device says so. Gives the number of
    /// instructions that trapped and had to be run by the caller of the translator.
    fn run_with_port(&mut self, cycles: u64) -> usize {
        let mut traps = 0;
        self.memory.end_of_run = self.cpu.cycles + cycles;
        while self.cpu.cycles < self.memory.end_of_run {
            self.run(self.memory.end_of_run);
            if self.cpu.cycles < self.memory.end_of_run {
                self.cpu.step_through_port(&mut self.memory).unwrap();
                traps += 1;
            }
        }
        traps
    }
}

/// What the translated computer did in a comparison.
struct Totals {
    instructions: u64,
    translated: u64,
    port_accesses: usize,
    /// The accesses through the port that translated code did not make itself.
    traps: usize,
}

/// Runs a random program with and without a translator, until it has gone `turns` times round its
/// thread. Asserts that the two computers agree after each run.
fn compare_engines(seed: u64, routine_count: usize, turns: u64, spare_threads: usize) -> Totals {
    let random = &mut Random(seed);
    let program = random_program(routine_count, random);
    let translator = Translator::new(CompileOptions {
        spare_threads,
        ..CompileOptions::default()
    });
    let mut interpreted = Computer::with_thread(&program, None);
    let mut translated = Computer::with_thread(&program, Some(translator));

    let mut traps = 0;
    while interpreted.cpu.instructions < turns * 2 * program.code.len() as u64 {
        let cycles = 1 + random.below(500) as u64;
        interpreted.run_with_port(cycles);
        traps += translated.run_with_port(cycles);
        assert_eq!(translated.cpu, interpreted.cpu, "program {seed}");
        // Without this, a short test might be over before any compilation in the background.
        if random.below(8) == 0 {
            translated.translator.as_mut().unwrap().finish_compiling();
        }
    }
    let port_log = translated.memory.port_log.take().unwrap();
    assert!(
        Some(&port_log) == interpreted.memory.port_log.as_ref(),
        "the accesses of program {seed} differ"
    );
    assert!(
        translated.memory.contents() == interpreted.memory.contents(),
        "the memories of program {seed} differ"
    );
    Totals {
        instructions: translated.cpu.instructions,
        translated: translated.translated_instructions,
        port_accesses: port_log.len(),
        traps,
    }
}

pub fn program_count() -> u64 {
    std::env::var("FLATSAT_PROGRAMS").map_or(6, |count| count.parse().unwrap())
}

#[test]
fn random_threaded_code_makes_most_device_accesses_without_leaving_translated_code() {
    let mut port_accesses = 0;
    let mut traps = 0;
    for seed in 0..program_count() {
        let totals = compare_engines(seed, 30, 200, 0);
        assert!(
            2 * totals.translated > totals.instructions,
            "program {seed}"
        );
        port_accesses += totals.port_accesses;
        traps += totals.traps;
    }
    println!("{port_accesses} accesses went through the port, and {traps} left translated code");
    assert!(traps < port_accesses / 2);
}

#[test]
fn random_code_that_changes_while_it_is_compiled_in_the_background_runs_as_it_now_is() {
    for seed in 0..program_count() {
        let totals = compare_engines(seed, 30, 200, 2);
        assert!(totals.translated > 0, "program {seed}");
    }
}

#[test]
fn thousands_of_hot_places_are_translated() {
    let totals = compare_engines(1, 2_000, 8, 0);
    assert!(2 * totals.translated > totals.instructions);
}
