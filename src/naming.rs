//! From the word that names a net or a line to the thing itself, for every command alike.

use std::fs;
use std::path::Path;

use anyhow::{Context, bail};
use yonabe_engine::Net;
use yonabe_records::{EvaluatorId, NetId};
use yonabe_storage::{Catalogue, Line};

/// Anything shorter is a generation's number, or might be a command.
const SHORTEST_ID: usize = 6;

/// Whether `text` names something in a run: `champion`, a generation's number, or an id's start.
pub fn is_in_run(text: &str) -> bool {
    let is_id = text.len() >= SHORTEST_ID && text.bytes().all(|c| c.is_ascii_hexdigit());
    !Path::new(text).is_file() && (text == "champion" || is_id || text.parse::<u32>().is_ok())
}

/// What that is. A generation stands for its candidate, and 0 for what the run began from.
pub fn in_run(text: &str, catalogue: &Catalogue) -> anyhow::Result<EvaluatorId> {
    let dir = catalogue.store().dir().display();
    let with_prefix = |prefix: &str| {
        let mut nets = catalogue.nets()?;
        nets.retain(|net| net.id.to_string().starts_with(&prefix.to_lowercase()));
        match nets.as_slice() {
            [net] => Ok(net.id.into()),
            [] => bail!("the run in {dir} has no net {text}"),
            several => bail!("{} nets begin with {prefix}; give more digits", several.len()),
        }
    };
    match text.parse() {
        _ if text == "champion" => Ok(catalogue.champion()?),
        _ if text == "shipped" => with_prefix(&NetId::of(Net::SHIPPED).to_string()),
        _ if text.len() >= SHORTEST_ID => with_prefix(text),
        Ok(0) => Ok(catalogue.run()?.context("the run has not begun")?.start),
        Ok(number) => {
            let candidate = catalogue.generation(number)?.and_then(|it| it.candidate);
            Ok(candidate.with_context(|| format!("generation {number} has no net"))?.into())
        }
        Err(_) => {
            bail!("{text} is neither a generation's number nor {SHORTEST_ID} digits of an id")
        }
    }
}

/// The same, where the hand-written evaluation will not do.
pub fn net_in_run(text: &str, catalogue: &Catalogue) -> anyhow::Result<NetId> {
    let net = in_run(text, catalogue)?.net();
    net.with_context(|| format!("{text} is not a net, but the hand-written evaluation"))
}

/// The net that `name` names, and its file: `shipped`, one of the run in `dir`, a net file, or the
/// directory of another run, for its champion.
pub fn net(name: &Path, dir: &Path) -> anyhow::Result<(Net, Vec<u8>)> {
    let stored = |text, dir| {
        let catalogue = Catalogue::open_read_only(dir)?;
        anyhow::Ok(catalogue.store().net_bytes(net_in_run(text, &catalogue)?)?)
    };
    let file = match name.to_str() {
        Some("shipped") => Net::SHIPPED.to_vec(),
        Some(text) if is_in_run(text) => stored(text, dir)?,
        _ if name.is_dir() => stored("champion", name)?,
        // A net loads first, so that a file of any size is refused unread.
        _ => return Ok((Net::load(name)?, fs::read(name)?)),
    };
    Ok((Net::from_bytes(&file)?, file))
}

/// The run's line with this name or number.
pub fn line(text: &str, catalogue: &Catalogue) -> anyhow::Result<Line> {
    let is_it = |line: &Line| line.name.as_deref() == Some(text) || text.parse() == Ok(line.id);
    let line = catalogue.lines()?.into_iter().find(is_it);
    line.with_context(|| format!("the run has no line {text}; `yonabe line list` has them all"))
}

pub fn is_line_number(text: &str) -> bool {
    text.parse::<u32>().is_ok()
}
