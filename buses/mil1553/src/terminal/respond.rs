//! What a terminal does once a whole valid message has arrived: it carries the command out, and
//! sends its status word and any data.
//!
//! The *subsystem* is the device that the terminal joins to the bus. The standard's response time
//! is `GAP_MARGIN` longer than the silence on the wire. Numbers such as 4.3.3 are paragraphs of
//! MIL-STD-1553.

use super::reception::Reception;
use super::{LastResponse, Refusal, Subsystem, Terminal};
use crate::command::{mode, status};
use crate::run::{Run, Transmitter};
use crate::transmission::{Channel, Origin};
use crate::word::WORD_TIME;
use crate::{FAIL_SAFE, GAP_MARGIN, Nanos};

/// How many data words a stuck transmitter sends after its status word, before its fail-safe cuts
/// it off. That is more than any command asks for.
const FAIL_SAFE_DATA_WORDS: usize = (FAIL_SAFE / WORD_TIME) as usize - 1;

impl Terminal {
    /// Carries out a message that ended at `now`, and gives any response to `transmitter`.
    pub(super) fn respond(
        &mut self,
        message: &Reception,
        now: Nanos,
        subsystem: &mut impl Subsystem,
        transmitter: &mut impl Transmitter,
    ) {
        // This is read before the command is carried out. A reset switches a transmitter that was
        // shut down on again, but the reset itself must get no answer from it.
        let may_send = !self.shut_down[message.channel as usize];
        let mut reply = [0; FAIL_SAFE_DATA_WORDS];
        let mut reply_length = self.carry_out(message, &mut reply, subsystem);
        if !may_send || message.command.is_broadcast() {
            return;
        }
        if self.options.transmitter_stuck {
            reply[reply_length..].fill(0);
            reply_length = FAIL_SAFE_DATA_WORDS;
        }

        let start = now + self.options.response_time.saturating_sub(GAP_MARGIN);
        let response = Run {
            header: &[self.status()],
            data: &reply[..reply_length],
            ..self.empty_run(message.channel, start)
        };
        self.last_response = LastResponse {
            channel: message.channel,
            end: response.end(),
        };
        transmitter.transmit(response);
    }

    /// Returns a run from this terminal that has no words.
    #[inline]
    pub(super) fn empty_run(&self, channel: Channel, start: Nanos) -> Run<'static> {
        Run {
            channel,
            start,
            origin: Origin {
                sender: self.sender,
                terminal: Some(self.options.address),
            },
            header: &[],
            data: &[],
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
        reply: &mut [u16; FAIL_SAFE_DATA_WORDS],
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
