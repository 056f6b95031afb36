use std::fs::File;

use crate::{Bench, MESSAGES, Output};

#[test]
fn the_listing_decodes_each_message() {
    let listing = Bench::recorded().flatsat("bus dump a.c10").out;
    let lines: Vec<_> = listing
        .lines()
        .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect();
    assert_eq!(lines.len(), 1 + MESSAGES);
    for expected in [
        "2 B RT1/1 > BC x2 0C22 ~4.5 0800 0000 BEEF",
        "2 B RT1/1 > RT2/30 x2 13C2 0C22 ~4.5 0800 0000 BEEF ~11.0 1000",
        "2 A BC > RT2/4 x3 1083 0001 0002 0005 ~11.0 1008 (busy)",
        "2 A all mode 17 F811 0001",
        "2 A RT9/1 > BC x1 4C21 !message_error !response_timeout",
    ] {
        assert!(
            lines.iter().any(|line| line.ends_with(expected)),
            "{expected} is not in\n{listing}"
        );
    }
}

#[test]
fn filters_narrow_the_list() {
    let bench = Bench::recorded();
    for (filters, count) in [
        ("--channel 2,7", MESSAGES),
        ("--channel 3", 0),
        ("--bus b", 4 * 13),
        ("--terminal 31", 12 * 4),
        ("--terminal 1 --subaddress 1", 12 * 3),
        ("--terminal 1 --subaddress 30", 0),
        ("--errors --terminal 9", 12),
        ("--begin 69ms --end 209ms", 2 * 13),
        ("--begin 69ms --end 209ms", 2 * 13),
    ] {
        assert_eq!(
            bench.dump(&format!("a.c10 {filters}")).len(),
            count,
            "{filters}"
        );
    }
    bench
        .flatsat("bus dump a.c10 --begin 2s --end 1s")
        .ends(2, "--begin must be before --end");
}

#[test]
fn a_cut_or_damaged_recording_is_listed_with_a_warning() {
    let bench = Bench::recorded();
    let mut bytes = bench.read("a.c10");
    let end = bytes.len();
    bench.write("cut.c10", &bytes[..end - 1]);
    assert_eq!(
        bench
            .flatsat("bus dump cut.c10 --json")
            .ends(0, "cut off")
            .out
            .lines()
            .count(),
        MESSAGES - 13
    );
    bytes[30] ^= 1;
    bench.write("bad.c10", bytes);
    let output = bench.flatsat("bus dump bad.c10 --json");
    assert_eq!(
        output
            .ends(0, "damaged packet at byte 0 (wrong data checksum)")
            .out
            .lines()
            .count(),
        MESSAGES
    );
}

#[test]
fn what_is_no_recording_is_refused() {
    let bench = Bench::new();
    bench.write("empty.c10", "");
    bench
        .flatsat("bus dump empty.c10")
        .ends(2, "not a Chapter 10 recording");
    bench
        .flatsat("bus dump traffic.rhai")
        .ends(2, "not a Chapter 10 recording");
    bench
        .flatsat("bus dump missing.c10")
        .ends(2, "cannot read missing.c10");
}

#[test]
fn it_reads_standard_input_and_ends_quietly_on_a_closed_pipe() {
    let bench = Bench::recorded();
    let input = File::open(bench.0.path().join("a.c10")).unwrap();
    let piped = Output::from(bench.command("bus dump -").stdin(input).output().unwrap());
    assert_eq!(piped.ends(0, "").out, bench.flatsat("bus dump a.c10").out);

    bench.write("long.c10", bench.read("a.c10").repeat(100));
    let mut child = bench.command("bus dump long.c10 --json").spawn().unwrap();
    drop(child.stdout.take());
    Output::from(child.wait_with_output().unwrap()).ends(0, "");
}
