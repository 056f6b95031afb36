//! HTTP and the WebSocket, on a thread of their own. A slow client holds up only itself.

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use axum::Router;
use axum::body::Bytes;
use axum::extract::rejection::BytesRejection;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::extract::{DefaultBodyLimit, Path, Query, State};
use axum::http::{HeaderValue, Method, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use axum::serve::ListenerExt;
use crossbeam::channel;
use parking_lot::Mutex;
use serde_json::{Map, Value as Json, json};
use tokio::sync::{mpsc, oneshot, watch};

use super::calls::{self, Arguments, Call, Effect};
use super::guard::Guard;
use super::transcript::Transcript;
use flatsat_base::{Error, Result};
use flatsat_formats::html;
use flatsat_ground::RateMeter;
use flatsat_ground::live::Presence;

/// Bytes of a body or a message.
const MAX_BODY: usize = 1 << 20;

/// Calls in a second, from all clients.
const MAX_RATE: u32 = 1_000;

/// Calls that may wait for the desk, and answers that may wait for one socket.
const MAX_WAITING: usize = 64;

const MAX_SOCKETS: usize = 16;

/// How long a socket may leave its messages unread.
const PATIENCE: Duration = Duration::from_secs(30);

/// How long a client that has no socket counts as present. That also covers loading the page again.
const LINGER: Duration = Duration::from_secs(2);

const HEADERS: [(&str, &str); 4] = [
    ("cache-control", "no-store"),
    ("referrer-policy", "no-referrer"),
    ("x-content-type-options", "nosniff"),
    ("x-frame-options", "DENY"),
];

pub struct Request {
    pub call: &'static Call,
    pub arguments: Arguments,
    pub reply: Box<dyn FnOnce(Result<Json>) + Send>,
}

struct Shared {
    guard: Guard,
    page: Bytes,
    transcript: Arc<Transcript>,
    requests: channel::Sender<Request>,
    status: watch::Sender<Json>,
    meter: Mutex<RateMeter>,
    last_seen: Mutex<Option<Instant>>,
    has_newcomer: AtomicBool,
}

pub struct Server {
    pub url: String,
    shared: Arc<Shared>,
    requests: channel::Receiver<Request>,
}

struct Refusal(StatusCode, String);

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, axum::Json(json!({ "error": self.1 }))).into_response()
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self(StatusCode::BAD_REQUEST, error.to_string())
    }
}

