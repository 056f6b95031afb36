//! From a request to a craft whose flight is ready: its scripts, its plan, its waivers and its starting state.

use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;
use rhai::Engine;

use super::chain::{Forerunner, Legacy};
use super::checks::code::CodeWatch;
use super::checks::effects::Effects;
use super::flight::Flight;
use super::judge::Judge;
use super::report::Warning;
use super::{Built, Desk, Request, Testbed, Validation, plan, provenance, start, waivers};
use flatsat_base::refuse;
use flatsat_base::{Error, Result};
use flatsat_executive::{
    Environment, SequenceDriver, Settings, Simulation, checkpoint::is_checkpoint,
};

fn no_mission(request: &Request) -> Error {
    Error::new(format!(
        "{} never calls `mission`, so it cannot be given commands",
        request.craft.display()
    ))
}

/// Builds the craft and plans its flight. `extend` registers more script functions.
pub fn prepare(
    request: &Request,
    environment: Environment,
    extend: fn(&mut Engine),
) -> Result<Validation> {
    match build(request, environment, extend)? {
        Built::Flight(validation) => Ok(*validation),
        Built::Bare(_) => Err(no_mission(request)),
    }
}

/// Like [`prepare`], for a craft that may have no mission.
pub fn build(
    request: &Request,
    environment: Environment,
    extend: fn(&mut Engine),
) -> Result<Built> {
    if is_checkpoint(&request.craft) {
        refuse!(
            "{} is a checkpoint: name its craft, and give it with --from",
            request.craft.display()
        );
    }
    let settings = Settings {
        machine: request.machine,
        parameters: request.parameters.clone(),
        environment,
    };
    let mut testbed = Testbed::new(settings, extend);
    let (simulation, handle, desk) = (
        &mut testbed.simulation,
        &testbed.flight,
        testbed.desk.clone(),
    );
    simulation.notices.start_keeping();
    simulation.run_file(&request.craft)?;
    let own_files = simulation.scripts.files();
    let mut forerunner = request
        .from
        .as_deref()
        .map(|file| Forerunner::read(simulation, handle, file))
        .transpose()?;
    if let Some(forerunner) = &mut forerunner {
        forerunner.restore_saved_craft(simulation, handle, &desk, &request.craft, &own_files)?;
    }
    let own_events = simulation.craft.events.added();
    // Scripts may name an image's symbols.
    let load_images = |simulation: &mut Simulation| {
        request
            .images
            .iter()
            .try_for_each(|(memory, file)| flatsat_executive::load_image(simulation, memory, file))
    };
    load_images(simulation)?;
    let (mut errors, idle_scripts) = run_extra_scripts(request, simulation, &desk)?;
    errors.extend(
        request
            .faults
            .iter()
            .filter_map(|fault| flatsat_executive::failures::add_fault(simulation, fault).err()),
    );
    // A script that failed may have left unstated a parameter or a rule that others name.
    let scripts_ran = errors.is_empty();
    errors.extend(
        simulation
            .scripts
            .check_parameters()
            .err()
            .filter(|_| scripts_ran),
    );
    simulation.craft.prepare()?;

    let Some(mut mission) = desk.lock().mission.clone() else {
        if !request.sequences.is_empty()
            || request.from.is_some()
            || request.state.is_some()
            || !request.pokes.is_empty()
        {
            return Err(no_mission(request));
        }
        simulation.notices.stop_keeping();
        return Error::gather(errors).map(|()| Built::Bare(testbed.into()));
    };
    let (dictionary, dictionary_files, rules) = {
        let mut desk = desk.lock();
        simulation.time_zero().set(desk.zero);
        simulation.craft.events.postpone_after(0, desk.zero);
        (
            std::mem::take(&mut desk.dictionary),
            Vec::from_iter(desk.dictionary_files.clone()),
            std::mem::take(&mut desk.rules),
        )
    };
    let is_saved_craft = forerunner.as_ref().is_some_and(Forerunner::is_saved_craft);
    let mut effects = Effects::new(std::mem::take(&mut desk.lock().effects), is_saved_craft);
    let code = CodeWatch::new(std::mem::take(&mut desk.lock().code));
    let usual_start = forerunner
        .as_ref()
        .map_or(mission.epoch, |forerunner| forerunner.usual_start(&mission));
    let plan = plan::read(request, &mission, usual_start, simulation).and_then(|sequences| {
        forerunner
            .iter()
            .try_for_each(|forerunner| forerunner.lead_to(sequences.start, &mut mission))?;
        mission
            .correlation
            .iter_mut()
            .for_each(|correlation| correlation.zero = sequences.start);
        plan::make(
            request,
            sequences,
            &dictionary,
            &mission,
            &mut effects,
            simulation,
        )
    });
    let waivers = waivers::read(
        request,
        plan.as_ref().map_or(&request.sequences, |plan| &plan.files),
        &rules,
    );
    let state = start::settings(request, simulation, &mission, &dictionary);
    let library = plan
        .iter()
        .flat_map(|plan| &plan.files[request.sequences.len()..]);
    library
        .chain(&request.state)
        .for_each(|file| simulation.scripts.note_file(file));
    errors.extend(state.as_ref().err().cloned());
    errors.extend(rules.check(&dictionary));
    errors.extend(effects.check(&dictionary));
    errors.extend(plan.as_ref().err().cloned());
    errors.extend(waivers.as_ref().err().filter(|_| scripts_ran).cloned());
    Error::gather(errors)?;

    let legacy = Legacy::new(request, simulation, &mission, &rules, own_files)?;
    let judge = Judge::new(rules, &simulation.craft, request)?;
    let mut flight = Flight::new(desk, mission, plan?, judge, legacy);
    (flight.duration, flight.logs_changes, flight.state) =
        (request.duration, request.events, state?);
    flight.effects = effects;
    flight.code = code;
    for script in idle_scripts {
        flight.warn(
            Warning::new(
                0,
                "this script adds no rule, monitor, event or element".into(),
            )
            .on(script, 1),
        );
    }
    if let Some(forerunner) = forerunner {
        forerunner.hand_over(simulation, &mut flight, own_events, &request.images)?;
        load_images(simulation)?;
    }
    flight.script_events = simulation.craft.events.added();
    flight.collect_reports(simulation)?;
    let roles = provenance::roles(request, simulation, &flight, &dictionary_files)?;
    handle.start(simulation, flight);
    let validation = Validation {
        waivers: waivers?,
        roles,
        simulation: testbed.simulation,
        flight: testbed.flight,
        dictionary: Arc::new(dictionary),
    };
    Ok(Built::Flight(validation.into()))
}

/// Gives their errors, and those that added nothing.
fn run_extra_scripts<'a>(
    request: &'a Request,
    simulation: &mut Simulation,
    desk: &Mutex<Desk>,
) -> Result<(Vec<Error>, Vec<&'a Path>)> {
    let additions =
        |simulation: &Simulation| simulation.craft.additions() + desk.lock().additions();
    let (mut errors, mut idle_scripts) = (Vec::new(), Vec::new());
    let mut last_to_run_it = &request.craft;
    for script in &request.extra_scripts {
        let (before, then) = (additions(simulation), simulation.now());
        errors.extend(simulation.run_file(script).err());
        idle_scripts.extend((additions(simulation) == before).then_some(script.as_path()));
        if simulation.now() > then {
            last_to_run_it = script;
        }
    }
    // The hooks correlate the craft's clock with time zero, so that cannot move.
    let desk = desk.lock();
    if desk.mission.is_some() && simulation.now() > desk.zero {
        refuse!(
            "{} has run the craft past the end of its boot; `validate` does the running",
            last_to_run_it.display()
        );
    }
    Ok((errors, idle_scripts))
}
