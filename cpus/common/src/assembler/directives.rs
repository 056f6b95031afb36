//! The statements that take one line: labels, the directives that every processor has, and the
//! target's own instructions and data.
//!
//! The *target* is the processor that is being assembled for. A *unit* is what one address holds: a
//! byte, or a 16-bit word. A [`Pass`] is one of the assembler's two passes over the source, and
//! [`Fields`] is a line split into label, operation and operands. `list` adds a line to the printed
//! listing.

use std::ops::RangeInclusive;

use super::Dialect;
use super::limits::{ADDRESSES, PHYSICAL_ADDRESSES};
use super::line::{Fields, Line};
use super::listing::ListingEntry;
use super::literal::hex;
use super::pass::Pass;
use super::spellings::why_unsupported;
use super::symbols::{SymbolKind, Value};
use super::token::{quoted, upper_case};

/// `PAGE` moves on to the next multiple of this many addresses.
const PAGE_SIZE: u32 = 256;

const VALID_ADDRESSES: RangeInclusive<i64> = 0..=ADDRESSES as i64 - 1;

const DIRECTIVES: &[&str] = &[
    "BLK", "EJCT", "ELSE", "END", "ENDI", "ENDIF", "ENDM", "EQU", "IF", "IFDEF", "IFNDEF", "INCL",
    "INCLUDE", "LOCAL", "MACRO", "ORG", "PAGE", "REPT", "SET", "TITL", "TITLE",
];

/// Returns whether `name`, in upper case, is a directive that every processor has.
pub fn is_directive(name: &str) -> bool {
    DIRECTIVES.contains(&name)
}

impl Pass<'_, '_> {
    /// Assembles one line. Returns the number of units that it emitted.
    pub fn assemble_statement(&mut self, fields: &Fields) -> usize {
        let entry = self
            .assemble_any_operation(fields)
            .unwrap_or_else(|message| {
                self.report(fields.line, message);
                ListingEntry::Blank
            });
        let unit_count = match &entry {
            ListingEntry::Code { units, .. } => units.len(),
            ListingEntry::Blank | ListingEntry::Value(_) => 0,
        };
        self.list(fields.line, entry);
        unit_count
    }

    fn assemble_any_operation(&mut self, fields: &Fields) -> Result<ListingEntry, String> {
        if self.is_linked()
            && let Some(outcome) = self.assemble_for_linker(fields)
        {
            return outcome;
        }
        match fields.operation {
            "EQU" => Ok(self.assign(fields, SymbolKind::Constant)),
            "SET" => Ok(self.assign(fields, SymbolKind::Variable)),
            "ORG" | "PAGE" => Ok(self.set_origin(fields)),
            _ => {
                self.define_label(fields);
                self.assemble_operation(fields)
            }
        }
    }

    /// Gives the line's label, if it has one, the current address.
    pub fn define_label(&mut self, fields: &Fields) {
        if let Some(name) = fields.label {
            let value = Value::address(self.address);
            self.define_symbol(fields.line, name, SymbolKind::Label, Some(value));
            if self.is_linked() {
                self.linker.note_label(name, self.address);
            }
        }
    }

    pub fn define_symbol(
        &mut self,
        line: &Line,
        name: &str,
        kind: SymbolKind,
        value: Option<Value>,
    ) {
        if self.is_linked() {
            self.linker.note_definition(name);
            // A file is included once, and its constants serve every module that includes it.
            if kind == SymbolKind::Constant && self.include_depth > 0 {
                _ = self.symbols.declare_global(name);
            }
        }
        if let Err(message) = self.symbols.define(name, kind, value, &line.location) {
            self.report(line, message);
        }
    }

