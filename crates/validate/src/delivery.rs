//! Handing a flight's commands to the craft, when they are due and it has room.

use rhai::Dynamic;

use super::Time;
use super::flight::Flight;
use super::plan::{Held, Order};
use super::tracker::Tracked;
use flatsat_base::time::MILLISECOND;
use flatsat_base::{Error, Result, SourceLocation};
use flatsat_executive::Simulation;

/// The least time before a command that the craft had no room for is offered again.
const RETRY: Time = 250 * MILLISECOND as Time;

/// Refused offers that a queue remembers, in case the craft goes back.
const MAX_OFFERS: usize = 10_000;

impl Flight {
    /// Offers the craft a command from each queue in turn until it takes no more. Says when to offer again.
    pub(super) fn deliver(&mut self, simulation: &mut Simulation) -> Result<Time> {
        loop {
            let mut any = false;
            for queue in 0..self.queues.len() {
                any |= self.offer(simulation, queue)?;
            }
            if !any {
                let offers = (0..self.queues.len()).filter_map(|queue| self.next_offer(queue));
                return Ok(offers.chain(self.time_outs()).min().unwrap_or(Time::MAX));
            }
            // The hook itself may have reported on a command.
            self.take_reports(simulation)?;
        }
    }

    /// The times at which a sequence may start though the craft reports nothing.
    fn time_outs(&self) -> impl Iterator<Item = Time> {
        let gates = self
            .queues
            .iter()
            .filter_map(|queue| Some(queue.held_up()?.1));
        let ends = gates.filter_map(|gate| {
            self.queues
                .get(gate.queue)?
                .wait_before(gate, &self.mission)
        });
        ends.filter(|&end| end > self.now)
    }

    fn next_offer(&self, queue: usize) -> Option<Time> {
        let due = self.queues[queue].next_due(&self.mission)?;
        let offer = self.offers[queue]
            .last()
            .map_or(Time::MIN, |(_, next)| *next);
        let planned = &self.queues[queue].commands[self.queues[queue].delivered].planned;
        Some(match self.mission.stored {
            true if planned.is_held_for_date(&self.mission) => offer.max(planned.offset).max(0),
            true => offer,
            false => offer.max(due).max(0),
        })
    }

    fn offer(&mut self, simulation: &mut Simulation, number: usize) -> Result<bool> {
        if self.next_offer(number).is_none_or(|time| time > self.now) {
            return Ok(false);
        }
        let queue = &mut self.queues[number];
        if !self.mission.stored && queue.commands[queue.delivered].cancelled.is_some() {
            queue.pass_next(self.now);
            return Ok(true);
        }
        let mut command = self.mission.identity(number, queue.delivered);
        command.insert(
            "bytes".into(),
            Dynamic::from_blob(queue.commands[queue.delivered].planned.bytes.clone()),
        );
        let zero = simulation.zero();
        simulation
            .time_zero()
            .set(zero.saturating_add_signed(-self.mission.elapsed));
        let answer = simulation.call(&self.mission.deliver, &mut [command.into()]);
        simulation.time_zero().set(zero);
        let answer = answer?;
        let taken = answer
            .as_bool()
            .or(answer.as_unit().map(|()| true))
            .map_err(|found| {
                self.mission.deliver.blame(Error::new(format!(
                    "`deliver` must give false where there is no room, not {found}"
                )))
            })?;
        if taken {
            self.tags.insert(
                self.mission.tag(number, queue.delivered),
                (number, queue.delivered),
            );
            queue.pass_next(self.now);
        } else {
            let offers = &mut self.offers[number];
            offers.drain(..offers.len() / MAX_OFFERS * (MAX_OFFERS / 2));
            offers.push((self.now, queue.next_room().max(self.now + RETRY)));
        }
        Ok(taken)
    }

    /// Works out all that the reports settle, and encodes the commands whose times that gives.
    pub(super) fn advance(&mut self) -> Result<()> {
        loop {
            self.queues
                .iter_mut()
                .for_each(|queue| queue.advance(self.now, &self.mission));
            let opened = self.queues.iter().enumerate().find_map(|(queue, own)| {
                let (index, gate) = own.held_up()?;
                Some((
                    queue,
                    index,
                    self.queues
                        .get(gate.queue)?
                        .opened(gate, self.now, &self.mission)?,
                ))
            });
            let Some((queue, index, time)) = opened else {
                return Ok(());
            };
            let Tracked {
                planned, released, ..
            } = &mut self.queues[queue].commands[index];
            *released = Some(time);
            if let Some(Held {
                arguments, packet, ..
            }) = planned.held.as_deref()
            {
                let order = Order {
                    queue,
                    index,
                    stem: &planned.stem,
                    arguments,
                    origin: planned.origin,
                    sequencing: planned.sequencing,
                    offset: time + planned.offset,
                };
                let encoded = order.encode(
                    &self.mission,
                    packet.as_ref().map(|bytes| Ok(bytes.to_vec())),
                );
                planned.bytes = encoded.map_err(|error| {
                    error.or_at(&SourceLocation {
                        file: self.files[planned.file].clone(),
                        line: planned.line,
                    })
                })?;
            }
        }
    }
}
