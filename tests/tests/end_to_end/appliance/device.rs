//! A data folder, its server, and a client of that server.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use end_to_end::{json_lines, stdout, tamiz};
use serde_json::{Value, json};
use tempfile::TempDir;

pub const PASSPHRASE: &str = "five quite unrelated words";

/// Waits for something that must happen.
#[track_caller]
pub fn eventually<T>(what: &str, mut check: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = check() {
            return found;
        }
        assert!(start.elapsed() < Duration::from_mins(3), "this never happened: {what}");
        sleep((start.elapsed() / 10).clamp(Duration::from_millis(10), Duration::from_millis(500)));
    }
}

/// Runs a command that must fail, and gives its error.
#[track_caller]
pub fn failure(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert_eq!(output.status.code(), Some(1), "{command:?}");
    String::from_utf8(output.stderr).unwrap()
}

/// A process that ends with the test.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Process {
    pub fn signal(&self, name: &str) {
        stdout(Command::new("sh").args(["-c", "kill -s $0 $1", name, &self.0.id().to_string()]));
    }

    /// The most memory that it has had, in MB.
    pub fn peak_megabytes(&self) -> u64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.0.id())).unwrap();
        let peak = status.split("VmHWM:").nth(1).and_then(|rest| rest.split_whitespace().next()).unwrap();
        peak.parse::<u64>().unwrap() / 1024
    }
}

/// A folder that holds `data`, `inbox`, `tmp`, `passphrase`, `recovery.key` and `log`. The commands look in its
/// `system` for `/proc` and `/sys`, so that no notice depends on this machine's swap or file systems.
pub struct Device {
    folder: TempDir,
    /// What each command is run through.
    pub wrapper: Vec<String>,
}

impl Device {
    pub fn new() -> Self {
        let device = Self::blank();
        device.init(&[]);
        device
    }

    pub fn blank() -> Self {
        let device = Self { folder: TempDir::new().unwrap(), wrapper: Vec::new() };
        for folder in ["data", "inbox", "tmp"] {
            fs::create_dir(device.path(folder)).unwrap();
        }
        device.write("passphrase", format!("{PASSPHRASE}\r\n"));
        device
    }

