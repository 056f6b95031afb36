//! An assembler for the 1750A, in the syntax of the existing assembler as1750, with macros.
//!
//! The passes, expressions and macros are those of [`flatsat_cpu_common::assembler`]. This module
//! adds the 1750A's instructions and data directives.

mod data;
pub(crate) mod opcodes;
mod operands;

use std::collections::BTreeMap;

use flatsat_cpu_common::assembler::{self, Dialect, Statement, Target};
pub use flatsat_cpu_common::assembler::{Assembly, Diagnostic, Include, Source};

/// The instructions of MIL-STD-1750B that as1750 knows.
const INSTRUCTIONS_OF_1750B: &[&str] = &[
    "DLE", "DSTE", "LE", "SFBS", "STE", "UA", "UAR", "UC", "UCIM", "UCR", "US", "USR",
];

/// Assembles `source` with the symbols of `defines` already defined, or returns all of its errors.
///
/// ```
/// use flatsat_mil1750a::assembler::{Source, assemble};
///
/// let source = Source { file: "count.asm".into(), text: "loop aisp r1,1\n br loop".into() };
/// let defines = Default::default();
/// let assembly = assemble(&source, &defines, &mut |_, name| Err(format!("no {name}"))).unwrap();
/// assert_eq!(assembly.segments[0].units, [0xA210, 0x74FF]);
/// ```
pub fn assemble(
    source: &Source,
    defines: &BTreeMap<String, i64>,
    include: &mut Include,
) -> Result<Assembly, Vec<Diagnostic>> {
    assembler::assemble(&AssemblerTarget, source, defines, include)
}

/// What the shared assembler needs to know of this processor.
pub(crate) struct AssemblerTarget;

impl Target for AssemblerTarget {
    /// The bits at one address. The 1750A addresses words.
    fn unit_bits(&self) -> u32 {
        16
    }

    fn dialect(&self) -> Dialect {
        Dialect::As1750
    }

    fn register(&self, name: &str) -> Option<i64> {
        opcodes::register(name).map(i64::from)
    }

    /// Whether the mnemonic makes code, as opposed to data.
    fn is_instruction(&self, mnemonic: &str) -> bool {
        opcodes::by_mnemonic(mnemonic).is_some()
    }

    /// Whether this is an instruction or a directive that `encode` handles.
    fn knows(&self, mnemonic: &str) -> bool {
        opcodes::by_mnemonic(mnemonic).is_some() || data::find_directive(mnemonic).is_some()
    }

    /// Whether the directive reserves memory without filling it, as `RES COUNT` does.
    fn reserves(&self, mnemonic: &str) -> bool {
        mnemonic == "RES"
    }

    fn encode(&self, mnemonic: &str, statement: &mut Statement) {
        if let Some(branch) = opcodes::branch_for_jump(mnemonic)
            && statement.prefers_short_jump()
            && statement.operand_count() == 1
        {
            let displacement = operands::encode_short_jump(statement);
            statement.emit(branch | displacement);
        } else if let Some((opcode, form)) = opcodes::by_mnemonic(mnemonic) {
            let operands = operands::encode(form, statement);
            statement.emit(opcode | operands.fields);
            if let Some(word) = operands.second_word {
                statement.emit(word);
            }
        } else if let Some(encode_directive) = data::find_directive(mnemonic) {
            encode_directive(statement);
        }
    }

    fn why_unsupported(&self, mnemonic: &str) -> Option<&'static str> {
        INSTRUCTIONS_OF_1750B
            .contains(&mnemonic)
            .then_some("it is an instruction of the 1750B")
    }
}
