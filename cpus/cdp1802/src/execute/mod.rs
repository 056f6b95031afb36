//! The interpreter: its loop, and the steps that instructions are made of (data sheet, table 1).
//!
//! Comments use the data sheet's notation. R(N) is the register that the opcode's low four bits
//! select, R(X) is the data pointer, R(P) is the program counter, and M(R) is the byte at the
//! address in R.
//!
//! A method that returns `None` has *declined* the instruction, because it needs the *board* (the
//! devices around the processor), and this run can reach only *flat memory* (a plain array). The
//! caller then runs it again with the board. So each instruction makes its accesses before it
//! changes anything.
//!
//! Everything is inlined into one loop, so that the fields of [`Execution`] stay in the host's
//! registers.

mod decode;
mod instrumented;

pub use self::instrumented::register;
use crate::bus::{Access, Bus};
use crate::cpu::Cpu;

/// Every instruction takes a cycle to fetch and a cycle to execute. Some take a third.
const CYCLES_PER_INSTRUCTION: u64 = 2;

/// `MARK` pushes onto the stack that R2 points at.
const STACK_POINTER: usize = 2;

/// Where an arithmetic instruction finds its operand.
#[derive(Clone, Copy)]
enum Source {
    /// The operand is M(R(X)).
    AtX,
    /// The operand is the byte after the opcode.
    Immediate,
}

/// A run of instructions, with copies of the busiest registers.
pub(crate) struct Execution<'a, A> {
    cpu: &'a mut Cpu,
    access: &'a mut A,
    /// A copy of R(P). Both are kept up to date.
    pc: u16,
    // These four are written back to `cpu` when the run ends.
    p: usize,
    x: usize,
    d: u8,
    df: bool,
    /// The machine cycles left in which an instruction may start.
    budget: i64,
    /// How many instructions have taken a third cycle. All others take two, so the number of
    /// instructions follows from this and the cycles spent, and the loop need not count them.
    three_cycle_instructions: u64,
    ran_illegal_opcode: bool,
}

impl<'a, A: Access> Execution<'a, A> {
    #[inline(always)]
    fn new(cpu: &'a mut Cpu, access: &'a mut A, budget: i64) -> Self {
        Self {
            pc: cpu.pc(),
            p: usize::from(cpu.p),
            x: usize::from(cpu.x),
            d: cpu.d,
            df: cpu.df,
            cpu,
            access,
            budget,
            three_cycle_instructions: 0,
            ran_illegal_opcode: false,
        }
    }

    /// Runs until `budget` machine cycles are spent or an instruction is declined. Returns whether
    /// the illegal opcode `68` ran.
    #[inline(always)]
    pub fn run(cpu: &'a mut Cpu, access: &'a mut A, budget: i64) -> bool {
        let mut execution = Self::new(cpu, access, budget);
        while execution.budget > 0 {
            let opcode_address = execution.pc;
            if execution.execute_next().is_none() {
                // Undo the fetch, which is all that a declined instruction has done.
                execution.jump(opcode_address);
                break;
            }
            execution.budget -= CYCLES_PER_INSTRUCTION as i64;
        }
        execution.finish(budget);
        execution.ran_illegal_opcode
    }

    /// Brings the processor up to date at the end of a run that began with `budget`.
    #[inline(always)]
    fn finish(&mut self, budget: i64) {
        self.write_back_registers();
        let cycles = budget.abs_diff(self.budget);
        self.cpu.cycles += cycles;
        self.cpu.instructions += (cycles - self.three_cycle_instructions) / CYCLES_PER_INSTRUCTION;
    }

    #[inline(always)]
    fn write_back_registers(&mut self) {
        self.cpu.p = self.p as u8;
        self.cpu.x = self.x as u8;
        self.cpu.d = self.d;
        self.cpu.df = self.df;
    }

    #[inline(always)]
    fn register(&self, number: usize) -> u16 {
        // The mask spares a bounds check.
        self.cpu.r[number & 15]
    }

    #[inline(always)]
    fn set_register(&mut self, number: usize, value: u16) {
        self.cpu.r[number & 15] = value;
        if number == self.p {
            // This is rare. Marking it so makes the compiler use a branch, which the host predicts,
            // and not a conditional move, for which each next fetch would have to wait.
            std::hint::cold_path();
            self.pc = value;
        }
    }

    #[inline(always)]
    fn add_to_register(&mut self, number: usize, amount: i16) {
        self.set_register(number, self.register(number).wrapping_add_signed(amount));
    }

    #[inline(always)]
    fn jump(&mut self, address: u16) {
        self.pc = address;
        self.cpu.r[self.p & 15] = address;
    }

    /// Makes register `number` the program counter.
    #[inline(always)]
    fn set_p(&mut self, number: usize) {
        self.p = number;
        self.pc = self.register(number);
    }

    /// Reads M(R(P)), and advances R(P).
    #[inline(always)]
    fn fetch(&mut self) -> Option<u8> {
        let byte = self.access.fetch(self.pc)?;
        self.jump(self.pc.wrapping_add(1));
        Some(byte)
    }

    #[inline(always)]
    fn operand(&mut self, source: Source) -> Option<u8> {
        match source {
            Source::AtX => self.access.read(self.register(self.x)),
            Source::Immediate => self.fetch(),
        }
    }

    /// Reads the byte that register `number` points at, and advances the register.
    #[inline(always)]
    fn load_and_advance(&mut self, number: usize) -> Option<u8> {
        let byte = self.access.read(self.register(number))?;
        self.add_to_register(number, 1);
        Some(byte)
    }

