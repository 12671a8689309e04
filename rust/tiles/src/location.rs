//! What users type to name a source.

use percent_encoding::percent_decode_str;

use crate::TileError;

/// Has no `Debug`, since a URL may hold a key.
#[derive(Clone, PartialEq, Eq)]
pub enum Location {
    Url(String),
    Path(String),
}

impl Location {
    pub fn parse(text: &str) -> Result<Self, TileError> {
        // A file manager's "Copy as path" adds quotes, and web maps put the format first.
        let text = text.trim().trim_matches('"').trim_prefix("pmtiles://").trim_prefix("mbtiles://");
        if text.is_empty() {
            return Err(TileError::permanent("no file, folder or URL is given"));
        }
        let Some((scheme, rest)) = split_scheme(text) else {
            // As a path it would be printed, with any key in it.
            if looks_like_url(text) {
                return Err(TileError::permanent(
                    "a URL must start with https:// or http://, and a folder that is named like a host with ./",
                ));
            }
            return Ok(Self::Path(text.into()));
        };
        match scheme.to_lowercase().as_str() {
            scheme @ ("http" | "https") => Ok(Self::Url(format!("{scheme}://{rest}"))),
            "res" | "user" => Ok(Self::Path(text.into())),
            "file" => {
                let path = percent_decode_str(rest.trim_prefix("localhost")).decode_utf8_lossy();
                let has_drive = path.starts_with('/') && path.get(2..3) == Some(":");
                Ok(Self::Path(path[usize::from(has_drive)..].into()))
            }
            _ => Err(TileError::permanent(format_args!(
                "a URL must start with https:// or http://, not {scheme}://"
            ))),
        }
    }

    /// Where a link in the document at this location leads. A server cannot point at local files.
    pub(crate) fn follow(&self, link: &str) -> Result<Self, TileError> {
        let link = link.trim();
        match self {
            _ if split_scheme(link).is_some() => match (self, Self::parse(link)?) {
                (Self::Url(_), Self::Path(_)) => {
                    Err(TileError::permanent("a server may not name local files"))
                }
                (_, target) => Ok(target),
            },
            Self::Path(_) if link.starts_with("//") => Ok(Self::Url(format!("https:{link}"))),
            Self::Path(_) if link.starts_with(['/', '\\']) || link.get(1..2) == Some(":") => {
                Ok(Self::Path(link.into()))
            }
            Self::Path(path) => Ok(Self::Path(format!("{}{link}", folder_of(path)))),
            Self::Url(url) => Ok(Self::Url(join(url, link))),
        }
    }
}

/// A location without anything that could be a key. Of a URL that leaves only the host.
pub fn public_name(location: &str) -> String {
    match Location::parse(location) {
        Ok(Location::Url(url)) => host(&url).into(),
        // This may be a URL whose scheme was left out or mistyped.
        Ok(Location::Path(path)) if path.contains(['?', '@']) && !std::path::Path::new(&path).exists() => {
            without_query(&path).rsplit('@').next().unwrap_or_default().into()
        }
        Ok(Location::Path(path)) => path,
        Err(_) => "the tile source".into(),
    }
}

/// With its port.
pub fn host(url: &str) -> &str {
    let authority = split_path(url).0;
    authority.rsplit(['@', '/']).next().unwrap_or(authority)
}

pub fn without_query(url: &str) -> &str {
    url.split(['?', '#']).next().unwrap_or(url)
}

/// Ends in a separator, or is empty.
pub fn folder_of(path: &str) -> &str {
    path.trim_end_matches(|letter| letter != '/' && letter != '\\')
}

/// Starts with a mistyped scheme, or with a host such as `example.org` or `localhost:8080`.
fn looks_like_url(text: &str) -> bool {
    let Some((first, _)) = text.split_once('/').filter(|(first, _)| !first.contains('\\')) else {
        return false;
    };
    let is_domain = |(name, ending): (&str, &str)| !name.is_empty() && !ending.is_empty();
    first.starts_with("http") && first.len() <= "https:".len()
        || first.find(':').is_some_and(|at| at > 1)
        || first.rsplit_once('.').is_some_and(is_domain)
}

fn split_scheme(text: &str) -> Option<(&str, &str)> {
    text.split_once("://")
        .filter(|(scheme, _)| scheme.len() > 1 && scheme.bytes().all(|byte| byte.is_ascii_alphanumeric()))
}

/// The scheme with the host, and the path.
fn split_path(url: &str) -> (&str, &str) {
    let url = without_query(url);
    let start = url.find("://").map_or(0, |at| at + 3);
    url.split_at(url[start..].find('/').map_or(url.len(), |at| start + at))
}

/// RFC 3986, section 5.2. URL libraries would escape a template's braces.
fn join(base: &str, link: &str) -> String {
    let (origin, base_path) = split_path(base);
    if link.starts_with("//") {
        return format!("{}:{link}", split_scheme(base).map_or("https", |(scheme, _)| scheme));
    }
    let (path, query) = link.split_at(without_query(link).len());
    let mut segments: Vec<&str> = base_path.split('/').skip(1).collect();
    if path.starts_with('/') {
        segments.clear();
    }
    if !path.is_empty() {
        segments.pop();
        for segment in path.trim_prefix('/').split('/') {
            match segment {
                "." => {}
                ".." => drop(segments.pop()),
                name => segments.push(name),
            }
        }
    }
    format!("{origin}/{}{query}", segments.join("/"))
}
