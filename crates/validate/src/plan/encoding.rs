//! Turns one command into the bytes that are delivered to the craft, by the craft's `encode` hook
//! or by the layout in its dictionary.
//!
//! A *hook* is a function of the craft's script that Flatsat calls. A *stem* is a command's name
//! without its arguments. A command's time is an `offset` from an `origin`, which is the start of
//! the sequences (`Zero`), the previous command's completion, or the last completion that was
//! waited for (`Anchor`).

use flatsat_base::{Error, Result, refuse};
use flatsat_executive::from_json;
use rhai::{Blob, Dynamic, INT, Map};

use super::{Arguments, Sequencing, TimeOrigin};
use crate::Time;
use crate::mission::Mission;

/// A command whose arguments have been checked, with its place in its queue and its time.
#[derive(Clone, Copy)]
pub struct CommandToEncode<'a> {
    pub queue: usize,
    pub index: usize,
    pub stem: &'a str,
    pub arguments: &'a Arguments,
    pub origin: TimeOrigin,
    pub offset: Time,
    /// Whether the command also waits for the previous one, and is dropped if that one fails.
    pub sequencing: Sequencing,
}

impl CommandToEncode<'_> {
    /// `packet` is the command as the dictionary lays it out, if it does. A craft with no `encode`
    /// hook is sent that packet as it is.
    pub fn encode(mut self, mission: &Mission, packet: Option<Result<Blob>>) -> Result<Blob> {
        // Some flight code cannot wait for both a date and a completion. It is then told only of
        // the completion, and the ground holds the command back until its date.
        if self.sequencing.leaves_date_to_ground(mission) {
            self.origin = TimeOrigin::Completion;
            self.offset = 0;
            self.sequencing.waits = false;
        }
        // This comes first, as a time that the clock cannot show is an error for any craft.
        let clock_fields = self.clock_fields(mission)?;
        let Some(hook) = &mission.encode else {
            return match packet {
                Some(packet) => packet,
                None => refuse!("the craft's `mission` needs `encode`, or commands from XTCE"),
            };
        };

        let mut fields = self.hook_fields(mission)?;
        fields.extend(clock_fields);
        if let Some(Ok(bytes)) = packet {
            fields.insert("bytes".into(), Dynamic::from_blob(bytes));
        }
        let no_this = None;
        let encoded = hook
            .call(no_this, [fields.into()])
            .map_err(|error| self.as_refusal(&error))?;
        to_bytes(encoded).ok_or_else(|| {
            let error = Error::new("`encode` must give a list of bytes, 0 to 255");
            self.as_refusal(&hook.blame(error))
        })
    }

    /// The fields that the hook gets for every command.
    fn hook_fields(&self, mission: &Mission) -> Result<Map> {
        // Where one flight goes on from the end of another, the hooks count time from the start of
        // the first flight. That was `mission.elapsed` before this flight's start.
        let (origin, nanoseconds) = match self.origin {
            TimeOrigin::Zero => ("zero", self.offset.saturating_add(mission.elapsed)),
            TimeOrigin::Completion => ("completion", self.offset),
            TimeOrigin::Anchor => ("anchor", self.offset),
        };
        let mut fields = mission.identifying_fields(self.queue, self.index);
        fields.insert("stem".into(), self.stem.into());
        fields.insert("args".into(), from_json(self.arguments)?);
        fields.insert("from".into(), origin.into());
        fields.insert("nanoseconds".into(), nanoseconds.into());
        fields.insert("waits".into(), self.sequencing.waits.into());
        fields.insert(
            "ends_on_failure".into(),
            self.sequencing.ends_on_failure.into(),
        );
        Ok(fields)
    }

    /// The spacecraft clock at the command's time. There are no such fields unless the craft has a
    /// clock kernel and the time is known.
    fn clock_fields(&self, mission: &Mission) -> Result<Map> {
        let mut fields = Map::new();
        if let Some(correlation) = &mission.correlation
            && self.origin == TimeOrigin::Zero
        {
            let date = correlation.zero.after(self.offset.into());
            let (partition, ticks) = correlation.kernel.count_at(date)?;
            fields.insert("partition".into(), (partition as INT).into());
            fields.insert("ticks".into(), (ticks as INT).into());
        }
        Ok(fields)
    }

    /// The hook refuses a command by throwing. The line to mend is the sequence's, so the hook's
    /// line is moved into the message, and the caller can give the error the command's line.
    fn as_refusal(&self, error: &Error) -> Error {
        let problem = &error.problems()[0];
        let mut message = format!("{}: {}", self.stem, problem.message);
        if let Some(location) = &problem.location {
            message += &format!(" (refused by {location})");
        }
        Error::new(message)
    }
}

/// Takes a blob, or an array of integers from 0 to 255.
fn to_bytes(encoded: Dynamic) -> Option<Blob> {
    let list = match encoded.try_cast_result::<Blob>() {
        Ok(blob) => return Some(blob),
        Err(not_a_blob) => not_a_blob.into_array().ok()?,
    };
    let to_byte = |item: &Dynamic| u8::try_from(item.as_int().ok()?).ok();
    list.iter().map(to_byte).collect()
}
