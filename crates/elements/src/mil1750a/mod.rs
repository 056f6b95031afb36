//! The MIL-STD-1750A core as an element.

mod options;
mod pins;
mod variables;

use std::sync::Arc;

use flatsat_mil1750a::{Activity, Cpu, FlatMemory, Model, interrupt};

use self::pins::{
    CONSOLE_IN, DISCRETES_IN, FAULTS, GO_EXPIRED, INTERRUPT0, LEVEL0, MEMORY, Outputs, Pins,
    Transcript,
};
use super::cycle_clock::CycleClock;
use super::effort::{Effort, Lead};
use super::polling::{Bounds, Counted, Polling};
use flatsat_base::Result;
use flatsat_base::time::{NEVER, Nanos};
use flatsat_kernel::{
    Blueprint, Context, Data, Element, Goal, Kind, Message, PortId, from_data, to_data,
};

/// Host nanoseconds for an instruction, roughly.
const INSTRUCTION_COST: u64 = 4;

/// Words that a page register maps (4.5.2).
const PAGE: u32 = 4_096;

pub fn kind() -> Kind {
    options::declare(Kind::new(
        "mil1750a",
        "A MIL-STD-1750A processor",
        |options| {
            let model = options::model(options)?;
            let (ports, variables) = (pins::ports(&model), variables::variables(&model));
            let page = model.is_expanded().then_some(PAGE);
            let processor = Processor {
                cpu: Cpu::new(&model, 0),
                clock: CycleClock::new(options.period("clock")?),
                transcript: options
                    .get::<bool>("print_console")?
                    .then(Transcript::default),
                model: Arc::new(model),
                lead: Lead::default(),
                polling: Polling::default(),
                #[cfg(feature = "translator")]
                translator: Default::default(),
            };
            Ok(Blueprint::new(processor)
                .ports(ports)
                .variables(variables)
                .processor(MEMORY)
                .paged(page))
        },
    ))
}

#[derive(Clone)]
struct Processor {
    cpu: Cpu,
    clock: CycleClock<1>,
    transcript: Option<Transcript>,
    model: Arc<Model>,
    lead: Lead,
    polling: Polling,
    #[cfg(feature = "translator")]
    translator: super::translation::Shared<flatsat_mil1750a::Translator>,
}

impl Counted for Cpu {
    fn counts(&mut self) -> (&mut u64, &mut u64) {
        (&mut self.cycles, &mut self.instructions)
    }
}

/// What of a [`Processor`] does not follow from its options.
#[derive(serde::Serialize, serde::Deserialize)]
struct State {
    cpu: Cpu,
    clock: CycleClock<1>,
    transcript: Option<Transcript>,
}

impl Processor {
    /// Cycles and instructions. The turns of an idle loop are counted only when somebody asks.
    fn counts_at(&self, now: Nanos) -> (u64, u64) {
        self.cpu.counts_at(self.clock.cycles_before(now))
    }

    fn catch_up(&mut self, now: Nanos) {
        (self.cpu.cycles, self.cpu.instructions) = self.counts_at(now);
    }

    fn wake_up(&mut self, cx: &mut Context) {
        let cycles = self.cpu.cycles;
        self.catch_up(cx.now());
        cx.stats().idle_cycles += self.cpu.cycles - cycles;
    }

    /// Makes it fetch its next instruction from IC, whatever it was doing.
    fn resume(&mut self, now: Nanos) {
        self.catch_up(now);
        if self.cpu.activity == Activity::Breakpoint {
            self.clock.restart(self.cpu.cycles, now, 0);
        }
        self.cpu.resume(now);
    }

    fn next_expiry(&self) -> Nanos {
        self.cpu.next_expiry().unwrap_or(NEVER)
    }

