//! Tests of `flatsat serve`, with the test as a ground system on the loopback interface.
//!
//! An *APID* is the number in a packet's header that says which kind it is. A *digest* is a hash of
//! a craft's whole state. `command_dictionary(types)` is an XTCE dictionary with one command, `GO`,
//! whose opcode is 9 and whose first argument is `a`. `passes` asserts that a command succeeded
//! with no warning, and returns what it printed.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpStream, UdpSocket};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::Value as Json;

use crate::xtce::{calibrated_byte, command_dictionary, scaling_by};
use crate::{Folder, from_hex, packet_length};

/// `POWER "HEATER_A" "ON"`, by Cassini's dictionary.
const HEATER_ON: &str = "1064c0000003 0005 05 00";

/// Cassini's shutter command with a time of zero, which is out of range.
const SHUTTER_FOR_NO_TIME: &str = "1064c0000003 0001 0000";

const HEADER_BYTES: usize = 6;
const LONGEST_PACKET_BYTES: usize = 80;

/// How long a test waits for the server to say or send anything, before it fails.
const TIMEOUT: Duration = Duration::from_secs(60);

/// A running `flatsat serve`, which is killed when it is dropped.
struct Server {
    process: Child,
    /// The lines of its standard error. A thread reads them, so that a wait for one can time out.
    messages: Receiver<String>,
}

impl Server {
    fn start(folder: &Folder, craft: &str, options: &str) -> Self {
        let mut command = folder.command(&format!("serve {craft} --json --for 1h {options}"));
        let mut process = command.stdin(Stdio::piped()).spawn().unwrap();
        let stderr = BufReader::new(process.stderr.take().unwrap());
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(move || {
            for line in stderr.lines().map_while(Result::ok) {
                // The test may be over, and then nobody wants the line.
                sender.send(line).ok();
            }
        });
        Self { process, messages }
    }

    /// Waits for a message that has `words`, and gives the rest of its line.
    #[track_caller]
    fn wait_for(&mut self, words: &str) -> String {
        let mut skipped_lines = Vec::new();
        while let Ok(line) = self.messages.recv_timeout(TIMEOUT) {
            if let Some((_, rest)) = line.split_once(words) {
                return rest.into();
            }
            skipped_lines.push(line);
        }
        panic!("the server did not say `{words}`, but only {skipped_lines:#?}")
    }

    /// Types a line at the server, as its operator would.
    fn enter(&mut self, line: &str) {
        writeln!(self.process.stdin.as_ref().unwrap(), "{line}").unwrap();
    }

