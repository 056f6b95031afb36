//! Turns the description of a flight into a craft that is ready to fly it.
//!
//! There are three stages. The scripts are run, which builds the craft. The sequences, waivers and
//! starting state are read and checked against it. Then the flight is put together and attached to
//! the simulation. The errors of the first two stages are gathered, and reported all at once.
//!
//! A *flight* is one run of the emulated spacecraft, the *craft*, under its flight rules. A craft's
//! script calls `mission` to say how it takes commands. The *starting state* is the set of values
//! that the user gives variables at time zero, when the sequences start. A *waiver* is the user's
//! written acceptance of one violation of a rule. A *testbed* is a simulation that has the script
//! functions of validation.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use flatsat_base::{Error, Result, refuse};
use flatsat_executive::checkpoint::is_checkpoint;
use flatsat_executive::failures::add_fault;
use flatsat_executive::{Environment, SequenceDriver, Simulation, craft_path};
use flatsat_formats::dictionary::Dictionary;

use crate::chain::{ChainState, PreviousRun};
use crate::checks::code::CodeCheck;
use crate::checks::effects::EffectCheck;
use crate::flight::Flight;
use crate::mission::Mission;
use crate::plan::{self, Plan};
use crate::provenance::{self, InputFile};
use crate::report::Warning;
use crate::rules::{RuleChecker, RuleSet};
use crate::starting_state::{self, StartingValues};
use crate::waivers::{self, Waiver};
use crate::{Extension, FlightHandle, FlightSpec, Testbed};

/// A craft whose flight is ready.
///
/// [`Validation::fly`] flies it to the end. But whatever runs its simulation, such as a debugger,
/// also delivers its commands and applies its rules.
pub struct Validation {
    /// The simulation, which stands at the craft's creation, or at the end of the flight that this
    /// one goes on from.
    pub simulation: Simulation,
    /// The simulation's flight.
    pub flight: FlightHandle,
    pub(crate) waivers: Vec<Waiver>,
    pub(crate) input_files: Vec<InputFile>,
    pub(crate) dictionary: Arc<Dictionary>,
}

/// A craft that has been built, and that may or may not take commands.
pub enum BuiltCraft {
    /// The craft's script has called `mission`, and a flight is ready.
    WithFlight(Box<Validation>),
    /// The craft takes no commands, and was given none.
    WithoutFlight(Box<Testbed>),
}

impl BuiltCraft {
    /// The simulation of the craft.
    pub fn simulation(&mut self) -> &mut Simulation {
        match self {
            Self::WithFlight(validation) => &mut validation.simulation,
            Self::WithoutFlight(testbed) => &mut testbed.simulation,
        }
    }

    /// The simulation alone. It still delivers the commands and applies the rules of any flight.
    pub fn into_simulation(self) -> Simulation {
        match self {
            Self::WithFlight(validation) => validation.simulation,
            Self::WithoutFlight(testbed) => testbed.simulation,
        }
    }

    /// The handle on the simulation's flight. If it is empty, a script can still give it a flight
    /// by restoring a checkpoint.
    pub fn flight(&self) -> &FlightHandle {
        match self {
            Self::WithFlight(validation) => &validation.flight,
            Self::WithoutFlight(testbed) => &testbed.flight,
        }
    }
}

/// Builds the craft and plans its flight. See [`validate`](crate::validate) for the arguments.
pub fn prepare(
    spec: &FlightSpec,
    environment: Environment,
    extension: Extension,
) -> Result<Validation> {
    match build(spec, environment, extension)? {
        BuiltCraft::WithFlight(validation) => Ok(*validation),
        BuiltCraft::WithoutFlight(_) => Err(no_mission_error(&craft_path(&spec.craft)?)),
    }
}

/// Like [`prepare`], but it also accepts a craft that never calls `mission`, so long as `spec`
/// gives it no sequence and no starting state.
pub fn build(
    spec: &FlightSpec,
    environment: Environment,
    extension: Extension,
) -> Result<BuiltCraft> {
    let spec = &FlightSpec {
        craft: craft_path(&spec.craft)?,
        ..spec.clone()
    };
    if is_checkpoint(&spec.craft) {
        refuse!(
            "{} is a checkpoint: name its craft, and give it with --from",
            spec.craft.display()
        );
    }
    let testbed = Testbed::new(spec.simulation_settings(environment), extension);
    let mut builder = Builder::run_craft_script(spec, testbed)?;
    builder.add_scripts_and_faults()?;

    let mission = builder.testbed.setup.lock().mission.clone();
    let Some(mission) = mission else {
        return Ok(BuiltCraft::WithoutFlight(Box::new(
            builder.finish_without_flight()?,
        )));
    };
    let parts = builder.read_and_check_inputs(mission)?;
    Ok(BuiltCraft::WithFlight(Box::new(
        builder.start_flight(parts)?,
    )))
}

