//! A *listing* joins the programs that are loaded in one processor's memories. It translates from
//! its addresses to symbols and lines, and back.

use std::path::Path;
use std::sync::Arc;

use flatsat_base::{Error, Result, refuse};
use flatsat_cpu_common::Architecture;
use flatsat_kernel::{Addresses, ElementId, Machine, Mapping};

use super::address_text::{parse_address, parse_range};
use super::program::{Program, SourceLine};

/// One processor's memory map, and the symbols and source lines of its programs.
pub struct Listing {
    /// The type of the processor.
    pub architecture: &'static dyn Architecture,
    /// Each range of physical addresses on the processor's memory port, with the memory or device
    /// that answers there.
    pub map: Vec<(Mapping, ElementId)>,
    /// The programs, the last to be loaded first, so that a patch is found before the program that
    /// it has overwritten.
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
        let memory_port = machine.elements()[processor].memory_port();
        let mut map = Vec::new();
        // A processor can also run code through another port, such as that of a start-up ROM.
        let mut reached = Vec::new();
        for splice in machine.splices() {
            if splice.source.element != processor {
                continue;
            }
            let element = splice.sink.element;
            reached.push(element);
            if Some(splice.source.port) == memory_port
                && let Some(mapping) = splice.mapping
            {
                map.push((mapping, element));
            }
        }
        let mut programs = all_programs.to_vec();
        programs.retain(|program| reached.contains(&program.memory));
        programs.reverse();
        Self {
            architecture,
            map,
            programs,
        }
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

    fn program_at(&self, address: u32) -> Option<&Program> {
        let mut programs = self.programs.iter().map(Arc::as_ref);
        programs.find(|program| program.extent.contains(address))
    }

    /// The last label at or before an address, and how far before the address it is.
    ///
    /// An address that no program has filled, such as a variable's, gets a label only if that label
    /// is at exactly that address.
    pub fn label(&self, address: u32) -> Option<(&str, u32)> {
        if let Some(program) = self.program_at(address)
            && let Some((start, name)) = program.labels.range(..=address).next_back()
        {
            return Some((name, address - start));
        }
        let name = self
            .programs
            .iter()
            .find_map(|program| program.labels.get(&address))?;
        Some((name, 0))
    }

    /// An address as `LABEL` or `LABEL+3`.
    pub fn name(&self, address: u32) -> Option<String> {
        match self.label(address)? {
            (label, 0) => Some(label.into()),
            (label, offset) => Some(format!("{label}+{offset}")),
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

    /// Reads a number, or a sum or difference of numbers and symbols.
    pub fn address(&self, text: &str) -> Result<u32> {
        parse_address(text, &|name| self.symbol(name))
    }

    /// Reads addresses, `FILE:LINE` and ranges `FROM..END`, with commas between them.
    pub fn addresses(&self, text: &str) -> Result<Addresses> {
        let mut ranges = Vec::new();
        for part in text.split(',') {
            if let Some((file, line)) = part.trim().rsplit_once(':')
                && let Ok(line) = line.trim().parse()
            {
                let (_, starts) = self.code_at_line(Path::new(file), line)?;
                ranges.extend(starts.into_iter().map(|start| start..start + 1));
            } else {
                ranges.push(parse_range(part, &|text| self.address(text))?);
            }
        }
        Ok(ranges.into_iter().collect())
    }
}
