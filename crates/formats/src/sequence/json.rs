//! JSON that is taken apart one level at a time, so that each value keeps its line and each number its digits.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::IgnoredAny;

use super::draft::{Draft, MAX_NESTING};
use super::scanner::typography_hint;
use crate::text::shown;
use flatsat_base::{Error, Result};

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Object,
    Array,
    String,
    Number,
    Boolean,
    Null,
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Object => "an object",
            Self::Array => "an array",
            Self::String => "a string",
            Self::Number => "a number",
            Self::Boolean => "true or false",
            Self::Null => "null",
        })
    }
}

/// A well-formed value, as a slice of the document.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub text: &'a str,
    /// The key that it is under, for messages.
    key: &'static str,
}

impl Node<'_> {
    pub fn kind(self) -> Type {
        match self.text.as_bytes().first() {
            Some(b'{') => Type::Object,
            Some(b'[') => Type::Array,
            Some(b'"') => Type::String,
            Some(b't' | b'f') => Type::Boolean,
            Some(b'n') => Type::Null,
            _ => Type::Number,
        }
    }
}

/// An object from which each known key is taken; [`Document::close`] refuses those that are left.
pub struct Object<'a> {
    pub node: Node<'a>,
    /// What it is, for messages.
    what: &'static str,
    members: BTreeMap<String, &'a str>,
    known: Vec<&'static str>,
}

impl<'a> Object<'a> {
    pub fn optional(&mut self, key: &'static str) -> Option<Node<'a>> {
        self.known.push(key);
        self.members.remove(key).map(|text| Node { text, key })
    }
}

/// The items of a well-formed array, or an object's keys and values in turn, with any duplicates.
fn parts(container: &str) -> impl Iterator<Item = &str> {
    let mut rest = &container[1..];
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches([' ', '\t', '\r', '\n', ',', ':']);
        if rest.starts_with([']', '}']) {
            return None;
        }
        let mut values = serde_json::Deserializer::from_str(rest).into_iter::<IgnoredAny>();
        values.next()?.ok()?;
        let part;
        (part, rest) = rest.split_at(values.byte_offset());
        Some(part)
    })
}

/// serde_json's message, without a position that counts from the start of a slice.
pub fn syntax_error(cause: &serde_json::Error) -> Error {
    let message = cause.to_string();
    Error::new(format!(
        "bad JSON: {}",
        message.split(" at line ").next().unwrap_or_default()
    ))
}

/// Whether a comma is the last thing up to the end of `start`, which begins the line of that number.
fn follows_comma(text: &str, line: usize, start: &str) -> bool {
    let written = text
        .lines()
        .take(line - 1)
        .chain([start])
        .map(str::trim_end)
        .filter(|part| !part.is_empty());
    written.last().is_some_and(|part| part.ends_with(','))
}

/// Each method that gives `None` has reported why, so that reading can go on.
pub struct Document<'a> {
    text: &'a str,
    pub draft: &'a mut Draft,
    /// The last offset whose line was asked for, and that line. The next is seldom far away.
    cursor: (usize, usize),
}

impl<'a> Document<'a> {
    /// Checks the syntax, and gives the outermost value.
    pub fn open(text: &'a str, draft: &'a mut Draft) -> Option<(Self, Node<'a>)> {
        match serde_json::from_str::<IgnoredAny>(text) {
            Ok(_) => Some((
                Self {
                    text,
                    draft,
                    cursor: (0, 1),
                },
                Node {
                    text: text.trim_ascii(),
                    key: "SeqJSON",
                },
            )),
            Err(cause) => {
                let (line, column) = (cause.line().max(1), cause.column());
                let source = text.lines().nth(line - 1).unwrap_or_default();
                let (before, fault) =
                    source.split_at(source.floor_char_boundary(column.saturating_sub(1)));
                let hint = match fault.chars().next() {
                    Some('/' | '#') => "; JSON has no comments",
                    Some('}' | ']') if follows_comma(text, line, before) => {
                        "; delete the comma after the last item"
                    }
                    None if text.trim().is_empty() => "; the file is empty",
                    _ => typography_hint(&fault[..fault.ceil_char_boundary(1)]),
                };
                let column = before.chars().count() + 1;
                draft.complain(
                    line,
                    Error::new(format!("{} at column {column}{hint}", syntax_error(&cause))),
                );
                None
            }
        }
    }

    pub fn line(&mut self, node: Node) -> usize {
        let offset = node.text.as_ptr().addr() - self.text.as_ptr().addr();
        let (last, line) = self.cursor;
        let between = self.text[offset.min(last)..offset.max(last)]
            .bytes()
            .filter(|&byte| byte == b'\n')
            .count();
        self.cursor = (
            offset,
            if offset < last {
                line - between
            } else {
                line + between
            },
        );
        self.cursor.1
    }

