//! What reviewers and managers may do.

use end_to_end::stdout;
use serde_json::json;

use super::device::{Device, failure};

const HERS: &str = "the reviewer's own five words";

fn with_reviewer() -> Device {
    let device = Device::new();
    device.write("hers", HERS);
    stdout(&mut device.unlocking("staff add Bo --role reviewer --new-passphrase-file hers"));
    device
}

#[test]
fn a_reviewer_reviews_and_only_a_manager_exports_imports_erases_or_changes_the_model() {
    let device = with_reviewer();
    let server = device.serve();
    server.client.post(json!({"text": "Zoloft gives me nausea"})).ok();
    let bo = server.client.signed_in("Bo", HERS);
    bo.edit(1, json!({"verdict": "yes"}));
    bo.make_case(1);
    bo.get("/v1/signals").ok();
    for (method, path) in [
        ("GET", "/v1/export?format=csv"),
        ("POST", "/v1/import"),
        ("DELETE", "/v1/messages/1?revision=2&with_cases=true"),
        ("DELETE", "/v1/cases/2?revision=1"),
        ("POST", "/v1/model"),
        ("POST", "/v1/model/rollback"),
    ] {
        let reply = bo.send(method, path, json!({}));
        assert_eq!((reply.status, &reply.json["code"]), (403, &json!("not-manager")), "{path}");
    }
    stdout(&mut device.unlocking("staff role bo manager"));
    bo.get("/v1/export?format=csv").ok();
}

#[test]
fn a_reviewers_passphrase_opens_no_managers_command_and_one_manager_always_stays() {
    let device = with_reviewer();
    let as_bo = |words: &str| device.command(&format!("{words} --passphrase-file hers"));
    for words in [
        "export --format jsonl",
        "import hers",
        "rescue",
        "staff role Bo manager",
        "staff add Cy --new-passphrase-file hers",
        "staff passphrase Ana --new-passphrase-file hers",
    ] {
        assert!(failure(&mut as_bo(words)).contains("only a manager can do this, and Bo is a reviewer"), "{words}");
    }
    stdout(&mut as_bo("signals"));
    stdout(&mut as_bo("staff passphrase Bo --new-passphrase-file hers"));
    for mut command in [device.unlocking("staff role Ana reviewer"), device.command("staff remove Ana")] {
        assert!(failure(&mut command).contains("Ana is the only manager"));
    }
    assert_eq!(stdout(&mut device.command("staff list --roles")), "Ana\tmanager\nBo\treviewer\n");
}
