//! `hunt`.

use serde_json::json;

use crate::bench::{Bench, repository_file};
use crate::{COSMAC, COUNTER, MIL1750A};

#[test]
fn a_state_that_lasts_one_instruction_is_found_with_a_checkpoint_before_it() {
    let program = " lim r1,30000\nwait soj r1,wait\n lisp r2,7\nflash st r2,cell\n st r1,cell\nidle br idle\ncell data 0\n";
    let bench = Bench::computer(MIL1750A, program);
    let found =
        bench.json(r#"hunt . --for 1s --every 1s --when 'peek("ram.data[cell]") == 7' --earlier 2 --save a.ckpt"#, 1);
    let fields = ["element", "symbol", "line", "instructions"].map(|name| found[name].clone());
    assert_eq!(
        fields,
        [json!("cpu"), json!("FLASH"), json!(4), json!(30_003)]
    );
    assert_eq!(
        found["recent"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["line"].clone())
            .collect::<Vec<_>>(),
        [2, 3, 4]
    );
    let script = r#"restore("a.ckpt"); print(peek("ram.data[cell]")); step("cpu"); print(peek("ram.data[cell]"))"#;
    bench.script(script).prints("0|7");
}

#[test]
fn a_register_is_sampled_and_bisected_to_its_instruction() {
    let found = Bench::computer(COSMAC, COUNTER).json(
        r#"hunt . --for 1s --every 10ms --when 'peek("cpu.r[7]") >= 4321'"#,
        1,
    );
    assert_eq!(
        (&found["nanoseconds"], &found["line"], &found["sampled"]),
        (&json!(5_125 + 43_210_000), &json!(6), &json!(["cpu.r[7]"]))
    );
}

#[test]
fn a_device_state_in_a_flight_is_traced_to_the_instruction_that_commanded_it() {
    let bench = Bench::with(&[(
        "a.seqn",
        &repository_file("firmware-samples/sequences/imaging.seqn"),
    )]);
    let found = bench.json(
        r#"hunt galileo --sequence a.seqn --when 'peek("power.watts") > 340'"#,
        1,
    );
    assert_eq!(
        (&found["element"], &found["source"]),
        (&json!("a.llm1.cpu"), &json!("OUT     SELECT"))
    );
    assert_eq!(found["nanoseconds"].as_i64().unwrap() / 100_000_000, 20);
}

#[test]
fn what_never_happens_is_not_found_and_a_wrong_expression_is_refused() {
    let bench = Bench::computer(COSMAC, COUNTER);
    assert_eq!(
        bench.json(
            r#"hunt . --for 10ms --when 'peek("ram.data[0x200]") != 0'"#,
            0
        )["found"],
        false
    );
    for (when, cause) in [
        ("1 +", "--when:1"),
        ("5", "true or false"),
        (r#"peek("cpu.z") == 1"#, "unknown variable"),
    ] {
        bench
            .piped(&format!("hunt . --for 1s --when '{when}'"), "")
            .says(2, &[cause]);
    }
    bench.assert_refused("hunt . --when true", &["--for"]);
}

#[test]
fn a_halt_does_not_pass_for_nothing_found() {
    let bench = Bench::with(&[
        ("a.seqn", "R9 NO_OP"),
        ("m.rhai", r#"at("1 s", || halt());"#),
    ]);
    for subject in ["--sequence a.seqn", "--for 9s"] {
        let report = bench.json(
            &format!(
                "hunt galileo {subject} --monitor m.rhai --when 'peek(\"hlm1a[NO_OPS]\") == 1'"
            ),
            1,
        );
        assert_eq!(
            (&report["halted"], &report["end_nanoseconds"]),
            (&json!(true), &json!(1_000_000_000))
        );
    }
}
