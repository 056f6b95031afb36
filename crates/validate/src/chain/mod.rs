//! Chains of flights: a flight can go on from the checkpoint in which the previous one ended.
//!
//! The new flight runs today's scripts, so it has today's rules and hooks. Its craft then takes
//! over the state of the saved craft, and its rules take over their timers and variables.
//!
//! A *flight* is one run of the emulated spacecraft, the *craft*, under its flight rules. *Time
//! zero* is the instant at which the sequences start, after the craft's boot. A *hook* is a
//! function of the craft's script that Flatsat calls. The *mission* is the craft's statement of how
//! it takes commands. An *event* is a script function that is called at a set time. *Today's*
//! scripts are the present ones, as opposed to those with which the checkpoint was made.

mod saved_craft;
mod timers;
mod variables;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use flatsat_base::time::{DAY, Nanos, SECOND};
use flatsat_base::{Error, Result, refuse};
use flatsat_executive::symbols::Program;
use flatsat_executive::{Craft, Simulation, craft_name};
use flatsat_formats::date::Date;
use flatsat_formats::text::counted;
use flatsat_kernel::Data;
use serde::{Deserialize, Serialize};

use crate::flight::Flight;
use crate::mission::Mission;
use crate::plan::MAX_FLIGHT;
use crate::report::{Unchecked, Warning};
use crate::rules::{Rule, RuleSet};
use crate::{FlightSpec, Testbed, Time, resuming};

const TIME_ZERO: Time = 0;

/// What a flight keeps for a run that goes on from one of its checkpoints.
#[derive(Clone, Serialize, Deserialize)]
pub struct ChainState {
    /// The craft's script.
    pub craft: PathBuf,
    /// The files that the craft's script has read.
    #[serde(rename = "own_files")]
    craft_files: Vec<PathBuf>,
    /// A hash of the built-in ones among those files. The first release saved none.
    #[serde(rename = "edition", default)]
    built_in_hash: Option<String>,
    /// A hash of all that decides the flight. See [`resuming::fingerprint`].
    pub fingerprint: String,
    /// The values that the scripts have given the variables which their functions capture. A
    /// variable that differs from this at the end is state, and is carried over.
    #[serde(rename = "first_values")]
    initial_values: BTreeMap<String, Data>,
}

impl ChainState {
    pub fn new(
        spec: &FlightSpec,
        simulation: &Simulation,
        mission: &Mission,
        rule_set: &RuleSet,
        craft_files: Vec<PathBuf>,
    ) -> Result<Self> {
        Ok(Self {
            craft: spec.craft.clone(),
            fingerprint: resuming::fingerprint(spec, simulation)?,
            built_in_hash: Some(saved_craft::hash_built_in_files(&craft_files)?),
            craft_files,
            initial_values: variables::initial_values(&simulation.craft, mission, rule_set),
        })
    }

    fn is_craft_file(&self, file: &Path) -> bool {
        self.craft_files.iter().any(|craft_file| craft_file == file)
    }
}

/// The flight that a new one goes on from, as its checkpoint has it.
pub struct PreviousRun {
    file: PathBuf,
    craft: Craft,
    flight: Flight,
    /// The machine's instant of its time zero.
    zero: Nanos,
    /// Its craft is of another release, and is flown in place of today's.
    flies_saved_craft: bool,
    /// Today's rules that cannot be applied to that craft.
    inapplicable_rules: Vec<Unchecked>,
}

impl PreviousRun {
    pub fn read(testbed: &Testbed, file: &Path) -> Result<Self> {
        let (restored, flight) = testbed.flight.open_checkpoint(&testbed.simulation, file)?;
        let Some(flight) = flight else {
            refuse!(
                "{} has no date, as no sequence was being flown: write it with `validate \
                 --save-end`",
                file.display()
            );
        };
        Ok(Self {
            file: file.into(),
            craft: restored.craft,
            flight,
            zero: restored.zero,
            flies_saved_craft: false,
            inapplicable_rules: Vec::new(),
        })
    }

    /// Whether the craft that is flown is the saved one, because that is of another release.
    pub fn flies_saved_craft(&self) -> bool {
        self.flies_saved_craft
    }

    /// When the new flight starts unless it says otherwise: a whole number of seconds after the
    /// previous start, and at least the mission's boot time after the previous flight's end, so
    /// that the craft has that long to take in commands.
    pub fn default_start(&self, mission: &Mission) -> Date {
        let seconds = (self.flight.now.max(0) as Nanos + mission.boot).div_ceil(SECOND);
        self.flight.start.after((seconds * SECOND).into())
    }

    /// Has the hooks of a flight that begins at `start` count time and commands from the chain's
    /// first flight.
    pub fn continue_counts(&self, start: Date, mission: &mut Mission) -> Result<()> {
        let file = self.file.display();
        let end = self.flight.start.after(self.flight.now.into());
        let gap = start.since(end);
        if gap < 0 {
            refuse!("the flight would start at {start}, which is before {end}, where {file} ends");
        }
        if gap > MAX_FLIGHT.into() {
            refuse!(
                "the flight would start at {start}, more than {} d after {end}, where {file} ends",
                MAX_FLIGHT / DAY
            );
        }

        let previous_mission = &self.flight.mission;
        mission.elapsed = previous_mission.elapsed + start.since(self.flight.start) as Time;
        mission.earlier_commands.clear();
        for number in 0..previous_mission.queue_count() {
            let delivered = self
                .flight
                .queues
                .get(number)
                .map_or(0, |queue| queue.delivered);
            mission
                .earlier_commands
                .push(previous_mission.index_in_chain(number, delivered));
        }
        Ok(())
    }

