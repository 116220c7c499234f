//! The `[publish]` table.

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use yonabe_engine::{NetFormat, Shape};
use yonabe_records::{BookId, NetId};
use yonabe_stage::InvalidSetting;
use yonabe_storage::OWN_SITE;
use yonabe_web::App;

use crate::secrets::{expand, has_bare_credentials, variables};
use crate::{Error, Secrets, Style, Webhook};

/// Between uploads by git or a command, unless set. GitHub Pages allows ten builds an hour.
const INTERVAL_MINUTES: f64 = 6.0;
/// Cloudflare Pages and Workers refuse a larger file.
const LARGE_FILE: u64 = 25 << 20;

/// Where nets go, and who hears of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// Whether a net waits for `yonabe publish` before it goes to the targets.
    pub approval: bool,
    /// Whether the dashboards are written beside the run's own site after each generation.
    pub report: bool,
    /// The address that is told of promotions and trouble.
    pub webhook: Option<String>,
    /// What it takes, if its host does not give that away.
    pub webhook_style: Option<Style>,
    /// The sites besides the run's own.
    pub targets: Vec<Target>,
}

/// One place to publish to. It has exactly one of `directory`, `git`, `put` and `command`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Target {
    /// What the run calls it.
    pub name: String,
    /// A folder on this machine.
    pub directory: Option<PathBuf>,
    /// A repository to push to.
    pub git: Option<String>,
    /// Its branch; `gh-pages` unless set.
    pub branch: Option<String>,
    /// A folder in that branch; its root unless set.
    pub folder: Option<String>,
    /// The address of a folder that takes HTTP `PUT`.
    pub put: Option<String>,
    /// Who to be there, with `password`.
    pub user: Option<String>,
    /// For basic authentication.
    pub password: Option<String>,
    /// For bearer authentication.
    pub token: Option<String>,
    /// A program that uploads the folder which is added to its arguments.
    pub command: Option<String>,
    /// The folder's public address, which is read back.
    pub url: Option<String>,
    /// If set, the target takes nothing but the weights, in this format.
    pub weights: Option<WeightsFormat>,
    /// The name of their file, if not the format's usual one.
    pub file: Option<String>,
    /// Whether a net from elsewhere may be replaced without having been beaten.
    pub overwrite: bool,
    /// The least time between publications that the daemon makes by itself.
    pub interval_minutes: Option<f64>,
}

/// A format for weights that go alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum WeightsFormat {
    /// Ours.
    Yonabe,
    /// YaneuraOu's.
    #[serde(rename = "nn.bin", alias = "yaneuraou")]
    YaneuraOu,
    /// The flat `p256` file.
    #[serde(alias = "p256")]
    Flat,
}

impl WeightsFormat {
    pub(crate) fn format(self) -> NetFormat {
        match self {
            Self::Yonabe => NetFormat::Yonabe,
            Self::YaneuraOu => NetFormat::YaneuraOu,
            Self::Flat => NetFormat::Flat,
        }
    }
}

impl Settings {
    /// Names the first setting that cannot work.
    pub fn validate(&self) -> Result<(), InvalidSetting> {
        let mut names = HashSet::from([OWN_SITE.into()]);
        let is_new = |target: &Target| names.insert(target.name.to_lowercase());
        let check = InvalidSetting::unless;
        check(is_from_environment(&self.webhook), "webhook", FROM_ENVIRONMENT)?;
        self.targets.iter().try_for_each(Target::validate)?;
        check(
            self.targets.iter().all(is_new),
            "targets.name",
            "a name that no other has, nor \"site\"",
        )
    }

    /// Fails if a variable that is named is not set.
    pub fn check_environment(&self) -> Result<(), Error> {
        self.texts().try_for_each(|text| expand(text).map(drop))
    }

    /// The environment variables that are named.
    pub fn variables(&self) -> impl Iterator<Item = &str> {
        self.texts().flat_map(variables)
    }

    /// The webhook, if there is one.
    pub fn webhook(&self) -> Result<Option<Webhook>, Error> {
        let address = self.webhook.as_deref().map(expand).transpose()?;
        Ok(address.map(|address| Webhook::new(address, self.webhook_style)))
    }

    /// What no message may show.
    pub fn secrets(&self) -> Secrets {
        Secrets::of(self.texts())
    }

    fn texts(&self) -> impl Iterator<Item = &str> {
        let of_targets = self
            .targets
            .iter()
            .flat_map(|it| [&it.git, &it.put, &it.user, &it.password, &it.token, &it.url]);
        of_targets.chain([&self.webhook]).flatten().map(String::as_str)
    }
}

const FROM_ENVIRONMENT: &str = "a secret from the environment, such as \"${MY_SECRET}\"";

fn is_from_environment(setting: &Option<String>) -> bool {
    setting.as_ref().is_none_or(|text| variables(text).next().is_some())
}

