//! Scripts, run by the binary as a user runs them; and the kernel, as another program embeds it.

mod allocation;
mod bad_input;
mod building;
mod commands;
mod elements;
mod embedding;
#[cfg(feature = "fmi")]
mod fmu;
#[cfg(target_os = "linux")]
mod lost_output;
mod manual;
mod manual_links;
mod mil1553;
mod mil1750a;
mod monitors;
mod running;
mod scripted;

#[path = "../common/folder.rs"]
mod folder;

use folder::{Folder, Output};

/// A processor with 256 bytes of RAM, on one line. A machine cycle takes 1 us, and the first starts at 1,125 ns.
const COMPUTER: &str = r#"create("cdp1802", "cpu", #{ clock: "8 MHz" }); create("ram", "ram", #{ size: 256 }); splice("cpu.memory", "ram.bus");"#;

/// `master`, on one line, whose port `bus` writes an injected `[address, value]` and prints what `[address]` reads.
const MASTER: &str = concat!(
    r#"define_element("master", #{ outputs: #{ bus: #{ type: "address", size: 65536 } }, inputs: #{ order: #{ "#,
    r#"type: "bytes", receive: |b| if b.len() == 2 { write("bus", b[0], b[1]) } else { print(read("bus", b[0])) } } } });"#,
    r#"create("master", "master"); fn put(at, byte) { inject("master.order", [at, byte]) } "#,
    r#"fn show(at) { inject("master.order", [at]) }"#
);

/// Runs `flatsat` in a new folder that holds `files`.
fn flatsat(arguments: &str, files: &[(&str, &str)]) -> Output {
    Folder::with(files).run(arguments)
}

/// Runs a script, in which the words `COMPUTER` and `MASTER` stand for those parts.
fn run(script: &str) -> Output {
    flatsat(
        "run a.rhai",
        &[(
            "a.rhai",
            &script
                .replace("COMPUTER", COMPUTER)
                .replace("MASTER", MASTER),
        )],
    )
}

impl Output {
    /// It succeeded, and printed these lines, given with `|` between them.
    #[track_caller]
    fn prints(&self, lines: &str) -> &Self {
        assert_eq!(
            (self.status, self.out.lines().collect::<Vec<_>>().join("|")),
            (0, lines.into()),
            "{}",
            self.err
        );
        self
    }

    /// It ended with `status`, and its messages hold all of `parts`. An excerpt of the source does not count.
    #[track_caller]
    fn ends(&self, status: i32, parts: &[&str]) {
        let messages: String = self
            .err
            .lines()
            .filter(|line| !line.starts_with(' '))
            .collect();
        assert!(
            self.status == status && parts.iter().all(|part| messages.contains(part)),
            "{parts:?}: {self:#?}"
        );
    }
}
