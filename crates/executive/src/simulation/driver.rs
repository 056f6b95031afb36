//! The sequence driver, which delivers a flight's commands as the craft runs and keeps the flight's
//! state.
//!
//! A *flight* is a run of the craft in which sequences are flown and rules are applied. A
//! simulation has a flight if it has a driver. The executive calls the driver from within every
//! run, so commands are delivered in the same way under `validate`, the shell, a debugging search
//! and an editor. The executive knows the driver only by the [`SequenceDriver`] trait. The crate
//! that implements the trait, `flatsat-validate`, reaches its own type through a [`DriverHandle`].
//!
//! A *leg* is one stretch of a run, after which the caller looks at the craft again. A mission's
//! *hook* is a script's function that the driver calls, for example to encode a command. The
//! *present* is the latest instant that the craft has reached, from which it may have gone back in
//! its history.

use std::path::Path;
use std::sync::Arc;

use flatsat_base::time::{NEVER, Nanos};
use flatsat_base::{Error, Result};
use flatsat_kernel::{Data, from_data, to_data};
use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Simulation;
use crate::caller::Caller;
use crate::checkpoint::{self, Restored};
use crate::history::Observation;

/// Delivers a flight's commands, and keeps track of what comes of them.
///
/// It is called only at the present, never while history is replayed.
pub trait SequenceDriver: Send {
    /// Does what is due before the craft runs on. Gives the instant at which more may be due.
    fn deliver_due(&mut self, simulation: &mut Simulation) -> Result<Nanos>;

    /// Takes in what monitors and events have reported.
    fn collect_reports(&mut self, simulation: &mut Simulation) -> Result<()>;

    /// An instant to which the craft can run without passing the flight's end, or `None` if the
    /// craft has reached that end.
    fn next_leg_end(&self, simulation: &Simulation) -> Option<Nanos>;

    /// Makes the flight end `time` nanoseconds after its sequences start, even if it still has
    /// commands then.
    fn end_at(&mut self, time: i64);

    /// Whether the flight has been cut short, by a halt, a limit or the user.
    fn is_stopped(&self) -> bool;

    /// The halt or the limit that has cut the flight short, in words. Returns `None` if the flight
    /// has not been cut short, and also if it was the user who interrupted it.
    fn stop_reason(&self) -> Option<String>;

    /// Marks the flight as cut short, for this reason.
    fn stop(&mut self, reason: String);

    /// Cuts the flight's logs off at the craft's instant. Its [`Checks`] have been given an earlier
    /// state, and `observations` are those that they were given between then and that instant.
    fn rewind(&mut self, simulation: &mut Simulation, observations: Vec<Observation>)
    -> Result<()>;
}

/// The part of a driver that judges [`Observation`]s, such as monitors' reports. History stores
/// that part's state with each snapshot of the machine.
pub trait Checks {
    /// All that changes as observations are judged. The default is the state before the first.
    type State: Clone + Default + Send + Sync;

    /// A copy of the state.
    fn state(&self) -> Self::State;

    /// Replaces the state.
    fn set_state(&mut self, state: Self::State);

    /// Roughly how much memory a state takes.
    fn bytes_of(state: &Self::State) -> usize;
}

/// Completes a driver that has been read from a checkpoint.
type Reviver<D> = dyn Fn(&mut D) + Send + Sync;

/// A handle on the slot that holds a simulation's driver, for the crate that knows the driver's
/// type. Clones of a handle refer to the same slot.
pub struct DriverHandle<D> {
    slot: Arc<Mutex<Slot<D>>>,
    revive: Arc<Reviver<D>>,
}

enum Slot<D> {
    Empty,
    Idle(Box<D>),
    /// The driver has been taken out for a call, so that the lock is never held while scripts run.
    InUse,
}

impl<D> Clone for DriverHandle<D> {
    fn clone(&self) -> Self {
        Self {
            slot: self.slot.clone(),
            revive: self.revive.clone(),
        }
    }
}

