//! `modelDescription.xml` (FMI 2.0 section 2.2, FMI 3.0 section 2.4), as far as co-simulation needs it.

use std::collections::BTreeMap;
use std::path::Path;

use crate::text::shown;
use crate::xml::{Node, Xml, child, elements, items, tag};
use flatsat_base::{Result, SourceLocation};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Version {
    Two = 2,
    Three = 3,
}

/// The type of a variable's items.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scalar {
    Float { bits: u8 },
    Signed { bits: u8 },
    Unsigned { bits: u8 },
    Boolean,
    Text,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Causality {
    Input,
    Output,
    Parameter,
    /// A parameter that the FMU works out, or one that sizes its arrays.
    FixedByModel,
    Local,
}

#[derive(Clone)]
pub struct ModelVariable {
    pub name: String,
    pub help: String,
    pub unit: String,
    pub place: SourceLocation,
    pub reference: u32,
    pub causality: Causality,
    /// Or else what it is, where that is not supported.
    pub scalar: Result<Scalar, &'static str>,
    /// The number of items, for an array.
    pub length: Option<u64>,
    /// It can change after initialisation.
    pub varies: bool,
    pub takes_start: bool,
}

pub struct Description {
    pub version: Version,
    /// The name of the binary.
    pub identifier: String,
    /// By which the binary knows that the description is its own.
    pub token: String,
    pub can_go_back: bool,
    pub can_serialise: bool,
    /// In seconds, as is `step`.
    pub start_time: f64,
    pub step: Option<f64>,
    pub tolerance: Option<f64>,
    pub variables: Vec<ModelVariable>,
}

impl Description {
    pub fn parse(path: &Path, text: &str) -> Result<Self> {
        let xml = Xml::parse(path, text)?;
        let root = xml.root();
        if tag(root) != "fmiModelDescription" {
            return Err(xml.error(
                root,
                format!("<{}> is no <fmiModelDescription>", shown(tag(root))),
            ));
        }
        let (version, token, state) = match xml.needed(root, "fmiVersion")? {
            text if text.starts_with("2.") => (Version::Two, "guid", "FMUstate"),
            // Drafts, such as 3.0-beta.1, had other functions.
            text if text.starts_with("3.") && !text.contains('-') => {
                (Version::Three, "instantiationToken", "FMUState")
            }
            text => {
                return Err(xml.error(
                    root,
                    format!("FMI {} is not supported, only 2 and 3", shown(text)),
                ));
            }
        };
        let Some(interface) = child(root, "CoSimulation") else {
            let offered = match (
                child(root, "ModelExchange"),
                child(root, "ScheduledExecution"),
            ) {
                (Some(_), _) => "it is for model exchange",
                (_, Some(_)) => "it is for scheduled execution",
                _ => "it has no interface",
            };
            return Err(xml.error(root, format!("{offered}; export it for co-simulation")));
        };
        let can = |what: &str| {
            xml.flag(interface, &format!("can{what}{state}"))
                .map(|flag| flag == Some(true))
        };
        let default = |name: &str| {
            let Some(experiment) = child(root, "DefaultExperiment") else {
                return Ok(None);
            };
            match xml.number::<f64>(experiment, name)? {
                Some(number) if !number.is_finite() => {
                    Err(xml.error(experiment, format!("`{name}` must be finite")))
                }
                number => Ok(number),
            }
        };
        let reader = Reader::new(&xml, version);
        Ok(Self {
            version,
            identifier: xml.needed(interface, "modelIdentifier")?.into(),
            token: xml.needed(root, token)?.into(),
            can_go_back: can("GetAndSet")?,
            can_serialise: can("GetAndSet")? && can("Serialize")?,
            start_time: default("startTime")?.unwrap_or(0.0),
            step: default("stepSize")?.or(xml.number(interface, "fixedInternalStepSize")?),
            tolerance: default("tolerance")?,
            variables: items(root, "ModelVariables")
                .map(|node| reader.variable(node))
                .collect::<Result<_>>()?,
        })
    }
}

struct Reader<'a> {
    xml: &'a Xml<'a>,
    version: Version,
    /// By the name of a declared type.
    units: BTreeMap<&'a str, &'a str>,
    /// By value reference, for the sizes of arrays.
    starts: BTreeMap<&'a str, &'a str>,
}

