//! A craft's dictionary: its commands with the arguments that each takes, and its packets.

mod ampcs;
mod check;
mod defaults;
mod definition;
mod fprime;
mod from_xtce;
mod packet;
mod received;
#[cfg(test)]
mod tests;
mod to_xtce;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Map, Value};

use self::packet::Packet;
pub use self::received::Received;
use super::sequence::Argument;
use super::text::shown;
use super::xml::{Xml, tag};
use super::xtce::Xtce;
use super::xtce::verifiers::Verifiers;
use flatsat_base::refuse;
use flatsat_base::{Error, Result, files};

#[derive(Clone, Default)]
pub struct Dictionary {
    commands: BTreeMap<String, Command>,
    packets: Vec<(String, Packet)>,
    /// The XTCE that lays out all its commands, if one does.
    command_layouts: Option<Arc<Xtce>>,
    /// The file of XTCE that lays out its packets, if one does.
    pub packet_layouts: Option<PathBuf>,
}

#[derive(Clone)]
struct Command {
    help: String,
    /// What is wrong with a command of a file is said only where it is used.
    parameters: Result<Vec<Parameter>>,
    /// It bypasses the flight software, so no sequence engine can send it.
    is_hardware: bool,
}

#[derive(Clone, Debug)]
struct Parameter {
    name: String,
    kind: Kind,
    unit: Option<String>,
    help: Option<String>,
    /// As a dictionary writes it. Arguments that have one can be left off the end.
    default: Option<String>,
    /// A number must also lie in one of these, if there are any.
    ranges: Vec<RangeInclusive<f64>>,
}

#[derive(Clone, Debug)]
enum Kind {
    Integer(RangeInclusive<i128>),
    Float(RangeInclusive<f64>),
    /// Each name, with its number if it has one.
    Enum(Vec<(String, Option<i128>)>),
    /// The length is in bytes of UTF-8, which is what must fit on board.
    String {
        max_length: usize,
        pattern: Option<regex_lite::Regex>,
    },
    /// With any words of its own for false and true.
    Boolean(Option<[String; 2]>),
    /// A count, a reading of the spacecraft clock, or a date.
    Time {
        /// The largest count that its field holds.
        most: u64,
    },
    Repeat {
        members: Vec<Parameter>,
        count: RangeInclusive<usize>,
    },
    Array {
        item: Box<Parameter>,
        count: RangeInclusive<usize>,
    },
    Struct(Vec<Parameter>),
}

impl Parameter {
    fn new(name: &str, kind: Kind) -> Self {
        Self {
            name: name.into(),
            kind,
            unit: None,
            help: None,
            default: None,
            ranges: Vec::new(),
        }
    }
}

impl Kind {
    fn float(bits: u32) -> Self {
        Self::Float(if bits == 32 {
            f32::MIN.into()..=f32::MAX.into()
        } else {
            f64::MIN..=f64::MAX
        })
    }
}

/// What errors call a dictionary that scripts have defined, once it has been written out.
const AS_XTCE: &str = "the craft's dictionary as XTCE";

/// What so many bits hold.
fn integers(bits: u32, is_signed: bool) -> Option<RangeInclusive<i128>> {
    let half = (1..=64).contains(&bits).then(|| 1_i128 << (bits - 1))?;
    Some(if is_signed {
        -half..=half - 1
    } else {
        0..=2 * half - 1
    })
}

impl Dictionary {
    /// Adds a command from a map with `args` and `help`, as `docs/dictionaries.md` describes it.
    pub fn define(&mut self, stem: &str, definition: &Value) -> Result<()> {
        let parameters = definition::command(definition)
            .map_err(|error| error.about(format!("command `{}`", shown(stem))))?;
        self.add(stem, Ok(parameters))?.help =
            definition["help"].as_str().unwrap_or_default().into();
        Ok(())
    }

