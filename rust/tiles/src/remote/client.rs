//! Makes one request at a time for a thread, and leaves a server alone while it is down or busy.

use std::io::{self, Read};
use std::net::IpAddr;
use std::ops::Range;
use std::time::{Duration, Instant};

use bytes::Bytes;
use parking_lot::Mutex;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use ureq::http::{Response, StatusCode, Uri};
use ureq::{Agent, Body, Error, ResponseExt};

use super::headers::Headers;
use crate::error::Cause;
use crate::{Options, TileError};

/// What people leave in a URL although it does not belong there.
const UNSAFE: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'`').add(b'{').add(b'}');
/// In time-outs. It ends an answer that trickles.
const LONGEST_REQUEST: u32 = 20;
const FORBIDDEN_ADVICE: &str =
    "; check the key. Hosts like S3 also answer so for an absent tile, unless the bucket may be listed";

/// How long to wait after so many failures in a row.
pub fn backoff(failures: u32) -> Duration {
    (Duration::from_millis(200) * (1 << failures.saturating_sub(1).min(8))).min(Duration::from_secs(30))
}

pub struct Request<'a> {
    pub url: &'a str,
    pub range: Option<Range<u64>>,
    /// Of the body.
    pub limit: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Whole,
    Part,
    Missing,
    Unchanged,
}

pub struct Reply {
    pub outcome: Outcome,
    pub headers: Headers,
    /// After any redirect.
    pub url: String,
    pub body: Bytes,
}

pub struct Client {
    agent: Agent,
    pause: Mutex<Option<Pause>>,
}

struct Pause {
    until: Instant,
    failures: u32,
    reason: TileError,
}

impl Client {
    #[expect(deprecated, reason = "ring lacks post-quantum key exchange, but is what the workspace builds")]
    pub fn new(options: &Options) -> Self {
        // This fails only if a provider is installed already.
        let _ = rustls::crypto::ring::default_provider().install_default();
        let timeout = Some(options.timeout);
        let config = Agent::config_builder()
            .http_status_as_error(false)
            .user_agent(utf8_percent_encode(&options.user_agent, CONTROLS).to_string())
            .max_idle_connections(options.max_requests)
            .max_idle_connections_per_host(options.max_requests)
            .timeout_connect(timeout)
            .timeout_per_read(timeout)
            .timeout_global(Some(options.timeout * LONGEST_REQUEST));
        Self { agent: config.build().into(), pause: Mutex::default() }
    }

    /// `validator` comes from an earlier reply, or is empty.
    pub fn get(&self, request: &Request, validator: &str) -> Result<Reply, TileError> {
        if let Some(pause) = self.pause.lock().as_ref().filter(|pause| Instant::now() < pause.until) {
            return Err(pause.reason.clone());
        }
        let response = self.send(request, validator)?;
        let (url, status) = (response.get_uri().to_string(), response.status());
        let (parts, body) = response.into_parts();
        let headers = Headers(parts.headers);
        let failure =
            |cause, advice: &str| TileError::new(cause, format_args!("the server answered {status}{advice}"));
        let wait = headers.retry_after().filter(|_| status.is_client_error() || status.is_server_error());
        if wait.is_some() || status == StatusCode::TOO_MANY_REQUESTS {
            return Err(self.pause(failure(Cause::Temporary, ""), wait.unwrap_or_default()));
        }
        self.pause.lock().take_if(|pause| pause.until <= Instant::now());
        let outcome = match status.as_u16() {
            200 | 203 => Outcome::Whole,
            206 if request.range.is_some() => Outcome::Part,
            204 | 404 => Outcome::Missing,
            304 if !validator.is_empty() => Outcome::Unchanged,
            416 if request.range.is_some() => return Err(TileError::changed()),
            401 => return Err(failure(Cause::Temporary, "; check the key")),
            403 => return Err(failure(Cause::Refused, FORBIDDEN_ADVICE)),
            400 | 416 | 422 => return Err(failure(Cause::Refused, "")),
            _ => return Err(failure(Cause::Temporary, "")),
        };
        let body = match (outcome, read(body, request.limit)) {
            (Outcome::Whole | Outcome::Part, body) => body?,
            // Reading it has freed the connection for the next request.
            _ => Bytes::new(),
        };
        Ok(Reply { outcome, headers, url, body })
    }

    fn send(&self, request: &Request, validator: &str) -> Result<Response<Body>, TileError> {
        let uri = parse_url(request.url)?;
        let mut call = self.agent.get(&uri);
        if is_loopback(&uri) {
            call = call.config().proxy(None).build();
        }
        call = match &request.range {
            Some(Range { start, end }) => call
                .header("range", format!("bytes={start}-{}", end - 1))
                .header("accept-encoding", "identity"),
            None => call.header("accept-encoding", "gzip"),
        };
        if !validator.is_empty() {
            let is_date = httpdate::parse_http_date(validator).is_ok();
            call = call.header(if is_date { "if-modified-since" } else { "if-none-match" }, validator);
        }
        call.call().map_err(|error| self.pause(describe(error), Duration::ZERO))
    }

    /// Requests that fail together count as one failure.
    fn pause(&self, reason: TileError, at_least: Duration) -> TileError {
        let (now, mut pause) = (Instant::now(), self.pause.lock());
        let pause = pause.get_or_insert_with(|| Pause { until: now, failures: 0, reason: reason.clone() });
        pause.failures += u32::from(pause.until <= now);
        pause.until = pause.until.max(now + backoff(pause.failures).max(at_least));
        pause.reason = reason.clone();
        reason
    }
}

pub fn parse_url(url: &str) -> Result<Uri, TileError> {
    let uri = utf8_percent_encode(url, UNSAFE).to_string().parse::<Uri>().ok();
    uri.filter(|uri| uri.host().is_some_and(|host| !host.is_empty()))
        .ok_or_else(|| TileError::permanent("it is not a valid URL"))
}

/// A proxy cannot reach the player's own machine.
fn is_loopback(uri: &Uri) -> bool {
    let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
    host.eq_ignore_ascii_case("localhost") || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
}

fn read(body: Body, limit: usize) -> Result<Bytes, TileError> {
    let stated = body.content_length().unwrap_or(0);
    if stated > limit as u64 {
        return Err(TileError::too_large(limit));
    }
    let mut bytes = Vec::with_capacity(stated as usize);
    let length = body.into_reader().take(limit as u64 + 1).read_to_end(&mut bytes);
    if length.map_err(|error| describe(error.into()))? > limit {
        return Err(TileError::too_large(limit));
    }
    Ok(bytes.into())
}

/// Some of the library's own messages quote the URL, and with it the key.
fn describe(error: Error) -> TileError {
    TileError::temporary(match error {
        Error::Timeout(_) => "the server did not answer in time".into(),
        Error::Io(error) if error.kind() == io::ErrorKind::UnexpectedEof => "the answer was cut short".into(),
        Error::Io(error) => format!("the connection failed ({error})"),
        Error::Rustls(error) => format!("the secure connection failed ({error})"),
        Error::HostNotFound => "the host was not found".into(),
        Error::TooManyRedirects | Error::RedirectFailed | Error::BadUri(_) => {
            "a redirect leads nowhere".into()
        }
        Error::Protocol(_) => "the answer is not valid HTTP".into(),
        _ => String::from("the connection failed"),
    })
}
