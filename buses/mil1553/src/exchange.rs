//! One message as it unfolds, in any of the ten formats (4.3.3.6). The controller and the monitor both judge it so.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::listener::Listener;
use crate::wire::{Channel, Sent};
use crate::word::{Command, Sync, status};
use crate::{GAP_MARGIN, Nanos, PROPAGATION};

/// What was wrong with a message.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Errors {
    pub response_timeout: bool,
    /// A status word came from another terminal than the one addressed.
    pub format: bool,
    pub word_count: bool,
    /// A valid word had the wrong sync for its place.
    pub sync: bool,
    pub invalid_word: bool,
}

impl Errors {
    pub fn any(self) -> bool {
        self != Self::default()
    }
}

/// A message that has ended, well or badly.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message {
    pub channel: Channel,
    /// The start of its first word.
    pub start: Nanos,
    /// The end of its last.
    pub end: Nanos,
    /// In bus order, without sync or parity.
    pub words: SmallVec<[u16; 36]>,
    pub between_terminals: bool,
    /// Each response's first position in `words`, and its response time.
    pub responses: SmallVec<[(usize, Nanos); 2]>,
    pub errors: Errors,
}

impl Message {
    pub fn command(&self) -> Command {
        Command(self.words.first().copied().unwrap_or(0))
    }

    /// The status words, in their order.
    pub fn statuses(&self) -> impl Iterator<Item = u16> {
        self.responses
            .iter()
            .map(|&(position, _)| self.words[position])
    }

    /// The data words that a terminal sent.
    pub fn returned(&self) -> &[u16] {
        let end = self
            .responses
            .get(1)
            .map_or(self.words.len(), |&(position, _)| position);
        self.responses
            .first()
            .map_or(&[], |&(position, _)| &self.words[position + 1..end])
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Exchange {
    message: Message,
    /// The responses still to come, the last first: from whom, and with how many data words.
    awaited: SmallVec<[(u8, usize); 2]>,
    timeout: Nanos,
}

impl Exchange {
    /// Begins with what the controller sent, whose first word is `command`.
    #[inline]
    pub fn new(channel: Channel, command: Command, run: &[Sent], timeout: Nanos) -> Self {
        let second = run
            .get(1)
            .and_then(|sent| sent.word.as_command())
            .filter(|&second| command.pairs_with(second));
        let (sent, returned) = if command.is_transmit() {
            (0, command.data_words())
        } else {
            (command.data_words(), 0)
        };
        let message = Message {
            channel,
            start: run[0].start,
            between_terminals: second.is_some(),
            ..Message::default()
        };
        let mut exchange = Self {
            message,
            awaited: SmallVec::new(),
            timeout,
        };
        if !command.is_broadcast() {
            exchange.awaited.push((command.terminal(), returned));
        }
        if let Some(second) = second {
            exchange
                .awaited
                .push((second.terminal(), second.data_words()));
            exchange.add(run, 2, 0)
        } else {
            exchange.add(run, 1, sent)
        }
        exchange
    }

    /// Adds a run that should be `heads` command or status words and then `data` data words.
    fn add(&mut self, run: &[Sent], heads: usize, data: usize) {
        let Message {
            words, errors, end, ..
        } = &mut self.message;
        errors.word_count |= run.len() != heads + data;
        for (position, sent) in run.iter().enumerate() {
            match sent.word.decode() {
                Ok((sync, _)) => errors.sync |= (sync == Sync::Command) != (position < heads),
                Err(_) => errors.invalid_word = true,
            }
            words.push(sent.word.bits());
            *end = sent.end();
        }
    }

    /// The last instant at which the next response may start.
    fn latest_start(&self) -> Nanos {
        self.message.end + self.timeout - GAP_MARGIN
    }

    fn is_answered(&self, listener: &Listener) -> bool {
        listener
            .words
            .first()
            .is_some_and(|sent| sent.start <= self.latest_start())
    }

    /// When there is next something to decide.
    #[inline]
    pub fn next_event(&self, listener: &Listener) -> Nanos {
        if self.awaited.is_empty() {
            self.message.end
        } else if self.is_answered(listener) {
            listener.run_end()
        } else {
            self.latest_start() + PROPAGATION
        }
    }

    /// Decides all that can be by `now`. Says whether the message is over.
    pub fn advance(&mut self, listener: &mut Listener, now: Nanos) -> bool {
        while self.next_event(listener) <= now {
            let answered = self.is_answered(listener);
            let Some((terminal, data)) = self.awaited.pop() else {
                return true;
            };
            if !answered {
                self.message.errors.response_timeout = true;
                return true;
            }
            let run = listener.take_run();
            let status = run[0].word.bits();
            self.message.responses.push((
                self.message.words.len(),
                run[0].start.saturating_sub(self.message.end) + GAP_MARGIN,
            ));
            self.message.errors.format |= Command(status).terminal() != terminal;
            // A terminal that is busy, or finds the command illegal, sends its status alone (4.3.3.5.3.8, 4.4.3.4).
            let declined = run.len() == 1 && status & (status::BUSY | status::MESSAGE_ERROR) != 0;
            self.add(run, 1, if declined { 0 } else { data });
        }
        false
    }

    pub fn into_message(self) -> Message {
        self.message
    }
}
