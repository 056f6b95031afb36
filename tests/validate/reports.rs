//! Tests a flight's outputs: the readable report, JUnit XML, and the CSV list of events.
//!
//! A *flight* is a run of `flatsat validate`. In a sequence, `A` gives a date, and `R2` is 2 s
//! after the step above. The *starting state* is the values of the craft's variables when the
//! sequence starts. A `Bench` is a scratch folder in which the binary runs.

use quick_xml::Reader;
use quick_xml::events::Event as XmlEvent;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::bench::{Bench, assert_says};

/// An exposure with a camera that has not warmed up.
const SEQUENCE: &str = r#"A2030-100T12:00:00 POWER "CAMERA" "ON"
R2 CAMERA_SHUTTER 500"#;

#[test]
fn the_readable_report_gives_date_clock_line_and_values() {
    let output = Bench::with(&[("a.seqn", SEQUENCE)]).run("validate galileo a.seqn");
    assert_eq!(output.status, Some(1));
    assert_eq!(output.stderr, "");
    assert_eq!(
        output.stdout.lines().next(),
        Some("FAIL: 1 violation; 2 of 2 commands executed")
    );
    // The exposure is due at 2 s, and begins in the next real-time interrupt, 1/15 s later.
    let parts = [
        "CAMERA_WARMUP: the shutter is open",
        "a.seqn:2  CAMERA_SHUTTER 500",
        "from 2.067 s to 2.567 s; 2030-100T12:00:02.067, clock 00000000:21:1:0",
        "camera.powered = 1",
        "2         2.000         2.067  CAMERA_SHUTTER 500",
    ];
    assert_says(&output.stdout, &parts);
}

/// The names of the test cases in a JUnit file.
#[derive(Default)]
struct TestCases {
    all: Vec<String>,
    failed: Vec<String>,
}

/// Reads a JUnit file, which must be well-formed XML.
fn read_junit(xml: &str) -> TestCases {
    let mut reader = Reader::from_str(xml);
    let mut cases = TestCases::default();
    loop {
        match reader.read_event().unwrap() {
            XmlEvent::Start(tag) if tag.starts_with("testcase") => {
                let attribute = tag.try_get_attribute("name").unwrap().unwrap();
                let name = quick_xml::escape::unescape(&attribute.value).unwrap();
                cases.all.push(name.into_owned());
            }
            XmlEvent::Start(tag) if tag.starts_with("failure") => {
                cases.failed.push(cases.all.last().unwrap().clone());
            }
            XmlEvent::Eof => return cases,
            _ => {}
        }
    }
}

/// Returns whether XML forbids a character, or a terminal might act on it.
fn is_unprintable(character: char) -> bool {
    (character.is_control() && character != '\n') || character == '\u{FFFF}'
}

#[test]
fn junit_is_well_formed_whatever_the_text() {
    let rules = r#"never("<A & \"B\">", flag("camera.shutter"), #{
        message: "]]> \x00\x1b[2J \uFFFF </failure>",
    });"#;
    let bench = Bench::with(&[("a&b.seqn", SEQUENCE), ("r.rhai", rules)]);
    let output = bench.run("validate galileo a&b.seqn --rules r.rhai --junit out.xml");
    let xml = bench.read("out.xml");
    assert!(!xml.contains(is_unprintable), "{xml}");
    assert!(!output.stdout.contains(is_unprintable), "{}", output.stdout);

    let cases = read_junit(&xml);
    assert_eq!(cases.failed, [r#"<A & "B">"#, "CAMERA_WARMUP"]);
    assert_says(
        &xml,
        &[&format!(r#"tests="{}" failures="2""#, cases.all.len())],
    );
}

/// A row of the list of events, without its time.
#[derive(Debug, Deserialize, PartialEq)]
struct Event {
    #[serde(rename = "type")]
    kind: String,
    name: String,
    value: String,
    file: Option<String>,
    line: Option<usize>,
}

#[derive(Deserialize)]
struct EventTime {
    seconds: f64,
}

fn read_csv<Row: serde::de::DeserializeOwned>(text: &str) -> Vec<Row> {
    csv::Reader::from_reader(text.as_bytes())
        .deserialize()
        .map(Result::unwrap)
        .collect()
}

#[test]
fn events_list_commands_and_changes_in_time_order() {
    let bench = Bench::with(&[("=a.seqn", SEQUENCE)]);
    bench.validate("galileo =a.seqn --events out.csv");
    let text = bench.read("out.csv");
    assert!(read_csv::<EventTime>(&text).is_sorted_by_key(|time| time.seconds));

    let command = |line: usize, stem: &str, arguments: &str| Event {
        kind: "command".into(),
        name: stem.into(),
        value: arguments.into(),
        // The quote keeps a spreadsheet from taking the name for a formula.
        file: Some("'=a.seqn".into()),
        line: Some(line),
    };
    let change = |path: &str, value: &str| Event {
        kind: "state".into(),
        name: path.into(),
        value: value.into(),
        file: None,
        line: None,
    };
    let expected = [
        command(1, "POWER", r#""CAMERA" "ON""#),
        change("power.camera", "1"),
        // The camera adds 25 W to the 300 W that the craft draws.
        change("power.watts", "325"),
        command(2, "CAMERA_SHUTTER", "500"),
        change("camera.shutter", "1"),
        change("camera.shutter", "0"),
    ];
    assert_eq!(read_csv::<Event>(&text), expected);
}

#[test]
fn the_report_lists_what_was_set_and_what_was_left_at_its_default() {
    let bench = Bench::with(&[("a.seqn", "R1 NO_OP")]);
    let flight = "validate galileo a.seqn --poke recorder.tape=1200";
    let report: Json =
        serde_json::from_str(&bench.run(&format!("{flight} --json")).stdout).unwrap();
    let state = &report["starting_state"];
    assert_eq!(state["set"], json!({ "recorder.tape": 1200.0 }));
    assert_eq!(state["defaults"]["platform.cone"], 90.0);
    assert_eq!(state["defaults"].get("recorder.tape"), None);

    let text = bench.run(&format!("{flight} --report page.html")).stdout;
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
