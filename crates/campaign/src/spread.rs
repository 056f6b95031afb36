//! How an input of a campaign varies from run to run, and the script functions that say so.
//!
//! The serde form of these types is hashed into the campaign's identity, so it must not change.
//!
//! A campaign's *identity* is a hash of everything that decides its results, by which stored
//! results are matched to it. A change of that form would leave existing results unusable.

use flatsat_base::time::{MICROSECOND, parse_time, time_as_argument};
use flatsat_base::{Result, refuse};
use flatsat_executive::{throwing, to_json};
use rhai::{Array, Dynamic, Engine};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::random::RandomNumbers;

/// The type of a distribution's values.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
pub enum ValueKind {
    #[serde(rename = "Whole")]
    Integer,
    Real,
    /// The distribution's parameters are in nanoseconds, and its values are text such as `1.5s`.
    Time,
}

impl ValueKind {
    /// Rounds a drawn number to a value of this kind. A time is rounded to microseconds.
    pub fn value(self, number: f64) -> Json {
        match self {
            Self::Integer => (number.round() as i64).into(),
            Self::Real => number.into(),
            Self::Time => {
                let microseconds = (number / MICROSECOND as f64).round();
                time_as_argument((microseconds * MICROSECOND as f64) as i64).into()
            }
        }
    }
}

/// The values that one input takes over the runs of a campaign.
#[derive(Clone, Serialize)]
pub enum Spread {
    /// The same value in every run.
    Fixed(Json),
    /// Each value in turn, combined with each value of every other grid.
    Grid(Vec<Json>),
    /// One of the values, drawn at random.
    OneOf(Vec<Json>),
    /// A uniform distribution, with its lower and its upper bound.
    Uniform(ValueKind, f64, f64),
    /// A normal distribution, with its mean and its standard deviation.
    Normal(ValueKind, f64, f64),
    /// A distribution whose logarithm is uniform, with its lower and its upper bound.
    LogUniform(ValueKind, f64, f64),
    /// The failure modes that the craft declares. Once the craft has been built, this is replaced
    /// by a `Grid` or a `OneOf` of their names.
    Failures {
        /// The element or assembly whose modes are meant, or `None` for the whole craft.
        under: Option<String>,
        is_grid: bool,
    },
}

impl Spread {
    /// Reads a script's value. A value that is not a spread is the same in every run.
    pub fn read(value: Dynamic) -> Result<Self> {
        match value.flatten().try_cast_result() {
            Ok(spread) => Ok(spread),
            Err(plain_value) => Ok(Self::Fixed(to_json(&plain_value)?)),
        }
    }

    /// Whether the value depends on the seed, and not only on the run's number.
    pub fn is_random(&self) -> bool {
        !matches!(self, Self::Fixed(_) | Self::Grid(_))
    }

    /// All the possible values, or `None` for a distribution.
    pub fn listed_values(&self) -> Option<&[Json]> {
        match self {
            Self::Fixed(value) => Some(std::slice::from_ref(value)),
            Self::Grid(values) | Self::OneOf(values) => Some(values),
            _ => None,
        }
    }

    /// Values with which to check a campaign before it is flown: all the listed values, or one
    /// from the middle of a distribution.
    pub fn examples(&self) -> Vec<Json> {
        match *self {
            Self::Uniform(kind, low, high) | Self::LogUniform(kind, low, high) => {
                vec![kind.value(low.midpoint(high))]
            }
            Self::Normal(kind, mean, _) => vec![kind.value(mean)],
            _ => self.listed_values().unwrap_or_default().to_vec(),
        }
    }

    /// The first of the [examples](Self::examples).
    pub fn first_example(&self) -> Json {
        self.examples().into_iter().next().unwrap_or_default()
    }

    /// The value for one run. `random` holds several numbers, which are picked by index.
    ///
    /// `grid_position` starts as the run's number, and is read as a number with one digit for each
    /// grid of the campaign. A grid removes the lowest digit, and uses it as its index.
    pub fn draw(&self, random: &RandomNumbers, grid_position: &mut u64) -> Json {
        match *self {
            Self::Fixed(ref value) => value.clone(),
            Self::Grid(ref values) => {
                let index = *grid_position % values.len() as u64;
                *grid_position /= values.len() as u64;
                values[index as usize].clone()
            }
            Self::OneOf(ref values) => {
                let index = random.below(0, values.len() as u64);
                values[index as usize].clone()
            }
            Self::Uniform(ValueKind::Integer, low, high) => {
                let number = low + random.fraction(0) * (high - low + 1.0);
                ValueKind::Integer.value(number.floor())
            }
            Self::Uniform(kind, low, high) => kind.value(low + random.fraction(0) * (high - low)),
            Self::LogUniform(kind, low, high) => {
                kind.value(low * libm::pow(high / low, random.fraction(0)))
            }
            Self::Normal(kind, mean, deviation) => {
                // The Box-Muller transform.
                let radius = libm::sqrt(-2.0 * libm::log(1.0 - random.fraction(0)));
                let angle = std::f64::consts::TAU * random.fraction(1);
                kind.value(mean + deviation * radius * libm::cos(angle))
            }
            Self::Failures { .. } => Json::Null,
        }
    }
}

