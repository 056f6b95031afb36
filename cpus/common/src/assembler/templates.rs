//! The operations that Asm/02's `.op` defines, by their operands and their bytes.
//!
//! For example, `.op "MOV","NW","F8 H2 B$1 F8 L2 A$1"` takes a nibble and a word. In its bytes, `$1`
//! is a digit that holds operand 1, and `H2`, `L2` and `W2` are the high byte, the low byte and both
//! bytes of operand 2.

use std::collections::HashMap;

use super::Target;
use super::limits::MAX_TEMPLATE_FORMS;
use super::line::Fields;
use super::statement::Statement;
use super::token::quoted;

/// One form of an operation.
pub struct Template {
    /// A letter for each operand: `N` for a nibble, `B` for a byte, `W` for a word, and `R` for the
    /// name of a register.
    operand_kinds: String,
    bytes: Vec<Byte>,
    /// The processor has this template before the source defines any.
    is_built_in: bool,
}

/// How one byte of code is made. An operand is given by its index.
enum Byte {
    Digits(Vec<Digit>),
    HighOf(usize),
    LowOf(usize),
}

enum Digit {
    Fixed(u8),
    Operand(usize),
}

/// The forms of each operation, by its name in upper case.
#[derive(Default)]
pub struct Templates {
    by_name: HashMap<String, Vec<Template>>,
}

impl Templates {
    /// Returns the templates that the target has built in.
    pub fn of(target: &dyn Target) -> Self {
        let mut templates = Self::default();
        for &[name, operand_kinds, bytes] in target.templates() {
            let mut template =
                Template::parse(operand_kinds, bytes).expect("a built-in template is well formed");
            template.is_built_in = true;
            let forms = templates.by_name.entry(name.into()).or_default();
            forms.push(template);
        }
        templates
    }

    pub fn get(&self, name: &str) -> Option<&[Template]> {
        self.by_name.get(name).map(Vec::as_slice)
    }

    /// Handles `.op "NAME","OPERANDS","BYTES"`. It hides any built-in forms of that name.
    pub fn define(&mut self, fields: &Fields) -> Result<(), String> {
        let unquote = |text: &str| {
            let inside = text.strip_prefix('"')?.strip_suffix('"')?;
            Some(inside.trim().to_ascii_uppercase())
        };
        let parts: Option<Vec<_>> = fields.split_operands().map(unquote).collect();
        let Some([name, operand_kinds, bytes]) = parts.as_deref() else {
            return Err(r#".op is written .op "NAME","OPERANDS","BYTES""#.into());
        };
        let template = Template::parse(operand_kinds, bytes)?;
        let forms = self.by_name.entry(name.clone()).or_default();
        forms.retain(|form| !form.is_built_in);
        if forms.len() == MAX_TEMPLATE_FORMS {
            let name = quoted(name);
            return Err(format!(
                "{name} has more forms than the limit of {MAX_TEMPLATE_FORMS}"
            ));
        }
        forms.push(template);
        Ok(())
    }
}

impl Template {
    fn parse(operand_kinds: &str, bytes: &str) -> Result<Self, String> {
        if operand_kinds.contains(|kind| !"NBWR".contains(kind)) {
            let kinds = quoted(operand_kinds);
            return Err(format!("{kinds} has a letter other than N, B, W and R"));
        }
        let mut template = Self {
            operand_kinds: operand_kinds.into(),
            bytes: Vec::new(),
            is_built_in: false,
        };
        for word in bytes.split_whitespace() {
            let bytes = template.parse_bytes(word).ok_or_else(|| {
                let word = quoted(word);
                format!("{word} is not a byte such as F8, A$1, H2, L2 or W2 of these operands")
            })?;
            template.bytes.extend(bytes);
        }
        Ok(template)
    }

    /// Returns the one or two bytes that a word of the template stands for.
    fn parse_bytes(&self, word: &str) -> Option<Vec<Byte>> {
        let operand = |number: char| {
            let index = (number.to_digit(10)? as usize).checked_sub(1)?;
            (index < self.operand_kinds.len()).then_some(index)
        };
        let characters: Vec<char> = word.chars().collect();
        match characters[..] {
            ['H', number] => return Some(vec![Byte::HighOf(operand(number)?)]),
            ['L', number] => return Some(vec![Byte::LowOf(operand(number)?)]),
            ['W', number] => {
                let index = operand(number)?;
                return Some(vec![Byte::HighOf(index), Byte::LowOf(index)]);
            }
            _ => {}
        }
        let mut digits = Vec::new();
        let mut characters = characters.into_iter();
        while let Some(character) = characters.next() {
            digits.push(if character == '$' {
                Digit::Operand(operand(characters.next()?)?)
            } else {
                Digit::Fixed(character.to_digit(16)? as u8)
            });
        }
        (digits.len() <= 2).then(|| vec![Byte::Digits(digits)])
    }

    fn accepts(&self, operands: &[Operand]) -> bool {
        let fits = |(kind, operand): (char, &Operand)| match kind {
            'R' => operand.is_register && operand.value <= 0xF,
            'N' => operand.value <= 0xF,
            'B' => operand.value <= 0xFF,
            _ => true,
        };
        operands.len() == self.operand_kinds.len()
            && self.operand_kinds.chars().zip(operands).all(fits)
    }
}

struct Operand {
    value: u16,
    is_register: bool,
}

/// Emits the bytes of the first of `forms` that takes the statement's operands.
pub fn encode(forms: &[Template], target: &dyn Target, fields: &Fields, statement: &mut Statement) {
    let mut operands = Vec::new();
    for text in fields.split_operands() {
        // As in Asm/02, a symbol that the first pass has not yet reached counts as zero.
        let number = statement.evaluate(text).map_or(0, |value| value.number);
        let value = statement.check_range(text, Some(number), -0x8000..=0xFFFF, "a word");
        operands.push(Operand {
            value: value as u16,
            is_register: target.register(&text.to_ascii_uppercase()).is_some(),
        });
    }
    let Some(template) = forms.iter().find(|form| form.accepts(&operands)) else {
        let operands = quoted(fields.operands);
        statement.fail(format!("no form of {} takes {operands}", fields.operation));
        return;
    };
    for byte in &template.bytes {
        statement.emit(match byte {
            Byte::HighOf(index) => operands[*index].value >> 8,
            Byte::LowOf(index) => operands[*index].value & 0xFF,
            Byte::Digits(digits) => digits.iter().fold(0, |byte, digit| match digit {
                Digit::Fixed(value) => byte << 4 | u16::from(*value),
                Digit::Operand(index) => byte << 4 | operands[*index].value & 0xF,
            }),
        });
    }
}
