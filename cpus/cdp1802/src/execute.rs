//! The instruction set (data sheet, table 1).

use crate::bus::Access;
use crate::cpu::Cpu;

/// The opcodes that name a register. Listed singly they share one jump table; ranges compile to comparisons.
#[rustfmt::skip]
macro_rules! row {
    (0x0) => { 0x01 | 0x02 | 0x03 | 0x04 | 0x05 | 0x06 | 0x07 | 0x08 | 0x09 | 0x0A | 0x0B | 0x0C | 0x0D | 0x0E | 0x0F };
    (0x1) => { 0x10 | 0x11 | 0x12 | 0x13 | 0x14 | 0x15 | 0x16 | 0x17 | 0x18 | 0x19 | 0x1A | 0x1B | 0x1C | 0x1D | 0x1E | 0x1F };
    (0x2) => { 0x20 | 0x21 | 0x22 | 0x23 | 0x24 | 0x25 | 0x26 | 0x27 | 0x28 | 0x29 | 0x2A | 0x2B | 0x2C | 0x2D | 0x2E | 0x2F };
    (0x4) => { 0x40 | 0x41 | 0x42 | 0x43 | 0x44 | 0x45 | 0x46 | 0x47 | 0x48 | 0x49 | 0x4A | 0x4B | 0x4C | 0x4D | 0x4E | 0x4F };
    (0x5) => { 0x50 | 0x51 | 0x52 | 0x53 | 0x54 | 0x55 | 0x56 | 0x57 | 0x58 | 0x59 | 0x5A | 0x5B | 0x5C | 0x5D | 0x5E | 0x5F };
    (0x8) => { 0x80 | 0x81 | 0x82 | 0x83 | 0x84 | 0x85 | 0x86 | 0x87 | 0x88 | 0x89 | 0x8A | 0x8B | 0x8C | 0x8D | 0x8E | 0x8F };
    (0x9) => { 0x90 | 0x91 | 0x92 | 0x93 | 0x94 | 0x95 | 0x96 | 0x97 | 0x98 | 0x99 | 0x9A | 0x9B | 0x9C | 0x9D | 0x9E | 0x9F };
    (0xa) => { 0xA0 | 0xA1 | 0xA2 | 0xA3 | 0xA4 | 0xA5 | 0xA6 | 0xA7 | 0xA8 | 0xA9 | 0xAA | 0xAB | 0xAC | 0xAD | 0xAE | 0xAF };
    (0xb) => { 0xB0 | 0xB1 | 0xB2 | 0xB3 | 0xB4 | 0xB5 | 0xB6 | 0xB7 | 0xB8 | 0xB9 | 0xBA | 0xBB | 0xBC | 0xBD | 0xBE | 0xBF };
    (0xd) => { 0xD0 | 0xD1 | 0xD2 | 0xD3 | 0xD4 | 0xD5 | 0xD6 | 0xD7 | 0xD8 | 0xD9 | 0xDA | 0xDB | 0xDC | 0xDD | 0xDE | 0xDF };
    (0xe) => { 0xE0 | 0xE1 | 0xE2 | 0xE3 | 0xE4 | 0xE5 | 0xE6 | 0xE7 | 0xE8 | 0xE9 | 0xEA | 0xEB | 0xEC | 0xED | 0xEE | 0xEF };
}

/// A run of instructions, with the busiest registers copied to where the host can keep them in its own.
///
/// An access may decline, so each instruction makes its accesses before it changes anything.
pub(crate) struct Execution<'a, A> {
    cpu: &'a mut Cpu,
    access: &'a mut A,
    /// A copy of R(P).
    pc: u16,
    p: usize,
    x: usize,
    d: u8,
    df: bool,
    /// Machine cycles left.
    budget: i64,
    three_cycle_instructions: u64,
    illegal: bool,
}

