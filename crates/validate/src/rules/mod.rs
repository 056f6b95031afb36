//! Flight rules: conditions on the craft's variables that must never hold.
//!
//! Scripts state rules with `never`, `limit`, `at_most` and their like, and each comes down to one
//! condition. During the flight a monitor evaluates that condition, and the [`RuleChecker`] keeps
//! the intervals in which it held.
//!
//! A *stem* is a command's name without its arguments. An *activity* is something that the craft's
//! script declares it to be busy with, such as a slew. The craft is *at rest*, and its flight can
//! end, only when no activity is under way.

mod breaches;
mod checker;
mod describing;
mod plots;
mod script;
mod severity;
mod spans;
mod timings;

use std::collections::BTreeSet;

use flatsat_base::{Error, SourceLocation};
use flatsat_executive::subscriptions::{Condition, MonitorInput};
use flatsat_formats::dictionary::Dictionary;
use serde::{Deserialize, Serialize};

pub use self::breaches::Breach;
pub use self::checker::{RuleChecker, RuleState};
pub use self::describing::{rounded, with_unit};
pub use self::script::register;
pub use self::spans::{Ending, RestStatus};
pub use self::timings::describe_delay;
use crate::Time;
use crate::checks::{self, NOT_EXECUTED};
use crate::stored::stored_as_tuple;

/// What it means that a rule's condition holds.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RuleKind {
    /// The rule is broken for as long as the condition holds.
    Never,
    /// The rule is broken for as long as its first shown variable is outside these bounds.
    Limit { min: Option<f64>, max: Option<f64> },
    /// The rule is broken if the condition holds when the flight ends.
    NotAtEnd,
    /// There is a warning if the condition holds when the flight ends.
    WarnAtEnd,
    /// The craft is not at rest while the condition holds. This is never a violation. An activity
    /// that does not end by itself, such as a recording, may last until a command ends it.
    Activity { ends_by_itself: bool },
}

/// A flight rule, a warning about the final state (`warn_at_end`), or an activity.
#[derive(Clone, Serialize, Deserialize)]
pub struct Rule {
    pub name: String,
    #[serde(rename = "form")]
    pub kind: RuleKind,
    #[serde(rename = "broken")]
    pub condition: Condition,
    /// The message of a violation. `{path}` in it stands for the value of a shown variable.
    pub message: Option<String>,
    /// The variables whose values are shown with a violation. The condition's come first.
    pub shown: Vec<MonitorInput>,
    /// The stems of the commands that can be blamed for a violation. If it is empty, all can.
    #[serde(rename = "blame")]
    pub blamed_stems: Vec<String>,
    /// The command to blame is the last one before this condition became true. With none, it is
    /// the last one before the violation began.
    pub blame_from: Option<Condition>,
    #[serde(rename = "place")]
    pub location: Option<SourceLocation>,
    /// How many of the shown variables belong to the state that the rule is about. The rule is
    /// *exercised* if one of them changes. `None` stands for all of them.
    #[serde(default)]
    pub state_inputs: Option<usize>,
}

impl Rule {
    /// The conditions that monitors evaluate for this rule.
    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        std::iter::once(&self.condition).chain(&self.blame_from)
    }

    pub fn can_be_broken(&self) -> bool {
        !matches!(self.kind, RuleKind::WarnAtEnd | RuleKind::Activity { .. })
    }

    /// Whether the rule is broken whenever its condition holds, and not only at the end.
    pub fn applies_throughout(&self) -> bool {
        matches!(self.kind, RuleKind::Never | RuleKind::Limit { .. })
    }

    pub fn is_limit(&self) -> bool {
        matches!(self.kind, RuleKind::Limit { .. })
    }

    /// Puts an error on the line that states the rule.
    pub fn locate(&self, error: Error) -> Error {
        match &self.location {
            Some(location) => error.or_at(location),
            None => error,
        }
    }
}

/// A rule that each command be executed soon after it is due.
#[derive(Clone)]
pub struct Deadline {
    pub rule: String,
    /// How long a command may be due without being executed.
    pub allowed_delay: Time,
}

stored_as_tuple!(Deadline {
    rule,
    allowed_delay
});

/// All the rules that scripts have stated.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct RuleSet {
    pub rules: Vec<Rule>,
    pub deadlines: Vec<Deadline>,
    /// The variables that count as device state, whose changes can be logged and plotted.
    pub logged: Vec<MonitorInput>,
}

impl RuleSet {
    /// The name of every rule that can be broken, the built-in checks included.
    pub fn names(&self) -> BTreeSet<&str> {
        let mut names = BTreeSet::from(checks::NAMES);
        for rule in &self.rules {
            if rule.can_be_broken() {
                names.insert(&rule.name);
            }
        }
        for deadline in &self.deadlines {
            names.insert(&deadline.rule);
        }
        // This built-in check applies only to a craft that sets no deadline of its own.
        if self.deadlines.is_empty() {
            names.insert(NOT_EXECUTED);
        }
        names
    }

    /// How many rules and logged variables the scripts have added.
    pub fn additions(&self) -> usize {
        self.rules.len() + self.deadlines.len() + self.logged.len()
    }

    /// An error for each stem that a rule blames and the dictionary lacks.
    pub fn unknown_stems(&self, dictionary: &Dictionary) -> Vec<Error> {
        let mut errors = Vec::new();
        for rule in &self.rules {
            for stem in &rule.blamed_stems {
                if !dictionary.stems().any(|known| known == stem) {
                    errors.push(rule.locate(Error::unknown("stem", stem, dictionary.stems())));
                }
            }
        }
        errors
    }
}
