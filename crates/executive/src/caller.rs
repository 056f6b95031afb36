//! The border between Rhai and the simulation: who is calling a script function, and what that
//! caller may do.
//!
//! A function that is registered with Rhai cannot borrow the simulation. So before Rust runs any
//! script code, it *lends* a call context to the thread, in a thread-local variable that is set
//! only while that code runs. A script, an event and a mission's hook are lent the whole
//! [`Simulation`]. A monitor is lent only the values that it has declared, and a scripted element
//! only its ports. A script function asks the context for what it needs, and is refused if the
//! caller does not have that.
//!
//! A *script function* is a Rust function that scripts can call, such as `peek`. A *flight* is a
//! run of the craft in which a sequence of commands is delivered and rules are checked. A mission's
//! *hook* is a script's function that the flight calls, for example to encode a command. A *hunt*
//! is a search for the first instant at which a script's expression is true.

use std::sync::Arc;

use flatsat_base::time::Nanos;
use flatsat_base::{Error, Result, refuse};
use flatsat_kernel::{Policy, Value};
use rhai::Engine;

use crate::craft::Craft;
use crate::scripted::Ports;
use crate::scripting::convert::from_value;
use crate::scripting::{ScriptResult, throw, throwing};
use crate::simulation::{Console, Notice, Simulation, TimeZero};
use crate::subscriptions::SubscriptionId;

/// The kinds of script code that can call a script function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Caller {
    /// A script or a line at a prompt, between runs. It may do anything.
    Script,
    /// A function given to `at`, `after`, `every` or `when`. It may change the craft, but not run
    /// it, restore it or move it in time.
    Event,
    /// A function given to `mission`. It has an event's rights, except that it can neither halt
    /// the craft nor reach the flight that is calling it.
    MissionHook,
    /// A monitor's function, or a test in a rule, breakpoint or hunt. It can read variables, but
    /// cannot change the craft.
    Monitor,
    /// A scripted element's function. It runs on any thread, and has only `this` and its ports.
    Element,
}

/// What the script code that is running can reach.
pub(crate) trait CallContext {
    fn caller(&self) -> Caller;

    /// The caller's instant, counted from the craft's creation.
    fn now(&self) -> Nanos;

    fn print(&mut self, line: &str);

    /// Warns, or halts the craft, as `policy` says.
    fn report(&mut self, message: &str, policy: Policy) -> Result<()>;

    fn peek(&self, path: &str) -> Result<Value>;

    /// A variable's value before the caller's instant.
    fn previous(&self, _path: &str) -> Result<Value> {
        refuse!("`previous` is for monitors of variables")
    }

    /// Notes that the caller has called `now()`. Only a monitor records this.
    fn note_clock_read(&mut self) {}

    /// Pauses the machine at the end of the current instant, so that the flight can act, for
    /// example by delivering its next command.
    fn pause(&mut self) {}

    /// Halts the craft at the end of the instant, without a notice.
    fn halt_quietly(&mut self) {}

    fn remove_subscription(&mut self, _id: SubscriptionId) -> Result<()> {
        refuse!("an element cannot remove a monitor")
    }

    fn ports(&mut self) -> Option<&mut dyn Ports> {
        None
    }

    fn simulation(&mut self) -> Result<&mut Simulation> {
        Err(out_of_reach())
    }
}

