//! The test bench: a bus with a controller, two terminals, a chip and a monitor.
//!
//! A transmission takes 1 us to reach the wire, and the wire's update takes 1 us to reach the
//! receivers. A test can send through the controller, or inject any words as a bus tester does.
//!
//! The bus is MIL-STD-1553, and the chip is a SuMMIT-style interface. An *update* from the wire
//! announces, ahead of time, all the words that will be on one channel from a given instant.

use std::collections::VecDeque;

use ciborium::Value;
use flatsat_mil1553::{
    Channel, Command, Controller, Fault, Message, Monitor, NEVER, NO_RESPONSE, Nanos, Origin,
    PackedTransmission, RecipientFilter, Request, Run, Summit, Terminal, TerminalOptions,
    Transmission, Transmitter, Update, Wire, Word, mode,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::device::{Device, Ram};
use crate::messages::{MS, PEER, RT, US, command_words, encoded, mode_command, response_words};

/// The time at which every bench starts.
pub const START: Nanos = 100 * US;

/// The time to the wire, and from it.
const LATENCY: Nanos = US;

/// The silence before a response with the default response time of 6 us.
const RESPONSE_SILENCE: Nanos = 4 * US;

/// Numbers that tell senders apart on the wire. These two are arbitrary; a terminal's is its
/// address.
const CHIP_SENDER: u16 = 50;
const TESTER_SENDER: u16 = 99;

/// More steps than this at one instant are taken as a hang.
const MAX_STEPS_AT_ONE_INSTANT: u32 = 10_000;

/// A transmission or an update, in either of its forms.
enum Form {
    Packed(PackedTransmission),
    Whole(Transmission),
}

impl Form {
    fn as_update(&self) -> Update<'_> {
        match self {
            Self::Packed(packed) => packed.into(),
            Self::Whole(transmission) => transmission.into(),
        }
    }

    fn to_transmission(&self) -> Transmission {
        match self {
            Self::Packed(packed) => packed.unpack(),
            Self::Whole(transmission) => transmission.clone(),
        }
    }
}

/// Collects what the parts send in one step.
struct Outgoing {
    packs: bool,
    sent: Vec<Form>,
}

impl Transmitter for Outgoing {
    fn transmit(&mut self, run: Run) {
        if self.packs && PackedTransmission::can_hold(&run) {
            let mut packed = PackedTransmission::default();
            packed.pack(run);
            self.sent.push(Form::Packed(packed));
        } else {
            self.sent.push(Form::Whole(run.into()));
        }
    }
}

/// Words on their way to or from the wire.
enum Delivery {
    ToWire(Form),
    ToReceivers {
        update: Form,
        /// It has a bit for each terminal's address, and one for the controllers.
        recipients: u64,
    },
}

pub struct Bench {
    pub now: Nanos,
    /// Whether transmissions travel packed where they can, as they do in a craft.
    pub packs: bool,
    pub wire: Wire,
    /// With no filter, every receiver hears every update.
    pub filter: Option<RecipientFilter>,
    pub faults: Vec<Fault>,
    pub controller: Controller,
    pub monitor: Monitor,
    /// The terminal under test, at address [`RT`].
    pub terminal: Terminal,
    pub device: Device,
    /// The second terminal, at address [`PEER`].
    pub peer: Terminal,
    pub peer_device: Device,
    /// The chip is stopped until a test starts it.
    pub chip: Summit,
    pub ram: Ram,
    /// The messages that the monitor has seen.
    pub monitored: Vec<Message>,
    /// What terminals have sent, before any fault was applied.
    pub responses: Vec<Transmission>,
    /// The controller's message, once it is over.
    finished: Option<Message>,
    /// Each delivery with its time, earliest first.
    deliveries: VecDeque<(Nanos, Delivery)>,
}

fn save(part: &impl Serialize) -> Value {
    Value::serialized(part).unwrap()
}

fn save_and_restore<T: Serialize + DeserializeOwned>(part: &mut T) {
    *part = save(part).deserialized().unwrap();
}

fn terminal_at(address: u8) -> Terminal {
    let mut terminal = Terminal::new(TerminalOptions::new(address));
    terminal.sender = address.into();
    terminal
}

impl Bench {
    pub fn new() -> Self {
        let mut chip = Summit::default();
        chip.sender = CHIP_SENDER;
        let gap_between_messages = 4 * US;
        Self {
            now: START,
            packs: true,
            wire: Wire::default(),
            filter: Some(RecipientFilter::default()),
            faults: Vec::new(),
            controller: Controller::new(NO_RESPONSE, gap_between_messages),
            monitor: Monitor::new(NO_RESPONSE),
            terminal: terminal_at(RT),
            device: Device::default(),
            peer: terminal_at(PEER),
            peer_device: Device::default(),
            chip,
            ram: Ram::default(),
            monitored: Vec::new(),
            responses: Vec::new(),
            finished: None,
            deliveries: VecDeque::new(),
        }
    }

