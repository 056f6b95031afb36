//! Watches the registers of random programs and counts their instructions, in each engine. The
//! records and the counts must be those of a *reference*, which runs one instruction at a time and
//! logs every instruction and every change.
//!
//! A *watch* logs the changes of a variable, but for those within one of its *quiet ranges*. A
//! *section* is a range of addresses whose times are counted together. A `MachinePair` holds the
//! reference, and the same computer in the engine under test.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use flatsat::kernel::time::Nanos;
use flatsat::kernel::{
    Addresses, Cause, Engine, Entry, Interest, Machine, Observer, Occurrence, ProbeId, Progress,
    Record,
};
use flatsat_cpu_common::instruments::{Count, CountingPlan, Counts};
use rayon::prelude::*;

use super::generator::{CODE_START, DATA_END, Generator};
use super::{RandomBoard, cdp1802, mil1750a, program_count};
use crate::machine_pair::{CPU, MachinePair};

/// How many times each program is disturbed and then run on.
const ROUNDS: u32 = 60;

/// The variables of a processor that may be watched, besides its general registers.
struct Variables {
    program_counter: &'static str,
    others: &'static [&'static str],
}

/// Keeps the records from before the instant `halt`, and halts the craft there.
struct HaltingLog<'a> {
    records: &'a mut Vec<Record>,
    halt: Nanos,
}

impl Observer for HaltingLog<'_> {
    fn observe(&mut self, records: &[Record], until: Nanos) -> Option<Nanos> {
        let earlier = records.iter().filter(|record| record.time < self.halt);
        self.records.extend(earlier.cloned());
        (until >= self.halt).then_some(self.halt)
    }
}

/// A change of a watched variable.
#[derive(Debug, PartialEq)]
struct Change {
    time: Nanos,
    watch: ProbeId,
    old: i64,
    new: i64,
}

/// A watch, which has the same number in both machines.
struct Watch {
    first_value: i64,
    quiet_ranges: Vec<RangeInclusive<u32>>,
}

impl Watch {
    fn is_quiet(&self, change: &Change) -> bool {
        let holds_both = |range: &RangeInclusive<u32>| {
            range.contains(&(change.old as u32)) && range.contains(&(change.new as u32))
        };
        self.quiet_ranges.iter().any(holds_both)
    }
}

/// The changes in a log, less those that the processor has made within a quiet range.
fn changes_in(records: &[Record], watches: &[Watch]) -> Vec<Change> {
    let mut values: Vec<i64> = watches.iter().map(|watch| watch.first_value).collect();
    let mut changes = Vec::new();
    for record in records {
        match &record.entry {
            Entry::QuietValue { probe, value } => values[*probe] = value.integer(),
            Entry::Change { probe, value, .. } if *probe < watches.len() => {
                let change = Change {
                    time: record.time,
                    watch: *probe,
                    old: std::mem::replace(&mut values[*probe], value.integer()),
                    new: value.integer(),
                };
                if record.cause == Cause::Outside || !watches[*probe].is_quiet(&change) {
                    changes.push(change);
                }
            }
            _ => {}
        }
    }
    changes
}

/// Adds up to three random watches. Only the tested machine is told of their quiet ranges.
fn add_watches(
    pair: &mut MachinePair,
    random: &mut Generator,
    variables: &Variables,
) -> Vec<Watch> {
    let mut watches = Vec::new();
    for _ in 0..random.below(4) {
        let mut quiet_ranges = Vec::new();
        let path = if random.one_in(3) {
            format!("cpu.{}", random.pick(variables.others))
        } else {
            let border = random.pick(&[CODE_START + 20, DATA_END - 200, 0x8000]);
            quiet_ranges = vec![0..=border, border + 1..=0xFFFF];
            quiet_ranges.truncate(random.below(3) as usize);
            match random.below(20) {
                number @ 0..16 => format!("cpu.r[{number}]"),
                16 | 17 => "cpu.r[2]".into(),
                _ => format!("cpu.{}", variables.program_counter),
            }
        };
        let handle = pair.tested.handle(&path).unwrap();
        assert_eq!(pair.reference.watch(handle), watches.len());
        assert_eq!(
            pair.tested.watch_outside(handle, &quiet_ranges),
            watches.len()
        );
        watches.push(Watch {
            first_value: pair.peek(&path).integer(),
            quiet_ranges,
        });
        pair.name += &format!(" {path}");
    }
    watches
}

