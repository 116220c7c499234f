//! A net as a whole site, and putting that on a host in a safe order.

use yonabe_engine::Net;
use yonabe_records::{BookId, NetId};
use yonabe_web::App;

use crate::host::Host;
use crate::manifest::MANIFEST;
use crate::{Error, LiveBook, LiveNet, Manifest};

/// The play page goes under the first of these names that the owner has no page of their own under.
pub(crate) const PAGES: [&str; 2] = ["index.html", "play.html"];
const ENTRY: &str = "yonabe.js";

/// Reads a file as visitors have it.
type Served<'a> = &'a dyn Fn(&str) -> Result<Option<Vec<u8>>, Error>;

/// A net that is to go live.
pub struct Release {
    pub(crate) net: Net,
    pub(crate) weights: Vec<u8>,
    pub(crate) live: LiveNet,
    pub(crate) book: Option<(LiveBook, Vec<u8>)>,
}

impl Release {
    /// `generation` trained the net in this file, and is 0 for the one that the run started from.
    pub fn new(weights: Vec<u8>, generation: u32) -> Result<Self, Error> {
        let (net, id) = (Net::from_bytes(&weights)?, NetId::of(&weights));
        let (file, shape, bytes) =
            (format!("{id}.nnue"), net.shape().to_string(), weights.len() as u64);
        Ok(Self {
            net,
            weights,
            live: LiveNet { id, file, sha256: id, shape, bytes, generation },
            book: None,
        })
    }

    /// The same net with the opening book in this file.
    pub fn with_book(self, text: Vec<u8>) -> Self {
        let sha256 = BookId::of(&text);
        let live = LiveBook { file: format!("{sha256}.db"), sha256, bytes: text.len() as u64 };
        Self { book: Some((live, text)), ..self }
    }

    /// The weights and any book, each with its name.
    pub(crate) fn payload(&self) -> impl Iterator<Item = (&String, &[u8])> {
        let book = self.book.as_ref().map(|(live, text)| (&live.file, &**text));
        book.into_iter().chain([(&self.live.file, &*self.weights)])
    }

    /// Writes what is missing or wrong, the manifest last, and then removes what has grown old.
    pub(crate) fn install(&self, host: &dyn Host, served: Served) -> Result<Manifest, Error> {
        let old = match host.read(MANIFEST)?.map(|json| Manifest::parse(&json)).transpose() {
            Err(Error::Unsound { .. }) => None,
            other => other?,
        };
        let app = App::get();
        let files = app.files().iter().map(|file| (&file.name, &*file.bytes));
        let files: Vec<_> = files.chain(self.payload()).collect();
        files.iter().try_for_each(|(name, bytes)| host.ensure(name, bytes))?;
        write_unless_owned(host, served, &[ENTRY], &app.entry())?;
        write_unless_owned(host, served, &PAGES, &app.page("./", MANIFEST))?;

        let names = files.into_iter().map(|(name, _)| name.clone()).collect();
        let manifest = Manifest::succeeding(old.as_ref(), self, names);
        host.ensure(MANIFEST, manifest.to_json().as_bytes())?;
        let is_stale = |name: &&String| manifest.kept().all(|kept| kept != *name);
        for name in old.iter().flat_map(Manifest::kept).filter(is_stale) {
            // The net is live by now, so this must not look like a failure to publish it.
            if host.remove(name).is_err() {
                tracing::warn!("the old file {name} could not be removed from a site");
            }
        }
        Ok(manifest)
    }
}

fn write_unless_owned(
    host: &dyn Host,
    served: Served,
    names: &[&str],
    text: &str,
) -> Result<(), Error> {
    let is_ours =
        |file: Vec<u8>| App::MARKS.iter().any(|mark| String::from_utf8_lossy(&file).contains(mark));
    for name in names {
        if served(name)?.is_none_or(is_ours) {
            return host.ensure(name, text.as_bytes());
        }
        tracing::info!("a site has its own {name}, which is left alone");
        // An earlier one of ours may be waiting to be uploaded over it.
        if host.read(name)?.is_some_and(is_ours) {
            host.remove(name)?;
        }
    }
    Ok(())
}
