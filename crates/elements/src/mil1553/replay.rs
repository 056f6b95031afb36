//! Stands in for terminals, with the responses that a Chapter 10 recording holds.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flatsat_mil1553::{
    BROADCAST, Command, Refusal, Subsystem, Terminal, TerminalOptions, Transmission, Word,
};
use serde::{Deserialize, Serialize};

use super::{announce, news, sender, stub};
use flatsat_base::refuse;
use flatsat_base::time::Nanos;
use flatsat_base::{Error, Result};
use flatsat_formats::ch10::{Item, Reader, Response};
use flatsat_kernel::{
    Blueprint, Context, Data, Element, Kind, Message, Options, Policy, PortId, ValueType, Variable,
    from_data, to_data,
};

const BUS: PortId = 0;

/// The least that the standard allows. It also serves where a recorder has measured none.
const FASTEST_RESPONSE: Nanos = 4_000;

/// Words of responses that are held in memory, counting two more for each response.
const MAX_WORDS: usize = 32 << 20;

/// The number of no sender on a bus.
const NOBODY: u16 = u16::MAX;

pub fn kind() -> Kind {
    Kind::new(
        "mil1553_replay",
        "Stands in for terminals, answering as they did in a Chapter 10 recording",
        |options| {
            let (addresses, script) = Script::choose(options)?;
            let terminal = |address| {
                Terminal::new(TerminalOptions {
                    response_time: FASTEST_RESPONSE,
                    ..TerminalOptions::new(address)
                })
            };
            let state = State {
                terminals: addresses.into_iter().map(terminal).collect(),
                ..State::default()
            };
            let count = |name, help, get: fn(&State) -> u64| {
                Variable::new(name, ValueType::Integer, help, move |replay: &Replay, _| {
                    get(&replay.state)
                })
            };
            Ok(Blueprint::new(Replay {
                script: Arc::new(script),
                repeat: options.get("repeat")?,
                state,
            })
            .ports([stub().sends_in_reply(&[BUS], 0)])
            .variables([
                count(
                    "responses",
                    "Recorded responses that it has sent",
                    |state| state.responses,
                ),
                count("silences", "Recorded silences that it has kept", |state| {
                    state.silences
                }),
                count(
                    "unmatched",
                    "Commands for which the recording had nothing left",
                    |state| state.unmatched,
                ),
            ])
            .timer())
        },
    )
    .file_option("file", "The recording, relative to the script")
    .option(
        "channel",
        (),
        "The recorder's channel; needed where the recording has several buses",
    )
    .option(
        "terminals",
        (),
        "The addresses to stand in for; by default all that ever answer",
    )
    .option(
        "repeat",
        false,
        "A command's responses start again when they run out",
    )
}

/// What the recording holds for the chosen terminals.
#[derive(Default)]
struct Script {
    /// For each command word its responses, one after another: the time in ns, the count of words, and the words.
    responses: BTreeMap<Command, Vec<u16>>,
    words: usize,
    answering: BTreeSet<u8>,
    channels: BTreeSet<u16>,
    warning: Option<String>,
}

impl Script {
    /// The terminals that the options choose, and their responses.
    fn choose(options: &Options) -> Result<(BTreeSet<u8>, Self)> {
        let (path, channel): (PathBuf, Option<u16>) =
            (options.get("file")?, options.get("channel")?);
        let chosen: Option<BTreeSet<u8>> = options.get("terminals")?;
        if chosen
            .as_ref()
            .is_some_and(|chosen| chosen.last().is_none_or(|&last| last >= BROADCAST))
        {
            refuse!("option `terminals` must list addresses from 0 to 30");
        }
        let script = Self::read(&path, channel, chosen.as_ref())?;
        let (file, channels) = (path.display(), Vec::from_iter(&script.channels));
        if channels.is_empty() {
            refuse!("{file} holds no MIL-STD-1553 message");
        }
        if channel.map_or(channels.len() > 1, |channel| {
            !script.channels.contains(&channel)
        }) {
            refuse!("option `channel` must be one of those in {file}: {channels:?}");
        }
        let addresses = chosen.unwrap_or_else(|| script.answering.clone());
        let commanded: BTreeSet<_> = script
            .responses
            .keys()
            .map(|command| command.terminal())
            .collect();
        if let Some(absent) = addresses.difference(&commanded).next() {
            refuse!("{file} holds no command to terminal {absent} on that channel");
        }
        Ok((addresses, script))
    }

    fn read(path: &Path, mut channel: Option<u16>, chosen: Option<&BTreeSet<u8>>) -> Result<Self> {
        let unreadable = |cause| Error::new(format!("cannot read {}: {cause}", path.display()));
        let (mut reader, mut script) = (
            Reader::new(File::open(path).map_err(unreadable)?),
            Self::default(),
        );
        let (mut first_loss, mut bytes_lost) = (None, 0);
        while let Some(item) = reader.read().map_err(unreadable)? {
            match item {
                Item::Loss(loss) => {
                    bytes_lost += loss.bytes;
                    first_loss.get_or_insert(loss);
                }
                Item::Message(message, _) => {
                    script.channels.insert(message.channel);
                    if message.channel == *channel.get_or_insert(message.channel) {
                        let is_chosen = |address| {
                            chosen.map_or(address != BROADCAST, |set| set.contains(&address))
                        };
                        let mut wanted = message
                            .responses()
                            .filter(|response| is_chosen(response.command.terminal()));
                        wanted.try_for_each(|response| script.add(&response))?;
                    }
                }
            }
        }
        script.warning = first_loss.map(|loss| {
            let more = if bytes_lost > loss.bytes {
                format!(", and {bytes_lost} in all")
            } else {
                String::new()
            };
            format!("{}: {loss}{more}", path.display())
        });
        Ok(script)
    }

