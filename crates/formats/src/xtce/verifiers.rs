//! A command's verifiers as its expected effect, judged from decoded packets alone.
//!
//! [`Verifiers`] are those of one command of a dictionary. Each execution of the command begins a [`Verification`],
//! which is then given every packet that [`LatestValues::update`] decodes.

mod evidence;
mod resolve;
#[cfg(test)]
mod tests;
mod verification;

use std::collections::BTreeMap;
use std::sync::Arc;

use self::resolve::Resolver;
use self::verification::{Progress, Step};
pub use self::verification::{Status, Verification};
use super::Xtce;
use super::commands::Arguments;
pub use super::latest::LatestValues;
use super::latest::Sample;
use super::model::Stage;
use flatsat_base::{Error, Result};

/// The verifiers of one command, sorted into those that a craft's packets can satisfy and the rest.
#[derive(Clone)]
pub struct Verifiers {
    xtce: Arc<Xtce>,
    /// The command's path.
    command: String,
    steps: Vec<Step>,
    unchecked: Vec<String>,
}

impl Verifiers {
    /// Gives `None` for a command that has none. `downlink` lays out the craft's packets, if it sends any.
    pub fn of(xtce: &Arc<Xtce>, name: &str, downlink: Option<&Xtce>) -> Option<Self> {
        let command = xtce
            .command(name)
            .ok()
            .filter(|command| !command.verifiers.is_empty())?;
        let resolver = Resolver {
            xtce,
            layout: command.layout.as_ref().ok()?,
            downlink,
        };
        let (mut steps, mut unchecked) = (Vec::new(), Vec::new());
        // How much later than the last step a verifier that cannot be checked may have passed, in nanoseconds.
        let mut slack = 0_u64;
        for verifier in &command.verifiers {
            let evidence = verifier
                .check
                .as_ref()
                .map_err(Error::clone)
                .and_then(|check| resolver.evidence(check));
            match (evidence, verifier.window.clone()) {
                (Ok(evidence), Ok(mut window)) => {
                    if window.follows_previous {
                        window.stop = window.stop.saturating_add(slack);
                    }
                    slack = 0;
                    let (stage, title) = (verifier.stage, verifier.title.clone());
                    steps.push(Step {
                        stage,
                        title,
                        evidence,
                        window,
                        progress: Progress::Waiting,
                    });
                }
                (Err(error), window) => {
                    slack = slack.saturating_add(window.map_or(0, |window| window.stop));
                    unchecked.push(cannot_be_checked(&verifier.title, &error));
                }
                (_, Err(error)) => unchecked.push(cannot_be_checked(&verifier.title, &error)),
            }
        }
        Some(Self {
            xtce: xtce.clone(),
            command: command.path.clone(),
            steps,
            unchecked,
        })
    }

    /// A sentence for each verifier that cannot be checked, with its name, its line and the cause.
    pub fn unchecked(&self) -> &[String] {
        &self.unchecked
    }

    /// Whether telemetry can satisfy or break any of them.
    pub fn can_be_checked(&self) -> bool {
        !self.steps.is_empty()
    }

    /// For a craft that stores commands, where the stages before the execution have long passed when that comes.
    pub fn without_early_stages(mut self) -> Self {
        for step in self
            .steps
            .extract_if(.., |step| step.stage < Stage::Execution)
        {
            self.unchecked.push(format!(
                "{} cannot be checked: the craft stores the command first",
                step.title
            ));
        }
        self
    }

    /// What one command must show. Its `arguments` have been checked.
    pub fn for_command(&self, arguments: &Arguments) -> Result<Verification> {
        let layout = self
            .xtce
            .command(&self.command)?
            .layout
            .as_ref()
            .map_err(Error::clone)?;
        let fields = self.xtce.write(layout, arguments, false)?.known.locals;
        let arguments = BTreeMap::from_iter(
            fields
                .iter()
                .map(|(name, field)| (*name, Sample::from(field))),
        );
        let mut steps = self.steps.clone();
        for step in &mut steps {
            step.evidence.bind(&arguments)?;
        }
        Ok(Verification::new(steps, self.unchecked.clone()))
    }
}

fn cannot_be_checked(title: &str, error: &Error) -> String {
    format!("{title} cannot be checked: {}", error.clone().unplaced())
}
