//! A folder on a web server.

use yonabe_engine::NetFormat;
use yonabe_http::{Login, Method, Request, Response, StatusCode};
use yonabe_stage::{Cancel, Silent};
use yonabe_web::File;

use crate::Error;

pub(crate) struct Remote<'a> {
    /// It ends in a slash.
    address: String,
    login: Option<Login>,
    cancel: &'a Cancel,
}

/// An answer, with the method and file of its request for any error to name.
pub(crate) struct Reply {
    request: String,
    response: Response,
}

impl<'a> Remote<'a> {
    pub(crate) fn folder(address: &str, login: Option<Login>, cancel: &'a Cancel) -> Self {
        Self { address: format!("{}/", address.trim_end_matches('/')), login, cancel }
    }

    pub(crate) fn get(&self, name: &str) -> Result<Option<Vec<u8>>, Error> {
        self.send(Method::GET, name, None)?.body_if_found()
    }

    pub(crate) fn send(
        &self,
        method: Method,
        name: &str,
        body: Option<&[u8]>,
    ) -> Result<Reply, Error> {
        let (request, url) = (format!("{method} {name}"), format!("{}{name}", self.address));
        let (login, body) = (self.login.as_ref(), body.map(|it| (File::content_type(name), it)));
        let response = Request { method, login, body, ..Request::get(&url) }.send(self.cancel);
        Ok(Reply { response: response.map_err(Error::http(&request))?, request })
    }
}

impl Reply {
    pub(crate) fn status(&self) -> StatusCode {
        self.response.status()
    }

    pub(crate) fn body(self) -> Result<Vec<u8>, Error> {
        let body = self.response.success().and_then(|it| it.bytes(NetFormat::MAX_BYTES, &Silent));
        body.map_err(Error::http(&self.request))
    }

    pub(crate) fn body_if_found(self) -> Result<Option<Vec<u8>>, Error> {
        let is_missing = matches!(self.status(), StatusCode::NOT_FOUND | StatusCode::GONE);
        (!is_missing).then(|| self.body()).transpose()
    }
}
