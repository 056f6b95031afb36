//! The linker of as1750, which places a program's sections and adds the library modules that it
//! uses.
//!
//! There are no object files. Instead, the assembler first *measures* the program with one extra
//! pass. That gives the [`Layout`], after which every label has its final address in the two usual
//! passes.

mod modules;
mod page_registers;
mod sections;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;

use super::files::IncludedFiles;
use super::limits::ADDRESSES;
use super::line::{Fields, Line};
use super::listing::ListingEntry;
use super::pass::Pass;
use super::symbols::Symbols;
use super::{Assembly, Diagnostic, Dialect, Syntax, Target};
use modules::NameOrder;
use sections::{Fragment, SECTIONS};

/// The address of the first section.
const ORIGIN: u32 = 0x100;

/// A jump that is made long can put others out of reach. After this many attempts, all are made
/// long, so that no source takes a time that grows with the square of its length.
const MAX_ATTEMPTS: usize = 4;

/// Where the parts of a program go.
#[derive(Clone)]
pub struct Layout {
    /// The address of each of [`SECTIONS`].
    section_starts: [u32; SECTIONS.len()],
    /// The address of each common block, by its name in upper case.
    commons: BTreeMap<String, u32>,
    /// The jumps that a short branch cannot make, by their positions among the statements.
    long_jumps: BTreeSet<usize>,
    are_all_jumps_long: bool,
}

impl Default for Layout {
    fn default() -> Self {
        Self {
            section_starts: [ORIGIN; SECTIONS.len()],
            commons: BTreeMap::new(),
            long_jumps: BTreeSet::new(),
            are_all_jumps_long: false,
        }
    }
}

/// What the linker learns in one pass.
#[derive(Default)]
pub struct Linker {
    layout: Layout,
    /// The sections, and then the runs of code that each `ORG` starts.
    fragments: Vec<Fragment>,
    /// The index of the fragment that is being assembled.
    current: usize,
    /// The indices of the fragments that `RESUME` can name, by their labels in upper case.
    named_fragments: HashMap<String, usize>,
    /// The latest label in upper case, with its address.
    latest_label: Option<(String, u32)>,
    /// The words in each common block, by its name in upper case.
    common_sizes: HashMap<String, u32>,
    names: NameOrder,
    /// The files that have been assembled.
    files: BTreeSet<Arc<Path>>,
    /// How many instructions and data directives have been assembled.
    statement_count: usize,
    /// The short jumps that turned out not to reach, by their positions among the statements.
    jumps_out_of_reach: Vec<usize>,
    /// The address of the first instruction in the source.
    first_instruction: Option<u32>,
    /// The values that `ASSIGN` gives to page registers, by the registers' names.
    registers: BTreeMap<String, u32>,
}

/// Assembles and links the program whose main module is `lines`.
pub fn assemble(
    target: &dyn Target,
    lines: &[Arc<Line>],
    defines: &BTreeMap<String, i64>,
    files: &mut IncludedFiles,
) -> Result<Assembly, Vec<Diagnostic>> {
    let syntax = Syntax::only(Dialect::As1750Linked);
    let first_pass = |symbols: &mut Symbols, layout: &Layout, files: &mut IncludedFiles| {
        let mut pass = Pass::new(target, syntax, files, symbols);
        pass.assemble_modules(lines, layout)
            .map_err(|fatal_error| vec![fatal_error])?;
        Ok::<_, Vec<Diagnostic>>(pass.linker.measured_layout())
    };
    let mut layout = Layout::default();
    let mut attempts = 0;
    loop {
        layout = first_pass(&mut Symbols::new(defines, syntax.dialect), &layout, files)?;
        let mut symbols = Symbols::new(defines, syntax.dialect);
        first_pass(&mut symbols, &layout, files)?;

        symbols.begin_next_pass();
        let mut pass = Pass::new(target, syntax, files, &mut symbols).with_output();
        let outcome = pass.assemble_modules(lines, &layout);
        let linker = std::mem::take(&mut pass.linker);
        let mut assembly = pass.finish(outcome)?;
        if linker.jumps_out_of_reach.is_empty() {
            assembly.start = assembly.start.or(linker.start());
            assembly.registers = linker.registers;
            assembly.is_linked = true;
            return Ok(assembly);
        }
        attempts += 1;
        layout.long_jumps.extend(linker.jumps_out_of_reach);
        layout.are_all_jumps_long = attempts == MAX_ATTEMPTS;
    }
}

impl Linker {
    /// Returns the layout that has the sections one after another, and then the common blocks.
    fn measured_layout(&self) -> Layout {
        let mut layout = self.layout.clone();
        let mut address = ORIGIN;
        // A program that does not fit is refused at the line that runs past the end.
        let mut allocate = |size: u32| {
            let start = address;
            address = (address + size).min(ADDRESSES);
            start
        };
        for (start, section) in layout.section_starts.iter_mut().zip(&self.fragments) {
            *start = allocate(section.next_address - *start);
        }
        layout.commons.clear();
        for name in self.names.sorted(self.common_sizes.keys()) {
            let start = allocate(self.common_sizes[&name]);
            layout.commons.insert(name, start);
        }
        layout
    }

    /// Returns where the program starts: at the code that the linker has placed, or if there is
    /// none, at the first instruction.
    fn start(&self) -> Option<u32> {
        let [_, _, end_of_code, _] = self.layout.section_starts;
        if end_of_code > ORIGIN {
            Some(ORIGIN)
        } else {
            self.first_instruction.map(|address| address % ADDRESSES)
        }
    }

    /// Returns whether the next statement must be long if it is a jump.
    pub fn needs_long_jump(&self) -> bool {
        self.layout.are_all_jumps_long || self.layout.long_jumps.contains(&self.statement_count)
    }

    /// Counts a statement that the target has encoded. If it is an instruction, it is at
    /// `instruction_address`.
    pub fn count_statement(&mut self, instruction_address: Option<u32>, is_out_of_reach: bool) {
        if is_out_of_reach {
            self.jumps_out_of_reach.push(self.statement_count);
        }
        self.statement_count += 1;
        self.first_instruction = self.first_instruction.or(instruction_address);
    }
}

impl Pass<'_, '_> {
    /// Handles the line if its operation is one of the linker's directives.
    pub fn assemble_for_linker(&mut self, fields: &Fields) -> Option<Result<ListingEntry, String>> {
        let handle: fn(&mut Self, &Fields) -> Result<(), String> = match fields.operation {
            // The label of a `CSECT` is the section's name, which several lines may have.
            "CSECT" => return Some(self.enter_csect(fields).map(|()| ListingEntry::Blank)),
            name if SECTIONS.contains(&name) => Self::enter_section,
            "UNORG" => Self::leave_origin,
            "RESUME" => Self::resume,
            "GLOBAL" => Self::declare_globals,
            "COMMON" => Self::declare_common,
            "ASSIGN" => Self::assign_page_registers,
            _ => return None,
        };
        self.define_label(fields);
        Some(handle(self, fields).map(|()| ListingEntry::Blank))
    }
}
