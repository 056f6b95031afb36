//! The CDP1802's state codes and control modes, by its data sheet.
//!
//! In a script, `assert_is(path, value)` asserts the value of the variable at `path`.
//! `create_computer()` creates a CDP1802 `cpu` with 256 bytes of `ram`. A machine cycle takes 1 us,
//! and the first starts at 1,125 ns.

use crate::support::assert_passes_on_every_engine;

/// The `decoder` writes down each change of SC1 with its time, and SC0 with it. The `dma` channel
/// stores what is injected into it.
const BOARD: &str = r#"
    const NOP = 0xC4;
    const INCREMENT_R7 = 0x17;
    const BRANCH = 0x30;
    const SET_Q = 0x7B;
    define_element("decoder", #{
        variables: #{ changes: "", low_bit: 0, dma_cycles: 0 },
        inputs: #{
            sc0: #{ type: "line", receive: |level| this.low_bit = level },
            sc1: #{ type: "line", receive: |level| {
                this.changes += if level == 1 { `S${2 + this.low_bit}@${now()} ` } else { `end@${now()} ` };
            } },
            dma: #{ type: "pulse", receive: || this.dma_cycles += 1 },
        },
    });
    create_computer();
    create("decoder", "decoder");
    create("dma_channel", "dma");
    splice("dma.dma_in", "cpu.dma_in");
    splice("cpu.sc0", "decoder.sc0");
    splice("cpu.sc1", "decoder.sc1");
    splice("cpu.dma_acknowledge", "decoder.dma");
"#;

fn assert_passes_on_board(script: &str) {
    assert_passes_on_every_engine(&format!("{BOARD}{script}"), &[]);
}

#[test]
fn the_state_code_shows_dma_and_interrupt_cycles_for_their_length() {
    assert_passes_on_board(
        r#"
        // The processor idles at address 0, and the handler is a loop.
        poke("ram.data[0x10]", [INCREMENT_R7, BRANCH, 0x10]);
        poke("cpu.r[1]", 0x10);
        run_until("10 us");
        inject("dma.input", [1, 2]);
        inject("cpu.interrupt", 1);
        run_until("1 ms");
        // The two DMA cycles and the interrupt cycle follow each other, so SC1 stays high.
        assert_is("decoder.changes", "S2@10125 end@13125 ");
        assert_is("decoder.dma_cycles", 2);

        poke("cpu.ie", 1);
        run_until("2 ms");
        assert_is("decoder.changes", "S2@10125 end@13125 S3@1001125 end@1002125 ");
        "#,
    );
}

/// The handler returns at once, so it would run for ever if the request were not withdrawn.
#[test]
fn a_device_withdraws_its_request_when_it_is_acknowledged() {
    let program = "
MAIN    INC R8
        BR MAIN
LEAVE   RET
HANDLER DEC R2
        SAV
        INC R7
        BR LEAVE
";
    assert_passes_on_every_engine(
        r#"
        define_element("ticker", #{
            start: || repeat_timer("tick", "1 ms"),
            timers: #{ tick: || send("request", 1) },
            inputs: #{ acknowledge: #{ type: "pulse", receive: || send("request", 0) } },
            outputs: #{ request: "line" },
        });
        create_computer();
        create("ticker", "ticker");
        splice("ticker.request", "cpu.interrupt");
        splice("cpu.interrupt_acknowledge", "ticker.acknowledge");
        load("ram", "program.asm");
        poke("cpu.r[1]", address("cpu", "HANDLER"));
        poke("cpu.r[2]", 0xFF);
        run_for("500500 us");
        assert_is("cpu.r[7]", 500);
        "#,
        &[("program.asm", program)],
    );
}

#[test]
fn the_load_mode_takes_a_program_by_dma_and_a_reset_runs_it() {
    assert_passes_on_board(
        r#"
        poke("ram.data", [SET_Q, INCREMENT_R7, BRANCH, 1]);
        run_for("1 ms");
        let instructions = peek("cpu.instructions");
        inject("cpu.clear", 1);
        assert_is("cpu.mode", "reset");
        assert_is("cpu.q", 0);
        inject("cpu.wait", 1);
        assert_is("cpu.mode", "load");
        inject("cpu.interrupt", 1);
        inject("dma.input", [NOP, NOP]);
        run_for("1 ms");
        save("loading.ckpt");
        restore("loading.ckpt");
        inject("dma.input", [0xF8, 0x5A, 0x00]);    // LDI 5AH; IDL
        run_for("1 ms");
        assert_is("cpu.r[0]", 5);
        assert_is("cpu.p", 0);
        assert_is("cpu.instructions", instructions);
        // DMA waits for the nine clocks that follow a reset.
        assert_is("decoder.changes", "S2@1001125 end@1003125 S2@2000125 end@2003125 ");

        inject("cpu.interrupt", 0);
        inject("cpu.wait", 0);
        run_for("1 ms");
        inject("cpu.clear", 0);
        step("cpu", 1);
        assert_equal(now() - 1, 4_001_125);
        run_for("1 ms");
        assert_is("cpu.d", 0x5A);
        assert_is("cpu.instructions", instructions + 4);
        "#,
    );
}

