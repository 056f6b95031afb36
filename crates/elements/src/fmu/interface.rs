//! What a craft sees of an FMU: which of its variables, under what names, and on which ports.

use std::collections::{BTreeMap, BTreeSet};

use flatsat_base::refuse;
use flatsat_base::{Error, Result};
use flatsat_formats::fmu::{Causality, Description, ModelVariable, Scalar};
use flatsat_formats::text::{printable, shown};
use flatsat_kernel::{Message, Options, Port, PortType, Value, ValueType};

/// In all the variables that are shown, counting each item of an array.
const MAX_ITEMS: u64 = 100_000;
const MAX_NAME_LENGTH: usize = 180;

/// New values for quantities, by their positions.
pub type Changes = BTreeMap<usize, Vec<Value>>;

/// A variable of the FMU that the craft sees.
pub struct Quantity {
    pub name: String,
    pub help: String,
    pub unit: String,
    pub reference: u32,
    pub causality: Causality,
    pub scalar: Scalar,
    pub length: Option<u32>,
    varies: bool,
}

impl Quantity {
    pub fn count(&self) -> usize {
        self.length.unwrap_or(1) as usize
    }

    /// Whether the craft can change it between steps.
    pub fn is_writable(&self) -> bool {
        self.causality == Causality::Input || self.causality == Causality::Parameter && self.varies
    }

    /// Whether a step can change it.
    pub fn is_result(&self) -> bool {
        self.varies && !self.is_writable()
    }

    pub fn value_type(&self) -> ValueType {
        match self.scalar {
            Scalar::Float { .. } => ValueType::Real,
            Scalar::Signed { .. } | Scalar::Unsigned { bits: 64 } => ValueType::Integer,
            Scalar::Unsigned { bits } => ValueType::Unsigned { bits },
            Scalar::Boolean => ValueType::FLAG,
            Scalar::Text => ValueType::Text,
        }
    }

    pub fn zero(&self) -> Value {
        match self.scalar {
            Scalar::Float { .. } => 0.0.into(),
            Scalar::Text => "".into(),
            _ => Value::Integer(0),
        }
    }

    pub fn admit(&self, value: Value) -> Result<Value> {
        let value = self.value_type().admit(value)?;
        match self.scalar {
            Scalar::Signed { bits }
                if sign_extended(value.integer() as u64, bits) != value.integer() =>
            {
                refuse!("`{value}` does not fit the type, which is a signed integer of {bits} bits")
            }
            Scalar::Float { bits: 32 } if (value.real() as f32).is_infinite() => {
                refuse!(
                    "`{:e}` does not fit the type, which is a float of 32 bits",
                    value.real()
                )
            }
            _ => Ok(value),
        }
    }

    fn port_type(&self) -> Option<PortType> {
        let unit = self.unit.clone();
        Some(match (self.scalar, self.length) {
            (Scalar::Float { .. }, None) => PortType::Signal { unit },
            (Scalar::Float { .. }, Some(length @ 1..)) => PortType::Vector {
                unit,
                length: length.try_into().ok()?,
            },
            (Scalar::Signed { bits } | Scalar::Unsigned { bits }, None) => {
                PortType::Word { width: bits }
            }
            (Scalar::Boolean, None) => PortType::Line,
            _ => return None,
        })
    }
}

fn sign_extended(word: u64, bits: u8) -> i64 {
    (word << (64 - bits)) as i64 >> (64 - bits)
}

/// A port, with the quantity and the index of each item that it carries.
pub struct Connector {
    pub port: Port,
    pub items: Vec<(usize, usize)>,
}

impl Connector {
    fn new(name: &str, like: &Quantity, carries: PortType, items: Vec<(usize, usize)>) -> Self {
        let port = match like.causality {
            Causality::Input => Port::input(name, carries, &like.help),
            _ => Port::output(name, carries, &like.help)
                .of_state()
                .sends_on_timer(),
        };
        Self { port, items }
    }

