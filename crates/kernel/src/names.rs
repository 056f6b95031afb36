//! Resolves dotted paths, such as `cds.cpu.r[3]`, to elements, ports and variables.
//!
//! An **assembly** is all the elements whose names begin with the same parts, such as `cds`. An
//! **alias** is another name for the beginning of a path.

use std::borrow::Cow;
use std::collections::BTreeMap;

use flatsat_base::{Error, Result, refuse};

use crate::element::ElementId;
use crate::variable::Handle;
use crate::wiring::{End, Wiring};

/// The longest name, in bytes.
const MAX_NAME_LENGTH: usize = 200;

/// The names of a craft's elements, and its aliases.
#[derive(Clone, Default)]
pub(crate) struct Names {
    elements: BTreeMap<String, ElementId>,
    /// Each alias, with the path that it stands for.
    pub aliases: BTreeMap<String, String>,
}

/// For `a.b.c`, gives `a.b.c`, `a.b` and `a`.
fn prefixes(path: &str) -> impl Iterator<Item = &str> {
    std::iter::once(path).chain(path.rmatch_indices('.').map(|(dot, _)| &path[..dot]))
}

/// A path without its last part.
fn parent(path: &str) -> Option<&str> {
    prefixes(path).nth(1)
}

pub(crate) fn check_spelling(name: &str) -> Result<()> {
    let is_allowed = |character: char| character.is_alphanumeric() || "_-".contains(character);
    let is_word = |word: &str| !word.is_empty() && word.chars().all(is_allowed);
    if name.len() > MAX_NAME_LENGTH || !name.split('.').all(is_word) {
        refuse!(
            "`{name}` is not a name: use up to {MAX_NAME_LENGTH} letters, digits, `_` and `-`, \
             with dots between parts"
        );
    }
    Ok(())
}

impl Names {
    /// Checks that `name` is well spelt and is free for a new element or alias.
    pub fn check_new(&self, name: &str) -> Result<()> {
        check_spelling(name)?;
        let is_hidden_by_alias = prefixes(name).any(|prefix| self.aliases.contains_key(prefix));
        if self.elements.contains_key(name) || is_hidden_by_alias {
            refuse!("the name `{name}` is taken");
        }
        Ok(())
    }

    pub fn add_element(&mut self, name: &str, element: ElementId) {
        self.elements.insert(name.into(), element);
    }

    pub fn add_alias(&mut self, name: &str, path: &str, wiring: &Wiring) -> Result<()> {
        self.check_new(name)?;
        if self.is_group(name) {
            refuse!("the name `{name}` is taken");
        }
        let path = self.expand_alias(path).into_owned();
        if !self.is_group(&path) && self.variable(&path, wiring).is_err() {
            self.port(&path, wiring)?;
        }
        // The aliases inside an assembly are reached through its new name too.
        let assembly_prefix = format!("{path}.");
        let mut added = Vec::new();
        for (alias, target) in &self.aliases {
            if let Some(inner_name) = alias.strip_prefix(&assembly_prefix) {
                added.push((format!("{name}.{inner_name}"), target.clone()));
            }
        }
        self.aliases.extend(added);
        self.aliases.insert(name.into(), path);
        Ok(())
    }

