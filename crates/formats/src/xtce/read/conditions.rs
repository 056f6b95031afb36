//! References to values, and the sizes, conditions and ranges made of them.

use std::ops::Bound;

use super::{Reader, Sort};
use crate::text::shown;
use crate::xml::{Node, child, elements, tag, text};
use crate::xtce::Value;
use crate::xtce::model::{Comparand, Condition, Interval, MAX_DEPTH, Reference, Size};
use flatsat_base::Result;

/// What Yamcs writes where the schema wants a size, and a string's own end gives it.
pub const NO_SIZE: &str = "_yamcs_ignore";

impl<'a> Reader<'a> {
    pub(super) fn reference(&self, node: Node<'a>) -> Result<Reference> {
        if self
            .xml
            .number(node, "instance")?
            .is_some_and(|instance: i64| instance != 0)
        {
            return Err(self
                .xml
                .error(node, "an `instance` other than 0 is not supported"));
        }
        let is_calibrated = self.xml.flag(node, "useCalibratedValue")?.unwrap_or(true);
        let (argument, written) = (
            node.attribute("argumentRef"),
            node.attribute("parameterRef"),
        );
        let path = argument
            .or(written)
            .map_or_else(|| self.xml.needed(node, "parameterRef"), Ok)?;
        // A member follows a dot, or in XTCE 1.1 a slash.
        let ends = path
            .match_indices(['.', '/'])
            .map(|(at, _)| at)
            .chain([path.len()])
            .rev()
            .take(MAX_DEPTH);
        let mut found = ends
            .filter(|_| argument.is_none())
            .filter_map(|end| Some((self.find(Sort::Parameter, node, &path[..end])?, end)));
        let (parameter, name, members) = match found.next() {
            Some((id, end)) => (Some(id), self.name(Sort::Parameter, id), &path[end..]),
            None => {
                let name = path.rsplit('/').next().unwrap_or(path);
                let (name, members) = name.split_once('.').unwrap_or((name, ""));
                let is_local = |it: Node<'a>| {
                    matches!(
                        tag(it),
                        "CommandMetaData"
                            | "ArrayParameterType"
                            | "Variable"
                            | "BinaryDataEncoding"
                    )
                };
                if !node.ancestors().any(is_local) {
                    return Err(self
                        .xml
                        .error(node, format!("there is no parameter `{}`", shown(path))));
                }
                (None, name.into(), members)
            }
        };
        self.consulted.borrow_mut().extend(parameter);
        let members = members
            .split(['.', '/'])
            .filter(|member| !member.is_empty())
            .map(Into::into)
            .collect();
        let reference = Reference {
            parameter,
            name,
            members,
            is_calibrated,
        };
        self.labels(node, &reference).map(|_| reference)
    }

    /// A number that is none of an enumeration's labels stands for its code.
    fn against(
        &self,
        node: Node<'a>,
        mut reference: Reference,
        operator: [bool; 3],
        text: &str,
    ) -> Result<Condition> {
        let (labels, number) = (self.labels(node, &reference)?, Value::number_in(text));
        if reference.is_calibrated && !labels.is_empty() && !labels.contains(&text) {
            if number.is_none() {
                return Err(self.xml.error(
                    node,
                    format!("`{}` has no label `{}`", reference.name, shown(text)),
                ));
            }
            reference.is_calibrated = false;
        }
        Ok(Condition::Compare(
            reference,
            operator,
            Comparand::Literal(text.into(), number),
        ))
    }

    /// The number that `node` holds, or says how to find.
    pub(super) fn size(&self, node: Node<'a>) -> Result<Size> {
        match elements(node).next() {
            Some(inner) => self.size_as(inner),
            None => Ok(Size::Fixed(self.integer(node, text(node))?)),
        }
    }

    pub(super) fn size_as(&self, node: Node<'a>) -> Result<Size> {
        match tag(node) {
            "FixedValue" => Ok(Size::Fixed(self.integer(node, text(node))?)),
            "DynamicValue" => {
                self.xml.only(
                    node,
                    &[&[
                        "ParameterInstanceRef",
                        "ArgumentInstanceRef",
                        "LinearAdjustment",
                    ]],
                )?;
                let of = child(node, "ArgumentInstanceRef")
                    .map_or_else(|| self.xml.part(node, "ParameterInstanceRef"), Ok)?;
                let adjustment = |name| {
                    child(node, "LinearAdjustment").map_or(Ok(None), |it| self.xml.number(it, name))
                };
                let (slope, intercept) = (
                    adjustment("slope")?.unwrap_or(1.0),
                    adjustment("intercept")?.unwrap_or(0.0),
                );
                Ok(Size::Dynamic {
                    of: self.reference(of)?,
                    slope,
                    intercept,
                })
            }
            "DiscreteLookupList" => {
                let lookup = |it| {
                    Ok((
                        self.condition(it)?,
                        self.integer(it, self.xml.needed(it, "value")?)?,
                    ))
                };
                let default = self
                    .xml
                    .number(node, "defaultValue")?
                    .map(|size| Ok((Condition::All(Vec::new()), size)));
                elements(node)
                    .map(lookup)
                    .chain(default)
                    .collect::<Result<_>>()
                    .map(Size::Chosen)
            }
            _ => Err(self.xml.unsupported(node)),
        }
    }

    pub(super) fn integer<T: TryFrom<i128>>(&self, node: Node, text: &str) -> Result<T> {
        let integer = Value::number_in(text).and_then(|number| number.integer()?.try_into().ok());
        integer.ok_or_else(|| {
            self.xml.error(
                node,
                format!("`{}` is no fit integer for <{}>", shown(text), tag(node)),
            )
        })
    }

    /// The criteria that `node` holds.
    pub(super) fn condition(&self, node: Node<'a>) -> Result<Condition> {
        self.parts(node, 0).map(Condition::All)
    }

    fn parts(&self, node: Node<'a>, depth: usize) -> Result<Vec<Condition>> {
        elements(node)
            .map(|part| self.criterion(part, depth))
            .collect()
    }

    /// A comparison, or a list or an expression of them.
    pub(super) fn criterion(&self, part: Node<'a>, depth: usize) -> Result<Condition> {
        match tag(part) {
            _ if depth == MAX_DEPTH => Err(self
                .xml
                .error(part, format!("conditions may nest {MAX_DEPTH} deep"))),
            "ComparisonList" | "BooleanExpression" | "ANDedConditions" => {
                self.parts(part, depth + 1).map(Condition::All)
            }
            "ORedConditions" => self.parts(part, depth + 1).map(Condition::Any),
            "Comparison" => {
                let operator =
                    self.operator(part, part.attribute("comparisonOperator").unwrap_or("=="))?;
                let reference = self.reference(
                    child(part, "ArgumentInstanceRef")
                        .or(child(part, "ParameterInstanceRef"))
                        .unwrap_or(part),
                )?;
                self.against(part, reference, operator, self.xml.needed(part, "value")?)
            }
            "Condition" => match elements(part).collect::<Vec<_>>()[..] {
                [first, operator, second] => {
                    let (reference, operator) = (
                        self.reference(first)?,
                        self.operator(operator, text(operator))?,
                    );
                    match tag(second) {
                        "Value" => self.against(part, reference, operator, text(second)),
                        _ => Ok(Condition::Compare(
                            reference,
                            operator,
                            Comparand::Other(self.reference(second)?),
                        )),
                    }
                }
                _ => Err(self.xml.error(
                    part,
                    "a <Condition> is a reference, an operator, and a value or a reference",
                )),
            },
            _ => Err(self.xml.unsupported(part)),
        }
    }

    fn operator(&self, node: Node, operator: &str) -> Result<[bool; 3]> {
        Ok(match operator.trim() {
            "==" => [false, true, false],
            "!=" => [true, false, true],
            "<" => [true, false, false],
            "<=" => [true, true, false],
            ">" => [false, false, true],
            ">=" => [false, true, true],
            _ => {
                return Err(self.xml.error(
                    node,
                    format!("the operator `{}` is not supported", shown(operator)),
                ));
            }
        })
    }

    pub(super) fn interval(&self, node: Node) -> Result<Interval> {
        let end = |included, excluded| -> Result<_> {
            let number = |name| {
                node.attribute(name).map(|it| {
                    Value::number_in(it)
                        .and_then(|it| it.number())
                        .map_or_else(|| self.xml.parsed(node, it), Ok)
                })
            };
            let bound = number(included).transpose()?.map(Bound::Included);
            Ok(bound
                .or(number(excluded).transpose()?.map(Bound::Excluded))
                .unwrap_or(Bound::Unbounded))
        };
        Ok(Interval(
            end("minInclusive", "minExclusive")?,
            end("maxInclusive", "maxExclusive")?,
        ))
    }
}
