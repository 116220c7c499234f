//! A target as its visitors have it.

use std::iter::successors;
use std::time::SystemTime;

use crate::Error;
use crate::remote::{Remote, Reply};

/// No site has a file of this name.
const NO_SUCH_FILE: &str = "yonabe-no-such-file";

/// A folder's public address.
pub(crate) struct Public<'a>(pub(crate) Remote<'a>);

impl Public<'_> {
    /// Some hosts answer for a missing file with the site's front page, and call that success.
    /// Cloudflare Pages does, unless the site has a `404.html`.
    pub(crate) fn read(&self, name: &str) -> Result<Option<Vec<u8>>, Error> {
        let reply = get_afresh(&self.0, name)?;
        let is_html = reply.is_html();
        let Some(file) = reply.body_if_found()? else { return Ok(None) };
        let catch_all = if is_html { page(&self.0, NO_SUCH_FILE)? } else { None };
        let is_missing = match catch_all {
            None => false,
            Some(_) if !name.ends_with(".html") => true,
            Some(catch_all) => {
                catch_all == file && !(name == "index.html" && self.is_front(&file)?)
            }
        };
        Ok((!is_missing).then_some(file))
    }

    /// Whether the catch-all page is this folder's own, and not that of a folder above it.
    fn is_front(&self, catch_all: &[u8]) -> Result<bool, Error> {
        for folder in successors(self.0.parent(), Remote::parent) {
            if page(&folder, "")?.as_deref() == Some(catch_all) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

fn page(folder: &Remote, name: &str) -> Result<Option<Vec<u8>>, Error> {
    let reply = get_afresh(folder, name)?;
    reply.status().is_success().then(|| reply.body()).transpose()
}

/// Asks under an address that no cache has seen.
fn get_afresh(folder: &Remote, name: &str) -> Result<Reply, Error> {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    folder.get(&format!("{name}?{}", now.as_millis()))
}
