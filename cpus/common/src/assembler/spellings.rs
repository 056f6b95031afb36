//! The directives that only some dialects have. Most are other spellings of a directive that the
//! assembler knows by one name.

use super::Dialect;

/// The name of the directives that only lay out a listing, or choose the form of an output file.
pub const NO_EFFECT: &str = "TITLE";

/// For each of the assembler's names of a directive, the ways in which a source may write it.
type Spellings = &'static [(&'static str, &'static [&'static str])];

#[rustfmt::skip]
const AS1750: Spellings = &[
    ("INIT", &["INIT"]),
    ("NORMAL", &["NORMAL", ".TEXT"]),
    ("KONST", &["KONST", ".RODATA"]),
    ("STATIC", &["STATIC", ".BSS"]),
    ("CSECT", &["CSECT"]),
    ("UNORG", &["UNORG"]),
    ("RESUME", &["RESUME"]),
    ("ASSIGN", &["ASSIGN"]),
    ("GLOBAL", &["GLOBAL", ".GLOBL", "IMPORT", "EXPORT"]),
    ("COMMON", &["COMMON", ".COMM"]),
    ("ELSEIF", &["ELSEIF", "ELSIF"]),
    ("WHILE", &["WHILE"]),
    ("ENDWHILE", &["ENDWHILE"]),
    ("ENDM", &["ENDMACRO"]),
    ("DATA", &[".WORD"]),
    ("DATAL", &[".LONG"]),
    ("DATAF", &[".FLOAT"]),
    ("DATAEF", &["DATAE", ".DOUBLE"]),
    (NO_EFFECT, &["NAME", "MODULE", "LIST", "NOLIST", ".FILE", ".OPTIM", "..."]),
];

/// The directives that mean something else in a program that is linked.
const AS1750_REDEFINED: Spellings = &[("BLOCK", &["RES"]), (NO_EFFECT, &["PAGE"])];

#[rustfmt::skip]
const PREPROCESSOR: Spellings = &[
    ("#DEFINE", &["#DEFINE"]),
    ("#DEFCONT", &["#DEFCONT"]),
    ("#UNDEF", &["#UNDEF"]),
    ("#ERROR", &["#ERROR"]),
    ("#IFDEF", &["#IFDEF"]),
    ("#IFNDEF", &["#IFNDEF"]),
    ("IF", &["#IF"]),
    ("ELSEIF", &["#ELIF"]),
    ("ELSE", &["#ELSE"]),
    ("ENDIF", &["#ENDIF"]),
    ("INCLUDE", &["#INCLUDE"]),
];

#[rustfmt::skip]
const DOTTED: Spellings = &[
    ("ORG", &[".ORG"]),
    ("EQU", &[".EQU", "="]),
    ("SET", &[".SET"]),
    ("END", &[".END"]),
    ("BYTE", &[".DB", ".BYTE"]),
    ("WORD", &[".DW", ".WORD"]),
    ("TEXT", &[".TEXT", ".ASCII"]),
    ("BLK", &[".DS", ".BLOCK", ".RS"]),
    ("CPU", &[".CPU"]),
    ("IF", &[".IF"]),
    ("IFDEF", &[".IFDEF"]),
    ("IFNDEF", &[".IFNDEF"]),
    ("ELSE", &[".ELSE"]),
    ("ENDIF", &[".ENDIF"]),
    ("INCLUDE", &[".INCLUDE"]),
    (".DRW", &[".DRW"]),
    (".FILL", &[".FILL"]),
    (".PAGE", &[".PAGE"]),
    (".MSFIRST", &[".MSFIRST"]),
    (".LSFIRST", &[".LSFIRST"]),
    (NO_EFFECT, &[
        ".TITLE", ".EJECT", ".NOLIST", ".NOPAGE", ".CODES", ".NOCODES", ".AVSYM", ".EXPORT",
        ".ECHO", ".COMMAND", ".NULL", ".CODE",
    ]),
];

/// The directives that could be in a source for any of the 1802's other assemblers.
#[rustfmt::skip]
const UNTELLING: Spellings = &[
    (".ALIGN", &[".ALIGN"]),
    ("DD", &["DD"]),
    (NO_EFFECT, &[".LIST", ".SYM"]),
];

const RILEY: Spellings = &[
    (".OP", &[".OP"]),
    (NO_EFFECT, &[".BINARY", ".INTEL", ".RCS", ".ARCH"]),
];

/// Why some directives of the 1802's other assemblers are refused, with their names.
#[rustfmt::skip]
const UNSUPPORTED: Spellings = &[
    ("it is for Asm/02's linker", &["PROC", "ENDP", "PUBLIC", "EXTRN", ".LINK", ".SUPPRESS"]),
    ("it makes the code depend on the date", &["VER", "EVER", "EEVER"]),
    ("it is for the 1804, 1805 and 1806", &[".1805"]),
    ("write the number's bytes with DB", &["DF"]),
    ("place each part with .ORG", &[".SEGMENT"]),
    ("write a macro in its place", &[".OPDEF", ".ADDINSTR"]),
    ("give each label a name of its own", &[".MODULE", ".LOCALLABELCHAR"]),
    ("write the checksum with .DB", &[".CHK"]),
];

fn find(spellings: Spellings, written: &str) -> Option<&'static str> {
    let (name, _) = spellings.iter().find(|(_, ways)| ways.contains(&written))?;
    Some(name)
}

/// Returns the assembler's name for a directive that `dialect` adds or redefines. `written` is in
/// upper case.
pub fn directive_name(written: &str, dialect: Dialect) -> Option<&'static str> {
    let tables: &[Spellings] = match dialect {
        Dialect::A18 | Dialect::As1750 => &[],
        Dialect::As1750Linked => &[AS1750, AS1750_REDEFINED],
        Dialect::Riley | Dialect::Tasm | Dialect::PseudoSam => {
            &[PREPROCESSOR, DOTTED, UNTELLING, RILEY]
        }
    };
    tables.iter().find_map(|table| find(table, written))
}

/// Returns why the directive `written` is refused, if it belongs to a relative of `dialect`.
pub fn why_unsupported(written: &str, dialect: Dialect) -> Option<&'static str> {
    if dialect.is_as1750() {
        return None;
    }
    find(UNSUPPORTED, written)
}

/// The group of assemblers that a directive comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    As1750,
    Preprocessor,
    Dotted,
    Riley,
    /// Any of the 1802's assemblers but A18.
    NotA18,
}

/// Returns the families that have the directive `written`, unless every dialect has it.
pub fn families_of(written: &str) -> impl Iterator<Item = Family> {
    let families = [
        (AS1750, Family::As1750),
        (PREPROCESSOR, Family::Preprocessor),
        (DOTTED, Family::Dotted),
        (RILEY, Family::Riley),
        (UNTELLING, Family::NotA18),
    ];
    families
        .into_iter()
        .filter(move |(table, _)| find(table, written).is_some())
        .map(|(_, family)| family)
}
