//! Shows a processor's code as disassembly and as source. A `>` marks the line of interest.
//!
//! A *unit* of memory is what one address holds: a byte or a 16-bit word. A processor's *listing*
//! holds its memory map, and the symbols and source lines of its programs.

use flatsat_base::{Result, refuse};
use flatsat_executive::symbols::Listing;

use crate::listed::ListedInstruction;
use crate::processor::Processor;

/// The lines of source that are shown on each side of the line that was asked for.
const SOURCE_CONTEXT: usize = 5;

/// Lists up to `count` instructions from `start` on, for as far as there is memory.
pub(super) fn disassembly(processor: Processor, start: u32, count: u32) -> Result<String> {
    let digits = processor.architecture().unit_digits();
    let mut rows = Vec::new();
    let mut previous_line = None;
    let mut next_address = Some(start);
    while rows.len() < count as usize
        && let Some(address) = next_address
        && let Some((instruction, units)) = processor.decode_row(address)
    {
        let mut listed = ListedInstruction::new(processor.listing, address, Some(instruction));
        // A macro makes several instructions of one line, which is shown beside the first.
        let line = processor.listing.line(address);
        if line == previous_line {
            listed.line = None;
            listed.source = None;
        }
        previous_line = line;

        let code: Vec<String> = units
            .iter()
            .map(|unit| format!("{unit:0digits$X}"))
            .collect();
        listed.instruction = format!("{:<10} {:<24}", code.join(" "), listed.instruction);
        let marker = if address == processor.pc() { '>' } else { ' ' };
        rows.push(format!("{marker} {listed}"));
        next_address = address.checked_add(units.len() as u32);
    }
    if rows.is_empty() {
        refuse!("`{}` has no memory at 0x{start:04X}", processor.name);
    }
    Ok(rows.join("\n"))
}

/// Shows the source around the line that made an address.
pub(super) fn source(listing: &Listing, address: u32) -> Result<String> {
    let Some(wanted) = listing.line(address) else {
        refuse!("no source is known for {}", listing.describe(address))
    };
    let mut text = wanted.file.display().to_string();
    let mut files = listing.programs.iter().flat_map(|program| &program.sources);
    let Some(file) = files.find(|file| file.path == wanted.file) else {
        return Ok(text);
    };
    for (number, line) in (1..).zip(&file.lines) {
        if wanted.line.abs_diff(number) <= SOURCE_CONTEXT {
            let marker = if number == wanted.line { '>' } else { ' ' };
            text += &format!("\n{marker} {number:>4}  {}", line.replace('\t', "    "));
        }
    }
    Ok(text)
}
