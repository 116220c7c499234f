//! A folder on a server that takes `PUT` and `DELETE`, as WebDAV does.

use yonabe_http::{Method, StatusCode};

use super::Host;
use crate::Error;
use crate::remote::Remote;

pub(crate) struct Put<'a>(pub(crate) Remote<'a>);

impl Host for Put<'_> {
    fn read(&self, name: &str) -> Result<Option<Vec<u8>>, Error> {
        self.0.get(name)
    }

    fn write(&self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        let put = || self.0.send(Method::PUT, name, Some(bytes));
        let mut reply = put()?;
        // That is how WebDAV says that the folder is missing.
        if reply.status() == StatusCode::CONFLICT {
            self.0.send(Method::from_bytes(b"MKCOL").expect("it is a method"), "", None)?;
            reply = put()?;
        }
        reply.body().map(drop)
    }

    fn remove(&self, name: &str) -> Result<(), Error> {
        self.0.send(Method::DELETE, name, None)?.body_if_found().map(drop)
    }

    fn try_writing(&self) -> Result<(), Error> {
        const PROBE: &str = "yonabe-probe.txt";
        self.write(PROBE, b"yonabe doctor was here.").and_then(|()| self.remove(PROBE))
    }
}
