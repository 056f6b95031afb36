//! Lets a script's functions change their copies of constants such as `global::TABLE` and
//! `parts::LIMIT`.
//!
//! Rhai marks the value of such a constant as read-only. The mark stays on the value when a function
//! returns it, loops over it or pushes it onto an array, until the value is next cloned. A snapshot
//! clones an element's state, so whether the element could change such an item would depend on when
//! snapshots are taken. Compiled code has no marks at all.
//!
//! So wherever a function could keep the value, `global::TABLE` is replaced by `[global::TABLE][0]`,
//! which gives a clone. That is done in the script's text, as Rhai lets nobody change the syntax tree
//! of a function. Everything stays on its line.

use std::collections::BTreeMap;
use std::ops::Range;

use rhai::{AST, ASTNode, Engine, Expr, Position, Stmt};

/// Compiles `text` again with the replacements, if it needs any. `original` is its syntax tree.
pub(crate) fn compile_with_copies(engine: &Engine, text: &str, original: &AST) -> Option<AST> {
    if !text.contains("::") {
        return None;
    }
    let mut finder = ConstantFinder::new(text);
    let functions = original.clone_functions_only();
    functions.walk(&mut |path_to_node| finder.visit(path_to_node));
    if finder.ends_by_start.is_empty() {
        return None;
    }

    let mut new_text = String::new();
    let mut copied_until = 0;
    for (start, end) in finder.ends_by_start {
        new_text += &text[copied_until..start];
        new_text += &format!("[{}][0]", &text[start..end]);
        copied_until = end;
    }
    new_text += &text[copied_until..];
    // This can fail only for an expression that is at the limit of nesting already.
    engine.compile(new_text).ok()
}

/// If `expression` is a replacement such as `[global::TABLE][0]`: the constant within it.
pub(crate) fn copied_constant(expression: &Expr) -> Option<&Expr> {
    if let Expr::Index(sides, ..) = expression
        && let (Expr::Array(items, _), Expr::IntegerConstant(0, _)) = (&sides.lhs, &sides.rhs)
        && let [constant @ Expr::Variable(variable, ..)] = items.as_slice()
        && let (_, _, namespace, _) = &**variable
        && !namespace.is_empty()
    {
        return Some(constant);
    }
    None
}

/// Finds the constants that are to be replaced in a script's text.
struct ConstantFinder<'a> {
    text: &'a str,
    /// The offset at which each line begins. All offsets are in bytes.
    line_starts: Vec<usize>,
    /// The offsets at which each constant that has been found begins and ends.
    ends_by_start: BTreeMap<usize, usize>,
}

impl<'a> ConstantFinder<'a> {
    fn new(text: &'a str) -> Self {
        let mut line_starts = vec![0];
        line_starts.extend(text.match_indices('\n').map(|(offset, _)| offset + 1));
        Self {
            text,
            line_starts,
            ends_by_start: BTreeMap::new(),
        }
    }

    /// Looks at the last node of a path through the syntax tree. Returns true, so that the walk goes
    /// on to the next node.
    fn visit(&mut self, path_to_node: &[ASTNode]) -> bool {
        match path_to_node {
            // Rhai's own walk leaves out the value of a `break`.
            [
                ..,
                ASTNode::Stmt(statement @ Stmt::BreakLoop(Some(value), ..)),
            ] => {
                let mut path = vec![ASTNode::Stmt(statement)];
                value.walk(&mut path, &mut |path_to_node| self.visit(path_to_node));
            }
            [
                ..,
                parent,
                ASTNode::Expr(Expr::Variable(variable, _, position)),
            ] => {
                let (_, name, namespace, _) = &**variable;
                if !namespace.is_empty()
                    && may_keep_mark(parent, *position)
                    && let Some(first_word) = self.word_at(namespace.position(), namespace.root())
                    && let Some(last_word) = self.word_at(*position, name)
                {
                    self.ends_by_start.insert(first_word.start, last_word.end);
                }
            }
            _ => {}
        }
        true
    }

    /// The offsets of `word`, if it stands at `position`. Rhai counts only 65,535 lines and columns,
    /// and its positions beyond those are wrong.
    fn word_at(&self, position: Position, word: &str) -> Option<Range<usize>> {
        let line_start = *self.line_starts.get(position.line()? - 1)?;
        let mut characters = self.text[line_start..].char_indices();
        let (offset_in_line, _) = characters.nth(position.position()? - 1)?;
        let start = line_start + offset_in_line;
        let is_there = self.text[start..].starts_with(word);
        is_there.then_some(start..start + word.len())
    }
}

/// Whether the read-only mark of the constant at `position` can outlast `parent`, the expression or
/// statement of which the constant is a direct part.
fn may_keep_mark(parent: &ASTNode, position: Position) -> bool {
    match parent {
        // The mark must stay here, so that `global::TABLE.push(1)` is refused.
        ASTNode::Expr(Expr::Dot(..) | Expr::Index(..)) => false,
        ASTNode::Stmt(Stmt::Assignment(assignment)) => assignment.1.lhs.position() != position,
        // `let` removes the mark itself.
        ASTNode::Stmt(Stmt::Var(..)) => false,
        // Of the operators only `+`, which joins arrays and maps, passes on parts of its operands.
        ASTNode::Expr(Expr::FnCall(call, _)) | ASTNode::Stmt(Stmt::FnCall(call, _)) => {
            !call.is_operator_call() || call.name == "+"
        }
        _ => true,
    }
}
