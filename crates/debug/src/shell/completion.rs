//! Completion: functions and variables in code, and paths and symbols within quotes.

use std::collections::BTreeSet;

use super::{Session, help};
use flatsat_executive::Craft;

impl Session {
    /// Where the word starts with which `line` ends, and what it could become.
    pub fn complete(&self, craft: &Craft, line: &str) -> (usize, Vec<String>) {
        let pieces: Vec<_> = line.split(['"', '`']).collect();
        let is_quoted = pieces.len().is_multiple_of(2);
        let is_in_word = |c: char| c.is_alphanumeric() || c == '_' || is_quoted && c == '.';
        let start = line.trim_end_matches(is_in_word).len();
        let start = start + line[start..].rfind("..").map_or(0, |dots| dots + 2);
        let (word, mut names) = (&line[start..], BTreeSet::new());
        if is_quoted {
            let indexed = pieces[pieces.len() - 1]
                .split_once('[')
                .map(|(name, _)| name);
            let owner = indexed.or(pieces.get(1).copied().filter(|_| pieces.len() > 2));
            names.extend(owner.into_iter().flat_map(|owner| symbols(craft, owner)));
            names.extend(
                indexed
                    .is_none()
                    .then(|| paths(craft, word))
                    .into_iter()
                    .flatten(),
            );
        } else {
            names.extend(
                help::functions()
                    .map(|name| format!("{name}("))
                    .chain(self.workspace.names()),
            );
        }
        names.retain(|name| {
            name.get(..word.len())
                .is_some_and(|opening| opening.eq_ignore_ascii_case(word))
        });
        (start, names.into_iter().collect())
    }
}

/// Those of the processor that is named, or that reaches the memory.
fn symbols(craft: &Craft, owner: &str) -> Vec<String> {
    let (directory, processor) = (craft.directory(), craft.processor(owner).ok());
    let memory = craft
        .handle(owner)
        .map(|it| it.element())
        .or_else(|_| craft.machine.element(owner))
        .ok();
    let listings = directory.listings.iter().filter(|(id, listing)| {
        processor == Some(**id)
            || listing
                .map
                .iter()
                .any(|(_, target)| memory == Some(*target))
    });
    listings
        .flat_map(|(_, listing)| &listing.programs)
        .flat_map(|program| program.symbols.keys().cloned())
        .collect()
}

/// The names one level below the part of `word` that is whole.
fn paths(craft: &Craft, word: &str) -> Vec<String> {
    let (machine, parent) = (
        &craft.machine,
        &word[..word.rfind('.').map_or(0, |dot| dot + 1)],
    );
    let mut all: Vec<_> = machine.aliases().keys().cloned().collect();
    for element in machine.elements() {
        let members = element
            .variables()
            .iter()
            .map(|it| &it.name)
            .chain(element.ports().iter().map(|it| &it.name));
        all.extend(members.map(|member| format!("{}.{member}", element.name)));
    }
    let aliased = machine.aliases().iter().filter_map(|(alias, target)| {
        parent
            .strip_prefix(alias)
            .filter(|rest| rest.starts_with('.'))
            .map(|rest| format!("{target}{rest}"))
    });
    let parents: Vec<_> = aliased.chain([parent.into()]).collect();
    let below = all.iter().flat_map(|path| {
        parents
            .iter()
            .filter_map(move |parent| path.strip_prefix(parent))
    });
    below
        .map(|rest| format!("{parent}{}", rest.split('.').next().unwrap_or(rest)))
        .collect()
}
