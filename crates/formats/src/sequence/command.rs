//! A step of a sequence in the form in which it is flown, whatever the format of its file.
//!
//! To *fly* a sequence is to run it on a simulated spacecraft. A *step* is one item of the
//! sequence, usually a command. An *epoch* is a date from which steps can count their times.

use std::sync::Arc;

use super::Argument;
use crate::date::Date;

/// A step that a simulation can carry out.
#[derive(Clone, Debug, PartialEq)]
pub struct Command {
    /// The line of the sequence file on which the step begins.
    pub line: usize,
    /// The command's name. For a step that is not a command, [`Role`] says what this holds.
    pub stem: String,
    /// The arguments, with the values of the sequence's parameters filled in.
    pub args: Vec<Argument>,
    /// When the step is due.
    pub time: Timing,
    /// What the step does.
    pub role: Role,
    /// If true, the step waits for the previous command's response, whatever its time, and is not
    /// flown if that command fails. This is how F Prime's CmdSequencer treats every record.
    pub needs_success: bool,
    /// The options of a step that starts or loads a sequence.
    pub start_options: Option<Box<StartOptions>>,
}

/// What the directives `@ENGINE` and `@EPOCH` of a SeqN file say of a sequence that is started or
/// loaded.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StartOptions {
    /// The number of the sequence engine that is to run the sequence. An engine is one of the slots
    /// on board in which sequences run side by side.
    pub engine: Option<i64>,
    /// The epoch from which the sequence's `E` time tags count, as written: a date or a name.
    pub epoch: Option<Arc<str>>,
}

impl StartOptions {
    /// Fills in each option that is not set with its value in `defaults`.
    pub fn or(self, defaults: Self) -> Self {
        Self {
            engine: self.engine.or(defaults.engine),
            epoch: self.epoch.or(defaults.epoch),
        }
    }
}

/// What a step does. Only a command goes on board, but the next step's time counts from any step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A command for the spacecraft.
    Command,
    /// A remark. The stem is `@NOTE`, and the one argument is the text.
    Note,
    /// Starts the sequence that the stem names. The arguments are for that sequence's parameters.
    Activate,
    /// Loads the sequence that the stem names, with arguments as for [`Role::Activate`].
    Load,
}

/// When a step is due. Offsets are in nanoseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
    /// As soon as the spacecraft receives it.
    Immediate,
    /// At a date.
    Absolute(Date),
    /// This long after the previous step started.
    PreviousStart(u64),
    /// This long after the previous step completed.
    PreviousEnd(u64),
    /// At an offset from the sequence's epoch.
    Epoch(i64),
    /// At an offset from the start of the sequence.
    Block(i64),
}
