//! Keys in the formats of age. All encryption is that library's.

use std::fmt;
use std::io::{self, BufRead, Read, Write};
use std::iter::once;
use std::str::FromStr;
use std::sync::Arc;

use age::secrecy::{ExposeSecret, SecretString};
use age::stream::StreamWriter;
use anyhow::{Context, Result, anyhow};
use serde::{Deserialize, Serialize};
use zeroize::Zeroizing;

const NOT_PUBLIC: &str = "this is not an age public key; give the one that begins with age1";

/// A key that can only encrypt: `age1…`, or the post-quantum `age1pq1…`.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct PublicKey {
    text: String,
    recipient: Arc<dyn age::Recipient + Send + Sync>,
}

impl PublicKey {
    /// Wraps `out` in an age file. The file is whole only after `finish`.
    pub fn seal_stream<W: Write>(&self, out: W) -> Result<StreamWriter<W>> {
        Ok(age::Encryptor::with_recipients(once(&*self.recipient as _))?.wrap_output(out)?)
    }

    pub(crate) fn seal(&self, plain: &[u8]) -> Result<Vec<u8>> {
        let mut writer = self.seal_stream(Vec::new())?;
        writer.write_all(plain)?;
        Ok(writer.finish()?)
    }
}

impl FromStr for PublicKey {
    type Err = anyhow::Error;

    #[expect(deprecated, reason = "X25519 is the kind that every release of age reads")]
    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        let recipient: Arc<dyn age::Recipient + Send + Sync> = match text.parse::<age::x25519::Recipient>() {
            Ok(recipient) => Arc::new(recipient),
            Err(_) => Arc::new(text.parse::<age::pq::Recipient>().map_err(|_| anyhow!(NOT_PUBLIC))?),
        };
        Ok(Self { text: text.into(), recipient })
    }
}

impl TryFrom<String> for PublicKey {
    type Error = anyhow::Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<PublicKey> for String {
    fn from(key: PublicKey) -> Self {
        key.text
    }
}

impl fmt::Display for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// A key that decrypts. It is wiped from memory when dropped.
pub struct SecretKey {
    text: SecretString,
    identities: Vec<Box<dyn age::Identity + Send + Sync>>,
}

impl SecretKey {
    /// Makes a key, and its public half.
    #[expect(deprecated, reason = "a post-quantum header is 1.5 kB a record, and the passphrase is weaker than either")]
    pub fn generate() -> Result<(Self, PublicKey)> {
        let identity = age::x25519::Identity::generate();
        Ok((Self::parse(&identity.to_string())?, identity.to_public().to_string().parse()?))
    }

    /// Reads a key as `age-keygen` writes it, comments and all.
    pub fn parse(file: &SecretString) -> Result<Self> {
        let lines = file.expose_secret().split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty());
        let text = SecretString::from(lines.collect::<Vec<_>>().join("\n"));
        let file = age::IdentityFile::from_buffer(text.expose_secret().as_bytes())
            .context("this is not an age secret key; give the one that begins with AGE-SECRET-KEY")?;
        Ok(Self { identities: file.into_identities()?, text })
    }

    /// The key as text.
    pub fn text(&self) -> &SecretString {
        &self.text
    }

    /// Decrypts an age file.
    pub fn open(&self, sealed: &[u8]) -> Result<Zeroizing<Vec<u8>>> {
        // With room for all of it the buffer never moves, which would leave a copy behind.
        let mut plain = Zeroizing::new(Vec::with_capacity(sealed.len()));
        self.open_stream(sealed)?.context("it is encrypted to another key")?.read_to_end(&mut plain)?;
        Ok(plain)
    }

    /// Decrypts an age file as it is read, unless it is for another key. Reading fails where it is altered or cut short.
    pub fn open_stream<R: BufRead>(&self, sealed: R) -> io::Result<Option<impl Read + use<R>>> {
        let identities = self.identities.iter().map(|identity| &**identity as _);
        match age::Decryptor::new_buffered(sealed).and_then(|file| file.decrypt(identities)) {
            Err(age::DecryptError::NoMatchingKeys) => Ok(None),
            plain => plain.map(Some).map_err(io::Error::other),
        }
    }
}
