//! What a flight was made from: each file, with what it gave and its hash.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::flight::Flight;
use super::{Request, Validation};
use flatsat_base::{Result, files};
use flatsat_executive::{Simulation, checkpoint::files_of_elements};

/// Characters of a sequence's line that are shown.
const LONGEST_LINE: usize = 2_000;

const SEQUENCE: &str = "sequence";

pub struct Ingredient {
    pub file: PathBuf,
    pub roles: Vec<&'static str>,
    /// `None` for a pipe, which cannot be read a second time.
    pub sha256: Option<String>,
    /// Those of a sequence.
    pub lines: Vec<String>,
}

/// Each file with what it gave.
pub type Roles = Vec<(PathBuf, Vec<&'static str>)>;

pub fn roles(
    request: &Request,
    simulation: &mut Simulation,
    flight: &Flight,
    dictionaries: &[PathBuf],
) -> Result<Roles> {
    let of_elements = files_of_elements(&mut simulation.craft.machine)?;
    let programs = simulation.craft.programs.clone();
    let firmware = programs.iter().flat_map(|it| {
        it.sources
            .iter()
            .map(|source| &source.path)
            .chain([&it.file])
    });
    let rules = flight
        .judge
        .rules
        .rules
        .iter()
        .filter_map(|rule| Some(&rule.place.as_ref()?.file));
    let groups: [(_, Vec<&PathBuf>); 7] = [
        (SEQUENCE, flight.files.iter().collect()),
        ("waivers", request.waivers.iter().collect()),
        (
            "starting state",
            request.from.iter().chain(&request.state).collect(),
        ),
        ("rules", rules.chain(&request.extra_scripts).collect()),
        ("dictionary", dictionaries.iter().collect()),
        ("firmware", firmware.collect()),
        (
            "craft",
            of_elements.iter().chain([&request.craft]).collect(),
        ),
    ];
    let mut roles = BTreeMap::<_, Vec<_>>::new();
    for (rank, (_, files)) in groups.iter().enumerate() {
        files
            .iter()
            .for_each(|&file| roles.entry(file.clone()).or_default().push(rank));
    }
    simulation
        .scripts
        .files()
        .into_iter()
        .for_each(|file| _ = roles.entry(file).or_insert(vec![groups.len() - 1]));
    let mut ranked = Vec::from_iter(roles);
    ranked.sort_by_key(|(_, ranks)| ranks[0]);
    ranked.iter_mut().for_each(|(_, ranks)| ranks.dedup());
    Ok(ranked
        .into_iter()
        .map(|(file, ranks)| (file, ranks.into_iter().map(|rank| groups[rank].0).collect()))
        .collect())
}

impl Validation {
    /// Those of its files that can be read again.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.roles
            .iter()
            .map(|(file, _)| file)
            .filter(|file| files::is_kept(file))
    }

    /// The SHA-256 that each of them has now.
    pub fn hashes(&self) -> Result<Vec<(PathBuf, String)>> {
        self.files()
            .map(|file| Ok((file.clone(), files::sha256(file)?)))
            .collect()
    }

    pub(super) fn ingredients(&self) -> Result<Vec<Ingredient>> {
        let ingredient = |(file, roles): (PathBuf, Vec<&'static str>)| {
            let is_kept = files::is_kept(&file);
            let lines = if is_kept && roles[0] == SEQUENCE {
                lines(&file)?
            } else {
                Vec::new()
            };
            Ok(Ingredient {
                sha256: is_kept.then(|| files::sha256(&file)).transpose()?,
                lines,
                roles,
                file,
            })
        };
        self.roles.iter().cloned().map(ingredient).collect()
    }
}

fn lines(file: &Path) -> Result<Vec<String>> {
    let cut = |line: &str| {
        line.char_indices()
            .nth(LONGEST_LINE)
            .map_or(line.into(), |(end, _)| format!("{}…", &line[..end]))
    };
    Ok(files::read_text(file)?.lines().map(cut).collect())
}
