//! `--state`, `--uplink`, and clock kernels.

use sha2::{Digest, Sha256};

use crate::Folder;

const SHOW: &str = r#"at("1 s", || print(["power.heater_a", "recorder.mode", "recorder.tape", "platform.cone"].map(|it| peek(it))));"#;

#[test]
fn the_starting_state_comes_from_json_or_from_the_last_packets() {
    let state = r#"{"recorder": {"mode": "record", "tape": 100}, "power.recorder": true, "power.heater_a": 1, "platform.cone": 120}"#;
    let folder = Folder::with(&[("s.json", state), ("show.rhai", SHOW)]);
    let fly = |options| {
        folder.run(&format!(
            "validate galileo --for 3s --monitor show.rhai --state {options}"
        ))
    };
    fly("s.json --telemetry last.pkts").says(0, &[r#"[1, "record", 101.0, 120.0]"#]);
    // The first flight's last packet showed the tape at 102.9 s or so.
    fly("last.pkts").says(0, &[r#"[1, "record", 103."#, ", 120.0]"]);
}

#[test]
fn a_state_that_cannot_be_set_is_refused_by_line() {
    let folder = Folder::with(&[(
        "s.json",
        "{\n\"power.heater\": 1,\n\"power.watts\": 1,\n\"recorder\": {\n\"mode\": \"REWIND\"}}",
    )]);
    folder.run("validate galileo --for 1s --state s.json").says(
        2,
        &[
            "s.json:2",
            "heater_a",
            "s.json:3",
            "only be read",
            "s.json:5",
            "REWIND",
        ],
    );
    folder
        .run("validate galileo --for 1s --save-end end")
        .says(0, &[]);
    folder
        .run("validate galileo --for 1s --state end")
        .says(2, &["is a checkpoint", "--from"]);
}

#[test]
fn the_uplink_file_has_the_bytes_that_the_radio_sent_and_only_on_a_pass() {
    let listen = r#"on_change(["uplink.sent", "uplink.last_sent"], |seen| print(seen[1]));"#;
    let files = [
        ("a.seqn", &*"R1 NO_OP\n".repeat(3)),
        ("b.seqn", "R2 SAFE\nR2 SAFE"),
        ("bad.seqn", "R1 CAMERA_SHUTTER 5"),
        ("m.rhai", listen),
    ];
    let folder = Folder::with(&files);
    let output = folder.run("validate cassini a.seqn b.seqn --monitor m.rhai --uplink up.bin");
    let (sent, saved) = (
        Vec::from_iter(output.err.lines().map(|line| line.parse::<u8>().unwrap())),
        folder.read("up.bin"),
    );
    assert_eq!((saved.len(), &saved), (5 * 20, &sent));
    let sum: String = Sha256::digest(&saved)
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect();
    assert_eq!(
        folder.read("up.bin.sha256"),
        format!("{sum}  up.bin\n").into_bytes()
    );
    folder
        .run("validate cassini bad.seqn --uplink no.bin")
        .says(1, &["no.bin was not written"]);
    folder
        .run("validate cassini b.seqn --for 3s --uplink no.bin")
        .says(1, &["INCOMPLETE", "no.bin was not written"]);
    assert!(!folder.path().join("no.bin").exists());
}

const CRAFT: &str = r#"define_command("GO");
    mission(#{ epoch: "2030-001T00:00:00", clock_kernel: "clock.tsc",
        encode: |command| { print(`${command.partition}/${command.ticks}`); [] }, deliver: |command| command_executed(command.tag) });"#;

const KERNEL: &str = include_str!("../data/ground/clock.tsc");

#[test]
fn a_clock_kernel_gives_the_readings_that_spice_does() {
    // From `sce2s` of SPICE N0067.
    for (system, date, reading) in [
        (2, "2016-100T01:02:03.4", "1/0013436790.062"),
        (2, "2018-001T00:00:00", "1/0068038044.142"),
        (2, "2030-100T12:00:00.75", "2/0355321258.130"),
        (1, "2030-100T12:00:00.7521", "2/0355321258.131"),
    ] {
        let kernel = KERNEL.replace(
            "TIME_SYSTEM_99 = ( 2 )",
            &format!("TIME_SYSTEM_99 = ( {system} )"),
        );
        let kernel = kernel.replace('\n', if system == 1 { "\r" } else { "\r\n" });
        let folder = Folder::with(&[
            ("craft.rhai", CRAFT),
            ("clock.tsc", &kernel),
            ("a.seqn", &format!("A{date} GO")),
        ]);
        let output = folder.run("validate craft.rhai a.seqn --events e.csv");
        let (partition, fields) = reading.split_once('/').unwrap();
        let ticks = fields
            .split('.')
            .zip([256, 1])
            .map(|(field, size)| size * field.parse::<u64>().unwrap())
            .sum::<u64>();
        assert_eq!(output.err.trim(), format!("{partition}/{ticks}"));
        assert!(
            String::from_utf8(folder.read("e.csv"))
                .unwrap()
                .contains(reading)
        );
    }
}

#[test]
fn a_clock_is_read_before_1972_as_spice_does_and_never_below_zero() {
    let fly = |changes: &[(&str, &str)], date: &str| {
        let kernel = changes
            .iter()
            .fold(KERNEL.to_owned(), |kernel, (old, new)| {
                kernel.replace(old, new)
            });
        Folder::with(&[
            ("craft.rhai", CRAFT),
            ("clock.tsc", &kernel),
            ("a.seqn", &format!("A{date} GO")),
        ])
        .run("validate craft.rhai a.seqn")
    };
    // From `sce2s` of SPICE N0067. The clock counts two seconds across that midnight.
    let early = [("5.0E+08        1.0000001D0", "-9.0E+08 1.0")];
    assert_eq!(fly(&early, "1971-365T23:59:59").err.trim(), "1/4184330287");
    assert_eq!(fly(&early, "1972-001T00:00:00").err.trim(), "1/4184330799");

    fly(&[("( 2.56E+05,", "( -2.56E+10,")], "2016-100T01:02:03")
        .says(2, &["a.seqn:1", "would be negative"]);
    fly(
        &[("0.0        5.0E+08", "-1.0E+10 5.0E+08")],
        "2016-100T01:02:03",
    )
    .says(2, &["a.seqn:1", "first partition"]);
}

#[test]
fn a_kernel_may_have_dates_and_several_clocks() {
    let ticks = |kernel: &str, keys: &str| {
        let craft = CRAFT.replace("clock_kernel", &format!("{keys} clock_kernel"));
        Folder::with(&[
            ("craft.rhai", &craft),
            ("clock.tsc", kernel),
            ("a.seqn", "A2016-100T01:02:03.4 GO"),
        ])
        .run("validate craft.rhai a.seqn")
    };
    let (plain, both) = (
        ticks(KERNEL, "").err,
        KERNEL.to_owned() + &KERNEL.replace("_99", "_99001").replace("256 )", "65536 )"),
    );
    // 5e8 s after noon of 1 January 2000.
    for date in [
        "@05-NOV-2015-12:53:20.000",
        "@2015-Nov-5/12:53:20",
        "@2015-11-05T12:53:20",
    ] {
        assert_eq!(ticks(&KERNEL.replace("5.0E+08", date), "").err, plain);
    }
    assert_eq!(ticks(&both, "clock_id: -99,").err, plain);
    ticks(&both, "").says(2, &["`clock_id`", "99, 99001"]);
}

#[test]
fn a_kernel_or_a_date_that_does_not_fit_is_refused() {
    for (kernel, date, parts) in [
        (
            KERNEL.into(),
            "2001-001T00:00:00",
            ["a.seqn:1", "before the clock kernel begins"],
        ),
        (
            KERNEL.replace("TYPE_99 = ( 1 )", "TYPE_99 = ( 2 )"),
            "2030-001T00:00:00",
            ["clock.tsc:8", "only type"],
        ),
        (
            KERNEL.replace("1.0000001D0", "fast"),
            "2030-001T00:00:00",
            ["clock.tsc:16", "triples"],
        ),
        (
            "KPL/SCLK".into(),
            "2030-001T00:00:00",
            ["clock.tsc:1", "SCLK_DATA_TYPE_"],
        ),
    ] {
        let folder = Folder::with(&[
            ("craft.rhai", CRAFT),
            ("clock.tsc", &kernel),
            ("a.seqn", &format!("A{date} GO")),
        ]);
        folder.run("validate craft.rhai a.seqn").says(2, &parts);
    }
}

#[test]
fn no_result_replaces_a_file_that_the_flight_has_read() {
    let files = [
        ("a.seqn", "R1 @ACTIVATE(\"b\")"),
        ("lib/b.seqn", "R1 NO_OP"),
        ("s.json", "{}"),
        ("r.rhai", "import \"m\";"),
        ("m.rhai", ""),
    ];
    let (folder, flight) = (
        Folder::with(&files),
        "galileo a.seqn --library lib --state s.json --rules r.rhai --for 1s",
    );
    for result in [
        "validate --events lib/b.seqn",
        "validate --report s.json",
        "validate --junit m.rhai",
        "serve --telemetry s.json",
    ] {
        folder
            .run(&format!("{result} {flight}"))
            .says(2, &["is a source file"]);
    }
    assert!(
        files
            .iter()
            .all(|(name, text)| folder.read(name) == text.as_bytes())
    );
}

#[test]
fn the_uplink_file_is_of_the_times_as_written() {
    Folder::with(&[])
        .run("validate galileo a.seqn --uplink a.bin --jitter 1s..2s")
        .says(2, &["--uplink", "--jitter"]);
}
