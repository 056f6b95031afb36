//! `init`, and the samples that it copies.

use crate::bench::Bench;

#[test]
fn each_copy_flies_its_samples_as_the_built_in_craft_does() {
    for (craft, sample, broken) in [("galileo", "imaging", 4), ("balloon", "level-off", 3)] {
        let bench = Bench::with(&[]);
        let listing = bench.run(&format!("init mine --from {craft}")).out;
        let suggested = listing.split_once("Try: flatsat validate ").unwrap().1;
        let (copy, samples) = (bench.validate(suggested), "mine/firmware-samples/sequences");
        assert_eq!((&*copy.verdict, copy.warnings.len()), ("pass", 0));
        assert_eq!(
            copy.digest,
            bench
                .validate(&format!("{craft} {samples}/{sample}.seqn"))
                .digest
        );
        let failing = bench.validate(&format!("mine {samples}/unsafe-{sample}.seqn"));
        assert_eq!(
            failing
                .broken_rules()
                .into_iter()
                .collect::<std::collections::BTreeSet<_>>()
                .len(),
            broken
        );
    }
}

#[test]
fn edits_to_the_copys_rules_and_flight_code_are_flown() {
    let bench = Bench::with(&[("a.seqn", "R1 POWER \"CAMERA\" \"ON\"")]);
    bench.run("init . --from galileo");
    bench.edit("scripts/reference/rules.rhai", "max: 470", "max: 310");
    assert_eq!(bench.validate(". a.seqn").broken_rules(), ["POWER_BUDGET"]);
    bench.edit(
        "firmware-samples/galileo/llm.asm",
        "OUT     SELECT",
        "INC     SP",
    );
    assert_eq!(bench.validate(". a.seqn").broken_rules(), ["COMMAND_LATE"]);
}

#[test]
fn nothing_is_overwritten_and_a_misspelt_craft_is_corrected() {
    let bench = Bench::with(&[("craft.rhai", "// mine")]);
    bench.assert_refused("init . --from galileo", &["is there already"]);
    assert_eq!(
        (&*bench.read("craft.rhai"), bench.path("scripts").exists()),
        ("// mine", false)
    );
    bench.assert_refused("init new --from baloon", &["`balloon`"]);
}

#[test]
fn a_copy_that_fails_can_be_tried_again() {
    let bench = Bench::with(&[("scripts", "in the way of a folder")]);
    bench.assert_refused("init . --from galileo", &["cannot write"]);
    std::fs::remove_file(bench.path("scripts")).unwrap();
    assert_eq!(bench.run("init . --from galileo").status, Some(0));
}

#[test]
fn the_suggested_command_is_quoted_for_a_shell() {
    let bench = Bench::with(&[]);
    let mut command = bench.command("init --from balloon");
    command.arg("my craft");
    let listing = Bench::finish(command, "").out;
    assert!(
        listing.contains("Try: flatsat validate 'my craft"),
        "{listing}"
    );
}