    fn add(&mut self, stem: &str, parameters: Result<Vec<Parameter>>) -> Result<&mut Command> {
        if stem.is_empty()
            || stem.starts_with('@')
            || stem.contains(|c: char| c.is_whitespace() || c.is_control())
        {
            refuse!(
                "`{}` cannot be a command's stem, which is one word and no directive",
                shown(stem)
            );
        }
        if self.commands.contains_key(stem) {
            refuse!("the command `{stem}` is defined twice");
        }
        if self.command_layouts.is_some() {
            refuse!("`{stem}` cannot be added to commands that come from XTCE");
        }
        Ok(self.commands.entry(stem.into()).or_insert(Command {
            help: String::new(),
            parameters,
            is_hardware: false,
        }))
    }

    pub fn define_packet(&mut self, name: &str, definition: &Value) -> Result<()> {
        packet::check_name(name)?;
        let packet =
            Packet::read(definition).map_err(|error| error.about(format!("packet `{name}`")))?;
        if let Some((other, _)) = self
            .packets
            .iter()
            .find(|(own, it)| own == name || it.apid == packet.apid)
        {
            refuse!("the packet `{name}` has the name or the APID of `{other}`");
        }
        if self.packet_layouts.is_some() {
            refuse!("`{name}` cannot be added to packets that come from XTCE");
        }
        self.packets.push((name.into(), packet));
        Ok(())
    }

    /// Adds what a file has: XTCE, an AMPCS command dictionary, or an F Prime dictionary in JSON.
    pub fn read(&mut self, path: &Path) -> Result<()> {
        let text = files::read_text(path)?;
        if text.trim_start().starts_with('{') {
            return fprime::read(path, &text, self);
        }
        let xml = Xml::parse(path, &text)?;
        match tag(xml.root()) {
            "command_dictionary" => ampcs::read(&xml, self),
            "SpaceSystem" => self
                .add_xtce(path, Xtce::of(&xml)?)
                .map_err(|error| error.or_at(&xml.place(xml.root()))),
            other => Err(xml.error(
                xml.root(),
                format!(
                    "a dictionary in XML is a <SpaceSystem> or a <command_dictionary>, not a <{}>",
                    shown(other)
                ),
            )),
        }
    }

    fn add_xtce(&mut self, path: &Path, xtce: Xtce) -> Result<()> {
        let (has_packets, has_commands) = (
            xtce.parameters.iter().any(|it| it.is_sent),
            !xtce.commands.is_empty(),
        );
        if has_commands && !self.commands.is_empty() || has_packets && self.has_packets() {
            refuse!("XTCE cannot add to the commands or the packets that a craft has already");
        }
        if has_packets {
            self.packet_layouts = Some(path.into());
        }
        if has_commands {
            from_xtce::read(&xtce, self)?;
            self.command_layouts = Some(xtce.into());
        }
        Ok(())
    }

    pub fn has_packets(&self) -> bool {
        !self.packets.is_empty() || self.packet_layouts.is_some()
    }

    /// Whether it says what bytes its commands are.
    pub fn lays_out_commands(&self) -> bool {
        self.command_layouts.is_some()
    }

    fn as_xtce(&self) -> Result<Xtce> {
        Xtce::parse(Path::new(AS_XTCE), &self.to_xtce("craft")?)
    }

    /// How a ground system sends its commands.
    pub fn uplink(&self) -> Result<Arc<Xtce>> {
        self.command_layouts
            .clone()
            .map_or_else(|| self.as_xtce().map(Arc::new), Ok)
    }

    /// How its packets are laid out.
    pub fn downlink(&self) -> Result<Xtce> {
        let (name, text) = self.downlink_source()?;
        Xtce::parse(&name, &text)
    }

    /// The XTCE that says so, with a name for it in errors.
    pub fn downlink_source(&self) -> Result<(PathBuf, String)> {
        match &self.packet_layouts {
            Some(path) => Ok((path.clone(), flatsat_base::files::read_text(path)?)),
            None if self.packets.is_empty() => refuse!("the craft's dictionary has no packets"),
            None => Ok((AS_XTCE.into(), self.to_xtce("craft")?)),
        }
    }

