//! A net and a book, as a site has them.

use yonabe_engine::Net;
use yonabe_records::{BookId, NetId};

use crate::{Error, LiveBook, LiveNet};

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
}
