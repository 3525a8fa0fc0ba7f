//! Lets in only the user who started the server, and only from its own page. A kernel runs anything it is sent.

use std::sync::{Arc, Mutex};

use anyhow::{Result, anyhow};
use axum::extract::{Request, State};
use axum::http::{HeaderName, HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use subtle::ConstantTimeEq;

use super::Server;
use super::responses::Refusal;
use crate::relay::lock;

const LOOPBACK_NAMES: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];

pub struct Guard {
    port: u16,
    token: String,
    /// For the browser's command line, which other users of the machine can read.
    single_use_token: Mutex<Option<String>>,
}

fn new_token() -> Result<String> {
    let mut bytes = [0; 24];
    getrandom::fill(&mut bytes).map_err(|error| anyhow!("cannot make a token: {error}"))?;
    Ok(hex::encode(bytes))
}

fn same(given: &str, secret: &str) -> bool {
    given.as_bytes().ct_eq(secret.as_bytes()).into()
}

/// A header that is not text is given as one that matches nothing.
fn text<'a>(request: &'a Request, name: &str) -> Option<&'a str> {
    request.headers().get(name).map(|value| value.to_str().unwrap_or("?"))
}

impl Guard {
    pub fn new(port: u16) -> Result<Self> {
        Ok(Self { port, token: new_token()?, single_use_token: Mutex::default() })
    }

    pub fn address(&self) -> String {
        self.address_with(&self.token)
    }

    pub fn address_for_one_visit(&self) -> Result<String> {
        Ok(self.address_with(lock(&self.single_use_token).insert(new_token()?)))
    }

    fn address_with(&self, token: &str) -> String {
        format!("http://127.0.0.1:{}/?token={token}", self.port)
    }

    /// Cookies belong to a host and not to a port, so each server names its own.
    fn cookie_prefix(&self) -> String {
        format!("gradbook-{}=", self.port)
    }

    /// `Ok(Some(_))` is the answer to a visit that brings the token in its address.
    fn admit(&self, request: &Request) -> Result<Option<Response>, Refusal> {
        let forbidden = |reason: &str| Err(Refusal(StatusCode::FORBIDDEN, reason.into()));
        // Another name means that some site has pointed its own at this machine. Any port may be a tunnel's.
        let host = text(request, "host").unwrap_or_default();
        let name = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |(name, _)| name);
        if !LOOPBACK_NAMES.contains(&name) {
            return forbidden("This server answers only as 127.0.0.1 or localhost.");
        }
        // SameSite does not tell this page from one on another port.
        let is_api = request.uri().path().starts_with("/api/");
        let from_elsewhere =
            text(request, "sec-fetch-site").is_some_and(|site| !["same-origin", "none"].contains(&site));
        if text(request, "origin").is_some_and(|origin| origin != format!("http://{host}"))
            || (is_api && from_elsewhere)
        {
            return forbidden("This server answers only its own page.");
        }

        let parameters = request.uri().query().unwrap_or_default().split('&');
        let (tokens, others): (Vec<&str>, Vec<&str>) = parameters.partition(|pair| pair.starts_with("token="));
        let in_address = tokens.first().map(|pair| &pair["token=".len()..]);
        let prefix = self.cookie_prefix();
        let cookies = request.headers().get_all(header::COOKIE).iter().filter_map(|line| line.to_str().ok());
        let in_cookies = cookies.flat_map(|line| line.split(';')).filter_map(|pair| pair.trim().strip_prefix(&prefix));
        let in_header = text(request, "authorization").and_then(|value| value.strip_prefix("Bearer "));
        let known = in_cookies.chain(in_header).chain(in_address).any(|given| same(given, &self.token));
        let is_visit = in_address.is_some() && request.method() == Method::GET && request.uri().path() == "/";
        let spend = |given| lock(&self.single_use_token).take_if(|token| same(given, token)).is_some();
        if !(is_visit && in_address.is_some_and(spend) || known) {
            let advice = "Open the address that `gradbook notebook` printed, with its token.";
            return Err(Refusal(StatusCode::UNAUTHORIZED, advice.into()));
        }
        Ok(is_visit.then(|| self.welcome(&others.join("&"), from_elsewhere)))
    }

    /// Moves the token from the address, which people share, to a cookie.
    fn welcome(&self, query: &str, from_elsewhere: bool) -> Response {
        let cookie =
            (header::SET_COOKIE, format!("{}{}; Path=/; HttpOnly; SameSite=Strict", self.cookie_prefix(), self.token));
        let address = if query.is_empty() { "/".into() } else { format!("/?{query}") };
        // A redirect counts as part of the link that was followed, so from another site it would not carry the cookie.
        if from_elsewhere {
            ([cookie, (header::REFRESH, format!("0; url={address}"))], "Opening gradbook...").into_response()
        } else {
            (StatusCode::SEE_OTHER, [cookie, (header::LOCATION, address)]).into_response()
        }
    }
}

pub async fn check(State(server): State<Arc<Server>>, request: Request, next: Next) -> Response {
    let admitted = server.guard.admit(&request);
    let mut response = match admitted {
        Ok(None) => next.run(request).await,
        Ok(Some(welcome)) => welcome,
        Err(refusal) => refusal.into_response(),
    };
    for (name, value) in [
        ("cache-control", "no-cache"),
        ("cross-origin-resource-policy", "same-origin"),
        ("referrer-policy", "same-origin"),
        ("x-content-type-options", "nosniff"),
        ("x-frame-options", "SAMEORIGIN"),
    ] {
        response.headers_mut().insert(HeaderName::from_static(name), HeaderValue::from_static(value));
    }
    response
}
