//! The state of a flight's rules and built-in checks, of which history keeps copies.
//!
//! It follows from the commands' executions and the logged observations alone. So a check has no
//! code for going back in time: whatever changes as it judges only has to be part of this state.
//!
//! *History* is what lets a craft go back in time: it restores a copy of this state, and gives the
//! checks what was observed after that copy. An *observation* is a monitor's report on variables,
//! or an *incident* such as an illegal instruction.

use flatsat_base::Result;
use flatsat_executive::{Checks, Observation, Simulation};

use super::Flight;
use crate::checks::code::CodeState;
use crate::checks::effects::EffectState;
use crate::checks::guest_faults::GuestFault;
use crate::checks::verifiers::VerifierState;
use crate::rules::RuleState;

/// Roughly the bytes that the state takes for each thing that it lists, such as a breach.
const BYTES_PER_ENTRY: usize = 200;

/// All that a flight's checks have found so far, and are waiting for. The default is the state of a
/// flight that has not begun.
#[derive(Clone, Default)]
pub struct ChecksState {
    rules: RuleState,
    effects: EffectState,
    verifiers: VerifierState,
    code: CodeState,
    guest_faults: Vec<GuestFault>,
}

impl Checks for Flight {
    type State = ChecksState;

    fn state(&self) -> ChecksState {
        ChecksState {
            rules: self.checker.state(),
            effects: self.effects.state(),
            verifiers: self.verifiers.state(),
            code: self.code.state(),
            guest_faults: self.guest_faults.clone(),
        }
    }

    fn set_state(&mut self, state: ChecksState) {
        self.checker.set_state(state.rules);
        self.effects.set_state(state.effects);
        self.verifiers.set_state(state.verifiers);
        self.code.set_state(state.code);
        self.guest_faults = state.guest_faults;
    }

    fn bytes_of(state: &ChecksState) -> usize {
        let entries = state.rules.entry_count()
            + state.effects.entry_count()
            + state.verifiers.entry_count()
            + state.code.entry_count()
            + state.guest_faults.len();
        size_of::<ChecksState>() + BYTES_PER_ENTRY * entries
    }
}

impl Flight {
    /// Brings checks whose state has been restored up to the flight's time.
    pub(super) fn judge_again(
        &mut self,
        simulation: &mut Simulation,
        observations: Vec<Observation>,
    ) -> Result<()> {
        let mut reports_for_effects = Vec::new();
        let mut incidents = Vec::new();
        for observation in observations {
            match observation {
                Observation::Report(report) => match self.checker.purpose_of(&report) {
                    Some(purpose) => {
                        let time = simulation.since_zero(report.time);
                        self.checker.judge(purpose, time, report);
                    }
                    // A report that no rule has asked for is for the check of commands' effects.
                    None => reports_for_effects.push(report),
                },
                Observation::Incident(incident) => incidents.push(incident),
            }
        }
        self.effects.begin_replay(simulation)?;
        let replayed = self.advance_checks(simulation, reports_for_effects, &incidents);
        self.effects.end_replay(simulation)?;
        replayed
    }
}
