//! Reads and writes the Debug Adapter Protocol's messages on the standard streams.
//!
//! Each message is a header with a `Content-Length`, a blank line, and that many bytes of JSON.

use std::io::{self, BufRead, Read, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crossbeam::channel::{Receiver, Sender, bounded};
use flatsat_base::{Error, Result, refuse};
use flatsat_executive::{Console, Notice};
use flatsat_kernel::Policy;
use parking_lot::Mutex;

use super::requests::Request;
use super::responses::{Body, Envelope, Event, Message, OutputCategory};

const MAX_HEADER_BYTES: u64 = 4_096;
const MAX_MESSAGE_BYTES: usize = 16 << 20;

/// How many requests are read ahead of the one that is being answered.
const MAX_QUEUED_REQUESTS: usize = 64;

/// Reads the next message's JSON. It gives `None` at the end of the input.
pub fn read_message(input: &mut impl BufRead) -> Result<Option<Vec<u8>>> {
    let unreadable = |cause| Error::new(format!("cannot read a message: {cause}"));
    let mut header = input.by_ref().take(MAX_HEADER_BYTES);
    let mut content_length = None;
    loop {
        let mut line = String::new();
        header.read_line(&mut line).map_err(unreadable)?;
        let has_read_nothing = header.limit() == MAX_HEADER_BYTES;
        if has_read_nothing {
            return Ok(None);
        }
        let Some((name, value)) = line.split_once(':') else {
            break;
        };
        if name.eq_ignore_ascii_case("Content-Length") {
            content_length = value.trim().parse().ok();
        }
    }
    let Some(length @ ..=MAX_MESSAGE_BYTES) = content_length else {
        let mebibytes = MAX_MESSAGE_BYTES >> 20;
        refuse!("a message must begin with a Content-Length of at most {mebibytes} MiB")
    };
    let mut bytes = vec![0; length];
    input.read_exact(&mut bytes).map_err(unreadable)?;
    Ok(Some(bytes))
}

fn read_request(input: &mut impl BufRead) -> Result<Option<Request>> {
    let Some(bytes) = read_message(input)? else {
        return Ok(None);
    };
    let request = serde_json::from_slice(&bytes)
        .map_err(|cause| Error::new(format!("that is no request: {cause}")))?;
    Ok(Some(request))
}

/// Takes standard output for the protocol alone. Whatever else prints there from now on, such as a
/// plugged-in model (an FMU), goes to standard error instead.
#[cfg(unix)]
fn take_standard_output() -> io::Result<Box<dyn Write + Send>> {
    use std::os::fd::AsFd;

    let descriptor = io::stdout().as_fd().try_clone_to_owned()?;
    rustix::stdio::dup2_stdout(io::stderr())?;
    let file = std::fs::File::from(descriptor);
    Ok(Box::new(io::BufWriter::new(file)))
}

#[cfg(not(unix))]
fn take_standard_output() -> io::Result<Box<dyn Write + Send>> {
    Ok(Box::new(io::stdout()))
}

/// The connection to the editor. It is also the console to which scripts print.
pub(super) struct Client {
    output: Mutex<Output>,
    /// Whether a request has arrived that must stop the craft, or the input has ended.
    is_interrupted: AtomicBool,
    /// Why a script or an element last halted the craft.
    halt_reason: Mutex<Option<String>>,
    /// Returns the bytes that the process has allocated, by which a runaway script is stopped.
    heap_size: fn() -> usize,
}

struct Output {
    stream: Box<dyn Write + Send>,
    messages_sent: i64,
}

impl Client {
    /// Starts to read requests on another thread, so that one can interrupt a run. The requests end
    /// with the input, or with the first malformed message.
    pub fn connect(heap_size: fn() -> usize) -> Result<(Arc<Self>, Receiver<Result<Request>>)> {
        let stream = take_standard_output()
            .map_err(|cause| Error::new(format!("cannot use the output: {cause}")))?;
        let client = Arc::new(Self {
            output: Mutex::new(Output {
                stream,
                messages_sent: 0,
            }),
            is_interrupted: AtomicBool::new(false),
            halt_reason: Mutex::new(None),
            heap_size,
        });
        let (sender, requests) = bounded(MAX_QUEUED_REQUESTS);
        let reader = client.clone();
        std::thread::spawn(move || reader.forward_requests(&sender));
        Ok((client, requests))
    }

    fn forward_requests(&self, server: &Sender<Result<Request>>) {
        let mut input = io::stdin().lock();
        while let Some(request) = read_request(&mut input).transpose() {
            if request.as_ref().is_ok_and(Request::interrupts) {
                self.is_interrupted.store(true, Ordering::Relaxed);
            }
            let is_malformed = request.is_err();
            if server.send(request).is_err() || is_malformed {
                break;
            }
        }
        self.is_interrupted.store(true, Ordering::Relaxed);
    }

    /// Lets the craft run again, once the request that interrupted it has been taken up.
    pub fn clear_interruption(&self) {
        self.is_interrupted.store(false, Ordering::Relaxed);
    }

    /// Gives the reason of any halt since the last call.
    pub fn take_halt_reason(&self) -> Option<String> {
        self.halt_reason.lock().take()
    }

    pub fn respond(&self, request: &Request, outcome: Result<Body>) {
        self.send(Message::Response {
            request_seq: request.seq,
            command: &request.command,
            success: outcome.is_ok(),
            message: outcome.as_ref().err().map(Error::to_string),
            body: outcome.unwrap_or(Body::Empty {}),
        });
    }

    pub fn send_event(&self, event: Event) {
        self.send(Message::Event(event));
    }

    /// Shows a line in the editor's debug console.
    pub fn show_line(&self, category: OutputCategory, line: &str) {
        let output = format!("{line}\n");
        self.send_event(Event::Output { category, output });
    }

    fn send(&self, message: Message) {
        // A write fails only if the editor has gone. Its end of the input is then closed too, which
        // ends the server, so there is nothing more to do here.
        let _ = self.output.lock().write_message(message);
    }
}

impl Output {
    fn write_message(&mut self, message: Message) -> io::Result<()> {
        self.messages_sent += 1;
        let seq = self.messages_sent;
        // Going by way of a JSON value puts the keys in alphabetical order.
        let json = serde_json::to_value(Envelope { seq, message })?.to_string();
        write!(self.stream, "Content-Length: {}\r\n\r\n{json}", json.len())?;
        self.stream.flush()
    }
}

impl Console for Client {
    fn print(&self, line: &str) {
        self.show_line(OutputCategory::Stdout, line);
    }

    fn notice(&self, notice: Notice) {
        if notice.policy == Policy::Warn {
            self.show_line(OutputCategory::Console, &format!("warning: {notice}"));
        } else {
            self.show_line(OutputCategory::Console, &format!("halt: {notice}"));
            *self.halt_reason.lock() = Some(notice.message);
        }
    }

    fn is_interrupted(&self) -> bool {
        self.is_interrupted.load(Ordering::Relaxed)
    }

    fn heap_size(&self) -> usize {
        (self.heap_size)()
    }
}
