//! A bus with a controller, terminals, chips and a monitor. News takes 1 us to the wire and 1 us from it.

use std::collections::{BTreeMap, VecDeque};

use flatsat_mil1553::{
    Audience, Channel, Command, Controller, Fault, Message, Monitor, NEVER, NO_RESPONSE, Nanos,
    Request, SharedRam, Subsystem, Summit, Terminal, TerminalOptions, Transmission, Wire, Word,
    mode,
};

pub const US: Nanos = 1_000;
pub const MS: Nanos = 1_000_000;

/// The address of the terminal under test, and its clear status.
pub const RT: u8 = 5;
pub const CLEAR: u16 = 0x2800;
/// Those of the second terminal.
pub const PEER: u8 = 9;
pub const PEER_CLEAR: u16 = 0x4800;
/// An address at which there is none.
pub const ABSENT: u8 = 20;

pub const WRAP: u8 = 30;
pub const ILLEGAL: u8 = 13;
pub const VECTOR: u16 = 0x7EC7;
pub const BUILT_IN_TEST: u16 = 0x0B17;

const HOP: Nanos = US;
const CHIP_SENDER: u16 = 50;
const TESTER_SENDER: u16 = 99;
/// More steps at one instant than this are a hang.
const MAX_STEPS: u32 = 10_000;

pub fn receive(terminal: u8, subaddress: u8, count: u8) -> Command {
    Command::new(terminal, false, subaddress, count)
}

pub fn transmit(terminal: u8, subaddress: u8, count: u8) -> Command {
    Command::new(terminal, true, subaddress, count)
}

/// A mode command, with the direction that table I gives it.
pub fn mode_command(terminal: u8, code: u8) -> Command {
    Command::new(terminal, !matches!(code, 17 | 20 | 21), 0, code)
}

pub fn request(command: Command, data: &[u16]) -> Request {
    Request {
        channel: Channel::A,
        command,
        second: None,
        data: data.into(),
    }
}

pub fn encoded(transmission: &Transmission) -> Vec<u8> {
    let mut bytes = vec![0; transmission.encoded_size()];
    transmission.encode(&mut bytes);
    bytes
}

pub fn between(receiver: Command, sender: Command) -> Request {
    Request {
        second: Some(sender),
        ..request(receiver, &[])
    }
}

pub fn words(command: Command, data: &[u16]) -> Vec<Word> {
    std::iter::once(Word::command(command.0))
        .chain(data.iter().map(|&bits| Word::data(bits)))
        .collect()
}

/// What a [`Device`] sends from any subaddress but [`WRAP`].
pub fn pattern(count: u8) -> Vec<u16> {
    (0xD000..).take(count.into()).collect()
}

/// A subsystem that notes all that it is told.
#[derive(Default)]
pub struct Device {
    pub received: Vec<(Command, Vec<u16>)>,
    pub modes: Vec<(u8, Option<u16>)>,
    pub refused: Vec<(Command, bool)>,
    pub conditions: u16,
    wrapped: [u16; 32],
}

impl Subsystem for Device {
    fn receive(&mut self, command: Command, data: &[u16]) {
        if command.subaddress() == WRAP {
            self.wrapped[..data.len()].copy_from_slice(data);
        }
        self.received.push((command, data.to_vec()));
    }

    fn transmit(&mut self, command: Command, data: &mut [u16]) {
        let source = if command.subaddress() == WRAP {
            self.wrapped.to_vec()
        } else {
            pattern(32)
        };
        data.copy_from_slice(&source[..data.len()]);
    }

    fn mode(&mut self, command: Command, data: Option<u16>) -> u16 {
        let code = command.mode_code().unwrap();
        self.modes.push((code, data));
        if code == mode::TRANSMIT_VECTOR {
            VECTOR
        } else {
            BUILT_IN_TEST
        }
    }

    fn conditions(&mut self) -> u16 {
        self.conditions
    }

    fn is_legal(&mut self, command: Command) -> bool {
        command.subaddress() != ILLEGAL
    }

    fn refused(&mut self, command: Command, illegal: bool) {
        self.refused.push((command, illegal));
    }
}

#[derive(Default)]
pub struct Ram(BTreeMap<u16, u16>);