    pub fn init(&self, options: &[&str]) {
        let mut init = self.unlocking("init --name Ana --passphrase-cost 10");
        self.write("recovery.key", stdout(init.args(["--site", "Clínica Sur"]).args(options)));
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    /// Puts a file into the inbox in one step, so that it is whole however slow this machine is.
    pub fn drop_in_inbox(&self, name: &str, bytes: impl AsRef<[u8]>) {
        self.write("arriving", bytes);
        fs::rename(self.path("arriving"), self.path("inbox").join(name)).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    pub fn configure(&self, settings: &str) {
        self.write("data/tamiz.toml", format!("site = 'Clínica Sur'\n{settings}"));
    }

    /// `tamiz` with these words, in the folder and on its data.
    pub fn command(&self, words: &str) -> Command {
        let mut command = tamiz();
        if let Some((wrapper, arguments)) = self.wrapper.split_first() {
            let program = command.get_program().to_owned();
            command = Command::new(wrapper);
            command.args(arguments).arg(program);
        }
        command.args(words.split(' ')).arg("--data").arg(self.path("data"));
        command.env("TAMIZ_SYSTEM_ROOT", self.path("system"));
        command.current_dir(self.folder.path()).env("TMPDIR", self.path("tmp")).stdin(Stdio::null());
        command
    }

    pub fn unlocking(&self, words: &str) -> Command {
        let mut command = self.command(words);
        command.arg("--passphrase-file").arg(self.path("passphrase"));
        command
    }

    pub fn export(&self) -> Vec<Value> {
        json_lines(&mut self.unlocking("export --format jsonl"))
    }

    pub fn texts(&self) -> Vec<String> {
        self.export().iter().filter_map(|line| Some(line["text"].as_str()?.into())).collect()
    }

    /// Starts a server, and does not wait for it.
    pub fn spawn(&self) -> Process {
        let log = File::options().create(true).append(true).open(self.path("log")).unwrap();
        let mut serve = self.command("serve --listen 127.0.0.1:0");
        serve.arg("--clock-socket").arg(self.path("clock"));
        Process(serve.arg("--inbox").arg(self.path("inbox")).stderr(log).spawn().unwrap())
    }

    pub fn serve(&self) -> Server {
        let logged = self.read("log").len();
        let mut process = self.spawn();
        let address = eventually("the server listens", || {
            assert!(process.0.try_wait().unwrap().is_none(), "the server ended:\n{}", self.read("log"));
            Some(self.read("log")[logged..].split_once("listening on http://")?.1.split_once('\n')?.0.to_owned())
        });
        Server { process, client: Client::new(&address) }
    }

    /// Every file in the folder, at any depth.
    pub fn files(&self, name: &str) -> Vec<PathBuf> {
        fn walk(path: &Path) -> Vec<PathBuf> {
            fs::read_dir(path)
                .map_or(vec![path.into()], |all| all.flat_map(|entry| walk(&entry.unwrap().path())).collect())
        }
        walk(&self.path(name))
    }
}

pub struct Server {
    pub process: Process,
    pub client: Client,
}

impl Server {
    pub fn stop(mut self) {
        self.process.signal("TERM");
        assert!(self.process.0.wait().unwrap().success());
    }
}

#[derive(Clone)]
pub struct Client {
    pub address: String,
    agent: ureq::Agent,
    headers: Vec<(&'static str, String)>,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: ureq::http::HeaderMap,
    pub bytes: Vec<u8>,
    /// Null unless the body is JSON.
    pub json: Value,
}

impl Reply {
    #[track_caller]
    pub fn ok(self) -> Value {
        assert!(self.status < 300, "{} {}", self.status, self.json);
        self.json
    }
}

impl Client {
    pub fn new(address: &str) -> Self {
        let config = ureq::Agent::config_builder().http_status_as_error(false).proxy(None);
        // The server closes idle connections, and one that is reused just then would fail.
        let config = config.max_idle_age(Duration::from_secs(1));
        let agent = config.timeout_global(Some(Duration::from_mins(5))).build().into();
        Self { address: address.into(), agent, headers: vec![("content-type", "application/json".into())] }
    }

    pub fn with(&self, name: &'static str, value: &str) -> Self {
        let others = self.headers.iter().filter(|(other, _)| *other != name).cloned();
        Self { headers: others.chain([(name, value.into())]).collect(), ..self.clone() }
    }

    pub fn try_send(&self, method: &str, path: &str, body: &[u8]) -> Result<Reply, ureq::Error> {
        let request = ureq::http::Request::builder().method(method).uri(format!("http://{}{path}", self.address));
        let request = self.headers.iter().fold(request, |request, (name, value)| request.header(*name, value));
        let response = match method {
            "GET" | "DELETE" => self.agent.run(request.body(())?)?,
            _ => self.agent.run(request.body(body)?)?,
        };
        let (head, body) = response.into_parts();
        let bytes = body.into_with_config().limit(u64::MAX).read_to_vec()?;
        let json = serde_json::from_slice(&bytes).unwrap_or_default();
        Ok(Reply { status: head.status.as_u16(), headers: head.headers, bytes, json })
    }

    pub fn send(&self, method: &str, path: &str, body: Value) -> Reply {
        self.try_send(method, path, body.to_string().as_bytes()).unwrap()
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send("GET", path, Value::Null)
    }

    pub fn post(&self, message: Value) -> Reply {
        self.send("POST", "/v1/messages", message)
    }

    pub fn try_sign_in(&self, name: &str, passphrase: &str) -> Reply {
        self.send("POST", "/v1/session", json!({"name": name, "passphrase": passphrase}))
    }

    /// A client that is signed in, in the same browser as this one.
    pub fn signed_in(&self, name: &str, passphrase: &str) -> Self {
        let reply = self.try_sign_in(name, passphrase);
        let cookie = reply.headers["set-cookie"].to_str().unwrap().split(';').next().unwrap().to_owned();
        self.with("cookie", &cookie).with("authorization", &format!("Bearer {}", reply.ok()["token"].as_str().unwrap()))
    }

    pub fn staff(&self) -> Self {
        self.signed_in("Ana", PASSPHRASE)
    }

    pub fn queue(&self, query: &str) -> Vec<Value> {
        self.get(&format!("/v1/messages?{query}")).ok()["messages"].as_array().unwrap().clone()
    }

    pub fn notices(&self) -> Vec<String> {
        let overview = self.get("/v1/overview").ok();
        overview["notices"].as_array().unwrap().iter().map(|notice| notice["kind"].as_str().unwrap().into()).collect()
    }

    pub fn model(&self) -> String {
        self.post(json!({"text": "Zoloft gives me nausea"})).ok()["model"].as_str().unwrap().into()
    }

    /// Sends the head of a POST and `body`, and reads nothing.
    pub fn begin_post(&self, path: &str, length: usize, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let headers = format!("host: localhost\r\ncontent-type: application/json\r\ncontent-length: {length}");
        stream.write_all(format!("POST {path} HTTP/1.1\r\n{headers}\r\n\r\n{body}").as_bytes()).unwrap();
        stream
    }
}

pub fn status_on(stream: TcpStream) -> u16 {
    BufReader::new(stream).lines().next().unwrap().unwrap().split(' ').nth(1).unwrap().parse().unwrap()
}
