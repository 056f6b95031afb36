//! A remote terminal with a buffer for each subaddress, which joins plain devices to a bus.

use flatsat_mil1553::{Command, Subsystem, Terminal, TerminalOptions, mode, status};
use serde::{Deserialize, Serialize};

use super::{Outgoing, announce, news, sender, stub, to_bytes};
use flatsat_base::Result;
use flatsat_base::refuse;
use flatsat_base::time::MILLISECOND;
use flatsat_kernel::{
    Blueprint, Context, Element, Kind, Message, Options, Port, PortId, PortType, ValueType,
    Variable, serde_state,
};

const BUS: PortId = 0;
const SYNCHRONIZE: PortId = 1;
/// The outputs come first, then the inputs.
const FIRST_SUBADDRESS: PortId = 2;

const BUFFER_WORDS: usize = 32;
const ALL_BUFFERS: usize = 32 * BUFFER_WORDS;

/// Adds the options that every remote terminal has.
pub fn with_terminal_options(kind: Kind) -> Kind {
    kind.required_option("address", "Its address on the bus, 0 to 30")
        .option("response_time", "6 us", "The standard allows 4 to 12 us")
        .option("broadcasts", true, "It takes broadcasts")
        .option(
            "checks_legality",
            true,
            "It answers an illegal command with a message error",
        )
}

pub fn new_terminal(options: &Options) -> Result<Terminal> {
    let response_time = options.duration("response_time")?;
    if !(4_000..=MILLISECOND).contains(&response_time) {
        refuse!("option `response_time` must be from 4 us to 1 ms");
    }
    let (takes_broadcasts, checks_legality) =
        (options.get("broadcasts")?, options.get("checks_legality")?);
    let standard = TerminalOptions::new(options.integer("address", 0..=30)?);
    Ok(Terminal::new(TerminalOptions {
        response_time,
        takes_broadcasts,
        checks_legality,
        ..standard
    }))
}

fn subaddresses(options: &Options, name: &str) -> Result<Vec<u8>> {
    let numbers: Vec<u8> = options.get(name)?;
    if numbers.iter().any(|number| !(1..=30).contains(number)) {
        refuse!("option `{name}`: a subaddress is from 1 to 30");
    }
    Ok(numbers)
}

pub fn kind() -> Kind {
    let kind = Kind::new(
        "mil1553_terminal",
        "A remote terminal with a buffer for each subaddress, and ports for a device",
        |options| {
            let terminal = new_terminal(options)?;
            let buffers = Buffers {
                outputs: subaddresses(options, "outputs")?,
                inputs: subaddresses(options, "inputs")?,
                illegal: subaddresses(options, "illegal")?,
                wrap: if options.has("wrap") {
                    Some(options.integer("wrap", 1..=30)?)
                } else {
                    None
                },
                received: vec![0; ALL_BUFFERS],
                transmit: vec![0; ALL_BUFFERS],
                ..Buffers::default()
            };
            let outputs = buffers.outputs.iter().map(|n| {
                Port::output(
                    format!("receive{n}"),
                    PortType::Bytes,
                    "Each message's words, big-endian",
                )
            });
            let inputs = buffers.inputs.iter().map(|n| {
                Port::input(
                    format!("transmit{n}"),
                    PortType::Word { width: 32 },
                    "The first two words to send, the low one first",
                )
            });
            let ports = [
                stub()
                    .sends_in_reply(&[BUS], 0)
                    .at_station(terminal.options.address),
                Port::output("synchronize", PortType::Pulse, "Mode code 1 or 17 has come"),
            ];
            let ports: Vec<_> = ports.into_iter().chain(outputs).chain(inputs).collect();
            Ok(Blueprint::new(Remote { terminal, buffers })
                .ports(ports)
                .variables(variables())
                .timer())
        },
    );
    with_terminal_options(kind)
        .option(
            "outputs",
            Vec::<u8>::new(),
            "Subaddresses whose messages go out of a port",
        )
        .option(
            "inputs",
            Vec::<u8>::new(),
            "Subaddresses whose first words come from a port",
        )
        .option("illegal", Vec::<u8>::new(), "Subaddresses that it refuses")
        .option(
            "wrap",
            30,
            "The subaddress that sends back what it was sent, or ()",
        )
}