impl<D> DriverHandle<D>
where
    D: SequenceDriver + Checks + Clone + Serialize + DeserializeOwned + 'static,
{
    /// Makes a handle on a new, empty slot. `revive` is called on each driver that is read from a
    /// checkpoint, to fill in what checkpoints do not hold.
    pub fn new(revive: impl Fn(&mut D) + Send + Sync + 'static) -> Self {
        Self {
            slot: Arc::new(Mutex::new(Slot::Empty)),
            revive: Arc::new(revive),
        }
    }

    /// Makes the simulation keep its driver in this handle's slot. The simulation can then restore
    /// checkpoints that hold a flight.
    pub fn attach_to(&self, simulation: &mut Simulation) {
        simulation.driver = Some(Arc::new(self.clone()));
    }

    /// Starts a flight, by putting `driver` in the slot. The handle must be attached to
    /// `simulation`.
    pub fn start(&self, simulation: &mut Simulation, driver: D) {
        // Warnings and halts are kept from now on, for the driver to collect.
        simulation.notices.start_keeping();
        *self.slot.lock() = Slot::Idle(Box::new(driver));
    }

    /// Whether a sequence is being flown.
    pub fn has_flight(&self) -> bool {
        !matches!(*self.slot.lock(), Slot::Empty)
    }

    /// Gives `action` the driver. The result is `None` if no sequence is being flown.
    pub fn with<T>(&self, action: impl FnOnce(&mut D) -> Result<T>) -> Result<Option<T>> {
        let mut slot = self.slot.lock();
        let mut driver = match std::mem::replace(&mut *slot, Slot::InUse) {
            Slot::Idle(driver) => driver,
            Slot::InUse => return Err(inside_hook()),
            Slot::Empty => {
                *slot = Slot::Empty;
                return Ok(None);
            }
        };
        drop(slot);
        let result = action(&mut driver);
        *self.slot.lock() = Slot::Idle(driver);
        result.map(Some)
    }

    /// Reads a checkpoint and any flight in it, and leaves the simulation as it is.
    pub fn open_checkpoint(
        &self,
        simulation: &Simulation,
        path: &Path,
    ) -> Result<(Restored, Option<D>)> {
        checkpoint::open(simulation, path, |saved| self.revived(saved))
    }

    /// Puts what [`DriverHandle::open_checkpoint`] gave in place of the simulation's craft.
    pub fn adopt(
        &self,
        simulation: &mut Simulation,
        restored: Restored,
        driver: Option<D>,
    ) -> Result<()> {
        let state = driver.map(|driver| self.state_of(driver));
        checkpoint::adopt(simulation, restored, state)
    }

    fn set_checks(&self, state: D::State) -> Result<()> {
        self.with(|driver| {
            driver.set_state(state);
            Ok(())
        })?;
        Ok(())
    }

    fn revived(&self, saved: &Data) -> Result<D> {
        let mut driver = from_data(saved)?;
        (self.revive)(&mut driver);
        Ok(driver)
    }

    fn state_of(&self, driver: D) -> DriverState {
        let slot = self.slot.clone();
        DriverState(Box::new(move || {
            *slot.lock() = Slot::Idle(Box::new(driver));
        }))
    }
}

/// A copy of a driver, together with the slot that it can be put back into.
pub(crate) struct DriverState(Box<dyn FnOnce() + Send>);

impl DriverState {
    /// Makes this copy the simulation's driver.
    pub(crate) fn restore(self) {
        (self.0)();
    }
}

/// A copy of the state of a driver's [`Checks`], which knows the place that it belongs in.
pub(crate) struct StoredChecks {
    /// Roughly how much memory the copy takes.
    pub bytes: usize,
    restore: Box<dyn Fn() -> Result<()> + Send + Sync>,
}

impl StoredChecks {
    /// Gives the simulation's driver this state.
    pub(crate) fn restore(&self) -> Result<()> {
        (self.restore)()
    }
}

type DriverAction<'a> = dyn FnMut(&mut dyn SequenceDriver) -> Result<()> + 'a;

/// A [`DriverHandle`] as the simulation sees it, without the driver's type.
pub(crate) trait DriverSlot: Send + Sync {
    fn is_filled(&self) -> bool;
    /// Calls `action` once if there is a driver.
    fn visit(&self, action: &mut DriverAction) -> Result<()>;
    fn state(&self) -> Result<Option<DriverState>>;
    /// `None` if there is no driver, or if it is in the middle of a call.
    fn copy_checks(&self) -> Option<StoredChecks>;
    /// Gives the driver's checks the state that they have before any observation.
    fn reset_checks(&self) -> Result<()>;
    /// The driver as a checkpoint stores it.
    fn write(&self) -> Result<Option<Data>>;
    fn read(&self, saved: &Data) -> Result<DriverState>;
    fn clear(&self);
}

