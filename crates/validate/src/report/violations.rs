//! Gathers a flight's violations from their three sources: the breaches of its rules, its late
//! commands, and what the built-in checks have found.
//!
//! This takes two steps, as putting a violation into words calls the craft's `clock` hook. This
//! lets the web console count all the violations, and describe only those that it shows.
//!
//! A *breach* is an interval during which a rule's condition held. A rule's *shown* variables are
//! those whose values are reported with a violation. A *stem* is a command's name without its
//! arguments. The `clock` *hook* is the function of the craft's script that gives the spacecraft
//! clock's reading.

use std::collections::BTreeMap;

use flatsat_base::Result;

use super::{Extreme, Seconds, Violation};
use crate::Time;
use crate::checks::{Blame, CheckViolation, NOT_EXECUTED};
use crate::commands::TrackedCommand;
use crate::flight::Flight;
use crate::plan::PlannedCommand;
use crate::rules::{Breach, RuleKind, describe_delay, rounded};

/// A violation that has yet to be put into words.
pub struct RawViolation<'a> {
    pub start: Time,
    /// `None` while the violation lasts.
    pub end: Option<Time>,
    source: ViolationSource<'a>,
}

enum ViolationSource<'a> {
    Rule(&'a Breach),
    /// A command was late for the deadline that is called `rule`, or was rejected.
    Deadline {
        rule: &'a str,
        allowed_delay: Time,
        command: &'a TrackedCommand,
    },
    BuiltInCheck(CheckViolation),
}

