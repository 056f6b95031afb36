//! Lowers Rhai's `switch` to instructions.
//!
//! An *arm* has cases or ranges, perhaps a guard, and a body. In Rhai's syntax tree the guard is the
//! arm's `lhs`, and the body its `rhs`. A *label* is a place to jump to.

use std::collections::HashMap;

use rhai::{BinaryExpr, Expr, INT, SwitchCasesCollection};

use super::Lowered;
use super::builder::{Builder, Destination};
use super::expressions::may_change_variables;
use crate::scripted::compiler::code::{Action, Cases, Label};
use crate::scripted::compiler::run::hash_of_case;
use crate::scripted::compiler::shortcuts::TABLE_LENGTH;

impl Builder<'_, '_> {
    /// Rhai tries the arms whose case equals the value, then those whose range holds it, and then
    /// the default arm. Each may have a *guard*, a condition that must be true as well.
    pub fn switch(
        &mut self,
        value: &Expr,
        switch: &SwitchCasesCollection,
        destination: Destination,
    ) -> Lowered {
        let arms = &switch.expressions;
        let mut value = self.value(value)?;
        if arms.iter().any(|arm| may_change_variables(&arm.lhs)) {
            value = self.copy_if_variable(value);
        }
        let arm_labels: Vec<Label> = arms.iter().map(|_| self.new_label()).collect();
        let (to_ranges, end) = (self.new_label(), self.new_label());

        let mut by_hash = HashMap::new();
        // Each list of arms whose guards must be tried, with the label of the code that does so.
        let mut guarded: Vec<(&[usize], Label)> = Vec::new();
        for (&hash, case) in &switch.cases {
            let candidates = case.blocks.as_slice();
            let known = guarded.iter().find(|(known, _)| *known == candidates);
            let label = match (candidates, known) {
                (&[first, ..], _) if is_unguarded(&arms[first]) => arm_labels[first],
                (_, Some(&(_, label))) => label,
                (_, None) => {
                    let label = self.new_label();
                    guarded.push((candidates, label));
                    label
                }
            };
            by_hash.insert(hash, label);
        }
        let cases = case_table(by_hash, to_ranges);
        self.emit(Action::Switch(value.slot, cases.into()));

        for (candidates, label) in guarded {
            self.place_label(label);
            for &arm in candidates {
                self.try_arm(&arms[arm], arm_labels[arm])?;
            }
            self.emit(Action::Jump(to_ranges));
        }
        self.place_label(to_ranges);
        for range in &switch.ranges {
            let next = self.new_label();
            self.emit(Action::JumpUnlessWithin(
                value.slot,
                range.clone().into(),
                next,
            ));
            self.try_arm(&arms[range.index()], arm_labels[range.index()])?;
            self.place_label(next);
        }
        if switch.def_case.is_none() {
            self.deliver_unit(destination);
            self.end_alternative(end, destination);
        }

        // The default arm comes first, so that the code runs into it when no other arm is taken.
        let others = (0..arms.len()).filter(|&arm| Some(arm) != switch.def_case);
        for arm in switch.def_case.into_iter().chain(others) {
            let scope = self.begin_scope();
            self.place_label(arm_labels[arm]);
            self.expression(&arms[arm].rhs, destination)?;
            self.end_alternative(end, destination);
            self.end_scope(scope);
        }
        self.place_label(end);
        Ok(())
    }

    /// Jumps to `label` if an arm's guard is true.
    fn try_arm(&mut self, arm: &BinaryExpr, label: Label) -> Lowered {
        // Rhai counts no operation for a guard that is a literal.
        match arm.lhs {
            Expr::BoolConstant(true, _) => self.emit(Action::Jump(label)),
            Expr::BoolConstant(false, _) => {}
            _ => self.branch(&arm.lhs, true, label)?,
        }
        Ok(())
    }
}

fn is_unguarded(arm: &BinaryExpr) -> bool {
    matches!(arm.lhs, Expr::BoolConstant(true, _))
}

/// `by_hash` has the label for the hash of each case. Any other value leads to `otherwise`.
fn case_table(by_hash: HashMap<u64, Label>, otherwise: Label) -> Cases {
    let mut by_small_integer = Vec::new();
    for integer in 0..TABLE_LENGTH as INT {
        let label = by_hash.get(&hash_of_case(&integer.into()));
        by_small_integer.push(label.copied().unwrap_or(otherwise));
    }
    Cases {
        by_hash,
        by_small_integer,
        otherwise,
    }
}
