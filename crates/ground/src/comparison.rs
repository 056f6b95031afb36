//! Two files of packets, compared parameter by parameter.

use std::collections::{BTreeMap, VecDeque};
use std::fmt;

use serde::Serialize;
use serde_json::Value as Json;

use flatsat_base::files::hexadecimal;
use flatsat_base::refuse;
use flatsat_base::{Error, Result};
use flatsat_formats::packets::{HEADER, apid, sequence_count};
use flatsat_formats::text::{printable, shown};
use flatsat_formats::xtce::Xtce;
use flatsat_formats::xtce::reading::{Reading, field_name};

/// Values that may wait for their counterparts in the other file.
const MAX_WAITING: usize = 1_000_000;

/// What stands for the parameters of a packet that cannot be decoded. Its value is the packet's data.
const UNDECODED: &str = "UNDECODED";

/// How far the parameters whose names fit a pattern may differ.
#[derive(Clone)]
pub struct Tolerance {
    /// `*` stands for any characters.
    pub pattern: String,
    /// Infinite for a parameter that is ignored.
    pub size: f64,
    /// The size is a share of the larger value.
    pub is_relative: bool,
}

impl std::str::FromStr for Tolerance {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (pattern, size) = text.rsplit_once('=').unwrap_or(("*", text));
        let (number, divisor) = size
            .trim()
            .strip_suffix('%')
            .map_or((size, 1.0), |share| (share, 100.0));
        match number.trim().parse::<f64>() {
            Ok(size) if size >= 0.0 => Ok(Self {
                pattern: pattern.trim().into(),
                size: size / divisor,
                is_relative: divisor != 1.0,
            }),
            _ => refuse!(
                "a tolerance is NAME=NUMBER or NAME=NUMBER%, not `{}`",
                shown(text)
            ),
        }
    }
}

impl Tolerance {
    fn fits(&self, name: &str) -> bool {
        wildmatch::WildMatch::new(&self.pattern).matches(name)
    }
}

#[derive(Serialize)]
struct Difference {
    /// Pairs of packets in which it differs.
    count: u64,
    /// Of numbers.
    largest: Option<f64>,
    /// Of the first such pair.
    apid: u16,
    sequence_count: u16,
    values: [Json; 2],
}

#[derive(Default, Serialize)]
pub struct Comparison {
    pub same: bool,
    pairs: u64,
    /// For each file and APID, its packets that have no counterpart.
    unpaired: [BTreeMap<u16, u64>; 2],
    differences: BTreeMap<String, Difference>,
}

struct Decoded {
    apid: u16,
    count: u16,
    values: BTreeMap<String, Json>,
}

impl Decoded {
    /// In values, of which a long text counts as several.
    fn weight(&self) -> usize {
        1 + self
            .values
            .values()
            .map(|value| 1 + value.as_str().map_or(0, str::len) / 128)
            .sum::<usize>()
    }
}

/// The packets of one APID are paired in their order or, with `by_count`, by their sequence counts.
pub fn compare(
    xtce: &Xtce,
    files: &mut [Reading; 2],
    tolerances: &[Tolerance],
    by_count: bool,
) -> Result<Comparison> {
    let names = || {
        xtce.parameters
            .iter()
            .map(|parameter| parameter.name.as_str())
            .chain([UNDECODED])
    };
    let idle = tolerances
        .iter()
        .filter(|tolerance| !names().any(|name| tolerance.fits(name)));
    Error::gather(
        idle.map(|tolerance| Error::unknown("parameter", &shown(&tolerance.pattern), names())),
    )?;
    let (mut comparison, mut waiting) = (
        Comparison::default(),
        BTreeMap::<u16, [VecDeque<Decoded>; 2]>::new(),
    );
    let (mut is_over, mut held) = ([false; 2], [0_usize; 2]);
    while is_over != [true; 2] {
        // The file that has fewer waiting is behind.
        let side = usize::from(is_over[0] || !is_over[1] && held[1] < held[0]);
        let next = files[side].find(|bytes, packet| {
            let values = match packet {
                Some(packet) => {
                    BTreeMap::from_iter(packet.fields.iter().enumerate().map(|(at, (_, field))| {
                        (
                            field_name(xtce, packet, at).into(),
                            serde_json::to_value(&field.value).unwrap_or_default(),
                        )
                    }))
                }
                None => [(UNDECODED.into(), hexadecimal(&bytes[HEADER..]).into())].into(),
            };
            Some(Decoded {
                apid: apid(bytes),
                count: sequence_count(bytes),
                values,
            })
        });
        let Some(packet) = next? else {
            is_over[side] = true;
            continue;
        };
        let queues = waiting.entry(packet.apid).or_default();
        held[side] += packet.weight();
        queues[side].push_back(packet);
        while let [Some(first), Some(second)] = queues.each_ref().map(VecDeque::front) {
            let lead = if by_count {
                first.count.wrapping_sub(second.count) & 0x3FFF
            } else {
                0
            };
            if lead == 0 {
                comparison.add_pair(first, second, tolerances);
            }
            for side in [0, 1]
                .into_iter()
                .filter(|&side| lead == 0 || (lead < 0x2000) == (side == 1))
            {
                held[side] -= comparison.take(&mut queues[side], side, lead != 0);
            }
        }
        // It will find no counterpart, or none within reach.
        if is_over[1 - side] || held[side] > MAX_WAITING {
            held[side] -= comparison.take(&mut queues[side], side, true);
        }
    }
    for (side, queue) in waiting
        .values_mut()
        .flat_map(|queues| queues.iter_mut().enumerate())
    {
        while comparison.take(queue, side, true) > 0 {}
    }
    comparison.same =
        comparison.differences.is_empty() && comparison.unpaired.iter().all(BTreeMap::is_empty);
    Ok(comparison)
}

