//! A *listing* joins the programs that are loaded in one processor's memories. It translates from
//! its addresses to symbols and lines, and back.

use std::path::Path;
use std::sync::Arc;

use flatsat_base::{Error, Result, refuse};
use flatsat_cpu_common::Architecture;
use flatsat_kernel::{Addresses, ElementId, Machine, Mapping};

use super::address_text::{parse_address, parse_range, quoted_if_needed};
use super::memory_map::{MemoryMap, master_address};
use super::placement::{logical_address, placed};
use super::program::{Program, SourceLine};

/// One processor's memory map, and the symbols and source lines of its programs.
pub struct Listing {
    /// The type of the processor.
    pub architecture: &'static dyn Architecture,
    /// Each range of physical addresses on the processor's memory port, with the memory or device
    /// that answers there.
    pub map: Vec<(Mapping, ElementId)>,
    /// Each range of physical addresses that passes through a tap, with that tap.
    pub taps: Vec<(Mapping, ElementId)>,
    /// The programs, at this processor's addresses. The last to be loaded comes first, so that a
    /// patch is found before the program that it has overwritten.
    pub programs: Vec<Arc<Program>>,
}

/// The address at which the code of a source line starts.
struct LineStart {
    line: usize,
    address: u32,
}

impl Listing {
    pub(super) fn new(
        machine: &Machine,
        processor: ElementId,
        architecture: &'static dyn Architecture,
        all_programs: &[Arc<Program>],
    ) -> Self {
        let map = MemoryMap::of(machine, processor);
        let mut programs = Vec::new();
        for program in all_programs.iter().rev() {
            if map.reached.contains(&program.memory) {
                programs.extend(placed(program, &map.ranges, architecture.address_count()));
            }
        }
        Self {
            architecture,
            map: map.ranges,
            taps: map.taps,
            programs,
        }
    }

    /// The physical address that reaches one of an element's own addresses. Of several, it is one
    /// that has a label, or else the first.
    pub fn address_of(&self, element: ElementId, own_address: u32) -> Option<u32> {
        let ranges = self.map.iter().filter(|&&(_, mapped)| mapped == element);
        let addresses = ranges.filter_map(|&(mapping, _)| master_address(mapping, own_address));
        addresses.min_by_key(|&address| self.label(address).is_none())
    }

    /// The element that a physical address reaches, and that element's own address.
    pub fn target(&self, address: u32) -> Option<(ElementId, u32)> {
        self.map
            .iter()
            .find_map(|&(mapping, element)| Some((element, mapping.translate(address)?)))
    }

    /// The value of a symbol. Letter case does not matter.
    pub fn symbol(&self, name: &str) -> Result<i64> {
        let upper_case = name.to_ascii_uppercase();
        for program in &self.programs {
            if let Some(&value) = program.symbols.get(&upper_case) {
                return Ok(value);
            }
        }
        let known = self
            .programs
            .iter()
            .flat_map(|program| program.symbols.keys());
        Err(Error::unknown("symbol", name, known))
    }

    /// The value of a symbol as a place in the program. For a label in a page that the program's
    /// page registers move, that is its logical address.
    fn place_of_symbol(&self, name: &str) -> Result<i64> {
        let value = self.symbol(name)?;
        let name = name.to_ascii_uppercase();
        let mut programs = self.programs.iter();
        if let Some(program) = programs.find(|program| program.symbols.contains_key(&name))
            && let Some(labels) = &program.movable_labels
            && labels.contains(&name)
            && let Ok(physical) = u32::try_from(value)
            && let Some(logical) = logical_address(program, physical)
        {
            return Ok(logical.into());
        }
        Ok(value)
    }

    /// The latest program that has filled an address.
    pub fn program_at(&self, address: u32) -> Option<&Program> {
        let mut programs = self.programs.iter().map(Arc::as_ref);
        programs.find(|program| program.extent.contains(address))
    }