    pub fn with_fault(fault: Fault) -> Self {
        Self {
            faults: vec![fault],
            ..Self::new()
        }
    }

    fn outgoing(&self) -> Outgoing {
        Outgoing {
            packs: self.packs,
            sent: Vec::new(),
        }
    }

    pub fn send_to_wire(&mut self, transmission: Transmission) {
        self.send_form_to_wire(Form::Whole(transmission));
    }

    fn send_form_to_wire(&mut self, form: Form) {
        let transmission = form.to_transmission();
        if transmission.terminal.is_some() {
            self.responses.push(transmission);
        }
        self.deliveries
            .push_back((self.now + LATENCY, Delivery::ToWire(form)));
    }

    /// Gives an update to the monitor at once, and to the other receivers after the latency.
    /// `origin` is the sender that caused it, or `None` if a channel was cut or mended.
    pub fn send_to_receivers(&mut self, update: Transmission, origin: Option<Origin>) {
        self.send_form_to_receivers(Form::Whole(update), origin);
    }

    fn send_form_to_receivers(&mut self, update: Form, origin: Option<Origin>) {
        self.monitor.hear(update.as_update());
        let recipients = match &mut self.filter {
            Some(filter) => filter.recipients(update.as_update(), origin),
            None => u64::MAX,
        };
        let delivery = Delivery::ToReceivers { update, recipients };
        self.deliveries.push_back((self.now + LATENCY, delivery));
    }

    pub fn cut(&mut self, channel: Channel) {
        self.wire.dead[channel as usize] = true;
        self.send_to_receivers(self.wire.view(channel, self.now), None);
    }

    pub fn mend(&mut self, channel: Channel) {
        self.wire.dead[channel as usize] = false;
        self.send_to_receivers(self.wire.view(channel, self.now), None);
    }

    fn next_delivery_time(&self) -> Nanos {
        self.deliveries.front().map_or(NEVER, |&(time, _)| time)
    }

    fn next_event(&self) -> Nanos {
        self.next_delivery_time()
            .min(self.terminal.next_event())
            .min(self.peer.next_event())
            .min(self.chip.next_event())
            .min(self.controller.next_event())
            .min(self.monitor.next_event())
    }

    fn carry(&mut self, mut form: Form) {
        let mut transmission = form.to_transmission();
        let origin = Some(transmission.origin());
        let mut is_corrupted = false;
        for fault in &mut self.faults {
            is_corrupted |= fault.apply(&mut transmission);
        }
        if !is_corrupted
            && let Form::Packed(packed) = &mut form
            && self.wire.carry_packed(packed, self.now)
        {
            self.send_form_to_receivers(form, origin);
        } else {
            let update = self.wire.carry(transmission, self.now);
            self.send_to_receivers(update, origin);
        }
    }

    fn deliver(&mut self, delivery: Delivery) {
        match delivery {
            Delivery::ToWire(form) => self.carry(form),
            Delivery::ToReceivers { update, recipients } => {
                let is_recipient = |bit: u8| recipients >> bit & 1 != 0;
                if is_recipient(RecipientFilter::CONTROLLERS) {
                    self.controller.hear(update.as_update());
                }
                self.chip.hear(update.as_update());
                for terminal in [&mut self.terminal, &mut self.peer] {
                    if is_recipient(terminal.options.address) {
                        terminal.hear(update.as_update());
                    }
                }
            }
        }
    }

    /// Makes one delivery that is due, and advances only the parts whose `next_event` is due. A
    /// part that reports its next event too late therefore fails the tests.
    fn step(&mut self) {
        let now = self.now;
        if self.next_delivery_time() <= now {
            let (_, delivery) = self.deliveries.pop_front().unwrap();
            self.deliver(delivery);
        }
        let mut outgoing = self.outgoing();
        if self.terminal.next_event() <= now {
            self.terminal.advance(now, &mut self.device, &mut outgoing);
        }
        if self.peer.next_event() <= now {
            self.peer.advance(now, &mut self.peer_device, &mut outgoing);
        }
        if self.chip.next_event() <= now {
            self.chip.advance(now, &mut self.ram, &mut outgoing);
        }
        if self.controller.next_event() <= now {
            self.finished = self.controller.advance(now);
        }
        if self.monitor.next_event() <= now {
            self.monitored.extend(self.monitor.advance(now));
        }
        for form in outgoing.sent {
            self.send_form_to_wire(form);
        }
    }

    fn run_while(&mut self, should_go_on: impl Fn(&Self) -> bool) {
        let mut steps_at_this_instant = 0;
        while should_go_on(self) {
            let next = self.next_event();
            if next > self.now {
                assert_ne!(next, NEVER, "nothing more happens after {} ns", self.now);
                self.now = next;
                steps_at_this_instant = 0;
            }
            steps_at_this_instant += 1;
            assert!(
                steps_at_this_instant < MAX_STEPS_AT_ONE_INSTANT,
                "stuck at {} ns",
                self.now
            );
            self.step();
        }
    }

