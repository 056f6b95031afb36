//! The MIL-STD-1750A processor as an element.
//!
//! The 1750A has no instruction that waits, so programs idle in a branch to itself. The core
//! recognises that *idle loop* and stops running it. The loop's *turns* (its iterations) are
//! counted later, when the processor wakes or a variable is read.
//!
//! The *core* is the processor's registers and instruction logic, which know nothing of ports. Most
//! instructions run on the *window*, a direct view of the memory. Those that reach a device or a
//! watched address are *stepped*: run singly, through the ports. `go` is the output of the
//! standard's trigger-go counter, a watchdog.

mod instrumented;
mod options;
mod pins;
#[cfg(feature = "translator")]
mod translated;
mod variables;

use std::sync::Arc;

use flatsat_base::Result;
use flatsat_base::time::{NEVER, Nanos};
use flatsat_kernel::{
    Blueprint, Context, Data, Element, Goal, Kind, Message, Options, PortId, from_data, to_data,
};
use flatsat_mil1750a::{Activity, Cpu, FlatMemory, Mil1750a, Model, interrupt};
use serde::{Deserialize, Serialize};

use self::pins::{
    CONSOLE_IN, ConsoleLine, DISCRETES_IN, FAULTS, GO_EXPIRED, INTERRUPT0, LEVEL0, MEMORY, Outputs,
    Pins,
};
use crate::processor::{
    self, Core, Counts, CycleClock, Heuristics, Processor, StepReport, processor_kind,
};

/// The words that one page register maps (MIL-STD-1750A, 4.5.2).
const PAGE_WORDS: u32 = 4_096;

/// The periods of the clock for which the processor waits before it starts or resumes.
const START_DELAY: u64 = 0;

/// The kind `mil1750a`.
pub fn kind() -> Kind {
    options::declare(processor_kind(&Mil1750a, "A MIL-STD-1750A processor", make))
}

fn make(options: &Options) -> Result<Blueprint> {
    let model = Arc::new(options::model(options)?);
    let clock = CycleClock::new(options.period("clock")?);
    let prints_console: bool = options.get("print_console")?;
    let reset_time = 0;
    let element = Mil1750aElement {
        cpu: Cpu::new(&model, reset_time),
        clock,
        console_line: prints_console.then(ConsoleLine::default),
        model: model.clone(),
        heuristics: Heuristics::default(),
        #[cfg(feature = "translator")]
        translator: Default::default(),
    };
    Ok(Blueprint::new(element)
        .ports(pins::ports(&model))
        .variables(variables::variables(&model))
        .processor(MEMORY)
        .paged(model.is_expanded().then_some(PAGE_WORDS)))
}

#[derive(Clone)]
struct Mil1750aElement {
    cpu: Cpu,
    /// A cycle lasts one period of the clock.
    clock: CycleClock<1>,
    /// This is `None` unless console output is to be printed.
    console_line: Option<ConsoleLine>,
    model: Arc<Model>,
    /// What the run loop has learnt about the program. It affects only speed.
    heuristics: Heuristics,
    #[cfg(feature = "translator")]
    translator: processor::SharedTranslator<flatsat_mil1750a::Translator>,
}

/// The part of the element that is saved. The model follows from the options.
#[derive(Serialize, Deserialize)]
struct State {
    cpu: Cpu,
    clock: CycleClock<1>,
    #[serde(rename = "transcript")]
    console_line: Option<ConsoleLine>,
}

impl Mil1750aElement {
    /// The counts at `now`, with the turns of any idle loop.
    fn counts_at(&self, now: Nanos) -> Counts {
        let (cycles, instructions) = self.cpu.counts_at(self.clock.cycles_before(now));
        Counts {
            cycles,
            instructions,
        }
    }

    /// Adds the turns of any idle loop to the core's counts.
    fn count_idle_turns(&mut self, now: Nanos) {
        self.cpu.set_counts(self.counts_at(now));
    }

    fn leave_idle_loop(&mut self, cx: &mut Context) {
        let cycles_before = self.cpu.cycles;
        self.count_idle_turns(cx.now());
        cx.stats().idle_cycles += self.cpu.cycles - cycles_before;
    }

