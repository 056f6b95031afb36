//! Reads a starting state from a JSON file.
//!
//! The file is not simply parsed into a map, for two reasons. Each value must keep its line, for
//! errors. And a key that is repeated must be kept twice, so that it can be refused.
//!
//! The *starting state* is the set of values that the user gives variables at time zero, when the
//! sequences start.

use std::cell::Cell;
use std::path::Path;
use std::{fmt, io};

use flatsat_base::{Error, Result, SourceLocation, files};
use serde::Deserialize;
use serde::de::value::SeqAccessDeserializer;
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value as Json;

use super::{Source, WrittenValue};

/// The values in the file's order. The keys of nested objects are joined by dots to make a path.
pub fn read(file: &Path) -> Result<Vec<WrittenValue>> {
    let text = files::read_text(file)?;
    let current_line = Cell::new(1);
    let reader = LineCountingReader {
        rest: text.as_bytes(),
        current_line: &current_line,
    };
    let mut parser = serde_json::Deserializer::from_reader(reader);
    let mut values = Vec::new();
    let document = ValueVisitor {
        path: None,
        location: SourceLocation {
            file: file.into(),
            line: 1,
        },
        current_line: &current_line,
        values: &mut values,
    };
    let parsed = parser.deserialize_map(document).and_then(|()| parser.end());
    if let Err(cause) = parsed {
        let message = format!("expected a JSON object: {cause}");
        return Err(Error::at(file, cause.line().max(1), message));
    }
    Ok(values)
}

/// Hands the parser one byte at a time, so that `current_line` is always the parser's line.
struct LineCountingReader<'a> {
    rest: &'a [u8],
    current_line: &'a Cell<usize>,
}

impl io::Read for LineCountingReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if buffer.is_empty() {
            return Ok(0);
        }
        let Some((&byte, rest)) = self.rest.split_first() else {
            return Ok(0);
        };
        buffer[0] = byte;
        self.rest = rest;
        if byte == b'\n' {
            self.current_line.set(self.current_line.get() + 1);
        }
        Ok(1)
    }
}

/// Visits one JSON value. It goes into an object, and adds anything else to `values`.
struct ValueVisitor<'a> {
    /// The keys that lead to the value, or `None` for the whole document.
    path: Option<String>,
    /// The line of the last of those keys.
    location: SourceLocation,
    current_line: &'a Cell<usize>,
    values: &'a mut Vec<WrittenValue>,
}

impl ValueVisitor<'_> {
    fn keep<E>(self, value: impl Into<Json>) -> Result<(), E> {
        self.values.push(WrittenValue {
            path: self.path.unwrap_or_default(),
            value: value.into(),
            source: Source::Line(self.location),
        });
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for ValueVisitor<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for ValueVisitor<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a map from variables to values")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let count_before = self.values.len();
        while let Some(key) = map.next_key::<String>()? {
            let path = match &self.path {
                Some(outer_path) => format!("{outer_path}.{key}"),
                None => key,
            };
            let location = SourceLocation {
                file: self.location.file.clone(),
                line: self.current_line.get(),
            };
            map.next_value_seed(ValueVisitor {
                path: Some(path),
                location,
                current_line: self.current_line,
                values: self.values,
            })?;
        }
        // An empty object is kept as a value, so that its name is checked and it is refused.
        if self.path.is_some() && self.values.len() == count_before {
            return self.keep(serde_json::Map::new());
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<(), A::Error> {
        self.keep(Json::deserialize(SeqAccessDeserializer::new(items))?)
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<(), E> {
        self.keep(value)
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<(), E> {
        self.keep(value)
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<(), E> {
        self.keep(value)
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<(), E> {
        self.keep(value)
    }

    fn visit_str<E: de::Error>(self, value: &str) -> Result<(), E> {
        self.keep(value)
    }

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        self.keep(Json::Null)
    }
}
