//! A ground station's decoder: it shows the latest value of each parameter in a stream of space packets.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use flatsat_base::Result;
use flatsat_base::refuse;
use flatsat_formats::packets::{Framer, Piece};
use flatsat_formats::xtce::{self, Decoder, Finding, ParameterId, Shape, Type, Xtce};
use flatsat_kernel::{
    Blueprint, Context, Data, Element, Kind, Message, Options, Port, PortId, PortType, Value,
    ValueType, Variable, from_data, to_data,
};

/// Streams that one decoder can take.
pub const INPUTS: usize = 8;

const MAX_VARIABLES: usize = 100_000;

pub fn kinds() -> [Kind; 2] {
    let help = "Decodes space packets by XTCE, and has a variable for each parameter";
    let from_file =
        |options: &Options| blueprint(Xtce::read(&options.get::<PathBuf>("xtce")?)?, options);
    let from_text = |options: &Options| {
        blueprint(
            Xtce::parse(Path::new("`xml`"), &options.get::<String>("xml")?)?,
            options,
        )
    };
    [
        Kind::new("telemetry", help, from_file).file_option("xtce", "The dictionary"),
        Kind::new(
            "inline_telemetry",
            "The same, with the dictionary in an option",
            from_text,
        )
        .required_option("xml", "XTCE"),
    ]
    .map(|kind| {
        kind.option(
            "root",
            (),
            "The container that packets start with; by default it is found",
        )
    })
}

/// A variable: a parameter, or a member of one.
struct Shown {
    name: String,
    members: Vec<String>,
    value_type: ValueType,
    unit: String,
}

fn flatten(own: &Type, name: String, members: Vec<String>, shown: &mut Vec<Shown>) {
    match &own.shape {
        Shape::Aggregate(parts) => {
            for part in parts.iter().take(MAX_VARIABLES.saturating_sub(shown.len())) {
                let path = [members.clone(), vec![part.name.clone()]].concat();
                flatten(
                    &part.value_type,
                    format!("{name}.{}", spelt(&part.name)),
                    path,
                    shown,
                );
            }
        }
        _ => {
            let value_type = own.is_whole().map_or(ValueType::Text, |is| {
                if is {
                    ValueType::Integer
                } else {
                    ValueType::Real
                }
            });
            shown.push(Shown {
                name,
                members,
                value_type,
                unit: own.unit.clone(),
            });
        }
    }
}

fn spelt(name: &str) -> String {
    let name = name
        .trim_start_matches('/')
        .replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    if name.starts_with(|c: char| c.is_ascii_digit()) {
        format!("_{name}")
    } else {
        name
    }
}

fn blueprint(xtce: Xtce, options: &Options) -> Result<Blueprint> {
    let root: Option<String> = options.get("root")?;
    Decoder::new(&xtce, root.as_deref())?;
    let (mut shown, mut ranges) = (Vec::new(), Vec::new());
    let mut variables = vec![
        Variable::new(
            "packets",
            ValueType::Integer,
            "Packets decoded",
            |own: &Telemetry, _| own.state.packets,
        ),
        Variable::new(
            "lost",
            ValueType::Integer,
            "Packets that were cut or unknown",
            |own: &Telemetry, _| own.state.lost,
        ),
    ];
    for parameter in &xtce.parameters {
        let first = shown.len();
        if let (Ok(value_type), true) = (&parameter.value_type, parameter.is_sent) {
            flatten(value_type, spelt(&parameter.name), Vec::new(), &mut shown);
        }
        ranges.push(first..shown.len());
        variables.extend(shown.iter().enumerate().skip(first).map(|(at, it)| {
            Variable::new(
                &it.name,
                it.value_type,
                &parameter.help,
                move |own: &Telemetry, _| own.state.values[at].clone(),
            )
            .unit(&it.unit)
        }));
    }
    if shown.len() >= MAX_VARIABLES {
        refuse!("the dictionary has {MAX_VARIABLES} parameters or more");
    }
    let values = shown.iter().map(|it| it.value(None)).collect();
    let state = State {
        framers: vec![Framer::default(); INPUTS],
        values,
        packets: 0,
        lost: 0,
    };
    let ports = (0..INPUTS).map(|n| {
        Port::input(
            format!("input{n}"),
            PortType::Bytes,
            "Packets, back to back",
        )
    });
    Ok(Blueprint::new(Telemetry {
        layout: Arc::new(Layout {
            xtce,
            root,
            shown,
            ranges,
        }),
        state,
    })
    .ports(ports)
    .variables(variables))
}

impl Shown {
    fn value(&self, value: Option<&xtce::Value>) -> Value {
        match self.value_type {
            ValueType::Integer => (value.and_then(xtce::Value::integer).unwrap_or(0) as i64).into(),
            ValueType::Real => value
                .and_then(xtce::Value::number)
                .filter(|it| it.is_finite())
                .unwrap_or(0.0)
                .into(),
            _ => Value::Text(value.map(ToString::to_string).unwrap_or_default().into()),
        }
    }
}

struct Layout {
    xtce: Xtce,
    root: Option<String>,
    shown: Vec<Shown>,
    /// For each parameter, its part of `shown`.
    ranges: Vec<std::ops::Range<ParameterId>>,
}

#[derive(Clone)]
struct Telemetry {
    layout: Arc<Layout>,
    state: State,
}

#[derive(Clone, Serialize, Deserialize)]
struct State {
    framers: Vec<Framer>,
    values: Vec<Value>,
    packets: u64,
    lost: u64,
}

impl Element for Telemetry {
    fn receive(&mut self, port: PortId, message: Message, cx: &mut Context) {
        let (
            Layout {
                xtce,
                root,
                shown,
                ranges,
            },
            State {
                framers,
                values,
                packets,
                lost,
            },
        ) = (&*self.layout, &mut self.state);
        framers[port].push(message.bytes());
        while let Some(piece) = framers[port].next(false) {
            let (Piece::Packet(bytes), Ok(mut decoder)) =
                (piece, Decoder::new(xtce, root.as_deref()))
            else {
                continue;
            };
            match decoder.decode(bytes) {
                Ok(packet) => {
                    *packets += 1;
                    for (at, field) in packet
                        .fields
                        .iter()
                        .flat_map(|(id, field)| ranges[*id].clone().map(move |at| (at, field)))
                    {
                        let part = shown[at]
                            .members
                            .iter()
                            .try_fold(field, |field, name| field.member(name));
                        values[at] = shown[at].value(part.map(|part| &part.value));
                    }
                }
                Err(Finding::Refused(error)) => cx.fail(error.clone()),
                Err(_) => *lost += 1,
            }
        }
    }

    fn state(&self, _: flatsat_base::time::Nanos) -> Result<Data> {
        to_data(&self.state)
    }

    fn set_state(&mut self, state: &Data) -> Result<()> {
        let state: State = from_data(state)?;
        if (state.framers.len(), state.values.len()) != (INPUTS, self.layout.shown.len())
            || !state.framers.iter().all(Framer::is_sound)
        {
            refuse!("the state is of another dictionary");
        }
        self.state = state;
        Ok(())
    }
}
