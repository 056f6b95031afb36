//! Reading a dictionary: its names, and the references between them.

mod commands;
mod conditions;
mod containers;
mod encodings;
mod types;
mod verifiers;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use roxmltree::NodeId;

use super::Xtce;
use super::model::{MAX_DEPTH, Parameter, ParameterId, Type};
use crate::text::shown;
use crate::xml::{Node, Xml, child, elements, items, tag, text};
use flatsat_base::Result;

/// Elements that only describe.
const DESCRIPTIONS: &[&str] = &["LongDescription", "AliasSet", "AncillaryDataSet"];

/// The sorts of thing that have names. Each has its own.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sort {
    ParameterType,
    Parameter,
    Container,
    ArgumentType,
    Command,
    CommandContainer,
}

const SETS: [(&str, Sort, &str); 6] = [
    ("ParameterTypeSet", Sort::ParameterType, "parameter type"),
    ("ParameterSet", Sort::Parameter, "parameter"),
    ("ContainerSet", Sort::Container, "container"),
    ("ArgumentTypeSet", Sort::ArgumentType, "argument type"),
    ("MetaCommandSet", Sort::Command, "command"),
    (
        "CommandContainerSet",
        Sort::CommandContainer,
        "command container",
    ),
];

struct Reader<'a> {
    xml: &'a Xml<'a>,
    /// For each sort, in the file's order: each one's path and element.
    all: [Vec<(String, Node<'a>)>; SETS.len()],
    paths: BTreeMap<(Sort, String), usize>,
    /// For each sort, the names that several have.
    shared: [BTreeSet<&'a str>; SETS.len()],
    types: RefCell<HashMap<NodeId, Result<Arc<Type>>>>,
    consulted: RefCell<BTreeSet<ParameterId>>,
}

pub fn space_system<'a>(xml: &'a Xml<'a>) -> Result<Xtce> {
    if tag(xml.root()) != "SpaceSystem" {
        return Err(xml.error(
            xml.root(),
            format!(
                "XTCE begins with <SpaceSystem>, not <{}>",
                shown(tag(xml.root()))
            ),
        ));
    }
    let (all, paths, shared, types, consulted) = Default::default();
    let mut reader = Reader {
        xml,
        all,
        paths,
        shared,
        types,
        consulted,
    };
    reader.index(xml.root(), "", 0)?;
    for (all, shared) in reader.all.iter().zip(&mut reader.shared) {
        let mut seen = BTreeSet::new();
        shared.extend(
            all.iter()
                .filter_map(|(_, node)| node.attribute("name"))
                .filter(|name| !seen.insert(*name)),
        );
    }
    let mut parameters = Vec::from_iter(
        (0..reader.all[Sort::Parameter as usize].len()).map(|id| reader.parameter(id)),
    );
    let (containers, commands) = (reader.containers(&mut parameters)?, reader.commands());
    reader
        .consulted
        .take()
        .into_iter()
        .for_each(|id| parameters[id].is_consulted = true);
    Ok(Xtce {
        parameters,
        containers,
        commands,
    })
}

fn help(node: Node) -> String {
    node.attribute("shortDescription")
        .or(child(node, "LongDescription").map(text))
        .unwrap_or("")
        .into()
}

impl<'a> Reader<'a> {
    fn index(&mut self, system: Node<'a>, parent: &str, depth: usize) -> Result<()> {
        let path = format!("{parent}/{}", system.attribute("name").unwrap_or_default());
        if depth == MAX_DEPTH {
            return Err(self
                .xml
                .error(system, format!("systems may nest {MAX_DEPTH} deep")));
        }
        let parts = [
            "TelemetryMetaData",
            "CommandMetaData",
            "SpaceSystem",
            "Header",
            "ServiceSet",
        ];
        self.xml.only(system, &[DESCRIPTIONS, &parts])?;
        for data in elements(system).filter(|&it| parts[..2].contains(&tag(it))) {
            self.xml.only(
                data,
                &[
                    &SETS.map(|(set, ..)| set),
                    &["MessageSet", "StreamSet", "AlgorithmSet"],
                ],
            )?;
            for (set, sort, _) in SETS {
                items(data, set)
                    .filter(|node| node.has_attribute("name"))
                    .try_for_each(|it| self.add(sort, &path, it))?;
            }
            // A command's own container can be another's base, but need not have a name of its own.
            for own in items(data, "MetaCommandSet")
                .filter_map(|command| child(command, "CommandContainer"))
            {
                let _ = self.add(Sort::CommandContainer, &path, own);
            }
        }
        elements(system)
            .filter(|&it| tag(it) == "SpaceSystem")
            .try_for_each(|inner| self.index(inner, &path, depth + 1))
    }

    fn add(&mut self, sort: Sort, system: &str, node: Node<'a>) -> Result<()> {
        let (path, all) = (
            format!("{system}/{}", self.xml.needed(node, "name")?),
            &mut self.all[sort as usize],
        );
        if let Some(&first) = self.paths.get(&(sort, path.clone())) {
            // Generators repeat a definition for each packet that has it.
            let source = |node: Node<'a>| &node.document().input_text()[node.range()];
            let cause = format!(
                "`{}` is defined twice: also on line {}",
                shown(&path),
                self.xml.place(all[first].1).line
            );
            return if source(node) == source(all[first].1) {
                Ok(())
            } else {
                Err(self.xml.error(node, cause))
            };
        }
        self.paths.insert((sort, path.clone()), all.len());
        all.push((path, node));
        Ok(())
    }

    fn node(&self, sort: Sort, id: usize) -> Node<'a> {
        self.all[sort as usize][id].1
    }

    /// Its name, or its path where others have that name.
    fn name(&self, sort: Sort, id: usize) -> String {
        let (path, node) = &self.all[sort as usize][id];
        node.attribute("name")
            .filter(|name| !self.shared[sort as usize].contains(name))
            .unwrap_or(path)
            .into()
    }

    /// A relative path is tried from the system that `from` is in, and then from each above it.
    fn find(&self, sort: Sort, from: Node<'a>, reference: &str) -> Option<usize> {
        let systems = from
            .ancestors()
            .filter(|&it| tag(it) == "SpaceSystem" && !reference.starts_with('/'));
        let mut systems =
            Vec::from_iter(systems.map(|system| system.attribute("name").unwrap_or_default()));
        systems.reverse();
        (0..=systems.len()).rev().find_map(|depth| {
            let mut path = systems[..depth].to_vec();
            for part in reference.trim().split('/') {
                match part {
                    "" | "." => {}
                    ".." => _ = path.pop(),
                    name => path.push(name),
                }
            }
            self.paths
                .get(&(sort, format!("/{}", path.join("/"))))
                .copied()
        })
    }

    /// What an attribute of `from` refers to.
    fn follow(&self, sort: Sort, from: Node<'a>, attribute: &str) -> Result<usize> {
        let (reference, what) = (self.xml.needed(from, attribute)?, SETS[sort as usize].2);
        self.find(sort, from, reference).ok_or_else(|| {
            self.xml
                .error(from, format!("there is no {what} `{}`", shown(reference)))
        })
    }

    fn parameter(&self, id: ParameterId) -> Parameter {
        let node = self.node(Sort::Parameter, id);
        Parameter {
            name: self.name(Sort::Parameter, id),
            help: help(node),
            value_type: self.type_of(Sort::ParameterType, node, "parameterTypeRef", 0),
            initial: node.attribute("initialValue").map(Into::into),
            is_consulted: false,
            is_sent: false,
        }
    }
}
