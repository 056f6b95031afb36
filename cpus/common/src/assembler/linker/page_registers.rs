//! `ASSIGN`, which gives values to the page registers of MIL-STD-1750A's expanded memory.

use crate::assembler::line::Fields;
use crate::assembler::pass::Pass;

/// Each of the 16 address states has 16 pages for instructions, and 16 for operands.
const PAGES_PER_STATE: u32 = 16;

/// The low byte of a page register is the physical page.
const PHYSICAL_PAGES: u32 = 256;

const USAGE: &str = "ASSIGN is written as in `ASSIGN 0.Ai, 1F, 2`, in hexadecimal: an address \
                     state, a page, I or O, a physical page, and a count of pages that fit";

/// A run of page registers that map consecutive physical pages.
struct Assignment {
    /// The name of the processor's array of registers.
    table: &'static str,
    first_register: u32,
    first_physical_page: u32,
    count: u32,
}

impl Assignment {
    /// Reads `STATE.PAGE` with `I` or `O`, `PHYSICAL_PAGE, COUNT`.
    fn parse(operands: &[&str]) -> Option<Self> {
        let hexadecimal = |digits: &str| u8::from_str_radix(digits, 16).ok().map(u32::from);
        let [logical, physical_page, count] = operands else {
            return None;
        };
        let logical = logical.to_ascii_uppercase();
        let (state, page) = logical.split_once('.')?;
        let (table, page) = match page.strip_suffix('I') {
            Some(page) => ("instruction_pages", page),
            None => ("operand_pages", page.strip_suffix('O')?),
        };
        let state = hexadecimal(state)?;
        let page = hexadecimal(page)?;
        let first_physical_page = hexadecimal(physical_page)?;
        let count = hexadecimal(count)?;
        let fits = state < PAGES_PER_STATE
            && page + count <= PAGES_PER_STATE
            && first_physical_page + count <= PHYSICAL_PAGES;
        fits.then_some(Self {
            table,
            first_register: state * PAGES_PER_STATE + page,
            first_physical_page,
            count,
        })
    }
}

impl Pass<'_, '_> {
    /// Handles `ASSIGN`.
    pub(super) fn assign_page_registers(&mut self, fields: &Fields) -> Result<(), String> {
        let operands: Vec<_> = fields.split_operands().collect();
        let assignment = Assignment::parse(&operands).ok_or(USAGE)?;
        for offset in 0..assignment.count {
            let index = assignment.first_register + offset;
            let register = format!("{}[{index}]", assignment.table);
            let physical_page = assignment.first_physical_page + offset;
            self.linker.registers.insert(register, physical_page);
        }
        Ok(())
    }
}
