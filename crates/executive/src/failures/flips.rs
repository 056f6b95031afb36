//! Flipped bits, as radiation makes them: a named one, or a series at random places and times.
//!
//! A flip for a later time is an *event*: a scheduled call of a script function. Each event of a
//! series schedules the next. A path with a leading `/` is absolute, and not relative to an
//! assembly that is being built. *Time zero* is the instant from which scripts count time: the
//! start of the sequence, if one is flown.

use std::ops::Range;

use flatsat_base::time::{MAX_TIME, MICROSECOND, Nanos};
use flatsat_base::{Result, refuse};
use flatsat_kernel::{Handle, Machine, Value, ValueType};
use rhai::{Dynamic, Engine, INT, Map, NativeCallContext};
use sha2::{Digest, Sha256};

use super::{call_later, poke_all};
use crate::caller::with_simulation;
use crate::craft::Craft;
use crate::scripting::Fields;
use crate::scripting::convert::duration;
use crate::simulation::Simulation;

const FLIP_FUNCTION: &str = "flip_bit";

/// The script function that the events of a series call.
const SERIES_FUNCTION: &str = "flatsat_flip_in_series";

pub(super) fn register(engine: &mut Engine) {
    engine.register_fn(
        FLIP_FUNCTION,
        |context: NativeCallContext, path: &str, bit: INT| {
            with_simulation(|simulation| flip_bit(simulation, &context, path, bit, Map::new()))
        },
    );
    engine.register_fn(
        FLIP_FUNCTION,
        |context: NativeCallContext, path: &str, bit: INT, options: Map| {
            with_simulation(|simulation| flip_bit(simulation, &context, path, bit, options))
        },
    );
    engine.register_fn(
        "flip_bits",
        |context: NativeCallContext, target: &str, mean: Dynamic| {
            with_simulation(|simulation| flip_bits(simulation, &context, target, &mean, Map::new()))
        },
    );
    engine.register_fn(
        "flip_bits",
        |context: NativeCallContext, target: &str, mean: Dynamic, options: Map| {
            with_simulation(|simulation| flip_bits(simulation, &context, target, &mean, options))
        },
    );
    engine.register_fn(
        SERIES_FUNCTION,
        |context: NativeCallContext, target: &str, mean: INT, end: INT, number: INT| {
            let series = Series {
                target: target.into(),
                mean_interval: mean.unsigned_abs().min(MAX_TIME),
                end,
                number,
            };
            with_simulation(|simulation| series.flip(simulation, &context))
        },
    );
}

/// The number of bits in a variable's words, if they can be flipped.
fn bits_of(machine: &Machine, handle: Handle) -> Result<u8> {
    let variable = machine.variable(handle);
    if !variable.is_writable() {
        refuse!("`{}` can only be read", machine.path_of(handle));
    }
    match variable.value_type {
        ValueType::Unsigned { bits } => Ok(bits),
        _ => refuse!("`{}` is not made of bits", machine.path_of(handle)),
    }
}

pub(super) fn flip_bit(
    simulation: &mut Simulation,
    context: &NativeCallContext,
    path: &str,
    bit: INT,
    options: Map,
) -> Result<()> {
    let time = Fields::new(options, &["at"])?.duration("at")?;
    let handle = simulation.craft.handle(path)?;
    let processor_address = simulation.craft.processor_address(path);
    let machine = &simulation.craft.machine;
    let bits = INT::from(bits_of(machine, handle)?);
    let path = machine.path_of(handle);
    let word = match machine.peek(handle) {
        Value::Integer(word) if (0..bits).contains(&bit) => word,
        _ => refuse!("`{path}` is not one word with a bit {bit}; bits count from 0, the lowest"),
    };
    match time {
        Some(time) => {
            let instant = simulation.zero() + time;
            // By then, a processor's address may lead to another memory.
            let target = processor_address.unwrap_or_else(|| format!("/{path}"));
            let arguments = vec![target.into(), bit.into()];
            call_later(simulation, context, instant, FLIP_FUNCTION, arguments)
        }
        None => poke_all(simulation, &[path], &(word ^ (1 << bit)).into()),
    }
}

/// Starts a series of flips in `target`, with the time `mean` between two of them on average.
pub(super) fn flip_bits(
    simulation: &mut Simulation,
    context: &NativeCallContext,
    target: &str,
    mean: &Dynamic,
    options: Map,
) -> Result<()> {
    let mut fields = Fields::new(options, &["at", "end"])?;
    let mean_interval = duration(mean)?;
    if mean_interval < MICROSECOND {
        refuse!("flips must be at least 1 us apart, on average");
    }
    let target = format!("/{}", simulation.craft.full_name(target.trim()));
    // A wrong target is refused here, and not when the series starts.
    Words::new(&simulation.craft, &target)?;
    let start = match fields.duration("at")? {
        Some(time) => simulation.zero() + time,
        None => simulation.now(),
    };
    let series = Series {
        target,
        mean_interval,
        end: fields.duration("end")?.map_or(INT::MAX, |end| end as INT),
        number: 0,
    };
    series.schedule(simulation, context, start)
}

