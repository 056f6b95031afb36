//! Works out which receivers need an update from the wire.
//!
//! A terminal ignores traffic for other addresses, and every sender ignores the echo of its own
//! words. Not delivering those updates saves time and changes nothing that a receiver does.
//!
//! An *update* from the wire announces, ahead of time, all the words that will be on one channel
//! from the instant `since`. Numbers such as 4.3.3 are paragraphs of MIL-STD-1553.

use serde::{Deserialize, Serialize};

use crate::transmission::{Origin, Update};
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
    #[inline]
    pub fn recipients(&mut self, update: &impl Update, origin: Option<Origin>) -> u64 {
        // If all the words of the update come from the sender that caused it, the update is only an
        // echo to that sender, which need not hear it.
        let sole_sender =
            origin.filter(|origin| update.words().all(|timed| timed.sender == origin.sender));
        let terminals = self.listening_terminals(update, origin, sole_sender);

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
    #[inline]
    fn listening_terminals(
        &mut self,
        update: &impl Update,
        origin: Option<Origin>,
        sole_sender: Option<Origin>,
    ) -> u32 {
        let (addressed, listening_time) = addressed_terminals(update, origin);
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
                *until = (update.end() + listening_time).max(*until);
                listening |= bit;
            } else if *until < update.since() {
                self.idle_terminals |= bit;
            } else if echoed_terminal != Some(address) {
                *until = update.end().max(*until);
                listening |= bit;
            }
        }
        listening
    }
}

/// Returns a bit for each terminal that a command in `update` addresses, and how long after the
/// update's last word those terminals keep listening.
#[inline]
fn addressed_terminals(update: &impl Update, origin: Option<Origin>) -> (u32, Nanos) {
    let mut addressed = 0;
    let mut command_count = 0;
    for timed in update.words() {
        let Some(command) = timed.word.as_command() else {
            continue;
        };
        command_count += 1;
        // A status word has a command's sync and holds its sender's address. It must not be taken
        // for a command that the terminal has addressed to itself.
        let addressee = Origin {
            sender: timed.sender,
            terminal: Some(command.terminal()),
        };
        if origin == Some(addressee) {
            continue;
        }
        addressed |= if command.is_broadcast() {
            ALL_TERMINALS
        } else {
            1 << command.terminal()
        };
    }
    if command_count > 1 {
        (addressed, LISTENS_AFTER_COMMAND_PAIR)
    } else {
        (addressed, LISTENS_AFTER_COMMAND)
    }
}
