//! Each built-in kind at work.

use crate::run;

#[test]
fn ram_protects_its_blocks_and_rom_all_of_itself() {
    run(r#"MASTER create("ram", "ram", #{ size: 4, block: 2 }); create("rom", "rom", #{ size: 1 });
        create("latch", "lock", #{ bits: 2, initial: 2 }); splice("lock.out", "ram.protect");
        splice("master.bus", "ram.bus"); splice("master.bus", "rom.bus", #{ at: 9 });
        for at in 0..4 { put(at, 1); } poke("lock.output", 1); put(0, 2); put(3, 2); print(peek("ram.data"));
        poke("rom.data[0]", 5); put(9, 6); show(9);"#)
    .prints("[1, 1, 0, 2]|5")
    .ends(0, &["read-only `ram` at address 0x0002", "read-only `rom` at address 0x0009"]);
}

#[test]
fn a_clock_keeps_its_phase_and_does_not_drift() {
    run(
        r#"create("clock", "c", #{ period: "15 Hz", phase: "5 ns" });
        on_condition(value("c.ticks") == 1500, || print(now())); run_for("101 s");"#,
    )
    .prints("100000000005");
}

#[test]
fn a_timer_counts_down_once_or_over_and_over() {
    run(
        r#"MASTER create("timer", "t", #{ clock: "1 MHz" }); splice("master.bus", "t.registers");
        create("interrupts", "i"); splice("t.tick", "i.pulse1");
        put(1, 0x2C); put(2, 1); put(0, 1); run_for("40 us"); show(1); show(2);
        run_for("261 us"); show(0); show(0); print(peek("i.pending"));
        put(0, 3); run_for("610 us"); print(peek("t.count")); show(0);"#,
    )
    .prints("4|1|4|0|2|290|7");
}

#[test]
fn a_latch_reads_back_and_a_port_reads_its_inputs() {
    run(
        r#"MASTER create("latch", "l", #{ bits: 12 }); create("io_port", "p");
        splice("master.bus", "l.registers"); splice("master.bus", "p.registers", #{ at: 2 });
        splice("l.out11", "p.input2"); put(0, 0x34); put(1, 0xFF); show(1); put(2, 9); show(2);
        print(`${peek("l.output")} ${peek("p.output")}`);"#,
    )
    .prints("15|4|3892 9");
}

#[test]
fn the_combiner_latches_pulses_follows_levels_and_masks() {
    run(r#"MASTER COMPUTER create("interrupts", "i"); splice("master.bus", "i.registers"); splice("i.out", "cpu.ef1");
        inject("i.pulse0"); inject("i.line2", 1); show(0); show(0); print(peek("cpu.ef1"));
        put(1, 3); print(peek("cpu.ef1")); inject("i.line2", 0); show(0);"#)
    .prints("5|4|1|0|0");
}

#[test]
fn a_serial_line_that_nothing_hears_keeps_its_pace() {
    run(
        r#"create("serial", "s", #{ baud: 1000 }); inject("s.send", [1, 2, 3, 4, 5, 6, 7]);
        let show = || print(`${peek("s.sent")} ${peek("s.last_sent")} ${peek("s.unsent")}`);
        for time in ["40 ms", "1 ns", "1 s"] { run_for(time); show.call(); }"#,
    )
    .prints("3 3 4|4 4 3|7 7 0");
}

#[test]
fn a_serial_line_paces_its_bytes_and_loses_those_with_no_room() {
    run(r#"MASTER create("serial", "a", #{ baud: 1000 }); create("serial", "b", #{ baud: 1000, queue: 2 });
        splice("a.tx", "b.rx", #{ latency: 1 }); splice("master.bus", "b.registers");
        let m = on_change("b.unread", |n| print(now())); inject("a.send", "abc"); run_for("1 s"); remove_monitor(m);
        show(1); show(0); show(0); show(1); print(peek("b.lost"));"#)
    .prints("10000001|20000001|3|97|98|2|1");
}

#[test]
fn a_dma_channel_stores_and_fetches_through_r0() {
    run(r#"COMPUTER create("dma_channel", "d", #{ burst: 2 }); create("serial", "s", #{ baud: 1 });
        splice("d.dma_in", "cpu.dma_in"); splice("d.dma_out", "cpu.dma_out"); splice("d.output", "s.rx");
        poke("cpu.p", 3); poke("cpu.r[0]", 0x80); inject("d.input", [7, 8, 9]); inject("d.fetch"); run_for("1 ms");
        print(["ram.data[0x82]", "cpu.r[0]", "d.stored", "d.fetched", "s.unread"].map(|path| peek(path)));"#)
    .prints("[9, 133, 3, 2, 2]");
}

#[test]
fn the_block_bus_writes_fills_reads_and_times_out() {
    run(r#"MASTER create("block_bus_controller", "c"); create("block_bus_adapter", "a", #{ terminal: 1 });
        create("ram", "near", #{ size: 64 }); create("ram", "far", #{ size: 4 });
        splice("c.memory", "near.bus"); splice("a.memory", "far.bus"); splice("c.bus", "a.bus");
        splice("master.bus", "c.registers"); poke("near.data[50]", [5, 6]);
        poke("near.data", [0x41, 0,0, 0,2, 0,9, 0,50,  0x7F, 0,2, 0,2, 0,0, 0,8,
                           0x21, 0,1, 0,2, 0,0, 0,62,  0x22, 0,0, 0,1, 0,0, 0,60]);
        put(0, 0); put(0, 0); show(0); run_for("10 ms"); show(0);
        print(peek("far.data")); print(peek("near.data").extract(62));
        print(["c.transactions", "c.timeouts", "c.overruns", "a.tag"].map(|path| peek(path)));"#)
    .prints("1|2|[5, 6, 8, 8]|[6, 8]|[4, 1, 1, 9]");
}

#[test]
fn a_command_port_sends_its_frame_only_while_enabled() {
    run(r#"MASTER create("command_port", "p", #{ enabled: false }); create("camera", "c");
        splice("master.bus", "p.registers"); splice("p.out1", "c.command");
        for byte in [0, 7, 0, 20, 0, 0] { put(0, byte); }
        put(1, 2); inject("p.enable", 1); put(1, 1); print(peek("c.commands")); put(1, 2); print(peek("c.tag"));
        on_change("c.shutter", |open| print(`${now()} ${open}`)); run_for("1 s");"#)
    .prints("0|7|20000000 0");
}

#[test]
fn power_switches_add_up_their_loads_and_show_their_status() {
    run(r#"create("power_switches", "p", #{ base: 100, loads: [#{ name: "a", watts: 5 }, #{ name: "b", watts: 2.5 }] });
        create("camera", "c"); splice("p.b", "c.power"); create("io_port", "s", #{ bits: 32 }); splice("p.status", "s.input");
        inject("p.command", [0, 0, 0xFF, 0xFF, 0, 1]); inject("p.command", [1, 2, 3]);
        print(["p.watts", "c.powered", "s.input"].map(|path| peek(path)));"#)
    .prints("[102.5, 1, 513]");
}

#[test]
fn the_recorder_fills_drains_and_needs_power() {
    run(r#"create("recorder", "r", #{ capacity: "10 s" });
        fn mode(n, time) { inject("r.command", [0, 0, 0, n, 0, 0]); run_for(time); print(`${peek("r.tape")} ${peek("r.full")}`); }
        mode(1, "1 s"); inject("r.power", 1); mode(1, "4 s"); mode(1, "7 s"); mode(2, "2.5 s");
        inject("r.power", 0); print(peek("r.mode"));"#)
    .prints("0.0 0|4.0 0|10.0 1|7.5 0|stop");
}

#[test]
fn the_platform_slews_both_axes_at_its_rate() {
    run(r#"create("scan_platform", "p", #{ rate: 2 }); inject("p.command", [0, 0, 0, 80, 0, 4]);
        on_change("p.moving", |moving| print(now())); run_for("3 s"); print([peek("p.cone"), peek("p.clock")]); run_for("9 s");"#)
    .prints("[84.0, 4.0]|5000000000");
}

#[test]
fn the_1802_spends_nine_clocks_after_a_reset() {
    run(r#"COMPUTER poke("ram.data", [0xC4, 0x7B, 0x00]); for n in 0..2 { step("cpu", 1); print(now() - 1); }
        run_until("1 ms"); print(peek("cpu.cycles")); reset("cpu"); print(peek("cpu.q")); step("cpu", 1); print(now() - 1);"#)
    .prints("1125|4125|999|0|1001125");
}

#[test]
fn the_1802s_pins_reach_its_ports() {
    run(r#"COMPUTER create("io_port", "p"); splice("cpu.io", "p.registers", #{ at: 4 });
        splice("cpu.q", "p.input7"); splice("p.out0", "cpu.ef3"); splice("p.out1", "cpu.interrupt");
        poke("ram.data", [0x7B, 0x64, 1, 0x3E, 3, 0x64, 2]); poke("ram.data[16]", [0x6C, 0x00]);
        poke("cpu.r[1]", [16, 32]); run_for("1 ms"); print([peek("cpu.p"), peek("cpu.r[0]"), peek("ram.data[32]")]);"#)
    .prints("[1, 7, 128]");
}
