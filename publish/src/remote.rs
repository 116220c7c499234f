//! A folder on a web server.

use yonabe_engine::NetFormat;
use yonabe_http::{Login, Method, Request, Response, StatusCode, Url};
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

    pub(crate) fn get(&self, name: &str) -> Result<Reply, Error> {
        self.send(Method::GET, name, None)
    }

    /// The folder that holds this one, unless this is the server's root.
    pub(crate) fn parent(&self) -> Option<Self> {
        let url = Url::parse(&self.address).ok().filter(|url| url.path() != "/")?;
        Some(Self { address: url.join("..").ok()?.into(), login: self.login.clone(), ..*self })
    }

    pub(crate) fn send(
        &self,
        method: Method,
        name: &str,
        body: Option<&[u8]>,
    ) -> Result<Reply, Error> {
        let (request, url) =
            (format!("{method} {name}").trim_end().to_owned(), format!("{}{name}", self.address));
        let (login, body) = (self.login.as_ref(), body.map(|it| (File::content_type(name), it)));
        let response = Request { method, login, body, ..Request::get(&url) }.send(self.cancel);
        Ok(Reply { response: response.map_err(Error::http(&request))?, request })
    }
}

impl Reply {
    pub(crate) fn status(&self) -> StatusCode {
        self.response.status()
    }

    pub(crate) fn is_html(&self) -> bool {
        self.response.header("content-type").is_some_and(|it| it.starts_with("text/html"))
    }

    pub(crate) fn body(self) -> Result<Vec<u8>, Error> {
        let body = self.response.success().and_then(|it| it.bytes(NetFormat::MAX_BYTES, &Silent));
        body.map_err(Error::http(&self.request))
    }

    pub(crate) fn body_if_found(self) -> Result<Option<Vec<u8>>, Error> {
        // S3 says "forbidden" of a missing file to whoever may not list the bucket, and CloudFront
        // passes that on. Any other "forbidden" may hide a file.
        let is_s3 = self.response.header("server") == Some("AmazonS3")
            || self.response.header("x-amz-request-id").is_some();
        match self.status() {
            StatusCode::NOT_FOUND | StatusCode::GONE => Ok(None),
            StatusCode::FORBIDDEN if is_s3 => Ok(None),
            _ => self.body().map(Some),
        }
    }
}
