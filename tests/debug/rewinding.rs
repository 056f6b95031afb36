//! A flight that goes back forgets just what came later.

use crate::bench::{Bench, DIAL};

const SEQUENCE: &str = "R1 SET 6\nR1 PICKY\nR1 SET 9\nC SLOW\nC SET 0\nR1 WRONG\nR1 SET 7\nR1 SET 2\nR1 SET 8\nR1 LOST";

const RULES: &str = r#"
    let level = value("dial.level");
    limit("HIGH", "dial.level", #{ max: 5 });
    never("NINE", begins(level == 9));
    at_most("LONG", level > 1, "2.5 s", #{ blame_from: level > 5 });
    end_state("OFF", level == 0);
    command_effect("SET", |args| #{ state: (level == args.level).held_for("0.9 s"), within: "1 s" });
    on_condition(level == 7, || warn("seven"));"#;

/// At each event of the flight, and just after.
fn instants() -> impl Iterator<Item = u64> {
    (0..12).flat_map(|second| [0, 1, 2, 600_000_000].map(|later| second * 1_000_000_000 + later))
}

/// What the shell prints for these lines.
fn printed(lines: impl IntoIterator<Item = String>) -> String {
    let bench = Bench::with(&[
        ("craft.rhai", DIAL),
        ("a.seqn", SEQUENCE),
        ("r.rhai", RULES),
    ]);
    let output = bench.piped(
        "shell . --sequence a.seqn --rules r.rhai",
        &Vec::from_iter(lines).join("\n"),
    );
    assert_eq!(output.status, Some(0), "{}", output.err);
    output.out
}

#[test]
fn the_report_of_a_past_instant_is_the_one_that_was_given_then() {
    let reports =
        |go: &'static str| instants().map(move |time| format!("{go}({time}); print(report());"));
    let then = printed(reports("run_until"));
    assert!(
        then.contains("9, limit 5") && then.contains("6, limit 5") && then.contains("seven"),
        "{then}"
    );
    assert!(then.starts_with("INCOMPLETE"), "{then}");
    let now = printed(
        ["run_until(\"20 s\");".into()]
            .into_iter()
            .chain(reports("go_to")),
    );
    now.lines()
        .zip(then.lines())
        .for_each(|(now, then)| assert_eq!(now, then));
    assert_eq!(now, then);
}

#[test]
fn a_future_that_is_flown_again_ends_in_the_same_report() {
    let end = r#"run_until("16 s"); print(report());"#;
    let first = printed([end.into()]);
    assert!(
        first.starts_with("FAIL") && first.contains("OFF") && !first.contains("interrupted"),
        "{first}"
    );
    for time in [
        1_000_000_000_u64,
        2_100_000_000,
        3_000_000_001,
        5_500_000_000,
        7_000_000_000,
        8_500_000_000,
    ] {
        let again = format!(r#"run_until("16 s"); go_to({time}); poke("dial.count", 0);"#);
        assert_eq!(printed([again, end.into()]), first, "from {time} ns");
    }
}
