//! The sections of a linked program, and the directives that switch between them.
//!
//! A *fragment* is a run of addresses that is filled in order. Each section is one, and each `ORG`
//! starts another.

use super::{Layout, Linker};
use crate::assembler::limits::ADDRESSES;
use crate::assembler::line::Fields;
use crate::assembler::pass::Pass;
use crate::assembler::token::quoted;

/// The sections, in the order of their addresses: code that runs first, other code, constants and
/// variables.
pub const SECTIONS: [&str; 4] = ["INIT", "NORMAL", "KONST", "STATIC"];

/// The index of the section in which each module starts.
pub const NORMAL: usize = 1;
const KONST: usize = 2;
const STATIC: usize = 3;

pub struct Fragment {
    /// The index of the section that it belongs to.
    section: usize,
    /// Where assembly goes on when it returns to this fragment.
    pub next_address: u32,
    /// The address after the last that it may fill.
    limit: u32,
}

impl Linker {
    pub(super) fn new(layout: &Layout) -> Self {
        let mut linker = Self {
            layout: layout.clone(),
            ..Self::default()
        };
        for (section, &start) in layout.section_starts.iter().enumerate() {
            linker.fragments.push(Fragment {
                section,
                next_address: start,
                limit: ADDRESSES,
            });
        }
        linker
    }

    /// Notes a label, which names the fragment of an `ORG` that comes directly after it.
    pub fn note_label(&mut self, name: &str, address: u32) {
        self.latest_label = Some((name.to_ascii_uppercase(), address));
    }
}

impl Pass<'_, '_> {
    /// Goes on assembling where the fragment with this index left off.
    pub(super) fn enter_fragment(&mut self, index: usize) {
        let linker = &mut self.linker;
        linker.fragments[linker.current].next_address = self.address;
        linker.current = index;
        linker.latest_label = None;
        self.address = linker.fragments[index].next_address;
        self.address_limit = linker.fragments[index].limit;
    }

    /// Starts the fragment of an `ORG`. It stays within the 64K addresses that `origin` is among,
    /// because a program sees no more at once.
    pub fn start_fragment(&mut self, fields: &Fields, origin: u32) {
        let linker = &mut self.linker;
        let index = linker.fragments.len();
        linker.fragments.push(Fragment {
            section: linker.fragments[linker.current].section,
            next_address: origin,
            limit: (origin + 1).next_multiple_of(ADDRESSES),
        });
        if let Some(label) = fields.label {
            linker.note_label(label, self.address);
        }
        if let Some((name, address)) = linker.latest_label.take()
            && address == self.address
        {
            linker.named_fragments.insert(name, index);
        }
        self.enter_fragment(index);
    }

    /// Handles a directive that is the name of a section.
    pub(super) fn enter_section(&mut self, fields: &Fields) -> Result<(), String> {
        self.with_statement(fields, |statement| statement.expect_no_operands());
        self.enter_named(fields.operation)
    }

    /// Handles `RESUME NAME`.
    pub(super) fn resume(&mut self, fields: &Fields) -> Result<(), String> {
        self.enter_named(&fields.operands.to_ascii_uppercase())
    }

    fn enter_named(&mut self, name: &str) -> Result<(), String> {
        let section = SECTIONS.iter().position(|&section| section == name);
        let Some(index) = section.or(self.linker.named_fragments.get(name).copied()) else {
            let name = quoted(name);
            return Err(format!(
                "{name} is neither a section nor the label of an earlier ORG"
            ));
        };
        self.enter_fragment(index);
        Ok(())
    }

    /// Handles `UNORG`, which returns to the section that the `ORG` was in.
    pub(super) fn leave_origin(&mut self, fields: &Fields) -> Result<(), String> {
        self.with_statement(fields, |statement| statement.expect_no_operands());
        self.enter_fragment(self.linker.fragments[self.linker.current].section);
        Ok(())
    }

    /// Handles `NAME CSECT ATTRIBUTES`, which is how the TLD assembler chooses a section.
    pub(super) fn enter_csect(&mut self, fields: &Fields) -> Result<(), String> {
        let has = |wanted: &str| {
            let mut attributes = fields.split_operands();
            attributes.any(|attribute| attribute.eq_ignore_ascii_case(wanted))
        };
        let section = if has("INSTRUCTION") {
            NORMAL
        } else if has("OPERAND") && has("READ_ONLY") {
            KONST
        } else if has("OPERAND") && has("READ_WRITE") {
            STATIC
        } else {
            return Err("CSECT takes INSTRUCTION, or OPERAND with READ_ONLY or READ_WRITE".into());
        };
        self.enter_fragment(section);
        Ok(())
    }
}