fn no_mission_error(craft: &Path) -> Error {
    Error::new(format!(
        "{} never calls `mission`, so it cannot be given commands",
        craft.display()
    ))
}

struct Builder<'a> {
    spec: &'a FlightSpec,
    testbed: Testbed,
    /// The files that the craft's own script has read.
    craft_files: Vec<PathBuf>,
    /// How many events the craft's own script has set.
    craft_events: usize,
    /// The saved flight that this one goes on from, if `--from` names one.
    previous_run: Option<PreviousRun>,
    /// The scripts of rules and monitors that have added nothing, which is likely a mistake.
    ineffective_scripts: Vec<&'a PathBuf>,
    errors: Vec<Error>,
    /// A script that has failed may have left unstated a parameter or a rule that other inputs
    /// name. Errors about such names are then left out, as they would mislead.
    has_script_errors: bool,
}

/// The inputs of a flight, once all have been checked.
struct FlightParts {
    mission: Mission,
    dictionary: Dictionary,
    rule_set: RuleSet,
    effects: EffectCheck,
    plan: Plan,
    waivers: Vec<Waiver>,
    starting_values: StartingValues,
}

impl<'a> Builder<'a> {
    fn run_craft_script(spec: &'a FlightSpec, mut testbed: Testbed) -> Result<Self> {
        // Notices, such as a monitor's warnings, are kept for the flight's report.
        testbed.simulation.notices.start_keeping();
        testbed.simulation.run_file(&spec.craft)?;
        let craft_files = testbed.simulation.scripts.files();
        let mut previous_run = None;
        if let Some(file) = &spec.from {
            let previous_run = previous_run.insert(PreviousRun::read(&testbed, file)?);
            // If another release of Flatsat saved this built-in craft, that version is flown.
            previous_run.restore_craft_of_other_release(&mut testbed, &spec.craft, &craft_files)?;
        }
        Ok(Self {
            spec,
            craft_events: testbed.simulation.craft.events.added(),
            testbed,
            craft_files,
            previous_run,
            ineffective_scripts: Vec::new(),
            errors: Vec::new(),
            has_script_errors: false,
        })
    }

    fn add_scripts_and_faults(&mut self) -> Result<()> {
        // The program images come first, as the scripts may name their symbols.
        self.spec.load_images(&mut self.testbed.simulation)?;
        self.run_extra_scripts()?;
        let simulation = &mut self.testbed.simulation;
        for fault in &self.spec.faults {
            self.errors.extend(add_fault(simulation, fault).err());
        }
        self.has_script_errors = !self.errors.is_empty();
        if !self.has_script_errors {
            self.errors
                .extend(simulation.scripts.check_parameters().err());
        }
        simulation.craft.prepare()
    }

    fn run_extra_scripts(&mut self) -> Result<()> {
        let Testbed {
            simulation, setup, ..
        } = &mut self.testbed;
        let additions =
            |simulation: &Simulation| simulation.craft.additions() + setup.lock().additions();
        let mut last_to_run_craft = &self.spec.craft;
        for script in self.spec.extra_scripts() {
            let additions_before = additions(simulation);
            let instant_before = simulation.now();
            self.errors.extend(simulation.run_file(script).err());
            if additions(simulation) == additions_before {
                self.ineffective_scripts.push(script);
            }
            if simulation.now() > instant_before {
                last_to_run_craft = script;
            }
        }
        // The functions given to `mission` correlate the craft's clock with time zero, so time zero
        // cannot be moved.
        let setup = setup.lock();
        if setup.mission.is_some() && simulation.now() > setup.zero {
            refuse!(
                "{} has run the craft past the end of its boot; `validate` does the running",
                last_to_run_craft.display()
            );
        }
        Ok(())
    }

    fn finish_without_flight(mut self) -> Result<Testbed> {
        let spec = self.spec;
        let has_starting_state =
            spec.from.is_some() || spec.state.is_some() || !spec.pokes.is_empty();
        if !spec.sequences.is_empty() || has_starting_state {
            return Err(no_mission_error(&spec.craft));
        }
        self.testbed.simulation.notices.stop_keeping();
        Error::gather(self.errors)?;
        Ok(self.testbed)
    }

