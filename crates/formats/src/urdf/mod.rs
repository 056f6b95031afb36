//! URDF: the links and joints of a tree. Collisions are passed over, and so is a visual that cannot be drawn.

mod visuals;

use std::collections::BTreeMap;
use std::path::Path;

use glam::{DMat3, DVec3};
use roxmltree::{Document, Node};

pub use self::visuals::{Form, Shape};
use flatsat_base::refuse;
use flatsat_base::{Error, Result, SourceLocation, files};

const MAX_LINKS: usize = 10_000;
const MAX_NODES: u32 = 2_000_000;

/// Files state inertias to a few digits, so a thin plate's can miss the triangle inequality by this share.
const ROUNDING: f64 = 1e-4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum JointKind {
    Fixed,
    Revolute,
    Prismatic,
}

pub struct Joint {
    pub name: String,
    pub kind: JointKind,
    /// A position among the links.
    pub parent: usize,
    /// From the child to the parent, at an angle of zero.
    pub rotation: DMat3,
    pub origin: DVec3,
    /// In the child's frame, of length 1.
    pub axis: DVec3,
    pub limits: Option<[f64; 2]>,
    pub damping: f64,
    pub friction: f64,
}

pub struct Link {
    pub name: String,
    pub place: SourceLocation,
    pub mass: f64,
    pub centre: DVec3,
    /// About the centre of mass, in the link's frame.
    pub tensor: DMat3,
    /// `None` for the root.
    pub joint: Option<Joint>,
    pub shapes: Vec<Shape>,
}

struct Reader<'a>(&'a Path, &'a Document<'a>);

/// The links, each after its parent.
pub fn read(path: &Path) -> Result<Vec<Link>> {
    let (text, options) = (
        files::read_text(path)?,
        roxmltree::ParsingOptions {
            nodes_limit: MAX_NODES,
            ..Default::default()
        },
    );
    let document = Document::parse_with_options(&text, options).map_err(|cause| {
        Error::at(
            path,
            cause.pos().row as usize,
            format!("this is not XML: {cause}"),
        )
    })?;
    Reader(path, &document).robot(document.root_element())
}

fn child<'a>(node: Node<'a, 'a>, name: &str) -> Option<Node<'a, 'a>> {
    node.children().find(|child| child.has_tag_name(name))
}

/// Refuses a part that would be passed over, such as a misspelt `<inertial>`.
fn check_parts(node: Node, known: &[&str]) -> Result<()> {
    let parts: Vec<_> = node
        .children()
        .filter(Node::is_element)
        .map(|part| part.tag_name().name())
        .collect();
    match parts.iter().enumerate().find(|(position, part)| {
        !known.contains(part)
            || !["visual", "collision"].contains(part) && parts[..*position].contains(part)
    }) {
        Some((_, part)) if known.contains(part) => refuse!("it has two of <{part}>"),
        Some((_, part)) => Err(Error::unknown("part", part, known)),
        None => Ok(()),
    }
}

fn numbers<const N: usize>(
    node: Option<Node>,
    name: &str,
    default: Option<[f64; N]>,
) -> Result<[f64; N]> {
    let Some(text) = node.and_then(|node| node.attribute(name)) else {
        return default.ok_or_else(|| Error::new(format!("`{name}` is missing")));
    };
    let parsed = text
        .split_whitespace()
        .map(|word| word.parse::<f64>().ok().filter(|it| it.is_finite()));
    let found = parsed
        .collect::<Option<Vec<_>>>()
        .and_then(|all| all.try_into().ok());
    found.ok_or_else(|| {
        Error::new(format!(
            "`{name}` must be {N} number(s), not `{}`",
            super::text::shown(text)
        ))
    })
}

/// Roll, pitch and yaw, about the fixed x, y and z in that order.
pub fn rotation([roll, pitch, yaw]: [f64; 3]) -> DMat3 {
    DMat3::from_rotation_z(yaw) * DMat3::from_rotation_y(pitch) * DMat3::from_rotation_x(roll)
}

fn origin(owner: Node) -> Result<(DMat3, DVec3)> {
    let node = child(owner, "origin");
    if let Some(other) = node
        .iter()
        .flat_map(Node::attributes)
        .find(|it| !["xyz", "rpy"].contains(&it.name()))
    {
        return Err(Error::unknown(
            "attribute of <origin>",
            other.name(),
            ["xyz", "rpy"],
        ));
    }
    Ok((
        rotation(numbers(node, "rpy", Some([0.0; 3]))?),
        numbers(node, "xyz", Some([0.0; 3]))?.into(),
    ))
}

