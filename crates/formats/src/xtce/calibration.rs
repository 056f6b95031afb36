//! From raw values to engineering ones, or for an argument the other way.

use super::model::Reference;
use super::value::{Known, Value};

pub enum Calibrator {
    /// Each term's coefficient and exponent.
    Polynomial(Vec<(f64, f64)>),
    /// Two points or more, by their raw values. It steps from one to the next, or goes straight.
    Spline {
        points: Vec<(f64, f64)>,
        steps: bool,
        extrapolates: bool,
    },
    /// In reverse Polish order. The reader has checked that it leaves one value.
    Formula(Vec<Term>),
}

pub enum Term {
    Number(f64),
    Raw,
    Parameter(Reference),
    Unary(fn(f64) -> f64),
    Binary(fn(f64, f64) -> f64),
}

impl Term {
    pub fn operator(name: &str) -> Option<Self> {
        use Term::{Binary, Unary};
        Some(match name {
            "+" => Binary(|a, b| a + b),
            "-" => Binary(|a, b| a - b),
            "*" | "mult" => Binary(|a, b| a * b),
            "/" => Binary(|a, b| a / b),
            "%" | "mod" => Binary(libm::fmod),
            "^" | "exp" => Binary(libm::pow),
            "y^x" => Binary(|a, b| libm::pow(b, a)),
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
        })
    }
}

impl Calibrator {
    /// The one value that it turns into `result`. Only straight lines, and splines that only rise or only fall, have one.
    pub fn invert(&self, result: f64) -> Option<f64> {
        match self {
            Self::Polynomial(terms) => {
                let (mut slope, mut intercept) = (0.0, 0.0);
                for &(factor, power) in terms {
                    if power == 0.0 {
                        intercept += factor;
                    } else if power == 1.0 {
                        slope += factor;
                    } else if factor != 0.0 {
                        return None;
                    }
                }
                (slope != 0.0).then(|| (result - intercept) / slope)
            }
            Self::Spline {
                points,
                steps: false,
                extrapolates,
            } => {
                let mut mirrored = Vec::from_iter(points.iter().map(|&(from, to)| (to, from)));
                if mirrored[0].0 > mirrored[1].0 {
                    mirrored.reverse();
                }
                if !mirrored.is_sorted_by(|earlier, later| earlier.0 < later.0) {
                    return None;
                }
                let inverse = Self::Spline {
                    points: mirrored,
                    steps: false,
                    extrapolates: *extrapolates,
                };
                Some(inverse.apply(result, &Known::default()))
            }
            Self::Spline { .. } | Self::Formula(_) => None,
        }
    }

    /// Gives NaN where it has no answer.
    pub fn apply(&self, raw: f64, known: &Known) -> f64 {
        match self {
            Self::Polynomial(terms) => terms
                .iter()
                .map(|&(factor, power)| factor * libm::pow(raw, power))
                .sum(),
            Self::Spline {
                points,
                steps,
                extrapolates,
            } => {
                let after = points.partition_point(|&(own, _)| own <= raw);
                if !extrapolates && !(points[0].0..=points[points.len() - 1].0).contains(&raw) {
                    return f64::NAN;
                }
                if *steps {
                    return points[after.saturating_sub(1)].1;
                }
                let next = after.clamp(1, points.len() - 1);
                let ((x0, y0), (x1, y1)) = (points[next - 1], points[next]);
                y0 + (y1 - y0) / (x1 - x0) * (raw - x0)
            }
            Self::Formula(terms) => {
                let mut stack = Vec::new();
                for term in terms {
                    let mut pop = || stack.pop().unwrap_or(f64::NAN);
                    let result = match term {
                        Term::Number(number) => *number,
                        Term::Raw => raw,
                        Term::Parameter(reference) => known
                            .get(reference)
                            .and_then(Value::number)
                            .unwrap_or(f64::NAN),
                        Term::Unary(function) => function(pop()),
                        Term::Binary(function) => {
                            let second = pop();
                            function(pop(), second)
                        }
                    };
                    stack.push(result);
                }
                stack.pop().unwrap_or(f64::NAN)
            }
        }
    }
}
