//! Input that `validate` refuses before anything is flown.

use crate::bench::Bench;

#[test]
fn every_wrong_line_of_every_file_is_named_at_once() {
    let wrong = [
        ("R1 POWR \"CAMERA\" \"ON\"", "`POWER`"),
        ("R1 SCAN_SLEW 181 0", "180"),
        ("R1 SCAN_SLEW 90", "SCAN_SLEW"),
        ("R1 RECORDER \"REWIND\"", "REWIND"),
        ("R1 MEM_FILL \"LLM1A\" 0x3FFF 2 0", "ends at 0x3FFF"),
        ("R1 CAMERA_SHUTTER exposure", "exposure"),
        ("E+00:00:01 NO_OP", "--epoch"),
        ("A2130-001T00:00:00 NO_OP", "limited to 300 d"),
    ];
    let bench = Bench::with(&[
        ("a.seqn", &wrong.map(|(line, _)| line).join("\n")),
        ("b.seqn", "R1 NO_OP\nR1:2 NO_OP"),
        ("r.rhai", "never(\"R\", flag(\"camera.shuter\"));"),
        (
            "s.rhai",
            "\nnever(\"S\", flag(\"camera.shutter\"), #{ blame: \"SAVE\" });",
        ),
        ("m.rhai", "\n\nlet = ;"),
    ]);
    let places: Vec<_> = (1..=wrong.len())
        .map(|line| format!("a.seqn:{line}:"))
        .collect();
    let mut parts = vec![
        "b.seqn:2:",
        "r.rhai:1:",
        "`camera.shutter`",
        "s.rhai:2:",
        "`SAFE`",
        "m.rhai:3:",
    ];
    parts.extend(
        places
            .iter()
            .map(|place| &**place)
            .chain(wrong.map(|(_, part)| part)),
    );
    bench.assert_refused(
        "validate galileo a.seqn b.seqn --rules r.rhai --rules s.rhai --monitor m.rhai",
        &parts,
    );
}

#[test]
fn unusable_requests_are_refused() {
    let bench = Bench::with(&[
        ("a.seqn", "R1 NO_OP"),
        ("none.seqn", "# later"),
        ("bare.rhai", ""),
    ]);
    for (line, part) in [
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
        bench.assert_refused(&format!("validate {line}"), &[part]);
    }
}

#[test]
fn a_script_cannot_run_the_craft_past_time_zero() {
    let bench = Bench::with(&[("a.seqn", "R1 NO_OP"), ("m.rhai", "run_for(\"20 s\");")]);
    bench.assert_refused(
        "validate galileo a.seqn --monitor m.rhai",
        &["m.rhai has run the craft past the end of its boot"],
    );
    bench.write("m.rhai", "run_for(\"1 s\");");
    bench
        .validate("galileo a.seqn --monitor m.rhai")
        .assert_punctual();
}