    fn add(&mut self, response: &Response) -> Result<()> {
        self.words += 2 + response.words.len();
        if self.words > MAX_WORDS {
            refuse!(
                "the responses are past the limit of {} MiB; choose fewer `terminals`",
                (2 * MAX_WORDS) >> 20
            );
        }
        let list = self.responses.entry(response.command).or_default();
        list.extend([response.time as u16, response.words.len() as u16]);
        list.extend(response.words);
        self.answering
            .extend(response.words.first().map(|_| response.command.terminal()));
        Ok(())
    }

    /// The response at `cursor`, which moves on to the next.
    fn take(&self, command: Command, cursor: &mut usize, repeat: bool) -> Option<Response<'_>> {
        let list = self.responses.get(&command)?;
        let start = if repeat && *cursor == list.len() {
            0
        } else {
            *cursor
        };
        let (&[time, count], rest) = list.get(start..)?.split_first_chunk()?;
        *cursor = start + 2 + usize::from(count);
        Some(Response {
            command,
            words: rest.get(..count.into())?,
            time: time.into(),
        })
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct State {
    /// They follow the protocol and say when a response is due. What they would send is replaced.
    terminals: Vec<Terminal>,
    cursors: BTreeMap<Command, usize>,
    responses: u64,
    silences: u64,
    unmatched: u64,
}

#[derive(Clone)]
struct Replay {
    script: Arc<Script>,
    repeat: bool,
    state: State,
}

/// The commands whose messages have ended. A spoilt one counts too, as it has its place in a recording.
#[derive(Default)]
struct Ended(Vec<Command>);

impl Subsystem for Ended {
    fn receive(&mut self, command: Command, _: &[u16]) {
        self.0.push(command);
    }

    fn transmit(&mut self, command: Command, _: &mut [u16]) {
        self.0.push(command);
    }

    fn mode(&mut self, command: Command, _: Option<u16>) -> u16 {
        self.0.push(command);
        0
    }

    fn refused(&mut self, command: Command, _: Refusal) {
        self.0.push(command);
    }
}

impl Replay {
    fn serve(&mut self, index: usize, cx: &mut Context) {
        let (state, mut ended, mut due, mut recorded) =
            (&mut self.state, Ended::default(), Vec::new(), None);
        state.terminals[index].advance(cx.now(), &mut ended, &mut due);
        for command in ended
            .0
            .into_iter()
            .filter(|command| !command.is_broadcast())
        {
            recorded = self.script.take(
                command,
                state.cursors.entry(command).or_default(),
                self.repeat,
            );
            state.unmatched += u64::from(recorded.is_none());
            state.silences += u64::from(
                recorded
                    .as_ref()
                    .is_some_and(|response| response.words.is_empty()),
            );
        }
        for transmission in due {
            if transmission.words.is_empty() {
                // A new command cuts its last response short.
                if transmission.sender != NOBODY {
                    announce(BUS, &transmission, cx);
                }
            } else if let Some(Response {
                words: [status, data @ ..],
                time,
                ..
            }) = recorded
            {
                // Only the one that speaks is deaf to this element's words, so that one can send to another.
                state
                    .terminals
                    .iter_mut()
                    .for_each(|terminal| terminal.sender = NOBODY);
                state.terminals[index].sender = sender(cx);
                state.responses += 1;
                let start = transmission.since + time.saturating_sub(FASTEST_RESPONSE);
                let words = std::iter::once(Word::command(*status))
                    .chain(data.iter().copied().map(Word::data));
                let response = Transmission::new(transmission.channel, sender(cx), start, words);
                announce(
                    BUS,
                    &Transmission {
                        terminal: transmission.terminal,
                        ..response
                    },
                    cx,
                );
            }
        }
    }
}

impl Element for Replay {
    fn start(&mut self, cx: &mut Context) {
        self.state
            .terminals
            .iter_mut()
            .for_each(|terminal| terminal.sender = NOBODY);
        if let Some(warning) = &self.script.warning {
            cx.notice(warning.clone(), Policy::Warn);
        }
    }

    fn reset(&mut self, _: &mut Context) {
        self.state.terminals.iter_mut().for_each(Terminal::reset);
        self.state = State {
            terminals: std::mem::take(&mut self.state.terminals),
            ..State::default()
        };
    }

    fn receive(&mut self, _: PortId, message: Message, cx: &mut Context) {
        if let Some(news) = news(&message) {
            self.state
                .terminals
                .iter_mut()
                .for_each(|terminal| terminal.hear(&news));
            self.wake(cx);
        }
    }

    fn wake(&mut self, cx: &mut Context) {
        (0..self.state.terminals.len()).for_each(|index| self.serve(index, cx));
        cx.wake_at(
            self.state
                .terminals
                .iter()
                .map(Terminal::next_event)
                .fold(flatsat_mil1553::NEVER, Nanos::min),
        );
    }

    fn state(&self, _: Nanos) -> Result<Data> {
        to_data(&self.state)
    }

    fn set_state(&mut self, state: &Data) -> Result<()> {
        from_data(state).map(|state| self.state = state)
    }
}