/// A plan in which any address may be a branch, and which may count time.
fn random_plan(random: &mut Generator, branches: &BTreeMap<u32, u32>) -> Arc<CountingPlan> {
    let sections = (0..random.below(20))
        .map(|_| random.code_address())
        .collect();
    Arc::new(CountingPlan {
        branches: branches.clone(),
        sections: random.one_in(2).then_some(sections),
    })
}

/// Works the counts out from the records of every instruction and interrupt up to `end`.
fn counts_in(records: &[Record], plan: &CountingPlan, end: Progress) -> Counts {
    // Each instruction's start, with the address of the first interrupt that followed it.
    let mut instructions: Vec<(Progress, Option<u32>)> = Vec::new();
    for record in records {
        let Entry::Occurrence { record: seen, .. } = &record.entry else {
            continue;
        };
        match (&seen.occurrence, instructions.last_mut()) {
            (&Occurrence::Instruction { address, count, .. }, _) => {
                let start = Progress {
                    address,
                    instructions: count,
                    time: record.time,
                };
                instructions.push((start, None));
            }
            (Occurrence::Interrupt { address, .. }, Some((_, interrupted))) => {
                interrupted.get_or_insert(*address);
            }
            _ => {}
        }
    }
    let mut counts = Counts::new();
    for (position, (start, interrupted)) in instructions.iter().enumerate() {
        let next = instructions
            .get(position + 1)
            .map_or(end, |(next, _)| *next);
        let destination = interrupted.unwrap_or(next.address);
        let straight_on = plan.branches.get(&start.address);
        let has_jumped = straight_on.is_some_and(|&straight_on| straight_on != destination);
        let idle_turns = next.instructions.saturating_sub(start.instructions + 1);
        *counts.entry(start.address).or_default() += Count {
            runs: 1 + idle_turns,
            jumps: u64::from(has_jumped) + idle_turns,
            time: next.time - start.time,
        };
    }
    counts
}

/// What a plan promises of its counts: the runs and jumps by address, and the times by section.
fn promised(mut counts: Counts, plan: &CountingPlan) -> (Counts, BTreeMap<u32, u64>) {
    let mut times = BTreeMap::new();
    for (&address, count) in &mut counts {
        let time = std::mem::take(&mut count.time);
        if plan.sections.is_some() {
            let total: &mut u64 = times.entry(plan.start_of_section(address)).or_default();
            *total = total.wrapping_add(time);
        }
    }
    (counts, times)
}

/// The counting of instructions in some of the rounds.
struct Window {
    plan: Arc<CountingPlan>,
    first_round: u32,
    last_round: u32,
    /// The position in the reference's log at which the window begins.
    first_record: usize,
}

fn finish_window(pair: &mut MachinePair, window: &Window, log: &[Record], variables: &Variables) {
    let end = Progress {
        address: pair
            .peek(&format!("cpu.{}", variables.program_counter))
            .integer() as u32,
        instructions: pair.instruction_count(),
        time: pair.tested.now(),
    };
    let plan = &window.plan;
    let counts = pair.tested.finish_counting(CPU, plan, end).unwrap();
    let expected = counts_in(&log[window.first_record..], plan, end);
    let (counts, times) = promised(counts, plan);
    let (expected_counts, expected_times) = promised(expected, plan);
    for (count, expected) in counts.iter().zip(&expected_counts) {
        assert_eq!(count, expected, "{}", pair.name);
    }
    assert_eq!(counts.len(), expected_counts.len(), "{}", pair.name);
    assert_eq!(times, expected_times, "{}", pair.name);
}

/// Runs a machine for `duration`. It may first run further, and then be halted and replayed.
fn run(machine: &mut Machine, records: &mut Vec<Record>, duration: Nanos, overshoot: Nanos) {
    let halt = machine.now() + duration;
    let mut log = HaltingLog { records, halt };
    machine.run_until(halt + overshoot, &mut log).unwrap();
}