    /// When the turn of an idle loop starts that meets the goal.
    fn time_of_goal(&self, goal: Option<Goal>) -> Nanos {
        let (Activity::Idle(turn), Some(goal)) = (self.cpu.activity, goal) else {
            return NEVER;
        };
        let Some(turns) = goal.instructions.checked_sub(self.cpu.instructions + 1) else {
            return NEVER;
        };
        self.clock.start_of(
            self.cpu
                .cycles
                .saturating_add(turns.saturating_mul(turn.into())),
        )
    }

    fn plan(&mut self, goal: Option<Goal>, cx: &mut Context) {
        let next = if self.cpu.is_waiting() {
            self.time_of_goal(goal)
        } else {
            if let Activity::Idle(_) = self.cpu.activity {
                self.wake_up(cx);
            }
            self.clock.start_of(self.cpu.cycles)
        };
        cx.wake_at(next.min(self.next_expiry()));
    }

    fn expire_timers(&mut self, cx: &mut Context) {
        let go = self.cpu.go;
        self.cpu.expire_timers(cx.now());
        if self.cpu.go != go {
            Outputs::of(&self.cpu).drive(cx);
            cx.send(GO_EXPIRED, Message::Pulse);
        }
    }

    /// Takes an interrupt or runs an instruction, through the ports. Says whether it asked for the time.
    #[inline]
    fn step(&mut self, cx: &mut Context) -> bool {
        let outputs = Outputs::of(&self.cpu);
        let (time, address, interrupt) = (
            self.clock.start_of(self.cpu.cycles),
            self.cpu.ic.into(),
            self.cpu.next_interrupt(),
        );
        match (interrupt, self.cpu.activity) {
            (None, Activity::Running) => {
                cx.begin_instruction(self, time, address, self.cpu.instructions)
            }
            _ => cx.begin_cycle(time, interrupt.is_none().then_some(address)),
        }
        let mut pins = Pins {
            cx,
            transcript: self.transcript.as_mut(),
            read_clock: false.into(),
        };
        self.cpu.step(&self.model, &mut pins);
        let read_clock = pins.read_clock.get();
        interrupt
            .into_iter()
            .for_each(|number| cx.took_interrupt(number, address));
        if Outputs::of(&self.cpu) != outputs {
            Outputs::of(&self.cpu).drive(cx);
        }
        read_clock
    }

    /// Runs the instructions that start before cycle `until`, for as long as they need only plain memory.
    #[inline]
    fn run_flat(&mut self, until: u64, cx: &mut Context) {
        let (cpu, model) = (&mut self.cpu, &*self.model);
        let lead = cpu.cycles.saturating_add(
            self.lead
                .instructions(cx)
                .saturating_mul(model.timing.shortest()),
        );
        let (words, traps) = cx.window::<u16>();
        cpu.run(model, FlatMemory { words, traps }, until.min(lead));
        #[cfg(feature = "translator")]
        if (lead..until).contains(&cpu.cycles) {
            self.translator.run(cx, |own, window, patience| {
                own.run(cpu, model, window, until, patience)
            });
        }
        self.lead.was_unbroken = self.cpu.cycles >= until;
    }

    fn meets(&self, goal: Goal) -> bool {
        self.cpu.instructions >= goal.instructions
            || goal.or_wait && (self.cpu.activity == Activity::Breakpoint || self.cpu.is_asleep())
    }

