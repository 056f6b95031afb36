//! No change to flight code passes, whether or not the changed instruction ever runs.

use crate::bench::Bench;

/// Prints the address and the value of each instruction byte of one module.
const LIST_CODE: &str = r#"
    import "galileo";
    for range in code_ranges("llm2a") {
        for address in range { print(`${address} ${peek(`llm2a.ram.data[${address}]`)}`); }
    }"#;

#[test]
fn no_flight_passes_that_changes_one_instruction_byte_of_a_module() {
    let bench = Bench::with(&[("list.rhai", LIST_CODE)]);
    let listing = bench.run("run list.rhai");
    let code = Vec::from_iter(listing.out.lines().map(|line| {
        let (address, value) = line.split_once(' ').unwrap();
        (
            address.parse::<u16>().unwrap(),
            value.parse::<u8>().unwrap(),
        )
    }));
    assert!(code.len() > 100, "{}", listing.err);

    let fly = |address: u16, value: u8| {
        bench.write(
            "a.seqn",
            &format!("R1 MEM_WRITE \"LLM2A\" {address} {value}"),
        );
        bench.validate("galileo a.seqn --for 2s")
    };
    for &(address, value) in &code {
        let report = fly(address, value ^ (1 << (address % 8)));
        let overwrite = report
            .violations
            .iter()
            .find(|violation| violation.rule == "CODE_OVERWRITTEN");
        assert_eq!(report.verdict, "fail", "address {address:#06X}");
        assert_eq!(
            overwrite.and_then(|violation| violation.line),
            Some(1),
            "address {address:#06X}"
        );
    }

    let (address, unchanged) = code[code.len() / 2];
    assert_eq!(fly(address, unchanged).verdict, "pass");
}
