//! Going on from the end state of a built-in craft as another release had it.
//!
//! The state fits only the wiring, hooks and flight code that were saved with it. So those are flown, under today's
//! dictionary, rules and effects.

use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use sha2::{Digest, Sha256};

use super::Forerunner;
use crate::mission::Mission;
use crate::report::{Unchecked, UncheckedKind};
use crate::{Desk, FlightHandle};
use flatsat_base::refuse;
use flatsat_base::{Result, files};
use flatsat_executive::subscriptions::MonitorInput;
use flatsat_executive::{Simulation, craft_name};

/// A hash of the built-in ones among a craft's files, which tells one release's craft from another's.
pub fn edition_of(own_files: &[PathBuf]) -> Result<String> {
    let mut hash = Sha256::new();
    for file in own_files
        .iter()
        .filter(|file| file.starts_with(files::BUILT_IN))
    {
        hash.update(files::read_bytes(file)?);
    }
    Ok(files::hexadecimal(&hash.finalize()))
}

impl Forerunner {
    /// Puts the saved craft, as it was before its boot, in the place of the built-in `craft` that today's scripts have
    /// just built from `own_files`. It does nothing unless another release saved that same craft.
    pub fn restore_saved_craft(
        &mut self,
        simulation: &mut Simulation,
        handle: &FlightHandle,
        desk: &Mutex<Desk>,
        craft: &Path,
        own_files: &[PathBuf],
    ) -> Result<()> {
        let saved = &self.flight.legacy;
        let is_same_built_in = craft.starts_with(files::BUILT_IN) && saved.craft == craft;
        if !is_same_built_in || saved.edition.as_ref() == Some(&edition_of(own_files)?) {
            return Ok(());
        }
        let (mut restored, _) = handle.open_checkpoint(simulation, &self.file)?;
        if let Some(parameter) = restored.differing_parameter(simulation) {
            let (file, craft) = (self.file.display(), craft_name(craft));
            refuse!(
                "cannot go on from {file}: another release's `{craft}` saved it, with another value of `{parameter}`"
            );
        }
        restored
            .craft
            .rewind_to_creation(&|file| saved.own_files.iter().any(|own| own == file))?;

        restored.zero = 0;
        handle.adopt(simulation, restored, None)?;
        simulation.notices.start_keeping();

        let mut desk = desk.lock();
        let mission = Mission {
            elapsed: 0,
            earlier_commands: Vec::new(),
            ..self.flight.mission.clone()
        };
        desk.zero = mission.boot;
        desk.mission = Some(mission);

        let craft = &simulation.craft;
        let is_missing = |input: &MonitorInput| input.handle(&craft.machine).is_err();
        let mut not_applied = Vec::new();
        desk.rules.logged.retain(|input| !is_missing(input));
        desk.rules.rules.retain(|rule| {
            let inputs = rule
                .conditions()
                .flat_map(|condition| condition.inputs())
                .chain(rule.shown.clone());
            let Some(input) = inputs.into_iter().find(is_missing) else {
                return true;
            };
            let message = format!(
                "{} is not applied, as the saved craft has no `{}`",
                rule.name, input.path
            );
            not_applied.push(Unchecked::new(UncheckedKind::Rule, &rule.name, message));
            false
        });
        self.saved_craft = Some(not_applied);
        Ok(())
    }

    /// Whether the craft that is flown is the saved one.
    pub fn is_saved_craft(&self) -> bool {
        self.saved_craft.is_some()
    }
}
