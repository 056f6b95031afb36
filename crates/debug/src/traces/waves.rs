//! Traces as value change dumps (IEEE 1364-2005, clause 18), with GTKWave's `string` type for text.

use std::collections::BTreeMap;
use std::io::{self, Write};

use vcd::{IdCode, TimescaleUnit, VarType};

use super::trace::{Carries, Channel, Sink};
use super::{Output, close};
use flatsat_base::time::exact_seconds;
use flatsat_executive::subscriptions::Hit;
use flatsat_kernel::{Occurrence, Value, ValueType};

pub struct Waves {
    output: Output,
    /// For each channel, in the order of [`signals`].
    codes: Vec<Vec<(IdCode, VarType, u32)>>,
    /// For each channel, how many hits it has had: two alike would not show otherwise.
    counts: Vec<i64>,
    /// The time from time zero that the file calls 0, as it can have none below.
    origin: i64,
    last: Option<u64>,
}

/// A channel's signals: what each adds to its name, its type and its width.
fn signals(carries: &Carries) -> Vec<(&'static str, VarType, u32)> {
    use VarType::{Integer, Real, String, Wire};
    let count = (".count", Integer, 64);
    match carries {
        Carries::Instructions => vec![count, (".address", Wire, 16), (".symbol", String, 1)],
        Carries::Messages => vec![count, (".message", String, 1)],
        Carries::Accesses => vec![
            count,
            (".address", Wire, 20),
            (".value", Wire, 16),
            (".write", Wire, 1),
        ],
        Carries::Variable(variable) => vec![match variable.value_type {
            ValueType::Unsigned { bits } => ("", Wire, bits.into()),
            ValueType::Integer => ("", Integer, 64),
            ValueType::Real => ("", Real, 64),
            _ => ("", String, 1),
        }],
    }
}

/// The scopes and the name of a signal. Square brackets would choose bits, and a space would end it.
fn identifiers(channel: &Channel, suffix: &str) -> Vec<String> {
    let group = match channel.carries {
        Carries::Instructions => ".trace",
        Carries::Messages => ".traffic",
        Carries::Accesses => ".accesses",
        Carries::Variable(_) => "",
    };
    let identifier = |part: &str| {
        let plain = part.chars().map(|c| match c {
            '[' => '(',
            ']' => ')',
            _ if c.is_ascii_alphanumeric() => c,
            _ => '_',
        });
        (!part.starts_with(|c: char| c.is_ascii_alphabetic()))
            .then_some('_')
            .into_iter()
            .chain(plain)
            .collect()
    };
    format!("{}{group}{suffix}", channel.name.replace("..", " to "))
        .split('.')
        .map(identifier)
        .collect()
}

impl Waves {
    pub fn new(mut output: Output, channels: &[Channel], origin: i64) -> io::Result<Self> {
        let mut writer = vcd::Writer::new(&mut output);
        writer.version(concat!("Flatsat ", env!("CARGO_PKG_VERSION")))?;
        writer.comment(&format!(
            "Time 0 is {} s from time zero.",
            exact_seconds(origin)
        ))?;
        writer.timescale(1, TimescaleUnit::NS)?;
        let (mut scopes, mut codes, mut next) =
            (BTreeMap::<_, Vec<_>>::new(), Vec::new(), IdCode::FIRST);
        for channel in channels {
            let mut declare = |(suffix, kind, width)| {
                let (mut path, code) = (identifiers(channel, suffix), next);
                let name = path.pop().unwrap_or_default();
                scopes
                    .entry(path)
                    .or_default()
                    .push((name, (code, kind, width)));
                next = code.next();
                (code, kind, width)
            };
            codes.push(
                signals(&channel.carries)
                    .into_iter()
                    .map(&mut declare)
                    .collect(),
            );
        }
        let mut open: &[String] = &[];
        for (path, signals) in &scopes {
            let shared = open.iter().zip(path).take_while(|(a, b)| a == b).count();
            open[shared..].iter().try_for_each(|_| writer.upscope())?;
            path[shared..]
                .iter()
                .try_for_each(|scope| writer.add_module(scope))?;
            signals.iter().try_for_each(|(name, (code, kind, width))| {
                writer.var_def(*kind, *width, *code, name, None)
            })?;
            open = path;
        }
        open.iter().try_for_each(|_| writer.upscope())?;
        writer.enddefinitions()?;
        Ok(Self {
            output,
            codes,
            counts: vec![0; channels.len()],
            origin,
            last: None,
        })
    }

    /// Says whether the file can go on to `time`, which it cannot if the craft has gone back.
    fn advance(&mut self, time: i64) -> io::Result<bool> {
        let time = u64::try_from(time - self.origin).ok();
        if let Some(later) = time.filter(|_| time > self.last) {
            writeln!(self.output, "#{later}")?;
            self.last = time;
        }
        Ok(time.is_some() && time == self.last)
    }

    fn change(&mut self, channel: usize, time: i64, values: &[Value]) -> io::Result<()> {
        if !self.advance(time)? {
            return Ok(());
        }
        self.codes[channel]
            .iter()
            .zip(values)
            .try_for_each(|((code, kind, width), value)| match (kind, width) {
                (VarType::Real, _) => writeln!(self.output, "r{} {code}", value.real()),
                (VarType::String, _) => {
                    let text = value
                        .to_string()
                        .replace(|c: char| !c.is_ascii_graphic() || c == '\\', "_");
                    writeln!(
                        self.output,
                        "s{} {code}",
                        if text.is_empty() { "_" } else { &text }
                    )
                }
                (_, 1) => writeln!(self.output, "{}{code}", value.integer()),
                _ => writeln!(self.output, "b{:b} {code}", value.integer()),
            })
    }
}

impl Sink for Waves {
    fn hit(&mut self, channel: usize, hit: &Hit) -> io::Result<()> {
        let text = |text: Option<String>| Value::Text(text.unwrap_or_default().into());
        let count = Value::from(self.counts[channel] + 1);
        let values = match hit.occurrence {
            Occurrence::Interrupt { .. } => return Ok(()),
            Occurrence::Instruction { address, .. } => {
                vec![
                    count,
                    address.into(),
                    text(
                        hit.instruction()
                            .and_then(|(listing, _)| listing.name(address)),
                    ),
                ]
            }
            Occurrence::Read { address, value, .. } => {
                vec![count, address.into(), value.into(), false.into()]
            }
            Occurrence::Write { address, value, .. } => {
                vec![count, address.into(), value.into(), true.into()]
            }
            _ => vec![count, text(hit.message())],
        };
        self.counts[channel] += 1;
        self.change(channel, hit.nanoseconds, &values)
    }

    fn value(&mut self, channel: usize, time: i64, value: &Value) -> io::Result<()> {
        self.change(channel, time, std::slice::from_ref(value))
    }

    fn finish(mut self: Box<Self>, end: i64) -> io::Result<()> {
        self.advance(end)?;
        close(self.output)
    }
}
