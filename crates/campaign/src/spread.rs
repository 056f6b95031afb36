//! How an input varies from run to run, and the script functions that say so.

use rhai::{Array, Dynamic, Engine};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use sha2::{Digest, Sha256};

use flatsat_base::refuse;
use flatsat_base::time::{MICROSECOND, parse_time, time_as_argument};
use flatsat_base::{Error, Result};
use flatsat_executive::throwing;
use flatsat_executive::to_json;

/// What a distribution's values are.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Scale {
    Whole,
    Real,
    /// Its figures are nanoseconds.
    Time,
}

#[derive(Clone, Serialize)]
pub enum Spread {
    Fixed(Json),
    /// Each in turn, with each of every other grid.
    Grid(Vec<Json>),
    OneOf(Vec<Json>),
    Uniform(Scale, f64, f64),
    /// With its mean and its standard deviation.
    Normal(Scale, f64, f64),
    /// Its logarithm is uniform.
    LogUniform(Scale, f64, f64),
    /// The failure modes of the craft, or of a part of it, which become a grid or a choice once it has been built.
    Failures {
        under: Option<String>,
        is_grid: bool,
    },
}

/// Numbers that follow from a seed and the name of what they are for, so that one input does not disturb another.
pub struct Dice([u64; 4]);

impl Dice {
    pub fn new(seed: u64, purpose: &str) -> Self {
        let hash = Sha256::new_with_prefix(seed.to_le_bytes())
            .chain_update(purpose)
            .finalize();
        Self(std::array::from_fn(|die| {
            u64::from_le_bytes(hash.as_chunks().0[die])
        }))
    }

    /// 53 bits, which any reader of JSON keeps whole.
    pub fn seed(&self) -> u64 {
        self.0[0] >> 11
    }

    /// From 0 up to, but not including, 1.
    pub fn share(&self, die: usize) -> f64 {
        (self.0[die] >> 11) as f64 / (1_u64 << 53) as f64
    }

    pub fn below(&self, die: usize, count: u64) -> u64 {
        ((u128::from(self.0[die]) * u128::from(count)) >> 64) as u64
    }
}

impl Scale {
    fn value(self, number: f64) -> Json {
        match self {
            Self::Whole => (number.round() as i64).into(),
            Self::Real => number.into(),
            Self::Time => time_as_argument(
                ((number / MICROSECOND as f64).round() * MICROSECOND as f64) as i64,
            )
            .into(),
        }
    }
}

impl Spread {
    pub fn read(value: Dynamic) -> Result<Self> {
        value
            .flatten()
            .try_cast_result()
            .or_else(|plain| to_json(&plain).map(Self::Fixed))
    }

    pub fn grid_points(&self) -> Option<u64> {
        if let Self::Grid(values) = self {
            Some(values.len() as u64)
        } else {
            None
        }
    }

    /// Its values, if they can be listed.
    pub fn listed(&self) -> Option<&[Json]> {
        match self {
            Self::Fixed(value) => Some(std::slice::from_ref(value)),
            Self::Grid(values) | Self::OneOf(values) => Some(values),
            _ => None,
        }
    }

    /// Its values, or one in its middle.
    pub fn examples(&self) -> Vec<Json> {
        match *self {
            Self::Uniform(scale, from, to) | Self::LogUniform(scale, from, to) => {
                vec![scale.value(from.midpoint(to))]
            }
            Self::Normal(scale, mean, _) => vec![scale.value(mean)],
            _ => self.listed().unwrap_or_default().to_vec(),
        }
    }

    /// A grid takes its own digit off the low end of `position`.
    pub fn value(&self, dice: &Dice, position: &mut u64) -> Json {
        match *self {
            Self::Fixed(ref value) => value.clone(),
            Self::Grid(ref values) => {
                let own = *position % values.len() as u64;
                *position /= values.len() as u64;
                values[own as usize].clone()
            }
            Self::OneOf(ref values) => values[dice.below(0, values.len() as u64) as usize].clone(),
            Self::Uniform(Scale::Whole, from, to) => {
                Scale::Whole.value((from + dice.share(0) * (to - from + 1.0)).floor())
            }
            Self::Uniform(scale, from, to) => scale.value(from + dice.share(0) * (to - from)),
            Self::LogUniform(scale, from, to) => {
                scale.value(from * libm::pow(to / from, dice.share(0)))
            }
            // Box and Muller's transform.
            Self::Normal(scale, mean, deviation) => {
                let radius = libm::sqrt(-2.0 * libm::log(1.0 - dice.share(0)));
                scale.value(
                    mean + deviation * radius * libm::cos(std::f64::consts::TAU * dice.share(1)),
                )
            }
            Self::Failures { .. } => Json::Null,
        }
    }
}