/// A real body's second moments of mass are positive semidefinite, which also gives the triangle inequality.
fn is_possible(tensor: DMat3) -> bool {
    let trace = tensor.x_axis.x + tensor.y_axis.y + tensor.z_axis.z;
    let moments = DMat3::IDENTITY * (trace * (0.5 + ROUNDING)) - tensor;
    let minor = moments.x_axis.x * moments.y_axis.y - moments.x_axis.y * moments.y_axis.x;
    tensor == DMat3::ZERO
        || trace > 0.0 && moments.x_axis.x > 0.0 && minor > 0.0 && moments.determinant() > 0.0
}

fn inertial(link: Node) -> Result<(f64, DVec3, DMat3)> {
    check_parts(link, &["inertial", "visual", "collision", "contact"])?;
    let Some(node) = child(link, "inertial") else {
        return Ok((0.0, DVec3::ZERO, DMat3::ZERO));
    };
    check_parts(node, &["origin", "mass", "inertia"])?;
    let ([mass], (turn, centre)) = (
        numbers(child(node, "mass"), "value", None).map_err(|it| it.about("<mass>"))?,
        origin(node)?,
    );
    let entry = |name| numbers(child(node, "inertia"), name, None).map(|[entry]| entry);
    let (xy, xz, yz) = (entry("ixy")?, entry("ixz")?, entry("iyz")?);
    let tensor = DMat3::from_cols_array(&[
        entry("ixx")?,
        xy,
        xz,
        xy,
        entry("iyy")?,
        yz,
        xz,
        yz,
        entry("izz")?,
    ]);
    if mass < 0.0 {
        refuse!("its mass is negative");
    }
    if !is_possible(tensor) || mass == 0.0 && tensor != DMat3::ZERO {
        refuse!(
            "no body has this inertia: it needs mass, and no principal moment can be negative or exceed the sum of the other two"
        );
    }
    Ok((mass, centre, turn * tensor * turn.transpose()))
}

/// The child's position among the links, and the joint.
fn joint(node: Node, name: &str, links: &BTreeMap<String, usize>) -> Result<(usize, Joint)> {
    check_parts(
        node,
        &[
            "origin",
            "parent",
            "child",
            "axis",
            "limit",
            "dynamics",
            "calibration",
            "safety_controller",
        ],
    )?;
    let link = |role: &str| {
        let name = child(node, role)
            .and_then(|it| it.attribute("link"))
            .ok_or_else(|| Error::new(format!("it names no {role} link")))?;
        links
            .get(name)
            .copied()
            .ok_or_else(|| Error::unknown("link", name, links.keys()))
    };
    let (kind, has_limits) = match node.attribute("type").unwrap_or_default() {
        "fixed" => (JointKind::Fixed, false),
        "continuous" => (JointKind::Revolute, false),
        "revolute" => (JointKind::Revolute, true),
        "prismatic" => (JointKind::Prismatic, true),
        other => {
            return Err(Error::unknown(
                "type",
                other,
                ["fixed", "revolute", "continuous", "prismatic"],
            ));
        }
    };
    let number = |part, name| numbers(child(node, part), name, Some([0.0])).map(|[number]| number);
    let axis =
        DVec3::from(numbers(child(node, "axis"), "xyz", Some([1.0, 0.0, 0.0]))?).try_normalize();
    let Some(axis) = axis.or((kind == JointKind::Fixed).then_some(DVec3::X)) else {
        refuse!("its axis has no length")
    };
    let (limits, damping, friction) = (
        [number("limit", "lower")?, number("limit", "upper")?],
        number("dynamics", "damping")?,
        number("dynamics", "friction")?,
    );
    if has_limits && limits[0] >= limits[1] {
        refuse!(
            "it needs a <limit> whose `lower` is below its `upper`; a joint with none is `continuous`"
        );
    }
    if damping < 0.0 || friction < 0.0 {
        refuse!("its damping or friction is negative");
    }
    let ((rotation, origin), limits) = (origin(node)?, has_limits.then_some(limits));
    Ok((
        link("child")?,
        Joint {
            name: name.into(),
            kind,
            parent: link("parent")?,
            rotation,
            origin,
            axis,
            limits,
            damping,
            friction,
        },
    ))
}

impl<'a> Reader<'a> {
    fn place(&self, node: Node) -> SourceLocation {
        SourceLocation {
            file: self.0.into(),
            line: self.1.text_pos_at(node.range().start).row as usize,
        }
    }

