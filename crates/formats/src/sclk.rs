//! SPICE clock kernels of type 1 (NAIF's SCLK and Kernel Required Reading): from a date to a spacecraft clock's reading.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::date::Date;
use super::text::{numbered_lines, shown};
use flatsat_base::refuse;
use flatsat_base::{Error, Result, files};

/// Noon of 1 January 2000 in terrestrial time.
const J2000: &str = "2000-01-01T11:58:55.816";

/// Before this, SPICE takes TAI - UTC as 9 s. Dates take it as the 10 s with which this day began.
const START_OF_LEAP_SECONDS: &str = "1972-01-01T00:00:00";

/// Nanoseconds.
const POSIX_NOON_OF_2000: i128 = 946_728_000_000_000_000;

const MONTHS: [&str; 12] = [
    "JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC",
];

const DELIMITERS: [char; 5] = ['.', ':', '-', ',', ' '];

#[derive(Clone, Serialize, Deserialize)]
pub struct Clock {
    /// Its parallel time is barycentric, and not terrestrial.
    is_barycentric: bool,
    /// Each field's modulus, and the value from which it counts.
    fields: Vec<(u64, u64)>,
    delimiter: char,
    /// The first and the last count of each, in ticks.
    partitions: Vec<(f64, f64)>,
    /// Ticks from the first partition's start, seconds from J2000, and seconds to a count of the first field.
    records: Vec<[f64; 3]>,
}

/// Each variable's line and values, as written.
type Pool = BTreeMap<String, (usize, Vec<String>)>;

fn pool(path: &Path, text: &str) -> Result<Pool> {
    let (mut words, mut is_data) = (Vec::new(), false);
    for (number, line) in
        numbered_lines(text).map(|(number, line)| (number, line.trim().to_uppercase()))
    {
        match line.as_str() {
            "\\BEGINDATA" | "\\BEGINTEXT" => is_data = line.ends_with('A'),
            // Text in quotes is of no use to a clock.
            _ if is_data => {
                let plain = Vec::from_iter(line.split('\'').step_by(2)).join(" TEXT ");
                let spaced = plain
                    .replace("+=", " \0 ")
                    .replace('=', " = ")
                    .replace(['(', ')', ','], " ");
                words.extend(
                    spaced
                        .split_whitespace()
                        .map(|word| (number, word.to_owned())),
                );
            }
            _ => {}
        }
    }
    let (mut pool, mut name, mut words) = (Pool::new(), None, words.into_iter().peekable());
    while let Some((line, word)) = words.next() {
        match (
            words.next_if(|(_, sign)| sign == "=" || sign == "\0"),
            &name,
        ) {
            (Some((_, sign)), _) => {
                pool.entry(word.clone())
                    .or_insert((line, Vec::new()))
                    .1
                    .retain(|_| sign != "=");
                name = Some(word);
            }
            (None, Some(name)) => pool.entry(name.clone()).or_default().1.push(word),
            (None, None) => {
                return Err(Error::at(
                    path,
                    line,
                    format!("expected `NAME =`, found `{}`", shown(&word)),
                ));
            }
        }
    }
    Ok(pool)
}

/// A number, or after `@` a date, which stands for its seconds from noon of 1 January 2000 with no leap seconds.
fn number(word: &str) -> Option<f64> {
    let Some(date) = word.strip_prefix('@') else {
        return word
            .replace('D', "E")
            .parse()
            .ok()
            .filter(|it: &f64| it.is_finite());
    };
    let month = |name: &str| {
        MONTHS
            .iter()
            .position(|own| name.starts_with(own))
            .map(|index| index + 1)
    };
    let date = match Vec::from_iter(date.splitn(4, ['-', '/']))[..] {
        [first, name, last, ref time @ ..] => {
            let (year, day) = if first.len() == 4 {
                (first, last)
            } else {
                (last, first)
            };
            let month = month(name).map_or(name.into(), |number| format!("{number:02}"));
            let time = time
                .first()
                .map(|time| format!("T{time}{}", if time.len() <= 5 { ":00" } else { "" }));
            format!("{year}-{month}-{day:0>2}{}", time.unwrap_or_default())
        }
        _ => date.into(),
    };
    Some((date.parse::<Date>().ok()?.posix_nanoseconds() - POSIX_NOON_OF_2000) as f64 / 1e9)
}

