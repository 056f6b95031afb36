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
use crate::listener::{HeardRun, Listener};
use crate::message::Message;
use crate::run::Run;
use crate::stored::stored_as_tuple;
use crate::transmission::{Channel, TimedWord};
use crate::word::{Sync, WORD_TIME};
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

/// The words that a run should have.
#[derive(Clone, Copy)]
struct RunFormat {
    /// How many command or status words come first.
    header_words: usize,
    data_words: usize,
}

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
    /// Creates an exchange that has no words yet. One of the `begin` methods must be called next,
    /// which fill it in where it lies.
    #[inline]
    pub fn new(channel: Channel, timeout: Nanos) -> Self {
        Self {
            message: Message {
                channel,
                ..Message::default()
            },
            awaited: SmallVec::new(),
            timeout,
        }
    }

    /// Begins with a `run` that has been heard from the controller, whose first word is `command`.
    #[inline(always)]
    pub fn begin_heard(&mut self, command: Command, run: HeardRun) {
        self.message.start = run.start();
        let format = self.await_responses(command, run.command_at(1));
        self.add_run(run, format);
    }

    /// Begins with the `run` that the controller itself sends, which has one or two command words.
    #[inline(always)]
    pub fn begin_sent(&mut self, run: Run) {
        let second_command = run.header.get(1).copied().map(Command);
        let format = self.await_responses(Command(run.header[0]), second_command);
        let message = &mut self.message;
        message.start = run.start;
        message.end = run.end();
        message.errors.word_count = run.word_count() != format.header_words + format.data_words;
        // A second command that makes no transfer between terminals stands where data should.
        message.errors.sync = run.header.len() != format.header_words;
        for &bits in run.header {
            message.words.push(bits);
        }
        if !run.data.is_empty() {
            message.words.extend_from_slice(run.data);
        }
    }

    /// Notes the responses that the message's commands call for. Returns the format that the
    /// controller's own words should have.
    #[inline(always)]
    fn await_responses(&mut self, command: Command, second: Option<Command>) -> RunFormat {
        if !command.is_broadcast() {
            self.await_response_to(command);
        }
        if let Some(transmit_command) = second
            && command.pairs_with(transmit_command)
        {
            self.message.between_terminals = true;
            // The sending terminal answers first.
            self.await_response_to(transmit_command);
            return RunFormat {
                header_words: 2,
                data_words: 0,
            };
        }
        RunFormat {
            header_words: 1,
            data_words: command.words_to_terminal(),
        }
    }

    #[inline(always)]
    fn await_response_to(&mut self, command: Command) {
        self.awaited.push(AwaitedResponse {
            terminal: command.terminal(),
            data_words: command.words_from_terminal(),
        });
    }

    /// Adds a run of at least one word, and records any difference from `format` among the
    /// message's errors.
    #[inline(always)]
    fn add_run(&mut self, run: HeardRun, format: RunFormat) {
        let message = &mut self.message;
        message.errors.word_count |= run.word_count() != format.header_words + format.data_words;
        match run {
            HeardRun::Valid(run) => {
                let length = run.contents.len();
                message.errors.sync |= run.header_words != format.header_words.min(length);
                message.words.extend(run.contents.iter().copied());
                message.end = run.start + length as Nanos * WORD_TIME;
            }
            HeardRun::Listed(words) => self.add_listed_words(words, format),
        }
    }

    #[inline(never)]
    fn add_listed_words(&mut self, run: &[TimedWord], format: RunFormat) {
        let message = &mut self.message;
        let mut errors = message.errors;
        let contents = run.iter().enumerate().map(|(position, timed)| {
            let expected_sync = if position < format.header_words {
                Sync::Command
            } else {
                Sync::Data
            };
            match timed.word.decode() {
                Ok((sync, _)) => errors.sync |= sync != expected_sync,
                Err(_) => errors.invalid_word = true,
            }
            timed.word.bits()
        });
        message.words.extend(contents);
        message.errors = errors;
        message.end = run[run.len() - 1].end();
    }

    /// Returns the last instant at which the next response may start.
    #[inline]
    fn response_deadline(&self) -> Nanos {
        self.message.end + self.timeout - GAP_MARGIN
    }

    /// Returns whether `listener` holds a word that starts in time to be the next response.
    #[inline]
    fn is_answered(&self, listener: &Listener) -> bool {
        listener.next_word_start() <= self.response_deadline()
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
    #[inline]
    pub fn advance(&mut self, listener: &mut Listener, now: Nanos) -> bool {
        self.next_event(listener) <= now && self.take_responses(listener, now)
    }

    /// Does what [`Exchange::advance`] does, once an event is known to be due.
    fn take_responses(&mut self, listener: &mut Listener, now: Nanos) -> bool {
        loop {
            let Some(awaited) = self.awaited.pop() else {
                return true;
            };
            if !self.is_answered(listener) {
                self.message.errors.response_timeout = true;
                return true;
            }
            self.add_response(listener.take_run(), awaited);
            if self.next_event(listener) > now {
                return false;
            }
        }
    }

    #[inline(always)]
    fn add_response(&mut self, run: HeardRun, awaited: AwaitedResponse) {
        let status_word = run.first_bits();
        let status_position = self.message.words.len();
        let response_time = run.start().saturating_sub(self.message.end) + GAP_MARGIN;
        self.message
            .responses
            .push((status_position, response_time));
        self.message.errors.format |= Command(status_word).terminal() != awaited.terminal;

        // A terminal that is busy, or finds the command illegal, sends its status word alone
        // (4.3.3.5.3.8, 4.4.3.4).
        let declined =
            run.word_count() == 1 && status_word & (status::BUSY | status::MESSAGE_ERROR) != 0;
        let format = RunFormat {
            header_words: 1,
            data_words: if declined { 0 } else { awaited.data_words },
        };
        self.add_run(run, format);
    }

    /// Returns the words and errors so far.
    #[inline]
    pub fn message(&self) -> &Message {
        &self.message
    }

    /// Swaps the message with `other`, which is quicker than moving it out of the exchange.
    #[inline]
    pub fn swap_message(&mut self, other: &mut Message) {
        std::mem::swap(&mut self.message, other);
    }
}