    /// Reads each named part of one sort.
    fn each<T>(
        &self,
        robot: Node<'a, 'a>,
        sort: &str,
        mut read: impl FnMut(Node<'a, 'a>, &str) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut names = std::collections::BTreeSet::new();
        let one = |node: Node<'a, 'a>| {
            let name = node.attribute("name").unwrap_or_default();
            let outcome = match names.insert(name) {
                _ if name.is_empty() => Err(Error::new("it has no name")),
                _ if names.len() > MAX_LINKS => Err(Error::new(format!(
                    "a tree is limited to {MAX_LINKS} links"
                ))),
                false => Err(Error::new("another has that name")),
                true => read(node, name),
            };
            outcome.map_err(|error| {
                error
                    .about(format!("{sort} `{name}`"))
                    .or_at(&self.place(node))
            })
        };
        robot
            .children()
            .filter(|node| node.has_tag_name(sort))
            .map(one)
            .collect()
    }

    fn robot(&self, robot: Node<'a, 'a>) -> Result<Vec<Link>> {
        let refusal = |node, cause: &str| Err(Error::new(cause).or_at(&self.place(node)));
        if let Some(node) = robot.descendants().find(|node| {
            node.tag_name()
                .namespace()
                .is_some_and(|it| it.contains("xacro"))
        }) {
            return refusal(node, "this is xacro: expand it to URDF first");
        }
        let colours = visuals::colours(robot);
        // Counting lines from the last link on keeps a large file linear.
        let (text, mut last) = (self.1.input_text(), (0, 1));
        let mut links = self.each(robot, "link", |node, name| {
            let (mass, centre, tensor) = inertial(node)?;
            last = (
                node.range().start,
                last.1 + text[last.0..node.range().start].matches('\n').count(),
            );
            Ok(Link {
                name: name.into(),
                place: SourceLocation {
                    file: self.0.into(),
                    line: last.1,
                },
                mass,
                centre,
                tensor,
                joint: None,
                shapes: visuals::shapes(node, &colours),
            })
        })?;
        if !robot.has_tag_name("robot") || links.is_empty() {
            return refusal(robot, "a URDF file is a <robot> with at least one <link>");
        }
        let positions = links
            .iter()
            .zip(0..)
            .map(|(link, position)| (link.name.clone(), position))
            .collect();
        self.each(robot, "joint", |node, name| {
            let (child, joint) = joint(node, name, &positions)?;
            match links[child].joint.replace(joint) {
                Some(other) => refuse!(
                    "link `{}` already hangs from joint `{}`, so this makes a cycle",
                    links[child].name,
                    other.name
                ),
                None => Ok(()),
            }
        })?;
        in_order(links)
    }
}

fn in_order(links: Vec<Link>) -> Result<Vec<Link>> {
    let refusal = |link: &Link, cause: String| {
        Err(Error::new(format!("link `{}`: {cause}", link.name)).or_at(&link.place))
    };
    let (mut children, mut order) = (vec![Vec::new(); links.len()], Vec::<usize>::new());
    for (position, link) in links.iter().enumerate() {
        match (&link.joint, order.first()) {
            (Some(joint), _) => children[joint.parent].push(position),
            (None, Some(&root)) => {
                return refusal(
                    link,
                    format!("no joint connects it to `{}`", links[root].name),
                );
            }
            (None, None) => order.push(position),
        }
    }
    let mut places = vec![None; links.len()];
    for place in 0..links.len() {
        let Some(&position) = order.get(place) else {
            break;
        };
        places[position] = Some(place);
        order.extend(&children[position]);
    }
    if let Some(stray) = places.iter().position(Option::is_none) {
        // So many steps up from it end on the cycle itself.
        let on_cycle = (0..links.len()).fold(stray, |link, _| {
            links[link]
                .joint
                .as_ref()
                .map_or(link, |joint| joint.parent)
        });
        return refusal(
            &links[on_cycle],
            "it is its own ancestor: the joints make a cycle".into(),
        );
    }
    let mut placed: Vec<_> = places.iter().flatten().zip(links).collect();
    placed.sort_by_key(|(place, _)| **place);
    let renumber = |(_, mut link): (_, Link)| {
        link.joint
            .iter_mut()
            .for_each(|joint| joint.parent = places[joint.parent].unwrap_or(0));
        link
    };
    Ok(placed.into_iter().map(renumber).collect())
}
