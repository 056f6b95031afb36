//! Reads an OEM file, line by line.
//!
//! The file begins with a header of `KEY = value` lines. Each segment then has more such lines
//! between `META_START` and `META_STOP`, its states one to a line, and perhaps covariances, which
//! are skipped.
//!
//! An OEM (CCSDS Orbit Ephemeris Message) is a table of a body's path. A *state* is a position and
//! a velocity, and a *segment* is a run of states with their own settings.

use std::collections::BTreeMap;
use std::path::Path;

use flatsat_base::{Error, Result, SourceLocation, files, refuse};
use hifitime::{Duration, Epoch};

use super::Ephemeris;
use super::segment::{Interpolation, Point, Segment};
use crate::date::Date;
use crate::text::{numbered_lines, shown};

/// The reference frames that are accepted. Their axes differ from those of the ICRF by about 0.02
/// arcseconds at most, so they are all treated as the ICRF.
const FRAMES: [&str; 5] = ["ICRF", "EME2000", "J2000", "GCRF", "ICRF3"];
const TIME_SYSTEMS: [&str; 5] = ["UTC", "TAI", "TT", "TDB", "GPS"];
const INTERPOLATIONS: [&str; 3] = ["LAGRANGE", "HERMITE", "LINEAR"];
const DEFAULT_DEGREE: usize = 7;
const MAX_DEGREE: usize = 21;
const METRES_PER_KILOMETRE: f64 = 1_000.0;

/// The numbers of a state must be smaller than this. It is far beyond any real distance in km, and
/// yet small enough to interpolate without overflow.
const NUMBER_LIMIT: f64 = 1e30;

/// Times stay this near to the epoch, so that the difference of any two fits an `i64`.
const TIME_LIMIT_NANOSECONDS: u128 = 1 << 62;

impl Ephemeris {
    /// Reads a file. `epoch` is the date from which the times of [`Ephemeris::state`] count.
    pub fn read(path: &Path, epoch: Date) -> Result<Self> {
        let text = files::read_text(path)?;
        let mut reader = Reader {
            epoch,
            section: Section::BeforeHeader,
            metadata: BTreeMap::new(),
            ephemeris: Self {
                segments: Vec::new(),
                centre: String::new(),
            },
        };
        let mut location = SourceLocation {
            file: path.into(),
            line: 1,
        };
        for (line_number, line) in numbered_lines(&text) {
            let line = line.trim().to_ascii_uppercase();
            if line.is_empty() || line.split_whitespace().next() == Some("COMMENT") {
                continue;
            }
            location.line = line_number;
            reader
                .read_line(&line)
                .map_err(|error| error.or_at(&location))?;
        }
        reader.finish().map_err(|error| error.or_at(&location))
    }
}

/// The part of the file that the reader is in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Section {
    BeforeHeader,
    Header,
    Metadata,
    Data,
    Covariance,
}

struct Reader {
    epoch: Date,
    section: Section,
    /// The keys and values of the present segment.
    metadata: BTreeMap<String, String>,
    ephemeris: Ephemeris,
}

impl Reader {
    fn read_line(&mut self, line: &str) -> Result<()> {
        let assignment = line.split_once('=');
        match (self.section, line) {
            (Section::BeforeHeader, _) => {
                if assignment.is_none_or(|(key, _)| key.trim() != "CCSDS_OEM_VERS") {
                    refuse!("an OEM file in key-value form begins with CCSDS_OEM_VERS");
                }
                self.section = Section::Header;
            }
            (Section::Header | Section::Data, "META_START") => {
                self.metadata.clear();
                self.section = Section::Metadata;
            }
            (Section::Header, _) => {
                if assignment.is_none() {
                    refuse!("`{}` does not belong in the header", shown(line));
                }
            }
            (Section::Metadata, "META_STOP") => {
                self.begin_segment()?;
                self.section = Section::Data;
            }
            (Section::Metadata, _) => {
                let Some((key, value)) = assignment else {
                    refuse!("`{}` does not belong in the metadata", shown(line))
                };
                self.metadata.insert(key.trim().into(), value.trim().into());
            }
            (Section::Data, "COVARIANCE_START") => self.section = Section::Covariance,
            (Section::Data, _) => self.add_point(line)?,
            (Section::Covariance, "COVARIANCE_STOP") => self.section = Section::Data,
            (Section::Covariance, _) => {}
        }
        Ok(())
    }

    fn finish(self) -> Result<Ephemeris> {
        let segments = &self.ephemeris.segments;
        if self.section != Section::Data || segments.iter().any(|segment| segment.points.len() < 2)
        {
            refuse!("the file ends early, or has a segment with fewer than two states");
        }
        Ok(self.ephemeris)
    }

