//! Indexes the named definitions of an XTCE file, and resolves the references to them.
//!
//! Space systems nest like folders, so each definition has a path such as `/Craft/Power/VOLTS`. A
//! reference is such a path, or one relative to the space system in which the reference stands.
//!
//! XTCE is the XML format that describes a mission's telemetry packets and commands. A *space
//! system* is its element that groups definitions.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use flatsat_base::Result;

use super::DESCRIPTIONS;
use crate::text::shown;
use crate::xml::{Node, Xml, child, elements, items, tag};
use crate::xtce::model::MAX_DEPTH;

/// The kinds of definition. Two of different kinds may have the same name.
#[derive(Clone, Copy)]
pub enum Category {
    ParameterType,
    Parameter,
    Container,
    ArgumentType,
    Command,
    CommandContainer,
}

impl Category {
    const ALL: [Self; 6] = [
        Self::ParameterType,
        Self::Parameter,
        Self::Container,
        Self::ArgumentType,
        Self::Command,
        Self::CommandContainer,
    ];

    /// The element that lists the definitions of this kind.
    fn set_tag(self) -> &'static str {
        match self {
            Self::ParameterType => "ParameterTypeSet",
            Self::Parameter => "ParameterSet",
            Self::Container => "ContainerSet",
            Self::ArgumentType => "ArgumentTypeSet",
            Self::Command => "MetaCommandSet",
            Self::CommandContainer => "CommandContainerSet",
        }
    }

    /// What messages call a definition of this kind.
    fn noun(self) -> &'static str {
        match self {
            Self::ParameterType => "parameter type",
            Self::Parameter => "parameter",
            Self::Container => "container",
            Self::ArgumentType => "argument type",
            Self::Command => "command",
            Self::CommandContainer => "command container",
        }
    }
}

/// All the named definitions of a file. The id of each is its position within its category.
pub struct NameIndex<'a> {
    xml: &'a Xml<'a>,
    tables: [Table<'a>; Category::ALL.len()],
}

/// The definitions of one category.
#[derive(Default)]
struct Table<'a> {
    /// In the order of the file.
    definitions: Vec<Definition<'a>>,
    ids_by_path: BTreeMap<String, usize>,
    names: BTreeSet<&'a str>,
    /// The names that several space systems define.
    ambiguous_names: BTreeSet<&'a str>,
}

struct Definition<'a> {
    name: &'a str,
    path: String,
    node: Node<'a>,
}

impl<'a> NameIndex<'a> {
    pub fn build(xml: &'a Xml<'a>) -> Result<Self> {
        let mut index = Self {
            xml,
            tables: Default::default(),
        };
        index.add_system(xml.root(), "", 0)?;
        Ok(index)
    }

    pub fn ids(&self, category: Category) -> Range<usize> {
        0..self.table(category).definitions.len()
    }

