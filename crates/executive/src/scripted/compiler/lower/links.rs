//! The parts of a *chain*, an expression such as `this.channels[i].samples.push(x)`.
//!
//! A chain has a *root*, here `this`, and *links*: properties, indices and method calls. A
//! *segment* is the links up to and including a method call. An *operand* is the place in which
//! compiled code finds a value. A *fragment* is a piece of the syntax tree that Rhai evaluates for
//! compiled code, and Rhai counts *operations* against a limit as it does so.

use rhai::{ASTFlags, Expr, FnCallExpr};

use crate::scripted::compiler::code::{Operand, Path, Step};

pub(super) struct Link<'e> {
    /// The `Dot` or `Index` that joins the link to what is before it.
    pub joint: &'e Expr,
    /// The property, the method call or the index.
    pub part: &'e Expr,
    /// The index, or the method's arguments. `None` stands for a closure, which Rhai makes.
    pub operands: Vec<Option<Operand>>,
}

impl<'e> Link<'e> {
    pub fn is_index(&self) -> bool {
        matches!(self.joint, Expr::Index(..))
    }

    pub fn property(&self) -> Option<&'e rhai::ImmutableString> {
        match self.part {
            Expr::Property(names, _) => Some(&names.2),
            _ => None,
        }
    }

    pub fn method(&self) -> Option<&'e FnCallExpr> {
        match self.part {
            Expr::MethodCall(call, _) => Some(call),
            _ => None,
        }
    }

    /// Whether the link is written `?.` or `?[`, which ends the chain at a `()`.
    pub fn is_optional(&self) -> bool {
        self.joint.options().contains(ASTFlags::NEGATED)
    }

    /// The operands, unless one of them is a closure.
    pub fn values(&self) -> Option<Vec<Operand>> {
        self.operands.iter().copied().collect()
    }

    /// The link as a step of a path, unless it is optional or a method call.
    pub fn step(&self) -> Option<Step> {
        match self.property() {
            _ if self.is_optional() => None,
            Some(name) => Some(Step::Property(name.clone())),
            None if self.is_index() => Some(Step::Index(self.operands[0]?.slot)),
            None => None,
        }
    }
}

/// What a segment begins with.
#[derive(Clone, Copy)]
pub(super) struct Root<'e> {
    pub operand: Operand,
    /// Its name in the script, if it is a variable or a constant.
    pub name: Option<&'e str>,
}

impl Root<'_> {
    pub fn unnamed(operand: Operand) -> Self {
        let name = None;
        Self { operand, name }
    }

    pub fn path(self, links: &[Link]) -> Option<Path> {
        Some(Path {
            root: self.operand.slot,
            steps: links.iter().map(Link::step).collect::<Option<_>>()?,
        })
    }
}

/// The root and the links of a chain. Rhai's tree nests to the right: `a.b.c` is `a.(b.c)`.
pub(super) fn take_apart(chain: &Expr) -> (&Expr, Vec<Link<'_>>) {
    let (Expr::Dot(sides, ..) | Expr::Index(sides, ..)) = chain else {
        return (chain, Vec::new());
    };
    let link = |joint, part| Link {
        joint,
        part,
        operands: Vec::new(),
    };
    let mut links = Vec::new();
    let (mut joint, mut rest) = (chain, &sides.rhs);
    // The flag `BREAK` marks the last index, which may be a chain itself, as in `a[b.c]`.
    while let Expr::Dot(inner, ..) | Expr::Index(inner, ..) = rest
        && !joint.options().contains(ASTFlags::BREAK)
    {
        links.push(link(joint, &inner.lhs));
        (joint, rest) = (rest, &inner.rhs);
    }
    links.push(link(joint, rest));
    (&sides.lhs, links)
}

/// The operations that Rhai counts in a fragment for the chain, its root, and the variables that
/// stand for the operands of `links`.
pub(super) fn operations_before_links(links: &[Link]) -> u64 {
    // One is for the chain, and one for its root.
    let mut operations = 2;
    // Rhai counts nothing more for a lone link that has nothing to evaluate.
    if matches!(links, [only] if only.operands.is_empty()) {
        return operations;
    }
    for link in links {
        operations += 1 + link.operands.iter().flatten().count() as u64;
    }
    operations
}
