//! The folder of results: a heading that says whose they are, and files of records to which lines are only added.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::record::VERSION;
use super::{Campaign, MAX_RUNS, Record};
use crate::error::refuse;
use crate::files::{self, cannot_write};
use crate::{Error, Result};

const HEADING: &str = "campaign.json";
const FORMAT: &str = "flatsat campaign";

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
    let heading: Heading = serde_json::from_str(&files::read_text(path)?)
        .map_err(|cause| Error::at(path, cause.line().max(1), format!("this is no campaign's heading: {cause}")))?;
    if heading.format != FORMAT || !(1..=VERSION).contains(&heading.version) {
        refuse!("{} has format version {}, and this Flatsat reads up to {VERSION}", path.display(), heading.version);
    }
    Ok(heading)
}

fn check_heading(path: &Path, campaign: &Campaign) -> Result<()> {
    let heading = read_heading(path)?;
    if heading.campaign != campaign.identity() {
        let changed = campaign.survey.files.iter().find(|(_, hash)| heading.files.values().all(|old| old != *hash));
        let cause = match changed {
            Some((file, _)) => format!("{} differs", file.display()),
            None if heading.flatsat != env!("CARGO_PKG_VERSION") => format!("they are Flatsat {}'s", heading.flatsat),
            None => "the campaign's file, its seed or its parameters differ".into(),
        };
        let folder = path.parent().unwrap_or(path).display();
        refuse!("{folder} has the results of another campaign, as {cause}: give another folder with --out");
    }
    Ok(())
}

impl Store {
    /// Reads a folder that has this campaign's results.
    pub fn open(folder: &Path, campaign: &Campaign) -> Result<Self> {
        check_heading(&folder.join(HEADING), campaign)?;
        Self::read(folder, campaign.identity().into())
    }

    /// Reads a folder whoever's results it has, and gives the name of their campaign's file.
    pub fn inspect(folder: &Path) -> Result<(Self, PathBuf)> {
        let Heading { campaign, file, .. } = read_heading(&folder.join(HEADING))?;
        Ok((Self::read(folder, campaign)?, file))
    }

    /// One more than the last run that it has.
    pub fn extent(&self) -> u64 {
        self.places.len() as u64
    }

    fn read(folder: &Path, identity: String) -> Result<Self> {
        let mut store = Self { folder: folder.into(), identity, parts: Vec::new(), places: Vec::new() };
        store.refresh().map(|()| store)
    }

    pub fn exists(folder: &Path) -> bool {
        folder.join(HEADING).exists()
    }

    /// Makes the folder, unless it is there.
    pub fn create(folder: &Path, campaign: &Campaign) -> Result<Self> {
        if Self::exists(folder) {
            return Self::open(folder, campaign);
        }
        fs::create_dir_all(folder).map_err(|cause| cannot_write(folder, &cause))?;
        let (store, definition) = (Self::read(folder, campaign.identity().into())?, &campaign.definition);
        let heading = Heading {
            format: FORMAT.into(),
            version: VERSION,
            campaign: campaign.identity().into(),
            flatsat: env!("CARGO_PKG_VERSION").into(),
            file: definition.file.clone(),
            seed: definition.seed,
            files: campaign.survey.files.clone(),
        };
        let text = serde_json::to_string_pretty(&heading).map_err(|cause| Error::new(cause.to_string()))?;
        files::write(&folder.join(HEADING), (text + "\n").as_bytes()).map(|()| store)
    }

