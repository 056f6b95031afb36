//! From one command to its bytes, by the craft's hook or its dictionary.

use rhai::{Blob, Dynamic, INT};

use super::{Origin, Sequencing};
use crate::Time;
use crate::mission::{Correlation, Mission};
use flatsat_base::refuse;
use flatsat_base::{Error, Result};
use flatsat_executive::from_json;

/// A command that has been checked.
pub struct Order<'a> {
    pub queue: usize,
    pub index: usize,
    pub stem: &'a str,
    pub arguments: &'a serde_json::Map<String, serde_json::Value>,
    pub origin: Origin,
    pub offset: Time,
    pub sequencing: Sequencing,
}

impl Order<'_> {
    /// `packet` is the command as the dictionary lays it out, if it does.
    pub fn encode(&self, mission: &Mission, packet: Option<Result<Blob>>) -> Result<Blob> {
        if self.sequencing.leaves_date_to_ground(mission) {
            let sequencing = Sequencing {
                waits: false,
                ..self.sequencing
            };
            return Self {
                origin: Origin::Completion,
                offset: 0,
                sequencing,
                ..*self
            }
            .encode(mission, packet);
        }
        let clock = match (&mission.correlation, self.origin) {
            (Some(Correlation { kernel, zero }), Origin::Zero) => {
                Some(kernel.count_at(zero.after(self.offset.into()))?)
            }
            _ => None,
        };
        let Some(hook) = &mission.encode else {
            return packet.unwrap_or_else(|| {
                refuse!("the craft's `mission` needs `encode`, or commands from XTCE")
            });
        };
        let from = match self.origin {
            Origin::Zero => "zero",
            Origin::Completion => "completion",
            Origin::Anchor => "anchor",
        };
        let mut fields = mission.identity(self.queue, self.index);
        fields.extend([
            ("stem".into(), self.stem.into()),
            ("args".into(), from_json(self.arguments)?),
            ("from".into(), from.into()),
            ("waits".into(), self.sequencing.waits.into()),
            (
                "ends_on_failure".into(),
                self.sequencing.ends_on_failure.into(),
            ),
            (
                "nanoseconds".into(),
                self.offset
                    .saturating_add(mission.elapsed * INT::from(self.origin == Origin::Zero))
                    .into(),
            ),
        ]);
        fields.extend(
            packet
                .and_then(Result::ok)
                .map(|bytes| ("bytes".into(), Dynamic::from_blob(bytes))),
        );
        if let Some((partition, ticks)) = clock {
            fields.extend([
                ("partition".into(), (partition as INT).into()),
                ("ticks".into(), (ticks as INT).into()),
            ]);
        }
        // The hook refuses a command by throwing, and the line to mend is the sequence's.
        let blame_line = |error: Error| {
            let problem = &error.problems()[0];
            let source = problem
                .place
                .as_ref()
                .map(|place| format!(" (refused by {place})"))
                .unwrap_or_default();
            Error::new(format!("{}: {}{source}", self.stem, problem.message))
        };
        let encoded = hook.call(None, [fields.into()]).map_err(blame_line)?;
        to_bytes(encoded).ok_or_else(|| {
            blame_line(hook.blame(Error::new("`encode` must give a list of bytes, 0 to 255")))
        })
    }
}

fn to_bytes(encoded: Dynamic) -> Option<Blob> {
    let from_list = |list: Dynamic| {
        list.into_array()
            .ok()?
            .iter()
            .map(|byte| byte.as_int().ok()?.try_into().ok())
            .collect()
    };
    encoded.try_cast_result().map_or_else(from_list, Some)
}
