//! The built-in checks, which apply to every craft. Each finds violations, which can be waived like a rule's.

mod awaited;
pub mod code;
mod commands;
pub mod effects;
pub mod guest_faults;
mod starts;
pub mod verifiers;

use self::effects::Execution;
use self::guest_faults::GuestFault;
use self::verifiers::News;
use super::Time;
use super::flight::{CommandId, Flight};
use flatsat_base::{Result, SourceLocation};
use flatsat_executive::Simulation;
use flatsat_executive::subscriptions::MonitorReport;
use flatsat_kernel::{End, Entry, Occurrence, Record};

/// A command is given up or rejected, on a craft that sets no deadline of its own.
pub const NOT_EXECUTED: &str = "COMMAND_NOT_EXECUTED";

const EARLY: &str = "COMMAND_EARLY";
const REPEATED: &str = "COMMAND_REPEATED";
const NO_EFFECT: &str = "COMMAND_NO_EFFECT";
const INCOMPLETE: &str = "COMMAND_INCOMPLETE";
const CODE_OVERWRITTEN: &str = "CODE_OVERWRITTEN";
const GUEST_FAULT: &str = "GUEST_FAULT";

/// The checks that no craft can replace.
pub const NAMES: [&str; 6] = [
    EARLY,
    REPEATED,
    NO_EFFECT,
    INCOMPLETE,
    CODE_OVERWRITTEN,
    GUEST_FAULT,
];

/// A violation of a built-in check.
pub struct Finding {
    pub check: &'static str,
    pub start: Time,
    /// `None` while it lasts.
    pub end: Option<Time>,
    pub blame: Blame,
    pub message: String,
}

/// The line that a finding is reported on.
pub enum Blame {
    Command(CommandId),
    /// A step that is no command, with its text.
    Step(SourceLocation, String),
    /// The last command that had been executed when it began, if there is one.
    LastExecuted,
}

impl Finding {
    fn instant(check: &'static str, time: Time, blame: Blame, message: String) -> Self {
        Self {
            check,
            start: time,
            end: Some(time),
            blame,
            message,
        }
    }
}

impl Flight {
    /// Gives the checks what has happened since they were last given anything. A command of the craft's own instant is
    /// left for later, as the changes of that instant are still to be told.
    pub fn check(
        &mut self,
        simulation: &mut Simulation,
        sightings: Vec<MonitorReport>,
        incidents: &[Record],
    ) -> Result<()> {
        let mut executions = Vec::new();
        let mut news = Vec::new();
        let past = self.executions_by(self.now - 1);
        for &(time, command) in past.iter().skip(self.effects.executions_taken) {
            let planned = &self.command(command).planned;
            executions.extend(planned.effects.map(|list| Execution {
                time,
                command,
                list,
            }));
            news.extend(
                planned
                    .verifiers
                    .map(|position| (time, News::Executed(command, position))),
            );
        }
        self.effects.executions_taken = past.len();

        let craft = &simulation.craft;
        for record in incidents {
            let time = simulation.since_zero(record.time);
            match &record.entry {
                Entry::Fault(fault) => {
                    let element = &craft.machine.elements()[record.element].name;
                    self.guest_faults
                        .push(GuestFault::new(time, element, fault));
                }
                Entry::Overwrite(change) => {
                    let last_execution = self
                        .executions_by(time)
                        .last()
                        .map(|(executed, _)| *executed);
                    self.code
                        .note(craft, time, record.element, change, last_execution);
                    simulation.excuse_heap(2 * size_of::<Time>());
                }
                Entry::Occurrence { record: sight, .. } => {
                    if let Occurrence::Sent { port, message, .. } = &sight.occurrence {
                        news.push((
                            time,
                            News::Sent(
                                End {
                                    element: record.element,
                                    port: *port,
                                },
                                message.bytes(),
                            ),
                        ));
                    }
                }
                _ => {}
            }
        }
        if !simulation.has_history() {
            self.effects.forget_past();
        }

        news.sort_by_key(|(time, _)| *time);
        self.verifiers.advance(news, self.now)?;
        self.effects
            .advance(simulation, sightings, &executions, self.now)
    }

    /// What the built-in checks have found so far, in no order.
    pub fn findings(&self) -> Vec<Finding> {
        let mut findings = self.early_commands();
        findings.extend(self.repeated_commands());
        findings.extend(self.judge_starts().findings);
        let broken_waits = self.broken_waits();
        findings.extend(self.missed_effects(&broken_waits));
        findings.extend(self.failed_verifiers());
        findings.extend(broken_waits.into_values());
        findings.extend(self.code.findings());
        findings.extend(self.guest_faults.iter().map(GuestFault::finding));
        findings
    }
}
