//! Tests of interrupts, faults and idling (4.4.2.3, 4.6).
//!
//! `Computer::new` assembles a program whose statements are separated by `|`, and puts it at
//! `START`. `run` goes on until a `BPT`, and one of those follows the program and is each
//! interrupt's handler. Paragraph and table numbers are those of MIL-STD-1750A.
//!
//! The registers `pi`, `mk`, `sw`, `ft` and `ic` are the pending interrupts, their mask, the status
//! word, the faults and the instruction counter. An interrupt stores the old `mk`, `sw` and `ic` in
//! its `linkage_area`, and loads the new ones from its `service_area`.

use flatsat_mil1750a::{Activity, Fault, Model, interrupt};

use crate::computer::{
    Computer, HANDLERS, START, TakenInterrupt, fault_bit, linkage_area, service_area,
};

// The numbers of interrupts (table VIII).
const POWER_DOWN: u16 = 0;
const MACHINE_ERROR: u16 = 1;
const FIXED_OVERFLOW: u16 = 4;
const EXECUTIVE_CALL: u16 = 5;

/// A status word with processor state 1, in which privileged instructions are faults.
const UNPRIVILEGED: u16 = 0x0010;

/// Statements of five words that unmask and enable every interrupt.
const ENABLE_ALL: &str = "lisn r0,1 | xio r0,smk | xio r0,enbl";

/// Statements of three words that make interrupt 15 pending.
const RAISE_15: &str = "lisp r1,1 | xio r1,spi";

#[test]
fn masks_and_disabling_follow_table_viii() {
    const ENABLED: bool = true;
    const DISABLED: bool = false;
    let number_taken = |pending, mask, are_enabled| {
        let mut computer = Computer::new("nop");
        computer.cpu.pi = pending;
        computer.cpu.mk = mask;
        computer.cpu.interrupts_enabled = are_enabled;
        computer.run().taken_interrupt().map(|taken| taken.number)
    };
    for number in 0..16 {
        let bit = interrupt::bit(number);
        assert_eq!(number_taken(bit, bit, ENABLED), Some(number));

        let can_be_masked = ![POWER_DOWN, EXECUTIVE_CALL].contains(&number);
        let when_masked = if can_be_masked { None } else { Some(number) };
        assert_eq!(number_taken(bit, !bit, ENABLED), when_masked);

        let can_be_disabled = can_be_masked && number != MACHINE_ERROR;
        let when_disabled = if can_be_disabled { None } else { Some(number) };
        assert_eq!(number_taken(bit, bit, DISABLED), when_disabled);

        let this_and_higher_numbers = u16::MAX >> number;
        let first_taken = number_taken(this_and_higher_numbers, u16::MAX, ENABLED);
        assert_eq!(first_taken, Some(number), "the lowest number goes first");
    }
}

#[test]
fn an_interrupt_swaps_the_state_and_lst_brings_it_back() {
    const OLD_MASK: u16 = 0x00FF;
    const OLD_STATUS: u16 = 0x2030;
    const NEW_MASK: u16 = 0x1234;
    const NEW_STATUS: u16 = 0x8000;
    // The handler at 0x200 returns through interrupt 8's linkage pointer, which is at 0x30.
    let mut computer = Computer::new("nop | bpt | org 0x200 | xio r1,rmk | xio r2,rsw | lsti 0x30");
    computer
        .board
        .store(service_area(8), &[NEW_MASK, NEW_STATUS, 0x200]);
    computer.cpu.pi = interrupt::bit(8) | interrupt::bit(15);
    computer.cpu.mk = OLD_MASK;
    computer.cpu.sw = OLD_STATUS;
    computer.cpu.interrupts_enabled = true;

    let Computer { cpu, board, .. } = computer.run();
    assert_eq!(
        board.memory[linkage_area(8)..][..3],
        [OLD_MASK, OLD_STATUS, START]
    );
    assert_eq!(cpu.r[1], NEW_MASK);
    assert_eq!(cpu.r[2], NEW_STATUS);
    assert_eq!(cpu.mk, OLD_MASK);
    assert_eq!(cpu.sw, OLD_STATUS);
    assert_eq!(cpu.ic, START + 1);
    assert_eq!(cpu.pi, interrupt::bit(15));
    assert!(!cpu.interrupts_enabled);
}

