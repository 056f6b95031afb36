//! An instruction as listings show it: beside its symbol and its source line.

use std::fmt;
use std::path::Path;

use flatsat_cpu_common::disassembler::Instruction;
use serde::Serialize;

use super::processor::{Processor, inspect, instruction_of};
use flatsat_base::Result;
use flatsat_executive::Simulation;
use flatsat_executive::subscriptions::Hit;
use flatsat_executive::symbols::Listing;
use flatsat_kernel::{ElementId, Occurrence};

#[derive(Clone, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Listed {
    pub address: u32,
    pub symbol: Option<String>,
    pub instruction: String,
    pub file: Option<String>,
    pub line: Option<usize>,
    /// The text of that line.
    pub source: Option<String>,
}

/// One that has been run.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Executed {
    /// From time zero.
    pub nanoseconds: i64,
    /// Its processor's, once it had run.
    #[serde(skip)]
    pub count: u64,
    #[serde(flatten)]
    pub listed: Listed,
}

impl Listed {
    pub fn new(listing: &Listing, address: u32, instruction: Option<Instruction>) -> Self {
        let line = listing.line(address);
        Self {
            address,
            symbol: listing.name(address),
            instruction: instruction.map(|it| it.to_string()).unwrap_or_default(),
            file: line.map(|line| line.file.display().to_string()),
            line: line.map(|line| line.line),
            source: line.map(|line| line.text.replace('\t', " ").trim().into()),
        }
    }

    /// The one that is in memory now.
    pub fn at(processor: Processor, address: u32) -> Self {
        Self::new(
            processor.listing,
            address,
            processor
                .decode(address)
                .map(|(instruction, _)| instruction),
        )
    }

    /// `hlm.asm:42`, or nothing.
    pub fn place(&self) -> String {
        let name = self
            .file
            .as_deref()
            .and_then(|file| Path::new(file).file_name())
            .zip(self.line);
        name.map(|(name, line)| format!("{}:{line}", name.display()))
            .unwrap_or_default()
    }
}

impl fmt::Display for Listed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (
            Self {
                address,
                instruction,
                ..
            },
            place,
        ) = (self, self.place());
        let [symbol, source] =
            [&self.symbol, &self.source].map(|text| text.as_deref().unwrap_or_default());
        f.write_str(
            format!("{address:04X}  {symbol:<16} {instruction:<24} {place:<18} {source}")
                .trim_end(),
        )
    }
}

/// A processor's last `count` instructions, as far as history has them.
pub fn recent(simulation: &mut Simulation, id: ElementId, count: usize) -> Result<Vec<Executed>> {
    let hits = simulation.past()?.recent_instructions(id, count)?;
    inspect(simulation, id, |processor| {
        let executed = |hit: &Hit| {
            let Occurrence::Instruction { address, count, .. } = hit.occurrence else {
                return None;
            };
            let instruction = instruction_of(hit).or_else(|| Some(processor.decode(address)?.0));
            let listed = Listed::new(processor.listing, address, instruction);
            Some(Executed {
                nanoseconds: hit.nanoseconds,
                count: count + 1,
                listed,
            })
        };
        Ok(hits.iter().filter_map(executed).collect())
    })
}