scoped_tls_hkt::scoped_thread_local!(
    static mut CONTEXT: for<'a> &'a mut (dyn CallContext + 'a)
);

/// Lends `context` to the script functions that `action` leads to on this thread.
pub(crate) fn within<T>(context: &mut dyn CallContext, action: impl FnOnce() -> T) -> T {
    CONTEXT.set(context, action)
}

/// Gives `action` the context of the script code that is running. While `action` has it, nothing
/// else does: any script code that `action` runs must be lent a context anew.
pub(crate) fn with_context<T>(action: impl FnOnce(&mut dyn CallContext) -> Result<T>) -> Result<T> {
    if !CONTEXT.is_set() {
        return Err(out_of_reach());
    }
    CONTEXT.with(|context| action(context))
}

fn out_of_reach() -> Error {
    Error::new(
        "this cannot be done inside a monitor or a hunt, which only watches with `peek`, or an \
         element, which has only `this` and its ports; `at` and `every` can act on the craft",
    )
}

/// The body of a script function that needs the simulation. It is refused to monitors and elements,
/// and an error of `action` is thrown into the script.
///
/// ```
/// # let mut engine = rhai::Engine::new();
/// engine.register_fn("element_count", || {
///     flatsat_executive::with_simulation(|simulation| {
///         Ok(simulation.craft.machine.elements().len() as rhai::INT)
///     })
/// });
/// ```
pub fn with_simulation<T>(action: impl FnOnce(&mut Simulation) -> Result<T>) -> ScriptResult<T> {
    with_context(|context| action(context.simulation()?)).map_err(throw)
}

/// The body of a script function that makes a [`Simulation::change`].
pub(crate) fn changing_craft(action: impl FnOnce(&mut Craft) -> Result<()>) -> ScriptResult {
    with_simulation(|simulation| simulation.change(action))
}

/// From within a script function: what kind of script code is calling it.
pub fn current_caller() -> Result<Caller> {
    with_context(|context| Ok(context.caller()))
}

/// From within a script function: the caller's instant, on the machine's time.
pub fn caller_instant() -> Result<Nanos> {
    with_context(|context| Ok(context.now()))
}

/// When called from within a monitor, pauses the machine at the end of the current instant so that
/// the flight can act. For other callers it does nothing, as the flight acts after each event
/// anyway.
pub fn pause_run() -> Result<()> {
    with_context(|context| {
        context.pause();
        Ok(())
    })
}

/// From within a monitor, halts the craft at the end of the instant, without a notice.
pub fn halt_quietly() -> Result<()> {
    with_context(|context| {
        context.halt_quietly();
        Ok(())
    })
}

impl CallContext for Simulation {
    fn caller(&self) -> Caller {
        self.caller
    }

    fn now(&self) -> Nanos {
        self.craft.machine.now()
    }

    fn print(&mut self, line: &str) {
        self.console.print(line);
    }

    fn report(&mut self, message: &str, policy: Policy) -> Result<()> {
        if policy == Policy::Halt {
            if self.caller != Caller::Event {
                refuse!("`halt` is for monitors, elements and events; `exit` ends a script");
            }
            self.has_event_halted = true;
        }
        let time = self.since_zero(self.craft.machine.now());
        self.notices
            .raise(Notice::from_script(time, message, policy));
        Ok(())
    }

    fn peek(&self, path: &str) -> Result<Value> {
        let handle = self.craft.handle(path)?;
        self.craft.machine.check_readable(handle)?;
        Ok(self.craft.machine.peek(handle))
    }

    fn remove_subscription(&mut self, id: SubscriptionId) -> Result<()> {
        if self.craft.subscriptions.can_script_remove(id) {
            self.craft.unsubscribe(id);
        }
        Ok(())
    }

    fn simulation(&mut self) -> Result<&mut Simulation> {
        Ok(self)
    }
}

/// The context of a script's test, such as that of a breakpoint or a hunt. Rust supplies the time
/// and the values of variables that the test sees.
struct GivenValues<'a> {
    console: &'a dyn Console,
    now: &'a dyn Fn() -> Nanos,
    peek: &'a dyn Fn(&str) -> Result<Value>,
}

impl CallContext for GivenValues<'_> {
    fn caller(&self) -> Caller {
        Caller::Monitor
    }

    fn now(&self) -> Nanos {
        (self.now)()
    }

    fn print(&mut self, line: &str) {
        self.console.print(line);
    }

    fn report(&mut self, message: &str, _: Policy) -> Result<()> {
        self.console.warn(message);
        Ok(())
    }

    fn peek(&self, path: &str) -> Result<Value> {
        (self.peek)(path)
    }
}

/// Runs `action`. Any script code that it calls can read but not change the craft, and that code's
/// `now()` and `peek` are answered by the functions given here.
pub fn with_values<T>(
    console: &dyn Console,
    now: &dyn Fn() -> Nanos,
    peek: &dyn Fn(&str) -> Result<Value>,
    action: impl FnOnce() -> T,
) -> T {
    within(&mut GivenValues { console, now, peek }, action)
}

/// Registers the script functions that every kind of caller can use, such as `print` and `now`.
/// Each passes the call on to the caller's [`CallContext`].
pub(crate) fn register(engine: &mut Engine, console: &Arc<dyn Console>, time_zero: &TimeZero) {
    let console = console.clone();
    let print = move |line: &str| {
        if CONTEXT.is_set() {
            CONTEXT.with(|context| context.print(line));
        } else {
            console.print(line);
        }
    };
    engine.on_print(print.clone());
    engine.on_debug(move |line, _, _| print(line));

    let time_zero = time_zero.clone();
    engine.register_fn("now", move || {
        throwing(|| {
            with_context(|context| {
                context.note_clock_read();
                Ok(time_zero.since(context.now()))
            })
        })
    });
    engine.register_fn("peek", |path: &str| {
        throwing(|| with_context(|context| context.peek(path).map(from_value)))
    });
    engine.register_fn("previous", |path: &str| {
        throwing(|| with_context(|context| context.previous(path).map(from_value)))
    });
    engine.register_fn("warn", |message: &str| {
        throwing(|| with_context(|context| context.report(message, Policy::Warn)))
    });
    engine.register_fn("halt", halt);
    engine.register_fn("halt", || halt(""));
}

fn halt(reason: &str) -> ScriptResult {
    let reason = if reason.is_empty() { "halted" } else { reason };
    throwing(|| with_context(|context| context.report(reason, Policy::Halt)))
}
