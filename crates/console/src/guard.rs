//! Who may call. The console runs scripts, so no other user of the machine, and no other site's page, is let in.

use std::net::IpAddr;

use axum::extract::Query;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode, Uri, header};
use subtle::ConstantTimeEq;

use flatsat_base::{Error, Result, files};

pub struct Guard {
    pub token: String,
    /// It listens beyond loopback.
    is_public: bool,
}

#[derive(serde::Deserialize)]
struct Ticket {
    token: String,
}

impl Guard {
    pub fn new(address: IpAddr) -> Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes)
            .map_err(|cause| Error::new(format!("cannot draw a token: {cause}")))?;
        Ok(Self {
            token: files::hexadecimal(&bytes),
            is_public: !address.is_loopback(),
        })
    }

    /// Any other name could be one that another site has pointed here. The port is free, so that it can be forwarded.
    fn is_own(&self, host: &str) -> bool {
        let Ok(authority) = host.parse::<Authority>() else {
            return false;
        };
        let address = authority.host().trim_matches(['[', ']']).parse::<IpAddr>();
        authority.host() == "localhost"
            || address.is_ok_and(|it| it.is_loopback() || self.is_public)
    }

    pub fn admit(&self, uri: &Uri, headers: &HeaderMap) -> Result<(), (StatusCode, &'static str)> {
        let text = |name| {
            headers
                .get(name)
                .map(|value| value.to_str().unwrap_or_default())
        };
        let Some(host) = text(header::HOST).filter(|host| self.is_own(host)) else {
            return Err((StatusCode::FORBIDDEN, "the request is for another host"));
        };
        if text(header::ORIGIN).is_some_and(|origin| origin.strip_prefix("http://") != Some(host)) {
            return Err((
                StatusCode::FORBIDDEN,
                "the request comes from another site's page",
            ));
        }
        let ticket = Query::<Ticket>::try_from_uri(uri).ok();
        let credentials = text(header::AUTHORIZATION).and_then(|value| value.split_once(' '));
        let bearer = credentials
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
            .map(|(_, token)| token);
        match bearer.or(ticket.as_ref().map(|ticket| &*ticket.token)) {
            Some(token) if token.as_bytes().ct_eq(self.token.as_bytes()).into() => Ok(()),
            _ => Err((
                StatusCode::UNAUTHORIZED,
                "the token is missing or wrong: use the whole address that `serve` printed",
            )),
        }
    }
}
