//! The part of the [`Context`] that only processors use.
//!
//! In [`Element::wake`], a processor runs instructions until [`Context::limit`]. It runs on its
//! *window*, a direct view of its memory, without calling the kernel, until an instruction meets an
//! address that has a *trap flag*, which marks a device or a protected or watched address. It
//! abandons that instruction before anything has changed, calls [`Context::begin_instruction`], and
//! runs the instruction again through its ports.
//!
//! A *unit* is what one address holds: a byte or a 16-bit word. A *translator* compiles the
//! processor's code to the host's. A *probe* is a request to log something during a run, such as
//! each change of a variable.

use bytemuck::Pod;
use flatsat_base::time::Nanos;

use super::Context;
use crate::cell::discard_last;
use crate::element::Element;
use crate::engine::{Engine, Stats};
use crate::log::Cause;
use crate::machine::Goal;
use crate::memory::flags::TRAP_READ;
use crate::memory::{CodeWindow, PagedWindow};
use crate::message::Message;
use crate::port::PortId;
use crate::probes::{CODE_UNITS, Category, Occurrence, Progress};
use crate::resources::SharedResources;

impl Context<'_> {
    /// For a processor: the instant before which its instructions must start. An access through a
    /// port may make that instant earlier.
    #[inline]
    pub fn limit(&self) -> Nanos {
        self.cell.processor_limit()
    }

    /// For a processor: takes a level or word that its last instruction has sent to itself, as when
    /// a read of a device lowers its interrupt line. It must then act on the message as it would in
    /// [`Element::receive`], and can run on without returning to the kernel.
    ///
    /// `interpret` is given the port and the word, and may decline the message by giving `None`. It
    /// is not called if another message is waiting too, or if a probe could tell the difference.
    /// The message must change no variable that is declared as a
    /// [register](crate::Variable::register).
    #[inline(always)]
    pub fn take_own_message<T>(
        &mut self,
        interpret: impl FnOnce(PortId, u64) -> Option<T>,
    ) -> Option<T> {
        let cell = &mut *self.cell;
        let [waiting] = &cell.direct_messages[..] else {
            return None;
        };
        let Message::Word(word) = waiting.message else {
            return None;
        };
        let can_take_message = waiting.local == self.local
            && cell.probes.watches_only_registers(self.local)
            && !cell.probes.has_event_probe(self.local, Category::Messages)
            && !cell.probes.has_pending_captures();
        if !can_take_message {
            return None;
        }
        let meaning = interpret(waiting.port, word)?;
        discard_last(&mut cell.direct_messages);
        Some(meaning)
    }

    /// For a processor: how it is to run its code.
    #[inline]
    pub fn engine(&self) -> Engine {
        self.cell.engine
    }

    /// For a processor: what its machine has in common with others, such as translated code.
    pub fn resources(&self) -> &SharedResources {
        &self.cell.resources
    }

    /// For a processor: the counts to which it adds the work that it has done.
    #[inline]
    pub fn stats(&mut self) -> &mut Stats {
        &mut self.cell.stats
    }

    /// For a processor: the goal to which a debugger is stepping it, if there is one. It must call
    /// [`Context::halt`] in the instruction that meets the goal.
    #[inline]
    pub fn goal(&self) -> Option<Goal> {
        let stepping = self.cell.stepping?;
        (stepping.processor == self.local).then_some(stepping.goal)
    }

    /// For an 8-bit or 16-bit processor: its whole address space as an array of units `T`, and an
    /// array with the trap flags of each unit.
    ///
    /// Where a flag's lowest bit is set, a read must go through [`Context::read`]. Where bit 7 is
    /// set, an instruction that starts there needs [`Context::begin_instruction`]. Where any other
    /// bit is set, a write must go through [`Context::write`].
    #[inline]
    pub fn window<T: Pod>(&mut self) -> (&mut [T], &[T]) {
        let CodeWindow { units, traps, .. } = self.code_window();
        (units, traps)
    }

    /// For an 8-bit or 16-bit processor: the unit at `address` of its [window](Context::window),
    /// unless the read must go through [`Context::read`].
    #[inline(always)]
    pub fn read_window<T: Pod + Into<u16>>(&mut self, address: usize) -> Option<T> {
        let window = self.element_plan().flat_window;
        let (unit, flags) = self.cell.memory.window_unit::<T>(window, address);
        (flags.into() & u16::from(TRAP_READ) == 0).then_some(*unit)
    }

    /// Like [`Context::window`], for a translator, which flags the units that it has translated.
    #[inline]
    pub fn code_window<T: Pod>(&mut self) -> CodeWindow<'_, T> {
        self.cell
            .memory
            .flat_window(self.element_plan().flat_window)
    }

    /// For a translator: the stamp of [`Context::code_window`] or [`Context::paged_window`].
    #[inline]
    pub fn code_stamp(&self) -> u64 {
        self.cell.memory.stamp()
    }

    /// For a 32-bit processor: its direct view of the memories that its memory port reaches.
    ///
    /// # Panics
    /// If the element is not a processor whose memory port is 32 bits wide.
    #[inline]
    pub fn paged_window(&mut self) -> PagedWindow<'_> {
        let element = self.element_plan();
        let (Some(table), Some(port)) = (element.page_table, element.spec.memory_port()) else {
            panic!("only a processor with a 32-bit memory port has a paged window");
        };
        self.cell
            .memory
            .paged_window(table, &element.address_maps[port])
    }

    /// For a processor: says that what follows belongs to a cycle that starts at `time`.
    /// `instruction` is the address of the instruction that the cycle is part of, if any. Any
    /// timers that the processor has run past fire first.
    #[inline(always)]
    pub fn begin_cycle(&mut self, time: Nanos, instruction: Option<u32>) {
        let element = self.element_plan();
        if time >= self.cell.agenda.next_time() {
            self.cell.fire_overdue_timers(self.plan, self.local, time);
        }
        // A rank orders the events of one instant. At a new instant the cycle is an event of its
        // own, and takes the rank of the processor's timer.
        if time != self.cell.now {
            self.cell.rank = element.timer_rank;
        }
        self.cell.now = time;
        self.cell.cause = match instruction {
            Some(address) => Cause::Instruction {
                processor: element.id,
                address,
            },
            None => Cause::Processor(element.id),
        };
    }

    /// For a processor: says that what follows belongs to the instruction at `address`, which
    /// starts at `time`. `count` is the number of instructions that have run before it. `processor`
    /// is the caller itself, whose variables probes may capture. Only an instruction that has met a
    /// trap flag needs this call.
    #[inline(always)]
    pub fn begin_instruction(
        &mut self,
        processor: &dyn Element,
        time: Nanos,
        address: u32,
        count: u64,
    ) {
        self.begin_cycle(time, Some(address));
        if let Some(counting) = self.counting() {
            counting.begin_step(Progress {
                address,
                instructions: count,
                time,
            });
        }
        let probes = &self.cell.probes;
        if probes.has_event_probe(self.local, Category::Instructions) {
            self.report_instruction(processor, address, count);
        }
    }

    #[cold]
    fn report_instruction(&mut self, processor: &dyn Element, address: u32, count: u64) {
        if !self.cell.probes.wants_instruction(self.local, address) {
            return;
        }
        let code = self.code_at(address);
        let occurrence = Occurrence::Instruction {
            address,
            count,
            code,
        };
        self.cell
            .report(self.plan, self.local, &occurrence, Some(processor));
    }

    /// The units from `address` on, if that is in a memory and the processor does not map its
    /// program's addresses. Later units that are in no memory are zeros.
    fn code_at(&self, address: u32) -> Option<[u16; CODE_UNITS]> {
        let spec = &self.element_plan().spec;
        if spec.mapped_page_size.is_some() {
            return None;
        }
        let port = spec.memory_port()?;
        let memory = &self.cell.memory;
        if let Some(block) = self.block(port, address, CODE_UNITS) {
            let unit_at = |index| memory.get(block.contents, block.first + index);
            return Some(std::array::from_fn(unit_at));
        }
        let unit_at = |index: usize| {
            let unit = self.block(port, address.wrapping_add(index as u32), 1)?;
            Some(memory.get(unit.contents, unit.first))
        };
        unit_at(0)?;
        Some(std::array::from_fn(|index| unit_at(index).unwrap_or(0)))
    }

    /// For a processor: says that it has taken interrupt `number`, in place of the instruction at
    /// `address`.
    #[inline]
    pub fn took_interrupt(&mut self, number: u16, address: u32) {
        if let Some(counting) = self.counting() {
            counting.note_destination(address);
        }
        self.report(self.local, Category::Other, || Occurrence::Interrupt {
            number,
            address,
        });
    }

    /// For a processor: a count that stays the same for as long as its accesses through ports
    /// change nothing, log nothing and send nothing. A loop in which the count stays the same is
    /// only polling.
    #[inline]
    pub fn side_effects(&self) -> u64 {
        let sent = self.cell.instances[self.local].kept.sent;
        self.cell.changing_accesses + self.cell.log.len() as u64 + sent
    }
}
