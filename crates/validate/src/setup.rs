//! What a craft's scripts state for its flights: its dictionary, its mission, its rules, and the
//! effects of its commands.
//!
//! The script functions of validation write into a [`MissionSetup`], and preparing a flight takes
//! its contents out.
//!
//! A *flight* is one run of the emulated spacecraft, the *craft*, under its flight rules. The
//! *dictionary* lists the craft's commands, and the *mission* says how it takes them. An *effect*
//! is a state that the craft's script says a command must bring about, such as an open shutter. A
//! *tag* is the serial number with which a command is sent, and by which the craft reports on it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flatsat_base::time::Nanos;
use flatsat_base::{Error, Result};
use flatsat_executive::{ScriptResult, Simulation, with_simulation};
use flatsat_formats::dictionary::Dictionary;
use parking_lot::Mutex;

use crate::checks::code::CodeDeclarations;
use crate::checks::effects::EffectDeclaration;
use crate::commands::CommandStatus;
use crate::mission::Mission;
use crate::rules::RuleSet;

/// A script's report on a command, which the flight has yet to take in.
pub struct CommandReport {
    /// On the machine's clock, which counts from the craft's creation.
    pub instant: Nanos,
    pub tag: u32,
    pub status: CommandStatus,
}

/// All that a craft's scripts have stated for its flights.
#[derive(Default)]
pub struct MissionSetup {
    pub dictionary: Dictionary,
    /// The files that have added to the dictionary.
    pub dictionary_files: BTreeSet<PathBuf>,
    pub mission: Option<Mission>,
    /// The outermost import that was running when `mission` was called.
    pub mission_import: Option<PathBuf>,
    /// The instant, on the machine's clock, at which the craft's boot will be over and the
    /// sequences start.
    pub zero: Nanos,
    pub rule_set: RuleSet,
    /// For each rule, the outermost import that was running when it was stated.
    pub rule_imports: Vec<Option<PathBuf>>,
    pub effects: Vec<EffectDeclaration>,
    /// The parts of memories that scripts have declared to be code, or to be writable.
    pub code: CodeDeclarations,
    pub command_reports: Vec<CommandReport>,
    /// Whether a report on a command pauses the run, because the ground may be waiting for it to
    /// send the next command.
    pub pauses_on_report: bool,
}

/// The setup as the script functions and the flight share it.
pub type SharedSetup = Arc<Mutex<MissionSetup>>;

/// The body of a script function that states something about the craft. The `statement` must not
/// run any script code, as the setup is locked meanwhile.
pub fn with_setup(
    setup: &SharedSetup,
    statement: impl FnOnce(&mut MissionSetup, &mut Simulation) -> Result<()>,
) -> ScriptResult {
    with_simulation(|simulation| statement(&mut setup.lock(), simulation))
}

impl MissionSetup {
    /// How many rules and declarations the scripts have added so far.
    pub fn additions(&self) -> usize {
        self.rule_set.additions() + self.effects.len() + self.code.count()
    }

    /// Refuses each rule that `script` states itself, or gets from an import other than the one
    /// that brings its craft. The script flies nothing, so such a rule would never be checked.
    pub fn refuse_rules_of(&self, script: &Path) -> Result<()> {
        let mut errors = Vec::new();
        for (rule, import) in self.rule_set.rules.iter().zip(&self.rule_imports) {
            let is_apart_from_craft =
                self.mission_import.is_some() && *import != self.mission_import;
            if let Some(location) = &rule.location
                && rule.can_be_broken()
                && (location.file == script || is_apart_from_craft)
            {
                let message = format!(
                    "{} would never be checked, as rules apply only to flights: use `assert` or a \
                     monitor that halts, or list the file under `rules` or `skip` in suite.toml",
                    rule.name
                );
                errors.push(Error::new(message).or_at(location));
            }
        }
        Error::gather(errors)
    }
}
