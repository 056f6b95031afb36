//! Spies: probes on instructions, interrupts, accesses and messages. They flag what they are after, so that all else
//! keeps to the fast path.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::cell::{Live, Local, Plan};
use super::element::{Element, ElementId};
use super::log::{Entry, ProbeId};
use super::memory::{READ_WATCHED, WATCHED};
use super::port::{Message, PortId};
use super::variable::{At, Handle, Source, Value};

/// Ranges of addresses, in order, of which no two touch.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Addresses(Vec<Range<u32>>);

impl Addresses {
    pub fn all() -> Self {
        std::iter::once(0..u32::MAX).collect()
    }

    pub fn one(address: u32) -> Self {
        std::iter::once(address..address.saturating_add(1)).collect()
    }

    pub fn ranges(&self) -> &[Range<u32>] {
        &self.0
    }

    pub fn contains(&self, address: u32) -> bool {
        self.0
            .get(self.0.partition_point(|range| range.end <= address))
            .is_some_and(|range| range.start <= address)
    }

    /// These addresses and the others.
    #[must_use]
    pub fn with(&self, others: &Self) -> Self {
        self.0.iter().chain(&others.0).cloned().collect()
    }

    /// These addresses, except the others.
    #[must_use]
    pub fn without(&self, others: &Self) -> Self {
        self.others(u32::MAX).with(others).others(u32::MAX)
    }

    /// Those below `end` that are not among these.
    #[must_use]
    pub fn others(&self, end: u32) -> Self {
        let starts = std::iter::once(0).chain(self.0.iter().map(|range| range.end));
        starts
            .zip(self.0.iter().map(|range| range.start).chain([end]))
            .map(|(a, b)| a..b.min(end))
            .collect()
    }
}

impl FromIterator<Range<u32>> for Addresses {
    fn from_iter<I: IntoIterator<Item = Range<u32>>>(ranges: I) -> Self {
        let mut ranges: Vec<_> = ranges
            .into_iter()
            .filter(|range| !range.is_empty())
            .collect();
        ranges.sort_by_key(|range| range.start);
        ranges.dedup_by(|next, kept| {
            let touches = next.start <= kept.end;
            kept.end = if touches {
                kept.end.max(next.end)
            } else {
                kept.end
            };
            touches
        });
        Self(ranges)
    }
}

/// What a spy on an element is after.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Interest {
    /// A processor's instructions, at the addresses that its program uses.
    Instructions(Addresses),
    Interrupts,
    /// Anyone's accesses to a memory or a device, at its own addresses. A fetch is a read.
    Accesses {
        addresses: Addresses,
        reads: bool,
        writes: bool,
    },
    /// What is sent or arrives on a port, or on any.
    Messages(Option<PortId>),
    /// What the element announces with [`super::Context::announce`].
    Announcements,
}

/// An [`Interest`] without its details, by which most occurrences are passed over at once.
#[derive(Clone, Copy)]
pub(super) enum Sort {
    Instructions,
    Accesses,
    Messages,
    Other,
}

impl Interest {
    pub(super) fn sort(&self) -> Sort {
        match self {
            Self::Instructions(_) => Sort::Instructions,
            Self::Accesses { .. } => Sort::Accesses,
            Self::Messages(_) => Sort::Messages,
            Self::Interrupts | Self::Announcements => Sort::Other,
        }
    }
}

/// What a spy saw.
#[derive(Clone, Debug, PartialEq)]
pub enum Occurrence {
    /// An instruction is about to run, after `count` others. `code` is its first units, where its address is physical.
    Instruction {
        address: u32,
        count: u64,
        code: Option<[u16; 8]>,
    },
    /// An interrupt has been taken, before the instruction at `address`.
    Interrupt {
        number: u16,
        address: u32,
    },
    Read {
        by: ElementId,
        address: u32,
        size: u8,
        value: u64,
    },
    /// Only a memory has an `old` value.
    Write {
        by: ElementId,
        address: u32,
        size: u8,
        value: u64,
        old: Option<u64>,
    },
    /// `counts` are the sender's own for the copies that cross, by which [`super::Cause::Arrival`] names them.
    Sent {
        port: PortId,
        message: Message,
        counts: Range<u64>,
    },
    Arrived {
        port: PortId,
        message: Message,
    },
    Announcement,
}

/// An occurrence, with the variables that the spy takes along.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ProbeRecord {
    pub occurrence: Occurrence,
    /// As an instruction finds them, and as anything else leaves them. `None` for a variable of another cell.
    pub values: Vec<Option<Value>>,
}

pub(super) struct Spy {
    pub element: ElementId,
    pub interest: Interest,
    pub captures: Vec<Handle>,
}