    pub fn run_for(&mut self, duration: Nanos) {
        let end = self.now + duration;
        self.run_while(|bench| bench.next_event() <= end);
        self.now = end;
    }

    /// Has the controller begin a message.
    pub fn begin(&mut self, request: &Request) {
        let mut outgoing = self.outgoing();
        self.controller.send(request, self.now, &mut outgoing);
        self.finished = None;
        self.send_form_to_wire(outgoing.sent.remove(0));
    }

    /// Runs until the controller's message is over, and no further.
    pub fn finish(&mut self) -> Message {
        self.run_while(|bench| bench.finished.is_none());
        self.finished.take().unwrap()
    }

    /// Has the controller send a message, and returns its record of it.
    pub fn exchange(&mut self, request: &Request) -> Message {
        self.begin(request);
        self.finish()
    }

    /// Puts any words on a channel after `delay`, as a bus tester does. Returns when they end.
    pub fn inject(&mut self, channel: Channel, delay: Nanos, words: &[Word]) -> Nanos {
        let start = self.now + delay;
        let transmission = Transmission::new(channel, TESTER_SENDER, start, words.iter().copied());
        let end = transmission.end();
        self.send_to_wire(transmission);
        end
    }

    /// Lets the bus fall quiet, and returns the response to words that ended at `end`, which is
    /// empty if there was none. Asserts that a response is on time, on the same channel, contiguous
    /// and well formed.
    pub fn await_response(&mut self, channel: Channel, end: Nanos) -> Vec<u16> {
        self.responses.clear();
        self.run_for(end.saturating_sub(self.now) + MS);
        assert!(self.responses.len() <= 1, "{:?}", self.responses);
        let Some(response) = self.responses.pop() else {
            return Vec::new();
        };
        let contents: Vec<u16> = response
            .words
            .iter()
            .map(|timed| timed.word.bits())
            .collect();
        let status = contents[0];
        let valid_words = response_words(status, &contents[1..]);
        let start = end + RESPONSE_SILENCE;
        let mut expected = Transmission::new(channel, response.sender, start, valid_words);
        expected.terminal = Some(Command(status).terminal());
        assert_eq!(response, expected);
        contents
    }

    /// Injects `words`, and returns the response.
    pub fn response_to(&mut self, channel: Channel, words: &[Word]) -> Vec<u16> {
        let end = self.inject(channel, 0, words);
        self.await_response(channel, end)
    }

    /// Injects a command and its data on channel A, and returns the response.
    pub fn ask(&mut self, command: Command, data: &[u16]) -> Vec<u16> {
        self.response_to(Channel::A, &command_words(command, data))
    }

    /// Injects a mode command without data for the terminal under test, and returns the response.
    pub fn ask_mode(&mut self, channel: Channel, code: u8) -> Vec<u16> {
        self.response_to(channel, &command_words(mode_command(RT, code), &[]))
    }

    /// Asks the terminal under test for the status word of its last message.
    pub fn ask_status(&mut self) -> u16 {
        let response = self.ask_mode(Channel::A, mode::TRANSMIT_STATUS);
        assert_eq!(response.len(), 1);
        response[0]
    }

    /// Returns all that a checkpoint would hold of the parts, and of the words on their way.
    pub fn saved_state(&self) -> Vec<Value> {
        let mut state = vec![
            save(&self.wire),
            save(&self.filter),
            save(&self.controller),
            save(&self.monitor),
            save(&self.terminal),
            save(&self.peer),
            save(&self.chip),
            save(&self.next_event()),
        ];
        for (time, delivery) in &self.deliveries {
            let (form, recipients) = match delivery {
                Delivery::ToWire(form) => (form, None),
                Delivery::ToReceivers { update, recipients } => (update, Some(recipients)),
            };
            state.push(save(&(time, encoded(&form.to_transmission()), recipients)));
        }
        state
    }

    /// Replaces each part by what its saved state gives, as a restore from a checkpoint does.
    pub fn save_and_restore(&mut self) {
        save_and_restore(&mut self.wire);
        save_and_restore(&mut self.filter);
        save_and_restore(&mut self.controller);
        save_and_restore(&mut self.monitor);
        save_and_restore(&mut self.terminal);
        save_and_restore(&mut self.peer);
        save_and_restore(&mut self.chip);
    }

    /// Returns a register of the chip, with none of the effects of reading it.
    pub fn peek_chip(&self, register: usize) -> u16 {
        self.chip.peek(register, self.now)
    }

    pub fn read_chip(&mut self, register: usize) -> u16 {
        self.chip.read(register, self.now)
    }

    pub fn write_chip(&mut self, register: usize, value: u16) {
        self.chip.write(register, value, self.now);
    }
}
