use std::fs;

use store::{Keyring, Refusal, SecretKey, Store, damaged};

use crate::{Device, add, message, passphrase};

#[test]
fn each_member_unlocks_with_their_own_passphrase_until_removed() {
    let device = Device::new();
    let his = "mañana por la mañana".into();
    Keyring::change(device.data(), |keyring| keyring.add("Íñigo", &his, &device.key)).unwrap();
    let unlock = |name, passphrase| Keyring::load(device.data()).unwrap().unlock(name, passphrase).map(drop);
    let decomposed = "man\u{303}ana por la man\u{303}ana ".into();
    unlock(" íñigo", &decomposed).unwrap();

    Keyring::change(device.data(), |keyring| keyring.remove("Íñigo")).unwrap();
    let hers = passphrase();
    for (name, passphrase) in [("Íñigo", &his), ("Ana", &his), ("nobody", &hers)] {
        assert_eq!(Refusal::of(&unlock(name, passphrase).unwrap_err()), Some(Refusal::WrongPassphrase));
    }
    assert!(Keyring::change(device.data(), |keyring| keyring.remove("Ana")).is_err());
    assert!(Keyring::change(device.data(), |keyring| keyring.add("Bo", &"short".into(), &device.key)).is_err());
}

#[test]
fn only_the_recovery_key_recovers() {
    let (recovery, public) = SecretKey::generate().unwrap();
    let device = Device::with_recovery(public);
    let (store, keyring) = (device.start(), Keyring::load(device.data()).unwrap());
    let seq = add(&store, message("mareo"), 0.8);
    assert_eq!(store.record(&keyring.recover(&recovery).unwrap(), seq).unwrap().message.text, "mareo");
    assert!(keyring.recover(&SecretKey::generate().unwrap().0).is_err());
}

#[test]
fn a_damaged_keyring_is_restored_from_its_copy() {
    let device = Device::new();
    let path = device.data().join("keys/keyring");
    let whole = fs::read_to_string(&path).unwrap();
    fs::write(&path, whole.replacen("97", "98", 1)).unwrap();
    device.start();
    assert_eq!(fs::read_to_string(path).unwrap(), whole);
    assert_eq!(damaged::unseen(device.data()).unwrap()[0].kind, "keys");
}

#[test]
fn setting_up_never_replaces_keys_or_adopts_messages_without_theirs() {
    let device = Device::new();
    add(&device.start(), message("mareo"), 0.8);
    let keyring = Keyring::load(device.data()).unwrap();
    assert!(Store::create(device.data(), &keyring).unwrap_err().to_string().contains("set up already"));
    fs::remove_dir_all(device.data().join("keys")).unwrap();
    assert!(Store::create(device.data(), &keyring).unwrap_err().to_string().contains("no keys"));
}

#[test]
fn accents_in_a_name_matter_only_where_they_tell_two_members_apart() {
    let device = Device::new();
    let mut keyring = Keyring::load(device.data()).unwrap();
    keyring.add("José", &passphrase(), &device.key).unwrap();
    assert_eq!(["jose", " JOSE\u{301}", "Ána"].map(|name| keyring.find(name)), ["José", "José", "Ana"].map(Some));
    assert!(keyring.add("Jose", &passphrase(), &device.key).unwrap_err().to_string().starts_with("José is on"));

    // The first release let both be added.
    let mut stored = serde_json::to_value(&keyring).unwrap();
    stored["staff"]["Jose"] = stored["staff"]["Ana"].clone();
    let keyring: Keyring = serde_json::from_value(stored).unwrap();
    assert_eq!(["jose", "josé", "josè"].map(|name| keyring.find(name)), [Some("Jose"), Some("José"), None]);
}
