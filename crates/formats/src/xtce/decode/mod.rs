//! Decodes a telemetry packet into the values of its parameters, and checks their alarms.
//!
//! Decoding starts at a *root*, which is a container that has no base. It then follows each derived
//! container whose restriction holds of the fields so far.
//!
//! The terms are those of XTCE, the XML format of the dictionary. A *parameter* is a named value. A
//! *container* lists the *entries* of a packet or of a part of one, and may inherit those of a
//! *base* container. A derived container's *restriction* is the condition by which it is
//! recognised, such as `APID == 5`. An *alarm* is a set of limits on a parameter.

mod containers;
mod fields;
mod roots;

use flatsat_base::{Error, Result};

use self::containers::{ContainerReader, FieldSlot};
pub(super) use self::fields::FieldReader;
use super::Xtce;
use super::alarm::{AlarmState, Level, worst_violation};
use super::known::KnownValues;
use super::model::{ContainerId, ParameterId, Shape};
use super::value::Field;
use crate::text::shown;

/// Why a packet cannot be decoded.
#[derive(Debug, PartialEq)]
pub enum DecodeError<'dict> {
    /// The packet matches no container, or only abstract ones.
    Unknown,
    /// The packet is shorter than its container.
    Cut,
    /// The packet's fields make no sense, for the reason given.
    Malformed(String),
    /// The packet needs a definition that is faulty or not supported, so the dictionary is at
    /// fault.
    Refused(&'dict Error),
}

impl From<String> for DecodeError<'_> {
    fn from(cause: String) -> Self {
        Self::Malformed(cause)
    }
}

impl<'dict> From<&'dict Error> for DecodeError<'dict> {
    fn from(error: &'dict Error) -> Self {
        Self::Refused(error)
    }
}

/// A packet that has been decoded.
#[derive(Default)]
pub struct Packet<'dict> {
    /// The name of the most derived container that the packet matches.
    pub container: &'dict str,
    /// Each parameter with its value, in the order of the packet. The repetitions of an entry make
    /// one field, whose value is a list.
    pub fields: Vec<(ParameterId, Field<'dict>)>,
    /// Every container by which the packet was read: its own, its bases, and those that they hold.
    pub(crate) containers: Vec<ContainerId>,
    /// The parameters whose alarms stand raised after this packet.
    pub(super) alarms: Vec<(ParameterId, Level)>,
    /// The dictionary's error in an alarm that this packet needed.
    pub(crate) alarm_error: Option<&'dict Error>,
    /// The number of whole bytes after the last field.
    pub(crate) spare_bytes: usize,
    /// Whether some parameter is in `fields` more than once.
    pub(crate) has_duplicates: bool,
}

/// Decodes the packets of one stream, in their order.
///
/// It remembers the values on which later packets may depend, and the state of each alarm.
pub struct Decoder<'dict> {
    xtce: &'dict Xtce,
    /// The containers at which a packet may start, in the order in which they are tried.
    roots: Vec<ContainerId>,
    known: KnownValues<'dict>,
    /// For each parameter, where it was last put in the packet's fields.
    slots: Vec<FieldSlot>,
    /// For each parameter, the state of its alarm.
    alarm_states: Vec<AlarmState>,
    /// The last packet. It is used again for the next, so that decoding seldom allocates.
    packet: Packet<'dict>,
}

impl<'dict> Decoder<'dict> {
    /// A decoder whose packets start with the container called `root`. Without a name, the roots
    /// are found from the dictionary's inheritance.
    pub fn new(xtce: &'dict Xtce, root: Option<&str>) -> Result<Self> {
        let roots = match root {
            Some(name) => vec![container_named(xtce, name)?],
            None => roots::find(&xtce.containers)?,
        };
        let parameter_count = xtce.parameters.len();
        Ok(Self {
            xtce,
            roots,
            known: KnownValues::initial(xtce),
            slots: vec![FieldSlot::default(); parameter_count],
            alarm_states: vec![AlarmState::default(); parameter_count],
            packet: Packet::default(),
        })
    }

    /// Tells a new decoder a parameter's value from an earlier packet, on which the sizes or
    /// conditions of later packets may depend.
    pub(crate) fn restore_value(&mut self, id: ParameterId, field: Field<'dict>) {
        self.known.parameters[id] = Some(field);
    }

    /// Decodes a whole packet. If no root fits, it gives the first error other than
    /// [`DecodeError::Unknown`], if there is one.
    pub fn decode(&mut self, bytes: &[u8]) -> Result<&Packet<'dict>, DecodeError<'dict>> {
        let mut first_error = DecodeError::Unknown;
        for &root in &self.roots {
            self.known.locals.clear();
            let fields = FieldReader::new(bytes, &mut self.known);
            let reader = ContainerReader::new(self.xtce, fields, &mut self.packet, &mut self.slots);
            match reader.read_packet(root) {
                Ok(()) => {
                    self.check_alarms();
                    return Ok(&self.packet);
                }
                Err(error) if first_error == DecodeError::Unknown => first_error = error,
                Err(_) => {}
            }
        }
        Err(first_error)
    }

    fn check_alarms(&mut self) {
        self.packet.alarms.clear();
        self.packet.alarm_error = None;
        for (id, field) in &self.packet.fields {
            let Ok(value_type) = &self.xtce.parameters[*id].value_type else {
                continue;
            };
            let has_no_limits = matches!(value_type.shape, Shape::Scalar(_))
                && value_type.valid_ranges.is_empty()
                && value_type.alarms.is_none();
            if has_no_limits {
                continue;
            }
            match worst_violation(value_type, field, &self.known) {
                Ok(violation) => {
                    if let Some(level) = self.alarm_states[*id].update(violation) {
                        self.packet.alarms.push((*id, level));
                    }
                }
                Err(error) => self.packet.alarm_error = Some(error),
            }
        }
    }
}

fn container_named(xtce: &Xtce, name: &str) -> Result<ContainerId> {
    let names = xtce.containers.iter().map(|container| &container.name);
    let id = names
        .clone()
        .position(|container_name| container_name == name);
    id.ok_or_else(|| Error::unknown("container", &shown(name), names))
}
