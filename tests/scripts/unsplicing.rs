//! Removing a splice: what becomes of accesses, held values and messages in flight.
//!
//! In a script, `assert_is(path, value)` asserts the value of the variable at `path`.
//! `create_computer()` creates a CDP1802 `cpu` with 256 bytes of `ram`, whose machine cycle takes
//! 1 us.

use crate::folder::Folder;
use crate::support::{REFUSED, assert_passes, assert_passes_on_every_engine, run_script};

/// A `source` passes on what is injected into it, and a `sink` writes down what it gets.
const SOURCES_AND_SINKS: &str = r#"
    define_element("source", #{
        options: #{ level: 0 },
        start: || send("line", this.options.level),
        inputs: #{
            level: #{ type: "line", receive: |level| send("line", level) },
            volts: #{ type: "signal", unit: "V", receive: |volts| send("signal", volts) },
            text: #{ type: "bytes", receive: |bytes| send("bytes", bytes) },
        },
        outputs: #{ line: "line", signal: #{ type: "signal", unit: "V" }, bytes: "bytes" },
    });
    define_element("sink", #{
        variables: #{ levels: "", voltage: 0.0, text: "" },
        inputs: #{
            line: #{ type: "line", receive: |level| this.levels += `${level}` },
            signal: #{ type: "signal", unit: "V", receive: |volts| this.voltage = volts },
            bytes: #{ type: "bytes", receive: |bytes| this.text += bytes.as_string() },
        },
    });
    create("source", "source");
    create("sink", "sink");
"#;

fn assert_passes_with_sink(script: &str) {
    assert_passes(&format!("{SOURCES_AND_SINKS}{script}"));
}

