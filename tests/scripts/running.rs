//! Running and stepping a craft, timed events, the faults of guest code, and assertions.
//!
//! *Guest code* is the program of an emulated processor, and a *fault* is here a mistake of that
//! program. A fault's *policy* says whether it is ignored, warned of, halts the run or fails it. A
//! *digest* is a hash of a craft's whole state.
//!
//! `create_computer()` creates a CDP1802 `cpu` with 256 bytes of `ram`. `assert_passes` runs a Rhai
//! script, and asserts that the script's own assertions hold. `assert_ends` asserts the exit
//! status, and that the messages have each of the given texts.

use crate::folder::Output;
use crate::support::{FAILED, assert_passes, run_script};

#[test]
fn events_go_by_time_and_then_by_creation() {
    let script = r#"
        let beat = every("2 s", || print(`beat at ${now() / 1e9} s`));
        at("2 s", || print("single event"));
        at("5 s", || {
            remove_event(beat);
            after("1 s", || halt());
        });
        run_until("2 s");
        print("paused");
        let has_run_to_the_end = run_for("1 min");
        assert(!has_run_to_the_end);
        assert_equal(now(), 6_000_000_000);
    "#;
    run_script(script).assert_prints(&["paused", "beat at 2.0 s", "single event", "beat at 4.0 s"]);
}

/// The memory is all zeros, and 0 is the CDP1802's instruction IDL, so the first instruction idles.
#[test]
fn step_gives_up_on_an_idle_processor() {
    run_script(r#"create_computer(); step("cpu", 3, "1 s");"#)
        .assert_ends(FAILED, &["script.rhai:1", "ran 1 of 3 instructions"]);
}

#[test]
fn the_digest_follows_the_state() {
    assert_passes(
        r#"
        create_computer();
        run_for(1);
        let first_digest = digest();
        poke("ram.data[9]", 1);
        assert(digest() != first_digest);
        poke("ram.data[9]", 0);
        assert(digest() == first_digest);
        "#,
    );
}

/// A CDP1802 instruction that causes one kind of fault.
struct FaultyInstruction {
    fault_kind: &'static str,
    opcode: u8,
    message: &'static str,
}

const FAULTY_INSTRUCTIONS: [FaultyInstruction; 3] = [
    FaultyInstruction {
        fault_kind: "illegal_instruction",
        opcode: 0x68,
        message: "illegal opcode 68 at address 0x0001",
    },
    FaultyInstruction {
        fault_kind: "unmapped",
        opcode: 0x04, // Load via R4.
        message: "read of unmapped memory at address 0x2000, by the instruction at 0x0001",
    },
    FaultyInstruction {
        fault_kind: "read_only",
        opcode: 0x55, // Store via R5.
        message: "write to read-only `rom` at address 0x1000, by the instruction at 0x0001",
    },
];

impl FaultyInstruction {
    /// Runs the instruction under `policy`. It starts at 4,125 ns, after the 1,125 ns of the reset
    /// and a NOP of 3 us. The script asks for a run of 1 ms, and prints the time at which the run
    /// really ended.
    fn run_with_policy(&self, policy: &str) -> Output {
        let Self {
            fault_kind, opcode, ..
        } = self;
        run_script(&format!(
            r#"
            const NOP = 0xC4;
            create_computer();
            create("rom", "rom", #{{ size: 1 }});
            splice("cpu.memory", "rom.bus", #{{ at: 0x1000 }});
            poke("ram.data", [NOP, {opcode}]);
            poke("cpu.r[4]", 0x2000);
            poke("cpu.r[5]", 0x1000);
            on_fault("{fault_kind}", "{policy}", "cpu");
            run_for("1 ms");
            print(now());
            "#
        ))
    }
}

#[test]
fn a_fault_names_its_element_time_and_address_and_obeys_its_policy() {
    const END_OF_RUN: &str = "1000000";
    const JUST_AFTER_FAULT: &str = "4126";
    for instruction in FAULTY_INSTRUCTIONS {
        let message = format!("`cpu` at 0.000004125 s: {}", instruction.message);

        let ignored = instruction.run_with_policy("ignore");
        ignored.assert_prints(&[END_OF_RUN]);
        assert_eq!(ignored.err, "");

        let warned = instruction.run_with_policy("warn");
        warned.assert_prints(&[END_OF_RUN]);
        warned.assert_warns(&["warning", &message]);

        let halted = instruction.run_with_policy("halt");
        halted.assert_prints(&[JUST_AFTER_FAULT]);
        halted.assert_warns(&["halt", &message]);

        instruction
            .run_with_policy("fail")
            .assert_ends(FAILED, &[&message]);
    }
}

#[test]
fn a_fault_that_repeats_is_shown_only_20_times() {
    let output = run_script(
        r#"
        const ILLEGAL = 0x68;
        const BRANCH = 0x30;
        create_computer();
        poke("ram.data", [ILLEGAL, BRANCH, 0]);
        run_for("0.1 s");
        "#,
    );
    assert_eq!(output.err.lines().count(), 20);
    output.assert_warns(&["more of these are not shown"]);
}

#[test]
fn a_failed_assertion_fails_the_run_with_its_line() {
    run_script("assert(true);\nassert(1 > 2, \"order\");")
        .assert_ends(FAILED, &["script.rhai:2", "assertion failed: order"]);
}

/// Flatsat replaces Rhai's own mathematics with that of `libm`.
#[test]
fn scripts_have_mathematical_functions() {
    assert_passes(
        r#"
        assert_equal(sin(0.0), 0.0);
        assert_equal(2.0 ** 3, 8.0);
        assert_equal(hypot(3.0, 4.0), 5.0);
        assert_equal(log(100.0), 2.0);
        assert_equal(2 ** 3, 8);
        assert_equal(type_of(2 ** 3), "i64");
        "#,
    );
}
