//! Tests `diff`, `hunt` and `trace` on a craft with 256 MiB of RAM, which is too large to be read
//! as one list.
//!
//! `run_json` runs the binary with `--json`, asserts the given exit status, and returns the report.
//! `diff` exits with `FAILURE` if the crafts differ, and `hunt` does if it finds its instant.

use serde_json::json;

use crate::bench::Bench;
use crate::support::{FAILURE, SUCCESS};

/// After 1 s, `writer` stores the word 0x01020304 at the last four addresses of `big`.
const CRAFT: &str = r#"
    define_element("writer", #{
        outputs: #{ memory: #{ type: "address", width: 32, size: 0x10000000, byte_order: "big" } },
        start: || set_timer("store", "1 s"),
        timers: #{ store: || write("memory", 0xFFFFFFC, 0x01020304) },
    });
    create("ram", "big", #{ size: 0x10000000, width: 32 });
    create("writer", "writer");
    splice("writer.memory", "big.bus");"#;

/// Returns a bench whose `a.rhai` is [`CRAFT`], and whose `b.rhai` is that with more statements.
fn crafts(more_in_second: &str) -> Bench {
    let second = format!("{CRAFT}\n{more_in_second}");
    Bench::with(&[("a.rhai", CRAFT), ("b.rhai", &second)])
}

#[test]
fn diff_finds_a_change_within_the_addresses_that_it_compares() {
    let bench = crafts(r#"at("2 s", || poke("big.data[0xF000000]", 7));"#);
    bench.run_json("diff a.rhai a.rhai --for 3s", SUCCESS);
    let report = bench.run_json("diff a.rhai b.rhai --for 3s", FAILURE);
    assert_eq!(report["differences"][0]["path"], "big.data[0xF000000]");

    let elsewhere = bench.run("diff a.rhai b.rhai --for 3s --only big.data[0..15]");
    elsewhere.assert_ends(SUCCESS, &["No difference in 1 path up to"]);
}

#[test]
fn diff_counts_the_compared_addresses_that_differ_before_the_run() {
    let bench = crafts(r#"poke("big.data[5]", 1); poke("big.data[0x8000FFF]", [1, 0, 3]);"#);
    let whole = bench.run_json("diff a.rhai b.rhai --for 3s", SUCCESS);
    assert_eq!(whole["unequal_memories"], json!([["big.data", 3]]));
    let part = bench.run_json("diff b.rhai a.rhai --for 3s --only big.data[0..6]", SUCCESS);
    assert_eq!(part["unequal_memories"], json!([["big.data", 1]]));
}

#[test]
fn a_word_that_both_crafts_write_over_unequal_bytes_is_no_difference() {
    // The word's first byte is equal in both crafts. In the second, the write changes nothing.
    let bench = crafts(r#"poke("big.data[0xFFFFFFC]", [1, 2, 3, 4]);"#);
    bench.write(
        "a.rhai",
        &format!(r#"{CRAFT} poke("big.data[0xFFFFFFC]", 1);"#),
    );
    bench.run_json("diff a.rhai b.rhai --for 3s", SUCCESS);
}

#[test]
fn hunt_and_trace_see_a_write_to_the_last_address() {
    let bench = crafts("");
    let hunt = r#"hunt a.rhai --for 3s --when 'peek("big.data[0xFFFFFFF]") == 4'"#;
    assert_eq!(bench.run_json(hunt, FAILURE)["nanoseconds"], 1_000_000_000);

    let trace = bench.run("trace a.rhai --for 3s --variables big.data[0xFFFFFFC..=0xFFFFFFF]");
    trace.assert_ends(SUCCESS, &["big.data[268435455]"]);
}
