//! The folder in which a campaign keeps its results.
//!
//! It has a heading, which says whose results they are, and one file of records for each process
//! that has flown runs. Lines are only ever added to those files, so several processes can work in
//! one folder, and a campaign that is killed loses only the runs that it was flying.
//!
//! A *record* is the result of one run. A *shard* is the share of the runs that one process flies.
//! The *guard* keeps a command's outputs from overwriting its inputs, so each file is claimed from
//! it before it is written.

mod heading;
mod record_files;

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use flatsat_base::files::guard::{self, Content};
use flatsat_base::files::{self, cannot_read, cannot_write};
use flatsat_base::{Result, refuse};

use self::heading::{HEADING_FILE, Heading, changed_file_error};
use self::record_files::{RecordFile, RecordWriter};
use crate::record::FORMAT_VERSION;
use crate::{Campaign, MAX_RUNS, Record, Shard, Verdict};

/// The name of the summary's page in a folder of results.
pub const SUMMARY_PAGE: &str = "summary.html";
pub const SUMMARY_JSON: &str = "summary.json";
pub const RUNS_TABLE: &str = "runs.csv";

/// Where the record of a run is.
#[derive(Clone, Copy)]
struct RecordPosition {
    /// An index into the store's files.
    file: u32,
    /// In bytes from the start of that file.
    offset: u64,
}

/// A folder of results, with an index of the records that have been read from it.
pub struct Store {
    folder: PathBuf,
    heading: Heading,
    /// The SHA-256 of the files that only some runs have read, by their names in the records.
    files_of_single_runs: BTreeMap<String, String>,
    record_files: Vec<RecordFile>,
    /// Indexed by the number of the run.
    positions: Vec<Option<RecordPosition>>,
}

/// Refuses a folder that has anything in it, unless it is a folder of results. Hidden and empty
/// files do not count: they may be a heading that another shard is writing, or this command's log.
fn check_has_no_other_files(folder: &Path) -> Result<()> {
    let Ok(entries) = fs::read_dir(folder) else {
        return Ok(());
    };
    for entry in entries {
        let entry = entry.map_err(|cause| cannot_read(folder, &cause))?;
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        let is_empty = entry
            .metadata()
            .is_ok_and(|metadata| metadata.is_file() && metadata.len() == 0);
        // The heading is looked for last, as another shard may have begun the folder meanwhile.
        if !is_hidden && !is_empty && !Store::exists(folder) {
            refuse!(
                "{} is no folder of results, and holds other files, such as {}: give a new or \
                 empty folder with --out",
                folder.display(),
                entry.file_name().display()
            );
        }
    }
    Ok(())
}

impl Store {
    /// Whether `folder` has the results of any campaign.
    pub fn exists(folder: &Path) -> bool {
        folder.join(HEADING_FILE).exists()
    }

    /// Opens the campaign's folder of results, or makes it if there is none. The heading is given
    /// the number of runs that the campaign now has.
    pub fn create(folder: &Path, campaign: &Campaign) -> Result<Self> {
        check_has_no_other_files(folder)?;
        let existing = if Self::exists(folder) {
            Some(Self::open(folder, campaign)?)
        } else {
            None
        };
        fs::create_dir_all(folder).map_err(|cause| cannot_write(folder, &cause))?;
        let outputs = [HEADING_FILE, SUMMARY_JSON, SUMMARY_PAGE, RUNS_TABLE];
        guard::claim_all(outputs.map(|name| folder.join(name)))?;
        if let Some(store) = existing
            && store.requested_runs() == campaign.runs
            && store.craft().is_some()
        {
            return Ok(store);
        }
        let store = Self::read(folder, Heading::new(campaign))?;
        store.heading.write(folder)?;
        Ok(store)
    }

    /// Opens a folder of results, and refuses it unless they are this campaign's.
    pub fn open(folder: &Path, campaign: &Campaign) -> Result<Self> {
        let heading = Heading::read(folder)?;
        heading.check_same_campaign(campaign, folder)?;
        let store = Self::read(folder, heading)?;
        store.check_files_of_single_runs(campaign)?;
        Ok(store)
    }