    /// The last label at or before an address, and how far before the address it is.
    ///
    /// A label counts if it lies in the same memory as the address. A patch that has none of its own
    /// there leaves those of the program under it. An address that no program has filled, such as a
    /// variable's, gets a label only if that label is at exactly that address.
    pub fn label(&self, address: u32) -> Option<(&str, u32)> {
        let mut programs = self.programs.iter();
        if let Some(program) = self.program_at(address) {
            let element_at = |address| self.target(address).map(|(element, _)| element);
            // A symbol file that came with one image may name what another has filled.
            let candidates = programs.filter(|other| {
                other.memory == program.memory && other.extent.contains(address)
                    || !program.has_source() && !other.has_source()
            });
            let nearest = candidates.filter_map(|other| other.labels.range(..=address).next_back());
            let mut nearest =
                nearest.filter(|&(&start, _)| element_at(start) == element_at(address));
            let label = if program.has_source() {
                nearest.next()
            } else {
                nearest.min_by_key(|&(&start, _)| address - start)
            };
            return label.map(|(start, name)| (name.as_str(), address - start));
        }
        let name = programs.find_map(|program| program.labels.get(&address))?;
        Some((name, 0))
    }

    /// Whether an instruction may start at an address, whatever the bytes before it seem to be: it
    /// has a label or a statement, or known code begins there.
    pub fn is_boundary(&self, address: u32) -> bool {
        let Some(program) = self.program_at(address) else {
            return false;
        };
        if program.has_source() {
            return program.statements.contains_key(&address);
        }
        let follows_code = address > 0 && program.code.contains(address - 1);
        let begins_code = program.code.contains(address) && !follows_code;
        let is_told_apart = program.code_origin.is_some();
        is_told_apart && begins_code || matches!(self.label(address), Some((_, 0)))
    }

    /// An address as `LABEL` or `LABEL+3`.
    pub fn name(&self, address: u32) -> Option<String> {
        match self.label(address)? {
            (label, 0) => Some(quoted_if_needed(label)),
            (label, offset) => Some(format!("{}+{offset}", quoted_if_needed(label))),
        }
    }

