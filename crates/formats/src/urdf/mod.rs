//! Reads URDF (Unified Robot Description Format) files, which describe a tree of rigid *links* that
//! hang from each other by *joints*.
//!
//! The reader is strict about whatever affects the dynamics, so that a misspelt `<inertial>` is an
//! error rather than a link without mass, and every error names its file and line. It skips
//! collision shapes, and any visual shape that it cannot draw.

mod joint;
mod link;
mod ordering;
mod values;
mod visuals;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use flatsat_base::{Error, Result, SourceLocation, files, refuse};
use roxmltree::{Document, Node, ParsingOptions};

pub use self::joint::{Joint, JointKind};
pub use self::link::Link;
pub use self::values::rotation;
pub use self::visuals::{Form, Shape};

const MAX_LINKS: usize = 10_000;
const MAX_XML_NODES: u32 = 2_000_000;

/// Reads the links of a URDF file. The root comes first, and every other link after its parent.
pub fn read(path: &Path) -> Result<Vec<Link>> {
    let text = files::read_text(path)?;
    let options = ParsingOptions {
        nodes_limit: MAX_XML_NODES,
        ..Default::default()
    };
    let document = Document::parse_with_options(&text, options).map_err(|cause| {
        Error::at(
            path,
            cause.pos().row as usize,
            format!("this is not XML: {cause}"),
        )
    })?;
    let reader = Reader {
        path,
        robot: document.root_element(),
        line_ends: text.match_indices('\n').map(|(offset, _)| offset).collect(),
    };
    reader.check_is_not_xacro()?;
    let mut links = reader.read_links()?;
    reader.attach_joints(&mut links)?;
    ordering::parents_first(links)
}

struct Reader<'a> {
    path: &'a Path,
    /// The document's root element.
    robot: Node<'a, 'a>,
    /// The offset of each line feed. Counting the lines anew for each link would take a time that
    /// grows with the square of the file's size.
    line_ends: Vec<usize>,
}

impl<'a> Reader<'a> {
    fn location(&self, node: Node) -> SourceLocation {
        let earlier_lines = self
            .line_ends
            .partition_point(|&end| end < node.range().start);
        SourceLocation {
            file: self.path.into(),
            line: earlier_lines + 1,
        }
    }

    /// Xacro is a macro language whose output is URDF.
    fn check_is_not_xacro(&self) -> Result<()> {
        for node in self.robot.descendants() {
            let namespace = node.tag_name().namespace().unwrap_or_default();
            if namespace.contains("xacro") {
                let error = Error::new("this is xacro: expand it to URDF first");
                return Err(error.or_at(&self.location(node)));
            }
        }
        Ok(())
    }

    /// The links in the order of the file, as yet without their joints.
    fn read_links(&self) -> Result<Vec<Link>> {
        let materials = visuals::material_colours(self.robot);
        let mut links = Vec::new();
        self.visit_named("link", |node, name| {
            links.push(Link::read(node, name, self.location(node), &materials)?);
            Ok(())
        })?;
        if !self.robot.has_tag_name("robot") || links.is_empty() {
            let error = Error::new("a URDF file is a <robot> with at least one <link>");
            return Err(error.or_at(&self.location(self.robot)));
        }
        Ok(links)
    }

    /// Reads each joint, and gives it to the link that hangs from it.
    fn attach_joints(&self, links: &mut [Link]) -> Result<()> {
        let link_names = links.iter().map(|link| link.name.clone());
        let link_indices: BTreeMap<String, usize> = link_names.zip(0..).collect();
        self.visit_named("joint", |node, name| {
            let (child_index, joint) = Joint::read(node, name, &link_indices)?;
            let child = &mut links[child_index];
            if let Some(earlier_joint) = &child.joint {
                refuse!(
                    "link `{}` already hangs from joint `{}`, so this makes a cycle",
                    child.name,
                    earlier_joint.name
                );
            }
            child.joint = Some(joint);
            Ok(())
        })
    }

    /// Calls `visit` with each of the robot's elements that has `tag`, and with that element's
    /// name. An error is given the element's name and line.
    fn visit_named(
        &self,
        tag: &str,
        mut visit: impl FnMut(Node<'a, 'a>, &str) -> Result<()>,
    ) -> Result<()> {
        let mut names = BTreeSet::new();
        for node in self.robot.children().filter(|node| node.has_tag_name(tag)) {
            let name = node.attribute("name").unwrap_or_default();
            let outcome = claim_name(name, &mut names).and_then(|()| visit(node, name));
            outcome.map_err(|error| {
                error
                    .about(format!("{tag} `{name}`"))
                    .or_at(&self.location(node))
            })?;
        }
        Ok(())
    }
}

/// Checks the name of a link or a joint, and adds it to `taken`, the names of the links or of the
/// joints so far.
fn claim_name<'a>(name: &'a str, taken: &mut BTreeSet<&'a str>) -> Result<()> {
    if name.is_empty() {
        refuse!("it has no name");
    }
    if !taken.insert(name) {
        refuse!("another has that name");
    }
    if taken.len() > MAX_LINKS {
        refuse!("a tree is limited to {MAX_LINKS} links");
    }
    Ok(())
}
