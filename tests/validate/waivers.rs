//! Tests `--waive`. A *waiver* accepts one violation of a rule, which a given line of a sequence
//! causes within a given window of time.
//!
//! A *flight* is a run of `flatsat validate`. It passes if every violation has a waiver.
//! `SCAN_SLEW` moves the scan platform to a cone and a clock angle, at a degree a second, and the
//! clock angle starts at 0. *Time zero* is the start of the sequence. A `Bench` is a scratch folder
//! in which the binary runs.

use crate::bench::{Bench, Report, assert_says};

const FLIGHT: &str = "galileo a.seqn --rules r.rhai --waive w.toml";

/// A rule that forbids clock angles from 0 to 1 degree and from 2 to 3 degrees.
const RULE: &str = r#"
    let angle = value("platform.clock");
    never("BAND", angle > 0 & angle < 1 | angle > 2 & angle < 3);"#;

/// A slew that breaks [`RULE`] twice: from 1 s to 2 s, and from 3 s to 4 s.
const SEQUENCE: &str = "R1 SCAN_SLEW 90 5";

/// An entry of a file of waivers. The times are in TOML's notation.
#[derive(Clone, Copy)]
struct WaiverEntry<'a> {
    rule: &'a str,
    file: Option<&'a str>,
    line: Option<usize>,
    from: &'a str,
    to: &'a str,
    reason: &'a str,
}

/// A waiver that fits either violation of [`SEQUENCE`].
const WAIVER: WaiverEntry = WaiverEntry {
    rule: "BAND",
    file: None,
    line: Some(1),
    from: "0",
    to: "9",
    reason: "agreed",
};

/// Returns a file of waivers. Each takes six lines, and one more if it names a file.
fn toml_of(waivers: &[WaiverEntry]) -> String {
    let mut text = String::new();
    for waiver in waivers {
        text += &format!("[[waiver]]\nrule = '{}'\n", waiver.rule);
        if let Some(file) = waiver.file {
            text += &format!("file = '{file}'\n");
        }
        if let Some(line) = waiver.line {
            text += &format!("line = {line}\n");
        }
        text += &format!("from = {}\nto = {}\n", waiver.from, waiver.to);
        text += &format!("reason = '{}'\n", waiver.reason);
    }
    text
}

fn bench(waivers: &[WaiverEntry]) -> Bench {
    Bench::with(&[
        ("a.seqn", SEQUENCE),
        ("r.rhai", RULE),
        ("w.toml", &toml_of(waivers)),
    ])
}

/// Returns, for each violation, the line of `w.toml` on which its waiver begins.
fn waiver_lines(report: &Report) -> Vec<Option<usize>> {
    let waivers = report
        .violations
        .iter()
        .map(|violation| violation.waiver.as_ref());
    waivers.map(|waiver| Some(waiver?.line)).collect()
}

#[test]
fn a_waiver_accepts_one_violation() {
    let report = bench(&[WAIVER]).validate(FLIGHT);
    assert_eq!(report.verdict, "fail");
    assert_eq!(waiver_lines(&report), [Some(1), None]);
}

#[test]
fn a_waiver_that_fits_both_violations_takes_the_one_that_a_narrower_waiver_cannot() {
    let wide = WaiverEntry {
        to: "'1 min'",
        ..WAIVER
    };
    // The craft's time zero is the start of 2030, so this window is from 1 s to 2.5 s.
    let narrow = WaiverEntry {
        from: "2030-01-01T00:00:01Z",
        to: "'2030-001T00:00:02.5'",
        ..WAIVER
    };
    let bench = bench(&[wide, narrow]);
    let report = bench.validate(FLIGHT);
    report.assert_passes();
    assert_eq!(waiver_lines(&report), [Some(7), Some(1)]);

    let readable_report = bench.run(&format!("validate {FLIGHT}")).stdout;
    assert_says(
        &readable_report,
        &["PASS: 0 violations, 2 waived", "w.toml:7  agreed"],
    );
}

#[test]
fn a_waiver_for_another_line_time_or_file_is_unused() {
    let bench = bench(&[
        WaiverEntry {
            line: Some(2),
            ..WAIVER
        },
        WaiverEntry {
            to: "1.5",
            ..WAIVER
        },
        WaiverEntry {
            file: Some("b.seqn"),
            ..WAIVER
        },
    ]);
    let report = bench.validate(FLIGHT);
    assert_eq!(waiver_lines(&report), [None, None]);
    let unused_lines: Vec<usize> = report
        .unused_waivers
        .iter()
        .map(|waiver| waiver.line)
        .collect();
    assert_eq!(unused_lines, [1, 7, 13]);
}

