//! Writes a trace as a value change dump (VCD: IEEE 1364-2005, clause 18), for waveform viewers.
//!
//! A VCD file first declares its signals, in nested scopes, and then lists their changes in time
//! order. Each channel of the trace becomes one or more signals. Text has GTKWave's `string` type.
//!
//! A *channel* is one thing that is traced, such as a processor's instructions or one variable. A
//! *hit* is the record of one watched event, such as an instruction, a write or a message. *Time
//! zero* is the instant at which the sequence starts, after the craft's boot.

use std::collections::BTreeMap;
use std::io::{self, Write};

use flatsat_base::time::exact_seconds;
use flatsat_executive::subscriptions::Hit;
use flatsat_kernel::{Occurrence, Value, ValueType};
use vcd::{IdCode, TimescaleUnit, VarType};

use super::channels::{Carries, Channel};
use super::trace::Sink;
use super::{Output, close};

/// One waveform in the file.
#[derive(Clone, Copy)]
struct Signal {
    /// What the signal's path adds to its channel's name.
    suffix: &'static str,
    var_type: VarType,
    bits: u32,
    /// The short code by which the file's changes name the signal.
    code: IdCode,
}

/// The signals of each scope with their names, by the scope's path.
type Scopes = BTreeMap<Vec<String>, Vec<(String, Signal)>>;

pub struct Waves {
    output: Output,
    /// The signals of each channel.
    signals: Vec<Vec<Signal>>,
    /// How many hits each channel has had. The count is a signal too, since a viewer would not show
    /// the second of two equal hits.
    hit_counts: Vec<i64>,
    /// The time, counted from time zero, that the file calls 0. It is negative for a trace that
    /// begins in the boot, because a VCD file can have no negative times.
    origin: i64,
    /// The file's time of its latest changes.
    file_time: Option<u64>,
}

impl Waves {
    /// Writes the file's header.
    pub fn new(mut output: Output, channels: &[Channel], origin: i64) -> io::Result<Self> {
        let mut next_code = IdCode::FIRST;
        let mut signals = Vec::new();
        let mut scopes = Scopes::new();
        for channel in channels {
            let channel_signals = signals_of(&channel.carries, &mut next_code);
            for signal in &channel_signals {
                let mut path = signal_path(channel, signal);
                let name = path.pop().unwrap_or_default();
                scopes.entry(path).or_default().push((name, *signal));
            }
            signals.push(channel_signals);
        }

        let mut header = vcd::Writer::new(&mut output);
        header.version(concat!("Flatsat ", env!("CARGO_PKG_VERSION")))?;
        let origin_seconds = exact_seconds(origin);
        header.comment(&format!("Time 0 is {origin_seconds} s from time zero."))?;
        header.timescale(1, TimescaleUnit::NS)?;
        declare_scopes(&mut header, &scopes)?;
        header.enddefinitions()?;
        Ok(Self {
            output,
            signals,
            hit_counts: vec![0; channels.len()],
            origin,
            file_time: None,
        })
    }

    /// Moves the file on to `time`, and says whether it could. It cannot if the craft has gone back
    /// in time, as a VCD file's times must rise. Changes at such a time are not written.
    fn advance_to(&mut self, time: i64) -> io::Result<bool> {
        let Ok(file_time) = u64::try_from(time - self.origin) else {
            return Ok(false);
        };
        if self.file_time.is_none_or(|latest| file_time > latest) {
            writeln!(self.output, "#{file_time}")?;
            self.file_time = Some(file_time);
        }
        Ok(self.file_time == Some(file_time))
    }

    /// Writes a new value for each signal of a channel.
    fn write_changes(&mut self, channel: usize, time: i64, values: &[Value]) -> io::Result<()> {
        if self.advance_to(time)? {
            for (signal, value) in self.signals[channel].iter().zip(values) {
                write_change(&mut self.output, signal, value)?;
            }
        }
        Ok(())
    }
}