    /// Takes in what has been written since. A last line that has no end is still being written, or was cut off.
    pub fn refresh(&mut self) -> Result<()> {
        let entries =
            fs::read_dir(&self.folder).and_then(|all| all.map(|it| Ok(it?.path())).collect::<Result<Vec<_>, _>>());
        let mut paths = entries.map_err(cannot_read(&self.folder))?;
        paths.retain(|path| {
            path.extension().is_some_and(|it| it == "jsonl") && self.parts.iter().all(|it| it.path != *path)
        });
        paths.sort();
        self.parts.extend(paths.into_iter().map(|path| Part { path, bytes: 0, lines: 0 }));
        for (number, Part { path, bytes, lines }) in (0..).zip(&mut self.parts) {
            let mut reader = reader_at(path, *bytes)?;
            while let Some(line) = read_line(&mut reader, path, *lines + 1)? {
                let offset = std::mem::replace(bytes, *bytes + line.len() as u64);
                *lines += 1;
                if line.trim_ascii().is_empty() {
                    continue;
                }
                let Record { run, campaign, .. } = parse(&line, path, *lines)?;
                if campaign != self.identity || run >= MAX_RUNS {
                    return Err(Error::at(path, *lines, "this is a result of another campaign"));
                }
                self.places.resize(self.places.len().max(run as usize + 1), None);
                self.places[run as usize].get_or_insert((number, offset));
            }
        }
        Ok(())
    }

    pub fn has(&self, run: u64) -> bool {
        self.places.get(run as usize).is_some_and(Option::is_some)
    }

    /// Those of these runs that there are, in that order.
    pub fn records(&self, runs: impl IntoIterator<Item = u64>) -> impl Iterator<Item = Result<Record>> {
        runs.into_iter().filter_map(|run| *self.places.get(run as usize)?).map(|(part, offset)| {
            let path = &self.parts[part as usize].path;
            parse(&read_line(&mut reader_at(path, offset)?, path, 1)?.unwrap_or_default(), path, 1)
        })
    }

    /// Opens a file of this name to be added to.
    pub fn writer(&mut self, name: &str) -> Result<Writer> {
        let path = self.folder.join(name).with_added_extension("jsonl");
        let file =
            File::options().create(true).append(true).open(&path).map_err(|cause| cannot_write(&path, &cause))?;
        // Some shared file systems have no locks.
        if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            refuse!("another process is writing {}", path.display());
        }
        self.refresh()?;
        let own = self.parts.iter().find(|part| part.path == path).map_or(0, |part| part.bytes);
        file.set_len(own).map_err(|cause| cannot_write(&path, &cause))?;
        Ok(Writer(path, file))
    }

    /// Cuts off the lines that killed processes have left unfinished, at which other readers would stop.
    pub fn mend(&mut self) -> Result<()> {
        for position in 0..self.parts.len() {
            let Part { path, bytes, .. } = &self.parts[position];
            let is_longer = path.metadata().is_ok_and(|it| it.len() > *bytes);
            if is_longer
                && let Ok(file) = File::options().append(true).open(path)
                && file.try_lock().is_ok()
            {
                self.refresh()?;
                let Part { path, bytes, .. } = &self.parts[position];
                file.set_len(*bytes).map_err(|cause| cannot_write(path, &cause))?;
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
                    if own == record || [&own, &record].iter().any(|it| it.verdict == super::Verdict::Timeout) => {}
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
        .and_then(|mut file| file.seek(SeekFrom::Start(offset)).map(|_| BufReader::new(file)))
        .map_err(cannot_read(path))
}

fn read_line(reader: &mut BufReader<File>, path: &Path, number: usize) -> Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    if reader.take(MAX_LINE).read_until(b'\n', &mut line).map_err(cannot_read(path))? as u64 == MAX_LINE {
        return Err(Error::at(path, number, format!("a result is limited to {} MiB", MAX_LINE >> 20)));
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
        let line = serde_json::to_string(record).map_err(|cause| Error::new(cause.to_string()))? + "\n";
        let length = self.1.metadata().map_err(cannot_read(&self.0))?.len();
        self.1.write_all(line.as_bytes()).map_err(|cause| {
            drop(self.1.set_len(length));
            cannot_write(&self.0, &cause)
        })
    }

    pub fn finish(self) -> Result<()> {
        self.1.sync_all().map_err(|cause| cannot_write(&self.0, &cause))
    }
}
