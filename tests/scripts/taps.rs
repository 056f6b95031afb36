//! Taps, which are put into a splice to count, log or corrupt what passes, and other elements that
//! are interposed in the same way.
//!
//! A *splice* is a connection between two ports. `assert_passes` runs a Rhai script, and asserts
//! that the script's own assertions hold. In a script, `assert_is(path, value)` asserts the value
//! of the variable at `path`. `create_master()` creates a stand-in for a processor, whose
//! `write_byte` and `read_byte` reach whatever is spliced to `master.bus`. `run_for(1)` runs for
//! 1 ns.

use crate::support::{assert_passes, run_script};

#[test]
fn a_tap_corrupts_or_drops_accesses() {
    assert_passes(
        r#"
        create_master();
        create("ram", "ram", #{ size: 8 });
        splice("master.bus", "ram.bus", #{ at: 16, offset: 4 });
        tap("tap", "master.bus", "ram.bus", #{ flip: 1 });

        // Address 17 is the RAM's byte 5. The lowest bit of a value is flipped on the way in, and
        // again on the way out.
        write_byte(17, 4);
        assert_is("ram.data[5]", 5);
        assert_equal(read_byte(17), 4);

        poke("tap.drop", true);
        write_byte(17, 9);
        assert_equal(read_byte(17), 0);
        assert_is("ram.data[5]", 5);
        // The tap counts the two accesses that it dropped, as well as the two that it passed.
        assert_is("tap.count", 4);
        "#,
    );
}

/// One type of port, and how a message on it appears.
struct LoggedMessage {
    /// The fields that declare the port.
    port: &'static str,
    /// The Rhai value that is sent.
    sent: &'static str,
    /// When the message passes the tap, in seconds. The tap cuts a splice of 2 us in two. Usually
    /// the first part keeps the whole latency, so the message passes the tap as it reaches the
    /// receiver. But each part of a bus must have a latency, so there each gets 1 us.
    log_time: &'static str,
    logged: &'static str,
    /// The value as the receiver prints it.
    received: &'static str,
}

const AT_RECEIVER: &str = "0.000002000";
const HALF_WAY: &str = "0.000001000";

#[rustfmt::skip]
const LOGGED_MESSAGES: [LoggedMessage; 7] = [
    LoggedMessage {
        port: r#"type: "pulse""#,
        sent: "()", log_time: AT_RECEIVER, logged: "pulse", received: "",
    },
    LoggedMessage {
        port: r#"type: "word", width: 12"#,
        sent: "0x123", log_time: AT_RECEIVER, logged: "0x123", received: "291",
    },
    LoggedMessage {
        port: r#"type: "line""#,
        sent: "true", log_time: AT_RECEIVER, logged: "0x1", received: "1",
    },
    LoggedMessage {
        port: r#"type: "signal", unit: "V""#,
        sent: "2.5", log_time: AT_RECEIVER, logged: "2.5", received: "2.5",
    },
    LoggedMessage {
        port: r#"type: "bytes""#,
        sent: r#""hi""#, log_time: AT_RECEIVER, logged: "68 69", received: "[6869]",
    },
    LoggedMessage {
        port: r#"type: "dma""#,
        sent: "7", log_time: AT_RECEIVER, logged: "0x7", received: "7",
    },
    LoggedMessage {
        port: r#"type: "bus", protocol: "toy""#,
        sent: "[1]", log_time: HALF_WAY, logged: "01", received: "[01]",
    },
];

#[test]
fn a_tap_logs_each_type_of_message_and_keeps_the_latency() {
    for LoggedMessage {
        port,
        sent,
        log_time,
        logged,
        received,
    } in LOGGED_MESSAGES
    {
        let is_pulse = received.is_empty();
        let receive = if is_pulse {
            "|| print(`at ${now()} ns: `)"
        } else {
            "|value| print(`at ${now()} ns: ${value}`)"
        };
        let script = format!(
            r#"
            define_element("sender", #{{
                outputs: #{{ output: #{{ {port} }} }},
                start: || send("output", {sent}),
            }});
            define_element("receiver", #{{
                inputs: #{{ input: #{{ {port}, receive: {receive} }} }},
            }});
            create("sender", "sender");
            create("receiver", "receiver");
            splice("sender.output", "receiver.input", #{{ latency: "2 us" }});
            tap("tap", "sender.output", "receiver.input", #{{ log: true }});
            run_for("1 ms");
            "#
        );
        let tap_line = format!("{log_time} tap > {logged}");
        let receiver_line = format!("at 2000 ns: {received}");
        run_script(&script).assert_prints(&[&tap_line, &receiver_line]);
    }
}

#[test]
fn a_tap_on_a_held_value_follows_flip_and_drop_at_once() {
    assert_passes(
        r#"
        fn assert_receives(word) {
            run_for(1);
            assert_is("port.input", word);
        }
        create("latch", "latch");
        create("io_port", "port");
        splice("latch.out", "port.input");
        tap("tap", "latch.out", "port.input", #{ flip: 1 });
        assert_receives(1);
        poke("tap.flip", 0);
        assert_receives(0);

        poke("tap.drop", 1);
        poke("latch.output", 6);
        assert_receives(0);
        poke("tap.drop", 0);
        assert_receives(6);
        "#,
    );
}

#[test]
fn a_tap_flips_the_bits_of_a_signal_while_that_leaves_a_number() {
    assert_passes(
        r#"
        fn volts_with_flipped_bit(bit) {
            poke("tap.flip", 1 << bit);
            run_for(1);
            peek("meter.volts")
        }
        define_element("source", #{
            outputs: #{ out: #{ type: "signal", unit: "V" } },
            start: || send("out", 1.5),
        });
        define_element("meter", #{
            variables: #{ volts: 0.0 },
            inputs: #{
                input: #{ type: "signal", unit: "V", receive: |volts| this.volts = volts },
            },
        });
        create("source", "source");
        create("meter", "meter");
        splice("source.out", "meter.input");
        tap("tap", "source.out", "meter.input");

        // 1.5 is binary 1.1 with an odd exponent field, 0x3FF. So the first flip takes away the
        // half, and the second halves the number.
        const TOP_OF_FRACTION = 51;
        const BOTTOM_OF_EXPONENT = 52;
        const TOP_OF_EXPONENT = 62;
        assert_equal(volts_with_flipped_bit(TOP_OF_FRACTION), 1.0);
        assert_equal(volts_with_flipped_bit(BOTTOM_OF_EXPONENT), 0.75);
        // This flip would make a NaN, so the value passes unchanged.
        assert_equal(volts_with_flipped_bit(TOP_OF_EXPONENT), 1.5);
        "#,
    );
}

#[test]
fn any_element_can_be_interposed() {
    assert_passes(
        r#"
        define_element("doubler", #{
            inputs: #{ input: #{ type: "word", receive: |word| send("out", 2 * word) } },
            outputs: #{ out: "word" },
        });
        create("latch", "latch", #{ initial: 4 });
        create("io_port", "port");
        splice("latch.out", "port.input");
        run_for(1);
        create("doubler", "doubler");
        interpose("latch.out", "port.input", "doubler.input", "doubler.out");
        run_for(1);
        assert_is("port.input", 8);
        "#,
    );
}
