//! The record of what one `load` has put into a memory: its addresses, symbols and source.
//!
//! `load` is the script function that reads a file as an *image* and stores it in a memory. A
//! *unit* is what one address holds: a byte, or a 16-bit word.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};

use flatsat_base::files;
use flatsat_cpu_common::assembler::Location;
use flatsat_formats::image::{Image, Segment};
use flatsat_kernel::{Addresses, ElementId, Mapping};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::placement::shifted;
use crate::loading::Start;

/// A program that has been loaded.
///
/// There are two kinds of address here. Most are those of the image, or in a
/// [`Listing`](super::Listing) those of its processor. "The memory's own" addresses count from the
/// start of the memory: in a ROM at 0x8000, the processor's address 0x8010 is the memory's own
/// address 0x10.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Program {
    /// The memory that it was loaded into.
    pub memory: ElementId,
    /// The file that it was loaded from.
    pub file: PathBuf,
    /// The hash of the units that were loaded, in hexadecimal.
    pub sha256: String,
    /// The memory's own addresses that it filled.
    pub loaded: Addresses,
    /// The addresses that it filled.
    pub extent: Addresses,
    /// The addresses of its instructions. With nothing to tell them from data, it is all of them.
    pub code: Addresses,
    /// The value of each symbol, by its name in upper case.
    pub symbols: BTreeMap<String, i64>,
    /// One label for each address that has any.
    pub labels: BTreeMap<u32, String>,
    /// The source statements, by the first address of each.
    pub statements: BTreeMap<u32, Statement>,
    /// The source files, in the order of their paths.
    pub sources: Vec<SourceFile>,
    /// The labels that move with the program to where a processor sees its memory. With `None` the
    /// program stays at the image's addresses.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub movable_labels: Option<BTreeSet<String>>,
    /// For a program with no source: how its `code` was told from its data, if it has been.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code_origin: Option<CodeOrigin>,
    /// If the image sets page registers that move its instructions: the physical addresses that each
    /// range of logical ones then reaches.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) pages: Vec<Mapping>,
    /// How the program is started, if its processor has nothing else to run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) start: Option<Start>,
}

/// How the instructions of a program with no source came to be known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CodeOrigin {
    /// Its jumps were followed, but some could not be, so it may have more code.
    PartlyFollowed,
    /// All of its jumps were followed.
    Followed,
    /// A script has declared them.
    Declared,
}

/// Where a statement stands in a program's source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Statement {
    /// The position of its file in [`Program::sources`].
    pub source: usize,
    /// Its line, counted from 1.
    pub line: usize,
}

/// A source file as it was when the program was assembled.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceFile {
    /// The file's path.
    pub path: PathBuf,
    /// The text of each line.
    pub lines: Vec<String>,
}

/// A line of source. It is displayed as `FILE:LINE`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SourceLine<'a> {
    /// The file's path.
    pub file: &'a Path,
    /// The line's number, counted from 1.
    pub line: usize,
    /// The line's text.
    pub text: &'a str,
}

impl Program {
    /// Makes the record of a load. `chosen` is the part of the image that was loaded, and
    /// `in_memory` is the same part at the memory's own addresses.
    pub fn new(
        memory: ElementId,
        file: &Path,
        image: &Image,
        chosen: &[Segment],
        in_memory: &[Segment],
    ) -> Self {
        let mut source_paths = image.sources.clone();
        source_paths.sort();
        source_paths.dedup();
        let extent = addresses_of(chosen);
        // Of several labels at one address, the first in alphabetical order is kept.
        let mut labels = BTreeMap::new();
        for (name, address) in image.label_addresses() {
            labels.entry(address).or_insert(name);
        }
        Self {
            memory,
            file: file.into(),
            sha256: hash_of(in_memory),
            loaded: addresses_of(in_memory),
            code: code_within(image, &extent),
            symbols: image.symbols.clone(),
            labels,
            statements: statements_within(image, &extent, &source_paths),
            sources: source_paths.into_iter().map(SourceFile::read).collect(),
            extent,
            movable_labels: None,
            code_origin: None,
            pages: Vec::new(),
            start: None,
        }
    }

    /// Whether there is source to tell the program's instructions from its data.
    pub fn has_source(&self) -> bool {
        !self.statements.is_empty()
    }

