//! Tests of IRIG 106 Chapter 10 recordings of a MIL-STD-1553 bus, as a user meets them: making one
//! with `--record`, listing it with `flatsat bus dump`, and replaying it to a bus controller.

mod dump;
mod recording;
mod replay;

#[path = "../common/folder.rs"]
mod folder;

use folder::{Folder, Output};
use serde_json::Value as Json;

/// A script that sends every format of message, in rounds.
const TRAFFIC: &str = include_str!("traffic.rhai");
const ROUNDS: usize = 12;
const MESSAGES_PER_ROUND: usize = 13;
const ALL_MESSAGES: usize = ROUNDS * MESSAGES_PER_ROUND;

/// The start of a script: a bus called `bus`, with a controller called `bc`.
const BUS: &str = r#"
    create("mil1553_bus", "bus");
    create("mil1553_controller", "bc");
    splice("bus.stubs", "bc.bus");"#;

/// A folder that has [`TRAFFIC`] in `traffic.rhai`.
fn folder_with_script() -> Folder {
    Folder::with(&[("traffic.rhai", TRAFFIC)])
}

/// A folder that also has a recording of that traffic, in `a.c10`.
fn folder_with_recording() -> Folder {
    let folder = folder_with_script();
    folder.run("run traffic.rhai --record a.c10").passes();
    folder
}

fn run_script(folder: &Folder, script: &str, options: &str) -> Output {
    folder.write("a.rhai", script.as_bytes());
    folder.run(&format!("run a.rhai {options}"))
}

/// The messages that `flatsat bus dump` lists with these arguments. It must give no warning.
#[track_caller]
fn dump(folder: &Folder, arguments: &str) -> Vec<Json> {
    let output = folder.run(&format!("bus dump --json {arguments}"));
    let messages = output.lines();
    output.passes();
    messages
}
