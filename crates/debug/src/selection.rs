//! Choosing variables, ports and processors by the paths that users give to traces and to `diff`.
//!
//! A *path* is a dotted name, such as `cpu.r[3]`. An *element* is one part of the craft, an
//! *assembly* is a named group of elements, and an element's *members* are its variables and ports.

use std::collections::BTreeSet;

use flatsat_base::{Error, Result, refuse};
use flatsat_executive::Craft;
use flatsat_executive::symbols::parse_range;
use flatsat_kernel::{Addresses, ElementId, Handle, whole_number};
use wildmatch::WildMatch;

/// A path that a user gave, resolved against a craft.
///
/// The user can name an element, an assembly, a variable, a port, or some items of an array. In a
/// name, `*` stands for any characters and `?` for one.
pub struct Pattern {
    names: Vec<Name>,
    /// The items that were named in brackets. `None` means all of them.
    items: Option<Addresses>,
}

enum Name {
    /// The path of one variable or port.
    Member(String),
    /// The name of an element, which stands for all of its variables and ports.
    Element(String),
}

impl Name {
    fn covers(&self, path: &str) -> bool {
        match self {
            Self::Member(member) => member == path,
            Self::Element(element) => {
                let parent = path.rsplit_once('.').map(|(parent, _)| parent);
                parent == Some(element)
            }
        }
    }
}

/// The paths of an element's variables, and then of its ports.
pub fn member_paths(craft: &Craft, id: ElementId) -> impl Iterator<Item = String> {
    let element = &craft.machine.elements()[id];
    let variables = element.variables().iter().map(|variable| &variable.name);
    let ports = element.ports().iter().map(|port| &port.name);
    variables
        .chain(ports)
        .map(|member| format!("{}.{member}", element.name))
}

impl Pattern {
    /// Resolves `text`, and refuses it if it names nothing.
    pub fn new(craft: &Craft, text: &str) -> Result<Self> {
        let full_name = craft.full_name(text.trim());
        if let Some((array_name, _)) = full_name.split_once('[') {
            return Self::of_items(craft, array_name, text);
        }
        let names = if full_name.contains(['*', '?']) {
            matching_members(craft, &full_name)
        } else {
            resolve_name(craft, &full_name)?
        };
        if names.is_empty() {
            refuse!("no path fits `{text}`");
        }
        Ok(Self { names, items: None })
    }

    /// Resolves text with brackets: items of an array, or addresses within one memory.
    fn of_items(craft: &Craft, array_name: &str, text: &str) -> Result<Self> {
        let machine = &craft.machine;
        // A memory's contents are left to the second case, which also takes symbols.
        if let Ok(array) = machine.handle(array_name)
            && !machine.variable(array).is_contents()
        {
            return Ok(Self {
                names: vec![Name::Member(machine.path_of(array))],
                items: items_of_array(craft, array, text)?,
            });
        }
        if let [(id, addresses)] = &craft.addressed(text)?[..]
            && let memory = &machine.elements()[*id]
            && memory.memory_size().is_some()
        {
            return Ok(Self {
                names: vec![Name::Member(format!("{}.data", memory.name))],
                items: Some(addresses.clone()),
            });
        }
        refuse!("`{text}` is not within one memory")
    }

    /// The items that the pattern chooses of the variable or port at `path`, or `None` if it does
    /// not name that path. A value that is no array is item 0.
    pub fn choose(&self, path: &str) -> Option<Addresses> {
        if !self.names.iter().any(|name| name.covers(path)) {
            return None;
        }
        Some(self.items.clone().unwrap_or_else(Addresses::all))
    }

    /// Whether the pattern is one variable or port, and not a group of them.
    pub fn is_single(&self) -> bool {
        matches!(&self.names[..], [Name::Member(_)])
    }
}

/// The item, or the range of items, that `text` names in brackets after the name of `array`.
fn items_of_array(craft: &Craft, array: Handle, text: &str) -> Result<Option<Addresses>> {
    let (_, after_bracket) = text.trim().split_once('[').unwrap_or_default();
    let Some(range_text) = after_bracket
        .strip_suffix(']')
        .filter(|inside| inside.contains(".."))
    else {
        return Ok(craft.handle(text)?.index().map(Addresses::one));
    };
    let length = craft.machine.variable(array).length.unwrap_or(0);
    let out_of_range = || Error::new(format!("`{text}` is not within the array's {length} items"));
    let read_bound = |bound: &str| match whole_number(bound.trim()) {
        Some(index) if index <= length => Ok(index),
        _ => Err(out_of_range()),
    };
    let range = parse_range(range_text, &read_bound)?;
    if range.end > length {
        return Err(out_of_range());
    }
    Ok(Some(Addresses::from_iter([range])))
}

/// The variables and ports that match a name with wildcards, or that lie under a match.
fn matching_members(craft: &Craft, wildcard: &str) -> Vec<Name> {
    let whole_path = WildMatch::new(wildcard);
    let parent_path = WildMatch::new(&format!("{wildcard}.*"));
    (0..craft.machine.elements().len())
        .flat_map(|id| member_paths(craft, id))
        .filter(|path| whole_path.matches(path) || parent_path.matches(path))
        .map(Name::Member)
        .collect()
}

/// Tries a name as an element or assembly, then as a variable, and then as a port.
fn resolve_name(craft: &Craft, name: &str) -> Result<Vec<Name>> {
    let machine = &craft.machine;
    let no_such_element = match machine.group(name) {
        Ok(group) => {
            let element_name = |id: ElementId| Name::Element(machine.elements()[id].name.clone());
            return Ok(group.into_iter().map(element_name).collect());
        }
        Err(error) => error,
    };
    let no_such_variable = match machine.handle(name) {
        Ok(variable) => return Ok(vec![Name::Member(machine.path_of(variable))]),
        Err(error) => error,
    };
    if let Ok(port) = machine.port(name) {
        return Ok(vec![Name::Member(machine.path(port))]);
    }
    // Each error suggests similar names of its own kind. A name with a dot was most likely meant as
    // a variable, and any other as an element.
    if name.contains('.') {
        Err(no_such_variable)
    } else {
        Err(no_such_element)
    }
}

/// The items of the variable or port at `path` that any of the patterns chooses.
pub fn chosen<'a>(patterns: impl IntoIterator<Item = &'a Pattern>, path: &str) -> Addresses {
    patterns
        .into_iter()
        .filter_map(|pattern| pattern.choose(path))
        .flat_map(|items| items.ranges().to_vec())
        .collect()
}

/// The processors that `names` choose, in the order of their creation. A name must choose at least
/// one whole processor.
pub fn processors(craft: &Craft, names: &[String]) -> Result<BTreeSet<ElementId>> {
    let directory = craft.directory();
    let mut processors = BTreeSet::new();
    for name in names {
        let pattern = Pattern::new(craft, name)?;
        let mut has_processor = false;
        // The keys of `listings` are the craft's processors.
        for &id in directory.listings.keys() {
            if member_paths(craft, id).all(|path| pattern.choose(&path).is_some()) {
                processors.insert(id);
                has_processor = true;
            }
        }
        if !has_processor {
            refuse!("`{name}` is not a processor, and has none");
        }
    }
    Ok(processors)
}
