//! Drives headless Chromium through ChromeDriver.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::device::{Client, Process, eventually};

pub const LAPTOP: (u32, u32) = (1280, 760);

/// The Raspberry Pi's 7-inch touch screen.
pub const TOUCH_SCREEN: (u32, u32) = (800, 480);

pub struct Browser {
    driver: Client,
    session: String,
    _process: Process,
    folder: TempDir,
}

impl Browser {
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let log = folder.path().join("driver.log");
        let mut command = Command::new("chromedriver");
        command.arg("--port=0").env("TMPDIR", folder.path()).stdout(File::create(&log).unwrap()).stderr(Stdio::null());
        let process = Process(command.spawn().expect("Debian's chromium-driver is installed"));
        let port = eventually("ChromeDriver listens", || {
            Some(fs::read_to_string(&log).ok()?.split_once("successfully on port ")?.1.split_once('.')?.0.to_owned())
        });
        let driver = Client::new(&format!("127.0.0.1:{port}"));

        let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
            --disable-component-update --disable-sync --disable-dev-shm-usage --hide-scrollbars";
        let is_root = folder.path().metadata().unwrap().uid() == 0;
        let flags: Vec<_> = flags.split(' ').chain(is_root.then_some("--no-sandbox")).collect();
        let options = json!({"args": flags, "prefs": {"download.default_directory": folder.path().join("downloads")}});
        let capabilities = json!({"capabilities": {"alwaysMatch": {"goog:chromeOptions": options}}});
        let session = driver.send("POST", "/session", capabilities).ok()["value"]["sessionId"].as_str().unwrap().into();
        let browser = Self { driver, session, _process: process, folder };
        browser.resize(LAPTOP);
        browser
    }

    fn try_command(&self, path: &str, body: Value) -> Option<Value> {
        let reply = self.driver.send("POST", &format!("/session/{}/{path}", self.session), body);
        (reply.status == 200).then(|| reply.json["value"].clone())
    }

    #[track_caller]
    pub fn command(&self, path: &str, body: Value) -> Value {
        self.driver.send("POST", &format!("/session/{}/{path}", self.session), body).ok()["value"].take()
    }

    pub fn go(&self, address: &str, path: &str) {
        self.command("url", json!({"url": format!("http://{address}{path}")}));
    }

    pub fn resize(&self, (width, height): (u32, u32)) {
        let size = json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        self.command("goog/cdp/execute", json!({"cmd": "Emulation.setDeviceMetricsOverride", "params": size}));
    }

    /// Moves the page's clock forward.
    pub fn let_pass(&self, seconds: u32) {
        self.run(&format!("const now = Date.now; Date.now = () => now() + {seconds} * 1000"));
    }

    /// Whether all of an element can be seen without scrolling.
    pub fn in_view(&self, selector: &str) -> bool {
        let script = format!(
            "const [box, main] = ['{selector}', 'main'].map(name => document.querySelector(name).getBoundingClientRect());
            return main.top <= box.top && box.bottom <= main.bottom && box.right <= main.right"
        );
        self.run(&script) == true
    }

    /// Runs the body of a function in the page, and waits for any promise that it returns.
    pub fn run(&self, script: &str) -> Value {
        self.command("execute/sync", json!({"script": script, "args": []}))
    }

    /// Waits until an expression is true in the page.
    #[track_caller]
    pub fn until(&self, expression: &str) {
        eventually(expression, || (self.run(&format!("return Boolean({expression})")) == true).then_some(()));
    }

    /// Has `handler` answer the page's requests whose method or path holds `part`. It is the body of an async function,
    /// which is given the request's `options`, and `send()` to pass it on.
    pub fn intercept(&self, part: &str, handler: &str) {
        self.run(&format!(
            "const earlier = fetch, handle = async (options, send) => {{ {handler} }};
            window.fetch = (path, options) =>
                `${{options?.method}} ${{path}}`.includes('{part}') ? handle(options, () => earlier(path, options)) : earlier(path, options)"
        ));
    }

    /// Has `change` alter the JSON `body` of the answers to those requests.
    pub fn alter(&self, part: &str, change: &str) {
        self.intercept(
            part,
            &format!("const body = await (await send()).json(); {change}; return Response.json(body)"),
        );
    }

    /// The page's words, and what its fields hold.
    pub fn text(&self) -> String {
        let script = "return [document.body.innerText, ...[...document.querySelectorAll('textarea, input')].map(f => f.value)].join(' ')";
        let text = self.try_command("execute/sync", json!({"script": script, "args": []}));
        text.and_then(|text| text.as_str().map(String::from)).unwrap_or_default()
    }

    #[track_caller]
    pub fn shows(&self, words: &str) {
        eventually(&format!("the page shows {words:?}"), || self.text().contains(words).then_some(()));
    }

    #[track_caller]
    pub fn wait_for(&self, selector: &str) {
        eventually(selector, || self.try_command("element", json!({"using": "css selector", "value": selector})));
    }

    /// Acts on an element once it is there. A selector that begins with a slash is XPath.
    #[track_caller]
    fn act(&self, selector: &str, action: &str, body: Value) {
        let using = if selector.starts_with('/') { "xpath" } else { "css selector" };
        eventually(&format!("{action} on {selector}"), || {
            let found = self.try_command("element", json!({"using": using, "value": selector}))?;
            let element = found.as_object()?.values().next()?.as_str()?;
            let done = self.try_command(&format!("element/{element}/{action}"), body.clone());
            if done.is_none() {
                // It may lie under a bar that stays in view.
                let scroll = json!({"script": "arguments[0].scrollIntoView({ block: 'center' })", "args": [found]});
                self.try_command("execute/sync", scroll);
            }
            done
        });
    }

    #[track_caller]
    pub fn click(&self, selector: &str) {
        self.act(selector, "click", json!({}));
    }

    #[track_caller]
    pub fn type_into(&self, selector: &str, text: &str) {
        self.act(selector, "value", json!({"text": text}));
    }

    /// Presses keys wherever the focus is, as someone without a pointer does.
    pub fn press(&self, keys: &str) {
        let strokes = keys.chars().map(|key| match key {
            '\t' => '\u{e004}',
            '\n' => '\u{e007}',
            other => other,
        });
        let actions: Vec<_> =
            strokes.flat_map(|key| ["keyDown", "keyUp"].map(|kind| json!({"type": kind, "value": key}))).collect();
        self.command("actions", json!({"actions": [{"type": "key", "id": "keys", "actions": actions}]}));
    }

    pub fn download(&self, extension: &str) -> PathBuf {
        eventually("the download ends", || {
            let mut paths =
                fs::read_dir(self.folder.path().join("downloads")).ok()?.flatten().map(|entry| entry.path());
            // Chromium holds the name with an empty file until the whole one replaces it.
            paths.find(|path| path.extension().is_some_and(|found| found == extension) && store::files::size(path) > 0)
        })
    }

    pub fn screenshot(&self, path: &Path) {
        let picture = self.driver.get(&format!("/session/{}/screenshot", self.session)).ok();
        let file = File::create(path).unwrap();
        let mut decoder = Command::new("base64").arg("--decode").stdin(Stdio::piped()).stdout(file).spawn().unwrap();
        decoder.stdin.take().unwrap().write_all(picture["value"].as_str().unwrap().as_bytes()).unwrap();
        assert!(decoder.wait().unwrap().success());
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("the page showed: {}", self.text());
        }
        let _ = self.driver.try_send("DELETE", &format!("/session/{}", self.session), &[]);
    }
}
