//! The `mil1553_terminal` kind: a remote terminal that joins plain devices to a MIL-STD-1553 bus.
//!
//! It has a receive buffer and a transmit buffer for each subaddress. A subaddress can also have an
//! output port, which passes on each message that is received, or an input port, which gives the
//! first two words to transmit.
//!
//! A *subaddress* is the field of a command word that selects a buffer. The *subsystem* is all that
//! lies behind the terminal, which here is those buffers. A *transmission* is the words that one
//! sender puts on a cable without a gap. The bus merges all transmissions, and passes on the result
//! as an *update* of what is on the cable.

use flatsat_base::{Result, refuse};
use flatsat_kernel::{
    At, Blueprint, Context, Element, Kind, Message, Options, Port, PortId, PortType, ValueType,
    Variable, serde_state,
};
use flatsat_mil1553::{Command, Subsystem, Terminal, TerminalOptions, mode, status};
use serde::{Deserialize, Serialize};

use super::{
    LONGEST_GAP, Outgoing, SHORTEST_GAP, decode_transmission, sender_id, stub_port, words_as_burst,
};
use crate::declare::{counter, flag};

const BUS: PortId = 0;
const SYNCHRONIZE: PortId = 1;

/// The first of the subaddresses' ports. All the outputs come before the inputs.
const FIRST_SUBADDRESS_PORT: PortId = 2;

const SUBADDRESS_COUNT: usize = 32;
const WORDS_PER_BUFFER: usize = 32;
const WORDS_IN_ALL_BUFFERS: usize = SUBADDRESS_COUNT * WORDS_PER_BUFFER;

const WORD: ValueType = ValueType::Unsigned { bits: 16 };

/// Adds to `kind` the options that [`new_terminal`] reads.
pub(super) fn with_terminal_options(kind: Kind) -> Kind {
    kind.required_option("address", "The terminal's address on the bus, 0 to 30")
        .option(
            "response_time",
            "6 us",
            "The time that the terminal takes to respond. The standard allows 4 to 12 us",
        )
        .option(
            "broadcasts",
            true,
            "Whether the terminal accepts broadcast commands",
        )
        .option(
            "checks_legality",
            true,
            "Whether the terminal answers an illegal command with the message error bit",
        )
}

/// Makes the remote terminal that an element's options describe.
pub(super) fn new_terminal(options: &Options) -> Result<Terminal> {
    let response_time = options.duration("response_time")?;
    if !(SHORTEST_GAP..=LONGEST_GAP).contains(&response_time) {
        refuse!("option `response_time` must be from 4 us to 1 ms");
    }
    Ok(Terminal::new(TerminalOptions {
        response_time,
        takes_broadcasts: options.get("broadcasts")?,
        checks_legality: options.get("checks_legality")?,
        ..TerminalOptions::new(options.integer("address", 0..=30)?)
    }))
}

pub(super) fn kind() -> Kind {
    let help = "A remote terminal with a buffer for each subaddress, and ports for a device";
    let empty_list = Vec::<u8>::new;
    with_terminal_options(Kind::new("mil1553_terminal", help, make))
        .option(
            "outputs",
            empty_list(),
            "The subaddresses that each have an output port, which passes on the messages received \
             there",
        )
        .option(
            "inputs",
            empty_list(),
            "The subaddresses that each have an input port, which gives the first two words to \
             transmit",
        )
        .option(
            "illegal",
            empty_list(),
            "The subaddresses for which a command is illegal",
        )
        .option(
            "wrap",
            30,
            "The subaddress that transmits the data that it last received, or () for none",
        )
}

fn make(options: &Options) -> Result<Blueprint> {
    let terminal = new_terminal(options)?;
    let mut buffers = Buffers {
        output_subaddresses: subaddresses_in_option(options, "outputs")?,
        input_subaddresses: subaddresses_in_option(options, "inputs")?,
        illegal_subaddresses: subaddresses_in_option(options, "illegal")?,
        received: vec![0; WORDS_IN_ALL_BUFFERS],
        to_transmit: vec![0; WORDS_IN_ALL_BUFFERS],
        ..Buffers::default()
    };
    if options.has("wrap") {
        buffers.wrap_subaddress = Some(options.integer("wrap", 1..=30)?);
    }
    let ports = ports(&terminal, &buffers);
    Ok(Blueprint::new(TerminalElement { terminal, buffers })
        .ports(ports)
        .variables(buffer_variables())
        .variables(terminal_variables())
        .timer())
}

/// Subaddresses 0 and 31 are not allowed, because they mean a mode command.
fn subaddresses_in_option(options: &Options, option: &str) -> Result<Vec<u8>> {
    let subaddresses: Vec<u8> = options.get(option)?;
    if !subaddresses
        .iter()
        .all(|subaddress| (1..=30).contains(subaddress))
    {
        refuse!("option `{option}`: a subaddress is from 1 to 30");
    }
    Ok(subaddresses)
}

