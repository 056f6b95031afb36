//! The bus monitor (4.4.4), which sends nothing and assembles the words that it hears into
//! messages.
//!
//! An *update* from the wire announces, ahead of time, all the words that will be on one channel
//! from a given instant. A *run* is a series of words with no gap between them. An [`Exchange`]
//! follows one message and its responses. Numbers such as 4.3.3 are paragraphs of MIL-STD-1553.

use serde::{Deserialize, Serialize};

use crate::exchange::Exchange;
use crate::listener::Listener;
use crate::message::Message;
use crate::stored::stored_as_tuple;
use crate::transmission::Channel;
use crate::update::Update;
use crate::{GAP_MARGIN, Nanos};

/// What the monitor knows of one channel.
#[derive(Clone, Debug, Default)]
struct ChannelState {
    listener: Listener,
    /// The message that is under way.
    exchange: Option<Exchange>,
}

stored_as_tuple!(ChannelState { listener, exchange });

impl ChannelState {
    #[inline]
    fn next_event(&self) -> Nanos {
        match &self.exchange {
            Some(exchange) => exchange.next_event(&self.listener),
            None => self.listener.run_end(),
        }
    }
}

/// A bus monitor on both channels.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Monitor {
    timeout: Nanos,
    channels: [ChannelState; 2],
    /// How many words belonged to no message, because no valid command came before them.
    pub stray_words: u64,
}

impl Monitor {
    /// Creates a monitor that waits `timeout` for each response.
    pub fn new(timeout: Nanos) -> Self {
        Self {
            // A response time is `GAP_MARGIN` longer than its silence, so none is shorter.
            timeout: timeout.max(GAP_MARGIN),
            channels: Default::default(),
            stray_words: 0,
        }
    }

    /// Takes in an update from the wire.
    #[inline(always)]
    pub fn hear<'a>(&mut self, update: impl Into<Update<'a>>) {
        let update = update.into();
        let ignored_sender = None;
        self.channels[update.channel as usize]
            .listener
            .hear(update, ignored_sender);
    }

    /// Returns when to call [`Monitor::advance`] next.
    #[inline]
    pub fn next_event(&self) -> Nanos {
        let [channel_a, channel_b] = &self.channels;
        channel_a.next_event().min(channel_b.next_event())
    }

    /// Returns one message that is over by `now`, if there is any.
    pub fn advance(&mut self, now: Nanos) -> Option<Message> {
        let mut message = Message::default();
        self.advance_into(now, &mut message).then_some(message)
    }

    /// Like [`Monitor::advance`], but puts the message in place of `message`, which spares copies of
    /// it. Returns whether there was one.
    #[inline]
    pub fn advance_into(&mut self, now: Nanos, message: &mut Message) -> bool {
        for channel in Channel::BOTH {
            let ChannelState { listener, exchange } = &mut self.channels[channel as usize];
            while exchange.is_none() && listener.run_end() <= now {
                let run = listener.take_run();
                match run.command_at(0) {
                    Some(command) => {
                        let begun = exchange.insert(Exchange::new(channel, self.timeout));
                        begun.begin_heard(command, run);
                    }
                    None => self.stray_words += run.word_count() as u64,
                }
            }
            if let Some(under_way) = exchange
                && under_way.advance(listener, now)
            {
                under_way.swap_message(message);
                *exchange = None;
                return true;
            }
        }
        false
    }
}
