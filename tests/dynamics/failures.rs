//! Setting and clearing failures, and flipping bits.

use crate::{Output, check, flatsat, run};

const JET: &str = r#"create("thruster", "jet"); fn fires(want) { has("jet.thrust", if want { 1.0 } else { 0.0 }) }"#;

#[track_caller]
fn with_jet(script: &str) {
    check(&(JET.to_owned() + script));
}

#[test]
fn modes_are_listed() {
    flatsat("list failures a.rhai", JET, &[])
        .says(0, &["jet.stuck_open", "jet.stuck_closed", "jet.silent"]);
    with_jet(
        r#"set_failure("jet.frozen"); assert(failures().filter(|it| it.failed).map(|it| it.path) == ["jet.frozen"]);"#,
    );
}

#[test]
fn a_failure_is_set_by_a_poke_at_a_time_or_on_a_condition() {
    with_jet(
        r#"poke("jet.failures.stuck_open", 1); fires(true); poke("jet.failures.stuck_open", 0); fires(false);"#,
    );
    with_jet(
        r#"set_failure("jet.stuck_open", #{ at: "2 s" }); run_for("1999 ms"); fires(false); run_for("2 ms"); fires(true);"#,
    );
    with_jet(
        r#"when(value("jet.pulses") == 3, || set_failure("jet.stuck_open")); every("1 s", || poke("jet.orders[0]", 7));
        run_for("2500 ms"); fires(false); run_for("1 s"); fires(true);"#,
    );
}

#[test]
fn a_failure_clears_by_its_own_remedy() {
    let remedies = [
        r#"inject("jet.reset")"#,
        r#"reset("jet")"#,
        r#"inject("jet.power", 0); inject("jet.power", 1)"#,
        r#"switch_off("jet"); switch_on("jet")"#,
        r#"run_for("3 s")"#,
    ];
    for (clears, cures) in [
        ("never", ""),
        ("power_cycle", "23"),
        ("reset", "0123"),
        ("2 s", "4"),
    ] {
        let trials = remedies.iter().enumerate().map(|(number, remedy)| {
            let stands = !cures.contains(&number.to_string());
            format!(
                r#"set_failure("jet.stuck_open", #{{ clears: "{clears}" }}); fires(true); {remedy}; fires({stands});"#
            )
        });
        with_jet(&trials.collect::<Vec<_>>().join("\n"));
    }
}

#[test]
fn the_latest_setting_says_when_a_failure_ends() {
    with_jet(
        r#"alias("other", "jet"); fault("jet.stuck_open@1s,5s"); fault("other.stuck_open@3s,5s"); fault("jet.frozen,5s");
        run_until("7 s"); fires(true); has("jet.failures.frozen", 0); run_until("9 s"); fires(false);
        fault("jet.stuck_open,2s"); fault("jet.stuck_open@10s"); run_for("1 h"); fires(true);"#,
    );
}

#[test]
fn a_shutter_and_a_recorder_stick_until_a_power_cycle() {
    check(
        r#"create("camera", "camera"); create("recorder", "recorder");
        fn power(level) { inject("camera.power", level); inject("recorder.power", level) }
        fn command(name, word) { inject(`${name}.command`, [0, 0, 0, word, 0, 0]) }
        power(1); command("recorder", 1); let mode = peek("recorder.mode");
        fault("camera.stuck_open,power_cycle"); fault("recorder.stuck,power_cycle"); run_for("1 s"); has("camera.shutter", 0);
        command("camera", 100); command("recorder", 0); run_for("1 s"); has("camera.shutter", 1); has("recorder.mode", mode);
        power(0); power(1); has("camera.shutter", 0); command("recorder", 0); assert(peek("recorder.mode") != mode);
        has("recorder.failures.stuck", 0);"#,
    );
}

#[test]
fn an_element_in_rhai_declares_failures() {
    check(
        r#"define_element("lamp", #{
            failures: #{ blown: "It gives no light" }, variables: #{ lit: true }, poked: || this.lit = !failed("blown"),
            inputs: #{ power: #{ type: "line", receive: |level| this.lit = level == 1 && !failed("blown") } },
        }); create("lamp", "lamp");
        set_failure("lamp.blown", #{ clears: "power_cycle" }); has("lamp.lit", 0);
        inject("lamp.power", 0); inject("lamp.power", 1); has("lamp.lit", 1);"#,
    );
}

