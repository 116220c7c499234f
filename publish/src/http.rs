//! HTTP for code that blocks, with a time limit and a cancel token.

use std::time::Duration;

use reqwest::header::{CACHE_CONTROL, CONTENT_TYPE};
use reqwest::redirect::Policy;
use reqwest::{Client, Method, RequestBuilder, StatusCode, Url};
use yonabe_engine::NetFormat;
use yonabe_stage::{Cancel, Cancelled};
use yonabe_web::File;

use crate::Error;

const CONNECT_PATIENCE: Duration = Duration::from_secs(20);
const POLL: Duration = Duration::from_millis(50);

#[derive(Default)]
pub(crate) enum Login {
    #[default]
    Nobody,
    Basic(String, String),
    Bearer(String),
}

/// An address, and the names under it.
pub(crate) struct Remote<'a> {
    pub(crate) address: String,
    pub(crate) login: Login,
    /// For a whole request.
    pub(crate) patience: Duration,
    pub(crate) cancel: &'a Cancel,
}

pub(crate) struct Reply {
    request: String,
    pub(crate) status: StatusCode,
    body: Vec<u8>,
}

impl Reply {
    pub(crate) fn body(self) -> Result<Vec<u8>, Error> {
        let Self { request, status, body } = self;
        status
            .is_success()
            .then_some(body)
            .ok_or(Error::Http { request, cause: status.to_string() })
    }

    pub(crate) fn body_if_found(self) -> Result<Option<Vec<u8>>, Error> {
        let is_missing = matches!(self.status, StatusCode::NOT_FOUND | StatusCode::GONE);
        (!is_missing).then(|| self.body()).transpose()
    }
}

impl<'a> Remote<'a> {
    pub(crate) fn folder(address: &str, login: Login, cancel: &'a Cancel) -> Self {
        let address = format!("{}/", address.trim_end_matches('/'));
        Self { address, login, patience: Duration::from_secs(600), cancel }
    }

    pub(crate) fn get(&self, name: &str) -> Result<Option<Vec<u8>>, Error> {
        self.send(Method::GET, name, None)?.body_if_found()
    }

    /// A body is sent as the type of file that `name` is, or as JSON if that is empty.
    pub(crate) fn send(
        &self,
        method: Method,
        name: &str,
        body: Option<&[u8]>,
    ) -> Result<Reply, Error> {
        let request = format!("{method} {name}").trim_end().to_owned();
        let work = async {
            tokio::select! {
                outcome = self.exchange(method, name, body) => Ok(outcome),
                () = cancelled(self.cancel) => Err(Cancelled),
            }
        };
        let outcome = match tokio::runtime::Builder::new_current_thread().enable_all().build() {
            Ok(runtime) => {
                let outcome = runtime.block_on(work);
                // Or a name that is still being looked up would hold up a stop.
                runtime.shutdown_background();
                outcome?
            }
            Err(error) => Err(error.to_string()),
        };
        match outcome {
            Ok((status, body)) => Ok(Reply { request, status, body }),
            Err(cause) => Err(Error::Http { request, cause }),
        }
    }

    async fn exchange(
        &self,
        method: Method,
        name: &str,
        body: Option<&[u8]>,
    ) -> Result<(StatusCode, Vec<u8>), String> {
        let mut request = self.request(method, name)?;
        if let Some(body) = body {
            let kind = if name.is_empty() { "application/json" } else { File::content_type(name) };
            request = request.header(CONTENT_TYPE, kind).body(body.to_vec());
        }
        let (mut response, mut bytes) = (request.send().await.map_err(explain)?, Vec::new());
        while let Some(chunk) = response.chunk().await.map_err(explain)? {
            bytes.extend_from_slice(&chunk);
            if bytes.len() as u64 > NetFormat::MAX_BYTES {
                return Err("the answer is larger than any net".into());
            }
        }
        Ok((response.status(), bytes))
    }

    fn request(&self, method: Method, name: &str) -> Result<RequestBuilder, String> {
        let url = Url::parse(&format!("{}{name}", self.address))
            .map_err(|it| format!("bad address: {it}"))?;
        // It is refused only if one is installed already.
        #[allow(
            deprecated,
            reason = "the other provider takes minutes to build, and NASM on Windows"
        )]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let mut client = Client::builder()
            .user_agent(concat!("yonabe/", env!("CARGO_PKG_VERSION")))
            .connect_timeout(CONNECT_PATIENCE)
            .timeout(self.patience)
            // A redirect can turn a write into a read, which would pass for success.
            .redirect(if method == Method::GET { Policy::default() } else { Policy::none() });
        if matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]")) {
            client = client.no_proxy();
        }
        let request =
            client.build().map_err(explain)?.request(method, url).header(CACHE_CONTROL, "no-cache");
        Ok(match &self.login {
            Login::Nobody => request,
            Login::Basic(user, password) => request.basic_auth(user, Some(password)),
            Login::Bearer(token) => request.bearer_auth(token),
        })
    }
}

async fn cancelled(cancel: &Cancel) {
    while !cancel.is_cancelled() {
        tokio::time::sleep(POLL).await;
    }
}

/// The error and its causes, without the address, which may be a secret.
fn explain(error: reqwest::Error) -> String {
    let error: &dyn std::error::Error = &error.without_url();
    let chain = std::iter::successors(Some(error), |error| error.source());
    chain.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}
