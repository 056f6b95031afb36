//! Follows an 1802 program's branches and calls from its entry points.
//!
//! The 1802 calls by `SEP`, which makes another register the program counter, and it finds its
//! interrupt routine in R1. So this follows the constants that the program puts into its registers.
//! A value is `None` where it is not known, or differs between the ways that lead to an instruction.
//!
//! P is the number of the register that is the program counter, and X that of the data pointer.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use flatsat_cpu_common::flow::{FoundCode, ProgramReader};

/// The most instructions that are looked at. Only a program with thousands of different chains of
/// `SEP` calls comes near it.
const MAX_STEPS: usize = 2_000_000;

const IDL: u8 = 0x00;
const LDXA: u8 = 0x72;
const LDA_R6: u16 = 0x46;
const UNDEFINED_OPCODE: u8 = 0x68;

/// The registers of the interrupt routine, and of RCA's standard call and return technique.
const INTERRUPT_REGISTER: usize = 1;
const CALL_REGISTER: usize = 4;
const RETURN_REGISTER: usize = 5;

/// A standard call routine takes its two bytes of address by `LDA R6`, within so many bytes.
const LONGEST_CALL_ROUTINE: u32 = 32;

/// The instructions that can be reached from `entries`.
pub(crate) fn find_code(entries: &[u32], read: ProgramReader) -> FoundCode {
    let mut search = Search {
        read,
        found: FoundCode::default(),
        seen: BTreeMap::new(),
        pending: Vec::new(),
    };
    for &entry in entries {
        // A reset starts at address 0 with P and X zero. Nothing is known of any other entry.
        let counter = (entry == 0).then_some(0);
        let values = Values {
            x: counter,
            ..Values::default()
        };
        search.reach(Point::new(entry as u16, counter), values);
    }
    for _ in 0..MAX_STEPS {
        let Some(point) = search.pending.pop() else {
            break;
        };
        let values = search.seen[&point];
        search.step(point, values);
    }
    let unfinished = search.pending.iter().map(|point| u32::from(point.address));
    search.found.unfollowed.extend(unfinished);
    search.found
}

/// An instruction, with the calls by which it was reached.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Point {
    address: u16,
    p: Option<usize>,
    /// For each `SEP` call under way: the caller's P, and the address of the call.
    callers: Vec<(Option<usize>, u16)>,
    /// Whether it is in the standard call or return routine. Where those lead is followed from the
    /// calls themselves.
    is_linkage: bool,
}

impl Point {
    fn new(address: u16, p: Option<usize>) -> Self {
        Self {
            address,
            p,
            callers: Vec::new(),
            is_linkage: false,
        }
    }

    fn at(&self, address: u16) -> Self {
        Self {
            address,
            ..self.clone()
        }
    }
}

/// What is known of the registers.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Values {
    d: Option<u8>,
    x: Option<usize>,
    /// The high and the low byte of each register.
    halves: [[Option<u8>; 2]; 16],
}

impl Values {
    fn register(&self, number: usize) -> Option<u16> {
        let [high, low] = self.halves[number];
        Some(u16::from_be_bytes([high?, low?]))
    }

    fn set_register(&mut self, number: usize, value: Option<u16>) {
        self.halves[number] = value.map_or([None; 2], |value| value.to_be_bytes().map(Some));
    }

    fn add_to_register(&mut self, number: usize, change: i16) {
        let value = self.register(number);
        self.set_register(number, value.map(|value| value.wrapping_add_signed(change)));
    }

    /// Forgets all that `other` does not agree with.
    fn keep_common(&mut self, other: &Self) {
        if self.d != other.d {
            self.d = None;
        }
        if self.x != other.x {
            self.x = None;
        }
        let halves = self.halves.as_flattened_mut().iter_mut();
        for (half, other_half) in halves.zip(other.halves.as_flattened()) {
            if half != other_half {
                *half = None;
            }
        }
    }

    /// What is still known after a routine that was not followed to its return.
    fn after_standard_call(&self) -> Self {
        let mut kept = Self::default();
        for number in [CALL_REGISTER, RETURN_REGISTER] {
            kept.halves[number] = self.halves[number];
        }
        kept
    }
}

