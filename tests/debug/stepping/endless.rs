//! Tests that a step which cannot end says so, and leaves the craft where it was.
//!
//! `computer(board, program)` is a scratch folder with a `cpu` that runs the program.
//! `check_script` runs a Rhai script, and asserts that the script's own assertions hold.
//! `check_on_craft` does so after building the folder's craft and starting its history.

use super::programs::{CALLS_1750A, MARK_CALLS, SEP_CALLS, STANDARD_CALLS};
use crate::bench::{Bench, INPUT_ERROR};
use crate::support::{BOARD_1750A, BOARD_1802, FAILURE, computer};

const ALL_STEPS: [&str; 5] = ["step", "step_over", "step_line", "step_into", "step_out"];

/// A script's statements that assert that `call` fails with `cause`, and does not move the craft.
fn is_refused(call: &str, cause: &str) -> String {
    format!(
        r#"{{
            let before = [now(), digest()];
            let complaint = "none";
            try {{ {call}; }} catch (error) {{ complaint = `${{error}}`; }}
            assert(complaint.contains("{cause}"), `the error was: ${{complaint}}`);
            assert_equal([now(), digest()], before);
        }}"#
    )
}

#[test]
fn a_step_out_of_an_idle_loop_is_refused_before_anything_runs() {
    // With no history the craft could not be taken back, so it cannot have run.
    for (craft, cpu) in [("galileo", "hlm1a"), ("cassini", "aacs_b")] {
        let refusal = is_refused(&format!(r#"step_out("{cpu}")"#), "never returns");
        Bench::empty().check_script(&format!(
            r#"import "{craft}"; run_for("1.06 s"); {refusal}"#
        ));
    }
}

#[test]
fn a_step_out_of_a_main_loop_is_refused_long_after_the_start() {
    for (board, program) in [
        (BOARD_1802, SEP_CALLS),
        (BOARD_1802, STANDARD_CALLS),
        (BOARD_1802, MARK_CALLS),
        (BOARD_1750A, CALLS_1750A),
    ] {
        let refusal = is_refused(r#"step_out("cpu")"#, "never returns");
        computer(board, program).check_on_craft(&format!(
            r#"run_for("1.5 s");
            let breakpoint = break_at("cpu", "BACK1");
            run_for("1 s");
            remove_breakpoint(breakpoint);
            {refusal}
            assert(history().present < 1_510_000_000);"#
        ));
    }
}

#[test]
fn a_step_out_of_the_first_routine_is_refused() {
    let step_out = computer(BOARD_1802, " IDL\n").run_on_craft(r#"step_out("cpu");"#);
    step_out.assert_ends(INPUT_ERROR, &["in no call or interrupt"]);
}

#[test]
fn a_step_out_of_a_long_delay_still_ends() {
    // The delay is a million instructions, so its call is too far back for a backtrace.
    let program = "
        lim     r15,0xFFF
        sjs     r15,delay
back    br      back
delay   lim     r1,1000
outer   lim     r2,1000
inner   soj     r2,inner
        soj     r1,outer
        urs     r15
";
    computer(BOARD_1750A, program).check_on_craft(
        r#"step("cpu", 900_000);
        assert(step_out("cpu"));
        assert_equal(next_label(), "BACK");"#,
    );
}

#[test]
fn a_step_out_of_a_loop_that_a_skipping_return_ends_is_not_refused() {
    // The last call of `poll` returns past the branch that closes the loop.
    let program = "
        lim     r15,0xFFF
        lim     r1,30000
        sjs     r15,wait
back    br      back
wait    js      r2,poll
        br      wait
        urs     r15
poll    soj     r1,busy
        j       1,r2
busy    j       0,r2
";
    computer(BOARD_1750A, program).check_on_craft(
        r#"step("cpu", 3);
        assert(step_out("cpu"));
        assert_equal(next_label(), "BACK");"#,
    );
}

#[test]
fn a_step_over_a_call_that_never_returns_is_refused() {
    let program = "
        lim     r15,0xFFF
        sjs     r15,main
        bpt
main    aisp    r1,1
        br      main
";
    let refusal = is_refused(r#"step_over("cpu")"#, "never returns");
    computer(BOARD_1750A, program).check_on_craft(&format!(r#"step("cpu"); {refusal}"#));
}

#[test]
fn a_processor_that_is_off_takes_no_step() {
    for (craft, cpu) in [("galileo", "llm1a"), ("cassini", "cds_b")] {
        let mut script = format!(r#"import "{craft}"; run_for("1 s"); switch_off("{cpu}");"#);
        for step in ALL_STEPS {
            script += &is_refused(&format!(r#"{step}("{cpu}")"#), "is switched off");
        }
        Bench::empty().check_script(&script);
    }
}

#[test]
fn an_1802_that_its_pins_hold_takes_no_step() {
    for (pins, cause) in [
        (r#"["clear"]"#, "is held in reset"),
        (r#"["clear", "wait"]"#, "is held in the LOAD mode"),
        (r#"["wait"]"#, "nothing can wake it"),
    ] {
        let refusal = is_refused(r#"step("llm1a")"#, cause);
        Bench::empty().check_script(&format!(
            r#"import "galileo";
            run_for("1 s");
            for pin in {pins} {{ inject(`llm1a.cpu.${{pin}}`, 1); }}
            {refusal}"#
        ));
    }
}

#[test]
fn a_processor_that_nothing_can_wake_takes_no_step() {
    // The rest of each craft runs on, and goes on asking for interrupts.
    let deaf_1802 = r#"import "galileo"; run_for("1.06 s"); poke("llm1a.cpu.ie", 0);"#;
    let refusal = is_refused(r#"step("llm1a")"#, "nothing can wake it");
    Bench::empty().check_script(&format!("{deaf_1802} {refusal}"));

    // The turns of a 1750A's idle loop are instructions, so only the other steps cannot end.
    let deaf_1750a = r#"import "cassini";
        run_for("1.06 s");
        poke("aacs_b.cpu.mk", 0);
        assert(step("aacs_b", 3));"#;
    let refusal = is_refused(r#"step_over("aacs_b")"#, "nothing can wake it");
    Bench::empty().check_script(&format!("{deaf_1750a} {refusal}"));
}

#[test]
fn a_step_that_leads_into_an_endless_wait_is_taken_back() {
    for (board, program) in [
        (BOARD_1802, " INC 7\n IDL\n"),
        (BOARD_1750A, " nop\n bpt\n"),
    ] {
        let refusal = is_refused(r#"step("cpu", 5)"#, "nothing can wake it");
        computer(board, program).check_on_craft(&refusal);
    }
}

#[test]
fn a_step_waits_for_an_event_that_wakes_the_processor() {
    computer(BOARD_1802, " IDL\n").check_on_craft(
        r#"at("2 s", || reset("cpu"));
        assert(step("cpu", 2));
        assert(now() > 2_000_000_000);"#,
    );
}

#[test]
fn a_step_that_passes_its_limit_fails_and_is_taken_back() {
    let bench = computer(BOARD_1802, " IDL\n");
    let busy = r#"every("1 s", || poke("cpu.d", 1));"#;
    let step_over = r#"step_over("cpu", "2 s")"#;
    let cause = "has not ended the step in 2 s";
    let uncaught = bench.run_on_craft(&format!("{busy} {step_over};"));
    uncaught.assert_ends(FAILURE, &[cause]);
    bench.check_on_craft(&format!("{busy} {}", is_refused(step_over, cause)));
}
