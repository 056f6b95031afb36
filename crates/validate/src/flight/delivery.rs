//! Hands a flight's commands to the craft, through its `deliver` hook.
//!
//! A craft that stores commands is *offered* each as early as possible, and refuses the offer while
//! it has no room. Any other craft is offered each command when it is due.
//!
//! A *hook* is a function of the craft's script that Flatsat calls. A *queue* holds the commands of
//! one running sequence. A command is *settled* once it has been executed, given up as overdue, or
//! cancelled. A *gate* is an instant, known only in flight, for which the start of a sequence
//! waits, such as the completion of a command in another sequence. A *tag* is the serial number
//! with which a command is sent, and by which the craft reports on it.

use flatsat_base::time::MILLISECOND;
use flatsat_base::{Error, Result, SourceLocation};
use flatsat_executive::Simulation;
use rhai::Dynamic;

use super::Flight;
use crate::Time;
use crate::commands::CommandId;
use crate::plan::{CommandToEncode, Gate};
use crate::stored::stored_as_tuple;

/// The shortest time before a command that the craft had no room for is offered again.
const MIN_RETRY_DELAY: Time = 250 * MILLISECOND as Time;

/// The most refused offers that a queue remembers, in case the craft goes back in time.
const MAX_REFUSED_OFFERS: usize = 10_000;

/// An offer of a command for which the craft had no room.
#[derive(Clone, Copy)]
pub(super) struct RefusedOffer {
    time: Time,
    /// When the command is to be offered again.
    retry_time: Time,
}

stored_as_tuple!(RefusedOffer { time, retry_time });

impl Flight {
    /// Offers the craft a command from each queue in turn, until no queue moves on. Returns the
    /// next time at which a command may be due, or `Time::MAX` if there is none.
    pub(super) fn deliver_commands(&mut self, simulation: &mut Simulation) -> Result<Time> {
        loop {
            let mut has_moved_on = false;
            for queue in 0..self.queues.len() {
                has_moved_on |= self.offer_next(simulation, queue)?;
            }
            if !has_moved_on {
                return Ok(self.next_delivery_time());
            }
            // The hook itself may have reported on a command.
            self.take_script_reports(simulation)?;
        }
    }

    fn next_delivery_time(&self) -> Time {
        let mut next = Time::MAX;
        for (number, queue) in self.queues.iter().enumerate() {
            if let Some(offer) = self.next_offer_time(number) {
                next = next.min(offer);
            }
            // A gate also opens when its wait times out, though the craft reports nothing then.
            if let Some((_, gate)) = queue.blocking_gate()
                && let Some(awaited_queue) = self.queues.get(gate.queue)
                && let Some(time_out) = awaited_queue.gate_time_out(gate, &self.mission)
                && time_out > self.now
            {
                next = next.min(time_out);
            }
        }
        next
    }

    /// When a queue's next command is to be offered, if that is known.
    fn next_offer_time(&self, queue: usize) -> Option<Time> {
        let due = self.queues[queue].next_due(&self.mission)?;
        let planned = &self.queues[queue].next_to_deliver()?.planned;
        // An offer that waits for a time is made no sooner than time 0, when the sequences start.
        let ready_time = if !self.mission.stores_commands {
            due.max(0)
        } else if planned.is_held_for_date(&self.mission) {
            // This craft cannot wait for both a date and a completion, so the offer waits for the
            // date, which is the command's `offset`.
            planned.offset.max(0)
        } else {
            Time::MIN
        };
        Some(match self.refused_offers[queue].last() {
            Some(refused) => ready_time.max(refused.retry_time),
            None => ready_time,
        })
    }

    /// Offers a queue's next command, if it is time to. Returns whether the queue has moved on.
    fn offer_next(&mut self, simulation: &mut Simulation, queue: usize) -> Result<bool> {
        if self
            .next_offer_time(queue)
            .is_none_or(|time| time > self.now)
        {
            return Ok(false);
        }
        let id = CommandId {
            queue,
            index: self.queues[queue].delivered,
        };
        // Where the ground times the commands, it is also the ground that drops a cancelled one.
        if !self.mission.stores_commands && self.command(id).cancelled.is_some() {
            self.queues[queue].mark_next_delivered(self.now);
            return Ok(true);
        }
        let is_taken = self.call_deliver_hook(simulation, id)?;
        if is_taken {
            self.commands_by_tag
                .insert(self.mission.tag(queue, id.index), id);
            self.queues[queue].mark_next_delivered(self.now);
        } else {
            self.note_refused_offer(queue);
        }
        Ok(is_taken)
    }

