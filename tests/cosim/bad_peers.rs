//! Peers that die, stall, flood or make no sense.

use crate::bench::{Peer, Run, assert_ends, hello};
use crate::protocol::hello::Role;
use crate::protocol::to_hub::Body;
use crate::protocol::{Hello, Tock};

const FLY: &str = r#"run_for("3 s");"#;
const OVERSIZED: &[u8] = b"\x02\x7F\xFF\xFF\xFF\xFF\xFF\0\0";
const MALFORMED: &[u8] = b"\0\x03\xFF\xFF\xFF";

fn tock(number: u64) -> Body {
    Body::Tock(Tock {
        number,
        values: Vec::new(),
    })
}

#[test]
fn strangers_are_dropped_and_the_run_goes_on() {
    let run = Run::new(FLY, &[]);
    let (mut node, _silent) = (run.join(hello()), run.connect());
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
    dropped(
        run.listener(),
        &b"\0\x02\x12\0".repeat(100_000),
        "a listener may not",
    );
    node.answer(&first);
    assert_eq!(node.serve(), [1, 2]);
    assert_ends(&run.end(), 0, &causes);
}

#[test]
fn a_needed_node_that_fails_stops_the_run_by_name() {
    type Misdeed = fn(Peer) -> Option<Peer>;
    fn after(mut node: Peer, act: impl FnOnce(&mut Peer)) -> Option<Peer> {
        act(&mut node);
        Some(node)
    }
    let cases: [(Misdeed, &str); 5] = [
        (|_| None, "closed its connection, in tick 1, at 1 s"),
        (
            |node| after(node, |it| it.write(OVERSIZED)),
            "sent a message of",
        ),
        (
            |node| after(node, |it| it.write(MALFORMED)),
            "sent a malformed message",
        ),
        (
            |node| after(node, |it| (0..1_000).for_each(|_| it.send(tock(1)))),
            "sent tock 1 out of turn",
        ),
        (
            |node| after(node, |it| it.send(Body::Hello(hello()))),
            "sent what is not a tock",
        ),
    ];
    for (misdeed, cause) in cases {
        let run = Run::new(FLY, &[]);
        let mut node = run.join(hello());
        node.tick()
            .inspect(|tick| node.answer(tick))
            .and_then(|_| node.tick())
            .unwrap();
        let _kept = misdeed(node);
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
        (|it| it.publishes.clear(), "does not publish `y`"),
        (|it| it.wants[0].name = "z".into(), "unknown input `z`"),
        (
            |it| it.wants[0].size = 8,
            "`x` has the type 16-bit word in the craft, and 8-bit word in the node",
        ),
    ];
    for (change, cause) in cases {
        let (run, mut hello) = (Run::new(FLY, &[]), hello());
        change(&mut hello);
        assert!(run.join(hello).serve().is_empty());
        assert_ends(
            &run.end(),
            2,
            &["the node `peer` does not fit the craft", cause],
        );
    }
}
