//! Installed bundles that do not load. `updates` has the one that is really damaged.

use std::fs;
use std::os::unix::fs::symlink;

use end_to_end::root;
use serde_json::json;
use shared::bundle::Tag;

use super::bundles::with_section;
use super::device::{Client, Device, eventually};

const OLDER: &str = "data/models/0001-serial-1.tamiz";
const NEWEST: &str = "data/models/0002-serial-2.tamiz";

fn with_two_bundles() -> (Device, Vec<u8>) {
    let (device, bundle) = (Device::new(), fs::read(root().join("models/tiny.tamiz")).unwrap());
    fs::create_dir(device.path("data/models")).unwrap();
    for name in [OLDER, NEWEST] {
        device.write(name, &bundle);
    }
    (device, bundle)
}

#[track_caller]
fn is_told(staff: &Client, kinds: &[&str]) {
    eventually(&format!("the notices are {kinds:?}"), || (staff.notices() == kinds).then_some(()));
}

#[test]
fn a_bundle_that_is_not_damaged_stays_while_an_older_one_screens_and_staff_are_told() {
    let (device, bundle) = with_two_bundles();
    let newer_format = [&bundle[..8], &[9, 0], &bundle[10..]].concat();
    let cannot_run = with_section(&bundle, Tag::GRAPH, |_| b"no graph".into());
    for bytes in [newer_format, cannot_run] {
        device.write(NEWEST, bytes);
        let server = device.serve();
        assert!(server.client.model().ends_with("serial 1"));
        is_told(&server.client.staff(), &["model-skipped"]);
        assert!(device.path(NEWEST).exists());
    }
}

#[test]
fn a_bundle_that_could_not_be_read_is_used_once_it_can_be() {
    let (device, bundle) = with_two_bundles();
    fs::remove_file(device.path(NEWEST)).unwrap();
    symlink(device.path("unplugged"), device.path(NEWEST)).unwrap();
    let server = device.serve();
    let staff = server.client.staff();
    is_told(&staff, &["model-skipped"]);

    device.write("arriving", bundle);
    fs::rename(device.path("arriving"), device.path("unplugged")).unwrap();
    is_told(&staff, &[]);
    assert!(server.client.model().ends_with("serial 2"));
}

#[test]
fn with_a_wrong_setting_the_server_keeps_its_bundles_and_its_messages_and_staff_are_told() {
    let (mut device, _) = with_two_bundles();
    device.wrapper = ["env", "TAMIZ_KERNELS=typo"].map(String::from).into();
    let server = device.serve();
    assert_eq!(server.client.post(json!({"text": "no puedo respirar"})).ok()["urgent"], true);
    is_told(&server.client.staff(), &["model"]);
    assert_eq!(device.files("data/models").len(), 2);
}

#[test]
fn staff_are_told_when_a_bundle_or_their_whole_folder_has_vanished() {
    let (device, _) = with_two_bundles();
    let server = device.serve();
    assert!(server.client.model().ends_with("serial 2"));
    fs::remove_file(device.path(NEWEST)).unwrap();
    is_told(&server.client.staff(), &["damaged-missing-model"]);
    assert!(server.client.model().ends_with("serial 1"));
    drop(server);

    fs::remove_dir_all(device.path("data/models")).unwrap();
    let server = device.serve();
    assert!(server.client.model().contains("built into"));
    is_told(&server.client.staff(), &["damaged-missing-model"; 2]);
}