    /// Writes `byte` where register `number` points, and decrements the register.
    #[inline(always)]
    fn store_and_decrement(&mut self, number: usize, byte: u8) -> Option<()> {
        self.access.write(self.register(number), byte)?;
        self.add_to_register(number, -1);
        Some(())
    }

    /// Puts a sum into D, and its carry into DF.
    #[inline(always)]
    fn set_sum(&mut self, left: u8, right: u8, carry: bool) {
        let sum = u32::from(left) + u32::from(right) + u32::from(carry);
        self.d = sum as u8;
        self.df = sum > 0xFF;
    }

    /// ADD, ADI, ADC and ADCI: operand + D + carry -> DF, D.
    #[inline(always)]
    fn add(&mut self, source: Source, carry: bool) -> Option<()> {
        let operand = self.operand(source)?;
        self.set_sum(operand, self.d, carry);
        Some(())
    }

    /// SD, SDI, SDB and SDBI: operand - D - borrow -> DF, D. Subtraction adds the complement, so DF
    /// is set where there is no borrow.
    #[inline(always)]
    fn subtract_d(&mut self, source: Source, no_borrow: bool) -> Option<()> {
        let operand = self.operand(source)?;
        self.set_sum(operand, !self.d, no_borrow);
        Some(())
    }

    /// SM, SMI, SMB and SMBI: D - operand - borrow -> DF, D, with DF set where there is no borrow.
    #[inline(always)]
    fn subtract_memory(&mut self, source: Source, no_borrow: bool) -> Option<()> {
        let operand = self.operand(source)?;
        self.set_sum(self.d, !operand, no_borrow);
        Some(())
    }

    /// SHL and SHLC: shifts D left, with `carry` into its lowest bit and its highest bit into DF.
    #[inline(always)]
    fn shift_left(&mut self, carry: bool) {
        self.set_sum(self.d, self.d, carry);
    }

    /// SHR and SHRC: shifts D right, with `carry` into its highest bit and its lowest bit into DF.
    #[inline(always)]
    fn shift_right(&mut self, carry: bool) {
        self.df = self.d & 1 != 0;
        self.d = self.d >> 1 | u8::from(carry) << 7;
    }

    /// Replaces the low byte of R(P) with the operand, or skips the operand. The branch therefore
    /// lands in the page of the operand byte, which may not be the page of the opcode.
    #[inline(always)]
    fn short_branch(&mut self, is_taken: bool) -> Option<()> {
        let target = if is_taken {
            self.pc & 0xFF00 | u16::from(self.access.read(self.pc)?)
        } else {
            self.pc.wrapping_add(1)
        };
        self.jump(target);
        Some(())
    }

    /// Jumps to the address in the next two bytes, or skips them.
    #[inline(always)]
    fn long_branch(&mut self, is_taken: bool) -> Option<()> {
        if is_taken {
            let high_byte = self.access.read(self.pc)?;
            let low_byte = self.access.read(self.pc.wrapping_add(1))?;
            self.jump(u16::from_be_bytes([high_byte, low_byte]));
        }
        self.long_skip(!is_taken);
        Some(())
    }

    /// Skips the next two bytes, or not. Either way it spends the third cycle that every opcode
    /// from `C0` to `CF` takes.
    #[inline(always)]
    fn long_skip(&mut self, is_taken: bool) {
        if is_taken {
            self.jump(self.pc.wrapping_add(2));
        }
        self.budget -= 1;
        self.three_cycle_instructions += 1;
    }

    /// IDL: waits for DMA or an interrupt.
    #[inline(always)]
    fn idle(&mut self) -> Option<()> {
        self.access.require_board()?;
        self.cpu.idle = true;
        Some(())
    }

    /// SEQ and REQ: sets the Q output, which the board must see change.
    #[inline(always)]
    fn set_q(&mut self, level: bool) -> Option<()> {
        self.access.require_board()?;
        self.cpu.q = level;
        Some(())
    }

    #[inline(always)]
    fn illegal_opcode(&mut self) -> Option<()> {
        self.access.require_board()?;
        self.ran_illegal_opcode = true;
        Some(())
    }

    /// OUT: M(R(X)) -> bus; R(X) + 1 -> R(X).
    #[inline(always)]
    fn output(&mut self, port: u8) -> Option<()> {
        let address = self.register(self.x);
        let board = self.access.require_board()?;
        let byte = board.read(address);
        board.output(port, byte);
        self.add_to_register(self.x, 1);
        Some(())
    }

    /// INP: bus -> M(R(X)); bus -> D.
    #[inline(always)]
    fn input(&mut self, port: u8) -> Option<()> {
        let address = self.register(self.x);
        let board = self.access.require_board()?;
        self.d = board.input(port);
        board.write(address, self.d);
        Some(())
    }

    /// RET and DIS: M(R(X)) -> X, P; R(X) + 1 -> R(X); `enables_interrupts` -> IE.
    #[inline(always)]
    fn restore_x_and_p(&mut self, enables_interrupts: bool) -> Option<()> {
        if enables_interrupts && self.cpu.interrupt {
            // An interrupt cycle comes next, so a run on flat memory must not go on.
            self.access.require_board()?;
        }
        let saved = usize::from(self.load_and_advance(self.x)?);
        self.x = saved >> 4;
        self.cpu.ie = enables_interrupts;
        self.set_p(saved & 15);
        Some(())
    }

    /// MARK: X, P -> T and M(R2); P -> X; R2 - 1 -> R2.
    #[inline(always)]
    fn mark(&mut self) -> Option<()> {
        let saved = (self.x << 4 | self.p) as u8;
        self.store_and_decrement(STACK_POINTER, saved)?;
        self.cpu.t = saved;
        self.x = self.p;
        Some(())
    }
}
