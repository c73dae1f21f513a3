//! Variations of the default bundle, signed with a site's key.

use std::fs;

use end_to_end::{root, stdout};
use minisign::{KeyAlgorithm, KeyPair};
use shared::bundle::{Bundle, Section, Tag};
use shared::manifest::Manifest;
use tamiz::signature;

use super::device::Device;

pub fn default_bundle() -> Vec<u8> {
    fs::read(root().join("models/default.tamiz")).unwrap()
}

/// The bundle with one section changed, and its checksums right.
pub fn with_section(bundle: &[u8], tag: Tag, change: impl FnOnce(&[u8]) -> Vec<u8>) -> Vec<u8> {
    let bundle = Bundle::from_bytes(bundle).unwrap();
    let changed = change(bundle.require(tag).unwrap());
    let section = |section: &Section<'_>| section.tag == tag;
    let sections = bundle.sections().iter().map(|old| if section(old) { Section::new(tag, &changed) } else { *old });
    let mut bytes = Vec::new();
    Bundle::write(&sections.collect::<Vec<_>>(), &mut bytes).unwrap();
    bytes
}

pub fn with_manifest(bundle: &[u8], change: impl FnOnce(&mut Manifest<'_>)) -> Vec<u8> {
    with_section(bundle, Tag::MANIFEST, |bytes| {
        let mut manifest = Manifest::from_bytes(bytes).unwrap();
        change(&mut manifest);
        postcard::to_slice(&manifest, &mut vec![0; bytes.len() + 100]).unwrap().to_vec()
    })
}

pub struct Signer(KeyPair);

impl Signer {
    pub fn new() -> Self {
        Self(KeyPair::generate_unencrypted_keypair(KeyAlgorithm::Ed25519).unwrap())
    }

    pub fn trusted_by(device: &Device) -> Self {
        let signer = Self::new();
        device.write("site.pub", signer.0.pk.to_box().unwrap().to_bytes());
        stdout(&mut device.command("trust site.pub"));
        signer
    }

    pub fn sign(&self, bundle: &[u8], serial: u64) -> Vec<u8> {
        let bundle = Bundle::from_bytes(bundle).unwrap();
        let (bytes, comment) = (signature::signed_bytes(&bundle).unwrap(), signature::trusted_comment(serial));
        let signed = minisign::sign(None, &self.0.sk, &bytes[..], Some(&comment), None).unwrap();
        signature::attach(&bundle, &signed.into_string()).unwrap()
    }

    pub fn install(&self, device: &Device, bundle: &[u8], serial: u64) {
        device.write("new.tamiz", self.sign(bundle, serial));
        stdout(&mut device.command("update new.tamiz"));
    }
}
