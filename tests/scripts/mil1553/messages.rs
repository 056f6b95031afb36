//! Messages on a 1553 bus that has no faults, between each kind of controller and terminal.
//!
//! `on_bench` and `run_on_bench` run a Rhai script with the functions of `bench.rhai`. There
//! `create_bus` creates `bus`, its `controller`, and a `terminal` at address 5.
//! `request_three_words()` asks that terminal for its words 0xA, 0xB and 0xC.
//! `assert_exchange(message, words)` sends a message, and asserts all the words that then pass on
//! the bus. `attach_sensor()` adds a terminal in Rhai at address 7. `attach_two_chips()` adds two
//! SuMMIT interface chips: the controller `sender`, and `receiver` at address 1. In a script,
//! `assert_is(path, value)` asserts the value of the variable at `path`. A terminal's `received`
//! has 32 words for each subaddress.
//!
//! A command word has the terminal's address in its top five bits, then the transmit bit, five bits
//! of subaddress, and five of word count. A status word with no flags is the address times 0x800.

use super::{on_bench, run_on_bench};

#[test]
fn the_monitor_logs_and_counts_each_message() {
    let script = r#"
        create_bus();
        run_for("1 ms");
        request_three_words();
        // There is no terminal 6.
        bus_send("controller", #{ terminal: 6, mode: 2, channel: "B" });
        run_for("1 ms");
        assert_is("bus.messages", 2);
        assert_is("bus.bad_messages", 1);
        // The messages have five words and one, of 20 us each, and the terminal pauses for 4 us.
        assert_is("bus.busy_time", 124_000);
        assert_is("bus.words_sent[5]", 3); // These are the data words of terminal 5.
    "#;
    run_on_bench(script, "--set log=true").assert_prints(&[
        // The first message lasts 5 * 20 + 4 = 104 us, and the second starts after 2 us of silence.
        // `bench.rhai` explains the command and status words.
        "0.001000000 bus A 2C23 2800 000A 000B 000C",
        "0.001106000 bus B 3402 response_timeout",
    ]);
}

#[test]
fn a_script_sends_all_ten_formats_of_message() {
    on_bench(
        r#"
        const BROADCAST = 31;
        const STATUS_OF_5 = 0x2800;
        const STATUS_OF_9 = 0x4800;
        create_bus();
        attach("mil1553_terminal", "other", #{ address: 9 });
        let data = #{ subaddress: 30, data: [1, 2] };
        let transfer = #{ subaddress: 2, count: 1, from_terminal: 5, from_subaddress: 1 };
        let mode_alone = #{ mode: 1 };
        let mode_with_data = #{ mode: 17, data: 7 };

        let to_9 = #{ terminal: 9 };
        assert_exchange(to_9 + data, [0x4BC2, 1, 2, STATUS_OF_9]);
        assert_exchange(to_9 + transfer, [0x4841, 0x2C21, STATUS_OF_5, 0xA, STATUS_OF_9]);
        assert_exchange(to_9 + mode_alone, [0x4C01, STATUS_OF_9]);
        assert_exchange(to_9 + mode_with_data, [0x4811, 7, STATUS_OF_9]);

        // No receiver answers a broadcast.
        let to_all = #{ terminal: BROADCAST };
        assert_exchange(to_all + data, [0xFBC2, 1, 2]);
        assert_exchange(to_all + transfer, [0xF841, 0x2C21, STATUS_OF_5, 0xA]);
        assert_exchange(to_all + mode_alone, [0xFC01]);
        assert_exchange(to_all + mode_with_data, [0xF811, 7]);

        // Subaddress 30 sends back what it was sent, and mode code 18 gives the last command.
        assert_exchange(to_9 + #{ subaddress: 30, count: 2 }, [0x4FC2, STATUS_OF_9, 1, 2]);
        assert_exchange(to_9 + #{ subaddress: 31, mode: 18 }, [0x4FF2, STATUS_OF_9, 0x4FC2]);
        assert_is(`other.received[${2 * 32}]`, 0xA);
        "#,
    );
}

#[test]
fn a_terminal_and_the_controller_have_ports_for_devices() {
    let script = r#"
        create_bus(#{}, #{ outputs: [2], inputs: [3] });
        define_element("device", #{
            inputs: #{
                data: #{ type: "bytes", receive: |bytes| print(`data ${bytes}`) },
                response: #{ type: "bytes", receive: |bytes| print(`response ${bytes}`) },
                synchronise: #{ type: "pulse", receive: || print("synchronise") },
            },
        });
        create("device", "device");
        splice("terminal.receive2", "device.data");
        splice("terminal.synchronize", "device.synchronise");
        splice("controller.response", "device.response");
        inject("terminal.transmit3", 0x12345678);

        // A request is big-endian words: flags, the command, and any data.
        let send_to_subaddress_2 = [0, 0, 0x28, 0x41, 0xAB, 0xCD];
        let read_subaddress_3_on_channel_b = [0, 1, 0x2C, 0x62];
        let synchronise = [0, 0, 0x2C, 0x01];
        inject("controller.request", send_to_subaddress_2);
        inject("controller.request", read_subaddress_3_on_channel_b);
        inject("controller.request", synchronise);
        run_for("1 ms");
    "#;
    run_on_bench(script, "").assert_prints(&[
        "data [abcd]",
        "response [2800]",
        // The status word is followed by the injected value, whose low half is sent first.
        "response [280056781234]",
        "synchronise",
        "response [2800]",
    ]);
}

#[test]
fn a_terminal_follows_its_options() {
    on_bench(
        r#"
        const STATUS = 0x2800;
        const MESSAGE_ERROR = 0x400;
        create_bus(#{}, #{ illegal: [4], response_time: "12 us", broadcasts: false, wrap: () });

        let illegal = #{ terminal: 5, subaddress: 4, count: 1 };
        assert_exchange(illegal, [0x2C81, STATUS + MESSAGE_ERROR]);
        assert_is("bus.response_times", [12_000, 0]); // There was no second status word.

        let ignored_broadcast = #{ terminal: 31, subaddress: 30, data: 9 };
        assert_exchange(ignored_broadcast, [0xFBC1, 9]);
        assert_is(`terminal.received[${30 * 32}]`, 0);

        // With no `wrap`, subaddress 30 does not send back what it was sent.
        assert_exchange(#{ terminal: 5, subaddress: 30, data: 9 }, [0x2BC1, 9, STATUS]);
        assert_exchange(#{ terminal: 5, subaddress: 30, count: 1 }, [0x2FC1, STATUS, 0]);
        "#,
    );
}

#[test]
fn a_terminal_follows_its_variables() {
    on_bench(
        r#"
        const STATUS = 0x2800;
        const SERVICE_REQUEST = 0x100;
        const TRANSMIT_VECTOR = 16;
        const WORD_COUNT_ERROR = 4;
        create_bus();
        poke("terminal.conditions", SERVICE_REQUEST);
        poke("terminal.vector", 0x44);
        let message = #{ terminal: 5, mode: TRANSMIT_VECTOR };
        assert_exchange(message, [0x2C10, STATUS + SERVICE_REQUEST, 0x44]);

        poke("terminal.stuck", 1); // The transmitter sticks on, and sends too many words.
        request_three_words();
        run_for("1 ms");
        assert_is("controller.errors", WORD_COUNT_ERROR);
        reset("terminal");
        assert_is("terminal.last_command", 0);
        "#,
    );
}

#[test]
fn a_terminal_is_a_few_lines_of_rhai() {
    on_bench(
        r#"
        const STATUS = 0x3800;
        const BUSY = 8;
        create_bus();
        attach_sensor();
        let set_gain = #{ terminal: 7, subaddress: 1, data: 3 };
        let read_three_words = #{ terminal: 7, subaddress: 2, count: 3 };
        assert_exchange(set_gain, [0x3821, 3, STATUS]);
        // The sensor gives two words, and the terminal pads them with a zero.
        // They are its gain of 3 times the subaddress, and the count that was asked for.
        assert_exchange(read_three_words, [0x3C43, STATUS, 6, 3, 0]);

        assert_exchange(#{ terminal: 31, mode: 17, data: 9 }, [0xF811, 9]);
        assert_is("sensor.frame", 9);
        // Mode code 16 asks for a word, and the sensor answers each such request with 0x77.
        assert_exchange(#{ terminal: 7, mode: 16 }, [0x3C10, STATUS, 0x77]);

        poke("sensor.flags", BUSY);
        assert_exchange(read_three_words, [0x3C43, STATUS + BUSY]);
        "#,
    );
}

#[test]
fn a_terminal_in_rhai_with_no_transmit_function_treats_a_transmit_command_as_illegal() {
    on_bench(
        r#"
        const STATUS = 0x4000;
        const MESSAGE_ERROR = 0x400;
        create_bus();
        define_element("mute", #{ terminal: #{} });
        attach("mute", "mute", #{ address: 8 });
        let read_three_words = #{ terminal: 8, subaddress: 2, count: 3 };
        assert_exchange(read_three_words, [0x4443, STATUS + MESSAGE_ERROR]);
        "#,
    );
}

#[test]
fn a_terminal_in_rhai_keeps_its_timers_and_answers_while_they_run() {
    on_bench(
        r#"
        const STATUS = 0x3800;
        create_bus();
        define_element("counter", #{
            variables: #{ ticks: 0 },
            timers: #{ tick: || this.ticks += 1 },
            terminal: #{
                receive: |subaddress, words| repeat_timer("tick", "7 us"),
                transmit: |subaddress, count| this.ticks,
            },
        });
        attach("counter", "counter", #{ address: 7 });
        assert_exchange(#{ terminal: 7, subaddress: 1, data: 0 }, [0x3821, 0, STATUS]);
        // The timer starts at 40 us, when the first message's command and data word have ended. The
        // terminal reads the count at 1,020 us, when the second command has ended. Those 980 us are
        // 140 periods, but the terminal acts before the timer of the same instant.
        let ticks = 139;
        assert_exchange(#{ terminal: 7, subaddress: 1, count: 1 }, [0x3C21, STATUS, ticks]);
        "#,
    );
}

#[test]
fn one_chip_writes_to_another_and_interrupts_it() {
    on_bench(
        r#"
        const SEND = 0x4200;
        const TWO_WORDS_TO_TERMINAL_1 = 0x0822;
        const START = 0x8000;
        create_bus();
        attach_two_chips();
        create("interrupts", "interrupts");
        splice("receiver.interrupt", "interrupts.line0");
        // The command block has a control word, a command, no second command, and the data's
        // address.
        poke("sender_ram.data", [SEND, TWO_WORDS_TO_TERMINAL_1, 0, 0x100]);
        poke("sender_ram.data[0x100]", [7, 8]);
        poke("sender.register[0]", START);
        run_for("1 ms");

        // The sender has stored the status word in its command block, and has stopped.
        assert_is("sender_ram.data[4]", 0x0800);
        assert_is("sender.register[0]", 0);
        // The receiver has stored the data at 0x400, after an information word and a time tag.
        assert_equal(peek("receiver_ram.data").extract(0x402, 2), [7, 8]);
        assert_is("interrupts.pending", 1);
        "#,
    );
}
