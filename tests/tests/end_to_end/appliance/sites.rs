//! Sites and their headquarters, and what staff do there through the routes.

use std::fs;

use end_to_end::stdout;
use serde_json::{Value, json};

use super::device::{Client, Device, Reply};

impl Device {
    pub fn named(site: &str) -> Self {
        let device = Self::new();
        device.write("data/tamiz.toml", format!("site = '{site}'\nidle_seconds = 3600"));
        device
    }

    /// A site whose encrypted exports open with the recovery key of `headquarters`.
    pub fn reporting_to(headquarters: &Self, site: &str) -> Self {
        let device = Self::blank();
        device.init(&["--headquarters-key", headquarters.path("recovery.key").to_str().unwrap()]);
        device.write("data/tamiz.toml", format!("site = '{site}'\nidle_seconds = 3600"));
        device
    }

    /// Puts a plain export into the folder of `headquarters`.
    pub fn export_to(&self, headquarters: &Self, name: &str) {
        headquarters.write(name, stdout(&mut self.unlocking("export --format jsonl")));
    }

    pub fn export_encrypted_to(&self, headquarters: &Self, name: &str) {
        stdout(self.unlocking("export --format jsonl --encrypt").arg("--output").arg(headquarters.path(name)));
    }

    /// What the command says of each file, without the files' names.
    #[track_caller]
    pub fn import(&self, files: &str) -> Vec<String> {
        let said = stdout(&mut self.unlocking(&format!("import --identity recovery.key {files}")));
        said.lines().map(|line| line.split_once(": ").unwrap().1.into()).collect()
    }

    /// The rows of `tamiz signals`, each as its cells.
    pub fn signals(&self) -> Vec<Vec<String>> {
        let csv = stdout(&mut self.unlocking("signals --format csv"));
        let mut reader = csv::Reader::from_reader(csv.as_bytes());
        let header = reader.headers().unwrap().iter().take(8).collect::<Vec<_>>().join(",");
        assert_eq!(header, "drug,reaction,reports,sites,prr,ror,ic,ic025");
        reader.records().map(|row| row.unwrap().iter().map(String::from).collect()).collect()
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }
}

impl Client {
    pub fn record(&self, seq: i64) -> Value {
        self.get(&format!("/v1/messages/{seq}")).ok()
    }

    /// Edits the record at `path` as it now stands.
    pub fn try_edit(&self, path: &str, mut edit: Value) -> Reply {
        edit["revision"] = self.get(path).ok()["revision"].take();
        self.send("PATCH", path, edit)
    }

    #[track_caller]
    pub fn edit(&self, seq: i64, edit: Value) -> Value {
        self.try_edit(&format!("/v1/messages/{seq}"), edit).ok()
    }

    #[track_caller]
    pub fn edit_case(&self, seq: i64, edit: Value) -> Value {
        self.try_edit(&format!("/v1/cases/{seq}"), edit).ok()
    }

    #[track_caller]
    pub fn make_case(&self, message: i64) -> Value {
        self.send("POST", "/v1/cases", json!({"message": message})).ok()
    }

    pub fn erase(&self, seq: i64, options: &str) -> Reply {
        self.send(
            "DELETE",
            &format!("/v1/messages/{seq}?revision={}{options}", self.record(seq)["revision"]),
            json!({}),
        )
    }

    /// The names and totals of a chart's rows.
    pub fn counted(&self, chart: &str, query: &str) -> Vec<(String, u64)> {
        let total = |row: &Value| row["counts"].as_array().unwrap().iter().filter_map(Value::as_u64).sum();
        let counts = self.get(&format!("/v1/counts?{query}")).ok();
        counts[chart].as_array().unwrap().iter().map(|row| (row["name"].as_str().unwrap().into(), total(row))).collect()
    }
}

/// The values of a case's fields whose paths begin and end so, in the order of their rows.
pub fn fields(case: &Value, section: &str, name: &str) -> Vec<Value> {
    let all = case["case"].as_object().unwrap().iter();
    all.filter(|(path, _)| path.starts_with(section) && path.ends_with(name)).map(|(_, value)| value.clone()).collect()
}

/// The path of a section's first row, such as `drugs.1`.
pub fn first_row(case: &Value, section: &str) -> String {
    let path = case["case"].as_object().unwrap().keys().find(|path| path.starts_with(section)).unwrap();
    path.rsplit_once('.').unwrap().0.into()
}
