//! The `mil1553_replay` kind, which stands in for some terminals of a MIL-STD-1553 bus. It answers
//! each command as that command was answered in an IRIG 106 Chapter 10 recording.
//!
//! For each address the element runs an ordinary terminal, which follows the protocol and says when
//! a response is due. The words that this terminal would send are then replaced by the recorded
//! ones.
//!
//! A *transmission* is the words that one sender puts on a cable without a gap. The bus merges all
//! transmissions, and passes on the result as an *update* of what is on the cable. A terminal's
//! *subsystem* is the equipment behind it, which takes and supplies its data.

mod recording;

use std::collections::BTreeMap;
use std::sync::Arc;

use flatsat_base::Result;
use flatsat_base::time::{NEVER, Nanos};
use flatsat_formats::ch10::Response;
use flatsat_kernel::{
    Blueprint, Context, Data, Element, Kind, Message, Options, Policy, PortId, from_data, to_data,
};
use flatsat_mil1553::{Command, Refusal, Subsystem, Terminal, TerminalOptions, Transmission, Word};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use self::recording::Recording;
use super::{SHORTEST_GAP, decode_transmission, send_transmission, sender_id, stub_port};
use crate::declare::counter;

const BUS: PortId = 0;

/// A sender's number that no element has. A terminal ignores the words that bear its own number, so
/// a terminal that is given this number hears everything.
const NO_SENDER: u16 = u16::MAX;

pub(super) fn kind() -> Kind {
    let help = "Stands in for terminals, answering as they did in a Chapter 10 recording";
    Kind::new("mil1553_replay", help, make)
        .file_option("file", "The recording, relative to the script")
        .option(
            "channel",
            (),
            "The recorder's channel to replay. It is needed only if the recording has several \
             buses",
        )
        .option(
            "terminals",
            (),
            "The addresses of the terminals to stand in for. By default they are all that answer \
             in the recording",
        )
        .option(
            "repeat",
            false,
            "Whether a command's recorded responses start again from the first when they run out",
        )
}

fn make(options: &Options) -> Result<Blueprint> {
    let recording = Recording::from_options(options)?;
    let mut state = State::default();
    for &address in &recording.addresses {
        // The terminal is given the shortest response time that the standard allows.
        // `with_recorded_words` then delays each response to its recorded time.
        let options = TerminalOptions {
            response_time: SHORTEST_GAP,
            ..TerminalOptions::new(address)
        };
        state.terminals.push(Terminal::new(options));
    }
    let replay = Replay {
        recording: Arc::new(recording),
        repeats: options.get("repeat")?,
        state,
    };
    let variables = [
        counter(
            "responses",
            "The number of recorded responses that have been sent",
            |replay: &Replay| replay.state.responses,
        ),
        counter(
            "silences",
            "The number of commands left unanswered because they were unanswered in the recording",
            |replay: &Replay| replay.state.silences,
        ),
        counter(
            "unmatched",
            "The number of commands for which the recording had no response left",
            |replay: &Replay| replay.state.unmatched,
        ),
    ];
    // The kernel is promised that `bus` sends only on the timer, or in reply to what it hears.
    let least_reply_delay = 0;
    Ok(Blueprint::new(replay)
        .ports([stub_port().sends_in_reply(&[BUS], least_reply_delay)])
        .variables(variables)
        .timer())
}

#[derive(Clone)]
struct Replay {
    recording: Arc<Recording>,
    /// Whether a command's responses start again from the first when they run out.
    repeats: bool,
    state: State,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct State {
    /// One for each address that the element stands in for.
    terminals: Vec<Terminal>,
    /// For each command word, where its next response lies in the recording.
    cursors: BTreeMap<Command, usize>,
    // The commands that were answered, that the recorded terminal did not answer, and that the
    // recording had nothing left for.
    responses: u64,
    silences: u64,
    unmatched: u64,
}

/// A subsystem that only notes the commands whose messages have ended. A message with an error
/// counts too, because it has its place in the recording.
#[derive(Default)]
struct CommandCollector {
    commands: Vec<Command>,
}

impl Subsystem for CommandCollector {
    fn receive(&mut self, command: Command, _: &[u16]) {
        self.commands.push(command);
    }

    fn transmit(&mut self, command: Command, _: &mut [u16]) {
        self.commands.push(command);
    }