impl<'a> Reader<'a> {
    fn new(xml: &'a Xml<'a>, version: Version) -> Self {
        let units = items(xml.root(), "TypeDefinitions").filter_map(|node| {
            Some((
                node.attribute("name")?,
                child(node, "Real").unwrap_or(node).attribute("unit")?,
            ))
        });
        let starts = items(xml.root(), "ModelVariables")
            .filter_map(|node| Some((node.attribute("valueReference")?, node.attribute("start")?)));
        Self {
            xml,
            version,
            units: units.collect(),
            starts: starts.collect(),
        }
    }

    fn variable(&self, node: Node<'a>) -> Result<ModelVariable> {
        let xml = self.xml;
        let typed = match self.version {
            Version::Two => elements(node).find(|&child| tag(child) != "Annotations"),
            Version::Three => Some(node),
        };
        let typed = typed.ok_or_else(|| xml.error(node, "the variable has no type"))?;
        let causality = match node.attribute("causality").unwrap_or("local") {
            "input" => Causality::Input,
            "output" => Causality::Output,
            "parameter" => Causality::Parameter,
            "calculatedParameter" | "structuralParameter" => Causality::FixedByModel,
            "local" | "independent" => Causality::Local,
            other => return Err(xml.error(node, format!("`{}` is no causality", shown(other)))),
        };
        let is_parameter = matches!(causality, Causality::Parameter | Causality::FixedByModel);
        let variability = node.attribute("variability").unwrap_or(if is_parameter {
            "fixed"
        } else {
            "continuous"
        });
        let has_start = typed.has_attribute("start") || child(typed, "Start").is_some();
        let declared_unit = || self.units.get(typed.attribute("declaredType")?).copied();
        Ok(ModelVariable {
            name: xml.needed(node, "name")?.into(),
            help: node.attribute("description").unwrap_or_default().into(),
            unit: typed
                .attribute("unit")
                .or_else(declared_unit)
                .unwrap_or_default()
                .into(),
            place: xml.place(node),
            reference: xml.parsed(node, xml.needed(node, "valueReference")?)?,
            causality,
            scalar: self.scalar(typed)?,
            length: self.length(node)?,
            varies: !matches!(variability, "constant" | "fixed"),
            takes_start: match causality {
                Causality::Input | Causality::Parameter => true,
                Causality::Output | Causality::Local => has_start && variability != "constant",
                Causality::FixedByModel => false,
            },
        })
    }

    fn scalar(&self, node: Node) -> Result<Result<Scalar, &'static str>> {
        use Version::{Three, Two};
        Ok(Ok(match (self.version, tag(node)) {
            (Three, "Clock") => return Ok(Err("a clock")),
            (Three, "Binary") => return Ok(Err("binary")),
            (Three, _) if node.attribute("clocks").is_some_and(|it| !it.is_empty()) => {
                return Ok(Err("clocked"));
            }
            (Three, "Float32") => Scalar::Float { bits: 32 },
            (Two, "Real") | (Three, "Float64") => Scalar::Float { bits: 64 },
            (Three, "Int8") => Scalar::Signed { bits: 8 },
            (Three, "Int16") => Scalar::Signed { bits: 16 },
            (Two, "Integer" | "Enumeration") | (Three, "Int32") => Scalar::Signed { bits: 32 },
            (Three, "Int64" | "Enumeration") => Scalar::Signed { bits: 64 },
            (Three, "UInt8") => Scalar::Unsigned { bits: 8 },
            (Three, "UInt16") => Scalar::Unsigned { bits: 16 },
            (Three, "UInt32") => Scalar::Unsigned { bits: 32 },
            (Three, "UInt64") => Scalar::Unsigned { bits: 64 },
            (_, "Boolean") => Scalar::Boolean,
            (_, "String") => Scalar::Text,
            _ => return Err(self.xml.unsupported(node)),
        }))
    }

    fn length(&self, node: Node<'a>) -> Result<Option<u64>> {
        let mut length = None;
        for dimension in elements(node).filter(|&child| tag(child) == "Dimension") {
            let referred = || {
                self.starts
                    .get(dimension.attribute("valueReference")?)
                    .copied()
            };
            let Some(size) = dimension.attribute("start").or_else(referred) else {
                return Err(self.xml.error(
                    dimension,
                    "<Dimension> needs a `start`, or a variable that has one",
                ));
            };
            length = Some(
                self.xml
                    .parsed::<u64>(dimension, size)?
                    .saturating_mul(length.unwrap_or(1)),
            );
        }
        Ok(length)
    }
}
