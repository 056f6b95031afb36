//! `flatsat validate`, start-up included, with a command every 15 s. An element of throughput is a simulated second.

use std::process::{Command, Stdio};

use criterion::{Criterion, Throughput};

use crate::observations::sequence;

pub fn bench(criterion: &mut Criterion) {
    for (craft, scrub, minutes) in
        [("galileo", false, 30), ("galileo", true, 3), ("cassini", false, 15), ("cassini", true, 2)]
    {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, sequence(minutes)).unwrap();
        let mut group = criterion.benchmark_group(format!("validate/{craft}/{}", if scrub { "busy" } else { "idle" }));
        group.throughput(Throughput::Elements(60 * minutes as u64));
        for threads in ["1", "2"] {
            let mut command = Command::new(env!("CARGO_BIN_EXE_flatsat"));
            command.args(["validate", craft]).arg(file.path()).stdout(Stdio::null());
            command.args(["--threads", threads, "--set", &format!("scrub={scrub}")]);
            group.bench_function(format!("{threads} threads"), |bencher| {
                bencher.iter(|| assert!(command.status().unwrap().success()))
            });
        }
    }
}
