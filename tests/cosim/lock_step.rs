//! Nodes and listeners that keep to the protocol.
//!
//! A *node* is an outside program that stands for an element. At each step Flatsat's *hub* sends it
//! a *tick* with its inputs, and waits for a *tock* with its outputs. A *listener* only watches: it
//! gets each tick together with its tock, as an *exchange*.
//!
//! `Run::new` starts a script on a craft with one node, `peer`, which has a tick each second, and
//! whose output `y` comes back 1 ms later as its input `x`. The test plays that node: `answer` sets
//! `y` to `x + 10`, and `serve` answers every tick and returns their numbers. `assert_ends` asserts
//! the run's exit status (2 is an error) and parts of its messages. `alone` runs a script with no
//! program for that node. A *digest* is a hash of a craft's whole state.

use crate::harness::{Run, alone, assert_ends, hello};
use crate::protocol::from_hub::Body;

const MILLISECOND: u64 = 1_000_000;
const SECOND: u64 = 1_000_000_000;

/// What came of a run whose node answered every tick.
#[derive(Debug, PartialEq)]
struct Served {
    tick_numbers: Vec<u64>,
    printed: String,
}

/// Runs a script with a node that answers every tick, and asserts that the run succeeds.
fn served(script: &str, options: &[&str]) -> Served {
    let run = Run::new(script, options);
    let tick_numbers = run.join(hello()).serve();
    let ended = run.end();
    assert_ends(&ended, 0, &[]);
    Served {
        tick_numbers,
        printed: ended.printed,
    }
}