fn ports(terminal: &Terminal, buffers: &Buffers) -> Vec<Port> {
    // The bus port promises the scheduler that it sends only on the timer, or in reply to the bus.
    // As a station, it is spared the updates that are meant only for other terminals.
    let least_reply_delay = 0;
    let mut ports = vec![
        stub_port()
            .sends_in_reply(&[BUS], least_reply_delay)
            .at_station(terminal.options.address),
        Port::output(
            "synchronize",
            PortType::Pulse,
            "A pulse for each synchronize command, which is mode code 1 or 17",
        ),
    ];
    for subaddress in &buffers.output_subaddresses {
        let help = "The data words of each message received at this subaddress, big-endian";
        ports.push(Port::output(
            format!("receive{subaddress}"),
            PortType::Bytes,
            help,
        ));
    }
    for subaddress in &buffers.input_subaddresses {
        let help = "The first two words to transmit from this subaddress. The low 16 bits are sent \
                    first";
        ports.push(Port::input(
            format!("transmit{subaddress}"),
            PortType::Word { width: 32 },
            help,
        ));
    }
    ports
}

fn buffer_variables() -> [Variable; 5] {
    let received = |element: &TerminalElement, at: At| element.buffers.received[at.index];
    let to_transmit = |element: &TerminalElement, at: At| element.buffers.to_transmit[at.index];
    let conditions = |element: &TerminalElement, _| element.buffers.conditions;
    let vector_word = |element: &TerminalElement, _| element.buffers.vector_word;
    let test_word = |element: &TerminalElement, _| element.buffers.built_in_test_word;
    let conditions_help = "The bits to set in every status word: 0x100 service request, 8 busy, 4 \
                           subsystem flag, 1 terminal flag. With 2, the terminal accepts dynamic \
                           bus control";
    [
        Variable::new(
            "received",
            WORD,
            "The data last received at each subaddress, from index 32 times the subaddress",
            received,
        )
        .array(WORDS_IN_ALL_BUFFERS as u32),
        Variable::new(
            "transmit",
            WORD,
            "The data to transmit from each subaddress, from index 32 times the subaddress",
            to_transmit,
        )
        .array(WORDS_IN_ALL_BUFFERS as u32)
        .writable(|element: &mut TerminalElement, at, value| {
            element.buffers.to_transmit[at.index] = value.integer() as u16;
        }),
        Variable::new("conditions", WORD, conditions_help, conditions).writable(
            |element: &mut TerminalElement, _, value| {
                element.buffers.conditions = value.integer() as u16;
            },
        ),
        Variable::new(
            "vector",
            WORD,
            "The vector word, which mode code 16 asks for",
            vector_word,
        )
        .writable(|element: &mut TerminalElement, _, value| {
            element.buffers.vector_word = value.integer() as u16;
        }),
        Variable::new(
            "built_in_test",
            WORD,
            "The built-in test word, which mode code 19 asks for",
            test_word,
        )
        .writable(|element: &mut TerminalElement, _, value| {
            element.buffers.built_in_test_word = value.integer() as u16;
        }),
    ]
}

fn terminal_variables() -> [Variable; 4] {
    let is_stuck = |element: &TerminalElement| element.terminal.options.transmitter_stuck;
    let status = |element: &TerminalElement, _| element.terminal.status();
    let last_command = |element: &TerminalElement, _| element.terminal.last_command().0;
    [
        flag(
            "stuck",
            "The transmitter is stuck on, and sends until its fail-safe timer cuts it off",
            is_stuck,
        )
        .fault_switch()
        .writable(|element: &mut TerminalElement, _, value| {
            element.terminal.options.transmitter_stuck = value.integer() != 0;
        }),
        Variable::new("status", WORD, "The terminal's status word", status),
        Variable::new("last_command", WORD, "The last valid command", last_command),
        counter(
            "messages",
            "The number of messages that the terminal has carried out",
            |element: &TerminalElement| element.buffers.messages,
        ),
    ]
}

