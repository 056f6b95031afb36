//! Runs the single native instance of an FMU on behalf of every copy of its element.
//!
//! The kernel copies elements for its snapshots, and may later run on from any of those copies. The
//! FMU's native state cannot be copied with them, so each copy has an [`InputHistory`]: the inputs
//! that have led to its state. When a copy asks for an exchange (one step of the FMU) that has been
//! done lately, the reply comes from a cache. Otherwise the driver first replays the copy's history
//! to bring the instance to that copy's state. In an ordinary run the instance is in that state
//! already.
//!
//! An FMU (Functional Mock-up Unit) is a model that another tool has exported as native code. A
//! *save point* is a copy of its state that the FMU itself holds, and from which a replay can
//! start. A [`Position`] identifies a state of the FMU by the inputs that have led to it.

use std::sync::{Arc, Weak};

use flatsat_base::{Result, refuse};
use flatsat_formats::fmu::{Causality, Description};
use flatsat_kernel::Value;

use super::MIB;
use super::history::{IndexedValues, InputHistory, Position, ReplayStart, SavePoint, to_cbor};
use super::interface::{Changes, Interface};
use super::native::{Instance, StateCopy};
use super::reply_cache::{Reply, ReplyCache};

/// An FMU that can copy its state does so this often, which keeps every replay short.
const EXCHANGES_BETWEEN_SAVE_POINTS: u64 = 64;

/// A copy of the FMU's state, which the FMU itself holds for as long as some history starts from
/// it.
struct SavedState {
    save_point: Weak<SavePoint>,
    copy: StateCopy,
}

impl SavedState {
    fn is_in_use(&self) -> bool {
        self.save_point.strong_count() > 0
    }
}

pub struct Driver {
    description: Arc<Description>,
    interface: Arc<Interface>,
    instance: Instance,
    step_seconds: f64,
    /// The memory that a history's changes may take.
    max_history_bytes: usize,
    /// The state that the instance is in. It is set to `None` for the length of a call into the
    /// FMU, so it stays `None` if that call fails.
    position: Option<Position>,
    saved_states: Vec<SavedState>,
    cache: ReplyCache,
}

impl Driver {
    pub fn new(
        description: Arc<Description>,
        interface: Arc<Interface>,
        instance: Instance,
        step_seconds: f64,
        max_history_bytes: usize,
    ) -> Self {
        Self {
            // Each save point starts a new history, so an FMU that has them needs no limit.
            max_history_bytes: if description.can_get_and_set_state {
                usize::MAX
            } else {
                max_history_bytes
            },
            description,
            interface,
            instance,
            step_seconds,
            position: Some(Position::default()),
            saved_states: Vec::new(),
            cache: ReplyCache::default(),
        }
    }

    /// Does one exchange from the end of `history`, and adds it to that history. `values` are the
    /// variables' values at the end of the history. If the history has to be replayed, the FMU must
    /// give the same values again.
    pub fn exchange(
        &mut self,
        history: &mut InputHistory,
        values: &[Vec<Value>],
        changes: &Changes,
    ) -> Result<Reply> {
        let before = history.end;
        let after = before.after(changes);
        if let Some(cached) = self.cache.find(after) {
            let reply = cached.clone()?;
            history.push(changes, self.max_history_bytes);
            return Ok(reply);
        }
        self.go_to_end_of(history, values)?;
        self.position = None;
        let outcome = self.call_fmu(before.exchanges, changes);
        self.cache.insert(before, after, outcome.clone());
        let reply = outcome?;
        self.position = Some(after);
        history.push(changes, self.max_history_bytes);

        let has_just_initialised = before.exchanges == 0;
        let is_history_long =
            after.exchanges - history.first_exchange() >= EXCHANGES_BETWEEN_SAVE_POINTS;
        if self.description.can_get_and_set_state && (has_just_initialised || is_history_long) {
            let copy = self.instance.copy_state()?;
            *history = self.add_save_point(copy, after)?;
        }
        Ok(reply)
    }

    /// Makes the calls of the exchange that has the number `exchange`.
    fn call_fmu(&mut self, exchange: u64, changes: &Changes) -> Result<Reply> {
        let is_input = |causality| causality == Causality::Input;
        let is_initialisation = exchange == 0;
        // Drop any messages from before this exchange, so that the reply is the same in a replay.
        self.instance.take_messages();
        self.set_variables(changes, |causality| !is_input(causality))?;
        if is_initialisation {
            // FMI 2.0 section 4.2.4: inputs are set in initialisation mode, and other start values
            // before it.
            self.instance.enter_initialisation()?;
            self.set_variables(changes, is_input)?;
            self.instance.exit_initialisation()?;
        } else {
            self.set_variables(changes, is_input)?;
            let time = self.description.start_time + (exchange - 1) as f64 * self.step_seconds;
            self.instance.step(time, self.step_seconds)?;
        }
        let mut values = IndexedValues::new();
        for (index, variable) in self.interface.variables.iter().enumerate() {
            if variable.item_count() > 0 && (is_initialisation || variable.is_computed()) {
                values.push((index, self.instance.get(variable)?));
            }
        }
        Ok(Reply {
            values,
            warnings: self.instance.take_messages(),
        })
    }

