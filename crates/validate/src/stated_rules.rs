//! The rules of a script that is run with no flight, where nothing applies them.

use std::path::Path;

use super::Desk;
use flatsat_base::{Error, Result};

impl Desk {
    /// Refuses each rule that `script` states, or imports beside its craft. The craft's are no claim of the script's.
    pub fn refuse_rules_of(&self, script: &Path) -> Result<()> {
        let mut errors = Vec::new();
        for (rule, import) in self.rules.rules.iter().zip(&self.rule_imports) {
            let is_beside_craft = self.mission_import.is_some() && *import != self.mission_import;
            if let Some(place) = &rule.place
                && rule.can_be_broken()
                && (place.file == script || is_beside_craft)
            {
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
