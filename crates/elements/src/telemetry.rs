//! The `telemetry` kinds: a ground station's decoder, which shows the latest value of each
//! parameter in a stream of CCSDS space packets.
//!
//! An XTCE (XML Telemetric and Command Exchange) dictionary gives the packets' layout. Each of its
//! parameters becomes a variable, and an aggregate parameter becomes one variable for each member.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flatsat_base::time::Nanos;
use flatsat_base::{Result, refuse};
use flatsat_formats::packets::{Framer, Piece};
use flatsat_formats::xtce::{self, DecodeError, Decoder, Field, Shape, Type, Xtce};
use flatsat_kernel::{
    Blueprint, Context, Data, Element, Kind, Message, Options, Port, PortId, PortType, Value,
    ValueType, Variable, from_data, to_data,
};
use serde::{Deserialize, Serialize};

use crate::declare::counter;

/// The number of streams of packets that one decoder can take.
pub const INPUTS: usize = 8;

const MAX_CHANNELS: usize = 100_000;

const ROOT_HELP: &str = "The XTCE container with which every packet starts. By default it is found \
                         from the dictionary";

pub(crate) fn kinds() -> [Kind; 2] {
    let help = "Decodes space packets by XTCE, and has a variable for each parameter";
    let inline_help = "Decodes space packets as `telemetry` does, but takes the dictionary as text \
                       instead of a file";
    [
        Kind::new("telemetry", help, make_from_file)
            .file_option("xtce", "The XTCE file that describes the packets")
            .option("root", (), ROOT_HELP),
        Kind::new("inline_telemetry", inline_help, make_from_text)
            .required_option(
                "xml",
                "The text of the XTCE dictionary that describes the packets",
            )
            .option("root", (), ROOT_HELP),
    ]
}

fn make_from_file(options: &Options) -> Result<Blueprint> {
    let path: PathBuf = options.get("xtce")?;
    make(Xtce::read(&path)?, options)
}

fn make_from_text(options: &Options) -> Result<Blueprint> {
    let text: String = options.get("xml")?;
    make(Xtce::parse(Path::new("`xml`"), &text)?, options)
}

fn make(xtce: Xtce, options: &Options) -> Result<Blueprint> {
    let dictionary = Dictionary::new(xtce, options.get("root")?)?;
    let mut variables = vec![
        counter(
            "packets",
            "The number of packets decoded",
            |telemetry: &Telemetry| telemetry.state.packets,
        ),
        counter(
            "lost",
            "The number of packets that were cut short, or that the dictionary does not describe",
            |telemetry: &Telemetry| telemetry.state.lost,
        ),
    ];
    for (parameter, channels) in dictionary
        .xtce
        .parameters
        .iter()
        .zip(&dictionary.channels_by_parameter)
    {
        for index in channels.clone() {
            let channel = &dictionary.channels[index];
            let value = move |telemetry: &Telemetry, _| telemetry.state.values[index].clone();
            variables.push(
                Variable::new(&channel.name, channel.value_type, &parameter.help, value)
                    .unit(&channel.unit),
            );
        }
    }
    let state = State {
        framers: vec![Framer::default(); INPUTS],
        values: dictionary
            .channels
            .iter()
            .map(|channel| channel.convert(None))
            .collect(),
        packets: 0,
        lost: 0,
    };
    let ports = (0..INPUTS).map(|input| {
        Port::input(
            format!("input{input}"),
            PortType::Bytes,
            "A stream of space packets, with nothing between them",
        )
    });
    let telemetry = Telemetry {
        dictionary: Arc::new(dictionary),
        state,
    };
    Ok(Blueprint::new(telemetry).ports(ports).variables(variables))
}

/// A *channel* is one value that gets a variable: a parameter, or a member of an aggregate
/// parameter.
struct Channel {
    name: String,
    /// The names of the members that lead from the parameter to this value.
    member_path: Vec<String>,
    value_type: ValueType,
    unit: String,
}

impl Channel {
    /// The channel's value in a decoded field of its parameter.
    fn value_in(&self, parameter_field: &Field) -> Value {
        let mut field = Some(parameter_field);
        for name in &self.member_path {
            field = field.and_then(|aggregate| aggregate.member(name));
        }
        self.convert(field.map(|field| &field.value))
    }

    /// Converts a decoded value to the variable's type. What is missing, or is not a finite number
    /// where one is expected, becomes zero or empty text.
    fn convert(&self, decoded: Option<&xtce::Value>) -> Value {
        match self.value_type {
            ValueType::Integer => {
                let integer = decoded.and_then(xtce::Value::integer).unwrap_or(0);
                Value::Integer(integer as i64)
            }
            ValueType::Real => match decoded.and_then(xtce::Value::number) {
                Some(number) if number.is_finite() => Value::Real(number),
                _ => Value::Real(0.0),
            },
            _ => Value::Text(decoded.map(ToString::to_string).unwrap_or_default().into()),
        }
    }
}

