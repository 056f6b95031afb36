//! The view of history through which it is searched, and the replays on which all searches rest.
//!
//! History consists of snapshots, called *frames*, and of the inputs that the machine got between
//! them. A *replay* restores a frame and runs on with those inputs. A *probe* makes the machine log
//! something, such as the changes of a variable, as records. An *excursion* is a visit to the past,
//! after which the machine is put back.

use std::ops::Range;

use flatsat_base::time::Nanos;
use flatsat_base::{Result, refuse};
use flatsat_kernel::{Entry, Machine, ProbeId, Record};

use super::replay::{EachRecord, Unobserved};
use super::{History, InputTiming};
use crate::craft::Craft;
use crate::simulation::{Console, Simulation, check_interrupt};

/// A simulation's history, up to date and ready for questions. They are answered by replays, after
/// each of which the craft is back where it stood.
pub struct Past<'a> {
    pub(super) history: &'a mut History,
    pub(super) craft: &'a mut Craft,
    pub(super) console: &'a dyn Console,
    /// The instant from which scripts count time, on the machine's time.
    pub(super) zero: Nanos,
}

/// A search through history. History is replayed for it in *parts*, each of which reaches from one
/// snapshot to the next. The latest part is replayed first, and within a part time runs forwards.
pub(super) trait Search {
    /// Adds the probes that the search needs during one part.
    fn add_probes(&mut self, machine: &mut Machine) -> Vec<ProbeId>;

    /// Looks at a record of the part. `probes` is what [`Search::add_probes`] gave.
    fn see(&mut self, record: &Record, probes: &[ProbeId]) -> Result<()>;

    /// Is called at the end of each part. Returns true if the search has found enough, and needs no
    /// earlier part.
    fn end_part(&mut self) -> bool;
}

impl Simulation {
    /// Opens history for questions. If history is being kept but the craft has yet to run, this
    /// makes the craft's instant its start.
    pub fn past(&mut self) -> Result<Past<'_>> {
        if self.has_history() {
            self.craft.prepare()?;
            // History takes in the inputs that a script has given since the craft last ran.
            self.log_inputs(InputTiming::OnArrival)?;
        }
        let zero = self.zero();
        let Some(history) = &mut self.history else {
            refuse!("the craft has no history: call `keep_history` before it runs");
        };
        Ok(Past {
            history,
            craft: &mut self.craft,
            console: &*self.console,
            zero,
        })
    }
}

impl Past<'_> {
    /// The first instant to which the craft can go back.
    pub fn start(&self) -> Nanos {
        self.history.start()
    }

    /// The latest instant that the craft has reached.
    pub fn present(&self) -> Nanos {
        self.history.present
    }

    /// Runs the latest part of history again, to see what nobody was watching at the time.
    ///
    /// The replay goes from `from`, or the start of history, to the craft's instant. `add_probes`
    /// is called at its beginning, and `see` gets the records of those probes, each with its
    /// probe's position. The result is the instant at which the replay began.
    pub fn recall(
        &mut self,
        from: Nanos,
        add_probes: impl FnOnce(&mut Machine) -> Vec<ProbeId>,
        mut see: impl FnMut(usize, &Record),
    ) -> Result<Nanos> {
        let now = self.craft.machine.now();
        let from = from.max(self.start()).min(now);
        let machine = &mut self.craft.machine;
        if from == now {
            // The caller may read the first values as it adds its probes.
            let probes = add_probes(machine);
            remove_probes(machine, &probes);
            return Ok(from);
        }
        self.history.excursion(machine, |history, machine| {
            history.go_to(machine, from)?;
            let probes = add_probes(machine);
            let mut observer = EachRecord(|record: &Record| {
                if let Some(position) = probe_position(record, &probes) {
                    see(position, record);
                }
            });
            let replayed = history.replay(machine, now, &mut observer);
            remove_probes(machine, &probes);
            replayed
        })?;
        Ok(from)
    }
}

impl History {
    /// Replays the period `during` for `search`, until the search has found enough. Only the time
    /// between the start of history and the machine's instant is replayed. Each part reaches from
    /// one frame to the next.
    pub(super) fn search(
        &mut self,
        machine: &mut Machine,
        console: &dyn Console,
        during: Range<Nanos>,
        search: &mut dyn Search,
    ) -> Result<()> {
        self.excursion(machine, |history, machine| {
            let mut end = during.end.min(machine.now());
            while end > during.start.max(history.start()) {
                let frames = &history.frames;
                let frames_before = frames.partition_point(|frame| frame.instant() < end);
                let start = frames[frames_before - 1].instant().max(during.start);
                history.search_part(machine, start..end, search)?;
                check_interrupt(console)?;
                if search.end_part() {
                    break;
                }
                end = start;
            }
            Ok(())
        })
    }

    fn search_part(
        &mut self,
        machine: &mut Machine,
        part: Range<Nanos>,
        search: &mut dyn Search,
    ) -> Result<()> {
        self.restore_frame(machine, self.last_frame_before(part.start));
        self.replay(machine, part.start, &mut Unobserved)?;
        let probes = search.add_probes(machine);
        let mut seen = Ok(());
        let mut observer = EachRecord(|record: &Record| {
            if seen.is_ok() {
                seen = search.see(record, &probes);
            }
        });
        let replayed = self.replay(machine, part.end, &mut observer);
        remove_probes(machine, &probes);
        replayed.and(seen)
    }
}

/// The position among `probes` of the one that logged `record`, if one of them did.
pub(super) fn probe_position(record: &Record, probes: &[ProbeId]) -> Option<usize> {
    match &record.entry {
        Entry::Change { probe, .. }
        | Entry::Sample { probe, .. }
        | Entry::Occurrence { probe, .. } => probes.iter().position(|known| known == probe),
        _ => None,
    }
}

pub(super) fn remove_probes(machine: &mut Machine, probes: &[ProbeId]) {
    for &probe in probes {
        machine.remove_probe(probe);
    }
}
