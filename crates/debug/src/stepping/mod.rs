//! Stepping by lines and calls, and backtraces.

mod calls;

use std::sync::Arc;

use parking_lot::Mutex;
use rhai::{Array, Dynamic, Engine, Map};

use self::calls::{Calls, Depth, Linkage};
use super::listed::{Listed, recent};
use super::processor::inspect;
use flatsat_base::refuse;
use flatsat_base::time::{MAX_TIME, NEVER, Nanos, seconds};
use flatsat_base::{Error, Result};
use flatsat_executive::subscriptions::{Hit, Reaction, Target, Tracepoint};
use flatsat_executive::with_simulation;
use flatsat_executive::{STEP_LIMIT, Simulation, duration, from_json};
use flatsat_formats::image::Cpu;
use flatsat_kernel::{Addresses, ElementId, Interest, Occurrence};

/// Instructions that are replayed to find the calls under way: enough for the 1802's longest delay loop.
const LONG_LOOK: u64 = 300_000;

/// Enough to tell a returning `SEP` from a calling one, and quick.
const SHORT_LOOK: u64 = 2_000;

/// Instructions of one source line that a step back goes over.
const LONGEST_LINE: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stride {
    /// One instruction, with all that it calls.
    Over,
    /// One source line, with all that it calls.
    Line,
    /// To the next source line, in any call.
    Into,
    /// Until the call or the interrupt under way has returned.
    Out,
}

/// A place in a backtrace.
pub struct Place {
    pub listed: Listed,
    /// `next` for the innermost, and then `call` or `interrupt`.
    pub kind: &'static str,
}

struct Step {
    calls: Calls,
    stride: Stride,
    depth: Depth,
    start: u32,
    /// An instruction has run at the depth where it began.
    has_begun: bool,
    is_done: bool,
}

impl Step {
    fn see(&mut self, hit: &Hit) {
        if let Occurrence::Instruction { address, .. } = hit.occurrence {
            self.calls.arrive(address);
            self.has_begun |= self.calls.depth() <= self.depth;
        }
        self.calls.see(hit);
    }

    /// Whether it ends before this instruction.
    fn ends_at(&mut self, hit: &Hit) -> bool {
        let Some((listing, address)) = hit.instruction() else {
            return false;
        };
        self.calls.arrive(address);
        let (depth, line) = (self.calls.depth(), listing.line(address));
        let is_new_line =
            || address == self.start || line.is_none() || line != listing.line(self.start);
        self.is_done = match self.stride {
            _ if depth < self.depth => true,
            Stride::Out => false,
            Stride::Over => self.has_begun && depth == self.depth,
            Stride::Line => self.has_begun && depth == self.depth && is_new_line(),
            Stride::Into => {
                self.has_begun && !self.calls.is_interrupted_from(self.depth) && is_new_line()
            }
        };
        self.is_done
    }
}

fn everything(processor: ElementId) -> Vec<Target> {
    vec![
        (processor, Interest::Instructions(Addresses::all())),
        (processor, Interest::Interrupts),
    ]
}

/// The variables that [`Calls`] needs with each hit.
fn shown(simulation: &Simulation, id: ElementId) -> Result<Vec<String>> {
    inspect(simulation, id, |it| {
        Ok(Vec::from_iter(
            (it.listing.cpu == Cpu::Cdp1802).then(|| format!("/{}.p", it.name)),
        ))
    })
}

/// The calls that were made in the last `count` instructions and are under way.
fn calls_so_far(simulation: &mut Simulation, id: ElementId, count: u64) -> Result<Calls> {
    let (mut calls, pc) = inspect(simulation, id, |processor| {
        Ok((Calls::new(processor), processor.pc()))
    })?;
    // History is searched in parts, the latest first, and the first hit of each may be where a call has led.
    let (mut last, mut is_led_to) = (NEVER, false);
    let mut matters = |hit: &Hit| {
        let is_first = std::mem::replace(&mut last, hit.time) > hit.time;
        let is_interrupt = matches!(hit.occurrence, Occurrence::Interrupt { .. });
        std::mem::replace(&mut is_led_to, calls.depends_on(hit))
            || is_led_to
            || is_first
            || is_interrupt
    };
    let during = simulation.past()?.instructions_ago(id, count)?..NEVER;
    let shown = shown(simulation, id)?;
    let hits = simulation.past()?.look_back(
        during,
        &everything(id),
        &shown,
        usize::MAX / 2,
        &mut matters,
    )?;
    hits.iter().for_each(|hit| calls.see(hit));
    calls.arrive(pc);
    calls.is_whole |= simulation.craft.instructions(id)? == 0;
    Ok(calls)
}