/// One event of a series of random flips.
struct Series {
    target: String,
    mean_interval: Nanos,
    /// When the series ends, in nanoseconds from time zero.
    end: INT,
    /// Counts the events. Number 0 is the start of the series, at which no bit is flipped.
    number: INT,
}

impl Series {
    fn schedule(
        self,
        simulation: &mut Simulation,
        context: &NativeCallContext,
        instant: Nanos,
    ) -> Result<()> {
        let arguments = vec![
            self.target.into(),
            (self.mean_interval as INT).into(),
            self.end.into(),
            self.number.into(),
        ];
        call_later(simulation, context, instant, SERIES_FUNCTION, arguments)
    }

    /// Makes this event's flip, and sets the next event for a random time.
    fn flip(mut self, simulation: &mut Simulation, context: &NativeCallContext) -> Result<()> {
        simulation.craft.has_random_flips = true;
        let words = Words::new(&simulation.craft, &self.target)?;
        let now = simulation.now();
        if simulation.since_zero(now) >= self.end {
            return Ok(());
        }
        // The random numbers are taken from a hash, eight bytes each: number 0 picks the word, 1
        // the bit, and 2 the wait. Without the time in the hash, a later series would flip the same
        // bits back.
        let seed = simulation.craft.machine.settings().seed;
        let hash = Sha256::digest(format!("{seed} {} {} {now}", self.target, self.number));
        let random = |draw: usize| u64::from_le_bytes(hash.as_chunks().0[draw]);

        if self.number > 0 {
            let (path, bits) = words.word(random(0) % words.count());
            let bit = random(1) % u64::from(bits);
            flip_bit(
                simulation,
                context,
                &format!("/{path}"),
                bit as INT,
                Map::new(),
            )?;
        }
        // The waits of a Poisson process are exponential. `uniform` is made of the top 53 bits of a
        // random number, which is as many as a float holds. It is above 0, and at most 1.
        let uniform = ((random(2) >> 11) + 1) as f64 / (1u64 << 53) as f64;
        let wait = (-libm::log(uniform) * self.mean_interval as f64) as Nanos;
        self.number += 1;
        self.schedule(simulation, context, now + 1 + wait)
    }
}

/// The words among which a flip may fall: a register, an array, or any addresses in memories.
pub struct Words {
    runs: Vec<WordRun>,
}

/// Consecutive words of one variable.
struct WordRun {
    path: String,
    bits: u8,
    /// `None` for a variable that is a single word.
    indices: Option<Range<u32>>,
}

impl WordRun {
    fn count(&self) -> u64 {
        match &self.indices {
            Some(indices) => indices.len() as u64,
            None => 1,
        }
    }
}

impl Words {
    /// The words of `target`, which is a variable, or addresses as [`Craft::addressed`] takes them.
    pub fn new(craft: &Craft, target: &str) -> Result<Self> {
        let machine = &craft.machine;
        if let Ok(handle) = craft.handle(target) {
            let indices = match machine.variable(handle).length {
                Some(length) if handle.index().is_none() => Some(0..length),
                _ => None,
            };
            let run = WordRun {
                path: machine.path_of(handle),
                bits: bits_of(machine, handle)?,
                indices,
            };
            return Ok(Self { runs: vec![run] });
        }

        let mut runs = Vec::new();
        for (id, addresses) in craft.addressed(target)? {
            let element = &machine.elements()[id];
            if element.memory_size().is_none() {
                continue;
            }
            let path = format!("{}.data", element.name);
            let bits = bits_of(machine, machine.handle(&path)?)?;
            for range in addresses.ranges() {
                runs.push(WordRun {
                    path: path.clone(),
                    bits,
                    indices: Some(range.clone()),
                });
            }
        }
        if runs.is_empty() {
            refuse!("`{target}` has no memory");
        }
        Ok(Self { runs })
    }

    /// How many words there are.
    pub fn count(&self) -> u64 {
        self.runs.iter().map(WordRun::count).sum()
    }

    /// The path and the number of bits of the word at `position`, which is below the count.
    pub fn word(&self, mut position: u64) -> (String, u8) {
        for run in &self.runs {
            if position >= run.count() {
                position -= run.count();
                continue;
            }
            let path = match &run.indices {
                Some(indices) => format!("{}[{}]", run.path, u64::from(indices.start) + position),
                None => run.path.clone(),
            };
            return (path, run.bits);
        }
        unreachable!("the position is below the count of words")
    }
}
