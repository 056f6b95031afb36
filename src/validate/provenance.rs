//! What a flight was made from: each file, with what it gave and its hash.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::Request;
use super::flight::Flight;
use crate::executive::Host;
use crate::{Result, files};

/// Characters of a sequence's line that are shown.
const LONGEST_LINE: usize = 2_000;

#[derive(Clone)]
pub struct Ingredient {
    pub file: PathBuf,
    pub roles: Vec<&'static str>,
    /// `None` for a pipe, which cannot be read a second time.
    pub sha256: Option<String>,
    /// Those of a sequence.
    pub lines: Vec<String>,
}

/// Reads them before the flight, so that an edit made meanwhile is not taken for what was flown.
pub fn gather(request: &Request, host: &Host, flight: &Flight, dictionaries: &[PathBuf]) -> Result<Vec<Ingredient>> {
    let programs = host.world()?.programs.clone();
    let firmware = programs.iter().flat_map(|it| it.sources.iter().map(|source| &source.path).chain([&it.file]));
    let rules = flight.judge.rules.rules.iter().filter_map(|rule| Some(&rule.place.as_ref()?.file));
    let groups: [(_, Vec<&PathBuf>); 7] = [
        ("sequence", flight.files.iter().collect()),
        ("waivers", request.waivers.iter().collect()),
        ("starting state", request.from.iter().chain(&request.state).collect()),
        ("rules", rules.chain(&request.extra_scripts).collect()),
        ("dictionary", dictionaries.iter().collect()),
        ("firmware", firmware.collect()),
        ("craft", vec![&request.craft]),
    ];
    let mut roles = BTreeMap::<_, Vec<_>>::new();
    for (rank, (_, files)) in groups.iter().enumerate() {
        files.iter().for_each(|&file| roles.entry(file.clone()).or_default().push(rank));
    }
    host.files().into_iter().for_each(|file| _ = roles.entry(file).or_insert(vec![groups.len() - 1]));
    let mut ranked = Vec::from_iter(roles);
    ranked.sort_by_key(|(_, ranks)| ranks[0]);
    let ingredient = |(file, mut ranks): (PathBuf, Vec<usize>)| {
        ranks.dedup();
        let is_kept = files::is_kept(&file);
        Ok(Ingredient {
            sha256: is_kept.then(|| files::sha256(&file)).transpose()?,
            lines: if is_kept && ranks[0] == 0 { lines(&file)? } else { Vec::new() },
            roles: ranks.into_iter().map(|rank| groups[rank].0).collect(),
            file,
        })
    };
    ranked.into_iter().map(ingredient).collect()
}

fn lines(file: &Path) -> Result<Vec<String>> {
    let cut =
        |line: &str| line.char_indices().nth(LONGEST_LINE).map_or(line.into(), |(end, _)| format!("{}…", &line[..end]));
    Ok(files::read_text(file)?.lines().map(cut).collect())
}
