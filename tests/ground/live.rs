//! `serve`, with peers on loopback.

use std::io::{BufRead, BufReader, Lines, Read, Write};
use std::net::{TcpStream, UdpSocket};
use std::process::{Child, ChildStderr, Command, Stdio};
use std::time::Duration;

use serde_json::Value as Json;

use crate::{Folder, commands, from_hex};

/// `POWER "HEATER_A" "ON"`, and a shutter time of zero, by Cassini's dictionary.
const HEATER_ON: &str = "1064c0000003 0005 05 00";
const NO_TIME: &str = "1064c0000003 0001 0000";

struct Server(Child, Lines<BufReader<ChildStderr>>);

impl Server {
    fn start(folder: &Folder, options: &str) -> Self {
        Self::of_craft(folder, "cassini", options)
    }

    fn of_craft(folder: &Folder, craft: &str, options: &str) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_flatsat"));
        command
            .current_dir(folder.path())
            .args(format!("serve {craft} --json --for 1h {options}").split(' '));
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let lines = BufReader::new(child.stderr.take().unwrap()).lines();
        Self(child, lines)
    }

    /// Waits for a line that has `words`, and gives what follows them.
    #[track_caller]
    fn after(&mut self, words: &str) -> String {
        self.1
            .find_map(|line| Some(line.unwrap().split_once(words)?.1.into()))
            .unwrap()
    }

    fn order(&mut self, line: &str) {
        writeln!(self.0.stdin.as_ref().unwrap(), "{line}").unwrap();
    }

    fn quit(mut self) -> Json {
        self.order("quit");
        serde_json::from_reader(self.0.stdout.take().unwrap()).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

/// The loads are the high byte of the power switches' status, 23 words into the packet.
fn shows_heater(packet: &[u8]) -> bool {
    packet[..2] == [0, 32] && packet[46] & 1 << 5 != 0
}

#[test]
fn a_command_by_tcp_shows_in_the_telemetry_and_the_run_replays() {
    let folder = Folder::with(&[(
        "again.rhai",
        r#"import "cassini"; replay("in.jsonl"); print(digest());"#,
    )]);
    let mut server = Server::start(&folder, "--tcp 0 --rate 20 --save-inputs in.jsonl");
    let mut peer = TcpStream::connect(server.after("tcp://")).unwrap();
    peer.write_all(&from_hex(&[NO_TIME, HEATER_ON].concat()))
        .unwrap();
    assert!(server.after("is refused").contains("0 is out of range"));
    let mut packet = [0; 80];
    while !shows_heater(&packet) {
        peer.read_exact(&mut packet[..6]).unwrap();
        let length = usize::from(packet[5]) + 7;
        peer.read_exact(&mut packet[6..length]).unwrap();
    }
    let report = server.quit();
    assert_eq!(
        (&report["commands"][0]["arguments"], &report["verdict"]),
        (&r#""HEATER_A" "ON""#.into(), &"pass".into())
    );
    assert_eq!(
        folder.run("run again.rhai").passes().trim(),
        report["digest"]
    );
}

#[test]
fn udp_carries_both_ways_and_a_pause_holds_the_craft() {
    let (folder, ground) = (Folder::with(&[]), UdpSocket::bind("127.0.0.1:0").unwrap());
    ground
        .set_read_timeout(Some(Duration::from_secs(60)))
        .unwrap();
    let mut server = Server::start(
        &folder,
        &format!(
            "--udp-commands 0 --udp-telemetry {} --paused",
            ground.local_addr().unwrap()
        ),
    );
    let address = server.after("udp://");
    for datagram in [&b"nonsense"[..], &from_hex(HEATER_ON)] {
        ground.send_to(datagram, &address).unwrap();
    }
    server.after("sent POWER");
    server.order("status\nrate 20\nresume");
    assert_eq!(server.after("at "), "0.000 s, paused");
    let mut packet = [0; 80];
    while !shows_heater(&packet) {
        let length = ground.recv(&mut packet).unwrap();
        assert_eq!(
            length,
            usize::from(packet[5]) + 7,
            "a datagram is one whole packet"
        );
    }
    assert_eq!(server.quit()["commands"][0]["due"], 0.0);
}

#[test]
fn a_malformed_oversized_or_flooding_peer_is_dropped_and_the_run_goes_on() {
    let folder = Folder::with(&[]);
    let mut server = Server::start(&folder, "--tcp 0");
    let address = server.after("tcp://");
    for (bytes, cause) in [
        (b"GET / HTTP/1.1\r\n".to_vec(), "no command packet"),
        (from_hex("1064c000ffff"), "4096 bytes"),
        (
            from_hex("1064c0000001 7777"),
            "no command of the dictionary",
        ),
        (from_hex(&NO_TIME.repeat(1_000)), "more than 200 commands"),
    ] {
        let mut peer = TcpStream::connect(&address).unwrap();
        peer.write_all(&bytes).unwrap();
        assert!(server.after("is dropped").contains(cause), "{cause}");
    }
    assert_eq!(server.quit()["verdict"], "pass");
}

#[test]
fn a_calibrated_argument_arrives_as_the_value_that_was_given() {
    let craft = r#"load_dictionary("d.xml");
        create("serial", "radio", #{ baud: 9600 });
        mission(#{ epoch: "2030-001T00:00:00", downlink: "radio.tx",
            encode: |command| { print(`the hook has ${command.args.a}`); command.bytes },
            deliver: |command| command_executed(command.tag) });"#;
    let volts = "<FloatArgumentType><IntegerDataEncoding><DefaultCalibrator><PolynomialCalibrator><Term coefficient='10' exponent='1'/>
        </PolynomialCalibrator></DefaultCalibrator></IntegerDataEncoding><ValidRangeSet><ValidRange maxInclusive='3'/></ValidRangeSet></FloatArgumentType>";
    let folder = Folder::with(&[
        ("craft.rhai", craft),
        ("d.xml", &commands::dictionary(&[volts])),
    ]);
    let mut server = Server::of_craft(&folder, "craft.rhai", "--tcp 0 --paused");
    let mut peer = TcpStream::connect(server.after("tcp://")).unwrap();
    peer.write_all(&from_hex("1007c0000001 09 1f  1007c0010001 09 19"))
        .unwrap();
    assert!(server.after("is refused").contains("3.1 is out of range"));
    assert_eq!(server.after("the hook has "), "2.5");
    assert_eq!(server.quit()["commands"][0]["arguments"], "2.5");
}

#[test]
fn it_says_when_it_falls_behind() {
    let folder = Folder::with(&[]);
    let mut server = Server::start(
        &folder,
        "--tcp 0 --rate 1000000 --set scrub=true --engine interpreter",
    );
    assert!(server.after("falling behind").ends_with("not 1000000"));
}

#[test]
fn an_address_beyond_loopback_takes_an_option() {
    Folder::with(&[])
        .run("serve cassini --tcp 0.0.0.0:0")
        .says(2, &["--public"]);
}
