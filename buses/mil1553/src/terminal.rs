//! The remote terminal (4.4.3), on both channels of a dual-redundant bus (4.6.3).

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::listener::Listener;
use crate::wire::{Channel, Sent, Transmission};
use crate::word::{Command, Sync, Word, mode, status};
use crate::{BIT_TIME, FAIL_SAFE, GAP_MARGIN, NEVER, Nanos, PROPAGATION};

/// From the parity of its receive command to the sync of the first data word from another terminal (A.2.9).
const TRANSFER_TIMEOUT: Nanos = 57_000;

const WORD_TIME: Nanos = 20 * BIT_TIME;

/// What lies behind a terminal.
#[expect(unused_variables, reason = "the defaults ignore their arguments")]
pub trait Subsystem {
    /// Takes the data of a valid message.
    fn receive(&mut self, command: Command, data: &[u16]);

    /// Fills in the data to send, which starts as zeros.
    fn transmit(&mut self, command: Command, data: &mut [u16]);

    /// Hears of a mode command, with its data word if it has one, and gives the word to send where one is due.
    fn mode(&mut self, command: Command, data: Option<u16>) -> u16 {
        0
    }

    /// Which of [`status::CONDITIONS`] stand, and [`status::CONTROL_ACCEPTED`] if it would take over the bus.
    fn conditions(&mut self) -> u16 {
        0
    }

    fn is_legal(&mut self, command: Command) -> bool {
        true
    }

    /// Hears of a message that was dropped for being `illegal`, or for a bad word, gap or count.
    fn refused(&mut self, command: Command, illegal: bool) {}
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct TerminalOptions {
    /// 0 to 30.
    pub address: u8,
    /// With a parity error in its address straps it answers nothing (A.2.3).
    pub address_is_valid: bool,
    /// From 4 to 12 us (4.3.3.8).
    pub response_time: Nanos,
    pub takes_broadcasts: bool,
    /// Checking for illegal commands is optional (4.4.3.4).
    pub checks_legality: bool,
    /// A failure: once it has begun to send, it goes on until the fail-safe cuts it off.
    pub transmitter_stuck: bool,
}

impl TerminalOptions {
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

/// A message of which more words are due.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Reception {
    channel: Channel,
    command: Command,
    data: SmallVec<[u16; 32]>,
    /// The next word must start before this.
    deadline: Nanos,
    /// In a transfer between terminals: the sender, and whether its status has come.
    sender: Option<(u8, bool)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Terminal {
    pub options: TerminalOptions,
    /// Its number among the senders on the bus.
    pub sender: u16,
    listeners: [Listener; 2],
    reception: Option<Reception>,
    /// Its last response: the channel, and when that ends.
    sending: (Channel, Nanos),
    /// The status word's bits other than the address.
    flags: u16,
    last_command: Command,
    shut_down: [bool; 2],
    flag_inhibited: bool,
}

impl Terminal {
    pub fn new(options: TerminalOptions) -> Self {
        Self {
            options,
            sender: 0,
            listeners: Default::default(),
            reception: None,
            sending: (Channel::A, 0),
            flags: 0,
            last_command: Command(0),
            shut_down: [false; 2],
            flag_inhibited: false,
        }
    }

    /// Goes to the power-up state.
    pub fn reset(&mut self) {
        *self = Self {
            sender: self.sender,
            ..Self::new(self.options)
        };
    }

    pub fn status(&self) -> u16 {
        u16::from(self.options.address) << 11 | self.flags
    }

    pub fn last_command(&self) -> Command {
        self.last_command
    }

    fn command_in(&self, sent: &Sent) -> Option<Command> {
        let TerminalOptions {
            address,
            address_is_valid,
            takes_broadcasts,
            ..
        } = self.options;
        let is_mine = |command: &Command| {
            if command.is_broadcast() {
                takes_broadcasts
            } else {
                command.terminal() == address
            }
        };
        sent.word
            .as_command()
            .filter(|command| address_is_valid && is_mine(command))
    }

    pub fn hear(&mut self, news: &Transmission) {
        let channel = news.channel as usize;
        self.listeners[channel].hear(news, Some(self.sender));
        // Traffic for others needs no looking at, and would pile up.
        while self.reception.is_none()
            && self.listeners[channel]
                .words
                .first()
                .is_some_and(|sent| self.command_in(sent).is_none())
        {
            self.listeners[channel].words.take(1);
        }
    }

    /// When the message under way is given up, unless its next word is on its way.
    fn give_up_time(&self) -> Nanos {
        let Some(reception) = &self.reception else {
            return NEVER;
        };
        let next = self.listeners[reception.channel as usize].words.first();
        if next.is_some_and(|sent| sent.start < reception.deadline) {
            NEVER
        } else {
            reception.deadline + PROPAGATION
        }
    }

