//! The pilot: whatever commands the craft as it runs, however the run is cut into steps. It is a sequence's flight.

use std::any::Any;

use parking_lot::MutexGuard;

use super::host::{Host, Notice};
use flatsat_base::time::{NEVER, Nanos};
use flatsat_base::{Error, Result};
use flatsat_kernel::Data;

/// It is called only at the present, never while history is replayed.
pub trait Pilot: Any + Send + dyn_clone::DynClone {
    /// Does what is due, before the craft runs on. Gives the instant at which more may be.
    fn steer(&mut self, host: &Host) -> Result<Nanos>;

    /// Takes in what monitors and events have reported.
    fn take_stock(&mut self, host: &Host) -> Result<()>;

    /// An instant to which the craft can run without passing the flight's end; `None` from then on.
    fn next_look(&self, host: &Host) -> Option<Nanos>;

    /// Has the flight end at `time` from time zero, whatever its commands.
    fn end_at(&mut self, time: i64);

    /// Whether the flight has been cut short, by a halt or a limit.
    fn is_stopped(&self) -> bool;

    /// Forgets what happened from the craft's instant on.
    fn go_back(&mut self, host: &Host) -> Result<()>;

    /// All of it, for a checkpoint.
    fn saved(&self) -> Result<Data>;
}

/// Takes back what [`Pilot::saved`] gave.
pub type Reviver = Box<dyn Fn(&Data) -> Result<Box<dyn Pilot>> + Send + Sync>;

impl Host {
    pub(super) fn pilot(&self) -> Result<MutexGuard<'_, Option<Box<dyn Pilot>>>> {
        self.pilot
            .try_lock()
            .ok_or_else(|| Error::new("this cannot be done inside a mission's hook"))
    }

    pub fn set_pilot(&self, pilot: Box<dyn Pilot>) -> Result<()> {
        self.keep_notices(true);
        *self.pilot()? = Some(pilot);
        Ok(())
    }

    /// Has any flight go on for just `duration` more.
    pub fn fly_for(&self, duration: Nanos) -> Result<()> {
        let end = self.since_zero(self.now()? + duration);
        self.pilot()?.iter_mut().for_each(|pilot| pilot.end_at(end));
        Ok(())
    }

    pub fn has_pilot(&self) -> bool {
        self.pilot().map_or(true, |pilot| pilot.is_some())
    }

    /// Gives `action` the pilot, if there is one of its type.
    pub fn with_pilot<P: Pilot, T>(
        &self,
        action: impl FnOnce(&mut P) -> Result<T>,
    ) -> Result<Option<T>> {
        self.pilot()?
            .as_mut()
            .and_then(|pilot| (&mut **pilot as &mut dyn Any).downcast_mut())
            .map(action)
            .transpose()
    }

    pub fn set_reviver(&self, reviver: Reviver) {
        self.reviver.get_or_init(|| reviver);
    }

    pub(super) fn revive_pilot(&self, saved: &Data) -> Result<Box<dyn Pilot>> {
        self.reviver
            .get()
            .ok_or_else(|| Error::new("this program flies no sequences"))?(saved)
    }

    /// An instant to which the craft can run without passing the end of its flight, and which is [`NEVER`] if it has
    /// none. `None` once the flight is over.
    pub fn next_look(&self) -> Result<Option<Nanos>> {
        let is_stopped = self.is_stopped()? && !self.world()?.is_in_the_past();
        Ok(self.next_leg()?.filter(|_| !is_stopped))
    }

    /// Like [`Host::next_look`], for a user who goes on after a halt.
    pub(super) fn next_leg(&self) -> Result<Option<Nanos>> {
        Ok(self
            .pilot()?
            .as_ref()
            .map_or(Some(NEVER), |pilot| pilot.next_look(self)))
    }

    pub fn is_stopped(&self) -> Result<bool> {
        Ok(self
            .pilot()?
            .as_ref()
            .is_some_and(|pilot| pilot.is_stopped()))
    }

    pub(super) fn steer(&self) -> Result<Nanos> {
        self.pilot()?
            .as_mut()
            .map_or(Ok(NEVER), |pilot| pilot.steer(self))
    }

    pub(super) fn take_stock(&self) -> Result<()> {
        self.pilot()?
            .as_mut()
            .map_or(Ok(()), |pilot| pilot.take_stock(self))
    }

    /// Shows a notice, and keeps it for any pilot.
    pub fn notice(&self, notice: Notice) {
        self.keep_notice(notice.clone());
        self.console.notice(notice);
    }

    pub(super) fn keep_notice(&self, notice: Notice) {
        if let Some(notices) = &mut *self.notices.lock() {
            notices.push(notice);
        }
    }

    /// Says whether notices are kept for [`Host::take_notices`].
    pub fn keep_notices(&self, keep: bool) {
        let mut notices = self.notices.lock();
        *notices = keep.then(|| notices.take().unwrap_or_default());
    }

    pub(super) fn keeps_notices(&self) -> bool {
        self.notices.lock().is_some()
    }

    pub fn take_notices(&self) -> Vec<Notice> {
        self.notices
            .lock()
            .as_mut()
            .map(std::mem::take)
            .unwrap_or_default()
    }
}
