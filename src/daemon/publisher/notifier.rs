//! Passing events on to the webhook.

use std::time::Instant;

use yonabe_publish::{Retry, Settings, Style, Webhook};
use yonabe_stage::Cancel;
use yonabe_storage::{Catalogue, Subject};

use super::BACKOFF;
use crate::daemon::Journal;

#[derive(Default)]
pub(super) struct Notifier {
    /// The settings that the rest is about.
    webhook: (Option<String>, Option<Style>),
    /// In a row.
    failures: u32,
    not_before: Option<Instant>,
    /// The address takes nothing, so events are kept for a later one.
    is_dead: bool,
}

impl Notifier {
    /// Sends the events that the webhook has not had. Without a webhook, they are passed over.
    pub fn send(
        &mut self,
        catalogue: &Catalogue,
        settings: &Settings,
        cancel: &Cancel,
    ) -> anyhow::Result<()> {
        let webhook = (settings.webhook.clone(), settings.webhook_style);
        if webhook != self.webhook {
            *self = Self { webhook, ..Self::default() };
        }
        let journal = Journal { catalogue, publish: settings };
        while !self.is_dead && self.not_before.is_none_or(|time| time <= Instant::now()) {
            let (numbers, events): (Vec<_>, Vec<_>) =
                catalogue.unnotified(Webhook::BATCH)?.into_iter().unzip();
            let Some(&last) = numbers.last() else { break };
            let Err(error) = settings.webhook()?.map_or(Ok(()), |it| it.post(&events, cancel))
            else {
                self.failures = 0;
                journal.clear_problem(Subject::Webhook, "");
                catalogue.mark_notified(last)?;
                continue;
            };
            cancel.check()?;
            self.failures += 1;
            let cause = match error.retry {
                Retry::After(wait) => {
                    self.not_before = Some(Instant::now() + wait.max(BACKOFF.after(self.failures)));
                    format!("the webhook will be tried again: {error}")
                }
                Retry::NextMessage => {
                    catalogue.mark_notified(last)?;
                    format!(
                        "the webhook refused a message ({error}); check `publish.webhook_style`"
                    )
                }
                Retry::Never => {
                    self.is_dead = true;
                    format!(
                        "the webhook takes no messages ({error}); give `publish.webhook` a new address"
                    )
                }
            };
            // It makes no event, which would be one more message for the webhook to fail on.
            tracing::warn!("{}", settings.secrets().hide(&cause));
            journal.open_problem(Subject::Webhook, "", &cause);
        }
        Ok(())
    }
}
