//! Puts a rule's violation, and the values of variables, into words.
//!
//! A rule's *shown* variables are those whose values are reported with a violation. The first shown
//! variable of a limit is the one that it bounds.

use flatsat_kernel::Value;

use super::{Rule, RuleKind};

impl Rule {
    /// The message of a violation in which the shown variables have these values.
    pub fn describe(&self, values: &[Value]) -> String {
        // In a rule's own message, `{path}` stands for the value of that shown variable.
        if let Some(template) = &self.message {
            let mut message = template.clone();
            for (input, value) in self.shown.iter().zip(values) {
                message = message.replace(&format!("{{{}}}", input.path), &rounded(value));
            }
            return message;
        }
        match self.kind {
            RuleKind::Limit { min, max } => {
                let worst = &values[0];
                let broken_bound = match max {
                    Some(max) if worst.real() >= max => max,
                    _ => min.or(max).unwrap_or_default(),
                };
                let unit = &self.shown[0].unit;
                format!(
                    "{}, limit {}",
                    with_unit(worst, unit),
                    with_unit(&broken_bound.into(), unit)
                )
            }
            RuleKind::WarnAtEnd => self.name.clone(),
            RuleKind::NotAtEnd => format!("{} at the end", self.list_values(values)),
            RuleKind::Never | RuleKind::Activity { .. } => self.list_values(values),
        }
    }

    fn list_values(&self, values: &[Value]) -> String {
        let mut states = Vec::new();
        for (input, value) in self.shown.iter().zip(values) {
            states.push(format!(
                "{} is {}",
                input.path,
                with_unit(value, &input.unit)
            ));
        }
        states.join(", ")
    }
}

/// A value as people read it. A float keeps nine significant digits, which hides the noise of
/// rounding.
pub fn rounded(value: &Value) -> String {
    match value {
        Value::Real(real) => format!("{real:.8e}").parse().unwrap_or(*real).to_string(),
        Value::List(items) => {
            let items: Vec<String> = items.iter().map(rounded).collect();
            format!("[{}]", items.join(", "))
        }
        _ => value.to_string(),
    }
}

/// A [rounded] value followed by its unit, which may be empty.
pub fn with_unit(value: &Value, unit: &str) -> String {
    format!("{} {unit}", rounded(value)).trim_end().into()
}