    /// Makes the processor fetch its next instruction from IC (the instruction counter), whatever
    /// it was doing.
    fn resume(&mut self, now: Nanos) {
        self.count_idle_turns(now);
        if self.cpu.activity == Activity::Breakpoint {
            self.clock.restart(self.cpu.cycles, now, START_DELAY);
        }
        self.cpu.resume(now);
    }

    /// A debugger's goal is a count of instructions at which to halt. If the processor is in an
    /// idle loop, this gives the instant at which the turn that reaches the goal starts. Otherwise
    /// it gives [`NEVER`].
    fn time_of_goal(&self, goal: Option<Goal>) -> Nanos {
        let (Activity::Idle(cycles_per_turn), Some(goal)) = (self.cpu.activity, goal) else {
            return NEVER;
        };
        let Some(turns) = goal.instructions.checked_sub(self.cpu.instructions + 1) else {
            return NEVER;
        };
        let idle_cycles = turns.saturating_mul(cycles_per_turn.into());
        self.clock
            .start_of(self.cpu.cycles.saturating_add(idle_cycles))
    }

    /// Asks to be woken for the next instruction, on-chip timer or goal.
    fn set_timer(&mut self, goal: Option<Goal>, cx: &mut Context) {
        let next_instruction = if self.cpu.is_waiting() {
            self.time_of_goal(goal)
        } else {
            if let Activity::Idle(_) = self.cpu.activity {
                self.leave_idle_loop(cx);
            }
            self.clock.start_of(self.cpu.cycles)
        };
        cx.wake_at(next_instruction.min(self.next_timer()));
    }

    fn expire_timers(&mut self, cx: &mut Context) {
        let go_before = self.cpu.go;
        self.cpu.expire_timers(cx.now());
        if self.cpu.go != go_before {
            Outputs::of(&self.cpu).drive(cx);
            cx.send(GO_EXPIRED, Message::Pulse);
        }
    }
}

impl Core for Cpu {
    #[inline]
    fn counts(&self) -> Counts {
        Counts {
            cycles: self.cycles,
            instructions: self.instructions,
        }
    }

    fn set_counts(&mut self, counts: Counts) {
        self.cycles = counts.cycles;
        self.instructions = counts.instructions;
    }
}

impl Processor for Mil1750aElement {
    type Core = Cpu;

    /// About how many host nanoseconds an interpreted instruction takes.
    const INSTRUCTION_COST: u64 = 4;

    #[inline]
    fn core(&mut self) -> &mut Cpu {
        &mut self.cpu
    }

    #[inline]
    fn heuristics(&mut self) -> &mut Heuristics {
        &mut self.heuristics
    }

    #[inline]
    fn shortest_instruction(&self) -> u64 {
        self.model.timing.shortest()
    }

    #[inline]
    fn cycles_before(&self, time: Nanos) -> u64 {
        self.clock.cycles_before(time)
    }

    #[inline]
    fn next_timer(&self) -> Nanos {
        self.cpu.next_expiry().unwrap_or(NEVER)
    }

    #[inline]
    fn is_waiting(&self) -> bool {
        self.cpu.is_waiting()
    }

    fn has_stopped(&self) -> bool {
        self.cpu.activity == Activity::Breakpoint || self.cpu.is_asleep()
    }

    #[inline]
    fn is_running(&self) -> bool {
        self.cpu.is_running()
    }

    #[inline]
    fn interpret(&mut self, until: u64, cx: &mut Context) {
        let (words, traps) = cx.window::<u16>();
        self.cpu
            .run(&self.model, FlatMemory { words, traps }, until);
    }

    #[cfg(feature = "translator")]
    #[inline]
    fn run_translated(&mut self, until: u64, cx: &mut Context) {
        self.translator.run_on_window(
            translated::TranslatedPorts,
            &self.clock,
            cx,
            |translator, window, thresholds| {
                translator.run(&mut self.cpu, &self.model, window, until, thresholds)
            },
        );
    }

    #[inline]
    fn instrumented(&mut self) -> Option<&mut dyn processor::Instrumented> {
        Some(self)
    }

