//! From a name to what it holds.

use maud::Markup;
use serde::Serialize;
use serde_json::json;
use yonabe_records::{NetId, NotationError};
use yonabe_web::App;

use crate::address::Address;
use crate::pages::{self, Frame};
use crate::source::Source;
use crate::views::game::GameView;
use crate::views::generation::GenerationView;
use crate::views::lines::{LineList, LineView};
use crate::views::lists::{EventList, GenerationList, NetList, NightList, offered_net};
use crate::views::now::Now;
use crate::views::overview::Overview;
use crate::views::reviews::{ReviewList, review};

/// What a report's play page says when it is opened as a file. Only an inline script runs there.
const FROM_DISK: &str = "<p id=\"from-disk\" hidden>The engine cannot run from a file on disk. Serve \
    this folder, as with <code>python3 -m http.server</code>. <span lang=\"ja\">ディスク上のファイルからは\
    エンジンを実行できません。このフォルダを Web サーバーで配信してください。</span></p><script>\
    document.getElementById(\"from-disk\").hidden = location.protocol !== \"file:\"</script>";

/// Why a document cannot be made. The message includes its cause.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Storage(#[from] yonabe_storage::Error),
    #[error(transparent)]
    Notation(#[from] NotationError),
}

/// What the run has under `name`, if anything.
pub fn document(source: Source, name: &str) -> Result<Option<Vec<u8>>, Error> {
    let Some((address, language, extension)) = Address::in_name(name) else { return Ok(None) };
    let Source { newest, newest_night, .. } = source;
    let frame = Frame { address, language, newest, newest_night, is_live: !source.is_public() };
    let form = Form { frame, extension };
    Ok(match address {
        Address::Overview => form.show(Some(Overview::load(source)?), pages::overview),
        Address::Now => form.show(Some(Now::load(source)?), pages::now),
        Address::Nights(page) => form.show(NightList::load(source, page)?, pages::nights),
        Address::Generations(page) => {
            form.show(GenerationList::load(source, page)?, pages::generations)
        }
        Address::Generation(number) => {
            form.show(GenerationView::load(source, number)?, pages::generation)
        }
        Address::Game(id) if extension == "kifu" => {
            GameView::load(source, id)?.map(|game| game.kif()).transpose()?.map(String::into_bytes)
        }
        Address::Game(id) => form.show(GameView::load(source, id)?, pages::game),
        Address::Nets(page) => form.show(NetList::load(source, page)?, pages::nets),
        Address::Net(id) => net(source, id, extension)?,
        Address::Reviews => form.show(Some(ReviewList::load(source)?), pages::reviews),
        Address::Review(number) => form.show(review(source, number)?, pages::review),
        Address::Lines => form.show(Some(LineList::load(source)?), pages::lines),
        Address::Line(number) => form.show(LineView::load(source, number)?, pages::line),
        Address::Events(least) => form.show(Some(EventList::load(source, least)?), pages::events),
    })
}

/// What there is under `name` in a directory that has no catalogue yet.
pub fn before_the_run(now: Now, name: &str) -> Option<Vec<u8>> {
    let (address, language, extension) = Address::in_name(name)?;
    let frame = Frame { address, language, newest: 0, newest_night: 0, is_live: true };
    let form = Form { frame, extension };
    match address {
        Address::Now => form.show(Some(now), pages::now),
        Address::Overview => form.show(Some(Overview::before_the_run(now)), pages::overview),
        _ => None,
    }
}

/// How a view is wanted: as a page, or as JSON.
struct Form<'a> {
    frame: Frame,
    extension: &'a str,
}

impl Form<'_> {
    fn show<V: Serialize>(self, view: Option<V>, page: fn(&V, Frame) -> Markup) -> Option<Vec<u8>> {
        match self.extension {
            "html" => Some(page(&view?, self.frame).into_string().into_bytes()),
            "json" => Some(serde_json::to_vec(&view?).expect("a view is only strings and numbers")),
            _ => None,
        }
    }
}

/// A net's weights, the play page for it, and that page's manifest.
fn net(source: Source, id: NetId, extension: &str) -> Result<Option<Vec<u8>>, Error> {
    let (address, Some(net)) = (Address::Net(id), offered_net(source, id)?) else {
        return Ok(None);
    };
    Ok(match extension {
        "nnue" => Some(source.catalogue.store().net_bytes(id)?),
        "html" => {
            let page = App::get().page("./", &format!("{address}.json"));
            Some(page.replacen("<body>", &format!("<body>{FROM_DISK}"), 1).into_bytes())
        }
        "json" => {
            let (file, generation) = (format!("{address}.nnue"), net.generation.unwrap_or(0));
            let net = json!({ "id": id, "file": file, "sha256": id, "shape": net.shape, "bytes": net.bytes, "generation": generation });
            Some(json!({ "net": net }).to_string().into_bytes())
        }
        _ => None,
    })
}