    /// The source line that made the contents of an address.
    pub fn line(&self, address: u32) -> Option<SourceLine<'_>> {
        let program = self.program_at(address)?;
        let (_, &statement) = program.statements.range(..=address).next_back()?;
        program.source_of(statement)
    }

    /// An address with all that is known of it, such as `0x0123 (TICK+3, hlm.asm:42)`.
    pub fn describe(&self, address: u32) -> String {
        let mut details = Vec::from_iter(self.name(address));
        if let Some(source) = self.line(address) {
            let file_name = source.file.file_name().unwrap_or_default();
            details.push(format!("{}:{}", file_name.display(), source.line));
        }
        if details.is_empty() {
            format!("0x{address:04X}")
        } else {
            format!("0x{address:04X} ({})", details.join(", "))
        }
    }

    /// The addresses that hold instructions.
    pub fn code(&self) -> Addresses {
        let ranges = self
            .programs
            .iter()
            .flat_map(|program| program.code.ranges());
        ranges.cloned().collect()
    }

    /// The physical addresses that hold instructions. They differ from [`Listing::code`] where a
    /// program's page registers move them.
    pub fn physical_code(&self) -> Addresses {
        let mut ranges = Vec::new();
        for program in &self.programs {
            for range in program.code.ranges() {
                let mut pages = program.pages.iter();
                let physical = pages.find_map(|page| page.translate(range.start));
                let start = physical.unwrap_or(range.start);
                ranges.push(start..start + range.len() as u32);
            }
        }
        ranges.into_iter().collect()
    }

    /// The addresses that may hold instructions: [`Listing::code`], and all of each program that has
    /// no source.
    pub fn possible_code(&self) -> Addresses {
        let without_source = self.programs.iter().filter(|program| !program.has_source());
        let ranges = without_source.flat_map(|program| program.extent.ranges());
        self.code().with(&ranges.cloned().collect())
    }

    /// Finds the first line at or after `line` that makes code. It gives that line, and the address
    /// at which each use of the line starts. `file` is a path, or the end of one.
    pub fn code_at_line(&self, file: &Path, line: usize) -> Result<(usize, Vec<u32>)> {
        let starts = self.line_starts(file);
        if starts.is_empty() {
            let sources = self.programs.iter().flat_map(|program| &program.sources);
            let known = sources.filter_map(|source| source.path.file_name()?.to_str());
            return Err(Error::unknown(
                "file of code",
                &file.to_string_lossy(),
                known,
            ));
        }
        let lines = starts.iter().map(|start| start.line);
        let Some(found_line) = lines.filter(|&candidate| candidate >= line).min() else {
            refuse!("{} has no code at or after line {line}", file.display())
        };
        let uses = starts.iter().filter(|start| start.line == found_line);
        Ok((found_line, uses.map(|start| start.address).collect()))
    }

    /// Where the code of each line of a file starts.
    fn line_starts(&self, file: &Path) -> Vec<LineStart> {
        let canonical_file = file.canonicalize().ok();
        let is_the_file = |path: &Path| {
            path.ends_with(file)
                || canonical_file.is_some() && path.canonicalize().ok() == canonical_file
        };
        let mut starts = Vec::new();
        for program in &self.programs {
            let sources = program.sources.iter();
            let source_is_the_file: Vec<bool> =
                sources.map(|source| is_the_file(&source.path)).collect();
            let mut previous = None;
            for (&address, &statement) in &program.statements {
                // A macro makes several statements of one line, and only the first counts.
                if !program.code.contains(address) || previous == Some(statement) {
                    continue;
                }
                previous = Some(statement);
                if source_is_the_file.get(statement.source) == Some(&true) {
                    let line = statement.line;
                    starts.push(LineStart { line, address });
                }
            }
        }
        starts
    }

    /// Reads a place in the program: a number, or a sum or difference of numbers and symbols.
    pub fn address(&self, text: &str) -> Result<u32> {
        parse_address(text, &|name| self.place_of_symbol(name))
    }

    /// Reads places, `FILE:LINE` and ranges `FROM..END`, with commas between them.
    pub fn addresses(&self, text: &str) -> Result<Addresses> {
        self.read_list(text, &|text| self.address(text), &|start| start)
    }

    /// Like [`Listing::addresses`], for addresses on the processor's memory port.
    pub fn physical_addresses(&self, text: &str) -> Result<Addresses> {
        let address = |text: &str| parse_address(text, &|name| self.symbol(name));
        let to_physical = |start: u32| {
            let mut pages = self
                .program_at(start)
                .into_iter()
                .flat_map(|program| &program.pages);
            pages
                .find_map(|page| page.translate(start))
                .unwrap_or(start)
        };
        self.read_list(text, &address, &to_physical)
    }

    /// `address` reads one address, and `of_line` converts the place at which a source line starts.
    fn read_list(
        &self,
        text: &str,
        address: &dyn Fn(&str) -> Result<u32>,
        of_line: &dyn Fn(u32) -> u32,
    ) -> Result<Addresses> {
        // A symbol's name may itself hold a comma, a colon or two dots.
        if let Ok(address) = address(text) {
            return Ok(Addresses::one(address));
        }
        let mut ranges = Vec::new();
        for part in text.split(',') {
            if let Some((file, line)) = part.trim().rsplit_once(':')
                && let Ok(line) = line.trim().parse()
            {
                let (_, starts) = self.code_at_line(Path::new(file), line)?;
                let starts = starts.into_iter().map(of_line);
                ranges.extend(starts.map(|start| start..start + 1));
            } else {
                ranges.push(parse_range(part, address)?);
            }
        }
        Ok(ranges.into_iter().collect())
    }
}