    /// When to call [`Terminal::advance`] next.
    pub fn next_event(&self) -> Nanos {
        let mut next = self.give_up_time();
        for (channel, listener) in Channel::BOTH.into_iter().zip(&self.listeners) {
            if self
                .reception
                .as_ref()
                .is_some_and(|reception| reception.channel == channel)
            {
                next = next.min(listener.run_end());
            }
            next = next.min(
                listener
                    .words
                    .iter()
                    .find(|sent| self.command_in(sent).is_some())
                    .map_or(NEVER, Sent::end),
            );
        }
        next
    }

    /// Acts on all that has happened by `now`, and adds what it sends to `out`.
    pub fn advance(
        &mut self,
        now: Nanos,
        subsystem: &mut impl Subsystem,
        out: &mut impl Extend<Transmission>,
    ) {
        loop {
            let first_end = |listener: &Listener| listener.words.first().map_or(NEVER, Sent::end);
            let (a, b) = (first_end(&self.listeners[0]), first_end(&self.listeners[1]));
            if self.give_up_time() <= now.min(a).min(b) {
                self.drop_reception(subsystem);
            } else if a.min(b) <= now {
                let channel = if a <= b { Channel::A } else { Channel::B };
                if let Some(sent) = self.listeners[channel as usize].take() {
                    self.take_word(channel, sent, subsystem, out);
                }
            } else {
                return;
            }
        }
    }

    /// A bad word, a gap or a wrong count drops the whole message, with no response (4.4.3.6).
    fn drop_reception(&mut self, subsystem: &mut impl Subsystem) {
        if let Some(reception) = self.reception.take() {
            self.flags |= status::MESSAGE_ERROR;
            subsystem.refused(reception.command, false);
        }
    }

    fn take_word(
        &mut self,
        channel: Channel,
        sent: Sent,
        subsystem: &mut impl Subsystem,
        out: &mut impl Extend<Transmission>,
    ) {
        let own_command = self.command_in(&sent);
        if let Some(reception) = self
            .reception
            .as_mut()
            .filter(|reception| reception.channel == channel)
        {
            let second = sent
                .word
                .as_command()
                .filter(|&second| reception.command.pairs_with(second));
            match (sent.word.decode(), reception.sender) {
                _ if sent.start >= reception.deadline => self.drop_reception(subsystem),
                (Ok((Sync::Command, bits)), Some((sender, false)))
                    if Command(bits).terminal() == sender =>
                {
                    (reception.sender, reception.deadline) =
                        (Some((sender, true)), sent.end() + GAP_MARGIN);
                    return;
                }
                (_, Some((_, false))) => self.drop_reception(subsystem),
                (Ok((Sync::Data, bits)), _) => {
                    reception.data.push(bits);
                    reception.deadline = sent.end() + GAP_MARGIN;
                    return self.finish_if_whole(sent.end(), subsystem, out);
                }
                (_, None) if second.is_some() && reception.data.is_empty() => {
                    if own_command.is_none() {
                        // The sender's status comes one word before its data, as this came one after our command.
                        reception.sender = second.map(|second| (second.terminal(), false));
                        reception.deadline =
                            sent.start + TRANSFER_TIMEOUT - GAP_MARGIN - WORD_TIME + 1;
                        return;
                    }
                }
                _ => return self.drop_reception(subsystem),
            }
        }
        if let Some(command) = own_command {
            self.begin(channel, command, sent.end(), subsystem, out);
        }
    }

    /// A valid command supersedes whatever is under way, on either channel (4.4.3.2, 4.6.3.2).
    fn begin(
        &mut self,
        channel: Channel,
        command: Command,
        now: Nanos,
        subsystem: &mut impl Subsystem,
        out: &mut impl Extend<Transmission>,
    ) {
        if self.sending.1 > now {
            out.extend([self.transmission(self.sending.0, now)]);
            self.sending.1 = now;
        }
        let code = command.mode_code().filter(|_| command.is_defined());
        if !matches!(
            code,
            Some(mode::TRANSMIT_STATUS | mode::TRANSMIT_LAST_COMMAND)
        ) {
            // 4.3.3.5.4
            self.flags = self.standing_conditions(subsystem)
                | if command.is_broadcast() {
                    status::BROADCAST_RECEIVED
                } else {
                    0
                };
        }
        if code != Some(mode::TRANSMIT_LAST_COMMAND) {
            self.last_command = command;
        }
        self.reception = Some(Reception {
            channel,
            command,
            data: SmallVec::new(),
            deadline: now + GAP_MARGIN,
            sender: None,
        });
        self.finish_if_whole(now, subsystem, out);
    }

