//! Random programs that rewrite themselves, under interrupts, DMA, pokes, spies, restores and random budgets.
//!
//! `FLATSAT_PROGRAMS` sets how many are tried on each processor.

use flatsat::kernel::{Addresses, Engine, Goal, Interest, Message, Value};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use rayon::prelude::*;
use serde_json::json;

use crate::board::Pair;

const PROGRAMS: u64 = 24;
const ACTS: u32 = 120;

/// Programs lie from here, and their data follows up to `END`.
const CODE: u32 = 0xE0;
const END: u32 = 0x300;

struct Dice(ChaCha8Rng);

impl Dice {
    fn below(&mut self, end: u32) -> u32 {
        self.0.next_u32() % end
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.below(count) == 0
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len() as u32) as usize]
    }

    /// Mostly what means something: an address, an edge of a range, or either half of a floating point number.
    fn word(&mut self, length: u32) -> u16 {
        (match self.below(8) {
            0 => CODE + self.below(length),
            1..=3 => 0x180 + self.below(END - 0x180),
            4 => self.pick(&[0, 1, 2, 15, 16, 0x4000, 0x7FFF, 0x8000, 0xFFF0, 0xFFFF]),
            5 => 0x4000 + self.below(0x8000),
            6 => self.below(256) << 8 | self.below(8).wrapping_sub(4) & 0xFF,
            _ => self.below(0x10000),
        }) as u16
    }
}

fn list(words: impl IntoIterator<Item = u16>) -> Value {
    Value::List(words.into_iter().map(Value::from).collect())
}

/// What differs between the processors.
trait Processor {
    /// Nanoseconds that an instruction takes, roughly.
    const INSTRUCTION: u32;
    fn board(dice: &mut Dice, length: u32) -> Pair;
    fn unit(dice: &mut Dice, length: u32) -> u16;
    /// Brings it back into its program, with new registers.
    fn restart(pair: &mut Pair, dice: &mut Dice, length: u32);
    /// A message for one of its ports.
    fn disturbance(dice: &mut Dice) -> (String, Message);
}

struct Cdp1802;

impl Processor for Cdp1802 {
    const INSTRUCTION: u32 = 10_000;

    fn board(dice: &mut Dice, length: u32) -> Pair {
        let size = dice.pick(&[END, 0x10000]);
        let mut pair = Pair::new(Engine::Eager, "cdp1802", json!({}), size);
        pair.create("latch", "latch", json!({}));
        pair.splice("cpu.io", "latch.registers", Some(1));
        pair.splice("latch.out0", "cpu.ef1", None);
        pair.create(
            "timer",
            "timer",
            json!({ "clock": "100 kHz", "reload": 20 + dice.below(400) }),
        );
        pair.splice("cpu.io", "timer.registers", Some(2));
        pair.create("dma_channel", "dma", json!({}));
        pair.splice("dma.dma_in", "cpu.dma_in", None);
        pair.splice("dma.dma_out", "cpu.dma_out", None);
        pair.create(
            "clock",
            "clock",
            json!({ "period": format!("{} us", 300 + dice.below(5_000)) }),
        );
        pair.splice("clock.tick", "dma.fetch", None);
        if size == END {
            pair.create("latch", "mapped", json!({}));
            pair.splice("cpu.memory", "mapped.registers", Some(END));
        }
        let mut memory: Vec<_> = (0..END).map(|_| Self::unit(dice, length)).collect();
        for at in 0..memory.len() - 2 {
            let [high, low] = ((CODE + dice.below(length)) as u16)
                .to_be_bytes()
                .map(u16::from);
            match memory[at] {
                0x30..=0x3F => memory[at + 1] = low,
                0xC0..=0xC3 | 0xC9..=0xCB => (memory[at + 1], memory[at + 2]) = (high, low),
                _ => {}
            }
        }
        memory[(CODE + length) as usize..][..5].copy_from_slice(&[
            0xC4,
            0xC4,
            0xC0,
            0,
            CODE as u16,
        ]);
        pair.poke("ram.data", list(memory));
        pair
    }