impl Spy {
    fn wants(&self, occurrence: &Occurrence) -> bool {
        match (&self.interest, occurrence) {
            (Interest::Instructions(addresses), Occurrence::Instruction { address, .. })
            | (
                Interest::Accesses {
                    addresses,
                    reads: true,
                    ..
                },
                Occurrence::Read { address, .. },
            )
            | (
                Interest::Accesses {
                    addresses,
                    writes: true,
                    ..
                },
                Occurrence::Write { address, .. },
            ) => addresses.contains(*address),
            (
                Interest::Messages(own),
                Occurrence::Sent { port, .. } | Occurrence::Arrived { port, .. },
            ) => own.is_none_or(|own| own == *port),
            (Interest::Interrupts, Occurrence::Interrupt { .. })
            | (Interest::Announcements, Occurrence::Announcement) => true,
            _ => false,
        }
    }
}

/// A spy in its cell.
#[derive(Clone)]
pub(super) struct Posted {
    pub id: ProbeId,
    pub local: Local,
    pub spy: Arc<Spy>,
}

impl Live {
    /// Sets or clears the trap flags that a spy needs.
    pub fn trap_for(&mut self, plan: &Plan, Posted { local, spy, .. }: &Posted, on: bool) {
        let (member, region) = (&plan.members[*local], plan.members[*local].region);
        let (addresses, flags) = match &spy.interest {
            Interest::Instructions(addresses) => (addresses, READ_WATCHED),
            Interest::Accesses {
                addresses,
                reads,
                writes,
            } => (
                addresses,
                u8::from(*reads) * READ_WATCHED + u8::from(*writes) * WATCHED,
            ),
            _ => return,
        };
        // A page of a paged program can lie in any page of memory.
        let page = member
            .spec
            .page
            .map_or(region.size.max(1), |page| page as usize);
        let within_page = |range: &Range<u32>| match member.spec.page {
            Some(page) if range.start % page + range.len().min(page as usize) as u32 > page => {
                0..page
            }
            Some(page) => {
                range.start % page..range.start % page + range.len().min(page as usize) as u32
            }
            None => range.start..range.end.min(region.size as u32),
        };
        for range in addresses
            .ranges()
            .iter()
            .map(within_page)
            .collect::<Addresses>()
            .ranges()
        {
            for first in (0..region.size).step_by(page) {
                self.memory.set_flag(
                    region.part(first + range.start as usize..first + range.end as usize),
                    flags,
                    on,
                );
            }
        }
    }

    /// Logs an occurrence for each spy on the element that wants it. `running` is that element, if it is a processor
    /// about to run an instruction.
    #[cold]
    pub fn spied(
        &mut self,
        plan: &Plan,
        local: Local,
        occurrence: &Occurrence,
        running: Option<&dyn Element>,
    ) {
        for position in 0..self.probes.spies.len() {
            let Posted {
                id: probe,
                local: own,
                ref spy,
            } = self.probes.spies[position];
            if own != local || !spy.wants(occurrence) {
                continue;
            }
            let values = running.map_or(Vec::new(), |running| {
                self.capture(plan, spy, Some((local, running)))
            });
            if running.is_none() && !spy.captures.is_empty() {
                // The element at work can be read only when it has returned.
                self.probes.uncaptured.push((self.log.len(), position));
                self.limit = 0;
            }
            let sight = Box::new(ProbeRecord {
                occurrence: occurrence.clone(),
                values,
            });
            self.record(
                plan.members[local].id,
                Entry::Occurrence {
                    probe,
                    record: sight,
                },
            );
        }
    }

    /// Gives the sights of the event that has just ended their values.
    #[cold]
    pub fn finish_sights(&mut self, plan: &Plan) {
        while let Some((record, spy)) = self.probes.uncaptured.pop() {
            let values = self.capture(plan, &self.probes.spies[spy].spy, None);
            if let Entry::Occurrence { record: sight, .. } = &mut self.log[record].entry {
                sight.values = values;
            }
        }
    }

    fn capture(
        &self,
        plan: &Plan,
        spy: &Spy,
        running: Option<(Local, &dyn Element)>,
    ) -> Vec<Option<Value>> {
        let value = |handle: &Handle| {
            let local = plan
                .members
                .binary_search_by_key(&handle.element, |member| member.id)
                .ok()?;
            let variable = &plan.members[local].spec.variables[handle.variable];
            Some(match (running, &variable.source) {
                (Some((own, element)), Source::Element { get, .. }) if own == local => variable
                    .gather(handle.index, |index| {
                        get(
                            element,
                            At {
                                index,
                                now: self.now,
                            },
                        )
                    }),
                _ => self.peek(plan, local, *handle, self.now),
            })
        };
        spy.captures.iter().map(value).collect()
    }
}
