//! `COMMAND_NO_EFFECT` by an XTCE dictionary's verifiers, which are judged from the packets that the craft sends.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Blame, Finding, NO_EFFECT};
use crate::Time;
use crate::flight::{CommandId, Flight};
use crate::mission::Mission;
use flatsat_base::Result;
use flatsat_executive::Craft;
use flatsat_executive::subscriptions::{Reaction, Tracepoint};
use flatsat_formats::dictionary::Dictionary;
use flatsat_formats::packets::{Framer, Piece};
use flatsat_formats::xtce::Xtce;
use flatsat_formats::xtce::verifiers::{LatestValues, Status, Verification, Verifiers};
use flatsat_kernel::{End, Interest};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct VerifierWatch {
    /// The name and text of the XTCE that lays out the downlink, once a command has needed it. A checkpoint keeps
    /// this, and not the dictionary.
    downlink_source: Option<(PathBuf, String)>,
    #[serde(skip)]
    downlink: Option<Arc<Xtce>>,
    /// The verifiers of each stem that has been planned.
    #[serde(skip)]
    of_stems: BTreeMap<String, Option<Verifiers>>,
    /// For each planned command that has verifiers, what it must show.
    expected: Vec<Verification>,
    is_listening: bool,
    /// For each port of the downlink, by its element and its number.
    framers: BTreeMap<(usize, usize), Framer>,
    latest: LatestValues,
    /// Each with its command, and the time at which that was executed.
    pending: Vec<(CommandId, Time, Verification)>,
    settled: Vec<Settled>,
    /// The commands that were pending at an instant to which the craft went back, each with its time of execution.
    lost: Vec<(CommandId, Time)>,
    /// The stems whose verifiers cannot all be checked, each with a cause.
    pub unchecked: BTreeSet<(String, String)>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Settled {
    command: CommandId,
    executed: Time,
    time: Time,
    status: Status,
}

/// What the watch is told, in time order.
pub enum News<'a> {
    /// A command was executed. The number is the position that [`VerifierWatch::plan`] gave.
    Executed(CommandId, usize),
    Sent(End, &'a [u8]),
}

impl VerifierWatch {
    /// Works out what telemetry must show of a command. `None` if its dictionary does not say.
    pub fn plan(
        &mut self,
        dictionary: &Dictionary,
        mission: &Mission,
        stem: &str,
        arguments: &serde_json::Map<String, serde_json::Value>,
    ) -> Result<Option<usize>> {
        if !self.of_stems.contains_key(stem) {
            let verifiers = self.verifiers_of(dictionary, mission, stem)?;
            let causes = verifiers.iter().flat_map(|verifiers| verifiers.unchecked());
            self.unchecked
                .extend(causes.map(|cause| (stem.into(), cause.clone())));
            self.of_stems.insert(stem.into(), verifiers);
        }
        let Some(verifiers) = self.of_stems[stem]
            .as_ref()
            .filter(|verifiers| verifiers.can_be_checked())
        else {
            return Ok(None);
        };
        self.expected.push(verifiers.for_command(arguments)?);
        Ok(Some(self.expected.len() - 1))
    }

    fn verifiers_of(
        &mut self,
        dictionary: &Dictionary,
        mission: &Mission,
        stem: &str,
    ) -> Result<Option<Verifiers>> {
        let without_packets = dictionary.verifiers(stem, None);
        if without_packets.is_none() || mission.downlinks.is_empty() || !dictionary.has_packets() {
            return Ok(without_packets);
        }
        if self.downlink_source.is_none() {
            self.downlink_source = Some(dictionary.downlink_source()?);
        }
        let verifiers = dictionary.verifiers(stem, self.downlink()?.as_deref());
        Ok(if mission.stored {
            verifiers.map(Verifiers::without_early_stages)
        } else {
            verifiers
        })
    }

    fn downlink(&mut self) -> Result<Option<Arc<Xtce>>> {
        if let (None, Some((name, text))) = (&self.downlink, &self.downlink_source) {
            self.downlink = Some(Xtce::parse(name, text)?.into());
        }
        Ok(self.downlink.clone())
    }

    /// Has what the craft sends kept for it, once a command needs that.
    pub fn listen(&mut self, craft: &mut Craft, mission: &Mission) -> Result<()> {
        if self.expected.is_empty() || std::mem::replace(&mut self.is_listening, true) {
            return Ok(());
        }
        for path in &mission.downlinks {
            let end = craft.machine.port(path)?;
            let target = (end.element, Interest::Messages(Some(end.port)));
            craft.subscribe(Tracepoint::new(path, vec![target], Reaction::Keep))?;
        }
        Ok(())
    }

    /// Takes in what happened before `now`.
    pub fn advance(&mut self, news: Vec<(Time, News)>, now: Time) -> Result<()> {
        for (time, item) in news {
            self.pass_time(time - 1);
            match item {
                News::Executed(command, position) => {
                    let earlier = self.pending.iter().map(|(.., verification)| verification);
                    let verification = self.expected[position].begun(&self.latest, earlier);
                    self.pending.push((command, time, verification));
                }
                News::Sent(port, bytes) => self.hear(port, bytes, time)?,
            }
            self.settle(time);
        }
        self.pass_time(now - 1);
        Ok(())
    }

    fn hear(&mut self, port: End, bytes: &[u8], time: Time) -> Result<()> {
        let Some(xtce) = self.downlink()? else {
            return Ok(());
        };
        let framer = self.framers.entry((port.element, port.port)).or_default();
        framer.push(bytes);
        while let Some(piece) = framer.next(false) {
            if let Piece::Packet(bytes) = piece
                && let Some(packet) = self.latest.update(&xtce, bytes)?
            {
                for (_, executed, verification) in &mut self.pending {
                    verification.receive(&packet, (time - *executed).unsigned_abs());
                }
            }
        }
        Ok(())
    }

    /// Closes the windows that end by `time`, in their order, so that each is settled at its own end.
    fn pass_time(&mut self, time: Time) {
        let window_end =
            |(_, executed, verification): &(CommandId, Time, Verification)| match verification
                .status()
            {
                Status::Pending { until } => Some(executed.saturating_add_unsigned(*until)),
                _ => None,
            };
        while let Some(end) = self
            .pending
            .iter()
            .filter_map(window_end)
            .min()
            .filter(|&end| end <= time)
        {
            for (_, executed, verification) in &mut self.pending {
                verification.advance((end - *executed).max(0).unsigned_abs());
            }
            self.settle(end);
        }
    }

    fn settle(&mut self, time: Time) {
        let is_over = |(.., verification): &mut (_, _, Verification)| {
            !matches!(verification.status(), Status::Pending { .. })
        };
        for (command, executed, verification) in self.pending.extract_if(.., is_over) {
            self.settled.push(Settled {
                command,
                executed,
                time,
                status: verification.status().clone(),
            });
        }
    }

    /// When the last verification was settled, once none is pending.
    pub fn settled(&self) -> Option<Time> {
        self.pending
            .is_empty()
            .then(|| self.settled.last().map_or(0, |last| last.time))
    }

    /// The commands whose verifiers are still pending, or can no longer be judged.
    pub fn awaited(&self) -> impl Iterator<Item = CommandId> {
        self.pending
            .iter()
            .map(|(command, ..)| *command)
            .chain(self.lost.iter().map(|(command, _)| *command))
    }

    /// The commands that neither failed nor were verified, each with the cause.
    pub fn unverified(&self) -> impl Iterator<Item = (CommandId, &str)> {
        self.settled
            .iter()
            .filter_map(|settled| match &settled.status {
                Status::Unverified(cause) => Some((settled.command, cause.as_str())),
                _ => None,
            })
    }

    /// Forgets what happened from `now` on. Packets are not kept, so what was pending then can never be settled.
    pub fn go_back(&mut self, now: Time) {
        let undone = self
            .settled
            .extract_if(.., |settled| settled.time >= now)
            .map(|settled| (settled.command, settled.executed));
        let pending = self
            .pending
            .drain(..)
            .map(|(command, executed, _)| (command, executed));
        self.lost.extend(undone.chain(pending));
        self.lost.retain(|(_, executed)| *executed < now);
        self.framers.clear();
        self.latest = LatestValues::default();
    }
}

impl Flight {
    pub(super) fn failed_verifiers(&self) -> impl Iterator<Item = Finding> {
        self.verifiers.settled.iter().filter_map(
            |&Settled {
                 command,
                 executed,
                 time,
                 ref status,
             }| {
                let Status::Failed(cause) = status else {
                    return None;
                };
                let message = format!(
                    "{} was not verified: {cause}",
                    self.command(command).planned.stem
                );
                Some(Finding {
                    check: NO_EFFECT,
                    start: executed,
                    end: Some(time),
                    blame: Blame::Command(command),
                    message,
                })
            },
        )
    }
}
