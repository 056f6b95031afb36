//! Chaining: a flight that goes on from a checkpoint of the last, with today's scripts and the craft as it was left.

mod memory;
mod saved_craft;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::flight::Flight;
use super::mission::Mission;
use super::plan::MAX_FLIGHT;
use super::report::{Unchecked, Warning};
use super::rules::Rules;
use super::{FlightHandle, Request, Time};
use flatsat_base::refuse;
use flatsat_base::time::{DAY, Nanos, SECOND};
use flatsat_base::{Error, Result, files};
use flatsat_executive::symbols::Program;
use flatsat_executive::{Craft, Simulation, checkpoint::Restored, craft_name};
use flatsat_formats::date::Date;
use flatsat_formats::text::counted;
use flatsat_kernel::Data;

/// What a flight keeps for those that go on from its checkpoints.
#[derive(Clone, Serialize, Deserialize)]
pub struct Legacy {
    pub craft: PathBuf,
    /// The files that the craft's own script read.
    own_files: Vec<PathBuf>,
    /// A hash of the built-in ones among them. The first release saved none.
    #[serde(default)]
    edition: Option<String>,
    /// A hash of all that decides the flight.
    pub fingerprint: String,
    /// What the scripts gave the variables that their functions share. Those that differ later are state.
    first_values: BTreeMap<String, Data>,
}

impl Legacy {
    pub fn new(
        request: &Request,
        simulation: &Simulation,
        mission: &Mission,
        rules: &Rules,
        own_files: Vec<PathBuf>,
    ) -> Result<Self> {
        let Request {
            start,
            epoch,
            duration,
            events,
            page,
            parameters,
            machine,
            faults,
            pokes,
            jitter,
            ..
        } = request;
        let mut hash = Sha256::new_with_prefix(format!(
            "{:?}",
            (
                start,
                epoch,
                duration,
                events,
                page,
                parameters,
                machine.seed,
                faults,
                pokes,
                jitter
            )
        ));
        request
            .images
            .iter()
            .for_each(|image| hash.update(format!("{image:?}")));
        for file in simulation
            .scripts
            .files()
            .iter()
            .chain(&request.sequences)
            .chain(&request.from)
        {
            hash.update(if files::is_kept(file) {
                files::sha256(file)?
            } else {
                String::new()
            });
        }
        Ok(Self {
            craft: request.craft.clone(),
            edition: Some(saved_craft::edition_of(&own_files)?),
            own_files,
            fingerprint: files::hexadecimal(&hash.finalize()),
            first_values: memory::first_values(&simulation.craft, mission, rules),
        })
    }
}

/// The flight that a new one goes on from.
pub struct Forerunner {
    file: PathBuf,
    craft: Craft,
    flight: Flight,
    zero: Nanos,
    /// Where its craft is flown in place of today's: the rules that cannot be applied to that.
    saved_craft: Option<Vec<Unchecked>>,
}

impl Forerunner {
    pub fn read(simulation: &Simulation, handle: &FlightHandle, file: &Path) -> Result<Self> {
        let (Restored { craft, zero, .. }, flight) = handle.open_checkpoint(simulation, file)?;
        let Some(flight) = flight else {
            refuse!(
                "{} has no date, as no sequence was being flown: write it with `validate --save-end`",
                file.display()
            )
        };
        Ok(Self {
            file: file.into(),
            craft,
            flight,
            zero,
            saved_craft: None,
        })
    }

    fn end(&self) -> Date {
        self.flight.start.after(self.flight.now.into())
    }

    /// A whole number of seconds after the last start, with as long to take in commands as the craft has at its boot.
    pub fn usual_start(&self, mission: &Mission) -> Date {
        let seconds = (self.flight.now.max(0) as Nanos + mission.boot).div_ceil(SECOND);
        self.flight.start.after((seconds * SECOND).into())
    }

    /// Has the hooks go on counting time and commands, for a flight that begins at `start`.
    pub fn lead_to(&self, start: Date, mission: &mut Mission) -> Result<()> {
        let (gap, end, file) = (start.since(self.end()), self.end(), self.file.display());
        if gap < 0 {
            refuse!("the flight would start at {start}, which is before {end}, where {file} ends");
        }
        if gap > MAX_FLIGHT.into() {
            refuse!(
                "the flight would start at {start}, more than {} d after {end}, where {file} ends",
                MAX_FLIGHT / DAY
            );
        }
        let old = &self.flight.mission;
        let delivered = |queue: usize| {
            self.flight
                .queues
                .get(queue)
                .map_or(0, |queue| queue.delivered)
        };
        mission.elapsed = old.elapsed + start.since(self.flight.start) as Time;
        mission.earlier_commands = (0..old.queues())
            .map(|queue| old.index_in_chain(queue, delivered(queue)))
            .collect();
        Ok(())
    }

