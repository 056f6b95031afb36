//! Tests `flatsat hunt`, which finds the instruction at which an expression first becomes true.
//!
//! `counter()` is a scratch folder with an 1802 computer. Its program, `COUNTER`, adds one to the
//! byte at 0x100 and to R7 every 10 µs. `computer(board, program)` is such a folder with another
//! computer.
//!
//! `run_json` runs the binary with `--json`, asserts the given exit status, and returns the report.
//! A hunt exits with `FAILURE` if the expression becomes true, as it describes something that
//! should not happen. `check_script` runs a Rhai script, and asserts that the script's own
//! assertions hold.

use serde_json::{Value as Json, json};

use crate::bench::{Bench, INPUT_ERROR};
use crate::support::{BOARD_1750A, FAILURE, SUCCESS, computer, counter, with_sample_sequence};

#[test]
fn a_state_that_lasts_one_instruction_is_found_with_a_checkpoint_before_it() {
    let program = "\
start   lim     r1,30000
wait    soj     r1,wait
        lisp    r2,7
flash   st      r2,cell
        st      r1,cell
idle    br      idle
cell    data    0
";
    let bench = computer(BOARD_1750A, program);
    let report = bench.run_json(
        r#"hunt . --for 1s --every 1s --when 'peek("ram.data[cell]") == 7' --earlier 2 --save a.ckpt"#,
        FAILURE,
    );
    assert_eq!(report["element"], "cpu");
    assert_eq!(report["symbol"], "FLASH");
    assert_eq!(report["line"], 4);
    // `lim` runs once and `soj` 30,000 times. Then come `lisp` and the store.
    assert_eq!(report["instructions"], 30_003);
    let recent_instructions = report["recent"].as_array().unwrap();
    let recent_lines: Vec<Json> = recent_instructions
        .iter()
        .map(|instruction| instruction["line"].clone())
        .collect();
    // `--earlier 2` lists two instructions before the one that is found.
    assert_eq!(recent_lines, [2, 3, 4]);

    bench.check_script(
        r#"restore("a.ckpt");
        assert_equal(peek("ram.data[cell]"), 0);
        step("cpu");
        assert_equal(peek("ram.data[cell]"), 7);"#,
    );
}

#[test]
fn a_register_is_sampled_and_bisected_to_its_instruction() {
    let hunt = r#"hunt . --for 1s --every 10ms --when 'peek("cpu.r[7]") >= 4321'"#;
    let report = counter().run_json(hunt, FAILURE);
    // Line 6 adds one to R7 every 10 µs, first at 15,125 ns.
    assert_eq!(report["nanoseconds"], 15_125 + 4_320 * 10_000);
    assert_eq!(report["line"], 6);
    assert_eq!(report["sampled"], json!(["cpu.r[7]"]));
}

#[test]
fn a_device_state_in_a_flight_is_traced_to_the_instruction_that_commanded_it() {
    let hunt = r#"hunt galileo --sequence a.seqn --when 'peek("power.watts") > 340'"#;
    let report = with_sample_sequence("imaging").run_json(hunt, FAILURE);
    assert_eq!(report["element"], "a.llm1.cpu");
    assert_eq!(report["source"], "OUT     SELECT");
    let seconds = report["nanoseconds"].as_f64().unwrap() / 1e9;
    // At 2 s the sequence adds the recorder's 20 W to the camera's 25 W and the craft's 300 W.
    assert!((2.0..2.1).contains(&seconds), "{seconds}");
}

#[test]
fn what_never_happens_is_not_found() {
    let hunt = r#"hunt . --for 10ms --when 'peek("ram.data[0x200]") != 0'"#;
    assert_eq!(counter().run_json(hunt, SUCCESS)["found"], false);
}

