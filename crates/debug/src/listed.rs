//! An instruction as listings show it: beside its symbol and its source line.
//!
//! A [`Listing`] holds the symbols and source lines of a processor's programs. *History* is the
//! record of snapshots and inputs from which the craft's past can be run again. A *hit* is the
//! record of one watched event, such as an instruction, a write or a message.

use std::fmt;
use std::path::Path;

use flatsat_base::Result;
use flatsat_cpu_common::disassembler::Instruction;
use flatsat_executive::Simulation;
use flatsat_executive::symbols::Listing;
use flatsat_kernel::{ElementId, Occurrence};
use serde::Serialize;

use crate::processor::{Processor, inspect, instruction_of};

/// An instruction, with its symbol and its source line.
#[derive(Clone, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ListedInstruction {
    /// The instruction's address.
    pub address: u32,
    /// The address as `LABEL` or `LABEL+3`.
    pub symbol: Option<String>,
    /// The instruction, disassembled. It is empty if there is no memory at the address.
    pub instruction: String,
    /// The path of the source file.
    pub file: Option<String>,
    /// The line in that file, counted from 1.
    pub line: Option<usize>,
    /// The text of that line.
    pub source: Option<String>,
}

/// An instruction that has been run.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Executed {
    /// The instant at which it started, counted from time zero.
    pub nanoseconds: i64,
    /// The processor's count of instructions, once this one had run.
    #[serde(skip)]
    pub count: u64,
    /// The instruction.
    #[serde(flatten)]
    pub listed: ListedInstruction,
}

impl ListedInstruction {
    /// Adds to an instruction what the listing knows of its address.
    pub fn new(listing: &Listing, address: u32, instruction: Option<Instruction>) -> Self {
        let source = listing.line(address);
        Self {
            address,
            symbol: listing.name(address),
            instruction: instruction
                .as_ref()
                .map(Instruction::to_string)
                .unwrap_or_default(),
            file: source.map(|source| source.file.display().to_string()),
            line: source.map(|source| source.line),
            source: source.map(|source| source.text.replace('\t', " ").trim().into()),
        }
    }

    /// The instruction that is now in memory at an address.
    pub fn at(processor: Processor, address: u32) -> Self {
        let instruction = processor
            .decode(address)
            .map(|(instruction, _)| instruction);
        Self::new(processor.listing, address, instruction)
    }

    /// The file's name and the line, such as `hlm.asm:42`. It is empty if there is no source.
    pub fn place(&self) -> String {
        if let (Some(file), Some(line)) = (&self.file, self.line)
            && let Some(name) = Path::new(file).file_name()
        {
            return format!("{}:{line}", name.display());
        }
        String::new()
    }
}

impl fmt::Display for ListedInstruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = format!(
            "{:04X}  {:<16} {:<24} {:<18} {}",
            self.address,
            self.symbol.as_deref().unwrap_or_default(),
            self.instruction,
            self.place(),
            self.source.as_deref().unwrap_or_default()
        );
        f.write_str(row.trim_end())
    }
}

/// A processor's last `count` instructions, as far as history has them.
pub fn recent(simulation: &mut Simulation, id: ElementId, count: usize) -> Result<Vec<Executed>> {
    let hits = simulation.past()?.recent_instructions(id, count)?;
    inspect(simulation, id, |processor| {
        let mut executed = Vec::new();
        for hit in &hits {
            let Occurrence::Instruction { address, count, .. } = hit.occurrence else {
                continue;
            };
            let listed = match instruction_of(hit) {
                Some(instruction) => {
                    ListedInstruction::new(processor.listing, address, Some(instruction))
                }
                None => ListedInstruction::at(processor, address),
            };
            executed.push(Executed {
                nanoseconds: hit.nanoseconds,
                // The hit counts only the instructions before this one.
                count: count + 1,
                listed,
            });
        }
        Ok(executed)
    })
}
