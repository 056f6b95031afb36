//! The console's web server, which runs on a thread of its own.
//!
//! It queues calls for the craft's thread, and never waits for it. A slow client holds up only
//! itself.
//!
//! A *call* is one operation of the console's API. The *status* says where the craft stands and
//! whether it is running, and is sent to every WebSocket unasked.

mod access;
mod http;
mod websocket;

use std::collections::VecDeque;
use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use axum::Router;
use axum::http::StatusCode;
use axum::serve::ListenerExt;
use crossbeam::channel;
use flatsat_base::{Error, Result};
use flatsat_ground::RateMeter;
use flatsat_ground::live::Presence;
use parking_lot::Mutex;
use serde_json::Value as Json;
use tokio::sync::watch;

use self::access::Access;
use self::http::Refusal;
use crate::calls::{Arguments, Call, Effect};
use crate::transcript::Transcript;

/// The longest body of a request, and the longest message on a WebSocket.
const MAX_BODY_BYTES: usize = 1 << 20;

/// The most calls in a second, from all clients together.
const MAX_CALLS_PER_SECOND: u32 = 1_000;

/// The most calls that wait for the craft's thread, and the most answers that wait for one socket.
const MAX_WAITING: usize = 64;

/// A client with no open socket counts as present for this long. That covers reloading the page.
const PRESENCE_TIMEOUT: Duration = Duration::from_secs(2);

/// How long the process waits at its end for the answer to `quit` to go out.
const LAST_ANSWER_TIME: Duration = Duration::from_millis(100);

/// During a call that takes longer than this, the sockets get a status this often.
const WORK_STATUS_INTERVAL: Duration = Duration::from_millis(500);

/// A call that the craft's thread is busy with.
struct Work {
    began: Instant,
    /// The status from just before the call.
    status: Json,
}

/// A call that is waiting for its answer.
pub struct Request {
    pub call: &'static Call,
    pub arguments: Arguments,
    /// Sends the answer to the client. It never waits.
    pub reply: Box<dyn FnOnce(Result<Json>) + Send>,
}

/// What the server's thread and the craft's thread share.
struct Shared {
    access: Access,
    transcript: Arc<Transcript>,
    requests: channel::Sender<Request>,
    /// Each open WebSocket has a receiver of this.
    status: watch::Sender<Json>,
    work: Mutex<Option<Work>>,
    call_rate: Mutex<RateMeter>,
    /// When a client was last let in, or last answered.
    last_seen: Mutex<Option<Instant>>,
    has_new_socket: AtomicBool,
}

impl Shared {
    fn note_client(&self) {
        *self.last_seen.lock() = Some(Instant::now());
    }

    /// The status that stands in for those which the craft's thread cannot send during a long call.
    fn status_of_long_work(&self) -> Option<Json> {
        let work = self.work.lock();
        let work = work.as_ref()?;
        (work.began.elapsed() >= WORK_STATUS_INTERVAL).then(|| work.status.clone())
    }

    /// Queues a request for the craft's thread.
    fn queue(&self, request: Request) -> Result<(), Refusal> {
        if self.call_rate.lock().count_message() > MAX_CALLS_PER_SECOND {
            let cause = format!("the limit is {MAX_CALLS_PER_SECOND} calls in a second");
            return Err(Refusal::new(StatusCode::TOO_MANY_REQUESTS, cause));
        }
        // Some calls interrupt what the craft is doing. That must be asked for before the call is
        // queued, because the craft's thread withdraws the interrupt as soon as it takes the call.
        let interrupts = request.call.effect == Effect::Interrupts;
        if interrupts {
            self.transcript.request_interrupt();
        }
        if self.requests.try_send(request).is_err() {
            if interrupts {
                self.transcript.withdraw_interrupt();
            }
            let cause = format!("{MAX_WAITING} calls are waiting already");
            return Err(Refusal::new(StatusCode::SERVICE_UNAVAILABLE, cause));
        }
        Ok(())
    }
}

/// The handle through which the craft's thread uses the server.
pub struct Server {
    /// The page's address, with the secret token that lets a client in.
    pub url: String,
    shared: Arc<Shared>,
    requests: channel::Receiver<Request>,
}

impl Server {
    pub fn start(address: SocketAddr, transcript: Arc<Transcript>) -> Result<Self> {
        let refused = |cause| Error::new(format!("cannot serve the console on {address}: {cause}"));
        let listener = TcpListener::bind(address).map_err(refused)?;
        let mut page_address = listener.local_addr().map_err(refused)?;
        if page_address.ip().is_unspecified() {
            page_address.set_ip(Ipv4Addr::LOCALHOST.into());
        }

        let (request_sender, requests) = channel::bounded(MAX_WAITING);
        let shared = Arc::new(Shared {
            access: Access::new(address.ip())?,
            transcript,
            requests: request_sender,
            status: watch::Sender::default(),
            work: Mutex::default(),
            call_rate: Mutex::default(),
            last_seen: Mutex::default(),
            has_new_socket: AtomicBool::new(false),
        });
        serve_on_new_thread(listener, http::routes(&shared)).map_err(refused)?;
        Ok(Self {
            url: format!("http://{page_address}/?token={}", shared.access.token),
            shared,
            requests,
        })
    }

    /// Moves the requests that have come into `waiting`, as far as it has room. It waits at most
    /// `timeout` for the first.
    pub fn take_requests(&self, waiting: &mut VecDeque<Request>, timeout: Duration) {
        if waiting.len() < MAX_WAITING && !timeout.is_zero() {
            waiting.extend(self.requests.recv_timeout(timeout).ok());
        }
        let room = MAX_WAITING.saturating_sub(waiting.len());
        waiting.extend(self.requests.try_iter().take(room));
    }

    pub fn has_sockets(&self) -> bool {
        self.shared.status.receiver_count() > 0
    }

    /// Whether a socket has opened since this was last asked.
    pub fn take_new_socket_flag(&self) -> bool {
        self.shared.has_new_socket.swap(false, Ordering::Relaxed)
    }

    /// Sends a status to every socket. One that is slow gets only the latest.
    pub fn send_status(&self, status: Json) {
        self.shared.status.send_replace(status);
    }

    /// Notes that the craft's thread begins a call which may be long. A page that is opened
    /// meanwhile gets this `status`, and so can offer to interrupt the call.
    pub fn begin_work(&self, mut status: Json) {
        status["working"] = true.into();
        let began = Instant::now();
        *self.shared.work.lock() = Some(Work { began, status });
    }

    pub fn end_work(&self) {
        *self.shared.work.lock() = None;
    }

    pub fn presence(&self) -> Presence {
        match *self.shared.last_seen.lock() {
            Some(seen) if self.has_sockets() || seen.elapsed() < PRESENCE_TIMEOUT => Presence::Here,
            Some(_) => Presence::Gone,
            None => Presence::Awaited,
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if self.presence() == Presence::Here {
            std::thread::sleep(LAST_ANSWER_TIME);
        }
    }
}

fn serve_on_new_thread(listener: TcpListener, routes: Router) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
    // Answers are small, and would otherwise be held back to fill a packet.
    let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
    let serve = move || runtime.block_on(async { axum::serve(listener, routes).await });
    std::thread::Builder::new().spawn(serve)?;
    Ok(())
}
