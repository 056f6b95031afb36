//! The one instance of an FMU, which serves every copy of its element as if each had its own.
//!
//! The kernel copies elements for snapshots, and runs them again from there. A step that is run again with the same
//! inputs is answered from the tape of recent replies. For any other, the instance is first brought along the
//! asker's route, unless it stands at the end of that already.

use std::collections::VecDeque;
use std::sync::{Arc, Weak};

use super::interface::{Changes, Interface};
use super::native::{HeldState, Instance};
use super::route::{Origin, Position, Route, encoded, weight};
use flatsat_base::Result;
use flatsat_base::refuse;
use flatsat_formats::fmu::{Causality, Description};
use flatsat_kernel::Value;

/// Far more than an FMU gives in the time between the kernel's own snapshots.
const MAX_TAPE_SIZE: usize = 16 << 20;
const STEPS_BETWEEN_MARKS: u64 = 64;

#[derive(Clone)]
pub struct Reply {
    /// Each quantity that was read, by its position.
    pub values: Vec<(usize, Vec<Value>)>,
    pub warnings: Vec<String>,
}

/// The replies of consecutive exchanges, each with the position after it.
#[derive(Default)]
struct Tape {
    replies: VecDeque<(Position, Result<Reply>)>,
    bytes: usize,
}

impl Tape {
    fn size(reply: &Result<Reply>) -> usize {
        let heap = |reply: &Reply| {
            weight(&reply.values) + reply.warnings.iter().map(String::len).sum::<usize>()
        };
        size_of::<(Position, Result<Reply>)>() + reply.as_ref().map_or(0, heap)
    }

    fn find(&self, position: Position) -> Option<&Result<Reply>> {
        let index = position
            .exchanges
            .checked_sub(self.replies.front()?.0.exchanges)?;
        self.replies
            .get(index.try_into().ok()?)
            .filter(|(own, _)| *own == position)
            .map(|(_, reply)| reply)
    }

    fn record(&mut self, before: Position, after: Position, reply: Result<Reply>) {
        while let Some((_, dropped)) = self.replies.pop_back_if(|(last, _)| *last != before) {
            self.bytes -= Self::size(&dropped);
        }
        while let Some((_, dropped)) = self.replies.pop_front_if(|_| self.bytes > MAX_TAPE_SIZE) {
            self.bytes -= Self::size(&dropped);
        }
        self.bytes += Self::size(&reply);
        self.replies.push_back((after, reply));
    }
}

pub struct Driver {
    description: Arc<Description>,
    interface: Arc<Interface>,
    instance: Instance,
    /// In seconds.
    step: f64,
    /// The bytes of changes that a route may keep.
    route_limit: usize,
    /// Where the instance stands, unless it has failed.
    position: Option<Position>,
    marks: Vec<(Weak<u64>, HeldState)>,
    tape: Tape,
}

impl Driver {
    pub fn new(
        description: Arc<Description>,
        interface: Arc<Interface>,
        instance: Instance,
        step: f64,
        route_limit: usize,
    ) -> Self {
        // Marks keep a route short, and give it a new origin.
        let route_limit = if description.can_go_back {
            usize::MAX
        } else {
            route_limit
        };
        let (position, marks, tape) = (Some(Position::default()), Vec::new(), Tape::default());
        Self {
            description,
            interface,
            instance,
            step,
            route_limit,
            position,
            marks,
            tape,
        }
    }

    /// Takes the FMU one exchange on from the end of `route`, at which its quantities had `values`.
    pub fn exchange(
        &mut self,
        route: &mut Route,
        values: &[Vec<Value>],
        changes: &Changes,
    ) -> Result<Reply> {
        let (before, after) = (route.end, route.end.after(changes));
        if let Some(reply) = self.tape.find(after) {
            let reply = reply.clone()?;
            route.extend(changes, self.route_limit);
            return Ok(reply);
        }
        self.follow(route, values)?;
        self.position = None;
        let reply = self.perform(before.exchanges, changes);
        self.tape.record(before, after, reply.clone());
        let reply = reply?;
        self.position = Some(after);
        route.extend(changes, self.route_limit);
        let is_mark_due =
            before.exchanges == 0 || after.exchanges - route.first() >= STEPS_BETWEEN_MARKS;
        if self.description.can_go_back && is_mark_due {
            let state = self.instance.hold_state()?;
            *route = self.mark(state, after)?;
        }
        Ok(reply)
    }

