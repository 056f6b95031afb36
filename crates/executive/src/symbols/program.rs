//! What one `load` has put into a memory.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use flatsat_base::files;
use flatsat_formats::image::{Image, Segment};
use flatsat_kernel::{Addresses, ElementId};

/// Its addresses are those that its processor's instructions use, except in `loaded`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Program {
    pub memory: ElementId,
    pub file: PathBuf,
    /// Of what it put there, in hexadecimal.
    pub sha256: String,
    /// The memory's own addresses that it filled.
    pub loaded: Addresses,
    /// All the addresses that it filled.
    pub extent: Addresses,
    /// Those of its instructions, or all where there is no source to tell them from data.
    pub code: Addresses,
    /// Names are in upper case.
    pub symbols: BTreeMap<String, i64>,
    pub labels: BTreeMap<u32, String>,
    /// By their first address.
    pub statements: BTreeMap<u32, Statement>,
    pub sources: Vec<SourceFile>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Statement {
    /// Its position among the program's sources.
    pub source: usize,
    pub line: usize,
}

/// A file as it was when the program was assembled.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceFile {
    pub path: PathBuf,
    pub lines: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SourceLine<'a> {
    pub file: &'a Path,
    /// Counted from 1.
    pub line: usize,
    pub text: &'a str,
}

fn addresses(segments: &[Segment]) -> Addresses {
    segments
        .iter()
        .map(|segment| segment.address..segment.end().try_into().unwrap_or(u32::MAX))
        .collect()
}

impl Program {
    /// `taken` is the part of the image that was loaded, and `placed` where it went.
    pub fn new(
        memory: ElementId,
        file: &Path,
        image: &Image,
        taken: &[Segment],
        placed: &[Segment],
    ) -> Self {
        let mut paths = image.sources.clone();
        paths.sort();
        paths.dedup();
        let extent = addresses(taken);
        let statements = image
            .lines
            .iter()
            .filter(|(address, _)| extent.contains(**address));
        let statements = statements.filter_map(|(&address, location)| {
            let source = paths
                .binary_search_by(|path| path.as_path().cmp(&location.file))
                .ok()?;
            Some((
                address,
                Statement {
                    source,
                    line: location.line,
                },
            ))
        });
        let instructions = image
            .instructions
            .iter()
            .filter(|(address, _)| extent.contains(**address));
        let code = instructions
            .map(|(&address, length)| address..address + length)
            .collect();
        let labels = image
            .label_addresses()
            .into_iter()
            .rev()
            .map(|(name, address)| (address, name));
        let units = placed.iter().flat_map(|segment| &segment.units);
        Self {
            memory,
            file: file.into(),
            sha256: files::hexadecimal(&Sha256::digest(Vec::from_iter(
                units.flat_map(|unit| unit.to_le_bytes()),
            ))),
            loaded: addresses(placed),
            code: if image.lines.is_empty() {
                extent.clone()
            } else {
                code
            },
            symbols: image.symbols.clone(),
            labels: labels.collect(),
            statements: statements.collect(),
            sources: paths.into_iter().map(SourceFile::read).collect(),
            extent,
        }
    }

    /// Whether source tells its instructions from its data.
    pub fn has_source(&self) -> bool {
        !self.statements.is_empty()
    }

    /// What `load` added to its addresses to give the memory's own, modulo 2^32.
    fn displacement(&self) -> u32 {
        let first =
            |addresses: &Addresses| addresses.ranges().first().map_or(0, |range| range.start);
        first(&self.loaded).wrapping_sub(first(&self.extent))
    }

    /// The memory's own addresses at which its instructions lie.
    pub fn code_in_memory(&self) -> Addresses {
        let moved = |address: u32| address.wrapping_add(self.displacement());
        self.code
            .ranges()
            .iter()
            .map(|range| moved(range.start)..moved(range.end))
            .collect()
    }

    /// The line that gave one of the memory's own addresses its contents.
    pub fn source_in_memory(&self, address: u32) -> Option<SourceLine<'_>> {
        if !self.loaded.contains(address) {
            return None;
        }
        let (_, statement) = self
            .statements
            .range(..=address.wrapping_sub(self.displacement()))
            .next_back()?;
        self.source_of(*statement)
    }

    pub fn source_of(&self, Statement { source, line }: Statement) -> Option<SourceLine<'_>> {
        let SourceFile { path, lines } = self.sources.get(source)?;
        Some(SourceLine {
            file: path,
            line,
            text: lines.get(line.wrapping_sub(1)).map_or("", String::as_str),
        })
    }
}

impl SourceFile {
    fn read(path: PathBuf) -> Self {
        // A pipe cannot be read a second time.
        let text = (path.is_file() || path.starts_with(files::BUILT_IN))
            .then(|| files::read_text(&path).ok())
            .flatten();
        Self {
            lines: text
                .iter()
                .flat_map(|text| text.lines())
                .map(String::from)
                .collect(),
            path: files::tidy(path),
        }
    }
}

impl std::fmt::Display for SourceLine<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.file.display(), self.line)
    }
}
