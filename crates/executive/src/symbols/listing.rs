//! The programs that one processor can see: from its addresses to symbols and lines, and back.

use std::path::Path;
use std::sync::Arc;

use super::program::{Program, SourceLine};
use flatsat_base::refuse;
use flatsat_base::{Error, Result};
use flatsat_formats::image::Cpu;
use flatsat_kernel::{Addresses, ElementId, End, Machine, Mapping, PortType};

pub struct Listing {
    pub cpu: Cpu,
    /// What its memory port reaches.
    pub map: Vec<(Mapping, ElementId)>,
    /// The last loaded first, as a patch lies over what it mends.
    pub programs: Vec<Arc<Program>>,
}

impl Listing {
    pub(super) fn new(machine: &Machine, processor: ElementId, programs: &[Arc<Program>]) -> Self {
        let declaration = &machine.elements()[processor];
        let port = declaration.memory_port().unwrap_or_default();
        let own = || {
            machine
                .splices()
                .iter()
                .filter(|splice| splice.source.element == processor)
        };
        let map = own().filter(|splice| {
            splice.source
                == End {
                    element: processor,
                    port,
                }
        });
        let is_wide = declaration.ports()[port].carries == PortType::Address { width: 16 };
        let is_seen =
            |program: &&Arc<Program>| own().any(|splice| splice.sink.element == program.memory);
        Self {
            cpu: if is_wide { Cpu::Mil1750a } else { Cpu::Cdp1802 },
            map: map
                .filter_map(|splice| Some((splice.mapping?, splice.sink.element)))
                .collect(),
            programs: programs.iter().rev().filter(is_seen).cloned().collect(),
        }
    }

    /// The element that a physical address reaches, and the address there.
    pub fn target(&self, address: u32) -> Option<(ElementId, u32)> {
        let (mapping, element) = self
            .map
            .iter()
            .find(|(it, _)| it.translate(address).is_some())?;
        Some((*element, address - mapping.at + mapping.offset))
    }

    /// A symbol's value. Letter case does not matter.
    pub fn symbol(&self, name: &str) -> Result<i64> {
        let (upper, tables) = (name.to_ascii_uppercase(), || {
            self.programs.iter().map(|program| &program.symbols)
        });
        let found = tables().find_map(|symbols| symbols.get(&upper).copied());
        found.ok_or_else(|| {
            Error::unknown("symbol", name, tables().flat_map(|symbols| symbols.keys()))
        })
    }

    fn program_at(&self, address: u32) -> Option<&Program> {
        self.programs
            .iter()
            .find(|program| program.extent.contains(address))
            .map(|program| &**program)
    }

    /// The last label at or before an address in a program, and how far before.
    pub fn label(&self, address: u32) -> Option<(&str, u32)> {
        let exact = || {
            self.programs
                .iter()
                .find_map(|program| program.labels.get_key_value(&address))
        };
        let within = self
            .program_at(address)
            .and_then(|program| program.labels.range(..=address).next_back());
        within
            .or_else(exact)
            .map(|(start, name)| (name.as_str(), address - start))
    }

    /// An address as `LABEL` or `LABEL+3`.
    pub fn name(&self, address: u32) -> Option<String> {
        self.label(address).map(|(name, offset)| {
            if offset == 0 {
                name.into()
            } else {
                format!("{name}+{offset}")
            }
        })
    }

    /// The line that made the contents of an address.
    pub fn line(&self, address: u32) -> Option<SourceLine<'_>> {
        let program = self.program_at(address)?;
        program.source_of(*program.statements.range(..=address).next_back()?.1)
    }

    /// An address with all that is known of it: `0x0123 (TICK+3, hlm.asm:42)`.
    pub fn describe(&self, address: u32) -> String {
        let line = self.line(address).map(|it| {
            format!(
                "{}:{}",
                it.file.file_name().unwrap_or_default().display(),
                it.line
            )
        });
        let known = Vec::from_iter(self.name(address).into_iter().chain(line)).join(", ");
        if known.is_empty() {
            format!("0x{address:04X}")
        } else {
            format!("0x{address:04X} ({known})")
        }
    }

    /// The addresses of instructions.
    pub fn code(&self) -> Addresses {
        self.programs
            .iter()
            .flat_map(|program| program.code.ranges())
            .cloned()
            .collect()
    }

    /// The first line at or after `line` that makes code, and the address at which each use of it starts.
    /// `file` is a path, or the end of one.
    pub fn code_at_line(&self, file: &Path, line: usize) -> Result<(usize, Vec<u32>)> {
        let whole = file.canonicalize().ok();
        let is_meant = |path: &Path| {
            path.ends_with(file) || whole.is_some() && path.canonicalize().ok() == whole
        };
        let mut starts = Vec::new();
        for program in &self.programs {
            let meant: Vec<_> = program
                .sources
                .iter()
                .map(|source| is_meant(&source.path))
                .collect();
            let mut previous = None;
            for (&address, &statement) in program
                .statements
                .iter()
                .filter(|(at, _)| program.code.contains(**at))
            {
                // A macro makes several statements of one line.
                if previous.replace(statement) != Some(statement)
                    && meant.get(statement.source) == Some(&true)
                {
                    starts.push((statement.line, address));
                }
            }
        }
        if starts.is_empty() {
            let sources = self.programs.iter().flat_map(|program| &program.sources);
            let names = sources.filter_map(|source| source.path.file_name()?.to_str());
            return Err(Error::unknown(
                "file of code",
                &file.to_string_lossy(),
                names,
            ));
        }
        let Some(first) = starts
            .iter()
            .map(|(own, _)| *own)
            .filter(|&own| own >= line)
            .min()
        else {
            refuse!("{} has no code at or after line {line}", file.display())
        };
        Ok((
            first,
            starts
                .into_iter()
                .filter(|(own, _)| *own == first)
                .map(|(_, address)| address)
                .collect(),
        ))
    }

    /// Reads a number, or a sum or difference of numbers and symbols.
    pub fn address(&self, text: &str) -> Result<u32> {
        super::targets::sum(text, &|name| self.symbol(name))
    }

    /// Reads addresses, `FILE:LINE` and ranges `FROM..END`, with commas between them.
    pub fn addresses(&self, text: &str) -> Result<Addresses> {
        let mut ranges = Vec::new();
        for part in text.split(',') {
            match part
                .trim()
                .rsplit_once(':')
                .and_then(|(file, line)| Some((file, line.trim().parse().ok()?)))
            {
                Some((file, line)) => ranges.extend(
                    self.code_at_line(Path::new(file), line)?
                        .1
                        .into_iter()
                        .map(|at| at..at + 1),
                ),
                None => ranges.push(super::targets::range(part, &|text| self.address(text))?),
            }
        }
        Ok(ranges.into_iter().collect())
    }
}
