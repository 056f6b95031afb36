//! A `summit_bypass` stands for a SuMMIT chip (a MIL-STD-1553 bus controller) together with its
//! bus. It reaches the units' registers directly, and must move the same words as the chip does.
//!
//! A *unit* is a sensor or actuator, here a gyro or a wheel. An *order* is a 16-bit word that
//! commands one. The chip runs a *list* of command blocks from its memory, each of which sends a
//! message or jumps. `assert_passes` runs a Rhai script that must succeed, and returns what it
//! printed.

use serde_json::{Value as Json, json};

use crate::support::assert_passes;

const CHIP_ON_A_BUS: &str = r#"
    create("summit", "chip");
    create("mil1553_bus", "bus");
    for name in ["chip", "gyro", "wheel"] {
        splice("bus.stubs", `${name}.bus`);
    }
"#;

/// The bypass expects the registers of the terminal with bus address N at address 32 times N.
const BYPASS: &str = r#"
    create("summit_bypass", "chip");
    splice("chip.units", "gyro.registers", #{ at: 32 });
    splice("chip.units", "wheel.registers", #{ at: 64 });
"#;

const UNITS: &str = r#"
    create("gyro", "gyro", #{ address: 1, noise: 1e-6 });
    create("reaction_wheel", "wheel", #{ address: 2 });
"#;

/// Has the chip run the command blocks in `blocks` twice, and prints what they have moved.
const RUN_LIST_TWICE: &str = r#"
    create("ram", "ram", #{ size: 65536, width: 16 });
    splice("chip.memory", "ram.bus");
    define_element("cpu", #{
        outputs: #{ io: #{ type: "address", size: 32, width: 16 } },
        inputs: #{
            start: #{
                type: "pulse",
                receive: || {
                    write("io", 8, 0x40); // The address of the first block.
                    write("io", 0, 0x8000); // Start.
                },
            },
        },
    });
    create("cpu", "cpu");
    splice("cpu.io", "chip.registers");
    for (block, index) in blocks {
        poke(`ram.data[${0x40 + 8 * index}]`, block);
    }
    poke("ram.data[0x200]", [1234, 5]);
    inject("gyro.rate", [0.1, 0.2, 0.3]);
    for run in 0..2 {
        inject("cpu.start");
        run_for("2 ms");
    }
    let moved = #{ from_gyro: peek("ram.data").extract(0x100, 8), to_wheel: peek("wheel.orders") };
    print(moved.to_json());
"#;

/// The addresses in the script's memory of the list, and of the data from the gyro and to the
/// wheel.
const LIST: u16 = 0x40;
const GYRO_DATA: u16 = 0x100;
const WHEEL_DATA: u16 = 0x200;

/// The eight words of one of the chip's command blocks.
type Block = [u16; 8];

const END_OF_LIST: Block = [0; 8];

/// A block that sends a 1553 command word, and has its data at `data_address`.
fn execute(command_word: u16, data_address: u16) -> Block {
    // The words are the control word, whose opcode 4 means to send, the command, a second command
    // that is not used here, and the data's address.
    [0x4000, command_word, 0, data_address, 0, 0, 0, 0]
}

/// A block that goes on with the block at `index` in the list.
fn go_to(index: u16) -> Block {
    // Opcode 2 means to go to the address in word 6.
    [0x2000, 0, 0, 0, 0, 0, LIST + 8 * index, 0]
}

/// Runs the blocks on [`BYPASS`] or [`CHIP_ON_A_BUS`], and returns the words that came from the
/// gyro and went to the wheel.
fn moved_words(controller: &str, blocks: &[Block]) -> Json {
    let script = format!("{UNITS} {controller} let blocks = {blocks:?}; {RUN_LIST_TWICE}");
    serde_json::from_str(&assert_passes(&script)).unwrap()
}

#[test]
fn the_bypass_moves_the_same_words_as_the_chip() {
    const READ_7_WORDS_FROM_GYRO: u16 = 0x0C27;
    const SEND_2_WORDS_TO_WHEEL: u16 = 0x1022;
    let blocks = [
        execute(READ_7_WORDS_FROM_GYRO, GYRO_DATA),
        go_to(3),
        END_OF_LIST,
        execute(SEND_2_WORDS_TO_WHEEL, WHEEL_DATA),
    ];
    let moved = moved_words(BYPASS, &blocks);

    let powered_status = 1;
    // The script gives the gyro 0.1 rad/s about x, and a reading is in units of 1e-9 rad/s.
    let high_word_of_x_rate = 100_000_000 >> 16;
    assert_eq!(moved["from_gyro"][0], powered_status);
    assert_eq!(moved["from_gyro"][1], high_word_of_x_rate);
    assert_eq!(moved["to_wheel"], json!([1234, 5, 0, 0]));
    assert_eq!(moved, moved_words(CHIP_ON_A_BUS, &blocks));
}

#[test]
fn a_mode_command_is_not_taken_for_an_order() {
    const SYNCHRONISE_WHEEL_WITH_DATA: u16 = 0x1011;
    const SYNCHRONISE_GYRO: u16 = 0x0C01;
    let blocks = [
        execute(SYNCHRONISE_WHEEL_WITH_DATA, WHEEL_DATA),
        execute(SYNCHRONISE_GYRO, GYRO_DATA),
    ];
    assert_eq!(
        moved_words(BYPASS, &blocks),
        moved_words(CHIP_ON_A_BUS, &blocks)
    );
}

#[test]
fn a_list_that_never_ends_does_not_hang_the_run() {
    let moved = moved_words(BYPASS, &[go_to(0)]);
    assert_eq!(moved["to_wheel"], json!([0, 0, 0, 0]));
}
