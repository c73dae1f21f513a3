//! Ana at the staff's page in a browser, and her colleague Bo at the routes.

use std::fs;
use std::process::Stdio;

use end_to_end::stdout;
use serde_json::{Value, json};

use super::browser::{Browser, LAPTOP, TOUCH_SCREEN};
use super::device::{Client, Device, PASSPHRASE, Process, Server, eventually};
use super::pages::sign_in;

pub struct Desk<'a> {
    pub browser: &'a Browser,
    pub bo: Client,
    pub server: Server,
    pub device: Device,
}

/// Runs a test at each size of screen, on a new device that has received `texts`.
pub fn at_each_size(texts: &[&str], test: impl Fn(&mut Desk<'_>)) {
    let browser = Browser::new();
    for size in [TOUCH_SCREEN, LAPTOP] {
        browser.resize(size);
        test(&mut Desk::new(&browser, texts));
    }
}

impl Device {
    /// Adds Bo, with the same passphrase as Ana.
    pub fn add_colleague(&self) {
        stdout(&mut self.unlocking("staff add Bo --new-passphrase-file passphrase"));
    }

    /// Leaves what the device leaves when it finds damage, which staff see as a notice.
    pub fn plant_incident(&self, name: &str, facts: &Value) {
        fs::create_dir_all(self.path("data/damaged").join(name)).unwrap();
        self.write(&format!("data/damaged/{name}/facts.json"), facts.to_string());
    }
}

impl<'a> Desk<'a> {
    pub fn new(browser: &'a Browser, texts: &[&str]) -> Self {
        let device = Device::new();
        device.configure("idle_seconds = 3600");
        device.add_colleague();
        let server = device.serve();
        for text in texts {
            server.client.post(json!({"text": text})).ok();
        }
        browser.go(&server.client.address, "/staff");
        sign_in(browser);
        browser.wait_for(".list > *");
        Self { browser, bo: server.client.signed_in("Bo", PASSPHRASE), server, device }
    }

    /// Opens a record from the list, which a narrow screen shows only once the open record is closed.
    pub fn open(&self, seq: i64) {
        self.browser.wait_for(".side");
        if self.browser.run("return !document.querySelector('.side').checkVisibility()") == true {
            self.browser.click(".close");
        }
        self.browser.click(&format!(".item[data-value='{seq}']"));
        self.has_open(seq);
    }

    pub fn has_open(&self, seq: i64) {
        self.browser.until(&format!("document.querySelector('.record h2')?.textContent.endsWith('#{seq}')"));
    }

    pub fn touch_word(&self, word: &str) {
        self.browser.click(&format!("//p[@class='text']//span[.='{word}']"));
    }

    /// The verdict, the state and the note, as the form shows them.
    pub fn form(&self) -> Value {
        self.browser.run(
            "return ['verdict', 'state', 'note'].map(name => document.querySelector('.review').elements[name].value)",
        )
    }

    pub fn record(&self, seq: i64) -> Value {
        self.bo.get(&format!("/v1/messages/{seq}")).ok()
    }

    pub fn notes(&self, seq: i64) -> Vec<String> {
        let record = self.record(seq);
        record["history"].as_array().unwrap().iter().filter_map(|step| Some(step["note"].as_str()?.into())).collect()
    }

    pub fn bo_edits(&self, seq: i64, mut edit: Value) {
        edit["revision"] = self.record(seq)["revision"].take();
        self.bo.send("PATCH", &format!("/v1/messages/{seq}"), edit).ok();
    }

    pub fn bo_erases(&self, seq: i64) {
        let path = format!("/v1/messages/{seq}?revision={}", self.record(seq)["revision"]);
        self.bo.send("DELETE", &path, json!({})).ok();
    }

    pub fn switch_off(&mut self) {
        self.server.process.0.kill().unwrap();
        self.server.process.0.wait().unwrap();
    }

    /// Starts the server again at the address that the page knows.
    pub fn switch_on(&mut self) {
        let client = Client::new(&self.server.client.address);
        let mut serve = self.device.command(&format!("serve --listen {}", client.address));
        self.server.process = Process(serve.stderr(Stdio::null()).spawn().unwrap());
        eventually("the server listens", || client.try_send("GET", "/v1/status", &[]).ok());
        self.bo = client.signed_in("Bo", PASSPHRASE);
        self.server.client = client;
    }
}
