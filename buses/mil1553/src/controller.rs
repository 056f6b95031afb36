//! The bus controller (4.4.2), which sends one message at a time and checks the responses.
//!
//! An *update* from the wire announces, ahead of time, all the words that will be on one channel
//! from a given instant. An [`Exchange`] follows one message and its responses, and notes their
//! errors. The standard's gaps are `GAP_MARGIN` longer than the silence on the wire. Numbers such
//! as 4.3.3 are paragraphs of MIL-STD-1553.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::command::Command;
use crate::exchange::Exchange;
use crate::listener::Listener;
use crate::message::Message;
use crate::run::{Run, Transmitter};
use crate::stored::stored_as_tuple;
use crate::transmission::{Channel, Origin};
use crate::update::Update;
use crate::{GAP_MARGIN, NEVER, Nanos};

/// A message for a controller to send.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Request {
    /// The channel to send on.
    pub channel: Channel,
    /// The command word. For a transfer between terminals, this is the receive command.
    pub command: Command,
    /// The transmit command of a transfer between terminals.
    pub second: Option<Command>,
    /// The data words that follow the command. Their number is not checked against the command's
    /// word count.
    pub data: SmallVec<[u16; 32]>,
}

/// A message that the controller has begun, and that is not over yet.
#[derive(Clone, Debug)]
struct PendingMessage {
    channel: Channel,
    /// When the controller's last word ends.
    sending_until: Nanos,
    exchange: Exchange,
}

stored_as_tuple!(PendingMessage {
    channel,
    sending_until,
    exchange
});

/// A bus controller.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Controller {
    /// The controller's number among the senders on the bus.
    pub sender: u16,
    /// How long the controller waits for a response.
    pub timeout: Nanos,
    /// The gap that the controller leaves between messages.
    pub gap: Nanos,
    listener: Listener,
    #[serde(rename = "exchange")]
    pending: Option<PendingMessage>,
    /// When the last message was over.
    #[serde(rename = "free")]
    idle_since: Nanos,
}

impl Controller {
    /// Creates an idle controller with sender number 0.
    pub fn new(timeout: Nanos, gap: Nanos) -> Self {
        Self {
            sender: 0,
            timeout,
            gap,
            listener: Listener::default(),
            pending: None,
            idle_since: 0,
        }
    }

    /// Returns whether a message is under way.
    #[inline]
    pub fn is_busy(&self) -> bool {
        self.pending.is_some()
    }

    /// Begins a message as soon after `now` as the gap allows, and abandons any message that is
    /// under way. The words to put on the wire are given to `transmitter`.
    #[inline]
    pub fn send(&mut self, request: &Request, now: Nanos, transmitter: &mut impl Transmitter) {
        let commands = [request.command.0, request.second.unwrap_or_default().0];
        let command_count = if request.second.is_some() { 2 } else { 1 };
        let silence = self.gap.saturating_sub(GAP_MARGIN);
        let run = Run {
            channel: request.channel,
            start: now.max(self.idle_since + silence),
            origin: Origin {
                sender: self.sender,
                terminal: None,
            },
            header: &commands[..command_count],
            data: &request.data,
        };

        // The exchange subtracts `GAP_MARGIN` from the timeout.
        let timeout = self.timeout.max(GAP_MARGIN);
        self.listener.clear();
        let pending = self.pending.insert(PendingMessage {
            channel: request.channel,
            sending_until: run.end(),
            exchange: Exchange::new(request.channel, timeout),
        });
        pending.exchange.begin_sent(run);
        transmitter.transmit(run);
    }

    /// Forgets the message that is under way.
    #[inline]
    pub fn abandon(&mut self) {
        self.listener.clear();
        self.pending = None;
    }

    /// Takes in an update from the wire. Only the channel of the message under way is listened to.
    #[inline]
    pub fn hear<'a>(&mut self, update: impl Into<Update<'a>>) {
        let update = update.into();
        let Some(pending) = &self.pending else {
            return;
        };
        if pending.channel != update.channel {
            return;
        }
        self.listener.hear(update, Some(self.sender));
        // The controller cannot receive while it sends.
        while self.listener.next_word_start() < pending.sending_until {
            self.listener.take();
        }
    }

    /// Returns when to call [`Controller::advance`] next.
    #[inline]
    pub fn next_event(&self) -> Nanos {
        match &self.pending {
            Some(pending) => pending.exchange.next_event(&self.listener),
            None => NEVER,
        }
    }

    /// Acts on all that has happened by `now`. Returns the message if it is over.
    pub fn advance(&mut self, now: Nanos) -> Option<Message> {
        self.advance_and_use(now, Message::clone)
    }

    /// Acts on all that has happened by `now`. If the message is over, shows it to `use_message`,
    /// which spares a copy of it, and returns what that returns.
    #[inline]
    pub(crate) fn advance_and_use<T>(
        &mut self,
        now: Nanos,
        use_message: impl FnOnce(&Message) -> T,
    ) -> Option<T> {
        let exchange = &mut self.pending.as_mut()?.exchange;
        if !exchange.advance(&mut self.listener, now) {
            return None;
        }
        let result = use_message(exchange.message());
        self.abandon();
        self.idle_since = now;
        Some(result)
    }
}
