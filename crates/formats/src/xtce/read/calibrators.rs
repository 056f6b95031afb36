//! Reads XTCE's calibrators, which convert between raw and engineering values.
//!
//! XTCE is the XML format that describes a mission's telemetry packets and commands. A *raw* value
//! is the number in a packet, and an *engineering* value is what it stands for, such as volts. A
//! *context* calibrator applies only while its condition holds. The methods here extend [`Reader`],
//! which holds the parsed XML and an index of its named definitions.

use flatsat_base::Result;

use super::{Reader, contents};
use crate::text::shown;
use crate::xml::{Node, child, items, tag, text};
use crate::xtce::calibration::{Calibrator, PolynomialTerm, Spline, SplinePoint, Token};
use crate::xtce::model::Contextual;

impl<'a> Reader<'a> {
    /// Reads the calibrators of a number's encoding, with the default one last.
    pub(super) fn calibrators(&self, encoding: Node<'a>) -> Result<Vec<Contextual<Calibrator>>> {
        let mut calibrators = Vec::new();
        for node in items(encoding, "ContextCalibratorList") {
            let context = self.condition_in(self.xml.required_child(node, "ContextMatch")?)?;
            let calibrator = self.calibrator_in(self.xml.required_child(node, "Calibrator")?)?;
            calibrators.push(Contextual {
                context: Some(context),
                value: calibrator,
            });
        }
        if let Some(default) = child(encoding, "DefaultCalibrator") {
            calibrators.push(Contextual {
                context: None,
                value: self.calibrator_in(default)?,
            });
        }
        Ok(calibrators)
    }

    fn calibrator_in(&self, holder: Node<'a>) -> Result<Calibrator> {
        let Some(node) = contents(holder).next() else {
            return Err(self.xml.error(holder, "the calibrator is empty"));
        };
        match tag(node) {
            "PolynomialCalibrator" => self.polynomial(node),
            "SplineCalibrator" => self.spline(node),
            "MathOperationCalibrator" => self.formula(node),
            _ => Err(self.xml.unsupported(node)),
        }
    }

    fn polynomial(&self, node: Node<'a>) -> Result<Calibrator> {
        let mut terms = Vec::new();
        for term in contents(node) {
            terms.push(PolynomialTerm {
                coefficient: self.xml.required_number(term, "coefficient")?,
                exponent: self.xml.required_number(term, "exponent")?,
            });
        }
        Ok(Calibrator::Polynomial(terms))
    }

    fn spline(&self, node: Node<'a>) -> Result<Calibrator> {
        let mut points = Vec::new();
        for point in contents(node) {
            points.push(SplinePoint {
                input: self.xml.required_number(point, "raw")?,
                output: self.xml.required_number(point, "calibrated")?,
            });
        }
        points.sort_by(|left, right| left.input.total_cmp(&right.input));

        let order: u8 = self.xml.optional_number(node, "order")?.unwrap_or(1);
        if order > 1 || points.len() < 2 {
            let message = "a <SplineCalibrator> must have order 0 or 1, and two points or more";
            return Err(self.xml.error(node, message));
        }
        for point in contents(node) {
            if let Some(point_order) = point.attribute("order")
                && point_order.parse() != Ok(order)
            {
                return Err(self.unsupported_value(point, "order"));
            }
        }
        Ok(Calibrator::Spline(Spline {
            points,
            is_stepped: order == 0,
            extrapolates: self
                .xml
                .optional_bool(node, "extrapolate")?
                .unwrap_or(false),
        }))
    }

    fn formula(&self, node: Node<'a>) -> Result<Calibrator> {
        let tokens: Vec<Token> = contents(node)
            .map(|token| self.token(token))
            .collect::<Result<_>>()?;
        if final_stack_depth(&tokens) != Some(1) {
            return Err(self.xml.error(node, "the formula does not leave one value"));
        }
        Ok(Calibrator::Formula(tokens))
    }

    fn token(&self, node: Node<'a>) -> Result<Token> {
        match tag(node) {
            "ValueOperand" => self.xml.parse_number(node, text(node)).map(Token::Number),
            "ThisParameterOperand" => Ok(Token::Input),
            "ParameterInstanceRefOperand" => self.reference(node).map(Token::Parameter),
            "Operator" => Token::operator(text(node)).ok_or_else(|| {
                let message = format!("the operator `{}` is not supported", shown(text(node)));
                self.xml.error(node, message)
            }),
            _ => Err(self.xml.unsupported(node)),
        }
    }
}

/// How many values a formula leaves on its stack, or `None` if an operator lacks an operand.
fn final_stack_depth(tokens: &[Token]) -> Option<usize> {
    let mut depth = 0_usize;
    for token in tokens {
        depth = depth.checked_sub(token.operand_count())? + 1;
    }
    Some(depth)
}
