//! The flight itself: what it is to do, and what has happened so far.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::chain::Legacy;
use super::checks::code::CodeWatch;
use super::checks::effects::Effects;
use super::checks::guest_faults::GuestFault;
use super::checks::verifiers::VerifierWatch;
use super::judge::Judge;
use super::mission::{Mission, Progress};
use super::plan::{EngineRun, MAX_FLIGHT, Plan, Planned};
use super::report::{Outcome, Unchecked, Warning};
use super::tracker::{Queue, Tracked};
use super::{Desk, Time, start};
use flatsat_base::Result;
use flatsat_base::time::{DAY, NEVER, Nanos, SECOND};
use flatsat_executive::{SequenceDriver, Simulation};
use flatsat_formats::date::Date;
use flatsat_kernel::{Policy, Value};

/// The longest run between two looks at the commands and the rules.
const LONGEST_LEG: Time = 60 * SECOND as Time;

/// Warnings kept for the report; the rest are counted.
const MAX_WARNINGS: usize = 10_000;

/// Violations and logged changes past which the flight is stopped, as each is kept for the report.
const MAX_BREACHES: usize = 100_000;
const MAX_CHANGES: usize = 5_000_000;

/// A queue and a position in it.
pub type CommandId = (usize, usize);

#[derive(Clone, Serialize, Deserialize)]
pub struct Flight {
    pub mission: Mission,
    #[serde(skip)]
    pub desk: Arc<Mutex<Desk>>,
    pub legacy: Legacy,
    /// How long to fly, if that was given.
    pub duration: Option<Nanos>,
    /// Its end is saved for a next sequence.
    #[serde(default)]
    pub is_handed_on: bool,
    /// Whether the report lists every change of device state.
    pub logs_changes: bool,
    /// What variables are set to at time zero.
    #[serde(default)]
    pub state: Vec<(String, Value)>,
    /// The devices' other variables, as they stood then.
    #[serde(default)]
    pub defaults: Vec<(String, Value)>,
    /// The craft has gone back to before its starting state was set.
    #[serde(default)]
    is_state_undone: bool,
    /// How many commands an earlier flight of the chain had left on board.
    #[serde(default)]
    pub inherited_commands: usize,
    /// When the last `--fault` so far was due.
    #[serde(default)]
    pub(super) last_fault: Time,
    /// How many events scripts had set when it was ready.
    #[serde(default)]
    pub script_events: usize,
    /// Some sequence's start waits for a completion.
    #[serde(default)]
    has_gates: bool,
    pub start: Date,
    pub files: Vec<PathBuf>,
    pub queues: Vec<Queue>,
    #[serde(default)]
    pub engine_runs: Vec<EngineRun>,
    /// For each queue, the times at which it had no room, each with the time of the next offer.
    pub(super) offers: Vec<Vec<(Time, Time)>>,
    /// The last command delivered with each tag.
    pub(super) tags: BTreeMap<u32, CommandId>,
    /// In time order.
    pub executions: Vec<(Time, CommandId)>,
    /// For each stem, the positions of its executions.
    #[serde(skip)]
    executions_of: BTreeMap<String, Vec<usize>>,
    /// Each execution of a command after its first.
    #[serde(default)]
    pub repeats: Vec<(Time, CommandId)>,
    pub judge: Judge,
    #[serde(default)]
    pub effects: Effects,
    #[serde(default)]
    pub verifiers: VerifierWatch,
    #[serde(default)]
    pub code: CodeWatch,
    #[serde(default)]
    pub guest_faults: Vec<GuestFault>,
    pub warnings: Vec<Warning>,
    pub unlisted_warnings: usize,
    /// The rules that a chain could not apply, or not with their past.
    #[serde(default)]
    pub unchecked: Vec<Unchecked>,
    /// Whether its checkpoint is one to resume from. The first release did not say.
    #[serde(default)]
    pub is_progress: Option<bool>,
    pub now: Time,
    pub outcome: Outcome,
}

impl SequenceDriver for Flight {
    fn deliver_due(&mut self, simulation: &mut Simulation) -> Result<Nanos> {
        self.desk.lock().is_waiting = !self.mission.stored || self.has_gates;
        self.collect_reports(simulation)?;
        self.effects.watch(&mut simulation.craft)?;
        self.verifiers
            .listen(&mut simulation.craft, &self.mission)?;
        // A chain's rules, and so its checks, also apply in the gap before time zero.
        if self.now >= 0 || self.judge.has_begun() {
            self.code.begin(&mut simulation.craft, self.now);
        }
        if self.now >= 0 {
            if std::mem::take(&mut self.is_state_undone) || !self.judge.has_begun() {
                start::apply(simulation, &self.state)?;
                self.defaults = start::left_at_default(&simulation.craft, &self.state);
            }
            self.judge
                .begin(&mut simulation.craft, self.now, self.logs_changes)?;
        }
        let next = self
            .deliver(simulation)?
            .min(if self.now < 0 { 0 } else { Time::MAX });
        Ok(if next == Time::MAX {
            NEVER
        } else {
            simulation.zero().saturating_add_signed(next)
        })
    }

