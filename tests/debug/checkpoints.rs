//! Saving and restoring, and the files of every format version.

use std::path::Path;
use std::process::Command;

use crate::bench::{Bench, FLATSAT, repository_file};
use crate::{COSMAC, COUNTER};

const ATTACHED: &str = r#"
import "craft";
const STEP = 2;
fn twice(n) { n * global::STEP }
define_element("ticker", #{
    variables: #{ ticks: 0 }, outputs: #{ out: "pulse" }, start: || repeat_timer("tick", "30 us"),
    timers: #{ tick: || { this.ticks += 1 + (random() * 3.0).to_int(); send("out"); } },
});
define_element("listener", #{ inputs: #{ input: #{ type: "pulse", receive: || print(`heard at ${now()}`) } } });
create("ticker", "ticker"); create("listener", "listener");
splice("ticker.out", "listener.input", #{ latency: "25 us" });
let calls = 0;
on_change("ticker.ticks", |ticks| { calls += 1; print(`${ticks} ${twice(calls)}`) });
on_condition((value("ram.data[COUNT]") > 5).held_for("60 us"), || print(`held at ${now()}`));
every("70 us", || poke("cpu.r[9]", calls));
break_at("cpu", "KEEP", `peek("cpu.d") == 17`);
run_for("100 us");
print("saved");
save("a.ckpt");
"#;

const GO_ON: &str = r#"run_for("100 us"); print(`${now()} ${digest()} ${last_stop()}`);"#;

#[test]
fn scripted_elements_monitors_events_and_messages_in_flight_go_on_in_a_new_process() {
    let bench = Bench::computer(COSMAC, COUNTER);
    let whole = bench.script(&format!("{ATTACHED}{GO_ON}"));
    whole.says(0, &["heard at 115000", "held at 123125", "(KEEP, a.asm:5)"]);
    let rest = whole
        .out
        .split_once("saved\n")
        .unwrap()
        .1
        .lines()
        .collect::<Vec<_>>()
        .join("|");
    ["a.asm", "craft.rhai"]
        .iter()
        .for_each(|file| std::fs::remove_file(bench.path(file)).unwrap());
    bench
        .script(&format!(r#"restore("a.ckpt"); {GO_ON}"#))
        .prints(&rest);
}

#[test]
fn a_damaged_checkpoint_is_refused_and_the_craft_is_untouched() {
    let bench = Bench::computer(COSMAC, COUNTER);
    bench.debug(r#"run_for("1 ms"); save("a.ckpt")"#).prints("");
    let good = std::fs::read(bench.path("a.ckpt")).unwrap();
    let changed =
        |position: usize, byte: u8| [&good[..position], &[byte], &good[position + 1..]].concat();
    let version = good
        .windows(7)
        .position(|bytes| bytes == b"version")
        .unwrap()
        + 7;
    for (bytes, cause) in [
        (Vec::new(), "it is empty"),
        (b"print(1);".to_vec(), "not a Flatsat checkpoint"),
        (good[..good.len() / 2].to_vec(), "cut short"),
        (good[..good.len() - 1].to_vec(), "cut short"),
        (changed(good.len() / 2, !good[good.len() / 2]), "altered"),
        (changed(version, 9), "format version 9"),
    ] {
        std::fs::write(bench.path("a.ckpt"), bytes).unwrap();
        let script = r#"run_for("2 ms"); let before = digest(); try { restore("a.ckpt") } catch (error) { print(error) }
            assert(digest() == before); step_back("cpu", 5);"#;
        bench.debug(script).says(0, &["a.ckpt", cause]);
        bench
            .script(r#"restore("a.ckpt")"#)
            .says(2, &["a.rhai:1", cause]);
    }
}

#[test]
fn a_save_that_cannot_be_finished_leaves_the_old_file_whole() {
    let bench = Bench::with(&[]);
    bench
        .script(r#"import "balloon"; save("a.ckpt")"#)
        .prints("");
    let old = std::fs::read(bench.path("a.ckpt")).unwrap();
    bench.write("a.rhai", r#"import "galileo"; save("a.ckpt")"#);
    // A limit on the size of files is a full disk where its signal is ignored, and a kill where not.
    for (trap, status) in [("trap '' XFSZ;", Some(2)), ("", None)] {
        let mut command = Command::new("sh");
        command.current_dir(bench.path("")).args([
            "-c",
            &format!("{trap} ulimit -c 0; ulimit -f 8; exec \"$0\" run a.rhai"),
            FLATSAT,
        ]);
        assert_eq!(Bench::finish(command, "").status, status);
        assert_eq!(std::fs::read(bench.path("a.ckpt")).unwrap(), old);
    }
}

#[test]
fn a_save_does_not_overwrite_another_kind_of_file() {
    let bench = Bench::computer(COSMAC, COUNTER);
    bench
        .debug(r#"save("a.asm")"#)
        .says(2, &["a.asm", "not be overwritten"]);
    assert_eq!(bench.read("a.asm"), COUNTER);
}

/// Each folder has files as a release wrote them, a script that uses them, and what that printed.
#[test]
fn the_files_of_every_format_version_open() {
    let folders =
        std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/checkpoints"))
            .unwrap();
    let versions: Vec<_> = folders
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_dir())
        .collect();
    assert!(!versions.is_empty());
    for folder in versions {
        let mut command = Command::new(FLATSAT);
        command.current_dir(&folder).args(["run", "open.rhai"]);
        let expected = repository_file(folder.join("printed.txt").to_str().unwrap());
        Bench::finish(command, "").prints(&expected.lines().collect::<Vec<_>>().join("|"));
    }
}
