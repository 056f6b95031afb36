//! Tab completion in the shell: of functions and variables in code, and of the craft's paths and
//! symbols within quotes.
//!
//! A *path* is a dotted name of a part of the craft, such as `cpu.d`. A *symbol* is a name in a
//! processor's program, and an *alias* is a second name that a script has given to a path.

use std::collections::BTreeSet;

use flatsat_executive::Craft;

use super::{Session, help};
use crate::selection::member_paths;

impl Session {
    /// Completes the word with which `line` ends. It gives the byte at which that word starts, and
    /// all that the word could become.
    pub fn complete(&self, craft: &Craft, line: &str) -> (usize, Vec<String>) {
        // Split at its quotation marks, the line has code and quoted text in turn. An even number
        // of pieces means that the last quotation is still open.
        let pieces: Vec<&str> = line.split(['"', '`']).collect();
        let is_in_quotes = pieces.len().is_multiple_of(2);

        let is_in_word = |character: char| {
            character.is_alphanumeric() || character == '_' || (is_in_quotes && character == '.')
        };
        let mut word_start = line.trim_end_matches(is_in_word).len();
        // In a range such as `FIRST..LAST`, only the last name is completed.
        if let Some(dots) = line[word_start..].rfind("..") {
            word_start += dots + "..".len();
        }
        let word = &line[word_start..];

        let mut candidates = if is_in_quotes {
            quoted_candidates(craft, &pieces, word)
        } else {
            let calls = help::functions().map(|name| format!("{name}("));
            calls.chain(self.workspace.names()).collect()
        };
        candidates.retain(|candidate| {
            let opening = candidate.get(..word.len());
            opening.is_some_and(|opening| opening.eq_ignore_ascii_case(word))
        });
        (word_start, candidates.into_iter().collect())
    }
}

/// What could stand in the open quotes with which a line ends. `pieces` is the line, split at its
/// quotation marks.
fn quoted_candidates(craft: &Craft, pieces: &[&str], word: &str) -> BTreeSet<String> {
    let open_text = pieces[pieces.len() - 1];
    // In `"cpu[`, only a symbol of `cpu` can follow.
    if let Some((owner, _)) = open_text.split_once('[') {
        return symbols(craft, owner);
    }
    let mut candidates = paths(craft, word);
    // In `break_at("cpu", "`, a symbol of the first argument can follow too.
    if let [_, first_argument, _, _, ..] = pieces {
        candidates.extend(symbols(craft, first_argument));
    }
    candidates
}

/// The symbols of the processor that `owner` names, or of the processors that reach that memory.
fn symbols(craft: &Craft, owner: &str) -> BTreeSet<String> {
    let processor = craft.processor(owner).ok();
    let memory = match craft.handle(owner) {
        Ok(contents) => Some(contents.element()),
        Err(_) => craft.machine.element(owner).ok(),
    };
    let mut symbols = BTreeSet::new();
    // Each processor has a listing, with its memory map and the programs that it can run.
    for (&id, listing) in &craft.directory().listings {
        let reaches_memory = listing
            .map
            .iter()
            .any(|(_, target)| memory == Some(*target));
        if processor == Some(id) || reaches_memory {
            for program in &listing.programs {
                symbols.extend(program.symbols.keys().cloned());
            }
        }
    }
    symbols
}

/// The paths that go one level further than the last dot of `word`.
fn paths(craft: &Craft, word: &str) -> BTreeSet<String> {
    let machine = &craft.machine;
    let typed_parent = word.trim_end_matches(|character| character != '.');

    // The typed parent may begin with an alias. The craft's own paths use the name that the alias
    // stands for, so look under that name too.
    let mut parents = vec![typed_parent.to_owned()];
    for (alias, target) in machine.aliases() {
        if let Some(rest) = typed_parent.strip_prefix(alias)
            && rest.starts_with('.')
        {
            parents.push(format!("{target}{rest}"));
        }
    }

    let members = (0..machine.elements().len()).flat_map(|id| member_paths(craft, id));
    let mut paths = BTreeSet::new();
    for path in machine.aliases().keys().cloned().chain(members) {
        for parent in &parents {
            if let Some(rest) = path.strip_prefix(parent)
                && let Some(child) = rest.split('.').next()
            {
                paths.insert(format!("{typed_parent}{child}"));
            }
        }
    }
    paths
}
