//! Peers that die, stall, flood or make no sense.
//!
//! A *peer* is any program that connects to the co-simulation hub, by ZeroMQ's wire protocol
//! (ZMTP). A *frame* is a unit of that protocol: a byte of flags, a length and a body. A *node* is
//! an outside program that stands for an element. At each step Flatsat's *hub* sends it a *tick*
//! with its inputs, and waits for a *tock* with its outputs. A *listener* only watches.
//!
//! `Run::new` starts a script on a craft with one node, `peer`, whose output `y` comes back as its
//! input `x`. The test plays that node: `answer` sets `y` to `x + 10`, and `serve` answers every
//! tick and returns their numbers. `assert_ends` asserts the run's exit status (2 is an error) and
//! parts of its messages. `connect` gives a bare TCP connection, `dealer` one that has made
//! ZeroMQ's handshake, and `join` one that has also sent its hello.

use crate::harness::{Peer, Run, assert_ends, hello};
use crate::protocol::hello::Role;
use crate::protocol::to_hub::Body;
use crate::protocol::{Hello, Tock};

const FLY: &str = r#"run_for("3 s");"#;

/// The header of a frame that claims an enormous length.
const OVERSIZED: &[u8] = b"\x02\x7F\xFF\xFF\xFF\xFF\xFF\0\0";

/// A frame whose three bytes are no protocol buffer.
const MALFORMED: &[u8] = b"\0\x03\xFF\xFF\xFF";

fn tock(number: u64) -> Body {
    Body::Tock(Tock {
        number,
        values: Vec::new(),
    })
}

#[test]
fn peers_that_the_run_does_not_need_are_dropped_for_errors_and_it_goes_on() {
    let run = Run::new(FLY, &[]);
    let mut node = run.join(hello());
    let _silent_peer = run.connect();
    // The run waits for this tick's answer while the strangers come and go.
    let first = node.tick().unwrap();
    let mut causes = Vec::new();
    let mut dropped = |mut peer: Peer, bytes: &[u8], cause| {
        peer.write(bytes);
        peer.drain();
        causes.push(cause);
    };
    dropped(
        run.connect(),
        b"GET / HTTP/1.1\r\n\r\n",
        "does not speak ZMTP",
    );
    dropped(run.dealer(), OVERSIZED, "where the limit is");
    dropped(run.dealer(), MALFORMED, "malformed");
    // The flag 0x01 of this empty frame says that another frame of the same message follows.
    dropped(run.dealer(), b"\x01\0\0\0", "one frame");
    dropped(
        run.join(Hello {
            version: 9,
            ..hello()
        }),
        b"",
        "version 9",
    );
    dropped(run.join(hello()), b"", "second node called `peer`");
    dropped(
        run.join(Hello {
            role: Role::Controller.into(),
            ..hello()
        }),
        b"",
        "only `flatsat hub`",
    );
    // Each of these frames has two bytes, which encode an empty tock.
    dropped(
        run.listener(),
        &b"\0\x02\x12\0".repeat(100_000),
        "a listener may not",
    );
    node.answer(&first);
    assert_eq!(node.serve(), [1, 2]);
    assert_ends(&run.end(), 0, &causes);
}

/// A run, and its node, which has been sent tick 1 and has yet to answer it.
fn run_waiting_in_tick_1() -> (Run, Peer) {
    let run = Run::new(FLY, &[]);
    let mut node = run.join(hello());
    let first_tick = node.tick().unwrap();
    node.answer(&first_tick);
    node.tick().unwrap();
    (run, node)
}

#[test]
fn a_node_that_hangs_up_stops_the_run_by_name() {
    let (run, node) = run_waiting_in_tick_1();
    drop(node);
    let message = "the node `peer` closed its connection, in tick 1, at 1 s";
    assert_ends(&run.end(), 2, &[message]);
}

#[test]
fn a_node_that_breaks_the_protocol_stops_the_run_by_name() {
    type Answer = fn(&mut Peer);
    let flood_with_tocks: Answer = |node| {
        for _ in 0..1_000 {
            node.send(tock(1));
        }
    };
    let cases: [(Answer, &str); 4] = [
        (|node| node.write(OVERSIZED), "sent a message of"),
        (|node| node.write(MALFORMED), "sent a malformed message"),
        (flood_with_tocks, "sent tock 1 out of turn"),
        (
            |node| node.send(Body::Hello(hello())),
            "sent what is not a tock",
        ),
    ];
    for (answer, cause) in cases {
        let (run, mut node) = run_waiting_in_tick_1();
        answer(&mut node);
        assert_ends(&run.end(), 2, &[&format!("the node `peer` {cause}")]);
    }
}

#[test]
fn a_node_that_stalls_or_never_comes_times_out() {
    let run = Run::new(FLY, &["--set", "timeout=200 ms"]);
    let _stalled = run.join(hello());
    assert_ends(
        &run.end(),
        2,
        &["the node `peer` did not answer within 0.2 s"],
    );

    let run = Run::new(
        &format!(r#"create("node", "other", #{{ period: "1 s", join_timeout: "1 s" }}); {FLY}"#),
        &[],
    );
    let _peers = [
        run.join(Hello {
            name: "otter".into(),
            ..hello()
        }),
        run.join(hello()),
    ];
    assert_ends(
        &run.end(),
        2,
        &["the node `other` has not joined", "`otter` is waiting"],
    );
}

#[test]
fn a_node_must_fit_its_element() {
    type Change = fn(&mut Hello);
    let cases: [(Change, &str); 3] = [
        (|hello| hello.publishes.clear(), "does not publish `y`"),
        (
            |hello| hello.wants[0].name = "z".into(),
            "unknown input `z`",
        ),
        (
            |hello| hello.wants[0].size = 8,
            "`x` has the type 16-bit word in the craft, and 8-bit word in the node",
        ),
    ];
    for (change, cause) in cases {
        let run = Run::new(FLY, &[]);
        let mut hello = hello();
        change(&mut hello);
        assert!(run.join(hello).serve().is_empty());
        assert_ends(
            &run.end(),
            2,
            &["the node `peer` does not fit the craft", cause],
        );
    }
}
