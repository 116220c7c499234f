//! What can be known of publishing before the night begins.

use std::path::Path;

use anyhow::{anyhow, ensure};
use yonabe_engine::Shape;
use yonabe_publish::{Connector, Error, FoundNet, Settings, Target};
use yonabe_stage::Cancel;
use yonabe_storage::Catalogue;

use super::attempt::is_ours;
use crate::daemon::growth::WAY_BACK;

/// Refuses settings that could not publish nets of `shape`.
pub fn check_settings(settings: &Settings, shape: Shape) -> anyhow::Result<()> {
    settings.check_environment()?;
    for target in &settings.targets {
        let name = &target.name;
        let remedy = match target.takes(shape.with_threats(false)) {
            true => WAY_BACK,
            false => "choose another format, or begin a run of another shape",
        };
        ensure!(
            target.takes(shape),
            "the target {name} takes `weights` in a format that cannot hold this run's {shape} nets; \
             {remedy}"
        );
    }
    Ok(())
}

/// Tries a target of the run in `dir` without publishing, and gives any warning about it.
pub fn check_target(
    target: &Target,
    settings: &Settings,
    dir: &Path,
    cancel: &Cancel,
) -> anyhow::Result<Option<String>> {
    let (name, here) = (&target.name, std::path::absolute(dir)?);
    let look = || {
        let connection = Connector::new(&here, cancel).open(target)?;
        connection.dry_run().and_then(|()| connection.contents())
    };
    let hide = |error: Error| anyhow!("{name}: {}", settings.secrets().hide(&error.to_string()));
    let (contents, catalogue) = (look().map_err(hide)?, Catalogue::open_read_only(dir).ok());
    let (is_published, champion) = match &catalogue {
        Some(catalogue) => (
            catalogue.published()?.iter().any(|it| it.target == *name),
            catalogue.wanted()?.latest.map(|id| catalogue.net(id)).transpose()?.flatten(),
        ),
        None => (false, None),
    };
    let is_known = |net| catalogue.as_ref().map_or(Ok(false), |it| is_ours(it, net, None));
    Ok(match &contents.net {
        FoundNet::Playable(net) if !target.overwrite && !is_known(net)? => {
            Some(format!("{name} has a net from elsewhere, which has to be beaten first"))
        }
        FoundNet::Unreadable(file) if !target.overwrite => {
            Some(format!("{name} has a {file} that only `yonabe publish --force {name}` replaces"))
        }
        FoundNet::Missing if is_published => {
            Some(format!("{name} has lost its net; `yonabe run` or `yonabe publish` puts it back"))
        }
        _ => champion.and_then(|net| target.size_warning(net.bytes)),
    })
}
