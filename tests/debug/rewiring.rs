//! Tests that what was given by a processor's address follows that address, when a change of the
//! wiring leads it to another memory.
//!
//! `run_json` runs the binary with `--json`, asserts the given exit status, and returns the report.
//! `hunt` and `diff` exit with `FAILURE` if they find something. `check_script` runs a Rhai script,
//! and asserts that the script's own assertions hold.

use crate::bench::{Bench, INPUT_ERROR};
use crate::support::{FAILURE, SUCCESS};

/// An 1802 that starts from ROM, which gives way to RAM at 1 ms. Both hold a loop that counts in
/// R8, and stores the count's high byte at 0x80.
const OVERLAY: &str = r#"
    create("cdp1802", "cpu");
    create("rom", "rom", #{ size: 256 });
    create("ram", "ram", #{ size: 256 });
    splice("cpu.memory", "rom.bus");
    let program = [0xF8, 0x80, 0xA2, 0x18, 0x98, 0x52, 0x30, 0x03];
    poke("rom.data", program);
    poke("ram.data", program);
    poke("ram.data[0x90]", 9);
    on_fault("any", "ignore");
    at("1 ms", || {
        unsplice("cpu.memory", "rom.bus");
        splice("cpu.memory", "ram.bus");
    });"#;

/// When the byte at 0x80 of the RAM becomes 2.
const SECOND_COUNT_NANOSECONDS: i64 = 20_323_040;

fn overlay(more: &str) -> Bench {
    Bench::with(&[("craft.rhai", &format!("{OVERLAY}\n{more}"))])
}

#[test]
fn a_hunt_follows_an_address() {
    for when in [
        r#"peek("ram[0x80]") >= 2"#,
        r#"peek("cpu[0x80]") >= 2"#,
        r#"peek("cpu.r[8]") > 0 && peek("cpu[0x80]") >= 2"#,
    ] {
        let hunt = format!("hunt . --for 100ms --every 1s --when '{when}'");
        let report = overlay("").run_json(&hunt, FAILURE);
        assert_eq!(report["nanoseconds"], SECOND_COUNT_NANOSECONDS, "{when}");
        assert_eq!(report["cause"], "instruction");
    }
}

#[test]
fn a_hunt_finds_what_the_rewiring_itself_makes_true() {
    let hunt = r#"hunt . --for 100ms --when 'peek("cpu[0x90]") == 9'"#;
    let report = overlay("").run_json(hunt, FAILURE);
    assert_eq!(report["nanoseconds"], 1_000_000);
    assert_eq!(report["input"], "an event that changed the craft's wiring");
}

#[test]
fn a_hunt_for_a_sampled_value_bisects_on_either_side_of_the_rewiring() {
    for (count, is_before) in [(5, true), (100, false)] {
        let hunt = format!(r#"hunt . --for 9ms --every 1s --when 'peek("cpu.r[8]") >= {count}'"#);
        let report = overlay("").run_json(&hunt, FAILURE);
        assert_eq!(report["values"]["cpu.r[8]"], count);
        assert_eq!(report["nanoseconds"].as_i64() < Some(1_000_000), is_before);
    }
}

#[test]
fn monitors_conditions_and_breakpoints_follow_an_address() {
    overlay("").check_script(&format!(
        r#"import "craft";
        let changes = [];
        on_change("cpu[0x90]", |value| changes.push([now(), value]));
        let times = [];
        when(value("cpu[0x80]") >= 2 & value("rom[0x80]") == 0, || times.push(now()));
        let unwritten = [];
        on_read("cpu[0..16]", #{{ unwritten: true }}, |hit| unwritten.push(hit.address));
        break_on_write("cpu[0x80]", |hit| hit.value == 3);
        assert(!run_for("100 ms"));
        assert_equal(peek("ram[0x80]"), 3);
        assert_equal(changes, [[1_000_000, 9]]);
        assert_equal(times, [{SECOND_COUNT_NANOSECONDS} + 1]);
        assert_equal(unwritten, []);"#
    ));
}

#[test]
fn a_restored_breakpoint_follows_an_address() {
    let bench = overlay("");
    bench.check_script(r#"import "craft"; break_on_write("cpu[0x80]"); save("a.ckpt");"#);
    bench.check_script(r#"restore("a.ckpt"); assert(!run_for("2 ms"));"#);
}

#[test]
fn a_fault_strikes_where_the_address_leads_when_it_is_due() {
    overlay("").check_script(
        r#"import "craft";
        fault("cpu[0xA0].bit0@2ms");
        fault("cpu[0xA1].bit1=1@2ms");
        run_for("3 ms");
        assert_equal([peek("ram[0xA0]"), peek("ram[0xA1]")], [1, 2]);
        assert_equal([peek("rom[0xA0]"), peek("rom[0xA1]")], [0, 0]);"#,
    );
}

#[test]
fn a_rule_follows_an_address() {
    let bench = overlay(
        r#"define_command("NO_OP", #{});
        mission(#{
            epoch: "2030-001T00:00:00",
            encode: |command| [0],
            deliver: |command| command_executed(command.tag),
        });
        never("COUNTED", value("cpu[0x80]") == 2);
        limit("BOUNDED", "cpu[0x90]", #{ max: 8 });"#,
    );
    bench.write("a.seqn", "R00:00:01 NO_OP\n");
    let report = bench.run_json("validate . a.seqn --for 2s", FAILURE);
    assert_eq!(report["violations"][0]["rule"], "BOUNDED");
    assert_eq!(report["violations"][1]["rule"], "COUNTED");
}

#[test]
fn a_watched_address_with_no_memory_is_an_error() {
    let script = r#"import "craft";
        on_change("cpu[0x90]", |value| ());
        run_for("2 ms");
        unsplice("cpu.memory", "ram.bus");
        splice("cpu.memory", "ram.bus", #{ size: 0x90 });
        run_for("1 ms");"#;
    let output = overlay("").run_script(script);
    output.assert_ends(INPUT_ERROR, &["`cpu[0x90]`", "no memory there"]);
}

#[test]
fn a_trace_of_accesses_follows_an_address() {
    let trace = "trace . --for 2ms --accesses 'cpu[0x80]'";
    overlay("")
        .run_quoted(trace, "")
        .assert_ends(SUCCESS, &["`ram`"]);
}

#[test]
fn what_cannot_follow_an_address_says_so() {
    for command in [
        "trace . --for 2ms --variables 'cpu[0x80]'",
        "diff . . --for 2ms --only 'cpu[0x80]'",
    ] {
        let output = overlay("").run_quoted(command, "");
        output.assert_ends(INPUT_ERROR, &["`cpu[0x80]`", "cannot follow"]);
    }
}

#[test]
fn a_comparison_finds_a_poke_just_before_a_rewiring() {
    let diff = "diff . --for 2ms --other-fault 'ram[0xA0].bit0@0.9ms'";
    let report = overlay("").run_json(diff, FAILURE);
    assert_eq!(report["differences"][0]["path"], "ram.data[0x00A0]");
    assert_eq!(report["differences"][0]["nanoseconds"], 900_000);
}

#[test]
fn a_tap_is_named_where_it_keeps_a_splice_from_being_removed() {
    let output = overlay(r#"tap("probe", "cpu.memory", "rom.bus");"#)
        .run_script(r#"import "craft"; run_for("2 ms");"#);
    output.assert_ends(INPUT_ERROR, &["joined through the tap `probe`"]);
}

#[test]
fn code_that_is_overwritten_through_taps_is_blamed_on_the_processor() {
    let craft = r#"
        create("cdp1802", "cpu");
        create("ram", "ram", #{ size: 256 });
        splice("cpu.memory", "ram.bus");
        tap("near", "cpu.memory", "ram.bus");
        tap("far", "near.outlet", "ram.bus");
        load("ram", "a.asm");
        define_command("NO_OP", #{});
        mission(#{
            epoch: "2030-001T00:00:00",
            encode: |command| [0],
            deliver: |command| command_executed(command.tag),
        });"#;
    let bench = Bench::with(&[
        ("craft.rhai", craft),
        ("a.asm", " LDI 7\n STR 2\n IDL\n"),
        ("a.seqn", "R00:00:01 NO_OP\n"),
    ]);
    let output = bench.run("validate . a.seqn");
    output.assert_ends(FAILURE, &["`cpu` wrote 0x07 over 0xF8"]);
}
