//! Times a snapshot of a craft with 256 MiB of RAM against one of a craft with 1 MiB.
//!
//! Both crafts have touched 1 MiB. Each case changes some of that between two snapshots. After
//! Criterion's figures, the benchmark prints how many times as long the large craft's snapshot
//! takes, which is to stay under 2.
//!
//! A *snapshot* is a copy in memory of an emulated craft's state, to which the craft can go back.

use std::time::{Duration, Instant};

use criterion::Criterion;
use flatsat::kernel::{Machine, Settings, Snapshot, Value};
use serde_json::json;

const MIB: usize = 1 << 20;

/// The bytes that change between two snapshots, for each case.
const CASES: [(&str, usize); 3] = [
    ("nothing changed", 0),
    ("4 KiB changed", 4_096),
    ("1 MiB changed", MIB),
];

/// The pairs of snapshots from which a ratio is taken. An unoptimised build only shows that the
/// benchmark works.
const PAIRS: usize = if cfg!(debug_assertions) { 1 } else { 101 };

struct Craft {
    machine: Machine,
    /// The last snapshot is kept, as a history would keep it.
    last_snapshot: Snapshot,
    /// The byte with which memory was last filled. It alternates between 1 and 2.
    fill_byte: u8,
}

impl Craft {
    fn new(ram_bytes: usize) -> Self {
        let mut machine = Machine::new(flatsat::built_in_kinds(), Settings::default());
        let options = json!({ "size": ram_bytes, "width": 32 });
        machine
            .create("ram", "ram", options.as_object().unwrap().clone())
            .unwrap();
        let last_snapshot = machine.snapshot();
        let mut craft = Self {
            machine,
            last_snapshot,
            fill_byte: 1,
        };
        // This touches the first 1 MiB.
        craft.time_snapshot(MIB);
        craft
    }

    /// Changes the first `changed_bytes` of the RAM, and gives the time that a snapshot then takes.
    fn time_snapshot(&mut self, changed_bytes: usize) -> Duration {
        self.fill_byte = if self.fill_byte == 1 { 2 } else { 1 };
        let contents = self.machine.handle("ram.data").unwrap();
        let items = vec![Value::from(self.fill_byte); changed_bytes];
        self.machine.poke(contents, Value::List(items)).unwrap();
        let start = Instant::now();
        let snapshot = self.machine.snapshot();
        let time = start.elapsed();
        self.last_snapshot = snapshot;
        time
    }
}

/// The median ratio of the large craft's time to the small one's, over snapshots taken in turn.
fn median_ratio(small: &mut Craft, large: &mut Craft, changed_bytes: usize) -> f64 {
    let mut ratios = Vec::new();
    for _ in 0..PAIRS {
        let small_time = small.time_snapshot(changed_bytes);
        ratios.push(
            large
                .time_snapshot(changed_bytes)
                .div_duration_f64(small_time),
        );
    }
    ratios.sort_by(f64::total_cmp);
    ratios[PAIRS / 2]
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    let mut small = Craft::new(MIB);
    let mut large = Craft::new(256 * MIB);
    for (case, changed_bytes) in CASES {
        let mut group = criterion.benchmark_group(format!("snapshot, {case}"));
        for (name, craft) in [("1 MiB", &mut small), ("256 MiB", &mut large)] {
            group.bench_function(name, |bencher| {
                bencher.iter_custom(|count| {
                    (0..count).map(|_| craft.time_snapshot(changed_bytes)).sum()
                });
            });
        }
        group.finish();
    }
    criterion.final_summary();
    for (case, changed_bytes) in CASES {
        let ratio = median_ratio(&mut small, &mut large, changed_bytes);
        println!("{case}: a snapshot of 256 MiB takes {ratio:.2} times as long as one of 1 MiB");
    }
}
