//! A co-simulation FMU as an element.

mod driver;
mod interface;
mod native;
mod route;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use self::driver::Driver;
use self::interface::{Changes, Interface, Quantity, item_of};
use self::native::Instance;
use self::route::{Position, Route};
use flatsat_base::refuse;
use flatsat_base::time::{NEVER, Nanos, Period, SECOND, seconds};
use flatsat_base::{Error, Result};
use flatsat_formats::fmu::{Description, Unpacked};
use flatsat_kernel::{
    Blueprint, Context, Data, Element, Kind, Message, Options, Policy, PortId, Role, Value,
    Variable, from_data, to_data,
};

const MAX_WARNINGS: u32 = 20;

pub fn kind() -> Kind {
    let none = serde_json::Map::new;
    Kind::new(
        "fmu",
        "A co-simulation FMU of FMI 2 or 3. It is native code, and is trusted",
        make,
    )
    .file_option("file", "The .fmu archive")
    .option(
        "step",
        None::<f64>,
        "The communication step; by default the FMU's own",
    )
    .option("start", none(), "Start values, by the FMU's names")
    .option(
        "locals",
        Vec::<String>::new(),
        "Local variables to show as well",
    )
    .option(
        "vectors",
        none(),
        "More ports, each with the list of the float inputs or outputs that it gathers",
    )
    .option(
        "units",
        none(),
        "Units in place of the FMU's, for variables and vectors. Nothing is converted",
    )
    .option(
        "input_megabytes",
        64,
        "The inputs kept to take back an FMU that cannot set its state",
    )
}

fn make(options: &Options) -> Result<Blueprint> {
    let path: PathBuf = options.get("file")?;
    let route_limit = options.integer("input_megabytes", 0..=128usize)? << 20;
    let (description, files) = Unpacked::read(&path)?;
    let step = communication_step(&description, options)?;
    let (interface, description) = (
        Arc::new(Interface::new(&description, options)?),
        Arc::new(description),
    );
    let instance =
        Instance::new(description.clone(), files).map_err(|error| error.about(path.display()))?;
    let driver = Driver::new(
        description,
        interface.clone(),
        instance,
        in_seconds(step),
        route_limit,
    );
    let zeros = |quantity: &Quantity| vec![quantity.zero(); quantity.count()];
    let mut values = Vec::from_iter(interface.quantities.iter().map(zeros));
    interface
        .starts
        .iter()
        .for_each(|(&position, start)| values[position] = start.clone());
    let sampled = Sampled {
        values,
        for_this_step: interface.starts.clone(),
        ..Sampled::default()
    };
    let (driver, route) = (Arc::new(Mutex::new(driver)), Route::default());
    Ok(Blueprint::new(Fmu {
        interface: interface.clone(),
        driver,
        step,
        route,
        sampled,
    })
    .ports(
        interface
            .connectors
            .iter()
            .map(|connector| connector.port.clone()),
    )
    .variables(interface.quantities.iter().enumerate().map(variable))
    .timer())
}

fn communication_step(description: &Description, options: &Options) -> Result<Period> {
    /// So many steps are timed, to keep a step such as 1/15 s from drifting.
    const STEPS: u64 = 9_000;
    match description.step {
        _ if options.has("step") => options.period("step"),
        Some(step) => Period::new((step * (STEPS * SECOND) as f64).round() as u64, STEPS)
            .map_err(|error| error.about("the FMU's own step will not do, so give `step`")),
        None => refuse!("the FMU has no step of its own, so give `step`"),
    }
}

/// With the fraction of a nanosecond that a short period can have.
fn in_seconds(step: Period) -> f64 {
    match step.time_of(SECOND) {
        NEVER => seconds(step.time_of(1)),
        attoseconds => attoseconds as f64 / 1e18,
    }
}

fn variable((position, quantity): (usize, &Quantity)) -> Variable {
    let get =
        move |fmu: &Fmu, at: flatsat_kernel::At| fmu.sampled.values[position][at.index].clone();
    let mut variable = Variable::new(&quantity.name, quantity.value_type(), &quantity.help, get)
        .unit(&quantity.unit);
    variable.length = quantity.length;
    if !quantity.is_writable() {
        return variable;
    }
    variable
        .copy_of(&quantity.name)
        .writable(move |fmu: &mut Fmu, at, value| fmu.change(position, at.index, value, at.now))
}

#[derive(Clone)]
struct Fmu {
    interface: Arc<Interface>,
    driver: Arc<Mutex<Driver>>,
    step: Period,
    route: Route,
    sampled: Sampled,
}

/// What stands on the craft's side of the FMU.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Sampled {
    /// For each quantity: what the FMU gave last, or what it has been given since.
    values: Vec<Vec<Value>>,
    /// Changes up to the last communication point, which the step from there takes.
    for_this_step: Changes,
    for_next_step: Changes,
    /// The input ports that have had a value.
    heard: BTreeSet<PortId>,
    /// When it was started or switched on, and its communication points since.
    since: Nanos,
    points: u64,
    warnings: u32,
    /// Why it cannot go on.
    fault: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    sampled: Sampled,
    position: Position,
    serialised: Option<ByteBuf>,
}

impl Fmu {
    fn time_of(&self, point: u64) -> Nanos {
        self.sampled.since.saturating_add(self.step.time_of(point))
    }

    /// A change at a communication point counts from that point, whether it comes before the step or after.
    fn change(&mut self, position: usize, index: usize, value: Value, now: Nanos) {
        let is_in_time = self.route.end.exchanges == 0 || now <= self.time_of(self.sampled.points);
        let Sampled {
            values,
            for_this_step,
            for_next_step,
            ..
        } = &mut self.sampled;
        values[position][index] = value;
        if is_in_time {
            for_this_step
        } else {
            for_next_step
        }
        .insert(position, values[position].clone());
    }

