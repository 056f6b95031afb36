//! Tick and tock: the exchange with the nodes that are due, while the craft stands still.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::hub::{Arrival, Hub, welcome};
use super::protocol::{Exchange, Hello, Tock, from_hub, to_hub};
use super::signals;
use super::wire::{Break, MAX_MESSAGE, Wire};
use flatsat_base::refuse;
use flatsat_base::time::{NEVER, Nanos, seconds};
use flatsat_base::{Error, Result};
use flatsat_elements::node::{Node, NodeSettings, TOCK, nodes_of};
use flatsat_executive::Simulation;
use flatsat_formats::text::printable_lines;
use flatsat_kernel::{ElementId, End, Machine, Message};

/// How often a wait for a node to join looks for Ctrl-C.
const GLANCE: Duration = Duration::from_millis(100);

/// Values in a tock.
const MAX_VALUES: usize = 65_536;
/// Characters of a node's own reason that are shown.
const MAX_REASON: usize = 500;

/// A node that is in lock step.
struct Link {
    wire: Wire,
    settings: Arc<NodeSettings>,
    hello: Hello,
    is_wanted: Vec<bool>,
    /// The number and the start of the only tick that it may be given next.
    expects: (u64, Nanos),
}

/// A node whose tick has come.
struct Due {
    id: ElementId,
    name: String,
    node: Node,
}

#[derive(Default)]
pub struct LockStep {
    links: BTreeMap<String, Link>,
}

impl LockStep {
    /// Gives the instant of the next tick.
    pub fn exchange(&mut self, simulation: &mut Simulation, hub: Option<&Hub>) -> Result<Nanos> {
        let craft = &simulation.craft;
        let (machine, now) = (&craft.machine, craft.machine.now());
        let next = next_tick(machine);
        if next > now {
            return Ok(next);
        }
        let due = nodes_of(machine).filter(|(_, node)| node.state.next_tick <= now);
        let due = due.map(|(id, node)| Due {
            id,
            name: machine.elements()[id].name.clone(),
            node: node.clone(),
        });
        let due = Vec::from_iter(due);
        let (needed, unneeded): (Vec<_>, Vec<_>) =
            due.iter().partition(|due| due.node.settings.is_needed);
        match (hub, needed.first()) {
            (Some(hub), _) => self.advance(simulation, hub, &needed, now)?,
            (None, Some(due)) => refuse!(
                "the node `{}` needs a hub to join: add --hub ADDRESS",
                due.name
            ),
            (None, None) => {}
        }
        for due in unneeded {
            let tock = Tock {
                number: due.node.state.ticks,
                values: Vec::new(),
            };
            give(simulation, hub, due, signals::input(&[], &tock)?, tock)?;
        }
        Ok(next_tick(&simulation.craft.machine))
    }

    /// All are asked before any is waited for, so that they work side by side. Every answer is taken even if another
    /// node has failed, as none may be asked again.
    fn advance(
        &mut self,
        simulation: &mut Simulation,
        hub: &Hub,
        needed: &[&Due],
        now: Nanos,
    ) -> Result<()> {
        needed
            .iter()
            .try_for_each(|due| self.join(simulation, hub, due))?;
        let asked = Vec::from_iter(needed.iter().map(|due| self.ask(due, now)));
        let mut errors = Vec::new();
        for (due, asked) in needed.iter().zip(asked) {
            match asked.and_then(|deadline| self.hear(due, now, deadline)) {
                Ok((input, tock)) => {
                    errors.extend(give(simulation, Some(hub), due, input, tock).err())
                }
                Err(cause) => {
                    let cause = match cause {
                        Break::Late => format!(
                            "did not answer within {} s",
                            seconds(due.node.settings.timeout)
                        ),
                        other => other.to_string(),
                    };
                    errors.push(self.dismiss(
                        simulation,
                        hub,
                        due,
                        &format!("{cause}, in tick {}", due.node.state.ticks),
                    ));
                }
            }
        }
        Error::gather(errors)
    }

    fn dismiss(&mut self, simulation: &Simulation, hub: &Hub, due: &Due, cause: &str) -> Error {
        hub.free_name(&due.name);
        self.links
            .remove(&due.name)
            .into_iter()
            .for_each(|link| link.wire.end(&format!("it {cause}"), true));
        let time = simulation.since_zero(simulation.now()) as f64 / 1e9;
        Error::new(
            printable_lines(&format!("the node `{}` {cause}, at {time} s", due.name)).to_string(),
        )
    }

