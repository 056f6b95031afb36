//! The calls' answers agree with what is known of the crafts.
//!
//! The *console* is Flatsat's browser interface, and a *call* is one request of its API.
//! `Console::start(files, arguments)` runs `flatsat serve` in a folder with those files, and is a
//! client of its HTTP API. `COUNTER` is a craft whose 1802 counts for ever in R3 and R4. In a
//! sequence, `R5` is 5 s after the step above.

use serde_json::{Value as Json, json};

use crate::{COUNTER, Console};

fn numbers(list: &Json) -> Vec<f64> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|number| number.as_f64().unwrap())
        .collect()
}

#[test]
fn a_breakpoint_stops_the_run_and_steps_go_both_ways() {
    let console = Console::start(&COUNTER, "count.rhai --paused --rate max");
    let counts = || numbers(&console.call("peek", json!({ "paths": ["cpu.r[3]", "cpu.r[4]"] })));
    console.call(
        "break_at",
        json!({ "processor": "cpu", "at": "count.asm:2", "condition": "peek(\"cpu.r[3]\") % 500 == 0" }),
    );
    // The breakpoint lies between the two increments, so R4 is one behind R3 there.
    for expected in [500.0, 1_000.0] {
        console.call("run", json!({}));
        assert_eq!(console.until_paused()["processor"], "cpu");
        assert_eq!(counts(), [expected, expected - 1.0]);
    }
    let code = console.call("code", json!({ "processor": "cpu", "count": 2 }));
    assert_eq!(code["next"]["line"], 2);
    assert_eq!(code["instructions"][1]["symbol"], "NEXT");
    let stop = console.call("evaluate", json!({ "entry": "[now(), digest()]" }));
    console.call("step", json!({ "processor": "cpu" }));
    console.call("step", json!({ "processor": "cpu", "stride": "over" }));
    console.call("step_back", json!({ "processor": "cpu" }));
    console.call("step_back", json!({ "processor": "cpu" }));
    let after_steps_back = console.call("evaluate", json!({ "entry": "[now(), digest()]" }));
    assert_eq!(after_steps_back, stop);
    // One round of the loop is three instructions, and adds one to each count.
    console.call("step", json!({ "processor": "cpu", "count": 3 }));
    assert_eq!(counts(), [1_001.0, 1_000.0]);
    console.call("step_back", json!({ "processor": "cpu", "count": 6 }));
    assert_eq!(counts(), [999.0, 998.0]);
    console.call("run_back", json!({}));
    assert_eq!(counts(), [500.0, 499.0]);
    assert_eq!(console.call("alarms", json!({}))["total"], 0);
    // `NEXT` is at address 1, and 0x14 is the opcode of its `INC 4`.
    let url = "/api/memory?token=TOKEN&name=cpu&at=NEXT&count=1";
    let (no_headers, no_body) = (&[], "");
    let (_, memory) = console.request("GET", url, no_headers, no_body);
    assert_eq!(
        serde_json::from_str::<Json>(&memory).unwrap()["units"],
        json!([{ "path": "ram.data[1]", "value": 0x14 }])
    );
}

#[test]
fn a_chart_has_the_past_and_follows_a_new_future() {
    let sequence = [(
        "a.seqn",
        "R1 POWER \"HEATER_A\" \"ON\"\nR1 POWER \"HEATER_A\" \"OFF\"",
    )];
    let console = Console::start(
        &sequence,
        "cassini a.seqn --tcp 0 --for 4s --at 1.5s --rate max",
    );
    // The times at which the chart's value changes, rounded down to half a second.
    let chart = || {
        let plot = &console.call(
            "charts",
            json!({ "paths": ["power.heater_a"], "window": "3.9 s" }),
        )[0];
        let seconds = numbers(&plot["seconds"]);
        let values = numbers(&plot["values"]);
        let changes = (1..values.len()).filter(|&index| values[index] != values[index - 1]);
        Vec::from_iter(changes.map(|index| (seconds[index] * 2.0).floor() / 2.0))
    };
    // While a socket is open, the server stays up after the flight's end.
    let _open = console.socket();
    assert_eq!(chart(), [1.0]);
    console.call("run", json!({}));
    assert_eq!(console.until_paused()["reason"], "the flight is over");
    assert_eq!(chart(), [1.0, 2.0]);
    console.call("go_to", json!({ "time": "1.5 s" }));
    assert_eq!(console.call("commands", json!({}))["executed"], 1);
    assert_eq!(chart(), [1.0]);
    console.call("poke", json!({ "path": "power.heater_a", "value": false }));
    console.call("run", json!({}));
    console.until_paused();
    assert_eq!(chart(), [1.0, 1.5]);
}