impl<D> DriverSlot for DriverHandle<D>
where
    D: SequenceDriver + Checks + Clone + Serialize + DeserializeOwned + 'static,
{
    fn is_filled(&self) -> bool {
        self.has_flight()
    }

    fn visit(&self, action: &mut DriverAction) -> Result<()> {
        self.with(|driver| action(driver))?;
        Ok(())
    }

    fn state(&self) -> Result<Option<DriverState>> {
        self.with(|driver| Ok(self.state_of(driver.clone())))
    }

    fn copy_checks(&self) -> Option<StoredChecks> {
        let state = match &*self.slot.lock() {
            Slot::Idle(driver) => driver.state(),
            Slot::Empty | Slot::InUse => return None,
        };
        let handle = self.clone();
        Some(StoredChecks {
            bytes: D::bytes_of(&state),
            restore: Box::new(move || handle.set_checks(state.clone())),
        })
    }

    fn reset_checks(&self) -> Result<()> {
        self.set_checks(D::State::default())
    }

    fn write(&self) -> Result<Option<Data>> {
        self.with(|driver| to_data(driver))
    }

    fn read(&self, saved: &Data) -> Result<DriverState> {
        Ok(self.state_of(self.revived(saved)?))
    }

    fn clear(&self) {
        *self.slot.lock() = Slot::Empty;
    }
}

fn inside_hook() -> Error {
    Error::new("this cannot be done inside a mission's hook")
}

impl Simulation {
    /// Whether a sequence is being flown.
    pub fn has_flight(&self) -> bool {
        self.driver.as_ref().is_some_and(|slot| slot.is_filled())
    }

    /// Gives `action` the flight. The result is `None` if no sequence is being flown.
    pub fn with_flight<T>(
        &self,
        action: impl FnOnce(&mut dyn SequenceDriver) -> T,
    ) -> Result<Option<T>> {
        self.check_outside_hook()?;
        visit_once(self.driver.as_deref(), |driver| Ok(action(driver)))
    }

    /// An instant to which the craft can run without passing the end of its flight: [`NEVER`] if it
    /// has no flight, and `None` once the flight is over or has been cut short.
    pub fn next_leg_end(&self) -> Result<Option<Nanos>> {
        if self.is_flight_stopped()? && !self.is_in_the_past() {
            return Ok(None);
        }
        self.next_leg_end_despite_halts()
    }

    /// Like [`Simulation::next_leg_end`], for a user who goes on after a halt.
    pub(super) fn next_leg_end_despite_halts(&self) -> Result<Option<Nanos>> {
        let leg_end = self.with_flight(|flight| flight.next_leg_end(self))?;
        Ok(leg_end.unwrap_or(Some(NEVER)))
    }

    /// Whether there is a flight that has been cut short.
    pub fn is_flight_stopped(&self) -> Result<bool> {
        Ok(self.with_flight(|flight| flight.is_stopped())? == Some(true))
    }

    /// Why the craft has halted: at a breakpoint, or for whatever has stopped its flight.
    pub fn halt_reason(&self) -> Result<Option<String>> {
        if let Some(hit) = &self.craft.breakpoint_hit {
            return Ok(Some(format!("a breakpoint: {hit}")));
        }
        Ok(self.with_flight(|flight| flight.stop_reason())?.flatten())
    }

    /// Calls `action` with the driver and the simulation, if there is a driver. Any script code
    /// that `action` calls has only the rights of a mission's hook.
    pub(crate) fn drive<T>(
        &mut self,
        action: impl FnOnce(&mut dyn SequenceDriver, &mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        self.check_outside_hook()?;
        let slot = self.driver.clone();
        self.on_behalf_of(Caller::MissionHook, |simulation| {
            visit_once(slot.as_deref(), |driver| action(driver, simulation))
        })
    }

    /// A hook is called by the flight, so it cannot do anything that needs the flight.
    pub(crate) fn check_outside_hook(&self) -> Result<()> {
        if self.caller == Caller::MissionHook {
            return Err(inside_hook());
        }
        Ok(())
    }
}

fn visit_once<T>(
    slot: Option<&dyn DriverSlot>,
    action: impl FnOnce(&mut dyn SequenceDriver) -> Result<T>,
) -> Result<Option<T>> {
    let Some(slot) = slot else {
        return Ok(None);
    };
    let mut action = Some(action);
    let mut result = None;
    slot.visit(&mut |driver| {
        if let Some(action) = action.take() {
            result = Some(action(driver)?);
        }
        Ok(())
    })?;
    Ok(result)
}
