//! Finds which of the inputs of one instant had a certain effect.
//!
//! An *input* is a poke, an injected message or a reset that the machine got from outside. The
//! kernel gives all that follows from any of them the same cause. So the instant's inputs are given
//! again one at a time, and the machine is looked at after each.

use flatsat_base::Result;
use flatsat_base::time::Nanos;
use flatsat_kernel::{Input, Machine};

use super::inputs::LoggedInput;
use super::replay::Unobserved;
use super::{InputSource, Past};

/// An input that history has logged.
#[derive(Clone)]
pub struct GivenInput {
    /// What was done to the craft.
    pub input: Input,
    /// Who did it.
    pub source: InputSource,
}

impl LoggedInput {
    fn given(&self) -> GivenInput {
        GivenInput {
            input: self.input.clone(),
            source: self.source.clone(),
        }
    }
}

impl Past<'_> {
    /// The last input so far that `is_wanted` accepts, with its instant.
    pub fn last_input(&self, is_wanted: impl Fn(&Input) -> bool) -> Option<(Nanos, GivenInput)> {
        let mut inputs = self.history.inputs.so_far();
        let logged = inputs.rfind(|logged| is_wanted(&logged.input))?;
        Some((logged.time, logged.given()))
    }

    /// The input of `instant`, if it has had exactly one.
    pub fn only_input_at(&self, instant: Nanos) -> Option<GivenInput> {
        let inputs = self.history.inputs.so_far();
        let mut at_instant = inputs.filter(|logged| logged.time == instant);
        match (at_instant.next(), at_instant.next()) {
            (Some(only), None) => Some(only.given()),
            _ => None,
        }
    }

    /// The input of `instant` that made `has_effect` true of the machine. It is `None` if that was
    /// true all along, or is not true after the last input.
    pub fn input_behind(
        &mut self,
        instant: Nanos,
        has_effect: impl Fn(&Machine) -> bool,
    ) -> Result<Option<GivenInput>> {
        let inputs_given = self.history.inputs.given();
        let machine = &mut self.craft.machine;
        self.history.excursion(machine, |history, machine| {
            let frames = &history.frames;
            let earlier_frames = frames.partition_point(|frame| frame.instant() < instant);
            history.restore_frame(machine, earlier_frames.saturating_sub(1));
            let no_target = None;
            history.replay_without_arriving(machine, instant, no_target, &mut Unobserved)?;

            let inputs = &mut history.inputs;
            let mut had_effect = has_effect(machine);
            let mut found = None;
            while inputs.given() < inputs_given && inputs.next_instant() == machine.now() {
                inputs.repeat_until(machine, inputs.given() + 1);
                if !had_effect {
                    found = inputs.so_far().next_back().map(LoggedInput::given);
                }
                had_effect = has_effect(machine);
            }
            Ok(found.filter(|_| had_effect))
        })
    }
}
