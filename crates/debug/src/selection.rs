//! Choosing variables and ports by path.

use std::collections::BTreeSet;

use wildmatch::WildMatch;

use flatsat_base::Result;
use flatsat_base::refuse;
use flatsat_executive::Craft;
use flatsat_kernel::{Addresses, ElementId};

/// A path that a user gave: an element, an assembly, a variable, a port, some items of an array, or any of those with
/// `*` for any characters.
pub struct Pattern {
    /// Whole paths, and for an element or an assembly what its members' begin with.
    names: Vec<String>,
    items: Option<Addresses>,
}

/// The paths of an element's variables, and then of its ports.
fn members(craft: &Craft, id: ElementId) -> impl Iterator<Item = String> {
    let element = &craft.machine.elements()[id];
    let names = element
        .variables()
        .iter()
        .map(|it| &it.name)
        .chain(element.ports().iter().map(|it| &it.name));
    names.map(|member| format!("{}.{member}", element.name))
}

impl Pattern {
    pub fn new(craft: &Craft, text: &str) -> Result<Self> {
        let (machine, full) = (&craft.machine, craft.full_name(text.trim()));
        let (name, is_indexed) = full
            .split_once('[')
            .map_or((&*full, false), |(name, _)| (name, true));
        let whole = |names| Ok(Self { names, items: None });
        if name.contains(['*', '?']) && !is_indexed {
            let patterns = [WildMatch::new(name), WildMatch::new(&format!("{name}.*"))];
            let is_meant = |path: &String| patterns.iter().any(|pattern| pattern.matches(path));
            let names: Vec<_> = (0..machine.elements().len())
                .flat_map(|id| members(craft, id))
                .filter(is_meant)
                .collect();
            if names.is_empty() {
                refuse!("no path fits `{text}`");
            }
            return whole(names);
        }
        if is_indexed {
            return Self::of_items(craft, name, text);
        }
        match (
            machine.group(name),
            machine.handle(name),
            machine.port(name),
        ) {
            (Ok(group), ..) => whole(
                group
                    .into_iter()
                    .map(|id| format!("{}.", machine.elements()[id].name))
                    .collect(),
            ),
            (_, Ok(variable), _) => whole(vec![machine.path_of(variable)]),
            (.., Ok(port)) => whole(vec![machine.path(port)]),
            (Err(error), ..) if !name.contains('.') => Err(error),
            (_, Err(error), _) => Err(error),
        }
    }

    fn of_items(craft: &Craft, name: &str, text: &str) -> Result<Self> {
        let array = craft
            .machine
            .handle(name)
            .ok()
            .filter(|&handle| !craft.machine.variable(handle).is_contents());
        if let Some(array) = array {
            let item = craft.handle(text)?.index().map(Addresses::one);
            return Ok(Self {
                names: vec![craft.machine.path_of(array)],
                items: item,
            });
        }
        match &craft.addressed(text)?[..] {
            [(memory, items)] if craft.machine.elements()[*memory].memory_size().is_some() => {
                Ok(Self {
                    names: vec![format!("{}.data", craft.machine.elements()[*memory].name)],
                    items: Some(items.clone()),
                })
            }
            _ => refuse!("`{text}` is not within one memory"),
        }
    }

    /// The items that it chooses of the variable or port at `path`. A scalar is item 0.
    pub fn choose(&self, path: &str) -> Option<Addresses> {
        let is_meant = |name: &String| {
            name == path
                || name.ends_with('.')
                    && path.strip_prefix(name).is_some_and(|it| !it.contains('.'))
        };
        self.names
            .iter()
            .any(is_meant)
            .then(|| self.items.clone().unwrap_or_else(Addresses::all))
    }

    /// Whether it is one variable or port, and not a group of them.
    pub fn is_single(&self) -> bool {
        matches!(&self.names[..], [name] if !name.ends_with('.'))
    }
}

/// The items that any of the patterns chooses.
pub fn chosen<'a>(patterns: impl IntoIterator<Item = &'a Pattern>, path: &str) -> Addresses {
    patterns
        .into_iter()
        .filter_map(|pattern| pattern.choose(path))
        .flat_map(|items| items.ranges().to_vec())
        .collect()
}

/// The processors that `names` choose, in the order of their creation.
pub fn processors(craft: &Craft, names: &[String]) -> Result<BTreeSet<ElementId>> {
    let mut all = BTreeSet::new();
    for name in names {
        let (pattern, directory) = (Pattern::new(craft, name)?, craft.directory());
        let is_chosen =
            |id: &ElementId| members(craft, *id).all(|path| pattern.choose(&path).is_some());
        let own: Vec<_> = directory
            .listings
            .keys()
            .copied()
            .filter(is_chosen)
            .collect();
        if own.is_empty() {
            refuse!("`{name}` is not a processor, and has none");
        }
        all.extend(own);
    }
    Ok(all)
}
