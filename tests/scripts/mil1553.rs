//! MIL-STD-1553B: its elements, terminals in Rhai, and faults.

use crate::{Output, flatsat, run};

/// A bus with the controller `bc` and the terminal `rt` at address 5, whose subaddress 1 sends 0xA, 0xB and 0xC.
fn craft(controller: &str, terminal: &str) -> String {
    format!(
        r#"create("mil1553_bus", "bus", #{{ log: parameter("log", false) }});
        fn attach(kind, name, options) {{ create(kind, name, options); splice("bus.stubs", `${{name}}.bus`); }}
        attach("mil1553_controller", "bc", #{{ {controller} }});
        attach("mil1553_terminal", "rt", #{{ address: 5, {terminal} }});
        poke("rt.transmit[32]", [0xA, 0xB, 0xC]);
        fn fetch() {{ bus_send("bc", #{{ terminal: 5, subaddress: 1, count: 3 }}); }}
        fn talk(message) {{
            bus_send("bc", message); run_for("1 ms");
            let text = "";
            for word in peek("bc.words").extract(0, peek("bc.length")) {{ text += `${{word.to_hex()}} `; }}
            print(`${{text}}e${{peek("bc.errors")}}`);
        }}"#
    )
}

fn on_bus(script: &str) -> Output {
    run(&(craft("", "") + script))
}

const SENSOR: &str = r#"define_element("sensor", #{
    variables: #{ gain: 1, frame: 0, flags: 0 },
    terminal: #{
        receive: |subaddress, words| this.gain = words[0],
        transmit: |subaddress, count| [this.gain * subaddress, count],
        mode: |code, word| { if code == 17 { this.frame = word; } 0x77 },
        conditions: || this.flags,
    },
}); attach("sensor", "sensor", #{ address: 7 });"#;

/// A chip with RAM, as `name` and `name_ram`.
const CHIP: &str = r#"fn chip(name, options) {
    attach("summit", name, options); create("ram", `${name}_ram`, #{ size: 65536, width: 16 });
    splice(`${name}.memory`, `${name}_ram.bus`);
}
chip("master", #{}); chip("slave", #{ controller: false });
poke("slave_ram.data[4]", [0x40, 0x400]);
for setting in [[1, 0x0900], [3, 0x400], [0, 0x9800]] { poke(`slave.register[${setting[0]}]`, setting[1]); }"#;

#[test]
fn the_monitor_logs_and_counts_each_message() {
    let script = craft("", "")
        + r#"run_for("1 ms"); fetch(); bus_send("bc", #{ terminal: 6, mode: 2, channel: "B" }); run_for("1 ms");
        print(["messages", "bad_messages", "busy_time", "words_sent[5]"].map(|name| peek(`bus.${name}`)));"#;
    flatsat("run a.rhai --set log=true", &[("a.rhai", &script)])
        .prints("0.001000000 bus A 2C23 2800 000A 000B 000C|0.001106000 bus B 3402 response_timeout|[2, 1, 124000, 3]");
}

#[test]
fn a_script_sends_all_ten_formats() {
    on_bus(
        r#"attach("mil1553_terminal", "other", #{ address: 9 });
        for terminal in [9, 31] {
            talk(#{ terminal: terminal, subaddress: 30, data: [1, 2] });
            talk(#{ terminal: terminal, subaddress: 2, count: 1, from_terminal: 5, from_subaddress: 1 });
            talk(#{ terminal: terminal, mode: 1 });
            talk(#{ terminal: terminal, mode: 17, data: 7 });
        }
        talk(#{ terminal: 9, subaddress: 30, count: 2 }); talk(#{ terminal: 9, subaddress: 31, mode: 18 });
        print(peek("other.received[64]"));"#,
    )
    .prints(concat!(
        "4bc2 1 2 4800 e0|4841 2c21 2800 a 4800 e0|4c01 4800 e0|4811 7 4800 e0|",
        "fbc2 1 2 e0|f841 2c21 2800 a e0|fc01 e0|f811 7 e0|4fc2 4800 1 2 e0|4ff2 4800 4fc2 e0|10"
    ));
}

#[test]
fn a_terminal_and_the_controller_have_ports_for_devices() {
    let script = r#"define_element("ear", #{ inputs: #{
            bytes: #{ type: "bytes", receive: |bytes| print(bytes) }, pulse: #{ type: "pulse", receive: || print("sync") },
        } }); create("ear", "ear");
        splice("rt.receive2", "ear.bytes"); splice("rt.synchronize", "ear.pulse"); splice("bc.response", "ear.bytes");
        inject("rt.transmit3", 0x12345678);
        for request in [[0, 0, 0x28, 0x41, 0xAB, 0xCD], [0, 1, 0x2C, 0x62], [0, 0, 0x2C, 1]] { inject("bc.request", request); }
        run_for("1 ms");"#;
    run(&(craft("", "outputs: [2], inputs: [3]") + script))
        .prints("[abcd]|[2800]|[280056781234]|sync|[2800]");
}

#[test]
fn a_terminal_follows_its_options_and_variables() {
    let script = r#"talk(#{ terminal: 5, subaddress: 4, count: 1 }); print(peek("bus.response_times"));
        talk(#{ terminal: 31, subaddress: 30, data: 9 }); print(peek("rt.received[960]"));
        talk(#{ terminal: 5, subaddress: 30, data: 9 }); talk(#{ terminal: 5, subaddress: 30, count: 1 });
        poke("rt.conditions", 0x100); poke("rt.vector", 0x44); talk(#{ terminal: 5, mode: 16 });
        poke("rt.stuck", 1); fetch(); run_for("1 ms"); print(peek("bc.errors"));
        reset("rt"); print(peek("rt.last_command"));"#;
    run(&(craft(
        "",
        r#"illegal: [4], response_time: "12 us", broadcasts: false, wrap: ()"#,
    ) + script))
    .prints(
        "2c81 2c00 e0|[12000, 0]|fbc1 9 e0|0|2bc1 9 2800 e0|2fc1 2800 0 e0|2c10 2900 44 e0|4|0",
    );
}

#[test]
fn retries_go_to_the_other_channel_unless_told_not_to() {
    let script = r#"bus_fault("bus", "dead", #{ channel: "A" }); fetch(); run_for("1 ms");
        print(["channel", "messages", "retries", "failures", "waiting"].map(|name| peek(`bc.${name}`)));"#;
    run(&(craft("retries: 2", "") + script)).prints(r#"["B", 1, 1, 0, 0]"#);
    run(&(craft("retries: 2, alternate: false", "") + script)).prints(r#"["A", 1, 2, 1, 0]"#);
}

#[test]
fn a_terminal_is_a_few_lines_of_rhai() {
    on_bus(&format!(
        r#"{SENSOR} talk(#{{ terminal: 7, subaddress: 1, data: 3 }}); talk(#{{ terminal: 7, subaddress: 2, count: 3 }});
        talk(#{{ terminal: 31, mode: 17, data: 9 }}); print(peek("sensor.frame")); talk(#{{ terminal: 7, mode: 16 }});
        poke("sensor.flags", 8); talk(#{{ terminal: 7, subaddress: 2, count: 3 }});
        define_element("mute", #{{ terminal: #{{}} }}); attach("mute", "mute", #{{ address: 8 }});
        talk(#{{ terminal: 8, subaddress: 2, count: 3 }});"#
    ))
    .prints("3821 3 3800 e0|3c43 3800 6 3 0 e0|f811 9 e0|9|3c10 3800 77 e0|3c43 3808 e0|4443 4400 e0");
}

#[test]
fn a_terminal_in_rhai_keeps_its_timers_and_answers_while_they_run() {
    on_bus(
        r#"define_element("counter", #{ variables: #{ ticks: 0 }, timers: #{ tick: || this.ticks += 1 },
            terminal: #{ receive: |s, words| repeat_timer("tick", "7 us"), transmit: |s, count| this.ticks } });
        attach("counter", "counter", #{ address: 7 });
        talk(#{ terminal: 7, subaddress: 1, data: 0 }); talk(#{ terminal: 7, subaddress: 1, count: 1 });"#,
    )
    .prints("3821 0 3800 e0|3c21 3800 8b e0");
}

#[test]
fn one_chip_writes_to_another_and_interrupts_it() {
    on_bus(&format!(
        r#"{CHIP} create("interrupts", "i"); splice("slave.interrupt", "i.line0");
        poke("master_ram.data", [0x4200, 0x0822, 0, 0x100]); poke("master_ram.data[0x100]", [7, 8]);
        poke("master.register[0]", 0x8000); run_for("1 ms");
        print([peek("master_ram.data[4]"), peek("master.register[0]"), peek("i.pending")]);
        print(peek("slave_ram.data").extract(0x402, 2));"#
    ))
    .prints("[2048, 0, 1]|[7, 8]");
}

/// Each fault, and the errors that the controller then finds.
const FAULTS: [(&str, u8); 11] = [
    (r#""parity""#, 16),
    (r#""sync", #{ word: 1 }"#, 8),
    (r#""manchester", #{ word: 3 }"#, 16),
    (r#""bit_count", #{ terminal: 5 }"#, 16),
    (r#""word_count", #{ words: -1 }"#, 4),
    (r#""late""#, 1),
    (r#""late", #{ delay: "8 us" }"#, 0),
    (r#""no_response", #{ channel: "A" }"#, 1),
    (r#""babble""#, 4),
    (r#""dead""#, 1),
    (r#""parity", #{ in_commands: true }"#, 1),
];

/// Fetches four times, 1 ms apart, and prints the errors of each.
const POLL: &str = r#"for turn in 0..4 { fetch(); run_for("1 ms"); print(peek("bc.errors")); }"#;

#[test]
fn each_fault_can_be_injected_and_cleared_at_a_time() {
    for (fault, errors) in FAULTS {
        on_bus(&format!(
            r#"at("900 us", || bus_fault("bus", {fault})); at("2900 us", || clear_bus_faults("bus")); {POLL}"#
        ))
        .prints(&format!("0|{errors}|{errors}|0"));
    }
}

#[test]
fn each_fault_can_be_injected_on_a_condition() {
    for (fault, errors) in FAULTS {
        on_bus(&format!(
            r#"when(value("bus.messages") == 2, || bus_fault("bus", {fault})); {POLL}"#
        ))
        .prints(&format!("0|0|{errors}|{errors}"));
    }
}

#[test]
fn a_fault_strikes_as_often_as_its_count_says() {
    on_bus(&format!(
        r#"bus_fault("bus", "parity", #{{ count: 2 }}); {POLL} print(peek("bus.faults_struck"));"#
    ))
    .prints("16|16|0|0|2");
}

#[test]
fn when_acts_in_time_for_the_next_message_and_can_halt() {
    on_bus(
        r#"when(value("bc.messages") == 1, || { print(now()); bus_fault("bus", "no_response"); });
        when(value("bc.failures") == 1, || halt());
        for turn in 0..3 { fetch(); } print(run_for("1 ms")); print(peek("bc.messages"));"#,
    )
    .prints("106001|false|2");
}

#[test]
fn bad_options_and_messages_are_refused() {
    for (script, cause) in [
        (
            r#"create("mil1553_bus", "x", #{ timeout: "13 us" })"#,
            "from 14 us",
        ),
        (
            r#"create("mil1553_controller", "x", #{ gap: "3 us" })"#,
            "at least 4 us",
        ),
        (r#"create("mil1553_terminal", "x")"#, "address"),
        (
            r#"create("mil1553_terminal", "x", #{ address: 31 })"#,
            "address",
        ),
        (
            r#"create("mil1553_terminal", "x", #{ address: 1, response_time: "3 us" })"#,
            "from 4 us",
        ),
        (
            r#"create("mil1553_terminal", "x", #{ address: 1, inputs: [31] })"#,
            "from 1 to 30",
        ),
        (
            r#"create("mil1553_terminal", "x", #{ address: 1, outputs: [2, 2] })"#,
            "receive2",
        ),
        (r#"bus_fault("bus", "party")"#, "parity"),
        (r#"bus_fault("rt", "parity")"#, "not a mil1553_bus"),
        (r#"clear_bus_faults("rt")"#, "not a mil1553_bus"),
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
            r#"for n in 0..1001 { bus_fault("bus", "parity"); } run_for(1)"#,
            "1000 faults",
        ),
        (
            r#"bus_send("bc", #{ subaddress: 1, count: 1 })"#,
            "terminal",
        ),
        (
            r#"bus_send("bc", #{ terminal: 5, count: 1 })"#,
            "needs a `subaddress`",
        ),
        (
            r#"bus_send("bc", #{ terminal: 5, subaddress: 1, data: [] })"#,
            "1 to 32 words",
        ),
        (
            r#"bus_send("bc", #{ terminal: 5, subaddress: 1, data: 65536 })"#,
            "65536",
        ),
        (
            r#"bus_send("bc", #{ terminal: 5, mode: 1, data: 1 })"#,
            "mode code from 16",
        ),
        (
            r#"bus_send("bc", #{ terminal: 5, subaddress: 1, count: 1, from_subaddress: 2 })"#,
            "from_terminal",
        ),
        (r#"bus_send("bus", #{ terminal: 5, mode: 1 })"#, "request"),
        (r#"inject("bc.request", [1]); run_for(1)"#, "a request is"),
        (
            r#"define_element("x", #{ terminal: #{ send: || 1 } })"#,
            "send",
        ),
        (
            r#"define_element("x", #{ terminal: #{ transmit: |s, n| [-1] } }); attach("x", "x", #{ address: 1 });
            talk(#{ terminal: 1, subaddress: 1, count: 1 })"#,
            "the words that a terminal sends",
        ),
    ] {
        on_bus(script).ends(2, &[cause]);
    }
}

#[test]
fn a_run_with_faults_has_one_answer() {
    let script = format!(
        r#"{} {SENSOR} {CHIP}
        poke("master_ram.data", [0xE000, 0, 0, 0, 0, 0, 0, 47, 0x7480, 0x3C42, 0, 0x100, 0, 0, 0, 0, 0x2000]);
        poke("master.register[0]", 0x8000);
        every("700 us", || {{
            fetch(); bus_send("bc", #{{ terminal: 1, subaddress: 1, count: 2, from_terminal: 7 }});
            bus_send("bc", #{{ terminal: 31, mode: 17, data: now() / 1000 }});
        }});
        let kinds = ["parity", "sync", "manchester", "bit_count", "word_count", "late", "no_response", "babble"];
        for (kind, n) in kinds {{
            when(value("bus.messages") == 5 + 9 * n, || bus_fault("bus", kind, #{{ count: 2, in_commands: now() % 3 == 0 }}));
        }}
        at("20030 us", || bus_fault("bus", "dead", #{{ channel: "A" }})); at("25 ms", || clear_bus_faults("bus"));
        run_for("30 ms"); assert(peek("bus.faults_struck") >= 14); print(digest());"#,
        craft("retries: 1", "")
    );
    let fly = |options: &str| {
        flatsat(
            &format!("run a.rhai --set log=true {options}"),
            &[("a.rhai", &script)],
        )
    };
    let expected = fly("--threads 1");
    assert!(
        expected.status == 0 && expected.out.lines().count() > 100,
        "{expected:?}"
    );
    for options in [
        "--threads 2",
        "--threads 1 --slice 1us",
        "--threads 3 --slice 77us",
        "--threads 4 --slice 10ms",
    ] {
        assert_eq!(fly(options).out, expected.out, "{options}");
    }
}
