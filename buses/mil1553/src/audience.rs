//! Who needs to hear a piece of news from the wire. Sparing the rest changes nothing that they do.

use serde::{Deserialize, Serialize};

use crate::wire::Transmission;
use crate::{GAP_MARGIN, Nanos, PROPAGATION};

/// How long after a command a terminal may still be waiting for words: for another terminal's (A.2.9), or else to
/// see that there are none too many.
const AFTER_A_PAIR: Nanos = 60_000;
const AFTER_A_COMMAND: Nanos = GAP_MARGIN + PROPAGATION;

const ALL_TERMINALS: u32 = (1 << 31) - 1;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Audience {
    /// For each address, until when its terminal is concerned with what is on the wire.
    concerned: [Nanos; 31],
    /// The last controller that sent anything.
    controller: Option<u16>,
    /// A bit for each terminal whose concern is known to be over, as news comes in order of time.
    #[serde(skip)]
    unconcerned: u32,
}

impl Audience {
    /// The bit that stands for all controllers. Bit n is the terminal with address n.
    pub const CONTROLLERS: u8 = 32;

    /// Who needs `news`. `cause` is the sender whose transmission led to it, with its address if it is a terminal.
    pub fn of(&mut self, news: &Transmission, cause: Option<(u16, Option<u8>)>) -> u64 {
        let (sender, own_address) = cause.unzip();
        let mut addressed = 0u32;
        let mut commands = 0;
        for sent in news.words.iter() {
            let Some(command) = sent.word.as_command() else {
                continue;
            };
            commands += 1;
            // A terminal's own status word is no command to it.
            if (sender, own_address) != (Some(sent.sender), Some(Some(command.terminal()))) {
                addressed |= if command.is_broadcast() {
                    u32::MAX
                } else {
                    1 << command.terminal()
                };
            }
        }
        let is_alone = news.words.iter().all(|sent| Some(sent.sender) == sender);
        let mut needed = 0;
        self.unconcerned &= !addressed;
        let mut left = !self.unconcerned & ALL_TERMINALS;
        while left != 0 {
            let address = left.trailing_zeros() as u8;
            left &= left - 1;
            let until = &mut self.concerned[usize::from(address)];
            let is_echo = is_alone && own_address == Some(Some(address));
            if addressed >> address & 1 != 0 {
                *until = (news.end()
                    + if commands > 1 {
                        AFTER_A_PAIR
                    } else {
                        AFTER_A_COMMAND
                    })
                .max(*until);
            } else if *until >= news.since && !is_echo {
                *until = news.end().max(*until);
            } else {
                self.unconcerned |= u32::from(*until < news.since) << address;
                continue;
            }
            needed |= 1 << address;
        }
        let from_controller = own_address == Some(None);
        let is_echo = from_controller
            && std::mem::replace(&mut self.controller, sender) == sender
            && is_alone;
        needed | u64::from(!is_echo) << Self::CONTROLLERS
    }
}
