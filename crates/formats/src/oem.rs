//! Ephemerides in the CCSDS Orbit Ephemeris Message (502.0-B), in its key-value form.

use std::collections::BTreeMap;
use std::path::Path;

use hifitime::Epoch;

use super::date::Date;
use super::text::{numbered_lines, shown};
use flatsat_base::refuse;
use flatsat_base::{Error, Result, files};

/// Those whose axes are the ICRF's to within its frame bias, 0.02 arcseconds.
const FRAMES: [&str; 5] = ["ICRF", "EME2000", "J2000", "GCRF", "ICRF3"];
const TIME_SYSTEMS: [&str; 5] = ["UTC", "TAI", "TT", "TDB", "GPS"];
const DEFAULT_DEGREE: usize = 7;
const MAX_DEGREE: usize = 21;

/// Far beyond any distance in km, and small enough to interpolate.
const MAX_NUMBER: f64 = 1e30;

/// Nanoseconds from the epoch, and a position and velocity in m and m/s.
type Point = (i64, [f64; 6]);

struct Segment {
    points: Vec<Point>,
    degree: usize,
    is_hermite: bool,
    /// Points beyond these times serve only to interpolate.
    useable: [i64; 2],
}

pub struct Ephemeris {
    segments: Vec<Segment>,
    pub centre: String,
}

type Metadata = BTreeMap<String, String>;

/// Nanoseconds from `epoch` to a date of a time system.
fn time(text: &str, system: &str, epoch: Date) -> Result<i64> {
    let date: Date = text.parse()?;
    let elapsed = match system {
        "UTC" => date.since(epoch),
        // The other systems have no leap seconds, so the calendar alone counts.
        _ => {
            let (calendar, scale) = (
                hifitime::Duration::from_total_nanoseconds,
                if system == "GPS" { "GPST" } else { system },
            );
            let in_utc = |date: Date| Epoch::from_unix_duration(calendar(date.posix_nanoseconds()));
            let (year, month, day, hour, minute, second, nanosecond) =
                in_utc(date).to_gregorian_utc();
            let own = scale.parse().ok().and_then(|scale| {
                Epoch::maybe_from_gregorian(
                    year, month, day, hour, minute, second, nanosecond, scale,
                )
                .ok()
            });
            let own =
                own.ok_or_else(|| Error::new(format!("`{text}` is not a date of {system}")))?;
            (own.to_tai_duration() - in_utc(epoch).to_tai_duration()).total_nanoseconds()
        }
    };
    i64::try_from(elapsed)
        .ok()
        .filter(|it| it.unsigned_abs() < 1 << 62)
        .ok_or_else(|| Error::new(format!("`{text}` is over 140 years from the epoch")))
}

impl Segment {
    fn new(metadata: &Metadata, epoch: Date) -> Result<Self> {
        let one_of = |key: &str, known: &[&str]| match metadata.get(key) {
            Some(value) if known.contains(&value.as_str()) => Ok(()),
            Some(value) => refuse!(
                "the {key} `{}` is not supported; use one of {}",
                shown(value),
                known.join(", ")
            ),
            None => refuse!("the metadata lacks {key}"),
        };
        Error::gather(
            [
                one_of("REF_FRAME", &FRAMES),
                one_of("TIME_SYSTEM", &TIME_SYSTEMS),
            ]
            .into_iter()
            .filter_map(Result::err),
        )?;
        let method = metadata
            .get("INTERPOLATION")
            .map_or("LAGRANGE", String::as_str);
        if !["LAGRANGE", "HERMITE", "LINEAR"].contains(&method) {
            return Err(Error::unknown(
                "INTERPOLATION",
                method,
                ["LAGRANGE", "HERMITE", "LINEAR"],
            ));
        }
        let usual = if method == "LINEAR" {
            1
        } else {
            DEFAULT_DEGREE
        };
        let Ok(degree @ 1..=MAX_DEGREE) = metadata
            .get("INTERPOLATION_DEGREE")
            .map_or(Ok(usual), |it| it.parse())
        else {
            refuse!("INTERPOLATION_DEGREE must be from 1 to {MAX_DEGREE}")
        };
        let bound = |key, none| {
            metadata
                .get(key)
                .map_or(Ok(none), |date| time(date, &metadata["TIME_SYSTEM"], epoch))
        };
        let useable = [
            bound("USEABLE_START_TIME", i64::MIN)?,
            bound("USEABLE_STOP_TIME", i64::MAX)?,
        ];
        Ok(Self {
            points: Vec::new(),
            degree,
            is_hermite: method == "HERMITE",
            useable,
        })
    }

