//! A net file as the teacher.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use yonabe_engine::{Net, NetFormat, Scale};
use yonabe_records::NetId;
use yonabe_stage::{InvalidSetting, expand_home};

use crate::{Champion, RelabelError, Settings};

/// The one option that a net takes.
const FV_SCALE: &str = "FV_SCALE";
/// These are nets whatever they hold, so that a damaged one is not run as a program.
const EXTENSIONS: [&str; 2] = ["bin", "nnue"];
const CHAMPION: &str = "champion";

/// The teacher that shards name when they have the champion's own scores.
pub const ANCHOR_NAME: &str = "the champion";

impl Settings {
    /// For the champion's own static scores. They teach nothing, and so hold a net as it is
    /// wherever no game says otherwise.
    pub fn anchor() -> Self {
        Self { command: Some(CHAMPION.into()), mirror: false, ..Self::default() }
    }

    /// Whether the teacher is a program, and neither a net nor the built-in one.
    pub(crate) fn names_engine(&self) -> bool {
        let is_net = |text| text == CHAMPION || text == "shipped" || net_path(text).is_some();
        self.command.as_deref().is_some_and(|text| !is_net(text))
    }
}

/// The net that `settings` name, and what to call it, unless they name a program.
pub(crate) fn load(
    settings: &Settings,
    champion: &Champion,
) -> Result<Option<(Champion, String)>, RelabelError> {
    let (net, name) = match settings.command.as_deref() {
        Some(CHAMPION) => return Ok(Some((champion.clone(), ANCHOR_NAME.into()))),
        Some("shipped") => (Net::shipped(), "the shipped net".into()),
        Some(text) if let Some(path) = net_path(text) => {
            (Net::load(&path).map_err(RelabelError::Net)?, name_of(&path))
        }
        _ => return Ok(None),
    };
    let mut scale = net.scale();
    for option in &settings.options {
        let over = option.value().parse().ok().filter(|over| (1..=128).contains(over));
        let over = over.filter(|_| option.name().eq_ignore_ascii_case(FV_SCALE));
        let expected = "FV_SCALE alone, from 1 to 128, when the teacher is a net";
        let refusal = RelabelError::Setting(InvalidSetting { key: "options", expected });
        scale = Scale { times: 1, over: over.ok_or(refusal)? };
    }
    let net = net.with_scale(scale).expect("it has no zero");
    let id = NetId::of(&net.to_bytes());
    Ok(Some((Champion { id: id.into(), evaluator: net.into() }, name)))
}

fn net_path(text: &str) -> Option<PathBuf> {
    let path = expand_home(text.trim());
    let is_named_so =
        path.extension().is_some_and(|it| EXTENSIONS.iter().any(|known| it == *known));
    let mut head = Vec::new();
    let is_file = fs::metadata(&path).is_ok_and(|it| it.is_file());
    let is_read =
        is_file && File::open(&path).and_then(|it| it.take(2 << 20).read_to_end(&mut head)).is_ok();
    // A missing file is a net too, unless it could be a command with an argument.
    let is_net = is_read && NetFormat::of(&head).is_some()
        || is_named_so && (is_file || !text.contains(' '));
    is_net.then_some(path)
}

/// Nearly every `nn.bin` has that name, so its folder's is what tells.
fn name_of(path: &Path) -> String {
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    match path.parent().map(name).filter(|folder| !folder.is_empty()) {
        Some(folder) if name(path) == "nn.bin" => format!("{folder}'s nn.bin"),
        _ => name(path),
    }
}
