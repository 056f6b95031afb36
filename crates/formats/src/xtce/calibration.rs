//! XTCE's calibrators. A parameter's calibrator turns a raw value into an engineering value, and an
//! argument's calibrator goes the other way.
//!
//! XTCE is the XML format that describes a mission's telemetry packets and commands. A *parameter*
//! is a named value in telemetry, and an *argument* is one in a command. A *raw* value is the
//! number in the packet, and an *engineering* value is what it stands for, such as volts.

use super::known::KnownValues;
use super::model::Reference;
use super::value::Value;

pub enum Calibrator {
    Polynomial(Vec<PolynomialTerm>),
    Spline(Spline),
    /// A formula in reverse Polish order. It was checked, when the dictionary was read, to leave
    /// exactly one value on the stack.
    Formula(Vec<Token>),
}

pub struct PolynomialTerm {
    pub coefficient: f64,
    pub exponent: f64,
}

/// A table of points, between which the output is interpolated.
pub struct Spline {
    /// At least two, in the order of their inputs.
    pub points: Vec<SplinePoint>,
    /// Whether the output stays the same from each point to the next, instead of following a
    /// straight line.
    pub is_stepped: bool,
    /// Whether an input beyond the first or the last point has an output too.
    pub extrapolates: bool,
}

#[derive(Clone, Copy)]
pub struct SplinePoint {
    pub input: f64,
    pub output: f64,
}

/// An operand or an operator of a formula.
pub enum Token {
    Number(f64),
    /// The value that is being calibrated.
    Input,
    Parameter(Reference),
    Unary(fn(f64) -> f64),
    Binary(fn(f64, f64) -> f64),
}

impl Token {
    /// The operator that XTCE writes as `name`.
    pub fn operator(name: &str) -> Option<Self> {
        use Token::{Binary, Unary};
        let operator = match name {
            "+" => Binary(|left, right| left + right),
            "-" => Binary(|left, right| left - right),
            "*" | "mult" => Binary(|left, right| left * right),
            "/" => Binary(|left, right| left / right),
            "%" | "mod" => Binary(libm::fmod),
            "^" | "exp" => Binary(libm::pow),
            "y^x" => Binary(|exponent, base| libm::pow(base, exponent)),
            "min" => Binary(f64::min),
            "max" => Binary(f64::max),
            "ln" => Unary(libm::log),
            "log" => Unary(libm::log10),
            "e^x" => Unary(libm::exp),
            "1/x" => Unary(f64::recip),
            "abs" => Unary(f64::abs),
            "int" => Unary(libm::trunc),
            "sin" => Unary(libm::sin),
            "cos" => Unary(libm::cos),
            "tan" => Unary(libm::tan),
            "asin" => Unary(libm::asin),
            "acos" => Unary(libm::acos),
            "atan" => Unary(libm::atan),
            "sinh" => Unary(libm::sinh),
            "cosh" => Unary(libm::cosh),
            "tanh" => Unary(libm::tanh),
            "asinh" => Unary(libm::asinh),
            "acosh" => Unary(libm::acosh),
            "atanh" => Unary(libm::atanh),
            _ => return None,
        };
        Some(operator)
    }

    /// How many values the token takes off the stack. Every token then puts one on.
    pub fn operand_count(&self) -> usize {
        match self {
            Self::Number(_) | Self::Input | Self::Parameter(_) => 0,
            Self::Unary(_) => 1,
            Self::Binary(_) => 2,
        }
    }
}

impl Calibrator {
    /// Gives the output for an input, or NaN where the calibrator has none. `known` has the values
    /// of the parameters to which a formula may refer.
    pub fn apply(&self, input: f64, known: &KnownValues) -> f64 {
        match self {
            Self::Polynomial(terms) => terms
                .iter()
                .map(|term| term.coefficient * libm::pow(input, term.exponent))
                .sum(),
            Self::Spline(spline) => spline.apply(input),
            Self::Formula(tokens) => evaluate_formula(tokens, input, known),
        }
    }

    /// Gives the one input that has this output. Only a straight line, and a spline that only rises
    /// or only falls, can be inverted.
    pub fn invert(&self, output: f64) -> Option<f64> {
        match self {
            Self::Polynomial(terms) => invert_straight_line(terms, output),
            Self::Spline(spline) => Some(spline.inverse()?.apply(output)),
            Self::Formula(_) => None,
        }
    }
}

fn invert_straight_line(terms: &[PolynomialTerm], output: f64) -> Option<f64> {
    let mut slope = 0.0;
    let mut intercept = 0.0;
    for term in terms {
        if term.exponent == 0.0 {
            intercept += term.coefficient;
        } else if term.exponent == 1.0 {
            slope += term.coefficient;
        } else if term.coefficient != 0.0 {
            return None;
        }
    }
    if slope == 0.0 {
        None
    } else {
        Some((output - intercept) / slope)
    }
}

impl Spline {
    fn apply(&self, input: f64) -> f64 {
        let points = &self.points;
        let last_index = points.len() - 1;
        if !self.extrapolates && !(points[0].input..=points[last_index].input).contains(&input) {
            return f64::NAN;
        }
        let points_up_to_input = points.partition_point(|point| point.input <= input);
        if self.is_stepped {
            return points[points_up_to_input.saturating_sub(1)].output;
        }
        let right_index = points_up_to_input.clamp(1, last_index);
        let left = points[right_index - 1];
        let right = points[right_index];
        let slope = (right.output - left.output) / (right.input - left.input);
        left.output + slope * (input - left.input)
    }

    fn inverse(&self) -> Option<Self> {
        if self.is_stepped {
            return None;
        }
        let swap = |point: &SplinePoint| SplinePoint {
            input: point.output,
            output: point.input,
        };
        let mut points: Vec<SplinePoint> = self.points.iter().map(swap).collect();
        if points[0].input > points[1].input {
            points.reverse();
        }
        if !points.is_sorted_by(|earlier, later| earlier.input < later.input) {
            return None;
        }
        Some(Self { points, ..*self })
    }
}

fn evaluate_formula(tokens: &[Token], input: f64, known: &KnownValues) -> f64 {
    let pop = |stack: &mut Vec<f64>| stack.pop().unwrap_or(f64::NAN);
    let mut stack = Vec::new();
    for token in tokens {
        let result = match token {
            Token::Number(number) => *number,
            Token::Input => input,
            Token::Parameter(reference) => known
                .get(reference)
                .and_then(Value::number)
                .unwrap_or(f64::NAN),
            Token::Unary(function) => function(pop(&mut stack)),
            Token::Binary(function) => {
                let right = pop(&mut stack);
                let left = pop(&mut stack);
                function(left, right)
            }
        };
        stack.push(result);
    }
    pop(&mut stack)
}