impl Clock {
    /// `wanted` is NAIF's number for the clock, of either sign. A kernel with one clock needs none.
    pub fn read(path: &Path, wanted: Option<i32>) -> Result<Self> {
        let pool = pool(path, &files::read_text(path)?)?;
        let ids = Vec::from_iter(
            pool.keys()
                .filter_map(|name| name.strip_prefix("SCLK_DATA_TYPE_")),
        );
        let is_wanted = |id: &&&str| {
            wanted
                .is_none_or(|wanted| id.parse().map(i32::unsigned_abs) == Ok(wanted.unsigned_abs()))
        };
        let id = match Vec::from_iter(ids.iter().filter(is_wanted))[..] {
            [id] => id,
            _ if ids.is_empty() => {
                return Err(Error::at(
                    path,
                    1,
                    "expected SCLK_DATA_TYPE_ after \\begindata",
                ));
            }
            _ => {
                return Err(Error::at(
                    path,
                    1,
                    format!(
                        "`clock_id` must choose among its clocks: {}",
                        shown(&ids.join(", "))
                    ),
                ));
            }
        };
        let numbers =
            |name: &str, default: Option<f64>, rule: &str, holds: &dyn Fn(&[f64]) -> bool| {
                let name = format!("{name}_{id}");
                let Some((line, words)) = pool.get(&name) else {
                    return default
                        .map(|number| vec![number])
                        .ok_or_else(|| Error::at(path, 1, format!("the kernel lacks {name}")));
                };
                let numbers = words
                    .iter()
                    .map(|word| number(word))
                    .collect::<Option<Vec<_>>>()
                    .filter(|it| !it.is_empty() && holds(it));
                numbers.ok_or_else(|| Error::at(path, *line, format!("{name} must be {rule}")))
            };
        let is_count = |number: &f64| number.fract() == 0.0 && (0.0..1e15).contains(number);
        numbers(
            "SCLK_DATA_TYPE",
            None,
            "1, the only type that is supported",
            &|it| it == [1.0],
        )?;
        let system = numbers("SCLK01_TIME_SYSTEM", Some(1.0), "1 or 2", &|it| {
            it == [1.0] || it == [2.0]
        })?;
        let count = numbers("SCLK01_N_FIELDS", None, "from 1 to 10", &|it| {
            is_count(&it[0]) && (1.0..=10.0).contains(&it[0])
        })?[0] as usize;
        let are_counts = |all: &[f64]| all.len() == count && all.iter().all(is_count);
        let moduli = numbers(
            "SCLK01_MODULI",
            None,
            "a count above 0 for each field",
            &|it| {
                are_counts(it)
                    && (1.0..1e15).contains(&it[1..].iter().product::<f64>())
                    && it[0] > 0.0
            },
        )?;
        let offsets = numbers(
            "SCLK01_OFFSETS",
            None,
            "a count for each field",
            &are_counts,
        )?;
        let delimiter = numbers("SCLK01_OUTPUT_DELIM", None, "from 1 to 5", &|it| {
            (1.0..=5.0).contains(&it[0])
        })?;
        let starts = numbers("SCLK_PARTITION_START", None, "numbers", &|_| true)?;
        let ends = numbers(
            "SCLK_PARTITION_END",
            None,
            "a number above each start",
            &|it| {
                it.len() == starts.len() && it.iter().zip(&starts).all(|(end, start)| end > start)
            },
        )?;
        // They need not be in order: real kernels step back where a clock was corrected.
        let records = numbers(
            "SCLK01_COEFFICIENTS",
            None,
            "triples, with rates above 0",
            &|it| matches!(it.as_chunks::<3>(), (all, []) if all.iter().all(|it| it[2] > 0.0)),
        )?;
        Ok(Self {
            is_barycentric: system == [1.0],
            fields: moduli
                .iter()
                .zip(offsets)
                .map(|(&modulus, offset)| (modulus as u64, offset as u64))
                .collect(),
            delimiter: DELIMITERS[delimiter[0] as usize - 1],
            partitions: starts
                .into_iter()
                .zip(ends)
                .map(|(start, end)| (start.round(), end.round()))
                .collect(),
            records: records.as_chunks().0.to_vec(),
        })
    }

    /// The partition, from 1, and the count of ticks that the clock shows.
    pub fn count_at(&self, date: Date) -> Result<(usize, u64)> {
        let mut time = date.since(J2000.parse()?) as f64 / 1e9;
        if date < START_OF_LEAP_SECONDS.parse()? {
            time -= 1.0;
        }
        if self.is_barycentric {
            // As NAIF's leap seconds kernels have it.
            let anomaly = 6.239_996 + 1.990_968_71e-7 * time;
            time += 1.657e-3 * libm::sin(anomaly + 1.671e-2 * libm::sin(anomaly));
        }
        let Some(&[first, then, rate]) =
            self.records[..self.records.partition_point(|it| it[1] <= time)].last()
        else {
            refuse!("{date} is before the clock kernel begins")
        };
        let in_a_count: f64 = self
            .fields
            .iter()
            .skip(1)
            .map(|&(modulus, _)| modulus as f64)
            .product();
        let mut ticks = libm::round(first + (time - then) / rate * in_a_count);
        if ticks < 0.0 {
            refuse!("{date} is before the clock kernel's first partition");
        }
        for (&(start, end), number) in self.partitions.iter().zip(1..) {
            if ticks < end - start || number == self.partitions.len() && ticks == end - start {
                if start + ticks < 0.0 {
                    refuse!(
                        "{date} is out of the clock's range, as its count in partition {number} would be negative"
                    );
                }
                return Ok((number, (start + ticks) as u64));
            }
            ticks -= end - start;
        }
        refuse!("{date} is after the clock kernel's last partition")
    }

    /// As SPICE writes it, such as `1/0946771200.128`.
    pub fn reading_at(&self, date: Date) -> Result<String> {
        let ((partition, mut ticks), mut fields) = (self.count_at(date)?, Vec::new());
        for (position, &(modulus, offset)) in self.fields.iter().enumerate().rev() {
            let (count, width) = (
                if position == 0 {
                    ticks
                } else {
                    ticks % modulus.max(1)
                },
                (modulus.saturating_add(offset).max(2) - 1).ilog10() as usize + 1,
            );
            fields.insert(0, format!("{:0width$}", count.saturating_add(offset)));
            ticks /= modulus.max(1);
        }
        Ok(format!(
            "{partition}/{}",
            fields.join(&self.delimiter.to_string())
        ))
    }
}
