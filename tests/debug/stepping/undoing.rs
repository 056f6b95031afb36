//! Tests that steps back undo steps, to the same instant and the same digest.
//!
//! A *digest* is a hash of a craft's whole state. `counter()` is a scratch folder with an 1802 that
//! adds one to the byte `COUNT` every 10 µs. Its store has the label `KEEP`, and first runs at
//! 13,125 ns. `check_on_craft` runs a Rhai script on the folder's craft, with its history kept, and
//! asserts that the script's own assertions hold.

use super::programs::CALLS_1750A;
use crate::bench::Bench;
use crate::support::{BOARD_1750A, computer, counter};

fn check_round_trips(craft: &str, computers: &[&str]) {
    let property = include_str!("round_trips.rhai");
    let seed = 1;
    Bench::empty().check_script(&format!(
        "import {craft:?}; let computers = {computers:?}; let scratch = 0x3005; \
         let seed = {seed}; {property}"
    ));
}

#[test]
fn steps_back_undo_any_steps_from_any_stop_of_the_1802s() {
    check_round_trips("galileo", &["hlm1a", "llm1a", "llm2b"]);
}

#[test]
fn steps_back_undo_any_steps_from_any_stop_of_the_1750as() {
    check_round_trips("cassini", &["cds_a", "cds_b", "aacs_a"]);
}

#[test]
fn a_step_back_with_a_count_goes_into_a_call_that_was_stepped_over() {
    computer(BOARD_1750A, CALLS_1750A).check_on_craft(
        r#"step("cpu");
        step_over("cpu");
        step_back("cpu");
        assert_equal(next_label(), "CALL1");

        step_over("cpu");
        step_back("cpu", 1);
        assert_equal(next_label(), "BACK2");"#,
    );
}

#[test]
fn a_poke_at_the_instant_of_an_event_outlives_a_step_back_a_save_and_another_poke() {
    counter().check_on_craft(
        r#"at("13125 ns", || poke("cpu.r[9]", 9));
        break_at("cpu", "KEEP");
        run_for("1 ms");
        poke("cpu.r[10]", 10);
        let before = digest();
        step("cpu");
        step_back("cpu");
        assert_equal(digest(), before);
        save("a.ckpt");
        assert_equal(digest(), before);

        poke("cpu.r[11]", 11);
        step("cpu");
        assert_equal([9, 10, 11].map(|number| peek(`cpu.r[${number}]`)), [9, 10, 11]);"#,
    );
}

#[test]
fn a_step_back_in_the_shell_returns_to_the_breakpoint() {
    let entries = r#"break_at("cpu", "KEEP");
        run
        step_line("cpu")
        step_back("cpu")
        print(`back at ${now()}`)
"#;
    let output = counter().run_quoted("shell .", entries);
    output.assert_says(&["back at 13125"]);
}
