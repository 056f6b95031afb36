//! Goes on from the end state of a built-in craft as another release had it.
//!
//! The state fits only the wiring, hooks and flight code that were saved with it. So those are
//! flown, under today's dictionary, rules and effects.
//!
//! This is for a flight that starts from the checkpoint in which an earlier flight ended. *Today's*
//! means this release's. A *hook* is a function of the craft's script that Flatsat calls. An
//! *effect* is a state that the craft's script says a command must bring about, such as an open
//! shutter.

use std::path::{Path, PathBuf};

use flatsat_base::{Result, files, refuse};
use flatsat_executive::subscriptions::MonitorInput;
use flatsat_executive::{Craft, craft_name};
use sha2::{Digest, Sha256};

use super::PreviousRun;
use crate::Testbed;
use crate::mission::Mission;
use crate::report::{Unchecked, UncheckedKind};
use crate::rules::RuleSet;

/// A hash of the built-in ones among a craft's files. It tells one release's craft from another's.
pub fn hash_built_in_files(craft_files: &[PathBuf]) -> Result<String> {
    let mut hash = Sha256::new();
    for file in craft_files {
        if file.starts_with(files::BUILT_IN) {
            hash.update(files::read_bytes(file)?);
        }
    }
    Ok(files::hexadecimal(&hash.finalize()))
}

impl PreviousRun {
    /// Puts the saved craft, as it was before its boot, in place of the built-in `craft` that the
    /// testbed has just built from `craft_files`. It does nothing unless another release has saved
    /// that same craft.
    pub fn restore_craft_of_other_release(
        &mut self,
        testbed: &mut Testbed,
        craft: &Path,
        craft_files: &[PathBuf],
    ) -> Result<()> {
        let saved = &self.flight.chain;
        let is_same_built_in = craft.starts_with(files::BUILT_IN) && saved.craft == craft;
        if !is_same_built_in || saved.built_in_hash == Some(hash_built_in_files(craft_files)?) {
            return Ok(());
        }

        let simulation = &mut testbed.simulation;
        let (mut restored, _) = testbed.flight.open_checkpoint(simulation, &self.file)?;
        if let Some(parameter) = restored.differing_parameter(simulation) {
            refuse!(
                "cannot go on from {}: another release's `{}` saved it, with another value of \
                 `{parameter}`",
                self.file.display(),
                craft_name(craft)
            );
        }
        restored
            .craft
            .rewind_to_creation(&|file| saved.is_craft_file(file))?;
        // The craft has yet to boot, so its time counts from the machine's start, and it has no
        // flight under way.
        restored.zero = 0;
        testbed.flight.adopt(simulation, restored, None)?;
        // With no flight, `adopt` stops the keeping of warnings and halts, which the report needs.
        simulation.notices.start_keeping();

        let mut setup = testbed.setup.lock();
        // The sequence's time will count from the end of the boot.
        setup.zero = self.flight.mission.boot;
        setup.mission = Some(Mission {
            elapsed: 0,
            earlier_commands: Vec::new(),
            ..self.flight.mission.clone()
        });
        self.inapplicable_rules = remove_inapplicable_rules(&mut setup.rule_set, &simulation.craft);
        self.flies_saved_craft = true;
        Ok(())
    }
}

/// Removes the rules and the logged variables that name a variable which the craft lacks. Returns a
/// remark on each rule.
fn remove_inapplicable_rules(rule_set: &mut RuleSet, craft: &Craft) -> Vec<Unchecked> {
    let is_missing = |input: &MonitorInput| input.handle(&craft.machine).is_err();
    rule_set.logged.retain(|input| !is_missing(input));

    let mut remarks = Vec::new();
    for rule in std::mem::take(&mut rule_set.rules) {
        let tested = rule.conditions().flat_map(|condition| condition.inputs());
        let missing_input = tested.chain(rule.shown.clone()).find(is_missing);
        match missing_input {
            Some(input) => {
                let message = format!(
                    "{} is not applied, as the saved craft has no `{}`",
                    rule.name, input.path
                );
                remarks.push(Unchecked::new(UncheckedKind::Rule, &rule.name, message));
            }
            None => rule_set.rules.push(rule),
        }
    }
    remarks
}
