//! The server's routes: the page, and one call for each request to `/api/NAME`.
//!
//! A *call* is one operation of the web console's API. It is queued for the thread that runs the
//! craft, which answers it.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::Router;
use axum::body::Bytes;
use axum::extract::rejection::BytesRejection;
use axum::extract::{DefaultBodyLimit, Path, Query, State};
use axum::http::{HeaderValue, Method, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use flatsat_base::{Error, Result};
use flatsat_formats::html;
use serde_json::{Map, Value as Json, json};
use tokio::sync::oneshot;

use super::{MAX_BODY_BYTES, Request, Shared, websocket};
use crate::calls::{Call, Effect};

const STYLE: &str = include_str!("../../assets/console.css");
const SCRIPT: &str = include_str!("../../assets/console.js");

/// Every response has these. They keep the secret access token, which is in the page's address, out
/// of caches and other sites' logs, and keep the page out of other sites' frames.
const SECURITY_HEADERS: [(&str, &str); 4] = [
    ("cache-control", "no-store"),
    ("referrer-policy", "no-referrer"),
    ("x-content-type-options", "nosniff"),
    ("x-frame-options", "DENY"),
];

/// The response to a request that has failed.
pub struct Refusal {
    status: StatusCode,
    pub cause: String,
}

impl Refusal {
    pub fn new(status: StatusCode, cause: impl Into<String>) -> Self {
        let cause = cause.into();
        Self { status, cause }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.status, axum::Json(json!({ "error": self.cause }))).into_response()
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::new(StatusCode::BAD_REQUEST, error.to_string())
    }
}

pub(super) fn routes(shared: &Arc<Shared>) -> Router {
    let body = "<noscript>The console needs JavaScript.</noscript>";
    let page = Bytes::from(html::page("Flatsat", body, STYLE, SCRIPT));
    let wrong_method = async || Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "use GET or POST");
    let wrong_path = async || Refusal::new(StatusCode::NOT_FOUND, "a call is at /api/NAME");
    Router::new()
        .route("/", get(Html(page)))
        .route("/api/socket", get(websocket::open))
        .route("/api/{call}", get(answer_call).post(answer_call))
        .method_not_allowed_fallback(wrong_method)
        .fallback(wrong_path)
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(middleware::from_fn_with_state(shared.clone(), check_access))
        .with_state(shared.clone())
}

/// Checks each request before it reaches its route, and adds the security headers to the response.
async fn check_access(
    State(shared): State<Arc<Shared>>,
    request: axum::extract::Request,
    route: Next,
) -> Response {
    let mut response = match shared.access.check(request.uri(), request.headers()) {
        Ok(()) => {
            shared.note_client();
            let response = route.run(request).await;
            // This records when a client was last seen. It is done again after the call, so that a
            // long call does not make the client seem to have gone.
            shared.note_client();
            response
        }
        Err(refusal) => refusal.into_response(),
    };
    for (name, value) in SECURITY_HEADERS {
        let value = HeaderValue::from_static(value);
        response.headers_mut().insert(name, value);
    }
    response
}

async fn answer_call(
    State(shared): State<Arc<Shared>>,
    method: Method,
    Path(name): Path<String>,
    Query(query): Query<BTreeMap<String, String>>,
    body: Result<Bytes, BytesRejection>,
) -> Result<axum::Json<Json>, Refusal> {
    let call = Call::named(&name)
        .map_err(|unknown| Refusal::new(StatusCode::NOT_FOUND, unknown.to_string()))?;
    if method != Method::POST && call.effect != Effect::Reads {
        let cause = format!("`{name}` changes things: use POST");
        return Err(Refusal::new(StatusCode::METHOD_NOT_ALLOWED, cause));
    }
    let body = body.map_err(|rejection| {
        let cause = format!("a body is limited to {MAX_BODY_BYTES} bytes");
        Refusal::new(rejection.status(), cause)
    })?;

    let (answer_sender, answer_receiver) = oneshot::channel();
    shared.queue(Request {
        call,
        arguments: call.check_arguments(merge_arguments(&body, query)?)?,
        // The client may have gone by then.
        reply: Box::new(|answer| drop(answer_sender.send(answer))),
    })?;
    match answer_receiver.await {
        Ok(answer) => Ok(axum::Json(answer?)),
        Err(_) => Err(Refusal::new(
            StatusCode::SERVICE_UNAVAILABLE,
            "the run has ended",
        )),
    }
}

/// A call's arguments are the members of any JSON body, and the query's fields but for the token.
fn merge_arguments(body: &[u8], query: BTreeMap<String, String>) -> Result<Map<String, Json>> {
    let mut arguments = Map::new();
    if !body.is_empty() {
        arguments = serde_json::from_slice(body)
            .map_err(|cause| Error::new(format!("the body is no JSON object: {cause}")))?;
    }
    for (name, text) in query {
        if name != "token" {
            arguments.insert(name, text.into());
        }
    }
    Ok(arguments)
}
