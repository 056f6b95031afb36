//! The protocol's messages on the standard streams.

use std::io::{BufRead, Read, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crossbeam::channel::{Receiver, bounded};
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use flatsat_base::refuse;
use flatsat_base::{Error, Result};
use flatsat_executive::{Console, Notice};
use flatsat_kernel::Policy;

const MAX_HEADER_BYTES: u64 = 4_096;
const MAX_MESSAGE_BYTES: usize = 16 << 20;

/// Requests that are read ahead of the one in hand.
const QUEUE: usize = 64;

#[derive(Deserialize)]
pub struct Request {
    pub seq: i64,
    pub command: String,
    #[serde(default)]
    pub arguments: Json,
}

/// The editor, which is also the scripts' console.
pub struct Client {
    /// Of the last message sent.
    sequence: Mutex<i64>,
    output: Mutex<Box<dyn Write + Send>>,
    /// A request has come that ends a run.
    pub wants_stop: AtomicBool,
    /// Why the craft last halted itself.
    pub halt: Mutex<Option<String>>,
    heap_size: fn() -> usize,
}

/// The next message's bytes, or `None` at the end of the input.
pub fn read_message(input: &mut impl BufRead) -> Result<Option<Vec<u8>>> {
    let unreadable = |cause| Error::new(format!("cannot read a message: {cause}"));
    let (mut header, mut length) = (input.by_ref().take(MAX_HEADER_BYTES), None);
    loop {
        let mut line = String::new();
        header.read_line(&mut line).map_err(unreadable)?;
        match line.split_once(':') {
            Some((name, value)) if name.eq_ignore_ascii_case("Content-Length") => {
                length = value.trim().parse().ok()
            }
            Some(_) => {}
            None if line.is_empty() && header.limit() == MAX_HEADER_BYTES => return Ok(None),
            None => break,
        }
    }
    let Some(length @ ..=MAX_MESSAGE_BYTES) = length else {
        refuse!(
            "a message must begin with a Content-Length of at most {} MiB",
            MAX_MESSAGE_BYTES >> 20
        )
    };
    let mut bytes = vec![0; length];
    input
        .read_exact(&mut bytes)
        .map_err(unreadable)
        .map(|()| Some(bytes))
}

/// Standard output, for the protocol alone: what an FMU prints from now on goes to standard error.
#[cfg(unix)]
fn own_output() -> std::io::Result<Box<dyn Write + Send>> {
    let output = std::os::fd::AsFd::as_fd(&std::io::stdout()).try_clone_to_owned()?;
    rustix::stdio::dup2_stdout(std::io::stderr())?;
    Ok(Box::new(std::io::BufWriter::new(std::fs::File::from(
        output,
    ))))
}

#[cfg(not(unix))]
fn own_output() -> std::io::Result<Box<dyn Write + Send>> {
    Ok(Box::new(std::io::stdout()))
}

impl Client {
    /// Reads requests on a thread of its own, so that one can stop a run. They end with the input, or its first fault.
    pub fn connect(heap_size: fn() -> usize) -> Result<(Arc<Self>, Receiver<Result<Request>>)> {
        let output = own_output()
            .map_err(|cause| Error::new(format!("cannot use the output: {cause}")))?
            .into();
        let client = Arc::new(Self {
            sequence: 0.into(),
            output,
            wants_stop: false.into(),
            halt: None.into(),
            heap_size,
        });
        let (own, (sender, requests)) = (client.clone(), bounded(QUEUE));
        std::thread::spawn(move || {
            let mut input = std::io::stdin().lock();
            while let Some(bytes) = read_message(&mut input).transpose() {
                let parse = |bytes: Vec<u8>| {
                    serde_json::from_slice::<Request>(&bytes)
                        .map_err(|cause| Error::new(format!("that is no request: {cause}")))
                };
                let request = bytes.and_then(parse);
                let (has_failed, command) = (
                    request.is_err(),
                    request.as_ref().map_or("", |it| &it.command),
                );
                own.wants_stop.fetch_or(
                    ["pause", "disconnect", "terminate"].contains(&command),
                    Ordering::Relaxed,
                );
                if sender.send(request).is_err() || has_failed {
                    break;
                }
            }
            own.wants_stop.store(true, Ordering::Relaxed);
        });
        Ok((client, requests))
    }

    /// An editor that has gone closes the input too, which ends the server.
    fn send(&self, mut message: Json) {
        let mut sequence = self.sequence.lock();
        *sequence += 1;
        message["seq"] = json!(*sequence);
        let (text, mut output) = (message.to_string(), self.output.lock());
        drop(
            write!(output, "Content-Length: {}\r\n\r\n{text}", text.len())
                .and_then(|()| output.flush()),
        );
    }

    pub fn respond(&self, Request { seq, command, .. }: &Request, outcome: Result<Json>) {
        let mut response = json!({ "type": "response", "request_seq": seq, "command": command, "success": outcome.is_ok() });
        match outcome {
            Ok(body) => response["body"] = body,
            Err(error) => {
                (response["message"], response["body"]) = (error.to_string().into(), json!({}))
            }
        }
        self.send(response);
    }

    pub fn event(&self, event: &str, body: Json) {
        self.send(json!({ "type": "event", "event": event, "body": body }));
    }

    pub fn output(&self, category: &str, line: &str) {
        self.event(
            "output",
            json!({ "category": category, "output": format!("{line}\n") }),
        );
    }
}

impl Console for Client {
    fn print(&self, line: &str) {
        self.output("stdout", line);
    }

    fn notice(&self, notice: Notice) {
        self.output(
            "console",
            &format!(
                "{}: {notice}",
                if notice.policy == Policy::Warn {
                    "warning"
                } else {
                    "halt"
                }
            ),
        );
        if notice.policy != Policy::Warn {
            *self.halt.lock() = Some(notice.message);
        }
    }

    fn is_interrupted(&self) -> bool {
        self.wants_stop.load(Ordering::Relaxed)
    }

    fn heap_size(&self) -> usize {
        (self.heap_size)()
    }
}
