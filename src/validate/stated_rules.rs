//! The rules of a script that is run with no flight, where nothing applies them.

use std::path::Path;

use super::Desk;
use crate::{Error, Result};

impl Desk {
    /// Refuses each rule that `script` states itself. Those of the craft that it imports are no claim of its own.
    pub fn refuse_rules_of(&self, script: &Path) -> Result<()> {
        let mut errors = Vec::new();
        for rule in self.rules.rules.iter().filter(|rule| rule.can_be_broken()) {
            if let Some(place) = rule.place.as_ref().filter(|place| place.file == script) {
                let message = format!(
                    "{} would never be checked, as rules apply only to flights: use `assert` or a monitor that \
                     halts, or list the file under `rules` or `skip` in suite.toml",
                    rule.name
                );
                errors.push(Error::new(message).or_at(place));
            }
        }
        Error::gather(errors)
    }
}