    /// Sees that the node is there, fits its element, and stands where the element does.
    fn join(&mut self, simulation: &mut Simulation, hub: &Hub, due: &Due) -> Result<()> {
        let Node { settings, state } = &due.node;
        let is_new = !self.links.contains_key(&due.name);
        let link = match self.links.get_mut(&due.name) {
            Some(link) => link,
            None => {
                let Arrival { hello, wire } = wait_for(simulation, hub, due)?;
                let expects = (if hello.resumes { state.ticks } else { 0 }, state.last_tick);
                let link = Link {
                    wire,
                    settings: settings.clone(),
                    hello,
                    is_wanted: Vec::new(),
                    expects,
                };
                self.links.entry(due.name.clone()).or_insert(link)
            }
        };
        let mut check = || {
            // A restored craft may have other ports.
            if is_new || !Arc::ptr_eq(&link.settings, settings) {
                let agreed = signals::agree(&settings.ports, &link.hello);
                link.is_wanted = agreed
                    .map_err(|error| Break::by(format!("does not fit the craft: {error}")))?;
                link.settings = settings.clone();
            }
            if link.expects != (state.ticks, state.last_tick) {
                let (own, wanted) = (link.expects.0, state.ticks);
                let cause = format!(
                    "expects tick {own}, but the craft has been taken to its tick {wanted}"
                );
                return Err(Break::by(format!(
                    "{cause}, where only a new node that `resumes` can join"
                )));
            }
            if is_new {
                link.wire.send(
                    welcome(),
                    Instant::now() + Duration::from_nanos(settings.timeout),
                )
            } else {
                Ok(())
            }
        };
        check().map_err(|cause| self.dismiss(simulation, hub, due, &cause.to_string()))
    }

    /// Gives the deadline for the answer.
    fn ask(&mut self, due: &Due, now: Nanos) -> Result<Instant, Break> {
        let link = self.links.get_mut(&due.name).ok_or(Break::Closed)?;
        let tick = signals::tick(&due.node, now, |port| link.is_wanted[port]);
        let deadline = Instant::now() + Duration::from_nanos(link.settings.timeout);
        link.wire
            .send(from_hub::Body::Tick(tick), deadline)
            .map(|()| deadline)
    }

    fn hear(&mut self, due: &Due, now: Nanos, deadline: Instant) -> Result<(Message, Tock), Break> {
        let link = self.links.get_mut(&due.name).ok_or(Break::Closed)?;
        // An answer that has come already is not late, however long another node has taken.
        let tock = match link
            .wire
            .receive(MAX_MESSAGE, deadline.max(Instant::now() + GLANCE))?
        {
            to_hub::Body::Tock(tock) if tock.number == due.node.state.ticks => tock,
            to_hub::Body::Tock(tock) => {
                return Err(Break::by(format!("sent tock {} out of turn", tock.number)));
            }
            to_hub::Body::Bye(bye) if bye.reason.is_empty() => return Err(Break::by("has left")),
            to_hub::Body::Bye(bye) => {
                return Err(Break::by(format!(
                    "has left ({})",
                    String::from_iter(bye.reason.chars().take(MAX_REASON))
                )));
            }
            _ => return Err(Break::by("sent what is not a tock")),
        };
        if tock.values.len() > MAX_VALUES {
            return Err(Break::by(format!("sent over {MAX_VALUES} values")));
        }
        let input = signals::input(&link.settings.ports, &tock);
        link.expects = (tock.number + 1, now);
        Ok((
            input.map_err(|error| Break::by(format!("sent a bad tock: {error}")))?,
            tock,
        ))
    }

    pub fn close(&mut self, reason: &str) {
        std::mem::take(&mut self.links)
            .into_values()
            .for_each(|link| link.wire.end(reason, false));
    }
}

fn next_tick(machine: &Machine) -> Nanos {
    nodes_of(machine)
        .map(|(_, node)| node.state.next_tick)
        .min()
        .unwrap_or(NEVER)
}

fn wait_for(simulation: &Simulation, hub: &Hub, due: &Due) -> Result<Arrival> {
    let patience = due.node.settings.join_timeout;
    let deadline = Instant::now() + Duration::from_nanos(patience);
    loop {
        if let Some(arrival) = hub.take_node(&due.name, GLANCE) {
            return Ok(arrival);
        }
        simulation.check_interrupt()?;
        if Instant::now() >= deadline {
            let others = String::from_iter(
                hub.waiting_names()
                    .iter()
                    .map(|name| format!("; `{name}` is waiting")),
            );
            refuse!(
                "the node `{}` has not joined tcp://{} within {} s{others}",
                due.name,
                hub.address,
                seconds(patience)
            );
        }
    }
}

/// Gives the element its tock, and tells the listeners.
fn give(
    simulation: &mut Simulation,
    hub: Option<&Hub>,
    due: &Due,
    input: Message,
    tock: Tock,
) -> Result<()> {
    if let Some(hub) = hub.filter(|hub| !hub.listeners.is_empty()) {
        let tick = signals::tick(&due.node, simulation.now(), |_| true);
        hub.listeners.publish(Exchange {
            node: due.name.clone(),
            tick: Some(tick),
            tock: Some(tock),
            missed: 0,
        });
    }
    simulation.change(|craft| {
        craft.machine.inject(
            End {
                element: due.id,
                port: TOCK,
            },
            input,
        );
        Ok(())
    })
}
