//! Reads an XML file, and reports each mistake in it with the file's name and the element's line.
//!
//! The readers of command dictionaries (XTCE and AMPCS) and of FMU model descriptions are built on
//! this. Namespaces are ignored. A document type declaration is refused, so no entity is ever
//! expanded.

use std::path::Path;
use std::str::FromStr;

use flatsat_base::{Error, Result, SourceLocation};
use roxmltree::{Document, ParsingOptions};

use crate::text::shown;

const MAX_NODES: u32 = 10_000_000;

/// An element of a parsed file.
pub type Node<'a> = roxmltree::Node<'a, 'a>;

/// A parsed XML file.
pub struct Xml<'a> {
    path: &'a Path,
    document: Document<'a>,
    /// The offset in the document at which each line after the first starts.
    line_starts: Vec<usize>,
}

/// An element's name, without its namespace.
pub fn tag<'a>(node: Node<'a>) -> &'a str {
    node.tag_name().name()
}

/// The children of `node` that are elements, and not text or comments.
pub fn elements<'a>(node: Node<'a>) -> impl Iterator<Item = Node<'a>> {
    node.children().filter(Node::is_element)
}

/// The first child element that has this name.
pub fn child<'a>(node: Node<'a>, name: &str) -> Option<Node<'a>> {
    elements(node).find(|&child| tag(child) == name)
}

/// The elements inside the child of `node` that is called `list_name`.
///
/// Schemas allow one such child, but generators write a list in several parts, so all are read.
pub fn items<'a>(node: Node<'a>, list_name: &str) -> impl Iterator<Item = Node<'a>> + use<'a> {
    let lists: Vec<Node> = elements(node)
        .filter(|&child| tag(child) == list_name)
        .collect();
    lists.into_iter().flat_map(elements)
}

/// The first text directly inside an element, trimmed. It is empty if the element has none.
pub fn text<'a>(node: Node<'a>) -> &'a str {
    node.children()
        .filter(Node::is_text)
        .filter_map(|text_node| text_node.text())
        .map(str::trim)
        .find(|text| !text.is_empty())
        .unwrap_or("")
}

impl<'a> Xml<'a> {
    /// Parses the `text` of a file. `path` only names the file in errors.
    pub fn parse(path: &'a Path, text: &'a str) -> Result<Self> {
        // The XML declaration must come first, so blank lines before it are left out.
        let body = text.trim_start();
        let blank_lines = text[..text.len() - body.len()].matches('\n').count();
        let options = ParsingOptions {
            nodes_limit: MAX_NODES,
            ..Default::default()
        };
        let document = Document::parse_with_options(body, options).map_err(|cause| {
            let line = blank_lines + cause.pos().row as usize;
            Error::at(path, line, syntax_message(&cause))
        })?;
        // The lines that were left out still count, and all end before the body's first byte.
        let mut line_starts = vec![0; blank_lines];
        line_starts.extend(body.match_indices('\n').map(|(offset, _)| offset + 1));
        Ok(Self {
            path,
            document,
            line_starts,
        })
    }

    /// The outermost element.
    pub fn root(&'a self) -> Node<'a> {
        self.document.root_element()
    }

    /// The file and the line on which an element starts.
    pub fn location(&self, node: Node) -> SourceLocation {
        let offset = node.range().start;
        let earlier_lines = self.line_starts.partition_point(|&start| start <= offset);
        SourceLocation {
            file: self.path.into(),
            line: earlier_lines + 1,
        }
    }

    /// An error on the line of `node`.
    pub fn error(&self, node: Node, message: impl Into<String>) -> Error {
        Error::new(message).or_at(&self.location(node))
    }

    /// The error for an element that the reader does not understand.
    pub fn unsupported(&self, node: Node) -> Error {
        self.error(
            node,
            format!("<{}> is not supported here", shown(tag(node))),
        )
    }

    /// Refuses any child of `node` whose name is in none of the lists, so that nothing in a file is
    /// silently ignored.
    pub fn allow_only(&self, node: Node, known_names: &[&[&str]]) -> Result<()> {
        for child in elements(node) {
            if !known_names.iter().any(|names| names.contains(&tag(child))) {
                return Err(self.unsupported(child));
            }
        }
        Ok(())
    }

    /// The value of an attribute that `node` must have.
    pub fn required_attribute(&self, node: Node<'a>, name: &str) -> Result<&'a str> {
        node.attribute(name).ok_or_else(|| {
            self.error(
                node,
                format!("<{}> needs the attribute `{name}`", tag(node)),
            )
        })
    }

    /// A child element that `node` must have.
    pub fn required_child(&self, node: Node<'a>, name: &str) -> Result<Node<'a>> {
        child(node, name)
            .ok_or_else(|| self.error(node, format!("<{}> needs a <{name}>", tag(node))))
    }

    /// Parses `text`, which was found in `node`, as a number.
    pub fn parse_number<T: FromStr>(&self, node: Node, text: &str) -> Result<T> {
        text.trim().parse().map_err(|_| {
            let message = format!("`{}` is no fit number for <{}>", shown(text), tag(node));
            self.error(node, message)
        })
    }

    /// The number in an attribute that `node` must have.
    pub fn required_number<T: FromStr>(&self, node: Node<'a>, name: &str) -> Result<T> {
        self.parse_number(node, self.required_attribute(node, name)?)
    }

    /// The number in an attribute, or `None` if `node` lacks the attribute.
    pub fn optional_number<T: FromStr>(&self, node: Node, name: &str) -> Result<Option<T>> {
        match node.attribute(name) {
            Some(text) => self.parse_number(node, text).map(Some),
            None => Ok(None),
        }
    }

    /// The truth value in an attribute, or `None` if `node` lacks the attribute.
    pub fn optional_bool(&self, node: Node, name: &str) -> Result<Option<bool>> {
        let Some(text) = node.attribute(name) else {
            return Ok(None);
        };
        match text.trim().to_lowercase().as_str() {
            "true" | "1" => Ok(Some(true)),
            "false" | "0" => Ok(Some(false)),
            _ => {
                let message = format!("`{name}` must be true or false, not `{}`", shown(text));
                Err(self.error(node, message))
            }
        }
    }
}

fn syntax_message(cause: &roxmltree::Error) -> String {
    match cause {
        roxmltree::Error::DtdDetected => {
            "a <!DOCTYPE> is refused, as its entities could have no bound".into()
        }
        roxmltree::Error::NodesLimitReached => {
            format!("it has passed the limit of {MAX_NODES} XML nodes")
        }
        _ => format!("this is not XML: {cause}"),
    }
}