    fn perform(&mut self, exchange: u64, changes: &Changes) -> Result<Reply> {
        let (instance, quantities) = (&mut self.instance, &self.interface.quantities);
        let set = |instance: &mut Instance, are_inputs: bool| {
            let changes = changes
                .iter()
                .map(|(&position, values)| (&quantities[position], values));
            let mut chosen = changes
                .filter(|(quantity, _)| (quantity.causality == Causality::Input) == are_inputs);
            chosen.try_for_each(|(quantity, values)| instance.set(quantity, values))
        };
        instance.take_messages();
        set(instance, false)?;
        if exchange == 0 {
            // FMI 2.0 section 4.2.4: inputs are set in initialisation mode, and other start values before it.
            instance.enter_initialisation()?;
            set(instance, true)?;
            instance.exit_initialisation()?;
        } else {
            set(instance, true)?;
            instance.step(
                self.description.start_time + (exchange - 1) as f64 * self.step,
                self.step,
            )?;
        }
        let read = quantities
            .iter()
            .enumerate()
            .filter(|(_, it)| it.count() > 0 && (exchange == 0 || it.is_result()));
        let values = read
            .map(|(position, quantity)| Ok((position, instance.get(quantity)?)))
            .collect::<Result<_>>()?;
        Ok(Reply {
            values,
            warnings: instance.take_messages(),
        })
    }

    /// Brings the instance to the end of `route`, and checks that it gives `values` there once more.
    fn follow(&mut self, route: &Route, values: &[Vec<Value>]) -> Result<()> {
        if self.position == Some(route.end) {
            return Ok(());
        }
        match &route.origin {
            Origin::Forgotten => refuse!(
                "the FMU has run past this instant and cannot be taken back: it cannot set its state, and its inputs \
                 so far are more than the {} MiB of `input_megabytes`",
                self.route_limit >> 20
            ),
            Origin::NewInstance => {
                // Other routes may start from this instance's marks, which would end with it.
                if self.marks.iter().any(|(mark, _)| mark.strong_count() > 0) {
                    refuse!("the FMU cannot be taken back to before it was initialised");
                }
                self.position = None;
                self.free_unused_marks()?;
                self.instance.renew()?;
            }
            Origin::Mark(mark) => {
                self.position = None;
                let held = self
                    .marks
                    .iter()
                    .find(|(own, _)| own.as_ptr() == Arc::as_ptr(mark));
                self.instance
                    .return_to(&held.expect("a mark is kept while a route has it").1)?;
            }
        }
        let mut last = Vec::new();
        for (exchange, changes) in route.exchanges() {
            last = self.perform(exchange, &changes)?.values;
        }
        let quantities = &self.interface.quantities;
        let differs = |(at, again): &&(usize, _)| {
            quantities[*at].is_result() && encoded(again) != encoded(&values[*at])
        };
        if let Some((position, again)) = last.iter().find(differs) {
            let [first, again] =
                [&values[*position], again].map(|items| Value::List(items.clone()));
            let name = &quantities[*position].name;
            refuse!(
                "the FMU does not repeat itself: taken back and given the same inputs, `{name}` is {again}, not {first}"
            );
        }
        self.position = Some(route.end);
        Ok(())
    }

    fn mark(&mut self, state: HeldState, position: Position) -> Result<Route> {
        let mark = Arc::new(position.exchanges);
        self.marks.push((Arc::downgrade(&mark), state));
        self.free_unused_marks()?;
        Ok(Route::starting(Origin::Mark(mark), position))
    }

    fn free_unused_marks(&mut self) -> Result<()> {
        let mut unused = self
            .marks
            .extract_if(.., |(mark, _)| mark.strong_count() == 0);
        unused.try_for_each(|(_, state)| self.instance.free_state(state))
    }

    pub fn check_serialises(&self) -> Result<()> {
        if !self.description.can_serialise {
            let lack = if self.description.can_go_back {
                "serialise"
            } else {
                "get and set"
            };
            refuse!("its FMU cannot {lack} its state, so this craft can have no checkpoint");
        }
        Ok(())
    }

    /// The FMU's state at the end of `route`.
    pub fn save(&mut self, route: &Route, values: &[Vec<Value>]) -> Result<Vec<u8>> {
        self.follow(route, values)?;
        let state = self.instance.hold_state()?;
        let bytes = self.instance.serialise(&state);
        let freed = self.instance.free_state(state);
        bytes.and_then(|bytes| freed.map(|()| bytes))
    }

    /// Takes on what [`Driver::save`] gave at `position`.
    pub fn restore(&mut self, bytes: &[u8], position: Position) -> Result<Route> {
        self.position = None;
        // An FMU may set up in its initialisation what its state leaves out.
        if !self.instance.is_initialised() {
            self.perform(0, &self.interface.clone().starts)?;
        }
        let state = self.instance.deserialise(bytes)?;
        self.instance.return_to(&state)?;
        self.position = Some(position);
        self.mark(state, position)
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        // A failure here can only leave memory unfreed.
        _ = self.free_unused_marks();
    }
}
