//! Tests stepping over a call and out of one, in each way of calling. [`programs`] explains the
//! labels that the scripts use. A step returns false if something else stopped the craft.
//!
//! In each program, a loop calls `OUTER` at the label `CALL1`, and goes on at `BACK1`. `OUTER`
//! calls `INNER` at `CALL2`, and goes on at `BACK2`. `INNER` adds one to R12 at `DEEP`.
//!
//! `computer(board, program)` is a scratch folder with a `cpu` that runs the program.
//! `check_script` runs a Rhai script, and asserts that the script's own assertions hold.
//! `check_on_craft` does so after building the folder's craft and starting its history. In the
//! scripts, `next_label()` is the label of the processor's next instruction.

mod ambiguous;
mod endless;
mod programs;
mod undoing;

use self::programs::{CALLS_1750A, MARK_CALLS, SEP_CALLS, STANDARD_CALLS};
use crate::bench::Bench;
use crate::support::{BOARD_1750A, BOARD_1802, PAGED_BOARD_1750A, computer};

/// Returns the computers on which the instructions alone show what is a return.
fn computers_with_plain_returns() -> Vec<Bench> {
    vec![
        computer(BOARD_1802, STANDARD_CALLS),
        computer(BOARD_1802, MARK_CALLS),
        computer(BOARD_1750A, CALLS_1750A),
        computer(PAGED_BOARD_1750A, CALLS_1750A),
    ]
}

/// Checks `script` on every program, once it has run to `label`.
#[track_caller]
fn check_at(label: &str, script: &str) {
    let mut computers = computers_with_plain_returns();
    computers.push(computer(BOARD_1802, SEP_CALLS));
    for bench in computers {
        // After the longer times, the program's start is too far back for the debugger to look at.
        for time in ["0 s", "1.5 s", "1.500008 s"] {
            bench.check_on_craft(&format!(
                r#"run_for("{time}");
                let breakpoint = break_at("cpu", "{label}");
                run_for("1 s");
                remove_breakpoint(breakpoint);
                {script}"#
            ));
        }
    }
}

#[test]
fn a_step_over_runs_a_whole_call() {
    for (call, after_call) in [("CALL1", "BACK1"), ("CALL2", "BACK2")] {
        let script = format!(
            r#"let inner_calls = peek("cpu.r[12]");
            assert(step_over("cpu"));
            assert_equal(next_label(), "{after_call}");
            assert_equal(peek("cpu.r[12]"), inner_calls + 1);"#
        );
        check_at(call, &script);
    }
}

#[test]
fn a_step_out_ends_in_each_caller_that_a_backtrace_lists() {
    let script = r#"
        assert_equal(backtrace("cpu").map(|frame| frame.symbol), ["DEEP", "CALL2", "CALL1"]);
        step_out("cpu");
        assert_equal(next_label(), "BACK2");
        step_out("cpu");
        assert_equal(next_label(), "BACK1");"#;
    check_at("DEEP", script);
}

#[test]
fn a_step_out_needs_no_history_if_a_return_has_its_own_instruction() {
    for bench in computers_with_plain_returns() {
        bench.check_script(
            r#"import "craft";
            let breakpoint = break_at("cpu", "DEEP");
            run_for("1 s");
            remove_breakpoint(breakpoint);
            step_out("cpu");
            assert_equal(next_label(), "BACK2");
            step_out("cpu");
            assert_equal(next_label(), "BACK1");"#,
        );
    }
}

#[test]
fn a_breakpoint_within_a_call_ends_the_step() {
    let script = r#"
        break_at("cpu", "DEEP");
        assert(!step_over("cpu"));
        assert_equal(next_label(), "DEEP");"#;
    check_at("CALL1", script);
}

#[test]
fn a_recursive_call_is_stepped_over_at_its_own_depth() {
    // `down` calls itself four times, and counts the returns in R2. The step goes over the
    // outermost of those calls, so it ends when the three inner returns have been counted.
    let program = "
        lim     r15,0xFFF
        lisp    r1,5
        sjs     r15,down
        bpt
down    sisp    r1,1
        bez     up
call    sjs     r15,down
back    aisp    r2,1
up      urs     r15
";
    computer(BOARD_1750A, program).check_on_craft(
        r#"let breakpoint = break_at("cpu", "call");
        run_for("1 s");
        remove_breakpoint(breakpoint);
        step_over("cpu");
        assert_equal(next_label(), "BACK");
        assert_equal(peek("cpu.r[2]"), 3);"#,
    );
}

#[test]
fn a_line_is_a_whole_macro_and_a_change_of_program_counter_is_no_call() {
    computer(BOARD_1802, SEP_CALLS).check_on_craft(
        r#"// LOAD stands for four instructions.
        step_line("cpu");
        assert_equal(peek("cpu.instructions"), 4);

        // This SEP makes R3 the program counter, and never returns.
        step_over("cpu");
        assert_equal(next_label(), "MAIN");

        step_line("cpu");
        step_line("cpu");
        step_into("cpu");
        assert_equal(next_label(), "OUTER");"#,
    );
}

#[test]
fn an_interrupt_is_run_whole_and_can_be_stepped_out_of() {
    // Each computer idles at `idle_label`, between runs of its interrupt routine `RTI`.
    let check = |craft: &str, cpu: &str, idle_label: &str| {
        Bench::empty().check_script(&format!(
            r#"import "{craft}";
            fn frames() {{
                backtrace("{cpu}").map(|frame| #{{ kind: frame.kind, symbol: frame.symbol }})
            }}
            keep_history();
            let breakpoint = break_at("{cpu}", "RTI");
            run_for("1 s");
            remove_breakpoint(breakpoint);
            assert_equal(frames(), [
                #{{ kind: "next", symbol: "RTI" }},
                #{{ kind: "interrupt", symbol: "{idle_label}" }},
            ]);

            let idling = [#{{ kind: "next", symbol: "{idle_label}" }}];
            step_out("{cpu}");
            assert_equal(frames(), idling);

            // The routine advances the heartbeat.
            let heartbeat = peek("{cpu}.ram.data[HEARTBEAT]");
            while peek("{cpu}.ram.data[HEARTBEAT]") == heartbeat {{ step_over("{cpu}"); }}
            assert_equal(frames(), idling);"#
        ));
    };
    check("galileo", "llm1a", "IDLING+1");
    check("cassini", "cds_b", "IDLE");
}
