//! The folder of results: a heading that says whose they are, and files of records to which lines are only added.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, TryLockError};
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::record::VERSION;
use super::{Campaign, MAX_RUNS, Record};
use flatsat_base::files::guard::Content;
use flatsat_base::files::{self, EARLIER_CRAFT, cannot_write, guard};
use flatsat_base::refuse;
use flatsat_base::{Error, Result};

const HEADING: &str = "campaign.json";
pub const SUMMARY_JSON: &str = "summary.json";
pub const SUMMARY_PAGE: &str = "summary.html";
pub const TABLE: &str = "runs.csv";
const FORMAT: &str = "flatsat campaign";

const OTHER_DEFINITION: &str = "the campaign's file, its seed or its parameters differ";

/// Bytes of a record.
const MAX_LINE: u64 = 64 << 20;

#[derive(Serialize, Deserialize)]
struct Heading {
    format: String,
    version: u64,
    campaign: String,
    flatsat: String,
    file: PathBuf,
    seed: u64,
    /// How many were last asked for.
    runs: u64,
    /// The SHA-256 of each.
    files: BTreeMap<PathBuf, String>,
}

/// A file of records, as far as it has been read.
struct Part {
    path: PathBuf,
    bytes: u64,
    lines: usize,
}

pub struct Store {
    pub folder: PathBuf,
    pub identity: String,
    version: u64,
    /// How many runs were last asked for.
    asked: u64,
    /// The files that only some runs have read.
    other_files: BTreeMap<String, String>,
    parts: Vec<Part>,
    /// For each run that has a record: its part, and its offset there.
    places: Vec<Option<(u32, u64)>>,
}

/// One file's writer. No other process can be one meanwhile.
pub struct Writer(PathBuf, File);

fn cannot_read(path: &Path) -> impl Fn(std::io::Error) -> Error {
    move |cause| Error::new(format!("cannot read {}: {cause}", path.display()))
}

fn read_heading(path: &Path) -> Result<Heading> {
    let heading: Heading = serde_json::from_str(&files::decode(&files::read_working_file(path)?))
        .map_err(|cause| {
        Error::at(
            path,
            cause.line().max(1),
            format!("this is no campaign's heading: {cause}"),
        )
    })?;
    if heading.format != FORMAT || !(1..=VERSION).contains(&heading.version) {
        refuse!(
            "{} has format version {}, and this Flatsat reads up to {VERSION}",
            path.display(),
            heading.version
        );
    }
    Ok(heading)
}

fn foreign(folder: &Path, cause: &str) -> Error {
    let folder = folder.display();
    Error::new(format!(
        "{folder} has the results of another campaign, as {cause}: give another folder with --out"
    ))
}

/// Says that a file of the craft or of the sequences is not what the results were made with.
fn changed(folder: &Path, file: &Path) -> Error {
    let (folder, name) = (folder.display(), file.display());
    if file.starts_with(files::BUILT_IN) {
        return Error::new(format!(
            "{folder} has the results of another campaign, as the craft differs from the one that they were made on \
             ({name} differs). {EARLIER_CRAFT}: name DIR as the campaign's `craft` to replay a run, or give another \
             folder with --out"
        ));
    }
    Error::new(format!(
        "{folder} has the results of another campaign, as the craft or a sequence differs from what they were made \
         with ({name} differs): give another folder with --out"
    ))
}

impl Heading {
    /// Refuses results to which the campaign's runs cannot be added.
    fn check_is_of(&self, campaign: &Campaign, folder: &Path) -> Result<()> {
        if self.version < VERSION {
            refuse!(
                "{} has results of format version {}, which were judged by an earlier, weaker verdict: give another \
                 folder with --out. --read still sums them up, and --replay flies one again",
                folder.display(),
                self.version
            );
        }
        if self.campaign == campaign.identity() {
            return Ok(());
        }
        let is_new = |hash| self.files.values().all(|old| old != hash);
        let mut files = campaign.survey.files.iter();
        Err(
            match files
                .find(|&(file, hash)| self.files.get(file).map_or(is_new(hash), |old| old != hash))
            {
                Some((file, _)) => changed(folder, file),
                None if self.flatsat != env!("CARGO_PKG_VERSION") => {
                    foreign(folder, &format!("they are Flatsat {}'s", self.flatsat))
                }
                None => foreign(folder, OTHER_DEFINITION),
            },
        )
    }