    /// Handles `NAME EQU VALUE` or `NAME SET VALUE`, or PseudoSam's `.EQU NAME, VALUE`.
    fn assign(&mut self, fields: &Fields, mut kind: SymbolKind) -> ListingEntry {
        let mut name = fields.label;
        let is_named_by_operand =
            self.syntax.dialect == Dialect::PseudoSam && fields.split_operands().count() == 2;
        if is_named_by_operand {
            self.define_label(fields);
            name = fields.split_operands().next();
        }
        let value = self.with_statement(fields, |statement| {
            let operand = if is_named_by_operand {
                statement.operands::<2>()[1]
            } else {
                statement.operands::<1>()[0]
            };
            statement.evaluate(operand)
        });
        // `NAME EQU *` is how the TLD assembler writes a label.
        if self.is_linked() && fields.operands == "*" {
            kind = SymbolKind::Label;
        }
        match name {
            Some(name) => self.define_symbol(fields.line, name, kind, value),
            None => self.report(
                fields.line,
                format!("{} needs a name before it", fields.operation),
            ),
        }
        match value {
            Some(value) => ListingEntry::Value(value.number),
            None => ListingEntry::Blank,
        }
    }

    /// Handles `ORG ADDRESS` or `PAGE`. A label on the line gets the new address.
    fn set_origin(&mut self, fields: &Fields) -> ListingEntry {
        let valid_addresses = if self.is_linked() {
            0..=i64::from(PHYSICAL_ADDRESSES) - 1
        } else {
            VALID_ADDRESSES
        };
        let origin = self.with_statement(fields, |statement| {
            if fields.operation == "PAGE" {
                statement.expect_no_operands();
                return statement.address().next_multiple_of(PAGE_SIZE);
            }
            let [operand] = statement.operands();
            let origin = statement.known_value(operand);
            let address = statement.check_range(operand, origin, valid_addresses, "an address");
            // Keeping the address after an error keeps the next lines from overlapping others.
            if statement.error.is_some() {
                statement.address()
            } else {
                address as u32
            }
        });
        if self.is_linked() {
            self.start_fragment(fields, origin);
        } else {
            self.address = origin;
        }
        self.define_label(fields);
        ListingEntry::Value(self.address.into())
    }

    /// Handles what follows the label, for any operation whose label is the current address.
    fn assemble_operation(&mut self, fields: &Fields) -> Result<ListingEntry, String> {
        if self.syntax.dialect.has_preprocessor() {
            if fields.operation.starts_with('#') {
                return self.assemble_preprocessor_line(fields);
            }
            if let Some(outcome) = self.assemble_dotted(fields) {
                return outcome;
            }
        }
        let current_address = ListingEntry::Value(self.address.into());
        match fields.operation {
            // The line has no operation: it is blank, or has only a label.
            "" => {
                // A compiler puts the name of a function such as `abs` on a line of its own.
                if !self.is_linked() {
                    self.refuse_operation_used_as_label(fields)?;
                }
                if !fields.operands.is_empty() {
                    Err(format!("unexpected {}", quoted(fields.operands)))
                } else if fields.label.is_some() {
                    Ok(current_address)
                } else {
                    Ok(ListingEntry::Blank)
                }
            }
            // These lay out a printed listing's pages, and this listing has none.
            "TITL" | "TITLE" | "EJCT" => Ok(ListingEntry::Blank),
            // `BLK`, or the target's own spelling of it, reserves addresses without filling them.
            name if name == "BLK" || self.target.reserves(name) => {
                let size = self.with_statement(fields, |statement| {
                    let [size] = statement.operands();
                    statement.count(size)
                });
                self.advance_address(size as usize)?;
                Ok(current_address)
            }
            "END" if !self.may_end() => {
                Err("END belongs in the main file, outside any macro".into())
            }
            "END" => {
                self.read_start_address(fields);
                Ok(ListingEntry::Blank)
            }
            "ENDM" => Err("this ENDM has no MACRO or REPT".into()),
            "ENDWHILE" if self.is_linked() => Err("this ENDWHILE has no WHILE".into()),
            "LOCAL" => Err("LOCAL belongs directly after MACRO or REPT".into()),
            mnemonic if self.target.knows(mnemonic) => Ok(self.encode_for_target(fields)),
            unknown => {
                self.refuse_operation_used_as_label(fields)?;
                let reason = why_unsupported(unknown, self.syntax.dialect);
                Err(match reason.or(self.target.why_unsupported(unknown)) {
                    Some(reason) => format!("{} is not supported: {reason}", quoted(unknown)),
                    None => format!("unknown instruction {}", quoted(unknown)),
                })
            }
        }
    }