/// Two numbers, or two times.
fn figures(given: [Dynamic; 2]) -> Result<(Scale, f64, f64)> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Figures {
        Whole([i64; 2]),
        Real([f64; 2]),
        Time([String; 2]),
    }
    match Figures::deserialize(to_json(&Array::from(given).into())?) {
        Ok(Figures::Whole([first, second])) => Ok((Scale::Whole, first as f64, second as f64)),
        Ok(Figures::Real([first, second])) => Ok((Scale::Real, first, second)),
        Ok(Figures::Time([first, second])) => Ok((
            Scale::Time,
            parse_time(&first)? as f64,
            parse_time(&second)? as f64,
        )),
        Err(_) => Err(Error::new(
            "a distribution takes two numbers, or two times such as \"30 s\"",
        )),
    }
}

fn values(list: Array) -> Result<Vec<Json>> {
    if list.is_empty() {
        refuse!("the list of values is empty");
    }
    list.iter().map(to_json).collect()
}

pub fn register(engine: &mut Engine) {
    engine
        .register_type_with_name::<Spread>("Spread")
        .register_fn("grid", |list: Array| {
            throwing(|| Ok(Spread::Grid(values(list)?)))
        })
        .register_fn("one_of", |list: Array| {
            throwing(|| Ok(Spread::OneOf(values(list)?)))
        })
        .register_fn("any_failure", || Spread::Failures {
            under: None,
            is_grid: false,
        })
        .register_fn("any_failure", |under: &str| Spread::Failures {
            under: Some(under.into()),
            is_grid: false,
        })
        .register_fn("uniform", |from: Dynamic, to: Dynamic| {
            throwing(|| match figures([from, to])? {
                (scale, from, to) if from <= to => Ok(Spread::Uniform(scale, from, to)),
                _ => refuse!("`uniform` takes the least value first"),
            })
        })
        .register_fn("log_uniform", |from: Dynamic, to: Dynamic| {
            throwing(|| match figures([from, to])? {
                (scale, from, to) if 0.0 < from && from <= to => {
                    Ok(Spread::LogUniform(scale, from, to))
                }
                _ => refuse!("`log_uniform` takes two values above zero, the least first"),
            })
        })
        .register_fn("normal", |mean: Dynamic, deviation: Dynamic| {
            throwing(|| match figures([mean, deviation])? {
                (scale, mean, deviation @ 0.0..) => Ok(Spread::Normal(scale, mean, deviation)),
                _ => refuse!("a standard deviation cannot be negative"),
            })
        });
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The mean and the standard deviation of 20,000 draws, and their least and most.
    fn moments(spread: &Spread, map: fn(f64) -> f64) -> [f64; 4] {
        let all = Vec::from_iter((0..20_000).map(|seed| {
            map(spread
                .value(&Dice::new(seed, "x"), &mut 0)
                .as_f64()
                .unwrap())
        }));
        let mean = all.iter().sum::<f64>() / all.len() as f64;
        let variance = all.iter().map(|it| (it - mean).powi(2)).sum::<f64>() / all.len() as f64;
        [
            mean,
            variance.sqrt(),
            all.iter().copied().fold(f64::MAX, f64::min),
            all.iter().copied().fold(f64::MIN, f64::max),
        ]
    }

    #[test]
    fn each_distribution_has_its_moments() {
        let near = |found: &[f64], expected: &[f64]| {
            found
                .iter()
                .zip(expected)
                .all(|(a, b)| (a - b).abs() < 0.04)
        };
        assert!(near(
            &moments(&Spread::Normal(Scale::Real, 5.0, 2.0), |it| it),
            &[5.0, 2.0]
        ));
        assert!(near(
            &moments(&Spread::Uniform(Scale::Real, -1.0, 5.0), |it| it),
            &[2.0, 3_f64.sqrt(), -1.0, 5.0]
        ));
        assert!(near(
            &moments(&Spread::Uniform(Scale::Whole, 1.0, 6.0), |it| it),
            &[3.5, 1.708, 1.0, 6.0]
        ));
        assert!(near(
            &moments(&Spread::LogUniform(Scale::Real, 1.0, 1e6), f64::log10),
            &[3.0, 3_f64.sqrt(), 0.0, 6.0]
        ));
    }
}
