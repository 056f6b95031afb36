//! Random programs in the manner of real flight code: many short routines, computed jumps between
//! them, and frequent accesses to devices. Their routines are patched as they run.
//!
//! The *thread* is the list of the routines' addresses, through which a program goes again and
//! again. A `MachinePair` is two copies of a computer, of which one is interpreted and one uses the
//! translator. It asserts after each run that they agree. The translator compiles code that runs
//! often into *regions*, and the *eager* engine is the translator set to compile all code.

use std::fmt::Write;

use flatsat::kernel::time::{MILLISECOND, Nanos};
use flatsat::kernel::{Engine, Stats};
use rayon::prelude::*;
use serde_json::json;

use super::generator::Generator;
use super::program_count;
use crate::machine_pair::{MachinePair, Processor};

// The memory map. A second latch is at I/O address 1.
const FIRST_ROUTINE: u32 = 0x100;
const ROUTINE_SIZE: u32 = 24;
const THREAD: u32 = 0x6000;
const RAM_SIZE: u32 = 0x8000;
const LATCH: u32 = 0x8000;
const TIMER: u32 = 0x8010;

/// The pieces of a program for one processor.
struct Dialect {
    processor: Processor,
    width: u32,
    /// The processor's input for the timer's interrupt.
    interrupt_port: &'static str,
    /// Roughly how many nanoseconds an instruction takes.
    instruction_time: Nanos,
    /// The start-up code, the loop `NEXT` that goes through the thread, and the routine `AGAIN`
    /// that goes back to the start of the thread.
    kernel: &'static str,
    /// A routine's first instruction, whose operand is at the next address and may be patched.
    routine_start: &'static str,
    /// What a routine may do. Instructions are separated by `|`, and none has over five units.
    steps: &'static [&'static str],
    routine_end: &'static str,
    /// An item of the thread, in which `@` stands for the routine.
    thread_item: &'static str,
}

/// R13 points into the thread, R14 at data, R12 at the latch, and R10 and R11 at the timer.
const CDP1802: Dialect = Dialect {
    processor: Processor::Cdp1802,
    width: 8,
    interrupt_port: "cpu.interrupt",
    instruction_time: 10_000,
    kernel: "
        LDI ISR
        PLO 1
        LDI 7FH
        PHI 2
        LDI 7EH
        PHI 14
        LDI 80H
        PHI 12
        PHI 11
        PHI 10
        LDI 11H
        PLO 11
        LDI 10H
        PLO 10
        LDI 3           ; the timer runs, and repeats
        STR 10
        LDI NEXT
        PLO 15
AGAIN   LDI HIGH (THREAD)
        PHI 13
        LDI 0
        PLO 13
        SEP 15
GO      SEP 3
NEXT    LDA 13
        PHI 3
        LDA 13
        PLO 3
        BR GO
LEAVE   LDXA
        SHR
        LDXA
        RET
ISR     DEC 2
        SAV
        DEC 2
        STXD
        SHLC
        STR 2
        LDN 10          ; this lowers the interrupt line
        INC 9
        BR LEAVE",
    routine_start: "LDI 1",
    steps: &[
        "SEX 14|ADD|STR 14",
        "SEX 14|XOR|PLO 14",
        "GLO 7|SHLC|PLO 7",
        "LSDF|INC 7|INC 8",
        "GHI 8|SMBI 3|PHI 8",
        "SEX 2|GLO 8|ADCI 7|PLO 8",
        "GLO 7|STR 12",
        "LDN 11|PLO 8",
        "SEX 14|OUT 1|DEC 14",
        "SEX 14|INP 1",
    ],
    routine_end: "SEP 15",
    thread_item: "BYTE HIGH (@),LOW (@)",
};

/// R14 is the position in the thread, and R15 the stack pointer.
const MIL1750A: Dialect = Dialect {
    processor: Processor::Mil1750a,
    width: 16,
    interrupt_port: "cpu.level8",
    instruction_time: 1_500,
    kernel: "
        lim r15,0x7F00
        stc 3,0x8010    ; the timer runs, and repeats
NEXT    l r13,THREAD,r14
        aisp r14,1
        sjs r15,0,r13
        br NEXT
AGAIN   lim r14,0
        urs r15",
    routine_start: "lim r1,1",
    steps: &[
        "ar r2,r1|slc r2,3",
        "xorr r3,r2|st r3,0x7E00",
        "a r4,0x7E00|sr r5,r4",
        "tbr 15,r2|bez $+2|aisp r6,1",
        "pshm r1,r3|popm r7,r9",
        "dar r10,r2|xbr r11",
        "st r2,0x8000",
        "xor r3,0x8011|l r4,0x8010",
        "xio r3,1",
        "xio r5,0x8001",
    ],
    routine_end: "urs r15",
    thread_item: "data @",
};

