//! The expression of a hunt, and the variables that it reads.
//!
//! Nobody declares those variables: they are noted as the expression peeks at them. Most can be
//! *watched*, so that each of their changes is seen. The others must be *sampled* at a period.
//!
//! A *hunt* runs a craft to find the first instant at which a user's Rhai expression is true.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use flatsat_base::Result;
use flatsat_executive::{Callback, Craft, Simulation, with_values};
use flatsat_kernel::{Handle, Value};

/// The name under which the time is listed among the sampled variables, if the expression reads it.
const TIME: &str = "now()";

pub struct Expression {
    /// The compiled expression, which takes no arguments.
    pub function: Callback,
    /// The variables that the expression has been seen to read, by the paths that it used.
    pub variables: BTreeMap<String, Handle>,
    /// Those paths of `variables` that must be sampled, and [`TIME`] if the expression reads the
    /// time.
    sampled: Vec<String>,
}

impl Expression {
    pub fn compile(simulation: &Simulation, text: &str) -> Result<Self> {
        let name_in_errors = "--when";
        let parameters = "";
        Ok(Self {
            function: simulation
                .scripts
                .compile_function(name_in_errors, parameters, text)?,
            variables: BTreeMap::new(),
            sampled: Vec::new(),
        })
    }

    /// Has the paths looked up again, since a processor's addresses may now lead elsewhere.
    pub fn forget_variables(&mut self) {
        self.variables.clear();
        self.sampled.clear();
    }

    /// Evaluates the expression on the craft as it stands, and notes what it reads.
    pub fn holds(&mut self, simulation: &Simulation) -> Result<bool> {
        let craft = &simulation.craft;
        let variables_read = RefCell::new(Vec::new());
        let peek = |path: &str| {
            let handle = match self.variables.get(path) {
                Some(&known) => known,
                None => craft.handle(path)?,
            };
            variables_read.borrow_mut().push((path.to_owned(), handle));
            craft.machine.check_readable(handle)?;
            Ok(craft.machine.peek(handle))
        };
        let has_read_time = Cell::new(false);
        let now = || {
            has_read_time.set(true);
            craft.machine.now()
        };
        // While the expression runs, its `now` and `peek` are the closures above.
        let holds = with_values(&*simulation.console, &now, &peek, || self.function.test([]));

        for (path, handle) in variables_read.take() {
            let is_new = self.variables.insert(path.clone(), handle).is_none();
            if is_new && needs_sampling(craft, handle) {
                self.sampled.push(path);
            }
        }
        if has_read_time.get() && !self.sampled.iter().any(|path| path == TIME) {
            self.sampled.push(TIME.into());
        }
        holds
    }

    pub fn sampled(&self) -> &[String] {
        &self.sampled
    }

    /// The paths of the variables that can be watched, in alphabetical order.
    pub fn watchable(&self) -> Vec<String> {
        let paths = self.variables.keys().cloned();
        paths.filter(|path| !self.sampled.contains(path)).collect()
    }

    /// The present value of each variable that the expression reads.
    pub fn values(&self, simulation: &Simulation) -> BTreeMap<String, Value> {
        let mut values = BTreeMap::new();
        for (path, &handle) in &self.variables {
            values.insert(path.clone(), simulation.craft.machine.peek(handle));
        }
        values
    }
}

fn needs_sampling(craft: &Craft, handle: Handle) -> bool {
    let variable = craft.machine.variable(handle);
    // A variable drifts if it can change with no event, as a timer's count does. It can move if it
    // has a steady rate of change.
    let changes_between_events = variable.drifts || variable.can_move();
    // A register could be watched, but its processor would then run one instruction at a time.
    let is_register = craft.machine.elements()[handle.element()].is_processor();
    changes_between_events || is_register
}
