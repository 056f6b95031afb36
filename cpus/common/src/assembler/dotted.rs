//! The directives of TASM, PseudoSam and Asm/02 that are not merely other spellings of A18's.

use super::Dialect;
use super::line::Fields;
use super::listing::ListingEntry;
use super::pass::Pass;
use super::statement::Statement;
use super::templates;

/// The byte with which TASM's `.FILL` fills, unless it is given another.
const DEFAULT_FILL: u8 = 0xFF;

/// The boundaries that Asm/02's `.align` knows by name, in bytes.
const BOUNDARIES: [(&str, u32); 5] = [
    ("WORD", 2),
    ("DWORD", 4),
    ("QWORD", 8),
    ("PARA", 16),
    ("PAGE", 256),
];

impl Pass<'_, '_> {
    /// Handles the operation if it is one of these directives, or has a template.
    pub fn assemble_dotted(&mut self, fields: &Fields) -> Option<Result<ListingEntry, String>> {
        let encode: fn(&mut Statement) = match fields.operation {
            ".MSFIRST" | ".LSFIRST" => {
                self.is_low_byte_first = fields.operation == ".LSFIRST";
                return Some(Ok(ListingEntry::Blank));
            }
            ".OP" => return Some(self.templates.define(fields).map(|()| ListingEntry::Blank)),
            ".ALIGN" => return Some(self.align(fields)),
            ".PAGE" => return Some(self.start_page()),
            "WORD" | "DW" if self.is_low_byte_first => encode_reversed_words,
            ".DRW" => encode_reversed_words,
            ".FILL" => encode_fill,
            "DD" => encode_double_words,
            _ => return self.assemble_template(fields).map(Ok),
        };
        let units = self.with_statement(fields, |statement| {
            encode(statement);
            std::mem::take(&mut statement.units)
        });
        Some(Ok(self.place(fields, units, false)))
    }

    fn assemble_template(&mut self, fields: &Fields) -> Option<ListingEntry> {
        let forms = self.templates.get(fields.operation)?;
        let mut statement = self.statement(fields);
        templates::encode(forms, self.target, fields, &mut statement);
        let (units, error) = (statement.units, statement.error);
        if let Some(message) = error {
            self.report(fields.line, message);
        }
        Some(self.place(fields, units, true))
    }

    /// Handles `.align BOUNDARY`.
    fn align(&mut self, fields: &Fields) -> Result<ListingEntry, String> {
        let named = BOUNDARIES
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(fields.operands));
        // Other assemblers read a small number as a power of two, and Asm/02 has only these.
        let boundary = match (named, fields.operands.parse()) {
            (Some(&(_, boundary)), _) | (None, Ok(boundary @ (32 | 64 | 128 | 256))) => boundary,
            _ => return Err(".align takes word, dword, qword, para, 32, 64, 128 or page".into()),
        };
        self.move_to_multiple_of(boundary)
    }

    /// Handles `.PAGE`, which moves to the next page of memory in PseudoSam, but only lays out the
    /// listing in TASM.
    fn start_page(&mut self) -> Result<ListingEntry, String> {
        if self.syntax.dialect == Dialect::PseudoSam {
            self.move_to_multiple_of(256)
        } else if self.syntax.alternatives.contains(&Dialect::PseudoSam) {
            Err(
                "`.PAGE` moves to the next 256 bytes in PseudoSam, but not in TASM; \
                 write PAGE to move, or delete the line"
                    .into(),
            )
        } else {
            Ok(ListingEntry::Blank)
        }
    }

    fn move_to_multiple_of(&mut self, boundary: u32) -> Result<ListingEntry, String> {
        let gap = self.address.next_multiple_of(boundary) - self.address;
        self.advance_address(gap as usize)?;
        Ok(ListingEntry::Value(self.address.into()))
    }
}

/// Emits words, low byte first.
fn encode_reversed_words(statement: &mut Statement) {
    for operand in statement.operand_list() {
        let word = statement.word(operand);
        statement.emit_all(word.to_le_bytes());
    }
}

/// `DD VALUE, ...` emits 32-bit values, high byte first.
fn encode_double_words(statement: &mut Statement) {
    for operand in statement.operand_list() {
        let range = i32::MIN.into()..=u32::MAX.into();
        let value = statement.value_in_range(operand, range, "a double word");
        statement.emit_all((value as u32).to_be_bytes());
    }
}

/// `.FILL COUNT[, VALUE]` has its operands in the opposite order to those of A18's `FILL`.
fn encode_fill(statement: &mut Statement) {
    let ([count], value) = statement.operands_and_optional();
    let byte = value.map_or(DEFAULT_FILL, |value| statement.byte(value));
    for _ in 0..statement.count(count) {
        statement.emit(byte);
    }
}