/// Runs the craft until a processor has made a stride, and says whether it did so before any halt. Interrupts that
/// come meanwhile are run whole. It fails once `limit` has passed.
pub fn step(
    simulation: &mut Simulation,
    id: ElementId,
    stride: Stride,
    limit: Nanos,
) -> Result<bool> {
    let (name, start, is_looping) = inspect(simulation, id, |it| {
        Ok((
            it.name.to_owned(),
            it.pc(),
            it.listing.cpu == Cpu::Mil1750a && it.register("idle") == Some(1),
        ))
    })?;
    let calls = match simulation.has_history() {
        true => calls_so_far(
            simulation,
            id,
            if stride == Stride::Out {
                LONG_LOOK
            } else {
                SHORT_LOOK
            },
        )?,
        false => inspect(simulation, id, |processor| Ok(Calls::new(processor)))?,
    };
    if stride == Stride::Out && calls.frames.is_empty() && calls.is_whole {
        refuse!("`{name}` is in no call or interrupt to step out of");
    }
    let step = Step {
        depth: calls.depth(),
        calls,
        stride,
        start,
        has_begun: is_looping,
        is_done: false,
    };
    let step = Arc::new(Mutex::new(step));
    let (seer, stopper) = (step.clone(), step.clone());
    let see = move |hit: &Hit| {
        seer.lock().see(hit);
        Ok(())
    };
    let reactions = [
        Reaction::Native(Box::new(see)),
        Reaction::StopIf(Box::new(move |hit| stopper.lock().ends_at(hit))),
    ];
    let (shown, mut lookouts) = (shown(simulation, id)?, Vec::new());
    for (reaction, targets) in reactions
        .into_iter()
        .zip([everything(id), everything(id)[..1].to_vec()])
    {
        let craft = &mut simulation.craft;
        craft.note_step(id)?;
        let lookout = Tracepoint::new("a step", targets, reaction).showing(craft, &shown)?;
        lookouts.push(craft.subscribe(lookout)?);
    }
    let ran = simulation.run_for_script((simulation.now() + limit).min(MAX_TIME), None);
    let craft = &mut simulation.craft;
    lookouts
        .into_iter()
        .for_each(|lookout| craft.unsubscribe(lookout));
    if ran? {
        return Err(Error::finding(format!(
            "`{name}` has not ended the step in {} s, its limit",
            seconds(limit)
        )));
    }
    let is_done = step.lock().is_done;
    if is_done {
        craft.note_step(id)?;
    }
    Ok(is_done)
}

/// Goes back to the start of the source line that a processor ran last.
pub fn step_back_line(simulation: &mut Simulation, id: ElementId) -> Result<()> {
    let (executed, done) = (
        recent(simulation, id, LONGEST_LINE)?,
        simulation.craft.instructions(id)?,
    );
    let is_same_line = |pair: &&[super::listed::Executed]| {
        let (earlier, later) = (&pair[0].listed, &pair[1].listed);
        later.line.is_some()
            && (earlier.line, &earlier.file) == (later.line, &later.file)
            && earlier.address < later.address
    };
    let first = executed
        .windows(2)
        .rev()
        .take_while(is_same_line)
        .last()
        .map_or(executed.last(), <[_]>::first);
    simulation.step_back(id, first.map_or(1, |first| done + 1 - first.count))
}

/// Where a processor is, and then each call or interrupt that has led there.
pub fn backtrace(simulation: &mut Simulation, id: ElementId) -> Result<Vec<Place>> {
    let calls = calls_so_far(simulation, id, LONG_LOOK)?;
    inspect(simulation, id, |processor| {
        let kind = |linkage| {
            if linkage == Linkage::Interrupt {
                "interrupt"
            } else {
                "call"
            }
        };
        let outer = calls
            .frames
            .iter()
            .rev()
            .map(|frame| (frame.address.into(), kind(frame.linkage)));
        let places = std::iter::once((processor.pc(), "next")).chain(outer);
        Ok(places
            .map(|(address, kind)| Place {
                listed: Listed::at(processor, address),
                kind,
            })
            .collect())
    })
}

pub(super) fn register(engine: &mut Engine) {
    let strides = [
        ("step_over", Stride::Over),
        ("step_line", Stride::Line),
        ("step_into", Stride::Into),
        ("step_out", Stride::Out),
    ];
    for (function, stride) in strides {
        let within = move |name: &str, limit: Nanos| {
            with_simulation(|simulation| {
                let processor = simulation.craft.processor(name)?;
                step(simulation, processor, stride, limit)
            })
        };
        let plain = within;
        engine.register_fn(function, move |name: &str| plain(name, STEP_LIMIT));
        engine.register_fn(function, move |name: &str, limit: Dynamic| {
            within(name, duration(&limit).map_err(flatsat_executive::throw)?)
        });
    }
    engine.register_fn("backtrace", move |name: &str| {
        with_simulation(|simulation| {
            let entry = |Place { listed, kind }| {
                let mut map: Map = from_json(&listed)?.try_cast().unwrap_or_default();
                map.extend([
                    ("kind".into(), Dynamic::from(kind)),
                    ("text".into(), format!("{kind:<10}{listed}").into()),
                ]);
                Ok(map.into())
            };
            let processor = simulation.craft.processor(name)?;
            backtrace(simulation, processor)?
                .into_iter()
                .map(entry)
                .collect::<Result<Array>>()
        })
    });
}