impl Ram {
    pub fn load(&mut self, address: u16, words: &[u16]) {
        self.0.extend(
            (0..)
                .zip(words)
                .map(|(offset, &word)| (address.wrapping_add(offset), word)),
        );
    }

    pub fn words(&mut self, address: u16, count: u16) -> Vec<u16> {
        (0..count)
            .map(|offset| self.read(address.wrapping_add(offset)))
            .collect()
    }
}

impl SharedRam for Ram {
    fn read(&mut self, address: u16) -> u16 {
        self.0.get(&address).copied().unwrap_or(0)
    }

    fn write(&mut self, address: u16, value: u16) {
        self.0.insert(address, value);
    }
}

enum Hop {
    ToWire(Transmission),
    /// With who is to hear it.
    FromWire(Transmission, u64),
}

pub struct Bench {
    pub now: Nanos,
    pub wire: Wire,
    /// Without one, all hear everything.
    pub audience: Option<Audience>,
    pub faults: Vec<Fault>,
    pub controller: Controller,
    pub monitor: Monitor,
    /// At [`RT`] and [`PEER`].
    pub terminals: [Terminal; 2],
    pub devices: [Device; 2],
    /// Stopped, until a test starts it.
    pub chip: Summit,
    pub ram: Ram,
    /// The monitor's messages.
    pub seen: Vec<Message>,
    /// What terminals have announced, before any fault.
    pub responses: Vec<Transmission>,
    finished: Option<Message>,
    hops: VecDeque<(Nanos, Hop)>,
}

impl Bench {
    pub fn new() -> Self {
        let terminals = [RT, PEER].map(|address| {
            let mut terminal = Terminal::new(TerminalOptions::new(address));
            terminal.sender = address.into();
            terminal
        });
        let mut chip = Summit::default();
        chip.sender = CHIP_SENDER;
        Self {
            now: 100 * US,
            wire: Wire::default(),
            faults: Vec::new(),
            controller: Controller::new(NO_RESPONSE, 4 * US),
            monitor: Monitor::new(NO_RESPONSE),
            audience: Some(Audience::default()),
            terminals,
            devices: Default::default(),
            chip,
            ram: Ram::default(),
            seen: Vec::new(),
            responses: Vec::new(),
            finished: None,
            hops: VecDeque::new(),
        }
    }

    pub fn announce(&mut self, transmission: Transmission) {
        self.responses.extend(
            transmission
                .terminal
                .is_some()
                .then(|| transmission.clone()),
        );
        self.hops
            .push_back((self.now + HOP, Hop::ToWire(transmission)));
    }

    /// Gives news to the monitor at once, and to the rest after a hop.
    pub fn spread(&mut self, news: Transmission) {
        self.spread_from(news, None);
    }

    fn spread_from(&mut self, news: Transmission, cause: Option<(u16, Option<u8>)>) {
        self.monitor.hear(&news);
        let hearers = self
            .audience
            .as_mut()
            .map_or(u64::MAX, |audience| audience.of(&news, cause));
        self.hops
            .push_back((self.now + HOP, Hop::FromWire(news, hearers)));
    }

    pub fn set_dead(&mut self, channel: Channel, dead: bool) {
        self.wire.dead[channel as usize] = dead;
        self.spread(self.wire.view(channel, self.now));
    }

    fn next_event(&self) -> Nanos {
        let hop = self.hops.front().map_or(NEVER, |&(time, _)| time);
        let others = [
            self.controller.next_event(),
            self.monitor.next_event(),
            self.chip.next_event(),
        ];
        self.terminals
            .iter()
            .map(Terminal::next_event)
            .chain(others)
            .fold(hop, Nanos::min)
    }

    fn deliver(&mut self, hop: Hop) {
        match hop {
            Hop::ToWire(mut transmission) => {
                for fault in &mut self.faults {
                    fault.strike(&mut transmission);
                }
                let cause = (transmission.sender, transmission.terminal);
                let news = self.wire.carry(transmission, self.now);
                self.spread_from(news, Some(cause));
            }
            Hop::FromWire(news, hearers) => {
                let hears = |station: u8| hearers >> station & 1 != 0;
                if hears(Audience::CONTROLLERS) {
                    self.controller.hear(&news);
                }
                self.chip.hear(&news);
                self.terminals
                    .iter_mut()
                    .filter(|it| hears(it.options.address))
                    .for_each(|it| it.hear(&news));
            }
        }
    }