/// `None` where they agree, and otherwise how far apart they are, if they are numbers.
fn distance(a: &Json, b: &Json, tolerance: Option<&Tolerance>) -> Option<Option<f64>> {
    let worst = |parts: &mut dyn Iterator<Item = (&Json, &Json)>| {
        parts
            .filter_map(|(a, b)| distance(a, b, tolerance))
            .reduce(|a, b| a.zip(b).map(|(a, b)| a.max(b)))
    };
    match (a, b, a.as_f64().zip(b.as_f64())) {
        _ if a == b || tolerance.is_some_and(|tolerance| tolerance.size.is_infinite()) => None,
        (.., Some((a, b))) => {
            let allowed = tolerance.map(|it| {
                it.size
                    * if it.is_relative {
                        a.abs().max(b.abs())
                    } else {
                        1.0
                    }
            });
            Some(Some((a - b).abs()))
                .filter(|_| allowed.is_none_or(|allowed| (a - b).abs() > allowed))
        }
        (Json::Array(a), Json::Array(b), _) if a.len() == b.len() => worst(&mut a.iter().zip(b)),
        (Json::Object(a), Json::Object(b), _) if a.keys().eq(b.keys()) => {
            worst(&mut a.values().zip(b.values()))
        }
        _ => Some(None),
    }
}

impl Comparison {
    /// Takes a queue's first packet, and gives its weight.
    fn take(&mut self, queue: &mut VecDeque<Decoded>, side: usize, is_unpaired: bool) -> usize {
        let Some(packet) = queue.pop_front() else {
            return 0;
        };
        if is_unpaired {
            *self.unpaired[side].entry(packet.apid).or_default() += 1;
        }
        packet.weight()
    }

    fn add_pair(&mut self, first: &Decoded, second: &Decoded, tolerances: &[Tolerance]) {
        self.pairs += 1;
        for name in first.values.keys().chain(
            second
                .values
                .keys()
                .filter(|name| !first.values.contains_key(*name)),
        ) {
            let [a, b] =
                [first, second].map(|packet| packet.values.get(name).unwrap_or(&Json::Null));
            let tolerance = || {
                tolerances
                    .iter()
                    .rev()
                    .find(|tolerance| tolerance.fits(name))
            };
            let Some(size) = Some((a, b))
                .filter(|_| a != b)
                .and_then(|(a, b)| distance(a, b, tolerance()))
            else {
                continue;
            };
            let new = || Difference {
                count: 0,
                largest: size,
                apid: first.apid,
                sequence_count: first.count,
                values: [a.clone(), b.clone()],
            };
            let difference = self.differences.entry(name.clone()).or_insert_with(new);
            difference.count += 1;
            difference.largest = difference.largest.zip(size).map(|(a, b)| a.max(b));
        }
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "{}: {} pairs of packets",
            if self.same { "SAME" } else { "DIFFERENT" },
            self.pairs
        )?;
        for (file, unpaired) in ["first", "second"].iter().zip(&self.unpaired) {
            unpaired.iter().try_for_each(|(apid, count)| {
                writeln!(
                    f,
                    "  {count} packet(s) of APID {apid} are only in the {file} file"
                )
            })?;
        }
        for (
            name,
            Difference {
                count,
                largest,
                apid,
                sequence_count,
                values,
            },
        ) in &self.differences
        {
            let [a, b] = values.each_ref().map(|value| shown(&value.to_string()));
            let size = largest
                .map(|size| format!(", by up to {size}"))
                .unwrap_or_default();
            writeln!(
                f,
                "  {}: in {count}{size}; first {a} and {b}, at APID {apid} count {sequence_count}",
                printable(name)
            )?;
        }
        Ok(())
    }
}