    /// Reports an error at the line of `node`.
    pub fn report<T>(&mut self, node: Node, result: Result<T>) -> Option<T> {
        let error = match result {
            Ok(value) => return Some(value),
            Err(error) => error,
        };
        if self.draft.takes_errors() {
            let line = self.line(node);
            self.draft.complain(line, error);
        }
        None
    }

    /// Reports that `node` breaks a `rule`, which is worded to follow its key.
    pub fn refuse<T>(&mut self, node: Node, rule: impl fmt::Display) -> Option<T> {
        self.report(node, Err(Error::new(format!("`{}` {rule}", node.key))))
    }

    pub fn expect(&mut self, node: Node<'a>, wanted: Type) -> Option<Node<'a>> {
        if node.kind() == wanted {
            return Some(node);
        }
        self.refuse(node, format!("needs {wanted} here, not {}", node.kind()))
    }

    pub fn string(&mut self, node: Node<'a>) -> Option<String> {
        self.expect(node, Type::String)?;
        self.report(
            node,
            serde_json::from_str(node.text).map_err(|cause| syntax_error(&cause)),
        )
    }

    /// A string that must be one of `choices`.
    pub fn choice(
        &mut self,
        node: Node<'a>,
        what: &str,
        choices: &[&'static str],
    ) -> Option<&'static str> {
        let text = self.string(node)?;
        let choice = choices.iter().copied().find(|&choice| choice == text);
        self.report(
            node,
            choice.ok_or_else(|| Error::unknown(what, &shown(&text), choices)),
        )
    }

    /// Reads every item of an array, and gives those that were good.
    pub fn items<T>(
        &mut self,
        node: Node<'a>,
        mut read: impl FnMut(&mut Self, Node<'a>) -> Option<T>,
    ) -> Vec<T> {
        let mut good = Vec::new();
        for text in self
            .expect(node, Type::Array)
            .into_iter()
            .flat_map(|array| parts(array.text))
        {
            if self.draft.is_full() {
                break;
            }
            good.extend(read(self, Node { text, ..node }));
        }
        good
    }

    pub fn refuse_if_empty(&mut self, node: Node<'a>) {
        if node.kind() == Type::Array && parts(node.text).next().is_none() {
            self.refuse::<()>(node, "must not be empty");
        }
    }

    pub fn object(&mut self, node: Node<'a>, what: &'static str) -> Option<Object<'a>> {
        let mut members = BTreeMap::new();
        let mut parts = parts(self.expect(node, Type::Object)?.text);
        while let (Some(text), Some(value)) = (parts.next(), parts.next()) {
            let key = self.string(Node { text, ..node })?;
            if members.contains_key(&key) {
                let twice = Error::new(format!("the key `{}` is given twice", shown(&key)));
                self.report::<()>(Node { text, ..node }, Err(twice));
            }
            members.entry(key).or_insert(value);
        }
        Some(Object {
            node,
            what,
            members,
            known: Vec::new(),
        })
    }

    pub fn required(&mut self, object: &mut Object<'a>, key: &'static str) -> Option<Node<'a>> {
        let member = object
            .optional(key)
            .ok_or_else(|| Error::new(format!("{} needs `{key}`", object.what)));
        self.report(object.node, member)
    }

    pub fn required_string(
        &mut self,
        object: &mut Object<'a>,
        key: &'static str,
    ) -> Option<String> {
        let node = self.required(object, key)?;
        self.string(node)
    }

    pub fn optional_string(
        &mut self,
        object: &mut Object<'a>,
        key: &'static str,
    ) -> Option<String> {
        self.string(object.optional(key)?)
    }

    /// Refuses the keys that have not been taken.
    pub fn close(&mut self, object: Object<'a>) {
        for (key, text) in object.members {
            if !self.draft.is_full() {
                let unknown = Error::unknown("key", &shown(&key), &object.known)
                    .about(format!("in {}", object.what));
                self.report::<()>(
                    Node {
                        text,
                        ..object.node
                    },
                    Err(unknown),
                );
            }
        }
    }

    /// Checks a value of any shape for duplicate keys.
    pub fn free_form(&mut self, node: Node<'a>, depth: usize) -> Option<()> {
        match node.kind() {
            Type::Object | Type::Array if depth == MAX_NESTING => {
                return self.refuse(node, format!("may nest at most {MAX_NESTING} deep"));
            }
            Type::Array => {
                drop(self.items(node, |document, item| document.free_form(item, depth + 1)))
            }
            Type::Object => {
                for text in self.object(node, "an object")?.members.into_values() {
                    self.free_form(Node { text, ..node }, depth + 1);
                }
            }
            _ => {}
        }
        Some(())
    }
}
