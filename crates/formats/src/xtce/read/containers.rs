//! Containers and their entries.

use super::{DESCRIPTIONS, Reader, Sort};
use crate::xml::{Node, child, items, tag};
use crate::xtce::bits::from_hexadecimal;
use crate::xtce::model::{Container, Entry, Item, MAX_DEPTH, Origin, Parameter, Size};
use flatsat_base::Result;

impl<'a> Reader<'a> {
    /// It marks the parameters that they hold.
    pub(super) fn containers(&self, parameters: &mut [Parameter]) -> Result<Vec<Container>> {
        let ids = 0..self.all[Sort::Container as usize].len();
        let mut all = ids
            .clone()
            .map(|id| self.container(id))
            .collect::<Result<Vec<_>>>()?;
        for id in ids {
            if std::iter::successors(Some(id), |&id| all[id].base)
                .nth(MAX_DEPTH)
                .is_some()
            {
                let cause = format!("the container is its own base, or has more than {MAX_DEPTH}");
                return Err(self.xml.error(self.node(Sort::Container, id), cause));
            }
            all[id]
                .base
                .into_iter()
                .for_each(|base| all[base].heirs.push(id));
            for position in 0..all[id].entries.len() {
                match all[id].entries[position] {
                    Ok(Entry {
                        item: Item::Container(inner),
                        ..
                    }) => all[inner].is_included = true,
                    Ok(Entry {
                        item: Item::Parameter(parameter, _),
                        ..
                    }) => parameters[parameter].is_sent = true,
                    _ => {}
                }
            }
        }
        Ok(all)
    }

    fn container(&self, id: usize) -> Result<Container> {
        let node = self.node(Sort::Container, id);
        let (base, bits) = (child(node, "BaseContainer"), self.container_size(node));
        let entries = items(node, "EntryList").map(|entry| match tag(entry) {
            "ContainerRefEntry" => self.placed(
                entry,
                Item::Container(self.follow(Sort::Container, entry, "containerRef")?),
            ),
            "ParameterRefEntry" | "ArrayParameterRefEntry" => self.entry(entry),
            _ => Err(self.xml.unsupported(entry)),
        });
        Ok(Container {
            name: self.name(Sort::Container, id),
            is_abstract: self.xml.flag(node, "abstract")?.unwrap_or(false),
            base: base
                .map(|base| self.follow(Sort::Container, base, "containerRef"))
                .transpose()?,
            restriction: base
                .and_then(|base| child(base, "RestrictionCriteria"))
                .map(|it| self.condition(it))
                .transpose(),
            heirs: Vec::new(),
            entries: bits
                .clone()
                .err()
                .map(Err)
                .into_iter()
                .chain(entries)
                .collect(),
            bits: bits.unwrap_or(None),
            is_included: false,
        })
    }

    /// It also refuses any part of the container that is not understood.
    pub(super) fn container_size(&self, node: Node<'a>) -> Result<Option<usize>> {
        let parts = [
            "EntryList",
            "BaseContainer",
            "BinaryEncoding",
            "DefaultRateInStream",
            "RateInStreamSet",
        ];
        self.xml.only(node, &[DESCRIPTIONS, &parts])?;
        let Some(encoding) = child(node, "BinaryEncoding") else {
            return Ok(None);
        };
        self.xml.only(encoding, &[&["SizeInBits"]])?;
        match child(encoding, "SizeInBits")
            .map(|it| self.size(it))
            .transpose()?
        {
            Some(Size::Fixed(bits)) => Ok(bits.try_into().ok()),
            Some(_) => Err(self.xml.error(
                encoding,
                "a container's <SizeInBits> is supported only if it is fixed",
            )),
            None => Ok(None),
        }
    }

    /// Any entry but a container.
    pub(super) fn entry(&self, node: Node<'a>) -> Result<Entry> {
        let sizes =
            child(node, "DimensionList").map_or(Ok(Vec::new()), |list| self.dimensions(list))?;
        let item = match tag(node) {
            "ParameterRefEntry" | "ArrayParameterRefEntry" => {
                Item::Parameter(self.follow(Sort::Parameter, node, "parameterRef")?, sizes)
            }
            "ArgumentRefEntry" | "ArrayArgumentRefEntry" => {
                Item::Argument(self.xml.needed(node, "argumentRef")?.into(), sizes)
            }
            "FixedValueEntry" => {
                let bytes = from_hexadecimal(self.xml.needed(node, "binaryValue")?);
                let bytes = bytes
                    .ok_or_else(|| self.xml.error(node, "`binaryValue` must be hexadecimal"))?;
                let bits = self
                    .xml
                    .number(node, "sizeInBits")?
                    .unwrap_or(8 * bytes.len());
                Item::Fixed(bytes, bits)
            }
            _ => return Err(self.xml.unsupported(node)),
        };
        self.placed(node, item)
    }

    /// The location is that of the entry's end (XTCE 1.2, `ReferenceLocationType`). Gives that of its start.
    fn back_from_end(&self, location: Node<'a>, item: &Item) -> Result<Size> {
        let is_repeated = location
            .parent()
            .is_some_and(|entry| child(entry, "RepeatEntry").is_some());
        let bits = match item {
            Item::Parameter(id, _) if !is_repeated => self.parameter(*id).value_type?.fixed_bits(),
            _ => None,
        };
        match (self.size(location)?, bits) {
            (Size::Fixed(offset), Some(bits)) => Ok(Size::Fixed(offset.saturating_add(bits))),
            _ => Err(self.xml.error(
                location,
                "`containerEnd` is supported at a fixed offset, for one parameter of fixed size",
            )),
        }
    }

    fn placed(&self, node: Node<'a>, item: Item) -> Result<Entry> {
        let parts = [
            "LocationInContainerInBits",
            "RepeatEntry",
            "IncludeCondition",
            "DimensionList",
            "TimeAssociation",
        ];
        self.xml.only(node, &[DESCRIPTIONS, &parts])?;
        let location = |it: Node<'a>| {
            let origin = match it.attribute("referenceLocation") {
                None | Some("previousEntry") => Origin::PreviousEntry,
                Some("containerStart") => Origin::ContainerStart,
                Some("containerEnd") => {
                    return Ok((Origin::ContainerEnd, self.back_from_end(it, &item)?));
                }
                Some(_) => {
                    return Err(self
                        .xml
                        .error(it, "this `referenceLocation` is not supported"));
                }
            };
            Ok((origin, self.size(it)?))
        };
        let repeat = |it: Node<'a>| -> Result<_> {
            let gap = child(it, "Offset").map_or(Ok(Size::Fixed(0)), |gap| self.size(gap))?;
            Ok((self.size(self.xml.part(it, "Count")?)?, gap))
        };
        Ok(Entry {
            location: child(node, "LocationInContainerInBits")
                .map(location)
                .transpose()?,
            repeat: child(node, "RepeatEntry").map(repeat).transpose()?,
            condition: child(node, "IncludeCondition")
                .map(|it| self.condition(it))
                .transpose()?,
            item,
        })
    }
}
