//! Reads and writes the files of a campaign's records, which have one JSON object on each line.
//!
//! A last line that has no line feed is not read. It is still being written, or its writer was
//! killed.
//!
//! A *record* is the result of one run. A *shard* is the share of the runs that one process flies.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use flatsat_base::files::{self, cannot_read, cannot_write};
use flatsat_base::{Error, Result};

use crate::{Record, Shard};

const EXTENSION: &str = "jsonl";

const MAX_LINE_MEBIBYTES: u64 = 64;
const MAX_LINE_BYTES: u64 = MAX_LINE_MEBIBYTES << 20;

/// The name of the file to which a shard adds its records.
pub fn name_for(shard: Shard) -> String {
    if shard == Shard::WHOLE {
        format!("runs.{EXTENSION}")
    } else {
        format!("runs-{}-of-{}.{EXTENSION}", shard.index, shard.count)
    }
}

/// Whether the file has a name such as [`name_for`] gives. Any other file may be the user's.
pub fn is_named_for_a_shard(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    stem == "runs" || (stem.starts_with("runs-") && stem.contains("-of-"))
}

pub fn has_extension_of_records(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension == EXTENSION)
}

/// A file of records, and how much of it has been read.
pub struct RecordFile {
    pub path: PathBuf,
    pub bytes_read: u64,
    lines_read: usize,
}

impl RecordFile {
    pub fn new(path: PathBuf) -> Self {
        Self {
            path,
            bytes_read: 0,
            lines_read: 0,
        }
    }

    pub fn has_unread_bytes(&self) -> bool {
        self.path
            .metadata()
            .is_ok_and(|metadata| metadata.len() > self.bytes_read)
    }

    /// A reader to pass to [`Self::next_record`].
    pub fn reader_of_new_lines(&self) -> Result<BufReader<File>> {
        reader_at(&self.path, self.bytes_read)
    }

    /// Reads the next record, and returns it with its offset in the file.
    pub fn next_record(&mut self, reader: &mut BufReader<File>) -> Result<Option<(u64, Record)>> {
        while let Some(line) = self.read_line(reader, self.lines_read + 1)? {
            let offset = self.bytes_read;
            self.bytes_read += line.len() as u64;
            self.lines_read += 1;
            if !line.trim_ascii().is_empty() {
                return Ok(Some((offset, self.parse(&line, self.lines_read)?)));
            }
        }
        Ok(None)
    }

    /// Reads again a record whose offset [`Self::next_record`] has returned.
    pub fn record_at(&self, offset: u64) -> Result<Record> {
        // The number of the line is not kept. An error is possible only if the file has changed.
        let line_number = 1;
        let mut reader = reader_at(&self.path, offset)?;
        let line = self.read_line(&mut reader, line_number)?;
        self.parse(&line.unwrap_or_default(), line_number)
    }

    pub fn error_on_last_line(&self, message: &str) -> Error {
        Error::at(&self.path, self.lines_read, message)
    }

    /// Returns `None` if no whole line is left.
    fn read_line(
        &self,
        reader: &mut BufReader<File>,
        line_number: usize,
    ) -> Result<Option<Vec<u8>>> {
        let mut line = Vec::new();
        let read = reader.take(MAX_LINE_BYTES).read_until(b'\n', &mut line);
        let length = read.map_err(|cause| cannot_read(&self.path, &cause))?;
        if length as u64 == MAX_LINE_BYTES {
            let message = format!("a result is limited to {MAX_LINE_MEBIBYTES} MiB");
            return Err(Error::at(&self.path, line_number, message));
        }
        Ok(line.ends_with(b"\n").then_some(line))
    }

    fn parse(&self, line: &[u8], line_number: usize) -> Result<Record> {
        serde_json::from_str(&files::decode_text(line)).map_err(|cause| {
            let message = format!("this is no run's result: {cause}");
            Error::at(&self.path, line_number, message)
        })
    }
}

pub fn reader_at(path: &Path, offset: u64) -> Result<BufReader<File>> {
    let mut file = File::open(path).map_err(|cause| cannot_read(path, &cause))?;
    file.seek(SeekFrom::Start(offset))
        .map_err(|cause| cannot_read(path, &cause))?;
    Ok(BufReader::new(file))
}

/// Adds records to a file that this process has locked.
pub struct RecordWriter {
    path: PathBuf,
    file: File,
}

impl RecordWriter {
    pub fn new(path: PathBuf, file: File) -> Self {
        Self { path, file }
    }

    /// Adds a record in one write, so that a kill seldom cuts a line.
    pub fn add(&mut self, record: &Record) -> Result<()> {
        let mut line = serde_json::to_vec(record).map_err(|cause| Error::new(cause.to_string()))?;
        line.push(b'\n');
        let metadata = self
            .file
            .metadata()
            .map_err(|cause| cannot_read(&self.path, &cause))?;
        if let Err(cause) = self.file.write_all(&line) {
            // If the part that was written cannot be taken back now, the next writer cuts it off.
            let _ = self.file.set_len(metadata.len());
            return Err(cannot_write(&self.path, &cause));
        }
        Ok(())
    }

    /// Waits until the records are on the disk, and unlocks the file.
    pub fn finish(self) -> Result<()> {
        self.file
            .sync_all()
            .map_err(|cause| cannot_write(&self.path, &cause))
    }
}
