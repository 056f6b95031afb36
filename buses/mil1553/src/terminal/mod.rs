//! The remote terminal (4.4.3), on both channels of a dual-redundant bus (4.6.3).
//!
//! This file picks the terminal's messages out of the traffic. `reception` checks the words of one
//! message, and `respond` carries the message out and answers it.
//!
//! An *update* from the wire announces, ahead of time, all the words that will be on one channel
//! from a given instant. The *subsystem* is the device that the terminal joins to the bus. Numbers
//! such as 4.3.3 are paragraphs of MIL-STD-1553.

mod reception;
mod respond;
mod subsystem;

use serde::{Deserialize, Serialize};

use self::reception::{Reception, WordOutcome};
pub use self::subsystem::{Refusal, Subsystem};
use crate::command::{ADDRESS_SHIFT, Command, mode, status};
use crate::listener::{HeardWord, Listener};
use crate::run::Transmitter;
use crate::stored::stored_as_tuple;
use crate::transmission::Channel;
use crate::update::Update;
use crate::{GAP_MARGIN, NEVER, Nanos, PROPAGATION};

/// A [`Terminal`]'s address, timing and optional features.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct TerminalOptions {
    /// The terminal's address, from 0 to 30.
    pub address: u8,
    /// Whether the wired pins that set the address have the right parity. If not, the terminal
    /// answers nothing (A.2.3).
    pub address_is_valid: bool,
    /// The gap before a response. The standard allows 4 to 12 us (4.3.3.8).
    pub response_time: Nanos,
    /// Whether the terminal acts on commands to the broadcast address.
    pub takes_broadcasts: bool,
    /// Whether the terminal refuses illegal commands, which the standard leaves optional (4.4.3.4).
    pub checks_legality: bool,
    /// A failure: once the terminal has begun to send, it goes on until its fail-safe cuts it off.
    pub transmitter_stuck: bool,
}

impl TerminalOptions {
    /// Returns the options of a healthy terminal with every optional feature, which responds in
    /// 6 us.
    pub fn new(address: u8) -> Self {
        Self {
            address,
            address_is_valid: true,
            response_time: 6_000,
            takes_broadcasts: true,
            checks_legality: true,
            transmitter_stuck: false,
        }
    }
}

/// Where and until when a terminal's last response is on the wire.
#[derive(Clone, Copy, Debug, Default)]
struct LastResponse {
    channel: Channel,
    end: Nanos,
}

stored_as_tuple!(LastResponse { channel, end });

/// A remote terminal. It handles the protocol, and leaves the data to a [`Subsystem`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Terminal {
    /// The terminal's options, which may be changed at any time.
    pub options: TerminalOptions,
    /// The terminal's number among the senders on the bus.
    pub sender: u16,
    /// A listener for each channel.
    listeners: [Listener; 2],
    /// The message that is being received.
    reception: Option<Reception>,
    #[serde(rename = "sending")]
    last_response: LastResponse,
    /// The status word's bits other than the address.
    flags: u16,
    last_command: Command,
    /// For each channel, whether a mode command has shut its transmitter down.
    shut_down: [bool; 2],
    /// Whether a mode command has inhibited the terminal flag.
    flag_inhibited: bool,
}

impl Terminal {
    /// Creates a terminal in its power-up state, with sender number 0.
    pub fn new(options: TerminalOptions) -> Self {
        Self {
            options,
            sender: 0,
            listeners: Default::default(),
            reception: None,
            last_response: LastResponse::default(),
            flags: 0,
            last_command: Command(0),
            shut_down: [false; 2],
            flag_inhibited: false,
        }
    }

    /// Goes back to the power-up state, keeping the options and the sender number.
    pub fn reset(&mut self) {
        *self = Self {
            sender: self.sender,
            ..Self::new(self.options)
        };
    }

    /// Returns the status word of the last message.
    pub fn status(&self) -> u16 {
        u16::from(self.options.address) << ADDRESS_SHIFT | self.flags
    }

    /// Returns the word that [`mode::TRANSMIT_LAST_COMMAND`] would send.
    pub fn last_command(&self) -> Command {
        self.last_command
    }

    /// Returns whether the terminal is to act on `command`.
    #[inline]
    fn is_addressed(&self, command: Command) -> bool {
        let has_own_address = if command.is_broadcast() {
            self.options.takes_broadcasts
        } else {
            command.terminal() == self.options.address
        };
        has_own_address && self.options.address_is_valid
    }

    /// Returns the word as a command, if it is a valid one that is addressed to this terminal.
    #[inline]
    fn own_command(&self, word: HeardWord) -> Option<Command> {
        word.as_command()
            .filter(|&command| self.is_addressed(command))
    }

