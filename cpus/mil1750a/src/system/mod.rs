//! Interrupts, and the instructions that change how the processor runs or that reach beyond memory:
//! I/O, `BEX`, `LST` and `BPT`. They are rare, and always go through the *board*, which is
//! everything around the processor. MK, SW and IC are the interrupt mask, the status word and the
//! instruction counter.
//!
//! Paragraph numbers are those of MIL-STD-1750A.

mod xio;

use crate::access::{Access, BoardAccess, Stop};
use crate::bus::{Bus, Fault};
use crate::cpu::{Activity, Cpu, interrupt};
use crate::execute::InstructionWord;
use crate::map::Reference;
use crate::model::Model;
use crate::status_word::{ADDRESS_STATE, PROCESSOR_STATE};
use crate::timing::BEX_SLOT;

/// The address of the interrupt vectors (table VIII). Each interrupt has two words: a linkage
/// pointer to where the old MK, SW and IC are stored, and a service pointer to the new ones.
const VECTOR_TABLE: u16 = 0x20;

/// The number of the interrupt that `BEX` takes.
const EXECUTIVE_CALL_NUMBER: u16 = interrupt::EXECUTIVE_CALL.leading_zeros() as u16;

/// The status word under which vectors are read: address state 0, with the *master key*. That is
/// processor state 0, which fits the lock of every page.
const VECTOR_STATUS: u16 = 0;

const BPT: u16 = 0xFFFF;

/// The processor and its board, borrowed for one interrupt or one instruction.
pub(crate) struct System<'a, B> {
    cpu: &'a mut Cpu,
    board: BoardAccess<'a, B>,
    /// The address of the instruction, for reports of faults.
    instruction_address: u16,
}

impl<'a, B: Bus> System<'a, B> {
    pub fn new(cpu: &'a mut Cpu, model: &'a Model, bus: &'a mut B) -> Self {
        Self {
            instruction_address: cpu.ic,
            cpu,
            board: BoardAccess { bus, model },
        }
    }

    /// Takes an interrupt, in the time of a `BEX`.
    pub fn take_interrupt(mut self, number: u16) {
        self.cpu.clear_pending(interrupt::bit(number));
        self.cpu.activity = Activity::Running;
        self.cpu.cycles += u64::from(self.board.model.timing.base(BEX_SLOT));
        // One instruction runs before any further interrupt. Otherwise one that cannot be disabled,
        // and that stays pending, would starve the program altogether.
        self.cpu.deferred = u16::MAX;
        // If the vector cannot be read, the machine error is all that comes of it.
        _ = self.switch_context(number, 0);
    }

    /// Runs the instruction at IC, whose first word has been fetched.
    pub fn execute(mut self, first_word: u16) {
        let model = self.board.model;
        if first_word == BPT && model.maintenance_console {
            let now = self.board.bus.now();
            for timer in &mut self.cpu.timers {
                timer.freeze(now);
            }
            self.cpu.activity = Activity::Breakpoint;
            return;
        }
        let word = InstructionWord(first_word);
        self.cpu.ic = self.cpu.ic.wrapping_add(1);
        let cycles = match self.dispatch(word) {
            Ok(()) => model.timing.base(word.opcode().into()),
            Err(_) => model.timing.aborted(),
        };
        self.cpu.cycles += u64::from(cycles);
        self.cpu.instructions += 1;
    }

    fn dispatch(&mut self, word: InstructionWord) -> Result<(), Stop> {
        let ra = usize::from(word.ra());
        match word.0 {
            // XIO: carry out one input or output command with RA.
            0x4800..=0x48FF => {
                let command = self.privileged_operand(word)?;
                if xio::is_input(command) {
                    self.cpu.r[ra] = self.input(command)?;
                    Ok(())
                } else {
                    self.output(command, self.cpu.r[ra])
                }
            }
            // VIO: carry out the commands of a table.
            0x4900..=0x49FF => {
                let table = self.privileged_operand(word)?;
                self.vectored_io(table, self.cpu.r[ra])
            }
            // BEX: branch to one of the executive's 16 entry points.
            0x7700..=0x770F => self.switch_context(EXECUTIVE_CALL_NUMBER, word.rb()),
            // LSTI: load MK, SW and IC through a pointer.
            0x7C00..=0x7C0F => {
                let pointer = self.privileged_operand(word)?;
                let address = self.read(pointer)?;
                self.load_status(address)
            }
            // LST: load MK, SW and IC.
            0x7D00..=0x7D0F => {
                let address = self.privileged_operand(word)?;
                self.load_status(address)
            }
            // Without a maintenance console, BPT does nothing.
            BPT => Ok(()),
            _ => Err(self.abort(Fault::IllegalInstruction, word.0)),
        }
    }

