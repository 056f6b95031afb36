//! `summit_bypass`, against the chip and bus that it stands for.

use crate::check;

const CHIP: &str = r#"create("summit", "chip"); create("mil1553_bus", "bus");
    for name in ["chip", "gyro", "wheel"] { splice("bus.stubs", `${name}.bus`) }"#;

const BYPASS: &str = r#"create("summit_bypass", "chip");
    splice("chip.units", "gyro.registers", #{ at: 32 }); splice("chip.units", "wheel.registers", #{ at: 64 });"#;

/// Runs a list at 0x40 twice, and prints the gyro's data and the wheel's orders.
fn run_list(controller: &str, list: &str) -> String {
    check(&format!(
        r#"create("gyro", "gyro", #{{ address: 1, noise: 1e-6 }}); create("reaction_wheel", "wheel", #{{ address: 2 }}); {controller}
        create("ram", "ram", #{{ size: 65536, width: 16 }}); splice("chip.memory", "ram.bus");
        define_element("cpu", #{{
            outputs: #{{ io: #{{ type: "address", size: 32, width: 16 }} }},
            inputs: #{{ start: #{{ type: "pulse", receive: || {{ write("io", 8, 0x40); write("io", 0, 0x8000) }} }} }},
        }}); create("cpu", "cpu"); splice("cpu.io", "chip.registers");
        for (block, n) in {list} {{ poke(`ram.data[${{0x40 + 8 * n}}]`, block) }}
        poke("ram.data[0x200]", [1234, 5]); inject("gyro.rate", [0.1, 0.2, 0.3]);
        for n in 0..2 {{ inject("cpu.start"); run_for("2 ms"); }}
        print([peek("ram.data").extract(0x100, 8), peek("wheel.orders")]);"#
    ))
}

#[test]
fn it_moves_the_same_words() {
    let list = "[[0x4000, 0x0C27, 0, 0x100], [0x2000, 0, 0, 0, 0, 0, 0x58], [0], [0x4000, 0x1022, 0, 0x200]]";
    let printed = run_list(BYPASS, list);
    assert!(
        printed.starts_with("[[1, 1525,") && printed.ends_with("[1234, 5, 0, 0]]\n"),
        "{printed}"
    );
    assert_eq!(printed, run_list(CHIP, list));
}

#[test]
fn a_mode_command_is_no_order() {
    let list = "[[0x4000, 0x1011, 0, 0x200], [0x4000, 0x0C01, 0, 0x100]]";
    assert_eq!(run_list(BYPASS, list), run_list(CHIP, list));
}

#[test]
fn a_list_that_never_ends_is_left() {
    run_list(BYPASS, "[[0x2000, 0, 0, 0, 0, 0, 0x40]]");
}