struct Search<'a> {
    read: ProgramReader<'a>,
    found: FoundCode,
    seen: BTreeMap<Point, Values>,
    /// The points that are new, or of which less is known than when they were last looked at.
    pending: Vec<Point>,
}

impl Search<'_> {
    fn byte(&self, address: u16) -> Option<u8> {
        (self.read)(address.into()).map(|unit| unit as u8)
    }

    fn word(&self, address: u16) -> Option<u16> {
        let bytes = [self.byte(address)?, self.byte(address.wrapping_add(1))?];
        Some(u16::from_be_bytes(bytes))
    }

    fn reach(&mut self, point: Point, values: Values) {
        match self.seen.entry(point.clone()) {
            Entry::Vacant(entry) => {
                entry.insert(values);
            }
            Entry::Occupied(mut entry) => {
                let before = *entry.get();
                entry.get_mut().keep_common(&values);
                if *entry.get() == before {
                    return;
                }
            }
        }
        self.pending.push(point);
    }

    /// Goes on at `destination`, or notes that the instruction at `origin` cannot be followed.
    fn jump(&mut self, origin: u16, destination: Option<Point>, values: Values) {
        match destination.filter(|point| self.byte(point.address).is_some()) {
            Some(point) => self.reach(point, values),
            None => {
                self.found.unfollowed.insert(origin.into());
            }
        }
    }

    /// Notes the instruction at a point as code, and reaches all that may come after it.
    fn step(&mut self, point: Point, mut values: Values) {
        let address = point.address;
        let Some(opcode) = self.byte(address).filter(|&byte| byte != UNDEFINED_OPCODE) else {
            return;
        };
        let n = usize::from(opcode & 15);
        let after = |length: u16| point.at(address.wrapping_add(length));
        let operand_address = address.wrapping_add(1);
        let operand = self.byte(operand_address);
        // With X equal to P, an instruction that takes a byte through X takes the next one.
        let has_inline_byte = point.p.is_some() && values.x == point.p;
        if let Some(p) = point.p {
            values.set_register(p, Some(operand_address));
        }
        let length = match opcode {
            0x30..=0x37 | 0x39..=0x3F | 0x7C | 0x7D | 0x7F | 0xF8..=0xFD | 0xFF => 2,
            0x61..=0x67 | 0x70 | 0x71 if has_inline_byte => 2,
            0xC0..=0xC3 | 0xC9..=0xCB => 3,
            _ => 1,
        };
        self.note(address, length);

        match opcode {
            // A run of zeros is unused memory, and not a run of waits.
            IDL if operand == Some(IDL) => {}
            // The short and the long branches. BR and LBR have no condition.
            0x30..=0x37 | 0x39..=0x3F | 0xC0..=0xC3 | 0xC9..=0xCB => {
                let target = match length {
                    2 => operand.map(|low| operand_address & 0xFF00 | u16::from(low)),
                    _ => self.word(operand_address),
                };
                self.jump(address, target.map(|target| point.at(target)), values);
                if n != 0 {
                    self.reach(after(length), values);
                }
            }
            // SKP, LSKP, and the long skips that have a condition.
            0x38 => self.reach(after(2), values),
            0xC8 => self.reach(after(3), values),
            0xC5..=0xC7 | 0xCC..=0xCF => {
                self.reach(after(1), values);
                self.reach(after(3), values);
            }
            // RET and DIS set X and P from a byte. One that comes from the stack is a return.
            0x70 | 0x71 => {
                if let (true, Some(p), Some(x_and_p)) = (has_inline_byte, point.p, operand) {
                    values.add_to_register(p, 1);
                    values.x = Some(usize::from(x_and_p >> 4));
                    self.switch_counter(point, usize::from(x_and_p & 15), values);
                }
            }
            0xD0..=0xDF if point.p != Some(n) => self.sep(point, n, values),
            // PLO and PHI of the program counter are jumps.
            0xA0..=0xBF if point.p == Some(n) => {
                values.halves[n][usize::from(opcode < 0xB0)] = values.d;
                let target = values.register(n).map(|target| point.at(target));
                self.jump(address, target, values);
            }
            _ => {
                apply(&mut values, opcode, operand);
                if matches!(opcode, 0xA1 | 0xB1) {
                    self.note_interrupt_routine(&values);
                }
                self.reach(after(length), values);
            }
        }
    }

    fn note(&mut self, address: u16, length: u16) {
        let known = self.found.instructions.entry(address.into()).or_default();
        *known = u32::from(length).max(*known);
    }

    /// An interrupt makes R1 the program counter, and sets X to 2.
    fn note_interrupt_routine(&mut self, values: &Values) {
        if let Some(routine) = values.register(INTERRUPT_REGISTER) {
            let on_entry = Values {
                x: Some(2),
                ..Values::default()
            };
            self.reach(Point::new(routine, Some(INTERRUPT_REGISTER)), on_entry);
        }
    }

    /// A standard call keeps its return address on the stack, where it cannot be followed. So it is
    /// taken to return to just after its two bytes of address.
    fn sep(&mut self, point: Point, n: usize, values: Values) {
        let has_standard_calls = match values.register(CALL_REGISTER) {
            Some(routine) => self.is_standard_call_routine(routine),
            None => values.register(n).is_none(),
        };
        if !has_standard_calls || !matches!(n, CALL_REGISTER | RETURN_REGISTER) {
            return self.switch_counter(point, n, values);
        }
        if let Some(routine) = values.register(n) {
            self.reach_linkage_routine(routine, n);
        }
        if n == CALL_REGISTER {
            self.note(point.address, 3);
            let called = self.word(point.address.wrapping_add(1));
            let called = called.map(|called| Point::new(called, point.p));
            self.jump(point.address, called, values.after_standard_call());
            let after_call = point.at(point.address.wrapping_add(3));
            self.reach(after_call, values.after_standard_call());
        }
    }

    fn reach_linkage_routine(&mut self, routine: u16, register: usize) {
        let point = Point {
            is_linkage: true,
            ..Point::new(routine, Some(register))
        };
        self.reach(point, Values::default());
    }

    fn is_standard_call_routine(&self, routine: u16) -> bool {
        let start = u32::from(routine);
        let units = (start..start + LONGEST_CALL_ROUTINE).map_while(self.read);
        // The routine may also be in a ROM whose image was not loaded.
        self.byte(routine).is_none() || units.filter(|&unit| unit == LDA_R6).count() >= 2
    }

    /// Makes register `n` the program counter. That is a return if a caller had it as its own.
    fn switch_counter(&mut self, mut point: Point, n: usize, values: Values) {
        let origin = point.address;
        match point.callers.iter().position(|&(p, _)| p == Some(n)) {
            Some(position) => point.callers.truncate(position),
            None if point.p == Some(n) => {}
            None => point.callers.push((point.p, origin)),
        }
        point.p = Some(n);
        match values.register(n) {
            None if point.is_linkage => {}
            target => self.jump(origin, target.map(|target| point.at(target)), values),
        }
    }
}