/// A channel's signals, in the order in which [`Sink::hit`] gives their values.
fn signals_of(carries: &Carries, next_code: &mut IdCode) -> Vec<Signal> {
    let mut signal = |suffix, var_type, bits| {
        let code = *next_code;
        *next_code = code.next();
        Signal {
            suffix,
            var_type,
            bits,
            code,
        }
    };
    match carries {
        Carries::Instructions { address_bits } => vec![
            signal(".trace.count", VarType::Integer, 64),
            signal(".trace.address", VarType::Wire, *address_bits),
            signal(".trace.symbol", VarType::String, 1),
        ],
        Carries::Messages => vec![
            signal(".traffic.count", VarType::Integer, 64),
            signal(".traffic.message", VarType::String, 1),
        ],
        Carries::Accesses {
            address_bits,
            value_bits,
        } => vec![
            signal(".accesses.count", VarType::Integer, 64),
            signal(".accesses.address", VarType::Wire, *address_bits),
            signal(".accesses.value", VarType::Wire, *value_bits),
            signal(".accesses.write", VarType::Wire, 1),
        ],
        Carries::Variable(variable) => vec![match variable.value_type {
            ValueType::Unsigned { bits } => signal("", VarType::Wire, bits.into()),
            ValueType::Integer => signal("", VarType::Integer, 64),
            ValueType::Real => signal("", VarType::Real, 64),
            _ => signal("", VarType::String, 1),
        }],
    }
}

/// A signal's scopes, followed by its name.
fn signal_path(channel: &Channel, signal: &Signal) -> Vec<String> {
    // The dots of a range of addresses must not become scopes.
    let path = channel.name.replace("..", " to ") + signal.suffix;
    path.split('.').map(identifier).collect()
}

/// Makes a name fit for VCD, in which square brackets would choose bits, and a blank would end it.
fn identifier(name: &str) -> String {
    let mut identifier = String::new();
    if !name.starts_with(|first: char| first.is_ascii_alphabetic()) {
        identifier.push('_');
    }
    for character in name.chars() {
        identifier.push(match character {
            '[' => '(',
            ']' => ')',
            _ if character.is_ascii_alphanumeric() => character,
            _ => '_',
        });
    }
    identifier
}

/// Declares each scope with its signals. The scopes are sorted by path, so the next one is reached
/// by closing the levels that it does not share with the last, and opening its own.
fn declare_scopes(header: &mut vcd::Writer<impl Write>, scopes: &Scopes) -> io::Result<()> {
    let mut open_path: &[String] = &[];
    for (path, signals) in scopes {
        let levels = open_path.iter().zip(path);
        let shared_levels = levels.take_while(|(open, next)| open == next).count();
        for _ in shared_levels..open_path.len() {
            header.upscope()?;
        }
        for scope in &path[shared_levels..] {
            header.add_module(scope)?;
        }
        for (name, signal) in signals {
            header.var_def(signal.var_type, signal.bits, signal.code, name, None)?;
        }
        open_path = path;
    }
    for _ in open_path {
        header.upscope()?;
    }
    Ok(())
}

fn write_change(output: &mut Output, signal: &Signal, value: &Value) -> io::Result<()> {
    let code = signal.code;
    match signal.var_type {
        VarType::Real => writeln!(output, "r{} {code}", value.real()),
        VarType::String => {
            let is_unfit = |character: char| !character.is_ascii_graphic() || character == '\\';
            let mut text = value.to_string().replace(is_unfit, "_");
            if text.is_empty() {
                text.push('_');
            }
            writeln!(output, "s{text} {code}")
        }
        _ if signal.bits == 1 => writeln!(output, "{}{code}", value.integer()),
        _ => writeln!(output, "b{:b} {code}", value.integer()),
    }
}

impl Sink for Waves {
    fn hit(&mut self, channel: usize, hit: &Hit) -> io::Result<()> {
        let text = |text: Option<String>| Value::Text(text.unwrap_or_default().into());
        let count = Value::from(self.hit_counts[channel] + 1);
        let values = match hit.occurrence {
            Occurrence::Interrupt { .. } => return Ok(()),
            Occurrence::Instruction { address, .. } => {
                let instruction = hit.instruction();
                let symbol = instruction.and_then(|(listing, _)| listing.name(address));
                vec![count, address.into(), text(symbol)]
            }
            Occurrence::Read { address, value, .. } | Occurrence::Write { address, value, .. } => {
                let is_write = matches!(hit.occurrence, Occurrence::Write { .. });
                vec![count, address.into(), value.into(), is_write.into()]
            }
            _ => vec![count, text(hit.message())],
        };
        self.hit_counts[channel] += 1;
        self.write_changes(channel, hit.nanoseconds, &values)
    }

    fn value(&mut self, channel: usize, time: i64, value: &Value) -> io::Result<()> {
        self.write_changes(channel, time, std::slice::from_ref(value))
    }

    fn finish(mut self: Box<Self>, end: i64) -> io::Result<()> {
        self.advance_to(end)?;
        close(self.output)
    }
}