    fn collect_reports(&mut self, simulation: &mut Simulation) -> Result<()> {
        if !simulation.is_in_the_past() {
            self.now = simulation.since_zero(simulation.now());
        }
        let sightings = self.judge.take_sightings(simulation);
        let incidents = simulation.craft.subscriptions.take_incidents();
        self.last_fault = simulation
            .craft
            .events
            .last_fault()
            .map_or(0, |instant| simulation.since_zero(instant));
        // Once the commands have been settled, any span may decide the end.
        if !simulation.has_history() && (self.duration.is_some() || self.last_settled().is_none()) {
            self.judge
                .spans
                .forget_before(self.now - self.mission.linger);
        }
        self.take_reports(simulation)?;
        self.check(simulation, sightings, &incidents)?;
        self.check_limits();
        Ok(())
    }

    fn next_leg_end(&self, simulation: &Simulation) -> Option<Nanos> {
        let (now, end) = (simulation.since_zero(simulation.now()), self.end());
        // A command that is still to settle, or an activity that is still to end, ends the flight no sooner than this.
        let is_end_known = self.duration.is_some() || self.rest().is_some();
        let leg = now
            + if is_end_known {
                LONGEST_LEG
            } else {
                LONGEST_LEG.min(self.mission.linger)
            };
        let end = end.unwrap_or(Time::MAX);
        (now < end).then(|| simulation.zero().saturating_add_signed(leg.min(end)))
    }

    fn end_at(&mut self, time: i64) {
        self.duration = Some(time.max(0) as Nanos);
    }

    fn is_stopped(&self) -> bool {
        self.outcome != Outcome::Flown
    }

    fn stop_reason(&self) -> Option<String> {
        match &self.outcome {
            Outcome::Stopped(reason) => Some(reason.clone()),
            _ => None,
        }
    }

    fn stop(&mut self, reason: String) {
        self.outcome = Outcome::Stopped(reason);
    }

    fn rewind(&mut self, simulation: &mut Simulation) -> Result<()> {
        let craft = &simulation.craft;
        let now = simulation.since_zero(craft.machine.now());
        (self.now, self.outcome) = (now, Outcome::Flown);
        // A chain has no starting state of its own.
        if now <= 0 && self.mission.earlier_commands.is_empty() {
            self.is_state_undone = true;
            self.defaults.clear();
        }
        self.last_fault = craft
            .events
            .last_fault()
            .map_or(0, |instant| simulation.since_zero(instant));
        self.judge.go_back(craft, now);
        self.queues
            .iter_mut()
            .for_each(|queue| queue.go_back(now, &self.mission));
        self.offers
            .iter_mut()
            .for_each(|offers| offers.retain(|&(made, _)| made < now));
        self.executions.retain(|(time, _)| *time < now);
        self.index_executions();
        self.repeats.retain(|(time, _)| *time < now);
        self.effects.executions_taken = self.effects.executions_taken.min(self.executions.len());
        self.effects.go_back(craft, now)?;
        self.verifiers.go_back(now);
        self.code.go_back(now);
        self.guest_faults.retain(|fault| fault.time < now);
        self.warnings.retain(|warning| warning.time.0 < now);
        let delivered =
            |(queue, it): (usize, &Queue)| (0..it.delivered).map(move |index| (queue, index));
        let commands = self.queues.iter().enumerate().flat_map(delivered);
        self.tags = commands
            .map(|(queue, index)| (self.mission.tag(queue, index), (queue, index)))
            .collect();
        Ok(())
    }
}

impl Flight {
    pub fn new(
        desk: Arc<Mutex<Desk>>,
        mission: Mission,
        plan: Plan,
        judge: Judge,
        legacy: Legacy,
    ) -> Self {
        Self {
            mission,
            desk,
            legacy,
            duration: None,
            is_handed_on: false,
            logs_changes: false,
            state: Vec::new(),
            defaults: Vec::new(),
            is_state_undone: false,
            inherited_commands: 0,
            last_fault: 0,
            script_events: 0,
            has_gates: plan
                .queues
                .iter()
                .flatten()
                .any(|command| command.held.is_some()),
            start: plan.start,
            files: plan.files,
            offers: vec![Vec::new(); plan.queues.len()],
            queues: plan.queues.into_iter().map(Queue::new).collect(),
            engine_runs: plan.engine_runs,
            tags: BTreeMap::new(),
            executions: Vec::new(),
            executions_of: BTreeMap::new(),
            repeats: Vec::new(),
            judge,
            effects: Effects::default(),
            verifiers: plan.verifiers,
            code: CodeWatch::default(),
            guest_faults: Vec::new(),
            warnings: Vec::new(),
            unlisted_warnings: 0,
            unchecked: Vec::new(),
            is_progress: Some(false),
            now: Time::MIN,
            outcome: Outcome::Flown,
        }
    }