    /// Takes in an update from the wire.
    #[inline]
    pub fn hear<'a>(&mut self, update: impl Into<Update<'a>>) {
        let update = update.into();
        let channel = update.channel as usize;
        let ignored_sender = Some(self.sender);
        self.listeners[channel].hear(update, ignored_sender);
        if self.reception.is_some() {
            return;
        }
        // Traffic for other terminals causes no event, so it would pile up unless dropped here.
        while let Some(word) = self.listeners[channel].peek()
            && self.own_command(word).is_none()
        {
            self.listeners[channel].skip();
        }
    }

    /// Returns when the message under way is given up for lack of its next word. That is [`NEVER`]
    /// if the word has been announced in time.
    #[inline]
    fn reception_timeout(&self) -> Nanos {
        let Some(reception) = &self.reception else {
            return NEVER;
        };
        if self.listeners[reception.channel as usize].next_word_start() < reception.deadline {
            NEVER
        } else {
            // The update that announces the word may take this long to arrive.
            reception.deadline + PROPAGATION
        }
    }

    /// Returns when to call [`Terminal::advance`] next.
    #[inline]
    pub fn next_event(&self) -> Nanos {
        let mut earliest = self.reception_timeout();
        if let Some(reception) = &self.reception {
            // A run is a series of words with no gap between them.
            earliest = earliest.min(self.listeners[reception.channel as usize].run_end());
        }
        for listener in &self.listeners {
            earliest = earliest.min(listener.end_of_command(|command| self.is_addressed(command)));
        }
        earliest
    }

    /// Acts on all that has happened by `now`, and gives what the terminal sends to `transmitter`.
    pub fn advance(
        &mut self,
        now: Nanos,
        subsystem: &mut impl Subsystem,
        transmitter: &mut impl Transmitter,
    ) {
        loop {
            let end_on_a = self.listeners[Channel::A as usize].next_word_end();
            let end_on_b = self.listeners[Channel::B as usize].next_word_end();
            let next_word_end = end_on_a.min(end_on_b);
            if self.reception_timeout() <= now.min(next_word_end) {
                self.drop_reception(subsystem);
            } else if next_word_end <= now {
                let channel = if end_on_a <= end_on_b {
                    Channel::A
                } else {
                    Channel::B
                };
                if let Some(word) = self.listeners[channel as usize].take() {
                    self.take_word(channel, word, subsystem, transmitter);
                }
            } else {
                return;
            }
        }
    }

    /// Drops the message under way, with no response, as a bad word, a gap or a wrong word count
    /// demands (4.4.3.6).
    fn drop_reception(&mut self, subsystem: &mut impl Subsystem) {
        if let Some(reception) = self.reception.take() {
            self.flags |= status::MESSAGE_ERROR;
            subsystem.refused(reception.command, Refusal::InvalidMessage);
        }
    }

    /// Acts on a word that has ended: it continues the message under way, begins a new one, or is
    /// ignored.
    fn take_word(
        &mut self,
        channel: Channel,
        word: HeardWord,
        subsystem: &mut impl Subsystem,
        transmitter: &mut impl Transmitter,
    ) {
        let own_command = self.own_command(word);
        if let Some(reception) = &mut self.reception
            && reception.channel == channel
        {
            match reception.take_word(word, own_command.is_some()) {
                WordOutcome::Data => {
                    return self.finish_if_complete(word.end, subsystem, transmitter);
                }
                // This is the second command or the sender's status of a transfer between
                // terminals.
                WordOutcome::TransferHeader => return,
                WordOutcome::BadWord => return self.drop_reception(subsystem),
                WordOutcome::Interrupted => self.drop_reception(subsystem),
                WordOutcome::OwnTransmitCommand => {}
            }
        }
        if let Some(command) = own_command {
            self.begin_message(channel, command, word.end, subsystem, transmitter);
        }
    }

    /// Acts on a valid command, which supersedes whatever is under way on either channel (4.4.3.2,
    /// 4.6.3.2).
    fn begin_message(
        &mut self,
        channel: Channel,
        command: Command,
        now: Nanos,
        subsystem: &mut impl Subsystem,
        transmitter: &mut impl Transmitter,
    ) {
        if self.last_response.end > now {
            // A run with no words cuts the response short.
            transmitter.transmit(self.empty_run(self.last_response.channel, now));
            self.last_response.end = now;
        }

        // Two mode commands report on the previous message, so they must not overwrite its record
        // (4.3.3.5.4). Both keep the status flags, and "transmit last command" also keeps the last
        // command.
        let is_mode = |code| command.mode_code() == Some(code) && command.is_defined();
        if !is_mode(mode::TRANSMIT_LAST_COMMAND) {
            self.last_command = command;
            if !is_mode(mode::TRANSMIT_STATUS) {
                self.flags = self.reported_conditions(subsystem);
                if command.is_broadcast() {
                    self.flags |= status::BROADCAST_RECEIVED;
                }
            }
        }

        self.reception = Some(Reception::new(channel, command, now));
        self.finish_if_complete(now, subsystem, transmitter);
    }

    /// Carries out the message under way if its last word, which ended at `now`, has arrived.
    fn finish_if_complete(
        &mut self,
        now: Nanos,
        subsystem: &mut impl Subsystem,
        transmitter: &mut impl Transmitter,
    ) {
        let Some(reception) = &self.reception else {
            return;
        };
        if !reception.is_complete() {
            return;
        }
        let listener = &mut self.listeners[reception.channel as usize];
        let has_extra_word = listener.next_word_start() < now + GAP_MARGIN;
        if has_extra_word {
            listener.take();
            self.drop_reception(subsystem);
        } else if let Some(reception) = self.reception.take() {
            self.respond(&reception, now, subsystem, transmitter);
        }
    }
}
