//! Going back, and the log of inputs.

use crate::bench::{Bench, repository_file};
use crate::{COSMAC, COUNTER};

fn counter(script: &str) -> crate::Output {
    Bench::computer(COSMAC, COUNTER).debug(script)
}

#[test]
fn each_step_back_is_where_a_step_stood() {
    for (craft, cpu) in [("galileo", "llm2b"), ("cassini", "cds_a")] {
        let script = format!(
            r#"import "{craft}"; keep_history("0.3 s"); run_for("1 s"); step("{cpu}"); let seen = [];
            for n in 1..12 {{ seen.push(`${{now()}} ${{digest()}}`); step("{cpu}", n * n); }}
            for n in range(11, 0, -1) {{ step_back("{cpu}", n * n); assert(seen.pop() == `${{now()}} ${{digest()}}`); }}
            print(seen.len())"#
        );
        Bench::with(&[]).script(&script).prints("0");
    }
}

#[test]
fn the_past_repeats_its_inputs_and_its_monitors_stay_silent() {
    let script = r#"on_condition(value("ram.data[COUNT]") == 200, || print("200")); at("37 us", || poke("ram.data[COUNT]", 198));
        run_for("100 us"); poke("cpu.r[7]", 0x55); run_for("20 us"); let end = digest();
        go_to("10 us"); run_until("120 us"); print(digest() == end); print(history().inputs)"#;
    counter(script).prints("200|true|2");
}

#[test]
fn a_poke_in_the_past_starts_a_new_future_with_the_events_and_timers_of_then() {
    let script = r#"at("80 us", || print("event")); on_condition((value("ram.data[COUNT]") > 2).held_for("30 us"), || print(now()));
        run_for("100 us"); go_to("50 us"); poke("cpu.r[9]", 1); run_until("90 us"); print(history().present)"#;
    counter(script).prints("63125|event|63125|event|90000");
}

#[test]
fn a_run_back_finds_each_earlier_hit_and_then_the_start() {
    let script = r#"run_for("3 ms"); break_on_write("cpu[COUNT]", "hit.value % 100 == 0");
        while run_back() { print(peek("ram.data[COUNT]")); } print(now())"#;
    counter(script).prints("0|200|100|0");
}

#[test]
fn going_back_past_the_start_says_so_and_leaves_the_craft() {
    let bench = Bench::computer(COSMAC, COUNTER);
    let opening = r#"import "craft"; run_for("1 s"); keep_history(); run_for("1 ms");"#;
    for call in [r#"go_to("0.5 s")"#, r#"step_back("cpu", 501)"#] {
        bench.script(&format!("{opening} {call}")).says(
            2,
            &["a.rhai:1", "before the start of history, which is at 1 s"],
        );
        bench
            .script(&format!(
                "{opening} try {{ {call} }} catch {{ print(now()) }}"
            ))
            .prints("1001000000");
    }
    bench
        .script(r#"import "craft"; run_for("1 s"); step_back("cpu")"#)
        .says(2, &["call `keep_history`"]);
}

#[test]
fn history_keeps_to_its_budget_and_still_reaches_its_start() {
    let script = r#"import "galileo"; keep_history("0.1 s", #{ megabytes: 2 }); run_for("1 s"); let early = digest();
        run_for("60 s"); let kept = history(); go_to("1 s");
        print(`${kept.bytes <= 2 << 20} ${kept.snapshots < 600} ${kept.start} ${digest() == early}`)"#;
    Bench::with(&[]).script(script).prints("true true 0 true");
}

#[test]
fn the_inputs_of_a_flight_replay_to_its_digest() {
    for (craft, sequence) in [("galileo", "imaging"), ("cassini", "playback")] {
        let bench = Bench::with(&[(
            "a.seqn",
            &repository_file(&format!("firmware-samples/sequences/{sequence}.seqn")),
        )]);
        let report = bench.validate(&format!("{craft} a.seqn --for 20s --save-inputs a.jsonl"));
        bench
            .script(&format!(
                r#"import "{craft}"; replay("a.jsonl"); print(digest())"#
            ))
            .prints(&report.digest);
    }
}

#[test]
fn a_log_that_does_not_fit_is_refused() {
    let bench = Bench::computer(COSMAC, COUNTER);
    bench
        .debug(r#"run_for("1 ms"); poke("cpu.r[9]", 77); run_for("1 ms"); save_inputs("a.jsonl")"#)
        .prints("");
    let log = bench.read("a.jsonl");
    for (changed, status, cause) in [
        (
            log.replace(r#""value":77"#, r#""value":78"#),
            1,
            "ended on another digest",
        ),
        (log.replace("cpu.r[9]", "cpu.s"), 2, "a.jsonl:2"),
        (
            log.replace(r#""version":1"#, r#""version":99"#),
            2,
            "format version 99",
        ),
        (
            log.lines().next().unwrap().into(),
            2,
            "should have 1 inputs",
        ),
        ("hello".into(), 2, "a.jsonl:1"),
        (format!("\u{FEFF}{}", log.replace('\n', "\r\n\r\n")), 0, ""),
    ] {
        bench.write("a.jsonl", &changed);
        bench.debug(r#"replay("a.jsonl")"#).says(status, &[cause]);
    }
    bench
        .debug(r#"run_for("1 us"); replay("a.jsonl")"#)
        .says(2, &["begins with another state"]);
}

#[test]
fn captured_variables_go_back_for_a_save_and_for_a_new_future() {
    let opening = r#"let ticks = 0; let seen = []; every("1 ms", || { ticks += 1; poke("cpu.r[9]", ticks + seen.len()) });
        on_write("cpu[COUNT]", |hit| if hit.value == 0 { seen.push(now()) }); run_for("12 ms"); print(digest());"#;
    let bench = Bench::computer(COSMAC, COUNTER);
    let again = r#"go_to("5 ms"); save("a.ckpt"); print(ticks); poke("cpu.r[12]", 0); run_until("12 ms"); print(digest())"#;
    let output = bench.debug(&format!("{opening} {again}"));
    let digest = output.out.lines().next().unwrap();
    output.prints(&format!("{digest}|11|{digest}"));
    bench
        .script(r#"restore("a.ckpt"); run_until("12 ms"); print(digest())"#)
        .prints(digest);
}
