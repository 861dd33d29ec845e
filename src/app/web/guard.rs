//! Refuses requests that are not from the server's own page. Any web page can make a browser send
//! requests to this machine, and any other user of the machine can send them too.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use tokio::sync::Semaphore;

/// The most requests that are read and answered at once, which bounds their memory. Others wait.
const MAX_REQUESTS: usize = 8;

/// Headers for every response. The page states its own policy for what it loads, but only a header
/// can forbid framing.
const HEADERS: [(HeaderName, &str); 4] = [
    (header::CONTENT_SECURITY_POLICY, "frame-ancestors 'none'"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
];

pub(super) struct Guard {
    /// The accepted `Host` values. Any other name could be an attacker's, by DNS rebinding.
    hosts: Vec<String>,
    prefix: String,
    room: Semaphore,
}

impl Guard {
    pub fn new(port: u16, token: &str) -> Arc<Guard> {
        // Browsers leave out HTTP's own port.
        let port = if port == 80 { String::new() } else { format!(":{port}") };
        Arc::new(Guard {
            hosts: ["127.0.0.1", "localhost"].map(|name| format!("{name}{port}")).into(),
            prefix: format!("/{token}/"),
            room: Semaphore::new(MAX_REQUESTS),
        })
    }

    fn admits(&self, request: &Request) -> bool {
        let value = |name| request.headers().get(name).map(HeaderValue::as_bytes);
        let is_own_host = |host: &&[u8]| self.hosts.iter().any(|own| own.as_bytes() == *host);
        let Some(host) = value(header::HOST).filter(is_own_host) else { return false };
        let is_own_origin = value(header::ORIGIN)
            .is_none_or(|origin| origin.strip_prefix(b"http://") == Some(host));
        is_own_origin && begins_with(request.uri().path(), &self.prefix)
    }
}

/// Compares without stopping at a difference, so that its time reveals nothing of the token.
fn begins_with(text: &str, prefix: &str) -> bool {
    let differences =
        text.bytes().zip(prefix.bytes()).fold(0, |all, (one, other)| all | (one ^ other));
    text.len() >= prefix.len() && differences == 0
}

pub(super) async fn check(
    State(guard): State<Arc<Guard>>,
    request: Request,
    next: Next,
) -> Response {
    let mut response = if guard.admits(&request) {
        let _turn = guard.room.acquire().await;
        next.run(request).await
    } else {
        (StatusCode::FORBIDDEN, "Open the address that `outflank web` has printed.\n")
            .into_response()
    };
    response
        .headers_mut()
        .extend(HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