/// All that lies behind the terminal, which the standard calls its subsystem.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Buffers {
    /// The subaddresses that have an output port, in the order of those ports.
    #[serde(rename = "outputs")]
    output_subaddresses: Vec<u8>,
    /// The subaddresses that have an input port, in the order of those ports.
    #[serde(rename = "inputs")]
    input_subaddresses: Vec<u8>,
    #[serde(rename = "illegal")]
    illegal_subaddresses: Vec<u8>,
    /// The subaddress that transmits what it has last received, with which a controller tests the
    /// bus.
    #[serde(rename = "wrap")]
    wrap_subaddress: Option<u8>,
    /// The receive buffers of all the subaddresses, one after another.
    received: Vec<u16>,
    /// The transmit buffers, in the same layout.
    #[serde(rename = "transmit")]
    to_transmit: Vec<u16>,
    /// The bits that the subsystem sets in every status word.
    conditions: u16,
    #[serde(rename = "vector")]
    vector_word: u16,
    #[serde(rename = "built_in_test")]
    built_in_test_word: u16,
    messages: u64,
}

/// The first `count` words of one subaddress's buffer.
fn buffer_of(all_buffers: &mut [u16], subaddress: u8, count: usize) -> &mut [u16] {
    &mut all_buffers[usize::from(subaddress) * WORDS_PER_BUFFER..][..count]
}

/// The buffers together with the element's ports, as the terminal needs them during one call.
struct BufferedSubsystem<'a, 'b> {
    buffers: &'a mut Buffers,
    cx: &'a mut Context<'b>,
}

impl Subsystem for BufferedSubsystem<'_, '_> {
    fn receive(&mut self, command: Command, data: &[u16]) {
        let buffers = &mut *self.buffers;
        let subaddress = command.subaddress();
        buffers.messages += 1;
        buffer_of(&mut buffers.received, subaddress, data.len()).copy_from_slice(data);
        if buffers.wrap_subaddress == Some(subaddress) {
            buffer_of(&mut buffers.to_transmit, subaddress, data.len()).copy_from_slice(data);
        }
        let mut outputs = buffers.output_subaddresses.iter();
        if let Some(index) = outputs.position(|&with_output| with_output == subaddress) {
            self.cx
                .send(FIRST_SUBADDRESS_PORT + index, words_as_burst(data));
        }
    }

    fn transmit(&mut self, command: Command, data: &mut [u16]) {
        self.buffers.messages += 1;
        let buffer = buffer_of(
            &mut self.buffers.to_transmit,
            command.subaddress(),
            data.len(),
        );
        data.copy_from_slice(buffer);
    }

    fn mode(&mut self, command: Command, _: Option<u16>) -> u16 {
        self.buffers.messages += 1;
        let mode_code = command.mode_code();
        if let Some(mode::SYNCHRONIZE | mode::SYNCHRONIZE_WITH_DATA) = mode_code {
            self.cx.send(SYNCHRONIZE, Message::Pulse);
        }
        // The terminal uses the result only for the mode codes that ask the subsystem for a word.
        if mode_code == Some(mode::TRANSMIT_VECTOR) {
            self.buffers.vector_word
        } else {
            self.buffers.built_in_test_word
        }
    }

    fn conditions(&mut self) -> u16 {
        self.buffers.conditions & (status::CONDITIONS | status::CONTROL_ACCEPTED)
    }

    fn is_legal(&mut self, command: Command) -> bool {
        !self
            .buffers
            .illegal_subaddresses
            .contains(&command.subaddress())
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct TerminalElement {
    terminal: Terminal,
    buffers: Buffers,
}

impl TerminalElement {
    /// Puts a 32-bit value from an input port at the start of its subaddress's transmit buffer.
    fn receive_input(&mut self, port: PortId, value: u64) {
        let buffers = &mut self.buffers;
        let first_input_port = FIRST_SUBADDRESS_PORT + buffers.output_subaddresses.len();
        let subaddress = buffers.input_subaddresses[port - first_input_port];
        let words = [value as u16, (value >> 16) as u16];
        buffer_of(&mut buffers.to_transmit, subaddress, words.len()).copy_from_slice(&words);
    }

    /// Lets the terminal do what is due by now, and sends its responses.
    fn advance(&mut self, cx: &mut Context) {
        let now = cx.now();
        let mut responses = Outgoing::default();
        let mut subsystem = BufferedSubsystem {
            buffers: &mut self.buffers,
            cx,
        };
        self.terminal.advance(now, &mut subsystem, &mut responses);
        responses.send(BUS, cx);
        cx.wake_at(self.terminal.next_event());
    }
}

impl Element for TerminalElement {
    fn start(&mut self, cx: &mut Context) {
        self.terminal.sender = sender_id(cx);
    }

    fn reset(&mut self, _: &mut Context) {
        self.terminal.reset();
    }

    fn receive(&mut self, port: PortId, message: Message, cx: &mut Context) {
        if port != BUS {
            self.receive_input(port, message.word());
        } else if let Some(update) = decode_transmission(&message) {
            self.terminal.hear(&update);
            self.advance(cx);
        }
    }

    fn wake(&mut self, cx: &mut Context) {
        self.advance(cx);
    }

    serde_state!();
}
