//! Tests that whatever observes a write sees what the memory comes to hold, where a bit is stuck.
//!
//! `computer(board, program)` is a scratch folder with a `cpu` that runs the program. `run_json`
//! runs the binary with `--json`, asserts the given exit status, and returns the report. `diff`
//! exits with `FAILURE` if the crafts differ, and its `causes[1]` is the cause in the second craft.

use crate::bench::Bench;
use crate::support::{BOARD_1802, FAILURE, computer};

/// A program that stores 0x7B at the address 0x80, once.
const STORE: &str = " LOAD 2,80H\n LDI 7BH\n STR 2\nSTOP BR STOP\n";

#[test]
fn a_comparison_finds_a_write_that_a_stuck_bit_has_changed_and_names_the_fault() {
    let poking = format!(r#"{BOARD_1802} at("1 ms", || poke("ram.data[0x80]", 0x7B));"#);
    for bench in [computer(BOARD_1802, STORE), computer(&poking, " IDL\n")] {
        let diff = "diff . --for 2ms --other-fault 'ram[0x80].bit0=0'";
        let report = bench.run_json(diff, FAILURE);
        let difference = &report["differences"][0];
        assert_eq!(difference["path"], "ram.data[0x0080]");
        assert_eq!(difference["first"]["value"], 0x7B);
        assert_eq!(difference["second"]["value"], 0x7A);
        assert_eq!(
            report["causes"][1]["input"],
            "the fault `ram[0x80].bit0=0`, which stuck bit 0 in `ram`"
        );
    }
}

#[test]
fn a_comparison_names_the_fault_that_has_changed_a_variable() {
    for fault in [
        "ram[0x90].bit1@1ms",
        "cpu.r[7].bit1@1ms",
        "ram[0x90].bit1=1@1ms",
    ] {
        let diff = format!("diff . --for 2ms --other-fault '{fault}'");
        let report = computer(BOARD_1802, STORE).run_json(&diff, FAILURE);
        let input = report["causes"][1]["input"].as_str().unwrap();
        assert!(
            input.starts_with(&format!("the fault `{fault}`")),
            "{input}"
        );
    }
}

#[test]
fn monitors_and_history_show_the_value_that_was_stored() {
    computer(BOARD_1802, STORE).check_on_craft(
        r#"fault("ram[0x80].bit0=0");
        let values = [];
        on_write("ram[0x80]", |hit| values.push(hit.value));
        run_for("1 ms");
        assert_equal(values, [0x7A]);
        assert_equal(last_write("ram[0x80]").value, 0x7A);
        assert(last_change("ram[0x80]").text.contains("became 122"));

        poke("ram[0x80]", 0x11);
        run_for("1 ms");
        assert(last_change("ram[0x80]").input.ends_with("to 16"));"#,
    );
}

#[test]
fn a_monitor_sees_a_32_bit_word_as_its_stuck_bit_leaves_it() {
    Bench::empty().check_script(
        r#"define_element("master", #{
            outputs: #{ bus: #{ type: "address", width: 32, size: 256, byte_order: "big" } },
            timers: #{ begin: || write("bus", 0, 0x1122_3377) },
            start: || set_timer("begin", "1 us"),
        });
        create("master", "master");
        create("ram", "ram", #{ size: 256, width: 32 });
        splice("master.bus", "ram.bus");
        fault("ram[3].bit0=0");
        let values = [];
        on_write("ram[0..4]", |hit| values.push(hit.value));
        run_for("1 ms");
        assert_equal(values, [0x1122_3376]);"#,
    );
}
