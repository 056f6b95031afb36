//! Converts a date to the reading of a spacecraft's clock, by a SPICE clock kernel of type 1
//! (NAIF's SCLK Required Reading).
//!
//! A reading such as `1/0946771200.128` has a *partition*, which is a span between two resets of
//! the clock, and then *fields* from the coarsest to the finest. A *count* is a unit of the first
//! field, and a *tick* a unit of the last. The kernel's *records* tie ticks to seconds from J2000,
//! which is noon of 1 January 2000. A *kernel* is a data file of SPICE, the navigation toolkit of
//! NASA's NAIF.

mod read;
mod text_kernel;

use flatsat_base::{Result, refuse};
use serde::{Deserialize, Serialize};

use crate::date::Date;

/// Noon of 1 January 2000 in terrestrial time, as a UTC date.
const J2000: &str = "2000-01-01T11:58:55.816";

/// Before this date SPICE takes TAI - UTC as 9 s, whereas [`Date`] takes it as 10 s.
const START_OF_LEAP_SECONDS: &str = "1972-01-01T00:00:00";

/// A spacecraft's clock, as a kernel describes it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Clock {
    /// If true, the records count in barycentric dynamical time (TDB). If false, they count in
    /// terrestrial time (TT).
    is_barycentric: bool,
    /// Each field's modulus, and the value from which the field counts.
    fields: Vec<(u64, u64)>,
    /// What is written between two fields.
    delimiter: char,
    /// The first and the last tick of each partition.
    partitions: Vec<(f64, f64)>,
    records: Vec<Record>,
}

/// Where the clock stood at one instant, and how fast it ran from then on.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(from = "[f64; 3]", into = "[f64; 3]")]
struct Record {
    /// The clock's ticks since the start of the first partition, added up over all partitions.
    ticks: f64,
    seconds_from_j2000: f64,
    seconds_per_count: f64,
}

impl From<[f64; 3]> for Record {
    fn from([ticks, seconds_from_j2000, seconds_per_count]: [f64; 3]) -> Self {
        Self {
            ticks,
            seconds_from_j2000,
            seconds_per_count,
        }
    }
}

impl From<Record> for [f64; 3] {
    fn from(record: Record) -> Self {
        [
            record.ticks,
            record.seconds_from_j2000,
            record.seconds_per_count,
        ]
    }
}

impl Clock {
    /// The partition at a date, counted from 1, and the number of ticks that the clock shows then.
    pub fn count_at(&self, date: Date) -> Result<(usize, u64)> {
        let mut ticks = self.ticks_since_first_partition(date)?;
        if ticks < 0.0 {
            refuse!("{date} is before the clock kernel's first partition");
        }
        for (&(start, end), partition) in self.partitions.iter().zip(1..) {
            let length = end - start;
            let is_very_last_tick = partition == self.partitions.len() && ticks == length;
            if ticks < length || is_very_last_tick {
                if start + ticks < 0.0 {
                    refuse!(
                        "{date} is out of the clock's range, \
                         as its count in partition {partition} would be negative"
                    );
                }
                return Ok((partition, (start + ticks) as u64));
            }
            ticks -= length;
        }
        refuse!("{date} is after the clock kernel's last partition")
    }

    /// The clock's reading at a date, as SPICE writes it: `1/0946771200.128`, for example.
    pub fn reading_at(&self, date: Date) -> Result<String> {
        let (partition, mut remaining) = self.count_at(date)?;
        let mut fields = Vec::new();
        for (index, &(modulus, offset)) in self.fields.iter().enumerate().rev() {
            let value = if index == 0 {
                remaining
            } else {
                remaining % modulus.max(1)
            };
            let largest_value = modulus.saturating_add(offset).max(2) - 1;
            let width = largest_value.ilog10() as usize + 1;
            fields.push(format!("{:0width$}", value.saturating_add(offset)));
            remaining /= modulus.max(1);
        }
        fields.reverse();
        Ok(format!(
            "{partition}/{}",
            fields.join(&self.delimiter.to_string())
        ))
    }

    fn ticks_since_first_partition(&self, date: Date) -> Result<f64> {
        let seconds = self.seconds_from_j2000(date)?;
        let records_begun = self
            .records
            .partition_point(|record| record.seconds_from_j2000 <= seconds);
        let Some(record) = self.records[..records_begun].last() else {
            refuse!("{date} is before the clock kernel begins")
        };
        let finer_fields = self.fields.iter().skip(1);
        let ticks_per_count: f64 = finer_fields.map(|&(modulus, _)| modulus as f64).product();
        let counts = (seconds - record.seconds_from_j2000) / record.seconds_per_count;
        Ok(libm::round(record.ticks + counts * ticks_per_count))
    }

    /// The seconds from J2000 to `date`, in the time system of the records.
    fn seconds_from_j2000(&self, date: Date) -> Result<f64> {
        let mut seconds = date.since(J2000.parse()?) as f64 / 1e9;
        if date < START_OF_LEAP_SECONDS.parse()? {
            seconds -= 1.0;
        }
        if self.is_barycentric {
            seconds += barycentric_less_terrestrial(seconds);
        }
        Ok(seconds)
    }
}

/// TDB - TT in seconds, from the Earth's orbit, with the constants of NAIF's leap seconds kernels.
fn barycentric_less_terrestrial(seconds_from_j2000: f64) -> f64 {
    const MEAN_ANOMALY_AT_J2000_RADIANS: f64 = 6.239_996;
    const MEAN_MOTION_RADIANS_PER_SECOND: f64 = 1.990_968_71e-7;
    const ECCENTRICITY: f64 = 1.671e-2;
    const AMPLITUDE_SECONDS: f64 = 1.657e-3;
    let mean_anomaly =
        MEAN_ANOMALY_AT_J2000_RADIANS + MEAN_MOTION_RADIANS_PER_SECOND * seconds_from_j2000;
    let eccentric_anomaly = mean_anomaly + ECCENTRICITY * libm::sin(mean_anomaly);
    AMPLITUDE_SECONDS * libm::sin(eccentric_anomaly)
}
