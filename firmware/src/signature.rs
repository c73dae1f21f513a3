//! A bundle's signature section: a minisign signature of the bundle without that section, whose trusted comment holds
//! the serial number. The trainer makes it, and a device checks it before an update.

use anyhow::Result;
use shared::bundle::{Bundle, Section, Tag};

const SERIAL_PREFIX: &str = "tamiz bundle, serial ";

/// The bytes that are signed: every other section, with its tag, its flags and its place.
pub fn signed_bytes(bundle: &Bundle<'_>) -> Result<Vec<u8>> {
    rewrite(bundle, None)
}

/// The comment that is signed with them.
pub fn trusted_comment(serial: u64) -> String {
    format!("{SERIAL_PREFIX}{serial}")
}

/// The bundle with this signature, in place of any that it had.
pub fn attach(bundle: &Bundle<'_>, signature: &str) -> Result<Vec<u8>> {
    rewrite(bundle, Some(Section::new(Tag::SIGNATURE, signature.as_bytes())))
}

fn rewrite(bundle: &Bundle<'_>, signature: Option<Section<'_>>) -> Result<Vec<u8>> {
    let others = bundle.sections().iter().copied().filter(|section| section.tag != Tag::SIGNATURE);
    let mut bytes = Vec::new();
    Bundle::write(&others.chain(signature).collect::<Vec<_>>(), &mut bytes)?;
    Ok(bytes)
}

/// Checks that one of `keys` signed the bundle as it is, and gives its serial number.
#[cfg(feature = "server")]
pub(crate) fn verify(bundle: &Bundle<'_>, keys: &[minisign_verify::PublicKey]) -> Result<u64> {
    use anyhow::{Context, bail};
    use minisign_verify::{Error, Signature};

    const ALTERED: &str = "the bundle was altered after it was signed; get a new copy";
    let section = bundle.get(Tag::SIGNATURE).context("the bundle is unsigned; sign it with `tamiz-trainer sign`")?;
    let signature = Signature::decode(&String::from_utf8_lossy(section)).ok().context(ALTERED)?;
    let bytes = signed_bytes(bundle)?;
    let mut checks = keys.iter().map(|key| key.verify(&bytes, &signature, false));
    match checks.find(|check| !matches!(check, Err(Error::UnexpectedKeyId))) {
        None => bail!("this device does not trust the key that signed the bundle; add the site's with `tamiz trust`"),
        Some(check) => check.ok().context(ALTERED)?,
    }
    let serial = signature.trusted_comment().strip_prefix(SERIAL_PREFIX).and_then(|serial| serial.parse().ok());
    serial.context("the signature has no serial number; sign the bundle with `tamiz-trainer sign`")
}