    pub fn node(&self, category: Category, id: usize) -> Node<'a> {
        self.table(category).definitions[id].node
    }

    pub fn path(&self, category: Category, id: usize) -> &str {
        &self.table(category).definitions[id].path
    }

    /// A definition's name, or its path if another definition has the same name.
    pub fn unique_name(&self, category: Category, id: usize) -> String {
        let table = self.table(category);
        let Definition { name, path, .. } = &table.definitions[id];
        if table.ambiguous_names.contains(name) {
            path.clone()
        } else {
            (*name).to_owned()
        }
    }

    /// The id of the definition to which an attribute of `referrer` refers.
    pub fn resolve(
        &self,
        category: Category,
        referrer: Node<'a>,
        attribute: &str,
    ) -> Result<usize> {
        let reference = self.xml.required_attribute(referrer, attribute)?;
        self.find(category, referrer, reference).ok_or_else(|| {
            let message = format!("there is no {} `{}`", category.noun(), shown(reference));
            self.xml.error(referrer, message)
        })
    }

    /// The element of the definition to which an attribute of `referrer` refers.
    pub fn resolve_node(
        &self,
        category: Category,
        referrer: Node<'a>,
        attribute: &str,
    ) -> Result<Node<'a>> {
        Ok(self.node(category, self.resolve(category, referrer, attribute)?))
    }

    /// Looks a reference up. A relative one is tried from the space system that holds `referrer`,
    /// and then from each system above that.
    pub fn find(&self, category: Category, referrer: Node<'a>, reference: &str) -> Option<usize> {
        let mut system_names = Vec::new();
        if !reference.starts_with('/') {
            for ancestor in referrer.ancestors() {
                if tag(ancestor) == "SpaceSystem" {
                    system_names.push(ancestor.attribute("name").unwrap_or_default());
                }
            }
            system_names.reverse();
        }
        (0..=system_names.len()).rev().find_map(|depth| {
            let path = absolute_path(&system_names[..depth], reference);
            self.table(category).ids_by_path.get(&path).copied()
        })
    }

    fn table(&self, category: Category) -> &Table<'a> {
        &self.tables[category as usize]
    }

    fn add_system(&mut self, system: Node<'a>, parent_path: &str, depth: usize) -> Result<()> {
        const METADATA: &[&str] = &["TelemetryMetaData", "CommandMetaData"];
        const OTHER_PARTS: &[&str] = &["SpaceSystem", "Header", "ServiceSet"];
        if depth == MAX_DEPTH {
            return Err(self
                .xml
                .error(system, format!("systems may nest {MAX_DEPTH} deep")));
        }
        self.xml
            .allow_only(system, &[DESCRIPTIONS, METADATA, OTHER_PARTS])?;
        let path = format!(
            "{parent_path}/{}",
            system.attribute("name").unwrap_or_default()
        );
        for metadata in elements(system).filter(|&part| METADATA.contains(&tag(part))) {
            self.add_sets(metadata, &path)?;
        }
        for subsystem in elements(system).filter(|&part| tag(part) == "SpaceSystem") {
            self.add_system(subsystem, &path, depth + 1)?;
        }
        Ok(())
    }

    /// Adds the definitions in a `<TelemetryMetaData>` or a `<CommandMetaData>`.
    fn add_sets(&mut self, metadata: Node<'a>, system_path: &str) -> Result<()> {
        const IGNORED_SETS: &[&str] = &["MessageSet", "StreamSet", "AlgorithmSet"];
        self.xml.allow_only(
            metadata,
            &[&Category::ALL.map(Category::set_tag), IGNORED_SETS],
        )?;
        for category in Category::ALL {
            for node in items(metadata, category.set_tag()) {
                self.add(category, system_path, node)?;
            }
        }
        // The container inside a command can be the base of another. Its name need not be unique,
        // so a clash is no error: the first container keeps the name.
        for command in items(metadata, "MetaCommandSet") {
            if let Some(container) = child(command, "CommandContainer") {
                let _ = self.add(Category::CommandContainer, system_path, container);
            }
        }
        Ok(())
    }

    /// Adds a definition, unless it has no name.
    fn add(&mut self, category: Category, system_path: &str, node: Node<'a>) -> Result<()> {
        let Some(name) = node.attribute("name") else {
            return Ok(());
        };
        let path = format!("{system_path}/{name}");
        let table = &mut self.tables[category as usize];
        if let Some(&earlier_id) = table.ids_by_path.get(&path) {
            // Generators repeat a definition, word for word, for each packet that has it.
            let earlier = table.definitions[earlier_id].node;
            if source_text(node) == source_text(earlier) {
                return Ok(());
            }
            let earlier_line = self.xml.location(earlier).line;
            let message = format!(
                "`{}` is defined twice: also on line {earlier_line}",
                shown(&path)
            );
            return Err(self.xml.error(node, message));
        }
        if !table.names.insert(name) {
            table.ambiguous_names.insert(name);
        }
        table
            .ids_by_path
            .insert(path.clone(), table.definitions.len());
        table.definitions.push(Definition { name, path, node });
        Ok(())
    }
}

/// The path to which `reference` leads from the space system that `system_names` lead to.
fn absolute_path(system_names: &[&str], reference: &str) -> String {
    let mut names = system_names.to_vec();
    for part in reference.trim().split('/') {
        match part {
            "" | "." => {}
            ".." => {
                names.pop();
            }
            name => names.push(name),
        }
    }
    format!("/{}", names.join("/"))
}

fn source_text<'a>(node: Node<'a>) -> &'a str {
    &node.document().input_text()[node.range()]
}
