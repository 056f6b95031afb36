//! Builds a [`Clock`] from the variables of a clock kernel, and checks each of them.
//!
//! A *kernel* is a text file of SPICE, the navigation toolkit of NASA's NAIF, and a clock kernel
//! relates a spacecraft's clock to real time. The clock's reading has several *fields*, each of
//! which wraps at its *modulus*. A *tick* is a unit of the last field, and a *partition* is a span
//! between two resets of the clock. Each *record* gives the ticks and the clock's rate at one
//! instant.

use std::collections::BTreeMap;
use std::path::Path;

use flatsat_base::{Error, Result, files};

use super::text_kernel::{self, Variable};
use super::{Clock, Record};
use crate::text::shown;

/// The characters that `SCLK01_OUTPUT_DELIM` chooses from, counting from 1.
const DELIMITERS: [char; 5] = ['.', ':', '-', ',', ' '];

// The values of `SCLK01_TIME_SYSTEM`.
const BARYCENTRIC_TIME: f64 = 1.0;
const TERRESTRIAL_TIME: f64 = 2.0;

/// Whole numbers stay below this, so that a float holds each of them exactly.
const COUNT_LIMIT: f64 = 1e15;

impl Clock {
    /// Reads a clock from a kernel.
    ///
    /// `clock_id` is NAIF's number for the clock, of either sign. A kernel that describes only one
    /// clock needs none.
    pub fn read(path: &Path, clock_id: Option<i32>) -> Result<Self> {
        let variables = text_kernel::parse(path, &files::read_text(path)?)?;
        let suffix = choose_clock(path, &variables, clock_id)?;
        let reader = ClockReader {
            path,
            variables: &variables,
            suffix,
        };
        reader.clock()
    }
}

/// Chooses one of the kernel's clocks, and gives the suffix with which the names of its variables
/// end: `82` for `SCLK_DATA_TYPE_82`.
fn choose_clock<'a>(
    path: &Path,
    variables: &'a BTreeMap<String, Variable>,
    clock_id: Option<i32>,
) -> Result<&'a str> {
    let all_suffixes: Vec<&str> = variables
        .keys()
        .filter_map(|name| name.strip_prefix("SCLK_DATA_TYPE_"))
        .collect();
    if all_suffixes.is_empty() {
        return Err(Error::at(
            path,
            1,
            "expected SCLK_DATA_TYPE_ after \\begindata",
        ));
    }
    let mut matching = all_suffixes.clone();
    if let Some(clock_id) = clock_id {
        matching
            .retain(|suffix| suffix.parse().map(i32::unsigned_abs) == Ok(clock_id.unsigned_abs()));
    }
    let [suffix] = matching[..] else {
        let choices = shown(&all_suffixes.join(", "));
        return Err(Error::at(
            path,
            1,
            format!("`clock_id` must choose among its clocks: {choices}"),
        ));
    };
    Ok(suffix)
}

/// The variables of one clock in a kernel.
struct ClockReader<'a> {
    path: &'a Path,
    variables: &'a BTreeMap<String, Variable>,
    /// The clock's number, with which the name of each of its variables ends.
    suffix: &'a str,
}