/// Runs one random program, and returns how many of its instructions were translated.
fn compare_with_single_steps<Board: RandomBoard>(seed: u64, variables: &Variables) -> u64 {
    let random = &mut Generator::new(seed);
    let engine = random.pick(&[
        Engine::Eager,
        Engine::Eager,
        Engine::Translator,
        Engine::Interpreter,
    ]);
    let mut pair = Board::build(engine, random);
    pair.name += &format!(" program {seed} in {engine:?}");
    pair.for_both(|machine| machine.prepare().unwrap());

    let watches = add_watches(&mut pair, random, variables);
    let reference = &mut pair.reference;
    // A watch on the count of instructions makes a processor run them one at a time.
    reference.watch(reference.handle("cpu.instructions").unwrap());
    reference.probe(CPU, Interest::Instructions(Addresses::all()), Vec::new());
    reference.probe(CPU, Interest::Interrupts, Vec::new());

    let mut branches = BTreeMap::new();
    for _ in 0..60 {
        let address = random.code_address();
        branches.insert(address, address + 1 + random.below(3));
    }
    let mut windows = Vec::new();
    for _ in 0..random.below(3) {
        windows.push(Window {
            plan: random_plan(random, &branches),
            first_round: random.below(ROUNDS / 3),
            last_round: ROUNDS - 1 - random.below(ROUNDS / 3),
            first_record: 0,
        });
    }

    let mut reference_log = Vec::new();
    let mut tested_log = Vec::new();
    for round in 0..ROUNDS {
        for window in &mut windows {
            if window.first_round == round {
                window.first_record = reference_log.len();
                pair.tested.start_counting(CPU, window.plan.clone());
            }
        }
        match if round == 0 { 100 } else { random.below(100) } {
            0..25 => Board::send_input(&mut pair, random),
            25..50 => {}
            _ => Board::restart(&mut pair, random),
        }
        let duration = Nanos::from(1 + random.below(400 * Board::INSTRUCTION_TIME));
        let start = pair.tested.snapshot();
        run(&mut pair.reference, &mut reference_log, duration, 0);
        run(
            &mut pair.tested,
            &mut tested_log,
            duration,
            random.pick(&[0, duration]),
        );
        if random.one_in(10) {
            // Time that is run through again is not counted again.
            pair.tested.restore_snapshot(&start);
            run(&mut pair.tested, &mut Vec::new(), duration, 0);
        }
        for window in &windows {
            if window.last_round == round {
                finish_window(&mut pair, window, &reference_log, variables);
            }
        }
    }

    let changes = changes_in(&tested_log, &watches);
    let expected = changes_in(&reference_log, &watches);
    for (change, expected) in changes.iter().zip(&expected) {
        assert_eq!(change, expected, "{}", pair.name);
    }
    assert_eq!(changes.len(), expected.len(), "{}", pair.name);
    let translated = pair.finish().translated;
    if watches.is_empty() && windows.is_empty() {
        0
    } else {
        translated
    }
}

fn compare_many_programs<Board: RandomBoard>(variables: &Variables) {
    let translated: u64 = (0..2 * program_count())
        .into_par_iter()
        .map(|seed| compare_with_single_steps::<Board>(seed, variables))
        .sum();
    println!("{translated} instructions were translated while watched or counted");
    assert!(
        translated > 1_000 * program_count(),
        "too little was translated to prove much"
    );
}

#[test]
fn random_1802_programs_are_watched_and_counted_as_if_stepped() {
    compare_many_programs::<cdp1802::Board>(&Variables {
        program_counter: "pc",
        others: &[
            "d",
            "df",
            "p",
            "x",
            "t",
            "ie",
            "q",
            "idle",
            "ef1",
            "interrupt",
        ],
    });
}

#[test]
fn random_1750a_programs_are_watched_and_counted_as_if_stepped() {
    compare_many_programs::<mil1750a::Board>(&Variables {
        program_counter: "ic",
        others: &[
            "sw",
            "sw",
            "pi",
            "pi",
            "mk",
            "ft",
            "mfsr",
            "interrupts_enabled",
            "idle",
            "asleep",
        ],
    });
}
