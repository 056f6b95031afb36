//! Tests how the translator chooses regions in a program that is far larger than one of them.
//!
//! A *region* is a host function of translated code. The programs are threaded code: a list of
//! addresses, the *thread*, names the routines to run. Each routine has a loop, which the thread may
//! enter in the middle, and ends with a jump to one shared copy of the inner interpreter.

use flatsat_translator::{ByteOrder, CompileOptions, Guest, Thresholds, Translator};

use crate::guest::Instruction;
use crate::threaded::{Random, THREAD, add, program_count};
use crate::{Computer, DATA, address_of};

/// The registers that the programs use. `COUNTER` is 0 between two routines.
const THREAD_POINTER: u8 = 0;
const POINTER: u8 = 1;
const COUNTER: u8 = 2;
const SUM: u8 = 3;

const NEXT: Instruction = Instruction::Next {
    pointer: THREAD_POINTER,
};

/// The index of the shared inner interpreter.
const INNER_INTERPRETER: usize = 2;

fn random_step(random: &mut Random) -> Instruction {
    match random.below(4) {
        0 => Instruction::Store {
            register: SUM,
            pointer: POINTER,
            bytes: 4,
        },
        1 => Instruction::AddFromMemory {
            register: SUM,
            pointer: POINTER,
            bytes: 2,
        },
        _ => add(SUM, random.below(1_000) as u32),
    }
}

/// Adds a routine to the code, and a call of it to the thread. One call in four sets the counter
/// elsewhere, and then enters the loop from the side.
fn add_routine(code: &mut Vec<Instruction>, thread: &mut Vec<u32>, random: &mut Random) {
    let most_turns = if random.below(8) == 0 { 40 } else { 6 };
    let set_counter = add(COUNTER, 1 + random.below(most_turns) as u32);
    thread.push(address_of(code.len()));
    code.push(set_counter);
    let head = code.len();
    let steps = 1 + random.below(6);
    for _ in 0..steps {
        code.push(random_step(random));
    }
    code.push(Instruction::Loop {
        counter: COUNTER,
        target: address_of(head),
    });
    // The sum is all but never 1, so this serves as a jump.
    code.push(Instruction::Loop {
        counter: SUM,
        target: address_of(INNER_INTERPRETER),
    });
    code.push(NEXT);
    if random.below(4) == 0 {
        thread.push(address_of(code.len()));
        code.extend([set_counter, NEXT]);
        thread.push(address_of(head + 1 + random.below(steps)));
    }
}

fn random_computer(seed: u64, routine_count: usize) -> Computer {
    let random = &mut Random(seed);
    let mut code = vec![add(THREAD_POINTER, THREAD), add(POINTER, DATA), NEXT];
    let mut thread = Vec::new();
    for _ in 0..routine_count {
        add_routine(&mut code, &mut thread, random);
    }
    // The last routine goes back to the start of the thread.
    thread.push(address_of(code.len()));
    let thread_bytes = size_of_val(&*thread) as u32;
    code.extend([add(THREAD_POINTER, thread_bytes.wrapping_neg()), NEXT]);

    let mut computer = Computer::new(&code, ByteOrder::Big, None);
    let thread = thread.iter().flat_map(|word| word.to_be_bytes());
    computer.memory.poke(THREAD, &thread.collect::<Vec<u8>>());
    computer
}

/// A program that runs both with a translator and without.
struct Comparison {
    interpreted: Computer,
    translated: Computer,
    translator: Translator,
    random: Random,
}

impl Comparison {
    fn new(seed: u64, routine_count: usize, spare_threads: usize) -> Self {
        Self {
            interpreted: random_computer(seed, routine_count),
            translated: random_computer(seed, routine_count),
            translator: Translator::new(CompileOptions {
                spare_threads,
                ..CompileOptions::default()
            }),
            random: Random(seed),
        }
    }

    /// Goes on for about so many instructions with random pauses, and asserts that the computers
    /// agree at each. Gives the percentage of the instructions that ran as host code.
    fn run(&mut self, instructions: u64) -> u64 {
        let start = self.interpreted.cpu.instructions;
        let mut translated_count = 0;
        while self.interpreted.cpu.instructions < start + instructions {
            let until = self.interpreted.cpu.cycles + 1 + self.random.below(4_000) as u64;
            let Computer { cpu, memory, .. } = &mut self.interpreted;
            cpu.interpret(memory, until);
            let Computer { cpu, memory, .. } = &mut self.translated;
            let report = self
                .translator
                .run(cpu, memory, until, &Thresholds::SCALED_DOWN);
            self.translator.finish_compiling();
            translated_count += report.translated;
            assert_eq!(self.translated.cpu, self.interpreted.cpu);
        }
        100 * translated_count / instructions
    }
}

#[test]
fn random_large_programs_come_to_be_translated_and_match_the_interpreter() {
    for seed in 0..program_count() {
        let spare_threads = seed as usize % 2;
        let mut comparison = Comparison::new(seed, 100, spare_threads);
        comparison.run(400_000);
        let percentage = comparison.run(100_000);
        assert!(percentage >= 90, "program {seed}: {percentage} %");
    }
}

#[test]
fn a_large_program_is_compiled_little_by_little() {
    // The program has some 3,300 instructions, and has earned their price after 200,000. To compile
    // them all then would double the time of the run so far.
    let mut comparison = Comparison::new(1, 400, 0);
    comparison.run(200_000);
    let early_percentage = comparison.run(50_000);
    assert!(early_percentage < 75, "{early_percentage} %");

    comparison.run(750_000);
    let late_percentage = comparison.run(100_000);
    assert!(late_percentage >= 90, "{late_percentage} %");
}
