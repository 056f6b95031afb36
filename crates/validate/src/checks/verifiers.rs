//! The check `COMMAND_NO_EFFECT` for a command that has no declared effect, but has *verifiers* in
//! its XTCE dictionary. Those say what telemetry must show within a window after the command, and
//! are judged from the packets that the craft sends.
//!
//! A *window* is a span of time, and a verification is *settled* once its result is known. A
//! *declared effect* is a state that the craft's script says the command must bring about. A *stem*
//! is a command's name without its arguments.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use flatsat_base::Result;
use flatsat_executive::Craft;
use flatsat_executive::subscriptions::Reaction;
use flatsat_formats::dictionary::Dictionary;
use flatsat_formats::packets::{Framer, Piece};
use flatsat_formats::xtce::Xtce;
use flatsat_formats::xtce::verifiers::{LatestValues, Status, Verification, Verifiers};
use flatsat_kernel::End;
use serde::{Deserialize, Serialize};

use super::{CheckViolation, NO_EFFECT};
use crate::Time;
use crate::commands::CommandId;
use crate::downlink::watch_port;
use crate::flight::Flight;
use crate::mission::Mission;
use crate::plan::Arguments;
use crate::stored::stored_as_tuple;

/// The verifiers of a flight's commands, and what they have shown so far.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct VerifierCheck {
    /// The name and the text of the XTCE that lays out the downlink, once a command has needed it.
    /// A checkpoint holds this, as it does not hold the dictionary.
    downlink_source: Option<(PathBuf, String)>,
    /// That text, once it has been parsed.
    #[serde(skip)]
    downlink: Option<Arc<Xtce>>,
    /// The verifiers of each stem that has been planned.
    #[serde(skip)]
    verifiers_by_stem: BTreeMap<String, Option<Verifiers>>,
    /// What telemetry must show, for each planned command that has verifiers.
    #[serde(rename = "expected")]
    expectations: Vec<Verification>,
    is_listening: bool,
    /// One for each port of the downlink, by the port's element and number.
    framers: BTreeMap<(usize, usize), Framer>,
    /// The last value that the downlink has shown for each parameter.
    latest: LatestValues,
    pending: Vec<PendingVerification>,
    settled: Vec<SettledVerification>,
    /// The commands that can no longer be judged, each with the time of its execution. Only a
    /// checkpoint of an earlier release has any, which were pending when its craft went back.
    lost: Vec<(CommandId, Time)>,
    /// Each stem whose verifiers cannot all be checked, with a cause.
    #[serde(rename = "unchecked")]
    pub uncheckable: BTreeSet<(String, String)>,
}

/// The part of a [`VerifierCheck`] that changes as the flight goes on.
#[derive(Clone, Default)]
pub struct VerifierState {
    framers: BTreeMap<(usize, usize), Framer>,
    latest: LatestValues,
    pending: Vec<PendingVerification>,
    settled: Vec<SettledVerification>,
}

impl VerifierState {
    /// A count from which the state's size in memory is estimated.
    pub fn entry_count(&self) -> usize {
        self.framers.len() + self.pending.len() + self.settled.len()
    }
}

#[derive(Clone)]
struct PendingVerification {
    command: CommandId,
    executed: Time,
    verification: Verification,
}

stored_as_tuple!(PendingVerification {
    command,
    executed,
    verification
});

