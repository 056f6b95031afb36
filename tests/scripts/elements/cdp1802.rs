//! The CDP1802 as an element: its timing after a reset, and its pins.
//!
//! `assert_passes` runs a Rhai script, and asserts that the script's own assertions hold. In a
//! script, `assert_is(path, value)` asserts the value of the variable at `path`.
//! `create_computer()` creates a CDP1802 `cpu` with 256 bytes of `ram`. Its clock has 8 MHz, so a
//! machine cycle takes 1 us.

use crate::support::assert_passes;

/// At 8 MHz nine clocks take 1,125 ns. A step halts 1 ns after the start of its instruction.
#[test]
fn the_processor_spends_nine_clocks_after_a_reset() {
    assert_passes(
        r#"
        const NOP = 0xC4;
        const SET_Q = 0x7B;
        const IDLE = 0x00;
        fn start_of_next_instruction() {
            step("cpu", 1);
            now() - 1
        }
        create_computer();
        poke("ram.data", [NOP, SET_Q, IDLE]);
        assert_equal(start_of_next_instruction(), 1125);
        // A NOP takes three machine cycles.
        assert_equal(start_of_next_instruction(), 4125);
        run_until("1 ms");
        // A cycle starts each microsecond, from 1.125 us to 999.125 us.
        assert_is("cpu.cycles", 999);

        reset("cpu");
        assert_is("cpu.q", 0);
        assert_equal(start_of_next_instruction(), 1_001_125);
        "#,
    );
}

/// The program raises Q, raises its own flag EF3 and waits for it, and then interrupts itself. The
/// handler reads the port, on which Q shows as bit 7.
#[test]
fn the_processors_pins_reach_its_ports() {
    assert_passes(
        r#"
        const SET_Q = 0x7B;
        const OUTPUT_TO_4 = 0x64;
        const INPUT_FROM_4 = 0x6C;
        const BRANCH_UNLESS_EF3 = 0x3E;
        const IDLE = 0x00;
        const HANDLER = 16;
        const STACK = 32;
        create_computer();
        create("io_port", "port");
        splice("cpu.io", "port.registers", #{ at: 4 });
        splice("cpu.q", "port.input7");
        splice("port.out0", "cpu.ef3");
        splice("port.out1", "cpu.interrupt");
        // The branch is at address 3, so it jumps to itself until EF3 is high.
        let program = [SET_Q, OUTPUT_TO_4, 0b01, BRANCH_UNLESS_EF3, 3, OUTPUT_TO_4, 0b10];
        poke("ram.data", program);
        poke(`ram.data[${HANDLER}]`, [INPUT_FROM_4, IDLE]);
        // An interrupt makes R1 the program counter, and R2 the data pointer.
        poke("cpu.r[1]", HANDLER);
        poke("cpu.r[2]", STACK);

        run_for("1 ms");
        assert_is("cpu.p", 1);
        assert_is("cpu.r[0]", program.len());
        assert_is(`ram.data[${STACK}]`, 1 << 7);
        "#,
    );
}