    /// Refuses results that were not flown on the campaign's craft. Its files may have moved, as those of a built-in
    /// craft do when they are copied out.
    fn check_is_of_craft(&self, campaign: &Campaign, folder: &Path) -> Result<()> {
        if self.seed != campaign.definition.seed {
            return Err(foreign(folder, OTHER_DEFINITION));
        }
        let present = BTreeSet::from_iter(campaign.survey.files.values());
        match self.files.iter().find(|(_, hash)| !present.contains(hash)) {
            Some((file, _)) => Err(changed(folder, file)),
            None => Ok(()),
        }
    }
}

/// Refuses a folder that has anything in it, unless it is a campaign's. Hidden and empty files do not count: they may
/// be a heading that another shard is writing, or the log of this command.
fn check_is_unused(folder: &Path) -> Result<()> {
    let Ok(entries) = fs::read_dir(folder) else {
        return Ok(());
    };
    for entry in entries {
        let entry = entry.map_err(cannot_read(folder))?;
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        let is_empty = entry
            .metadata()
            .is_ok_and(|metadata| metadata.is_file() && metadata.len() == 0);
        // The heading is looked for last, as another shard may have begun the folder meanwhile.
        if !is_hidden && !is_empty && !Store::exists(folder) {
            refuse!(
                "{} is no folder of results, and holds other files, such as {}: give a new or empty folder with --out",
                folder.display(),
                entry.file_name().display()
            );
        }
    }
    Ok(())
}

impl Store {
    /// Reads a folder that has this campaign's results.
    pub fn open(folder: &Path, campaign: &Campaign) -> Result<Self> {
        let heading = read_heading(&folder.join(HEADING))?;
        heading.check_is_of(campaign, folder)?;
        Self::read(folder, &heading)?.with_other_files_checked(campaign)
    }

    /// Reads a folder whose runs were flown on this campaign's craft, by any release.
    pub(super) fn open_to_replay(folder: &Path, campaign: &Campaign) -> Result<Self> {
        let heading = read_heading(&folder.join(HEADING))?;
        heading.check_is_of_craft(campaign, folder)?;
        Self::read(folder, &heading)?.with_other_files_checked(campaign)
    }

    fn with_other_files_checked(self, campaign: &Campaign) -> Result<Self> {
        let now = |name| files::sha256(&files::beside(&campaign.definition.file, name));
        match self
            .other_files
            .iter()
            .find(|&(name, hash)| now(name).as_ref() != Ok(hash))
        {
            Some((name, _)) => Err(changed(&self.folder, Path::new(name))),
            None => Ok(self),
        }
    }

    /// Whether an earlier release judged its runs, by a verdict that passed what was not flown.
    pub fn has_weaker_verdicts(&self) -> bool {
        self.version < VERSION
    }

    /// Reads a folder whoever's results it has, and gives the name of their campaign's file.
    pub fn inspect(folder: &Path) -> Result<(Self, PathBuf)> {
        let heading = read_heading(&folder.join(HEADING))?;
        Ok((Self::read(folder, &heading)?, heading.file))
    }

    /// The count of runs that takes in all that it has, and all that were last asked for.
    pub fn extent(&self) -> u64 {
        self.asked.max(self.places.len() as u64)
    }

    fn read(folder: &Path, heading: &Heading) -> Result<Self> {
        let (identity, asked) = (heading.campaign.clone(), heading.runs.clamp(1, MAX_RUNS));
        let (other_files, parts, places) = Default::default();
        let mut store = Self {
            folder: folder.into(),
            identity,
            version: heading.version,
            asked,
            other_files,
            parts,
            places,
        };
        store.refresh().map(|()| store)
    }

