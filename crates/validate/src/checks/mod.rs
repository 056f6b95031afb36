//! The built-in checks, which apply to every craft. Their violations can be waived like a rule's.
//!
//! An *effect* is a state that the craft's script says a command must bring about, such as an open
//! shutter. *Verifiers* are an XTCE dictionary's statements of what telemetry must show after a
//! command. A *guest fault* is a mistake of the flight code, such as an illegal instruction. An
//! *incident* is a guest fault, a change to code in memory, or a message of the downlink.

pub mod code;
mod commands;
pub mod effects;
pub mod guest_faults;
mod starts;
pub mod verifiers;

use flatsat_base::{Result, SourceLocation};
use flatsat_executive::Simulation;
use flatsat_executive::subscriptions::MonitorReport;
use flatsat_kernel::{End, Entry, Occurrence, Record};

use self::effects::ExecutionWithEffects;
use self::guest_faults::GuestFault;
use self::verifiers::Observation;
use crate::Time;
use crate::commands::{CommandId, Execution};
use crate::flight::Flight;

/// A command is given up or rejected, on a craft that sets no deadline of its own.
pub const NOT_EXECUTED: &str = "COMMAND_NOT_EXECUTED";

const EARLY: &str = "COMMAND_EARLY";
const REPEATED: &str = "COMMAND_REPEATED";
const NO_EFFECT: &str = "COMMAND_NO_EFFECT";
const INCOMPLETE: &str = "COMMAND_INCOMPLETE";
const CODE_OVERWRITTEN: &str = "CODE_OVERWRITTEN";
const GUEST_FAULT: &str = "GUEST_FAULT";

/// The names of the built-in checks that apply to every craft.
pub const NAMES: [&str; 6] = [
    EARLY,
    REPEATED,
    NO_EFFECT,
    INCOMPLETE,
    CODE_OVERWRITTEN,
    GUEST_FAULT,
];

/// A violation of a built-in check.
pub struct CheckViolation {
    pub check: &'static str,
    pub start: Time,
    /// `None` while the violation lasts.
    pub end: Option<Time>,
    pub blame: Blame,
    pub message: String,
}

/// The line that a violation is reported on.
pub enum Blame {
    Command(CommandId),
    /// A step of a sequence that is no command.
    Directive {
        location: SourceLocation,
        text: String,
    },
    /// The last command that had been executed when the violation began, if there is one.
    LastExecuted,
}

impl Flight {
    /// Gives the checks what has happened since the last call. A command that was executed at the
    /// craft's present instant is left for the next call, as more may yet change in that instant.
    pub(crate) fn advance_checks(
        &mut self,
        simulation: &mut Simulation,
        monitor_reports: Vec<MonitorReport>,
        incidents: &[Record],
    ) -> Result<()> {
        let mut executions_with_effects = Vec::new();
        let mut observations = Vec::new();
        let past_executions = self.executions_up_to(self.now.saturating_sub(1));
        for &execution in past_executions.iter().skip(self.effects.executions_taken) {
            let Execution { time, command } = execution;
            let planned = &self.command(command).planned;
            if let Some(list) = planned.effects {
                executions_with_effects.push(ExecutionWithEffects { execution, list });
            }
            if let Some(expectation) = planned.verifiers {
                observations.push((
                    time,
                    Observation::Executed {
                        command,
                        expectation,
                    },
                ));
            }
        }
        self.effects.executions_taken = past_executions.len();

        for incident in incidents {
            observations.extend(self.take_incident(simulation, incident));
        }

        observations.sort_by_key(|(time, _)| *time);
        self.verifiers.advance(observations, self.now)?;
        self.effects.advance(
            simulation,
            monitor_reports,
            &executions_with_effects,
            self.now,
        )
    }

    /// Takes in a guest fault or a change to code. Returns a message of the downlink, which the
    /// verifiers must be given in order with the executions.
    fn take_incident<'a>(
        &mut self,
        simulation: &mut Simulation,
        incident: &'a Record,
    ) -> Option<(Time, Observation<'a>)> {
        let time = simulation.since_zero(incident.time);
        let element = incident.element;
        match &incident.entry {
            Entry::Fault(fault) => {
                let name = &simulation.craft.machine.elements()[element].name;
                self.guest_faults.push(GuestFault::new(time, name, fault));
            }
            Entry::Overwrite(change) => {
                let any_command: &[String] = &[];
                let last_execution = self
                    .last_execution(time, any_command)
                    .map(|execution| execution.time);
                self.code
                    .note_change(&simulation.craft, time, element, change, last_execution);
                // The time of each change is kept, in a vector that grows by doubling. That memory
                // must not count against the scripts' limit.
                simulation.excuse_heap(2 * size_of::<Time>());
            }
            Entry::Occurrence { record, .. } => {
                if let Occurrence::Sent { port, message, .. } = &record.occurrence {
                    let port = End {
                        element,
                        port: *port,
                    };
                    return Some((
                        time,
                        Observation::Sent {
                            port,
                            bytes: message.bytes(),
                        },
                    ));
                }
            }
            _ => {}
        }
        None
    }

    /// What the built-in checks have found so far, in no order of time.
    pub(crate) fn check_violations(&self) -> Vec<CheckViolation> {
        // These are the waits for a command to complete that ended though it had not.
        let broken_waits = self.broken_waits();
        let mut violations = self.early_commands();
        violations.extend(self.repeated_commands());
        // These are the sequences that were started when they could not be.
        violations.extend(self.check_starts().violations);
        violations.extend(self.missed_effects(&broken_waits));
        violations.extend(self.failed_verifiers());
        violations.extend(broken_waits.into_values());
        violations.extend(self.code.violations());
        violations.extend(self.guest_faults.iter().map(GuestFault::violation));
        violations
    }
}
