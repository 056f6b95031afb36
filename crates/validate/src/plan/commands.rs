//! Adds one command to a plan: checks it against the dictionary, encodes it, and works out the
//! effects by which it will be verified.
//!
//! A *plan* is the set of timed commands that a flight is to deliver, in one *queue* for each
//! sequence that runs at once. A *stem* is a command's name without its arguments. An *effect* is a
//! state that the craft's script says a command must bring about, such as an open shutter.
//! *Verifiers* are an XTCE dictionary's statements of what telemetry must show after a command. A
//! *gate* is an instant, known only in flight, for which the start of a sequence waits, such as the
//! completion of a command in another sequence.

use flatsat_base::Result;
use flatsat_formats::sequence::{Command, Timing};

use super::engines::BusyUntil;
use super::planner::{Cursor, Planner, SequenceRun};
use super::starting::unawaited_start_error;
use super::timing::StepTime;
use super::{
    Arguments, CommandToEncode, GatedCommand, IMMEDIATE_QUEUE, PlannedCommand, Sequencing,
    TimeOrigin,
};
use crate::Time;

impl Planner<'_> {
    /// Adds an immediate command of a sequence that was given. It is due at time zero.
    pub fn add_immediate_command(&mut self, command: &Command, run: &SequenceRun) -> Result<()> {
        self.add_command(
            IMMEDIATE_QUEUE,
            run.file,
            command,
            StepTime::at(0),
            Sequencing::default(),
        )
    }

    /// Adds a command to the queue of the *engine*, or slot, in which the craft runs its sequence.
    /// `cursor` is how far the planning of that sequence has come.
    pub fn add_sequenced_command(
        &mut self,
        command: &Command,
        mut time: StepTime,
        cursor: &mut Cursor,
        run: &SequenceRun,
    ) -> Result<()> {
        let queue = cursor.queue;
        // A step above may start a sequence on the last command's completion. The craft need report
        // that completion only if this command waits for it too.
        if let Some(location) = cursor.unawaited_start.take()
            && time.origin != TimeOrigin::Completion
        {
            self.errors.push(unawaited_start_error(&location));
        }
        if command.time != Timing::Immediate {
            time = self.with_jitter(time, cursor);
        }

        // In F Prime's sequences, a command waits for the one before, and is not flown if that
        // fails.
        let needs_previous_success = command.needs_success && cursor.previous_is_command;
        // A time is *uncertain* if it becomes known only in flight.
        let is_uncertain = time.is_uncertain() || needs_previous_success;
        if is_uncertain || cursor.last_uncertain_command.is_some() {
            cursor.last_uncertain_command = Some(self.plan.queues[queue].len());
        }
        self.engines.occupy(
            queue,
            BusyUntil {
                is_uncertain,
                earliest: time.earliest,
            },
        );

        let sequencing = Sequencing {
            waits: needs_previous_success && time.origin == TimeOrigin::Zero,
            ends_on_failure: needs_previous_success,
        };
        self.add_command(queue, run.file, command, time, sequencing)
    }

    /// A command that is refused is added all the same, so that later commands keep their places.
    fn add_command(
        &mut self,
        queue: usize,
        file: usize,
        command: &Command,
        time: StepTime,
        sequencing: Sequencing,
    ) -> Result<()> {
        let stem = self.dictionary.stem(&command.stem);
        let previous = self.plan.queues[queue].last();
        let earliest_of_previous = previous.map_or(Time::MIN, |previous| previous.earliest);
        let mut planned = PlannedCommand {
            file,
            line: command.line,
            stem: stem.as_deref().unwrap_or(&command.stem).into(),
            arguments: self.dictionary.written(&command.stem, &command.args),
            origin: time.origin,
            offset: time.offset as Time,
            earliest: earliest_of_previous.max(time.earliest as Time),
            bytes: Vec::new(),
            gated: None,
            sequencing,
            effects: None,
            verifiers: None,
        };
        let result = stem.and_then(|_| self.check_and_encode(queue, command, time, &mut planned));
        self.plan.queues[queue].push(planned);
        result
    }

    /// Checks a command's arguments, and gives `planned` its bytes and its effects.
    fn check_and_encode(
        &mut self,
        queue: usize,
        command: &Command,
        time: StepTime,
        planned: &mut PlannedCommand,
    ) -> Result<()> {
        let arguments = self.dictionary.check(&command.stem, &command.args)?;
        let packet = self.dictionary.encode(&planned.stem, &arguments);
        // A gated command is encoded again when its gate opens. Encoding it for its earliest time
        // now shows whether the craft would refuse it.
        let offset = if time.gate.is_some() {
            time.earliest
        } else {
            time.offset
        };
        let to_encode = CommandToEncode {
            queue,
            index: self.plan.queues[queue].len(),
            stem: &planned.stem,
            arguments: &arguments,
            origin: time.origin,
            offset: offset as Time,
            sequencing: planned.sequencing,
        };
        // `lend` lets the script functions that the craft's encoder calls act on the simulation.
        planned.bytes = self
            .simulation
            .lend(|| to_encode.encode(self.mission, packet.clone()))?;
        self.plan_effects(planned, &arguments)?;
        if let Some(gate) = time.gate {
            let packet = packet.and_then(Result::ok).map(Into::into);
            planned.gated = Some(Box::new(GatedCommand {
                gate,
                arguments,
                packet,
            }));
        }
        Ok(())
    }

    /// The dictionary's verifiers apply only to a command for which the craft declares no effects.
    fn plan_effects(&mut self, planned: &mut PlannedCommand, arguments: &Arguments) -> Result<()> {
        let stem = &planned.stem;
        let heap_before = self.simulation.console.heap_size();
        planned.effects = self
            .simulation
            .lend(|| self.effects.plan(stem, arguments))?;
        if planned.effects.is_none() {
            let verifiers = &mut self.plan.verifiers;
            planned.verifiers = verifiers.plan(self.dictionary, self.mission, stem, arguments)?;
        }
        // The memory that planning has taken must not count against the scripts' limit.
        let heap_after = self.simulation.console.heap_size();
        self.simulation
            .excuse_heap(heap_after.saturating_sub(heap_before));
        Ok(())
    }
}
