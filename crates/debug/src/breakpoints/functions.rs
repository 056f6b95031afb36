//! The script functions that set, list and remove breakpoints, and those that set monitors. A
//! monitor watches the same things as a breakpoint, but calls a function instead of stopping the
//! craft. `docs/debugging.md` describes each function.
//!
//! Both are *tracepoints*: subscriptions to events in the craft. A *hit* is the record of one such
//! event, and is what a condition or a monitor's function is given.

use flatsat_base::{Result, refuse};
use flatsat_executive::subscriptions::{Reaction, Tracepoint};
use flatsat_executive::{Callback, Craft, Fields, Simulation, paths, with_simulation};
use rhai::{Array, Dynamic, Engine, EvalAltResult, FnPtr, INT, Map, NativeCallContext as Context};

use super::condition::check_condition;
use super::unwritten::keep_to_unwritten_memory;
use super::{Watched, compile_condition, instruction_tracepoint, places};

/// The result of a script function that sets a breakpoint or a monitor: the number by which the
/// script can remove it.
type Subscribed = std::result::Result<INT, Box<EvalAltResult>>;

/// A condition or a monitor's function takes one argument, the hit.
const ARGUMENT_COUNT: usize = 1;

/// What a script has asked to watch.
enum Subject<'a> {
    Instructions { processor: &'a str, at: Dynamic },
    Other { watched: Watched, name: &'a str },
}

impl Subject<'_> {
    fn tracepoint(self, craft: &Craft, reaction: Reaction) -> Result<Tracepoint> {
        match self {
            Self::Instructions { processor, at } => {
                instruction_tracepoint(craft, craft.processor(processor)?, &places(at)?, reaction)
            }
            Self::Other { watched, name } => watched.tracepoint(craft, name, reaction),
        }
    }

    /// The options that a monitor of this subject takes. `show` lists the variables that its
    /// function may peek, `only_if` gives values that variables must have for it to be called,
    /// `unwritten` keeps it to memory that was never loaded or written, and `count_interrupts` names
    /// a processor whose interrupts between two messages are counted.
    fn monitor_options(&self) -> &'static [&'static str] {
        match self {
            Self::Other { watched, .. } if *watched == Watched::Reads => {
                &["show", "only_if", "unwritten"]
            }
            Self::Other { watched, .. } if *watched == Watched::Messages => {
                &["show", "only_if", "count_interrupts"]
            }
            _ => &["show", "only_if"],
        }
    }
}

pub(crate) fn register(engine: &mut Engine) {
    register_for_instructions(engine);
    for watched in [
        Watched::Reads,
        Watched::Writes,
        Watched::Accesses,
        Watched::Interrupts,
        Watched::Messages,
    ] {
        register_for_watched(engine, watched);
    }
    engine.register_fn("breakpoints", || {
        with_simulation(|simulation| Ok(list_breakpoints(&simulation.craft)))
    });
    engine.register_fn("remove_breakpoint", |number: INT| {
        with_simulation(|simulation| remove_breakpoint(&mut simulation.craft, number))
    });
    engine.register_fn("last_stop", || {
        with_simulation(|simulation| match &simulation.craft.breakpoint_hit {
            Some(hit) => Ok(Dynamic::from(hit.clone())),
            None => Ok(Dynamic::UNIT),
        })
    });
    engine.register_fn("run_back", || with_simulation(run_back));
}

/// Registers `break_at` and `on_execute`, each with and without its optional argument.
fn register_for_instructions(engine: &mut Engine) {
    let break_at = |context: Context, processor: &str, at: Dynamic, condition: Dynamic| {
        add_breakpoint(&context, Subject::Instructions { processor, at }, condition)
    };
    engine.register_fn("break_at", break_at);
    engine.register_fn(
        "break_at",
        move |context: Context, processor: &str, at: Dynamic| {
            break_at(context, processor, at, Dynamic::UNIT)
        },
    );

    let on_execute =
        |context: Context, processor: &str, at: Dynamic, options: Map, action: FnPtr| {
            let subject = Subject::Instructions { processor, at };
            add_monitor(&context, subject, options, action)
        };
    engine.register_fn("on_execute", on_execute);
    engine.register_fn(
        "on_execute",
        move |context: Context, processor: &str, at: Dynamic, action: FnPtr| {
            on_execute(context, processor, at, Map::new(), action)
        },
    );
}

