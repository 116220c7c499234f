//! What a target serves before we write to it.

use serde_json::Value;
use yonabe_engine::Net;
use yonabe_records::{BookId, NetId};

use crate::manifest::MANIFEST;
use crate::settings::is_plain;
use crate::{Error, Manifest, Release};

/// The net and the book that a target's visitors get.
#[derive(Default)]
pub struct Contents {
    /// What is in the place of the net.
    pub net: FoundNet,
    /// The book's file.
    pub book: Option<Vec<u8>>,
}

/// What a target has where our net would go.
#[derive(Default)]
pub enum FoundNet {
    /// Nothing, or a yonabe site that has lost its weights.
    #[default]
    Missing,
    /// A net that we can play.
    Playable(Box<Net>),
    /// This file, which we cannot make sense of.
    Unreadable(String),
}

impl Contents {
    /// Of a target that takes only the weights, in the file `name`.
    pub(crate) fn of_weights(name: &str, file: Option<Vec<u8>>) -> Self {
        Self { net: file.map_or(FoundNet::Missing, |file| FoundNet::of(name, &file)), book: None }
    }

    /// Of a whole site. Its manifest may have been written by hand, so only what is needed is read.
    pub(crate) fn of_site(
        read: impl Fn(&str) -> Result<Option<Vec<u8>>, Error>,
    ) -> Result<Self, Error> {
        let Some(manifest) = read(MANIFEST)? else { return Ok(Self::default()) };
        let json: Value = serde_json::from_slice(&manifest).unwrap_or_default();
        let file_of = |key: &str| {
            let path = json[key]["file"].as_str().filter(|path| is_plain(path, true));
            path.map(&read).transpose().map(Option::flatten)
        };
        let weights = file_of("net")?.unwrap_or_default();
        let is_lost =
            Manifest::parse(&manifest).is_ok_and(|it| it.net.sha256 != NetId::of(&weights));
        let net = match FoundNet::of(MANIFEST, &weights) {
            FoundNet::Unreadable(_) if is_lost => FoundNet::Missing,
            net => net,
        };
        let is_whole = |book: &Vec<u8>| json["book"]["sha256"] == BookId::of(book).to_string();
        Ok(Self { net, book: file_of("book")?.filter(is_whole) })
    }
}

impl FoundNet {
    fn of(name: &str, file: &[u8]) -> Self {
        Net::from_bytes(file)
            .map_or_else(|_| Self::Unreadable(name.into()), |net| Self::Playable(net.into()))
    }

    /// The names that a net would have in a run. An `nn.bin` leaves out its scale, which may have
    /// been that of `ours`.
    pub fn ids(net: &Net, ours: Option<&Release>) -> Vec<NetId> {
        let rescaled = ours.and_then(|ours| net.clone().with_scale(ours.net.scale()).ok());
        [net].into_iter().chain(&rescaled).map(|net| NetId::of(&net.to_bytes())).collect()
    }
}
