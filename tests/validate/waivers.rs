//! `--waive`.

use crate::bench::{Bench, Report, assert_says};

/// Line 1 breaks the extra rule from 1 to 2 s, and again from 3 to 4 s.
fn bench(waivers: &str) -> Bench {
    let rules = r#"never("BAND", value("platform.clock") > 0 & value("platform.clock") < 1
                                 | value("platform.clock") > 2 & value("platform.clock") < 3);"#;
    Bench::with(&[
        ("a.seqn", "R1 SCAN_SLEW 90 5"),
        ("r.rhai", rules),
        ("w.toml", waivers),
    ])
}

const COMMAND: &str = "galileo a.seqn --rules r.rhai --waive w.toml";

/// Six lines, and any in `rest`.
fn waiver(line: usize, from: &str, to: &str, rest: &str) -> String {
    format!(
        "[[waiver]]\nrule = \"BAND\"\nline = {line}\nfrom = {from}\nto = {to}\nreason = \"agreed\"\n{rest}"
    )
}

fn waived(report: &Report) -> Vec<Option<usize>> {
    report
        .violations
        .iter()
        .map(|violation| violation.waiver.as_ref().map(|waiver| waiver.line))
        .collect()
}

#[test]
fn a_waiver_accepts_one_violation() {
    let report = bench(&waiver(1, "0", "9", "")).validate(COMMAND);
    assert_eq!(
        (&*report.verdict, waived(&report)),
        ("fail", vec![Some(1), None])
    );
}

#[test]
fn a_wide_window_leaves_a_narrow_one_its_violation() {
    let bench = bench(
        &(waiver(1, "0", "\"1 min\"", "")
            + &waiver(1, "2030-01-01T00:00:01Z", "\"2030-001T00:00:02.5\"", "")),
    );
    let report = bench.validate(COMMAND);
    assert_eq!(
        (&*report.verdict, waived(&report)),
        ("pass", vec![Some(7), Some(1)])
    );
    assert_says(
        &bench.run(&format!("validate {COMMAND}")).out,
        &["PASS: 0 violations, 2 waived", "w.toml:7  agreed"],
    );
}

#[test]
fn a_waiver_for_another_line_time_or_file_is_unused() {
    let waivers = [
        waiver(2, "0", "9", ""),
        waiver(1, "0", "1.5", ""),
        waiver(1, "0", "9", "file = \"b.seqn\""),
    ];
    let report = bench(&waivers.concat()).validate(COMMAND);
    assert_eq!(waived(&report), [None, None]);
    assert_eq!(
        report
            .unused_waivers
            .iter()
            .map(|waiver| waiver.line)
            .collect::<Vec<_>>(),
        [1, 7, 13]
    );
}

#[test]
fn a_waiver_with_no_line_still_needs_its_file_to_be_flown() {
    for (file, verdict) in [("a.seqn", "pass"), ("b.seqn", "fail")] {
        let bench =
            bench(&waiver(1, "0", "99", &format!("file = \"{file}\"")).replace("line = 1", ""));
        bench.write("r.rhai", r#"never("BAND", value("platform.clock") == 0);"#);
        assert_eq!(bench.validate(COMMAND).verdict, verdict);
    }
}

#[test]
fn an_unused_waiver_says_why() {
    let early = waiver(1, "0", "2.5", "");
    let waivers = [
        waiver(2, "2.5", "9", ""),
        waiver(1, "3.5", "9", ""),
        early.replace("BAND", "SMEAR"),
        early.repeat(2),
    ];
    let out = bench(&waivers.concat())
        .run(&format!("validate {COMMAND}"))
        .out;
    let causes = Vec::from_iter(
        out.lines()
            .filter_map(|line| Some(line.split_once(" is unused: ")?.1)),
    );
    let expected = [
        "is of a.seqn:1",
        "is not wholly in its window",
        "that rule was not broken",
        "has another waiver",
    ];
    assert!(
        causes.len() == 4
            && causes
                .iter()
                .zip(expected)
                .all(|(cause, end)| cause.ends_with(end)),
        "{out}"
    );
    assert!(
        causes[..2]
            .iter()
            .all(|cause| cause.starts_with("the violation from 3.")),
        "{out}"
    );
}

#[test]
fn a_waivers_file_is_matched_however_it_is_spelt() {
    let bench = bench("");
    let whole = format!(
        "file = '{}'",
        bench.path("a.seqn").canonicalize().unwrap().display()
    );
    bench.write(
        "w.toml",
        &(waiver(1, "0", "9", "file = \"./a.seqn\"\n") + &waiver(1, "0", "9", &whole)),
    );
    assert_eq!(bench.validate(COMMAND).verdict, "pass");
}

#[test]
fn wrong_waivers_in_all_files_are_refused_at_once() {
    let good = waiver(1, "0", "9", "");
    let bench = bench(
        &[
            good.replace("BAND", "BANE"),
            good.replace("agreed", " "),
            waiver(1, "9", "0", ""),
        ]
        .concat(),
    );
    bench.write("v.toml", &good.replace("reason", "raeson"));
    bench.write("u.toml", &good.replace("[[waiver]]", "[waiver]"));
    bench.assert_refused(
        &format!("validate --waive u.toml --waive v.toml {COMMAND}"),
        &[
            "u.toml:1: each waiver begins with `[[waiver]]`",
            "v.toml:6",
            "w.toml:1: unknown rule `BANE`",
            "w.toml:7: a waiver needs a reason",
            "w.toml:13: `to` is before",
        ],
    );
}

#[test]
fn a_window_may_be_copied_from_the_report_or_open_before_time_zero() {
    let bench = bench("");
    let found = bench.validate(COMMAND).violations;
    let copied = waiver(
        1,
        &format!("{:.3}", found[1].start),
        &format!("{:.3}", found[1].end),
        "",
    );
    bench.write("w.toml", &(waiver(1, "\"-5 min\"", "2.5", "") + &copied));
    assert_eq!(waived(&bench.validate(COMMAND)), [Some(1), Some(7)]);
}

#[test]
fn a_line_of_a_library_sequence_can_be_waived() {
    let bench = bench(&waiver(1, "0", "9", "file = \"slew.seqn\"\n").repeat(2));
    std::fs::create_dir(bench.path("library")).unwrap();
    bench.write("library/slew.seqn", "R1 SCAN_SLEW 90 5");
    bench.write("a.seqn", "R0 @ACTIVATE(\"slew\")");
    assert_eq!(
        waived(&bench.validate(&format!("{COMMAND} --library library"))),
        [Some(1), Some(8)]
    );
}