    /// Ends the flight, and gives its report.
    fn quit(mut self) -> Json {
        self.enter("quit");
        serde_json::from_reader(self.process.stdout.take().unwrap()).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

/// Whether a packet is Cassini's, and shows heater A to be on.
fn shows_heater_on(packet: &[u8]) -> bool {
    const APID: u8 = 32;
    /// The high byte of the power switches' status, 23 words into the packet, has a bit for each
    /// electrical load.
    const LOADS_OFFSET: usize = 46;
    const HEATER_A: u8 = 1 << 5;
    packet[..2] == [0, APID] && packet[LOADS_OFFSET] & HEATER_A != 0
}

fn read_packet(stream: &mut TcpStream) -> Vec<u8> {
    let mut packet = vec![0; HEADER_BYTES];
    stream.read_exact(&mut packet).unwrap();
    packet.resize(packet_length(&packet), 0);
    stream.read_exact(&mut packet[HEADER_BYTES..]).unwrap();
    packet
}

#[test]
fn a_command_by_tcp_shows_in_the_telemetry_and_the_run_replays() {
    let replay = r#"import "cassini"; replay("inputs.jsonl"); print(digest());"#;
    let folder = Folder::with(&[("replay.rhai", replay)]);
    let mut server = Server::start(
        &folder,
        "cassini",
        "--tcp 0 --rate 20 --save-inputs inputs.jsonl",
    );
    let mut ground = TcpStream::connect(server.wait_for("tcp://")).unwrap();
    ground
        .write_all(&from_hex(&[SHUTTER_FOR_NO_TIME, HEATER_ON].concat()))
        .unwrap();
    assert!(server.wait_for("is refused").contains("0 is out of range"));
    server.wait_for("sent POWER");
    while !shows_heater_on(&read_packet(&mut ground)) {}

    let report = server.quit();
    assert_eq!(report["commands"][0]["arguments"], r#""HEATER_A" "ON""#);
    assert_eq!(report["verdict"], "pass");
    assert_eq!(
        folder.run("run replay.rhai").passes().trim(),
        report["digest"]
    );
}

#[test]
fn udp_carries_both_ways_and_a_pause_holds_the_craft() {
    let folder = Folder::with(&[]);
    let ground = UdpSocket::bind("127.0.0.1:0").unwrap();
    ground.set_read_timeout(Some(TIMEOUT)).unwrap();
    let ground_address = ground.local_addr().unwrap();
    let options = format!("--udp-commands 0 --udp-telemetry {ground_address} --paused");
    let mut server = Server::start(&folder, "cassini", &options);
    let server_address = server.wait_for("udp://");
    ground.send_to(b"nonsense", &server_address).unwrap();
    ground
        .send_to(&from_hex(HEATER_ON), &server_address)
        .unwrap();
    server.wait_for("sent POWER");
    server.enter("status\nrate 20\nresume");
    assert_eq!(server.wait_for("at "), "0.000 s, paused");

    let mut packet = [0; LONGEST_PACKET_BYTES];
    while !shows_heater_on(&packet) {
        let datagram_bytes = ground.recv(&mut packet).unwrap();
        assert_eq!(
            datagram_bytes,
            packet_length(&packet),
            "a datagram is one whole packet"
        );
    }
    assert_eq!(server.quit()["commands"][0]["due"], 0.0);
}

#[test]
fn a_malformed_oversized_or_flooding_peer_is_dropped_and_the_run_goes_on() {
    let folder = Folder::with(&[]);
    let mut server = Server::start(&folder, "cassini", "--tcp 0");
    let address = server.wait_for("tcp://");
    let longest_header = from_hex("1064c000ffff");
    let unknown_opcode = from_hex("1064c0000001 7777");
    let flood = from_hex(&SHUTTER_FOR_NO_TIME.repeat(1_000));
    for (bytes, cause) in [
        (b"GET / HTTP/1.1\r\n".to_vec(), "no command packet"),
        (longest_header, "4096 bytes"),
        (unknown_opcode, "no command of the dictionary"),
        (flood, "more than 200 commands"),
    ] {
        let mut peer = TcpStream::connect(&address).unwrap();
        peer.write_all(&bytes).unwrap();
        assert!(server.wait_for("is dropped").contains(cause), "{cause}");
    }
    assert_eq!(server.quit()["verdict"], "pass");
}

#[test]
fn a_calibrated_argument_arrives_as_the_value_that_was_given() {
    let craft = r#"
        load_dictionary("d.xml");
        create("serial", "radio", #{ baud: 9600 });
        mission(#{
            epoch: "2030-001T00:00:00",
            downlink: "radio.tx",
            encode: |command| { print(`the hook has ${command.args.a}`); command.bytes },
            deliver: |command| command_executed(command.tag),
        });"#;
    // The raw byte is ten times the value.
    let in_tenths = calibrated_byte(&scaling_by(10.0));
    let up_to_3 = format!(
        "<FloatArgumentType>
          {in_tenths}
          <ValidRangeSet><ValidRange maxInclusive='3'/></ValidRangeSet>
        </FloatArgumentType>"
    );
    let folder = Folder::with(&[
        ("craft.rhai", craft),
        ("d.xml", &command_dictionary(&[&up_to_3])),
    ]);
    let mut server = Server::start(&folder, "craft.rhai", "--tcp 0 --paused");
    let mut ground = TcpStream::connect(server.wait_for("tcp://")).unwrap();
    let go_with_raw_31 = "1007c0000001 09 1f";
    let go_with_raw_25 = "1007c0010001 09 19";
    ground
        .write_all(&from_hex(&[go_with_raw_31, go_with_raw_25].concat()))
        .unwrap();
    assert!(
        server
            .wait_for("is refused")
            .contains("3.1 is out of range")
    );
    assert_eq!(server.wait_for("the hook has "), "2.5");
    assert_eq!(server.quit()["commands"][0]["arguments"], "2.5");
}

#[test]
fn the_server_says_when_it_falls_behind() {
    let folder = Folder::with(&[]);
    let options = "--tcp 0 --rate 1000000 --set scrub=true --engine interpreter";
    let mut server = Server::start(&folder, "cassini", options);
    assert!(server.wait_for("falling behind").ends_with("not 1000000"));
}

#[test]
fn an_address_beyond_loopback_takes_an_option() {
    Folder::with(&[])
        .run("serve cassini --tcp 0.0.0.0:0")
        .assert_refused(&["--public"]);
}
