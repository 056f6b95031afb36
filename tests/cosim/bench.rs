//! A running Flatsat, and a DEALER socket.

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

/// The node `peer` hears its own output, a little later.
pub const CRAFT: &str = r#"
    let word = #{ type: "word", width: 16 };
    let timeout = parameter("timeout", "60 s");
    create("node", "peer", #{ period: "1 s", timeout: timeout, inputs: #{ x: word }, outputs: #{ y: word } });
    splice("peer.y", "peer.x", #{ latency: "1 ms" });
"#;

pub struct Run {
    child: Child,
    errors: BufReader<ChildStderr>,
    pub address: String,
    _folder: tempfile::TempDir,
}

/// The exit status, what was printed, and the messages.
pub type Ended = (i32, String, String);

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
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap_or(-1), out, err)
}

#[track_caller]
pub fn assert_ends(ended: &Ended, status: i32, parts: &[&str]) {
    assert!(
        ended.0 == status && parts.iter().all(|part| ended.2.contains(part)),
        "{parts:?}: {ended:#?}"
    );
}

impl Run {
    /// Runs [`CRAFT`] and then `script`, with a hub.
    pub fn new(script: &str, options: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut command = command(folder.path(), script, options);
        let mut child = command
            .args(["--hub", "0"])
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut errors, mut line) = (BufReader::new(child.stderr.take().unwrap()), String::new());
        errors.read_line(&mut line).unwrap();
        Self {
            child,
            errors,
            address: line.trim().strip_prefix("hub: tcp://").unwrap().into(),
            _folder: folder,
        }
    }

    pub fn end(mut self) -> Ended {
        let (mut out, mut err) = (String::new(), String::new());
        self.errors.read_to_string(&mut err).unwrap();
        self.child
            .stdout
            .take()
            .unwrap()
            .read_to_string(&mut out)
            .unwrap();
        (self.child.wait().unwrap().code().unwrap_or(-1), out, err)
    }

    pub fn connect(&self) -> Peer {
        let stream = TcpStream::connect(&self.address).unwrap();
        stream
            .set_read_timeout(Some(Duration::from_secs(60)))
            .unwrap();
        stream.set_nodelay(true).unwrap();
        Peer(stream)
    }

    pub fn dealer(&self) -> Peer {
        let (mut peer, mut greeting) = (self.connect(), [0; 64]);
        greeting[..16].copy_from_slice(b"\xFF\0\0\0\0\0\0\0\0\x7F\x03\x01NULL");
        peer.write(&greeting);
        peer.write(b"\x04\x1C\x05READY\x0BSocket-Type\0\0\0\x06DEALER");
        peer.0.read_exact(&mut greeting).unwrap();
        assert!(peer.frame().unwrap().ends_with(b"ROUTER"));
        peer
    }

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
    /// The hub may have hung up.
    pub fn write(&mut self, bytes: &[u8]) {
        self.0.write_all(bytes).ok();
    }

    pub fn send(&mut self, body: to_hub::Body) {
        let bytes = ToHub { body: Some(body) }.encode_to_vec();
        self.write(&[&[2][..], &(bytes.len() as u64).to_be_bytes(), &bytes].concat());
    }

    fn frame(&mut self) -> Option<Vec<u8>> {
        let (mut flags, mut length) = ([0], [0; 8]);
        self.0.read_exact(&mut flags).ok()?;
        self.0
            .read_exact(&mut length[if flags[0] & 2 == 0 { 7 } else { 0 }..])
            .ok()?;
        let mut body = vec![0; u64::from_be_bytes(length) as usize];
        self.0.read_exact(&mut body).ok().map(|()| body)
    }

    pub fn receive(&mut self) -> Option<from_hub::Body> {
        FromHub::decode(&*self.frame()?).unwrap().body
    }

    /// Waits for the hub to hang up.
    pub fn drain(&mut self) {
        self.0.read_to_end(&mut Vec::new()).ok();
    }

    pub fn tick(&mut self) -> Option<Tick> {
        match self.receive()? {
            from_hub::Body::Welcome(_) => self.tick(),
            from_hub::Body::Tick(tick) => Some(tick),
            _ => None,
        }
    }

    /// Gives ten more than it was given.
    pub fn answer(&mut self, tick: &Tick) {
        let latest = &tick.changes.last().unwrap_or(&tick.held[0]).content;
        let Some(Content::Word(x)) = latest else {
            panic!("{tick:?}")
        };
        let value = Value {
            name: "y".into(),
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
        std::iter::from_fn(|| self.tick().inspect(|tick| self.answer(tick)))
            .map(|tick| tick.number)
            .collect()
    }
}