impl PendingVerification {
    /// When the window ends that is now open. Returns `None` once the verification is over.
    fn window_end(&self) -> Option<Time> {
        match self.verification.status() {
            Status::Pending { until } => Some(self.executed.saturating_add_unsigned(*until)),
            _ => None,
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct SettledVerification {
    command: CommandId,
    executed: Time,
    /// When it was settled.
    time: Time,
    status: Status,
}

/// Something that has happened, by which verifiers are judged.
pub enum Observation<'a> {
    /// A command was executed. `expectation` is the index that [`VerifierCheck::plan`] returned.
    Executed {
        command: CommandId,
        expectation: usize,
    },
    /// A port of the downlink sent a message.
    Sent { port: End, bytes: &'a [u8] },
}

impl VerifierCheck {
    /// Works out what telemetry must show of a command, and returns the index of that expectation.
    /// Returns `None` if the dictionary does not say.
    pub fn plan(
        &mut self,
        dictionary: &Dictionary,
        mission: &Mission,
        stem: &str,
        arguments: &Arguments,
    ) -> Result<Option<usize>> {
        if !self.verifiers_by_stem.contains_key(stem) {
            let verifiers = self.read_verifiers(dictionary, mission, stem)?;
            for cause in verifiers.iter().flat_map(Verifiers::unchecked) {
                self.uncheckable.insert((stem.into(), cause.clone()));
            }
            self.verifiers_by_stem.insert(stem.into(), verifiers);
        }
        match &self.verifiers_by_stem[stem] {
            Some(verifiers) if verifiers.can_be_checked() => {
                self.expectations.push(verifiers.for_command(arguments)?);
                Ok(Some(self.expectations.len() - 1))
            }
            _ => Ok(None),
        }
    }

    fn read_verifiers(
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
        if mission.stores_commands {
            // For a command that waits on board, the stages before execution have long passed.
            return Ok(verifiers.map(Verifiers::without_early_stages));
        }
        Ok(verifiers)
    }

    /// The layout of the downlink's packets, if a command has needed it.
    fn downlink(&mut self) -> Result<Option<Arc<Xtce>>> {
        if self.downlink.is_none()
            && let Some((name, text)) = &self.downlink_source
        {
            self.downlink = Some(Xtce::parse(name, text)?.into());
        }
        Ok(self.downlink.clone())
    }

    /// Has the messages of the downlink kept from now on, if a command needs them.
    pub fn listen(&mut self, craft: &mut Craft, mission: &Mission) -> Result<()> {
        if self.is_listening || self.expectations.is_empty() {
            return Ok(());
        }
        self.is_listening = true;
        for path in &mission.downlinks {
            watch_port(craft, path, Reaction::Keep)?;
        }
        Ok(())
    }

    /// Takes in what happened before `now`. The observations must be in time order.
    pub fn advance(&mut self, observations: Vec<(Time, Observation)>, now: Time) -> Result<()> {
        for (time, observation) in observations {
            // A window that ends at `time` is still open to this observation.
            self.close_windows_up_to(time - 1);
            match observation {
                Observation::Executed {
                    command,
                    expectation,
                } => {
                    let earlier = self.pending.iter().map(|pending| &pending.verification);
                    let verification = self.expectations[expectation].begun(&self.latest, earlier);
                    self.pending.push(PendingVerification {
                        command,
                        executed: time,
                        verification,
                    });
                }
                Observation::Sent { port, bytes } => self.receive(port, bytes, time)?,
            }
            self.settle_finished(time);
        }
        self.close_windows_up_to(now.saturating_sub(1));
        Ok(())
    }

    fn receive(&mut self, port: End, bytes: &[u8], time: Time) -> Result<()> {
        let Some(xtce) = self.downlink()? else {
            return Ok(());
        };
        let framer = self.framers.entry((port.element, port.port)).or_default();
        framer.push(bytes);
        while let Some(piece) = framer.next_piece() {
            if let Piece::Packet(bytes) = piece
                && let Some(packet) = self.latest.update(&xtce, bytes)?
            {
                for pending in &mut self.pending {
                    let since_execution = (time - pending.executed).unsigned_abs();
                    pending.verification.receive(&packet, since_execution);
                }
            }
        }
        Ok(())
    }

    /// Closes the windows in the order of their ends, so that each is settled at its own end.
    fn close_windows_up_to(&mut self, time: Time) {
        while let Some(end) = self
            .pending
            .iter()
            .filter_map(PendingVerification::window_end)
            .min()
            && end <= time
        {
            for pending in &mut self.pending {
                let since_execution = (end - pending.executed).max(0).unsigned_abs();
                pending.verification.advance(since_execution);
            }
            self.settle_finished(end);
        }
    }

    fn settle_finished(&mut self, time: Time) {
        for finished in self
            .pending
            .extract_if(.., |pending| pending.window_end().is_none())
        {
            self.settled.push(SettledVerification {
                command: finished.command,
                executed: finished.executed,
                time,
                status: finished.verification.status().clone(),
            });
        }
    }

    /// When the last verification was settled, once none is pending.
    pub fn all_settled_time(&self) -> Option<Time> {
        if !self.pending.is_empty() {
            return None;
        }
        Some(self.settled.last().map_or(0, |last| last.time))
    }

    /// The commands whose verifiers are still pending, or can no longer be judged.
    pub fn awaited_commands(&self) -> impl Iterator<Item = CommandId> {
        let pending = self.pending.iter().map(|pending| pending.command);
        pending.chain(self.lost.iter().map(|(command, _)| *command))
    }

    /// The commands that have neither failed nor been verified, each with the cause.
    pub fn unverified_commands(&self) -> impl Iterator<Item = (CommandId, &str)> {
        self.settled
            .iter()
            .filter_map(|settled| match &settled.status {
                Status::Unverified(cause) => Some((settled.command, cause.as_str())),
                _ => None,
            })
    }

    pub fn state(&self) -> VerifierState {
        VerifierState {
            framers: self.framers.clone(),
            latest: self.latest.clone(),
            pending: self.pending.clone(),
            settled: self.settled.clone(),
        }
    }

    pub fn set_state(&mut self, state: VerifierState) {
        self.framers = state.framers;
        self.latest = state.latest;
        self.pending = state.pending;
        self.settled = state.settled;
    }
}

impl Flight {
    pub(super) fn failed_verifiers(&self) -> Vec<CheckViolation> {
        let mut violations = Vec::new();
        for settled in &self.verifiers.settled {
            if let Status::Failed(cause) = &settled.status {
                let complaint = format!("was not verified: {cause}");
                violations.push(self.command_violation(
                    NO_EFFECT,
                    settled.command,
                    settled.executed,
                    settled.time,
                    &complaint,
                ));
            }
        }
        violations
    }
}
