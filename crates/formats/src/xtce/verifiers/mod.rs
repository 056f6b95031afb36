//! Judges from decoded telemetry whether a command had its effect, by the command's XTCE verifiers.
//!
//! A *verifier* names something that telemetry should show, and a window of time for it. The steps
//! in using them are:
//!
//! 1. [`Verifiers`] are found once for each command of a dictionary.
//! 2. [`Verifiers::for_command`] fills in the arguments of one use of the command.
//! 3. [`Verification::begun`] starts the verification when the command is executed.
//! 4. [`Verification::receive`] takes each packet that [`LatestValues::update`] decodes.
//!
//! XTCE is the XML format that describes a mission's telemetry packets and commands. Each verifier
//! belongs to a *stage* of its command, such as accepted, executing or complete. A `Step` is a
//! verifier that can be checked, and its *evidence* is what it looks for.

mod evidence;
mod latest;
mod operand;
mod resolve;
#[cfg(test)]
mod tests;
mod verification;

use std::collections::BTreeMap;
use std::sync::Arc;

use flatsat_base::{Error, Result};

use self::latest::Sample;
pub use self::latest::{DecodedPacket, LatestValues};
use self::resolve::Resolver;
use self::verification::{Progress, Step};
pub use self::verification::{Status, Verification};
use super::model::Stage;
use super::{Arguments, Xtce};

/// The verifiers of one command, sorted into those that a craft's packets can satisfy and the rest.
#[derive(Clone)]
pub struct Verifiers {
    xtce: Arc<Xtce>,
    command_path: String,
    /// The verifiers that can be checked, in the order of their stages.
    steps: Vec<Step>,
    /// A sentence for each of the other verifiers.
    unchecked: Vec<String>,
}

impl Verifiers {
    /// Gives `None` for a command that has no verifiers. `downlink` is the dictionary of the
    /// craft's packets, if the craft sends any.
    pub(crate) fn of(
        xtce: &Arc<Xtce>,
        command_name: &str,
        downlink: Option<&Xtce>,
    ) -> Option<Self> {
        let command = xtce.command(command_name).ok()?;
        if command.verifiers.is_empty() {
            return None;
        }
        let resolver = Resolver {
            xtce,
            layout: command.layout.as_ref().ok()?,
            downlink,
        };
        let mut verifiers = Self {
            xtce: xtce.clone(),
            command_path: command.path.clone(),
            steps: Vec::new(),
            unchecked: Vec::new(),
        };
        // A verifier that cannot be checked may pass at any time in its window. If the next
        // verifier's window counts from that unknown moment, it must be extended by the whole of
        // the unchecked window. `unseen_delay` adds up those nanoseconds.
        let mut unseen_delay = 0_u64;
        for verifier in &command.verifiers {
            let evidence = match &verifier.check {
                Ok(check) => resolver.evidence(check),
                Err(error) => Err(error.clone()),
            };
            match (evidence, verifier.window.clone()) {
                (Ok(evidence), Ok(mut window)) => {
                    if window.follows_previous {
                        window.stop = window.stop.saturating_add(unseen_delay);
                    }
                    unseen_delay = 0;
                    verifiers.steps.push(Step {
                        stage: verifier.stage,
                        title: verifier.title.clone(),
                        evidence,
                        window,
                        progress: Progress::Waiting,
                    });
                }
                (Err(error), Ok(window)) => {
                    unseen_delay = unseen_delay.saturating_add(window.stop);
                    verifiers.add_unchecked(&verifier.title, error);
                }
                (Err(error), Err(_)) | (Ok(_), Err(error)) => {
                    verifiers.add_unchecked(&verifier.title, error)
                }
            }
        }
        Some(verifiers)
    }

    fn add_unchecked(&mut self, title: &str, cause: Error) {
        // The title has the verifier's line already.
        self.unchecked
            .push(cannot_be_checked(title, cause.without_locations()));
    }

    /// A sentence for each verifier that cannot be checked, with its name, its line and the cause.
    pub fn unchecked(&self) -> &[String] {
        &self.unchecked
    }

    /// Whether telemetry can satisfy or break any of the verifiers.
    pub fn can_be_checked(&self) -> bool {
        !self.steps.is_empty()
    }

    /// Lists the verifiers of the stages before execution as unchecked. This is for a craft that
    /// stores its commands on board until they are due, where those stages have long passed when a
    /// command is executed.
    pub fn without_early_stages(mut self) -> Self {
        for step in self
            .steps
            .extract_if(.., |step| step.stage < Stage::Execution)
        {
            let sentence = cannot_be_checked(&step.title, "the craft stores the command first");
            self.unchecked.push(sentence);
        }
        self
    }

    /// What telemetry must show of the command with these arguments, which have been checked.
    pub fn for_command(&self, arguments: &Arguments) -> Result<Verification> {
        let layout = self.xtce.command(&self.command_path)?.layout()?;
        let mut samples = BTreeMap::new();
        for (name, field) in self.xtce.argument_fields(layout, arguments)? {
            samples.insert(name, Sample::from(&field));
        }
        let mut steps = self.steps.clone();
        for step in &mut steps {
            step.evidence.bind_arguments(&samples)?;
        }
        Ok(Verification::new(steps, self.unchecked.clone()))
    }
}

fn cannot_be_checked(title: &str, cause: impl std::fmt::Display) -> String {
    format!("{title} cannot be checked: {cause}")
}
