//! The description of a processor that tools work from.
//!
//! A *unit* is what one address holds: a byte, or a 16-bit word. A *logical* address is one that a
//! program's instructions use, and a *physical* address is what the processor puts on its memory
//! bus. The *element* is the part of a simulated craft that wraps the processor. Registers have the
//! names of its variables, such as `pc` or `r[3]`.

use std::collections::BTreeMap;
use std::fmt;

use crate::assembler::Target;
use crate::board::Board;
use crate::calls::{CallStack, CallTracker, Execution, PlainConvention, Transfer};
use crate::disassembler::Instruction;
use crate::flow::{FoundCode, ProgramReader};

/// The order in which the bytes of a wider value lie in memory and in files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ByteOrder {
    /// The most significant byte comes first.
    Big,
    /// The least significant byte comes first.
    Little,
}

/// The purpose of an access to memory. A processor may map the two purposes differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reference {
    /// The fetch of an instruction.
    Instruction,
    /// A read or a write of data.
    Operand,
}

/// The present values of one processor's registers.
pub trait Registers {
    /// The value of a register, or `None` if this processor has no register of that name.
    fn register(&self, name: &str) -> Option<i64>;

    /// The value of a variable that holds one of several words, such as a mode's name.
    #[expect(unused_variables, reason = "by default only numbers can be read")]
    fn choice(&self, name: &str) -> Option<String> {
        None
    }
}

/// All that loaders, the debugger, traces and the console know of a type of processor.
///
/// An architecture holds no state, so it is passed around as a `&'static dyn Architecture`. The
/// methods with defaults describe what a simple processor does not have.
pub trait Architecture: Send + Sync {
    /// The name by which users choose the processor. It is also the name of its kind of element.
    fn name(&self) -> &'static str;

    /// The bits at one address: 8 or 16.
    fn unit_bits(&self) -> u32;

    /// The bits in a logical address, up to 32.
    fn address_bits(&self) -> u32;

    /// The order of the bytes of a value that is wider than a byte.
    fn byte_order(&self) -> ByteOrder;

    /// The register that holds the logical address of the next instruction.
    fn program_counter(&self) -> &'static str;

    /// The array of general registers. Debuggers show its items along with the single registers,
    /// and leave out other arrays, such as page tables.
    fn general_registers(&self) -> &'static str {
        "r"
    }

    /// The physical address that a logical address reaches with the registers as they stand.
    #[expect(unused_variables, reason = "by default addresses are not mapped")]
    fn physical_address(
        &self,
        address: u32,
        reference: Reference,
        registers: &dyn Registers,
    ) -> u32 {
        address
    }

    /// Whether the processor is in a loop that is skipped over, with only its cycles counted, such
    /// as a branch to itself. The iterations of such a loop are not reported as instructions.
    #[expect(unused_variables, reason = "by default every instruction is run")]
    fn is_in_unreported_loop(&self, registers: &dyn Registers) -> bool {
        false
    }

    /// The state in which its pins hold the processor, such as "reset", if it cannot be stepped in
    /// that state.
    #[expect(unused_variables, reason = "by default no pin holds a processor")]
    fn held_in(&self, registers: &dyn Registers) -> Option<&'static str> {
        None
    }

    /// Whether the processor is waiting, and none of its own timers will end the wait. A processor
    /// that has no such timers need not say so, as it has nothing due while it waits.
    #[expect(unused_variables, reason = "by default a processor has no timers")]
    fn is_asleep(&self, registers: &dyn Registers) -> bool {
        false
    }

    /// Whether a message on the input `port` could make a processor that is waiting go on. The
    /// debugger refuses to step a processor that nothing can wake.
    #[expect(unused_variables, reason = "by default any input may end a wait")]
    fn can_be_woken_by(&self, port: &str, registers: &dyn Registers) -> bool {
        true
    }

    /// The number of units in the longest instruction, up to 8.
    fn longest_instruction(&self) -> u32;

    /// Decodes the instruction at the start of `units`, which lie at `address`. A unit that starts
    /// no instruction is given as data, so the result is `None` only if `units` is empty.
    fn decode(&self, address: u32, units: &[u16]) -> Option<Instruction>;

    /// An address as the processor's assembly source spells it.
    fn format_address(&self, address: u32) -> String {
        format!("{address:#06X}")
    }

    /// Whether the instruction at the start of `units` may either go straight on or jump.
    fn is_conditional_branch(&self, units: &[u16]) -> bool;

    /// How the instruction at the start of `units` calls or returns, if it does.
    fn transfer(&self, units: &[u16]) -> Option<Transfer>;

    /// Every address at which a routine may go on after an instruction, where a call counts as
    /// having returned. It is `None` if the instruction may leave the routine, or if its code does
    /// not show where it leads. The debugger refuses to step out of a routine that has no way out.
    #[expect(unused_variables, reason = "by default it is not known")]
    fn successors(&self, execution: &Execution) -> Option<Vec<u32>> {
        None
    }

    /// Makes a tracker of the calls that a program has under way. `code` holds the program's
    /// instructions, by address.
    ///
    /// The default follows [`Architecture::transfer`]. A processor whose calls cannot be told from
    /// the instruction alone brings its own [`crate::calls::CallConvention`].
    #[expect(unused_variables, reason = "the plain convention needs no code")]
    fn call_tracker(&self, code: &BTreeMap<u32, u16>) -> Box<dyn CallTracker> {
        let convention = PlainConvention::new(self.longest_instruction());
        CallStack::new(self.address_bits()).tracked_by(convention)
    }

    /// Finds the instructions that can be reached from `entries`, or gives `None` if that cannot be
    /// done for this processor.
    #[expect(unused_variables, reason = "by default no jump is followed")]
    fn find_code(&self, entries: &[u32], read: ProgramReader) -> Option<FoundCode> {
        None
    }

    /// Whether the processor's load modules are made for a loader that starts them, and not to be
    /// entered by a reset.
    fn has_loader(&self) -> bool {
        false
    }

    /// The processor's instructions for the shared assembler, if it has an assembler.
    fn assembler(&self) -> Option<&dyn Target> {
        None
    }

    /// The name of the format in which load modules are written unless the user chooses another.
    fn default_module_format(&self) -> &'static str {
        "intel"
    }

    /// Whether a raw image begins at address 0, as a PROM's does, and not at the program's lowest
    /// address.
    fn raw_images_start_at_zero(&self) -> bool {
        false
    }

    /// The bare board on which one program is run with no craft around it.
    fn board(&self) -> Board;
}

impl dyn Architecture {
    /// The number of logical addresses.
    pub fn address_count(&self) -> u64 {
        1 << self.address_bits()
    }

    /// The highest logical address.
    pub fn last_address(&self) -> u32 {
        (self.address_count() - 1) as u32
    }

    /// The hexadecimal digits of one unit.
    pub fn unit_digits(&self) -> usize {
        self.unit_bits() as usize / 4
    }
}

impl fmt::Display for dyn Architecture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl fmt::Debug for dyn Architecture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
