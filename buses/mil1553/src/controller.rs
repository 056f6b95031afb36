//! The bus controller (4.4.2): it sends one message at a time, and judges the responses.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::exchange::{Exchange, Message};
use crate::listener::Listener;
use crate::wire::{Channel, Transmission};
use crate::word::{Command, Word};
use crate::{GAP_MARGIN, NEVER, Nanos};

/// A message to send.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Request {
    pub channel: Channel,
    /// For a transfer between terminals, the receive command.
    pub command: Command,
    /// The transmit command of a transfer between terminals.
    pub second: Option<Command>,
    pub data: SmallVec<[u16; 32]>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Controller {
    /// Its number among the senders on the bus.
    pub sender: u16,
    /// How long it waits for a response.
    pub timeout: Nanos,
    /// The gap that it leaves between messages.
    pub gap: Nanos,
    listener: Listener,
    exchange: Option<(Channel, Nanos, Exchange)>,
    /// When the last message was over.
    free: Nanos,
}

impl Controller {
    pub fn new(timeout: Nanos, gap: Nanos) -> Self {
        Self {
            sender: 0,
            timeout,
            gap,
            listener: Listener::default(),
            exchange: None,
            free: 0,
        }
    }

    pub fn is_busy(&self) -> bool {
        self.exchange.is_some()
    }

    /// Begins a message as soon after `now` as the gap allows, in place of any under way.
    pub fn send(&mut self, request: &Request, now: Nanos) -> Transmission {
        let start = now.max(self.free + self.gap.saturating_sub(GAP_MARGIN));
        let mut sent = Transmission::new(
            request.channel,
            self.sender,
            start,
            [Word::command(request.command.0)],
        );
        sent.extend(request.second.map(|command| Word::command(command.0)));
        sent.extend(request.data.iter().map(|&bits| Word::data(bits)));
        let exchange = Exchange::new(
            request.channel,
            request.command,
            &sent.words,
            self.timeout.max(GAP_MARGIN),
        );
        self.listener.clear();
        self.exchange = Some((request.channel, sent.end(), exchange));
        sent
    }

    /// Forgets the message under way.
    pub fn abandon(&mut self) {
        self.listener.clear();
        self.exchange = None;
    }

    pub fn hear(&mut self, news: &Transmission) {
        if let Some((_, own_end, _)) = self
            .exchange
            .as_ref()
            .filter(|(channel, ..)| *channel == news.channel)
        {
            self.listener.hear(news, Some(self.sender));
            // It is deaf while it sends.
            while self
                .listener
                .words
                .first()
                .is_some_and(|sent| sent.start < *own_end)
            {
                self.listener.take();
            }
        }
    }

    /// When to call [`Controller::advance`] next.
    #[inline]
    pub fn next_event(&self) -> Nanos {
        self.exchange
            .as_ref()
            .map_or(NEVER, |(.., exchange)| exchange.next_event(&self.listener))
    }

    /// Gives the message, if it is over by `now`.
    #[inline]
    pub fn advance(&mut self, now: Nanos) -> Option<Message> {
        let (.., exchange) = self
            .exchange
            .take_if(|(.., exchange)| exchange.advance(&mut self.listener, now))?;
        self.listener.clear();
        self.free = now;
        Some(exchange.into_message())
    }
}
