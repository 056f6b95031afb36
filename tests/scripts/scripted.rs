//! Elements that are written in Rhai: their registers, timers, random numbers and limits.
//!
//! A port's *promise* says when it may send, such as only on its element's timer. The kernel relies
//! on that to let other elements run ahead. `create_master()` creates a stand-in for a processor,
//! whose `write_byte` and `read_byte` reach whatever is spliced to `master.bus`. In a script,
//! `assert_is(path, value)` asserts the value of the variable at `path`. `assert_ends` asserts the
//! exit status, and that the messages have each of the given texts.

use crate::folder::Output;
use crate::support::{REFUSED, run_flatsat, run_script};

#[test]
fn an_element_has_registers_options_and_variables() {
    let script = r#"
        const PLAIN = 0;
        const ADD = 1;
        create_master();
        define_element("adder", #{
            options: #{ gain: 1 },
            variables: #{ sum: #{ value: 0, unit: "V" }, flags: [false, false] },
            registers: [
                "plain",
                #{
                    name: "add",
                    write: |value| this.sum += value * this.options.gain,
                    read: || this.sum,
                },
            ],
            reset: || this.sum = 0,
            poked: || print(`poked to ${this.flags}`),
        });
        create("adder", "adder", #{ gain: 2 });
        splice("master.bus", "adder.registers");

        write_byte(PLAIN, 9);
        assert_equal(read_byte(PLAIN), 9);
        write_byte(ADD, 3);
        write_byte(ADD, 4);
        assert_equal(read_byte(ADD), 2 * (3 + 4));
        poke("adder.flags[1]", 1);
        reset("adder");
        assert_is("adder.sum", 0);
    "#;
    run_script(script).assert_prints(&["poked to [false, true]"]);
}

#[test]
fn an_address_target_gets_translated_addresses() {
    let script = r#"
        create_master();
        define_element("target", #{
            inputs: #{
                bus: #{
                    type: "address",
                    size: 16,
                    read: |address| address,
                    write: |address, value| print(`wrote ${value} to ${address}`),
                },
            },
        });
        create("target", "target");
        splice("master.bus", "target.bus", #{ at: 100, offset: 4 });
        // The splice turns the master's address 100 into the target's 4, so 101 is 5 and 102 is 6.
        assert_equal(read_byte(101), 5);
        write_byte(102, 7);
    "#;
    run_script(script).assert_prints(&["wrote 7 to 6"]);
}

#[test]
fn timers_fire_once_or_repeat_until_cancelled() {
    let script = r#"
        define_element("metronome", #{
            start: || {
                repeat_timer("beat", "3 Hz");
                set_timer("end", "1.1 s");
            },
            timers: #{ beat: || print(`beat at ${now()} ns`), end: || cancel_timer("beat") },
        });
        create("metronome", "metronome");
        run_for("5 s");
    "#;
    run_script(script).assert_prints(&[
        "beat at 333333333 ns",
        "beat at 666666666 ns",
        "beat at 1000000000 ns",
    ]);
}

#[test]
fn an_arrival_does_not_delay_a_timer_of_the_same_instant() {
    let script = r#"
        define_element("alarm", #{
            start: || set_timer("ring", "1000 ns"),
            timers: #{ ring: || print(`timer at ${now()} ns`) },
            inputs: #{ tick: #{ type: "pulse", receive: || print(`pulse at ${now()} ns`) } },
        });
        create("clock", "clock", #{ period: "900 ns" });
        create("alarm", "alarm");
        splice("clock.tick", "alarm.tick", #{ latency: "100 ns" });
        run_for("1500 ns");
    "#;
    run_script(script).assert_prints(&["pulse at 1000 ns", "timer at 1000 ns"]);
}

#[test]
fn random_numbers_follow_the_seed_and_the_elements_name() {
    let script = r#"
        define_element("die", #{ start: || print(random()) });
        create("die", "first");
        create("die", "second");
        run_for(1);
    "#;
    let draws_with_seed = |seed: u64| {
        let arguments = format!("run script.rhai --seed {seed}");
        let printed = run_flatsat(&arguments, &[("script.rhai", script)]).passes();
        Vec::from_iter(printed.lines().map(String::from))
    };
    let draws = draws_with_seed(1);
    assert_ne!(draws[0], draws[1]);
    assert_eq!(draws_with_seed(1), draws);
    assert_ne!(draws_with_seed(2), draws);
}

#[test]
fn a_broken_promise_is_an_error_even_where_it_would_do_no_harm() {
    let script = r#"
        define_element("relay", #{
            outputs: #{ out: #{ type: "pulse", replies_to: "promised" } },
            inputs: #{ promised: "pulse", other: #{ type: "pulse", receive: || send("out") } },
        });
        create("relay", "relay");
        inject("relay.other");
    "#;
    run_script(script).assert_ends(
        REFUSED,
        &["script.rhai:4", "`out` is sent in reply to `other`"],
    );
}

/// Runs an element that is defined from line 2 on, and whose `start` on line 5 is `statement`.
fn run_device_that_starts_with(statement: &str) -> Output {
    run_script(&format!(
        r#"
        define_element("device", #{{
            variables: #{{ count: 0, list: [1, 2] }},
            outputs: #{{ out: "line" }},
            start: || {statement},
        }});
        create("device", "device");
        run_for(1);
        "#
    ))
}

#[test]
fn an_element_reaches_only_its_own_state_and_ports() {
    for (statement, message) in [
        (r#"peek("device.count")"#, "cannot peek"),
        (r#"poke("device.count", 1)"#, "cannot be done inside"),
        ("run_for(1)", "cannot be done inside"),
        (r#"send("otu", 1)"#, "did you mean `out`"),
        (r#"send("out", 2)"#, "does not fit"),
        (r#"set_timer("missing", 1)"#, "unknown timer"),
    ] {
        run_device_that_starts_with(statement)
            .assert_ends(REFUSED, &["script.rhai:5", "`device` at 0 s", message]);
    }
}

/// The variables are checked after the function has returned, so the error names the definition.
#[test]
fn an_elements_variables_keep_their_types() {
    for (statement, variable) in [
        (r#"this.count = "text""#, "`this.count`"),
        (r#"this.list[0] = "text""#, "`this.list`"),
    ] {
        run_device_that_starts_with(statement)
            .assert_ends(REFUSED, &["script.rhai:2", "`device` at 0 s", variable]);
    }
}
