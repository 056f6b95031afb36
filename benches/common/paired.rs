//! Paired timing: the cases of a comparison take turns, and each is divided by the first case's
//! time in the same round. A host whose speed drifts then treats all cases alike.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

const ROUNDS: usize = 21;

/// One piece of work whose wall-clock time is compared with that of others.
pub struct Case<'a> {
    name: &'a str,
    work: Box<dyn FnMut() + 'a>,
}

impl<'a> Case<'a> {
    pub fn new(name: &'a str, work: impl FnMut() + 'a) -> Self {
        let work = Box::new(work);
        Self { name, work }
    }
}

/// Prints the median and the quartiles of each case's time divided by the first case's.
pub fn compare(heading: &str, mut cases: Vec<Case>) {
    let mut seconds_by_case = vec![Vec::new(); cases.len()];
    let mut order: Vec<usize> = (0..cases.len()).collect();
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for _ in 0..ROUNDS {
        // Each case inherits the caches and clock speed that the last one left, so shuffle them.
        order.sort_by_cached_key(|_| random.next_u32());
        for &index in &order {
            let start = Instant::now();
            (cases[index].work)();
            seconds_by_case[index].push(start.elapsed().as_secs_f64());
        }
    }

    println!("{heading}, against {}", cases[0].name);
    let baseline = &seconds_by_case[0];
    for (case, seconds) in cases.iter().zip(&seconds_by_case).skip(1) {
        let mut ratios: Vec<f64> = (0..ROUNDS)
            .map(|round| seconds[round] / baseline[round])
            .collect();
        ratios.sort_by(f64::total_cmp);
        let [low, median, high] = [1, 2, 3].map(|quarter| ratios[quarter * ROUNDS / 4]);
        println!("  {median:.2} ({low:.2} to {high:.2})  {}", case.name);
    }
}

/// A command that runs Flatsat in `folder`, with the words of `arguments`, and drops its output.
pub fn flatsat(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_flatsat"));
    command
        .args(arguments.split_whitespace())
        .current_dir(folder)
        .stdout(Stdio::null());
    command
}