    /// Each part is woken only when it has asked to be.
    fn step(&mut self) {
        let (now, mut out) = (self.now, Vec::new());
        if self.hops.front().is_some_and(|&(time, _)| time <= now) {
            let (_, hop) = self.hops.pop_front().unwrap();
            self.deliver(hop);
        }
        for (terminal, device) in self.terminals.iter_mut().zip(&mut self.devices) {
            if terminal.next_event() <= now {
                terminal.advance(now, device, &mut out);
            }
        }
        if self.chip.next_event() <= now {
            self.chip.advance(now, &mut self.ram, &mut out);
        }
        if self.controller.next_event() <= now {
            self.finished = self.controller.advance(now);
        }
        if self.monitor.next_event() <= now {
            self.seen.extend(self.monitor.advance(now));
        }
        out.into_iter()
            .for_each(|transmission| self.announce(transmission));
    }

    fn run_while(&mut self, going: impl Fn(&Self) -> bool) {
        let mut steps = 0;
        while going(self) {
            let next = self.next_event().max(self.now);
            steps = if next == self.now { steps + 1 } else { 0 };
            assert!(
                steps < MAX_STEPS && next != NEVER,
                "stuck at {} ns",
                self.now
            );
            self.now = next;
            self.step();
        }
    }

    pub fn run(&mut self, span: Nanos) {
        let end = self.now + span;
        self.run_while(|bench| bench.next_event() <= end);
        self.now = end;
    }

    pub fn begin(&mut self, request: &Request) {
        let transmission = self.controller.send(request, self.now);
        self.finished = None;
        self.announce(transmission);
    }

    /// Runs until the controller is done with its message, and no further.
    pub fn finish(&mut self) -> Message {
        self.run_while(|bench| bench.finished.is_none());
        self.finished.take().unwrap()
    }

    pub fn exchange(&mut self, request: &Request) -> Message {
        self.begin(request);
        self.finish()
    }

    /// Puts any words on a channel after `delay`, as a bus tester does. Gives when they end.
    pub fn inject(&mut self, channel: Channel, delay: Nanos, words: &[Word]) -> Nanos {
        let transmission = Transmission::new(
            channel,
            TESTER_SENDER,
            self.now + delay,
            words.iter().copied(),
        );
        let end = transmission.end();
        self.announce(transmission);
        end
    }

    /// Lets the bus fall quiet, and gives the response, if any, to words that ended at `end`. Whatever it says, it
    /// must be on time, on the same channel, contiguous and well formed.
    pub fn response(&mut self, channel: Channel, end: Nanos) -> Vec<u16> {
        self.responses.clear();
        self.run(end.saturating_sub(self.now) + MS);
        assert!(self.responses.len() <= 1, "{:?}", self.responses);
        let Some(response) = self.responses.pop() else {
            return Vec::new();
        };
        let bits: Vec<_> = response.words.iter().map(|sent| sent.word.bits()).collect();
        let proper = Transmission::new(
            channel,
            response.sender,
            end + 4 * US,
            words(Command(bits[0]), &bits[1..]),
        );
        assert_eq!(
            response,
            Transmission {
                terminal: Some(Command(bits[0]).terminal()),
                ..proper
            }
        );
        bits
    }

    pub fn stimulate(&mut self, channel: Channel, words: &[Word]) -> Vec<u16> {
        let end = self.inject(channel, 0, words);
        self.response(channel, end)
    }

    pub fn ask(&mut self, command: Command, data: &[u16]) -> Vec<u16> {
        self.stimulate(Channel::A, &words(command, data))
    }

    /// The response of the terminal under test to a mode command without data.
    pub fn mode(&mut self, channel: Channel, code: u8) -> Vec<u16> {
        self.stimulate(channel, &words(mode_command(RT, code), &[]))
    }

    /// What has stuck in its status word.
    pub fn status(&mut self) -> u16 {
        let response = self.mode(Channel::A, mode::TRANSMIT_STATUS);
        assert_eq!(response.len(), 1);
        response[0]
    }
}
