//! Tests what keeps a watched processor fast: that it stays in translated code, and that monitors
//! see the same as if it ran one instruction at a time.
//!
//! On `BOARD_1802` the program `COUNTER` adds one to the byte `COUNT`, and to R7, every 10 µs. R7
//! becomes N at 5,125 ns + N × 10 µs.

use crate::bench::Bench;
use crate::support::{BOARD_1802, COUNTER, SUCCESS, computer};

/// Runs `script` after `COUNTER`'s craft has been built, and returns the lines that it printed.
fn printed_by(script: &str) -> Vec<String> {
    let output = computer(BOARD_1802, COUNTER).run_script(&format!(r#"import "craft"; {script}"#));
    output.assert_status(SUCCESS);
    output.lines().iter().map(|line| line.to_string()).collect()
}

/// The percentage of instructions that were translated in running a script with the eager engine.
fn percent_translated(bench: &Bench, script: &str) -> f64 {
    bench.write("fast.rhai", script);
    let output = bench.run("run fast.rhai --engine eager --stats");
    output.assert_status(SUCCESS);
    percent_in(&output.stderr, "instructions translated")
}

/// The percentage in the row of `--stats` that has this `label`.
fn percent_in(stats: &str, label: &str) -> f64 {
    let row = stats.lines().find(|row| row.contains(label)).unwrap();
    let mut words = row.split_whitespace().rev();
    words.nth(1).unwrap().parse().unwrap()
}

#[test]
fn a_processor_stays_in_translated_code_under_each_kind_of_watching() {
    let setups = [
        r#"import "monitors/stack" as stack; stack::watch("cpu", 7, 0, 0xFFF0);"#,
        r#"import "monitors/idle" as idle; idle::watch("cpu", "1 s");"#,
        r#"import "monitors/wild_code" as wild_code; wild_code::watch("cpu");"#,
        r#"import "monitors/unwritten" as unwritten; unwritten::watch("ram", #{ action: "warn" });"#,
        r#"import "monitors/limits" as limits; limits::watch("cpu.r[7]", #{ max: 0xFFF0 });"#,
        r#"on_change("cpu.r[2]", |value| {});"#,
        r#"coverage("a.info"); profile("a.txt");"#,
    ];
    let bench = computer(BOARD_1802, COUNTER);
    for setup in setups {
        let script = format!(r#"import "craft"; {setup} run_for("0.5 s");"#);
        assert!(percent_translated(&bench, &script) > 80.0, "{setup}");
    }
}

#[test]
fn a_monitor_is_shown_a_register_and_its_previous_value_after_changes_that_were_not_logged() {
    let lines = printed_by(
        r#"on_condition(value("cpu.r[7]") > 500, || {
            print(`${previous("cpu.r[7]")} to ${peek("cpu.r[7]")} at ${now()}`)
        });
        on_condition((value("cpu.r[7]") > 600).held_for("25 us"), || print(peek("cpu.r[7]")));
        run_for("10 ms");"#,
    );
    assert_eq!(lines, ["500 to 501 at 5015125", "603"]);
}

#[test]
fn a_condition_on_two_variables_sees_both_as_they_are() {
    let lines = printed_by(
        r#"on_condition(value("cpu.r[7]") > 300 & value("ram.data[COUNT]") == 99, || print(peek("cpu.r[7]")));
        run_for("4 ms");"#,
    );
    // The count is 99 for the second time after 355 stores, just before R7 becomes 355.
    assert_eq!(lines, ["354"]);
}

#[test]
fn a_late_read_of_unwritten_memory_is_found_after_many_reads_of_written_memory() {
    let lines = printed_by(
        r#"on_read("ram", #{ unwritten: true }, |hit| print(hit.address));
        run_for("100.008 ms");
        poke("cpu.r[2]", 0x101);
        run_for("100 ms");"#,
    );
    assert_eq!(lines, ["256", "257"]);
}

#[test]
fn only_if_lets_through_the_hits_at_which_a_variable_has_a_value() {
    let lines = printed_by(
        r#"on_execute("cpu", "KEEP", #{ only_if: #{ "cpu.d": 3 } }, |hit| print(peek("cpu.d") + hit.nanoseconds));
        run_for("1 ms");"#,
    );
    assert_eq!(lines, ["33128"]);
}

#[test]
fn only_if_refuses_a_value_that_the_variable_cannot_have() {
    let script =
        r#"import "craft"; on_interrupt("cpu", #{ only_if: #{ "cpu.ie": 2 } }, |hit| {});"#;
    let output = computer(BOARD_1802, COUNTER).run_script(script);
    output.assert_ends(crate::bench::INPUT_ERROR, &["cpu.ie"]);
}

#[test]
fn a_count_of_interrupts_goes_back_with_the_craft() {
    let output = Bench::empty().run_script(
        r#"import "galileo";
        keep_history();
        on_message("llm1a.rti", #{ count_interrupts: "llm1a" }, |hit| {
            if now() > 1_050_000_000 { print(hit.interrupts); }
        });
        // This ends after a tick has arrived, and before its interrupt is taken.
        run_for("1.066667667 s");
        go_to(1_030_000_000);
        poke("llm1a.cpu.r[15]", 1);
        run_for("0.05 s");"#,
    );
    output.assert_status(SUCCESS);
    assert_eq!(output.lines(), ["1", "1"]);
}

#[test]
fn the_skipped_turns_of_a_polling_loop_are_counted() {
    let program = "WAIT NOP\n B1 DONE\n BR WAIT\nDONE IDL\n";
    let bench = computer(BOARD_1802, program);
    let script = r#"import "craft"; coverage("a.info"); profile("a.txt");
        run_for("0.1 s"); poke("cpu.ef1", 1); run_for("1 ms");"#;
    bench.write("poll.rhai", script);
    let files_and_stats = |engine: &str| {
        let output = bench.run(&format!("run poll.rhai --engine {engine} --stats"));
        output.assert_status(SUCCESS);
        ([bench.read("a.info"), bench.read("a.txt")], output.stderr)
    };
    let (expected_files, _) = files_and_stats("interpreter");
    let (files, stats) = files_and_stats("translator");
    assert_eq!(files, expected_files);
    assert!(percent_in(&stats, "instructions skipped") > 80.0);
}
