//! The schedule: a tree of serial and parallel lists that says which cells may run at once.
//!
//! For the threads, the tree is flattened into **phases**, which run one after another. A phase is
//! a list of **jobs** that may run at once, and a job is a list of cells that one thread runs.
//!
//! A *cell* is a group of elements that one thread must run together, because *direct splices*
//! (connections with no latency) join them.

use std::collections::BTreeMap;

use flatsat_base::{Result, refuse};
use serde::{Deserialize, Serialize};

/// What may run at once. A schedule changes speed only. Cells that it does not name run in parallel
/// with all others.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Schedule {
    /// An element, or all the elements of an assembly (those whose names begin with this name and a
    /// dot). Each stands for its whole cell.
    Name(String),
    /// No two of these branches run at once.
    Serial(Vec<Schedule>),
    /// These branches may run at once.
    Parallel(Vec<Schedule>),
}

/// Cells that one thread runs in turn.
pub(crate) type Job = Vec<usize>;

/// Jobs that may run at once.
pub(crate) type Phase = Vec<Job>;

/// Cells, each with the name of one element in it, for error messages.
pub(crate) type NamedCells = BTreeMap<usize, String>;

impl Schedule {
    /// Flattens the tree into phases that hold each cell once. `cells_named` gives the cells that a
    /// name stands for.
    pub(crate) fn phases(
        &self,
        cell_count: usize,
        cells_named: &dyn Fn(&str) -> Result<NamedCells>,
    ) -> Result<Vec<Phase>> {
        let mut flattener = Flattener {
            cells_named,
            is_placed: vec![false; cell_count],
        };
        let mut phases = flattener.flatten(self)?.phases;
        if phases.is_empty() {
            phases.push(Phase::new());
        }
        phases[0].extend(flattener.place(0..cell_count));
        Ok(phases)
    }
}

/// A flattened branch of the tree.
#[derive(Default)]
struct Branch {
    phases: Vec<Phase>,
    /// Every cell that the branch names, even one that an earlier branch has placed.
    cells: NamedCells,
}

struct Flattener<'a> {
    cells_named: &'a dyn Fn(&str) -> Result<NamedCells>,
    /// For each cell: whether it is in a job already.
    is_placed: Vec<bool>,
}

impl Flattener<'_> {
    fn flatten(&mut self, schedule: &Schedule) -> Result<Branch> {
        match schedule {
            Schedule::Name(name) => {
                let cells = (self.cells_named)(name)?;
                let phase = self.place(cells.keys().copied());
                let phases = if phase.is_empty() {
                    Vec::new()
                } else {
                    vec![phase]
                };
                Ok(Branch { phases, cells })
            }
            Schedule::Serial(members) => self.flatten_serial(members),
            Schedule::Parallel(members) => self.flatten_parallel(members),
        }
    }

    /// Makes a job of each of `cells` that is in none yet.
    fn place(&mut self, cells: impl Iterator<Item = usize>) -> Phase {
        let mut phase = Phase::new();
        for cell in cells {
            if !self.is_placed[cell] {
                self.is_placed[cell] = true;
                phase.push(vec![cell]);
            }
        }
        phase
    }

    fn flatten_serial(&mut self, members: &[Schedule]) -> Result<Branch> {
        let mut whole = Branch::default();
        for member in members {
            let branch = self.flatten(member)?;
            whole.cells.extend(branch.cells);
            for mut phase in branch.phases {
                // Two phases of one job each become one job, which saves the threads from waiting
                // for each other between the two.
                if let Some([last_job]) = whole.phases.last_mut().map(Vec::as_mut_slice)
                    && let [job] = phase.as_mut_slice()
                {
                    last_job.append(job);
                } else {
                    whole.phases.push(phase);
                }
            }
        }
        Ok(whole)
    }

    fn flatten_parallel(&mut self, members: &[Schedule]) -> Result<Branch> {
        let mut whole = Branch::default();
        for member in members {
            let branch = self.flatten(member)?;
            for (cell, name) in branch.cells {
                if let Some(earlier_name) = whole.cells.get(&cell) {
                    refuse!(
                        "the schedule has `{earlier_name}` and `{name}` in parallel, but direct \
                         splices make them one cell"
                    );
                }
                whole.cells.insert(cell, name);
            }
            let phase_count = whole.phases.len().max(branch.phases.len());
            whole.phases.resize(phase_count, Phase::new());
            for (phase, jobs) in whole.phases.iter_mut().zip(branch.phases) {
                phase.extend(jobs);
            }
        }
        Ok(whole)
    }
}
