//! Keeps other sites' pages out, and the browser from keeping or running anything.

use std::net::IpAddr;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderValue, Method};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::error::{Code, Error};
use super::server::Shared;

const HEADERS: [(&str, &str); 7] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
    ),
    ("cache-control", "no-store"),
    ("x-content-type-options", "nosniff"),
    ("x-frame-options", "DENY"),
    ("referrer-policy", "same-origin"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
];

pub async fn guard(State(server): Shared, request: Request, next: Next) -> Response {
    let mut response = match check(&request, &server.appliance.settings.hosts) {
        Ok(()) => next.run(request).await,
        Err(reason) => Error::new(Code::Forbidden, reason).into_response(),
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

fn check(request: &Request, hosts: &[String]) -> Result<(), &'static str> {
    let header = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or("?"));
    let host = header("host").unwrap_or_default();
    if !is_ours(host, hosts) {
        return Err("this is not a name of the device; add it to `hosts` in tamiz.toml");
    }
    let same_origin =
        header("origin").is_none_or(|origin| origin.split_once("://").is_some_and(|(_, rest)| rest == host));
    let same_site = matches!(header("sec-fetch-site"), None | Some("same-origin" | "none"));
    let follows_link = request.method() == Method::GET && header("sec-fetch-dest") == Some("document");
    if same_origin && (same_site || follows_link) {
        Ok(())
    } else {
        Err("pages of other sites may not use this device")
    }
}

/// Another site can point its own name at this device, and would then count as the same origin.
fn is_ours(host: &str, hosts: &[String]) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let name = authority.host();
        let mut known = hosts.iter().map(String::as_str).chain(["localhost"]);
        name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok() || known.any(|known| known.eq_ignore_ascii_case(name))
    })
}