#[test]
fn a_pause_delays_the_program_by_just_its_length() {
    assert_passes_on_board(
        r#"
        poke("ram.data", [INCREMENT_R7, BRANCH, 0]);
        // The third instruction starts at 5,125 ns, and the fourth is due at 7,125 ns.
        run_until("5500 ns");
        inject("cpu.wait", 1);
        run_for("1 s");
        assert_is("cpu.instructions", 3);
        inject("cpu.wait", 0);
        step("cpu", 1);
        assert_equal(now() - 1, 1_000_007_125);
        "#,
    );
}

#[test]
fn a_processor_can_pause_itself_through_a_latch() {
    assert_passes_on_board(
        r#"
        const OUTPUT_TO_4 = 0x64;
        create("latch", "latch");
        splice("cpu.io", "latch.registers", #{ at: 4 });
        splice("latch.out0", "cpu.wait");
        poke("ram.data", [OUTPUT_TO_4, 1, INCREMENT_R7, BRANCH, 0]);
        for count in 0..100 {
            run_for("1 ms");
            assert_is("cpu.mode", "pause");
            assert_is("cpu.r[7]", count);
            poke("latch.output", 0);
        }
        "#,
    );
}

#[test]
fn a_board_that_starts_in_the_load_mode_runs_nothing() {
    assert_passes_on_board(
        r#"
        create("latch", "switches");
        poke("switches.output", 0b11);
        splice("switches.out0", "cpu.clear");
        splice("switches.out1", "cpu.wait");
        inject("dma.input", [INCREMENT_R7]);
        run_for("1 ms");
        switch_off("cpu");
        switch_on("cpu");
        run_for("1 ms");
        assert_is("ram.data[0]", INCREMENT_R7);
        assert_is("cpu.instructions", 0);
        "#,
    );
}

/// A device in another cell works every input pin at random. The first run is one piece. The
/// second is watched, and is paused at random instants.
#[test]
fn random_use_of_the_pins_has_one_answer() {
    assert_passes_on_board(
        r#"
        define_element("operator", #{
            variables: #{ ends: 0 },
            inputs: #{ sc1: #{ type: "line", receive: |level| this.ends += 1 - level } },
            outputs: #{ clear: "line", wait: "line", interrupt: "line", bytes: "bytes" },
            start: || set_timer("act", 1),
            timers: #{ act: || {
                switch (random() * 5.0).to_int() {
                    0 => send("clear", random() < 0.2),
                    1 => send("wait", random() < 0.3),
                    2 => send("interrupt", random() < 0.5),
                    _ => send("bytes", [0x17, 0xC4]),
                }
                set_timer("act", (random() * 90000.0).to_int());
            } },
        });
        create("operator", "operator");
        for pin in ["clear", "wait", "interrupt"] {
            splice(`operator.${pin}`, `cpu.${pin}`, #{ latency: "3 us" });
        }
        splice("operator.bytes", "dma.input", #{ latency: "3 us" });
        splice("cpu.sc1", "operator.sc1", #{ latency: "3 us" });
        poke("ram.data", blob(256, INCREMENT_R7));
        poke("ram.data[0xFA]", [BRANCH, 0, BRANCH, 0, BRANCH, 0]);
        on_fault("any", "ignore");
        save("start.ckpt");
        run_until("50 ms");
        let unwatched = digest();
        assert(peek("operator.ends") > 100 && peek("cpu.instructions") > 1000);

        restore("start.ckpt");
        on_change("cpu.r[7]", |count| ());
        on_change("cpu.mode", |mode| ());
        let length = 1;
        while now() < 49_000_000 {
            length = (length * 7919 + 13) % 100_003;
            run_for(length);
        }
        run_until("50 ms");
        assert_equal(digest(), unwatched);
        "#,
    );
}