    fn standing_conditions(&self, subsystem: &mut impl Subsystem) -> u16 {
        subsystem.conditions()
            & status::CONDITIONS
            & !(u16::from(self.flag_inhibited) * status::TERMINAL_FLAG)
    }

    fn finish_if_whole(
        &mut self,
        now: Nanos,
        subsystem: &mut impl Subsystem,
        out: &mut impl Extend<Transmission>,
    ) {
        let due = |command: Command| {
            if command.is_transmit() {
                0
            } else {
                command.data_words()
            }
        };
        let Some(reception) = self
            .reception
            .as_ref()
            .filter(|reception| reception.data.len() == due(reception.command))
        else {
            return;
        };
        if self.listeners[reception.channel as usize]
            .words
            .first()
            .is_some_and(|extra| extra.follows(now))
        {
            self.listeners[reception.channel as usize].take();
            return self.drop_reception(subsystem);
        }
        let Some(Reception {
            channel,
            command,
            data,
            ..
        }) = self.reception.take()
        else {
            return;
        };
        let (may_send, mut reply) = (!self.shut_down[channel as usize], [0; 32]);
        let count = self.carry_out(channel, command, &data, &mut reply, subsystem);
        if may_send && !command.is_broadcast() {
            let start = now + self.options.response_time.saturating_sub(GAP_MARGIN);
            let mut response = self.transmission(channel, start);
            response.extend([Word::command(self.status())]);
            response.extend(reply[..count].iter().map(|&bits| Word::data(bits)));
            if self.options.transmitter_stuck {
                response.extend(std::iter::repeat_n(
                    Word::data(0),
                    (FAIL_SAFE / WORD_TIME) as usize - 1 - count,
                ));
            }
            self.sending = (channel, response.end());
            out.extend([response]);
        }
    }

    fn transmission(&self, channel: Channel, start: Nanos) -> Transmission {
        Transmission {
            terminal: Some(self.options.address),
            ..Transmission::new(channel, self.sender, start, [])
        }
    }

    /// Acts on a valid message. Gives how many words of `reply` follow the status.
    fn carry_out(
        &mut self,
        channel: Channel,
        command: Command,
        data: &[u16],
        reply: &mut [u16; 32],
        subsystem: &mut impl Subsystem,
    ) -> usize {
        if self.options.checks_legality && !(command.is_defined() && subsystem.is_legal(command)) {
            self.flags |= status::MESSAGE_ERROR;
            subsystem.refused(command, true);
            return 0;
        }
        let count = if command.is_transmit() {
            command.data_words()
        } else {
            0
        };
        match command.mode_code() {
            _ if !command.is_defined() => {}
            Some(code) => {
                reply[0] =
                    self.mode_command(channel, command, code, data.first().copied(), subsystem)
            }
            // 4.3.3.5.3.8
            None if self.flags & status::BUSY != 0 => return 0,
            None if command.is_transmit() => subsystem.transmit(command, &mut reply[..count]),
            None => subsystem.receive(command, data),
        }
        count
    }

    /// 4.3.3.5.1.7. Gives the word to send, where one is due.
    fn mode_command(
        &mut self,
        channel: Channel,
        command: Command,
        code: u8,
        data: Option<u16>,
        subsystem: &mut impl Subsystem,
    ) -> u16 {
        let other = channel.other() as usize;
        match code {
            mode::DYNAMIC_BUS_CONTROL => {
                self.flags |= subsystem.conditions() & status::CONTROL_ACCEPTED
            }
            mode::SHUT_DOWN_TRANSMITTER | mode::OVERRIDE_SHUTDOWN => {
                self.shut_down[other] = code == mode::SHUT_DOWN_TRANSMITTER
            }
            // The word names a channel by its number, and never reaches the one that it came on.
            mode::SHUT_DOWN_SELECTED | mode::OVERRIDE_SELECTED if data == Some(other as u16) => {
                self.shut_down[other] = code == mode::SHUT_DOWN_SELECTED;
            }
            mode::INHIBIT_TERMINAL_FLAG | mode::OVERRIDE_INHIBIT => {
                self.flag_inhibited = code == mode::INHIBIT_TERMINAL_FLAG;
                self.flags = self.flags & !status::CONDITIONS | self.standing_conditions(subsystem);
            }
            mode::RESET => (self.shut_down, self.flag_inhibited) = ([false; 2], false),
            _ => {}
        }
        let word = subsystem.mode(command, data);
        if code == mode::TRANSMIT_LAST_COMMAND {
            self.last_command.0
        } else {
            word
        }
    }
}
