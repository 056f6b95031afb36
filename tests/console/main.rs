//! Tests the console's API, over loopback. `web/tests` tries its page in a browser.
#![cfg(feature = "console")]

mod calls;
mod guard;
mod lifetime;
mod looking;
mod rewiring;
mod stops;
mod travel;

use std::io::{BufRead, BufReader};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value as Json, json};
use tempfile::TempDir;
use tungstenite::WebSocket;

const FLATSAT: &str = env!("CARGO_BIN_EXE_flatsat");

/// The files of a craft whose 1802 counts for ever in R3 and R4. An instruction takes 16 us.
const COUNTER: [(&str, &str); 2] = [
    ("count.asm", "LOOP INC 3\nNEXT INC 4\n BR LOOP\n END\n"),
    (
        "count.rhai",
        r#"create("cdp1802", "cpu", #{ clock: "1 MHz" }); create("ram", "ram", #{ size: 256 });
           splice("cpu.memory", "ram.bus"); load("ram", "count.asm");"#,
    ),
];

/// A running `flatsat serve`, and a client of its console.
struct Console {
    child: Child,
    folder: TempDir,
    address: String,
    token: String,
}

impl Console {
    fn start(files: &[(&str, &str)], arguments: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            std::fs::write(folder.path().join(name), text).unwrap();
        }
        let mut command = Command::new(FLATSAT);
        command
            .current_dir(&folder)
            .args(["serve", "--json"])
            .args(arguments.split(' '));
        let mut child = command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(child.stderr.take().unwrap())
            .lines()
            .map(Result::unwrap);
        let url = lines
            .find_map(|line| Some(line.strip_prefix("console: http://")?.to_owned()))
            .unwrap();
        // The rest is read, so that the server never waits on a full pipe.
        std::thread::spawn(move || lines.count());
        let (address, token) = url.split_once("/?token=").unwrap();
        Self {
            child,
            folder,
            address: address.into(),
            token: token.into(),
        }
    }

    /// Returns the response's status and body. `TOKEN` in `path` or a header stands for the token.
    fn request(
        &self,
        method: &str,
        path: &str,
        headers: &[(&str, &str)],
        body: &str,
    ) -> (u16, String) {
        let uri = format!(
            "http://{}{}",
            self.address,
            path.replace("TOKEN", &self.token)
        );
        let mut request = ureq::http::Request::builder().method(method).uri(uri);
        for (name, value) in headers {
            request = request.header(*name, value.replace("TOKEN", &self.token));
        }
        let agent = ureq::Agent::config_builder()
            .proxy(None)
            .http_status_as_error(false)
            .build()
            .new_agent();
        let mut response = match method {
            "GET" => agent.run(request.body(()).unwrap()),
            _ => agent.run(request.body(body).unwrap()),
        }
        .unwrap();
        (
            response.status().as_u16(),
            response.body_mut().read_to_string().unwrap(),
        )
    }

    fn post(&self, call: &str, arguments: &Json) -> (u16, Json) {
        let (status, body) = self.request(
            "POST",
            &format!("/api/{call}"),
            &[("authorization", "Bearer TOKEN")],
            &arguments.to_string(),
        );
        (status, serde_json::from_str(&body).unwrap())
    }

    /// Makes a call that must succeed, and returns its answer.
    #[track_caller]
    fn call(&self, call: &str, arguments: Json) -> Json {
        let (status, answer) = self.post(call, &arguments);
        assert_eq!(status, 200, "{answer}");
        answer
    }

    fn socket(&self) -> WebSocket<TcpStream> {
        let url = format!("ws://{}/api/socket?token={}", self.address, self.token);
        tungstenite::client(url, TcpStream::connect(&self.address).unwrap())
            .unwrap()
            .0
    }

    /// Waits until the craft has paused, and returns its status.
    fn until_paused(&self) -> Json {
        let deadline = Instant::now() + Duration::from_secs(120);
        while Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(10));
            let status = self.call("status", json!({}));
            if status["state"] == "paused" {
                return status;
            }
        }
        panic!("the craft has not paused");
    }

    /// The report that the server prints as it ends.
    fn report(&mut self) -> Json {
        serde_json::from_reader(self.child.stdout.take().unwrap()).unwrap()
    }

    fn go_to(&self, time: &str) -> Json {
        self.call("go_to", json!({ "time": time }))
    }

    /// Runs an entry that must succeed, at the prompt.
    #[track_caller]
    fn enter(&self, entry: &str) -> Json {
        self.call("evaluate", json!({ "entry": entry }))
    }

    /// Quits, and returns the exit status and the report.
    fn quit(&mut self) -> (i32, Json) {
        self.call("quit", json!({}));
        let report = self.report();
        (self.child.wait().unwrap().code().unwrap(), report)
    }

    /// Runs another `flatsat` command in the same folder, and returns what it prints.
    fn other_command(&self, arguments: &str) -> String {
        let output = Command::new(FLATSAT)
            .current_dir(&self.folder)
            .args(arguments.split(' '))
            .output()
            .unwrap();
        String::from_utf8(output.stdout).unwrap()
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}
