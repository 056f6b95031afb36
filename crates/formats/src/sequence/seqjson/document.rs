//! Takes a JSON document apart one level at a time, for the reader of SeqJSON, the JSON format of
//! command sequences.
//!
//! Parsing it whole with serde would lose the line of each value, the exact digits of each number
//! and any duplicate key. Here each value stays a slice of the file's text until it is asked for.

use std::collections::BTreeMap;
use std::fmt;

use flatsat_base::{Error, Result};
use serde::de::IgnoredAny;

use crate::sequence::builder::{MAX_NESTING, SequenceBuilder};
use crate::sequence::scanner::{json_syntax_error, typography_hint};
use crate::text::shown;

#[derive(Clone, Copy, PartialEq)]
pub enum JsonType {
    Object,
    Array,
    String,
    Number,
    Boolean,
    Null,
}

impl fmt::Display for JsonType {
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

/// A well-formed JSON value.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    /// The value's slice of the document.
    pub text: &'a str,
    /// The nearest key that the value is under, by which errors name it.
    key: &'static str,
}

impl<'a> Node<'a> {
    pub fn json_type(self) -> JsonType {
        match self.text.as_bytes().first() {
            Some(b'{') => JsonType::Object,
            Some(b'[') => JsonType::Array,
            Some(b'"') => JsonType::String,
            Some(b't' | b'f') => JsonType::Boolean,
            Some(b'n') => JsonType::Null,
            _ => JsonType::Number,
        }
    }

    /// The items of an array, or the keys and values of an object in turn, with any duplicates.
    fn children(self) -> impl Iterator<Item = Node<'a>> {
        let mut rest = &self.text[1..];
        std::iter::from_fn(move || {
            rest = rest.trim_start_matches([' ', '\t', '\r', '\n', ',', ':']);
            if rest.starts_with([']', '}']) {
                return None;
            }
            let mut values = serde_json::Deserializer::from_str(rest).into_iter::<IgnoredAny>();
            values.next()?.ok()?;
            let (text, after) = rest.split_at(values.byte_offset());
            rest = after;
            Some(Node {
                text,
                key: self.key,
            })
        })
    }
}

/// An object from which the reader takes each key that it knows. [`Document::close`] then refuses
/// the keys that are left.
pub struct Object<'a> {
    pub node: Node<'a>,
    /// What the object stands for, such as "a step", by which errors name it.
    description: &'static str,
    untaken_members: BTreeMap<String, Node<'a>>,
    /// The keys that have been asked for, from which one is suggested for a misspelt key.
    known_keys: Vec<&'static str>,
}

impl<'a> Object<'a> {
    /// Takes the value of a key that the object need not have.
    pub fn optional(&mut self, key: &'static str) -> Option<Node<'a>> {
        self.known_keys.push(key);
        let value = self.untaken_members.remove(key)?;
        Some(Node { key, ..value })
    }
}

/// A file of well-formed JSON, and the sequence that is being built from it.
///
/// A method that finds a mistake in the file adds an error to the builder's list and gives `None`,
/// so that reading goes on.
pub struct Document<'a> {
    text: &'a str,
    pub builder: &'a mut SequenceBuilder,
    /// The offset whose line number was last asked for, which is `last_line`. The next offset is
    /// seldom far away, so line feeds are counted from here and not from the start.
    last_offset: usize,
    last_line: usize,
}

impl<'a> Document<'a> {
    /// Checks the syntax of the whole text.
    pub fn open(text: &'a str, builder: &'a mut SequenceBuilder) -> Option<Self> {
        if let Err(cause) = serde_json::from_str::<IgnoredAny>(text) {
            let line = cause.line().max(1);
            builder.report(line, describe_syntax_error(text, line, &cause));
            return None;
        }
        Some(Self {
            text,
            builder,
            last_offset: 0,
            last_line: 1,
        })
    }

