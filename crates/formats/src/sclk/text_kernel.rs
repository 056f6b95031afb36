//! Reads the variables of a SPICE text kernel (NAIF's Kernel Required Reading).
//!
//! Only the lines between `\begindata` and `\begintext` count. They hold assignments such as `NAME
//! = ( 1, 2.5D3, @2000-JAN-01 )`, where `+=` in place of `=` appends to the values that the
//! variable has.
//!
//! SPICE is the navigation toolkit of NASA's NAIF, and a *kernel* is one of its data files. Flatsat
//! reads those that describe a spacecraft's clock.

use std::collections::BTreeMap;
use std::path::Path;

use flatsat_base::{Error, Result};

use crate::date::Date;
use crate::text::{numbered_lines, shown};

/// Noon of 1 January 2000 in POSIX time, from which a kernel's dates count.
const POSIX_NOON_OF_2000_NANOSECONDS: i128 = 946_728_000_000_000_000;

const MONTHS: [&str; 12] = [
    "JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC",
];

const ASSIGN: &str = "=";

/// Stands for `+=` while a line is split into words, so that its `=` is not split off.
const APPEND: &str = "\0";

/// One variable of a kernel.
#[derive(Default)]
pub struct Variable {
    /// The line of its first assignment.
    pub line: usize,
    /// The values as they are written, in upper case.
    values: Vec<String>,
}

impl Variable {
    /// The variable's values as numbers, or `None` if any is neither a number nor a date.
    pub fn numbers(&self) -> Option<Vec<f64>> {
        self.values.iter().map(|value| parse_value(value)).collect()
    }
}

/// A name, an operator or a value.
struct Word {
    line: usize,
    text: String,
}

/// Gives a kernel's variables by name. `path` only names the file in errors.
pub fn parse(path: &Path, text: &str) -> Result<BTreeMap<String, Variable>> {
    let mut variables: BTreeMap<String, Variable> = BTreeMap::new();
    let mut current_name = None;
    let mut words = data_words(text).into_iter().peekable();
    while let Some(word) = words.next() {
        if let Some(operator) = words.next_if(|next| next.text == ASSIGN || next.text == APPEND) {
            let new_variable = Variable {
                line: word.line,
                values: Vec::new(),
            };
            let variable = variables.entry(word.text.clone()).or_insert(new_variable);
            if operator.text == ASSIGN {
                variable.values.clear();
            }
            current_name = Some(word.text);
        } else if let Some(name) = &current_name {
            variables
                .entry(name.clone())
                .or_default()
                .values
                .push(word.text);
        } else {
            let message = format!("expected `NAME =`, found `{}`", shown(&word.text));
            return Err(Error::at(path, word.line, message));
        }
    }
    Ok(variables)
}

/// The words of a kernel's data sections, in upper case and without brackets or commas.
fn data_words(text: &str) -> Vec<Word> {
    let mut words = Vec::new();
    let mut is_in_data = false;
    for (line_number, line) in numbered_lines(text) {
        let line = line.trim().to_uppercase();
        if line == "\\BEGINDATA" {
            is_in_data = true;
        } else if line == "\\BEGINTEXT" {
            is_in_data = false;
        } else if is_in_data {
            // Quoted text is of no use to a clock, so each string becomes one placeholder word.
            let outside_quotes: Vec<&str> = line.split('\'').step_by(2).collect();
            let spaced = outside_quotes
                .join(" TEXT ")
                .replace("+=", &format!(" {APPEND} "))
                .replace(ASSIGN, &format!(" {ASSIGN} "))
                .replace(['(', ')', ','], " ");
            for word in spaced.split_whitespace() {
                words.push(Word {
                    line: line_number,
                    text: word.to_owned(),
                });
            }
        }
    }
    words
}

/// Parses a number, or a date after `@`. A date stands for its seconds from noon of 1 January 2000,
/// without leap seconds.
fn parse_value(word: &str) -> Option<f64> {
    if let Some(date) = word.strip_prefix('@') {
        let date: Date = to_iso_date(date).parse().ok()?;
        return Some((date.posix_nanoseconds() - POSIX_NOON_OF_2000_NANOSECONDS) as f64 / 1e9);
    }
    // Fortran writes the exponent of a double with a D.
    let number: f64 = word.replace('D', "E").parse().ok()?;
    if number.is_finite() {
        Some(number)
    } else {
        None
    }
}

/// Rewrites a date such as `2000-JAN-1/12:00` or `01-JAN-2000` in the form that [`Date`] parses.
fn to_iso_date(text: &str) -> String {
    let parts: Vec<&str> = text.splitn(4, ['-', '/']).collect();
    let [first, month, third, ref rest @ ..] = parts[..] else {
        return text.into();
    };
    let (year, day) = if first.len() == "yyyy".len() {
        (first, third)
    } else {
        (third, first)
    };
    let month = match MONTHS.iter().position(|name| month.starts_with(name)) {
        Some(index) => format!("{:02}", index + 1),
        None => month.into(),
    };
    let mut date = format!("{year}-{month}-{day:0>2}");
    if let [time] = rest {
        date += &format!("T{time}");
        if time.len() <= "hh:mm".len() {
            date += ":00";
        }
    }
    date
}
