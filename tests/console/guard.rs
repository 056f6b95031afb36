//! The console lets in only its own page and holders of its token, and keeps to its limits.
//!
//! The *console* is Flatsat's browser interface, and its *token* is the secret that the server
//! prints as it starts. `Console::start(files, arguments)` runs `flatsat serve` in a folder with
//! those files, and is a client of its HTTP API. In a request, `TOKEN` stands for the real token.
//! `COUNTER` is a small craft.

use std::net::TcpStream;

use serde_json::json;
use tungstenite::client::IntoClientRequest;

use crate::{COUNTER, Console};

#[test]
fn a_request_needs_the_token_and_the_consoles_host_and_origin() {
    let console = Console::start(&COUNTER, "count.rhai --paused");
    assert!(console.address.starts_with("127.0.0.1:") && console.token.len() == 32);
    let console_origin = format!("http://{}", console.address);
    // Each case has a query, some headers, and the HTTP status that they get.
    let cases: [(_, &[_], _); 11] = [
        ("?token=TOKEN", &[], 200),
        (
            "",
            &[
                ("authorization", "Bearer TOKEN"),
                ("origin", &console_origin),
            ],
            200,
        ),
        (
            "?token=TOKEN",
            &[
                ("host", "localhost:8000"),
                ("origin", "http://localhost:8000"),
            ],
            200,
        ),
        ("", &[], 401),
        ("?token=", &[], 401),
        ("?token=TOKEN0", &[], 401),
        ("?token=TOKEN", &[("origin", "http://other.example")], 403),
        ("?token=TOKEN", &[("origin", "http://127.0.0.1:1")], 403),
        ("?token=TOKEN", &[("origin", "null")], 403),
        (
            "?token=TOKEN",
            &[
                ("host", "other.example"),
                ("origin", "http://other.example"),
            ],
            403,
        ),
        ("?token=TOKEN", &[("host", "localhost.other.example")], 403),
    ];
    for (query, headers, expected) in cases {
        for (method, path) in [("GET", "/"), ("GET", "/api/status"), ("POST", "/api/pause")] {
            let (status, body) = console.request(method, &format!("{path}{query}"), headers, "");
            assert_eq!(status, expected, "{path}{query} {headers:?}");
            assert!(!body.contains(&console.token));
        }
    }
    for (token, origin) in [
        ("", &*console_origin),
        (&*console.token, "http://other.example"),
    ] {
        let mut request = format!("ws://{}/api/socket?token={token}", console.address)
            .into_client_request()
            .unwrap();
        request
            .headers_mut()
            .insert("origin", origin.parse().unwrap());
        assert!(
            tungstenite::client(request, TcpStream::connect(&console.address).unwrap()).is_err()
        );
    }
    assert_ne!(Console::start(&COUNTER, "count.rhai").token, console.token);
}

#[test]
fn a_wrong_call_is_refused_with_its_cause() {
    let console = Console::start(&COUNTER, "count.rhai --paused");
    // Each case has a call, its arguments, the HTTP status, and a part of the error.
    let cases = [
        ("stpe", json!({}), 404, "did you mean `step`"),
        ("step", json!({}), 400, "`processor` is missing"),
        (
            "step",
            json!({ "processor": "cpu", "cuont": 1 }),
            400,
            "did you mean `count`",
        ),
        (
            "step",
            json!({ "processor": "cpu", "count": -1 }),
            400,
            "`count`",
        ),
        (
            "poke",
            json!({ "path": "cpu.d", "value": 256 }),
            400,
            "does not fit",
        ),
        (
            "memory",
            json!({ "name": "ram", "count": 5_000 }),
            400,
            "limited to 4096",
        ),
        (
            "memory",
            json!({ "name": "cpu", "at": 70_000 }),
            400,
            "last address",
        ),
        (
            "peek",
            json!({ "paths": vec!["ram.data"; 300] }),
            400,
            "at most 65536",
        ),
        (
            "charts",
            json!({ "paths": ["cpu.r"] }),
            400,
            "give an index",
        ),
        (
            "charts",
            json!({ "paths": Vec::from_iter((0..40).map(|at| format!("ram.data[{at}]"))) }),
            400,
            "32 charts",
        ),
        (
            "go_to",
            json!({ "time": "-5 s" }),
            400,
            "before the start of history",
        ),
        ("go_to", json!({ "time": i64::MAX }), 400, "at most"),
        ("rate", json!({ "rate": 0 }), 400, "above zero"),
        ("source", json!({ "file": "count.rhai" }), 400, "no program"),
        ("evaluate", json!({ "entry": "1 +" }), 400, "input:1"),
        ("status", json!([]), 400, "no JSON object"),
        (
            "evaluate",
            json!({ "entry": " ".repeat(1 << 20) }),
            413,
            "limited",
        ),
    ];
    for (call, arguments, expected, cause) in cases {
        let (status, answer) = console.post(call, &arguments);
        assert!(
            status == expected && answer["error"].as_str().unwrap().contains(cause),
            "{call}: {status} {answer}"
        );
    }
    for (method, path) in [
        ("PUT", "/api/status?token=TOKEN"),
        ("GET", "/api/a/b?token=TOKEN"),
    ] {
        assert!(console.request(method, path, &[], "").1.contains("error"));
    }
    assert_eq!(
        console.request("GET", "/api/run?token=TOKEN", &[], "").0,
        405
    );
    assert_eq!(console.call("status", json!({}))["nanoseconds"], 0);
}

#[test]
fn a_socket_is_limited_in_size_and_number() {
    let console = Console::start(&COUNTER, "count.rhai --paused");
    // The server takes 16 sockets, so it refuses the one after these.
    let mut sockets = Vec::from_iter((0..16).map(|_| console.socket()));
    let url = format!(
        "ws://{}/api/socket?token={}",
        console.address, console.token
    );
    assert!(tungstenite::client(url, TcpStream::connect(&console.address).unwrap()).is_err());
    // A message of 2 MiB is over the limit of 1 MiB. Its socket gets no answer, only updates of the
    // status, and is closed.
    sockets[0].send("x".repeat(2 << 20).into()).ok();
    assert!(
        std::iter::from_fn(|| sockets[0].read().ok())
            .all(|message| message.to_string().starts_with("{\"status"))
    );
    sockets[1].send("{".into()).unwrap();
    assert!(
        std::iter::from_fn(|| sockets[1].read().ok())
            .any(|message| message.to_string().contains("no call"))
    );
}

#[test]
fn an_address_beyond_loopback_is_refused_without_the_option_public() {
    let mut command = std::process::Command::new(crate::FLATSAT);
    let output = command
        .args(["serve", "balloon", "--console", "0.0.0.0:0"])
        .output()
        .unwrap();
    assert!(
        output.status.code() == Some(2)
            && String::from_utf8_lossy(&output.stderr).contains("--public")
    );
}