    fn add(&mut self, line: &str, system: &str, epoch: Date) -> Result<()> {
        let (date, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let numbers: Option<Vec<f64>> = rest
            .split_whitespace()
            .map(|word| word.parse().ok().filter(|it: &f64| it.abs() < MAX_NUMBER))
            .collect();
        let Some(numbers) = numbers.filter(|all| all.len() == 6 || all.len() == 9) else {
            refuse!(
                "a state is a date, a position in km and a velocity in km/s, and perhaps an acceleration"
            )
        };
        let time = time(date, system, epoch)?;
        if self.points.last().is_some_and(|(last, _)| *last >= time) {
            refuse!("this state is not later than the one before");
        }
        self.points
            .push((time, std::array::from_fn(|part| 1_000.0 * numbers[part])));
        Ok(())
    }

    /// Interpolates by Newton's divided differences, in which Hermite's method takes each point twice.
    fn state(&self, time: i64) -> [f64; 6] {
        let uses = 1 + usize::from(self.is_hermite);
        let count = ((self.degree + 1).div_ceil(uses))
            .max(2)
            .min(self.points.len());
        let first = self
            .points
            .partition_point(|(own, _)| *own <= time)
            .saturating_sub(count / 2)
            .min(self.points.len() - count);
        let nodes: Vec<_> = self.points[first..first + count]
            .iter()
            .flat_map(|point| std::iter::repeat_n(point, uses))
            .collect();
        let offsets: Vec<_> = nodes
            .iter()
            .map(|(own, _)| (own - time) as f64 / 1e9)
            .collect();
        // Gives the value and the slope.
        let through = |part: usize| {
            let mut table: Vec<_> = nodes.iter().map(|(_, state)| state[part]).collect();
            for (order, row) in (1..nodes.len())
                .flat_map(|order| (order..nodes.len()).rev().map(move |row| (order, row)))
            {
                let span = (nodes[row].0 - nodes[row - order].0) as f64 / 1e9;
                table[row] = if span == 0.0 {
                    nodes[row].1[part + 3]
                } else {
                    (table[row] - table[row - 1]) / span
                };
            }
            table
                .iter()
                .zip(&offsets)
                .rev()
                .fold((0.0, 0.0), |(value, slope), (term, offset)| {
                    (term - offset * value, value - offset * slope)
                })
        };
        std::array::from_fn(|part| {
            if self.is_hermite && part >= 3 {
                through(part - 3).1
            } else {
                through(part).0
            }
        })
    }
}

impl Ephemeris {
    /// `epoch` is the date from which times count.
    pub fn read(path: &Path, epoch: Date) -> Result<Self> {
        let (text, mut own) = (
            files::read_text(path)?,
            Self {
                segments: Vec::new(),
                centre: String::new(),
            },
        );
        let (mut metadata, mut section, mut last) = (Metadata::new(), "", 1);
        // The standard lets a carriage return alone end a line.
        for (number, line) in
            numbered_lines(&text).map(|(number, line)| (number, line.trim().to_ascii_uppercase()))
        {
            if !line.is_empty() && line.split_whitespace().next() != Some("COMMENT") {
                section = own
                    .take_line(&line, section, &mut metadata, epoch)
                    .map_err(|error| {
                        error.or_at(&flatsat_base::SourceLocation {
                            file: path.into(),
                            line: number,
                        })
                    })?;
                last = number;
            }
        }
        if section != "data" || own.segments.iter().any(|segment| segment.points.len() < 2) {
            return Err(Error::at(
                path,
                last,
                "the file ends early, or has a segment with fewer than two states",
            ));
        }
        Ok(own)
    }

    /// Gives the section that follows.
    fn take_line(
        &mut self,
        line: &str,
        section: &'static str,
        metadata: &mut Metadata,
        epoch: Date,
    ) -> Result<&'static str> {
        Ok(
            match (
                section,
                line,
                line.split_once('='),
                self.segments.last_mut(),
            ) {
                ("", _, Some((key, _)), _) if key.trim() == "CCSDS_OEM_VERS" => "header",
                ("", ..) => refuse!("an OEM file in key-value form begins with CCSDS_OEM_VERS"),
                ("header" | "data", "META_START", ..) => (metadata.clear(), "metadata").1,
                ("metadata", _, Some((key, value)), _) => {
                    (
                        metadata.insert(key.trim().into(), value.trim().into()),
                        "metadata",
                    )
                        .1
                }
                ("metadata", "META_STOP", ..) => {
                    let centre = metadata.get("CENTER_NAME").cloned().unwrap_or_default();
                    if !self.segments.is_empty() && centre != self.centre {
                        refuse!("this segment has another CENTER_NAME than the one before");
                    }
                    self.centre = centre;
                    self.segments.push(Segment::new(metadata, epoch)?);
                    "data"
                }
                ("data", "COVARIANCE_START", ..) => "covariance",
                ("covariance", "COVARIANCE_STOP", ..) => "data",
                ("header", _, Some(_), _) | ("covariance", ..) => section,
                ("data", _, _, Some(segment)) => segment
                    .add(line, &metadata["TIME_SYSTEM"], epoch)
                    .map(|()| section)?,
                _ => refuse!("`{}` does not belong in the {section}", shown(line)),
            },
        )
    }

    /// `None` outside every segment. Of two that overlap, the later counts.
    pub fn state(&self, time: i64) -> Option<[f64; 6]> {
        let covers = |Segment {
                          points,
                          useable: [start, stop],
                          ..
                      }: &&Segment| {
            (points[0].0.max(*start)..=points[points.len() - 1].0.min(*stop)).contains(&time)
        };
        self.segments
            .iter()
            .rfind(covers)
            .map(|segment| segment.state(time))
    }
}