#[test]
fn a_bus_shows_its_messages_its_errors_and_its_load() {
    let console = Console::start(&[], "cassini --tcp 0 --at 1s");
    let counters = || {
        numbers(&console.call(
            "peek",
            json!({ "paths": ["bus.messages", "bus.busy_time"] }),
        ))
    };
    let before = counters();
    console.call(
        "evaluate",
        json!({ "entry": r#"bus_fault("bus", "no_response", #{ terminal: 3, count: 1 }); run_for("1 s")"# }),
    );
    let traffic = console.call("bus", json!({ "name": "bus" }));
    let after = counters();
    let messages_counted = after[0] - before[0];
    let busy_seconds = (after[1] - before[1]) / 1e9;
    assert_eq!(traffic["seen"].as_f64(), Some(messages_counted));
    // The load is the busy share of the last second.
    assert_eq!(traffic["load"].as_f64(), Some(busy_seconds));

    let bad = &console.call("bus", json!({ "name": "bus", "errors": true }))["messages"];
    assert_eq!(bad.as_array().unwrap().len(), 1);
    assert_eq!(bad[0]["errors"], json!(["response_timeout"]));
    assert!(bad[0]["transfer"].as_str().unwrap().contains("RT3/"));
}

#[test]
fn idle_time_is_the_share_spent_waiting() {
    let files = [
        (
            "count.asm",
            " LDI 0\n PLO 3\nLOOP INC 3\n GLO 3\n BNZ LOOP\n IDL\n END\n",
        ),
        // This is the craft's script, `count.rhai`.
        COUNTER[1],
    ];
    // The program runs 771 instructions: two, then 256 rounds of three, and then `IDL`. At 16 us
    // each they take 12.336 % of the 100 ms, and the rest is idle.
    let idle = Console::start(&files, "count.rhai --at 100ms").call("idle", json!({}))[0]["idle"]
        .as_f64()
        .unwrap();
    assert!((idle - (1.0 - 0.123_36)).abs() < 1e-3, "{idle}");
}

#[test]
fn a_body_has_its_links_where_its_joints_put_them() {
    let inertial = r#"<inertial><mass value="12"/><inertia ixx="13" iyy="10" izz="5" ixy="0" ixz="0" iyz="0"/></inertial>"#;
    let urdf = format!(
        r#"<robot name="r"><link name="hub">{inertial}<visual><geometry><mesh filename="a.stl"/></geometry></visual></link>
        <link name="arm">{inertial}<visual><geometry><sphere radius="2"/></geometry></visual></link><link name="tip"/>
        <joint name="j" type="continuous"><parent link="hub"/><child link="arm"/><origin xyz="1 0 0"/><axis xyz="0 0 1"/></joint>
        <joint name="k" type="fixed"><parent link="arm"/><child link="tip"/><origin xyz="2 0 0"/></joint></robot>"#
    );
    let craft =
        r#"create("multibody", "b", #{ urdf: "r.urdf", joints: #{ j: #{ angle: PI() / 2.0 } } });"#;
    let body = Console::start(&[("r.urdf", &urdf), ("a.rhai", craft)], "a.rhai --paused")
        .call("body", json!({ "name": "b" }));
    let near = |list: &Json, expected: [f64; 3]| {
        numbers(list)
            .iter()
            .zip(expected)
            .all(|(a, b)| (a - b).abs() < 1e-9)
    };
    // The hub's mesh cannot be drawn, so it is shown as the box that has its mass and inertia. A
    // box of 12 kg with sides of 1, 2 and 3 m has the moments 4 + 9, 1 + 9 and 1 + 4.
    assert!(
        near(&body["links"][0]["shapes"][0]["size"], [1.0, 2.0, 3.0]),
        "{body}"
    );
    // The arm is a sphere of radius 2. Its joint lies 1 along x and is turned by a right angle
    // about z, so the tip, which is 2 along the arm, lies 2 along y from there.
    assert!(near(&body["links"][1]["shapes"][0]["size"], [4.0; 3]));
    assert!(near(&body["links"][2]["position"], [1.0, 2.0, 0.0]));
}