    /// The outermost value.
    pub fn root(&self) -> Node<'a> {
        Node {
            text: self.text.trim_ascii(),
            key: "SeqJSON",
        }
    }

    /// The line on which a value begins.
    pub fn line_of(&mut self, node: Node) -> usize {
        let offset = node.text.as_ptr().addr() - self.text.as_ptr().addr();
        if offset < self.last_offset {
            self.last_line -= count_line_feeds(&self.text[offset..self.last_offset]);
        } else {
            self.last_line += count_line_feeds(&self.text[self.last_offset..offset]);
        }
        self.last_offset = offset;
        self.last_line
    }

    /// Reports an error on the line of `node`.
    pub fn report(&mut self, node: Node, error: Error) {
        if self.builder.has_room_for_errors() {
            let line = self.line_of(node);
            self.builder.report(line, error);
        }
    }

    /// Reports that `node` breaks a rule. The message is the node's key followed by `rule`.
    pub fn report_rule(&mut self, node: Node, rule: impl fmt::Display) {
        self.report(node, Error::new(format!("`{}` {rule}", node.key)));
    }

    /// Gives the value of `result`, or reports its error on the line of `node`.
    pub fn ok_or_report<T>(&mut self, node: Node, result: Result<T>) -> Option<T> {
        match result {
            Ok(value) => Some(value),
            Err(error) => {
                self.report(node, error);
                None
            }
        }
    }

    /// Gives `node` back if it has the `wanted` type.
    pub fn expect_type(&mut self, node: Node<'a>, wanted: JsonType) -> Option<Node<'a>> {
        let found = node.json_type();
        if found != wanted {
            self.report_rule(node, format!("needs {wanted} here, not {found}"));
            return None;
        }
        Some(node)
    }

    pub fn string(&mut self, node: Node<'a>) -> Option<String> {
        self.expect_type(node, JsonType::String)?;
        let text = serde_json::from_str(node.text).map_err(|cause| json_syntax_error(&cause));
        self.ok_or_report(node, text)
    }

    /// Reads a string that must be one of `choices`. `description` says what is being chosen.
    pub fn choice(
        &mut self,
        node: Node<'a>,
        description: &str,
        choices: &[&'static str],
    ) -> Option<&'static str> {
        let text = self.string(node)?;
        let choice = choices.iter().copied().find(|&choice| choice == text);
        if choice.is_none() {
            self.report(node, Error::unknown(description, &shown(&text), choices));
        }
        choice
    }

    /// Calls `read_item` for every item of an array, and collects the items that were good.
    pub fn array<T>(
        &mut self,
        node: Node<'a>,
        mut read_item: impl FnMut(&mut Self, Node<'a>) -> Option<T>,
    ) -> Vec<T> {
        let mut good_items = Vec::new();
        if self.expect_type(node, JsonType::Array).is_none() {
            return good_items;
        }
        for item in node.children() {
            if self.builder.is_full() {
                break;
            }
            if let Some(value) = read_item(self, item) {
                good_items.push(value);
            }
        }
        good_items
    }

    pub fn report_if_empty_array(&mut self, node: Node<'a>) {
        if node.json_type() == JsonType::Array && node.children().next().is_none() {
            self.report_rule(node, "must not be empty");
        }
    }

    /// Splits an object into its members. `description` says what it stands for.
    pub fn object(&mut self, node: Node<'a>, description: &'static str) -> Option<Object<'a>> {
        self.expect_type(node, JsonType::Object)?;
        let mut members = BTreeMap::new();
        let mut children = node.children();
        while let (Some(key_node), Some(value)) = (children.next(), children.next()) {
            let key = self.string(key_node)?;
            if members.contains_key(&key) {
                let message = format!("the key `{}` is given twice", shown(&key));
                self.report(key_node, Error::new(message));
            }
            members.entry(key).or_insert(value);
        }
        Some(Object {
            node,
            description,
            untaken_members: members,
            known_keys: Vec::new(),
        })
    }

    /// Takes the value of a key that the object must have.
    pub fn required(&mut self, object: &mut Object<'a>, key: &'static str) -> Option<Node<'a>> {
        let value = object.optional(key);
        if value.is_none() {
            let message = format!("{} needs `{key}`", object.description);
            self.report(object.node, Error::new(message));
        }
        value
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

    /// Takes the `type` that an object must have, which is one of `choices`.
    pub fn required_type(
        &mut self,
        object: &mut Object<'a>,
        description: &str,
        choices: &[&'static str],
    ) -> Option<&'static str> {
        let node = self.required(object, "type")?;
        self.choice(node, description, choices)
    }

    /// Reports each key of an object that has not been taken.
    pub fn close(&mut self, object: Object<'a>) {
        for (key, value) in object.untaken_members {
            if self.builder.is_full() {
                break;
            }
            let error = Error::unknown("key", &shown(&key), &object.known_keys);
            self.report(value, error.about(format!("in {}", object.description)));
        }
    }

    /// Checks a value of any shape for duplicate keys. It lies within `depth` objects and arrays.
    pub fn check_free_form(&mut self, node: Node<'a>, depth: usize) {
        match node.json_type() {
            JsonType::Object | JsonType::Array if depth == MAX_NESTING => {
                self.report_rule(node, format!("may nest at most {MAX_NESTING} deep"));
            }
            JsonType::Array => {
                for item in node.children() {
                    if self.builder.is_full() {
                        break;
                    }
                    self.check_free_form(item, depth + 1);
                }
            }
            JsonType::Object => {
                let Some(object) = self.object(node, "an object") else {
                    return;
                };
                for value in object.untaken_members.into_values() {
                    self.check_free_form(value, depth + 1);
                }
            }
            _ => {}
        }
    }
}

fn count_line_feeds(text: &str) -> usize {
    text.bytes().filter(|&byte| byte == b'\n').count()
}

/// Adds the column to serde_json's message, and advice if the fault is a common one.
fn describe_syntax_error(text: &str, line: usize, cause: &serde_json::Error) -> Error {
    let line_text = text.lines().nth(line - 1).unwrap_or_default();
    let fault_offset = line_text.floor_char_boundary(cause.column().saturating_sub(1));
    let (before_fault, from_fault) = line_text.split_at(fault_offset);
    let hint = match from_fault.chars().next() {
        Some('/' | '#') => "; JSON has no comments",
        Some('}' | ']') if follows_comma(text, line, before_fault) => {
            "; delete the comma after the last item"
        }
        Some(character) => typography_hint(&character.to_string()),
        None if text.trim().is_empty() => "; the file is empty",
        None => "",
    };
    let column = before_fault.chars().count() + 1;
    Error::new(format!(
        "{} at column {column}{hint}",
        json_syntax_error(cause)
    ))
}

/// Whether a comma is the last thing before a fault, which follows `before_fault` on its line.
fn follows_comma(text: &str, line: usize, before_fault: &str) -> bool {
    let lines_so_far = text.lines().take(line - 1).chain([before_fault]);
    let last_text = lines_so_far
        .map(str::trim_end)
        .filter(|text| !text.is_empty())
        .last();
    last_text.is_some_and(|text| text.ends_with(','))
}
