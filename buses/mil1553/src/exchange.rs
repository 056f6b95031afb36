//! Follows one message as it unfolds, in any of the ten formats (4.3.3.6), and notes its errors.
//! The controller and the monitor share this code, so they always agree.
//!
//! A *run* is a series of words with no gap between them: what the controller sends, or one
//! terminal's response.
//!
//! A [`Listener`] holds the words that have been announced on the channel and not yet taken. The
//! standard's response times are `GAP_MARGIN` longer than the silence on the wire. `PROPAGATION` is
//! the longest that news of a word may take to arrive. Numbers such as 4.3.3 are paragraphs of
//! MIL-STD-1553.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::command::{Command, status};
use crate::listener::Listener;
use crate::message::Message;
use crate::stored::stored_as_tuple;
use crate::transmission::{Channel, TimedWord};
use crate::word::Sync;
use crate::{GAP_MARGIN, Nanos, PROPAGATION};

/// A response that a command calls for.
#[derive(Clone, Copy, Debug)]
struct AwaitedResponse {
    terminal: u8,
    /// How many data words should follow the status word.
    data_words: usize,
}

stored_as_tuple!(AwaitedResponse {
    terminal,
    data_words
});

/// A message that is under way.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Exchange {
    /// The words and errors so far.
    message: Message,
    /// The responses still to come, in reverse order, so that the next one can be popped.
    awaited: SmallVec<[AwaitedResponse; 2]>,
    /// How long to wait for each response.
    timeout: Nanos,
}

impl Exchange {
    /// Begins with the `run` that the controller sent, whose first word is `command`.
    #[inline]
    pub fn new(channel: Channel, command: Command, run: &[TimedWord], timeout: Nanos) -> Self {
        let second_command = run.get(1).and_then(|timed| timed.word.as_command());
        let transmit_command = second_command.filter(|&second| command.pairs_with(second));
        let message = Message {
            channel,
            start: run[0].start,
            between_terminals: transmit_command.is_some(),
            ..Message::default()
        };
        let mut exchange = Self {
            message,
            awaited: SmallVec::new(),
            timeout,
        };
        if !command.is_broadcast() {
            exchange.await_response_to(command);
        }
        if let Some(transmit_command) = transmit_command {
            // The sending terminal answers first.
            exchange.await_response_to(transmit_command);
            let command_words = 2;
            let data_words = 0;
            exchange.add_run(run, command_words, data_words);
        } else {
            let command_words = 1;
            exchange.add_run(run, command_words, command.words_to_terminal());
        }
        exchange
    }

    #[inline]
    fn await_response_to(&mut self, command: Command) {
        self.awaited.push(AwaitedResponse {
            terminal: command.terminal(),
            data_words: command.words_from_terminal(),
        });
    }

    /// Adds a run that should be `header_words` command or status words and then `data_words` data
    /// words, and records any difference from that form among the message's errors.
    fn add_run(&mut self, run: &[TimedWord], header_words: usize, data_words: usize) {
        let message = &mut self.message;
        message.errors.word_count |= run.len() != header_words + data_words;
        for (position, timed) in run.iter().enumerate() {
            let expected_sync = if position < header_words {
                Sync::Command
            } else {
                Sync::Data
            };
            match timed.word.decode() {
                Ok((sync, _)) => message.errors.sync |= sync != expected_sync,
                Err(_) => message.errors.invalid_word = true,
            }
            message.words.push(timed.word.bits());
            message.end = timed.end();
        }
    }

    /// Returns the last instant at which the next response may start.
    fn response_deadline(&self) -> Nanos {
        self.message.end + self.timeout - GAP_MARGIN
    }

    /// Returns whether `listener` holds a word that starts in time to be the next response.
    fn is_answered(&self, listener: &Listener) -> bool {
        let next_word = listener.words.first();
        next_word.is_some_and(|timed| timed.start <= self.response_deadline())
    }

    /// Returns when the message ends, the next response ends, or that response is known to be
    /// missing.
    #[inline]
    pub fn next_event(&self, listener: &Listener) -> Nanos {
        if self.awaited.is_empty() {
            self.message.end
        } else if self.is_answered(listener) {
            listener.run_end()
        } else {
            self.response_deadline() + PROPAGATION
        }
    }

    /// Takes the responses that have ended by `now`. Returns whether the message is over.
    pub fn advance(&mut self, listener: &mut Listener, now: Nanos) -> bool {
        while self.next_event(listener) <= now {
            let Some(awaited) = self.awaited.pop() else {
                return true;
            };
            if !self.is_answered(listener) {
                self.message.errors.response_timeout = true;
                return true;
            }
            self.add_response(listener.take_run(), awaited);
        }
        false
    }

    #[inline]
    fn add_response(&mut self, run: &[TimedWord], awaited: AwaitedResponse) {
        let status_word = run[0].word.bits();
        let status_position = self.message.words.len();
        let response_time = run[0].start.saturating_sub(self.message.end) + GAP_MARGIN;
        self.message
            .responses
            .push((status_position, response_time));
        self.message.errors.format |= Command(status_word).terminal() != awaited.terminal;

        // A terminal that is busy, or finds the command illegal, sends its status word alone
        // (4.3.3.5.3.8, 4.4.3.4).
        let declined = run.len() == 1 && status_word & (status::BUSY | status::MESSAGE_ERROR) != 0;
        let data_words = if declined { 0 } else { awaited.data_words };
        let status_words = 1;
        self.add_run(run, status_words, data_words);
    }

    pub fn into_message(self) -> Message {
        self.message
    }
}