fn random_program(dialect: &Dialect, routine_count: u32, random: &mut Generator) -> String {
    let mut text = dialect.kernel.to_owned();
    for routine in 0..routine_count {
        let address = FIRST_ROUTINE + routine * ROUTINE_SIZE;
        write!(
            text,
            "\n ORG {address}\nWORD{routine} {}",
            dialect.routine_start
        )
        .unwrap();
        for _ in 0..random.below(4) {
            let step = random.pick(dialect.steps);
            write!(text, "\n {}", step.replace('|', "\n ")).unwrap();
        }
        write!(text, "\n {}", dialect.routine_end).unwrap();
    }
    write!(text, "\n ORG {THREAD}\nTHREAD").unwrap();
    for _ in 0..2 * routine_count {
        let name = format!("WORD{}", random.below(routine_count));
        writeln!(text, " {}", dialect.thread_item.replace('@', &name)).unwrap();
    }
    writeln!(text, " {}", dialect.thread_item.replace('@', "AGAIN")).unwrap();
    text
}

/// How a program is run, and how large it is.
#[derive(Clone, Copy)]
struct Trial {
    engine: Engine,
    threads: usize,
    routine_count: u32,
    /// About how many instructions are run.
    instructions: u64,
}

/// Runs a random program in both engines, and returns the translator's statistics.
fn compare_engines(dialect: &Dialect, trial: Trial, seed: u64) -> Stats {
    const ROUNDS: u64 = 40;
    let random = &mut Generator::new(seed);
    let processor = dialect.processor;
    let mut pair =
        MachinePair::with_threads(trial.engine, trial.threads, processor, json!({}), RAM_SIZE);
    pair.name += &format!(" threaded program {seed}");
    let width = dialect.width;
    pair.create("latch", "mapped", json!({ "width": width }));
    pair.splice_at("cpu.memory", "mapped.registers", LATCH);
    pair.create("latch", "latch", json!({ "width": width }));
    pair.splice_at("cpu.io", "latch.registers", 1);
    let reload = 100 + random.below(2_000);
    let options = json!({ "clock": "100 kHz", "reload": reload, "width": width });
    pair.create("timer", "timer", options);
    pair.splice_at("cpu.memory", "timer.registers", TIMER);
    pair.splice("timer.expired", dialect.interrupt_port);
    pair.load(
        processor,
        &random_program(dialect, trial.routine_count, random),
    );

    let round_time = trial.instructions * dialect.instruction_time / ROUNDS;
    for round in 0..ROUNDS {
        pair.run_for(round_time + Nanos::from(random.below(MILLISECOND as u32)));
        // A patch makes one region stale, while others still jump to it.
        if round % 16 == 15 {
            let operand = FIRST_ROUTINE + random.below(trial.routine_count) * ROUTINE_SIZE + 1;
            pair.poke(&format!("ram.data[{operand}]"), random.below(256) as u16);
        }
    }
    pair.finish()
}

/// Runs `count` programs on each processor, and gives the least share of any program's instructions
/// that ran as translated code.
fn least_translated_share(trial: Trial, count: u64) -> f64 {
    let mut least_share = 1.0_f64;
    for dialect in [CDP1802, MIL1750A] {
        let seeds = (0..count).into_par_iter();
        let runs: Vec<Stats> = seeds
            .map(|seed| compare_engines(&dialect, trial, seed))
            .collect();
        let mut total = Stats::default();
        for stats in runs {
            let instructions = stats.translated + stats.interpreted;
            least_share = least_share.min(stats.translated as f64 / instructions as f64);
            total += stats;
        }
        println!(
            "{count} threaded programs of the {:?} ran {} instructions, {} of them in {} regions",
            dialect.processor,
            total.translated + total.interpreted,
            total.translated,
            total.regions
        );
    }
    least_share
}

#[test]
fn threaded_programs_run_as_translated_code_between_their_device_accesses() {
    let trial = Trial {
        engine: Engine::Eager,
        threads: 1,
        routine_count: 24,
        instructions: 50_000,
    };
    let share = least_translated_share(trial, program_count().div_ceil(6));
    assert!(share > 0.8, "only {share} was translated");
}

#[test]
fn a_threaded_program_with_hundreds_of_hot_routines_is_translated() {
    let trial = Trial {
        engine: Engine::Translator,
        threads: 1,
        routine_count: 300,
        instructions: 30_000_000,
    };
    let share = least_translated_share(trial, program_count().div_ceil(400));
    assert!(share > 0.3, "only {share} was translated");
}

#[test]
fn compiling_in_the_background_changes_no_result() {
    let trial = Trial {
        engine: Engine::Translator,
        threads: 2,
        routine_count: 24,
        instructions: 8_000_000,
    };
    // The share depends on the host's speed, so only the results are compared.
    least_translated_share(trial, program_count().div_ceil(100));
}