    /// Opens a folder whose runs were flown on this campaign's craft, by any release of Flatsat.
    pub(crate) fn open_to_replay(folder: &Path, campaign: &Campaign) -> Result<Self> {
        let heading = Heading::read(folder)?;
        heading.check_same_craft(campaign, folder)?;
        let store = Self::read(folder, heading)?;
        store.check_files_of_single_runs(campaign)?;
        Ok(store)
    }

    /// Opens a folder of results, whatever campaign and release they are from.
    pub fn inspect(folder: &Path) -> Result<Self> {
        Self::read(folder, Heading::read(folder)?)
    }

    fn read(folder: &Path, heading: Heading) -> Result<Self> {
        let mut store = Self {
            folder: folder.into(),
            heading,
            files_of_single_runs: BTreeMap::new(),
            record_files: Vec::new(),
            positions: Vec::new(),
        };
        store.refresh()?;
        Ok(store)
    }

    fn check_files_of_single_runs(&self, campaign: &Campaign) -> Result<()> {
        for (name, stored_hash) in &self.files_of_single_runs {
            let hash = files::sha256(&files::beside(&campaign.definition.file, name));
            if hash.as_ref() != Ok(stored_hash) {
                return Err(changed_file_error(&self.folder, Path::new(name)));
            }
        }
        Ok(())
    }

    /// The folder that has the results.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The file of the campaign whose results these are, as it was named when they were begun.
    pub fn campaign_file(&self) -> &Path {
        &self.heading.file
    }

    /// The craft that was flown, unless the results are of a release that did not note it.
    pub(crate) fn craft(&self) -> Option<&str> {
        self.heading.craft.as_deref()
    }

    pub(crate) fn campaign_identity(&self) -> &str {
        &self.heading.campaign
    }

    /// Whether an earlier release judged the runs, and so may have passed incomplete flights.
    pub fn has_weaker_verdicts(&self) -> bool {
        self.heading.version < FORMAT_VERSION
    }

    fn requested_runs(&self) -> u64 {
        self.heading.runs.clamp(1, MAX_RUNS)
    }

    /// A number of runs that includes every stored run, and every run that was last asked for.
    pub fn run_count(&self) -> u64 {
        self.requested_runs().max(self.positions.len() as u64)
    }

    /// Whether the run that has this number has a record.
    pub fn has(&self, run: u64) -> bool {
        self.position_of(run).is_some()
    }

    fn position_of(&self, run: u64) -> Option<RecordPosition> {
        *self.positions.get(run as usize)?
    }

    /// Reads the record of a run, if it has one.
    pub fn record(&self, run: u64) -> Result<Option<Record>> {
        let Some(position) = self.position_of(run) else {
            return Ok(None);
        };
        let file = &self.record_files[position.file as usize];
        Ok(Some(file.record_at(position.offset)?))
    }

    /// Reads the records of the runs below `run_count`, in order. Runs with none are left out.
    pub fn records(&self, run_count: u64) -> impl Iterator<Item = Result<Record>> {
        (0..run_count).filter_map(|run| self.record(run).transpose())
    }

    /// Indexes the records that any process has written since the folder was last read.
    pub(crate) fn refresh(&mut self) -> Result<()> {
        self.find_new_files()
            .map_err(|cause| cannot_read(&self.folder, &cause))?;
        for (file_index, file) in (0..).zip(&mut self.record_files) {
            let mut reader = file.reader_of_new_lines()?;
            while let Some((offset, record)) = file.next_record(&mut reader)? {
                let is_of_this_campaign = record.campaign == self.heading.campaign
                    && record.run < MAX_RUNS
                    && add_hashes(&mut self.files_of_single_runs, record.files);
                if !is_of_this_campaign {
                    return Err(file.error_on_last_line("this is a result of another campaign"));
                }
                let run = record.run as usize;
                if self.positions.len() <= run {
                    self.positions.resize(run + 1, None);
                }
                self.positions[run].get_or_insert(RecordPosition {
                    file: file_index,
                    offset,
                });
            }
        }
        Ok(())
    }

