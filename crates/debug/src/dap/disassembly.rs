//! The debug adapter's request `disassemble`.
//!
//! The protocol demands exactly as many rows as the editor asked for, even before address 0 or past
//! the end of memory. Rows at which there is no memory are marked as invalid.
//!
//! [`Target`] is the craft that the editor is debugging. A *memory reference* is the text by which
//! the editor names an address of one processor. A *unit* of memory is what one address holds: a
//! byte or a 16-bit word.

use flatsat_base::{Result, refuse};

use super::references::{bytes_per_unit, reference_to};
use super::requests::DisassembleArguments;
use super::responses::{Body, DisassembledInstruction, InstructionHint};
use super::target::Target;
use crate::listed::ListedInstruction;
use crate::processor::{Processor, inspect};

/// The most instructions that may lie between a request's memory reference and its first row.
const MAX_INSTRUCTION_OFFSET: u32 = 1 << 16;

/// One row of a disassembly, which has yet to be given its source file.
struct Row {
    instruction: DisassembledInstruction,
    file: Option<String>,
    /// How many addresses the row covers.
    length: i64,
}

impl Target {
    pub fn disassemble(&mut self, arguments: DisassembleArguments) -> Result<Body> {
        let (id, reference_address) =
            self.address_of(&arguments.memory_reference, arguments.offset)?;
        let offset = arguments.instruction_offset;
        if offset.unsigned_abs() > MAX_INSTRUCTION_OFFSET {
            refuse!("a program has only {MAX_INSTRUCTION_OFFSET} addresses");
        }
        let thread = self.thread_of(id);
        let rows = inspect(&self.simulation, id, |processor| {
            let mut address = reference_address;
            // A negative offset moves back, and a positive one moves on.
            for _ in offset..0 {
                address = previous_row(processor, address);
            }
            for _ in 0..offset {
                address += self.row_at(thread, processor, address).length;
            }
            let mut rows = Vec::new();
            for _ in 0..arguments.instruction_count {
                let row = self.row_at(thread, processor, address);
                address += row.length;
                rows.push(row);
            }
            Ok(rows)
        })?;

        // The protocol names a source file only in the row at which the file changes.
        let mut instructions = Vec::new();
        let mut current_file = None;
        for mut row in rows {
            if let Some(file) = &row.file
                && row.file != current_file
            {
                row.instruction.location = Some(self.describe_source(file));
                current_file = row.file;
            }
            instructions.push(row.instruction);
        }
        Ok(Body::Disassembly { instructions })
    }

    fn row_at(&self, thread: u64, processor: Processor, address: i64) -> Row {
        let invalid = DisassembledInstruction {
            address: reference_to(thread, processor, address),
            instruction: String::new(),
            presentation_hint: InstructionHint::Invalid,
            instruction_bytes: None,
            symbol: None,
            location: None,
            line: None,
        };
        if let Ok(address) = u32::try_from(address)
            && let Some((decoded, units)) = processor.decode_row(address)
        {
            let listed = ListedInstruction::new(processor.listing, address, Some(decoded));
            let digits = 2 * bytes_per_unit(processor) as usize;
            let mut code = format!("{address:04X}:");
            for unit in &units {
                code += &format!(" {unit:0digits$X}");
            }
            let has_label = matches!(processor.listing.label(address), Some((_, 0)));
            let instruction = DisassembledInstruction {
                instruction: listed.instruction,
                presentation_hint: InstructionHint::Normal,
                instruction_bytes: Some(code),
                // Only a label is shown, and not `LABEL+3`.
                symbol: if has_label { listed.symbol } else { None },
                line: listed
                    .line
                    .map(|line| self.conventions.line_to_editor(line)),
                ..invalid
            };
            return Row {
                instruction,
                file: listed.file,
                length: units.len() as i64,
            };
        }
        Row {
            instruction: invalid,
            file: None,
            length: 1,
        }
    }
}

/// The address of the row before the one at `address`.
fn previous_row(processor: Processor, address: i64) -> i64 {
    if let Ok(address) = u32::try_from(address)
        && let Some(previous) = processor.previous(address)
    {
        return previous.into();
    }
    address - 1
}
