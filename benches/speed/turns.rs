//! Ratios of cases that take turns, so that a host whose speed swings treats all alike.

use std::process::{Command, Stdio};
use std::time::Instant;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

const TURNS: usize = 21;

pub type Case<'a> = (&'a str, Box<dyn FnMut() + 'a>);

/// Prints the median and the quartiles of each case's time over the first's.
pub fn compare(heading: &str, mut cases: Vec<Case>) {
    let mut times = vec![Vec::new(); cases.len()];
    let (mut order, mut dice) = (Vec::from_iter(0..cases.len()), ChaCha8Rng::seed_from_u64(1));
    for _ in 0..TURNS {
        // A case leaves the caches and the cores' clocks to the next.
        order.sort_by_cached_key(|_| dice.next_u32());
        for &case in &order {
            let start = Instant::now();
            (cases[case].1)();
            times[case].push(start.elapsed().as_secs_f64());
        }
    }
    println!("{heading}, against {}", cases[0].0);
    for ((name, _), own) in cases.iter().zip(&times).skip(1) {
        let mut ratios = Vec::from_iter(own.iter().zip(&times[0]).map(|(own, first)| own / first));
        ratios.sort_by(f64::total_cmp);
        let [low, median, high] = [1, 2, 3].map(|quarter| ratios[quarter * TURNS / 4]);
        println!("  {median:.2} ({low:.2} to {high:.2})  {name}");
    }
}

pub fn flatsat(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_flatsat"));
    command.args(arguments).stdout(Stdio::null());
    command
}
