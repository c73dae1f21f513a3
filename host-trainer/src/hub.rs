//! Finds a pretrained model's files, in a folder or on the Hugging Face hub.

use std::env;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use ureq::tls::{RootCerts, TlsConfig};

use crate::{files, progress};

/// The path of one file of `model`, which is a folder or a name such as `FacebookAI/roberta-base`.
///
/// A download is kept under `$TAMIZ_CACHE/encoders`, by default in `~/.cache/tamiz`.
pub fn locate(model: &str, file: &str) -> Result<PathBuf> {
    if Path::new(model).is_dir() {
        return Ok(Path::new(model).join(file));
    }
    let is_part = |part: &str| part.starts_with(char::is_alphanumeric);
    ensure!(
        model.split('/').count() <= 2 && model.split('/').all(is_part),
        "{model} is neither a folder nor a hub name"
    );
    let cache = env::var_os("TAMIZ_CACHE").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cache/tamiz")));
    let path = cache.context("set TAMIZ_CACHE to a folder for downloads")?.join("encoders").join(model).join(file);
    if !path.exists() {
        download(model, file, &path).with_context(|| {
            format!("cannot download {file} of {model}; check the name, or name a folder that holds the model")
        })?;
    }
    Ok(path)
}

#[expect(deprecated, reason = "the other provider adds minutes to the build, and these downloads are public")]
fn download(model: &str, file: &str, path: &Path) -> Result<()> {
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    let agent = ureq::Agent::config_builder().tls_config(tls.build()).build().new_agent();
    let hub = env::var("HF_ENDPOINT").unwrap_or_else(|_| "https://huggingface.co".into());
    let body = agent.get(format!("{hub}/{model}/resolve/main/{file}")).call()?.into_body();
    let bar = progress::bar(format!("downloading {file}"), body.content_length().unwrap_or(0) as usize);
    files::write_with(path, |partial| {
        std::io::copy(&mut bar.wrap_read(body.into_reader()), &mut File::create(partial)?)?;
        Ok(())
    })
}
