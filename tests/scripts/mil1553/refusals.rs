//! Options, faults and messages that a 1553 bus refuses.
//!
//! The faults are those that a script injects into the bus. `run_on_bench` runs a Rhai script with
//! the functions of `bench.rhai`. There `create_bus` creates `bus`, its `controller` and a
//! `terminal`. `attach` adds an element to the bus, and `exchange` sends a message and waits for
//! its end. The last string of each case is a part of the error that is expected.

use super::run_on_bench;
use crate::support::REFUSED;

#[track_caller]
fn assert_refused(statements: &str, message: &str) {
    let script = format!("create_bus(); {statements}");
    let no_arguments = "";
    run_on_bench(&script, no_arguments).assert_ends(REFUSED, &[message]);
}

#[track_caller]
fn assert_options_refused(kind: &str, options: &str, message: &str) {
    assert_refused(
        &format!(r#"create("{kind}", "new", #{{ {options} }})"#),
        message,
    );
}

#[test]
fn times_that_the_standard_does_not_allow_are_refused() {
    assert_options_refused("mil1553_bus", r#"timeout: "13 us""#, "from 14 us");
    assert_options_refused("mil1553_controller", r#"gap: "3 us""#, "at least 4 us");
    assert_options_refused(
        "mil1553_terminal",
        r#"address: 1, response_time: "3 us""#,
        "from 4 us",
    );
}

#[test]
fn bad_addresses_and_subaddresses_are_refused() {
    for (options, message) in [
        ("", "address"),
        ("address: 31", "address"),
        ("address: 1, inputs: [31]", "from 1 to 30"),
        // Each output gets a port named after its subaddress, so this would make `receive2` twice.
        ("address: 1, outputs: [2, 2]", "receive2"),
    ] {
        assert_options_refused("mil1553_terminal", options, message);
    }
}

#[test]
fn bad_faults_are_refused() {
    for (statements, message) in [
        (r#"bus_fault("bus", "party")"#, "parity"),
        (r#"bus_fault("terminal", "parity")"#, "not a mil1553_bus"),
        (r#"clear_bus_faults("terminal")"#, "not a mil1553_bus"),
        (r#"bus_fault("bus", "parity", #{ delay: "1 us" })"#, "delay"),
        (
            r#"bus_fault("bus", "parity", #{ word: 33 })"#,
            "from 0 to 32",
        ),
        (r#"bus_fault("bus", "dead", #{ channel: "C" })"#, "channel"),
        (
            r#"bus_fault("bus", "babble", #{ length: "1 s" })"#,
            "100 ms",
        ),
        (
            r#"for count in 0..1001 { bus_fault("bus", "parity"); } run_for(1)"#,
            "1000 faults",
        ),
    ] {
        assert_refused(statements, message);
    }
}

#[test]
fn bad_messages_are_refused() {
    for (fields, message) in [
        ("subaddress: 1, count: 1", "terminal"),
        ("terminal: 5, count: 1", "needs a `subaddress`"),
        ("terminal: 5, subaddress: 1, data: []", "1 to 32 words"),
        ("terminal: 5, subaddress: 1, data: 65536", "65536"),
        ("terminal: 5, mode: 1, data: 1", "mode code from 16"),
        (
            "terminal: 5, subaddress: 1, count: 1, from_subaddress: 2",
            "from_terminal",
        ),
    ] {
        assert_refused(
            &format!(r#"bus_send("controller", #{{ {fields} }})"#),
            message,
        );
    }
    assert_refused(r#"bus_send("bus", #{ terminal: 5, mode: 1 })"#, "request");
    assert_refused(
        r#"inject("controller.request", [1]); run_for(1)"#,
        "a request is",
    );
}

#[test]
fn a_wrong_terminal_in_rhai_is_refused() {
    assert_refused(
        r#"define_element("wrong", #{ terminal: #{ send: || 1 } })"#,
        "send",
    );
    let transmits_no_word = r#"
        define_element("wrong", #{ terminal: #{ transmit: |subaddress, count| [-1] } });
        attach("wrong", "wrong", #{ address: 1 });
        exchange(#{ terminal: 1, subaddress: 1, count: 1 });
    "#;
    assert_refused(transmits_no_word, "the words that a terminal sends");
}
