//! The files that a flight was made from, each with the part that it played and with its hash.
//!
//! A *flight* is one run of the emulated spacecraft, the *craft*, under its flight rules. The
//! *starting state* is the set of values that the user gives variables at time zero, when the
//! sequences start. A *waiver* is the user's written acceptance of one violation of a rule.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use flatsat_base::{Result, files};
use flatsat_executive::Simulation;
use flatsat_executive::checkpoint::files_of_elements;

use crate::flight::Flight;
use crate::{FlightSpec, Validation};

/// A longer line of a sequence is cut off on the report's page.
const MAX_LINE_CHARACTERS: usize = 2_000;

/// The parts that a file can play, in the order in which the report's page lists them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum FileRole {
    Sequence,
    Waivers,
    StartingState,
    Rules,
    Dictionary,
    Firmware,
    Craft,
}

impl FileRole {
    fn name(self) -> &'static str {
        match self {
            Self::Sequence => "sequence",
            Self::Waivers => "waivers",
            Self::StartingState => "starting state",
            Self::Rules => "rules",
            Self::Dictionary => "dictionary",
            Self::Firmware => "firmware",
            Self::Craft => "craft",
        }
    }
}

/// A file that a flight was made from.
#[derive(Clone)]
pub struct InputFile {
    pub path: PathBuf,
    roles: BTreeSet<FileRole>,
    /// `None` until the file has been read for the report, and for a pipe, which cannot be read a
    /// second time.
    pub sha256: Option<String>,
    /// The text of a sequence, once it has been read for the report.
    pub lines: Vec<String>,
}

impl InputFile {
    pub fn role_names(&self) -> String {
        let names: Vec<&str> = self.roles.iter().map(|role| role.name()).collect();
        names.join(", ")
    }
}

/// Lists a flight's files in the order of their first roles, and then of their paths.
pub fn input_files(
    spec: &FlightSpec,
    simulation: &mut Simulation,
    flight: &Flight,
    dictionary_files: BTreeSet<PathBuf>,
) -> Result<Vec<InputFile>> {
    let mut roles_by_path = BTreeMap::<PathBuf, BTreeSet<FileRole>>::new();
    let mut add = |role, path: &PathBuf| {
        roles_by_path.entry(path.clone()).or_default().insert(role);
    };
    for path in &flight.files {
        add(FileRole::Sequence, path);
    }
    for path in &spec.waivers {
        add(FileRole::Waivers, path);
    }
    for path in spec.from.iter().chain(&spec.state) {
        add(FileRole::StartingState, path);
    }
    for path in spec.extra_scripts() {
        add(FileRole::Rules, path);
    }
    for rule in flight.checker.rules() {
        if let Some(location) = &rule.location {
            add(FileRole::Rules, &location.file);
        }
    }
    for path in &dictionary_files {
        add(FileRole::Dictionary, path);
    }
    for program in &simulation.craft.programs {
        add(FileRole::Firmware, &program.file);
        for source in &program.sources {
            add(FileRole::Firmware, &source.path);
        }
    }
    add(FileRole::Craft, &spec.craft);
    for path in files_of_elements(&mut simulation.craft.machine)? {
        add(FileRole::Craft, &path);
    }
    // Any other file that a script has read counts as part of the craft.
    for path in simulation.scripts.files() {
        roles_by_path
            .entry(path)
            .or_insert([FileRole::Craft].into());
    }

    let mut inputs = Vec::new();
    for (path, roles) in roles_by_path {
        inputs.push(InputFile {
            path,
            roles,
            sha256: None,
            lines: Vec::new(),
        });
    }
    inputs.sort_by_key(|input| input.roles.first().copied());
    Ok(inputs)
}

impl Validation {
    /// The files that the flight was made from, apart from pipes, which cannot be read again.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        let paths = self.input_files.iter().map(|input| &input.path);
        paths.filter(|path| files::can_be_read_twice(path))
    }

    /// Each of the [files](Self::files), with the SHA-256 that it has now.
    pub fn file_hashes(&self) -> Result<Vec<(PathBuf, String)>> {
        let mut hashes = Vec::new();
        for path in self.files() {
            hashes.push((path.clone(), files::sha256(path)?));
        }
        Ok(hashes)
    }

    /// The input files, with the hashes and the lines that they have now.
    pub(crate) fn read_input_files(&self) -> Result<Vec<InputFile>> {
        let mut inputs = self.input_files.clone();
        for input in &mut inputs {
            if !files::can_be_read_twice(&input.path) {
                continue;
            }
            if input.roles.contains(&FileRole::Sequence) {
                input.lines = read_lines(&input.path)?;
            }
            input.sha256 = Some(files::sha256(&input.path)?);
        }
        Ok(inputs)
    }
}

fn read_lines(path: &Path) -> Result<Vec<String>> {
    let shortened = |line: &str| match line.char_indices().nth(MAX_LINE_CHARACTERS) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.into(),
    };
    Ok(files::read_text(path)?.lines().map(shortened).collect())
}