impl Server {
    pub fn start(address: SocketAddr, transcript: Arc<Transcript>) -> Result<Self> {
        let refused = |cause| Error::new(format!("cannot serve the console on {address}: {cause}"));
        let listener = TcpListener::bind(address)
            .and_then(|it| it.set_nonblocking(true).map(|()| it))
            .map_err(refused)?;
        let (mut own, guard) = (
            listener.local_addr().map_err(refused)?,
            Guard::new(address.ip())?,
        );
        if own.ip().is_unspecified() {
            own.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        let (url, (sender, requests)) = (
            format!("http://{own}/?token={}", guard.token),
            channel::bounded(MAX_WAITING),
        );
        let (style, script) = (
            include_str!("../assets/console.css"),
            include_str!("../assets/console.js"),
        );
        let shared = Arc::new(Shared {
            guard,
            page: html::page(
                "Flatsat",
                "<noscript>The console needs JavaScript.</noscript>",
                style,
                script,
            )
            .into(),
            transcript,
            requests: sender,
            status: watch::Sender::default(),
            meter: Mutex::default(),
            last_seen: Mutex::default(),
            has_newcomer: AtomicBool::default(),
        });
        let routes = Router::new()
            .route(
                "/",
                get(async |State(shared): State<Arc<Shared>>| Html(shared.page.clone())),
            )
            .route("/api/socket", get(upgrade))
            .route("/api/{call}", get(call).post(call))
            .method_not_allowed_fallback(async || {
                Refusal(StatusCode::METHOD_NOT_ALLOWED, "use GET or POST".into())
            })
            .fallback(async || Refusal(StatusCode::NOT_FOUND, "a call is at /api/NAME".into()))
            .layer(DefaultBodyLimit::max(MAX_BODY))
            .layer(middleware::from_fn_with_state(shared.clone(), admit))
            .with_state(shared.clone());
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .map_err(refused)?;
        let listener = runtime
            .block_on(async { tokio::net::TcpListener::from_std(listener) })
            .map_err(refused)?;
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        let serve = move || runtime.block_on(async { axum::serve(listener, routes).await });
        std::thread::Builder::new().spawn(serve).map_err(refused)?;
        Ok(Self {
            url,
            shared,
            requests,
        })
    }

    /// Those that have come, as far as there is room beside those that the desk has in hand.
    pub fn requests(&self, patience: Duration, in_hand: usize) -> Vec<Request> {
        if in_hand >= MAX_WAITING {
            return Vec::new();
        }
        let first = if patience.is_zero() {
            None
        } else {
            self.requests.recv_timeout(patience).ok()
        };
        first
            .into_iter()
            .chain(self.requests.try_iter())
            .take(MAX_WAITING - in_hand)
            .collect()
    }

    pub fn has_sockets(&self) -> bool {
        self.shared.status.receiver_count() > 0
    }

    /// Whether a socket has opened since this was last asked.
    pub fn has_newcomer(&self) -> bool {
        self.shared.has_newcomer.swap(false, Ordering::Relaxed)
    }

    /// A socket that is slow gets only the latest.
    pub fn tell(&self, status: Json) {
        self.shared.status.send_replace(status);
    }

    pub fn presence(&self) -> Presence {
        match *self.shared.last_seen.lock() {
            Some(then) if self.has_sockets() || then.elapsed() < LINGER => Presence::Here,
            Some(_) => Presence::Gone,
            None => Presence::Awaited,
        }
    }
}

impl Drop for Server {
    /// The answer to `quit` gets time to leave.
    fn drop(&mut self) {
        if self.presence() == Presence::Here {
            std::thread::sleep(Duration::from_millis(100));
        }
    }
}

impl Shared {
    fn pass_on(&self, request: Request) -> Result<(), Refusal> {
        if self.meter.lock().count_message() > MAX_RATE {
            return Err(Refusal(
                StatusCode::TOO_MANY_REQUESTS,
                format!("the limit is {MAX_RATE} calls in a second"),
            ));
        }
        let stops = request.call.effect == Effect::Stops;
        stops.then(|| self.transcript.ask_stop());
        self.requests.try_send(request).map_err(|_| {
            stops.then(|| self.transcript.withdraw_stop());
            Refusal(
                StatusCode::SERVICE_UNAVAILABLE,
                format!("{MAX_WAITING} calls are waiting already"),
            )
        })
    }
}

async fn admit(
    State(shared): State<Arc<Shared>>,
    request: axum::extract::Request,
    next: Next,
) -> Response {
    let mut response = match shared.guard.admit(request.uri(), request.headers()) {
        Ok(()) => {
            *shared.last_seen.lock() = Some(Instant::now());
            let response = next.run(request).await;
            *shared.last_seen.lock() = Some(Instant::now());
            response
        }
        Err((status, cause)) => Refusal(status, cause.into()).into_response(),
    };
    HEADERS.into_iter().for_each(|(name, value)| {
        _ = response
            .headers_mut()
            .insert(name, HeaderValue::from_static(value))
    });
    response
}

async fn call(
    State(shared): State<Arc<Shared>>,
    (method, Path(name)): (Method, Path<String>),
    Query(query): Query<BTreeMap<String, String>>,
    body: Result<Bytes, BytesRejection>,
) -> Result<axum::Json<Json>, Refusal> {
    let call =
        calls::find(&name).map_err(|error| Refusal(StatusCode::NOT_FOUND, error.to_string()))?;
    if method != Method::POST && call.effect != Effect::Looks {
        return Err(Refusal(
            StatusCode::METHOD_NOT_ALLOWED,
            format!("`{name}` changes things: use POST"),
        ));
    }
    let body = body.map_err(|cause| {
        Refusal(
            cause.status(),
            format!("a body is limited to {MAX_BODY} bytes"),
        )
    })?;
    let mut given: Map<_, _> = serde_json::from_slice(if body.is_empty() { b"{}" } else { &body })
        .map_err(|cause| Error::new(format!("the body is no JSON object: {cause}")))?;
    given.extend(
        query
            .into_iter()
            .filter(|(name, _)| name != "token")
            .map(|(name, text)| (name, text.into())),
    );
    let (sender, answer) = oneshot::channel();
    shared.pass_on(Request {
        call,
        arguments: call.arguments(given)?,
        reply: Box::new(|it| drop(sender.send(it))),
    })?;
    Ok(axum::Json(answer.await.map_err(|_| {
        Refusal(StatusCode::SERVICE_UNAVAILABLE, "the run has ended".into())
    })??))
}

async fn upgrade(
    State(shared): State<Arc<Shared>>,
    socket: WebSocketUpgrade,
) -> Result<Response, Refusal> {
    if shared.status.receiver_count() >= MAX_SOCKETS {
        return Err(Refusal(
            StatusCode::SERVICE_UNAVAILABLE,
            format!("{MAX_SOCKETS} sockets are open already"),
        ));
    }
    let status = shared.status.subscribe();
    shared.has_newcomer.store(true, Ordering::Relaxed);
    Ok(socket
        .max_message_size(MAX_BODY)
        .max_frame_size(MAX_BODY)
        .on_upgrade(async move |socket| {
            converse(&shared, socket, status).await;
            *shared.last_seen.lock() = Some(Instant::now());
        }))
}

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Question {
    #[serde(default)]
    id: Json,
    call: String,
    #[serde(default)]
    arguments: Map<String, Json>,
}

/// Passes on a socket's call. Gives the answer if that is a refusal.
fn ask(shared: &Shared, text: &str, room: mpsc::OwnedPermit<Json>) -> Option<Json> {
    let Question {
        id,
        call,
        arguments,
    } = match serde_json::from_str(text) {
        Ok(question) => question,
        Err(cause) => {
            let whole: Json = serde_json::from_str(text).unwrap_or_default();
            return Some(
                json!({ "id": whole["id"], "error": format!("this is no call: {cause}") }),
            );
        }
    };
    let own = id.clone();
    let reply = Box::new(move |answer: Result<Json>| {
        let (key, value) = answer.map_or_else(
            |error| ("error", error.to_string().into()),
            |result| ("result", result),
        );
        room.send(Json::from_iter([("id", own), (key, value)]));
    });
    let request = calls::find(&call).and_then(|call| {
        Ok(Request {
            call,
            arguments: call.arguments(arguments)?,
            reply,
        })
    });
    let refusal = request
        .map_err(Refusal::from)
        .and_then(|request| shared.pass_on(request))
        .err()?;
    Some(json!({ "id": id, "error": refusal.1 }))
}

async fn converse(shared: &Shared, mut socket: WebSocket, mut status: watch::Receiver<Json>) {
    let (sender, mut answers) = mpsc::channel(MAX_WAITING);
    loop {
        let news = tokio::select! {
            biased;
            Ok(()) = status.changed() => Some(json!({ "status": *status.borrow_and_update() })),
            answer = answers.recv() => answer,
            // A client that has many calls open is not read until it has taken answers.
            message = socket.recv(), if sender.capacity() > 0 => match (message, sender.clone().try_reserve_owned()) {
                (Some(Ok(Message::Text(text))), Ok(room)) => ask(shared, &text, room),
                (Some(Ok(Message::Ping(_) | Message::Pong(_))), _) => None,
                _ => return,
            },
        };
        if let Some(news) = news
            && !matches!(
                tokio::time::timeout(PATIENCE, socket.send(news.to_string().into())).await,
                Ok(Ok(()))
            )
        {
            return;
        }
    }
}
