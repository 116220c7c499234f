//! The `[publish]` table.

use std::collections::HashSet;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use yonabe_engine::{NetFormat, Shape};
use yonabe_stage::InvalidSetting;
use yonabe_storage::OWN_SITE;

use crate::secrets::{expand, has_bare_credentials, variables};
use crate::{Error, Secrets, Style};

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
        let fits = |format| format == NetFormat::Yonabe || format == NetFormat::foreign(shape);
        self.weights.map(WeightsFormat::format).is_none_or(fits)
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
