//! Decides who may call. The console runs scripts, so it lets in no other user of the machine, and
//! no other site's page. A request must carry the random token that `serve` has printed.

use std::net::IpAddr;

use axum::extract::Query;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode, Uri, header};
use subtle::ConstantTimeEq;

use flatsat_base::{Error, Result, files};

use super::Refusal;

const TOKEN_BYTES: usize = 16;

pub struct Access {
    pub token: String,
    /// The server listens beyond loopback.
    is_public: bool,
}

#[derive(serde::Deserialize)]
struct TokenQuery {
    token: String,
}

impl Access {
    /// Draws a new token for a server that listens at `address`.
    pub fn new(address: IpAddr) -> Result<Self> {
        let mut bytes = [0; TOKEN_BYTES];
        getrandom::fill(&mut bytes)
            .map_err(|cause| Error::new(format!("cannot draw a token: {cause}")))?;
        Ok(Self {
            token: files::hexadecimal(&bytes),
            is_public: !address.is_loopback(),
        })
    }

    /// Refuses a request that is for another host, comes from another site, or lacks the token.
    pub fn check(&self, uri: &Uri, headers: &HeaderMap) -> Result<(), Refusal> {
        let host = header_text(headers, header::HOST).unwrap_or_default();
        if !self.is_this_server(host) {
            let cause = "the request is for another host";
            return Err(Refusal::new(StatusCode::FORBIDDEN, cause));
        }
        if let Some(origin) = header_text(headers, header::ORIGIN)
            && origin.strip_prefix("http://") != Some(host)
        {
            let cause = "the request comes from another site's page";
            return Err(Refusal::new(StatusCode::FORBIDDEN, cause));
        }
        let offered = offered_token(uri, headers).unwrap_or_default();
        // The time that the comparison takes must not tell how much of a guess was right.
        if !bool::from(offered.as_bytes().ct_eq(self.token.as_bytes())) {
            let cause = "the token is missing or wrong: use the whole address that `serve` printed";
            return Err(Refusal::new(StatusCode::UNAUTHORIZED, cause));
        }
        Ok(())
    }

    /// Whether a request's `Host` header means this server. The only name allowed is `localhost`,
    /// since another site could have pointed any other name at this machine. Any port will do, so
    /// that the console can be reached through a forwarded one.
    fn is_this_server(&self, host: &str) -> bool {
        let Ok(authority) = host.parse::<Authority>() else {
            return false;
        };
        // An IPv6 address stands in brackets.
        match authority.host().trim_matches(['[', ']']).parse::<IpAddr>() {
            Ok(address) => address.is_loopback() || self.is_public,
            Err(_) => authority.host() == "localhost",
        }
    }
}

/// A header's text. One that is not ASCII gives an empty text, which fails every check.
fn header_text(headers: &HeaderMap, name: header::HeaderName) -> Option<&str> {
    Some(headers.get(name)?.to_str().unwrap_or_default())
}

/// The token in an `Authorization: Bearer` header, or else that in the query.
fn offered_token(uri: &Uri, headers: &HeaderMap) -> Option<String> {
    if let Some(credentials) = header_text(headers, header::AUTHORIZATION)
        && let Some((scheme, token)) = credentials.split_once(' ')
        && scheme.eq_ignore_ascii_case("bearer")
    {
        return Some(token.into());
    }
    let Query(query) = Query::<TokenQuery>::try_from_uri(uri).ok()?;
    Some(query.token)
}