#[test]
fn enbl_and_spi_take_effect_after_the_next_instruction() {
    for setup in [
        format!("{RAISE_15} | {ENABLE_ALL}"),
        format!("{ENABLE_ALL} | {RAISE_15}"),
    ] {
        let computer = Computer::new(&format!("{setup} | nop | nop")).run();
        // The setup takes eight words, and the first `nop` one.
        let second_nop = START + 9;
        computer.assert_interrupted(TakenInterrupt {
            number: 15,
            return_address: second_nop,
        });
    }
    let disabled_at_once = Computer::new(&format!("{RAISE_15} | {ENABLE_ALL} | xio r0,dsbl | nop"));
    assert_eq!(disabled_at_once.run().taken_interrupt(), None);
}

#[test]
fn the_overflow_interrupt_is_taken_once_the_instruction_has_finished() {
    let computer = Computer::new(&format!("{ENABLE_ALL} | lim r1,0x7FFF | aisp r1,1 | nop")).run();
    // `ENABLE_ALL` takes five words, `lim` two and `aisp` one.
    let nop_address = START + 8;
    computer.assert_interrupted(TakenInterrupt {
        number: FIXED_OVERFLOW,
        return_address: nop_address,
    });
    assert_eq!(computer.cpu.r[1], 0x8000);
}

#[test]
fn an_interrupt_whose_line_stays_high_stays_pending_but_its_handler_runs() {
    let mut computer = Computer::new("nop");
    let is_high = true;
    computer.cpu.set_level(POWER_DOWN, is_high);
    let computer = computer.run();
    computer.assert_interrupted(TakenInterrupt {
        number: POWER_DOWN,
        return_address: START,
    });
    assert_eq!(computer.cpu.pi, interrupt::POWER_DOWN);
}

#[test]
fn bex_picks_its_entry_and_is_not_privileged() {
    let mut computer = Computer::new("bex 3");
    // For `BEX`, a table of entry points follows the new mask and status word.
    let entry_points = service_area(EXECUTIVE_CALL) + 2;
    computer.board.memory[entry_points + 3] = HANDLERS + EXECUTIVE_CALL;
    computer.cpu.sw = UNPRIVILEGED;
    computer.cpu.interrupts_enabled = true;
    let computer = computer.run();
    computer.assert_interrupted(TakenInterrupt {
        number: EXECUTIVE_CALL,
        return_address: START + 1,
    });
    assert_eq!(computer.cpu.sw, 0);
    assert!(!computer.cpu.interrupts_enabled);
}

/// Asserts that `program`, started with the status word `sw`, sets only `fault` and takes the
/// machine error interrupt, which would return to `return_address`.
#[track_caller]
fn assert_machine_error(program: &str, sw: u16, fault: u16, return_address: u16) {
    let mut computer = Computer::new(program);
    computer.cpu.mk = interrupt::MACHINE_ERROR;
    computer.cpu.sw = sw;
    let computer = computer.run();
    assert_eq!(computer.cpu.ft, fault, "{program}");
    computer.assert_interrupted(TakenInterrupt {
        number: MACHINE_ERROR,
        return_address,
    });
}

#[test]
fn a_privileged_instruction_outside_state_0_is_a_machine_error() {
    for program in ["xio r0,dsbl", "vio r0,0", "lst 0", "lsti 0"] {
        assert_machine_error(
            program,
            UNPRIVILEGED,
            fault_bit::PRIVILEGED_INSTRUCTION,
            START + 2,
        );
    }
}

#[test]
fn an_undefined_opcode_or_extension_is_a_machine_error() {
    // These are an unassigned opcode, an immediate instruction with the extension 0, `BIF`, and
    // then `BEX`, `URS` and `NOP` with a bit set in a field that must be zero.
    for word in [0x4400, 0x4A00, 0x4F00, 0x7710, 0x7F01, 0xFF01] {
        let program = format!("data {word:#X}");
        assert_machine_error(&program, 0, fault_bit::ILLEGAL_INSTRUCTION, START + 1);
    }
}