/// Registers a pair such as `break_on_read` and `on_read`, each with and without its optional
/// argument.
fn register_for_watched(engine: &mut Engine, watched: Watched) {
    let break_name = format!("break_on_{}", watched.name());
    let break_on = move |context: Context, name: &str, condition: Dynamic| {
        add_breakpoint(&context, Subject::Other { watched, name }, condition)
    };
    engine.register_fn(&break_name, break_on);
    engine.register_fn(&break_name, move |context: Context, name: &str| {
        break_on(context, name, Dynamic::UNIT)
    });

    let monitor_name = format!("on_{}", watched.name());
    let monitor = move |context: Context, name: &str, options: Map, action: FnPtr| {
        add_monitor(&context, Subject::Other { watched, name }, options, action)
    };
    engine.register_fn(&monitor_name, monitor);
    engine.register_fn(
        &monitor_name,
        move |context: Context, name: &str, action: FnPtr| {
            monitor(context, name, Map::new(), action)
        },
    );
}

fn add_breakpoint(context: &Context, subject: Subject, condition: Dynamic) -> Subscribed {
    with_simulation(|simulation| {
        let condition_text = condition.flatten_clone().into_string().ok();
        let condition = read_condition(simulation, context, condition)?;
        let craft = &mut simulation.craft;
        let mut tracepoint = subject.tracepoint(craft, Reaction::Stop(condition))?;
        tracepoint.condition_text = condition_text;
        Ok(craft.subscribe(tracepoint)? as INT)
    })
}

/// Reads a breakpoint's condition. A script can give a function whose one argument is the hit, a
/// Rhai expression as text, or `()` for no condition.
fn read_condition(
    simulation: &Simulation,
    context: &Context,
    condition: Dynamic,
) -> Result<Option<Callback>> {
    match condition.flatten().try_cast_result::<FnPtr>() {
        Ok(function) => {
            let callback = Callback::new(simulation, context, function, ARGUMENT_COUNT)?;
            check_condition(simulation, &callback)?;
            Ok(Some(callback))
        }
        Err(text) if text.is_string() => {
            Ok(Some(compile_condition(simulation, &text.to_string())?))
        }
        Err(nothing) if nothing.is_unit() => Ok(None),
        Err(wrong) => {
            refuse!("a breakpoint's condition is text or a function of the hit, not `{wrong}`")
        }
    }
}

fn add_monitor(context: &Context, subject: Subject, options: Map, action: FnPtr) -> Subscribed {
    with_simulation(|simulation| {
        let reaction = Reaction::Call(Callback::new(simulation, context, action, ARGUMENT_COUNT)?);
        let craft = &mut simulation.craft;
        let known_options = subject.monitor_options();
        let tracepoint = subject.tracepoint(craft, reaction)?;

        let mut options = Fields::new(options, known_options)?;
        let shown_paths = options.read("show", paths)?.unwrap_or_default();
        let mut tracepoint = tracepoint.showing(craft, &shown_paths)?;
        for (path, value) in options.map("only_if")? {
            tracepoint = tracepoint.only_if(craft, &path, &value)?;
        }
        if let Some(processor) = options.text("count_interrupts")? {
            tracepoint = tracepoint.counting_interrupts(craft.processor(&processor)?);
        }
        if options.flag("unwritten")? == Some(true) {
            keep_to_unwritten_memory(craft, &mut tracepoint)?;
        }
        Ok(craft.subscribe(tracepoint)? as INT)
    })
}

fn list_breakpoints(craft: &Craft) -> Array {
    let mut list = Array::new();
    for (id, tracepoint) in craft.subscriptions.breakpoints() {
        let mut entry = Map::new();
        entry.insert("number".into(), (id as INT).into());
        entry.insert("watches".into(), tracepoint.label.as_str().into());
        if let Some(condition) = tracepoint.condition() {
            entry.insert("condition".into(), condition.into());
        }
        list.push(entry.into());
    }
    list
}

fn remove_breakpoint(craft: &mut Craft, number: INT) -> Result<()> {
    let found = craft
        .subscriptions
        .breakpoints()
        .find(|&(id, _)| id as INT == number);
    let Some((id, _)) = found else {
        refuse!("there is no breakpoint {number}")
    };
    craft.unsubscribe(id);
    Ok(())
}

/// Goes back to the last hit of a breakpoint, and says whether there was one.
fn run_back(simulation: &mut Simulation) -> Result<bool> {
    let has_hit = simulation.reverse_continue()?.is_some();
    if !has_hit {
        let console = &simulation.console;
        console.warn("no breakpoint was hit before; the craft is at the start of history");
    }
    Ok(has_hit)
}
