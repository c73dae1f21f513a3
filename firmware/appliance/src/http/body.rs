//! Reads a request's body, within limits of size and time.

use std::time::Duration;

use axum::extract::{FromRequest, Request};
use axum::http::header;
use futures_util::StreamExt;
use serde::de::DeserializeOwned;
use tokio::sync::Semaphore;
use tokio::time::timeout;

use super::error::{Code, Error};

const MAX_JSON: usize = 512 << 10;
const JSON_TIME: Duration = Duration::from_secs(10);

/// Any number of bodies this small may be on their way, but only so many larger ones.
const SMALL: usize = 16 << 10;
static LARGE_BODIES: Semaphore = Semaphore::const_new(32);

/// A body of JSON. A form on another site cannot send this type.
pub struct JsonBody<T>(pub T);

impl<S: Sync, T: DeserializeOwned> FromRequest<S> for JsonBody<T> {
    type Rejection = Error;

    async fn from_request(request: Request, _: &S) -> Result<Self, Error> {
        let kind = request.headers().get(header::CONTENT_TYPE).and_then(|kind| kind.to_str().ok()).unwrap_or_default();
        let is_json = kind.split(';').next().is_some_and(|kind| kind.trim().eq_ignore_ascii_case("application/json"));
        let bytes = read(request, MAX_JSON, JSON_TIME).await?;
        if !is_json {
            let advice = "send JSON, with the header Content-Type: application/json";
            return Err(Error::new(Code::NotJson, advice));
        }
        let bytes = tables::replace_lone_surrogates(&bytes);
        let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        serde_json::from_slice(json).map(Self).map_err(|error| Error::invalid(format!("the JSON is unusable: {error}")))
    }
}

pub async fn read(request: Request, limit: usize, time: Duration) -> Result<Vec<u8>, Error> {
    let too_large = || Error::too_large(format!("the body has more than {} kB; send less", limit >> 10));
    let headers = request.headers();
    let declared = headers.get(header::CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse::<u64>().ok());
    let asks_first = headers.contains_key(header::EXPECT);
    let mut chunks = request.into_body().into_data_stream();

    let collect = async {
        if declared.is_some_and(|length| length > limit as u64) {
            return Err(too_large());
        }
        let (mut bytes, mut permit) = (Vec::new(), None);
        while let Some(chunk) = chunks.next().await {
            bytes.extend_from_slice(&chunk.map_err(|_| Error::invalid("the body was cut short; send it again"))?);
            if bytes.len() > limit {
                return Err(too_large());
            }
            if bytes.len() > SMALL && permit.is_none() {
                permit = Some(LARGE_BODIES.try_acquire().map_err(|_| Error::busy())?);
            }
        }
        Ok(bytes)
    };
    let slow = |_| Error::new(Code::Slow, "the body came too slowly; send it again");
    let result = timeout(time, collect).await.map_err(slow)?;
    // Many clients read no answer until they have sent all, and would see only a broken pipe.
    if result.is_err() && !asks_first {
        tokio::spawn(timeout(JSON_TIME, async move { while let Some(Ok(_)) = chunks.next().await {} }));
    }
    result
}