    /// Plans the sequences, and reads the waivers and the starting state. It fails with all the
    /// errors so far.
    fn read_and_check_inputs(&mut self, mut mission: Mission) -> Result<FlightParts> {
        let spec = self.spec;
        let mut setup = self.testbed.setup.lock();
        let zero = setup.zero;
        let dictionary = std::mem::take(&mut setup.dictionary);
        let rule_set = std::mem::take(&mut setup.rule_set);
        let mut effects = EffectCheck::new(std::mem::take(&mut setup.effects));
        drop(setup);
        effects.is_for_saved_craft = self
            .previous_run
            .as_ref()
            .is_some_and(PreviousRun::flies_saved_craft);

        // The scripts have set their events before it was known when the boot would end. So all
        // those events are put off by the length of the boot.
        self.testbed.simulation.time_zero().set(zero);
        self.testbed.simulation.craft.events.postpone_after(0, zero);

        let plan = self.plan(&mut mission, &dictionary, &mut effects);
        let flown_files = match &plan {
            Ok(plan) => &plan.files,
            Err(_) => &spec.sequences,
        };
        let waivers = waivers::read(spec, flown_files, &rule_set);
        let simulation = &mut self.testbed.simulation;
        let starting_values = starting_state::read(spec, simulation, &mission, &dictionary);
        let library_files = &flown_files[spec.sequences.len()..];
        for file in library_files.iter().chain(&spec.state) {
            simulation.scripts.note_file(file);
        }

        let mut errors = std::mem::take(&mut self.errors);
        errors.extend(starting_values.as_ref().err().cloned());
        errors.extend(rule_set.unknown_stems(&dictionary));
        errors.extend(effects.unknown_stems(&dictionary));
        errors.extend(plan.as_ref().err().cloned());
        if !self.has_script_errors {
            errors.extend(waivers.as_ref().err().cloned());
        }
        Error::gather(errors)?;
        Ok(FlightParts {
            mission,
            dictionary,
            rule_set,
            effects,
            plan: plan?,
            waivers: waivers?,
            starting_values: starting_values?,
        })
    }

    /// Reads the sequences, tells the mission the date of time zero, and plans the commands.
    fn plan(
        &mut self,
        mission: &mut Mission,
        dictionary: &Dictionary,
        effects: &mut EffectCheck,
    ) -> Result<Plan> {
        let simulation = &mut self.testbed.simulation;
        let default_start = match &self.previous_run {
            Some(previous_run) => previous_run.default_start(mission),
            None => mission.epoch,
        };
        let sequences = plan::read_sequences(self.spec, mission, default_start, simulation)?;
        if let Some(previous_run) = &self.previous_run {
            previous_run.continue_counts(sequences.start, mission)?;
        }
        if let Some(correlation) = &mut mission.correlation {
            correlation.zero = sequences.start;
        }
        plan::make(
            self.spec, sequences, dictionary, mission, effects, simulation,
        )
    }

    fn start_flight(self, parts: FlightParts) -> Result<Validation> {
        let spec = self.spec;
        let Testbed {
            mut simulation,
            flight: handle,
            setup,
        } = self.testbed;
        // This is what a later flight needs to go on from this one.
        let chain = ChainState::new(
            spec,
            &simulation,
            &parts.mission,
            &parts.rule_set,
            self.craft_files,
        )?;
        let checker = RuleChecker::new(parts.rule_set, &simulation.craft, spec)?;
        let mut flight = Flight::new(setup.clone(), parts.mission, parts.plan, checker, chain);
        flight.duration = spec.duration;
        flight.logs_changes = spec.keeps_events;
        flight.starting_values = parts.starting_values;
        flight.effects = parts.effects;
        flight.code = CodeCheck::new(std::mem::take(&mut setup.lock().code));
        for script in self.ineffective_scripts {
            let warning = Warning::new(0, "this script adds no rule, monitor, event or element");
            flight.warn(warning.on_line(script, 1));
        }

        if let Some(previous_run) = self.previous_run {
            previous_run.hand_over(
                &mut simulation,
                &mut flight,
                self.craft_events,
                &spec.images,
            )?;
            // The memories now hold what the previous flight has left in them.
            spec.load_images(&mut simulation)?;
        }
        flight.script_events = simulation.craft.events.added();
        flight.collect_reports(&mut simulation)?;
        let dictionary_files = setup.lock().dictionary_files.clone();
        let input_files =
            provenance::input_files(spec, &mut simulation, &flight, dictionary_files)?;
        handle.start(&mut simulation, flight);
        Ok(Validation {
            simulation,
            flight: handle,
            waivers: parts.waivers,
            input_files,
            dictionary: Arc::new(parts.dictionary),
        })
    }
}
