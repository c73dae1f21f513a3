//! Signed updates and rollbacks, under a running server.

use std::fs;

use end_to_end::{root, stdout};
use serde_json::{Value, json};
use shared::bundle::{Bundle, Tag};

use super::bundles::{Signer, default_bundle, with_manifest, with_section};
use super::device::{Device, failure};

fn with_probes(bundle: &[u8], change: impl FnMut(&mut Value)) -> Vec<u8> {
    with_section(bundle, Tag::PROBES, |bytes| {
        let mut probes: Vec<Value> = serde_json::from_slice(bytes).unwrap();
        probes.iter_mut().for_each(change);
        serde_json::to_vec(&probes).unwrap()
    })
}

#[test]
fn an_update_and_a_rollback_take_effect_at_once_and_the_sites_danger_signs_survive() {
    let (device, bundle) = (Device::new(), default_bundle());
    device.write("data/danger-signs.txt", "[cholera]\nrice water");
    let (signer, server) = (Signer::trusted_by(&device), device.serve());
    let (client, built_in) = (&server.client, server.client.model());
    signer.install(&device, &bundle, 1);
    assert!(client.model().ends_with("serial 1"));

    let (staff, second) = (client.staff(), signer.sign(&bundle, 2));
    for _ in 0..2 {
        staff.try_send("POST", "/v1/model", &second).unwrap().ok();
    }
    assert!(client.model().ends_with("serial 2"));
    assert_eq!(client.post(json!({"text": "His stool is like rice water"})).ok()["urgent_reasons"], json!(["cholera"]));

    staff.send("POST", "/v1/model/rollback", json!({})).ok();
    assert!(client.model().ends_with("serial 1"));
    stdout(&mut device.command("rollback"));
    assert_eq!(client.model(), built_in);
    assert!(failure(&mut device.command("rollback")).contains("nothing to roll back"));
    device.write("old.tamiz", signer.sign(&bundle, 1));
    assert!(failure(&mut device.command("update old.tamiz")).contains("lower than 2"));
}

#[test]
fn a_device_with_a_model_of_format_1_takes_it_in_format_2_with_the_same_results_and_then_the_default() {
    let (device, old) =
        (Device::new(), fs::read(root().join("host-trainer/tests/trainer/released/model.tamiz")).unwrap());
    let migrated = with_section(&with_manifest(&old, |_| {}), Tag::PROBES, |bytes| {
        // This toy misses the reports in the first half of its test messages, where a real model finds them.
        let probes: Vec<Value> = serde_json::from_slice(bytes).unwrap();
        serde_json::to_vec(&probes[probes.len() / 2..]).unwrap()
    });
    assert_eq!([&old, &migrated].map(|bytes| Bundle::from_bytes(bytes).unwrap().format()), [1, 2]);
    let signer = Signer::trusted_by(&device);
    // As the first release left it.
    fs::create_dir_all(device.path("data/models")).unwrap();
    device.write("data/models/0001-serial-1.tamiz", signer.sign(&old, 1));
    let server = device.serve();
    let screen_with = |serial| {
        assert!(server.client.model().ends_with(&format!("serial {serial}")));
        let result = server.client.post(json!({"text": "On Monday aspirin gave me nausea, but no rash"})).ok();
        json!([result["flags"], result["spans"]])
    };

    let before = screen_with(1);
    signer.install(&device, &migrated, 2);
    assert_eq!(screen_with(2), before);
    signer.install(&device, &default_bundle(), 3);
    assert_eq!(screen_with(3)[1][0]["suspect"], true);
}

#[test]
fn a_wrong_setting_withdraws_no_model() {
    let device = Device::new();
    Signer::trusted_by(&device).install(&device, &default_bundle(), 1);
    for command in ["update new.tamiz", "rollback"] {
        assert!(failure(device.command(command).env("TAMIZ_KERNELS", "typo")).contains("TAMIZ_KERNELS"));
    }
    assert!(device.serve().client.model().ends_with("serial 1"));
}

#[test]
fn a_bad_bundle_is_refused_with_its_reason_and_the_current_one_keeps_serving() {
    let device = Device::new();
    let signer = Signer::trusted_by(&device);
    let bundle = with_probes(&default_bundle(), |probe| {
        probe["must_flag"] = if probe["flags"]["ade"]["flagged"] == true { json!(["ade"]) } else { json!([]) };
    });
    signer.install(&device, &bundle, 5);
    let (server, signed) = (device.serve(), signer.sign(&bundle, 6));
    let raised = |bytes: &[u8]| String::from_utf8_lossy(bytes).replace("serial 6", "serial 9").into_bytes();
    let cases = [
        (bundle.clone(), "unsigned"),
        (Signer::new().sign(&bundle, 6), "does not trust"),
        (signed[..signed.len() / 2].to_vec(), "cut short"),
        (with_manifest(&signed, |manifest| manifest.flags[0].threshold /= 2.0), "altered"),
        (with_section(&signed, Tag::SIGNATURE, raised), "altered"),
        (signer.sign(&bundle, 4), "lower than 5"),
        (signer.sign(&with_manifest(&bundle, |manifest| manifest.spans[0].name = "other"), 6), "loses the span"),
        (signer.sign(&with_probes(&bundle, |probe| probe["spans"] = json!([["drug", 1, 2]])), 6), "another result"),
        (
            signer.sign(
                &with_manifest(&bundle, |manifest| manifest.flags.iter_mut().for_each(|flag| flag.threshold = 1.5)),
                6,
            ),
            "must flag",
        ),
        (signer.sign(&with_manifest(&bundle, |manifest| manifest.flags[0].threshold = 0.0), 6), "raises ade on"),
        (
            signer.sign(&with_manifest(&bundle, |manifest| manifest.flags[1].threshold = 0.0), 6),
            "raises other_language on",
        ),
    ];
    for (bytes, reason) in cases {
        device.write("bad.tamiz", bytes);
        let error = failure(&mut device.command("update bad.tamiz"));
        assert!(error.contains(reason), "{reason}: {error}");
        assert!(server.client.model().ends_with("serial 5"));
    }
    let refusal = server.client.staff().try_send("POST", "/v1/model", &bundle).unwrap();
    assert_eq!((refusal.status, &refusal.json["reason"]), (422, &json!("untrusted")));
}

#[test]
fn a_truncated_bundle_or_database_is_kept_staff_are_told_and_intake_resumes() {
    let (device, bundle) = (Device::new(), default_bundle());
    let signer = Signer::trusted_by(&device);
    (1..=2).for_each(|serial| signer.install(&device, &bundle, serial));
    let server = device.serve();
    server.client.model();
    server.stop();
    for name in ["data/models/0002-serial-2.tamiz", "data/messages.db"] {
        fs::File::options().write(true).open(device.path(name)).unwrap().set_len(5_000).unwrap();
    }

    let server = device.serve();
    assert!(server.client.model().ends_with("serial 1"));
    for name in ["0001-database/messages.db", "0002-model/0002-serial-2.tamiz"] {
        assert_eq!(device.path("data/damaged").join(name).metadata().unwrap().len(), 5_000);
    }
    let (staff, needs_attention) =
        (server.client.staff(), || server.client.get("/v1/status").ok()["needs_attention"] == true);
    assert!(staff.notices() == ["damaged-database", "damaged-model"] && needs_attention());
    staff.send("DELETE", "/v1/notices", json!({})).ok();
    assert!(!needs_attention());
}
