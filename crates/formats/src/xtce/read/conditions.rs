//! Reads XTCE's references to values, and the sizes and conditions that are made of them.
//!
//! XTCE is the XML format that describes a mission's telemetry packets and commands. A *parameter*
//! is a named value in telemetry, and an *argument* is one in a command. An *aggregate* is a
//! struct. A field's bits give its *raw* value, which a formula (a *calibrator*) or a list of
//! labels turns into its *engineering* value. The methods here extend [`Reader`], which holds the
//! parsed XML and an index of its named definitions.

use std::ops::Bound;

use flatsat_base::Result;

use super::{Category, Reader};
use crate::text::shown;
use crate::xml::{Node, child, elements, tag, text};
use crate::xtce::model::{
    Comparand, Comparison, Condition, Interval, MAX_DEPTH, Operator, ParameterId, Reference, Size,
};
use crate::xtce::value::Value;

/// Within these elements, a `parameterRef` that names no parameter may mean an argument, or an
/// earlier member of the same aggregate.
const LOCAL_SCOPES: [&str; 4] = [
    "CommandMetaData",
    "ArrayParameterType",
    "Variable",
    "BinaryDataEncoding",
];

/// The name of a member follows a dot, or in XTCE 1.1 a slash.
const MEMBER_SEPARATORS: [char; 2] = ['.', '/'];

impl<'a> Reader<'a> {
    /// Reads an element that has a `parameterRef` or an `argumentRef`.
    pub(super) fn reference(&self, node: Node<'a>) -> Result<Reference> {
        let instance: i64 = self.xml.optional_number(node, "instance")?.unwrap_or(0);
        if instance != 0 {
            return Err(self
                .xml
                .error(node, "an `instance` other than 0 is not supported"));
        }
        let is_calibrated = self
            .xml
            .optional_bool(node, "useCalibratedValue")?
            .unwrap_or(true);
        if let Some(path) = node.attribute("argumentRef") {
            return self.local_reference(node, path, is_calibrated);
        }
        let path = self.xml.required_attribute(node, "parameterRef")?;
        let Some((id, member_path)) = self.find_parameter(node, path) else {
            return self.local_reference(node, path, is_calibrated);
        };
        // A decoder remembers the values of only those parameters that are noted here.
        self.referenced_parameters.borrow_mut().insert(id);
        let reference = Reference {
            parameter: Some(id),
            name: self.names.unique_name(Category::Parameter, id),
            members: split_members(member_path),
            is_calibrated,
        };
        // The labels are not needed here. The call is made because it fails if the parameter lacks
        // the members that the path names.
        self.labels_of(node, &reference)?;
        Ok(reference)
    }

