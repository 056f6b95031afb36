//! Registers, symbols and the craft's variables as a tree, and Rhai expressions.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::Target;
use super::code::{FRAMES_PER_THREAD, reference};
use crate::processor::{Processor, inspect};
use crate::shell::display;
use crate::views::shown;
use flatsat_base::{Error, Result};
use flatsat_cpu_common::Reference;
use flatsat_executive::{Craft, to_value};
use flatsat_kernel::ElementId;

/// Items of an array that are given unless the editor asks for a part.
const MAX_ITEMS: usize = 1 << 16;

/// Something that has members.
#[derive(Clone)]
pub enum Node {
    Registers(ElementId),
    Symbols(ElementId),
    /// All that lies under a path, which ends in a dot unless it is empty.
    Group(String),
    Array(String),
}

/// A member of a node.
enum Member {
    Group(String),
    /// A variable's path, and for a symbol its processor and address.
    Variable(String, Option<(ElementId, u32)>),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Query {
    variables_reference: usize,
    start: Option<usize>,
    count: Option<usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Assignment {
    variables_reference: usize,
    name: String,
    value: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Expression {
    expression: String,
    frame_id: Option<u64>,
    context: Option<String>,
}

/// The symbols that could name data: those that lie in memory, and not among instructions.
fn data_symbols(id: ElementId, processor: Processor) -> Vec<(String, Member)> {
    let code = processor.listing.code();
    let symbols = BTreeMap::from_iter(
        processor
            .listing
            .programs
            .iter()
            .rev()
            .flat_map(|program| &program.symbols),
    );
    let member = |(name, value): (&String, &i64)| {
        let address = u32::try_from(*value)
            .ok()
            .filter(|&address| !code.contains(address))?;
        Some((
            name.clone(),
            Member::Variable(
                processor.path(address, Reference::Operand)?,
                Some((id, address)),
            ),
        ))
    };
    symbols.into_iter().filter_map(member).collect()
}

fn members_of(craft: &Craft, node: &Node) -> Result<Vec<(String, Member)>> {
    let (machine, directory) = (&craft.machine, craft.directory());
    let variable = |prefix: &str, name: String| {
        (
            name.clone(),
            Member::Variable(format!("{prefix}{name}"), None),
        )
    };
    let gone = || Error::new("the craft has no such processor");
    Ok(match node {
        Node::Registers(id) => {
            let (element, mut names) = (machine.elements().get(*id).ok_or_else(gone)?, Vec::new());
            for variable in element.variables() {
                match variable.length.filter(|_| variable.name == "r") {
                    Some(length) => names.extend((0..length).map(|index| format!("r[{index}]"))),
                    None => names.push(variable.name.clone()),
                }
            }
            names
                .into_iter()
                .map(|name| variable(&format!("{}.", element.name), name))
                .collect()
        }
        Node::Symbols(id) => data_symbols(
            *id,
            Processor::new(craft, *id, directory.listings.get(id).ok_or_else(gone)?),
        ),
        Node::Array(path) => {
            let length = machine.variable(machine.handle(path)?).length.unwrap_or(0);
            (0..length)
                .map(|index| variable(path, format!("[{index}]")))
                .collect()
        }
        Node::Group(prefix) => {
            let own = machine
                .elements()
                .iter()
                .filter(|element| prefix.strip_suffix('.') == Some(&element.name));
            let mut members: Vec<_> = own
                .flat_map(|it| it.variables())
                .map(|it| variable(prefix, it.name.clone()))
                .collect();
            for part in directory
                .names
                .iter()
                .filter_map(|name| name.strip_prefix(prefix)?.split('.').next())
            {
                if members.iter().all(|(name, _)| name != part) {
                    members.push((part.into(), Member::Group(format!("{prefix}{part}."))));
                }
            }
            members
        }
    })
}

impl Target {
    fn node(&mut self, node: Node) -> usize {
        self.nodes.push(node);
        self.nodes.len()
    }

    fn members(&self, reference: usize) -> Result<Vec<(String, Member)>> {
        let node = self
            .nodes
            .get(reference.wrapping_sub(1))
            .ok_or_else(|| Error::new("the craft has moved since then"))?;
        members_of(&self.simulation.craft, node)
    }

    pub(super) fn path_within(&self, reference: usize, name: &str) -> Result<String> {
        match self
            .members(reference)?
            .into_iter()
            .find(|(own, _)| own == name)
        {
            Some((_, Member::Variable(path, _))) => Ok(path),
            _ => Err(Error::new(format!("`{name}` is not a variable"))),
        }
    }

    /// The variable that `name` stands for, as a path, or as a register or a symbol of a frame's processor.
    pub(super) fn path_named(&self, name: &str, frame: Option<u64>) -> Result<Option<String>> {
        let (name, id) = (
            name.trim(),
            frame
                .map(|frame| self.processor(frame / FRAMES_PER_THREAD))
                .transpose()?,
        );
        let own = |processor: Processor| {
            let register = processor
                .register(&name.to_lowercase())
                .map(|_| format!("{}.{}", processor.name, name.to_lowercase()));
            let symbol = || {
                processor.path(
                    processor.listing.symbol(name).ok()?.try_into().ok()?,
                    Reference::Operand,
                )
            };
            Ok(register.or_else(symbol))
        };
        let own = id
            .map(|id| inspect(&self.simulation, id, own))
            .transpose()?
            .flatten();
        let craft = &self.simulation.craft;
        Ok(own.or_else(|| Some(craft.machine.path_of(craft.handle(name).ok()?))))
    }

    pub(super) fn scopes(&mut self, frame: u64) -> Result<Json> {
        let id = self.processor(frame / FRAMES_PER_THREAD)?;
        let scopes = [
            ("Registers", "registers", Node::Registers(id)),
            ("Symbols", "locals", Node::Symbols(id)),
            ("Craft", "globals", Node::Group(String::new())),
        ];
        let scope = |(name, hint, node)| json!({ "name": name, "presentationHint": hint, "variablesReference": self.node(node), "expensive": false });
        Ok(json!({ "scopes": scopes.map(scope) }))
    }

    /// The fields that show a variable, with its value under `key`.
    fn describe(&mut self, path: &str, key: &str) -> Result<Json> {
        let machine = &self.simulation.craft.machine;
        let (handle, variable) = machine
            .handle(path)
            .map(|handle| (handle, machine.variable(handle)))?;
        Ok(match variable.length.filter(|_| handle.index().is_none()) {
            Some(length) => {
                json!({ key: format!("{length} items"), "indexedVariables": length, "variablesReference": self.node(Node::Array(path.into())) })
            }
            None => {
                json!({ key: shown(variable, &machine.peek(handle)), "type": variable.value_type.to_string(), "variablesReference": 0 })
            }
        })
    }

    pub(super) fn variables(
        &mut self,
        Query {
            variables_reference,
            start,
            count,
        }: Query,
    ) -> Result<Json> {
        let (members, mut variables) = (self.members(variables_reference)?, Vec::new());
        for (name, member) in members
            .into_iter()
            .skip(start.unwrap_or(0))
            .take(count.filter(|&it| it > 0).unwrap_or(MAX_ITEMS))
        {
            let mut variable = match member {
                Member::Group(prefix) => {
                    json!({ "value": "", "variablesReference": self.node(Node::Group(prefix)) })
                }
                Member::Variable(path, place) => {
                    let mut variable = self.describe(&path, "value")?;
                    variable["evaluateName"] = path.into();
                    if let Some((id, address)) = place {
                        let thread = self.thread(id)?;
                        variable["memoryReference"] = inspect(&self.simulation, id, |it| {
                            Ok(reference(thread, it, address.into()))
                        })?
                        .into();
                    }
                    variable
                }
            };
            variable["name"] = name.into();
            variables.push(variable);
        }
        Ok(json!({ "variables": variables }))
    }

    pub(super) fn set_variable(
        &mut self,
        Assignment {
            variables_reference,
            name,
            value,
        }: Assignment,
    ) -> Result<Json> {
        let (path, value) = (
            self.path_within(variables_reference, &name)?,
            to_value(&self.session.evaluate(&mut self.simulation, &value, 1)?)?,
        );
        self.simulation
            .change(|craft| craft.machine.poke(craft.machine.handle(&path)?, value))?;
        self.describe(&path, "value")
    }

    /// A hover only looks a name up, as an expression could change the craft.
    pub(super) fn evaluate(
        &mut self,
        Expression {
            expression,
            frame_id,
            context,
        }: Expression,
    ) -> Result<Json> {
        let is_entry = context.as_deref() == Some("repl") && self.session.knows(expression.trim());
        match self
            .path_named(&expression, frame_id)?
            .filter(|_| !is_entry)
        {
            Some(path) => self.describe(&path, "result"),
            None if context.as_deref() == Some("hover") => {
                Err(Error::new("that is no register, symbol or path"))
            }
            None => {
                let value = self
                    .session
                    .evaluate(&mut self.simulation, &expression, 1)?;
                Ok(
                    json!({ "result": display(&self.simulation, value)?.unwrap_or_default(), "variablesReference": 0 }),
                )
            }
        }
    }

    pub(super) fn completions(&self, text: String, column: usize) -> Result<Json> {
        let typed: String = text
            .chars()
            .take(column.saturating_sub(self.first_column))
            .collect();
        let (start, names) = self.session.complete(&self.simulation.craft, &typed);
        let (start, length) = (
            typed[..start].chars().count() + self.first_column,
            typed[start..].chars().count(),
        );
        Ok(
            json!({ "targets": Vec::from_iter(names.iter().map(|name| json!({ "label": name, "start": start, "length": length }))) }),
        )
    }
}
