//! What a server's headers say about time and ranges.

use std::time::{Duration, SystemTime};

use ureq::http::HeaderMap;

const HOUR: Duration = Duration::from_hours(1);
const WEEK: Duration = Duration::from_hours(7 * 24);
const FOREVER: Duration = Duration::from_hours(10 * 365 * 24);

#[derive(Default)]
pub struct Headers(pub HeaderMap);

impl Headers {
    /// How long an answer may be used without asking again (RFC 9111). `None` if it must not be stored.
    pub fn lifetime(&self, is_missing: bool) -> Option<Duration> {
        let control = self.0.get_all("cache-control").iter().filter_map(|value| value.to_str().ok());
        let control: Vec<_> =
            control.flat_map(|it| it.split(',')).map(|it| it.trim().to_lowercase()).collect();
        let has = |name: &str| control.iter().any(|directive| directive == name);
        let lifetime = match control.iter().find_map(|directive| directive.strip_prefix("max-age=")) {
            _ if has("no-store") => return None,
            _ if has("no-cache") => Duration::ZERO,
            Some(max_age) => seconds(max_age).unwrap_or_default(),
            None if self.0.contains_key("expires") => self.time_until("expires").unwrap_or_default(),
            // A server that is still being filled will have the tile soon.
            None if is_missing => Duration::from_mins(1),
            None => self.date("last-modified").map_or(HOUR, |modified| {
                (self.now().duration_since(modified).unwrap_or_default() / 10).min(WEEK)
            }),
        };
        Some(lifetime.saturating_sub(self.text("age").and_then(seconds).unwrap_or_default()).min(FOREVER))
    }

    pub fn retry_after(&self) -> Option<Duration> {
        Some(seconds(self.text("retry-after")?).or_else(|| self.time_until("retry-after"))?.min(HOUR))
    }

    /// An entity tag or a date. Empty if there is neither.
    pub fn validator(&self) -> &str {
        self.text("etag").or_else(|| self.text("last-modified")).unwrap_or_default()
    }

    /// Where the part starts, and the length of the whole if it is known.
    pub fn content_range(&self) -> Option<(u64, Option<u64>)> {
        let (range, total) = self.text("content-range")?.trim_prefix("bytes").split_once('/')?;
        Some((range.split_once('-')?.0.trim().parse().ok()?, total.parse().ok()))
    }

    fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name)?.to_str().ok().map(str::trim)
    }

    fn date(&self, name: &str) -> Option<SystemTime> {
        httpdate::parse_http_date(self.text(name)?).ok()
    }

    /// By the server's clock, since the player's may be wrong.
    fn now(&self) -> SystemTime {
        self.date("date").unwrap_or_else(SystemTime::now)
    }

    fn time_until(&self, name: &str) -> Option<Duration> {
        self.date(name)?.duration_since(self.now()).ok()
    }
}

fn seconds(text: &str) -> Option<Duration> {
    text.trim_matches('"').parse().ok().map(Duration::from_secs)
}