    /// Replaces the longest alias with which `path` begins.
    fn expand_alias<'a>(&self, path: &'a str) -> Cow<'a, str> {
        let without_index = path.split('[').next().unwrap_or(path);
        for prefix in prefixes(without_index) {
            if let Some(target) = self.aliases.get(prefix) {
                return format!("{target}{}", &path[prefix.len()..]).into();
            }
        }
        path.into()
    }

    /// The element called `name`, and the elements whose names go on from it with a dot.
    fn elements_under<'a>(&'a self, name: &'a str) -> impl Iterator<Item = ElementId> + 'a {
        let from_name_on = self.elements.range(name.to_owned()..);
        from_name_on
            .map_while(move |(full_name, id)| Some((full_name.strip_prefix(name)?, *id)))
            .filter(|(rest, _)| rest.is_empty() || rest.starts_with('.'))
            .map(|(_, id)| id)
    }

    /// Whether `name` is an element or an assembly.
    fn is_group(&self, name: &str) -> bool {
        self.elements_under(name).next().is_some()
    }

    /// The element called `name`, or all the elements of the assembly called so.
    pub fn group(&self, name: &str) -> Result<Vec<ElementId>> {
        let members: Vec<_> = self.elements_under(&self.expand_alias(name)).collect();
        if members.is_empty() {
            return Err(self.unknown_element(name));
        }
        Ok(members)
    }

    pub fn element(&self, name: &str) -> Result<ElementId> {
        let found = self.elements.get(&*self.expand_alias(name));
        found.copied().ok_or_else(|| self.unknown_element(name))
    }

    fn unknown_element(&self, name: &str) -> Error {
        let known = self.elements.keys().chain(self.aliases.keys());
        Error::unknown("element", &self.expand_alias(name), known)
    }

    /// Finds the element with whose name `path` begins, and the position of the rest of the path
    /// among that element's `member_names`. `noun` is "port" or "variable".
    fn find_member<'a, I: Iterator<Item = &'a String>>(
        &self,
        noun: &str,
        path: &str,
        member_names: impl Fn(ElementId) -> I,
    ) -> Result<(ElementId, usize)> {
        let owner = prefixes(path).find_map(|prefix| self.elements.get_key_value(prefix));
        let Some((element_name, &element)) = owner else {
            return Err(self.explain_missing_owner(noun, path));
        };
        let wanted = path[element_name.len()..].trim_start_matches('.');
        let Some(position) = member_names(element).position(|name| name == wanted) else {
            let known = member_names(element).map(|name| format!("{element_name}.{name}"));
            return Err(Error::unknown(noun, path, known));
        };
        Ok((element, position))
    }

    /// The error for the path of a port or a variable that begins with no element's name.
    fn explain_missing_owner(&self, noun: &str, path: &str) -> Error {
        match parent(path) {
            Some(assembly) if self.is_group(assembly) => {
                let exposed = self
                    .aliases
                    .keys()
                    .filter(|alias| parent(alias) == Some(assembly));
                Error::unknown(noun, path, exposed)
            }
            Some(element_name) => self.unknown_element(element_name),
            None => self.unknown_element(path),
        }
    }

    pub fn port(&self, path: &str, wiring: &Wiring) -> Result<End> {
        let port_names = |element: ElementId| {
            wiring.elements[element]
                .ports()
                .iter()
                .map(|port| &port.name)
        };
        let (element, port) = self.find_member("port", &self.expand_alias(path), port_names)?;
        Ok(End { element, port })
    }

    pub fn variable(&self, path: &str, wiring: &Wiring) -> Result<Handle> {
        let expanded = self.expand_alias(path.trim());
        let (name, index_text) = split_index(&expanded);
        let variable_names = |element: ElementId| {
            wiring.elements[element]
                .variables()
                .iter()
                .map(|variable| &variable.name)
        };
        let (element, variable) = self.find_member("variable", name, variable_names)?;
        let whole = Handle {
            element,
            variable,
            index: None,
        };
        let Some(index_text) = index_text else {
            return Ok(whole);
        };
        let Some(length) = wiring.elements[element].variables()[variable].length else {
            refuse!("`{name}` is not an array")
        };
        match whole_number(index_text) {
            Some(index) if index < length => Ok(Handle {
                index: Some(index),
                ..whole
            }),
            _ => {
                let last = length - 1;
                refuse!("`{path}`: the index must be a number from 0 to {last} (0x{last:X})")
            }
        }
    }
}

/// Splits `cpu.r[3]` into `cpu.r` and `3`.
fn split_index(path: &str) -> (&str, Option<&str>) {
    match path.strip_suffix(']').and_then(|rest| rest.split_once('[')) {
        Some((name, index)) => (name, Some(index.trim())),
        None => (path, None),
    }
}

/// Reads a number as the index in a path is written: in decimal, or in hexadecimal after `0x`.
pub fn whole_number<T: TryFrom<i64>>(text: &str) -> Option<T> {
    let number = match text.strip_prefix("0x").or(text.strip_prefix("0X")) {
        Some(digits) => i64::from_str_radix(digits, 16),
        None => text.parse(),
    };
    number.ok()?.try_into().ok()
}
