//! The modules of a linked program, and the symbols that they share.
//!
//! A *module* is a source file with the files that it includes. If a program uses a global symbol
//! and does not define it, the file that is named after that symbol is added as a *library module*.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::sections::NORMAL;
use super::{Layout, Linker};
use crate::assembler::files::FileLines;
use crate::assembler::limits::{ADDRESSES, MAX_LIBRARY_MODULES};
use crate::assembler::line::{Fields, Line};
use crate::assembler::pass::Pass;
use crate::assembler::symbols::{SymbolKind, Value};
use crate::assembler::token::{Token, quoted, tokenize};
use crate::assembler::{Diagnostic, Dialect};

/// The order in which as1750 takes symbols, which decides the addresses of library modules and of
/// common blocks.
///
/// It is that of a walk, parents first, of a binary search tree to which each name is added when it
/// is first mentioned. A name's subtree starts just after the greatest smaller name that was there
/// before it. So the walk sorts the names by that neighbour, and then by age.
#[derive(Default)]
pub struct NameOrder {
    /// For each name in lower case, that neighbour, and how many names came before it.
    positions: BTreeMap<String, (Option<String>, usize)>,
    /// The names that an operand uses, in upper case.
    used: BTreeSet<String>,
}

impl NameOrder {
    fn mention(&mut self, name: &str) {
        let name = name.to_ascii_lowercase();
        if !self.positions.contains_key(&name) {
            let neighbour = self.positions.range(..name.clone()).next_back();
            let position = (
                neighbour.map(|(name, _)| name.clone()),
                self.positions.len(),
            );
            self.positions.insert(name, position);
        }
    }

    pub fn sorted<'a>(&self, names: impl Iterator<Item = &'a String>) -> Vec<String> {
        let mut names: Vec<_> = names.cloned().collect();
        names.sort_by_cached_key(|name| self.positions.get(&name.to_ascii_lowercase()));
        names
    }
}

impl Linker {
    /// Notes that a file is being assembled. Returns false if it already has been, since as1750
    /// reads each file once, however many modules include it.
    pub fn claim_file(&mut self, lines: &[Arc<Line>]) -> bool {
        let first_line = lines.first();
        first_line.is_some_and(|line| self.files.insert(line.location.file.clone()))
    }

    /// Notes that a line defines the symbol `name`.
    pub fn note_definition(&mut self, name: &str) {
        self.names.mention(name);
    }

    /// Notes the names in `operands`, which a statement has evaluated.
    pub fn note_uses(&mut self, operands: &[String], is_register: impl Fn(&str) -> bool) {
        for operand in operands {
            for token in tokenize(operand, Dialect::As1750Linked).unwrap_or_default() {
                if let Token::Name(name) = token
                    && !is_register(&name)
                {
                    self.names.mention(&name);
                    self.names.used.insert(name.into_owned());
                }
            }
        }
    }
}

impl Pass<'_, '_> {
    /// Assembles the main module, and then the library modules that the program needs.
    pub(super) fn assemble_modules(
        &mut self,
        main_lines: &[Arc<Line>],
        layout: &Layout,
    ) -> Result<(), Diagnostic> {
        self.linker = Linker::new(layout);
        self.address = layout.section_starts[self.linker.current];
        self.enter_fragment(NORMAL);
        self.linker.claim_file(main_lines);
        self.assemble_module(main_lines)?;

        let mut sought = BTreeSet::new();
        let mut module_count = 0;
        while let Some((name, lines)) = self.find_library_module(&main_lines[0], &mut sought) {
            module_count += 1;
            if module_count > MAX_LIBRARY_MODULES {
                let message = format!(
                    "the program has more library modules than the limit of {MAX_LIBRARY_MODULES}"
                );
                return Err(self.diagnostic(&lines[0], message));
            }
            self.symbols.enter_library_module(&name);
            // A label may come before its `GLOBAL`, and is the global symbol all the same.
            for line in lines.iter() {
                let fields = line.fields();
                if fields.operation == "GLOBAL" {
                    for name in fields.split_operands() {
                        // An error is reported when the line is reached.
                        _ = self.symbols.declare_global(name);
                    }
                }
            }
            self.assemble_module(&lines)?;
        }
        Ok(())
    }

    fn assemble_module(&mut self, lines: &[Arc<Line>]) -> Result<(), Diagnostic> {
        self.assemble_lines(lines)?;
        // This also records how far the module's last fragment got.
        self.enter_fragment(NORMAL);
        Ok(())
    }

    /// Returns the next global symbol that is used, is not defined, and has a file beside that of
    /// `main_line`, with that file's lines. `sought` has the symbols that have been looked for.
    fn find_library_module(
        &mut self,
        main_line: &Line,
        sought: &mut BTreeSet<String>,
    ) -> Option<(String, FileLines)> {
        let names = &self.linker.names;
        let is_missing = |name: &&String| names.used.contains(*name) && !sought.contains(*name);
        for name in names.sorted(self.symbols.undefined_globals().filter(is_missing)) {
            sought.insert(name.clone());
            let file_name = format!("{}.s", name.to_ascii_lowercase());
            // If there is no such file, each line that uses the symbol says so.
            if let Ok(lines) = self.files.open(&main_line.location.file, &file_name)
                && self.linker.claim_file(&lines)
            {
                return Some((name, lines));
            }
        }
        None
    }

    /// Handles `GLOBAL NAME, ...`.
    pub(super) fn declare_globals(&mut self, fields: &Fields) -> Result<(), String> {
        if fields.operands.is_empty() {
            return Err("GLOBAL needs the name of a symbol".into());
        }
        for name in fields.split_operands() {
            self.symbols.declare_global(name)?;
            self.linker.names.mention(name);
        }
        Ok(())
    }

    /// Handles `COMMON NAME[, SIZE]`. The block has the greatest size that any line gives it.
    pub(super) fn declare_common(&mut self, fields: &Fields) -> Result<(), String> {
        let (name, size) = self.with_statement(fields, |statement| {
            let ([name], size) = statement.operands_and_optional();
            let size = size.map_or(1, |size| statement.count(size).max(1));
            (name.to_ascii_uppercase(), size)
        });
        self.symbols.declare_global(&name)?;
        self.linker.names.mention(&name);

        let address = self.linker.layout.commons.get(&name).copied();
        let address = address.unwrap_or_default();
        if let Some(greatest_size) = self.linker.common_sizes.get_mut(&name) {
            *greatest_size = size.max(*greatest_size);
        } else if self.symbols.is_defined(&name) {
            // An earlier label is the block, with its own contents.
            return Ok(());
        } else {
            self.linker.common_sizes.insert(name.clone(), size);
            let value = Value::address(address);
            self.define_symbol(fields.line, &name, SymbolKind::Label, Some(value));
        }
        if address + size > ADDRESSES {
            return Err(format!("{} runs past the last address", quoted(&name)));
        }
        Ok(())
    }
}