    /// Runs until the cell's limit, a timer's expiry or a wait.
    fn run(&mut self, cx: &mut Context) {
        let (goal, effort, mut mark) = (
            cx.goal(),
            Effort::at((self.cpu.cycles, self.cpu.instructions), cx),
            None,
        );
        let (mut limit, mut until, shortest) = (0, 0, self.model.timing.shortest());
        // The instruction that meets a goal goes through the ports.
        let spare = |cpu: &Cpu| {
            goal.map_or(u64::MAX, |goal| {
                goal.instructions.saturating_sub(cpu.instructions + 1)
            })
        };
        while !self.cpu.is_waiting() {
            let (new_limit, due) = (cx.limit().min(self.next_expiry()), self.polling.due(cx));
            if new_limit != limit {
                (limit, until) = (new_limit, self.clock.cycles_before(new_limit));
            }
            if self.cpu.cycles < due.min(until) && self.cpu.is_running() {
                let short_of_goal = self
                    .cpu
                    .cycles
                    .saturating_add(spare(&self.cpu).saturating_mul(shortest));
                self.run_flat(until.min(due).min(short_of_goal), cx);
            }
            if self.cpu.cycles >= until {
                break;
            }
            let read_clock = self.step(cx);
            if goal.is_some_and(|goal| self.meets(goal)) {
                cx.halt();
                break;
            }
            if self.cpu.cycles >= due {
                // A step that changes the limit leaves a trace, so `until` still holds if there is a jump.
                let bounds = Bounds {
                    until,
                    instructions: spare(&self.cpu),
                    shortest,
                };
                self.polling
                    .look(&mut self.cpu, &mut mark, read_clock, bounds, cx);
            }
        }
        effort.charge(
            (self.cpu.cycles, self.cpu.instructions),
            INSTRUCTION_COST,
            shortest,
            cx,
        );
    }
}

impl Element for Processor {
    fn start(&mut self, cx: &mut Context) {
        self.reset(cx);
    }

    fn switched_off(&mut self, cx: &mut Context) {
        self.catch_up(cx.now());
        self.clock.stop(self.cpu.cycles);
    }

    fn reset(&mut self, cx: &mut Context) {
        self.catch_up(cx.now());
        self.cpu.reset(&self.model, cx.now());
        self.clock.restart(self.cpu.cycles, cx.now(), 0);
        self.poked(cx);
    }

    fn receive(&mut self, port: PortId, message: Message, cx: &mut Context) {
        let was_waiting = self.cpu.is_waiting();
        match port {
            CONSOLE_IN => self.cpu.receive_console(message.bytes()),
            DISCRETES_IN => self.cpu.discretes_in = message.word() as u16,
            FAULTS => self.cpu.set_faults(message.word() as u16),
            INTERRUPT0..LEVEL0 => self.cpu.pi |= interrupt::bit((port - INTERRUPT0) as u16),
            _ => self
                .cpu
                .set_level((port - LEVEL0) as u16, message.word() != 0),
        }
        if was_waiting != self.cpu.is_waiting() {
            self.plan(cx.goal(), cx);
        }
    }

    fn wake(&mut self, cx: &mut Context) {
        let was_waiting = self.cpu.is_waiting();
        if self.next_expiry() <= cx.now() {
            self.expire_timers(cx);
        }
        if was_waiting && !self.cpu.is_waiting() {
            self.wake_up(cx);
        }
        self.run(cx);
        let mut goal = cx.goal();
        if self.cpu.is_waiting() && self.time_of_goal(goal) <= cx.now() {
            cx.halt();
            goal = None;
        }
        self.plan(goal, cx);
    }

    fn poked(&mut self, cx: &mut Context) {
        self.cpu.pi |= self.cpu.levels;
        Outputs::of(&self.cpu).drive(cx);
        self.plan(cx.goal(), cx);
    }

    fn goal_changed(&mut self, cx: &mut Context) {
        if self.cpu.is_waiting() {
            self.plan(cx.goal(), cx);
        }
    }

    fn state(&self, now: Nanos) -> Result<Data> {
        let (cycles, instructions) = self.counts_at(now);
        let cpu = Cpu {
            cycles,
            instructions,
            ..self.cpu.clone()
        };
        to_data(&State {
            cpu,
            clock: self.clock,
            transcript: self.transcript.clone(),
        })
    }

    fn set_state(&mut self, state: &Data) -> Result<()> {
        State {
            cpu: self.cpu,
            clock: self.clock,
            transcript: self.transcript,
        } = from_data(state)?;
        self.polling = Polling::default();
        Ok(())
    }
}
