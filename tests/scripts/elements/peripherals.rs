//! Memories, clocks, timers, parallel ports and the interrupt combiner.
//!
//! `assert_passes` runs a Rhai script, and asserts that the script's own assertions hold. In a
//! script, `assert_is(path, value)` asserts the value of the variable at `path`. `create_master()`
//! creates a stand-in for a processor, whose `write_byte` and `read_byte` reach whatever is spliced
//! to `master.bus`. `create_computer()` creates a CDP1802 `cpu` with 256 bytes of `ram`.

use crate::support::{assert_passes, run_script};

#[test]
fn a_ram_refuses_writes_to_its_protected_blocks() {
    let script = r#"
        create_master();
        create("ram", "ram", #{ size: 4, block: 2 });
        // Each bit protects a block of two bytes: at first the block of the addresses 2 and 3.
        create("latch", "protection", #{ bits: 2, initial: 0b10 });
        splice("protection.out", "ram.protect");
        splice("master.bus", "ram.bus");
        for address in 0..4 {
            write_byte(address, 1);
        }
        assert_is("ram.data", [1, 1, 0, 0]);

        poke("protection.output", 0b01);
        write_byte(0, 2);
        write_byte(3, 2);
        assert_is("ram.data", [1, 1, 0, 2]);
    "#;
    run_script(script).assert_warns(&["read-only `ram` at address 0x0002"]);
}

#[test]
fn a_rom_can_be_poked_but_not_written() {
    let script = r#"
        create_master();
        create("rom", "rom", #{ size: 1 });
        splice("master.bus", "rom.bus", #{ at: 9 });
        poke("rom.data[0]", 5);
        write_byte(9, 6);
        assert_equal(read_byte(9), 5);
    "#;
    run_script(script).assert_warns(&["read-only `rom` at address 0x0009"]);
}

#[test]
fn a_clock_keeps_its_phase_and_does_not_drift() {
    assert_passes(
        r#"
        create("clock", "clock", #{ period: "15 Hz", phase: "5 ns" });
        let times = [];
        on_condition(value("clock.ticks") == 1500, || times.push(now()));
        run_for("101 s");
        // 1,500 ticks at 15 Hz take 100 s, to which the phase adds 5 ns.
        assert_equal(times, [100_000_000_005]);
        "#,
    );
}

#[test]
fn a_timer_counts_down_once_or_over_and_over() {
    assert_passes(
        r#"
        const CONTROL = 0;
        const LOW_BYTE = 1;
        const HIGH_BYTE = 2;
        const RUN = 1;
        const REPEAT = 2;
        const EXPIRED = 4;
        create_master();
        create("timer", "timer", #{ clock: "1 MHz" });
        splice("master.bus", "timer.registers");
        create("interrupts", "interrupts");
        splice("timer.tick", "interrupts.pulse1");

        write_byte(LOW_BYTE, 300 % 256);
        write_byte(HIGH_BYTE, 300 / 256);
        write_byte(CONTROL, RUN);
        run_for("40 us");
        // The timer counts down from 300, by one each microsecond.
        assert_equal(read_byte(LOW_BYTE), 260 % 256);
        assert_equal(read_byte(HIGH_BYTE), 260 / 256);

        // The first read of the control register clears its flag.
        run_for("261 us");
        assert_equal(read_byte(CONTROL), EXPIRED);
        assert_equal(read_byte(CONTROL), 0);
        assert_is("interrupts.pending", 1 << 1);

        write_byte(CONTROL, RUN + REPEAT);
        run_for("610 us");
        // The 610 us are two whole periods of 300 us, and 10 us of a third.
        assert_is("timer.count", 290);
        assert_equal(read_byte(CONTROL), RUN + REPEAT + EXPIRED);
        "#,
    );
}

#[test]
fn a_latch_reads_back_and_a_port_reads_its_inputs() {
    assert_passes(
        r#"
        const LATCH_LOW_BYTE = 0;
        const LATCH_HIGH_BYTE = 1;
        const PORT = 2;
        create_master();
        create("latch", "latch", #{ bits: 12 });
        create("io_port", "port");
        splice("master.bus", "latch.registers");
        splice("master.bus", "port.registers", #{ at: PORT });
        splice("latch.out11", "port.input2");

        write_byte(LATCH_LOW_BYTE, 0x34);
        write_byte(LATCH_HIGH_BYTE, 0xFF);
        // The latch has 12 bits, so it keeps only four of the high byte.
        assert_equal(read_byte(LATCH_HIGH_BYTE), 0x0F);
        assert_is("latch.output", 0xF34);

        write_byte(PORT, 9);
        assert_equal(read_byte(PORT), 1 << 2);
        assert_is("port.output", 9);
        "#,
    );
}

#[test]
fn the_interrupt_combiner_latches_pulses_follows_levels_and_masks() {
    assert_passes(
        r#"
        const PENDING = 0;
        const ENABLED = 1;
        create_master();
        create_computer();
        create("interrupts", "interrupts");
        splice("master.bus", "interrupts.registers");
        splice("interrupts.out", "cpu.ef1");

        // A read clears the bit of the pulse, and not that of the level.
        inject("interrupts.pulse0");
        inject("interrupts.line2", 1);
        assert_equal(read_byte(PENDING), 0b101);
        assert_equal(read_byte(PENDING), 0b100);
        assert_is("cpu.ef1", 1);

        write_byte(ENABLED, 0b011);
        assert_is("cpu.ef1", 0);
        inject("interrupts.line2", 0);
        assert_equal(read_byte(PENDING), 0);
        "#,
    );
}
