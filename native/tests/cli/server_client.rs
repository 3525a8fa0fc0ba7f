//! Starts `gradbook notebook`, and talks to it as the page does. Requests are written out, so that nothing tidies them.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tungstenite::WebSocket;

use crate::workspace::{Workspace, repository};

/// Only so that a fault fails and does not hang.
const PATIENCE: Duration = Duration::from_secs(120);

#[track_caller]
pub fn eventually(condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < PATIENCE);
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// It serves the workspace's `work` folder.
pub struct Server {
    pub workspace: Workspace,
    pub port: u16,
    pub token: String,
    pub process: Child,
}

#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    head: String,
    pub body: String,
}

pub struct Socket(pub WebSocket<TcpStream>);

impl Server {
    pub fn start() -> Self {
        Self::start_with(&["work", "--no-browser", "--device", "cpu"])
    }

    pub fn start_with(arguments: &[&str]) -> Self {
        let workspace = Workspace::new().with_page();
        workspace.write("work/a.ipynb", "{}").write("work/sub/b.ipynb", "{}").write("private", "secret");
        let opener = repository().join("native/tests/browser_opener");
        let mut command = workspace.command(&[&["notebook", "--port", "0"], arguments].concat());
        let mut process = command.env("PATH", format!("{}:/usr/bin:/bin", opener.display())).spawn().unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (port, token) = line.strip_prefix("http://127.0.0.1:").unwrap().split_once("/?token=").unwrap();
        Self { port: port.parse().unwrap(), token: token.into(), workspace, process }
    }

    fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream
    }

    pub fn host(&self) -> String {
        format!("Host: 127.0.0.1:{}", self.port)
    }

    pub fn cookie(&self) -> String {
        format!("Cookie: other=1; gradbook-{}={}", self.port, self.token)
    }

    /// Sends just these headers.
    pub fn bare(&self, line: &str, headers: &[&str], body: &str) -> Answer {
        let mut stream = self.connect();
        let headers = headers.join("\r\n");
        let request = format!("{line} HTTP/1.1\r\n{headers}\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        stream.write_all(request.as_bytes()).unwrap();
        let mut reader = BufReader::new(stream);
        let head: Vec<String> =
            reader.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
        let mut answer = Answer { status: head[0][9..12].parse().unwrap(), head: head.join("\n"), body: String::new() };
        let length = answer.header("content-length").parse().ok().filter(|_| answer.status != 304).unwrap_or(0);
        reader.take(length).read_to_string(&mut answer.body).unwrap();
        answer
    }

    pub fn request(&self, line: &str, headers: &[&str], body: &str) -> Answer {
        self.bare(line, &[&[&*self.host(), &self.cookie()], headers].concat(), body)
    }

    pub fn get(&self, path: &str) -> Answer {
        self.request(&format!("GET {path}"), &[], "")
    }

    pub fn rename(&self, from: &str, to: &str) -> u16 {
        self.request("POST /api/move", &[], &json!({"from": from, "to": to}).to_string()).status
    }

    /// Sends `start`, and gives the first message.
    pub fn kernel_with(&self, notebook: &str, start: Value) -> (Socket, Value) {
        let address = format!("ws://127.0.0.1:{}/api/kernel?notebook={notebook}&token={}", self.port, self.token);
        let mut socket = Socket(tungstenite::client(address, self.connect()).unwrap().0);
        socket.send(start);
        let first = socket.receive();
        (socket, first)
    }

    pub fn kernel(&self, notebook: &str) -> (Socket, Value) {
        self.kernel_with(notebook, json!({"type": "start"}))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

impl Answer {
    pub fn header(&self, name: &str) -> &str {
        self.head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": ")).unwrap_or_default()
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap()
    }
}

impl Socket {
    pub fn send(&mut self, message: Value) {
        self.0.send(message.to_string().into()).unwrap();
    }

    pub fn receive(&mut self) -> Value {
        serde_json::from_str(self.0.read().unwrap().to_text().unwrap()).unwrap()
    }

    pub fn begin(&mut self, id: &str, code: &str) {
        self.send(json!({"type": "execute", "id": id, "code": code}));
    }

    /// The text of the outputs before the next message that is none, and that message.
    pub fn outputs(&mut self) -> (String, Value) {
        let mut text = String::new();
        loop {
            let message = self.receive();
            if message["type"] != "output" {
                return (text, message);
            }
            let content = &message["content"];
            text.extend(
                [&content["text"], &content["data"]["text/plain"], &content["ename"]]
                    .map(|part| part.as_str().unwrap_or("")),
            );
        }
    }

    pub fn execute(&mut self, code: &str) -> String {
        self.begin("cell", code);
        let (text, done) = self.outputs();
        assert_eq!([&done["type"], &done["id"]], ["done", "cell"]);
        text
    }

    /// Returns once the server has let go of the socket.
    pub fn close(mut self) {
        let _ = self.0.close(None);
        while self.0.read().is_ok() {}
    }
}