#[test]
fn an_unanswered_command_is_a_machine_error() {
    assert_machine_error("xio r0,0x2100", 0, fault_bit::ILLEGAL_IO, START + 2);
}

#[test]
fn an_address_state_without_expanded_memory_is_a_machine_error() {
    assert_machine_error(
        "lisp r0,1 | xio r0,wsw",
        0,
        fault_bit::ADDRESS_STATE,
        START + 3,
    );
}

#[test]
fn rcfr_clir_and_rpi_each_clear_the_fault_register() {
    for clear in ["xio r1,rcfr", "xio r1,clir", "lisp r1,1 | xio r1,rpi"] {
        let Computer { cpu, board, .. } = Computer::new(&format!("data 0x4400 | {clear}")).run();
        assert_eq!(board.reports, [Fault::IllegalInstruction]);
        assert_eq!(cpu.ft, 0, "{clear}");
        assert_eq!(cpu.pi, 0, "{clear}");
    }
}

/// Returns a computer whose fourth instruction copies eight words from 0x300 to 0x301, which
/// spreads the 7 at 0x300 over them.
fn about_to_move() -> Computer {
    let mut computer = Computer::new("lim r1,0x301 | lisp r2,8 | lim r3,0x300 | mov r1,r3");
    computer.board.memory[0x300] = 7;
    computer
}

#[test]
fn mov_is_one_instruction_that_takes_time_for_each_word() {
    let Computer { cpu, board, .. } = about_to_move().run();
    assert_eq!(cpu.instructions, 4);
    // By default each instruction takes 10 cycles, and each of the eight words takes 4 more.
    assert_eq!(cpu.cycles, 4 * 10 + 8 * 4);
    assert_eq!(board.memory[0x300..0x30A], [7, 7, 7, 7, 7, 7, 7, 7, 7, 0]);
}

#[test]
fn mov_can_be_interrupted_between_words() {
    let words_moved = 5;
    let mut computer = about_to_move().after_steps(3 + usize::from(words_moved));
    computer.cpu.pi = interrupt::POWER_DOWN;
    let computer = computer.run();
    // Each `lim` takes two words, and the `lisp` one.
    let mov_address = START + 5;
    computer.assert_interrupted(TakenInterrupt {
        number: POWER_DOWN,
        return_address: mov_address,
    });
    assert_eq!(computer.cpu.r[1], 0x301 + words_moved);
    assert_eq!(computer.cpu.r[2], 8 - words_moved);
    assert_eq!(computer.cpu.r[3], 0x300 + words_moved);
}

#[test]
fn only_a_jump_that_changes_nothing_is_idle() {
    // `Idle` holds the cycles that one turn of the jump takes.
    let activity_after = |program| Computer::new(program).after_steps(1).cpu.activity;
    assert_eq!(activity_after("br $"), Activity::Idle(10));
    assert_eq!(activity_after("jc all,$"), Activity::Idle(10));
    assert_eq!(
        activity_after("bez $"),
        Activity::Running,
        "it is not taken"
    );
    assert_eq!(
        activity_after("soj r1,$"),
        Activity::Running,
        "it changes R1"
    );
}

#[test]
fn an_idle_processor_counts_each_time_round_its_branch() {
    let (cycles, instructions) = Computer::new("br $").after_steps(1).cpu.counts_at(1_001);
    // Each turn takes 10 cycles. Those that start at cycles 0, 10 and so on up to 1,000 count.
    assert_eq!(cycles, 1_010);
    assert_eq!(instructions, 101);
}

#[test]
fn bpt_without_a_console_does_nothing() {
    let model = Model {
        maintenance_console: false,
        ..Model::default()
    };
    let cpu = Computer::with_model(model, "bpt").after_steps(1).cpu;
    assert_eq!(cpu.ic, START + 1);
    assert_eq!(cpu.instructions, 1);
    assert_eq!(cpu.ft, 0);
}