    /// Fails if the line's label, written without a colon, is the name of an instruction, a
    /// directive or a macro. That is most likely an operation that was not indented, which would
    /// otherwise be taken for a label and emit no code.
    fn refuse_operation_used_as_label(&self, fields: &Fields) -> Result<(), String> {
        if let Some(label) = fields.label
            && !fields.has_colon
            && self.is_operation(&upper_case(label))
        {
            return Err(format!(
                "`{label}` in column one is a label; indent it, or put a colon after it"
            ));
        }
        Ok(())
    }

    fn is_operation(&self, name: &str) -> bool {
        is_directive(name)
            || self.macros.contains_key(name)
            || self.templates.get(name).is_some()
            || self.target.knows(name)
            || self.target.reserves(name)
    }

    /// Reads the optional operand of `END`.
    fn read_start_address(&mut self, fields: &Fields) {
        if fields.operands.is_empty() {
            return;
        }
        let start = self.with_statement(fields, |statement| {
            let [start] = statement.operands();
            statement.value_in_range(start, VALID_ADDRESSES, "an address")
        });
        self.start = Some(start as u32);
    }

    /// Has the target encode one of its instructions or data directives, and places the units.
    fn encode_for_target(&mut self, fields: &Fields) -> ListingEntry {
        let target = self.target;
        let needs_long_jump = self.linker.needs_long_jump();
        let (units, is_out_of_reach) = self.with_statement(fields, |statement| {
            statement.needs_long_jump |= needs_long_jump;
            target.encode(fields.operation, statement);
            (
                std::mem::take(&mut statement.units),
                statement.is_out_of_reach,
            )
        });
        let is_instruction = target.is_instruction(fields.operation);
        let instruction_address = is_instruction.then_some(self.address);
        self.linker
            .count_statement(instruction_address, is_out_of_reach);
        self.place(fields, units, is_instruction)
    }

    /// Places the code or data of a statement, and returns what the listing shows for it.
    pub fn place(
        &mut self,
        fields: &Fields,
        units: Vec<u16>,
        is_instruction: bool,
    ) -> ListingEntry {
        let address = self.address;
        if let Err(message) = self.place_units(fields, &units, is_instruction) {
            self.report(fields.line, message);
        }
        ListingEntry::Code { address, units }
    }

    /// Puts `units` into the output at the current address, and moves past them.
    fn place_units(
        &mut self,
        fields: &Fields,
        units: &[u16],
        is_instruction: bool,
    ) -> Result<(), String> {
        let address = self.address;
        self.advance_address(units.len())?;
        // Only the second pass has an output.
        let Some(output) = &mut self.output else {
            return Ok(());
        };
        if is_instruction {
            output.mark_instruction(address, units.len());
        }
        // A macro's code is attributed to the line that uses the macro.
        let source_line = match self.macro_uses.first() {
            Some(outermost_use) => &outermost_use.location,
            None => &fields.line.location,
        };
        output.place(address, units, source_line)
    }

    /// Moves past `size` addresses. Fails, and stops at the end, if there are not so many left.
    pub fn advance_address(&mut self, size: usize) -> Result<(), String> {
        let addresses_left = (self.address_limit - self.address) as usize;
        if size > addresses_left {
            self.address = self.address_limit;
            let last_address = hex(i64::from(self.address_limit) - 1, 4);
            return Err(format!("this runs past the last address, {last_address}"));
        }
        self.address += size as u32;
        Ok(())
    }
}