impl<'a, A: Access> Execution<'a, A> {
    /// Runs until `budget` machine cycles are spent or an instruction is declined. Says whether opcode `68` ran.
    #[inline(always)]
    pub fn run(cpu: &'a mut Cpu, access: &'a mut A, budget: i64) -> bool {
        let (pc, p, x, d, df) = (
            cpu.pc(),
            usize::from(cpu.p),
            usize::from(cpu.x),
            cpu.d,
            cpu.df,
        );
        let mut run = Self {
            cpu,
            access,
            pc,
            p,
            x,
            d,
            df,
            budget,
            three_cycle_instructions: 0,
            illegal: false,
        };
        while run.budget > 0 {
            let address = run.pc;
            if run.instruction().is_none() {
                run.jump(address);
                break;
            }
            run.budget -= 2;
        }
        let cycles = budget.abs_diff(run.budget);
        (run.cpu.p, run.cpu.x, run.cpu.d, run.cpu.df) = (run.p as u8, run.x as u8, run.d, run.df);
        run.cpu.cycles += cycles;
        run.cpu.instructions += (cycles - run.three_cycle_instructions) / 2;
        run.illegal
    }

    #[inline(always)]
    #[expect(clippy::manual_range_patterns, reason = "see `row`")]
    fn instruction(&mut self) -> Option<()> {
        let opcode = self.immediate()?;
        let n = usize::from(opcode & 15);
        match opcode {
            0x00 => self.idle()?,
            row!(0x0) => self.d = self.access.read(self.r(n))?, // LDN
            row!(0x1) => self.add_to(n, 1),                     // INC
            row!(0x2) => self.add_to(n, -1),                    // DEC
            0x30 => self.short_branch(true)?,                   // BR
            0x31 => self.short_branch(self.cpu.q)?,             // BQ
            0x32 => self.short_branch(self.d == 0)?,            // BZ
            0x33 => self.short_branch(self.df)?,                // BDF
            0x34 => self.short_branch(self.cpu.ef[0])?,         // B1
            0x35 => self.short_branch(self.cpu.ef[1])?,         // B2
            0x36 => self.short_branch(self.cpu.ef[2])?,         // B3
            0x37 => self.short_branch(self.cpu.ef[3])?,         // B4
            0x38 => self.short_branch(false)?,                  // SKP
            0x39 => self.short_branch(!self.cpu.q)?,            // BNQ
            0x3A => self.short_branch(self.d != 0)?,            // BNZ
            0x3B => self.short_branch(!self.df)?,               // BNF
            0x3C => self.short_branch(!self.cpu.ef[0])?,        // BN1
            0x3D => self.short_branch(!self.cpu.ef[1])?,        // BN2
            0x3E => self.short_branch(!self.cpu.ef[2])?,        // BN3
            0x3F => self.short_branch(!self.cpu.ef[3])?,        // BN4
            row!(0x4) => self.d = self.load_and_advance(n)?,    // LDA
            row!(0x5) => self.access.write(self.r(n), self.d)?, // STR
            0x60 => self.add_to(self.x, 1),                     // IRX
            0x61 => self.output(1)?,
            0x62 => self.output(2)?,
            0x63 => self.output(3)?,
            0x64 => self.output(4)?,
            0x65 => self.output(5)?,
            0x66 => self.output(6)?,
            0x67 => self.output(7)?,
            0x68 => self.access.board().map(|_| self.illegal = true)?,
            0x69 => self.input(1)?,
            0x6A => self.input(2)?,
            0x6B => self.input(3)?,
            0x6C => self.input(4)?,
            0x6D => self.input(5)?,
            0x6E => self.input(6)?,
            0x6F => self.input(7)?,
            0x70 => self.return_with_interrupts(true)?, // RET
            0x71 => self.return_with_interrupts(false)?, // DIS
            0x72 => self.d = self.load_and_advance(self.x)?, // LDXA
            0x73 => self.store_and_decrement(self.x, self.d)?, // STXD
            0x74 => self.at_x().map(|m| self.add(m, self.d, self.df))?, // ADC
            0x75 => self.at_x().map(|m| self.add(m, !self.d, self.df))?, // SDB
            0x76 => self.shift_right(self.df),          // SHRC
            0x77 => self.at_x().map(|m| self.add(self.d, !m, self.df))?, // SMB
            0x78 => self.access.write(self.r(self.x), self.cpu.t)?, // SAV
            0x79 => self.mark()?,
            0x7A => self.access.board().map(|_| self.cpu.q = false)?, // REQ
            0x7B => self.access.board().map(|_| self.cpu.q = true)?,  // SEQ
            0x7C => self.immediate().map(|m| self.add(m, self.d, self.df))?, // ADCI
            0x7D => self.immediate().map(|m| self.add(m, !self.d, self.df))?, // SDBI
            0x7E => self.add(self.d, self.d, self.df),                // SHLC
            0x7F => self.immediate().map(|m| self.add(self.d, !m, self.df))?, // SMBI
            row!(0x8) => self.d = self.r(n) as u8,                    // GLO
            row!(0x9) => self.d = (self.r(n) >> 8) as u8,             // GHI
            row!(0xa) => self.set(n, self.r(n) & 0xFF00 | u16::from(self.d)), // PLO
            row!(0xb) => self.set(n, self.r(n) & 0x00FF | u16::from(self.d) << 8), // PHI
            0xC0 => self.long_branch(true)?,                          // LBR
            0xC1 => self.long_branch(self.cpu.q)?,                    // LBQ
            0xC2 => self.long_branch(self.d == 0)?,                   // LBZ
            0xC3 => self.long_branch(self.df)?,                       // LBDF
            0xC4 => self.long_skip(false),                            // NOP
            0xC5 => self.long_skip(!self.cpu.q),                      // LSNQ
            0xC6 => self.long_skip(self.d != 0),                      // LSNZ
            0xC7 => self.long_skip(!self.df),                         // LSNF
            0xC8 => self.long_skip(true),                             // LSKP
            0xC9 => self.long_branch(!self.cpu.q)?,                   // LBNQ
            0xCA => self.long_branch(self.d != 0)?,                   // LBNZ
            0xCB => self.long_branch(!self.df)?,                      // LBNF
            0xCC => self.long_skip(self.cpu.ie),                      // LSIE
            0xCD => self.long_skip(self.cpu.q),                       // LSQ
            0xCE => self.long_skip(self.d == 0),                      // LSZ
            0xCF => self.long_skip(self.df),                          // LSDF
            row!(0xd) => (self.p, self.pc) = (n, self.r(n)),          // SEP
            row!(0xe) => self.x = n,                                  // SEX
            0xF0 => self.d = self.at_x()?,                            // LDX
            0xF1 => self.d |= self.at_x()?,                           // OR
            0xF2 => self.d &= self.at_x()?,                           // AND
            0xF3 => self.d ^= self.at_x()?,                           // XOR
            0xF4 => self.at_x().map(|m| self.add(m, self.d, false))?, // ADD
            0xF5 => self.at_x().map(|m| self.add(m, !self.d, true))?, // SD
            0xF6 => self.shift_right(false),                          // SHR
            0xF7 => self.at_x().map(|m| self.add(self.d, !m, true))?, // SM
            0xF8 => self.d = self.immediate()?,                       // LDI
            0xF9 => self.d |= self.immediate()?,                      // ORI
            0xFA => self.d &= self.immediate()?,                      // ANI
            0xFB => self.d ^= self.immediate()?,                      // XRI
            0xFC => self.immediate().map(|m| self.add(m, self.d, false))?, // ADI
            0xFD => self.immediate().map(|m| self.add(m, !self.d, true))?, // SDI
            0xFE => self.add(self.d, self.d, false),                  // SHL
            0xFF => self.immediate().map(|m| self.add(self.d, !m, true))?, // SMI
        }
        Some(())
    }

