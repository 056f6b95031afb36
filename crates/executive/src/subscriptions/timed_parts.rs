//! Puts the timed parts of a condition into words, for reports.
//!
//! A *timed part* is a `held_for`, `within` or `unchanged_for` that lies inside no other timer.

use flatsat_base::time::seconds;
use flatsat_kernel::Value;

use super::MonitorInput;
use super::condition::{Comparison, Condition, Form};

/// What a timed part times. Each text is a clause in the past tense, such as `valve.open was on`.
pub enum TimedPart {
    /// How long this has been so.
    Lasting(String),
    /// How long ago this was last so.
    Recency(String),
}

impl Condition {
    /// The condition's timed parts, from left to right.
    pub fn timed_parts(&self) -> Vec<TimedPart> {
        match &*self.form {
            Form::Not(inner) => inner.timed_parts(),
            Form::Both(left, right) | Form::Either(left, right) => {
                let mut parts = left.timed_parts();
                parts.extend(right.timed_parts());
                parts
            }
            Form::HeldFor(inner, _) => vec![TimedPart::Lasting(inner.clause())],
            Form::Within(inner, _) => vec![TimedPart::Recency(inner.clause())],
            Form::UnchangedFor(input, _) => {
                vec![TimedPart::Lasting(format!("{} was unchanged", input.path))]
            }
            Form::Compare(..) | Form::Begins(_) | Form::Test(..) => Vec::new(),
        }
    }

    /// Says that the condition was true.
    fn clause(&self) -> String {
        match &*self.form {
            Form::Compare(input, comparison, value) => compared(input, *comparison, value),
            Form::Not(inner) => match &*inner.form {
                Form::Compare(input, comparison, value) => {
                    compared(input, opposite(*comparison), value)
                }
                _ => format!("not ({})", inner.clause()),
            },
            Form::Both(left, right) => format!("{} and {}", self.side(left), self.side(right)),
            Form::Either(left, right) => format!("{} or {}", self.side(left), self.side(right)),
            Form::HeldFor(inner, length) => {
                format!("({} for {} s)", inner.clause(), seconds(*length))
            }
            Form::Within(inner, length) => {
                format!("({} within {} s)", inner.clause(), seconds(*length))
            }
            Form::Begins(inner) => format!("it began that {}", self.side(inner)),
            Form::UnchangedFor(input, length) => {
                format!("({} was unchanged for {} s)", input.path, seconds(*length))
            }
            Form::Test(inputs, _) => {
                let paths: Vec<&str> = inputs.iter().map(|input| input.path.as_str()).collect();
                format!("the test of {} was true", paths.join(", "))
            }
        }
    }

    /// The clause of a condition inside this one, in brackets where `and` and `or` would be mixed.
    fn side(&self, side: &Self) -> String {
        match (&*self.form, &*side.form) {
            (Form::Both(..), Form::Both(..)) | (Form::Either(..), Form::Either(..)) => {
                side.clause()
            }
            (_, Form::Both(..) | Form::Either(..)) => format!("({})", side.clause()),
            _ => side.clause(),
        }
    }
}

fn opposite(comparison: Comparison) -> Comparison {
    match comparison {
        Comparison::Equal => Comparison::Unequal,
        Comparison::Unequal => Comparison::Equal,
        Comparison::Below => Comparison::AtLeast,
        Comparison::AtMost => Comparison::Above,
        Comparison::Above => Comparison::AtMost,
        Comparison::AtLeast => Comparison::Below,
    }
}

fn compared(input: &MonitorInput, comparison: Comparison, value: &Value) -> String {
    let path = &input.path;
    let relation = match comparison {
        Comparison::Equal | Comparison::Unequal if input.is_flag() => {
            let is_on = matches!(comparison, Comparison::Equal) == (value.real() != 0.0);
            return format!("{path} was {}", if is_on { "on" } else { "off" });
        }
        Comparison::Equal => "was",
        Comparison::Unequal => "was not",
        Comparison::Below => "was below",
        Comparison::AtMost => "was at most",
        Comparison::Above => "was above",
        Comparison::AtLeast => "was at least",
    };
    let clause = format!("{path} {relation} {value} {}", input.unit);
    clause.trim_end().into()
}