    /// Gives the FMU those of the `changes` whose causality `is_chosen` accepts.
    fn set_variables(
        &mut self,
        changes: &Changes,
        is_chosen: impl Fn(Causality) -> bool,
    ) -> Result<()> {
        for (&index, items) in changes {
            let variable = &self.interface.variables[index];
            if is_chosen(variable.causality) {
                self.instance.set(variable, items)?;
            }
        }
        Ok(())
    }

    /// Brings the instance to the end of `history`, and checks that it gives `values` there again.
    fn go_to_end_of(&mut self, history: &InputHistory, values: &[Vec<Value>]) -> Result<()> {
        if self.position == Some(history.end) {
            return Ok(());
        }
        self.go_to_start(&history.start)?;
        let mut replayed_values = IndexedValues::new();
        for (exchange, changes) in history.exchanges() {
            replayed_values = self.call_fmu(exchange, &changes)?.values;
        }
        self.check_repeats(values, &replayed_values)?;
        self.position = Some(history.end);
        Ok(())
    }

    fn go_to_start(&mut self, start: &ReplayStart) -> Result<()> {
        match start {
            ReplayStart::Forgotten => refuse!(
                "the FMU has run past this instant and cannot be taken back: it cannot set its \
                 state, and its inputs so far are more than the {} MiB of `input_megabytes`",
                self.max_history_bytes / MIB
            ),
            ReplayStart::NewInstance => {
                // Replacing the instance would destroy its saved states, from which other histories
                // start.
                if self.saved_states.iter().any(SavedState::is_in_use) {
                    refuse!("the FMU cannot be taken back to before it was initialised");
                }
                self.position = None;
                self.free_unused_states()?;
                self.instance.reinstantiate()
            }
            ReplayStart::SavePoint(save_point) => {
                self.position = None;
                let saved = self
                    .saved_states
                    .iter()
                    .find(|saved| saved.save_point.as_ptr() == Arc::as_ptr(save_point))
                    .expect("a state is kept while a history starts from it");
                self.instance.set_state(&saved.copy)
            }
        }
    }

    /// Refuses an FMU whose results in a replay differ from those that it gave the first time.
    fn check_repeats(
        &self,
        first_values: &[Vec<Value>],
        replayed_values: &IndexedValues,
    ) -> Result<()> {
        for (index, replayed) in replayed_values {
            let variable = &self.interface.variables[*index];
            let first = &first_values[*index];
            if variable.is_computed() && to_cbor(replayed) != to_cbor(first) {
                refuse!(
                    "the FMU does not repeat itself: taken back and given the same inputs, `{}` is \
                     {}, not {}",
                    variable.name,
                    Value::List(replayed.clone()),
                    Value::List(first.clone())
                );
            }
        }
        Ok(())
    }

    /// Keeps a copy of the state at `position`, and returns a history that starts there.
    fn add_save_point(&mut self, copy: StateCopy, position: Position) -> Result<InputHistory> {
        let save_point = Arc::new(SavePoint {
            exchanges: position.exchanges,
        });
        self.saved_states.push(SavedState {
            save_point: Arc::downgrade(&save_point),
            copy,
        });
        self.free_unused_states()?;
        Ok(InputHistory::empty(
            ReplayStart::SavePoint(save_point),
            position,
        ))
    }

    fn free_unused_states(&mut self) -> Result<()> {
        for unused in self.saved_states.extract_if(.., |saved| !saved.is_in_use()) {
            self.instance.free_state(unused.copy)?;
        }
        Ok(())
    }

    /// Refuses a checkpoint of an FMU that cannot turn its state into bytes.
    pub fn check_can_serialise(&self) -> Result<()> {
        if self.description.can_serialise_state {
            return Ok(());
        }
        let missing_ability = if self.description.can_get_and_set_state {
            "serialise"
        } else {
            "get and set"
        };
        refuse!("its FMU cannot {missing_ability} its state, so this craft can have no checkpoint")
    }

    /// The FMU's state at the end of `history`, where its variables held `values`.
    pub fn serialise(&mut self, history: &InputHistory, values: &[Vec<Value>]) -> Result<Vec<u8>> {
        self.go_to_end_of(history, values)?;
        let copy = self.instance.copy_state()?;
        // The copy is freed even if it cannot be serialised.
        let serialised = self.instance.serialise(&copy);
        let freed = self.instance.free_state(copy);
        let bytes = serialised?;
        freed?;
        Ok(bytes)
    }

    /// Gives the FMU a state that was serialised at `position`, and returns a history that starts
    /// there.
    pub fn deserialise(&mut self, bytes: &[u8], position: Position) -> Result<InputHistory> {
        self.position = None;
        // An FMU's serialised state may leave out things that its initialisation sets up, so a new
        // instance is initialised first.
        if !self.instance.is_initialised() {
            let interface = self.interface.clone();
            self.call_fmu(0, &interface.start_values)?;
        }
        let copy = self.instance.deserialise(bytes)?;
        self.instance.set_state(&copy)?;
        self.position = Some(position);
        self.add_save_point(copy, position)
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        // A failure here can only leave memory unfreed.
        _ = self.free_unused_states();
    }
}