    /// Reports and records a fault in `offending_word`, and returns the stop that follows from it.
    fn abort(&mut self, fault: Fault, offending_word: u16) -> Stop {
        self.board
            .bus
            .report(fault, self.instruction_address, offending_word);
        self.cpu.set_faults(fault as u16);
        Stop::Aborted
    }

    /// Fetches the second word, and returns it plus any index register. Aborts unless the processor
    /// state allows privileged instructions.
    fn privileged_operand(&mut self, word: InstructionWord) -> Result<u16, Stop> {
        let address = self.cpu.ic;
        self.cpu.ic = address.wrapping_add(1);
        let second_word = self.board.read(self.cpu, Reference::Fetch, address)?;
        if self.cpu.sw & PROCESSOR_STATE != 0 {
            return Err(self.abort(Fault::PrivilegedInstruction, word.0));
        }
        let index = if word.rb() == 0 {
            0
        } else {
            self.cpu.r[usize::from(word.rb())]
        };
        Ok(second_word.wrapping_add(index))
    }

    fn read(&mut self, address: u16) -> Result<u16, Stop> {
        self.board.read(self.cpu, Reference::Read, address)
    }

    /// Reads part of an interrupt's vector or new state.
    fn read_vector(&mut self, address: u16) -> Result<u16, Stop> {
        self.board
            .read_under(self.cpu, VECTOR_STATUS, Reference::Read, address)
    }

    /// Sets SW, or aborts if it names an address state that does not exist.
    fn set_status_word(&mut self, sw: u16) -> Result<(), Stop> {
        if !self.board.model.has_address_state_of(sw) {
            return Err(self.abort(Fault::AddressState, sw));
        }
        self.cpu.sw = sw;
        Ok(())
    }

    /// Loads MK, SW and IC from three words, which is how a handler returns (5.35).
    fn load_status(&mut self, address: u16) -> Result<(), Stop> {
        let mk = self.read(address)?;
        let sw = self.read(address.wrapping_add(1))?;
        let ic = self.read(address.wrapping_add(2))?;
        self.set_status_word(sw)?;
        self.cpu.mk = mk;
        self.cpu.ic = ic;
        Ok(())
    }

    /// Enters the handler of interrupt `number` (4.6.1.4, 5.30). `entry` chooses among the values
    /// of IC that `BEX` has, and is 0 for any other interrupt.
    ///
    /// The new state is read in address state 0, and the old one is stored in the new address
    /// state, both with the master key.
    fn switch_context(&mut self, number: u16, entry: u16) -> Result<(), Stop> {
        self.cpu.interrupts_enabled = false;
        let old_state = [self.cpu.mk, self.cpu.sw, self.cpu.ic];

        let vector = VECTOR_TABLE + 2 * number;
        let linkage_pointer = self.read_vector(vector)?;
        let service_pointer = self.read_vector(vector + 1)?;
        let mk = self.read_vector(service_pointer)?;
        let sw = self.read_vector(service_pointer.wrapping_add(1))?;
        let ic = self.read_vector(service_pointer.wrapping_add(2 + entry))?;
        if self.set_status_word(sw).is_err() {
            // The address state does not exist. That is a fault, and state 0 takes its place.
            self.cpu.sw = sw & !ADDRESS_STATE;
        }
        self.cpu.mk = mk;
        self.cpu.ic = ic;

        let with_master_key = self.cpu.sw & ADDRESS_STATE;
        for (offset, value) in (0..).zip(old_state) {
            let address = linkage_pointer.wrapping_add(offset);
            self.board
                .write_under(self.cpu, with_master_key, address, value)?;
        }
        Ok(())
    }

    /// VIO (5.2). The table holds a first command, a word of 16 select bits, and then a data word
    /// for each bit that is set. Bit n, from the most significant, stands for the first command
    /// plus n times `stride`. An illegal command ends the chain.
    fn vectored_io(&mut self, table: u16, stride: u16) -> Result<(), Stop> {
        let first_command = self.read(table)?;
        let select_bits = self.read(table.wrapping_add(1))?;
        let mut data_address = table.wrapping_add(2);
        for bit_number in 0..16 {
            if select_bits & interrupt::bit(bit_number) == 0 {
                continue;
            }
            let command = first_command.wrapping_add(stride.wrapping_mul(bit_number));
            if xio::is_input(command) {
                let value = self.input(command)?;
                self.board.write(self.cpu, data_address, value)?;
            } else {
                let value = self.read(data_address)?;
                self.output(command, value)?;
            }
            data_address = data_address.wrapping_add(1);
        }
        Ok(())
    }
}