    /// `None` where a number is not finite.
    pub fn message(&self, values: &[Vec<Value>]) -> Option<Message> {
        let items = || {
            self.items
                .iter()
                .map(|&(quantity, index)| &values[quantity][index])
        };
        let first = items().next()?;
        let message = match self.port.carries {
            PortType::Signal { .. } => Message::Real(first.real()),
            PortType::Vector { .. } => Message::Vector(items().map(Value::real).collect()),
            PortType::Word { width } => {
                Message::Word(first.integer() as u64 & u64::MAX >> (64 - width))
            }
            _ => Message::level(first.integer() != 0),
        };
        items()
            .all(|item| item.real().is_finite())
            .then_some(message)
    }
}

/// The item at `position` in a message, for a quantity of type `scalar`.
pub fn item_of(message: &Message, position: usize, scalar: Scalar) -> Value {
    match (message, scalar) {
        (Message::Vector(items), _) => items.get(position).copied().unwrap_or(0.0).into(),
        (_, Scalar::Float { .. }) => message.real().into(),
        (_, Scalar::Signed { bits }) => sign_extended(message.word(), bits).into(),
        _ => message.word().into(),
    }
}

pub struct Interface {
    pub quantities: Vec<Quantity>,
    pub connectors: Vec<Connector>,
    pub starts: Changes,
}

impl Interface {
    pub fn new(description: &Description, options: &Options) -> Result<Self> {
        let starts: BTreeMap<String, serde_json::Value> = options.get("start")?;
        let locals: Vec<String> = options.get("locals")?;
        let mut units: BTreeMap<String, String> = options.get("units")?;
        let vectors: BTreeMap<String, Vec<String>> = options.get("vectors")?;
        let named: BTreeSet<_> = starts
            .keys()
            .chain(&locals)
            .chain(vectors.values().flatten())
            .collect();
        let is_shown = |variable: &&ModelVariable| match variable.causality {
            _ if named.contains(&variable.name) => true,
            Causality::Input | Causality::Output => true,
            Causality::Parameter | Causality::FixedByModel => variable.scalar.is_ok(),
            Causality::Local => false,
        };
        let variables = Vec::from_iter(description.variables.iter().filter(is_shown));
        let positions: BTreeMap<_, _> = variables
            .iter()
            .zip(0..)
            .map(|(it, position)| (&it.name, position))
            .collect();
        let position = |name: &String| -> Result<usize> {
            let known = || {
                description
                    .variables
                    .iter()
                    .map(|variable| shown(&variable.name))
            };
            positions
                .get(name)
                .copied()
                .ok_or_else(|| Error::unknown("variable", name, known()))
        };
        Error::gather(locals.iter().filter_map(|name| position(name).err()))?;

        let mut quantities = quantities(&variables)?;
        let vector_units = Vec::from_iter(vectors.keys().map(|name| units.remove(name)));
        for (name, unit) in units {
            quantities[position(&name).map_err(|error| error.about("option `units`"))?].unit = unit;
        }
        let mut connectors = Vec::new();
        for (position, quantity) in quantities
            .iter()
            .enumerate()
            .filter(|(_, quantity)| is_connected(quantity))
        {
            let items = (0..quantity.count())
                .map(|index| (position, index))
                .collect();
            connectors.extend(
                quantity
                    .port_type()
                    .map(|it| Connector::new(&quantity.name, quantity, it, items)),
            );
        }
        for ((name, members), unit) in vectors.iter().zip(vector_units) {
            let members = members.iter().map(position).collect::<Result<Vec<_>>>();
            let vector = members.and_then(|members| vector(name, unit, &members, &quantities));
            connectors.push(vector.map_err(|error| error.about(format!("vector `{name}`")))?);
        }
        let start = |(name, value): (&String, _)| {
            let position = position(name).map_err(|error| error.about("option `start`"))?;
            let values = start_values(variables[position], &quantities[position], value);
            Ok((
                position,
                values.map_err(|error| error.about(format!("the start of `{name}`")))?,
            ))
        };
        let starts = starts.iter().map(start).collect::<Result<_>>()?;
        Ok(Self {
            quantities,
            connectors,
            starts,
        })
    }
}