    fn take(&mut self, port: PortId, message: &Message, now: Nanos) {
        let interface = self.interface.clone();
        self.sampled.heard.insert(port);
        for (item, &(position, index)) in interface.connectors[port].items.iter().enumerate() {
            self.change(
                position,
                index,
                item_of(message, item, interface.quantities[position].scalar),
                now,
            );
        }
    }

    /// Initialises the FMU, or steps it.
    fn exchange(&mut self, cx: &mut Context) -> Result<()> {
        let (sampled, started) = (&mut self.sampled, Instant::now());
        let changes = std::mem::replace(
            &mut sampled.for_this_step,
            std::mem::take(&mut sampled.for_next_step),
        );
        for (&position, items) in &changes {
            let quantity = &self.interface.quantities[position];
            let fits = items
                .iter()
                .try_for_each(|item| quantity.admit(item.clone()).map(drop));
            fits.map_err(|error| error.about(format!("`{}`", quantity.name)))?;
        }
        let reply = self
            .driver
            .lock()
            .exchange(&mut self.route, &sampled.values, &changes)?;
        cx.charge(started.elapsed().as_nanos() as u64);
        reply
            .values
            .into_iter()
            .for_each(|(position, items)| sampled.values[position] = items);
        for warning in reply
            .warnings
            .into_iter()
            .take(MAX_WARNINGS.saturating_sub(sampled.warnings) as usize)
        {
            sampled.warnings += 1;
            let last = if sampled.warnings == MAX_WARNINGS {
                " (no more of its warnings are shown)"
            } else {
                ""
            };
            cx.notice(warning + last, Policy::Warn);
        }
        for (id, connector) in self.interface.connectors.iter().enumerate() {
            if connector.port.role == Role::Source {
                let not_finite = || {
                    Error::new(format!(
                        "the output `{}` is not finite",
                        connector.port.name
                    ))
                };
                cx.drive(
                    id,
                    connector.message(&sampled.values).ok_or_else(not_finite)?,
                );
            }
        }
        Ok(())
    }

    /// One that has failed does so again at each point, so that no run goes on without it.
    fn communicate(&mut self, cx: &mut Context) {
        if self.sampled.fault.is_none() {
            self.sampled.fault = self.exchange(cx).err().map(|error| error.to_string());
        }
        if let Some(fault) = &self.sampled.fault {
            cx.fail(Error::new(fault));
        }
    }

    fn saved(&self, serialised: Option<Vec<u8>>) -> Result<Data> {
        let serialised = serialised.map(ByteBuf::from);
        to_data(&Saved {
            sampled: self.sampled.clone(),
            position: self.route.end,
            serialised,
        })
    }
}

impl Element for Fmu {
    fn start(&mut self, cx: &mut Context) {
        let sampled = &mut self.sampled;
        (sampled.since, sampled.points) = (cx.now(), 0);
        sampled.for_this_step.append(&mut sampled.for_next_step);
        self.spliced(cx);
        if self.route.end.exchanges == 0 {
            self.communicate(cx);
        }
        cx.wake_at(self.time_of(1));
    }

    /// A source sends nothing while it rests at zero, which must yet take the place of the input's start value.
    fn spliced(&mut self, cx: &mut Context) {
        for (id, connector) in self.interface.clone().connectors.iter().enumerate() {
            if connector.port.role == Role::Sink
                && cx.is_spliced(id)
                && !self.sampled.heard.contains(&id)
            {
                self.take(id, &Message::Word(0), cx.now());
            }
        }
    }

    fn receive(&mut self, port: PortId, message: Message, cx: &mut Context) {
        self.take(port, &message, cx.now());
    }

    fn wake(&mut self, cx: &mut Context) {
        self.sampled.points += 1;
        self.communicate(cx);
        cx.wake_at(self.time_of(self.sampled.points + 1));
    }

    fn state(&self, _: Nanos) -> Result<Data> {
        let mut driver = self.driver.lock();
        driver.check_serialises()?;
        let is_running = self.route.end.exchanges > 0 && self.sampled.fault.is_none();
        self.saved(
            is_running
                .then(|| driver.save(&self.route, &self.sampled.values))
                .transpose()?,
        )
    }

    /// The FMU's own bytes are left out, as they may hold addresses. Its position stands for them.
    fn digested_state(&self, _: Nanos) -> Result<Data> {
        self.saved(None)
    }

    fn set_state(&mut self, state: &Data) -> Result<()> {
        let Saved {
            sampled,
            position,
            serialised,
        } = from_data(state)?;
        let quantities = &self.interface.quantities;
        let fits = |at: usize, items: &Vec<Value>| {
            quantities
                .get(at)
                .is_some_and(|it| it.count() == items.len())
        };
        if sampled.values.len() != quantities.len()
            || !sampled
                .values
                .iter()
                .enumerate()
                .all(|(at, items)| fits(at, items))
            || !sampled
                .for_this_step
                .iter()
                .chain(&sampled.for_next_step)
                .all(|(&at, items)| fits(at, items))
        {
            refuse!("the state is of an FMU with other variables");
        }
        let mut driver = self.driver.lock();
        driver.check_serialises()?;
        self.route = match serialised {
            Some(bytes) => driver.restore(&bytes, position)?,
            None => Route::starting(route::Origin::NewInstance, position),
        };
        self.sampled = sampled;
        Ok(())
    }
}
