//! From a name to what it holds.

use maud::Markup;
use serde::Serialize;
use serde_json::json;
use yonabe_records::{NetId, NotationError};
use yonabe_web::App;

use crate::address::Address;
use crate::pages::{self, Frame};
use crate::source::Source;
use crate::views::{
    EventList, GameView, GenerationList, GenerationView, NetList, Now, Overview, ReviewList,
    offered_net, review,
};

/// The dashboards' own files, beside those of the [`App`].
pub const ASSETS: [(&str, &str); 2] = [
    ("dashboards.js", include_str!("../assets/dashboards.js")),
    ("dashboards.css", include_str!("../assets/style.css")),
];

/// Why a document cannot be made. The message includes its cause.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Storage(#[from] yonabe_storage::Error),
    #[error(transparent)]
    Notation(#[from] NotationError),
}

/// A script, style or module.
pub fn asset(name: &str) -> Option<Vec<u8>> {
    let app = App::get();
    // The script's imports are written as they are found in the repository, for its checkers.
    let own =
        |text: &str| app.link(&text.replace("\"../../web/assets/", "\"./"), "./").into_bytes();
    let ours = ASSETS.iter().find(|asset| asset.0 == name).map(|(_, text)| own(text));
    ours.or_else(|| Some(app.files().iter().find(|file| file.name == name)?.bytes.to_vec()))
}

/// What the run has under `name`, if anything.
pub fn document(source: Source, name: &str) -> Result<Option<Vec<u8>>, Error> {
    let Some((stem, extension)) = name.rsplit_once('.') else { return Ok(None) };
    let Some(address) = Address::parse(stem) else { return Ok(None) };
    let frame = Frame { address: Some(address), newest: source.newest, is_live: !source.is_public };
    Ok(match address {
        Address::Overview => show(Some(Overview::load(source)?), pages::overview, frame, extension),
        Address::Now => show(Some(Now::load(source)?), pages::now, frame, extension),
        Address::Generations(page) => {
            show(GenerationList::load(source, page)?, pages::generations, frame, extension)
        }
        Address::Generation(number) => {
            show(GenerationView::load(source, number)?, pages::generation, frame, extension)
        }
        Address::Game(id) if extension == "kifu" => GameView::load(source, id)?
            .map(|game| game.kif(source))
            .transpose()?
            .map(String::into_bytes),
        Address::Game(id) => show(GameView::load(source, id)?, pages::game, frame, extension),
        Address::Nets(page) => show(NetList::load(source, page)?, pages::nets, frame, extension),
        Address::Net(id) => net(source, id, extension)?,
        Address::Reviews => show(Some(ReviewList::load(source)?), pages::reviews, frame, extension),
        Address::Review(number) => show(review(source, number)?, pages::review, frame, extension),
        Address::Events(least) => {
            show(Some(EventList::load(source, least)?), pages::events, frame, extension)
        }
    })
}

pub fn show<V: Serialize>(
    view: Option<V>,
    page: fn(&V, Frame) -> Markup,
    frame: Frame,
    extension: &str,
) -> Option<Vec<u8>> {
    match extension {
        "html" => Some(page(&view?, frame).into_string().into_bytes()),
        "json" => Some(serde_json::to_vec(&view?).expect("a view is only strings and numbers")),
        _ => None,
    }
}

/// A net's weights, the play page for it, and that page's manifest.
fn net(source: Source, id: NetId, extension: &str) -> Result<Option<Vec<u8>>, Error> {
    let (address, Some(net)) = (Address::Net(id), offered_net(source, id)?) else {
        return Ok(None);
    };
    Ok(match extension {
        "nnue" => Some(source.catalogue.store().net_bytes(id)?),
        "html" => Some(App::get().page("./", &format!("{address}.json")).into_bytes()),
        "json" => {
            let (file, generation) = (format!("{address}.nnue"), net.generation.unwrap_or(0));
            let net = json!({ "id": id, "file": file, "sha256": id, "shape": net.shape, "bytes": net.bytes, "generation": generation });
            Some(json!({ "net": net }).to_string().into_bytes())
        }
        _ => None,
    })
}
