//! Setting and clearing the failure modes of elements, and flipping bits in memories and registers.
//!
//! Here a *fault* is a failure or a flip that is injected on purpose. An *order* is a numbered
//! 16-bit word that commands a sensor or actuator. A thruster's order 0 fires it for that many
//! milliseconds. A *digest* is a hash of a craft's whole state.
//!
//! `assert_passes` runs a Rhai script, and asserts that the script's own assertions hold. In a
//! script, `assert_is(path, value)` asserts the value of the variable at `path`.
//! `create_counting_computer()` creates a CDP1802 `cpu` and its `ram`, with a program that adds one
//! to R7 every 4 us. `says` asserts a command's exit status, and that its output has each of the
//! given texts.

use crate::folder::Output;
use crate::support::{
    FAILED, REFUSED, assert_output_follows_seed, assert_passes, run_flatsat, run_script,
};

/// A thruster called `jet`, whose failure `stuck_open` shows as thrust.
const THRUSTER: &str = r#"
    create("thruster", "jet");
    fn assert_firing() {
        assert_is("jet.thrust", 1.0);
    }
    fn assert_not_firing() {
        assert_is("jet.thrust", 0.0);
    }
"#;

/// A memory of zeros, in which each flipped bit shows as a one.
const MEMORY: &str = r#"
    create("ram", "ram", #{ size: 4096, width: 16 });
    fn count_ones() {
        let count = 0;
        for word in peek("ram.data") {
            while word != 0 {
                count += word & 1;
                word >>= 1;
            }
        }
        count
    }
"#;

/// Runs `script` after [`THRUSTER`], and asserts that its assertions hold.
#[track_caller]
fn with_thruster(script: &str) {
    assert_passes(&[THRUSTER, script].concat());
}

/// Runs `script` after [`MEMORY`], and asserts that its assertions hold.
#[track_caller]
fn with_memory(script: &str) {
    assert_passes(&[MEMORY, script].concat());
}

#[test]
fn the_command_line_lists_failure_modes() {
    run_flatsat("list failures script.rhai", THRUSTER, &[])
        .says(0, &["jet.stuck_open", "jet.stuck_closed", "jet.silent"]);
}

#[test]
fn a_script_lists_the_failures_that_are_set() {
    with_thruster(
        r#"
        set_failure("jet.frozen");
        let standing = failures().filter(|failure| failure.failed);
        assert(standing.map(|failure| failure.path) == ["jet.frozen"]);
        "#,
    );
}

#[test]
fn a_poke_sets_and_clears_a_failure() {
    with_thruster(
        r#"
        poke("jet.failures.stuck_open", 1);
        assert_firing();
        poke("jet.failures.stuck_open", 0);
        assert_not_firing();
        "#,
    );
}

#[test]
fn a_failure_can_be_set_at_a_time() {
    with_thruster(
        r#"
        set_failure("jet.stuck_open", #{ at: "2 s" });
        run_for("1999 ms");
        assert_not_firing();
        run_for("2 ms");
        assert_firing();
        "#,
    );
}

#[test]
fn a_failure_can_be_set_on_a_condition() {
    with_thruster(
        r#"
        when(value("jet.pulses") == 3, || set_failure("jet.stuck_open"));
        // Each order fires a pulse of 7 ms, so the third pulse is at 3 s.
        every("1 s", || poke("jet.orders[0]", 7));
        run_for("2500 ms");
        assert_not_firing();
        run_for("1 s");
        assert_firing();
        "#,
    );
}

#[test]
fn a_failure_clears_only_by_its_own_remedy() {
    let reset_by_port = r#"inject("jet.reset");"#;
    let reset_by_script = r#"reset("jet");"#;
    let power_cycle = r#"inject("jet.power", 0); inject("jet.power", 1);"#;
    let off_and_on = r#"switch_off("jet"); switch_on("jet");"#;
    let waiting = r#"run_for("3 s");"#;
    for (clears, working_remedies) in [
        ("never", vec![]),
        ("power_cycle", vec![power_cycle, off_and_on]),
        (
            "reset",
            vec![reset_by_port, reset_by_script, power_cycle, off_and_on],
        ),
        ("2 s", vec![waiting]),
    ] {
        let mut script = String::new();
        for remedy in [
            reset_by_port,
            reset_by_script,
            power_cycle,
            off_and_on,
            waiting,
        ] {
            let assert_outcome = if working_remedies.contains(&remedy) {
                "assert_not_firing();"
            } else {
                "assert_firing();"
            };
            script += &format!(
                r#"
                set_failure("jet.stuck_open", #{{ clears: "{clears}" }});
                assert_firing();
                {remedy}
                {assert_outcome}
                "#
            );
        }
        with_thruster(&script);
    }
}

/// A fault as text is `PATH@START,DURATION`. The first fault would end at 6 s, but the second sets
/// the same failure until 8 s. Later, a fault that would end at 11 s is overridden at 10 s by one
/// that has no end.
#[test]
fn the_latest_setting_says_when_a_failure_ends() {
    with_thruster(
        r#"
        alias("same_jet", "jet");
        fault("jet.stuck_open@1s,5s");
        fault("same_jet.stuck_open@3s,5s");
        fault("jet.frozen,5s");
        run_until("7 s");
        assert_firing();
        assert_is("jet.failures.frozen", 0);
        run_until("9 s");
        assert_not_firing();

        fault("jet.stuck_open,2s");
        fault("jet.stuck_open@10s");
        run_for("1 h");
        assert_firing();
        "#,
    );
}

/// A device's command is three big-endian words: a serial number and two arguments.
#[test]
fn a_shutter_and_a_recorder_stick_until_a_power_cycle() {
    assert_passes(
        r#"
        const STOP = 0;
        const RECORD = 1;
        fn set_power(level) {
            inject("camera.power", level);
            inject("recorder.power", level);
        }
        fn command(device, first_argument) {
            inject(`${device}.command`, [0, 0, 0, first_argument, 0, 0]);
        }
        create("camera", "camera");
        create("recorder", "recorder");
        set_power(1);
        command("recorder", RECORD);

        fault("camera.stuck_open,power_cycle");
        fault("recorder.stuck,power_cycle");
        run_for("1 s");
        assert_is("camera.shutter", 0);
        let exposure_ms = 100;
        command("camera", exposure_ms);
        command("recorder", STOP);
        run_for("1 s");
        assert_is("camera.shutter", 1);
        assert_is("recorder.mode", "record");

        set_power(0);
        set_power(1);
        assert_is("camera.shutter", 0);
        command("recorder", STOP);
        assert_is("recorder.mode", "stop");
        assert_is("recorder.failures.stuck", 0);
        "#,
    );
}

#[test]
fn an_element_in_rhai_declares_failures() {
    assert_passes(
        r#"
        define_element("lamp", #{
            failures: #{ blown: "It gives no light" },
            variables: #{ lit: true },
            poked: || this.lit = !failed("blown"),
            inputs: #{
                power: #{
                    type: "line",
                    receive: |level| this.lit = level == 1 && !failed("blown"),
                },
            },
        });
        create("lamp", "lamp");
        set_failure("lamp.blown", #{ clears: "power_cycle" });
        assert_is("lamp.lit", 0);
        inject("lamp.power", 0);
        inject("lamp.power", 1);
        assert_is("lamp.lit", 1);
        "#,
    );
}

#[test]
fn wrong_failures_are_refused() {
    for (statement, message) in [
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
        run_script(&format!(
            "create_counting_computer(); {THRUSTER} {statement}"
        ))
        .says(REFUSED, &[message]);
    }
}

#[test]
fn a_bit_of_memory_or_of_a_register_flips_at_its_instant() {
    assert_passes(
        r#"
        create_counting_computer();
        flip_bit("ram.data[9]", 7, #{ at: "1 ms" });
        flip_bit("cpu.r[9]", 15);
        assert_is("cpu.r[9]", 0x8000);
        run_for("999 us");
        assert_is("ram.data[9]", 0);
        run_for("2 us");
        assert_is("ram.data[9]", 0x80);
        "#,
    );
}

/// A flip every 10 ms on average, for 2 s, makes about 200 flips.
#[test]
fn bits_flip_at_a_seeded_rate_within_their_time() {
    let script = r#"
        flip_bits("ram", "10 ms", #{ at: "1 s", end: "3 s" });
        run_for("1 s");
        assert(count_ones() == 0);
        run_for("9 s");
        assert_near(count_ones(), 200, 50);
        print(peek("ram.data"));
    "#;
    assert_output_follows_seed(&[MEMORY, script].concat());
}

/// If both series drew the same random numbers, the second would flip the first one's bits back.
#[test]
fn a_second_series_of_flips_does_not_undo_the_first() {
    with_memory(
        r#"
        flip_bits("ram", "10 ms", #{ end: "1 s" });
        flip_bits("ram", "10 ms", #{ at: "2 s", end: "3 s" });
        run_for("4 s");
        assert_near(count_ones(), 200, 50);
        "#,
    );
}

/// In `flips@2s,10ms`, the flips start at 2 s and come every 10 ms on average.
#[test]
fn a_fault_as_text_flips_bits_too() {
    with_memory(
        r#"
        fault("ram.data[3].bit2@1s");
        fault("ram[16..31].flips@2s,10ms");
        run_for("2 s");
        assert_is("ram.data[3]", 1 << 2);
        assert(count_ones() == 1);
        run_for("1 s");
        // About 100 flips have fallen on the 256 bits of the range, and some have undone others.
        assert(count_ones() > 30);
        let beyond_the_range = peek("ram.data").extract(32);
        assert(beyond_the_range.all(|word| word == 0));
        "#,
    );
}

#[test]
fn present_and_scheduled_failures_survive_a_checkpoint() {
    let folder = tempfile::tempdir().unwrap();
    let checkpoint = folder.path().join("failures.ckpt");
    let before_checkpoint = r#"
        create("gyro", "gyro");
        flip_bits("ram", "100 ms");
        set_failure("gyro.off", #{ clears: "2 s" });
        set_failure("jet.stuck_open", #{ clears: "2 s" });
        set_failure("jet.silent", #{ at: "2 s" });
        set_failure("jet.frozen", #{ clears: "reset" });
        run_for("1 s");
    "#;
    let after_checkpoint = r#"
        assert_is("jet.thrust", 1.0);
        run_for("2 s");
        assert_is("jet.thrust", 0.0);
        assert_is("jet.failures.silent", 1);
        assert_is("gyro.switched_on", 1);
        reset("jet");
        assert_is("jet.failures.frozen", 0);
        print(digest());
    "#;
    let unbroken_digest = assert_passes(&format!(
        "{THRUSTER} {MEMORY} {before_checkpoint} save({checkpoint:?}); {after_checkpoint}"
    ));
    let restored_digest = assert_passes(&format!("restore({checkpoint:?}); {after_checkpoint}"));
    assert_eq!(restored_digest, unbroken_digest);
}

/// Validates a sequence that powers Cassini's camera at 1 s, against a rule that it ends powered.
fn validate_camera_power(fault_option: &str) -> Output {
    let files = [
        ("camera.seqn", "R00:00:01 POWER \"CAMERA\" \"ON\"\n"),
        (
            "rules.rhai",
            r#"end_state("CAMERA_ON", flag("power.camera"));"#,
        ),
    ];
    let arguments =
        format!("validate cassini camera.seqn --rules rules.rhai --for 2s {fault_option}");
    let no_script = "";
    run_flatsat(&arguments, no_script, &files)
}

#[test]
fn validate_takes_faults() {
    validate_camera_power("").says(0, &["PASS"]);
    validate_camera_power("--fault power.stuck").says(FAILED, &["FAIL", "CAMERA_ON:"]);
    validate_camera_power("--fault power.stuck@1500ms").says(0, &["PASS"]);
    validate_camera_power("--fault power.stuck@100ms,500ms").says(0, &["PASS"]);
    validate_camera_power("--fault power.off").says(FAILED, &["FAIL", "CAMERA_ON:"]);
    validate_camera_power("--fault camera.stuck")
        .says(REFUSED, &["--fault camera.stuck", "stuck_open"]);
}
