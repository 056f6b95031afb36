//! A tree of XML elements that is built by value and then written out, one element to a line.
//!
//! It is used to write XTCE, the XML format of command dictionaries, which lists all its types
//! before the commands that use them. A streaming writer would need two passes for that, whereas a
//! tree can be put together in any order.

use std::fmt::{self, Display};

use quick_xml::escape::escape;

#[must_use]
pub struct Element {
    name: &'static str,
    /// Each attribute's name, and its value with escapes.
    attributes: Vec<(&'static str, String)>,
    /// An element has text or children, but never both.
    text: Option<String>,
    children: Vec<Element>,
}

impl Element {
    pub fn new(name: &'static str) -> Self {
        Self {
            name,
            attributes: Vec::new(),
            text: None,
            children: Vec::new(),
        }
    }

    pub fn with_text(name: &'static str, text: impl Display) -> Self {
        Self {
            text: Some(escaped(text)),
            ..Self::new(name)
        }
    }

    /// Adds an attribute, unless its value is empty.
    pub fn attribute(mut self, name: &'static str, value: impl Display) -> Self {
        let value = escaped(value);
        if !value.is_empty() {
            self.attributes.push((name, value));
        }
        self
    }

    pub fn child(self, child: Self) -> Self {
        self.children([child])
    }

    /// Adds any number of children, which may be given as an `Option`.
    pub fn children(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    /// The element, unless it has no children. The schema allows no empty set or list.
    pub fn unless_empty(self) -> Option<Self> {
        if self.children.is_empty() {
            None
        } else {
            Some(self)
        }
    }

    fn write(&self, f: &mut fmt::Formatter<'_>, depth: usize) -> fmt::Result {
        let indent = "  ".repeat(depth);
        let name = self.name;
        write!(f, "{indent}<{name}")?;
        for (attribute, value) in &self.attributes {
            write!(f, " {attribute}=\"{value}\"")?;
        }
        if let Some(text) = &self.text {
            return writeln!(f, ">{text}</{name}>");
        }
        if self.children.is_empty() {
            return writeln!(f, "/>");
        }
        writeln!(f, ">")?;
        for child in &self.children {
            child.write(f, depth + 1)?;
        }
        writeln!(f, "{indent}</{name}>")
    }
}

impl Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, 0)
    }
}

/// XML cannot hold most control characters, so each becomes a space.
fn escaped(value: impl Display) -> String {
    escape(value.to_string().replace(char::is_control, " ")).into_owned()
}