    /// The stem that a sequence means. F Prime's may leave off the modules before the component.
    pub fn stem(&self, written: &str) -> Result<&str> {
        let is_its_end = |stem: &&str| {
            written.contains('.')
                && stem
                    .strip_suffix(written)
                    .is_some_and(|it| it.ends_with('.'))
        };
        let only_end = || {
            Some(Vec::from_iter(self.stems().filter(is_its_end)))
                .filter(|it| it.len() == 1)
                .map(|it| it[0])
        };
        let stem = self
            .commands
            .get_key_value(written)
            .map(|(stem, _)| stem.as_str())
            .or_else(only_end);
        stem.ok_or_else(|| Error::unknown("command", &shown(written), self.stems()))
    }

    /// Maps each argument's name to its value, or fails with all that is wrong with a timed or immediate command.
    pub fn check(&self, stem: &str, args: &[Argument]) -> Result<Map<String, Value>> {
        let stem = self.stem(stem)?;
        if self.commands[stem].is_hardware {
            refuse!(
                "{stem} is a hardware command, which goes under @HARDWARE and is neither timed nor immediate"
            );
        }
        self.check_arguments(stem, args)
    }

    /// The same for a step under `@HARDWARE`.
    pub fn check_hardware(&self, stem: &str, args: &[Argument]) -> Result<Map<String, Value>> {
        let stem = self.stem(stem)?;
        if !self.commands[stem].is_hardware {
            refuse!(
                "{stem} is no hardware command, so it does not go under @HARDWARE: give it a time, or use @IMMEDIATE"
            );
        }
        self.check_arguments(stem, args)
    }

    fn check_arguments(&self, stem: &str, args: &[Argument]) -> Result<Map<String, Value>> {
        let parameters = self.commands[stem]
            .parameters
            .as_ref()
            .map_err(|error| error.cited().about(stem))?;
        let values = check::arguments(parameters, args).map_err(|error| error.about(stem))?;
        self.command_layouts
            .iter()
            .try_for_each(|xtce| xtce.check(xtce.command(stem)?, &values))
            .map_err(|error| error.cited())?;
        Ok(values)
    }

    /// A command's arguments as SeqN writes them, with the defaults that are sent for those left off.
    pub fn written(&self, stem: &str, args: &[Argument]) -> String {
        // A command that `check` refuses is written as it was given.
        let parameters = self
            .stem(stem)
            .ok()
            .and_then(|stem| self.commands[stem].parameters.as_deref().ok());
        let completed = defaults::filled_in(parameters.unwrap_or_default(), args);
        Vec::from_iter(completed.iter().map(ToString::to_string)).join(" ")
    }

    /// The bytes of a command that has been checked, if the dictionary lays it out.
    pub fn encode(&self, stem: &str, values: &Map<String, Value>) -> Option<Result<Vec<u8>>> {
        self.command_layouts.as_ref().map(|xtce| {
            xtce.encode(xtce.command(stem)?, values)
                .map_err(|error| error.cited())
        })
    }

    /// What telemetry must show of a command, if its XTCE says. `downlink` is `None` for a craft that sends no packets.
    pub fn verifiers(&self, stem: &str, downlink: Option<&Xtce>) -> Option<Verifiers> {
        Verifiers::of(self.command_layouts.as_ref()?, stem, downlink)
    }

    /// In alphabetical order.
    pub fn stems(&self) -> impl Iterator<Item = &str> {
        self.commands.keys().map(String::as_str)
    }
}

/// All of the values, or all of the errors.
fn all<T>(results: impl IntoIterator<Item = Result<T>>) -> Result<Vec<T>> {
    let mut values = Vec::new();
    Error::gather(
        results
            .into_iter()
            .filter_map(|result| result.map(|value| values.push(value)).err()),
    )?;
    Ok(values)
}
