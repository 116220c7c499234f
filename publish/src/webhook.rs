//! Telling people.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use yonabe_http::{Method, Request, Response, Url};
use yonabe_stage::Cancel;
use yonabe_storage::{Event, Severity};

use crate::secrets::expand;
use crate::{Error, Settings};

const PATIENCE: Duration = Duration::from_secs(10);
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

impl Webhook {
    /// How many events fit in one message.
    pub const BATCH: u32 = 4;

    /// The one that `settings` name, if any.
    pub fn of(settings: &Settings) -> Result<Option<Self>, Error> {
        let Some(address) = settings.webhook.as_deref().map(expand).transpose()? else {
            return Ok(None);
        };
        let style = settings.webhook_style.unwrap_or_else(|| Style::for_address(&address));
        Ok(Some(Self { address, style }))
    }

    /// Sends some events as one message.
    pub fn post(&self, events: &[Event], cancel: &Cancel) -> Result<(), Error> {
        let json = self.style.message(events).to_string();
        let body = Some(("application/json", json.as_bytes()));
        let post = Request {
            method: Method::POST,
            body,
            timeout: PATIENCE,
            ..Request::get(&self.address)
        };
        post.send(cancel).and_then(Response::success).map(drop).map_err(Error::http("POST"))
    }
}

impl Style {
    fn for_address(address: &str) -> Self {
        match Url::parse(address).ok().as_ref().and_then(Url::host_str) {
            Some("hooks.slack.com") => Self::Slack,
            Some("discord.com" | "discordapp.com") => Self::Discord,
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
