//! The types of parameters and arguments, and their alarms.

use std::sync::Arc;

use super::encodings::ENCODINGS;
use super::{DESCRIPTIONS, Reader, Sort, help};
use crate::text::shown;
use crate::xml::{Node, child, elements, items, tag, text};
use crate::xtce::alarm::{Alarm, Alarms, LEVELS, Patience};
use crate::xtce::model::{MAX_DEPTH, Meaning, Member, Reference, Shape, Size, Type};
use flatsat_base::Result;

const PARTS: &[&str] = &[
    "UnitSet",
    "ToString",
    "ValidRange",
    "ValidRangeSet",
    "DefaultAlarm",
    "ContextAlarmList",
    "EnumerationList",
    "SizeRangeInCharacters",
    "MemberList",
    "DimensionList",
    "Encoding",
    "ReferenceTime",
];

/// A type, and then those that it is based on.
struct Lineage<'a>(Vec<Node<'a>>);

impl<'a> Lineage<'a> {
    fn child(&self, names: &[&str]) -> Option<Node<'a>> {
        self.0
            .iter()
            .flat_map(|&node| elements(node))
            .find(|&child| names.contains(&tag(child)))
    }

    fn items(&self, list: &str) -> impl Iterator<Item = Node<'a>> + use<'a> {
        self.child(&[list]).into_iter().flat_map(elements)
    }

    /// The first that has the attribute, or else the type itself.
    fn with(&self, attribute: &str) -> Node<'a> {
        self.0
            .iter()
            .copied()
            .find(|node| node.has_attribute(attribute))
            .unwrap_or(self.0[0])
    }

    fn attribute(&self, name: &str) -> Option<&'a str> {
        self.with(name).attribute(name)
    }
}

impl<'a> Reader<'a> {
    /// The type that an attribute of `from` names. An argument may have a parameter's.
    pub(super) fn type_of(
        &self,
        sort: Sort,
        from: Node<'a>,
        attribute: &str,
        depth: usize,
    ) -> Result<Arc<Type>> {
        let (sort, node) = self.type_node(sort, from, attribute)?;
        if depth == MAX_DEPTH {
            return Err(self.xml.error(
                from,
                format!("a type holds itself, or types nest more than {MAX_DEPTH} deep"),
            ));
        }
        let known = self.types.borrow().get(&node.id()).cloned();
        known.unwrap_or_else(|| {
            let read = self.value_type(sort, node, depth).map(Arc::new);
            self.types.borrow_mut().insert(node.id(), read.clone());
            read
        })
    }

    fn type_node(&self, sort: Sort, from: Node<'a>, attribute: &str) -> Result<(Sort, Node<'a>)> {
        let of_sort = |sort| {
            self.follow(sort, from, attribute)
                .map(|id| (sort, self.node(sort, id)))
        };
        of_sort(sort).or_else(|error| of_sort(Sort::ParameterType).map_err(|_| error))
    }

    pub(super) fn member(
        &self,
        sort: Sort,
        node: Node<'a>,
        attribute: &str,
        depth: usize,
    ) -> Result<Member> {
        Ok(Member {
            name: self.xml.needed(node, "name")?.into(),
            help: help(node),
            value_type: self.type_of(sort, node, attribute, depth)?,
            initial: node.attribute("initialValue").map(Into::into),
        })
    }

