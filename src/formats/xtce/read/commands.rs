//! Commands, each with all that it inherits.

use super::{DESCRIPTIONS, Reader, Sort};
use crate::Result;
use crate::formats::text::shown;
use crate::formats::xml::{Node, child, elements, items, tag};
use crate::formats::xtce::model::{Command, Comparand, Condition, Item, Layout, MAX_DEPTH, Origin};

const MAX_ENTRIES: usize = 100_000;

/// What a ground system does around sending a command, which changes none of its bytes.
const OPERATIONS: &[&str] = &[
    "SystemName",
    "TransmissionConstraintList",
    "DefaultSignificance",
    "ContextSignificanceList",
    "Interlock",
    "VerifierSet",
    "ParameterToSetList",
    "ParametersToSuspendAlarmsOnSet",
];

impl<'a> Reader<'a> {
    pub(super) fn commands(&self) -> Vec<Command> {
        let all = self.all[Sort::Command as usize].iter().enumerate();
        let concrete = all.filter(|(_, (_, node))| self.xml.flag(*node, "abstract") != Ok(Some(true)));
        let command = |(id, (path, node)): (usize, &(String, Node<'a>))| Command {
            name: self.name(Sort::Command, id).trim_start_matches('/').replace('/', "_"),
            path: path.clone(),
            layout: self.layout(*node),
        };
        concrete.map(command).collect()
    }

    fn layout(&self, command: Node<'a>) -> Result<Layout> {
        let (mut layout, mut lineage) = (Layout::default(), vec![command]);
        while let Some(base) = lineage.last().and_then(|&last| child(last, "BaseMetaCommand")) {
            if lineage.len() == MAX_DEPTH {
                return Err(self
                    .xml
                    .error(command, format!("the command is its own base, or has more than {MAX_DEPTH}")));
            }
            lineage.push(self.node(Sort::Command, self.follow(Sort::Command, base, "metaCommandRef")?));
        }
        for &node in lineage.iter().rev() {
            if tag(node) != "MetaCommand" {
                return Err(self.xml.unsupported(node));
            }
            self.xml
                .only(node, &[DESCRIPTIONS, OPERATIONS, &["BaseMetaCommand", "ArgumentList", "CommandContainer"]])?;
            for assignment in items(node, "BaseMetaCommand").flat_map(elements) {
                let name = self.argument_name(assignment, self.xml.needed(assignment, "argumentName")?, &layout)?;
                layout.assigned.push((name.into(), self.xml.needed(assignment, "argumentValue")?.into()));
            }
            for argument in items(node, "ArgumentList") {
                layout.arguments.push(self.member(Sort::ArgumentType, argument, "argumentTypeRef", 0)?);
            }
        }
        let container = lineage.iter().find_map(|&node| child(node, "CommandContainer"));
        let container = container.ok_or_else(|| self.xml.error(command, "the command has no <CommandContainer>"))?;
        self.flatten(container, &mut layout, 0)?;
        layout.bits = self.container_size(container)?;
        Ok(layout)
    }

    fn argument_name<'n>(&self, node: Node, name: &'n str, layout: &Layout) -> Result<&'n str> {
        let is_known = layout.arguments.iter().any(|argument| name.split('.').next() == Some(&argument.name));
        is_known.then_some(name).ok_or_else(|| self.xml.error(node, format!("there is no argument `{}`", shown(name))))
    }

    fn referred_container(&self, from: Node<'a>) -> Result<Node<'a>> {
        let of_sort = |sort| self.follow(sort, from, "containerRef").map(|id| self.node(sort, id));
        // Dictionaries often name the command for its container.
        let of_command = |_| self.xml.part(of_sort(Sort::Command)?, "CommandContainer");
        of_sort(Sort::CommandContainer).or_else(|error| of_sort(Sort::Container).or_else(of_command).map_err(|_| error))
    }

    /// Adds a container's entries, after those of its bases.
    fn flatten(&self, container: Node<'a>, layout: &mut Layout, depth: usize) -> Result<()> {
        if depth == MAX_DEPTH || layout.entries.len() > MAX_ENTRIES {
            return Err(self.xml.error(container, "the container holds itself, or far too much"));
        }
        self.container_size(container)?;
        if let Some(base) = child(container, "BaseContainer") {
            self.flatten(self.referred_container(base)?, layout, depth + 1)?;
            child(base, "RestrictionCriteria")
                .into_iter()
                .try_for_each(|it| self.restrict(it, self.condition(it)?, layout))?;
        }
        for node in items(container, "EntryList") {
            if tag(node) == "ContainerRefEntry" {
                self.xml.only(node, &[DESCRIPTIONS])?;
                // It counts as an entry, so that empty containers cannot multiply without bound.
                layout.entries.push(crate::formats::xtce::model::Entry {
                    item: Item::Fixed(Vec::new(), 0),
                    location: None,
                    repeat: None,
                    condition: None,
                });
                self.flatten(self.referred_container(node)?, layout, depth + 1)?;
                continue;
            }
            let entry = self.entry(node)?;
            if let Item::Argument(name, _) = &entry.item {
                self.argument_name(node, name, layout)?;
            }
            let mut consulted =
                entry.condition.iter().flat_map(Condition::references).filter(|it| it.parameter.is_none());
            consulted.try_for_each(|it| self.argument_name(node, &it.name, layout).map(drop))?;
            if matches!(entry.location, Some((Origin::ContainerEnd, _))) {
                return Err(self.xml.error(node, "`containerEnd` is not supported in a command"));
            }
            layout.entries.push(entry);
        }
        Ok(())
    }

    /// A command's restrictions give its parameters their values.
    fn restrict(&self, node: Node, condition: Condition, layout: &mut Layout) -> Result<()> {
        match condition {
            Condition::All(parts) => parts.into_iter().try_for_each(|part| self.restrict(node, part, layout)),
            Condition::Compare(reference, [false, true, false], Comparand::Literal(value, _)) => {
                layout.assigned.push(([vec![reference.name], reference.members].concat().join("."), value));
                Ok(())
            }
            _ => {
                Err(self.xml.error(node, "a command's <RestrictionCriteria> are supported only if they are equalities"))
            }
        }
    }
}
