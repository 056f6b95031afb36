//! Tests the input that `flatsat validate` refuses before anything is flown.
//!
//! To *fly* a sequence is to run it with `flatsat validate`. A `Bench` is a scratch folder in which
//! the binary runs. `assert_refused` asserts the exit status of an input error, and parts of its
//! message. *Time zero* is the start of the sequence, before which the Galileo-like craft boots for
//! 12 s.

use crate::bench::{Bench, INPUT_ERROR, assert_says};

#[test]
fn every_wrong_line_of_every_file_is_named_at_once() {
    // Each is a line of a sequence, and a part of the error that it causes.
    let wrong_steps = [
        (r#"R1 POWR "CAMERA" "ON""#, "`POWER`"),
        ("R1 SCAN_SLEW 181 0", "180"),
        ("R1 SCAN_SLEW 90", "SCAN_SLEW"),
        (r#"R1 RECORDER "REWIND""#, "REWIND"),
        (r#"R1 MEM_FILL "LLM1A" 0x3FFF 2 0"#, "ends at 0x3FFF"),
        ("R1 CAMERA_SHUTTER exposure", "exposure"),
        ("E+00:00:01 NO_OP", "--epoch"),
        ("A2130-001T00:00:00 NO_OP", "limited to 300 d"),
    ];
    let bench = Bench::with(&[
        ("a.seqn", &wrong_steps.map(|(step, _)| step).join("\n")),
        ("b.seqn", "R1 NO_OP\nR1:2 NO_OP"),
        ("r.rhai", r#"never("R", flag("camera.shuter"));"#),
        (
            "s.rhai",
            "\nnever(\"S\", flag(\"camera.shutter\"), #{ blame: \"SAVE\" });",
        ),
        ("m.rhai", "\n\nlet = ;"),
    ]);
    let output =
        bench.run("validate galileo a.seqn b.seqn --rules r.rhai --rules s.rhai --monitor m.rhai");
    assert_eq!(output.status, Some(INPUT_ERROR));
    assert_eq!(output.stdout, "");
    let errors = output.stderr;
    for (line, (_, cause)) in (1..).zip(wrong_steps) {
        assert_says(&errors, &[&format!("a.seqn:{line}:"), cause]);
    }
    assert_says(&errors, &["b.seqn:2:"]);
    assert_says(&errors, &["r.rhai:1:", "`camera.shutter`"]);
    assert_says(&errors, &["s.rhai:2:", "`SAFE`"]);
    assert_says(&errors, &["m.rhai:3:"]);
}

#[test]
fn unusable_requests_are_refused() {
    let bench = Bench::with(&[
        ("a.seqn", "R1 NO_OP"),
        ("none.seqn", "# later"),
        ("bare.rhai", ""),
    ]);
    for (arguments, cause) in [
        (
            "galileo none.seqn",
            "none.seqn:1: the sequence has no commands",
        ),
        ("galileo missing.seqn", "cannot read missing.seqn"),
        ("galileo a.seqn a.seqn a.seqn a.seqn a.seqn", "at most 4"),
        ("galileo a.seqn --for 0s", "above zero"),
        ("galileo a.seqn --set scrb=true", "`scrub`"),
        ("galileo a.seqn --events a.seqn", "will not be overwritten"),
        ("galilleo a.seqn", "`galileo`"),
        ("bare.rhai a.seqn", "never calls `mission`"),
    ] {
        bench.assert_refused(&format!("validate {arguments}"), &[cause]);
    }
}

#[test]
fn a_script_cannot_run_the_craft_past_time_zero() {
    let bench = Bench::with(&[("a.seqn", "R1 NO_OP"), ("m.rhai", r#"run_for("20 s");"#)]);
    bench.assert_refused(
        "validate galileo a.seqn --monitor m.rhai",
        &["m.rhai has run the craft past the end of its boot"],
    );

    // One second is still within the boot, so this script is accepted. It must not shift the
    // flight: `assert_punctual` asserts that the command is still executed within 0.2 s after it is
    // due.
    bench.write("m.rhai", r#"run_for("1 s");"#);
    bench
        .validate("galileo a.seqn --monitor m.rhai")
        .assert_punctual();
}