    fn lineage(&self, sort: Sort, node: Node<'a>) -> Result<Lineage<'a>> {
        let mut lineage = Lineage(vec![node]);
        while let Some(&last) = lineage
            .0
            .last()
            .filter(|last| last.has_attribute("baseType"))
        {
            if lineage.0.len() == MAX_DEPTH {
                return Err(self.xml.error(node, "the type is based on itself"));
            }
            lineage.0.push(self.type_node(sort, last, "baseType")?.1);
        }
        Ok(lineage)
    }

    /// The labels that a parameter, or a member of it, can have. It fails if `from` names a member that there is not.
    ///
    /// It reads no type whole, as a type may refer to its own parameter.
    pub(super) fn labels(&self, from: Node<'a>, reference: &Reference) -> Result<Vec<&'a str>> {
        let Some(id) = reference.parameter else {
            return Ok(Vec::new());
        };
        let sort = Sort::ParameterType;
        let of = |holder, attribute| self.lineage(sort, self.type_node(sort, holder, attribute)?.1);
        let Ok(mut lineage) = of(self.node(Sort::Parameter, id), "parameterTypeRef") else {
            return Ok(Vec::new());
        };
        for name in &reference.members {
            let member = lineage
                .items("MemberList")
                .find(|it| it.attribute("name") == Some(name));
            let lacking = || {
                self.xml.error(
                    from,
                    format!("`{}` has no member `{}`", reference.name, shown(name)),
                )
            };
            lineage = of(member.ok_or_else(lacking)?, "typeRef")?;
        }
        Ok(lineage
            .items("EnumerationList")
            .filter_map(|it| it.attribute("label"))
            .collect())
    }

    fn value_type(&self, sort: Sort, node: Node<'a>, depth: usize) -> Result<Type> {
        let lineage = self.lineage(sort, node)?;
        lineage
            .0
            .iter()
            .try_for_each(|&node| self.xml.only(node, &[DESCRIPTIONS, ENCODINGS, PARTS]))?;
        // XTCE 1.1 has `ArgumementArrayType` and `RelativeTimeAgumentType`.
        let shape = match tag(node) {
            name if name.contains("Array") => {
                let sizes = lineage
                    .child(&["DimensionList"])
                    .map_or(Ok(Vec::new()), |list| self.dimensions(list))?;
                Shape::Array(
                    self.type_of(
                        sort,
                        lineage.with("arrayTypeRef"),
                        "arrayTypeRef",
                        depth + 1,
                    )?,
                    sizes,
                )
            }
            name if name.starts_with("Aggregate") => {
                let members = lineage
                    .items("MemberList")
                    .map(|it| self.member(sort, it, "typeRef", depth + 1));
                Shape::Aggregate(members.collect::<Result<_>>()?)
            }
            _ => {
                let of_time = || {
                    lineage
                        .items("Encoding")
                        .find(|&it| ENCODINGS.contains(&tag(it)))
                };
                let lacking = || {
                    self.xml.error(
                        node,
                        format!(
                            "the type `{}` has no encoding",
                            shown(node.attribute("name").unwrap_or_default())
                        ),
                    )
                };
                let encoding = lineage
                    .child(ENCODINGS)
                    .or_else(of_time)
                    .ok_or_else(lacking);
                let meaning = self.meaning(&lineage)?;
                Shape::Scalar(encoding.and_then(|it| self.encoding(it, &meaning)), meaning)
            }
        };
        let ranges = Vec::from_iter(
            lineage
                .child(&["ValidRange"])
                .into_iter()
                .chain(lineage.items("ValidRangeSet")),
        );
        let holders = ranges.iter().flat_map(|range| range.ancestors().take(3));
        let applies = holders.flat_map(|it| {
            ["validRangeAppliesToCalibrated", "rangeAppliesToCalibrated"]
                .map(|name| self.xml.flag(it, name))
        });
        Ok(Type {
            shape,
            unit: Vec::from_iter(lineage.items("UnitSet").map(text)).join(" "),
            initial: lineage.attribute("initialValue").map(Into::into),
            valid: ranges
                .iter()
                .map(|&range| self.interval(range))
                .collect::<Result<_>>()?,
            valid_is_raw: applies.collect::<Result<Vec<_>>>()?.contains(&Some(false)),
            alarms: lineage
                .child(&["DefaultAlarm", "ContextAlarmList"])
                .map(|_| self.alarms(&lineage)),
        })
    }

    pub(super) fn dimensions(&self, list: Node<'a>) -> Result<Vec<Size>> {
        let dimension = |node: Node<'a>| {
            if tag(node) == "Size" {
                return self.size(node);
            }
            let [first, last] =
                ["StartingIndex", "EndingIndex"].map(|name| self.size(self.xml.part(node, name)?));
            match (first?, last?) {
                (Size::Fixed(first), Size::Fixed(last)) => {
                    Ok(Size::Fixed(last.saturating_sub(first).saturating_add(1)))
                }
                (
                    Size::Fixed(first),
                    Size::Dynamic {
                        of,
                        slope,
                        intercept,
                    },
                ) => Ok(Size::Dynamic {
                    of,
                    slope,
                    intercept: intercept - first as f64 + 1.0,
                }),
                _ => Err(self.xml.error(
                    node,
                    "a <Dimension> must start at a fixed index, and end at a fixed or dynamic one",
                )),
            }
        };
        if elements(list).count() > MAX_DEPTH {
            return Err(self
                .xml
                .error(list, format!("an array may have {MAX_DEPTH} dimensions")));
        }
        elements(list).map(dimension).collect()
    }

    fn meaning(&self, lineage: &Lineage<'a>) -> Result<Meaning> {
        let node = lineage.0[0];
        let word = |name, default: &str| lineage.attribute(name).unwrap_or(default).to_owned();
        Ok(
            match tag(node)
                .trim_end_matches("ParameterType")
                .trim_end_matches("ArgumentType")
            {
                "Integer" => Meaning::Integer {
                    is_signed: self
                        .xml
                        .flag(lineage.with("signed"), "signed")?
                        .unwrap_or(true),
                },
                "Float" => Meaning::Float,
                "Enumerated" => {
                    let label = |it: Node<'a>| {
                        let first = self.xml.needed(it, "value")?;
                        let codes = self.integer(it, first)?
                            ..=self.integer(it, it.attribute("maxValue").unwrap_or(first))?;
                        Ok((codes, self.xml.needed(it, "label")?.into()))
                    };
                    Meaning::Enumerated(
                        lineage
                            .items("EnumerationList")
                            .map(label)
                            .collect::<Result<_>>()?,
                    )
                }
                "Boolean" => Meaning::Boolean([
                    word("zeroStringValue", "False"),
                    word("oneStringValue", "True"),
                ]),
                "String" => Meaning::Text {
                    characters: lineage
                        .child(&["SizeRangeInCharacters"])
                        .map(|it| self.interval(it))
                        .transpose()?,
                    pattern: lineage
                        .attribute("restrictionPattern")
                        .map(|pattern| regex_lite::Regex::new(&format!("^(?:{pattern})$")))
                        .transpose()
                        .map_err(|cause| {
                            self.xml.error(
                                node,
                                format!("this `restrictionPattern` is not supported: {cause}"),
                            )
                        })?,
                },
                "Binary" => Meaning::Binary,
                "AbsoluteTime" | "RelativeTime" | "RelativeTimeAgumentType" => {
                    let number = |name| {
                        lineage
                            .child(&["Encoding"])
                            .map_or(Ok(None), |it| self.xml.number(it, name))
                    };
                    Meaning::Time {
                        scale: number("scale")?.unwrap_or(1.0),
                        offset: number("offset")?.unwrap_or(0.0),
                    }
                }
                _ => return Err(self.xml.unsupported(node)),
            },
        )
    }

