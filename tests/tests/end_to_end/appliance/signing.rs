//! `tamiz-trainer keygen` and `sign`, and key files that have been through an editor.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use end_to_end::{stdout, trainer};

use super::bundles::default_bundle;
use super::device::{Device, PASSPHRASE, failure};

pub fn on_host(device: &Device, words: &str) -> Command {
    let mut command = trainer();
    command.args(words.split(' ')).current_dir(device.path(""));
    command
}

/// As Windows' `echo` and a paste from an e-mail leave a file.
fn untidy(device: &Device, name: &str) {
    let lines: String = device.read(name).lines().flat_map(|line| [line, " \r\n"]).collect();
    device.write(name, format!("\u{feff}\r\n{lines}\r\n"));
}

#[test]
fn a_key_is_private_is_never_replaced_and_signs_only_with_its_passphrase() {
    let device = Device::new();
    let mut keygen = on_host(&device, "keygen site --passphrase-file passphrase");
    stdout(&mut keygen);
    let key = device.read("site.key");
    assert!(failure(&mut keygen).contains("exists") && device.read("site.key") == key);
    assert_eq!(device.path("site.key").metadata().unwrap().permissions().mode() & 0o77, 0);
    assert!(failure(&mut device.command("trust site.key")).contains("name the .pub file"));

    device.write("model.tamiz", default_bundle());
    device.write("wrong", "not the passphrase");
    let sign = |file| {
        on_host(
            &device,
            &format!("sign model.tamiz --key site.key --serial 7 --out new.tamiz --passphrase-file {file}"),
        )
    };
    assert!(failure(&mut sign("wrong")).contains("Wrong password") && !device.path("new.tamiz").exists());

    ["site.key", "site.pub", "passphrase"].into_iter().for_each(|name| untidy(&device, name));
    stdout(&mut sign("passphrase"));
    assert!(fs::read(device.path("model.tamiz")).unwrap() == default_bundle());
    let trusted = stdout(&mut device.command("trust site.pub"));
    device.write("site.pub", device.read("site.pub").replace("minisign", "our"));
    assert_eq!(stdout(&mut device.command("trust site.pub")), trusted);
    assert!(stdout(&mut device.command("update new.tamiz")).ends_with("serial 7\n"));
}

#[test]
fn blank_lines_and_stray_spaces_are_no_part_of_a_passphrase_or_a_recovery_key() {
    let device = Device::blank();
    untidy(&device, "passphrase");
    device.init(&[]);
    device.write("passphrase", PASSPHRASE);
    untidy(&device, "recovery.key");
    for unlock in ["--passphrase-file passphrase", "--recovery-key-file recovery.key"] {
        assert!(stdout(&mut device.command(&format!("export --format csv {unlock}"))).contains("verdict"));
    }
    device.write("passphrase", "\n");
    assert!(failure(&mut device.unlocking("export --format csv")).contains("is empty"));
}