#[test]
fn wrong_failures_are_refused() {
    for (script, part) in [
        (r#"set_failure("jet.stuck")"#, "stuck_open"),
        (r#"switch_off("ram")"#, "always answers"),
        (r#"set_failure("jet")"#, "ELEMENT.MODE"),
        (
            r#"set_failure("jet.silent", #{ clears: "soon" })"#,
            "`soon`",
        ),
        (r#"flip_bit("ram.data[0]", 8)"#, "bit 8"),
        (r#"flip_bit("jet.thrust", 0)"#, "jet.thrust"),
        (r#"flip_bits("jet", "1 s")"#, "jet"),
        (r#"flip_bits("ram", "1 ns")"#, "1 us"),
    ] {
        run(&format!("COMPUTER {JET} {script}")).says(2, &[part]);
    }
}

#[test]
fn a_bit_of_memory_or_of_a_register_flips_at_its_instant() {
    check(
        r#"COMPUTER flip_bit("ram.data[9]", 7, #{ at: "1 ms" }); flip_bit("cpu.r[9]", 15); has("cpu.r[9]", 0x8000);
        run_for("999 us"); has("ram.data[9]", 0); run_for("2 us"); has("ram.data[9]", 0x80);"#,
    );
}

const MEMORY: &str = r#"create("ram", "ram", #{ size: 4096, width: 16 });
    fn ones() { let sum = 0; for word in peek("ram.data") { while word != 0 { sum += word & 1; word >>= 1 } } sum }"#;

#[test]
fn bits_flip_at_a_seeded_rate_within_their_time() {
    let script = format!(
        r#"{MEMORY} flip_bits("ram", "10 ms", #{{ at: "1 s", end: "3 s" }}); run_for("1 s"); assert(ones() == 0);
        run_for("9 s"); near(ones(), 200, 50); print(peek("ram.data"));"#
    );
    let [first, again, other] =
        [1, 1, 2].map(|seed| flatsat(&format!("run a.rhai --seed {seed}"), &script, &[]).passes());
    assert!(first == again && first != other);
}

#[test]
fn a_second_series_does_not_undo_the_first() {
    check(&format!(
        r#"{MEMORY} flip_bits("ram", "10 ms", #{{ end: "1 s" }}); flip_bits("ram", "10 ms", #{{ at: "2 s", end: "3 s" }});
        run_for("4 s"); near(ones(), 200, 50);"#
    ));
}

#[test]
fn failures_that_stand_or_are_to_come_survive_a_checkpoint() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.ckpt");
    let end = r#"has("jet.thrust", 1.0); run_for("2 s"); has("jet.thrust", 0.0); has("jet.failures.silent", 1); has("gyro.switched_on", 1);
        reset("jet"); has("jet.failures.frozen", 0); print(digest());"#;
    let first = check(&format!(
        r#"{JET} {MEMORY} create("gyro", "gyro"); flip_bits("ram", "100 ms"); set_failure("gyro.off", #{{ clears: "2 s" }});
        set_failure("jet.stuck_open", #{{ clears: "2 s" }}); set_failure("jet.silent", #{{ at: "2 s" }});
        set_failure("jet.frozen", #{{ clears: "reset" }}); run_for("1 s"); save({file:?}); {end}"#
    ));
    assert_eq!(check(&format!("restore({file:?}); {end}")), first);
}

fn validate(fault: &str) -> Output {
    let files = [
        ("a.seqn", "R00:00:01 POWER \"CAMERA\" \"ON\"\n"),
        ("r.rhai", r#"end_state("LIT", flag("power.camera"));"#),
    ];
    flatsat(
        &format!("validate cassini a.seqn --rules r.rhai --for 2s{fault}"),
        "",
        &files,
    )
}

#[test]
fn validate_takes_faults() {
    validate("").says(0, &["PASS"]);
    validate(" --fault power.stuck").says(1, &["FAIL", "LIT:"]);
    validate(" --fault power.stuck@1500ms").says(0, &["PASS"]);
    validate(" --fault power.stuck@100ms,500ms").says(0, &["PASS"]);
    validate(" --fault power.off").says(1, &["FAIL", "LIT:"]);
    validate(" --fault camera.stuck").says(2, &["--fault camera.stuck", "stuck_open"]);
}

#[test]
fn a_fault_as_text_flips_bits_too() {
    check(&format!(
        r#"{MEMORY} fault("ram.data[3].bit2@1s"); fault("ram[16..31].flips@2s,10ms");
        run_for("2 s"); has("ram.data[3]", 4); assert(ones() == 1); run_for("1 s");
        assert(ones() > 30 && peek("ram.data").extract(32).all(|it| it == 0));"#
    ));
}
