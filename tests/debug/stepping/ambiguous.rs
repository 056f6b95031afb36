//! Tests steps and backtraces in an 1802 program that does not keep to RCA's use of the registers.
//! Its calls and its returns are both a plain `SEP`, and look alike.
//!
//! `computer(board, program)` is a scratch folder with a `cpu` that runs the program.
//! `check_script` runs a Rhai script, and asserts that the script's own assertions hold.
//! `check_on_craft` does so after building the folder's craft and starting its history.

use crate::bench::Bench;
use crate::support::{BOARD_1802, FAILURE, computer};

/// A main loop whose program counter is the register `main`, and a routine that runs in R3.
fn program(main: u8) -> String {
    format!(
        "
        LOAD    {main},MAIN
        SEP     {main}
MAIN    LOAD    3,WORK
CALL    SEP     3
BACK    INC     10
        BR      CALL
EXIT    SEP     {main}
WORK    LDI     20
DELAY   SMI     1
        BNZ     DELAY
        BR      EXIT
"
    )
}

/// Statements that run to `label`, long after the program's start.
fn run_to(label: &str) -> String {
    format!(
        r#"run_for("1.5 s");
        let breakpoint = break_at("cpu", "{label}");
        run_for("1 s");
        remove_breakpoint(breakpoint);"#
    )
}

#[test]
fn the_start_of_the_program_shows_which_register_calls_which() {
    // R4 is also the register of RCA's standard call.
    for main in [4, 5] {
        let bench = computer(BOARD_1802, &program(main));
        bench.check_on_craft(&format!(
            r#"{}
            fn frames() {{ backtrace("cpu").map(|frame| `${{frame.kind}} ${{frame.symbol}}`) }}
            assert_equal(frames(), ["next WORK", "call CALL"]);
            assert(step_out("cpu"));
            assert_equal(frames(), ["next BACK"]);
            step("cpu", 2);
            assert(step_over("cpu"));
            assert_equal(next_label(), "BACK");"#,
            run_to("WORK")
        ));
    }
}

#[test]
fn a_guess_is_marked_and_is_no_proof_that_a_routine_never_returns() {
    for main in [4, 5] {
        let bench = computer(BOARD_1802, &program(main));
        let late_history = format!(r#"import "craft"; {} keep_history();"#, run_to("WORK"));
        bench.check_script(&format!(
            r#"{late_history}
            step("cpu", 43);
            assert_equal(next_label(), "BACK");
            assert_equal(backtrace("cpu").map(|frame| frame.kind), ["next", "guess"]);"#
        ));
        let step_out = bench.run_script(&format!(r#"{late_history} step_out("cpu");"#));
        step_out.assert_ends(FAILURE, &["history does not show", "EXIT"]);
    }
}

#[test]
fn a_poked_program_can_step_out_to_its_start_up_code() {
    Bench::empty().check_script(
        r#"create("cdp1802", "cpu");
        create("ram", "ram", #{ size: 256 });
        splice("cpu.memory", "ram.bus");
        // LDI 5, PLO R3, SEP R3 and IDL. The routine at 5 is NOP and SEP R0.
        poke("ram.data", [0xF8, 5, 0xA3, 0xD3, 0x00, 0xC4, 0xD0]);
        keep_history();
        step("cpu", 3);
        assert(step_out("cpu"));
        assert_equal([peek("cpu.p"), peek("cpu.r[0]")], [0, 4]);"#,
    );
}
