//! Scripts use 32-bit address ports and large memories: `ram`, taps, and scripted masters, targets
//! and registers.
//!
//! A *master* makes reads and writes, and a *target* answers them. `splice` connects two ports, and
//! a *tap* is put into such a connection to alter what passes.

use std::path::Path;
use std::sync::Arc;

use flatsat_base::Result;
use flatsat_executive::{Console, Environment, Notice, Settings, Simulation};
use parking_lot::Mutex;

/// Keeps what a script prints, and its notices.
#[derive(Default)]
struct Transcript(Mutex<Vec<String>>);

impl Console for Transcript {
    fn print(&self, line: &str) {
        self.0.lock().push(line.into());
    }

    fn notice(&self, notice: Notice) {
        self.0.lock().push(notice.to_string());
    }
}

/// Runs a script on this thread alone, and gives the lines that it showed.
fn run(script: &str) -> Result<Vec<String>> {
    let transcript = Arc::new(Transcript::default());
    let mut settings = Settings::new(Environment::new(transcript.clone()));
    settings.machine.threads = 1;
    Simulation::new(settings, |_| {}).run_source(Path::new("test.rhai"), script)?;
    let lines = transcript.0.lock().clone();
    Ok(lines)
}

/// Runs a craft in which the big-endian master `m` runs `accesses` when it starts. The script
/// `targets` comes before that, and the script `checks` after it.
fn run_master(targets: &str, accesses: &str, checks: &str) -> Result<Vec<String>> {
    run(&format!(
        r#"
        define_element("master", #{{
            outputs: #{{ bus: #{{ type: "address", width: 32, size: 1 << 32, byte_order: "big" }} }},
            timers: #{{ begin: || {{ {accesses} }} }},
            start: || set_timer("begin", "1 us"),
        }});
        create("master", "m");
        {targets}
        run_for("1 ms");
        {checks}
        "#
    ))
}

