//! Faults that are injected into a 1553 bus, and what its controller makes of them.
//!
//! `on_bench` and `run_on_bench` run a Rhai script with the functions of `bench.rhai`. There
//! `create_bus` creates `bus`, its `controller`, and a `terminal` at address 5, and may be given
//! options for the last two. `request_three_words()` asks that terminal for three words.
//! `attach_sensor()` adds a terminal at address 7. `attach_two_chips()` adds two SuMMIT interface
//! chips: `sender` is a second controller, and `receiver` is the terminal at address 1.
//!
//! In a script, `assert_is(path, value)` asserts the value of the variable at `path`. A *digest* is
//! a hash of a craft's whole state. A *slice* is the longest simulated time for which parts of the
//! craft may run apart.

use super::{on_bench, run_on_bench};

// The values of the controller's variable `errors`.
const NO_ERROR: u8 = 0;
const NO_RESPONSE: u8 = 1;
const WORD_COUNT_ERROR: u8 = 4;
const SYNC_ERROR: u8 = 8;
const INVALID_WORD: u8 = 16;

/// The arguments of `bus_fault` for each fault, and the error that the controller then finds.
const FAULTS: [(&str, u8); 11] = [
    (r#""parity""#, INVALID_WORD),
    (r#""sync", #{ word: 1 }"#, SYNC_ERROR),
    (r#""manchester", #{ word: 3 }"#, INVALID_WORD),
    (r#""bit_count", #{ terminal: 5 }"#, INVALID_WORD),
    (r#""word_count", #{ words: -1 }"#, WORD_COUNT_ERROR),
    (r#""late""#, NO_RESPONSE),
    (r#""late", #{ delay: "8 us" }"#, NO_ERROR),
    (r#""no_response", #{ channel: "A" }"#, NO_RESPONSE),
    (r#""babble""#, WORD_COUNT_ERROR),
    (r#""dead""#, NO_RESPONSE),
    (r#""parity", #{ in_commands: true }"#, NO_RESPONSE),
];

/// A script that reads the terminal four times, 1 ms apart, and asserts the error of each message.
fn poll_expecting(errors: [u8; 4]) -> String {
    format!(
        r#"
        for expected_error in {errors:?} {{
            request_three_words();
            run_for("1 ms");
            assert_is("controller.errors", expected_error);
        }}
        "#
    )
}

#[test]
fn each_fault_can_be_injected_and_cleared_at_a_time() {
    for (fault, error) in FAULTS {
        let poll = poll_expecting([NO_ERROR, error, error, NO_ERROR]);
        on_bench(&format!(
            r#"
            create_bus();
            at("900 us", || bus_fault("bus", {fault}));
            at("2900 us", || clear_bus_faults("bus"));
            {poll}
            "#
        ));
    }
}

#[test]
fn each_fault_can_be_injected_on_a_condition() {
    for (fault, error) in FAULTS {
        let poll = poll_expecting([NO_ERROR, NO_ERROR, error, error]);
        on_bench(&format!(
            r#"
            create_bus();
            when(value("bus.messages") == 2, || bus_fault("bus", {fault}));
            {poll}
            "#
        ));
    }
}

#[test]
fn a_fault_applies_as_often_as_its_count_says() {
    let poll = poll_expecting([INVALID_WORD, INVALID_WORD, NO_ERROR, NO_ERROR]);
    on_bench(&format!(
        r#"
        create_bus();
        bus_fault("bus", "parity", #{{ count: 2 }});
        {poll}
        assert_is("bus.faults_struck", 2);
        "#
    ));
}

/// Statements that cut channel A, request three words, and assert that the controller has finished
/// with that message.
const REQUEST_WITH_CHANNEL_A_CUT: &str = r#"
    bus_fault("bus", "dead", #{ channel: "A" });
    request_three_words();
    run_for("1 ms");
    assert_is("controller.messages", 1);
    assert_is("controller.waiting", 0);
"#;

#[test]
fn a_retry_goes_to_the_other_channel() {
    let craft = "create_bus(#{ retries: 2 }, #{});";
    let assertions = r#"
        assert_is("controller.channel", "B");
        assert_is("controller.retries", 1);
        assert_is("controller.failures", 0);
    "#;
    on_bench(&[craft, REQUEST_WITH_CHANNEL_A_CUT, assertions].concat());
}

#[test]
fn retries_stay_on_their_channel_if_told_to() {
    let craft = "create_bus(#{ retries: 2, alternate: false }, #{});";
    let assertions = r#"
        assert_is("controller.channel", "A");
        assert_is("controller.retries", 2);
        assert_is("controller.failures", 1);
    "#;
    on_bench(&[craft, REQUEST_WITH_CHANNEL_A_CUT, assertions].concat());
}

#[test]
fn the_function_when_acts_before_the_next_message_and_can_halt_the_run() {
    // The controller finishes with its first message at 106 us, and `when` acts 1 ns later.
    let script = r#"
        create_bus();
        let fault_times = [];
        when(value("controller.messages") == 1, || {
            fault_times.push(now());
            bus_fault("bus", "no_response");
        });
        when(value("controller.failures") == 1, || halt());
        for request in 0..3 {
            request_three_words();
        }
        let has_run_to_the_end = run_for("1 ms");
        assert(!has_run_to_the_end);
        assert_equal(fault_times, [106_001]);
        assert_is("controller.messages", 2);
    "#;
    run_on_bench(script, "").assert_warns(&["halted"]);
}

/// Two controllers contend for the bus while every kind of fault comes and goes. Terminal 31 is
/// the broadcast address, and mode code 17 is "synchronize with data word".
const BUSY_BUS: &str = r#"
    create_bus(#{ retries: 1 }, #{});
    attach_sensor();
    attach_two_chips();

    // The chip's list: start a minor frame, read the sensor with retries, and go back to the start.
    // Opcode 0xE starts a frame, which lasts for 47 ticks of 64 us: about 3 ms.
    let start_frame = [0xE000, 0, 0, 0, 0, 0, 0, 47];
    // 0x7480 sends with one retry if the response is missing or bad. The command 0x3C42 asks
    // terminal 7 for two words from subaddress 2, which are stored at 0x100.
    let read_sensor = [0x7480, 0x3C42, 0, 0x100, 0, 0, 0, 0];
    let go_to_start = [0x2000];
    poke("sender_ram.data", start_frame + read_sensor + go_to_start);
    // Bit 15 of the control register starts the chip.
    poke("sender.register[0]", 0x8000);

    every("700 us", || {
        request_three_words();
        bus_send("controller", #{ terminal: 1, subaddress: 1, count: 2, from_terminal: 7 });
        bus_send("controller", #{ terminal: 31, mode: 17, data: now() / 1000 });
    });
    let faults = [
        "parity", "sync", "manchester", "bit_count", "word_count", "late", "no_response", "babble",
    ];
    for (fault, index) in faults {
        when(value("bus.messages") == 5 + 9 * index, || {
            bus_fault("bus", fault, #{ count: 2, in_commands: now() % 3 == 0 });
        });
    }
    at("20030 us", || bus_fault("bus", "dead", #{ channel: "A" }));
    at("25 ms", || clear_bus_faults("bus"));
    run_for("30 ms");
    assert(peek("bus.faults_struck") >= 14);
    print(digest());
"#;

#[test]
fn a_run_with_faults_does_not_depend_on_threads_or_slices() {
    let log_and_digest =
        |arguments: &str| run_on_bench(BUSY_BUS, &format!("--set log=true {arguments}")).passes();
    let expected = log_and_digest("--threads 1");
    assert!(expected.lines().count() > 100, "{expected}");
    for arguments in [
        "--threads 2",
        "--threads 1 --slice 1us",
        "--threads 3 --slice 77us",
        "--threads 4 --slice 10ms",
    ] {
        assert_eq!(log_and_digest(arguments), expected, "{arguments}");
    }
}