    /// How long it is likely to be.
    pub fn expected_length(&self) -> Nanos {
        let last_due = self
            .queues
            .iter()
            .filter_map(|queue| queue.commands.last())
            .map(|it| it.planned.earliest)
            .max();
        self.duration
            .unwrap_or((last_due.unwrap_or(0).max(0) + self.mission.linger) as Nanos)
    }

    pub fn command(&self, (queue, index): CommandId) -> &Tracked {
        &self.queues[queue].commands[index]
    }

    pub fn commands(&self) -> impl Iterator<Item = (CommandId, &Tracked)> {
        self.queues.iter().enumerate().flat_map(|(number, queue)| {
            queue
                .commands
                .iter()
                .enumerate()
                .map(move |(index, command)| ((number, index), command))
        })
    }

    /// Takes in what the hooks and monitors have reported.
    pub(super) fn take_reports(&mut self, simulation: &mut Simulation) -> Result<()> {
        let reports = std::mem::take(&mut self.desk.lock().progress);
        for (instant, tag, progress) in reports {
            self.note(simulation.since_zero(instant), tag, progress);
        }
        simulation.lend(|| self.advance())?;
        for notice in simulation.notices.take() {
            if notice.policy != Policy::Warn && self.outcome == Outcome::Flown {
                self.outcome = Outcome::Stopped(format!("halted {notice}"));
            }
            self.warn(Warning::new(notice.time, notice.message).by(notice.element));
        }
        Ok(())
    }

    /// The executions up to `time`, and at it.
    pub fn executions_by(&self, time: Time) -> &[(Time, CommandId)] {
        &self.executions[..self
            .executions
            .partition_point(|(executed, _)| *executed <= time)]
    }

    /// The last command with one of `stems` (or any, if there are none) that had been executed by `time`, and when.
    pub fn last_execution(&self, time: Time, stems: &[String]) -> Option<(Time, &Planned)> {
        let past = self.executions_by(time).len();
        let last_of = |stem: &String| {
            let positions = self.executions_of.get(stem)?;
            positions[..positions.partition_point(|&position| position < past)]
                .last()
                .copied()
        };
        let position = if stems.is_empty() {
            past.checked_sub(1)
        } else {
            stems.iter().filter_map(last_of).max()
        };
        let (executed, command) = self.executions[position?];
        Some((executed, &self.command(command).planned))
    }

    fn index_execution(&mut self, position: usize) {
        let stem = self
            .command(self.executions[position].1)
            .planned
            .stem
            .clone();
        self.executions_of.entry(stem).or_default().push(position);
    }

    fn index_executions(&mut self) {
        self.executions_of.clear();
        for position in 0..self.executions.len() {
            self.index_execution(position);
        }
    }

    /// Works out what its checkpoint does not hold.
    pub fn revive(&mut self) {
        self.index_executions();
        self.judge.resume_spans();
    }

    fn check_limits(&mut self) {
        if self.now > MAX_FLIGHT as Time + self.mission.give_up + self.mission.linger {
            self.outcome =
                Outcome::Stopped(format!("a flight is limited to {} d", MAX_FLIGHT / DAY));
        }
        let kept = [
            (
                self.judge.closed.len() + self.repeats.len() + self.code.violations(),
                MAX_BREACHES,
                "violations",
            ),
            (self.code.changes, MAX_CHANGES, "changes to code"),
            (
                self.judge.changes.len(),
                MAX_CHANGES,
                "changes for --events",
            ),
        ];
        if let Some((_, limit, what)) = kept.into_iter().find(|(count, limit, _)| count > limit) {
            self.outcome = Outcome::Stopped(format!("it has passed its limit of {limit} {what}"));
        }
    }

    fn note(&mut self, time: Time, tag: u32, progress: Progress) {
        let Some(&(queue, index)) = self.tags.get(&tag) else {
            let news = match progress {
                Progress::Rejected(reason) => format!("rejected a command ({reason})"),
                _ => "reports on a command".into(),
            };
            return self.warn(Warning::new(
                time,
                format!("the craft {news} whose tag, {tag}, was never sent"),
            ));
        };
        let is_execution = matches!(progress, Progress::Executed);
        if !self.queues[queue].note(index, time, progress) {
            self.repeats.push((time, (queue, index)));
        } else if is_execution {
            self.executions.push((time, (queue, index)));
            self.index_execution(self.executions.len() - 1);
        }
    }

    pub fn warn(&mut self, warning: Warning) {
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings.push(warning)
        } else {
            self.unlisted_warnings += 1
        }
    }
}