/// Reads the two parameters of a distribution, which are two numbers or two times.
fn read_parameters(first: Dynamic, second: Dynamic) -> Result<(ValueKind, [f64; 2])> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Parameters {
        Integers([i64; 2]),
        Reals([f64; 2]),
        Times([String; 2]),
    }

    let both = Dynamic::from(vec![first, second]);
    match Parameters::deserialize(to_json(&both)?) {
        Ok(Parameters::Integers(integers)) => {
            Ok((ValueKind::Integer, integers.map(|integer| integer as f64)))
        }
        Ok(Parameters::Reals(reals)) => Ok((ValueKind::Real, reals)),
        Ok(Parameters::Times([first, second])) => {
            let nanoseconds = [parse_time(&first)? as f64, parse_time(&second)? as f64];
            Ok((ValueKind::Time, nanoseconds))
        }
        Err(_) => refuse!("a distribution takes two numbers, or two times such as \"30 s\""),
    }
}

fn read_values(list: &Array) -> Result<Vec<Json>> {
    if list.is_empty() {
        refuse!("the list of values is empty");
    }
    list.iter().map(to_json).collect()
}

fn grid(list: Array) -> Result<Spread> {
    Ok(Spread::Grid(read_values(&list)?))
}

fn one_of(list: Array) -> Result<Spread> {
    Ok(Spread::OneOf(read_values(&list)?))
}

fn any_failure(under: Option<&str>) -> Spread {
    Spread::Failures {
        under: under.map(String::from),
        is_grid: false,
    }
}

fn uniform(low: Dynamic, high: Dynamic) -> Result<Spread> {
    match read_parameters(low, high)? {
        (kind, [low, high]) if low <= high => Ok(Spread::Uniform(kind, low, high)),
        _ => refuse!("`uniform` takes the least value first"),
    }
}

fn log_uniform(low: Dynamic, high: Dynamic) -> Result<Spread> {
    match read_parameters(low, high)? {
        (kind, [low, high]) if 0.0 < low && low <= high => Ok(Spread::LogUniform(kind, low, high)),
        _ => refuse!("`log_uniform` takes two values above zero, the least first"),
    }
}

fn normal(mean: Dynamic, deviation: Dynamic) -> Result<Spread> {
    match read_parameters(mean, deviation)? {
        (kind, [mean, deviation]) if deviation >= 0.0 => Ok(Spread::Normal(kind, mean, deviation)),
        _ => refuse!("a standard deviation cannot be negative"),
    }
}

/// Registers the script functions that make spreads.
pub fn register(engine: &mut Engine) {
    engine
        .register_type_with_name::<Spread>("Spread")
        .register_fn("grid", |list: Array| throwing(|| grid(list)))
        .register_fn("one_of", |list: Array| throwing(|| one_of(list)))
        .register_fn("any_failure", || any_failure(None))
        .register_fn("any_failure", |under: &str| any_failure(Some(under)))
        .register_fn("uniform", |low: Dynamic, high: Dynamic| {
            throwing(|| uniform(low, high))
        })
        .register_fn("log_uniform", |low: Dynamic, high: Dynamic| {
            throwing(|| log_uniform(low, high))
        })
        .register_fn("normal", |mean: Dynamic, deviation: Dynamic| {
            throwing(|| normal(mean, deviation))
        });
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(spread: &Spread) -> Vec<f64> {
        let draw = |seed| spread.draw(&RandomNumbers::new(seed, "x"), &mut 0);
        (0..20_000)
            .map(|seed| draw(seed).as_f64().unwrap())
            .collect()
    }

    /// The tolerance is about three standard errors of the mean of 20,000 draws.
    #[track_caller]
    fn assert_near(found: f64, expected: f64) {
        assert!((found - expected).abs() < 0.04, "{found} is not {expected}");
    }

    #[track_caller]
    fn assert_mean_and_deviation(values: &[f64], expected_mean: f64, expected_deviation: f64) {
        let count = values.len() as f64;
        let mean = values.iter().sum::<f64>() / count;
        let squares = values.iter().map(|value| (value - mean).powi(2));
        assert_near(mean, expected_mean);
        assert_near((squares.sum::<f64>() / count).sqrt(), expected_deviation);
    }

    #[track_caller]
    fn assert_range(values: &[f64], low: f64, high: f64) {
        assert_near(values.iter().copied().fold(f64::MAX, f64::min), low);
        assert_near(values.iter().copied().fold(f64::MIN, f64::max), high);
    }

    #[test]
    fn a_normal_distribution_has_its_mean_and_deviation() {
        let values = sample(&Spread::Normal(ValueKind::Real, 5.0, 2.0));
        assert_mean_and_deviation(&values, 5.0, 2.0);
    }

    #[test]
    fn uniform_reals_fill_their_range_evenly() {
        let values = sample(&Spread::Uniform(ValueKind::Real, -1.0, 5.0));
        // A uniform distribution's deviation is its width over the square root of 12.
        assert_mean_and_deviation(&values, 2.0, 6.0 / 12_f64.sqrt());
        assert_range(&values, -1.0, 5.0);
    }

    #[test]
    fn uniform_integers_include_both_bounds() {
        let values = sample(&Spread::Uniform(ValueKind::Integer, 1.0, 6.0));
        // This is a die, whose variance is (6² - 1) / 12.
        assert_mean_and_deviation(&values, 3.5, (35.0_f64 / 12.0).sqrt());
        assert_range(&values, 1.0, 6.0);
    }

    #[test]
    fn a_log_uniform_distribution_has_uniform_logarithms() {
        let values = sample(&Spread::LogUniform(ValueKind::Real, 1.0, 1e6));
        let logarithms: Vec<f64> = values.into_iter().map(f64::log10).collect();
        assert_mean_and_deviation(&logarithms, 3.0, 6.0 / 12_f64.sqrt());
        assert_range(&logarithms, 0.0, 6.0);
    }
}