/// A name, or with `may_nest` names with slashes between, that stays within its folder.
pub(crate) fn is_plain(path: &str, may_nest: bool) -> bool {
    let is_safe = |c: char| c.is_alphanumeric() || "._-".contains(c);
    let is_name =
        |name: &str| !name.is_empty() && !name.starts_with(['.', '-']) && name.chars().all(is_safe);
    if may_nest { path.split('/').all(is_name) } else { is_name(path) }
}

impl Target {
    /// Whether it can take nets of `shape`.
    pub fn takes(&self, shape: Shape) -> bool {
        let fits =
            |format| format == NetFormat::Yonabe || Some(format) == NetFormat::foreign(shape);
        self.weights.map(WeightsFormat::format).is_none_or(fits)
    }

    /// Changes with anything that calls for publishing again.
    pub fn stamp(&self, net: Option<NetId>, book: Option<BookId>) -> String {
        let facts = serde_json::json!([self, net, book, App::get().name_of("")]);
        NetId::of(facts.to_string().as_bytes()).short()
    }

    /// Targets in one git branch have the same destination, and share each push.
    pub fn destination(&self) -> String {
        let Some(remote) = &self.git else { return self.name.clone() };
        format!("{} {}", remote.trim_end_matches('/').trim_end_matches(".git"), self.branch())
    }

    /// The least time between publications that the daemon makes by itself.
    pub fn interval(&self) -> Duration {
        let usual =
            if self.git.is_some() || self.command.is_some() { INTERVAL_MINUTES } else { 0.0 };
        Duration::from_secs_f64(60.0 * self.interval_minutes.unwrap_or(usual))
    }

    /// What to tell the user, if its host may refuse a net of this size.
    pub fn size_warning(&self, bytes: u64) -> Option<String> {
        (self.directory.is_none() && bytes > LARGE_FILE).then(|| {
            format!(
                "{} gets weights of {} MiB, and some hosts, such as Cloudflare Pages, refuse a file over 25 MiB",
                self.name,
                bytes.div_ceil(1 << 20)
            )
        })
    }

    pub(crate) fn branch(&self) -> &str {
        self.branch.as_deref().unwrap_or("gh-pages")
    }

    /// The file of weights that go alone.
    pub(crate) fn lone_file(&self) -> Option<&str> {
        let usual = match self.weights? {
            WeightsFormat::Yonabe => "net.nnue",
            WeightsFormat::YaneuraOu => "nn.bin",
            WeightsFormat::Flat => "weights.bin",
        };
        Some(self.file.as_deref().unwrap_or(usual))
    }

    fn validate(&self) -> Result<(), InvalidSetting> {
        let check = InvalidSetting::unless;
        let Self { git, put, url, user, password, token, branch, folder, file, .. } = self;
        let kinds =
            [self.directory.is_some(), git.is_some(), put.is_some(), self.command.is_some()];
        let is_one = kinds.into_iter().filter(|&is_set| is_set).count() == 1;
        let is_address = |it: &Option<String>| {
            it.as_ref().is_none_or(|it| {
                ["http://", "https://", "${"].iter().any(|start| it.starts_with(start))
            })
        };
        let is_path = |it: &Option<String>| {
            it.as_ref().is_none_or(|it| git.is_some() && is_plain(it.trim_matches('/'), true))
        };
        check(is_plain(&self.name, false), "targets.name", "set, in letters, digits and dashes")?;
        check(
            is_one,
            "targets",
            "each given exactly one of `directory`, `git`, `put` and `command`",
        )?;
        check(is_address(put), "targets.put", "an http:// or https:// address")?;
        check(is_address(url), "targets.url", "an http:// or https:// address")?;
        check(is_path(branch), "targets.branch", "a plain name, in a `git` target")?;
        check(is_path(folder), "targets.folder", "a plain relative path, in a `git` target")?;
        let is_file = file.as_ref().is_none_or(|it| self.weights.is_some() && is_plain(it, false));
        check(is_file, "targets.file", "a plain file name, beside `weights`")?;
        let is_interval = self.interval_minutes.is_none_or(|it| (0.0..=44_640.0).contains(&it));
        check(is_interval, "targets.interval_minutes", "from 0 to 44640, which is a month")?;
        for (key, address) in [("targets.git", git), ("targets.put", put), ("targets.url", url)] {
            let is_bare = address.as_deref().is_some_and(has_bare_credentials);
            check(!is_bare, key, "free of passwords, but for one such as \"${MY_SECRET}\"")?;
        }
        check(is_from_environment(password), "targets.password", FROM_ENVIRONMENT)?;
        check(is_from_environment(token), "targets.token", FROM_ENVIRONMENT)?;
        check(
            user.is_some() == password.is_some(),
            "targets.user",
            "set together with `password`",
        )?;
        let logins = usize::from(user.is_some()) + usize::from(token.is_some());
        check(
            logins <= put.iter().len(),
            "targets",
            "given `user` or `token`, not both, and only with `put`",
        )
    }
}
