//! Tests that no change to flight code passes, whether or not the changed instruction ever runs.
//!
//! Each byte is changed by a `MEM_WRITE` command to `llm2a`, a computer of the Galileo-like craft.
//! `flatsat validate` must then fail the flight, and blame that command's line. A `Bench` is a
//! scratch folder in which the binary runs.

use serde::Deserialize;

use crate::bench::Bench;

/// A script that prints a [`CodeByte`] for each instruction byte of one of Galileo's computers.
const LIST_CODE: &str = r#"
    import "galileo";
    for range in code_ranges("llm2a") {
        for address in range {
            print(#{ address: address, value: peek(`llm2a.ram.data[${address}]`) }.to_json());
        }
    }"#;

#[derive(Clone, Copy, Deserialize)]
struct CodeByte {
    address: u16,
    value: u8,
}

#[test]
fn no_flight_passes_that_changes_one_instruction_byte_of_a_computer() {
    let bench = Bench::with(&[("list.rhai", LIST_CODE)]);
    let listing = bench.run("run list.rhai");
    let code: Vec<CodeByte> = listing
        .stdout
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert!(code.len() > 100, "{}", listing.stderr);

    let fly_write = |address: u16, value: u8| {
        bench.write(
            "a.seqn",
            &format!(r#"R1 MEM_WRITE "LLM2A" {address} {value}"#),
        );
        bench.validate("galileo a.seqn --for 2s")
    };
    for &CodeByte { address, value } in &code {
        let flipped_bit = 1 << (address % 8);
        let report = fly_write(address, value ^ flipped_bit);
        assert_eq!(report.verdict, "fail", "address {address:#06X}");
        let overwrite = report.violations_of("CODE_OVERWRITTEN")[0];
        assert_eq!(overwrite.line, Some(1), "address {address:#06X}");
    }

    // To write a byte's own value changes nothing.
    let unchanged = code[code.len() / 2];
    fly_write(unchanged.address, unchanged.value).assert_passes();
}