    /// Gives the craft its state, and `flight` its rules' timers. The first `own_events` are the craft's own, and
    /// `images` are to be loaded over that state.
    pub fn hand_over(
        mut self,
        simulation: &mut Simulation,
        flight: &mut Flight,
        own_events: usize,
        images: &[(String, PathBuf)],
    ) -> Result<()> {
        let time_zero = simulation.time_zero().clone();
        let craft = &mut simulation.craft;
        let subject = format!("cannot go on from {}", self.file.display());
        let about = |error: Error| error.about(&subject);
        let (elapsed, old_elapsed) = (
            flight.mission.elapsed as Nanos,
            self.flight.mission.elapsed as Nanos,
        );
        let (first_zero, now) = (self.zero - old_elapsed, self.craft.machine.now());
        self.compare_code(craft, flight, images);
        self.note_unflown_commands(flight);
        craft.continue_from(&self.craft).map_err(about)?;
        self.carry_variables(craft, flight).map_err(about)?;
        time_zero.set(first_zero + elapsed);

        // The craft's own events count from the first start, and those of other scripts from this one.
        craft.events.postpone_after(own_events, elapsed);
        craft.events.skip_to(now);
        let own_files = &self.flight.legacy.own_files;
        let events = std::mem::take(&mut self.craft.events);
        craft
            .events
            .continue_from(events, |action, was_added_in_flight| {
                // Today's scripts have set the others again, unless the saved craft has taken their place.
                (was_added_in_flight || self.saved_craft.is_some())
                    && own_files.iter().any(|file| file == action.file())
            });
        if let Some(not_applied) = &self.saved_craft {
            let (file, craft) = (self.file.display(), craft_name(&flight.legacy.craft));
            let message = format!(
                "{file} is of another release's `{craft}`, so the saved craft is flown, with its wiring, hooks and flight code, under today's rules"
            );
            flight.warn(Warning::new(0, message));
            flight.unchecked.extend(not_applied.iter().cloned());
            flight.legacy.own_files = own_files.clone();
            flight.legacy.edition = self.flight.legacy.edition.clone();
        }

        flight
            .judge
            .begin(craft, time_zero.since(now), flight.logs_changes)?;
        self.carry_timers(craft, flight).map_err(about)
    }

    fn compare_code(&self, craft: &Craft, flight: &mut Flight, images: &[(String, PathBuf)]) {
        let is_changed = |new: &&Arc<Program>| {
            let Ok(memory) = self
                .craft
                .machine
                .element(&craft.machine.elements()[new.memory].name)
            else {
                return false;
            };
            self.craft
                .programs
                .iter()
                .all(|old| (old.memory, &old.sha256) != (memory, &new.sha256))
        };
        let changed = craft.programs.iter().filter(is_changed);
        let loaded = |(memory, file): &(String, PathBuf)| {
            Some((
                craft.handle(&format!("{memory}.data")).ok()?.element(),
                file.clone(),
            ))
        };
        let loaded = BTreeSet::from_iter(images.iter().filter_map(loaded));
        let stale =
            changed.filter(|program| !loaded.contains(&(program.memory, program.file.clone())));
        for file in BTreeSet::from_iter(stale.map(|program| &program.file)) {
            let message = format!(
                "{} has changed, and the craft goes on with the code that is in its memory",
                file.display()
            );
            flight.warn(Warning::new(0, message));
        }
    }

    /// Commands that are on board will be executed, and nothing will hold them to their times or their effects.
    fn note_unflown_commands(&self, flight: &mut Flight) {
        let mut undelivered = 0;
        for queue in &self.flight.queues {
            let (delivered, others) = queue.commands.split_at(queue.delivered);
            let unsettled = delivered.iter().skip(queue.settled);
            flight.inherited_commands += unsettled
                .filter(|command| command.executed.is_none())
                .count();
            undelivered += others.len();
        }
        if undelivered > 0 {
            let count = counted(undelivered, "command");
            flight.warn(Warning::new(
                0,
                format!("the last flight ended with {count} never sent"),
            ));
        }
    }
}