impl Flight {
    /// The violations so far, in the order of their starts. Rules about the final state
    /// (`end_state`) are not checked.
    pub(crate) fn raw_violations_so_far(&self) -> Vec<RawViolation<'_>> {
        self.raw_violations(None)
    }

    /// Like [`Self::raw_violations_so_far`]. If the flight has reached its `end`, the rules about
    /// the final state are checked too.
    pub(super) fn raw_violations(&self, end: Option<Time>) -> Vec<RawViolation<'_>> {
        let mut violations = Vec::new();
        for breach in self.checker.all_breaches() {
            let rule = &self.checker.rules()[breach.rule];
            let source = ViolationSource::Rule(breach);
            if rule.applies_throughout() {
                violations.push(RawViolation {
                    start: breach.start,
                    end: breach.end,
                    source,
                });
            } else if let (RuleKind::NotAtEnd, Some(start)) = (&rule.kind, end) {
                violations.push(RawViolation { start, end, source });
            }
        }

        let deadlines = &self.checker.rule_set.deadlines;
        for deadline in deadlines {
            self.add_late_commands(&deadline.rule, deadline.allowed_delay, &mut violations);
        }
        // With no deadline, a command is late once the flight gives up waiting for it.
        if deadlines.is_empty() {
            self.add_late_commands(NOT_EXECUTED, self.mission.give_up, &mut violations);
        }

        for found in self.check_violations() {
            violations.push(RawViolation {
                start: found.start,
                end: found.end,
                source: ViolationSource::BuiltInCheck(found),
            });
        }
        violations.sort_by_key(|violation| violation.start);
        violations
    }

    fn add_late_commands<'a>(
        &'a self,
        rule: &'a str,
        allowed_delay: Time,
        violations: &mut Vec<RawViolation<'a>>,
    ) {
        for (id, command) in self.commands() {
            let start =
                if let (Some(executed), Some(rejection)) = (command.executed, &command.rejected) {
                    executed.max(rejection.time)
                } else if let Some(due) = command.due {
                    let deadline = due + allowed_delay;
                    let is_late = command.executed.unwrap_or(self.now) > deadline;
                    // If the flight has stopped waiting for a command that never executed, that is
                    // a violation even though its deadline has not come.
                    let is_given_up = self.is_settled(id) && command.executed.is_none();
                    if !is_late && !is_given_up {
                        continue;
                    }
                    deadline.min(self.now)
                } else {
                    continue;
                };
            violations.push(RawViolation {
                start,
                end: command.executed.map(|executed| executed.max(start)),
                source: ViolationSource::Deadline {
                    rule,
                    allowed_delay,
                    command,
                },
            });
        }
    }

    /// Puts a violation into words, and finds the line to blame for it.
    pub(crate) fn describe(&self, raw: &RawViolation) -> Result<Violation> {
        let mut violation = Violation {
            rule: String::new(),
            start: Seconds::from_nanos(raw.start),
            end: Seconds::from_nanos(raw.end.unwrap_or(self.now)),
            open: raw.end.is_none(),
            date: self.start.after(raw.start.into()),
            clock: self.mission.clock_at(raw.start)?,
            file: None,
            line: None,
            command: None,
            message: String::new(),
            timing: None,
            rule_index: None,
            values: BTreeMap::new(),
            extremes: Vec::new(),
            waiver: None,
            shell: None,
        };
        match &raw.source {
            ViolationSource::Rule(breach) => self.describe_breach(breach, &mut violation),
            ViolationSource::Deadline {
                rule,
                allowed_delay,
                command,
            } => {
                violation.rule = (*rule).into();
                violation.message = describe_lateness(command);
                if let (Some(executed), Some(due)) = (command.executed, command.due)
                    && executed - due > *allowed_delay
                {
                    violation.timing = Some(describe_delay(*allowed_delay, executed - due));
                }
                self.blame(&command.planned, &mut violation);
            }
            ViolationSource::BuiltInCheck(found) => {
                self.describe_check_violation(found, &mut violation)
            }
        }
        Ok(violation)
    }

    fn describe_breach(&self, breach: &Breach, violation: &mut Violation) {
        let rule = &self.checker.rules()[breach.rule];
        violation.rule = rule.name.clone();
        violation.message = rule.describe(&breach.values);
        violation.rule_index = Some(breach.rule);
        violation.timing = breach
            .overrun
            .and_then(|timing| rule.describe_overrun(timing));
        violation.extremes = self.extremes_of(breach);
        for (input, value) in rule.shown.iter().zip(&breach.values) {
            violation.values.insert(input.path.clone(), value.clone());
        }
        if let Some(command) = self.last_executed_command(breach.blame_time, &rule.blamed_stems) {
            self.blame(command, violation);
        }
    }

    fn describe_check_violation(&self, found: &CheckViolation, violation: &mut Violation) {
        violation.rule = found.check.into();
        violation.message = found.message.clone();
        match &found.blame {
            Blame::Command(id) => self.blame(&self.command(*id).planned, violation),
            Blame::Directive { location, text } => {
                violation.file = Some(location.file.display().to_string());
                violation.line = Some(location.line);
                violation.command = Some(text.clone());
            }
            Blame::LastExecuted => {
                let any_stem = &[];
                if let Some(command) = self.last_executed_command(found.start, any_stem) {
                    self.blame(command, violation);
                }
            }
        }
    }

    /// Reports a violation on a command's line.
    fn blame(&self, command: &PlannedCommand, violation: &mut Violation) {
        let text = format!("{} {}", command.stem, command.arguments);
        violation.file = Some(self.file_of(command));
        violation.line = Some(command.line);
        violation.command = Some(text.trim_end().into());
    }

    /// The worst values of a breach that were past their bounds. For a limit, the side on which the
    /// variable went furthest comes first.
    fn extremes_of(&self, breach: &Breach) -> Vec<Extreme> {
        let rule = &self.checker.rules()[breach.rule];
        let measures = self.checker.severity_measures(breach.rule);
        let mut reached: Vec<_> = measures.iter().zip(&breach.worst_values).collect();
        reached.retain(|(measure, worst)| measure.is_past_bound(worst.value));
        if rule.is_limit() {
            reached.sort_by(|(left, left_worst), (right, right_worst)| {
                right
                    .excess(right_worst.value)
                    .total_cmp(&left.excess(left_worst.value))
            });
        }

        let mut extremes = Vec::new();
        for (measure, worst) in reached {
            let worsened_by = match self.last_execution(worst.time, &rule.blamed_stems) {
                Some(execution) if execution.time > breach.start => {
                    Some(self.line_of(&self.command(execution.command).planned))
                }
                _ => None,
            };
            extremes.push(Extreme {
                variable: rule.shown[measure.variable].path.clone(),
                value: rounded(&worst.value.into()).parse().unwrap_or(worst.value),
                is_too_high: measure.higher_is_worse,
                worsened_by,
            });
        }
        extremes
    }
}

fn describe_lateness(command: &TrackedCommand) -> String {
    let stem = &command.planned.stem;
    if let Some(rejection) = &command.rejected {
        return format!("{stem} was rejected: {}", rejection.reason);
    }
    match (command.executed, command.due) {
        (Some(executed), Some(due)) => {
            let delay = Seconds::from_nanos(executed - due);
            format!("{stem} was executed {delay} s after it was due")
        }
        _ => format!("{stem} was never executed"),
    }
}