    #[inline(always)]
    fn r(&self, n: usize) -> u16 {
        self.cpu.r[n & 15]
    }

    #[inline(always)]
    fn set(&mut self, n: usize, value: u16) {
        self.cpu.r[n & 15] = value;
        if n == self.p {
            // A predicted branch keeps the next fetch from waiting on `value`.
            std::hint::cold_path();
            self.pc = value;
        }
    }

    #[inline(always)]
    fn add_to(&mut self, n: usize, amount: i16) {
        self.set(n, self.r(n).wrapping_add_signed(amount));
    }

    #[inline(always)]
    fn jump(&mut self, address: u16) {
        self.pc = address;
        self.cpu.r[self.p & 15] = address;
    }

    #[inline(always)]
    fn immediate(&mut self) -> Option<u8> {
        let byte = self.access.read(self.pc)?;
        self.jump(self.pc.wrapping_add(1));
        Some(byte)
    }

    #[inline(always)]
    fn at_x(&mut self) -> Option<u8> {
        self.access.read(self.r(self.x))
    }

    #[inline(always)]
    fn load_and_advance(&mut self, n: usize) -> Option<u8> {
        let byte = self.access.read(self.r(n))?;
        self.add_to(n, 1);
        Some(byte)
    }

    #[inline(always)]
    fn store_and_decrement(&mut self, n: usize, byte: u8) -> Option<()> {
        self.access.write(self.r(n), byte)?;
        self.add_to(n, -1);
        Some(())
    }