#[test]
fn a_memory_is_swapped_under_translated_code_and_watches_follow_the_address() {
    assert_passes_on_every_engine(
        r#"
        const BRANCH = 0x30;
        create_computer();
        create("ram", "spare", #{ size: 256 });
        poke("ram.data", [0x16, BRANCH, 0]);      // INC R6
        poke("spare.data", [0x17, BRANCH, 0]);    // INC R7
        let changes = [];
        on_change("cpu[0x80]", |value| changes.push(value));
        run_for("1 s");
        let count = peek("cpu.r[6]");

        unsplice("cpu.memory", "ram.bus");
        splice("cpu.memory", "spare.bus");
        run_for("400 us");
        assert_is("cpu.r[6]", count);
        assert_is("cpu.r[7]", 100);
        assert_is("cpu[0]", 0x17);
        assert_is("ram.data[0]", 0x16);
        poke("spare.data[0x80]", 1);
        run_for("1 ms");
        poke("ram.data[0x80]", 2);
        run_for("1 ms");
        assert_equal(changes, [1]);
        "#,
        &[],
    );
}

#[test]
fn one_mirror_or_all_of_them_become_unmapped() {
    assert_passes(
        r#"
        create_master();
        create("ram", "ram", #{ size: 16 });
        for at in [0, 16, 32] { splice("master.bus", "ram.bus", #{ at: at }); }
        on_fault("unmapped", "ignore");
        write_byte(0, 7);
        unsplice("ram.bus", "master.bus", #{ at: 16 });
        assert_equal([0, 16, 32].map(|at| read_byte(at)), [7, 0, 7]);
        unsplice("master.bus", "ram.bus");
        assert_equal([0, 16, 32].map(|at| read_byte(at)), [0, 0, 0]);
        "#,
    );
}

#[test]
fn a_held_value_falls_to_zero() {
    assert_passes_with_sink(
        r#"
        splice("source.line", "sink.line");
        splice("source.signal", "sink.signal", #{ latency: "1 ms" });
        inject("source.level", 1);
        inject("source.volts", 28.0);
        run_for("2 ms");
        // The source is at zero, but the news of that is still in flight.
        inject("source.volts", 0.0);
        unsplice("source.line", "sink.line");
        unsplice("source.signal", "sink.signal");
        run_for("1 ns");
        assert_is("sink.levels", "10");
        assert_is("sink.voltage", 0.0);
        "#,
    );
}

#[test]
fn an_input_that_gets_a_new_source_sees_no_zero_in_between() {
    assert_passes_with_sink(
        r#"
        splice("source.line", "sink.line");
        inject("source.level", 1);
        create("source", "high", #{ level: 1 });
        unsplice("source.line", "sink.line");
        splice("high.line", "sink.line");
        run_for("1 ms");
        assert(!peek("sink.levels").contains("0"));

        create("source", "low");
        unsplice("high.line", "sink.line");
        splice("low.line", "sink.line");
        run_for("1 ms");
        assert(peek("sink.levels").ends_with("10"));
        "#,
    );
}

#[test]
fn only_the_messages_on_the_removed_splice_are_lost() {
    assert_passes_with_sink(
        r#"
        create("sink", "middle");
        create("sink", "last");
        for name in ["sink", "middle", "last"] {
            splice("source.bytes", `${name}.bytes`, #{ latency: "1 s" });
        }
        inject("source.text", "a");
        at("500 ms", || unsplice("source.bytes", "middle.bytes"));
        run_for("600 ms");
        save("cut.ckpt");
        run_for("1 s");
        let end = digest();
        assert_equal([peek("sink.text"), peek("middle.text"), peek("last.text")], ["a", "", "a"]);
        restore("cut.ckpt");
        run_for("1 s");
        assert_equal(digest(), end);
        "#,
    );
}

#[test]
fn history_starts_anew_at_the_removal() {
    assert_passes_with_sink(
        r#"
        splice("source.line", "sink.line");
        keep_history();
        inject("source.level", 1);
        run_for("2 s");
        go_to("1 s");
        unsplice("source.line", "sink.line");
        run_for("2 s");
        let end = digest();
        go_to("1500 ms");
        assert_is("sink.levels", "10");
        go_to("3 s");
        assert_equal(digest(), end);
        "#,
    );
}

#[test]
fn a_dma_channel_goes_on_with_another_processor() {
    assert_passes(
        r#"
        create_computer();
        create("cdp1802", "spare");
        create("ram", "spare_ram", #{ size: 256 });
        splice("spare.memory", "spare_ram.bus");
        create("dma_channel", "dma");
        splice("dma.dma_in", "cpu.dma_in");
        run_for("1 ms");
        inject("dma.input", [0xC4, 0xC4]);
        unsplice("dma.dma_in", "cpu.dma_in");
        run_for("1 ms");
        splice("dma.dma_in", "spare.dma_in");
        run_for("1 ms");
        // Each processor has fetched an IDL, so its R0 is 1.
        assert_equal(peek("ram.data").extract(1, 2), [0, 0]);
        assert_equal(peek("spare_ram.data").extract(1, 2), [0xC4, 0xC4]);
        "#,
    );
}

#[test]
fn a_terminal_that_is_taken_off_its_bus_is_silent_until_it_is_back() {
    assert_passes(
        r#"
        define_element("controller", #{
            variables: #{ answers: 0 },
            outputs: #{ bus: #{ type: "bus", protocol: "ping", receive: |bytes| this.answers += 1 } },
            timers: #{ poll: || send("bus", [1]) },
            start: || repeat_timer("poll", "1 ms"),
        });
        define_element("terminal", #{
            inputs: #{ bus: #{ type: "bus", protocol: "ping", receive: |bytes| send("bus", bytes) } },
        });
        create("controller", "controller");
        create("terminal", "terminal");
        splice("controller.bus", "terminal.bus", #{ latency: "100 us" });
        // The second answer is in flight.
        run_until("2150 us");
        unsplice("controller.bus", "terminal.bus");
        run_until("5500 us");
        assert_is("controller.answers", 1);
        splice("controller.bus", "terminal.bus");
        run_until("6500 us");
        assert_is("controller.answers", 2);
        "#,
    );
}

#[test]
fn a_unit_that_has_lost_its_fuel_or_its_power_does_not_do_without() {
    for cut in [
        r#""tank.fuel", "jet.fuel""#,
        r#""source.line", "jet.power""#,
    ] {
        assert_passes_with_sink(&format!(
            r#"
            const UNTIL_STOPPED = 65535;
            create("thruster", "jet", #{{ thrust: 500 }});
            create("tank", "tank", #{{ mass: 50 }});
            splice("tank.fuel", "jet.fuel");
            splice("source.line", "jet.power");
            inject("source.level", 1);
            poke("jet.orders[0]", UNTIL_STOPPED);
            assert_is("jet.thrust", 500.0);
            unsplice({cut});
            run_for("1 s");
            assert_is("jet.thrust", 0.0);
            switch_off("jet");
            switch_on("jet");
            poke("jet.orders[0]", UNTIL_STOPPED);
            assert_is("jet.thrust", 0.0);
            "#
        ));
    }
}

#[test]
fn a_cable_that_is_cut_in_one_flight_stays_cut_in_the_next() {
    let craft = r#"
        import "galileo";
        create("clock", "ticker", #{ period: "1 s" });
        define_element("counter", #{
            variables: #{ ticks: 0 },
            inputs: #{ tick: #{ type: "pulse", receive: || this.ticks += 1 } },
        });
        create("counter", "counter");
        splice("ticker.tick", "counter.tick");
        at("3500 ms", || unsplice("ticker.tick", "counter.tick"));
    "#;
    let compare = r#"
        restore("first.ckpt");
        let ticks = peek("counter.ticks");
        restore("third.ckpt");
        assert(ticks > 0 && peek("counter.ticks") == ticks);
    "#;
    let folder = Folder::with(&[
        ("craft.rhai", craft),
        ("one.seqn", r#"R00:00:05 POWER "CAMERA" "OFF""#),
        ("compare.rhai", compare),
    ]);
    for options in [
        "--save-end first.ckpt",
        "--from first.ckpt --save-end second.ckpt",
        "--from second.ckpt --save-end third.ckpt",
    ] {
        let output = folder.run(&format!("validate craft.rhai one.seqn {options}"));
        assert_eq!(output.status, 0, "{output:#?}");
    }
    folder.run("run compare.rhai").passes();
}

#[test]
fn a_bad_removal_is_refused() {
    for (statements, message) in [
        (r#"unsplice("cpu.io", "ram.bus")"#, "not spliced"),
        (r#"unsplice("cpu.memory", "ram.bus", #{ at: 4 })"#, "0x4"),
        (
            r#"unsplice("cpu.memory", "ram.bus"); run_for("1 ms")"#,
            "must be spliced",
        ),
    ] {
        let script = format!(r#"create_computer(); run_for("1 ms"); {statements};"#);
        run_script(&script).assert_ends(REFUSED, &[message]);
    }
}
