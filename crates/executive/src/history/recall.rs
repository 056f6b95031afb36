//! Running the latest part of history again, to see what nobody was watching at the time.

use super::travel::Onlooker;
use crate::host::Host;
use crate::world::World;
use flatsat_base::Result;
use flatsat_base::time::Nanos;
use flatsat_kernel::{Entry, Machine, ProbeId, Record};

impl Host {
    /// Replays from `from`, or the start of history, with the probes that `post` adds there. `see` gets their records,
    /// each with its probe's position. Gives the instant at which it began. The craft stays where it is.
    pub fn recall(
        &self,
        from: Nanos,
        post: impl FnOnce(&mut Machine) -> Vec<ProbeId>,
        mut see: impl FnMut(usize, &Record),
    ) -> Result<Nanos> {
        self.open_history()?;
        let World {
            history: Some(history),
            machine,
            ..
        } = &mut *self.world()?
        else {
            return Ok(from);
        };
        let (from, now) = (from.max(history.start()).min(machine.now()), machine.now());
        if from == now {
            post(machine)
                .into_iter()
                .for_each(|probe| machine.remove_probe(probe));
            return Ok(from);
        }
        history.excursion(machine, |history, machine| {
            history.go_to(machine, from)?;
            let probes = post(machine);
            let mut onlooker = Onlooker(|record: &Record| {
                if let Entry::Change { probe, .. }
                | Entry::Sample { probe, .. }
                | Entry::Occurrence { probe, .. } = &record.entry
                    && let Some(position) = probes.iter().position(|own| own == probe)
                {
                    see(position, record);
                }
            });
            let replayed = history.replay(machine, now, None, &mut onlooker);
            probes.iter().for_each(|&probe| machine.remove_probe(probe));
            replayed.map(|()| from)
        })
    }
}
