//! Telling people.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use yonabe_http::{Method, Request, StatusCode, Url};
use yonabe_stage::Cancel;
use yonabe_storage::{Event, Severity};

const TIMEOUT: Duration = Duration::from_secs(10);
/// No `Retry-After` is obeyed for longer.
const LONGEST_WAIT: f64 = 86_400.0;
/// Discord takes 2,000 characters in all.
const MESSAGE_CHARS: usize = 440;

/// What a webhook takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Style {
    /// `{"text"}`.
    Slack,
    /// `{"content"}`.
    Discord,
    /// `{"events"}`, as they are in the catalogue.
    Json,
}

/// An address that hears of events.
pub struct Webhook {
    address: String,
    style: Style,
}

/// Why a message did not arrive.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct WebhookError {
    cause: yonabe_http::Error,
    /// Whether it is worth sending again.
    pub retry: Retry,
}

/// What can be done about a message that did not arrive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Retry {
    /// It may arrive another time, though no sooner than this.
    After(Duration),
    /// This message is refused, and others may not be.
    NextMessage,
    /// The address takes nothing. Discord blocks a client that keeps trying one.
    Never,
}

impl Webhook {
    /// How many events fit in one message.
    pub const BATCH: u32 = 4;

    /// Unless a `style` is given, it goes by the address.
    pub(crate) fn new(address: String, style: Option<Style>) -> Self {
        Self { style: style.unwrap_or_else(|| Style::for_address(&address)), address }
    }

    /// Sends some events as one message.
    pub fn post(&self, events: &[Event], cancel: &Cancel) -> Result<(), WebhookError> {
        let json = self.style.message(events).to_string();
        let body = Some(("application/json", json.as_bytes()));
        let post =
            Request { method: Method::POST, body, timeout: TIMEOUT, ..Request::get(&self.address) };
        let response = post.send(cancel).map_err(|cause| WebhookError::new(cause, None))?;
        let wait = response.header("retry-after").and_then(|seconds| seconds.parse().ok());
        response.success().map(drop).map_err(|cause| WebhookError::new(cause, wait))
    }
}

impl WebhookError {
    fn new(cause: yonabe_http::Error, seconds: Option<f64>) -> Self {
        let wait = Duration::try_from_secs_f64(seconds.unwrap_or(0.0).min(LONGEST_WAIT));
        let retry = match cause {
            yonabe_http::Error::Address(_) => Retry::Never,
            yonabe_http::Error::Status(status) if !is_passing(status) => match status.as_u16() {
                400 | 413 | 422 => Retry::NextMessage,
                _ => Retry::Never,
            },
            _ => Retry::After(wait.unwrap_or_default()),
        };
        Self { cause, retry }
    }
}

/// The server's own trouble, a timeout, or a request that came too early or too often.
fn is_passing(status: StatusCode) -> bool {
    status.is_server_error() || matches!(status.as_u16(), 408 | 425 | 429)
}

impl Style {
    fn for_address(address: &str) -> Self {
        let url = Url::parse(address).ok();
        let host = url.as_ref().and_then(Url::host_str).unwrap_or_default();
        // Discord's test clients hand out addresses under hosts of their own.
        match host.strip_prefix("canary.").or(host.strip_prefix("ptb.")).unwrap_or(host) {
            "hooks.slack.com" => Self::Slack,
            "discord.com" | "discordapp.com" => Self::Discord,
            _ => Self::Json,
        }
    }

    /// Text from engines must mention nobody, so each service's own markup is disarmed.
    fn message(self, events: &[Event]) -> Value {
        let line = |Event { severity, generation, message, .. }: &Event| {
            let generation =
                generation.map(|number| format!(", generation {number}")).unwrap_or_default();
            let trouble =
                if *severity == Severity::News { String::new() } else { format!("{severity}: ") };
            format!("yonabe{generation}: {trouble}{message:.MESSAGE_CHARS$}")
        };
        let text = events.iter().map(line).collect::<Vec<_>>().join("\n");
        match self {
            Self::Slack => {
                json!({ "text": text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;") })
            }
            Self::Discord => json!({ "content": text, "allowed_mentions": { "parse": [] } }),
            Self::Json => json!({ "events": events }),
        }
    }
}

#[cfg(test)]
mod tests {
    use yonabe_storage::Timestamp;

    use super::*;

    #[test]
    fn discords_test_hosts_are_discord() {
        for host in ["canary.discord.com", "ptb.discord.com", "ptb.discordapp.com"] {
            assert_eq!(
                Style::for_address(&format!("https://{host}/api/webhooks/1/a")),
                Style::Discord
            );
        }
        assert_eq!(Style::for_address("https://discord.com.example.org/"), Style::Json);
    }

    #[test]
    fn each_service_gets_its_own_form_and_no_mention() {
        let (time, message) = (Timestamp::now(), "<!channel> @everyone".repeat(100));
        let event =
            Event { time, severity: Severity::Warning, generation: Some(4_000_000), message };
        let events = vec![event; Webhook::BATCH as usize];
        let [slack, discord, plain] =
            ["https://hooks.slack.com/a", "https://discord.com/a", "http://localhost/"]
                .map(|address| Style::for_address(address).message(&events));
        assert!(
            slack["text"]
                .as_str()
                .unwrap()
                .starts_with("yonabe, generation 4000000: warning: &lt;!")
        );
        assert!(discord["content"].as_str().unwrap().len() <= 2000);
        assert_eq!(discord["allowed_mentions"]["parse"], json!([]));
        assert_eq!(plain["events"][3]["severity"], "warning");
    }
}