    /// Subtraction adds the complement, so DF is set where there is no borrow.
    #[inline(always)]
    fn add(&mut self, a: u8, b: u8, carry: bool) {
        let sum = u32::from(a) + u32::from(b) + u32::from(carry);
        (self.d, self.df) = (sum as u8, sum > 0xFF);
    }

    #[inline(always)]
    fn shift_right(&mut self, top: bool) {
        (self.d, self.df) = (self.d >> 1 | u8::from(top) << 7, self.d & 1 != 0);
    }

    /// Lands in the page of the operand byte, not of the opcode.
    #[inline(always)]
    fn short_branch(&mut self, taken: bool) -> Option<()> {
        let target = if taken {
            self.pc & 0xFF00 | u16::from(self.access.read(self.pc)?)
        } else {
            self.pc.wrapping_add(1)
        };
        self.jump(target);
        Some(())
    }

    #[inline(always)]
    fn long_branch(&mut self, taken: bool) -> Option<()> {
        if taken {
            let target = [
                self.access.read(self.pc)?,
                self.access.read(self.pc.wrapping_add(1))?,
            ];
            self.jump(u16::from_be_bytes(target));
        }
        self.long_skip(!taken);
        Some(())
    }

    /// The whole `Cx` group takes a third cycle, taken or not.
    #[inline(always)]
    fn long_skip(&mut self, taken: bool) {
        if taken {
            self.jump(self.pc.wrapping_add(2));
        }
        self.budget -= 1;
        self.three_cycle_instructions += 1;
    }

    #[inline(always)]
    fn idle(&mut self) -> Option<()> {
        self.access.board()?;
        self.cpu.idle = true;
        Some(())
    }

    #[inline(always)]
    fn output(&mut self, lines: u8) -> Option<()> {
        let address = self.r(self.x);
        let board = self.access.board()?;
        let byte = board.read(address);
        board.output(lines, byte);
        self.add_to(self.x, 1);
        Some(())
    }

    #[inline(always)]
    fn input(&mut self, lines: u8) -> Option<()> {
        let address = self.r(self.x);
        let board = self.access.board()?;
        self.d = board.input(lines);
        board.write(address, self.d);
        Some(())
    }

    #[inline(always)]
    fn return_with_interrupts(&mut self, enabled: bool) -> Option<()> {
        if enabled && self.cpu.interrupt {
            // An interrupt cycle comes next, so the run must not go on.
            self.access.board()?;
        }
        let byte = usize::from(self.load_and_advance(self.x)?);
        (self.x, self.p, self.cpu.ie) = (byte >> 4, byte & 15, enabled);
        self.pc = self.r(self.p);
        Some(())
    }

    #[inline(always)]
    fn mark(&mut self) -> Option<()> {
        let saved = (self.x << 4 | self.p) as u8;
        self.store_and_decrement(2, saved)?;
        (self.cpu.t, self.x) = (saved, self.p);
        Some(())
    }
}
