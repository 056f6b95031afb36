//! The script functions whose meaning depends on who calls them: the script itself, a monitor, or an element.

use std::sync::Arc;

use rhai::{Dynamic, Engine, INT};

use super::convert::from_value;
use super::errors::Outcome;
use super::host::{Host, Notice};
use super::scripted::Ports;
use flatsat_base::refuse;
use flatsat_base::time::Nanos;
use flatsat_base::{Error, Result};
use flatsat_kernel::{Policy, Value};

/// The monitor or element that is being called.
pub trait Scene {
    fn now(&self) -> Nanos;
    fn print(&mut self, line: &str);
    /// Warns, or halts the craft, as `policy` says.
    fn report(&mut self, message: &str, policy: Policy);
    fn peek(&self, path: &str) -> Result<Value>;

    /// A variable's value before the instant in hand.
    fn previous(&self, _: &str) -> Result<Value> {
        refuse!("`previous` is for monitors of variables")
    }

    /// Has the run return to whoever commands the craft, at the end of the instant.
    fn pause(&mut self) {}

    /// The script has called `now()`.
    fn note_clock_read(&mut self) {}

    /// Halts the craft without a word.
    fn stop(&mut self) {}

    fn remove_monitor(&mut self, _: usize) -> Result<()> {
        refuse!("an element cannot remove a monitor")
    }

    fn ports(&mut self) -> Option<&mut dyn Ports> {
        None
    }
}

scoped_tls_hkt::scoped_thread_local!(static mut SCENE: for<'a> &'a mut (dyn Scene + 'a));

/// Runs `action` with `scene` as the caller.
pub fn within<T>(scene: &mut dyn Scene, action: impl FnOnce() -> T) -> T {
    SCENE.set(scene, action)
}

/// Gives `action` the caller, unless that is the script itself.
pub fn with<T>(action: impl FnOnce(&mut dyn Scene) -> T) -> Option<T> {
    SCENE.is_set().then(|| SCENE.with(|scene| action(scene)))
}

/// The caller's instant on the machine's time.
pub fn instant(host: &Host) -> Result<Nanos> {
    with(|scene| scene.now()).map_or_else(|| Ok(host.world()?.machine.now()), Ok)
}

/// Whether the caller is an element, whose functions run on any thread and can be replayed.
pub fn in_element() -> bool {
    with(|scene| scene.ports().is_some()) == Some(true)
}

/// From within a monitor, lets the pilot act at the end of its instant. It does so after each event anyway.
pub fn pause() {
    with(|scene| scene.pause());
}

/// From within a monitor, halts the craft at the end of its instant without a word.
pub fn stop() {
    with(|scene| scene.stop());
}

/// A caller that only looks: it has an instant, and the values that `peek` gives.
struct Given<'a>(
    &'a Host,
    &'a dyn Fn() -> Nanos,
    &'a dyn Fn(&str) -> Result<Value>,
);

impl Scene for Given<'_> {
    fn now(&self) -> Nanos {
        self.1()
    }

    fn print(&mut self, line: &str) {
        self.0.console.print(line);
    }

    fn report(&mut self, message: &str, _: Policy) {
        self.0.console.warn(message);
    }

    fn peek(&self, path: &str) -> Result<Value> {
        self.2(path)
    }
}

/// Runs `action`, in which a script's function finds the instant `now`, and has `peek` for its variables.
pub fn with_values<T>(
    host: &Host,
    now: &dyn Fn() -> Nanos,
    peek: &dyn Fn(&str) -> Result<Value>,
    action: impl FnOnce() -> T,
) -> T {
    within(&mut Given(host, now, peek), action)
}

pub fn register(engine: &mut Engine, host: &Arc<Host>) {
    let own = host.clone();
    let print = move |line: &str| {
        if with(|scene| scene.print(line)).is_none() {
            own.console.print(line);
        }
    };
    engine
        .on_print(print.clone())
        .on_debug(move |line, _, _| print(line));

    let own = host.clone();
    engine.register_fn("now", move || -> Outcome<INT> {
        with(|scene| scene.note_clock_read());
        Ok(own.since_zero(instant(&own)?))
    });

    let own = host.clone();
    engine.register_fn("peek", move |path: &str| -> Outcome<Dynamic> {
        let from_the_script = || {
            own.world()
                .and_then(|world| Ok(world.machine.peek(world.handle(path)?)))
        };
        Ok(from_value(
            with(|scene| scene.peek(path)).unwrap_or_else(from_the_script)?,
        ))
    });

    engine.register_fn("previous", |path: &str| -> Outcome<Dynamic> {
        let value = with(|scene| scene.previous(path));
        Ok(from_value(value.unwrap_or_else(|| {
            Err(Error::new("`previous` is for monitors of variables"))
        })?))
    });

    let own = host.clone();
    engine.register_fn("warn", move |message: &str| -> Outcome {
        if with(|scene| scene.report(message, Policy::Warn)).is_none() {
            let time = own.since_zero(instant(&own)?);
            own.notice(Notice {
                time,
                element: None,
                message: message.into(),
                policy: Policy::Warn,
            });
        }
        Ok(())
    });

    let own = host.clone();
    let halt = move |reason: &str| -> Outcome {
        let reason = if reason.is_empty() { "halted" } else { reason };
        if with(|scene| scene.report(reason, Policy::Halt)).is_none() {
            let time = own.since_zero(instant(&own)?);
            if !own.world()?.events.halt() {
                return Err(Error::new(
                    "`halt` is for monitors, elements and events; `exit` ends a script",
                )
                .into());
            }
            own.notice(Notice {
                time,
                element: None,
                message: reason.into(),
                policy: Policy::Halt,
            });
        }
        Ok(())
    };
    engine
        .register_fn("halt", halt.clone())
        .register_fn("halt", move || halt(""));
}
