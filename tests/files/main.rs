//! Tests that no command loses a user's file. An output never replaces an input or another output,
//! and the result of an earlier run is never left to be taken for a new one.

#![cfg(unix)]

mod clashes;
mod earlier_results;

#[path = "../common/folder.rs"]
mod folder;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use folder::Folder;

/// A craft that reads a file of every kind: a script, flight code, a URDF body and a dictionary.
const CRAFT: &str = r#"
    import "part";
    create("cdp1802", "cpu");
    create("ram", "ram", #{ size: 256 });
    splice("cpu.memory", "ram.bus");
    load("ram", "code.asm");
    create("multibody", "body", #{ urdf: "body.urdf", step: "100 ms" });
    define_element("dial", #{ variables: #{ level: 0 } });
    create("dial", "dial");
    load_dictionary("commands.xml");
    mission(#{
        epoch: "2030-001T00:00:00",
        sequences: 2,
        linger: "1 s",
        encode: |command| [1],
        deliver: |command| { command_executed(command.tag); command_completed(command.tag); true },
    });"#;

const BODY: &str = r#"<robot name="body"><link name="hub"><inertial>
    <mass value="1"/>
    <inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/>
    </inertial></link></robot>"#;

const COMMANDS: &str = r#"<command_dictionary><command_definitions>
    <fsw_command opcode="0x01" stem="NOTHING" class="FSW"/>
    </command_definitions></command_dictionary>"#;

/// A folder with the craft and all kinds of input for its flights.
///
/// The sequences, rules and monitors are `.txt` files, because a file with the extension of a
/// source is protected whether or not a command reads it. With `.txt`, a refusal to overwrite a
/// file proves that the command has noticed that it reads that file.
fn craft_folder() -> Folder {
    Folder::with(&[
        ("craft.rhai", CRAFT),
        ("part.rhai", "// Nothing yet."),
        ("code.asm", " INCL \"code.inc\"\n IDL\n END\n"),
        ("code.inc", " SEQ\n"),
        ("body.urdf", BODY),
        ("commands.xml", COMMANDS),
        ("starting.txt", "R1 NOTHING\nR1 @ACTIVATE(\"started\")\n"),
        ("plain.txt", "R1 NOTHING\n"),
        ("rules.txt", r#"limit("LEVEL", "dial.level", #{ max: 5 });"#),
        (
            "monitor.txt",
            r#"on_change("dial.level", |level| print(level));"#,
        ),
        ("lib/started.txt", "B1 NOTHING\n"),
        ("lib/unused.txt", "B1 NOTHING\n"),
        ("state.json", r#"{"dial.level": 1}"#),
        ("patch.asm", " ORG 80H\n IDL\n END\n"),
        ("waivers.toml", "# None yet.\nwaiver = []\n"),
        ("sub/note", "A folder for a path to go through."),
    ])
}

/// The craft's folder, with the checkpoint `end.ckpt` of an earlier flight.
fn craft_folder_with_checkpoint() -> Folder {
    let folder = craft_folder();
    folder
        .run("validate . plain.txt --save-end end.ckpt")
        .assert_succeeded(&[]);
    folder
}

/// Every file in a folder, with its bytes.
fn all_files(folder: &Folder) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in walkdir::WalkDir::new(folder.path()) {
        let path = entry.unwrap().into_path();
        if path.is_file() {
            let bytes = fs::read(&path).unwrap();
            files.insert(path, bytes);
        }
    }
    files
}

/// Asserts that a command is refused with these words, and that it changes, adds and removes no
/// file.
#[track_caller]
fn assert_refused_and_unchanged(folder: &Folder, command: &str, cause: &str) {
    let files_before = all_files(folder);
    let output = folder.run(command);
    assert_eq!(output.status, folder::REFUSED, "{command}: {output:#?}");
    assert!(output.err.contains(cause), "{command}: {output:#?}");
    assert!(
        all_files(folder) == files_before,
        "{command} has changed a file"
    );
}
