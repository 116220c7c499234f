//! The run's static site, served as its host would serve it.

use std::path::{Path, PathBuf};

use yonabe_storage::Error;

use crate::failure::Failure;

pub fn file(site: &Path, request: &str) -> Result<Vec<u8>, Failure> {
    let path = locate(site, request).ok_or_else(|| {
        Failure::NotFound(match request {
            "index.html" => "No net has been published yet.".into(),
            _ => format!("The site has no {request}."),
        })
    })?;
    Ok(std::fs::read(&path).map_err(Error::io("read", &path))?)
}

/// The file that a request names, if it is not hidden and, links followed, lies within the site.
fn locate(site: &Path, request: &str) -> Option<PathBuf> {
    let is_plain =
        |name: &str| !name.is_empty() && !name.starts_with('.') && !name.contains(['\\', ':']);
    if !request.split('/').all(is_plain) {
        return None;
    }
    let site = site.canonicalize().ok()?;
    site.join(request).canonicalize().ok().filter(|path| path.starts_with(&site) && path.is_file())
}