    pub fn exists(folder: &Path) -> bool {
        folder.join(HEADING).exists()
    }

    /// Makes the folder, unless it is there, and notes in it how many runs there are to be.
    pub fn create(folder: &Path, campaign: &Campaign) -> Result<Self> {
        check_is_unused(folder)?;
        let old = Self::exists(folder)
            .then(|| Self::open(folder, campaign))
            .transpose()?;
        fs::create_dir_all(folder).map_err(|cause| cannot_write(folder, &cause))?;
        guard::claim_all(
            [HEADING, SUMMARY_JSON, SUMMARY_PAGE, TABLE].map(|name| folder.join(name)),
        )?;
        if let Some(store) = old.filter(|store| store.asked == campaign.runs) {
            return Ok(store);
        }
        let definition = &campaign.definition;
        let heading = Heading {
            format: FORMAT.into(),
            version: VERSION,
            campaign: campaign.identity().into(),
            flatsat: env!("CARGO_PKG_VERSION").into(),
            file: definition.file.clone(),
            seed: definition.seed,
            runs: campaign.runs,
            files: campaign.survey.files.clone(),
        };
        let store = Self::read(folder, &heading)?;
        let text = serde_json::to_string_pretty(&heading)
            .map_err(|cause| Error::new(cause.to_string()))?;
        files::write(&folder.join(HEADING), (text + "\n").as_bytes()).map(|()| store)
    }

    /// Takes in what has been written since. A last line that has no end is still being written, or was cut off.
    pub fn refresh(&mut self) -> Result<()> {
        let entries = fs::read_dir(&self.folder)
            .and_then(|all| all.map(|it| Ok(it?.path())).collect::<Result<Vec<_>, _>>());
        let mut paths = entries.map_err(cannot_read(&self.folder))?;
        paths.retain(|path| {
            path.extension().is_some_and(|it| it == "jsonl")
                && self.parts.iter().all(|it| it.path != *path)
        });
        paths.sort();
        self.parts.extend(paths.into_iter().map(|path| Part {
            path,
            bytes: 0,
            lines: 0,
        }));
        for (number, Part { path, bytes, lines }) in (0..).zip(&mut self.parts) {
            let mut reader = reader_at(path, *bytes)?;
            while let Some(line) = read_line(&mut reader, path, *lines + 1)? {
                let offset = std::mem::replace(bytes, *bytes + line.len() as u64);
                *lines += 1;
                if line.trim_ascii().is_empty() {
                    continue;
                }
                let Record {
                    run,
                    campaign,
                    files,
                    ..
                } = parse(&line, path, *lines)?;
                let agrees = |(name, hash): (_, String)| {
                    *self.other_files.entry(name).or_insert(hash.clone()) == hash
                };
                if campaign != self.identity || run >= MAX_RUNS || !files.into_iter().all(agrees) {
                    return Err(Error::at(
                        path,
                        *lines,
                        "this is a result of another campaign",
                    ));
                }
                self.places
                    .resize(self.places.len().max(run as usize + 1), None);
                self.places[run as usize].get_or_insert((number, offset));
            }
        }
        Ok(())
    }

    pub fn has(&self, run: u64) -> bool {
        self.places.get(run as usize).is_some_and(Option::is_some)
    }

    /// Those of these runs that there are, in that order.
    pub fn records(
        &self,
        runs: impl IntoIterator<Item = u64>,
    ) -> impl Iterator<Item = Result<Record>> {
        runs.into_iter()
            .filter_map(|run| *self.places.get(run as usize)?)
            .map(|(part, offset)| {
                let path = &self.parts[part as usize].path;
                parse(
                    &read_line(&mut reader_at(path, offset)?, path, 1)?.unwrap_or_default(),
                    path,
                    1,
                )
            })
    }