    fn alarms(&self, lineage: &Lineage<'a>) -> Result<Alarms> {
        let alarm = |node: Node<'a>| {
            Ok((
                child(node, "ContextMatch")
                    .map(|it| self.condition(it))
                    .transpose()?,
                self.alarm(node)?,
            ))
        };
        lineage
            .items("ContextAlarmList")
            .chain(lineage.child(&["DefaultAlarm"]))
            .map(alarm)
            .collect::<Result<_>>()
            .map(Alarms)
    }

    fn alarm(&self, node: Node<'a>) -> Result<Alarm> {
        self.xml.only(
            node,
            &[
                DESCRIPTIONS,
                &["ContextMatch", "StaticAlarmRanges", "EnumerationAlarmList"],
            ],
        )?;
        let level = |node: Node, name: &str| match LEVELS
            .iter()
            .position(|own| own.eq_ignore_ascii_case(name))
        {
            None if name != "normal" => Err(self
                .xml
                .error(node, format!("`{}` is no level of alarm", shown(name)))),
            level => Ok(level),
        };
        let is_inside = child(node, "StaticAlarmRanges").and_then(|it| it.attribute("rangeForm"))
            == Some("inside");
        let range = |it: Node<'a>| {
            Ok((
                level(it, tag(it).trim_end_matches("Range"))?.unwrap_or(0),
                self.interval(it)?,
                is_inside,
            ))
        };
        let label = |it: Node<'a>| {
            let label = it
                .attribute("enumerationValue")
                .map_or_else(|| self.xml.needed(it, "enumerationLabel"), Ok)?;
            Ok((label.into(), level(it, self.xml.needed(it, "alarmLevel")?)?))
        };
        // XTCE 1.2, `AlarmType`: without `minConformance`, it takes as many values to clear an alarm as to raise it.
        let to_raise = self.xml.number(node, "minViolations")?.unwrap_or(1);
        let to_clear = self.xml.number(node, "minConformance")?.unwrap_or(to_raise);
        Ok(Alarm {
            ranges: items(node, "StaticAlarmRanges")
                .filter(|&it| !DESCRIPTIONS.contains(&tag(it)))
                .map(range)
                .collect::<Result<_>>()?,
            labels: items(node, "EnumerationAlarmList")
                .map(label)
                .collect::<Result<_>>()?,
            other_labels: level(
                node,
                node.attribute("defaultAlarmLevel").unwrap_or("normal"),
            )?,
            patience: Patience { to_raise, to_clear },
        })
    }
}