    /// Returns whether the craft has taken the command.
    fn call_deliver_hook(&self, simulation: &mut Simulation, id: CommandId) -> Result<bool> {
        let hook = &self.mission.deliver;
        let mut fields = self.mission.identifying_fields(id.queue, id.index);
        fields.insert(
            "bytes".into(),
            Dynamic::from_blob(self.command(id).planned.bytes.clone()),
        );

        // Where this flight goes on from the saved end of earlier ones, the hook's `now()` counts
        // from the start of the first.
        let zero = simulation.zero();
        let first_zero = zero.saturating_add_signed(-self.mission.elapsed);
        simulation.time_zero().set(first_zero);
        let answer = simulation.call(hook, &mut [fields.into()]);
        simulation.time_zero().set(zero);

        let answer = answer?;
        if answer.is_unit() {
            return Ok(true);
        }
        answer.as_bool().map_err(|found| {
            let message = format!("`deliver` must give false where there is no room, not {found}");
            hook.blame(Error::new(message))
        })
    }

    fn note_refused_offer(&mut self, queue: usize) {
        let retry_time = self.queues[queue]
            .earliest_room()
            .max(self.now + MIN_RETRY_DELAY);
        let refused = &mut self.refused_offers[queue];
        if refused.len() >= MAX_REFUSED_OFFERS {
            refused.drain(..MAX_REFUSED_OFFERS / 2);
        }
        refused.push(RefusedOffer {
            time: self.now,
            retry_time,
        });
    }

    /// Times and settles all the commands that the craft's reports so far allow. That may open a
    /// gate, which in turn lets more commands be timed.
    pub(super) fn advance_queues(&mut self, simulation: &mut Simulation) -> Result<()> {
        loop {
            for queue in &mut self.queues {
                queue.advance(self.now, &self.mission);
            }
            let Some((id, opening)) = self.first_command_at_open_gate() else {
                return Ok(());
            };
            // Encoding may call a hook, whose script functions need the simulation.
            simulation.lend(|| self.pass_gate(id, opening))?;
        }
    }

    /// When a gate opened, if it has.
    pub(crate) fn gate_opening(&self, gate: Gate) -> Option<Time> {
        let queue = self.queues.get(gate.queue)?;
        queue.gate_opening(gate, self.now, &self.mission)
    }

    /// A command that is still waiting for a gate which has opened, and when the gate opened.
    fn first_command_at_open_gate(&self) -> Option<(CommandId, Time)> {
        for (number, queue) in self.queues.iter().enumerate() {
            if let Some((index, gate)) = queue.blocking_gate()
                && let Some(opening) = self.gate_opening(gate)
            {
                return Some((
                    CommandId {
                        queue: number,
                        index,
                    },
                    opening,
                ));
            }
        }
        None
    }

    /// Lets a command through its gate, and encodes it again now that its time is known.
    fn pass_gate(&mut self, id: CommandId, opening: Time) -> Result<()> {
        let command = &mut self.queues[id.queue].commands[id.index];
        command.gate_opened = Some(opening);
        let planned = &mut command.planned;
        let Some(gated) = &planned.gated else {
            return Ok(());
        };
        let to_encode = CommandToEncode {
            queue: id.queue,
            index: id.index,
            stem: &planned.stem,
            arguments: &gated.arguments,
            origin: planned.origin,
            offset: opening + planned.offset,
            sequencing: planned.sequencing,
        };
        // This is the command as the command dictionary lays it out, if it does.
        let packet = gated.packet.as_ref().map(|bytes| Ok(bytes.to_vec()));
        planned.bytes = to_encode.encode(&self.mission, packet).map_err(|error| {
            error.or_at(&SourceLocation {
                file: self.files[planned.file].clone(),
                line: planned.line,
            })
        })?;
        Ok(())
    }

    /// Forgets the deliveries, and the craft's reports, from `now` on.
    pub(super) fn cut_off_deliveries(&mut self, now: Time) {
        self.commands_by_tag.clear();
        for (number, queue) in self.queues.iter_mut().enumerate() {
            queue.cut_off(now, &self.mission);
            self.refused_offers[number].retain(|offer| offer.time < now);
            for index in 0..queue.delivered {
                self.commands_by_tag.insert(
                    self.mission.tag(number, index),
                    CommandId {
                        queue: number,
                        index,
                    },
                );
            }
        }
    }
}