    #[inline]
    fn step(&mut self, cx: &mut Context) -> StepReport {
        let outputs_before = Outputs::of(&self.cpu);
        let time = self.clock.start_of(self.cpu.cycles);
        let address = u32::from(self.cpu.ic);
        let interrupt = self.cpu.next_interrupt();
        if interrupt.is_some() {
            // The cycle that takes an interrupt is part of no instruction.
            cx.begin_cycle(time, None);
        } else if self.cpu.activity == Activity::Running {
            cx.begin_instruction(self, time, address, self.cpu.instructions);
        } else {
            // The core goes on with an instruction that has already been reported.
            cx.begin_cycle(time, Some(address));
        }

        let mut pins = Pins {
            cx,
            console_line: self.console_line.as_mut(),
            has_read_time: false.into(),
        };
        self.cpu.step(&self.model, &mut pins);
        let has_read_time = pins.has_read_time.get();

        if let Some(number) = interrupt {
            cx.took_interrupt(number, address);
        }
        let outputs = Outputs::of(&self.cpu);
        if outputs != outputs_before {
            outputs.drive(cx);
        }
        StepReport { has_read_time }
    }
}

impl Element for Mil1750aElement {
    fn start(&mut self, cx: &mut Context) {
        self.reset(cx);
    }

    fn switched_off(&mut self, cx: &mut Context) {
        self.count_idle_turns(cx.now());
        self.clock.stop(self.cpu.cycles);
    }

    fn reset(&mut self, cx: &mut Context) {
        self.count_idle_turns(cx.now());
        self.cpu.reset(&self.model, cx.now());
        self.clock.restart(self.cpu.cycles, cx.now(), START_DELAY);
        self.poked(cx);
    }

    fn receive(&mut self, port: PortId, message: Message, cx: &mut Context) {
        let was_waiting = self.cpu.is_waiting();
        match port {
            CONSOLE_IN => self.cpu.receive_console(message.bytes()),
            DISCRETES_IN => self.cpu.discretes_in = message.word() as u16,
            FAULTS => self.cpu.set_faults(message.word() as u16),
            // `pi` is the pending interrupt register.
            INTERRUPT0..LEVEL0 => self.cpu.pi |= interrupt::bit((port - INTERRUPT0) as u16),
            _ => {
                let number = (port - LEVEL0) as u16;
                self.cpu.set_level(number, message.word() != 0);
            }
        }
        if was_waiting != self.cpu.is_waiting() {
            self.set_timer(cx.goal(), cx);
        }
    }

    fn wake(&mut self, cx: &mut Context) {
        let was_waiting = self.cpu.is_waiting();
        if self.next_timer() <= cx.now() {
            self.expire_timers(cx);
        }
        if was_waiting && !self.cpu.is_waiting() {
            self.leave_idle_loop(cx);
        }
        processor::run(self, cx);
        let mut goal = cx.goal();
        if self.cpu.is_waiting() && self.time_of_goal(goal) <= cx.now() {
            cx.halt();
            goal = None;
        }
        self.set_timer(goal, cx);
    }

    fn poked(&mut self, cx: &mut Context) {
        // An interrupt stays pending for as long as its level input is high.
        self.cpu.pi |= self.cpu.levels;
        Outputs::of(&self.cpu).drive(cx);
        self.set_timer(cx.goal(), cx);
    }

    fn goal_changed(&mut self, cx: &mut Context) {
        if self.cpu.is_waiting() {
            self.set_timer(cx.goal(), cx);
        }
    }

    fn state(&self, now: Nanos) -> Result<Data> {
        let mut cpu = self.cpu.clone();
        cpu.set_counts(self.counts_at(now));
        to_data(&State {
            cpu,
            clock: self.clock,
            console_line: self.console_line.clone(),
        })
    }

    fn set_state(&mut self, state: &Data) -> Result<()> {
        let state: State = from_data(state)?;
        self.cpu = state.cpu;
        self.clock = state.clock;
        self.console_line = state.console_line;
        self.heuristics = Heuristics::default();
        Ok(())
    }
}
