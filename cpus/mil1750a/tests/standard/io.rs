//! Tests of the timers, the console, programmed I/O and instruction times (4.4.5, 5.1, 5.2).
//!
//! With the default timing, each instruction here takes 1 us.
//!
//! `Computer::new` assembles a program whose statements are separated by `|`, and puts it at
//! `START`. `run` goes on until a `BPT`, and one of those follows the program and is each
//! interrupt's handler. Paragraph and table numbers are those of MIL-STD-1750A.

use flatsat_mil1750a::{Model, Timing};

use crate::computer::{Computer, START, TakenInterrupt, fault_bit};

// The time of one count of each timer, in nanoseconds.
const TIMER_A_PERIOD: u64 = 10_000;
const TIMER_B_PERIOD: u64 = 100_000;

#[test]
fn timers_interrupt_on_passing_from_ffff_to_0() {
    /// Unmasks every interrupt, loads a timer with -3, and waits in a branch to itself.
    #[track_caller]
    fn assert_interrupts(load_command: &str, period: u64, number: u16) {
        let program = format!(
            "lisn r0,1 | xio r0,smk | lisn r1,3 | xio r1,{load_command} | xio r0,enbl | br $"
        );
        let computer = Computer::new(&program).after_steps(6);
        assert_eq!(computer.cpu.next_expiry(), Some(3 * period));
        assert!(!computer.cpu.is_asleep());
        // Each `lisn` takes one word, and each `xio` two.
        let branch_address = START + 8;
        computer.run().assert_interrupted(TakenInterrupt {
            number,
            return_address: branch_address,
        });
    }
    // The numbers of the timers' interrupts are from table VIII.
    assert_interrupts("ota", TIMER_A_PERIOD, 7);
    assert_interrupts("otb", TIMER_B_PERIOD, 9);
}

#[test]
fn timers_run_from_reset() {
    assert_eq!(
        Computer::new("nop").cpu.next_expiry(),
        Some(0x1_0000 * TIMER_A_PERIOD)
    );
}

#[test]
fn a_timer_can_be_halted_and_started_and_a_breakpoint_halts_both() {
    let program = "lim r0,249 | soj r0,$ | xio r0,tah | \
                   lim r0,300 | soj r0,$ | xio r1,ita | xio r2,itb | xio r0,tas | \
                   lim r0,100 | soj r0,$ | xio r3,ita";
    let cpu = Computer::new(program).run().cpu;
    assert_eq!(cpu.r[1], 25, "timer A was halted at 250 us");
    assert_eq!(cpu.r[2], 5, "timer B ran on to 550 us");
    assert_eq!(cpu.r[3], 35, "timer A ran for another 100 us");
    assert_eq!(cpu.next_expiry(), None);
}

/// Trigger go is the standard's watchdog output, which `xio go` restarts.
#[test]
fn trigger_go_falls_unless_it_is_restarted() {
    let is_high_after = |program, steps| {
        let model = Model {
            go_timeout: Some(5_000),
            ..Model::default()
        };
        Computer::with_model(model, program)
            .after_steps(steps)
            .cpu
            .go
    };
    assert!(is_high_after("xio r0,go | br 0x100", 100));
    // The time-out is 5 us, and the sixth step is the first to start that late.
    assert!(is_high_after("br $", 5));
    assert!(!is_high_after("br $", 6));
}

#[test]
fn the_console_has_the_high_byte_first() {
    const INPUT_WAITING: u16 = 1;
    const READY_FOR_OUTPUT: u16 = 2;
    let mut computer = Computer::new("xio r1,rcs | xio r2,ci | xio r2,co | xio r3,ci | xio r4,rcs");
    computer.cpu.receive_console(b"abc");
    let Computer { cpu, board, .. } = computer.run();
    assert_eq!(cpu.r[1], READY_FOR_OUTPUT | INPUT_WAITING);
    assert_eq!(cpu.r[2].to_be_bytes(), *b"ab");
    assert_eq!(cpu.r[3].to_be_bytes(), *b"c\0");
    assert_eq!(cpu.r[4], READY_FOR_OUTPUT);
    assert_eq!(board.console, b"ab");
}

#[test]
fn an_illegal_command_ends_a_vio_chain() {
    // The table has a first command, select bits and data. Bit n from the top selects the first
    // command plus n times R1: here 0x100, 0x180, 0x200 and 0x240. The board answers the first two.
    let program = "lim r1,0x40 | vio r1,0x200 | bpt | org 0x200 | data 0x100,0xAC00,1,2,3,4";
    let Computer { cpu, board, .. } = Computer::new(program).run();
    assert_eq!(board.outputs, [(0x100, 1), (0x180, 2)]);
    assert_eq!(cpu.ft, fault_bit::ILLEGAL_IO);
}

fn cycles_of(timing: &Timing, program: &str) -> u64 {
    let model = Model {
        timing: timing.clone(),
        ..Model::default()
    };
    Computer::with_model(model, program).run().cpu.cycles
}

#[test]
fn times_come_from_the_table() {
    let timing = Timing::named("f9450").unwrap();
    for (program, cycles) in [
        ("ar r0,r1", 5),
        ("lb r15,0", 11),
        ("cbx r13,r1", 15),
        ("nim r0,1", 14),
        // The F9450's `SLL` takes 7 cycles, and 3 more for each place.
        ("sll r0,4", 7 + 3 * 4),
        // `BEZ` takes 4 cycles, or 15 if it is taken. `LR` takes 4, and sets the zero condition.
        ("bez 0x101", 4),
        ("lr r0,r0 | bez 0x102", 4 + 15),
    ] {
        assert_eq!(cycles_of(&timing, program), cycles, "{program}");
    }
}

#[test]
fn setting_a_base_time_alone_keeps_the_extra_time() {
    let mut timing = Timing::named("f9450").unwrap();
    timing.set("sll", 2, None).unwrap();
    assert_eq!(cycles_of(&timing, "sll r0,4"), 2 + 3 * 4);
}
