//! The former names of some methods, for the callers that have not moved to the present ones.

#![allow(dead_code)]

use std::str::FromStr;

use flatsat_base::{Result, SourceLocation};

use crate::packets::{Framer, Piece};
use crate::xml::{Node, Xml};
use crate::xtce::Xtce;
use crate::xtce::reading::Lister;

impl Framer {
    /// Use [`Framer::next_piece`].
    pub fn next(&mut self, _: bool) -> Option<Piece<'_>> {
        self.next_piece()
    }
}

impl<'dict> Lister<'dict> {
    /// Use [`Lister::json`] or [`Lister::text`].
    pub fn new(xtce: &'dict Xtce, is_json: bool) -> Self {
        if is_json {
            Self::json(xtce)
        } else {
            Self::text(xtce)
        }
    }
}

impl<'a> Xml<'a> {
    pub fn place(&self, node: Node) -> SourceLocation {
        self.location(node)
    }
    pub fn only(&self, node: Node, known: &[&[&str]]) -> Result<()> {
        self.allow_only(node, known)
    }
    pub fn needed(&self, node: Node<'a>, name: &str) -> Result<&'a str> {
        self.required_attribute(node, name)
    }
    pub fn part(&self, node: Node<'a>, name: &str) -> Result<Node<'a>> {
        self.required_child(node, name)
    }
    pub fn parsed<T: FromStr>(&self, node: Node, text: &str) -> Result<T> {
        self.parse_number(node, text)
    }
    pub fn number<T: FromStr>(&self, node: Node, name: &str) -> Result<Option<T>> {
        self.optional_number(node, name)
    }
    pub fn flag(&self, node: Node, name: &str) -> Result<Option<bool>> {
        self.optional_bool(node, name)
    }
}