/// Carries out, on what is known, an instruction that goes straight on.
fn apply(values: &mut Values, opcode: u8, operand: Option<u8>) {
    let n = usize::from(opcode & 15);
    match opcode {
        // INC, DEC and LDA.
        0x10..=0x1F => values.add_to_register(n, 1),
        0x20..=0x2F => values.add_to_register(n, -1),
        0x40..=0x4F => {
            values.d = None;
            values.add_to_register(n, 1);
        }
        // IRX, OUT, LDXA and STXD move the register that X names.
        0x60..=0x67 | LDXA | 0x73 => {
            if let Some(x) = values.x {
                values.set_register(x, None);
            }
            if opcode == LDXA {
                values.d = None;
            }
        }
        // MARK pushes through R2, and sets X to P.
        0x79 => {
            values.set_register(2, None);
            values.x = None;
        }
        // GLO, GHI, PLO and PHI.
        0x80..=0x9F => values.d = values.halves[n][usize::from(opcode < 0x90)],
        0xA0..=0xBF => values.halves[n][usize::from(opcode < 0xB0)] = values.d,
        // SEX and LDI.
        0xE0..=0xEF => values.x = Some(n),
        0xF8 => values.d = operand,
        // IDL, STR, SAV, REQ, SEQ, NOP and a SEP of P change no register.
        IDL | 0x50..=0x5F | 0x78 | 0x7A | 0x7B | 0xC4 | 0xD0..=0xDF => {}
        _ => values.d = None,
    }
}