/// An XTCE dictionary, with the channels of its parameters.
struct Dictionary {
    xtce: Xtce,
    root_container: Option<String>,
    channels: Vec<Channel>,
    /// For each parameter, the indices of its channels. A parameter that no packet carries has
    /// none.
    channels_by_parameter: Vec<Range<usize>>,
}

impl Dictionary {
    fn new(xtce: Xtce, root_container: Option<String>) -> Result<Self> {
        // A root that cannot be found is refused now, and not when the first packet comes.
        Decoder::new(&xtce, root_container.as_deref())?;
        let mut channels = Vec::new();
        let mut channels_by_parameter = Vec::new();
        for parameter in &xtce.parameters {
            let first_channel = channels.len();
            if parameter.is_sent
                && let Ok(parameter_type) = &parameter.value_type
            {
                add_channels(
                    &mut channels,
                    parameter_type,
                    variable_name(&parameter.name),
                    Vec::new(),
                );
            }
            channels_by_parameter.push(first_channel..channels.len());
        }
        if channels.len() >= MAX_CHANNELS {
            refuse!("the dictionary has {MAX_CHANNELS} parameters or more");
        }
        Ok(Self {
            xtce,
            root_container,
            channels,
            channels_by_parameter,
        })
    }
}

/// Adds a channel for a value of `xtce_type`, or one for each member if that is an aggregate.
fn add_channels(
    channels: &mut Vec<Channel>,
    xtce_type: &Type,
    name: String,
    member_path: Vec<String>,
) {
    let Shape::Aggregate(members) = &xtce_type.shape else {
        let value_type = match xtce_type.is_whole() {
            Some(true) => ValueType::Integer,
            Some(false) => ValueType::Real,
            None => ValueType::Text,
        };
        channels.push(Channel {
            name,
            member_path,
            value_type,
            unit: xtce_type.unit.clone(),
        });
        return;
    };
    // Nested aggregates multiply, so the expansion stops at the limit.
    let room = MAX_CHANNELS.saturating_sub(channels.len());
    for member in members.iter().take(room) {
        let member_name = format!("{name}.{}", variable_name(&member.name));
        let mut path = member_path.clone();
        path.push(member.name.clone());
        add_channels(channels, &member.value_type, member_name, path);
    }
}

/// Turns an XTCE name into one that a path can hold: `/Craft/5V-bus` becomes `Craft_5V_bus`.
fn variable_name(xtce_name: &str) -> String {
    let is_forbidden = |character: char| !character.is_ascii_alphanumeric();
    let name = xtce_name.trim_start_matches('/').replace(is_forbidden, "_");
    if name.starts_with(|character: char| character.is_ascii_digit()) {
        format!("_{name}")
    } else {
        name
    }
}

#[derive(Clone)]
struct Telemetry {
    dictionary: Arc<Dictionary>,
    state: State,
}

#[derive(Clone, Serialize, Deserialize)]
struct State {
    /// For each input, the bytes that are yet to make up a whole packet.
    framers: Vec<Framer>,
    /// The latest value of each channel.
    values: Vec<Value>,
    /// The numbers of packets that have been decoded, and that could not be.
    packets: u64,
    lost: u64,
}

impl Element for Telemetry {
    fn receive(&mut self, port: PortId, message: Message, cx: &mut Context) {
        let dictionary = &*self.dictionary;
        let state = &mut self.state;
        let framer = &mut state.framers[port];
        framer.push(message.bytes());
        while let Some(piece) = framer.next_piece() {
            let Piece::Packet(bytes) = piece else {
                continue;
            };
            let Ok(mut decoder) =
                Decoder::new(&dictionary.xtce, dictionary.root_container.as_deref())
            else {
                continue;
            };
            match decoder.decode(bytes) {
                Ok(packet) => {
                    state.packets += 1;
                    for (parameter, field) in &packet.fields {
                        for channel in dictionary.channels_by_parameter[*parameter].clone() {
                            state.values[channel] = dictionary.channels[channel].value_in(field);
                        }
                    }
                }
                // The dictionary is at fault here, and not the packet.
                Err(DecodeError::Refused(error)) => cx.fail(error.clone()),
                Err(_) => state.lost += 1,
            }
        }
    }

    fn state(&self, _: Nanos) -> Result<Data> {
        to_data(&self.state)
    }

    fn set_state(&mut self, state: &Data) -> Result<()> {
        let saved: State = from_data(state)?;
        let fits = saved.framers.len() == INPUTS
            && saved.framers.iter().all(Framer::is_sound)
            && saved.values.len() == self.dictionary.channels.len();
        if !fits {
            refuse!("the state is of another dictionary");
        }
        self.state = saved;
        Ok(())
    }
}
