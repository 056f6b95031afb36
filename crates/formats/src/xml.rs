//! An XML file whose faults are named by line. A document type declaration is refused, so no entity is expanded.

use std::path::Path;
use std::str::FromStr;

use roxmltree::{Document, ParsingOptions};

use super::text::shown;
use flatsat_base::{Error, Result, SourceLocation};

const MAX_NODES: u32 = 10_000_000;

pub type Node<'a> = roxmltree::Node<'a, 'a>;

pub struct Xml<'a> {
    path: &'a Path,
    document: Document<'a>,
    /// The offset at which each line after the first starts.
    lines: Vec<usize>,
}

/// An element's name, in whatever namespace.
pub fn tag<'a>(node: Node<'a>) -> &'a str {
    node.tag_name().name()
}

pub fn elements<'a>(node: Node<'a>) -> impl Iterator<Item = Node<'a>> {
    node.children().filter(Node::is_element)
}

pub fn child<'a>(node: Node<'a>, name: &str) -> Option<Node<'a>> {
    elements(node).find(|&child| tag(child) == name)
}

/// The elements in each child called `list`. Generators write a list in several parts, though schemas allow only one.
pub fn items<'a>(node: Node<'a>, list: &str) -> impl Iterator<Item = Node<'a>> + use<'a> {
    Vec::from_iter(elements(node).filter(|&child| tag(child) == list))
        .into_iter()
        .flat_map(elements)
}

pub fn text<'a>(node: Node<'a>) -> &'a str {
    node.children()
        .filter(Node::is_text)
        .filter_map(|it| it.text())
        .map(str::trim)
        .find(|it| !it.is_empty())
        .unwrap_or("")
}

impl<'a> Xml<'a> {
    pub fn parse(path: &'a Path, text: &'a str) -> Result<Self> {
        // A declaration must come first, which blank lines before it would undo.
        let (body, options) = (
            text.trim_start(),
            ParsingOptions {
                nodes_limit: MAX_NODES,
                ..Default::default()
            },
        );
        let blank = text[..text.len() - body.len()].matches('\n').count();
        let document = Document::parse_with_options(body, options).map_err(|cause| {
            let message = match cause {
                roxmltree::Error::DtdDetected => {
                    "a <!DOCTYPE> is refused, as its entities could have no bound".into()
                }
                roxmltree::Error::NodesLimitReached => {
                    format!("it has passed the limit of {MAX_NODES} XML nodes")
                }
                _ => format!("this is not XML: {cause}"),
            };
            Error::at(path, blank + cause.pos().row as usize, message)
        })?;
        let lines = std::iter::repeat_n(0, blank)
            .chain(body.match_indices('\n').map(|(at, _)| at + 1))
            .collect();
        Ok(Self {
            path,
            document,
            lines,
        })
    }

    pub fn root(&'a self) -> Node<'a> {
        self.document.root_element()
    }

    pub fn place(&self, node: Node) -> SourceLocation {
        SourceLocation {
            file: self.path.into(),
            line: 1 + self
                .lines
                .partition_point(|&start| start <= node.range().start),
        }
    }

    pub fn error(&self, node: Node, message: impl Into<String>) -> Error {
        Error::new(message).or_at(&self.place(node))
    }

    pub fn unsupported(&self, node: Node) -> Error {
        self.error(
            node,
            format!("<{}> is not supported here", shown(tag(node))),
        )
    }

    /// Refuses any element in `node` that would be passed over.
    pub fn only(&self, node: Node, known: &[&[&str]]) -> Result<()> {
        let is_known = |child| known.iter().any(|names| names.contains(&tag(child)));
        elements(node)
            .find(|&child| !is_known(child))
            .map_or(Ok(()), |child| Err(self.unsupported(child)))
    }

    pub fn needed(&self, node: Node<'a>, name: &str) -> Result<&'a str> {
        node.attribute(name).ok_or_else(|| {
            self.error(
                node,
                format!("<{}> needs the attribute `{name}`", tag(node)),
            )
        })
    }

    pub fn part(&self, node: Node<'a>, name: &str) -> Result<Node<'a>> {
        child(node, name)
            .ok_or_else(|| self.error(node, format!("<{}> needs a <{name}>", tag(node))))
    }

    pub fn parsed<T: FromStr>(&self, node: Node, text: &str) -> Result<T> {
        text.trim().parse().map_err(|_| {
            self.error(
                node,
                format!("`{}` is no fit number for <{}>", shown(text), tag(node)),
            )
        })
    }

    pub fn number<T: FromStr>(&self, node: Node, name: &str) -> Result<Option<T>> {
        node.attribute(name)
            .map(|text| self.parsed(node, text))
            .transpose()
    }

    pub fn flag(&self, node: Node, name: &str) -> Result<Option<bool>> {
        let read = |text: &str| match &*text.trim().to_lowercase() {
            "true" | "1" => Ok(true),
            "false" | "0" => Ok(false),
            _ => Err(self.error(
                node,
                format!("`{name}` must be true or false, not `{}`", shown(text)),
            )),
        };
        node.attribute(name).map(read).transpose()
    }
}