    fn mode(&mut self, command: Command, _: Option<u16>) -> u16 {
        self.commands.push(command);
        0
    }

    fn refused(&mut self, command: Command, _: Refusal) {
        self.commands.push(command);
    }
}

impl State {
    /// All the replayed terminals send under this element's one number, `sender`. This makes only
    /// the terminal at index `speaker` ignore such words as its own. The others hear them, so that
    /// one replayed terminal can send to another.
    fn set_speaker(&mut self, speaker: usize, sender: u16) {
        for terminal in &mut self.terminals {
            terminal.sender = NO_SENDER;
        }
        self.terminals[speaker].sender = sender;
    }
}

impl Replay {
    /// Lets the terminal at `index` do what is due by now, and answers for it from the recording.
    fn advance_terminal(&mut self, index: usize, cx: &mut Context) {
        let state = &mut self.state;
        let mut collector = CommandCollector::default();
        let mut outgoing = SmallVec::<[Transmission; 2]>::new();
        state.terminals[index].advance(cx.now(), &mut collector, &mut outgoing);

        // Each command uses up a recorded response, and only the last command can be answered.
        let mut recorded = None;
        for command in collector.commands {
            if command.is_broadcast() {
                continue;
            }
            let cursor = state.cursors.entry(command).or_default();
            recorded = self.recording.next_response(command, cursor, self.repeats);
            match &recorded {
                None => state.unmatched += 1,
                Some(response) if response.words.is_empty() => state.silences += 1,
                Some(_) => {}
            }
        }

        for transmission in outgoing {
            if transmission.words.is_empty() {
                // An empty transmission cuts the terminal's last response short, because a new
                // command has come. It is sent only for the terminal that was the last to speak.
                if transmission.sender != NO_SENDER {
                    send_transmission(BUS, &transmission, cx);
                }
            } else if let Some(response) = &recorded
                && !response.words.is_empty()
            {
                state.set_speaker(index, sender_id(cx));
                state.responses += 1;
                let replacement = with_recorded_words(&transmission, response, sender_id(cx));
                send_transmission(BUS, &replacement, cx);
            }
        }
    }

    fn advance(&mut self, cx: &mut Context) {
        for index in 0..self.state.terminals.len() {
            self.advance_terminal(index, cx);
        }
        let next_events = self.state.terminals.iter().map(Terminal::next_event);
        cx.wake_at(next_events.min().unwrap_or(NEVER));
    }
}

/// A terminal's `own_response`, with the words and the response time of a `recorded` one, which
/// must have a status word.
fn with_recorded_words(
    own_response: &Transmission,
    recorded: &Response,
    sender: u16,
) -> Transmission {
    // A recorder that has measured no response time gives zero, and then the shortest is used.
    let start = own_response.since + recorded.time.saturating_sub(SHORTEST_GAP);
    // A status word has the same sync as a command word.
    let status = Word::command(recorded.words[0]);
    let data = recorded.words[1..].iter().copied().map(Word::data);
    let words = std::iter::once(status).chain(data);
    Transmission {
        terminal: own_response.terminal,
        ..Transmission::new(own_response.channel, sender, start, words)
    }
}

impl Element for Replay {
    fn start(&mut self, cx: &mut Context) {
        for terminal in &mut self.state.terminals {
            terminal.sender = NO_SENDER;
        }
        if let Some(warning) = &self.recording.damage_warning {
            cx.notice(warning.clone(), Policy::Warn);
        }
    }

    /// A reset goes back to the start of the recording.
    fn reset(&mut self, _: &mut Context) {
        let mut terminals = std::mem::take(&mut self.state.terminals);
        for terminal in &mut terminals {
            terminal.reset();
        }
        self.state = State {
            terminals,
            ..State::default()
        };
    }

    fn receive(&mut self, _: PortId, message: Message, cx: &mut Context) {
        let Some(update) = decode_transmission(&message) else {
            return;
        };
        for terminal in &mut self.state.terminals {
            terminal.hear(&update);
        }
        self.advance(cx);
    }

    fn wake(&mut self, cx: &mut Context) {
        self.advance(cx);
    }

    fn state(&self, _: Nanos) -> Result<Data> {
        to_data(&self.state)
    }

    fn set_state(&mut self, state: &Data) -> Result<()> {
        self.state = from_data(state)?;
        Ok(())
    }
}
