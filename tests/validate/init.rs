//! Tests `flatsat init`, which copies a built-in craft and its sample sequences into a folder.
//!
//! To *fly* a sequence is to run it with `flatsat validate`. A `Bench` is a scratch folder in which
//! the binary runs. A *digest* is a hash of a craft's whole state.

use crate::bench::{Bench, assert_says};

/// Copies `craft`, and asserts that the copy flies `sample` as the original does, and that the
/// sample's unsafe version breaks `unsafe_rule_count` different rules.
fn assert_copy_flies_samples(craft: &str, sample: &str, unsafe_rule_count: usize) {
    const SAMPLES: &str = "mine/firmware-samples/sequences";
    let bench = Bench::empty();
    let listing = bench.run(&format!("init mine --from {craft}")).stdout;
    let (_, suggested_arguments) = listing.split_once("Try: flatsat validate ").unwrap();
    let copy = bench.validate(suggested_arguments);
    copy.assert_passes_without_warnings();
    let original = bench.validate(&format!("{craft} {SAMPLES}/{sample}.seqn"));
    assert_eq!(copy.digest, original.digest);

    let failing = bench.validate(&format!("mine {SAMPLES}/unsafe-{sample}.seqn"));
    assert_eq!(failing.distinct_broken_rules().len(), unsafe_rule_count);
}

#[test]
fn each_copy_flies_its_samples_as_the_built_in_craft_does() {
    assert_copy_flies_samples("galileo", "imaging", 4);
    assert_copy_flies_samples("balloon", "level-off", 3);
}

#[test]
fn edits_to_the_copys_rules_and_flight_code_are_flown() {
    let bench = Bench::with(&[("a.seqn", r#"R1 POWER "CAMERA" "ON""#)]);
    bench.run("init . --from galileo");
    bench.edit("scripts/reference/rules.rhai", "max: 470", "max: 310");
    assert_eq!(bench.validate(". a.seqn").broken_rules(), ["POWER_BUDGET"]);

    // Without this instruction no device gets its commands.
    bench.edit(
        "firmware-samples/galileo/llm.asm",
        "OUT     SELECT",
        "INC     SP",
    );
    assert_eq!(bench.validate(". a.seqn").broken_rules(), ["COMMAND_LATE"]);
}

#[test]
fn nothing_is_overwritten() {
    let bench = Bench::with(&[("craft.rhai", "// mine")]);
    bench.assert_refused("init . --from galileo", &["is there already"]);
    assert_eq!(bench.read("craft.rhai"), "// mine");
    assert!(!bench.path("scripts").exists());
}

#[test]
fn a_misspelt_craft_is_corrected() {
    Bench::empty().assert_refused("init new --from baloon", &["`balloon`"]);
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
    let bench = Bench::empty();
    let mut command = bench.command("init --from balloon");
    command.arg("my craft");
    let listing = Bench::finish(command, "").stdout;
    assert_says(&listing, &["Try: flatsat validate 'my craft"]);
}