    /// Gives the new craft its state, and the new flight's rules their timers and variables.
    ///
    /// The craft's script has set the first `craft_events` of the events. The `images` are to be
    /// loaded over the state afterwards.
    pub fn hand_over(
        mut self,
        simulation: &mut Simulation,
        flight: &mut Flight,
        craft_events: usize,
        images: &[(String, PathBuf)],
    ) -> Result<()> {
        let subject = format!("cannot go on from {}", self.file.display());
        let explain = |error: Error| error.about(&subject);
        let time_zero = simulation.time_zero().clone();
        let craft = &mut simulation.craft;

        self.warn_of_changed_code(craft, flight, images);
        self.note_unflown_commands(flight);
        craft.continue_from(&self.craft).map_err(explain)?;
        self.carry_variables(craft, flight).map_err(explain)?;

        let elapsed = flight.mission.elapsed as Nanos;
        let first_zero_of_chain = self.zero - self.flight.mission.elapsed as Nanos;
        time_zero.set(first_zero_of_chain + elapsed);
        self.carry_events(craft, craft_events, elapsed);
        if self.flies_saved_craft {
            self.note_saved_craft(flight);
        }

        let now = time_zero.since(self.craft.machine.now());
        flight.checker.begin(craft, now, flight.logs_changes)?;
        self.carry_timers(craft, flight).map_err(explain)
    }

    fn carry_events(&mut self, craft: &mut Craft, craft_events: usize, elapsed: Nanos) {
        // The craft's events count from the chain's first start, and those of other scripts from
        // this flight's.
        craft.events.postpone_after(craft_events, elapsed);
        craft.events.skip_to(self.craft.machine.now());
        let pending_events = std::mem::take(&mut self.craft.events);
        craft
            .events
            .continue_from(pending_events, |action, was_added_in_flight| {
                // An event that was set while the craft was built need not be carried over, since
                // building today's craft has set it again. That does not hold if the saved craft is
                // flown in place of today's.
                let is_missing = was_added_in_flight || self.flies_saved_craft;
                is_missing && self.flight.chain.is_craft_file(action.file())
            });
    }

    fn note_saved_craft(&self, flight: &mut Flight) {
        let message = format!(
            "{} is of another release's `{}`, so the saved craft is flown, with its wiring, hooks \
             and flight code, under today's rules",
            self.file.display(),
            craft_name(&flight.chain.craft)
        );
        flight.warn(Warning::new(TIME_ZERO, message));
        flight
            .unchecked_rules
            .extend_from_slice(&self.inapplicable_rules);
        flight.chain.craft_files = self.flight.chain.craft_files.clone();
        flight.chain.built_in_hash = self.flight.chain.built_in_hash.clone();
    }

    /// The memories keep what the previous flight has left in them. So an image that has changed
    /// since then has no effect, unless it is among the `images` that are loaded afterwards.
    fn warn_of_changed_code(
        &self,
        craft: &Craft,
        flight: &mut Flight,
        images: &[(String, PathBuf)],
    ) {
        let mut loaded_afterwards = BTreeSet::new();
        for (destination, file) in images {
            for (memory, _) in craft.addressed(destination).unwrap_or_default() {
                loaded_afterwards.insert((memory, file));
            }
        }
        let mut changed_files = BTreeSet::new();
        for program in &craft.programs {
            if self.has_other_code(craft, program)
                && !loaded_afterwards.contains(&(program.memory, &program.file))
            {
                changed_files.insert(&program.file);
            }
        }
        for file in changed_files {
            let message = format!(
                "{} has changed, and the craft goes on with the code that is in its memory",
                file.display()
            );
            flight.warn(Warning::new(TIME_ZERO, message));
        }
    }

    /// Whether the saved craft has the memory of one of today's programs, but not that program.
    fn has_other_code(&self, craft: &Craft, program: &Program) -> bool {
        let memory_name = &craft.machine.elements()[program.memory].name;
        let Ok(saved_memory) = self.craft.machine.element(memory_name) else {
            return false;
        };
        let mut saved_programs = self.craft.programs.iter();
        !saved_programs.any(|saved| saved.memory == saved_memory && saved.sha256 == program.sha256)
    }

    /// Notes the previous flight's commands that had not executed when it ended. Those that are on
    /// board will execute in the new flight, which checks neither their times nor their effects.
    fn note_unflown_commands(&self, flight: &mut Flight) {
        let mut undelivered_count = 0;
        for queue in &self.flight.queues {
            let (delivered, undelivered) = queue.commands.split_at(queue.delivered);
            // A command is *settled* once it has been executed, given up or cancelled.
            let unsettled = delivered.iter().skip(queue.settled);
            flight.inherited_commands += unsettled
                .filter(|command| command.executed.is_none())
                .count();
            undelivered_count += undelivered.len();
        }
        if undelivered_count > 0 {
            let commands = counted(undelivered_count, "command");
            flight.warn(Warning::new(
                TIME_ZERO,
                format!("the last flight ended with {commands} never sent"),
            ));
        }
    }
}

/// The error for a rule whose timers or variables cannot be carried over.
fn cannot_keep_memory(rule: &Rule, cause: &str) -> Error {
    rule.locate(Error::new(format!(
        "the rule {} cannot keep its memory: {cause}",
        rule.name
    )))
}
