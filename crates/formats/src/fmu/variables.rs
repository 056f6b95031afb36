//! Reads the `<ModelVariables>` of an FMU's description.
//!
//! In FMI 2 every variable is a `<ScalarVariable>`, with a child such as `<Real>` that gives its
//! type, unit and start value. In FMI 3 the variable's own tag is its type, and it may be an array.
//!
//! An FMU (Functional Mock-up Unit) is a simulation model that another tool has exported by the FMI
//! standard.

use std::collections::BTreeMap;

use flatsat_base::{Result, SourceLocation};

use super::Version;
use crate::text::shown;
use crate::xml::{Node, Xml, child, elements, items, tag};

/// The type of a variable, or of each item of an array.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScalarType {
    /// A floating-point number.
    Float {
        /// The width: 32 or 64.
        bits: u8,
    },
    /// A signed integer, or an enumeration.
    Signed {
        /// The width: 8, 16, 32 or 64.
        bits: u8,
    },
    /// An unsigned integer.
    Unsigned {
        /// The width: 8, 16, 32 or 64.
        bits: u8,
    },
    /// True or false.
    Boolean,
    /// A string.
    Text,
}

/// Who gives a variable its value, and who reads it. The importer is the program that runs the FMU,
/// which here is Flatsat.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Causality {
    /// The importer sets the variable before each step.
    Input,
    /// The model computes the variable for the importer.
    Output,
    /// The importer may set the variable to configure the model.
    Parameter,
    /// A parameter that the model computes, or one that sizes its arrays. Flatsat sets neither.
    FixedByModel,
    /// The variable is internal to the model, or is the model's time.
    Local,
}

/// One variable of an FMU's model.
#[derive(Clone)]
pub struct ModelVariable {
    /// The name, which may be a path such as `body.der(w[1])`.
    pub name: String,
    /// The exporter's description, which may be empty.
    pub help: String,
    /// The unit as the exporter wrote it, which may be empty.
    pub unit: String,
    /// The line that declares the variable.
    pub location: SourceLocation,
    /// The number by which the library's functions know the variable.
    pub value_reference: u32,
    /// Who sets the variable.
    pub causality: Causality,
    /// The variable's type, or words such as "a clock" for a type that is not supported. That is
    /// an error only if the variable is used.
    pub scalar_type: std::result::Result<ScalarType, &'static str>,
    /// The number of items in all dimensions together, if the variable is an array.
    pub length: Option<u64>,
    /// Whether the variable can change after the model's initialisation.
    pub varies: bool,
    /// Whether the importer may give the variable a start value.
    pub takes_start: bool,
}

/// Reads every variable of a model description.
pub(super) fn read_variables<'a>(xml: &'a Xml<'a>, version: Version) -> Result<Vec<ModelVariable>> {
    let reader = VariableReader::new(xml, version);
    items(xml.root(), "ModelVariables")
        .map(|element| reader.read(element))
        .collect()
}

struct VariableReader<'a> {
    xml: &'a Xml<'a>,
    version: Version,
    /// The unit of each type in `<TypeDefinitions>`, by the type's name.
    declared_units: BTreeMap<&'a str, &'a str>,
    /// Each variable's start value, by its value reference. An array may take its size from one.
    start_values: BTreeMap<&'a str, &'a str>,
}

impl<'a> VariableReader<'a> {
    fn new(xml: &'a Xml<'a>, version: Version) -> Self {
        let mut declared_units = BTreeMap::new();
        for definition in items(xml.root(), "TypeDefinitions") {
            let type_element = child(definition, "Real").unwrap_or(definition);
            if let Some(name) = definition.attribute("name")
                && let Some(unit) = type_element.attribute("unit")
            {
                declared_units.insert(name, unit);
            }
        }
        let mut start_values = BTreeMap::new();
        for variable in items(xml.root(), "ModelVariables") {
            if let Some(reference) = variable.attribute("valueReference")
                && let Some(start) = variable.attribute("start")
            {
                start_values.insert(reference, start);
            }
        }
        Self {
            xml,
            version,
            declared_units,
            start_values,
        }
    }