impl ClockReader<'_> {
    fn clock(&self) -> Result<Clock> {
        self.numbers(
            "SCLK_DATA_TYPE",
            "1, the only type that is supported",
            |types| types == [1.0],
        )?;
        Ok(Clock {
            is_barycentric: self.is_barycentric()?,
            fields: self.fields()?,
            delimiter: self.delimiter()?,
            partitions: self.partitions()?,
            records: self.records()?,
        })
    }

    /// Gives the values of one of the clock's variables, which must have at least one. The values
    /// must pass the test `obeys_rule`, and `rule` describes that test for the error.
    fn numbers(
        &self,
        name: &str,
        rule: &str,
        obeys_rule: impl Fn(&[f64]) -> bool,
    ) -> Result<Vec<f64>> {
        let name = format!("{name}_{}", self.suffix);
        let Some(variable) = self.variables.get(&name) else {
            return Err(Error::at(self.path, 1, format!("the kernel lacks {name}")));
        };
        match variable.numbers() {
            Some(numbers) if !numbers.is_empty() && obeys_rule(&numbers) => Ok(numbers),
            _ => Err(Error::at(
                self.path,
                variable.line,
                format!("{name} must be {rule}"),
            )),
        }
    }

    /// A kernel that names no time system means barycentric time.
    fn is_barycentric(&self) -> Result<bool> {
        const NAME: &str = "SCLK01_TIME_SYSTEM";
        if !self
            .variables
            .contains_key(&format!("{NAME}_{}", self.suffix))
        {
            return Ok(true);
        }
        let system = self.numbers(NAME, "1 or 2", |system| {
            system == [BARYCENTRIC_TIME] || system == [TERRESTRIAL_TIME]
        })?;
        Ok(system == [BARYCENTRIC_TIME])
    }

    /// The modulus and the offset of each field.
    fn fields(&self) -> Result<Vec<(u64, u64)>> {
        let field_count = self.numbers("SCLK01_N_FIELDS", "from 1 to 10", |counts| {
            is_whole_number(counts[0]) && (1.0..=10.0).contains(&counts[0])
        })?;
        let has_number_for_each_field = |numbers: &[f64]| {
            numbers.len() == field_count[0] as usize && numbers.iter().copied().all(is_whole_number)
        };
        let moduli = self.numbers(
            "SCLK01_MODULI",
            "a count above 0 for each field",
            |moduli| {
                // A *count* here is a unit of the first field.
                let ticks_per_count: f64 = moduli[1..].iter().product();
                has_number_for_each_field(moduli)
                    && moduli[0] > 0.0
                    && (1.0..COUNT_LIMIT).contains(&ticks_per_count)
            },
        )?;
        let offsets = self.numbers(
            "SCLK01_OFFSETS",
            "a count for each field",
            has_number_for_each_field,
        )?;
        let fields = moduli.into_iter().zip(offsets);
        Ok(fields
            .map(|(modulus, offset)| (modulus as u64, offset as u64))
            .collect())
    }

    fn delimiter(&self) -> Result<char> {
        let codes = self.numbers("SCLK01_OUTPUT_DELIM", "from 1 to 5", |codes| {
            (1.0..=5.0).contains(&codes[0])
        })?;
        Ok(DELIMITERS[codes[0] as usize - 1])
    }

    /// The first and the last tick of each partition.
    fn partitions(&self) -> Result<Vec<(f64, f64)>> {
        let starts = self.numbers("SCLK_PARTITION_START", "numbers", |_| true)?;
        let ends = self.numbers("SCLK_PARTITION_END", "a number above each start", |ends| {
            ends.len() == starts.len() && ends.iter().zip(&starts).all(|(end, start)| end > start)
        })?;
        let partitions = starts.into_iter().zip(ends);
        Ok(partitions
            .map(|(start, end)| (start.round(), end.round()))
            .collect())
    }

    /// Reads the records. They need not be in order: real kernels step back where a clock was
    /// corrected.
    fn records(&self) -> Result<Vec<Record>> {
        let numbers = self.numbers(
            "SCLK01_COEFFICIENTS",
            "triples, with rates above 0",
            |numbers| {
                let (triples, rest) = numbers.as_chunks();
                rest.is_empty()
                    && triples
                        .iter()
                        .all(|&triple| Record::from(triple).seconds_per_count > 0.0)
            },
        )?;
        let (triples, _) = numbers.as_chunks();
        Ok(triples.iter().copied().map(Record::from).collect())
    }
}

fn is_whole_number(number: f64) -> bool {
    number.fract() == 0.0 && (0.0..COUNT_LIMIT).contains(&number)
}
