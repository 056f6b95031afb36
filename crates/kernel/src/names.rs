//! Paths: from dotted names to elements, ports and variables.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::element::ElementId;
use super::variable::Handle;
use super::wiring::{End, Wiring};
use flatsat_base::refuse;
use flatsat_base::{Error, Result};

const MAX_NAME_LENGTH: usize = 200;

#[derive(Clone, Default)]
pub(super) struct Names {
    elements: BTreeMap<String, ElementId>,
    /// Other names for the beginnings of paths.
    pub aliases: BTreeMap<String, String>,
}

/// `a.b.c`, `a.b`, `a`.
fn prefixes(path: &str) -> impl Iterator<Item = &str> {
    std::iter::once(path).chain(path.rmatch_indices('.').map(|(dot, _)| &path[..dot]))
}

pub(super) fn check_spelling(name: &str) -> Result<()> {
    let is_word = |word: &str| {
        !word.is_empty()
            && word
                .chars()
                .all(|c| c.is_alphanumeric() || "_-".contains(c))
    };
    if name.len() > MAX_NAME_LENGTH || !name.split('.').all(is_word) {
        refuse!(
            "`{name}` is not a name: use up to {MAX_NAME_LENGTH} letters, digits, `_` and `-`, with dots between parts"
        );
    }
    Ok(())
}

impl Names {
    pub fn check_new(&self, name: &str) -> Result<()> {
        check_spelling(name)?;
        if self.elements.contains_key(name)
            || prefixes(name).any(|prefix| self.aliases.contains_key(prefix))
        {
            refuse!("the name `{name}` is taken");
        }
        Ok(())
    }

    pub fn add(&mut self, name: &str, element: ElementId) {
        self.elements.insert(name.into(), element);
    }

    pub fn alias(&mut self, name: &str, path: &str, wiring: &Wiring) -> Result<()> {
        self.check_new(name)?;
        if self.under(name).next().is_some() {
            refuse!("the name `{name}` is taken");
        }
        let path = self.expand(path).into_owned();
        if self.under(&path).next().is_none() && self.variable(&path, wiring).is_err() {
            self.port(&path, wiring)?;
        }
        // An assembly's own aliases go with it.
        let inner = self.aliases.iter().filter_map(|(alias, target)| {
            Some((
                format!("{name}.{}", alias.strip_prefix(&path)?.strip_prefix('.')?),
                target.clone(),
            ))
        });
        let added: Vec<_> = inner.chain([(name.into(), path.clone())]).collect();
        self.aliases.extend(added);
        Ok(())
    }

    fn expand<'a>(&self, path: &'a str) -> Cow<'a, str> {
        let bare = path.split('[').next().unwrap_or(path);
        let found = prefixes(bare)
            .find_map(|prefix| Some((self.aliases.get(prefix)?, &path[prefix.len()..])));
        found.map_or(path.into(), |(target, rest)| {
            format!("{target}{rest}").into()
        })
    }

    fn under<'a>(&'a self, name: &'a str) -> impl Iterator<Item = ElementId> + 'a {
        let similar = self
            .elements
            .range(name.to_owned()..)
            .take_while(move |(other, _)| other.starts_with(name));
        similar
            .filter(|(other, _)| other.len() == name.len() || other[name.len()..].starts_with('.'))
            .map(|(_, id)| *id)
    }

    /// The element called `name`, or all those of the assembly called so.
    pub fn group(&self, name: &str) -> Result<Vec<ElementId>> {
        let members: Vec<_> = self.under(&self.expand(name)).collect();
        if members.is_empty() {
            Err(self.unknown(name))
        } else {
            Ok(members)
        }
    }

    pub fn element(&self, name: &str) -> Result<ElementId> {
        self.elements
            .get(&*self.expand(name))
            .copied()
            .ok_or_else(|| self.unknown(name))
    }

    fn unknown(&self, name: &str) -> Error {
        Error::unknown(
            "element",
            &self.expand(name),
            self.elements.keys().chain(self.aliases.keys()),
        )
    }

    /// Splits a path into its element and the position of its last part among that element's `members`.
    fn member<'a, I>(
        &self,
        what: &str,
        path: &str,
        members: impl Fn(ElementId) -> I,
    ) -> Result<(ElementId, usize)>
    where
        I: Iterator<Item = &'a String>,
    {
        let Some((owner, element)) =
            prefixes(path).find_map(|prefix| Some((prefix, *self.elements.get(prefix)?)))
        else {
            let exposed = self
                .aliases
                .keys()
                .filter(|alias| alias.rsplit_once('.').map(|a| a.0) == prefixes(path).nth(1));
            return Err(match path.rsplit_once('.') {
                Some((assembly, _)) if self.under(assembly).next().is_some() => {
                    Error::unknown(what, path, exposed)
                }
                Some((owner, _)) => self.unknown(owner),
                None => self.unknown(path),
            });
        };
        let name = path[owner.len()..].trim_start_matches('.');
        match members(element).position(|member| member == name) {
            Some(position) => Ok((element, position)),
            None => Err(Error::unknown(
                what,
                path,
                members(element).map(|member| format!("{owner}.{member}")),
            )),
        }
    }

    pub fn port(&self, path: &str, wiring: &Wiring) -> Result<End> {
        let ports = |element: ElementId| {
            wiring.elements[element]
                .ports()
                .iter()
                .map(|port| &port.name)
        };
        let (element, port) = self.member("port", &self.expand(path), ports)?;
        Ok(End { element, port })
    }

    pub fn variable(&self, path: &str, wiring: &Wiring) -> Result<Handle> {
        let expanded = self.expand(path.trim());
        let (name, index) = match expanded
            .strip_suffix(']')
            .and_then(|rest| rest.split_once('['))
        {
            Some((name, index)) => (name, Some(index.trim())),
            None => (&*expanded, None),
        };
        let variables = |element: ElementId| {
            wiring.elements[element]
                .variables()
                .iter()
                .map(|variable| &variable.name)
        };
        let (element, variable) = self.member("variable", name, variables)?;
        let Some(index) = index else {
            return Ok(Handle {
                element,
                variable,
                index: None,
            });
        };
        let Some(length) = wiring.elements[element].variables()[variable].length else {
            refuse!("`{name}` is not an array")
        };
        match whole_number(index) {
            Some(index) if index < length => Ok(Handle {
                element,
                variable,
                index: Some(index),
            }),
            _ => refuse!(
                "`{path}`: the index must be a number from 0 to {0} (0x{0:X})",
                length - 1
            ),
        }
    }
}

/// A number in decimal, or in hexadecimal after `0x`.
pub fn whole_number<T: TryFrom<i64>>(text: &str) -> Option<T> {
    let digits = text.strip_prefix("0x").or(text.strip_prefix("0X"));
    digits
        .map_or_else(|| text.parse(), |digits| i64::from_str_radix(digits, 16))
        .ok()?
        .try_into()
        .ok()
}