#[test]
fn a_waiver_with_no_line_still_needs_its_file_to_be_flown() {
    for (file, verdict) in [("a.seqn", "pass"), ("b.seqn", "fail")] {
        let bench = bench(&[WaiverEntry {
            file: Some(file),
            line: None,
            to: "99",
            ..WAIVER
        }]);
        // This rule is broken from the start, so no line is to blame.
        bench.write("r.rhai", r#"never("BAND", value("platform.clock") == 0);"#);
        assert_eq!(bench.validate(FLIGHT).verdict, verdict);
    }
}

#[test]
fn an_unused_waiver_says_why() {
    let first_violation = WaiverEntry {
        to: "2.5",
        ..WAIVER
    };
    let bench = bench(&[
        WaiverEntry {
            line: Some(2),
            from: "2.5",
            ..WAIVER
        },
        WaiverEntry {
            from: "3.5",
            ..WAIVER
        },
        WaiverEntry {
            // This is one of the craft's own rules, which the slew does not break.
            rule: "SMEAR",
            ..first_violation
        },
        first_violation,
        first_violation,
    ]);
    let text = bench.run(&format!("validate {FLIGHT}")).stdout;
    let causes: Vec<&str> = text
        .lines()
        .filter_map(|line| line.split(" is unused: ").nth(1))
        .collect();
    let [wrong_line, short_window, wrong_rule, duplicate] = causes[..] else {
        panic!("there are not four unused waivers in:\n{text}")
    };
    assert!(wrong_line.starts_with("the violation from 3."), "{text}");
    assert!(wrong_line.ends_with("is of a.seqn:1"), "{text}");
    assert!(short_window.starts_with("the violation from 3."), "{text}");
    assert!(
        short_window.ends_with("is not wholly in its window"),
        "{text}"
    );
    assert!(wrong_rule.ends_with("that rule was not broken"), "{text}");
    assert!(duplicate.ends_with("has another waiver"), "{text}");
}

#[test]
fn a_waivers_file_is_matched_however_it_is_spelt() {
    let bench = bench(&[]);
    let absolute_path = bench.path("a.seqn").canonicalize().unwrap();
    let waivers = [
        WaiverEntry {
            file: Some("./a.seqn"),
            ..WAIVER
        },
        WaiverEntry {
            file: absolute_path.to_str(),
            ..WAIVER
        },
    ];
    bench.write("w.toml", &toml_of(&waivers));
    bench.validate(FLIGHT).assert_passes();
}

#[test]
fn wrong_waivers_in_all_files_are_refused_at_once() {
    let bench = bench(&[
        WaiverEntry {
            rule: "BANE",
            ..WAIVER
        },
        WaiverEntry {
            reason: " ",
            ..WAIVER
        },
        WaiverEntry {
            from: "9",
            to: "0",
            ..WAIVER
        },
    ]);
    let good_file = toml_of(&[WAIVER]);
    bench.write("u.toml", &good_file.replace("[[waiver]]", "[waiver]"));
    bench.write("v.toml", &good_file.replace("reason", "raeson"));
    bench.assert_refused(
        &format!("validate --waive u.toml --waive v.toml {FLIGHT}"),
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
    let bench = bench(&[]);
    let second_violation = &bench.validate(FLIGHT).violations[1];
    let opens_early = WaiverEntry {
        from: "'-5 min'",
        to: "2.5",
        ..WAIVER
    };
    // The readable report rounds its times to milliseconds.
    let copied = WaiverEntry {
        from: &format!("{:.3}", second_violation.start),
        to: &format!("{:.3}", second_violation.end),
        ..WAIVER
    };
    bench.write("w.toml", &toml_of(&[opens_early, copied]));
    assert_eq!(waiver_lines(&bench.validate(FLIGHT)), [Some(1), Some(7)]);
}

#[test]
fn a_line_of_a_library_sequence_can_be_waived() {
    let waiver = WaiverEntry {
        file: Some("slew.seqn"),
        ..WAIVER
    };
    let bench = bench(&[waiver, waiver]);
    bench.write("library/slew.seqn", SEQUENCE);
    bench.write("a.seqn", r#"R0 @ACTIVATE("slew")"#);
    let report = bench.validate(&format!("{FLIGHT} --library library"));
    // Each waiver names a file, and so takes seven lines.
    assert_eq!(waiver_lines(&report), [Some(1), Some(8)]);
}