const RAM: &str = r#"
    create("ram", "ram", #{ size: 256 << 20, width: 32 });
    splice("m.bus", "ram.bus", #{ at: 0xF000_0000 });
"#;

#[test]
fn a_master_reads_and_writes_each_size_up_to_the_last_address() {
    let accesses = r#"
        write("bus", 0xFFFF_FFF8, 0x8899_AABB);
        write("bus", 0xFFFF_FFFC, 0xCCDD, 2);
        write("bus", 0xFFFF_FFFF, 0xEE, 1);
        print(read("bus", 0xFFFF_FFFC).to_hex());
        print(read("bus", 0xFFFF_FFF8, 8).to_hex());
    "#;
    let first_byte = r#"print(peek("ram.data[0xFFFFFF8]").to_hex());"#;
    let lines = run_master(RAM, accesses, first_byte).unwrap();
    assert_eq!(lines, ["ccdd00ee", "8899aabbccdd00ee", "88"]);
}

#[test]
fn a_tap_keeps_the_size_and_the_byte_order_and_flips_within_the_size() {
    let tapped = format!(r#"{RAM} tap("t", "m.bus", "ram.bus", #{{ flip: 0x1_0001 }});"#);
    let accesses =
        r#"write("bus", 0xF000_0000, 0x1122_3344); write("bus", 0xF000_0004, 0x5566, 2);"#;
    let bytes = r#"for address in 0..7 { print(peek(`ram.data[${address}]`).to_hex()); }"#;
    let lines = run_master(&tapped, accesses, bytes).unwrap();
    // The tap turns 0x11223344 into 0x11233345. The 2-byte write has no bit 16, so 0x5566 becomes
    // 0x5567, and the byte after it stays 0.
    assert_eq!(lines, ["11", "23", "33", "45", "55", "67", "0"]);
}

#[test]
fn the_functions_of_a_32_bit_target_are_told_the_size() {
    let device = r#"
        define_element("device", #{ inputs: #{ bus: #{
            type: "address", width: 32, size: 0x100,
            read: |address, size| address * 10 + size,
            write: |address, value, size| print(`${size} bytes at ${address}: ${value}`),
        } } });
        create("device", "d");
        splice("m.bus", "d.bus", #{ at: 0x8000_0000 });
    "#;
    let accesses = r#"write("bus", 0x8000_0008, -1, 8); print(read("bus", 0x8000_0006, 2));"#;
    let lines = run_master(device, accesses, "").unwrap();
    // The read is of 2 bytes at the device's address 6, for which the device answers 6 * 10 + 2.
    assert_eq!(lines, ["8 bytes at 8: -1", "62"]);
}

const REGISTERS: &str = r#"
    define_element("device", #{ width: 32, registers: ["control", "count"] });
    create("device", "d");
    splice("m.bus", "d.registers");
"#;

#[test]
fn registers_of_32_bits_lie_four_bytes_apart() {
    let accesses = r#"write("bus", 4, 0xDEAD_BEEF); print(read("bus", 4).to_hex());"#;
    let fields = r#"print(peek("d.control")); print(peek("d.count").to_hex());"#;
    let lines = run_master(REGISTERS, accesses, fields).unwrap();
    assert_eq!(lines, ["deadbeef", "0", "deadbeef"]);
}

#[test]
fn an_access_to_part_of_a_register_is_a_fault_and_changes_nothing() {
    let accesses = r#"write("bus", 4, 0xFF, 1);"#;
    let lines = run_master(REGISTERS, accesses, r#"print(peek("d.count"));"#).unwrap();
    let [warning, count] = &lines[..] else {
        panic!("expected a warning and the count, not {lines:?}");
    };
    assert!(
        warning.contains("1-byte access to other than one whole register"),
        "{warning}"
    );
    assert_eq!(count, "0");
}

#[test]
fn a_wrong_size_or_value_is_refused() {
    for (access, cause) in [
        (
            r#"read("bus", 0xF000_0000, 3)"#,
            "1, 2, 4 or 8 bytes, not 3",
        ),
        (r#"write("bus", 0xF000_0000, 0x100, 1)"#, "which is 8 bits"),
        (r#"write("bus", 0xF000_0000, -1)"#, "which is 32 bits"),
        (r#"read("bus", 1 << 32)"#, "has no address 4294967296"),
    ] {
        let error = run_master(RAM, access, "").unwrap_err().to_string();
        assert!(error.contains(cause), "{access}: {error}");
    }
}

#[test]
fn the_whole_of_a_large_memory_cannot_be_peeked_or_watched() {
    for reading in [
        r#"peek("ram.data");"#,
        r#"on_change("ram.data", |data| ());"#,
    ] {
        let error = run_master(RAM, "", reading).unwrap_err().to_string();
        assert!(error.contains("give an index"), "{reading}: {error}");
    }
}

#[test]
fn a_minute_of_history_of_256_mib_takes_under_100_mb() {
    // Each second changes every block of the first MiB, and history takes a snapshot of it.
    let script = r#"
        define_element("writer", #{
            state: #{ seconds: 0 },
            outputs: #{ bus: #{ type: "address", width: 32, size: 1 << 32 } },
            timers: #{ fill: || {
                this.seconds += 1;
                for address in range(0, 1 << 20, 512) { write("bus", address, this.seconds); }
            } },
            start: || repeat_timer("fill", "1 s"),
        });
        create("writer", "w");
        create("ram", "ram", #{ size: 256 << 20, width: 32 });
        splice("w.bus", "ram.bus");
        keep_history("1 s");
        run_for("60.5 s");
        assert(history().snapshots >= 60);
        go_to("7.5 s");
        print(peek("ram.data[0xFFE00]"));
    "#;
    let allocations = allocation_counter::measure(|| assert_eq!(run(script).unwrap(), ["7"]));
    let peak = allocations.bytes_max;
    assert!(peak < 100_000_000, "it took {peak} bytes");
}