    /// Checks the metadata that has just ended, and adds a segment with no points yet.
    fn begin_segment(&mut self) -> Result<()> {
        let centre = self
            .metadata
            .get("CENTER_NAME")
            .cloned()
            .unwrap_or_default();
        if !self.ephemeris.segments.is_empty() && centre != self.ephemeris.centre {
            refuse!("this segment has another CENTER_NAME than the one before");
        }
        self.ephemeris.centre = centre;
        let checks = [
            self.check_choice("REF_FRAME", &FRAMES),
            self.check_choice("TIME_SYSTEM", &TIME_SYSTEMS),
        ];
        Error::gather(checks.into_iter().filter_map(Result::err))?;

        let (interpolation, degree) = self.interpolation_and_degree()?;
        let useable_start = self
            .optional_time("USEABLE_START_TIME")?
            .unwrap_or(i64::MIN);
        let useable_stop = self.optional_time("USEABLE_STOP_TIME")?.unwrap_or(i64::MAX);
        self.ephemeris.segments.push(Segment {
            points: Vec::new(),
            interpolation,
            degree,
            useable_times: useable_start..=useable_stop,
        });
        Ok(())
    }

    fn check_choice(&self, key: &str, choices: &[&str]) -> Result<()> {
        let Some(value) = self.metadata.get(key) else {
            refuse!("the metadata lacks {key}")
        };
        if !choices.contains(&value.as_str()) {
            refuse!(
                "the {key} `{}` is not supported; use one of {}",
                shown(value),
                choices.join(", ")
            );
        }
        Ok(())
    }

    fn interpolation_and_degree(&self) -> Result<(Interpolation, usize)> {
        let method = self.metadata.get("INTERPOLATION").map(String::as_str);
        let (interpolation, default_degree) = match method {
            None | Some("LAGRANGE") => (Interpolation::Lagrange, DEFAULT_DEGREE),
            Some("HERMITE") => (Interpolation::Hermite, DEFAULT_DEGREE),
            Some("LINEAR") => (Interpolation::Lagrange, 1),
            Some(unknown) => return Err(Error::unknown("INTERPOLATION", unknown, INTERPOLATIONS)),
        };
        let Some(degree) = self.metadata.get("INTERPOLATION_DEGREE") else {
            return Ok((interpolation, default_degree));
        };
        match degree.parse() {
            Ok(degree @ 1..=MAX_DEGREE) => Ok((interpolation, degree)),
            _ => refuse!("INTERPOLATION_DEGREE must be from 1 to {MAX_DEGREE}"),
        }
    }

    fn optional_time(&self, key: &str) -> Result<Option<i64>> {
        self.metadata
            .get(key)
            .map(|date| self.parse_time(date))
            .transpose()
    }

    fn add_point(&mut self, line: &str) -> Result<()> {
        let (date, numbers) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let numbers: Option<Vec<f64>> = numbers.split_whitespace().map(parse_number).collect();
        // Six numbers are a position and a velocity. Three more are an acceleration, which is not
        // used.
        let Some(numbers) = numbers.filter(|numbers| matches!(numbers.len(), 6 | 9)) else {
            refuse!(
                "a state is a date, a position in km and a velocity in km/s, \
                 and perhaps an acceleration"
            )
        };
        let point = Point {
            time: self.parse_time(date)?,
            state: std::array::from_fn(|component| METRES_PER_KILOMETRE * numbers[component]),
        };
        let Some(segment) = self.ephemeris.segments.last_mut() else {
            unreachable!("the data section begins with a segment")
        };
        if segment
            .points
            .last()
            .is_some_and(|previous| previous.time >= point.time)
        {
            refuse!("this state is not later than the one before");
        }
        segment.points.push(point);
        Ok(())
    }

    /// Parses a date in the segment's time system, and gives its nanoseconds from the epoch.
    fn parse_time(&self, text: &str) -> Result<i64> {
        let system = self.metadata["TIME_SYSTEM"].as_str();
        let date: Date = text.parse()?;
        let nanoseconds = if system == "UTC" {
            date.since(self.epoch)
        } else {
            let Some(instant) = same_calendar_date_in(system, date) else {
                refuse!("`{text}` is not a date of {system}")
            };
            let elapsed = instant.to_tai_duration() - utc_instant(self.epoch).to_tai_duration();
            elapsed.total_nanoseconds()
        };
        if nanoseconds.unsigned_abs() >= TIME_LIMIT_NANOSECONDS {
            refuse!("`{text}` is over 140 years from the epoch");
        }
        Ok(nanoseconds as i64)
    }
}

fn parse_number(word: &str) -> Option<f64> {
    word.parse()
        .ok()
        .filter(|number: &f64| number.abs() < NUMBER_LIMIT)
}

fn utc_instant(date: Date) -> Epoch {
    Epoch::from_unix_duration(Duration::from_total_nanoseconds(date.posix_nanoseconds()))
}

/// Dates are parsed as UTC. This takes the year, day and time of day of `date`, and gives the
/// instant that they mean in the time system `system`, such as TAI.
fn same_calendar_date_in(system: &str, date: Date) -> Option<Epoch> {
    let hifitime_name = if system == "GPS" { "GPST" } else { system };
    let scale = hifitime_name.parse().ok()?;
    let (year, month, day, hour, minute, second, nanosecond) = utc_instant(date).to_gregorian_utc();
    Epoch::maybe_from_gregorian(year, month, day, hour, minute, second, nanosecond, scale).ok()
}
