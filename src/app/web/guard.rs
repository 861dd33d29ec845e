//! Refuses requests that are not from the server's own page. Any web page can make a browser send
//! requests to this machine, and any other user of the machine can send them too.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::{HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use futures_util::StreamExt;
use tokio::sync::Semaphore;
use tokio::time::timeout;

/// The longest request of any kind. The games of a file take more room than the file did.
pub(super) const MAX_UPLOAD_BYTES: usize = 64 << 20;
/// The most bytes that all unanswered requests may hold. A request counts with what it has sent so
/// far, so one that stalls keeps no other waiting.
const MAX_HELD_BYTES: usize = 4 * MAX_UPLOAD_BYTES;
/// An upload that sends nothing for this long is dropped.
const UPLOAD_PATIENCE: Duration = Duration::from_secs(30);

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
            room: Semaphore::new(MAX_HELD_BYTES),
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

    /// Reads the whole of a request, and then has it answered.
    async fn pass_on(&self, request: Request, next: Next) -> Result<Response, StatusCode> {
        let (head, body) = request.into_parts();
        let (mut chunks, mut bytes, mut held) = (body.into_data_stream(), Vec::new(), Vec::new());
        let stalled = |_| StatusCode::REQUEST_TIMEOUT;
        while let Some(chunk) = timeout(UPLOAD_PATIENCE, chunks.next()).await.map_err(stalled)? {
            let chunk = chunk.map_err(|_| StatusCode::BAD_REQUEST)?;
            if bytes.len() + chunk.len() > MAX_UPLOAD_BYTES {
                return Err(StatusCode::PAYLOAD_TOO_LARGE);
            }
            let room = self.room.try_acquire_many(chunk.len() as u32);
            held.push(room.map_err(|_| StatusCode::SERVICE_UNAVAILABLE)?);
            bytes.extend_from_slice(&chunk);
        }
        Ok(next.run(Request::from_parts(head, Body::from(bytes))).await)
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
        guard.pass_on(request, next).await.into_response()
    } else {
        (StatusCode::FORBIDDEN, "Open the address that `outflank web` has printed.\n")
            .into_response()
    };
    response
        .headers_mut()
        .extend(HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
