//! A flight's violations: the breaches of its rules, its late commands, and what the built-in checks have found.

use std::collections::BTreeMap;

use super::{Extreme, Seconds, Violation};
use crate::Time;
use crate::checks::{Blame, Finding, NOT_EXECUTED};
use crate::flight::Flight;
use crate::gauges::Gauge;
use crate::judge::{Breach, rounded};
use crate::plan::Planned;
use crate::rules::Form;
use crate::tracker::Tracked;
use flatsat_base::Result;

/// A violation that has yet to be put into words.
pub enum Offence<'a> {
    /// With its end.
    Breach(&'a Breach, Option<Time>),
    /// With the deadline's rule.
    Late(&'a Tracked, &'a str),
    Found(Finding),
}

impl Flight {
    /// Each with its start, in the order of those. Rules of the end count only where it `has_ended`.
    pub fn offences(&self, has_ended: bool) -> Vec<(Time, Offence<'_>)> {
        let breaches = self
            .judge
            .closed
            .iter()
            .chain(self.judge.open.iter().flatten());
        let mut all = Vec::from_iter(breaches.filter_map(|breach| {
            match self.judge.rules.rules[breach.rule].form {
                Form::Never | Form::Limit { .. } => {
                    Some((breach.start, Offence::Breach(breach, breach.end)))
                }
                Form::NotAtEnd if has_ended => {
                    Some((self.now, Offence::Breach(breach, Some(self.now))))
                }
                Form::NotAtEnd | Form::WarnAtEnd | Form::Activity { .. } => None,
            }
        }));
        let own = self
            .judge
            .rules
            .deadlines
            .iter()
            .map(|(rule, allowed)| (rule.as_str(), *allowed));
        for (rule, allowed) in own.chain(
            self.judge
                .rules
                .deadlines
                .is_empty()
                .then_some((NOT_EXECUTED, self.mission.give_up)),
        ) {
            for (queue, (index, command)) in self
                .queues
                .iter()
                .flat_map(|queue| std::iter::repeat(queue).zip(queue.commands.iter().enumerate()))
            {
                if let (Some(executed), Some((rejected, _))) = (command.executed, &command.rejected)
                {
                    all.push((executed.max(*rejected), Offence::Late(command, rule)));
                    continue;
                }
                let Some(due) = command.due else { continue };
                // A command that has been given up is never passed, however long its deadline.
                let given_up = index < queue.settled && command.executed.is_none();
                if command.executed.unwrap_or(self.now) > due + allowed || given_up {
                    all.push(((due + allowed).min(self.now), Offence::Late(command, rule)));
                }
            }
        }
        all.extend(
            self.findings()
                .into_iter()
                .map(|finding| (finding.start, Offence::Found(finding))),
        );
        all.sort_by_key(|(start, _)| *start);
        all
    }

    pub fn describe(&self, &(start, ref offence): &(Time, Offence)) -> Result<Violation> {
        match *offence {
            Offence::Breach(
                breach @ Breach {
                    rule,
                    blamed,
                    values,
                    ..
                },
                end,
            ) => {
                let rule = &self.judge.rules.rules[*rule];
                let blamed = self.last_executed(*blamed, &rule.blame);
                let violation =
                    self.violation(&rule.name, start, end, blamed, rule.describe(values))?;
                let values = rule
                    .shown
                    .iter()
                    .map(|input| input.path.clone())
                    .zip(values.iter().cloned())
                    .collect();
                Ok(Violation {
                    values,
                    extremes: self.extremes_of(breach),
                    ..violation
                })
            }
            Offence::Late(
                Tracked {
                    planned,
                    due,
                    executed,
                    rejected,
                    ..
                },
                rule,
            ) => {
                let fate = match (executed.zip(*due), rejected) {
                    (_, Some((_, reason))) => format!("was rejected: {reason}"),
                    (Some((executed, due)), None) => {
                        format!(
                            "was executed {} s after it was due",
                            Seconds(executed - due)
                        )
                    }
                    (None, None) => "was never executed".into(),
                };
                let end = executed.map(|executed| executed.max(start));
                self.violation(
                    rule,
                    start,
                    end,
                    Some(planned),
                    format!("{} {fate}", planned.stem),
                )
            }
            Offence::Found(ref finding) => {
                let blamed = match finding.blame {
                    Blame::Command(id) => Some(&self.command(id).planned),
                    Blame::Step(..) => None,
                    Blame::LastExecuted => self.last_executed(start, &[]),
                };
                let mut violation = self.violation(
                    finding.check,
                    start,
                    finding.end,
                    blamed,
                    finding.message.clone(),
                )?;
                if let Blame::Step(place, text) = &finding.blame {
                    violation.file = Some(place.file.display().to_string());
                    violation.line = Some(place.line);
                    violation.command = Some(text.clone());
                }
                Ok(violation)
            }
        }
    }

    /// For a limit, the side on which it went furthest comes first.
    fn extremes_of(&self, breach: &Breach) -> Vec<Extreme> {
        let rule = &self.judge.rules.rules[breach.rule];
        let mut reached =
            Vec::from_iter(self.judge.gauges(breach.rule).iter().zip(&breach.furthest));
        reached.retain(|(gauge, (_, value))| gauge.is_past_bound(*value));
        if let Form::Limit { .. } = rule.form {
            reached.sort_by(|(a, (_, of_a)), (b, (_, of_b))| {
                b.excess(*of_b).total_cmp(&a.excess(*of_a))
            });
        }
        let extreme = |(gauge, &(time, value)): (&Gauge, &(Time, f64))| {
            let later_command = self
                .last_execution(time, &rule.blame)
                .filter(|(executed, _)| *executed > breach.start);
            Extreme {
                variable: rule.shown[gauge.shown].path.clone(),
                value: rounded(&value.into()).parse().unwrap_or(value),
                is_too_high: gauge.is_upper,
                worsened_by: later_command
                    .map(|(_, command)| format!("{}:{}", self.file_of(command), command.line)),
            }
        };
        reached.into_iter().map(extreme).collect()
    }

    pub(super) fn last_executed(&self, time: Time, stems: &[String]) -> Option<&Planned> {
        self.last_execution(time, stems).map(|(_, command)| command)
    }

    fn violation(
        &self,
        rule: &str,
        start: Time,
        end: Option<Time>,
        command: Option<&Planned>,
        message: String,
    ) -> Result<Violation> {
        Ok(Violation {
            rule: rule.into(),
            start: Seconds(start),
            end: Seconds(end.unwrap_or(self.now)),
            open: end.is_none(),
            date: self.start.after(start.into()),
            clock: self.mission.clock_at(start)?,
            file: command.map(|command| self.file_of(command)),
            line: command.map(|command| command.line),
            command: command.map(|command| {
                format!("{} {}", command.stem, command.arguments)
                    .trim_end()
                    .into()
            }),
            message,
            values: BTreeMap::new(),
            extremes: Vec::new(),
            waiver: None,
            shell: None,
        })
    }
}
