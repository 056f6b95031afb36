//! Works out which receivers need an update from the wire.
//!
//! A terminal ignores traffic for other addresses, and every sender ignores the echo of its own
//! words. Not delivering those updates saves time and changes nothing that a receiver does.
//!
//! An *update* from the wire announces, ahead of time, all the words that will be on one channel
//! from the instant `since`. Numbers such as 4.3.3 are paragraphs of MIL-STD-1553.

use serde::{Deserialize, Serialize};

use crate::command::Command;
use crate::transmission::{Origin, TimedWord};
use crate::update::{Update, UpdateWords};
use crate::{GAP_MARGIN, Nanos, PROPAGATION};

/// How long after a pair of commands a terminal may still be waiting for another terminal's data
/// (A.2.9).
const LISTENS_AFTER_COMMAND_PAIR: Nanos = 60_000;

/// How long after its message a terminal keeps listening, to see that no extra word follows.
const LISTENS_AFTER_COMMAND: Nanos = GAP_MARGIN + PROPAGATION;

/// A bit for each terminal address, 0 to 30.
const ALL_TERMINALS: u32 = (1 << 31) - 1;

/// Follows the traffic on one bus, and says who needs each update.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct RecipientFilter {
    /// For each address, the time until which words on the wire can affect that terminal.
    #[serde(rename = "concerned")]
    listening_until: [Nanos; 31],
    /// The sender number of the last controller that sent anything.
    #[serde(rename = "controller")]
    last_controller: Option<u16>,
    /// A bit for each terminal whose `listening_until` is known to be past. Updates come in order
    /// of time, so these terminals can be skipped until a command addresses them.
    #[serde(skip)]
    idle_terminals: u32,
}

impl RecipientFilter {
    /// The number of the bit that stands for all controllers in [`Self::recipients`].
    pub const CONTROLLERS: u8 = 32;

    /// Returns who needs `update`: bit n for the terminal with address n, and bit
    /// [`Self::CONTROLLERS`].
    ///
    /// `origin` is the sender whose transmission led to the update. It is `None` if the update
    /// comes from cutting or mending a channel. A controller's origin has no `terminal`.
    #[inline(always)]
    pub fn recipients<'a>(&mut self, update: impl Into<Update<'a>>, origin: Option<Origin>) -> u64 {
        let update = Summary::new(update.into(), origin);
        // If all the words of the update come from the sender that caused it, the update is only an
        // echo to that sender, which need not hear it.
        let sole_sender = if update.has_other_sender {
            None
        } else {
            origin
        };
        let terminals = self.listening_terminals(&update, sole_sender);

        let mut controllers_need_it = true;
        if let Some(origin) = origin
            && origin.terminal.is_none()
        {
            // When a different controller starts to send, the earlier one must hear of it.
            let is_same_controller = self.last_controller == Some(origin.sender);
            controllers_need_it = !(is_same_controller && sole_sender.is_some());
            self.last_controller = Some(origin.sender);
        }
        u64::from(terminals) | u64::from(controllers_need_it) << Self::CONTROLLERS
    }

    /// Returns a bit for each terminal that needs `update`, and extends the time that it listens.
    #[inline(always)]
    fn listening_terminals(&mut self, update: &Summary, sole_sender: Option<Origin>) -> u32 {
        let addressed = update.addressed;
        let listening_time = if update.command_count > 1 {
            LISTENS_AFTER_COMMAND_PAIR
        } else {
            LISTENS_AFTER_COMMAND
        };
        let echoed_terminal = sole_sender.and_then(|origin| origin.terminal);
        self.idle_terminals &= !addressed;

        let mut listening = 0;
        let mut unchecked = !self.idle_terminals & ALL_TERMINALS;
        while unchecked != 0 {
            let address = unchecked.trailing_zeros() as u8;
            let bit = 1 << address;
            unchecked &= !bit;
            let until = &mut self.listening_until[usize::from(address)];
            if addressed & bit != 0 {
                *until = (update.end + listening_time).max(*until);
                listening |= bit;
            } else if *until < update.since {
                self.idle_terminals |= bit;
            } else if echoed_terminal != Some(address) {
                *until = update.end.max(*until);
                listening |= bit;
            }
        }
        listening
    }
}

/// What the filter needs to know of an update.
struct Summary {
    /// The sender whose transmission has led to the update, if one has.
    origin: Option<Origin>,
    since: Nanos,
    /// When the last word ends, or `since` if there is no word.
    end: Nanos,
    /// Whether any word comes from another sender than `origin`.
    has_other_sender: bool,
    /// The number of valid command and status words.
    command_count: usize,
    /// A bit for each terminal that a command addresses.
    addressed: u32,
}

impl Summary {
    #[inline(always)]
    fn new(update: Update, origin: Option<Origin>) -> Self {
        let mut summary = Self {
            origin,
            since: update.since,
            end: update.since,
            has_other_sender: false,
            command_count: 0,
            addressed: 0,
        };
        match update.words {
            UpdateWords::Packed(words) => {
                summary.add_words(words.sender, words.end_time());
                for &bits in words.header() {
                    summary.add_command(Command(bits), words.sender);
                }
            }
            UpdateWords::Listed(words) => summary.add_list(words),
        }
        summary
    }

    fn add_list(&mut self, words: &[TimedWord]) {
        for timed in words {
            self.add_words(timed.sender, timed.end());
            if let Some(command) = timed.word.as_command() {
                self.add_command(command, timed.sender);
            }
        }
    }

    /// Notes one or more words of `sender`, the last of which ends at `end`.
    #[inline]
    fn add_words(&mut self, sender: u16, end: Nanos) {
        self.has_other_sender |= self.origin.is_none_or(|origin| origin.sender != sender);
        self.end = end;
    }

    #[inline]
    fn add_command(&mut self, command: Command, sender: u16) {
        self.command_count += 1;
        // A status word has a command's sync and holds its sender's address. It must not be taken
        // for a command that the terminal has addressed to itself.
        let addressee = Origin {
            sender,
            terminal: Some(command.terminal()),
        };
        if self.origin == Some(addressee) {
            return;
        }
        self.addressed |= if command.is_broadcast() {
            ALL_TERMINALS
        } else {
            1 << command.terminal()
        };
    }
}
