//! The bus monitor (4.4.4): it sends nothing, and makes messages of what it hears.

use serde::{Deserialize, Serialize};

use crate::Nanos;
use crate::exchange::{Exchange, Message};
use crate::listener::Listener;
use crate::wire::{Channel, Transmission};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Monitor {
    timeout: Nanos,
    channels: [(Listener, Option<Exchange>); 2],
    /// Words that were in no message, as none began with a valid command.
    pub stray_words: u64,
}

impl Monitor {
    /// `timeout` is how long it waits for a response.
    pub fn new(timeout: Nanos) -> Self {
        Self {
            timeout: timeout.max(crate::GAP_MARGIN),
            channels: Default::default(),
            stray_words: 0,
        }
    }

    pub fn hear(&mut self, news: &Transmission) {
        self.channels[news.channel as usize].0.hear(news, None);
    }

    /// When to call [`Monitor::advance`] next.
    pub fn next_event(&self) -> Nanos {
        let next = |(listener, exchange): &(Listener, Option<Exchange>)| match exchange {
            Some(exchange) => exchange.next_event(listener),
            None => listener.run_end(),
        };
        next(&self.channels[0]).min(next(&self.channels[1]))
    }

    /// Gives one message that is over by `now`, if any is.
    pub fn advance(&mut self, now: Nanos) -> Option<Message> {
        for (channel, (listener, exchange)) in Channel::BOTH.into_iter().zip(&mut self.channels) {
            while exchange.is_none() && listener.run_end() <= now {
                let run = listener.take_run();
                *exchange = run[0]
                    .word
                    .as_command()
                    .map(|command| Exchange::new(channel, command, run, self.timeout));
                self.stray_words += if exchange.is_none() {
                    run.len() as u64
                } else {
                    0
                };
            }
            if let Some(over) = exchange.take_if(|exchange| exchange.advance(listener, now)) {
                return Some(over.into_message());
            }
        }
        None
    }
}
