//! Statements that stand alone: labels, the directives that every processor has, and the target's own.

use super::limits::ADDRESSES;
use super::line::{Fields, Line};
use super::output::Effect;
use super::pass::Pass;
use super::symbols::{Kind, Value};
use super::token::{hex, quoted};

pub const UNKNOWN_INSTRUCTION: &str = "unknown instruction";

const PAGE_SIZE: u32 = 256;

const DIRECTIVES: &[&str] = &[
    "BLK", "EJCT", "ELSE", "END", "ENDI", "ENDIF", "ENDM", "EQU", "IF", "IFDEF", "IFNDEF", "INCL",
    "INCLUDE", "LOCAL", "MACRO", "ORG", "PAGE", "REPT", "SET", "TITL", "TITLE",
];

pub fn is_directive(name: &str) -> bool {
    DIRECTIVES.contains(&name)
}

impl Pass<'_, '_> {
    /// Assembles one line, and gives the number of units that it emitted.
    pub fn statement(&mut self, line: &Line, fields: &Fields) -> usize {
        let effect = match fields.operation.as_str() {
            "EQU" => self.assign(line, fields, Kind::Constant),
            "SET" => self.assign(line, fields, Kind::Variable),
            "ORG" | "PAGE" => self.set_origin(line, fields),
            _ => {
                self.label(line, fields);
                self.operation(line, fields).unwrap_or_else(|message| {
                    self.report(&line.location, message);
                    Effect::None
                })
            }
        };
        self.list(line, &effect);
        if let Effect::Code(_, units) = effect {
            units.len()
        } else {
            0
        }
    }

    /// Gives the line's label, if it has one, the present address.
    pub fn label(&mut self, line: &Line, fields: &Fields) {
        if let Some(name) = fields.label {
            self.define(
                line,
                name,
                Kind::Label,
                Some(Value {
                    number: self.address.into(),
                    is_forward: false,
                }),
            );
        }
    }

    fn define(&mut self, line: &Line, name: &str, kind: Kind, value: Option<Value>) {
        if let Err(message) = self.symbols.define(name, kind, value, &line.location) {
            self.report(&line.location, message);
        }
    }

    fn assign(&mut self, line: &Line, fields: &Fields, kind: Kind) -> Effect {
        let value = self.with_statement(line, fields, |statement, _| {
            let [operand] = statement.operands();
            statement.value(operand)
        });
        match fields.label {
            Some(name) => self.define(line, name, kind, value),
            None => self.report(
                &line.location,
                format!("{} needs a name before it", fields.operation),
            ),
        }
        value.map_or(Effect::None, |value| Effect::Value(value.number))
    }

    fn set_origin(&mut self, line: &Line, fields: &Fields) -> Effect {
        let addresses = 0..=i64::from(ADDRESSES) - 1;
        self.address = self.with_statement(line, fields, |statement, _| {
            if fields.operation == "PAGE" {
                let [] = statement.operands();
                return statement.address().next_multiple_of(PAGE_SIZE);
            }
            let [operand] = statement.operands();
            let origin = statement.known(operand);
            let address = statement.confine(operand, origin, addresses, "an address");
            // Staying put after an error keeps the next lines from overlapping others.
            if statement.error.is_some() {
                statement.address()
            } else {
                address as u32
            }
        });
        self.label(line, fields);
        Effect::Value(self.address.into())
    }

    fn operation(&mut self, line: &Line, fields: &Fields) -> Result<Effect, String> {
        let here = Effect::Value(self.address.into());
        // An instruction that has slipped into column one would otherwise vanish as a label.
        let slipped = |pass: &Self| {
            let label = fields
                .label
                .filter(|label| !fields.has_colon && pass.is_operation(label))?;
            Some(format!(
                "`{label}` in column one is a label; indent it, or put a colon after it"
            ))
        };
        match fields.operation.as_str() {
            "" if fields.operands.is_empty() => slipped(self).map_or(
                Ok(if fields.label.is_some() {
                    here
                } else {
                    Effect::None
                }),
                Err,
            ),
            "" => {
                Err(slipped(self)
                    .unwrap_or_else(|| format!("unexpected {}", quoted(fields.operands))))
            }
            "TITL" | "TITLE" | "EJCT" => Ok(Effect::None),
            name if name == "BLK" || self.target.reserves(name) => {
                let size = self.with_statement(line, fields, |statement, _| {
                    let [size] = statement.operands();
                    statement.count(size)
                });
                self.advance(line, size as usize);
                Ok(here)
            }
            "END" if self.is_nested() => {
                Err("END belongs in the main file, outside any macro".into())
            }
            "END" if fields.operands.is_empty() => Ok(Effect::None),
            "END" => {
                self.start = Some(self.with_statement(line, fields, |statement, _| {
                    let [start] = statement.operands();
                    statement.within(start, 0..=i64::from(ADDRESSES) - 1, "an address") as u32
                }));
                Ok(Effect::None)
            }
            "ENDM" => Err("this ENDM has no MACRO or REPT".into()),
            "LOCAL" => Err("LOCAL belongs directly after MACRO or REPT".into()),
            mnemonic if self.target.knows(mnemonic) => Ok(self.instruction(line, fields)),
            unknown => Err(slipped(self)
                .unwrap_or_else(|| format!("{UNKNOWN_INSTRUCTION} {}", quoted(unknown)))),
        }
    }

    fn instruction(&mut self, line: &Line, fields: &Fields) -> Effect {
        let (target, address) = (self.target, self.address);
        let units = self.with_statement(line, fields, |statement, _| {
            target.encode(&fields.operation, statement);
            std::mem::take(&mut statement.units)
        });
        if let Some(output) = self
            .output
            .as_mut()
            .filter(|_| target.is_instruction(&fields.operation))
        {
            output.instructions.insert(address, units.len() as u32);
        }
        let origin = self.origin(line);
        if self.advance(line, units.len())
            && let Some(Err(message)) = self
                .output
                .as_mut()
                .map(|output| output.place(address, &units, &origin))
        {
            self.report(&line.location, message);
        }
        Effect::Code(address, units)
    }

    /// Moves past `size` addresses, and says whether they exist.
    fn advance(&mut self, line: &Line, size: usize) -> bool {
        let fits = size <= (ADDRESSES - self.address) as usize;
        if !fits {
            self.report(
                &line.location,
                format!(
                    "this runs past the last address, {}",
                    hex((ADDRESSES - 1).into(), 4)
                ),
            );
        }
        self.address = if fits {
            self.address + size as u32
        } else {
            ADDRESSES
        };
        fits
    }
}
