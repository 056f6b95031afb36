//! The tests: Rhai scripts that drive a craft made of the toy kinds.
//!
//! The toy kinds are a made-up 32-bit processor, a bus and a display, which show how to extend
//! Flatsat. A word that is written to the bus is sent as a *frame*: its top byte is the number of a
//! *node*, and the rest is the payload. A *turn* is one pass of the program's loop. A *digest* is a
//! hash of a craft's whole state.

use std::fs;

use flatsat::kernel::Engine;
use tempfile::TempDir;

use crate::cpu::Instruction::{self, Add, Call, Halt, Load, Loop, Return, Store};
use crate::cpu::RESET_ADDRESS;

/// A processor with 256 MiB of RAM, and a display on its bus. An instruction takes 1 us.
const CRAFT: &str = r#"
    create("toy32", "cpu");
    create("ram", "ram", #{ size: 256 * 1024 * 1024, width: 32 });
    create("toy_bus", "bus");
    create("toy_display", "display");
    splice("cpu.memory", "ram.bus", #{ at: 0xC0000000 });
    splice("cpu.memory", "bus.register", #{ at: 0x80000000 });
    splice("bus.nodes", "display.bus");
    load("ram", "program.srec", #{ from: 0xC0000000 });
"#;

/// Counts a word of RAM up to 3 in a subroutine, and sends each count to node 5. The word is at
/// 0xCFFFFFF0 and is big-endian, so the tests find the count in its last byte, at 0xCFFFFFF3.
const COUNTER: &[Instruction] = &[
    Add {
        register: 0,
        constant: 0xCFFF_FFF0,
    }, // C0000000: the count's address
    Add {
        register: 1,
        constant: 0x8000_0000,
    }, // C0000008: the bus's address
    Add {
        register: 2,
        constant: 3,
    }, // C0000010: the turns to go
    Call {
        target: 0xC000_0040,
    }, // C0000018
    Add {
        register: 3,
        constant: 5 << 24,
    }, // C0000020
    Store {
        register: 3,
        pointer: 1,
    }, // C0000028
    Loop {
        counter: 2,
        target: 0xC000_0018,
    }, // C0000030
    Halt, // C0000038
    Load {
        register: 3,
        pointer: 0,
    }, // C0000040
    Add {
        register: 3,
        constant: 1,
    }, // C0000048
    Store {
        register: 3,
        pointer: 0,
    }, // C0000050
    Return, // C0000058
];

/// A folder that holds the craft's script and its program.
struct Project {
    folder: TempDir,
}

/// How a script has left its craft.
struct Ending {
    digest: String,
    translated_instructions: u64,
}

impl Project {
    fn new(program: &[Instruction]) -> Self {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("craft.rhai"), CRAFT).unwrap();
        fs::write(folder.path().join("program.srec"), s_records(program)).unwrap();
        Self { folder }
    }

    /// Runs a script in a new simulation, and fails the test if one of its assertions does.
    #[track_caller]
    fn run(&self, script: &str) -> Ending {
        self.run_with(Engine::default(), script)
    }

    #[track_caller]
    fn run_with(&self, engine: Engine, script: &str) -> Ending {
        let mut settings = flatsat::settings(crate::kinds());
        settings.machine.engine = engine;
        let path = self.folder.path().join("test.rhai");
        let ending = flatsat::simulate(settings, |simulation| {
            simulation.run_source(&path, script)?;
            let machine = &simulation.craft.machine;
            Ok(Ending {
                digest: machine.digest()?,
                translated_instructions: machine.stats().translated,
            })
        });
        ending.unwrap_or_else(|error| panic!("{error}"))
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).unwrap()
    }
}

/// A load module with an S3 record for each instruction, and an S7 record for the start.
fn s_records(program: &[Instruction]) -> String {
    let record = |kind: u8, address: u32, data: &[u8]| {
        // The length also counts the four bytes of the address, and the checksum.
        let length = data.len() as u8 + 5;
        let mut bytes = [&[length][..], &address.to_be_bytes(), data].concat();
        bytes.push(bytes.iter().fold(0xFF, |sum, &byte| sum.wrapping_sub(byte)));
        let digits: String = bytes.iter().map(|byte| format!("{byte:02X}")).collect();
        format!("S{kind}{digits}\n")
    };
    let mut text = String::new();
    let mut address = RESET_ADDRESS;
    for instruction in program {
        let code = instruction.encode();
        text += &record(3, address, &code);
        address += code.len() as u32;
    }
    text + record(7, RESET_ADDRESS, &[]).as_str()
}

#[test]
fn a_loaded_program_runs_and_reaches_a_node_of_the_bus() {
    Project::new(COUNTER).run(
        r#"import "craft";
        run_for("1 ms");
        assert(peek("cpu.idle") == 1);
        assert(peek("cpu[0xCFFFFFF3]") == 3);
        assert(peek("display.shown") == 3);"#,
    );
}

#[test]
fn a_scripted_element_can_be_a_node_of_the_bus_and_be_restored() {
    Project::new(COUNTER).run(
        r#"import "craft";
        define_element("adder", #{
            variables: #{ sum: 0 },
            toy_node: #{ receive: |payload| this.sum += payload[2] },
        });
        create("adder", "addressed", #{ node: 5 });
        create("adder", "bystander", #{ node: 6 });
        splice("bus.nodes", "addressed.bus");
        splice("bus.nodes", "bystander.bus");
        run_for("15 us");
        save("midway.ckpt");
        run_for("1 ms");
        assert(peek("addressed.sum") == 1 + 2 + 3);
        assert(peek("bystander.sum") == 0);

        let final_digest = digest();
        restore("midway.ckpt");
        run_for("1 ms");
        assert(digest() == final_digest);"#,
    );
}

#[test]
#[should_panic(expected = "an element cannot have both `terminal` and `toy_node`")]
fn a_scripted_element_cannot_have_the_ports_of_two_buses() {
    Project::new(COUNTER).run(r#"define_element("bridge", #{ terminal: #{}, toy_node: #{} });"#);
}

/// The first five steps are three `Add`s, the `Call` and the subroutine's `Load`. The next six
/// include its `Store` of the count 1.
#[test]
fn steps_back_undo_steps() {
    Project::new(COUNTER).run(
        r#"import "craft"; keep_history();
        step("cpu", 5);
        let earlier_digest = digest();
        assert(peek("cpu.pc") == 0xC0000048);

        step("cpu", 6);
        assert(peek("cpu[0xCFFFFFF3]") == 1);
        step_back("cpu", 6);
        assert(peek("cpu[0xCFFFFFF3]") == 0);
        assert(digest() == earlier_digest);"#,
    );
}

#[test]
fn steps_and_backtraces_follow_calls() {
    Project::new(COUNTER).run(
        r#"import "craft"; keep_history();
        step("cpu", 3);
        step_over("cpu");
        assert(peek("cpu.pc") == 0xC0000020);

        break_at("cpu", 0xC0000050);
        run_for("1 ms");
        let frames = backtrace("cpu");
        assert(frames.map(|frame| frame.address) == [0xC0000050, 0xC0000018]);
        assert(frames[1].instruction == "CALL 0xC0000040");

        step_out("cpu");
        assert(peek("cpu.pc") == 0xC0000020);"#,
    );
}

#[test]
fn the_views_show_code_registers_and_memory() {
    Project::new(COUNTER).run(
        r#"import "craft";
        step("cpu", 7);
        let rows = disassemble("cpu", 0xC0000050, 2).split("\n");
        assert(rows[0].starts_with("  C0000050") && rows[0].ends_with("STORE R3,[R0]"));
        assert(rows[1].starts_with("> C0000058") && rows[1].ends_with("RETURN"));
        assert(registers("cpu").contains("r[0] CFFFFFF0"));
        assert(memory("cpu", 0xCFFFFFF0, 4).starts_with("CFFFFFF0  00 00 00 01"));"#,
    );
}

#[test]
fn a_breakpoint_reads_the_named_fields_of_a_frame() {
    Project::new(COUNTER).run(
        r#"import "craft";
        break_on_message("bus", "hit.node == 5 && hit.payload == 2");
        run_for("1 ms");
        assert(peek("bus.frame") == 0x05000002);
        assert(peek("cpu.idle") == 0);"#,
    );
}

#[test]
fn traces_and_profiles_have_the_instructions_and_the_frames() {
    let project = Project::new(COUNTER);
    project.run(
        r#"import "craft";
        trace("trace.txt", #{ instructions: "cpu", buses: "bus" });
        profile("profile.txt");
        run_for("1 ms");"#,
    );
    let trace = project.read("trace.txt");
    let lines_with = |text: &str| trace.lines().filter(|line| line.contains(text)).count();
    assert_eq!(lines_with("CALL 0xC0000040"), 3, "{trace}");
    assert_eq!(lines_with("HALT"), 1, "{trace}");
    assert_eq!(lines_with("`bus` carried 2 to node 5"), 1, "{trace}");

    // Three `Add`s set up. Each of three turns has four instructions in the loop and four in the
    // subroutine. Then comes the `Halt`.
    let instructions = 3 + 3 * 8 + 1;
    let profile = project.read("profile.txt");
    assert!(
        profile.contains(&format!(" {instructions}  0xC0000000")),
        "{profile}"
    );
}

#[test]
fn a_checkpoint_goes_on_in_another_simulation_as_the_first_did() {
    let project = Project::new(COUNTER);
    let saving = r#"import "craft"; run_for("12 us"); save("toy.ckpt"); run_until("1 ms");"#;
    let restoring =
        r#"restore("toy.ckpt"); assert(peek("cpu.instructions") == 12); run_until("1 ms");"#;
    let uninterrupted = project.run(saving);
    let restored = project.run(restoring);
    assert_eq!(restored.digest, uninterrupted.digest);
}

#[cfg(feature = "translator")]
#[test]
fn translated_code_gives_the_digest_that_the_interpreter_does() {
    // This program makes 2,000 turns. In place of sending a frame, each turn moves the count's
    // address on by 3 bytes, so that most accesses are not aligned.
    let mut program = COUNTER.to_vec();
    program[0] = Add {
        register: 0,
        constant: 0xC800_0000,
    };
    program[2] = Add {
        register: 2,
        constant: 2_000,
    };
    program[5] = Add {
        register: 0,
        constant: 3,
    };
    let project = Project::new(&program);
    // The poke changes the constant that the subroutine adds, whose last byte is at 0xC000004F,
    // after the subroutine has been translated.
    let script = r#"import "craft"; keep_history();
        run_for("5 ms");
        poke("cpu[0xC000004F]", 7);
        run_for("5 ms");
        step_back("cpu", 1000);
        run_until("20 ms");
        assert(peek("cpu.idle") == 1);"#;
    // The eager engine translates code as soon as it is seen.
    let translated = project.run_with(Engine::Eager, script);
    let interpreted = project.run_with(Engine::Interpreter, script);
    assert_eq!(translated.digest, interpreted.digest);
    assert!(translated.translated_instructions > 10_000);
}
