//! What a terminal does once a whole valid message has arrived: it carries the command out, and
//! sends its status word and any data.
//!
//! The *subsystem* is the device that the terminal joins to the bus. The standard's response time
//! is `GAP_MARGIN` longer than the silence on the wire. Numbers such as 4.3.3 are paragraphs of
//! MIL-STD-1553.

use super::reception::Reception;
use super::{LastResponse, Refusal, Subsystem, Terminal};
use crate::command::{MAX_DATA_WORDS, mode, status};
use crate::transmission::{Channel, Transmission};
use crate::word::{WORD_TIME, Word};
use crate::{FAIL_SAFE, GAP_MARGIN, Nanos};

/// How many words a stuck transmitter sends before its fail-safe cuts it off.
const FAIL_SAFE_WORDS: usize = (FAIL_SAFE / WORD_TIME) as usize;

impl Terminal {
    /// Carries out a message that ended at `now`, and adds any response to `outgoing`.
    pub(super) fn respond(
        &mut self,
        message: &Reception,
        now: Nanos,
        subsystem: &mut impl Subsystem,
        outgoing: &mut impl Extend<Transmission>,
    ) {
        // This is read before the command is carried out. A reset switches a transmitter that was
        // shut down on again, but the reset itself must get no answer from it.
        let may_send = !self.shut_down[message.channel as usize];
        let mut reply = [0; MAX_DATA_WORDS];
        let reply_length = self.carry_out(message, &mut reply, subsystem);
        if !may_send || message.command.is_broadcast() {
            return;
        }

        let start = now + self.options.response_time.saturating_sub(GAP_MARGIN);
        let mut response = self.empty_transmission(message.channel, start);
        response.extend([Word::command(self.status())]);
        response.extend(reply[..reply_length].iter().map(|&bits| Word::data(bits)));
        if self.options.transmitter_stuck {
            response.pad(FAIL_SAFE_WORDS - response.words.len());
        }
        self.last_response = LastResponse {
            channel: message.channel,
            end: response.end(),
        };
        outgoing.extend([response]);
    }

    /// Returns a transmission from this terminal that has no words yet.
    pub(super) fn empty_transmission(&self, channel: Channel, start: Nanos) -> Transmission {
        Transmission {
            terminal: Some(self.options.address),
            ..Transmission::new(channel, self.sender, start, [])
        }
    }

    /// Returns the subsystem's conditions as the status word shows them.
    pub(super) fn reported_conditions(&self, subsystem: &mut impl Subsystem) -> u16 {
        let conditions = subsystem.conditions() & status::CONDITIONS;
        if self.flag_inhibited {
            conditions & !status::TERMINAL_FLAG
        } else {
            conditions
        }
    }

    /// Acts on a message. Returns how many words of `reply` follow the status word.
    fn carry_out(
        &mut self,
        message: &Reception,
        reply: &mut [u16; MAX_DATA_WORDS],
        subsystem: &mut impl Subsystem,
    ) -> usize {
        let command = message.command;
        if self.options.checks_legality && !(command.is_defined() && subsystem.is_legal(command)) {
            self.flags |= status::MESSAGE_ERROR;
            subsystem.refused(command, Refusal::IllegalCommand);
            return 0;
        }
        let reply_length = command.words_from_terminal();
        if !command.is_defined() {
            // A terminal that does not check legality answers as if the command were legal, with
            // zeros for any data (4.4.3.4).
            return reply_length;
        }
        if let Some(code) = command.mode_code() {
            reply[0] = self.carry_out_mode_command(message, code, subsystem);
        } else if self.flags & status::BUSY != 0 {
            // A busy terminal moves no data (4.3.3.5.3.8).
            return 0;
        } else if command.is_transmit() {
            subsystem.transmit(command, &mut reply[..reply_length]);
        } else {
            subsystem.receive(command, &message.data);
        }
        reply_length
    }

    /// Acts on a mode command (4.3.3.5.1.7). Returns the word to send, if its code asks for one.
    fn carry_out_mode_command(
        &mut self,
        message: &Reception,
        code: u8,
        subsystem: &mut impl Subsystem,
    ) -> u16 {
        let data_word = message.data.first().copied();
        let other_channel = message.channel.other() as usize;
        // A data word selects a channel by its number. No command can shut down the channel that
        // it came on.
        let selects_other_channel = data_word == Some(other_channel as u16);
        match code {
            mode::DYNAMIC_BUS_CONTROL => {
                self.flags |= subsystem.conditions() & status::CONTROL_ACCEPTED;
            }
            mode::SHUT_DOWN_TRANSMITTER => self.shut_down[other_channel] = true,
            mode::OVERRIDE_SHUTDOWN => self.shut_down[other_channel] = false,
            mode::SHUT_DOWN_SELECTED if selects_other_channel => {
                self.shut_down[other_channel] = true
            }
            mode::OVERRIDE_SELECTED if selects_other_channel => {
                self.shut_down[other_channel] = false
            }
            mode::INHIBIT_TERMINAL_FLAG | mode::OVERRIDE_INHIBIT => {
                self.flag_inhibited = code == mode::INHIBIT_TERMINAL_FLAG;
                self.flags &= !status::CONDITIONS;
                self.flags |= self.reported_conditions(subsystem);
            }
            mode::RESET => {
                self.shut_down = [false; 2];
                self.flag_inhibited = false;
            }
            _ => {}
        }
        let subsystem_word = subsystem.mode(message.command, data_word);
        if code == mode::TRANSMIT_LAST_COMMAND {
            self.last_command.0
        } else {
            subsystem_word
        }
    }
}