fn is_connected(quantity: &Quantity) -> bool {
    matches!(quantity.causality, Causality::Input | Causality::Output)
}

fn quantities(variables: &[&ModelVariable]) -> Result<Vec<Quantity>> {
    let (mut quantities, mut items, mut taken) = (Vec::new(), 0u64, BTreeSet::new());
    for variable in variables {
        let refusal = |cause| {
            Error::new(format!("`{}` {cause}", shown(&variable.name))).or_at(&variable.place)
        };
        let scalar = variable
            .scalar
            .map_err(|what| refusal(format!("is {what}, which is not supported")))?;
        items = items.saturating_add(variable.length.unwrap_or(1).max(1));
        if items > MAX_ITEMS {
            return Err(refusal(format!(
                "takes the FMU past its limit of {MAX_ITEMS} values"
            )));
        }
        let mut name = path_name(&variable.name);
        while !taken.insert(name.clone()) {
            name += &format!("_{}", variable.reference);
            if name.len() > 2 * MAX_NAME_LENGTH {
                return Err(refusal("is declared over and over".into()));
            }
        }
        quantities.push(Quantity {
            name,
            help: printable(if variable.help.is_empty() {
                &variable.name
            } else {
                &variable.help
            }),
            unit: printable(&variable.unit),
            reference: variable.reference,
            causality: variable.causality,
            scalar,
            length: variable.length.map(|length| length as u32),
            varies: variable.varies,
        });
    }
    Ok(quantities)
}

/// A name that a path can hold: `body.der(w[1])` becomes `body.der_w_1`.
fn path_name(name: &str) -> String {
    let part = |part: &str| {
        let words = part
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .filter(|word| !word.is_empty());
        Some(Vec::from_iter(words).join("_"))
            .filter(|part| !part.is_empty())
            .unwrap_or("_".into())
    };
    let name = Vec::from_iter(name.split('.').map(part)).join(".");
    name[..name.floor_char_boundary(MAX_NAME_LENGTH)]
        .trim_end_matches('.')
        .into()
}

fn vector(
    name: &str,
    unit: Option<String>,
    members: &[usize],
    quantities: &[Quantity],
) -> Result<Connector> {
    let items_of =
        |&member: &usize| (0..quantities[member].count()).map(move |index| (member, index));
    let items = Vec::from_iter(
        members
            .iter()
            .flat_map(items_of)
            .take(usize::from(u8::MAX) + 1),
    );
    let Ok(length @ 1..) = u8::try_from(items.len()) else {
        refuse!("it must have from 1 to 255 items")
    };
    let (first, all) = (&quantities[members[0]], || {
        members.iter().map(|&member| &quantities[member])
    });
    if !is_connected(first)
        || all().any(|it| it.causality != first.causality || it.value_type() != ValueType::Real)
    {
        refuse!("its items must be floats, and all inputs or all outputs");
    }
    if unit.is_none() && all().any(|member| member.unit != first.unit) {
        refuse!("its items' units differ, so give it one in `units`");
    }
    Ok(Connector::new(
        name,
        first,
        PortType::Vector {
            unit: unit.unwrap_or(first.unit.clone()),
            length,
        },
        items,
    ))
}

fn start_values(
    variable: &ModelVariable,
    quantity: &Quantity,
    given: &serde_json::Value,
) -> Result<Vec<Value>> {
    if !variable.takes_start {
        refuse!("it is constant, calculated or structural, and cannot be set");
    }
    let items = given
        .as_array()
        .map_or(std::slice::from_ref(given), Vec::as_slice);
    if items.len() != quantity.count() {
        refuse!("it takes {} values, not {}", quantity.count(), items.len());
    }
    let value = |item: &serde_json::Value| match item.as_bool() {
        Some(flag) => Ok(flag.into()),
        None => serde_json::from_value(item.clone())
            .map_err(|_| Error::new(format!("`{item}` is no value"))),
    };
    items
        .iter()
        .map(|item| quantity.admit(value(item)?))
        .collect()
}
