use crate::{BUS, Bench, MESSAGES};

const SEND: &str = r#"bus_send("bc", #{ terminal: 31, mode: 1 }); run_for("1 ms");"#;

#[test]
fn a_recording_holds_what_the_bus_logged() {
    let bench = Bench::new();
    let log = bench.flatsat("run traffic.rhai --record a.c10").out;
    let as_logged = |message: &serde_json::Value| {
        let items = |name: &str| message[name].as_array().unwrap().iter();
        let words: String = items("words")
            .map(|word| format!(" {:04X}", word.as_u64().unwrap()))
            .collect();
        let errors: String = items("errors")
            .skip(1)
            .map(|error| format!(" {}", error.as_str().unwrap()))
            .collect();
        format!(
            "{:.9} bus {}{words}{errors}\n",
            message["rtc"].as_f64().unwrap() / 1e7,
            message["bus"].as_str().unwrap()
        )
    };
    assert_eq!(log.lines().count(), MESSAGES);
    assert_eq!(
        bench
            .dump("a.c10")
            .iter()
            .map(as_logged)
            .collect::<String>(),
        log
    );
}

#[test]
fn recording_changes_no_digest_and_threads_change_no_recording() {
    let (bench, script) = (
        Bench::recorded(),
        format!("{} print(digest());", include_str!("traffic.rhai")),
    );
    let recorded = bench.run(&script, "--record b.c10 --threads 2 --slice 90us");
    assert_eq!(
        recorded.ends(0, "").out,
        bench.run(&script, "--threads 1").out
    );
    assert_eq!(bench.read("a.c10"), bench.read("b.c10"));
}

#[test]
fn a_script_chooses_buses_and_the_option_takes_all_even_late_ones() {
    let script = format!(
        r#"BUS {SEND}
        create("mil1553_bus", "late"); create("mil1553_controller", "other"); splice("late.stubs", "other.bus");
        record_bus("late", "one.c10"); record_bus(["late", "bus"], "both.c10");
        for id in 0..9 {{ remove_monitor(id); }}
        bus_send("other", #{{ terminal: 31, mode: 1 }}); bus_send("other", #{{ terminal: 31, mode: 1 }}); {SEND}"#
    );
    let bench = Bench::new();
    bench.run(&script, "--record all.c10").ends(0, "");
    let channels = |file| {
        Vec::from_iter(
            bench
                .dump(file)
                .iter()
                .map(|message| message["channel"].as_u64().unwrap()),
        )
    };
    assert_eq!(
        ["one.c10", "both.c10", "all.c10"].map(channels),
        [vec![2, 2], vec![2, 2, 3], vec![2, 2, 3, 3]]
    );
}

#[test]
fn it_is_finished_after_an_error_or_a_halt() {
    let bench = Bench::new();
    bench
        .run(
            &format!("BUS {SEND} assert(false, `broken`);"),
            "--record a.c10",
        )
        .ends(1, "broken");
    bench
        .run(
            &format!(r#"BUS on_change("bus.messages", |n| halt()); {SEND}"#),
            "--record b.c10",
        )
        .ends(0, "halted");
    assert_eq!(
        [bench.dump("a.c10").len(), bench.dump("b.c10").len()],
        [1, 1]
    );
}

#[cfg(unix)]
#[test]
fn it_gets_its_name_only_when_whole_even_after_an_interrupt() {
    use std::io::{BufRead, BufReader};
    let bench = Bench::new();
    bench.write(
        "a.rhai",
        format!("{BUS} {SEND} print(1); loop {{ {SEND} }}"),
    );
    let mut child = bench.command("run a.rhai --record a.c10").spawn().unwrap();
    BufReader::new(child.stdout.as_mut().unwrap())
        .read_line(&mut String::new())
        .unwrap();
    let was_there = bench.0.path().join("a.c10").exists();
    std::process::Command::new("sh")
        .args(["-c", &format!("kill -INT {}", child.id())])
        .status()
        .unwrap();
    crate::Output::from(child.wait_with_output().unwrap()).ends(1, "interrupted");
    assert!(!was_there && !bench.dump("a.c10").is_empty());
}

#[test]
fn validate_records_too() {
    let bench = Bench::new();
    bench.write(
        "bus.rhai",
        format!(r#"{BUS} at("1 ms", || bus_send("bc", #{{ terminal: 31, mode: 1 }}));"#),
    );
    assert_eq!(
        bench
            .flatsat("validate galileo --for 1s --monitor bus.rhai --record a.c10")
            .status,
        0
    );
    assert_eq!(bench.dump("a.c10").len(), 1);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_reported() {
    let bench = Bench::new();
    for count in [1, 2_000] {
        bench
            .run(
                &format!("BUS for n in 0..{count} {{ {SEND} }}"),
                "--record /dev/full",
            )
            .ends(2, "cannot write /dev/full");
    }
}

#[test]
fn misuse_is_refused_and_spoils_no_file() {
    let bench = Bench::recorded();
    let before = bench.read("a.c10");
    for (script, options, message) in [
        ("BUS", "--record traffic.rhai", "will not be overwritten"),
        ("BUS", "--record no/a.c10", "cannot write no/a.c10"),
        ("run_for(1);", "--record a.c10", "nothing to record"),
        (r#"BUS record_bus("bc", "b.c10");"#, "", "not a mil1553_bus"),
        (r#"BUS record_bus([], "b.c10");"#, "", "at least one bus"),
        (
            r#"BUS record_bus("bus", "b.c10");"#,
            "--record b.c10",
            "two outputs",
        ),
        (
            r#"BUS create("mil1553_replay", "r", #{ file: "a.c10" }); run_for(1);"#,
            "--record a.c10",
            "source file",
        ),
        (
            r#"BUS record_bus("bus", "a.c10"); create("mil1553_replay", "r", #{ file: "a.c10" });"#,
            "",
            "source file",
        ),
    ] {
        bench.run(script, options).ends(2, message);
    }
    assert_eq!(bench.read("a.c10"), before);
    assert_eq!(std::fs::read_dir(&bench.0).unwrap().count(), 3);
}
