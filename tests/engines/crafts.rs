//! The built-in crafts, from the command line.

use std::path::Path;

use serde_json::Value as Json;

fn flatsat(folder: &Path, arguments: &str) -> String {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_flatsat"));
    String::from_utf8(
        command
            .current_dir(folder)
            .args(arguments.split(' '))
            .assert()
            .success()
            .get_output()
            .stdout
            .clone(),
    )
    .unwrap()
}

#[test]
fn a_sequence_has_one_digest_in_every_engine() {
    let folder = tempfile::tempdir().unwrap();
    let commands = "R00:00:01 POWER \"RECORDER\" \"ON\"\nR00:00:02 RECORDER \"RECORD\"\nR00:00:02 RECORDER \"STOP\"\n";
    std::fs::write(folder.path().join("a.seqn"), commands).unwrap();
    for craft in [
        "galileo",
        "galileo --set scrub=true",
        "cassini --set scrub=true",
        "cassini --set dynamics=true",
    ] {
        let digests = ["interpreter", "translator", "eager"].map(|engine| {
            let report = flatsat(
                folder.path(),
                &format!("validate {craft} a.seqn --json --engine {engine}"),
            );
            serde_json::from_str::<Json>(&report).unwrap()["digest"]
                .as_str()
                .unwrap()
                .to_owned()
        });
        assert!(
            digests.iter().all(|digest| *digest == digests[0]),
            "{craft}: {digests:?}"
        );
    }
}

#[test]
fn a_checkpoint_and_a_step_back_cross_engines() {
    let folder = tempfile::tempdir().unwrap();
    let run = |script: &str, options: &str| {
        std::fs::write(folder.path().join("a.rhai"), script).unwrap();
        flatsat(folder.path(), &format!("run a.rhai --engine {options}"))
    };
    let end = r#"run_for("1 s"); print(digest());"#;
    for (craft, cpu) in [("galileo", "hlm1a.cpu"), ("cassini", "cds_a.cpu")] {
        let first = format!(r#"import "{craft}"; run_for("1234 ms"); save("a.ckpt"); {end}"#);
        let second = format!(
            r#"restore("a.ckpt"); keep_history(); run_for("700 ms"); step_back("{cpu}", 999); go_to("1234 ms"); {end}"#
        );
        for (from, to) in [("interpreter", "eager"), ("eager", "interpreter")] {
            assert_eq!(
                run(&first, &format!("{from} --set scrub=true")),
                run(&second, to),
                "{craft} from {from}"
            );
        }
    }
}