    fn find_new_files(&mut self) -> io::Result<()> {
        let mut new_paths = Vec::new();
        for entry in fs::read_dir(&self.folder)? {
            let path = entry?.path();
            let is_known = self.record_files.iter().any(|file| file.path == path);
            if record_files::has_extension_of_records(&path) && !is_known {
                new_paths.push(path);
            }
        }
        new_paths.sort();
        self.record_files
            .extend(new_paths.into_iter().map(RecordFile::new));
        Ok(())
    }

    /// Opens and locks the file to which a shard's records are added.
    pub(crate) fn writer(&mut self, shard: Shard) -> Result<RecordWriter> {
        let path = self.folder.join(record_files::name_for(shard));
        guard::claim_working_file(&path, Content::RunRecords)?;
        let opened = File::options().create(true).append(true).open(&path);
        let file = opened.map_err(|cause| cannot_write(&path, &cause))?;
        // Any other failure is ignored, as some shared file systems have no locks.
        if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            refuse!("another process is writing {}", path.display());
        }
        self.repair_last_line(&path, &file)?;
        Ok(RecordWriter::new(path, file))
    }

    /// Deals with a last line that has no line feed: ends the line if it is a whole record, and
    /// otherwise cuts it off. The caller must have locked `file`.
    fn repair_last_line(&mut self, path: &Path, mut file: &File) -> Result<()> {
        self.refresh()?;
        let indexed = self.record_files.iter().find(|file| file.path == path);
        let end_of_whole_lines = indexed.map_or(0, |file| file.bytes_read);
        let last_line = record_files::reader_at(path, end_of_whole_lines)?;
        let repaired = match serde_json::from_reader::<_, Record>(last_line) {
            Ok(_) => file.write_all(b"\n"),
            Err(_) => file.set_len(end_of_whole_lines),
        };
        repaired.map_err(|cause| cannot_write(path, &cause))?;
        self.refresh()
    }

    /// Repairs the lines that killed processes have left unfinished, as other programs that read
    /// the files would stop at them. Files that are still being written are left alone.
    pub fn repair_unfinished_lines(&mut self) -> Result<()> {
        let mut damaged_paths = Vec::new();
        for file in &self.record_files {
            if file.has_unread_bytes() && record_files::is_named_for_a_shard(&file.path) {
                damaged_paths.push(file.path.clone());
            }
        }
        for path in damaged_paths {
            if let Ok(file) = File::options().append(true).open(&path)
                && file.try_lock().is_ok()
            {
                self.repair_last_line(&path, &file)?;
            }
        }
        Ok(())
    }

    /// Copies in the records of another folder. A run that both folders have must be the same in
    /// both, unless it timed out in either.
    pub fn merge(&mut self, source: &Self) -> Result<()> {
        let mut writer = self.writer(Shard::WHOLE)?;
        for record in source.records(source.run_count()) {
            let record = record?;
            let Some(existing) = self.record(record.run)? else {
                writer.add(&record)?;
                continue;
            };
            let has_timed_out = [existing.verdict, record.verdict].contains(&Verdict::Timeout);
            if !existing.agrees_with(&record) && !has_timed_out {
                refuse!(
                    "run {} differs between {} and {}",
                    record.run,
                    self.folder.display(),
                    source.folder.display()
                );
            }
        }
        writer.finish()?;
        self.refresh()
    }
}

/// Adds the hashes of files to those that are `known`. Returns false if a file is already known
/// with another hash.
fn add_hashes(known: &mut BTreeMap<String, String>, hashes: BTreeMap<String, String>) -> bool {
    for (name, hash) in hashes {
        if *known.entry(name).or_insert(hash.clone()) != hash {
            return false;
        }
    }
    true
}