    /// Opens a file of this name to be added to.
    pub fn writer(&mut self, name: &str) -> Result<Writer> {
        let path = self.folder.join(name).with_added_extension("jsonl");
        guard::claim_working_file(&path, Content::RunRecords)?;
        let file = File::options()
            .create(true)
            .append(true)
            .open(&path)
            .map_err(|cause| cannot_write(&path, &cause))?;
        // Some shared file systems have no locks.
        if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            refuse!("another process is writing {}", path.display());
        }
        self.end_last_line(&path, &file)
            .map(|()| Writer(path, file))
    }

    /// Ends a last line that is a whole record, and cuts off one that is not. `file` is locked.
    fn end_last_line(&mut self, path: &Path, mut file: &File) -> Result<()> {
        self.refresh()?;
        let end = self
            .parts
            .iter()
            .find(|part| part.path == path)
            .map_or(0, |part| part.bytes);
        let is_whole = serde_json::from_reader::<_, Record>(reader_at(path, end)?).is_ok();
        if is_whole {
            file.write_all(b"\n")
        } else {
            file.set_len(end)
        }
        .map_err(|cause| cannot_write(path, &cause))?;
        self.refresh()
    }

    /// Mends the lines that killed processes have left unfinished, at which other readers would stop.
    pub fn mend(&mut self) -> Result<()> {
        let is_own = |path: &Path| {
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            name == "runs" || name.starts_with("runs-") && name.contains("-of-")
        };
        let unfinished = self
            .parts
            .iter()
            .filter(|it| it.path.metadata().is_ok_and(|now| now.len() > it.bytes));
        for path in Vec::from_iter(
            unfinished
                .map(|part| part.path.clone())
                .filter(|path| is_own(path)),
        ) {
            if let Ok(file) = File::options().append(true).open(&path)
                && file.try_lock().is_ok()
            {
                self.end_last_line(&path, &file)?;
            }
        }
        Ok(())
    }

    /// Takes in the records of another folder. One that is here already must be the same.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        let mut writer = self.writer("runs")?;
        for record in other.records(0..other.extent()) {
            let record = record?;
            match self.records([record.run]).next().transpose()? {
                None => writer.add(&record)?,
                Some(own)
                    if own == record
                        || [&own, &record]
                            .iter()
                            .any(|it| it.verdict == super::Verdict::Timeout) => {}
                Some(_) => refuse!(
                    "run {} differs between {} and {}",
                    record.run,
                    self.folder.display(),
                    other.folder.display()
                ),
            }
        }
        writer.finish().and_then(|()| self.refresh())
    }
}

fn reader_at(path: &Path, offset: u64) -> Result<BufReader<File>> {
    File::open(path)
        .and_then(|mut file| {
            file.seek(SeekFrom::Start(offset))
                .map(|_| BufReader::new(file))
        })
        .map_err(cannot_read(path))
}

fn read_line(reader: &mut BufReader<File>, path: &Path, number: usize) -> Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    if reader
        .take(MAX_LINE)
        .read_until(b'\n', &mut line)
        .map_err(cannot_read(path))? as u64
        == MAX_LINE
    {
        return Err(Error::at(
            path,
            number,
            format!("a result is limited to {} MiB", MAX_LINE >> 20),
        ));
    }
    Ok(line.ends_with(b"\n").then_some(line))
}

fn parse(line: &[u8], path: &Path, number: usize) -> Result<Record> {
    serde_json::from_str(&files::decode(line))
        .map_err(|cause| Error::at(path, number, format!("this is no run's result: {cause}")))
}

impl Writer {
    /// In one write, so that a kill seldom cuts a line.
    pub fn add(&mut self, record: &Record) -> Result<()> {
        let line =
            serde_json::to_string(record).map_err(|cause| Error::new(cause.to_string()))? + "\n";
        let length = self.1.metadata().map_err(cannot_read(&self.0))?.len();
        self.1.write_all(line.as_bytes()).map_err(|cause| {
            drop(self.1.set_len(length));
            cannot_write(&self.0, &cause)
        })
    }

    pub fn finish(self) -> Result<()> {
        self.1
            .sync_all()
            .map_err(|cause| cannot_write(&self.0, &cause))
    }
}
