//! The WebSocket at `/api/socket`, on which a client sends calls, and gets their answers and each
//! new status.
//!
//! A *call* is one operation of the web console's API, which the thread that runs the craft
//! answers. The *status* says where the craft stands and whether it is running.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use axum::extract::State;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::http::StatusCode;
use axum::response::Response;
use flatsat_base::Result;
use serde_json::{Map, Value as Json, json};
use tokio::sync::{mpsc, watch};
use tokio::time::MissedTickBehavior;

use super::{MAX_BODY_BYTES, MAX_WAITING, Refusal, Request, Shared, WORK_STATUS_INTERVAL};
use crate::calls::Call;

const MAX_SOCKETS: usize = 16;

/// How long a client may leave its messages unread.
const SEND_TIMEOUT: Duration = Duration::from_secs(30);

/// A place in a socket's queue of answers. It is taken before the call is queued, so that the
/// craft's thread never waits to give its answer.
type AnswerSlot = mpsc::OwnedPermit<Json>;

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct CallMessage {
    /// Any value, which comes back with the answer.
    #[serde(default)]
    id: Json,
    call: String,
    #[serde(default)]
    arguments: Map<String, Json>,
}

pub(super) async fn open(
    State(shared): State<Arc<Shared>>,
    upgrade: WebSocketUpgrade,
) -> Result<Response, Refusal> {
    if shared.status.receiver_count() >= MAX_SOCKETS {
        let cause = format!("{MAX_SOCKETS} sockets are open already");
        return Err(Refusal::new(StatusCode::SERVICE_UNAVAILABLE, cause));
    }
    let statuses = shared.status.subscribe();
    // The craft's thread sees this flag, and soon sends a status for the new client.
    shared.has_new_socket.store(true, Ordering::Relaxed);
    let upgrade = upgrade
        .max_message_size(MAX_BODY_BYTES)
        .max_frame_size(MAX_BODY_BYTES);
    Ok(upgrade.on_upgrade(async move |socket| {
        serve(&shared, socket, statuses).await;
        // The socket has closed, and this notes when a client was last present.
        shared.note_client();
    }))
}

/// Serves one socket until it closes, sends what is not text, or stops reading.
async fn serve(shared: &Shared, mut socket: WebSocket, mut statuses: watch::Receiver<Json>) {
    let (answer_sender, mut answers) = mpsc::channel(MAX_WAITING);
    let mut ticks = tokio::time::interval(WORK_STATUS_INTERVAL);
    ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        let outgoing = tokio::select! {
            // The branches are tried in this order, so a status goes before the answer behind it.
            biased;
            Ok(()) = statuses.changed() => Some(json!({ "status": *statuses.borrow_and_update() })),
            answer = answers.recv() => answer,
            _ = ticks.tick() => shared.status_of_long_work().map(|status| json!({ "status": status })),
            // A client that has many calls open is not read until it has taken some answers.
            incoming = socket.recv(), if answer_sender.capacity() > 0 => {
                match (incoming, answer_sender.clone().try_reserve_owned()) {
                    (Some(Ok(Message::Text(text))), Ok(slot)) => take_call(shared, &text, slot),
                    (Some(Ok(Message::Ping(_) | Message::Pong(_))), _) => None,
                    _ => return,
                }
            }
        };
        let Some(outgoing) = outgoing else { continue };
        let sending = socket.send(outgoing.to_string().into());
        let Ok(Ok(())) = tokio::time::timeout(SEND_TIMEOUT, sending).await else {
            return;
        };
    }
}

/// Queues the call that `text` holds. If it is refused at once, the refusal is returned.
fn take_call(shared: &Shared, text: &str, slot: AnswerSlot) -> Option<Json> {
    let message: CallMessage = match serde_json::from_str(text) {
        Ok(message) => message,
        Err(cause) => {
            // The client can still tell which call it was, if the message has an id.
            let any_json: Json = serde_json::from_str(text).unwrap_or_default();
            let cause = format!("this is no call: {cause}");
            return Some(json!({ "id": any_json["id"], "error": cause }));
        }
    };
    let id = message.id.clone();
    match queue_call(shared, message, slot) {
        Ok(()) => None,
        Err(refusal) => Some(json!({ "id": id, "error": refusal.cause })),
    }
}

fn queue_call(shared: &Shared, message: CallMessage, slot: AnswerSlot) -> Result<(), Refusal> {
    let call = Call::named(&message.call)?;
    let id = message.id;
    let reply = move |answer: Result<Json>| {
        let mut reply = json!({ "id": id });
        match answer {
            Ok(result) => reply["result"] = result,
            Err(error) => reply["error"] = error.to_string().into(),
        }
        slot.send(reply);
    };
    shared.queue(Request {
        call,
        arguments: call.check_arguments(message.arguments)?,
        reply: Box::new(reply),
    })
}