#[test]
fn a_wrong_expression_or_a_hunt_with_no_end_is_refused() {
    let bench = counter();
    for (expression, cause) in [
        ("1 +", "--when:1"),
        ("5", "true or false"),
        (r#"peek("cpu.z") == 1"#, "unknown variable"),
    ] {
        let no_input = "";
        let output = bench.run_quoted(&format!("hunt . --for 1s --when '{expression}'"), no_input);
        output.assert_ends(INPUT_ERROR, &[cause]);
    }
    bench.assert_refused("hunt . --when true", &["--for"]);
}

#[test]
fn a_hunt_that_is_halted_fails_and_says_so() {
    let bench = Bench::with(&[
        ("a.seqn", "R9 NO_OP"),
        ("m.rhai", r#"at("1 s", || halt());"#),
    ]);
    let hunt = r#"hunt galileo --monitor m.rhai --when 'peek("hlm1a[NO_OPS]") == 1'"#;
    for extent in ["--sequence a.seqn", "--for 9s"] {
        let report = bench.run_json(&format!("{hunt} {extent}"), FAILURE);
        assert_eq!(report["halted"], true);
        assert_eq!(report["end_nanoseconds"], 1_000_000_000);
    }
}

#[test]
fn the_fault_that_did_it_is_named_among_the_inputs_of_its_instant() {
    let faults = "--fault 'ram.data[0x201].bit0@2ms' --fault 'ram.data[0x200].bit3@2ms' \
                  --fault 'ram.data[0x202].bit0@2ms'";
    let hunt = format!(r#"hunt . --for 1s {faults} --when 'peek("ram.data[0x200]") == 8'"#);
    let culprit = "the fault `ram.data[0x200].bit3@2ms`, which set `ram.data[512]` to 8";
    let bench = counter();
    let report = bench.run_json(&hunt, FAILURE);
    assert_eq!(report["cause"], "input");
    assert_eq!(report["input"], culprit);
    assert_eq!(report["cause_nanoseconds"], 2_000_000);
    bench.run_quoted(&hunt, "").assert_says(&[culprit]);
}

#[test]
fn a_series_of_flips_a_stuck_bit_and_a_failure_mode_are_named() {
    for (fault, expression) in [
        (
            "ram.data[0x200].flips,1ms",
            r#"peek("ram.data[0x200]") != 0"#,
        ),
        ("cpu[0x200].bit2=1@1ms", r#"peek("cpu[0x200]") == 4"#),
        ("cpu.off@1ms", r#"peek("cpu.switched_on") == 0"#),
    ] {
        let hunt = format!("hunt . --for 1s --fault '{fault}' --when '{expression}'");
        let output = counter().run_quoted(&hunt, "");
        output.assert_ends(FAILURE, &[&format!("It came of the fault `{fault}`")]);
    }
}

#[test]
fn an_event_is_named_by_its_line_even_if_a_message_lies_between() {
    // The poke sets the output Q of `cpu`, which reaches the flag EF1 of `far` 1 ms later.
    let script = r#"create("cdp1802", "far");
        create("ram", "far_ram", #{ size: 16 });
        splice("far.memory", "far_ram.bus");
        splice("cpu.q", "far.ef1", #{ latency: "1 ms" });
        at("5 ms", || poke("cpu.d", 1));
        at("5 ms", || poke("cpu.q", 1));
        at("5 ms", || poke("cpu.d", 2));"#;
    let bench = counter();
    bench.write("a.rhai", &format!(r#"import "craft"; {script}"#));
    let hunt = r#"hunt a.rhai --for 1s --when 'peek("far.ef1") == 1'"#;
    let report = bench.run_json(hunt, FAILURE);
    assert_eq!(report["nanoseconds"], 6_000_000);
    assert_eq!(report["cause_nanoseconds"], 5_000_000);
    assert_eq!(
        report["input"],
        "the event of a.rhai:6, which set `cpu.q` to 1"
    );
}

#[test]
fn the_last_write_and_the_last_change_name_a_fault() {
    counter().check_on_craft(
        r#"fault("ram.data[0x200].bit1@1ms");
        run_for("2 ms");
        let culprit = "the fault `ram.data[0x200].bit1@1ms`, which set `ram.data[512]` to 2";
        assert_equal(last_write("cpu[0x200]").input, culprit);
        assert_equal(last_change("ram.data[0x200]").input, culprit);"#,
    );
}
