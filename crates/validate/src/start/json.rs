//! A starting state in JSON. Each value keeps its line, and a repeated key is kept too, so that it can be refused.

use std::cell::Cell;
use std::path::Path;
use std::{fmt, io};

use serde::Deserialize;
use serde::de::value::SeqAccessDeserializer;
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value as Json;

use super::Written;
use super::merge::Source;
use flatsat_base::{Error, Result, SourceLocation, files};

/// The values in the file's order, with the keys of nested objects joined by dots.
pub fn read(file: &Path) -> Result<Vec<Written>> {
    let text = files::read_text(file)?;
    let line = Cell::new(1);
    let mut written = Vec::new();
    let mut parser = serde_json::Deserializer::from_reader(LineCounter {
        rest: text.as_bytes(),
        line: &line,
    });
    let root = Member {
        path: None,
        place: SourceLocation {
            file: file.into(),
            line: 1,
        },
        line: &line,
        written: &mut written,
    };
    let parsed = parser.deserialize_map(root).and_then(|()| parser.end());
    parsed.map_err(|cause| {
        Error::at(
            file,
            cause.line().max(1),
            format!("expected a JSON object: {cause}"),
        )
    })?;
    Ok(written)
}

/// Hands the parser one byte at a time, so that `line` is always the parser's.
struct LineCounter<'a> {
    rest: &'a [u8],
    line: &'a Cell<usize>,
}

impl io::Read for LineCounter<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (Some(first), Some((&byte, rest))) = (buffer.first_mut(), self.rest.split_first())
        else {
            return Ok(0);
        };
        *first = byte;
        self.rest = rest;
        if byte == b'\n' {
            self.line.set(self.line.get() + 1);
        }
        Ok(1)
    }
}

/// The value under a key, or with no path the whole document.
struct Member<'a> {
    path: Option<String>,
    place: SourceLocation,
    line: &'a Cell<usize>,
    written: &'a mut Vec<Written>,
}

impl Member<'_> {
    fn keep<E>(self, value: impl Into<Json>) -> Result<(), E> {
        let path = self.path.unwrap_or_default();
        self.written.push(Written {
            path,
            value: value.into(),
            source: Source::Line(self.place),
        });
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Member<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Member<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a map from variables to values")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let count_before = self.written.len();
        while let Some(key) = map.next_key::<String>()? {
            let path = match &self.path {
                Some(outer) => format!("{outer}.{key}"),
                None => key,
            };
            let place = SourceLocation {
                file: self.place.file.clone(),
                line: self.line.get(),
            };
            map.next_value_seed(Member {
                path: Some(path),
                place,
                line: self.line,
                written: self.written,
            })?;
        }
        // An empty object is kept as a value, so that its name is checked and it is refused.
        if self.path.is_some() && self.written.len() == count_before {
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