    /// Finds the longest start of `path` that names a parameter. Gives that parameter, and the rest
    /// of the path, which names a member of it.
    fn find_parameter<'path>(
        &self,
        node: Node<'a>,
        path: &'path str,
    ) -> Option<(ParameterId, &'path str)> {
        let separators = path
            .rmatch_indices(MEMBER_SEPARATORS)
            .map(|(offset, _)| offset);
        for end in std::iter::once(path.len())
            .chain(separators)
            .take(MAX_DEPTH)
        {
            let (parameter_path, member_path) = path.split_at(end);
            if let Some(id) = self.names.find(Category::Parameter, node, parameter_path) {
                return Some((id, member_path));
            }
        }
        None
    }

    /// A reference to an argument or an earlier member, which is looked up by name when it is used.
    fn local_reference(
        &self,
        node: Node<'a>,
        path: &str,
        is_calibrated: bool,
    ) -> Result<Reference> {
        if !node
            .ancestors()
            .any(|ancestor| LOCAL_SCOPES.contains(&tag(ancestor)))
        {
            return Err(self
                .xml
                .error(node, format!("there is no parameter `{}`", shown(path))));
        }
        let last_part = path.rsplit('/').next().unwrap_or(path);
        let (name, member_path) = last_part.split_once('.').unwrap_or((last_part, ""));
        Ok(Reference {
            parameter: None,
            name: name.into(),
            members: split_members(member_path),
            is_calibrated,
        })
    }

    /// Reads an element that holds a number, or an element that says how to find one.
    pub(super) fn size_in(&self, holder: Node<'a>) -> Result<Size> {
        match elements(holder).next() {
            Some(node) => self.size(node),
            None => Ok(Size::Fixed(self.parse_integer(holder, text(holder))?)),
        }
    }

    pub(super) fn size(&self, node: Node<'a>) -> Result<Size> {
        match tag(node) {
            "FixedValue" => Ok(Size::Fixed(self.parse_integer(node, text(node))?)),
            "DynamicValue" => self.dynamic_size(node),
            "DiscreteLookupList" => self.lookup_size(node),
            _ => Err(self.xml.unsupported(node)),
        }
    }

    fn dynamic_size(&self, node: Node<'a>) -> Result<Size> {
        const PARTS: &[&str] = &[
            "ParameterInstanceRef",
            "ArgumentInstanceRef",
            "LinearAdjustment",
        ];
        self.xml.allow_only(node, &[PARTS])?;
        let source = match child(node, "ArgumentInstanceRef") {
            Some(argument) => argument,
            None => self.xml.required_child(node, "ParameterInstanceRef")?,
        };
        let mut slope = 1.0;
        let mut intercept = 0.0;
        if let Some(adjustment) = child(node, "LinearAdjustment") {
            slope = self
                .xml
                .optional_number(adjustment, "slope")?
                .unwrap_or(slope);
            intercept = self
                .xml
                .optional_number(adjustment, "intercept")?
                .unwrap_or(intercept);
        }
        Ok(Size::Dynamic {
            source: self.reference(source)?,
            slope,
            intercept,
        })
    }

    fn lookup_size(&self, node: Node<'a>) -> Result<Size> {
        let default_size = self.xml.optional_number(node, "defaultValue")?;
        let mut choices = Vec::new();
        for lookup in elements(node) {
            let condition = self.condition_in(lookup)?;
            choices.push((condition, self.required_integer(lookup, "value")?));
        }
        if let Some(default_size) = default_size {
            let always = Condition::All(Vec::new());
            choices.push((always, default_size));
        }
        Ok(Size::Lookup(choices))
    }

    /// Reads an element that holds conditions, all of which must hold.
    pub(super) fn condition_in(&self, holder: Node<'a>) -> Result<Condition> {
        let depth = 0;
        self.conditions_in(holder, depth).map(Condition::All)
    }

    /// Reads the conditions in the child of `node` that has this name, if there is one.
    pub(super) fn optional_condition(
        &self,
        node: Node<'a>,
        holder_name: &str,
    ) -> Result<Option<Condition>> {
        child(node, holder_name)
            .map(|holder| self.condition_in(holder))
            .transpose()
    }

    fn conditions_in(&self, holder: Node<'a>, depth: usize) -> Result<Vec<Condition>> {
        elements(holder)
            .map(|node| self.condition(node, depth))
            .collect()
    }

    /// Reads a comparison, or a list or an expression of them, which lies within `depth` others.
    pub(super) fn condition(&self, node: Node<'a>, depth: usize) -> Result<Condition> {
        if depth == MAX_DEPTH {
            return Err(self
                .xml
                .error(node, format!("conditions may nest {MAX_DEPTH} deep")));
        }
        match tag(node) {
            "ComparisonList" | "BooleanExpression" | "ANDedConditions" => {
                self.conditions_in(node, depth + 1).map(Condition::All)
            }
            "ORedConditions" => self.conditions_in(node, depth + 1).map(Condition::Any),
            "Comparison" => self.comparison_in_attributes(node).map(Condition::Compare),
            "Condition" => self.comparison_in_elements(node).map(Condition::Compare),
            _ => Err(self.xml.unsupported(node)),
        }
    }

    /// Reads a `<Comparison>`.
    fn comparison_in_attributes(&self, node: Node<'a>) -> Result<Comparison> {
        let operator = self.operator(node, node.attribute("comparisonOperator").unwrap_or("=="))?;
        let reference_node = child(node, "ArgumentInstanceRef")
            .or(child(node, "ParameterInstanceRef"))
            .unwrap_or(node);
        let left = self.reference(reference_node)?;
        let literal = self.xml.required_attribute(node, "value")?;
        self.comparison_with_literal(node, left, operator, literal)
    }

    /// Reads a `<Condition>`.
    fn comparison_in_elements(&self, node: Node<'a>) -> Result<Comparison> {
        let parts: Vec<Node> = elements(node).collect();
        let [left, operator, right] = parts[..] else {
            let message = "a <Condition> is a reference, an operator, and a value or a reference";
            return Err(self.xml.error(node, message));
        };
        let left = self.reference(left)?;
        let operator = self.operator(operator, text(operator))?;
        if tag(right) == "Value" {
            return self.comparison_with_literal(node, left, operator, text(right));
        }
        Ok(Comparison {
            left,
            operator,
            right: Comparand::Reference(self.reference(right)?),
        })
    }

    fn comparison_with_literal(
        &self,
        node: Node<'a>,
        mut left: Reference,
        operator: Operator,
        literal: &str,
    ) -> Result<Comparison> {
        let labels = self.labels_of(node, &left)?;
        let number = Value::parse_number(literal);
        if left.is_calibrated && !labels.is_empty() && !labels.contains(&literal) {
            if number.is_none() {
                let message = format!("`{}` has no label `{}`", left.name, shown(literal));
                return Err(self.xml.error(node, message));
            }
            // A number that is none of an enumeration's labels stands for a code.
            left.is_calibrated = false;
        }
        let right = Comparand::Literal {
            text: literal.into(),
            number,
        };
        Ok(Comparison {
            left,
            operator,
            right,
        })
    }

    fn operator(&self, node: Node, symbol: &str) -> Result<Operator> {
        Operator::from_symbol(symbol.trim()).ok_or_else(|| {
            self.xml.error(
                node,
                format!("the operator `{}` is not supported", shown(symbol)),
            )
        })
    }

    /// Reads an element whose attributes give the ends of a range.
    pub(super) fn interval(&self, node: Node) -> Result<Interval> {
        Ok(Interval {
            min: self.bound(node, "minInclusive", "minExclusive")?,
            max: self.bound(node, "maxInclusive", "maxExclusive")?,
        })
    }

    fn bound(
        &self,
        node: Node,
        inclusive_attribute: &str,
        exclusive_attribute: &str,
    ) -> Result<Bound<f64>> {
        let inclusive = self.optional_limit(node, inclusive_attribute)?;
        let exclusive = self.optional_limit(node, exclusive_attribute)?;
        match (inclusive, exclusive) {
            (Some(limit), _) => Ok(Bound::Included(limit)),
            (None, Some(limit)) => Ok(Bound::Excluded(limit)),
            (None, None) => Ok(Bound::Unbounded),
        }
    }

    /// A limit may be in any of XTCE's notations, or infinite.
    fn optional_limit(&self, node: Node, attribute: &str) -> Result<Option<f64>> {
        match node.attribute(attribute).and_then(Value::parse_number) {
            Some(finite) => Ok(finite.number()),
            None => self.xml.optional_number(node, attribute),
        }
    }
}

fn split_members(member_path: &str) -> Vec<String> {
    member_path
        .split(MEMBER_SEPARATORS)
        .filter(|name| !name.is_empty())
        .map(String::from)
        .collect()
}
