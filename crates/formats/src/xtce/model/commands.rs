//! The commands of an XTCE dictionary: how each is laid out, and how telemetry verifies it.
//!
//! XTCE is the XML format that describes a mission's telemetry packets and commands. A *parameter*
//! is a named value in telemetry, and an *argument* is one in a command. An *entry* is one field of
//! a command's bytes, and a *container* is a list of entries. *Space systems* group the
//! definitions, and nest like folders.

use flatsat_base::{Error, Result};
use serde::{Deserialize, Serialize};

use super::{Condition, ContainerId, Entry, Member, Reference};

/// The name of the `<AncillaryData>` that marks a hardware command, for which XTCE has no word.
pub const HARDWARE_MARK: &str = "flatsat.hardware";

/// A command that can be sent.
pub struct Command {
    /// Its name. If another command has the same one, the names of its space systems go before it.
    pub name: String,
    /// Its space systems and its name, as in `/Craft/Power/RESET`.
    pub(crate) path: String,
    pub(crate) layout: Result<Layout>,
    /// Whether the command bypasses the flight software.
    pub(crate) is_hardware: bool,
    /// Its own verifiers and those that it inherits, in the order of their stages.
    pub(crate) verifiers: Vec<Verifier>,
}

impl Command {
    pub(crate) fn layout(&self) -> Result<&Layout> {
        self.layout.as_ref().map_err(Error::clone)
    }
}

/// The arguments and the entries of a command, with all those that it inherits.
#[derive(Default)]
pub struct Layout {
    pub arguments: Vec<Member>,
    pub assignments: Vec<Assignment>,
    pub entries: Vec<Entry>,
    /// The command's size, if the dictionary fixes it.
    pub size_bits: Option<usize>,
}

/// A value that a command fixes for an argument or a parameter that it inherits.
pub struct Assignment {
    /// The name of the argument or parameter. The name of a member follows a dot.
    pub path: String,
    /// The value as the dictionary writes it.
    pub value: String,
}

impl Layout {
    pub fn argument(&self, name: &str) -> Option<&Member> {
        self.arguments.iter().find(|argument| argument.name == name)
    }

    /// The value that the command fixes at a path, if it does.
    pub fn assigned_value(&self, path: &str) -> Option<&str> {
        let assignment = self
            .assignments
            .iter()
            .find(|assignment| assignment.path == path)?;
        Some(&assignment.value)
    }

    /// The arguments that a user gives, in their order. They are the arguments to which the command
    /// assigns no value.
    pub fn free_arguments(&self) -> impl Iterator<Item = &Member> {
        self.arguments
            .iter()
            .filter(|argument| self.assigned_value(&argument.name).is_none())
    }
}

/// How telemetry shows that a command has reached a stage (XTCE 1.2, `CommandVerifierType`).
pub struct Verifier {
    pub stage: Stage,
    /// How messages name it: by its element, its name if it has one, and its line.
    pub title: String,
    pub check: Result<Check>,
    pub window: Result<Window>,
}

/// The stages of a command, in the order in which it reaches them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    TransferredToRange,
    SentFromRange,
    Received,
    Accepted,
    Queued,
    Execution,
    Complete,
    Failed,
}

/// What a verifier looks for in telemetry.
pub enum Check {
    Holds(Condition),
    /// A packet comes that has this container.
    Arrives(ContainerId),
    /// A parameter changes by at least `amount`.
    Changes {
        parameter: Reference,
        amount: f64,
    },
}

/// The span of time in which a verifier looks at telemetry, in nanoseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Window {
    pub start: u64,
    pub stop: u64,
    /// Whether the times count from when the previous verifier passed, and not from the command.
    pub follows_previous: bool,
}
