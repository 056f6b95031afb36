//! The schedule: a tree of serial and parallel lists that says which cells may run at once.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use flatsat_base::Result;
use flatsat_base::refuse;

/// What may run at once. It changes speed only. Cells that it does not name run in parallel with all others.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Schedule {
    /// An element, or all those of an assembly; each stands for its whole cell.
    Name(String),
    /// No two of these run at once.
    Serial(Vec<Schedule>),
    /// These may run at once.
    Parallel(Vec<Schedule>),
}

/// Cells that one thread runs in turn.
pub(super) type Job = Vec<usize>;

/// Jobs that may run at once. One phase ends before the next begins.
pub(super) type Phase = Vec<Job>;

/// Gives the cell and the full name of each element that a name stands for.
pub(super) type Lookup<'a> = &'a dyn Fn(&str) -> Result<Vec<(usize, String)>>;

/// The cells under a node, each with the name of an element that puts it there.
type Named = BTreeMap<usize, String>;

impl Schedule {
    /// Flattens the tree into phases that hold each of `cells` cells once.
    pub(super) fn phases(&self, cells: usize, lookup: Lookup) -> Result<Vec<Phase>> {
        let mut placed = vec![false; cells];
        let (mut phases, _) = self.flatten(lookup, &mut placed)?;
        if phases.is_empty() {
            phases.push(Phase::new());
        }
        phases[0].extend(
            (0..cells)
                .filter(|&cell| !placed[cell])
                .map(|cell| vec![cell]),
        );
        Ok(phases)
    }

    fn flatten(&self, lookup: Lookup, placed: &mut [bool]) -> Result<(Vec<Phase>, Named)> {
        let (mut phases, mut named) = (Vec::<Phase>::new(), Named::new());
        match self {
            Self::Name(name) => {
                named.extend(lookup(name)?);
                let new = named
                    .keys()
                    .filter(|&&cell| !std::mem::replace(&mut placed[cell], true));
                phases.extend(
                    Some(new.map(|&cell| vec![cell]).collect::<Phase>())
                        .filter(|phase| !phase.is_empty()),
                );
            }
            Self::Serial(members) => {
                for member in members {
                    let (own_phases, own_names) = member.flatten(lookup, placed)?;
                    named.extend(own_names);
                    for mut phase in own_phases {
                        match (
                            phases.last_mut().map(Vec::as_mut_slice),
                            phase.as_mut_slice(),
                        ) {
                            (Some([last]), [job]) => last.append(job),
                            _ => phases.push(phase),
                        }
                    }
                }
            }
            Self::Parallel(members) => {
                for member in members {
                    let (own_phases, own_names) = member.flatten(lookup, placed)?;
                    if let Some((a, b)) = own_names
                        .iter()
                        .find_map(|(cell, name)| Some((named.get(cell)?, name)))
                    {
                        refuse!(
                            "the schedule has `{a}` and `{b}` in parallel, but direct splices make them one cell"
                        );
                    }
                    named.extend(own_names);
                    phases.resize(phases.len().max(own_phases.len()), Phase::new());
                    phases
                        .iter_mut()
                        .zip(own_phases)
                        .for_each(|(phase, own)| phase.extend(own));
                }
            }
        }
        Ok((phases, named))
    }
}