    fn read(&self, variable: Node<'a>) -> Result<ModelVariable> {
        let xml = self.xml;
        let type_element = self.type_element(variable)?;
        let causality = self.causality(variable)?;
        let default_variability = match causality {
            Causality::Parameter | Causality::FixedByModel => "fixed",
            Causality::Input | Causality::Output | Causality::Local => "continuous",
        };
        let variability = variable
            .attribute("variability")
            .unwrap_or(default_variability);
        let has_start =
            type_element.has_attribute("start") || child(type_element, "Start").is_some();
        Ok(ModelVariable {
            name: xml.required_attribute(variable, "name")?.into(),
            help: variable.attribute("description").unwrap_or_default().into(),
            unit: self.unit(type_element).unwrap_or_default().into(),
            location: xml.location(variable),
            value_reference: xml.parse_number(
                variable,
                xml.required_attribute(variable, "valueReference")?,
            )?,
            causality,
            scalar_type: match self.unsupported_type(type_element) {
                Some(what) => Err(what),
                None => Ok(self.scalar_type(type_element)?),
            },
            length: self.array_length(variable)?,
            varies: !matches!(variability, "constant" | "fixed"),
            takes_start: match causality {
                Causality::Input | Causality::Parameter => true,
                Causality::Output | Causality::Local => has_start && variability != "constant",
                Causality::FixedByModel => false,
            },
        })
    }

    /// The element whose tag is the variable's type.
    fn type_element(&self, variable: Node<'a>) -> Result<Node<'a>> {
        match self.version {
            Version::Fmi2 => elements(variable)
                .find(|&element| tag(element) != "Annotations")
                .ok_or_else(|| self.xml.error(variable, "the variable has no type")),
            Version::Fmi3 => Ok(variable),
        }
    }

    fn causality(&self, variable: Node) -> Result<Causality> {
        match variable.attribute("causality").unwrap_or("local") {
            "input" => Ok(Causality::Input),
            "output" => Ok(Causality::Output),
            "parameter" => Ok(Causality::Parameter),
            "calculatedParameter" | "structuralParameter" => Ok(Causality::FixedByModel),
            "local" | "independent" => Ok(Causality::Local),
            unknown => Err(self
                .xml
                .error(variable, format!("`{}` is no causality", shown(unknown)))),
        }
    }

    /// The variable's own unit, or else the unit of its declared type.
    fn unit(&self, type_element: Node<'a>) -> Option<&'a str> {
        if let Some(unit) = type_element.attribute("unit") {
            return Some(unit);
        }
        self.declared_units
            .get(type_element.attribute("declaredType")?)
            .copied()
    }

    /// Words for a type that FMI 3 defines and Flatsat does not support.
    fn unsupported_type(&self, type_element: Node) -> Option<&'static str> {
        if self.version == Version::Fmi2 {
            return None;
        }
        let clocks = type_element.attribute("clocks").unwrap_or_default();
        match tag(type_element) {
            "Clock" => Some("a clock"),
            "Binary" => Some("binary"),
            _ if !clocks.is_empty() => Some("clocked"),
            _ => None,
        }
    }

    fn scalar_type(&self, type_element: Node) -> Result<ScalarType> {
        use Version::{Fmi2, Fmi3};
        Ok(match (self.version, tag(type_element)) {
            (Fmi3, "Float32") => ScalarType::Float { bits: 32 },
            (Fmi2, "Real") | (Fmi3, "Float64") => ScalarType::Float { bits: 64 },
            (Fmi3, "Int8") => ScalarType::Signed { bits: 8 },
            (Fmi3, "Int16") => ScalarType::Signed { bits: 16 },
            (Fmi2, "Integer" | "Enumeration") | (Fmi3, "Int32") => ScalarType::Signed { bits: 32 },
            (Fmi3, "Int64" | "Enumeration") => ScalarType::Signed { bits: 64 },
            (Fmi3, "UInt8") => ScalarType::Unsigned { bits: 8 },
            (Fmi3, "UInt16") => ScalarType::Unsigned { bits: 16 },
            (Fmi3, "UInt32") => ScalarType::Unsigned { bits: 32 },
            (Fmi3, "UInt64") => ScalarType::Unsigned { bits: 64 },
            (_, "Boolean") => ScalarType::Boolean,
            (_, "String") => ScalarType::Text,
            _ => return Err(self.xml.unsupported(type_element)),
        })
    }

    /// The product of the sizes of a variable's dimensions, or `None` if it has no dimensions.
    fn array_length(&self, variable: Node<'a>) -> Result<Option<u64>> {
        let mut length = None;
        for dimension in elements(variable).filter(|&element| tag(element) == "Dimension") {
            let Some(size_text) = self.dimension_size(dimension) else {
                return Err(self.xml.error(
                    dimension,
                    "<Dimension> needs a `start`, or a variable that has one",
                ));
            };
            let size: u64 = self.xml.parse_number(dimension, size_text)?;
            length = Some(size.saturating_mul(length.unwrap_or(1)));
        }
        Ok(length)
    }

    /// A `<Dimension>` states its size, or refers to a variable whose start value is the size.
    fn dimension_size(&self, dimension: Node<'a>) -> Option<&'a str> {
        if let Some(size) = dimension.attribute("start") {
            return Some(size);
        }
        self.start_values
            .get(dimension.attribute("valueReference")?)
            .copied()
    }
}