    fn unit(dice: &mut Dice, _: u32) -> u16 {
        match dice.below(256) as u16 {
            // These mostly lead away, or stop the run.
            0x00 | 0x61..=0x71 | 0xB0..=0xBF | 0xD0..=0xDF if !dice.one_in(3) => {
                0xF0 + dice.below(16) as u16
            }
            byte => byte,
        }
    }

    fn restart(pair: &mut Pair, dice: &mut Dice, length: u32) {
        if pair.peek("cpu.idle").integer() != 0 {
            pair.each(|machine| machine.reset(0));
        }
        let p = dice.pick(&[3, 3, 3, 2, 0]);
        pair.poke(
            "cpu.r",
            list((0..16).map(|n| {
                if n == p || n == 1 {
                    CODE as u16
                } else {
                    dice.word(length)
                }
            })),
        );
        pair.poke("cpu.p", p as u16);
        pair.poke("cpu.x", dice.pick(&[2_u16, 2, 2, 3]));
        pair.poke("cpu.d", dice.pick(&[0_u16, 1, 0x23, 0x80, 0xFF]));
        pair.poke("cpu.ie", dice.one_in(2));
    }

    fn disturbance(dice: &mut Dice) -> (String, Message) {
        match dice.below(3) {
            0 => (
                "dma.input".into(),
                Message::burst(&dice.0.next_u32().to_le_bytes()),
            ),
            1 => ("cpu.interrupt".into(), Message::level(dice.one_in(2))),
            _ => (
                format!("cpu.ef{}", 2 + dice.below(3)),
                Message::level(dice.one_in(2)),
            ),
        }
    }
}

struct Mil1750a;

impl Processor for Mil1750a {
    const INSTRUCTION: u32 = 1_500;

    fn board(dice: &mut Dice, length: u32) -> Pair {
        let (expanded, timing) = (
            dice.one_in(3),
            dice.pick(&Vec::from_iter(flatsat_mil1750a::Timing::names())),
        );
        let options = json!({ "expanded": expanded, "address_states": 2, "block_protect": dice.one_in(4),
            "timing": timing, "maintenance_console": false });
        let mut pair = Pair::new(
            Engine::Eager,
            "mil1750a",
            options,
            dice.pick(&[0x2000, 0x10000, 0x10000]),
        );
        let mut memory: Vec<_> = (0..END).map(|_| dice.word(length)).collect();
        // Every interrupt goes to a routine that enables them again, and returns.
        memory[0x20..0x40].copy_from_slice(&[0x40, 0x44].repeat(16));
        memory[0x44..0x4B].copy_from_slice(&[0, 0, 0x47, 0x4800, 0x2002, 0x7D00, 0x40]);
        let mut at = CODE as usize;
        while at < (CODE + length) as usize {
            let (first, target) = (Self::unit(dice, length), (CODE + dice.below(length)) as u16);
            // The mask, ENBL, CLIR, timer A, MPEN, the protect RAM, page registers, and the status word.
            let command = [
                0x2000, 0x2002, 0x2001, 0x400A, 0xC00A, 0x4003, 0x5000, 0x5201, 0x5101, 0x5210,
                0xA00E, 0x200E,
            ];
            let words = match first >> 8 {
                _ if dice.one_in(30) => vec![0x4800 | first & 0xF0, dice.pick(&command)],
                0x70 | 0x72 | 0x73 | 0x7E => vec![first & 0xFFF0, target],
                0x74..=0x7B => vec![first & 0xFF00 | target.wrapping_sub(at as u16) & 0xFF],
                0x00..=0x43 => vec![first],
                // Where it is not an operand, such an address is a harmless load.
                _ => vec![first, 0x180 + dice.below(END - 0x180) as u16],
            };
            memory[at..][..words.len()].copy_from_slice(&words);
            at += words.len();
        }
        memory[at..][..2].copy_from_slice(&[0x70F0, CODE as u16]);
        pair.poke("ram.data", list(memory));
        pair
    }

    fn unit(dice: &mut Dice, _: u32) -> u16 {
        let opcode = if dice.one_in(8) {
            dice.below(0x4B)
        } else {
            0x50 + dice.below(0xAC)
        };
        (opcode << 8 | dice.below(16) << 4 | if dice.one_in(2) { 0 } else { dice.below(16) }) as u16
    }