fn variables() -> [Variable; 9] {
    const WORD: ValueType = ValueType::Unsigned { bits: 16 };
    let conditions = "Status bits that stand: 0x100 service request, 8 busy, 4 subsystem flag, 1 terminal flag; 2 accepts control";
    [
        Variable::new(
            "received",
            WORD,
            "The last data taken, at 32 times the subaddress",
            |r: &Remote, at| r.buffers.received[at.index],
        )
        .array(ALL_BUFFERS as u32),
        Variable::new(
            "transmit",
            WORD,
            "The data to send, at 32 times the subaddress",
            |r: &Remote, at| r.buffers.transmit[at.index],
        )
        .array(ALL_BUFFERS as u32)
        .writable(|r: &mut Remote, at, value| {
            r.buffers.transmit[at.index] = value.integer() as u16
        }),
        Variable::new("conditions", WORD, conditions, |r: &Remote, _| {
            r.buffers.conditions
        })
        .writable(|r: &mut Remote, _, value| r.buffers.conditions = value.integer() as u16),
        Variable::new(
            "vector",
            WORD,
            "The word for mode code 16",
            |r: &Remote, _| r.buffers.vector,
        )
        .writable(|r: &mut Remote, _, value| r.buffers.vector = value.integer() as u16),
        Variable::new(
            "built_in_test",
            WORD,
            "The word for mode code 19",
            |r: &Remote, _| r.buffers.built_in_test,
        )
        .writable(|r: &mut Remote, _, value| r.buffers.built_in_test = value.integer() as u16),
        Variable::new(
            "stuck",
            ValueType::FLAG,
            "It sends until its fail-safe cuts it off",
            |r: &Remote, _| r.terminal.options.transmitter_stuck,
        )
        .fault_switch()
        .writable(|r: &mut Remote, _, value| {
            r.terminal.options.transmitter_stuck = value.integer() != 0
        }),
        Variable::new("status", WORD, "Its status word", |r: &Remote, _| {
            r.terminal.status()
        }),
        Variable::new(
            "last_command",
            WORD,
            "The last valid command",
            |r: &Remote, _| r.terminal.last_command().0,
        ),
        Variable::new(
            "messages",
            ValueType::Integer,
            "Messages carried out",
            |r: &Remote, _| r.buffers.messages,
        ),
    ]
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Buffers {
    outputs: Vec<u8>,
    inputs: Vec<u8>,
    illegal: Vec<u8>,
    wrap: Option<u8>,
    received: Vec<u16>,
    transmit: Vec<u16>,
    conditions: u16,
    vector: u16,
    built_in_test: u16,
    messages: u64,
}

fn buffer(words: &mut [u16], subaddress: u8, count: usize) -> &mut [u16] {
    &mut words[usize::from(subaddress) * BUFFER_WORDS..][..count]
}

/// The buffers, with the ports that lead from them.
struct Wired<'a, 'b>(&'a mut Buffers, &'a mut Context<'b>);

impl Subsystem for Wired<'_, '_> {
    fn receive(&mut self, command: Command, data: &[u16]) {
        let (buffers, subaddress) = (&mut *self.0, command.subaddress());
        buffers.messages += 1;
        buffer(&mut buffers.received, subaddress, data.len()).copy_from_slice(data);
        if buffers.wrap == Some(subaddress) {
            buffer(&mut buffers.transmit, subaddress, data.len()).copy_from_slice(data);
        }
        if let Some(output) = buffers
            .outputs
            .iter()
            .position(|&other| other == subaddress)
        {
            self.1.send(FIRST_SUBADDRESS + output, to_bytes(data));
        }
    }

    fn transmit(&mut self, command: Command, data: &mut [u16]) {
        self.0.messages += 1;
        data.copy_from_slice(buffer(
            &mut self.0.transmit,
            command.subaddress(),
            data.len(),
        ));
    }

    fn mode(&mut self, command: Command, _: Option<u16>) -> u16 {
        self.0.messages += 1;
        match command.mode_code() {
            Some(mode::SYNCHRONIZE | mode::SYNCHRONIZE_WITH_DATA) => {
                self.1.send(SYNCHRONIZE, Message::Pulse)
            }
            Some(mode::TRANSMIT_VECTOR) => return self.0.vector,
            _ => {}
        }
        self.0.built_in_test
    }

    fn conditions(&mut self) -> u16 {
        self.0.conditions & (status::CONDITIONS | status::CONTROL_ACCEPTED)
    }

    fn is_legal(&mut self, command: Command) -> bool {
        !self.0.illegal.contains(&command.subaddress())
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Remote {
    terminal: Terminal,
    buffers: Buffers,
}

impl Element for Remote {
    fn start(&mut self, cx: &mut Context) {
        self.terminal.sender = sender(cx);
    }

    fn reset(&mut self, _: &mut Context) {
        self.terminal.reset();
    }

    fn receive(&mut self, port: PortId, message: Message, cx: &mut Context) {
        if port != BUS {
            let subaddress =
                self.buffers.inputs[port - FIRST_SUBADDRESS - self.buffers.outputs.len()];
            let words = [message.word() as u16, (message.word() >> 16) as u16];
            buffer(&mut self.buffers.transmit, subaddress, 2).copy_from_slice(&words);
        } else if let Some(news) = news(&message) {
            self.terminal.hear(&news);
            self.wake(cx);
        }
    }

    fn wake(&mut self, cx: &mut Context) {
        let mut out = Outgoing::new();
        self.terminal
            .advance(cx.now(), &mut Wired(&mut self.buffers, cx), &mut out);
        out.iter()
            .for_each(|transmission| announce(BUS, transmission, cx));
        cx.wake_at(self.terminal.next_event());
    }

    serde_state!();
}