#[test]
fn a_tick_has_each_change_with_its_instant() {
    let run = Run::new(r#"run_for("1500 ms"); print(peek("peer.y"));"#, &[]);
    let mut node = run.join(hello());

    let first = node.tick().unwrap();
    assert_eq!(first.start..first.end, 0..0);
    assert!(first.changes.is_empty());
    node.answer(&first);

    // That answer comes back as a change of the input, after the splice's latency.
    let second = node.tick().unwrap();
    assert_eq!(second.start..second.end, 0..SECOND);
    let change_times: Vec<_> = second.changes.iter().map(|change| change.time).collect();
    assert_eq!(change_times, [MILLISECOND]);
    node.answer(&second);

    assert!(matches!(node.receive(), Some(Body::Bye(bye)) if !bye.dropped));
    // The node has answered two ticks, and each answer added ten.
    assert_eq!(run.end().printed, "20\n");
}

#[test]
fn halts_threads_and_going_back_repeat_no_tick_and_change_nothing() {
    let straight = served(r#"run_for("5 s"); print(digest());"#, &["--threads", "1"]);
    let script = r#"
        keep_history("2 s");
        on_condition(value("peer.x") == 20, || halt());
        assert(!run_for("3 s"));
        run_until("3 s");
        go_to("500 ms");
        run_until("4 s");
        go_to("2 s");
        go_to("5 s");
        print(digest());"#;
    assert_eq!(straight.tick_numbers, [0, 1, 2, 3, 4]);
    assert_eq!(
        served(script, &["--threads", "2", "--slice", "7 ms"]),
        straight
    );
}

#[test]
fn a_run_replays_with_no_node() {
    // The node adds ten at each of the ticks at 0 s, 1 s, 2 s and 3 s, so `y` ends at 40.
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("inputs.jsonl");
    let live = served(
        &format!(r#"keep_history(); run_for("4 s"); save_inputs({log:?}); print(digest());"#),
        &[],
    );
    let replayed = alone(
        &format!(r#"replay({log:?}); assert(peek("peer.y") == 40); print(digest());"#),
        &[],
    );
    assert_ends(&replayed, 0, &[]);
    assert_eq!(replayed.printed, live.printed);
    assert_eq!(replayed.errors, "");
}

#[test]
fn a_new_future_does_not_ask_a_node_again() {
    // An input in the past discards all that followed it, but the node cannot go back to tick 1.
    let run = Run::new(
        r#"keep_history(); run_for("3 s"); go_to("500 ms"); inject("peer.x", 7); run_for("3 s");"#,
        &[],
    );
    assert_eq!(run.join(hello()).serve(), [0, 1, 2]);
    assert_ends(
        &run.end(),
        2,
        &["the node `peer` expects tick 3", "its tick 1"],
    );
}

#[test]
fn a_tap_corrupts_the_traffic() {
    // The first tick makes `y` 10. The tap flips the bit 0x100 of that on its way to `x`, and the
    // second tick adds ten more.
    let script = r#"tap("noise", "peer.y", "peer.x"); run_for("1 s"); poke("noise.flip", 0x100); run_for("500 ms");
        print(peek("peer.y"));"#;
    assert_eq!(served(script, &[]).printed, format!("{}\n", 0x100 + 20));
}

#[test]
fn a_node_that_is_switched_off_has_no_ticks() {
    let script = r#"run_for("500 ms"); poke("peer.switched_on", 0); run_for("9 s");
        poke("peer.switched_on", 1); run_for("1 s");"#;
    assert_eq!(served(script, &[]).tick_numbers, [0, 1, 2]);
}

#[test]
fn a_listener_hears_both_sides_and_a_node_that_is_not_needed() {
    // With `needed: false` a node has no program, and only shows its inputs to listeners.
    let script = r#"create("node", "view", #{ period: "2 s", needed: false, inputs: #{ y: word } });
        splice("peer.y", "view.y"); run_for("3 s");"#;
    let run = Run::new(script, &[]);
    let mut listener = run.listener();
    drop(run.listener());
    run.join(hello()).serve();
    let mut heard = Vec::new();
    while let Some(Body::Exchange(exchange)) = listener.receive() {
        // Only the node that has a program answers with a value.
        let expected_values = if exchange.node == "peer" { 1 } else { 0 };
        assert_eq!(exchange.tock.unwrap().values.len(), expected_values);
        heard.push((exchange.node, exchange.tick.unwrap().number));
    }
    let nodes_and_ticks = [
        ("peer", 0),
        ("view", 0),
        ("peer", 1),
        ("peer", 2),
        ("view", 1),
    ];
    assert_eq!(
        heard,
        nodes_and_ticks.map(|(node, tick)| (node.to_owned(), tick))
    );
    assert_ends(&run.end(), 0, &[]);
}

#[test]
fn a_listener_that_does_not_read_misses_ticks_and_holds_nothing_up() {
    let script = r#"create("node", "view", #{ period: "10 ms", needed: false, inputs: #{ data: "bytes" } });
        every("10 ms", || inject("view.data", blob(500_000)));
        run_for("2500 ms");"#;
    let run = Run::new(script, &[]);
    let mut listener = run.listener();
    let mut node = run.join(hello());
    let last = loop {
        match node.tick().unwrap() {
            tick if tick.number == 2 => break tick,
            tick => node.answer(&tick),
        }
    };
    // The craft has reached 2 s, though the listener has read none of the 100 MB that were
    // published: 200 messages of 500,000 bytes.
    let missed = std::thread::scope(|scope| {
        let mut missed_before_next = || match listener.receive() {
            Some(Body::Exchange(exchange)) => Some(exchange.missed),
            _ => None,
        };
        // Reading a few makes room in the queue for an exchange that tells of those missed.
        let missed_at_first: u64 = (0..8).filter_map(|_| missed_before_next()).sum();
        scope.spawn(|| node.answer(&last));
        missed_at_first + std::iter::from_fn(missed_before_next).sum::<u64>()
    });
    assert!(missed > 0);
    assert_ends(&run.end(), 0, &[]);
}

#[test]
fn the_craft_and_the_options_are_checked() {
    assert_ends(
        &alone(r#"run_for("1 s");"#, &[]),
        2,
        &["the node `peer` needs a hub", "--hub"],
    );
    assert_ends(
        &alone("", &["--hub", "0.0.0.0:0"]),
        2,
        &["beyond loopback", "--hub-public"],
    );
    assert_ends(&alone("", &["--hub", "here"]), 2, &["expected a port"]);
    let taken = Run::new(r#"run_for("1 s");"#, &[]);
    assert_ends(
        &alone("", &["--hub", &taken.address]),
        2,
        &["cannot open the hub"],
    );
    assert_ends(
        &alone(r#"inject("peer.tock", [1, 2]); run_for(0);"#, &[]),
        2,
        &["no tock"],
    );
    for (options, cause) in [
        (r#"inputs: #{ a: "dma" }"#, "a node takes a signal"),
        (
            r#"inputs: #{ a: #{ type: "word", width: 64 } }"#,
            "1 to 63 bits",
        ),
        (
            r#"inputs: #{ a: #{ type: "signal", units: "m" } }"#,
            "did you mean `unit`",
        ),
        (
            r#"inputs: #{ a: "line" }, outputs: #{ a: "line" }"#,
            "two of its ports",
        ),
        (
            r#"needed: false, outputs: #{ a: "line" }"#,
            "can have no outputs",
        ),
    ] {
        assert_ends(
            &alone(
                &format!(r#"create("node", "n", #{{ period: "1 s", {options} }});"#),
                &[],
            ),
            2,
            &[cause],
        );
    }
}