    fn restart(pair: &mut Pair, dice: &mut Dice, length: u32) {
        pair.poke("cpu.r", list((0..16).map(|_| dice.word(length))));
        pair.poke("cpu.ic", CODE as u16);
        pair.poke("cpu.sw", (dice.below(16) << 12) as u16);
        pair.poke("cpu.mk", dice.pick(&[0_u16, 0, 0x0080, 0x1B80, 0xFFFF]));
        pair.poke("cpu.pi", dice.pick(&[0_u16, 0x0800]));
    }

    fn disturbance(dice: &mut Dice) -> (String, Message) {
        (
            format!("cpu.interrupt{}", dice.pick(&[0, 2, 8, 8])),
            Message::Pulse,
        )
    }
}

/// Gives the instructions that were translated, and all that ran.
fn check<P: Processor>(seed: u64) -> (u64, u64) {
    let dice = &mut Dice(ChaCha8Rng::seed_from_u64(seed));
    let length = 8 + dice.below(72);
    let mut pair = P::board(dice, length);
    pair.name = format!("{} program {seed}", pair.name);
    pair.each(|machine| machine.prepare().unwrap());
    let mut saved = pair.machines[0].state().unwrap();
    for act in 0..ACTS {
        let (address, duration) = (
            CODE + dice.below(length),
            u64::from(1 + dice.below(400 * P::INSTRUCTION)),
        );
        match if act == 0 { 100 } else { dice.below(100) } {
            0..=1 => pair.poke(&format!("ram.data[{address}]"), P::unit(dice, length)),
            2 => saved = pair.machines[1].state().unwrap(),
            3 => pair.each(|machine| machine.set_state(&saved).unwrap()),
            4 => pair.poke(
                "ram.protected",
                dice.below(0x1000) as u16 & dice.below(0x1000) as u16,
            ),
            5..=6 => {
                let (addresses, reads) = (Addresses::one(dice.word(length).into()), dice.one_in(2));
                let (element, interest) = match dice.one_in(2) {
                    true => ("cpu", Interest::Instructions(Addresses::one(address))),
                    false => (
                        "ram",
                        Interest::Accesses {
                            addresses,
                            reads,
                            writes: true,
                        },
                    ),
                };
                pair.run_with(|machine, log| {
                    let spy = machine.probe(
                        machine.element(element).unwrap(),
                        interest.clone(),
                        Vec::new(),
                    );
                    machine.run_until(machine.now() + duration, log).unwrap();
                    machine.remove_probe(spy);
                });
            }
            7..=14 => {
                let instructions =
                    pair.peek("cpu.instructions").integer() as u64 + 1 + u64::from(dice.below(200));
                pair.run_with(|machine, log| {
                    let goal = Goal {
                        instructions,
                        or_wait: false,
                    };
                    machine
                        .run_to_goal(0, goal, machine.now() + duration, log)
                        .unwrap();
                });
            }
            15..=39 => {
                let (port, message) = P::disturbance(dice);
                pair.each(|machine| machine.inject(machine.port(&port).unwrap(), message.clone()));
            }
            40..=49 => {}
            _ => P::restart(&mut pair, dice, length),
        }
        pair.run(duration >> dice.pick(&[0, 0, 0, 3, 6]));
    }
    let stats = pair.finish();
    (stats.translated, stats.translated + stats.interpreted)
}

fn campaign<P: Processor>() {
    let programs =
        std::env::var("FLATSAT_PROGRAMS").map_or(PROGRAMS, |count| count.parse().unwrap());
    let (translated, all) = (0..programs)
        .into_par_iter()
        .map(check::<P>)
        .reduce(|| (0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
    println!("{programs} programs ran {all} instructions, {translated} of them translated");
    assert!(
        translated > all / 5,
        "too little was translated to prove much"
    );
}

#[test]
fn random_1802_programs_end_alike_in_both_engines() {
    campaign::<Cdp1802>();
}

#[test]
fn random_1750a_programs_end_alike_in_both_engines() {
    campaign::<Mil1750a>();
}
