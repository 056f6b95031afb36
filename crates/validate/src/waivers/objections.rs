//! Decides whether a waiver accepts a violation of its own rule and line, and if not, why.
//!
//! A *waiver* is the user's written acceptance of one violation of a rule. Its *window* is the span
//! of time in which the violation must lie, and its `worst` is the furthest value that it accepts.
//! *Time zero* is the instant at which the sequences start, after the craft's boot.

use std::fmt;

use flatsat_base::time::MILLISECOND;
use flatsat_formats::date::Date;

use super::Waiver;
use crate::report::{Extreme, Violation};

/// A report shows times no finer than this, and a waiver's window may be copied from a report.
const REPORT_RESOLUTION: i128 = MILLISECOND as i128;

/// The times strictly between which a violation must lie, in nanoseconds from time zero.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub after: i128,
    pub before: i128,
}

/// Why a waiver does not accept a violation.
pub(super) enum Objection<'a> {
    OutsideWindow,
    /// The violation had not ended when the run did.
    Open,
    /// The waiver gives `worst`, and the violation has no number to compare with that.
    NoValue,
    /// A variable went past the waiver's `worst`.
    PastWorst {
        extreme: &'a Extreme,
        worst: f64,
    },
    /// The waiver gives no `worst`, and a later command, on `line`, made the violation worse.
    Worsened {
        extreme: &'a Extreme,
        line: &'a str,
    },
}

/// Writes the rest of a sentence about the violation.
impl fmt::Display for Objection<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::OutsideWindow => f.write_str("is not wholly in its window"),
            Self::Open => f.write_str(
                "had not ended when the run did; a waiver that accepts that says `open = true`",
            ),
            Self::NoValue => f.write_str("has no value to hold against `worst`"),
            Self::PastWorst { extreme, worst } => {
                write!(
                    f,
                    "reaches {} in {}, and the waiver's `worst` is {worst}",
                    extreme.value, extreme.variable
                )
            }
            Self::Worsened { extreme, line } => {
                write!(
                    f,
                    "grew to {} after {line}, in {}; a waiver that accepts that gives `worst`",
                    extreme.value, extreme.variable
                )
            }
        }
    }
}

impl Waiver {
    /// `zero` is the date of time zero.
    pub(super) fn window(&self, zero: Date) -> Window {
        Window {
            after: self.from.time(zero) - REPORT_RESOLUTION,
            before: self.to.time(zero) + REPORT_RESOLUTION,
        }
    }

    /// Returns `None` if the waiver accepts the violation.
    pub(super) fn objection_to<'a>(
        &self,
        violation: &'a Violation,
        window: Window,
    ) -> Option<Objection<'a>> {
        let start = i128::from(violation.start.nanoseconds);
        let end = i128::from(violation.end.nanoseconds);
        if start <= window.after || window.before <= end {
            return Some(Objection::OutsideWindow);
        }
        if violation.open && !self.accepts_open {
            return Some(Objection::Open);
        }

        let Some(worst) = self.worst else {
            return violation.extremes.iter().find_map(|extreme| {
                let line = extreme.worsened_by.as_ref()?;
                Some(Objection::Worsened { extreme, line })
            });
        };
        // `worst` bounds each variable that a later command made worse, or else the first variable.
        let mut bounded: Vec<&Extreme> = violation
            .extremes
            .iter()
            .filter(|extreme| extreme.worsened_by.is_some())
            .collect();
        if bounded.is_empty() {
            bounded.extend(violation.extremes.first());
        }
        if bounded.is_empty() {
            return Some(Objection::NoValue);
        }
        let is_past_worst = |extreme: &&Extreme| {
            if extreme.is_too_high {
                extreme.value > worst
            } else {
                extreme.value < worst
            }
        };
        let extreme = bounded.into_iter().find(is_past_worst)?;
        Some(Objection::PastWorst { extreme, worst })
    }
}
