//! The log: the records that cells make as they run, and the observer that reads them in order.
//!
//! A *splice* connects two ports. It is *direct* if it has no latency, and *crossing* if it has
//! one. The elements that direct splices join form a *cell*, which one thread runs. *Guest code* is
//! the software that an emulated processor runs. A *poke* sets a variable from outside the craft.

use std::fmt;

use flatsat_base::Error;
use flatsat_base::time::Nanos;
use serde::{Deserialize, Serialize};

use crate::element::ElementId;
use crate::probes::ProbeRecord;
use crate::value::Value;

/// Names a probe, which is a request to log something. A *watch* logs each change of a variable,
/// and a *sampler* logs its value at regular instants. An *event probe* logs an element's
/// instructions, accesses or messages. A *guard* logs changes to some addresses of a memory.
pub type ProbeId = usize;

/// Something that happened at an instant.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Record {
    /// When it happened.
    pub time: Nanos,
    /// The element that it happened to.
    pub element: ElementId,
    /// What happened.
    pub entry: Entry,
    /// The event that brought it about.
    pub cause: Cause,
    /// The position of that event among all the events of its instant.
    pub(crate) rank: u32,
}

/// The event that brought a record about, directly or over direct splices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cause {
    /// A poke, an injection or a reset from outside the craft.
    #[default]
    Outside,
    /// An instruction.
    Instruction {
        /// The processor that ran it.
        processor: ElementId,
        /// The instruction's address in its program.
        address: u32,
    },
    /// A processor's cycle of DMA or interrupt, or an instruction that ran in a batch with
    /// others, so that the kernel was not told its address.
    Processor(ElementId),
    /// An element's timer.
    Timer(ElementId),
    /// A message over a crossing splice.
    Arrival {
        /// The element that sent it.
        sender: ElementId,
        /// How many such messages the sender had sent before.
        count: u64,
    },
}

/// What a record tells.
#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    /// A watched variable has a new value or rate.
    Change {
        /// The watch.
        probe: ProbeId,
        /// The new value.
        value: Value,
        /// How much the value changes each second from now on.
        rate: f64,
    },
    /// The value to which a watched register had come within a quiet range, where its changes were
    /// not logged. The [`Entry::Change`] that follows starts from this value.
    QuietValue {
        /// The watch.
        probe: ProbeId,
        /// The value.
        value: Value,
    },
    /// A sampled variable's value, before anything happens at this instant.
    Sample {
        /// The sampler.
        probe: ProbeId,
        /// The value.
        value: Value,
    },
    /// An event probe saw what it was looking for.
    Occurrence {
        /// The event probe.
        probe: ProbeId,
        /// What it saw.
        record: Box<ProbeRecord>,
    },
    /// A line that the element printed.
    Print(String),
    /// An element's warning, or its reason for halting the craft.
    Notice(String, Policy),
    /// Guest code did something wrong.
    Fault(Box<Fault>),
    /// A guarded address of a memory has changed.
    Overwrite(Overwrite),
    /// The element cannot go on, and the craft has halted.
    Error(Error),
}

/// A change to one guarded byte or word of a memory. A write of several bytes makes one for each
/// byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Overwrite {
    /// The element that wrote, or `None` for a poke.
    pub by: Option<ElementId>,
    /// The address within the memory.
    pub address: u32,
    /// What the address held before.
    pub old: u16,
    /// What it holds now.
    pub value: u16,
}

/// The ways in which guest code can do wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FaultKind {
    /// An instruction that the processor does not have, or may not run.
    IllegalInstruction,
    /// An access to an address that nothing answers.
    Unmapped,
    /// A write to protected memory.
    ReadOnly,
}

impl FaultKind {
    /// Every kind, in the order of their declaration.
    pub const ALL: [Self; 3] = [Self::IllegalInstruction, Self::Unmapped, Self::ReadOnly];

    /// The name by which scripts know the kind.
    pub fn name(self) -> &'static str {
        match self {
            Self::IllegalInstruction => "illegal_instruction",
            Self::Unmapped => "unmapped",
            Self::ReadOnly => "read_only",
        }
    }
}

/// What a fault does to the run. No policy changes what the guest code sees.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Policy {
    /// Logs nothing.
    Ignore,
    /// Logs a warning. While a command sequence is being validated, the fault counts as a violation
    /// instead.
    #[default]
    Warn,
    /// Logs only a warning, even while a command sequence is being validated.
    Tolerate,
    /// Halts the craft.
    Halt,
    /// Halts the craft, and tells the observer that the run has failed.
    Fail,
}

impl Policy {
    pub(crate) fn halts(self) -> bool {
        matches!(self, Self::Halt | Self::Fail)
    }
}

/// Something wrong that guest code did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// The kind of fault, which chooses the policy.
    pub kind: FaultKind,
    /// What was tried, such as "write to read-only memory".
    pub action: String,
    /// The address at which it was tried, as the element that tried it sees it.
    pub address: u32,
    /// The address of the instruction, if a processor tried it.
    pub instruction: Option<u32>,
    /// What the fault does to the run.
    pub policy: Policy,
    /// Whether the element has now had so many faults of this kind that no more are recorded.
    pub last_recorded: bool,
}

impl Fault {
    /// The most warnings of one kind that are logged for one element. Runaway code would otherwise
    /// flood the log.
    pub(crate) const MAX_WARNINGS: u32 = 20;
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at address 0x{:04X}", self.action, self.address)?;
        if self.kind != FaultKind::IllegalInstruction
            && let Some(instruction) = self.instruction
        {
            write!(f, ", by the instruction at 0x{instruction:04X}")?;
        }
        if self.last_recorded {
            f.write_str(" (more of these are not shown)")?;
        }
        Ok(())
    }
}

/// Reads a run's records in the order of their events, each once. It cannot change the craft.
pub trait Observer {
    /// Takes all the new records from before the instant `until`. To halt the craft, return the
    /// instant at which it is to stand, and ignore every record from that instant on.
    fn observe(&mut self, records: &[Record], until: Nanos) -> Option<Nanos>;
}

/// Collects every record, and never halts the craft.
impl Observer for Vec<Record> {
    fn observe(&mut self, records: &[Record], _: Nanos) -> Option<Nanos> {
        self.extend_from_slice(records);
        None
    }
}
