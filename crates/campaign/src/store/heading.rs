//! The heading of a folder of results: the file that says which campaign the results are from, so
//! that the runs of two campaigns are never mixed.
//!
//! A campaign's *identity* is a hash of everything that decides its results, by which stored
//! results are matched to it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use flatsat_base::files::{self, EARLIER_CRAFT};
use flatsat_base::{Error, Result, refuse};
use flatsat_executive::craft_name;
use serde::{Deserialize, Serialize};

use crate::Campaign;
use crate::record::FORMAT_VERSION;

pub const HEADING_FILE: &str = "campaign.json";

const FORMAT_NAME: &str = "flatsat campaign";

const DEFINITION_DIFFERS: &str = "the campaign's file, its seed or its parameters differ";

#[derive(Serialize, Deserialize)]
pub struct Heading {
    format: String,
    /// The version of the format.
    pub version: u64,
    /// The campaign's identity.
    pub campaign: String,
    /// The release of Flatsat that flew the runs.
    flatsat: String,
    /// The campaign's file.
    pub file: PathBuf,
    /// The name of a built-in craft, or the craft's script from the folder of the campaign's file.
    #[serde(default)]
    pub craft: Option<String>,
    seed: u64,
    /// How many runs were last asked for.
    pub runs: u64,
    /// The SHA-256 of each file of the craft and of the sequences.
    files: BTreeMap<PathBuf, String>,
}

impl Heading {
    pub fn new(campaign: &Campaign) -> Self {
        Self {
            format: FORMAT_NAME.into(),
            version: FORMAT_VERSION,
            campaign: campaign.identity().into(),
            flatsat: env!("CARGO_PKG_VERSION").into(),
            file: campaign.definition.file.clone(),
            craft: Some(
                campaign.with_relative_paths(&craft_name(&campaign.definition.flight.craft)),
            ),
            seed: campaign.definition.seed,
            runs: campaign.runs,
            files: campaign.survey.files.clone(),
        }
    }

    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(HEADING_FILE);
        let text = files::decode_text(&files::read_working_file(&path)?);
        let heading: Self = serde_json::from_str(&text).map_err(|cause| {
            let message = format!("this is no campaign's heading: {cause}");
            Error::at(&path, cause.line().max(1), message)
        })?;
        if heading.format != FORMAT_NAME || !(1..=FORMAT_VERSION).contains(&heading.version) {
            refuse!(
                "{} has format version {}, and this Flatsat reads up to {FORMAT_VERSION}",
                path.display(),
                heading.version
            );
        }
        Ok(heading)
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        let json =
            serde_json::to_string_pretty(self).map_err(|cause| Error::new(cause.to_string()))?;
        files::write(&folder.join(HEADING_FILE), format!("{json}\n").as_bytes())
    }

    /// Refuses results to which the campaign's runs cannot be added, and says why.
    pub fn check_same_campaign(&self, campaign: &Campaign, folder: &Path) -> Result<()> {
        if self.version < FORMAT_VERSION {
            refuse!(
                "{} has results of format version {}, which were judged by an earlier, weaker \
                 verdict: give another folder with --out. --read still sums them up, and --replay \
                 flies one again",
                folder.display(),
                self.version
            );
        }
        if self.campaign == campaign.identity() {
            return Ok(());
        }
        for (file, hash) in &campaign.survey.files {
            let has_changed = match self.files.get(file) {
                Some(stored_hash) => stored_hash != hash,
                // A file that has only moved has its hash stored under another path.
                None => !self.files.values().any(|stored_hash| stored_hash == hash),
            };
            if has_changed {
                return Err(changed_file_error(folder, file));
            }
        }
        if self.flatsat != env!("CARGO_PKG_VERSION") {
            let cause = format!("they are Flatsat {}'s", self.flatsat);
            return Err(other_campaign_error(folder, &cause));
        }
        Err(other_campaign_error(folder, DEFINITION_DIFFERS))
    }

    /// Refuses results that were not flown on the campaign's craft. The craft's files may have
    /// moved, as those of a built-in craft do when `flatsat init` copies them out.
    pub fn check_same_craft(&self, campaign: &Campaign, folder: &Path) -> Result<()> {
        if self.seed != campaign.definition.seed {
            return Err(other_campaign_error(folder, DEFINITION_DIFFERS));
        }
        let present_hashes: BTreeSet<&String> = campaign.survey.files.values().collect();
        for (file, hash) in &self.files {
            if !present_hashes.contains(hash) {
                return Err(changed_file_error(folder, file));
            }
        }
        Ok(())
    }
}

fn other_campaign_error(folder: &Path, cause: &str) -> Error {
    Error::new(format!(
        "{} has the results of another campaign, as {cause}: give another folder with --out",
        folder.display()
    ))
}

/// The error for a file of the craft, or a sequence, that is not what the results were made with.
pub fn changed_file_error(folder: &Path, file: &Path) -> Error {
    let name = file.display();
    if file.starts_with(files::BUILT_IN) {
        return Error::new(format!(
            "{} has the results of another campaign, as the craft differs from the one that they \
             were made on ({name} differs). {EARLIER_CRAFT}: name DIR as the campaign's `craft` \
             to replay a run, or give another folder with --out",
            folder.display()
        ));
    }
    let cause =
        format!("the craft or a sequence differs from what they were made with ({name} differs)");
    other_campaign_error(folder, &cause)
}
