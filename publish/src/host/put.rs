//! A folder on a server that takes `PUT` and `DELETE`, as WebDAV does.

use yonabe_http::Method;

use super::Host;
use crate::Error;
use crate::remote::Remote;

pub(crate) struct Put<'a>(pub(crate) Remote<'a>);

impl Host for Put<'_> {
    fn read(&self, name: &str) -> Result<Option<Vec<u8>>, Error> {
        self.0.get(name)?.body_if_found()
    }

    fn write(&self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        let put = || self.0.send(Method::PUT, name, Some(bytes));
        let mut reply = put()?;
        // The standard's answer for a missing folder is 409. nginx gives 500, and others 403 or 404.
        if matches!(reply.status().as_u16(), 403 | 404 | 409 | 500) && make_folder(&self.0)? {
            reply = put()?;
        }
        reply.body().map(drop)
    }

    fn remove(&self, name: &str) -> Result<(), Error> {
        let reply = self.0.send(Method::DELETE, name, None)?;
        if matches!(reply.status().as_u16(), 404 | 410) { Ok(()) } else { reply.body().map(drop) }
    }

    fn try_writing(&self) -> Result<(), Error> {
        const PROBE: &str = "yonabe-probe.txt";
        self.write(PROBE, b"yonabe doctor was here.").and_then(|()| self.remove(PROBE))
    }
}

/// Whether it was made. `MKCOL` makes one level, so any missing parents come first.
fn make_folder(folder: &Remote) -> Result<bool, Error> {
    let method = Method::from_bytes(b"MKCOL").expect("it is a method");
    let make = || folder.send(method.clone(), "", None).map(|reply| reply.status());
    let mut status = make()?;
    if matches!(status.as_u16(), 404 | 409)
        && let Some(parent) = folder.parent()
        && make_folder(&parent)?
    {
        status = make()?;
    }
    Ok(status.is_success())
}
