//! Tests that the built-in crafts end in the same state in every engine, by running the binary. A
//! *digest* is a hash of a craft's whole state.
//!
//! An *engine* is a way to run a processor's code: the interpreter, the translator (which compiles
//! code that runs often), or the eager translator (which compiles all code). With `scrub=true` the
//! processors checksum their code instead of idling.

use std::path::Path;

use serde_json::Value as Json;

/// Runs the binary in `folder`, asserts that it succeeds, and returns what it printed.
fn flatsat(folder: &Path, arguments: &str) -> String {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_flatsat"));
    command.current_dir(folder).args(arguments.split(' '));
    let run = command.assert().success();
    String::from_utf8(run.get_output().stdout.clone()).unwrap()
}

#[test]
fn a_sequence_has_one_digest_in_every_engine() {
    let folder = tempfile::tempdir().unwrap();
    let sequence = r#"R00:00:01 POWER "RECORDER" "ON"
        R00:00:02 RECORDER "RECORD"
        R00:00:02 RECORDER "STOP""#;
    std::fs::write(folder.path().join("a.seqn"), sequence).unwrap();
    // Scrubbing keeps the processors busy.
    for craft in [
        "galileo",
        "galileo --set scrub=true",
        "cassini --set scrub=true",
        "cassini --set dynamics=true",
    ] {
        let digest_in = |engine: &str| {
            let output = flatsat(
                folder.path(),
                &format!("validate {craft} a.seqn --json --engine {engine}"),
            );
            let report: Json = serde_json::from_str(&output).unwrap();
            report["digest"].as_str().unwrap().to_owned()
        };
        let expected = digest_in("interpreter");
        assert_eq!(digest_in("translator"), expected, "{craft}");
        assert_eq!(digest_in("eager"), expected, "{craft}");
    }
}

#[test]
fn a_checkpoint_and_a_step_back_cross_engines() {
    let folder = tempfile::tempdir().unwrap();
    // Runs `script` and one second more, and returns the digest.
    let digest_after = |script: &str, options: &str| {
        let script = format!(r#"{script} run_for("1 s"); print(digest());"#);
        std::fs::write(folder.path().join("a.rhai"), script).unwrap();
        flatsat(folder.path(), &format!("run a.rhai {options}"))
    };
    for (craft, cpu) in [("galileo", "hlm1a.cpu"), ("cassini", "cds_a.cpu")] {
        let save = format!(r#"import "{craft}"; run_for("1234 ms"); save("a.ckpt");"#);
        let restore_and_wander = format!(
            r#"restore("a.ckpt");
            keep_history();
            run_for("700 ms");
            step_back("{cpu}", 999);
            go_to("1234 ms");"#
        );
        for (saving, restoring) in [("interpreter", "eager"), ("eager", "interpreter")] {
            let expected = digest_after(&save, &format!("--engine {saving} --set scrub=true"));
            let restored = digest_after(&restore_and_wander, &format!("--engine {restoring}"));
            assert_eq!(restored, expected, "{craft}, saved by {saving}");
        }
    }
}