    /// What is added to the program's addresses to give the memory's own.
    pub(super) fn displacement(&self) -> i64 {
        let first =
            |addresses: &Addresses| addresses.ranges().first().map_or(0, |range| range.start);
        i64::from(first(&self.loaded)) - i64::from(first(&self.extent))
    }

    /// The memory's own address that holds one of the program's.
    pub fn own_address(&self, address: u32) -> u32 {
        address.wrapping_add(self.displacement() as u32)
    }

    /// The memory's own addresses at which the program's instructions lie.
    pub fn code_in_memory(&self) -> Addresses {
        shifted(&self.code, self.displacement())
    }

    /// Notes that these of the memory's own addresses hold instructions. In a program with no source,
    /// only what has been noted so is code from now on.
    pub(super) fn add_code(&mut self, in_memory: &Addresses, origin: CodeOrigin) {
        let within = in_memory.without(&self.loaded.complement(u32::MAX));
        let added = shifted(&within, -self.displacement());
        if self.has_source() || self.code_origin.is_some() {
            self.code = self.code.with(&added);
        } else {
            self.code = added;
        }
        if !self.has_source() {
            self.code_origin = self.code_origin.max(Some(origin));
        }
    }

    /// The line that gave one of the memory's own addresses its contents.
    pub fn source_in_memory(&self, memory_address: u32) -> Option<SourceLine<'_>> {
        if !self.loaded.contains(memory_address) {
            return None;
        }
        let address = memory_address.wrapping_sub(self.displacement() as u32);
        let (_, &statement) = self.statements.range(..=address).next_back()?;
        self.source_of(statement)
    }

    /// The line of one of the program's statements.
    pub fn source_of(&self, statement: Statement) -> Option<SourceLine<'_>> {
        let source = self.sources.get(statement.source)?;
        let text = source.lines.get(statement.line.wrapping_sub(1));
        Some(SourceLine {
            file: &source.path,
            line: statement.line,
            text: text.map_or("", String::as_str),
        })
    }
}

fn addresses_of(segments: &[Segment]) -> Addresses {
    let range = |segment: &Segment| segment.address..segment.end().try_into().unwrap_or(u32::MAX);
    segments.iter().map(range).collect()
}

fn hash_of(segments: &[Segment]) -> String {
    let units = segments.iter().flat_map(|segment| &segment.units);
    let bytes: Vec<u8> = units.flat_map(|unit| unit.to_le_bytes()).collect();
    files::hexadecimal(&Sha256::digest(bytes))
}

fn code_within(image: &Image, extent: &Addresses) -> Addresses {
    if image.lines.is_empty() {
        return extent.clone();
    }
    let mut ranges = Vec::new();
    for (&address, &length) in &image.instructions {
        if extent.contains(address) {
            ranges.push(address..address + length);
        }
    }
    ranges.into_iter().collect()
}

fn statements_within(
    image: &Image,
    extent: &Addresses,
    sorted_paths: &[PathBuf],
) -> BTreeMap<u32, Statement> {
    let mut located: Vec<_> = image.lines.iter().collect();
    located.retain(|&(&address, _)| extent.contains(address));
    let mut statements = Vec::new();
    // Ordering paths is slow, so a file is looked up once for each run of its statements.
    for run in located.chunk_by(|(_, first), (_, second)| first.file == second.file) {
        let (_, Location { file, .. }) = run[0];
        if let Ok(source) = sorted_paths.binary_search_by(|path| path.as_path().cmp(file)) {
            for &(&address, &Location { line, .. }) in run {
                statements.push((address, Statement { source, line }));
            }
        }
    }
    statements.into_iter().collect()
}

impl SourceFile {
    /// Reads the file again. A pipe cannot be read a second time, and is kept with no lines.
    fn read(path: PathBuf) -> Self {
        let mut lines = Vec::new();
        if (path.is_file() || path.starts_with(files::BUILT_IN))
            && let Ok(text) = files::read_text(&path)
        {
            lines = text.lines().map(String::from).collect();
        }
        Self {
            path: files::tidy(path),
            lines,
        }
    }
}

impl fmt::Display for SourceLine<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file.display(), self.line)
    }
}
