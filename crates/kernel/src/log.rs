//! What cells record as they run, and the observer that sees it in order.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::element::ElementId;
use super::spies::ProbeRecord;
use super::variable::Value;
use flatsat_base::Error;
use flatsat_base::time::Nanos;

/// Names a watch, a sampler or a spy.
pub type ProbeId = usize;

/// Something that happened at an instant.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Record {
    pub time: Nanos,
    pub element: ElementId,
    pub entry: Entry,
    pub cause: Cause,
    /// The place of the causing event among those of its instant.
    pub(super) rank: u32,
}

/// The event that a record came of, directly or over direct splices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cause {
    /// A poke, an injection or a reset.
    #[default]
    Outside,
    Instruction {
        processor: ElementId,
        address: u32,
    },
    /// A processor's cycle of DMA or interrupt, or an instruction that nothing had flagged.
    Processor(ElementId),
    Timer(ElementId),
    /// A message over a crossing splice; `count` is how many its sender had sent before.
    Arrival {
        sender: ElementId,
        count: u64,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    /// A watched variable has a new value, from which it moves by `rate` each second.
    Change {
        probe: ProbeId,
        value: Value,
        rate: f64,
    },
    /// A sampled variable's value before anything happens at this instant.
    Sample {
        probe: ProbeId,
        value: Value,
    },
    Occurrence {
        probe: ProbeId,
        record: Box<ProbeRecord>,
    },
    Print(String),
    /// An element's warning, or its reason for halting the craft.
    Notice(String, Policy),
    Fault(Box<Fault>),
    Overwrite(Overwrite),
    /// The element cannot go on, and the craft has halted.
    Error(Error),
}

/// A change to a guarded unit of a memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Overwrite {
    /// `None` for a poke.
    pub by: Option<ElementId>,
    /// The memory's own address.
    pub address: u32,
    pub old: u16,
    pub value: u16,
}

/// Misconduct of guest code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FaultKind {
    IllegalInstruction,
    Unmapped,
    ReadOnly,
}

impl FaultKind {
    pub const ALL: [Self; 3] = [Self::IllegalInstruction, Self::Unmapped, Self::ReadOnly];

    pub fn name(self) -> &'static str {
        match self {
            Self::IllegalInstruction => "illegal_instruction",
            Self::Unmapped => "unmapped",
            Self::ReadOnly => "read_only",
        }
    }
}

/// What a fault does to the run. None changes what the guest sees.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Policy {
    Ignore,
    /// Warns. Where a sequence is being flown, the fault is a violation instead.
    #[default]
    Warn,
    /// Warns, also where a sequence is being flown.
    Tolerate,
    Halt,
    /// Halts the craft, and tells the observer that the run has failed.
    Fail,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    pub kind: FaultKind,
    /// What was tried, such as "write to read-only memory".
    pub action: String,
    pub address: u32,
    /// The address of the instruction, where a processor did it.
    pub instruction: Option<u32>,
    pub policy: Policy,
    /// The element has had so many of this kind that no more are recorded.
    pub last_recorded: bool,
}

impl Fault {
    /// Warnings of one kind from one element, after which wild code would only flood the log.
    pub(super) const MAX_WARNINGS: u32 = 20;
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at address 0x{:04X}", self.action, self.address)?;
        if let Some(instruction) = self
            .instruction
            .filter(|_| self.kind != FaultKind::IllegalInstruction)
        {
            write!(f, ", by the instruction at 0x{instruction:04X}")?;
        }
        if self.last_recorded {
            f.write_str(" (more of these are not shown)")?;
        }
        Ok(())
    }
}

/// Sees a run's records in event order, each once. It cannot change the machine.
pub trait Observer {
    /// `records` are all the new ones from before `until`. To halt the craft, return the instant at which it is to
    /// stand, and take no notice of any record from then on.
    fn observe(&mut self, records: &[Record], until: Nanos) -> Option<Nanos>;
}

impl Observer for Vec<Record> {
    fn observe(&mut self, records: &[Record], _: Nanos) -> Option<Nanos> {
        self.extend_from_slice(records);
        None
    }
}
