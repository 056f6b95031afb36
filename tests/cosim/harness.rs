//! A `flatsat run` with a hub, and a peer that speaks ZeroMQ's wire protocol to it byte by byte.
//!
//! A *node* is an outside program that stands for an element. At each step Flatsat's *hub* sends it
//! a *tick* with its inputs, and waits for a *tock* with its outputs. A *listener* only watches. A
//! *frame* is a unit of ZeroMQ's protocol: a byte of flags, a length and a body.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, ChildStderr, Command, Stdio};
use std::time::Duration;

use prost::Message;

use crate::protocol::hello::Role;
use crate::protocol::signal::Type;
use crate::protocol::value::Content;
use crate::protocol::{FromHub, Hello, Signal, Tick, ToHub, Tock, Value, from_hub, to_hub};

/// Every test's script begins with this craft. Its node `peer` gets its own output `y` back as its
/// input `x`, a millisecond later.
pub const CRAFT: &str = r#"
    let word = #{ type: "word", width: 16 };
    let timeout = parameter("timeout", "60 s");
    create("node", "peer", #{ period: "1 s", timeout: timeout, inputs: #{ x: word }, outputs: #{ y: word } });
    splice("peer.y", "peer.x", #{ latency: "1 ms" });
"#;

/// The bit of a frame's first byte that says that its length takes eight bytes, and not one.
const LONG_FRAME: u8 = 2;

/// A running `flatsat` that peers can join.
pub struct Run {
    child: Child,
    errors: BufReader<ChildStderr>,
    pub address: String,
    _folder: tempfile::TempDir,
}

/// How a run has ended.
#[derive(Debug)]
pub struct Ended {
    pub status: Option<i32>,
    pub printed: String,
    pub errors: String,
}

fn command(folder: &Path, script: &str, options: &[&str]) -> Command {
    std::fs::write(folder.join("a.rhai"), format!("{CRAFT}{script}")).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_flatsat"));
    command
        .current_dir(folder)
        .args(["run", "a.rhai"])
        .args(options);
    command
}

/// Runs [`CRAFT`] and then `script`, with no peer.
pub fn alone(script: &str, options: &[&str]) -> Ended {
    let output = command(tempfile::tempdir().unwrap().path(), script, options)
        .output()
        .unwrap();
    Ended {
        status: output.status.code(),
        printed: String::from_utf8(output.stdout).unwrap(),
        errors: String::from_utf8(output.stderr).unwrap(),
    }
}

/// Asserts a run's exit status, and that its standard error has each of `parts`. The status is 0
/// for success, and 2 for an error.
#[track_caller]
pub fn assert_ends(ended: &Ended, status: i32, parts: &[&str]) {
    assert_eq!(ended.status, Some(status), "{ended:#?}");
    for part in parts {
        assert!(ended.errors.contains(part), "no {part:?} in {ended:#?}");
    }
}

impl Run {
    /// Runs [`CRAFT`] and then `script`, with a hub on any free port.
    pub fn new(script: &str, options: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut command = command(folder.path(), script, options);
        let mut child = command
            .args(["--hub", "0"])
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut errors = BufReader::new(child.stderr.take().unwrap());
        let mut line = String::new();
        errors.read_line(&mut line).unwrap();
        Self {
            child,
            errors,
            address: line.trim().strip_prefix("hub: tcp://").unwrap().into(),
            _folder: folder,
        }
    }

    /// Waits for the run to end.
    pub fn end(mut self) -> Ended {
        let errors = std::io::read_to_string(&mut self.errors).unwrap();
        let printed = std::io::read_to_string(self.child.stdout.take().unwrap()).unwrap();
        Ended {
            status: self.child.wait().unwrap().code(),
            printed,
            errors,
        }
    }

    /// A TCP connection on which nothing has been sent.
    pub fn connect(&self) -> Peer {
        let stream = TcpStream::connect(&self.address).unwrap();
        stream
            .set_read_timeout(Some(Duration::from_secs(60)))
            .unwrap();
        stream.set_nodelay(true).unwrap();
        Peer(stream)
    }

    /// A peer that has made ZeroMQ's handshake as a DEALER socket, and has not said hello.
    pub fn dealer(&self) -> Peer {
        let mut peer = self.connect();
        // A ZMTP greeting has 64 bytes: a signature of ten, the version 3.1, the mechanism NULL,
        // and zeros. The command READY follows it, in a command frame (0x04) of 0x1C bytes.
        let mut greeting = [0; 64];
        greeting[..16].copy_from_slice(b"\xFF\0\0\0\0\0\0\0\0\x7F\x03\x01NULL");
        peer.write(&greeting);
        peer.write(b"\x04\x1C\x05READY\x0BSocket-Type\0\0\0\x06DEALER");
        peer.0.read_exact(&mut greeting).unwrap();
        assert!(peer.frame().unwrap().ends_with(b"ROUTER"));
        peer
    }

    /// A peer that has sent this hello.
    pub fn join(&self, hello: Hello) -> Peer {
        let mut peer = self.dealer();
        peer.send(to_hub::Body::Hello(hello));
        peer
    }

    /// A listener that has been welcomed.
    pub fn listener(&self) -> Peer {
        let mut peer = self.join(Hello {
            version: 1,
            role: Role::Listener.into(),
            ..Hello::default()
        });
        assert!(matches!(peer.receive(), Some(from_hub::Body::Welcome(_))));
        peer
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

/// The hello that fits the node `peer` of [`CRAFT`].
pub fn hello() -> Hello {
    let word = |name: &str| {
        vec![Signal {
            name: name.into(),
            r#type: Type::Word.into(),
            size: 16,
            unit: "".into(),
        }]
    };
    Hello {
        version: 1,
        name: "peer".into(),
        publishes: word("y"),
        wants: word("x"),
        ..Hello::default()
    }
}

pub struct Peer(TcpStream);

impl Peer {
    /// Writes raw bytes. A failure is ignored, as the hub may rightly have hung up.
    pub fn write(&mut self, bytes: &[u8]) {
        self.0.write_all(bytes).ok();
    }

    pub fn send(&mut self, body: to_hub::Body) {
        let bytes = ToHub { body: Some(body) }.encode_to_vec();
        self.write(
            &[
                &[LONG_FRAME][..],
                &(bytes.len() as u64).to_be_bytes(),
                &bytes,
            ]
            .concat(),
        );
    }

    fn read_bytes(&mut self, count: usize) -> Option<Vec<u8>> {
        let mut bytes = vec![0; count];
        self.0.read_exact(&mut bytes).ok()?;
        Some(bytes)
    }

    /// The body of the next frame.
    fn frame(&mut self) -> Option<Vec<u8>> {
        let flags = self.read_bytes(1)?[0];
        let length = if flags & LONG_FRAME == 0 {
            self.read_bytes(1)?[0].into()
        } else {
            u64::from_be_bytes(self.read_bytes(8)?.try_into().unwrap())
        };
        self.read_bytes(length as usize)
    }

    pub fn receive(&mut self) -> Option<from_hub::Body> {
        FromHub::decode(&*self.frame()?).unwrap().body
    }

    /// Waits for the hub to hang up.
    pub fn drain(&mut self) {
        self.0.read_to_end(&mut Vec::new()).ok();
    }

    /// The next tick, passing over a welcome. It is `None` once the hub has said goodbye.
    pub fn tick(&mut self) -> Option<Tick> {
        match self.receive()? {
            from_hub::Body::Welcome(_) => self.tick(),
            from_hub::Body::Tick(tick) => Some(tick),
            _ => None,
        }
    }

    /// Answers a tick with an output `y` that is ten more than the input `x`.
    pub fn answer(&mut self, tick: &Tick) {
        // `held` has the value of `x` from before the tick's changes.
        let latest = &tick.changes.last().unwrap_or(&tick.held[0]).content;
        let Some(Content::Word(x)) = latest else {
            panic!("{tick:?}")
        };
        let value = Value {
            name: "y".into(),
            // A tock's values have no time of their own.
            time: 0,
            content: Some(Content::Word((x + 10) & 0xFFFF)),
        };
        self.send(to_hub::Body::Tock(Tock {
            number: tick.number,
            values: vec![value],
        }));
    }

    /// Answers until the end, and gives the ticks' numbers.
    pub fn serve(mut self) -> Vec<u64> {
        let mut numbers = Vec::new();
        while let Some(tick) = self.tick() {
            self.answer(&tick);
            numbers.push(tick.number);
        }
        numbers
    }
}
