//! Running, stepping, events, faults and assertions.

use crate::run;

#[test]
fn events_go_by_time_then_by_creation() {
    run(
        r#"let beat = every("2 s", || print(`beat ${now()}`)); at("2 s", || print("at"));
        at("5 s", || { remove_event(beat); after("1 s", || halt()); });
        run_until("2 s"); print("paused"); print(run_for("1 min")); print(now());"#,
    )
    .prints("paused|beat 2000000000|at|beat 4000000000|false|6000000000");
}

#[test]
fn step_gives_up_on_an_idle_processor() {
    run(r#"COMPUTER step("cpu", 3, "1 s");"#).ends(1, &["a.rhai:1", "ran 1 of 3 instructions"]);
}

#[test]
fn the_digest_follows_the_state() {
    run(r#"COMPUTER run_for(1); let first = digest(); poke("ram.data[9]", 1); print(digest() == first);
        poke("ram.data[9]", 0); print(digest() == first);"#)
    .prints("false|true");
}

#[test]
fn a_fault_names_element_time_and_address_and_obeys_its_policy() {
    for (kind, opcode, message) in [
        (
            "illegal_instruction",
            0x68,
            "illegal opcode 68 at address 0x0001",
        ),
        (
            "unmapped",
            0x04,
            "read of unmapped memory at address 0x2000, by the instruction at 0x0001",
        ),
        (
            "read_only",
            0x55,
            "write to read-only `rom` at address 0x1000, by the instruction at 0x0001",
        ),
    ] {
        let with = |policy: &str| {
            run(&format!(
                r#"COMPUTER create("rom", "rom", #{{ size: 1 }}); splice("cpu.memory", "rom.bus", #{{ at: 0x1000 }});
                poke("ram.data", [0xC4, {opcode}]); poke("cpu.r[4]", [0x2000, 0x1000]);
                on_fault("{kind}", "{policy}", "cpu"); run_for("1 ms"); print(now());"#
            ))
        };
        let message = format!("`cpu` at 0.000004125 s: {message}");
        assert_eq!(with("ignore").prints("1000000").err, "");
        with("warn")
            .prints("1000000")
            .ends(0, &["warning", &message]);
        with("halt").prints("4126").ends(0, &["halt", &message]);
        with("fail").ends(1, &[&message]);
    }
}

#[test]
fn wild_code_does_not_flood_the_terminal() {
    let output = run(r#"COMPUTER poke("ram.data", [0x68, 0x30, 0]); run_for("0.1 s");"#);
    assert_eq!(output.err.lines().count(), 20);
    output.ends(0, &["more of these are not shown"]);
}

#[test]
fn a_failed_assertion_is_a_finding() {
    run("assert(true);\nassert(1 > 2, \"order\");")
        .ends(1, &["a.rhai:2", "assertion failed: order"]);
}

#[test]
fn mathematics_is_at_hand() {
    run("print([sin(0.0), 2.0 ** 3, hypot(3.0, 4.0), log(100.0), 2 ** 3]);")
        .prints("[0.0, 8.0, 5.0, 2.0, 8]");
}
