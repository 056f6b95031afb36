//! The readable report, JUnit XML, and the list of events.

use quick_xml::Reader;
use quick_xml::events::Event;

use crate::bench::{Bench, assert_says};

const SEQUENCE: &str = "A2030-100T12:00:00 POWER \"CAMERA\" \"ON\"\nR2 CAMERA_SHUTTER 500\n";

#[test]
fn the_readable_report_gives_date_clock_line_and_values() {
    let output = Bench::with(&[("a.seqn", SEQUENCE)]).run("validate galileo a.seqn");
    assert_eq!((output.status, &*output.err), (Some(1), ""));
    assert!(
        output
            .out
            .starts_with("FAIL: 1 violation; 2 of 2 commands executed\n")
    );
    let parts = [
        "CAMERA_WARMUP: the shutter is open",
        "a.seqn:2  CAMERA_SHUTTER 500",
        "from 2.067 s to 2.567 s; 2030-100T12:00:02.067, clock 00000000:21:1:0",
        "camera.powered = 1",
        "2         2.000         2.067  CAMERA_SHUTTER 500",
    ];
    assert_says(&output.out, &parts);
}

#[test]
fn junit_is_well_formed_whatever_the_text() {
    let rules = r#"never("<A & \"B\">", flag("camera.shutter"), #{ message: "]]> \x00\x1b[2J \uFFFF </failure>" });"#;
    let bench = Bench::with(&[("a&b.seqn", SEQUENCE), ("r.rhai", rules)]);
    let output = bench.run("validate galileo a&b.seqn --rules r.rhai --junit out.xml");
    let xml = bench.read("out.xml");
    for text in [&xml, &output.out] {
        assert!(
            !text.contains(|c: char| c.is_control() && c != '\n' || c == '\u{FFFF}'),
            "{text}"
        );
    }
    let (mut reader, mut cases, mut failed) = (Reader::from_str(&xml), Vec::new(), Vec::new());
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) if tag.starts_with("testcase") => {
                let name = tag.try_get_attribute("name").unwrap().unwrap();
                cases.push(
                    quick_xml::escape::unescape(&name.value)
                        .unwrap()
                        .into_owned(),
                );
            }
            Event::Start(tag) if tag.starts_with("failure") => failed.extend(cases.last().cloned()),
            Event::Eof => break,
            _ => {}
        }
    }
    assert_eq!(failed, ["<A & \"B\">", "CAMERA_WARMUP"]);
    assert_says(
        &xml,
        &[&format!("tests=\"{}\" failures=\"2\"", cases.len())],
    );
}

#[test]
fn events_list_commands_and_changes_in_time_order() {
    let bench = Bench::with(&[("=a.seqn", SEQUENCE)]);
    bench.validate("galileo =a.seqn --events out.csv");
    let rows: Vec<_> = csv::Reader::from_path(bench.path("out.csv"))
        .unwrap()
        .records()
        .map(Result::unwrap)
        .collect();
    assert!(
        rows.iter()
            .map(|row| row[0].parse::<f64>().unwrap())
            .is_sorted()
    );
    let said: Vec<_> = rows
        .iter()
        .map(|row| row.iter().skip(3).collect::<Vec<_>>().join("|"))
        .collect();
    let expected = [
        "command|POWER|\"CAMERA\" \"ON\"|'=a.seqn|1",
        "state|power.camera|1||",
        "state|power.watts|325||",
        "command|CAMERA_SHUTTER|500|'=a.seqn|2",
        "state|camera.shutter|1||",
        "state|camera.shutter|0||",
    ];
    assert_eq!(said, expected);
}

#[test]
fn the_report_lists_what_was_set_and_what_was_left_at_its_default() {
    let bench = Bench::with(&[("a.seqn", "R1 NO_OP")]);
    let line = "validate galileo a.seqn --poke recorder.tape=1200";
    let report: serde_json::Value =
        serde_json::from_str(&bench.run(&format!("{line} --json")).out).unwrap();
    let state = &report["starting_state"];
    assert_eq!(state["set"], serde_json::json!({ "recorder.tape": 1200.0 }));
    assert_eq!(state["defaults"]["platform.cone"], 90.0);
    assert_eq!(state["defaults"].get("recorder.tape"), None);
    let text = bench.run(&format!("{line} --report page.html")).out;
    assert_says(
        &text,
        &[
            "set      recorder.tape = 1200",
            "default  platform.clock = 0",
        ],
    );
    assert_says(
        &bench.read("page.html"),
        &["Set at the start", "recorder.tape = 1200"],
    );
}
