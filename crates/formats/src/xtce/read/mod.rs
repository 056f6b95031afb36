//! Reads the XML of an XTCE dictionary into its [`model`](super::model).
//!
//! A definition may refer to one that comes later, so all the names are indexed first. Each of the
//! other modules here then adds the methods of [`Reader`] for one part of the schema.
//!
//! XTCE is the XML format that describes a mission's telemetry packets and commands. A *parameter*
//! is a named value in telemetry, a *container* lists the parameters of a packet, and a
//! *calibrator* is a formula that converts a value.

mod alarms;
mod calibrators;
mod commands;
mod conditions;
mod containers;
mod encodings;
mod names;
mod types;
mod verifiers;

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use flatsat_base::{Error, Result};
use roxmltree::NodeId;

use self::names::{Category, NameIndex};
use super::Xtce;
use super::model::{Parameter, ParameterId, Type};
use super::value::Value;
use crate::text::shown;
use crate::xml::{Node, Xml, child, elements, tag, text};

/// The elements that only describe a definition. They may stand almost anywhere.
const DESCRIPTIONS: &[&str] = &["LongDescription", "AliasSet", "AncillaryDataSet"];

struct Reader<'a> {
    xml: &'a Xml<'a>,
    names: NameIndex<'a>,
    /// Each type that has been read, by its element, so that all its users share it.
    types: RefCell<HashMap<NodeId, Result<Arc<Type>>>>,
    /// The parameters to which a size, a condition or a calibrator has referred so far.
    referenced_parameters: RefCell<BTreeSet<ParameterId>>,
}

pub fn read_dictionary<'a>(xml: &'a Xml<'a>) -> Result<Xtce> {
    let root = xml.root();
    if tag(root) != "SpaceSystem" {
        let message = format!("XTCE begins with <SpaceSystem>, not <{}>", shown(tag(root)));
        return Err(xml.error(root, message));
    }
    let reader = Reader {
        xml,
        names: NameIndex::build(xml)?,
        types: RefCell::default(),
        referenced_parameters: RefCell::default(),
    };
    let mut parameters: Vec<Parameter> = reader
        .names
        .ids(Category::Parameter)
        .map(|id| reader.parameter(id))
        .collect();
    let containers = reader.containers(&mut parameters)?;
    let commands = reader.commands();
    for id in reader.referenced_parameters.take() {
        parameters[id].is_referenced = true;
    }
    Ok(Xtce {
        parameters,
        containers,
        commands,
    })
}

impl<'a> Reader<'a> {
    fn parameter(&self, id: ParameterId) -> Parameter {
        let node = self.names.node(Category::Parameter, id);
        let depth = 0;
        let value_type =
            self.referenced_type(Category::ParameterType, node, "parameterTypeRef", depth);
        Parameter {
            name: self.names.unique_name(Category::Parameter, id),
            help: description(node),
            value_type,
            initial_value: node.attribute("initialValue").map(String::from),
            // These two are set later, if a definition refers to it or a container holds it.
            is_referenced: false,
            is_sent: false,
        }
    }

    /// Parses `text`, which was found in `node`, as an integer in any of XTCE's notations.
    fn parse_integer<T: TryFrom<i128>>(&self, node: Node, text: &str) -> Result<T> {
        if let Some(number) = Value::parse_number(text)
            && let Some(integer) = number.integer()
            && let Ok(integer) = T::try_from(integer)
        {
            return Ok(integer);
        }
        let message = format!("`{}` is no fit integer for <{}>", shown(text), tag(node));
        Err(self.xml.error(node, message))
    }

    /// The integer in an attribute that `node` must have.
    fn required_integer<T: TryFrom<i128>>(&self, node: Node<'a>, attribute: &str) -> Result<T> {
        self.parse_integer(node, self.xml.required_attribute(node, attribute)?)
    }

    /// The error for an attribute whose value is not understood.
    fn unsupported_value(&self, node: Node, attribute: &str) -> Error {
        let value = shown(node.attribute(attribute).unwrap_or_default());
        let message = format!(
            "{attribute}=\"{value}\" is not supported in this <{}>",
            tag(node)
        );
        self.xml.error(node, message)
    }
}

/// A definition's short description, or else its long one. It is empty if there is neither.
fn description(node: Node) -> String {
    let long_description = child(node, "LongDescription").map(text);
    node.attribute("shortDescription")
        .or(long_description)
        .unwrap_or("")
        .into()
}

/// The child elements of `node`, without those that only describe it.
fn contents<'a>(node: Node<'a>) -> impl Iterator<Item = Node<'a>> {
    elements(node).filter(|&child| !DESCRIPTIONS.contains(&tag(child)))
}
